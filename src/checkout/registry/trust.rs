//! Which certificates a mirror may present.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

/// What podman's or docker's `certs.d` holds for one registry.
#[derive(Default)]
pub struct HostFiles {
    cas: Vec<PathBuf>,
    /// Its key has the same name, with `.key`.
    client_certificate: Option<PathBuf>,
}

impl HostFiles {
    /// As in skopeo, the first folder that exists counts, and the host has its port if the image's name has one.
    pub fn of(host: &str) -> HostFiles {
        let own = std::env::var_os("HOME").map(|home| Path::new(&home).join(".config/containers"));
        let folders = own.into_iter().chain(["/etc/containers", "/etc/docker"].map(PathBuf::from));
        let listing = folders.map(|folder| folder.join("certs.d").join(host)).find_map(|folder| folder.read_dir().ok());
        let files = BTreeSet::from_iter(listing.into_iter().flatten().flatten().map(|entry| entry.path()));
        let ending_in =
            |ending: &'static str| files.iter().filter(move |file| file.extension() == Some(ending.as_ref())).cloned();
        HostFiles { cas: ending_in("crt").collect(), client_certificate: ending_in("cert").next() }
    }

    pub fn is_empty(&self) -> bool {
        self.cas.is_empty() && self.client_certificate.is_none()
    }
}

fn certificates_in(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let all =
        CertificateDer::pem_file_iter(path).and_then(Iterator::collect).ok().filter(|all: &Vec<_>| !all.is_empty());
    all.with_context(|| format!("{}: cannot read a certificate from it; give a PEM file", path.display()))
}

/// The system's CAs, those in `ca_file`, and the host's own.
pub fn client_config(ca_file: Option<&Path>, own: &HostFiles) -> Result<ClientConfig> {
    let files = ca_file.into_iter().chain(own.cas.iter().map(PathBuf::as_path));
    let given = files.map(certificates_in).collect::<Result<Vec<_>>>()?.concat();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs.into_iter().chain(given.clone()));
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let verifier = Verifier { roots, given, algorithms: provider.signature_verification_algorithms };
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    let Some(certificate) = &own.client_certificate else { return Ok(builder.with_no_client_auth()) };
    let key = certificate.with_extension("key");
    let key =
        PrivateKeyDer::from_pem_file(&key).ok().with_context(|| format!("{}: cannot read a PEM key", key.display()))?;
    Ok(builder.with_client_auth_cert(certificates_in(certificate)?, key)?)
}

/// The usual check, except that a mirror may serve the very certificate that was given. `openssl req -x509`
/// marks such a certificate as a CA, which podman accepts from a server and rustls alone does not.
#[derive(Debug)]
struct Verifier {
    roots: RootCertStore,
    given: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        let is_current =
            || x509_parser::parse_x509_certificate(certificate).is_ok_and(|(_, x509)| x509.validity().is_valid());
        if !(self.given.contains(certificate) && is_current()) {
            verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, chain, now, self.algorithms.all)?;
        }
        verify_server_name(&parsed, name).map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
