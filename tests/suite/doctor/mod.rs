//! `doctor` on a real API server, with the statuses that controllers would write.

mod argo;
mod checks;
mod mending;
mod operators;
mod pods;

use crate::support::*;

/// The results of one check, each as "status: message. remedy".
fn results_of(cluster: &Cluster, flags: &[&str], check: &str) -> Vec<String> {
    let report = cluster.mirrorgate(&[&["doctor", "-ojson"], flags].concat()).json();
    let own = list(&report["checks"]).iter().filter(|own| own["check"] == check);
    own.map(|own| format!("{}: {}. {}", text(&own["status"]), text(&own["message"]), text(&own["remedy"]))).collect()
}

/// Each list of parts has to be in one result, and there are no other results.
#[track_caller]
fn assert_results(results: &[String], expected: &[&[&str]]) {
    for parts in expected {
        let has_all = |result: &&String| parts.iter().all(|part| result.contains(part));
        assert_eq!(results.iter().filter(has_all).count(), 1, "{parts:?} in {results:#?}");
    }
    assert_eq!(results.len(), expected.len(), "{results:#?}");
}
