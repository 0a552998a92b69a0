//! Whether patterns-operator has got through its work.

use super::check::{Check, CheckName, quoted};
use crate::cluster::{Api, Parts, Query};
use crate::engine::decide::rules::pattern::CONFIG_MAP;
use crate::engine::model::object::{is_being_deleted, namespace_of, qualified_name};
use crate::engine::model::resource::PATTERNS;
use crate::scan::report::{REPOINT, Remedy};
use crate::syntax::document::Node;

const STALLED: CheckName = CheckName("patterns");
/// The `lastStep` of a Pattern that is through.
const FINISHED_STEPS: [&str; 2] = ["reconcile complete", "update pattern application status"];
/// The operator ends a round at these if what is stored differs from what it wrote, and reports no error.
const COMPARING_STEPS: [&str; 2] = ["update gitops subscription", "updated application"];

pub async fn examine(api: &Api) -> Vec<Check> {
    let patterns = match api.objects(&Query::all(PATTERNS, ""), &Parts::with_status(["lastStep", "lastError"])).await {
        Ok(all) => all.iter().filter(|pattern| !is_being_deleted(pattern)).filter_map(stalled).collect(),
        Err(failure) => vec![STALLED.unchecked(&failure)],
    };
    STALLED.or_pass(patterns, "no Pattern has stalled")
}

fn stalled(pattern: &Node<'_>) -> Option<Check> {
    let step = pattern["status"]["lastStep"].text();
    let error = pattern["status"]["lastError"].text();
    let name = qualified_name(pattern);
    let read_log = "if that lasts, read the log of patterns-operator";
    let check = if error.starts_with("waiting for") || step.starts_with("waiting for") {
        STALLED.warn(format!("the Pattern {name} waits at \"{}\": {}", quoted(step), quoted(error)), read_log)
    } else if !error.is_empty() {
        STALLED.fail(
            format!("the Pattern {name} has stalled at \"{}\": {}", quoted(step), quoted(error)),
            Remedy::run(REPOINT)
                .followed_by(&format!(", and see that its repositories and {CONFIG_MAP} point inside the gap")),
        )
    } else if COMPARING_STEPS.contains(&step) {
        STALLED.fail(
            format!("the Pattern {name} has stalled at \"{step}\", where the operator finds what it wrote changed"),
            Remedy::run(REPOINT)
                .preceded_by(&format!("if that lasts, set the mirrored value in the Pattern or in {CONFIG_MAP}, or ")),
        )
    } else if step.is_empty() {
        STALLED.warn(format!("patterns-operator has not taken up the Pattern {name}"), read_log)
    } else if !FINISHED_STEPS.contains(&step) {
        STALLED.warn(format!("the Pattern {name} has come only as far as \"{}\"", quoted(step)), read_log)
    } else {
        return None;
    };
    Some(check.in_namespace(namespace_of(pattern)))
}
