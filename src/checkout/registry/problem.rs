//! Why an image was not found on the mirror.

use std::error::Error;

use reqwest::StatusCode;

use crate::syntax::document::text::{causes, redact};

/// A failed lookup.
#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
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

impl Problem {
    /// The cause and its remedy. `asked` is what to call the registry, such as "the mirror".
    pub fn message(&self, asked: &str) -> String {
        match self {
            Problem::Missing => format!("{asked} does not have it; mirror it, or check the root's path"),
            Problem::Incomplete(platform) => format!(
                "{asked} has its index, but not the image for {platform}; mirror it again, with all its architectures"
            ),
            Problem::NoVersion(range) => format!("{asked} has no version that matches `{range}`; mirror one"),
            Problem::NoRegistry => format!(
                "the answer is none of a registry, and may be a login page; check {asked}'s name, and any proxy before it"
            ),
            Problem::Unauthorized(cause) => {
                format!("{asked} refused access ({cause}); log in with `podman login`, or give --auth-file")
            }
            Problem::Tls(cause) => {
                format!("TLS to {asked} failed ({cause}); give its CA with --ca-file, or --plain-http if it has no TLS")
            }
            Problem::NoTls(cause) => format!("TLS to {asked} failed ({cause}); give --plain-http if it has no TLS"),
            Problem::Unreachable(cause) => format!("{asked} is unreachable ({cause}); check its name and port"),
            Problem::Overloaded => {
                format!("{asked} keeps answering 429 Too Many Requests; try again later, or raise its rate limit")
            }
            Problem::TooManyTags => format!("{asked} has too many tags of it to list; name one version"),
            Problem::Unexpected(status) => {
                format!("{asked} answered {status}; check that it is a registry, and healthy")
            }
        }
    }

    /// The status in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Problem::Missing | Problem::Incomplete(_) | Problem::NoVersion(_) => "missing",
            Problem::Unauthorized(_) => "unauthorized",
            Problem::Tls(_) | Problem::NoTls(_) => "tls-failure",
            Problem::Unreachable(_) => "unreachable",
            Problem::Overloaded | Problem::Unexpected(_) | Problem::NoRegistry | Problem::TooManyTags => "error",
        }
    }
}

impl From<reqwest::Error> for Problem {
    fn from(error: reqwest::Error) -> Problem {
        let error = error.without_url();
        let mut next: Option<&(dyn Error + 'static)> = Some(&error);
        while let Some(cause) = next {
            match cause.downcast_ref::<rustls::Error>() {
                Some(tls @ rustls::Error::InvalidMessage(_)) => return Problem::NoTls(tls.to_string()),
                Some(tls) => return Problem::Tls(tls.to_string()),
                None => {}
            }
            // An I/O error's `source` skips the error that it wraps.
            let wrapped = cause.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
            next = wrapped.map(|wrapped| wrapped as &(dyn Error + 'static)).or(cause.source());
        }
        Problem::Unreachable(redact(&causes(&error)).into())
    }
}
