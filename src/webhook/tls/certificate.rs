//! Reads certificates, and checks them as a client would.

use anyhow::{Result, anyhow, ensure};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use x509_parser::extensions::GeneralName;

/// This machine's time, in Unix seconds.
pub fn now() -> i64 {
    time::OffsetDateTime::now_utc().unix_timestamp()
}

/// At least one certificate, from PEM.
pub fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let all: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem).collect();
    let all = all.map_err(|_| anyhow!("its PEM is damaged; write the file again"))?;
    ensure!(!all.is_empty(), "it holds no certificate; give one in PEM form");
    Ok(all)
}

/// What a certificate says of itself. Times are Unix seconds.
#[derive(Debug, Clone)]
pub struct Claims {
    pub not_before: i64,
    pub not_after: i64,
    pub names: Vec<String>,
}

impl Claims {
    pub fn read(certificate: &CertificateDer<'_>) -> Result<Claims> {
        let (_, parsed) =
            x509_parser::parse_x509_certificate(certificate).map_err(|_| anyhow!("it is no X.509 certificate"))?;
        let mut names = Vec::new();
        if let Ok(Some(alternatives)) = parsed.subject_alternative_name() {
            for name in &alternatives.value.general_names {
                if let GeneralName::DNSName(name) = name {
                    names.push(name.to_string());
                }
            }
        }
        let validity = parsed.validity();
        Ok(Claims { not_before: validity.not_before.timestamp(), not_after: validity.not_after.timestamp(), names })
    }
}

/// Whether a client that trusts `bundle` would accept `chain` for `host` at the time `now`.
pub fn verify(chain: &[u8], bundle: &[u8], host: &str, now: i64) -> Result<()> {
    use rustls::client::danger::ServerCertVerifier;
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(certificates(bundle)?);
    let provider = rustls::crypto::aws_lc_rs::default_provider().into();
    let verifier = rustls::client::WebPkiServerVerifier::builder_with_provider(roots.into(), provider).build()?;
    let chain = certificates(chain)?;
    let time = rustls::pki_types::UnixTime::since_unix_epoch(std::time::Duration::from_secs(now.unsigned_abs()));
    verifier.verify_server_cert(&chain[0], &chain[1..], &host.try_into()?, &[], time)?;
    Ok(())
}
