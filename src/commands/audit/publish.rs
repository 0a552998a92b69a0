//! `audit --publish`: stores a cluster's results in it, and removes the reports that are out of date.

use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::{Api, Failure, Parts, Query};
use crate::engine::model::object::{label, namespace_of, qualified};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::resource::{CLUSTER_POLICY_REPORTS, POLICY_REPORTS, REPORT_NAME, Resource};
use crate::scan::report::policy::{self, MANAGED_BY};
use crate::scan::report::{AuditedCluster, Coverage, Entry, Row};
use crate::syntax::document::Shape;
use crate::syntax::document::text::counted;

/// Where results go, and how they are judged.
pub struct Publication<'p> {
    pub api: &'p Api,
    pub cluster: &'p AuditedCluster,
    /// The one that was audited, or empty for all.
    pub namespace: &'p str,
    pub fail_on: &'p [Outcome],
}

/// The rows of each namespace. Those of cluster-wide objects are under the empty name.
type Rows<'r> = BTreeMap<&'r str, Vec<&'r Row>>;

#[derive(Default)]
struct Done {
    written: usize,
    removed: usize,
    problems: Vec<Entry>,
}

/// Returns a sentence on what was done, and the errors and warnings.
pub async fn publish<'e>(to: &Publication<'_>, entries: impl IntoIterator<Item = &'e Entry>) -> (String, Vec<Entry>) {
    let mut namespaced = Rows::new();
    for entry in entries {
        if let Entry::Row(row) = entry
            && row.origin.cluster.as_ref() == Some(&to.cluster.name)
        {
            namespaced.entry(&row.origin.namespace).or_default().push(row);
        }
    }
    let cluster_wide = Rows::from_iter(namespaced.remove_entry(""));
    let mut done = Done::default();
    let name = &to.cluster.name;
    match to.bring_up_to_date(POLICY_REPORTS, namespaced, &mut done).await {
        Err(failure) if failure.is_not_found() => done.problems.push(Entry::Error(format!(
            "{name}: nothing is published, since the cluster has no PolicyReport kind; \
             install the CRD of wgpolicyk8s.io/v1alpha2"
        ))),
        Err(failure) => done.problems.push(Entry::Error(format!("{name}: nothing is published: {failure}"))),
        Ok(()) if to.namespace.is_empty() => {
            let has_rows = !cluster_wide.is_empty();
            let problem = match to.bring_up_to_date(CLUSTER_POLICY_REPORTS, cluster_wide, &mut done).await {
                Err(failure) if failure.is_not_found() => has_rows.then(|| {
                    Entry::Warning(format!(
                        "{name}: cluster-wide objects are in no report; install the CRD of ClusterPolicyReport"
                    ))
                }),
                listed => {
                    listed.err().map(|failure| Entry::Error(format!("{name}: no ClusterPolicyReport: {failure}")))
                }
            };
            done.problems.extend(problem);
        }
        Ok(()) => {}
    }
    (format!("published {}, and removed {}", counted(done.written, "report"), done.removed), done.problems)
}

impl Publication<'_> {
    /// Fails if the stored reports cannot be listed. One that cannot be written stops no other.
    async fn bring_up_to_date(&self, resource: Resource<'_>, rows: Rows<'_>, done: &mut Done) -> Result<(), Failure> {
        let stored = self.stored(resource).await?;
        let own = stored.iter().filter(|(_, is_own)| **is_own).map(|(namespace, _)| namespace.as_str());
        let is_whole = self.cluster.status == Coverage::Checked;
        for namespace in BTreeSet::from_iter(own.chain(rows.keys().copied())) {
            let rows = rows.get(namespace).map_or(&[][..], Vec::as_slice);
            let result = if stored.get(namespace) == Some(&false) {
                Err(format!("one of that name lacks the label {MANAGED_BY}={REPORT_NAME}; delete it, or label it"))
            } else if rows.is_empty() && is_whole {
                let deleted = self.api.delete(resource, namespace, REPORT_NAME).await;
                deleted.map(|()| done.removed += 1).map_err(|failure| failure.message)
            } else {
                let report = policy::report(resource, namespace, rows, self.fail_on, is_whole);
                match self.api.apply(resource, &report).await {
                    Err(failure) if failure.is_namespace_gone() => Ok(()),
                    applied => applied.map(|_| done.written += 1).map_err(|failure| failure.message),
                }
            };
            let place = qualified(namespace, REPORT_NAME);
            let problem =
                |cause| format!("{}: the {} {place} is not up to date: {cause}", self.cluster.name, resource.kind);
            done.problems.extend(result.err().map(problem).map(Entry::Error));
        }
        Ok(())
    }

    /// For each namespace that has a report of mirrorgate's name, whether mirrorgate wrote that.
    async fn stored(&self, resource: Resource<'_>) -> Result<BTreeMap<String, bool>, Failure> {
        let query = Query { is_metadata_only: true, ..Query::named(resource, self.namespace, REPORT_NAME) };
        let parts = Parts::unbounded(Shape::only([("metadata", Shape::keys(["labels"]))]));
        let mut stored = BTreeMap::new();
        let listed = self.api.list(&query, &parts, |report| {
            stored.insert(namespace_of(&report.node).into(), label(&report.node, MANAGED_BY) == Some(REPORT_NAME));
        });
        listed.await?;
        Ok(stored)
    }
}
