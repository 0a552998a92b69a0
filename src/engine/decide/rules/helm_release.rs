//! Flux's HelmReleases. Catalogs and URLs in their values are rewritten, and images are left to their Pods.

use std::sync::LazyLock;

use serde_json::json;

use crate::engine::decide::fields::credentials;
use crate::engine::decide::keys::is_push_target;
use crate::engine::decide::subject::Subject;
use crate::engine::decide::values::{CredentialKeys, Values, ValuesOwner, VisitValue, each_value, is_full_image};
use crate::engine::kinds::{FieldDeclaration, Match, built_in_field, is_set};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::original::Originals;
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Budget, Field, Node, OverBudget};
use crate::syntax::reference::repo_url::{RepoUrl, Transport};

const VALUES: &str = "/spec/values";

static IMAGE: LazyLock<FieldDeclaration> =
    LazyLock::new(|| built_in_field(json!({"path": "image", "holds": "podImage"})));
static IMAGE_ELSEWHERE: LazyLock<FieldDeclaration> = LazyLock::new(|| {
    built_in_field(json!({"path": "image", "holds": "image", "traits": {"fixed": "inGit", "untaggedIsLatest": true}}))
});

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let object = &subject.object;
    let destination = object.node["spec"]["targetNamespace"].as_str().unwrap_or(subject.namespace);
    let mut values = Values::new(snapshot, ValuesOwner::of_object(subject), destination, is_for_this_cluster(object));
    if let Some(stored) = subject.stored {
        let stored = Field::root(stored).at(VALUES);
        each_value("", stored, &mut |name, field| values.remember(name, &field, &mut decision.budget))?;
    }
    let originals = Originals::recorded_in(subject.stored.unwrap_or(&Node::Null));
    let sent = object.at(VALUES);
    let references = object.at("/spec/valuesFrom");
    let walk = |visit: VisitValue<'_>| {
        each_value("", sent.clone(), visit)?;
        references.items().try_for_each(|from| visit(from.node["targetPath"].text(), from.get("kind")))
    };
    values.notice(&walk, &mut decision.budget)?;
    if references.node.items().iter().any(|from| from["kind"].text() == "Secret" && !is_set(&from["targetPath"])) {
        values.credentials.notice_unseen("a Secret of valuesFrom");
    }
    let mut new_credentials = CredentialKeys::default();
    if !originals.is_empty() {
        new_credentials.notice(&|visit| each_new_value(subject, visit), &mut decision.budget)?;
    }
    each_value("", sent.clone(), &mut |name, field| {
        if is_full_image(name, field.text()) {
            return Ok(());
        }
        let Some((kind, mut verdict)) = values.judge(name, field.text(), &mut decision.budget)? else { return Ok(()) };
        if kind == RefType::Url {
            let was_rewritten =
                originals.get(subject.relative(&field.pointer)).is_some_and(|change| change.to == field.text());
            verdict = match new_credentials.serving(name, &mut decision.budget)?.filter(|_| was_rewritten) {
                Some(credential) => verdict.with_note(credentials::goes_to_mirror(credential)),
                None => moved_if_safe(field.text(), verdict),
            };
        }
        decision.record_finding(Finding::of_helm_value(field, kind, verdict))
    })
}

/// The values that this write adds or changes.
fn each_new_value(subject: &Subject<'_>, visit: VisitValue<'_>) -> Result<(), OverBudget> {
    each_value("", subject.object.at(VALUES), &mut |name, field| {
        if subject.stored_at(&field.pointer) == Some(field.node) { Ok(()) } else { visit(name, field) }
    })
}

/// The images that `decide` passes over.
pub fn find_images<'o>(object: &Field<'o>, budget: &mut Budget) -> Result<Vec<Match<'static, 'o>>, OverBudget> {
    let declared: &FieldDeclaration = if is_for_this_cluster(object) { &IMAGE } else { &IMAGE_ELSEWHERE };
    let mut matches = Vec::new();
    each_value("", object.at(VALUES), &mut |name, field| {
        if is_full_image(name, field.text()) && !is_push_target("", name) {
            budget.spend_on_values(2)?;
            let value = object.at(&field.pointer[object.pointer.len()..]);
            let parent = map_around(object, &field);
            matches.push(Match { declared, value, parent, object: object.clone() });
        }
        Ok(())
    })?;
    Ok(matches)
}

fn is_for_this_cluster(release: &Field<'_>) -> bool {
    release.node["spec"]["kubeConfig"].is_null()
}

/// The map that holds the value, or the list that it is in.
fn map_around<'o>(object: &Field<'o>, value: &Field<'_>) -> Field<'o> {
    let above = |pointer: &str| object.at(&pointer[object.pointer.len()..pointer.rfind('/').unwrap_or_default()]);
    let parent = above(&value.pointer);
    if parent.node.is_map() { parent } else { above(&parent.pointer) }
}

/// Nothing is known of what the chart does with a URL, so it moves only if a new one is plainly all that it needs.
fn moved_if_safe(text: &str, mut verdict: Verdict) -> Verdict {
    let (Some(from), Some(to)) = (RepoUrl::parse(text), verdict.rewrite().and_then(RepoUrl::parse)) else {
        return verdict;
    };
    if from.form != to.form {
        let mirror = verdict.to.take().unwrap_or_default();
        let message = format!("its mirror {mirror} is an OCI registry, for which the chart may need other values");
        verdict.left_alone(Code::RepositoryLeft).with_message(message)
    } else if Transport::of(text) != Transport::of(verdict.rewrite().unwrap_or_default()) {
        let message = "its mirror is reached over another protocol, for which the chart may need other values";
        verdict.left_alone(Code::RepositoryLeft).with_message(message.into())
    } else {
        verdict
    }
}
