//! The TLS Secret, format version 1, and the next step in its life.
//!
//! A new CA is trusted before its certificate is served, and the old one until every replica has moved on.

use std::time::Duration;

use anyhow::Result;
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;

use super::certificate::verify;
use super::issue::issue;
use super::serving::ServingCertificate;

/// How long every API server gets to see a new CA.
pub const SETTLE: Duration = Duration::from_secs(10);
const OVERLAP: Duration = Duration::from_secs(3600);
const END_OF_CERTIFICATE: &str = "-----END CERTIFICATE-----";
const KEYS: [&str; 5] = ["tls.crt", "tls.key", "ca.crt", "next.crt", "next.key"];

/// The Secret's five values, in PEM. Each is empty if the Secret has no such key.
#[derive(Clone, Default, PartialEq)]
pub struct TlsSecret {
    pub certificate: String,
    key: String,
    /// Every CA to trust, the newest last.
    pub bundle: String,
    next_certificate: String,
    next_key: String,
}

/// What the next step depends on, besides the Secret.
#[derive(Debug, Clone, Copy)]
pub struct RotationInput<'a> {
    pub host: &'a str,
    pub now: i64,
    /// How long the webhook configurations have been seen to hold this very bundle.
    pub trusted_for: Duration,
    pub must_rotate: bool,
}

impl TlsSecret {
    pub fn from_secret(secret: &Secret) -> TlsSecret {
        let [certificate, key, bundle, next_certificate, next_key] = KEYS.map(|key| {
            let bytes = secret.data.as_ref().and_then(|data| data.get(key)).cloned().unwrap_or_default();
            String::from_utf8(bytes.0).unwrap_or_default()
        });
        TlsSecret { certificate, key, bundle, next_certificate, next_key }
    }

    /// Writes the values, and leaves the Secret's other keys alone.
    pub fn store_in(&self, secret: &mut Secret) {
        let data = secret.data.get_or_insert_default();
        let values = [&self.certificate, &self.key, &self.bundle, &self.next_certificate, &self.next_key];
        for (key, value) in KEYS.into_iter().zip(values) {
            if value.is_empty() {
                data.remove(key);
            } else {
                data.insert(key.into(), ByteString(value.as_str().into()));
            }
        }
    }

    /// The pair to serve, if the API server would accept it now.
    pub fn valid_certificate(&self, host: &str, now: i64) -> Option<ServingCertificate> {
        verify(self.certificate.as_bytes(), self.bundle.as_bytes(), host, now).ok()?;
        ServingCertificate::from_pem(self.certificate.as_bytes(), self.key.as_bytes()).ok()
    }

    /// What the Secret should hold next and why, or `None` if it is fine.
    pub fn advance(&self, at: RotationInput<'_>) -> Result<Option<(TlsSecret, &'static str)>> {
        let promoted = TlsSecret {
            certificate: self.next_certificate.clone(),
            key: self.next_key.clone(),
            bundle: self.bundle.clone(),
            ..TlsSecret::default()
        };
        let current = self.valid_certificate(at.host, at.now);
        if promoted.valid_certificate(at.host, at.now).is_some() {
            let is_due = current.is_none() || at.trusted_for >= SETTLE;
            return Ok(is_due.then_some((promoted, "switched to the new certificate")));
        }
        let Some(ServingCertificate { claims, .. }) = current else {
            let new = issue(at.host, at.now)?;
            let contents =
                TlsSecret { certificate: new.certificate, key: new.key, bundle: new.authority, ..TlsSecret::default() };
            return Ok(Some((contents, "issued a certificate")));
        };
        let is_in_last_third = (claims.not_after - at.now) * 3 < claims.not_after - claims.not_before;
        if at.must_rotate || is_in_last_third {
            let new = issue(at.host, at.now)?;
            let bundle = format!("{}\n{}", self.bundle.trim_end(), new.authority);
            let staged = TlsSecret { bundle, next_certificate: new.certificate, next_key: new.key, ..self.clone() };
            return Ok(Some((staged, "added a new CA")));
        }
        if at.trusted_for >= OVERLAP
            && let Some(issuer) = self.issuer(at.host, at.now)
            && issuer.trim() != self.bundle.trim()
        {
            return Ok(Some((TlsSecret { bundle: issuer, ..self.clone() }, "dropped the old CA")));
        }
        Ok(None)
    }

    /// The CA in the bundle that has signed the certificate.
    fn issuer(&self, host: &str, now: i64) -> Option<String> {
        let mut authorities = self.bundle.split_inclusive(END_OF_CERTIFICATE).map(|pem| format!("{}\n", pem.trim()));
        authorities.find(|pem| verify(self.certificate.as_bytes(), pem.as_bytes(), host, now).is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: &str = "mirrorgate.mirrorgate.svc";
    const START: i64 = 1_800_000_000;

    fn step(contents: &TlsSecret, day: i64, trusted_for: Duration) -> Option<TlsSecret> {
        let at = RotationInput { host: HOST, now: START + day * 86_400, trusted_for, must_rotate: false };
        contents.advance(at).unwrap().map(|(next, _)| next)
    }

    fn trusts(bundle: &TlsSecret, served: &TlsSecret, day: i64) -> bool {
        verify(served.certificate.as_bytes(), bundle.bundle.as_bytes(), HOST, START + day * 86_400).is_ok()
    }

    #[test]
    fn renewal_starts_early_and_neighbouring_states_trust_each_other() {
        let first = step(&TlsSecret::default(), 0, Duration::ZERO).unwrap();
        assert!(step(&first, 240, OVERLAP).is_none());
        let staged = step(&first, 250, OVERLAP).unwrap();
        assert!(step(&staged, 250, SETTLE / 2).is_none(), "served before it was trusted");
        let promoted = step(&staged, 250, SETTLE).unwrap();
        assert!(step(&promoted, 250, OVERLAP / 2).is_none(), "the old CA went too soon");
        let pruned = step(&promoted, 250, OVERLAP).unwrap();
        for (before, after) in [(&first, &staged), (&staged, &promoted), (&promoted, &pruned)] {
            assert!(trusts(before, after, 250) && trusts(after, before, 250));
        }
        assert!(!trusts(&pruned, &first, 250));
        assert!(step(&pruned, 250, OVERLAP).is_none());
    }

    #[test]
    fn a_certificate_outside_its_validity_is_replaced_at_once() {
        let first = step(&TlsSecret::default(), 0, Duration::ZERO).unwrap();
        for day in [400, -30] {
            let next = step(&first, day, Duration::ZERO).unwrap();
            assert!(!trusts(&first, &first, day) && trusts(&next, &next, day));
        }
    }

    #[test]
    fn the_secret_keeps_keys_that_it_does_not_know() {
        let contents = step(&TlsSecret::default(), 0, Duration::ZERO).unwrap();
        let data = ["other", "next.key"].map(|key| (key.to_owned(), ByteString("x".into())));
        let mut secret = Secret { data: Some(data.into()), ..Secret::default() };
        contents.store_in(&mut secret);
        let keys: Vec<_> = secret.data.as_ref().unwrap().keys().collect();
        assert_eq!(keys, ["ca.crt", "other", "tls.crt", "tls.key"]);
        assert!(TlsSecret::from_secret(&secret) == contents);
    }
}
