//! Why a request to the API server gave no result.

use std::error::Error;
use std::fmt::Display;

use hyper::StatusCode;
use kube::client::AuthError;
use kube::core::Status;
use tokio::time::error::Elapsed;

use crate::engine::model::resource::Resource;
use crate::syntax::document::text::{causes, redact};

/// A failed request: a reason for code to act on, and a message for people, which holds no credentials.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub(super) reason: Reason,
    pub message: String,
}

/// The ways in which a request fails. Only the first two show that something does not exist.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Reason {
    /// The API server named the object that it does not have.
    NoSuchObject,
    /// Discovery has the kind at no version.
    NoSuchKind,
    /// A 404 that names no object. The kind may still be served at another version.
    NoSuchPath,
    /// A 410: the revision that a list or watch was reading is gone. A list may be offered a way to go on.
    Expired { continue_token: Option<String> },
    /// Any other error status.
    Refused(StatusCode),
    /// No connection, or no whole answer in time.
    Unanswered,
    /// The request could not be built, or its answer makes no sense.
    Malformed,
}

impl Failure {
    fn new(reason: Reason, message: &str) -> Failure {
        Failure { reason, message: redact(message).into() }
    }

    pub(super) fn unanswered(cause: impl Display) -> Failure {
        Failure::new(Reason::Unanswered, &format!("no answer from the API server: {cause}"))
    }

    pub(super) fn malformed(message: impl Display) -> Failure {
        Failure::new(Reason::Malformed, &message.to_string())
    }

    pub(super) fn no_such_kind(resource: Resource<'_>) -> Failure {
        Failure::new(Reason::NoSuchKind, &format!("the cluster does not serve {}", resource.plural))
    }

    /// Whether the object, or its whole kind, is known not to exist.
    pub fn is_not_found(&self) -> bool {
        matches!(self.reason, Reason::NoSuchObject | Reason::NoSuchKind)
    }

    pub fn is_conflict(&self) -> bool {
        self.reason == Reason::Refused(StatusCode::CONFLICT)
    }

    /// Even after the retries.
    pub fn is_overloaded(&self) -> bool {
        self.reason == Reason::Refused(StatusCode::TOO_MANY_REQUESTS)
    }

    pub fn is_forbidden(&self) -> bool {
        self.reason == Reason::Refused(StatusCode::FORBIDDEN)
    }

    /// For a write that creates: whether its namespace has been deleted, or is being.
    pub fn is_namespace_gone(&self) -> bool {
        self.reason == Reason::NoSuchObject || (self.is_forbidden() && self.message.contains("being terminated"))
    }

    /// Whether the cluster does not answer or does not know the user, so that no other request would fare better.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(self.reason, Reason::Unanswered | Reason::Refused(StatusCode::UNAUTHORIZED))
    }
}

impl From<Status> for Failure {
    fn from(status: Status) -> Failure {
        let Ok(code) = StatusCode::from_u16(status.code) else {
            return Failure::malformed(format!("the API server sent an error with no status code: {}", status.message));
        };
        let names_an_object = status.details.is_some_and(|details| !details.name.is_empty());
        let reason = match code {
            StatusCode::NOT_FOUND if names_an_object => Reason::NoSuchObject,
            StatusCode::NOT_FOUND => Reason::NoSuchPath,
            StatusCode::GONE => Reason::Expired { continue_token: status.metadata.and_then(|list| list.continue_) },
            other => Reason::Refused(other),
        };
        match status.message.as_str() {
            "" => Failure::new(reason, &format!("the API server answered {code}")),
            message => Failure::new(reason, message),
        }
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Failure {
        match error {
            kube::Error::Api(status) => Failure::from(*status),
            kube::Error::BuildRequest(cause) => Failure::from(cause),
            kube::Error::SerdeError(cause) => Failure::from(cause),
            other => match failed_login(&other) {
                Some(message) => Failure::new(Reason::Unanswered, &message),
                None => Failure::unanswered(causes(&other)),
            },
        }
    }
}

/// Takes the place of kube's message, which repeats what the login program has printed, and so perhaps a token.
pub(super) fn failed_login(error: &(dyn Error + 'static)) -> Option<String> {
    let mut chain = std::iter::successors(Some(error), |&error| error.source());
    let cause = match chain.find_map(|error| error.downcast_ref())? {
        AuthError::AuthExecRun { cmd, out } => format!("{cmd} has failed ({})", out.status),
        AuthError::AuthExecParse(_) | AuthError::AuthExec(_) | AuthError::ParseTokenKey(_) => {
            "has printed no credential that can be read".into()
        }
        _ => return None,
    };
    Some(format!("the kubeconfig's login program {cause}; run it by hand to see why"))
}

impl From<kube::core::request::Error> for Failure {
    fn from(error: kube::core::request::Error) -> Failure {
        Failure::malformed(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Failure {
        if error.is_io() {
            return Failure::unanswered(causes(&error));
        }
        Failure::malformed(format!("cannot read the API server's answer: {error}"))
    }
}

impl From<Elapsed> for Failure {
    fn from(late: Elapsed) -> Failure {
        Failure::unanswered(late)
    }
}
