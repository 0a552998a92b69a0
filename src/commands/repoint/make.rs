//! Makes a plan from what the cluster holds. It writes nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::moves::{Move, MoveStatus, Moves, RepointOptions};
use super::operators::Operators;
use super::{argo, one_move};
use crate::cluster::{Api, declarations, stored};
use crate::engine::decide::rules::application::sources;
use crate::engine::kinds::{self, Kind, Rules};
use crate::engine::model::argo::manager_of;
use crate::engine::model::object::{name_of, qualified_name};
use crate::engine::model::resource::SUBSCRIPTIONS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Field, Node};

pub async fn make_plan(api: &Api, snapshot: &Snapshot, options: &RepointOptions<'_>) -> Moves {
    let mut plan = Moves::default();
    let compared = declarations::compare(api, &snapshot.config).await;
    plan.errors = compared.map_or_else(|failure| vec![failure.message], |found| found.mistakes);
    let operators = Operators::read(api, options.namespace).await;
    let mut kinds: Vec<&Arc<Kind>> =
        snapshot.config.kinds_to_list(options.namespace).filter(|kind| kind.is_repointed()).collect();
    kinds.sort_by_key(|kind| kind.traits.repoint_order.unwrap_or(u8::MAX));
    let mut projects = Vec::new();
    for kind in kinds {
        let objects = match kind.resource() {
            SUBSCRIPTIONS => operators.subscriptions_in(options.namespace),
            _ => stored::all(api, kind, options.namespace).await,
        };
        let plan_one = |object| one_move::plan(snapshot, options, &operators, kind, object, None);
        match objects {
            Ok(objects) if kind.has_rules(Rules::Project) => projects.extend(objects.into_iter().map(|it| (kind, it))),
            Ok(objects) => plan.moves.extend(objects.into_iter().filter_map(plan_one)),
            Err(failure) if let Some(refusal) = stored::describe_refusal(kind, &failure) => plan.errors.push(refusal),
            Err(failure) => plan.errors.push(format!("{} not checked: {failure}", kind.resource().plural)),
        }
    }
    let mut urls = None;
    if !projects.is_empty() || plan.moves.iter().any(|planned| manager_of(&planned.object).is_some()) {
        match stored::all(api, kinds::applications(), "").await {
            Ok(applications) => {
                urls = Some(urls_by_project(&applications, &plan.moves));
                plan.applications = applications;
            }
            Err(failure) if plan.moves.iter().all(|planned| manager_of(&planned.object).is_none()) => {
                plan.warnings.push(format!("no AppProject loses an outdated entry: {failure}"));
            }
            Err(failure) => plan.errors.push(format!("no Application can be refreshed: {failure}")),
        }
    }
    // Projects are planned last, since they keep what an Application still needs. They move first.
    let of_projects = projects.into_iter().filter_map(|(kind, project)| {
        let in_use = urls.as_ref().map(|urls| urls.get(name_of(&project)).map_or(&[][..], Vec::as_slice));
        one_move::plan(snapshot, options, &operators, kind, project, in_use)
    });
    plan.moves.splice(..0, Vec::from_iter(of_projects));
    argo::hold_back(api, snapshot, &mut plan).await;
    plan
}

/// The URLs that Applications will still have after these moves.
fn urls_by_project(applications: &[Node<'_>], moves: &[Move]) -> HashMap<String, Vec<String>> {
    let mut moving = HashSet::new();
    for planned in moves.iter().filter(|it| it.status == MoveStatus::Planned && it.kind.has_rules(Rules::Application)) {
        moving.extend(planned.changes.iter().map(|change| (qualified_name(&planned.object), change.path.clone())));
    }
    let mut by_project = HashMap::<String, Vec<String>>::new();
    for application in applications {
        let urls = sources(&Field::root(application)).into_iter().map(|source| source.get("repoURL"));
        let staying = urls.filter(|url| !moving.contains(&(qualified_name(application), url.pointer.clone())));
        by_project
            .entry(application["spec"]["project"].text().into())
            .or_default()
            .extend(staying.map(|url| url.text().into()));
    }
    by_project
}
