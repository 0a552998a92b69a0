//! The server's side of TLS, with a key pair that can be swapped while it runs.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use arc_swap::ArcSwapOption;
use rustls::crypto::aws_lc_rs::default_provider;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::{ClientHello, ResolvesServerCert, WebPkiClientVerifier};
use rustls::sign::CertifiedKey;
use rustls::{DEFAULT_VERSIONS, RootCertStore, ServerConfig, version};

use super::certificate::{Claims, certificates};
use crate::engine::model::tls_version::MinVersion;

/// A certificate chain with its key.
#[derive(Debug, Clone)]
pub struct Identity {
    key: Arc<CertifiedKey>,
    pub claims: Claims,
}

impl Identity {
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Identity> {
        let chain = certificates(chain).context("the certificate")?;
        let claims = Claims::read(&chain[0]).context("the certificate")?;
        // The parser's own message could quote the key.
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| anyhow!("the key is no unencrypted PEM key"))?;
        let key = CertifiedKey::from_der(chain, key, &default_provider())
            .context("the key does not go with the certificate; give a matching pair")?;
        Ok(Identity { key: key.into(), claims })
    }
}

/// Holds the identity that new connections are served with.
#[derive(Debug, Default)]
pub struct Resolver(ArcSwapOption<Identity>);

impl Resolver {
    pub fn set(&self, identity: Identity) {
        self.0.store(Some(identity.into()));
    }

    pub fn current(&self) -> Option<Arc<Identity>> {
        self.0.load_full()
    }
}

impl ResolvesServerCert for Resolver {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.current().map(|identity| identity.key.clone())
    }
}

/// Whether this is a build with the feature `fips`, and its module has passed its self-tests.
pub fn is_fips() -> bool {
    default_provider().fips()
}

/// With `client_ca`, a client has to present a certificate from it.
pub fn server_config(resolver: Arc<Resolver>, client_ca: Option<&[u8]>, oldest: MinVersion) -> Result<ServerConfig> {
    let provider = Arc::new(default_provider());
    let versions = match oldest {
        MinVersion::Tls12 => DEFAULT_VERSIONS,
        MinVersion::Tls13 => &[&version::TLS13],
    };
    let builder = ServerConfig::builder_with_provider(provider.clone()).with_protocol_versions(versions)?;
    let builder = match client_ca {
        None => builder.with_no_client_auth(),
        Some(pem) => {
            let mut roots = RootCertStore::empty();
            certificates(pem)?.into_iter().try_for_each(|certificate| roots.add(certificate))?;
            builder
                .with_client_cert_verifier(WebPkiClientVerifier::builder_with_provider(roots.into(), provider).build()?)
        }
    };
    let mut config = builder.with_cert_resolver(resolver);
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(config)
}
