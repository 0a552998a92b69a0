//! Hashes that are the same in every release, in hex.

use aws_lc_rs::digest::{SHA256, digest};

pub fn sha256(bytes: &[u8]) -> String {
    digest(&SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Enough to tell texts apart.
pub fn short_hash(text: &str) -> String {
    sha256(text.as_bytes())[..16].into()
}
