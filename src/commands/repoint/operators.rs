//! The cluster's Subscriptions, for what they say of an operator that is about to move.

use crate::cluster::{Api, Failure, stored};
use crate::engine::decide::owners::is_gitops_subscription;
use crate::engine::decide::rules::pattern;
use crate::engine::kinds::{self, Kind, Rules};
use crate::engine::model::finding::{Needs, WantedPackage};
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::resource::SUBSCRIPTIONS;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::upgrades::{self, Approvals, Forecast, Installed, Upgrade, installed_csv};
use crate::syntax::document::Node;

/// The installed operators, as their Subscriptions show them.
#[derive(Debug)]
pub struct Operators {
    subscriptions: Result<Vec<Node<'static>>, Failure>,
    is_whole_cluster: bool,
}

impl Operators {
    /// patterns-operator's Subscription is not in the namespace of its ConfigMap, so every namespace is tried first.
    pub async fn read(api: &Api, namespace: &str) -> Operators {
        let mut subscriptions = stored::all(api, kinds::subscriptions(), "").await;
        let is_whole_cluster = subscriptions.is_ok();
        if !is_whole_cluster && !namespace.is_empty() {
            subscriptions = stored::all(api, kinds::subscriptions(), namespace).await;
        }
        Operators { subscriptions, is_whole_cluster }
    }

    /// `namespace` is the one given to `read`, and empty for all.
    pub fn subscriptions_in(&self, namespace: &str) -> Result<Vec<Node<'static>>, Failure> {
        let all = self.subscriptions.as_ref().map_err(Failure::clone)?.iter();
        Ok(all
            .filter(|subscription| namespace.is_empty() || namespace_of(subscription) == namespace)
            .cloned()
            .collect())
    }

    /// Adds what patterns-operator will ask of the new catalog, where its ConfigMap's `data` does not say.
    pub fn complete_gitops(&self, data: &Node<'_>, wanted: &mut WantedPackage) {
        let gitops = self.gitops();
        // The built-in channel differs from one release of the operator to the next, but shows in its Subscription.
        if let Some(gitops) = gitops.filter(|_| data[pattern::CHANNEL_KEY].is_null()) {
            wanted.channel = gitops["spec"]["channel"].text().into();
        }
        if gitops.is_none_or(|gitops| installed_csv(gitops).is_empty()) {
            wanted.starting_csv = data["gitops.csv"].text().into();
        }
    }

    /// `None` if no installed operator can follow this object to `catalog`, which is a namespace and a name.
    pub fn forecast(
        &self,
        snapshot: &Snapshot,
        (kind, object): (&Kind, &Node<'_>),
        catalog: (&str, &str),
        needs: &Needs,
    ) -> Option<Forecast> {
        let may_upgrade =
            |name: &str| Forecast { upgrade: Upgrade::May, reason: format!("{name} may upgrade by itself") };
        let subscription = match kind.traits.rules {
            _ if kind.resource() == SUBSCRIPTIONS => object,
            Some(Rules::PatternsConfig) if self.is_whole_cluster => self.gitops()?,
            Some(Rules::PatternsConfig) => return Some(may_upgrade(pattern::GITOPS_PACKAGE)),
            _ if kind.traits.installed.is_some() => return kind.installed_in(object).map(may_upgrade),
            _ => return Some(may_upgrade("an operator that is installed from these values")),
        };
        let (Needs::Package(wanted), csv) = (needs, installed_csv(subscription)) else { return None };
        let installed = Installed { package: &wanted.package, channel: &wanted.channel, csv };
        (!csv.is_empty())
            .then(|| upgrades::forecast(&snapshot.facts, catalog, installed, self.approvals_beside(subscription)))
    }

    fn gitops(&self) -> Option<&Node<'static>> {
        self.subscriptions
            .iter()
            .flatten()
            .find(|subscription| is_gitops_subscription(namespace_of(subscription), name_of(subscription)))
    }

    /// One Manual Subscription holds back every InstallPlan in its namespace.
    fn approvals_beside<'s>(&'s self, subscription: &'s Node<'_>) -> Approvals<'s> {
        if upgrades::is_manual(subscription) {
            return Approvals::Manual(name_of(subscription));
        }
        let Ok(all) = &self.subscriptions else { return Approvals::Unknown };
        let manual =
            all.iter().find(|other| upgrades::is_manual(other) && namespace_of(other) == namespace_of(subscription));
        manual.map_or(Approvals::AllAutomatic, |manual| Approvals::Manual(name_of(manual)))
    }
}
