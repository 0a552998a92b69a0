//! Which Pods cannot pull, and which guests were handed a public name.

use std::collections::{BTreeMap, BTreeSet};

use super::check::{Check, CheckName, CheckStatus, named};
use super::evidence::Evidence;
use super::{guests, pull_causes};
use crate::cluster::{Api, Parts, Query};
use crate::engine::decide::healing::born;
use crate::engine::model::object::{name_of, namespace_of};
use crate::engine::model::pulls::failed_pulls;
use crate::engine::model::resource::PODS;
use crate::engine::model::workloads::workload_of;
use crate::engine::resolve::Snapshot;
use crate::scan::report::Remedy;
use crate::syntax::document::Node;
use crate::syntax::document::text::{counted, redact};

const PULLING: CheckName = CheckName("pods-pulling");
const GUESTS: CheckName = CheckName("guest-images");

pub async fn examine(api: &Api, snapshot: &Snapshot) -> Vec<Check> {
    let mut stuck = Vec::new();
    let mut of_guests = ByOwner::default();
    let mut unread = None;
    let query = Query::all(PODS, "");
    let parts = Parts::for_pulls();
    let listed = api.each_object(&query, &parts, |pod| match pod {
        Ok(pod) => {
            for (status, message, remedy) in guests::with_public_names(snapshot, &pod) {
                of_guests.add(&pod, status, message, remedy);
            }
            if !failed_pulls(&pod).is_empty() {
                stuck.push(pod);
            }
        }
        Err(failure) => unread = Some(failure),
    });
    let unread = listed.await.err().or(unread);
    let evidence = Evidence::gather(api, &stuck).await;
    let mut pulling = ByOwner::default();
    for pod in &stuck {
        let decision = born::as_if_created(snapshot, pod);
        for pull in failed_pulls(pod) {
            let image = redact(pull.image);
            if pull.is_of_earlier_image() {
                pulling.add(
                    pod,
                    CheckStatus::Warn,
                    format!("has yet to try its new image {image}"),
                    "run doctor again".into(),
                );
                continue;
            }
            let (cause, remedy) = pull_causes::diagnose(snapshot, &evidence, (pod, &decision), &pull);
            pulling.add(pod, CheckStatus::Fail, format!("cannot pull {image}: {cause}"), remedy);
        }
    }
    let topics = [
        (PULLING, pulling, "no Pod waits for an image that it cannot pull"),
        (GUESTS, of_guests, "no guest was handed a public name"),
    ];
    let checks = topics.into_iter().flat_map(|(topic, found, if_none)| {
        topic.or_pass(found.into_checks(topic).chain(unread.iter().map(|failure| topic.unchecked(failure))), if_none)
    });
    checks.collect()
}

/// What several Pods have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Complaint {
    namespace: String,
    owner: Option<String>,
    /// That of a Pod with no owner.
    own_name: Option<String>,
    status: CheckStatus,
    message: String,
    remedy: Remedy,
}

/// For each complaint, the names of the Pods that have it.
#[derive(Default)]
struct ByOwner(BTreeMap<Complaint, BTreeSet<String>>);

impl ByOwner {
    fn add(&mut self, pod: &Node<'_>, status: CheckStatus, message: String, remedy: Remedy) {
        let namespace = namespace_of(pod).into();
        let owner = workload_of(pod);
        let own_name = owner.is_none().then(|| name_of(pod).into());
        let complaint = Complaint { namespace, owner, own_name, status, message, remedy };
        self.0.entry(complaint).or_default().insert(name_of(pod).into());
    }

    fn into_checks(self, topic: CheckName) -> impl Iterator<Item = Check> {
        self.0.into_iter().map(move |(Complaint { namespace, owner, status, message, remedy, .. }, pods)| {
            let count = counted(pods.len(), "Pod");
            let names = named(pods).unwrap_or_default();
            let who = owner.map_or_else(|| format!("Pod {names}"), |owner| format!("{owner} ({count}: {names})"));
            Check { status, ..topic.fail(format!("in {namespace}, {who} {message}"), remedy) }
                .about(&names)
                .in_namespace(&namespace)
        })
    }
}
