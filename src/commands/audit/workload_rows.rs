//! The results in a cluster's workloads, held back so that a Pod and its templates are reported once.

use std::collections::{BTreeMap, HashMap};

use crate::engine::model::object::{name_of, namespace_of, owner_of};
use crate::engine::model::workloads::workload_of;
use crate::scan::report::Row;
use crate::syntax::document::Node;

/// A namespace, and a kind with a name, such as "Deployment web".
type WorkloadKey = (String, String);

/// The results of the workloads that have been listed so far.
#[derive(Default)]
pub struct WorkloadRows {
    /// By the outermost workload.
    rows: BTreeMap<WorkloadKey, Vec<Row>>,
    /// For a workload that another has made, such as a ReplicaSet: the outermost one.
    outermost: HashMap<WorkloadKey, String>,
}

impl WorkloadRows {
    /// Owners have to be added first. `rows_of` is given the workload, and its outermost owner if it has one here.
    pub fn add(&mut self, workload: Node<'static>, rows_of: impl FnOnce(Node<'static>, Option<String>) -> Vec<Row>) {
        let namespace = namespace_of(&workload).to_owned();
        let own = format!("{} {}", workload["kind"].text(), name_of(&workload));
        let Some(owner) = self.known_owner(&workload) else {
            self.rows.insert((namespace, own), rows_of(workload, None));
            return;
        };
        self.outermost.insert((namespace.clone(), own), owner.clone());
        // An earlier revision or a finished run makes no Pod any more.
        if workload["spec"]["replicas"].as_i64() == Some(0) || has_finished(&workload) {
            return;
        }
        let held = self.rows.entry((namespace, owner.clone())).or_default();
        let mut rows = rows_of(workload, Some(owner));
        rows.retain(|row| !held.iter().any(|other| is_same(row, other)));
        held.append(&mut rows);
    }

    pub fn owner_of_pod(&self, pod: &Node<'_>) -> Option<String> {
        self.known_owner(pod).or_else(|| workload_of(pod))
    }

    /// Drops from a Pod's templates what these results of the Pod say too.
    pub fn leave_out_those_in(&mut self, of_pod: &[Row]) {
        let Some(origin) = of_pod.first().map(|row| &row.origin) else { return };
        let key = origin.owner.as_deref().map(|owner| (origin.namespace.to_string(), owner.to_owned()));
        if let Some(held) = key.and_then(|key| self.rows.get_mut(&key)) {
            held.retain(|row| !of_pod.iter().any(|other| is_same(row, other)));
        }
    }

    pub fn into_rows(self) -> impl Iterator<Item = Row> {
        self.rows.into_values().flatten()
    }

    fn known_owner(&self, object: &Node<'_>) -> Option<String> {
        let owner = owner_of(object)?;
        let key = (namespace_of(object).to_owned(), format!("{} {}", owner["kind"].text(), owner["name"].text()));
        self.outermost.get(&key).cloned().or_else(|| self.rows.contains_key(&key).then_some(key.1))
    }
}

/// Positions are not compared, since a webhook may have put a container in front.
fn is_same(one: &Row, other: &Row) -> bool {
    one.finding.from == other.finding.from && one.finding.verdict.code() == other.finding.verdict.code()
}

fn has_finished(job: &Node<'_>) -> bool {
    let is_end = |condition: &Node<'_>| {
        matches!(condition["type"].text(), "Complete" | "Failed") && condition["status"].text() == "True"
    };
    job["status"]["conditions"].items().iter().any(is_end)
}
