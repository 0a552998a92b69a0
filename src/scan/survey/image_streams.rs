//! Images that OpenShift resolves through an ImageStream.

use std::collections::HashSet;

use super::context::Survey;
use crate::engine::decide::rules::pod;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::object::annotation;
use crate::engine::model::steps::Question;
use crate::engine::model::verdict::Verdict;
use crate::syntax::document::Field;
use crate::syntax::reference::image::ImageRef;

pub const TRIGGERS: &str = "image.openshift.io/triggers";
const RESOLVE_NAMES: &str = "alpha.image.policy.openshift.io/resolve-names";

/// OpenShift resolves these names before the webhook sees the Pod; a rewrite in Git would defeat that.
pub fn spare_resolved(survey: &Survey<'_>, workload: &Field<'_>, template: &Field<'_>, decision: &mut Decision) {
    let resolves_all = [workload, template].iter().any(|object| annotation(object.node, RESOLVE_NAMES) == Some("*"));
    let triggers = annotation(workload.node, TRIGGERS).unwrap_or_default().replace(['\\', ' '], "");
    let change_triggers = workload.node["spec"]["triggers"].items().iter();
    let triggered: HashSet<&str> =
        change_triggers.flat_map(|trigger| trigger["imageChangeParams"]["containerNames"].strings()).collect();
    let has_triggers = !triggers.is_empty() || !triggered.is_empty();
    let mut spared = HashSet::new();
    // A name with a slash is never looked up.
    for finding in decision.findings.iter().filter(|finding| has_triggers || !finding.from.contains('/')) {
        let field = pod::field_name(template.node, &finding.path);
        let (list, name) = field.split_once('/').unwrap_or_default();
        let index = finding.path.rsplit('/').nth(1).unwrap_or_default();
        let selectors = [
            format!("{list}[?(@.name==\"{name}\")]"),
            format!("{list}[?(@.name=='{name}')]"),
            format!("{list}[{index}]"),
        ];
        let is_looked_up = is_looked_up(survey, &finding.from, resolves_all);
        if is_looked_up || triggered.contains(name) || selectors.iter().any(|selector| triggers.contains(selector)) {
            spared.insert(finding.path.clone());
        }
    }
    if spared.is_empty() {
        return;
    }
    decision.revise(|verdict, path, _| if spared.contains(path) { resolved(verdict) } else { verdict });
    decision.edits.retain(|edit| !spared.contains(edit.group()));
}

/// Whether this is the name of an ImageStream. `resolves_all` takes any name that could be one.
pub fn is_looked_up(survey: &Survey<'_>, image: &str, resolves_all: bool) -> bool {
    ImageRef::parse(image).is_ok_and(|image| {
        !image.written.contains('/')
            && (resolves_all || survey.image_streams.resolves(survey.default_namespace, image.written))
    })
}

pub fn resolved(verdict: Verdict) -> Verdict {
    verdict.overruled(Question::ResolvedByImageStream, Verdict::new(Code::ImageStreamLookup))
}
