//! The `ServerSideDiff=true` that mirrorgate 0.2.0 added to stored Applications.

use crate::engine::model::applied::Applied;
use crate::engine::model::object::{annotation, owner_of};
use crate::engine::model::resource::APPLICATION_SETS;
use crate::syntax::document::{Budget, Node, child_pointer};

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
    let writers = applied.owners(application, &child_pointer("/metadata/annotations", COMPARE_OPTIONS));
    if options == OPTION && writers.is_empty() {
        return Some(SetBy::Webhook { others: "" });
    }
    // The webhook put its option after those of a writer, which looks the same as if the writer had.
    let Some(others) = options.strip_suffix(OPTION).and_then(|before| before.strip_suffix(',')) else {
        return Some(SetBy::Owner);
    };
    // These write the whole annotation again and again, and so take the webhook's option off by themselves.
    let is_kept_true = writers.iter().any(|writer| writer.has_applied)
        || owner_of(application).is_some_and(|owner| owner["kind"].text() == APPLICATION_SETS.kind);
    let is_meant = annotation(&applied.manifest, COMPARE_OPTIONS).is_some_and(has_option)
        || others.contains("IncludeMutationWebhook");
    Some(if is_kept_true || is_meant { SetBy::Owner } else { SetBy::Webhook { others } })
}
