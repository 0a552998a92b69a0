//! Reads the errors of CRI-O and containerd, which are only text.

use crate::syntax::reference::image::is_host;

/// Why a registry gave no image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PullRefusal {
    UntrustedCa,
    /// It has expired, or is for another name.
    BadCertificate,
    NoTls,
    Signature,
    Unreachable,
    OtherPlatform,
    Unauthorized,
    Missing,
}

/// The first that matches counts. Each phrase has a space, which no image's name has.
const PHRASES: [(PullRefusal, &[&str]); 8] = [
    (PullRefusal::UntrustedCa, &["signed by unknown authority", "certificate is not trusted"]),
    (PullRefusal::BadCertificate, &["x509: "]),
    (PullRefusal::NoTls, &["http response to https client"]),
    (PullRefusal::Signature, &["source image rejected"]),
    (PullRefusal::Unreachable, &["dial tcp", "no such host", "i/o timeout", "deadline exceeded", "connection re"]),
    (PullRefusal::OtherPlatform, &["no match for platform", "no image found in"]),
    (
        PullRefusal::Unauthorized,
        &[
            "401 unauthorized",
            "403 forbidden",
            " unauthorized: ",
            "authentication required",
            "authorization failed",
            "no basic auth credentials",
            "access denied",
            "access to the resource is denied",
            "is not authorized",
            "invalid username/password",
        ],
    ),
    (PullRefusal::Missing, &["not found", "manifest unknown", "name unknown", "blob unknown"]),
];
/// CRI-O tries the mirrors first, and puts their errors in brackets before that of the source.
const MIRRORS_FAILED: &str = "Mirrors also failed: [";

/// What a mirror set's mirrors answered, if the node has tried any.
pub fn of_mirrors(error: &str) -> Option<&str> {
    let (_, mirrors) = error.split_once(MIRRORS_FAILED)?;
    Some(mirrors.split_once("])").map_or(mirrors, |(mirrors, _)| mirrors))
}

/// That of the request which failed, if the error quotes its URL.
pub fn host_in(error: &str) -> Option<&str> {
    let (_, url) = of_mirrors(error).unwrap_or(error).split_once("\"https://")?;
    url.split(['/', '"']).next().filter(|host| is_host(host))
}

/// `reason` is the kubelet's.
pub fn classify(reason: &str, error: &str) -> Option<PullRefusal> {
    if reason == "SignatureValidationFailed" {
        return Some(PullRefusal::Signature);
    }
    let error = format!(" {}", of_mirrors(error).unwrap_or(error).to_lowercase());
    let found = PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| error.contains(phrase)));
    found.map(|(refusal, _)| *refusal)
}
