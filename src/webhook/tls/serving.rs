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
pub struct ServingCertificate {
    key: Arc<CertifiedKey>,
    pub claims: Claims,
}

impl ServingCertificate {
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<ServingCertificate> {
        let chain = certificates(chain).context("the certificate")?;
        let claims = Claims::read(&chain[0]).context("the certificate")?;
        // The parser's own message could quote the key.
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| anyhow!("the key is no unencrypted PEM key"))?;
        let key = CertifiedKey::from_der(chain, key, &default_provider())
            .context("the key does not go with the certificate; give a matching pair")?;
        Ok(ServingCertificate { key: key.into(), claims })
    }
}

/// Holds the certificate that new connections are served with.
#[derive(Debug, Default)]
pub struct CertificateResolver(ArcSwapOption<ServingCertificate>);

impl CertificateResolver {
    pub fn set(&self, certificate: ServingCertificate) {
        self.0.store(Some(certificate.into()));
    }

    pub fn current(&self) -> Option<Arc<ServingCertificate>> {
        self.0.load_full()
    }
}

impl ResolvesServerCert for CertificateResolver {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.current().map(|certificate| certificate.key.clone())
    }
}

/// Whether this is a build with the feature `fips`, and its module has passed its self-tests.
pub fn is_fips() -> bool {
    default_provider().fips()
}

/// The settings of new connections. With `client_ca`, a client has to present a certificate from it.
pub fn server_config(
    resolver: Arc<CertificateResolver>,
    client_ca: Option<&[u8]>,
    oldest: MinVersion,
) -> Result<ServerConfig> {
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
            for certificate in certificates(pem)? {
                roots.add(certificate)?;
            }
            builder
                .with_client_cert_verifier(WebPkiClientVerifier::builder_with_provider(roots.into(), provider).build()?)
        }
    };
    let mut config = builder.with_cert_resolver(resolver);
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(config)
}
