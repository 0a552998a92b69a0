//! Serving certificates: loading them, issuing them, and rotating them.

mod certificate;
mod issue;
pub mod rotation;
mod serving;

pub use certificate::{Claims, certificates, now, verify};
pub use serving::{CertificateResolver, ServingCertificate, is_fips, server_config};
