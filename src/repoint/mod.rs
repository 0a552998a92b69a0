//! Moves stored objects to where the webhook would have put them.

mod argo;
mod operators;
mod plan;

use std::collections::BTreeSet;

use operators::Operators;
use serde::Serialize;
use serde_json::json;

use crate::cluster::{Api, Query};
use crate::document::{Edit, Node};
use crate::engine::decide::Decision;
use crate::engine::rules::Kind;
use crate::model::argo::manages;
use crate::model::finding::Finding;
use crate::model::object::{name_of, namespace_of, qualified};
use crate::model::resource::APPLICATIONS;
use crate::model::version::Version;
use crate::resolve::World;
use crate::resolve::upgrades::Forecast;

/// Permissions before what needs them, and inputs before what they produce.
const ORDER: [Kind; 7] = [
    Kind::AppProject,
    Kind::PatternsConfig,
    Kind::Pattern,
    Kind::ApplicationSet,
    Kind::Application,
    Kind::Subscription,
    Kind::ClusterExtension,
];

#[derive(Debug)]
pub struct Options<'a> {
    /// Empty for all.
    pub namespace: &'a str,
    pub upgrade: Option<Version>,
    pub checks_packages: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Planned,
    Repointed,
    Skipped,
    Failed,
}

#[derive(Debug)]
pub struct Move {
    pub kind: Kind,
    pub object: Node<'static>,
    /// The references that move, or that would have to.
    pub changes: Vec<Finding>,
    pub status: Status,
    pub reason: String,
    /// For an installed operator that gets another catalog.
    pub forecast: Option<Forecast>,
    /// Without its findings.
    decision: Decision,
    /// Its new catalog cannot serve it.
    is_unserved: bool,
}

impl Move {
    fn stop(&mut self, status: Status, reason: String) {
        (self.status, self.reason, self.forecast) = (status, reason, None);
    }
}

#[derive(Debug, Default)]
pub struct Plan {
    pub moves: Vec<Move>,
    /// Lists that could not be read, and refreshes that could not be requested.
    pub errors: Vec<String>,
    pub refreshed: Vec<String>,
    applications: Vec<Node<'static>>,
}

impl Plan {
    /// Writes nothing.
    pub async fn make(api: &Api, world: &World, options: &Options<'_>) -> Plan {
        let mut plan = Plan::default();
        let operators = Operators::read(api, options.namespace).await;
        let is_in_scope = |kind: &Kind| kind.is_namespaced() || options.namespace.is_empty();
        for kind in ORDER.into_iter().filter(|kind| world.config.mode(*kind).is_some()).filter(is_in_scope) {
            let stored = match kind {
                Kind::Subscription => operators.subscriptions_in(options.namespace),
                _ => api.objects(&Query::of(kind, options.namespace)).await,
            };
            match stored {
                Ok(all) => plan
                    .moves
                    .extend(all.into_iter().filter_map(|object| plan::of(world, options, &operators, kind, object))),
                Err(failure) => plan.errors.push(format!("{} not checked: {failure}", kind.resource().plural)),
            }
        }
        if plan.moves.iter().any(|own| crate::model::argo::manager_of(&own.object).is_some()) {
            match api.objects(&Query::of(Kind::Application, "")).await {
                Ok(all) => plan.applications = all,
                Err(failure) => plan.errors.push(format!("no Application can be refreshed: {failure}")),
            }
        }
        argo::hold_back(api, world, &mut plan).await;
        plan
    }

    pub async fn apply(&mut self, api: &Api) {
        let mut managers = BTreeSet::new();
        for own in self.moves.iter_mut().filter(|own| own.status == Status::Planned) {
            let guard = Edit::replace("/metadata/resourceVersion", own.object["metadata"]["resourceVersion"].text());
            let patch = json!(own.decision.patch().chain([&guard]).collect::<Vec<_>>());
            match api.patch(own.kind.resource(), namespace_of(&own.object), name_of(&own.object), &patch).await {
                Ok(stored) if own.decision.is_undone_in(&stored) => {
                    own.stop(Status::Failed, "a webhook stored another value; compare the configurations".into());
                }
                Ok(_) => {
                    own.status = Status::Repointed;
                    let all = self.applications.iter().filter(|application| manages(application, &own.object));
                    managers.extend(all.map(|application| (namespace_of(application), name_of(application))));
                }
                Err(failure) if failure.is_conflict() => {
                    own.stop(Status::Failed, "it changed after it was read; run repoint again".into());
                }
                Err(failure) => own.stop(Status::Failed, failure.message),
            }
        }
        // Argo CD caches a server-side diff until it is asked to refresh.
        let refresh = json!({"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}});
        for (namespace, name) in managers {
            match api.patch(APPLICATIONS, namespace, name, &refresh).await {
                Ok(_) => self.refreshed.push(qualified(namespace, name)),
                Err(failure) => {
                    self.errors.push(format!("cannot refresh the Application {namespace}/{name}: {failure}"))
                }
            }
        }
    }

    pub fn count(&self, status: Status) -> usize {
        self.moves.iter().filter(|own| own.status == status).count()
    }
}
