//! A cluster as the input of a scan.

use super::object::Scan;
use crate::cluster::{Api, declarations, stored};
use crate::document::Node;
use crate::engine::subject::Writer;
use crate::engine::survey::ImageStreams;
use crate::input::Object;
use crate::kinds::Rules;
use crate::model::object::{label, owner_of};
use crate::report::{Entry, Origin};
use crate::resolve::Snapshot;

/// Every kind that is not turned off, in one namespace or, if that is empty, in all. `progress` is told the resource of
/// each object.
pub async fn scan_cluster(api: &Api, snapshot: &Snapshot, namespace: &str, progress: impl Fn(&str)) -> Vec<Entry> {
    // OpenShift has resolved the ImageStreams of a stored Pod already.
    let scan = Scan { snapshot, image_streams: &ImageStreams::default(), default_namespace: None };
    let mut entries = match declarations::compare(api, &snapshot.config).await {
        Ok(found) => {
            found.mistakes.into_iter().map(Entry::Error).chain(found.unserved.into_iter().map(Entry::Warning)).collect()
        }
        Err(failure) => vec![Entry::Error(failure.message)],
    };
    for kind in snapshot.config.kinds_to_list(namespace) {
        let (plural, mut count) = (kind.resource().plural, 0);
        let listed = stored::each(api, kind, namespace, |object| match object {
            Ok(node) => {
                let found_at =
                    Origin { owner: workload_of(&node).filter(|_| kind.has_rules(Rules::Pod)), ..Origin::default() };
                let rows = scan.rows(&Object::alone(node, Writer::OfStoredObject), found_at, |_| None);
                entries.extend(rows.into_iter().map(Entry::Row));
                count += 1;
                progress(plural);
            }
            Err(failure) => entries.push(Entry::Error(format!("one of the {plural} not checked: {failure}"))),
        });
        if let Err(failure) = listed.await {
            let error = || Entry::Error(format!("{plural} not checked: {failure}"));
            entries.push(stored::warning_for(kind, &failure).map_or_else(error, Entry::Warning));
        }
        entries.push(Entry::Objects(count));
    }
    entries
}

/// A ReplicaSet is named after its Deployment, plus the template's hash.
fn workload_of(pod: &Node<'_>) -> Option<String> {
    let owner = owner_of(pod)?;
    let (kind, name) = (owner["kind"].text(), owner["name"].text());
    let deployment = label(pod, "pod-template-hash").and_then(|hash| name.strip_suffix(hash)?.strip_suffix('-'));
    Some(match deployment {
        Some(deployment) if kind == "ReplicaSet" => format!("Deployment {deployment}"),
        _ => format!("{kind} {name}"),
    })
}
