//! The TLS Secret, format version 1, and the next step in its life.
//!
//! A new CA is trusted before its certificate is served, and the old one until every replica has moved on.

use std::time::Duration;

use anyhow::Result;
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;

use super::certificate::verify;
use super::issue::issue;
use super::serving::Identity;

/// How long every API server gets to see a new CA.
pub const SETTLE: Duration = Duration::from_secs(10);
const OVERLAP: Duration = Duration::from_secs(3600);
const END_OF_CERTIFICATE: &str = "-----END CERTIFICATE-----";
const KEYS: [&str; 5] = ["tls.crt", "tls.key", "ca.crt", "next.crt", "next.key"];

/// All in PEM; empty where the Secret has no such key.
#[derive(Clone, Default, PartialEq)]
pub struct Material {
    pub certificate: String,
    key: String,
    /// Every CA to trust, the newest last.
    pub bundle: String,
    next_certificate: String,
    next_key: String,
}

/// What the next step depends on, besides the Secret.
#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    pub host: &'a str,
    pub now: i64,
    /// How long the webhook configurations have been seen to hold this very bundle.
    pub trusted_for: Duration,
    pub must_rotate: bool,
}

impl Material {
    pub fn from_secret(secret: &Secret) -> Material {
        let [certificate, key, bundle, next_certificate, next_key] = KEYS.map(|key| {
            let bytes = secret.data.as_ref().and_then(|data| data.get(key)).cloned().unwrap_or_default();
            String::from_utf8(bytes.0).unwrap_or_default()
        });
        Material { certificate, key, bundle, next_certificate, next_key }
    }

    /// Leaves the Secret's other keys alone.
    pub fn store_in(&self, secret: &mut Secret) {
        let data = secret.data.get_or_insert_default();
        let values = [&self.certificate, &self.key, &self.bundle, &self.next_certificate, &self.next_key];
        for (key, value) in KEYS.into_iter().zip(values) {
            match value.as_str() {
                "" => data.remove(key),
                value => data.insert(key.into(), ByteString(value.into())),
            };
        }
    }

    /// The pair to serve, if the API server would accept it now.
    pub fn identity(&self, host: &str, now: i64) -> Option<Identity> {
        verify(self.certificate.as_bytes(), self.bundle.as_bytes(), host, now).ok()?;
        Identity::from_pem(self.certificate.as_bytes(), self.key.as_bytes()).ok()
    }

    /// What the Secret should hold next and why, or `None` if it is fine.
    pub fn advance(&self, at: Situation<'_>) -> Result<Option<(Material, &'static str)>> {
        let promoted = Material {
            certificate: self.next_certificate.clone(),
            key: self.next_key.clone(),
            bundle: self.bundle.clone(),
            ..Material::default()
        };
        let current = self.identity(at.host, at.now);
        if promoted.identity(at.host, at.now).is_some() {
            let is_due = current.is_none() || at.trusted_for >= SETTLE;
            return Ok(is_due.then_some((promoted, "switched to the new certificate")));
        }
        let Some(Identity { claims, .. }) = current else {
            let new = issue(at.host, at.now)?;
            let material =
                Material { certificate: new.certificate, key: new.key, bundle: new.authority, ..Material::default() };
            return Ok(Some((material, "issued a certificate")));
        };
        if at.must_rotate || (claims.not_after - at.now) * 3 < claims.not_after - claims.not_before {
            let new = issue(at.host, at.now)?;
            let bundle = format!("{}\n{}", self.bundle.trim_end(), new.authority);
            let staged = Material { bundle, next_certificate: new.certificate, next_key: new.key, ..self.clone() };
            return Ok(Some((staged, "added a new CA")));
        }
        let mut authorities = self.bundle.split_inclusive(END_OF_CERTIFICATE).map(|pem| format!("{}\n", pem.trim()));
        let issuer =
            authorities.find(|pem| verify(self.certificate.as_bytes(), pem.as_bytes(), at.host, at.now).is_ok());
        let issuer = issuer.filter(|pem| at.trusted_for >= OVERLAP && pem.trim() != self.bundle.trim());
        Ok(issuer.map(|bundle| (Material { bundle, ..self.clone() }, "dropped the old CA")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: &str = "mirrorgate.mirrorgate.svc";
    const START: i64 = 1_800_000_000;

    fn step(material: &Material, day: i64, trusted_for: Duration) -> Option<Material> {
        let at = Situation { host: HOST, now: START + day * 86_400, trusted_for, must_rotate: false };
        material.advance(at).unwrap().map(|(next, _)| next)
    }

    fn trusts(bundle: &Material, served: &Material, day: i64) -> bool {
        verify(served.certificate.as_bytes(), bundle.bundle.as_bytes(), HOST, START + day * 86_400).is_ok()
    }

    #[test]
    fn renewal_starts_early_and_neighbouring_states_trust_each_other() {
        let first = step(&Material::default(), 0, Duration::ZERO).unwrap();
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
        let first = step(&Material::default(), 0, Duration::ZERO).unwrap();
        for day in [400, -30] {
            let next = step(&first, day, Duration::ZERO).unwrap();
            assert!(!trusts(&first, &first, day) && trusts(&next, &next, day));
        }
    }

    #[test]
    fn the_secret_keeps_keys_that_it_does_not_know() {
        let material = step(&Material::default(), 0, Duration::ZERO).unwrap();
        let data = ["other", "next.key"].map(|key| (key.to_owned(), ByteString("x".into())));
        let mut secret = Secret { data: Some(data.into()), ..Secret::default() };
        material.store_in(&mut secret);
        let keys: Vec<_> = secret.data.as_ref().unwrap().keys().collect();
        assert_eq!(keys, ["ca.crt", "other", "tls.crt", "tls.key"]);
        assert!(Material::from_secret(&secret) == material);
    }
}
