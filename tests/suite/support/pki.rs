use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};
use time::{Duration, OffsetDateTime};

/// A CA and one certificate from it, in PEM.
#[derive(Clone)]
pub struct Pki {
    pub ca: String,
    pub certificate: String,
    pub key: String,
}

impl Pki {
    pub fn new() -> Pki {
        Pki::ending_in(300)
    }

    pub fn ending_in(days: i64) -> Pki {
        let mut ca = CertificateParams::default();
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        ca.distinguished_name.push(DnType::CommonName, "test CA");
        let ca =
            CertifiedIssuer::self_signed(ca, KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap()).unwrap();
        let mut own =
            CertificateParams::new(["localhost", "127.0.0.1", "mirrorgate.mirrorgate.svc"].map(String::from)).unwrap();
        own.not_after = OffsetDateTime::now_utc() + Duration::days(days);
        own.not_before = own.not_after - Duration::days(365);
        let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
        Pki { certificate: own.signed_by(&key, &ca).unwrap().pem(), key: key.serialize_pem(), ca: ca.pem() }
    }

    /// Trusts this CA, offers one protocol, and presents `own` if given.
    pub fn tls(&self, protocol: &str, own: Option<&Pki>) -> ClientConfig {
        self.tls_of_versions(rustls::DEFAULT_VERSIONS, protocol, own)
    }

    pub fn tls_of_versions(
        &self,
        versions: &[&'static rustls::SupportedProtocolVersion],
        protocol: &str,
        own: Option<&Pki>,
    ) -> ClientConfig {
        let der = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(der(&self.ca)).unwrap();
        let builder = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
        let builder = builder.with_protocol_versions(versions).unwrap().with_root_certificates(roots);
        let mut config = match own {
            None => builder.with_no_client_auth(),
            Some(own) => {
                let key = PrivateKeyDer::from_pem_slice(own.key.as_bytes()).unwrap();
                builder.with_client_auth_cert(vec![der(&own.certificate)], key).unwrap()
            }
        };
        config.alpn_protocols = vec![protocol.into()];
        config
    }

    pub fn client(&self, protocol: &str, own: Option<&Pki>) -> reqwest::blocking::Client {
        let builder = reqwest::blocking::Client::builder().no_proxy().timeout(std::time::Duration::from_secs(90));
        builder.tls_backend_preconfigured(self.tls(protocol, own)).build().unwrap()
    }
}
