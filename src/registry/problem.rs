//! Why an image was not found on the mirror.

use std::error::Error;

use reqwest::StatusCode;

use crate::document::text::{causes, redact};

/// A failed lookup. Its message names a remedy.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("the mirror does not have it; mirror it, or check the root's path")]
    Missing,
    #[error("the mirror refused access ({0}); log in with `podman login`, or give --auth-file")]
    Unauthorized(&'static str),
    #[error("TLS to the mirror failed ({0}); give its CA with --ca-file, or --plain-http if it has no TLS")]
    Tls(String),
    #[error("the mirror is unreachable ({0}); check its name and port")]
    Unreachable(String),
    #[error("the mirror keeps answering 429 Too Many Requests; try again later, or raise its rate limit")]
    Overloaded,
    #[error("the mirror answered {0}; check that it is a registry, and healthy")]
    Unexpected(StatusCode),
}

impl Problem {
    /// The status in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Problem::Missing => "missing",
            Problem::Unauthorized(_) => "unauthorized",
            Problem::Tls(_) => "tls-failure",
            Problem::Unreachable(_) => "unreachable",
            Problem::Overloaded | Problem::Unexpected(_) => "error",
        }
    }
}

impl From<reqwest::Error> for Problem {
    fn from(error: reqwest::Error) -> Problem {
        let error = error.without_url();
        let mut next: Option<&(dyn Error + 'static)> = Some(&error);
        while let Some(cause) = next {
            if let Some(tls) = cause.downcast_ref::<rustls::Error>() {
                return Problem::Tls(tls.to_string());
            }
            // An I/O error's `source` skips the error that it wraps.
            let wrapped = cause.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
            next = wrapped.map(|wrapped| wrapped as &(dyn Error + 'static)).or(cause.source());
        }
        Problem::Unreachable(redact(&causes(&error)).into())
    }
}
