//! A cluster as the input of a scan.

use std::collections::{BTreeSet, LinkedList};
use std::sync::Arc;

use super::outdated::{LapsedHosts, Outdated};
use super::workload_rows::WorkloadRows;
use crate::checkout::input::Object;
use crate::cluster::{Api, Failure, Parts, Query, declarations, stored};
use crate::commands::doctor::diagnose_from_status;
use crate::engine::decide::subject::Writer;
use crate::engine::facts::ImageStreams;
use crate::engine::kinds::{self, Kind, Rules};
use crate::engine::model::finding::Finding;
use crate::engine::model::mode::Mode;
use crate::engine::model::pulls::{FailedPull, failed_pulls};
use crate::engine::model::resource::Resource;
use crate::engine::model::workloads::{WORKLOADS, Workload};
use crate::engine::resolve::Snapshot;
use crate::scan::Scan;
use crate::scan::report::{Entry, Lookup, LookupSource, Origin, Row};
use crate::syntax::document::{Node, Shape};

const IMAGE_STREAMS: Resource<'_> = Resource::new("image.openshift.io", "v1", "ImageStream", "imagestreams");

/// Unlike a `Vec`, it gives its memory back while the report is written.
pub type ClusterEntries = LinkedList<Entry>;

/// The scan of one cluster.
pub struct ClusterScan<'s> {
    pub api: &'s Api,
    pub snapshot: &'s Snapshot,
    /// How the report names the cluster.
    pub cluster: Arc<str>,
    /// Empty for all.
    pub namespace: &'s str,
    /// Is told the resource of each object.
    pub progress: &'s dyn Fn(&str),
}

impl ClusterScan<'_> {
    /// Every kind that is not turned off and, with Pods, every workload.
    pub async fn entries(&self) -> ClusterEntries {
        let (mut entries, lapsed) = self.scan().await;
        entries.extend(lapsed.warnings().into_iter().map(Entry::Warning));
        entries
    }

    /// Warnings that name each host which is neither known to be outside nor reachable.
    pub async fn unknown_hosts(&self) -> Vec<String> {
        let (entries, lapsed) = self.scan().await;
        let rows = entries.iter().filter_map(|entry| if let Entry::Row(row) = entry { Some(row) } else { None });
        let others = lapsed.warning_of_others(rows.filter_map(|row| row.finding.verdict.unknown_host.as_deref()));
        let has_gaps = self.snapshot.config.mode(kinds::pods()).is_some()
            && entries.iter().any(|entry| matches!(entry, Entry::Error(_) | Entry::NotListed(_)));
        let gaps = has_gaps.then(|| "not every host in use could be checked; mirrorgate audit says why".into());
        lapsed.warnings().into_iter().chain(others).chain(gaps).collect()
    }

    async fn scan(&self) -> (ClusterEntries, LapsedHosts) {
        let config = &self.snapshot.config;
        let mut entries = ClusterEntries::new();
        match declarations::compare(self.api, config).await {
            Ok(found) => {
                entries.extend(found.mistakes.into_iter().map(Entry::Error));
                entries.extend(found.unserved.into_iter().map(Entry::Warning));
            }
            Err(failure) => entries.push_back(Entry::Error(failure.message)),
        }
        let mut workload_rows = WorkloadRows::default();
        if config.mode(kinds::pods()).is_some() {
            let image_streams = self.image_streams().await;
            for workload in WORKLOADS.iter().filter(|workload| !self.is_declared(workload)) {
                self.add_workloads(workload, &image_streams, &mut workload_rows, &mut entries).await;
            }
        } else {
            entries.push_back(Entry::NotListed("pods and workloads not checked, since modes.pods is off".into()));
        }
        let mut hosts = LapsedHosts::default();
        for kind in config.kinds_to_list(self.namespace) {
            self.add_objects(kind, &mut workload_rows, &mut hosts, &mut entries).await;
        }
        entries.extend(workload_rows.into_rows().map(Entry::from));
        (entries, hosts)
    }

    /// The kinds and namespaces for which the webhook only reports, although the configured mode is `enforce`.
    pub fn only_audited(&self) -> Vec<String> {
        let Snapshot { config, facts } = self.snapshot;
        if config.file.mode == Mode::Audit {
            return Vec::new();
        }
        let kinds = config.kinds_to_list(self.namespace).filter(|kind| config.mode(kind) == Some(Mode::Audit));
        let labelled = facts.namespaces.iter().filter(|(_, labels)| labels.mode == Some(Mode::Audit));
        let in_scope = labelled.filter(|(name, _)| self.namespace.is_empty() || *name == self.namespace);
        let namespaces = BTreeSet::from_iter(in_scope.map(|(name, _)| format!("namespace {name}")));
        kinds.map(|kind| kind.key().to_owned()).chain(namespaces).collect()
    }

    /// A workload that a user has declared as a kind is listed as that.
    fn is_declared(&self, workload: &Workload) -> bool {
        let Resource { group, kind, .. } = workload.resource;
        self.snapshot.config.kinds_to_list(self.namespace).any(|declared| declared.resource().is(group, kind))
    }

    /// They resolve short names in templates. A list that fails is reported with the kind's own objects.
    async fn image_streams(&self) -> ImageStreams {
        let query = Query::all(IMAGE_STREAMS, self.namespace);
        let mut streams = ImageStreams::default();
        let parts = Parts::unbounded(Shape::only([("spec", Shape::keys(["lookupPolicy"]))]));
        let _ = self.api.each_object(&query, &parts, |stream| stream.iter().for_each(|it| streams.notice(it))).await;
        streams
    }

    async fn add_workloads(
        &self,
        workload: &Workload,
        image_streams: &ImageStreams,
        workload_rows: &mut WorkloadRows,
        entries: &mut ClusterEntries,
    ) {
        let Resource { plural, .. } = workload.resource;
        let mut tally = Tally::default();
        let scan = Scan::new(self.snapshot, image_streams, None);
        let query = Query::all(workload.resource, self.namespace);
        let parts = Parts::for_workload();
        let listed = self.api.each_object(&query, &parts, |object| {
            if let Some(node) = tally.count(plural, object, self.progress) {
                workload_rows.add(node, |node, owner| self.rows(scan, node, owner, |_| {}));
            }
        });
        match listed.await {
            Err(failure) if failure.is_forbidden() => entries.extend(forbidden(self.api, workload.resource).await),
            Err(failure) => entries.push_back(Entry::Error(format!("{plural} not checked: {failure}"))),
            Ok(()) => {}
        }
        entries.extend(tally.into_entries());
    }

    async fn add_objects(
        &self,
        kind: &Kind,
        workload_rows: &mut WorkloadRows,
        hosts: &mut LapsedHosts,
        entries: &mut ClusterEntries,
    ) {
        // OpenShift has resolved the ImageStreams of a stored Pod already.
        let image_streams = ImageStreams::default();
        let scan = Scan::new(self.snapshot, &image_streams, None);
        let plural = kind.resource().plural;
        let mut tally = Tally::default();
        let listed = stored::each(self.api, kind, self.namespace, |object| {
            let Some(node) = tally.count(plural, object, self.progress) else { return };
            let outdated = Outdated::find(self.snapshot, kind, &node);
            let revise = |findings: &mut Vec<Finding>| outdated.tell_in(findings, hosts);
            let rows = if kind.has_rules(Rules::Pod) {
                self.pod_rows(scan, node, workload_rows, revise)
            } else {
                self.rows(scan, node, None, revise)
            };
            entries.extend(rows.into_iter().map(Entry::from));
        });
        if let Err(failure) = listed.await {
            let error = || Entry::Error(format!("{plural} not checked: {failure}"));
            let forbidden = |message| Entry::Forbidden { kind: kind.resource().kind.into(), message };
            entries.push_back(stored::describe_refusal(kind, &failure).map_or_else(error, forbidden));
        }
        entries.extend(tally.into_entries());
    }

    fn pod_rows(
        &self,
        scan: Scan<'_>,
        pod: Node<'static>,
        workload_rows: &mut WorkloadRows,
        revise: impl FnOnce(&mut Vec<Finding>),
    ) -> Vec<Row> {
        let failed =
            failed_pulls(&pod).into_iter().map(|pull| (pull.pointer.clone(), cannot_pull(self.snapshot, &pod, &pull)));
        let failed = Vec::from_iter(failed);
        let owner = workload_rows.owner_of_pod(&pod);
        let mut rows = self.rows(scan, pod, owner, revise);
        for row in &mut rows {
            row.lookups.extend(failed.iter().find(|(path, _)| *path == row.finding.path).map(|(_, it)| it.clone()));
        }
        workload_rows.leave_out_those_in(&rows);
        rows
    }

    fn rows(
        &self,
        scan: Scan<'_>,
        node: Node<'static>,
        owner: Option<String>,
        revise: impl FnOnce(&mut Vec<Finding>),
    ) -> Vec<Row> {
        let is_repointed = self.snapshot.config.kinds.kind_of(&node).is_some_and(|kind| kind.is_repointed());
        let owner = owner.map(Box::from);
        let found_at = Origin { cluster: Some(self.cluster.clone()), owner, is_repointed, ..Origin::default() };
        let object = Object::alone(node, Writer::OfStoredObject);
        let mut decision = scan.survey(&object);
        revise(&mut decision.findings);
        scan.rows_of(decision, &object, found_at, |_| None)
    }
}

