//! The result for an entry of a kustomization's `images`.

use super::unrendered::Recipe;
use crate::checkout::input::Object;
use crate::checkout::kustomize::{Workload, setting};
use crate::engine::decide::subject::Writer;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::Verdict;
use crate::scan::Scan;
use crate::scan::report::Row;
use crate::syntax::document::text::redact;
use crate::syntax::document::{Field, Node};
use crate::syntax::reference::image::{ImageRef, is_unresolved, split_image};

/// It is decided as the Pod that it ends up in, and its `to` is for `newName`. `None` if it changes nothing.
pub fn row(scan: Scan<'_>, recipe: &Recipe<'_>, pin: &Field<'_>) -> Option<Row> {
    let part = |mark: &str, key: &str| match setting(pin, key).node.scalar() {
        value if value.is_empty() => String::new(),
        value => [mark, &value].concat(),
    };
    let (name, new_name) = (setting(pin, "name"), setting(pin, "newName"));
    let (suffix, is_renamed) = (part(":", "newTag") + &part("@", "digest"), !new_name.text().is_empty());
    if !is_renamed && suffix.is_empty() && part("", "tagSuffix").is_empty() {
        return None;
    }
    let field = if is_renamed { new_name } else { name };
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
        let pod = Workload::pod_with(&image);
        let found = scan.survey(&Object::alone(Node::from(&pod), Writer::OfFile)).findings.pop();
        found.map_or(Verdict::new(Code::Exempt), |finding| finding.verdict.deferred())
    };
    let kept_suffix = if is_renamed { own_suffix } else { "" };
    let to_paste = verdict.to.as_deref().map(|to| redact(&[split_image(to).0, kept_suffix].concat()).into());
    let needs = if has_version { Needs::Reference } else { Needs::Unknown };
    Some(Row {
        to_paste,
        ..recipe.row(Finding { needs, ..Finding::new(field.pointer, RefType::Image, &image, verdict) })
    })
}
