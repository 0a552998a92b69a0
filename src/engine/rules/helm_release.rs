//! Flux's HelmReleases. Catalogs and URLs in their values are rewritten, and images are left to their Pods.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::json;

use crate::document::{Budget, Field, Node, OverBudget};
use crate::engine::fields::credentials;
use crate::engine::keys::{MAX_NAME_BYTES, credentials_in, is_push_key, is_push_target};
use crate::engine::subject::Subject;
use crate::engine::values::{Values, each_value, is_full_image};
use crate::kinds::{FieldDeclaration, Match, built_in_field};
use crate::model::codes::Code;
use crate::model::decision::Decision;
use crate::model::finding::RefType;
use crate::model::original::Originals;
use crate::model::verdict::Verdict;
use crate::reference::repo_url::{RepoUrl, Transport};
use crate::resolve::Snapshot;

const VALUES: &str = "/spec/values";

static IMAGE: LazyLock<FieldDeclaration> =
    LazyLock::new(|| built_in_field(json!({"path": "image", "holds": "podImage"})));
static IMAGE_ELSEWHERE: LazyLock<FieldDeclaration> = LazyLock::new(|| {
    built_in_field(json!({"path": "image", "holds": "image", "traits": {"fixed": "inGit", "untaggedIsLatest": true}}))
});

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let object = &subject.object;
    let destination = object.node["spec"]["targetNamespace"].as_str().unwrap_or(subject.namespace);
    let mut values = Values::new(snapshot, subject, destination, is_for_this_cluster(object));
    if let Some(stored) = subject.stored {
        let stored = Field::root(stored).at(VALUES);
        each_value("", stored, &mut |name, field| values.remember(name, &field, &mut decision.budget))?;
    }
    let originals = Originals::recorded_in(subject.stored.unwrap_or(&Node::Null));
    let (sent, mut credentials_by_map) = (object.at(VALUES), HashMap::new());
    each_value("", sent.clone(), &mut |name, field| values.notice_namespace(name, &field, &mut decision.budget))?;
    each_value("", sent, &mut |name, field| {
        if is_full_image(name, field.text()) || is_pushed_to(object, name, &field) {
            return Ok(());
        }
        match values.judge(name, field.text(), &mut decision.budget)? {
            Some((RefType::Url, verdict)) if !is_for_this_cluster(object) => {
                decision.record(field, RefType::Url, verdict.left_alone(Code::OutsideUrl))
            }
            Some((RefType::Url, verdict)) => {
                let map = map_around(object, &field);
                let credentials =
                    *credentials_by_map.entry(map.pointer.clone()).or_insert_with(|| Credentials::of(subject, &map));
                let was_rewritten =
                    originals.get(subject.relative(&field.pointer)).is_some_and(|change| change.to == field.text());
                let verdict = match credentials.new.filter(|_| was_rewritten) {
                    Some(key) => verdict.with_note(credentials::goes_to_mirror(key)),
                    None => moved_if_safe(field.text(), credentials.any, verdict),
                };
                decision.record(field, RefType::Url, verdict)
            }
            Some((kind, verdict)) => decision.record(field, kind, verdict),
            None => Ok(()),
        }
    })
}

/// The images that `decide` passes over.
pub fn find_images<'o>(object: &Field<'o>, budget: &mut Budget) -> Result<Vec<Match<'static, 'o>>, OverBudget> {
    let declared: &FieldDeclaration = if is_for_this_cluster(object) { &IMAGE } else { &IMAGE_ELSEWHERE };
    let mut matches = Vec::new();
    each_value("", object.at(VALUES), &mut |name, field| {
        if is_full_image(name, field.text()) && !is_pushed_to(object, name, &field) {
            budget.spend_on_values(2)?;
            let (value, parent) = (object.at(&field.pointer[object.pointer.len()..]), map_around(object, &field));
            matches.push(Match { declared, value, parent, object: object.clone() });
        }
        Ok(())
    })?;
    Ok(matches)
}

fn is_for_this_cluster(release: &Field<'_>) -> bool {
    release.node["spec"]["kubeConfig"].is_null()
}

fn is_pushed_to(object: &Field<'_>, name: &str, value: &Field<'_>) -> bool {
    let mut keys = name.rsplit('.').map(|key| key.split('[').next().unwrap_or(key));
    match keys.next().unwrap_or_default() {
        "value" => {
            let variable = map_around(object, value).node["name"].text();
            variable.len() <= MAX_NAME_BYTES && is_push_key(variable)
        }
        key => is_push_target(keys.next().unwrap_or_default(), key),
    }
}

/// The first keys of one map that hold credentials.
#[derive(Clone, Copy)]
struct Credentials<'o> {
    any: Option<&'o str>,
    /// Of those that this write adds or changes.
    new: Option<&'o str>,
}

impl<'o> Credentials<'o> {
    fn of(subject: &Subject<'_>, map: &Field<'o>) -> Credentials<'o> {
        let stored = subject.stored_at(&map.pointer);
        let new = credentials_in(map.node).find(|(key, value)| stored.is_some_and(|stored| stored[*key] != **value));
        Credentials { any: credentials_in(map.node).next().map(|(key, _)| key), new: new.map(|(key, _)| key) }
    }
}

/// The map that holds the value, or the list that it is in.
fn map_around<'o>(object: &Field<'o>, value: &Field<'_>) -> Field<'o> {
    let above = |pointer: &str| object.at(&pointer[object.pointer.len()..pointer.rfind('/').unwrap_or_default()]);
    let parent = above(&value.pointer);
    if parent.node.is_map() { parent } else { above(&parent.pointer) }
}

/// Nothing is known of what the chart does with a URL, so it moves only if a new one is plainly all that it needs.
fn moved_if_safe(text: &str, credentials: Option<&str>, mut verdict: Verdict) -> Verdict {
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
    } else if let Some(key) = credentials.filter(|_| from.host != to.host) {
        let message = format!("the {key} beside it is for the old host; write the mirror's values here by hand");
        verdict.left_alone(Code::CredentialsLeft).with_message(message)
    } else {
        verdict
    }
}