/// For a list that was refused. `None` if the cluster has no such kind, which the API server refuses all the same.
pub async fn forbidden(api: &Api, resource: Resource<'_>) -> Option<Entry> {
    let Resource { kind, plural, .. } = resource;
    let message = format!(
        "{plural} not checked, since this user may not list them; allow that, or --accept {{code: not-rendered, kind: {kind}}}"
    );
    let is_absent = api.served(resource).await.is_ok_and(|versions| versions.is_empty());
    (!is_absent).then(|| Entry::Forbidden { kind: kind.into(), message })
}

fn cannot_pull(snapshot: &Snapshot, pod: &Node<'_>, pull: &FailedPull<'_>) -> Lookup {
    let problem = format!("the node cannot pull it ({}); mirrorgate doctor says why", pull.reason);
    let (cause, remedy) = diagnose_from_status(snapshot, pod, pull);
    let diagnosis = Some(Box::new((format!("a node cannot pull it: {cause}"), remedy)));
    Lookup { source: LookupSource::Node, status: "failing", problem: Some(problem), is_failure: true, diagnosis }
}

/// The objects of one list: how many were read, and which could not be.
#[derive(Default)]
struct Tally {
    objects: usize,
    errors: Vec<String>,
}

impl Tally {
    fn count(
        &mut self,
        plural: &str,
        object: Result<Node<'static>, Failure>,
        progress: &dyn Fn(&str),
    ) -> Option<Node<'static>> {
        match &object {
            Ok(_) => self.objects += 1,
            Err(failure) => self.errors.push(format!("one of the {plural} not checked: {failure}")),
        }
        progress(plural);
        object.ok()
    }

    fn into_entries(self) -> impl Iterator<Item = Entry> {
        self.errors.into_iter().map(Entry::Error).chain([Entry::Objects(self.objects)])
    }
}
