//! Holds back the moves that Argo CD would undo, or would pass on to a catalog that cannot serve them.

use super::moves::{Move, MoveStatus, Moves};
use crate::cluster::{Api, probe};
use crate::engine::decide::decide;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::{self, Rules};
use crate::engine::model::argo::{manager_of, manages};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::Finding;
use crate::engine::model::mode::Mode;
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::original::Originals;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Field, Node};

pub async fn hold_back(api: &Api, snapshot: &Snapshot, plan: &mut Moves) {
    for planned in plan.moves.iter_mut().filter(|planned| planned.status == MoveStatus::Planned) {
        if manager_of(&planned.object).is_some() && !is_kept_by_webhook(api, planned).await {
            planned.stop(MoveStatus::Skipped, in_git(planned, "no enforcing webhook would keep the change"));
        }
    }
    // One skip can cause the next, down a chain of Applications.
    loop {
        let mut planned = plan.moves.iter().enumerate().filter(|(_, planned)| planned.status == MoveStatus::Planned);
        let Some((index, reason)) =
            planned.find_map(|(index, planned)| Some((index, objection(snapshot, plan, planned)?)))
        else {
            return;
        };
        plan.moves[index].stop(MoveStatus::Skipped, reason);
    }
}

fn upgrades(planned: &Move) -> impl Iterator<Item = &Finding> {
    planned.changes.iter().filter(|finding| finding.verdict.code() == Code::CatalogUpgraded)
}

async fn is_kept_by_webhook(api: &Api, planned: &Move) -> bool {
    let probed = probe::existing(api, planned.kind.resource(), &planned.object).await;
    // The webhook never upgrades by itself, but keeps a stored counterpart. Nor does it revise a rewrite until the
    // original is sent again.
    let is_only_for_repoint = upgrades(planned).next().is_some() || !planned.undo.is_empty();
    let agrees = |stored| is_only_for_repoint || !planned.decision.is_undone_in(stored);
    probed.mode == Some(Mode::Enforce) && probed.result.as_ref().is_ok_and(agrees)
}

fn in_git(planned: &Move, why: &str) -> String {
    let change = |finding: &Finding| {
        let to = crate::syntax::document::text::redact(finding.verdict.to.as_deref().unwrap_or_default());
        format!("{} to {to}", finding.location())
    };
    let changes: Vec<String> = planned.changes.iter().map(change).collect();
    let manager = manager_of(&planned.object).unwrap_or_default();
    format!("the Argo CD Application {manager} manages it, and {why}; in Git, set {}", changes.join(" and "))
}

fn objection(snapshot: &Snapshot, plan: &Moves, planned: &Move) -> Option<String> {
    let shares_catalog =
        |other: &Move| upgrades(other).any(|theirs| upgrades(planned).any(|ours| ours.from == theirs.from));
    let is_dependent =
        |other: &&Move| planned.kind.has_rules(Rules::Application) && manages(&planned.object, &other.object);
    let mut unserved = plan.moves.iter().filter(|other| other.is_unserved).filter(is_dependent);
    if let Some(other) = unserved.find(|other| shares_catalog(other) && upgrades(other).any(|up| is_literal(other, up)))
    {
        let kind = other.kind.resource().kind;
        return Some(format!("its {kind} {} would follow it, but {}", name_of(&other.object), other.reason));
    }
    manager_of(&planned.object)?;
    let is_sent_back =
        |finding: &Finding| is_literal(planned, finding) && !is_supplied(snapshot, plan, planned, finding);
    upgrades(planned).any(is_sent_back).then(|| in_git(planned, "would send the old catalog's name back"))
}

/// Whether the writer named the old catalog itself, rather than a default that the webhook replaced.
fn is_literal(planned: &Move, finding: &Finding) -> bool {
    let originals = Originals::recorded_in(&planned.object);
    let is_default = |name: &str| crate::engine::facts::identify(name, "").0.is_none();
    !originals.get(&finding.location()).is_some_and(|change| change.to == finding.from && is_default(&change.from))
}

/// Whether the managing Application's values hold the new name, now or once the plan is carried out.
fn is_supplied(snapshot: &Snapshot, plan: &Moves, planned: &Move, finding: &Finding) -> bool {
    let to = finding.verdict.to.as_deref();
    let will_hold =
        |other: &Move| other.status == MoveStatus::Planned && upgrades(other).any(|up| up.verdict.to.as_deref() == to);
    let holds = |application: &Node<'_>| {
        let subject = Subject::created(kinds::applications(), namespace_of(application), Field::root(application));
        decide(snapshot, &subject).findings.iter().any(|held| Some(held.from.as_str()) == to)
    };
    let mut moving = plan
        .moves
        .iter()
        .filter(|other| other.kind.has_rules(Rules::Application) && manages(&other.object, &planned.object));
    moving.any(will_hold)
        || plan.applications.iter().filter(|application| manages(application, &planned.object)).any(holds)
}
