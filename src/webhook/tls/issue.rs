//! A serving certificate with a CA of its own. The CA's key is thrown away, so nothing else can be signed.

use anyhow::Result;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose, PKCS_ECDSA_P256_SHA256,
};
use time::{Duration, OffsetDateTime};

const LIFETIME: Duration = Duration::days(365);
/// Clocks in an air gap drift.
const BACKDATE: Duration = Duration::days(1);

/// A new certificate, its key and its CA, in PEM.
pub struct IssuedCertificate {
    pub certificate: String,
    pub key: String,
    pub authority: String,
}

pub fn issue(host: &str, now: i64) -> Result<IssuedCertificate> {
    let now = OffsetDateTime::from_unix_timestamp(now)?;
    let named = |names: Vec<String>, common_name: String| -> Result<CertificateParams> {
        let mut params = CertificateParams::new(names)?;
        params.distinguished_name.push(DnType::CommonName, common_name);
        params.not_before = now - BACKDATE;
        params.not_after = now + LIFETIME;
        Ok(params)
    };
    let mut authority = named(Vec::new(), format!("mirrorgate CA {}", now.unix_timestamp()))?;
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?)?;
    let mut leaf = named(vec![host.into(), format!("{host}.cluster.local")], "mirrorgate".into())?;
    leaf.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    leaf.use_authority_key_identifier_extension = true;
    let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
    Ok(IssuedCertificate {
        certificate: leaf.signed_by(&key, &authority)?.pem(),
        key: key.serialize_pem(),
        authority: authority.pem(),
    })
}
