//! A value that is not what its field is declared to hold. It is never changed, and must not pass for fine.

use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::repositories::{self, Content};
use crate::syntax::document::Field;

/// Whether the rule could not read a value that is a URL of some other sort. A mere typo fetches nothing anywhere.
pub fn is_other_url(text: &str, verdict: &Verdict) -> bool {
    matches!(verdict.code(), Code::ImageInvalid | Code::RepositoryInvalid) && text.contains("://")
}

/// Goes by the value's own form, to tell whether it points outside and what to write instead.
pub fn finding(snapshot: &Snapshot, field: &Field<'_>) -> Finding {
    let text = field.text();
    let (kind, mut verdict) = match text.split_once("://") {
        Some(("file", _)) => (RefType::Url, Verdict::new(Code::Reachable)),
        Some(_) => (RefType::Url, repositories::decide(snapshot, text, Content::Git)),
        None => (RefType::Image, images::decide(snapshot, text, Pull::new(Puller::Client, ""))),
    };
    if !matches!(verdict.code(), Code::Reachable | Code::Mirrored | Code::Unresolved) {
        let mut misfit = Verdict::new(Code::NotAsDeclared);
        misfit.to = verdict.to.take();
        verdict = verdict.overruled(Question::NotAsDeclared, misfit);
    }
    Finding::new(&field.pointer, kind, text, verdict)
}
