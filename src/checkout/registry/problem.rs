//! Why an image was not found on the mirror.

use std::error::Error;

use reqwest::StatusCode;

use crate::syntax::document::text::{causes, redact};

/// A failed lookup. Its message names a remedy.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("the mirror does not have it; mirror it, or check the root's path")]
    Missing,
    #[error("the mirror has its index, but not the image for {0}; mirror it again, with all its architectures")]
    Incomplete(String),
    #[error("the mirror has no version that matches `{0}`; mirror one")]
    NoVersion(String),
    #[error(
        "the answer is none of a registry, and may be a login page; check the mirror's name, and any proxy before it"
    )]
    NoRegistry,
    #[error("the mirror refused access ({0}); log in with `podman login`, or give --auth-file")]
    Unauthorized(&'static str),
    #[error("TLS to the mirror failed ({0}); give its CA with --ca-file, or --plain-http if it has no TLS")]
    Tls(String),
    /// The answer was no TLS at all.
    #[error("TLS to the mirror failed ({0}); give --plain-http if it has no TLS")]
    NoTls(String),
    #[error("the mirror is unreachable ({0}); check its name and port")]
    Unreachable(String),
    #[error("the mirror keeps answering 429 Too Many Requests; try again later, or raise its rate limit")]
    Overloaded,
    #[error("the mirror has too many tags of it to list; name one version")]
    TooManyTags,
    #[error("the mirror answered {0}; check that it is a registry, and healthy")]
    Unexpected(StatusCode),
}

impl Problem {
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
