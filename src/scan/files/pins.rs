//! The result for an entry of a kustomization's `images`.

use super::unrendered::Recipe;
use crate::checkout::kustomize::Pin;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::Verdict;
use crate::scan::Scan;
use crate::scan::report::Row;
use crate::syntax::document::text::redact;
use crate::syntax::reference::image::{ImageRef, is_unresolved, split_image};

/// It is decided as the Pod that it ends up in, and its `to` is for `newName`. `None` if it changes nothing.
pub fn row(scan: Scan<'_>, recipe: &Recipe<'_>, pin: &Pin) -> Option<Row> {
    let suffix = pin.new_version();
    let is_renamed = !pin.new_name().is_empty();
    if !is_renamed && suffix.is_empty() && !pin.has_tag_suffix() {
        return None;
    }
    let field = pin.entry.get(if is_renamed { "newName" } else { "name" });
    let (repository, own_suffix) = split_image(field.text());
    let suffix = if suffix.is_empty() && is_renamed { own_suffix } else { &suffix };
    // Otherwise the tag stands in the manifests, or a pipeline fills it in.
    let has_version = !suffix.is_empty() && !is_unresolved(suffix);
    let image = [repository, if has_version { suffix } else { "" }].concat();
    let verdict = if !is_renamed && ImageRef::parse(&image).is_err() && !is_unresolved(repository.trim_end_matches('$'))
    {
        let message = "sets only a tag, for the images that match a pattern; each is decided in its Pod";
        Verdict::new(Code::KustomizeTagOnly).with_message(message.into())
    } else {
        scan.image(&image).deferred()
    };
    let kept_suffix = if is_renamed { own_suffix } else { "" };
    let to_paste = verdict.to.as_deref().map(|to| redact(&[split_image(to).0, kept_suffix].concat()).into());
    let needs = if has_version { Needs::Reference } else { Needs::Unknown };
    Some(Row {
        to_paste,
        ..recipe.row(Finding { needs, ..Finding::new(&field.at.pointer, RefType::Image, &image, verdict) })
    })
}
