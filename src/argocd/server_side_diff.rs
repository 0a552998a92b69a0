//! The `ServerSideDiff=true` that mirrorgate 0.2.0 added to stored Applications.

use crate::document::{Budget, Node, child_pointer};
use crate::model::applied::Applied;
use crate::model::object::annotation;

pub const COMPARE_OPTIONS: &str = "argocd.argoproj.io/compare-options";
pub const OPTION: &str = "ServerSideDiff=true";

/// Who has turned the server-side diff on.
#[derive(Debug, PartialEq)]
pub enum SetBy<'n> {
    /// With the options that it was added to.
    Webhook {
        others: &'n str,
    },
    Owner,
}

/// `None` if the Application does not ask for it. It needs the Application's managed fields.
pub fn set_by<'n>(application: &'n Node<'_>) -> Option<SetBy<'n>> {
    let has_option = |options: &str| options.split(',').any(|option| option.trim() == OPTION);
    let options = annotation(application, COMPARE_OPTIONS).filter(|options| has_option(options))?;
    let applied = Applied::read(application, &mut Budget::default()).unwrap_or_default();
    let has_writer = !applied.owners(application, &child_pointer("/metadata/annotations", COMPARE_OPTIONS)).is_empty();
    Some(match options.strip_suffix(OPTION) {
        _ if annotation(&applied.manifest, COMPARE_OPTIONS).is_some_and(has_option) => SetBy::Owner,
        Some("") if !has_writer => SetBy::Webhook { others: "" },
        // The annotation has a writer in either case, and the webhook put its option last.
        Some(before) if let Some(others) = before.strip_suffix(',') => SetBy::Webhook { others },
        _ => SetBy::Owner,
    })
}
