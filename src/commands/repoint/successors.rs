//! Whether an evicted Pod would be followed by a better one.

use std::collections::HashMap;

use crate::cluster::{Api, probe};
use crate::engine::kinds;
use crate::engine::model::mode::Mode;
use crate::engine::model::object::{group_of, namespace_of, owner_of};
use crate::engine::model::resource::PODS;
use crate::engine::model::workloads::JOBS;
use crate::syntax::document::Node;

/// Answers that for the Pods of one cluster.
#[derive(Default)]
pub struct Successors {
    /// By namespace.
    is_enforced: HashMap<String, bool>,
    /// By a Job's namespace and name: how many more of its Pods may fail, or why that is not known.
    failures_left: HashMap<(String, String), Result<i64, String>>,
}

impl Successors {
    /// Takes the Pod for evicted unless it objects.
    pub async fn objection(&mut self, api: &Api, pod: &Node<'_>) -> Option<String> {
        let namespace = namespace_of(pod);
        if !self.is_enforced.contains_key(namespace) {
            let probed = probe::new(api, PODS, namespace, kinds::pods().traits.probe.clone().unwrap_or_default()).await;
            self.is_enforced.insert(namespace.into(), probed.mode == Some(Mode::Enforce));
        }
        if self.is_enforced.get(namespace) != Some(&true) {
            return Some("no enforcing webhook answered a dry run in its namespace; run mirrorgate doctor".into());
        }
        // A Job counts an evicted Pod as failed.
        let job = owner_of(pod).filter(|owner| JOBS.is(group_of(owner), owner["kind"].text()))?["name"].text();
        let key = (namespace.to_owned(), job.to_owned());
        if !self.failures_left.contains_key(&key) {
            self.failures_left.insert(key.clone(), failures_left(api, namespace, job).await);
        }
        let why = match self.failures_left.get_mut(&key)? {
            Ok(left @ 1..) => {
                *left -= 1;
                return None;
            }
            Ok(_) => "is at its backoffLimit",
            Err(why) => why,
        };
        Some(format!("that could fail the Job {job}, which {why}; create the Job anew"))
    }
}

async fn failures_left(api: &Api, namespace: &str, name: &str) -> Result<i64, String> {
    let stored = api.get(JOBS, namespace, name).await.map_err(|failure| format!("cannot be read ({failure})"))?;
    let job = stored.ok_or("is gone")?;
    if let Some(key) = ["podFailurePolicy", "backoffLimitPerIndex"].iter().find(|key| !job["spec"][key].is_null()) {
        return Err(format!("has a {key}"));
    }
    let [limit, failed] = [&job["spec"]["backoffLimit"], &job["status"]["failed"]].map(|count| count.as_i64());
    Ok(limit.unwrap_or_default() - failed.unwrap_or_default())
}
