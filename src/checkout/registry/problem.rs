//! Why an image was not found on the mirror.

use std::error::Error;

use reqwest::StatusCode;

use crate::syntax::document::text::{causes, redact};

/// A failed lookup.
#[derive(Debug, Clone, PartialEq)]
pub enum RegistryProblem {
    Missing,
    /// The index is there, but not the image for this platform.
    Incomplete(String),
    /// No version matches this range.
    NoVersion(String),
    NoRegistry,
    Unauthorized(&'static str),
    Tls(String),
    /// The answer was no TLS at all.
    NoTls(String),
    Unreachable(String),
    Overloaded,
    TooManyTags,
    Unexpected(StatusCode),
}

impl RegistryProblem {
    /// The cause and its remedy. `asked` is what to call the registry, such as "the mirror".
    pub fn message(&self, asked: &str) -> String {
        match self {
            RegistryProblem::Missing => format!("{asked} does not have it; mirror it, or check the root's path"),
            RegistryProblem::Incomplete(platform) => format!(
                "{asked} has its index, but not the image for {platform}; mirror it again, with all its architectures"
            ),
            RegistryProblem::NoVersion(range) => format!("{asked} has no version that matches `{range}`; mirror one"),
            RegistryProblem::NoRegistry => format!(
                "the answer is none of a registry, and may be a login page; check {asked}'s name, and any proxy before it"
            ),
            RegistryProblem::Unauthorized(cause) => {
                format!("{asked} refused access ({cause}); log in with `podman login`, or give --auth-file")
            }
            RegistryProblem::Tls(cause) => {
                format!("TLS to {asked} failed ({cause}); give its CA with --ca-file, or --plain-http if it has no TLS")
            }
            RegistryProblem::NoTls(cause) => {
                format!("TLS to {asked} failed ({cause}); give --plain-http if it has no TLS")
            }
            RegistryProblem::Unreachable(cause) => format!("{asked} is unreachable ({cause}); check its name and port"),
            RegistryProblem::Overloaded => {
                format!("{asked} keeps answering 429 Too Many Requests; try again later, or raise its rate limit")
            }
            RegistryProblem::TooManyTags => format!("{asked} has too many tags of it to list; name one version"),
            RegistryProblem::Unexpected(status) => {
                format!("{asked} answered {status}; check that it is a registry, and healthy")
            }
        }
    }

    /// The status in reports.
    pub fn name(&self) -> &'static str {
        match self {
            RegistryProblem::Missing | RegistryProblem::Incomplete(_) | RegistryProblem::NoVersion(_) => "missing",
            RegistryProblem::Unauthorized(_) => "unauthorized",
            RegistryProblem::Tls(_) | RegistryProblem::NoTls(_) => "tls-failure",
            RegistryProblem::Unreachable(_) => "unreachable",
            RegistryProblem::Overloaded
            | RegistryProblem::Unexpected(_)
            | RegistryProblem::NoRegistry
            | RegistryProblem::TooManyTags => "error",
        }
    }
}

impl From<reqwest::Error> for RegistryProblem {
    fn from(error: reqwest::Error) -> RegistryProblem {
        let error = error.without_url();
        let mut next: Option<&(dyn Error + 'static)> = Some(&error);
        while let Some(cause) = next {
            match cause.downcast_ref::<rustls::Error>() {
                Some(tls @ rustls::Error::InvalidMessage(_)) => return RegistryProblem::NoTls(tls.to_string()),
                Some(tls) => return RegistryProblem::Tls(tls.to_string()),
                None => {}
            }
            // An I/O error's `source` skips the error that it wraps.
            let wrapped = cause.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
            next = wrapped.map(|wrapped| wrapped as &(dyn Error + 'static)).or(cause.source());
        }
        RegistryProblem::Unreachable(redact(&causes(&error)).into())
    }
}
