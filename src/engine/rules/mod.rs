//! The kinds that the webhook changes, with a file of rules for each.

pub mod application;
mod application_set;
mod catalog_source;
pub mod cluster_extension;
pub mod pattern;
pub mod pod;
mod project;
pub mod subscription;

use super::decide::{Decision, Subject};
use crate::document::{Node, OverBudget};
use crate::model::object::{group_of, name_of};
use crate::model::resource::{self, Resource};
use crate::resolve::World;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Pod,
    Subscription,
    Application,
    AppProject,
    ApplicationSet,
    ClusterExtension,
    CatalogSource,
    Pattern,
    PatternsConfig,
}

impl Kind {
    pub const ALL: [Kind; 9] = [
        Kind::Pod,
        Kind::Subscription,
        Kind::Application,
        Kind::AppProject,
        Kind::ApplicationSet,
        Kind::ClusterExtension,
        Kind::CatalogSource,
        Kind::Pattern,
        Kind::PatternsConfig,
    ];

    pub fn resource(self) -> Resource<'static> {
        match self {
            Kind::Pod => resource::PODS,
            Kind::Subscription => resource::SUBSCRIPTIONS,
            Kind::Application => resource::APPLICATIONS,
            Kind::AppProject => resource::APP_PROJECTS,
            Kind::ApplicationSet => resource::APPLICATION_SETS,
            Kind::ClusterExtension => resource::CLUSTER_EXTENSIONS,
            Kind::CatalogSource => resource::CATALOG_SOURCES,
            Kind::Pattern => resource::PATTERNS,
            Kind::PatternsConfig => resource::CONFIG_MAPS,
        }
    }

    pub fn find(group: &str, kind: &str, name: &str) -> Option<Kind> {
        let known = Kind::ALL.into_iter().find(|known| known.resource().is(group, kind))?;
        (known != Kind::PatternsConfig || name == pattern::CONFIG_MAP).then_some(known)
    }

    pub fn of(object: &Node<'_>) -> Option<Kind> {
        Kind::find(group_of(object), object["kind"].text(), name_of(object))
    }

    pub fn is_namespaced(self) -> bool {
        self != Kind::ClusterExtension
    }

    pub fn may_be_rejected(self) -> bool {
        matches!(self, Kind::Pod | Kind::Subscription | Kind::Application | Kind::ClusterExtension | Kind::Pattern)
    }

    pub(super) fn apply_rules(
        self,
        world: &World,
        subject: &Subject<'_>,
        decision: &mut Decision,
    ) -> Result<(), OverBudget> {
        let rules = match self {
            Kind::Pod => pod::decide,
            Kind::Subscription => subscription::decide,
            Kind::Application => application::decide,
            Kind::AppProject => project::decide,
            Kind::ApplicationSet => application_set::decide,
            Kind::ClusterExtension => cluster_extension::decide,
            Kind::CatalogSource => catalog_source::decide,
            Kind::Pattern => pattern::decide,
            Kind::PatternsConfig => pattern::decide_config,
        };
        rules(world, subject, decision)
    }
}
