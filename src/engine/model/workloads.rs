//! The kinds that hold a Pod's template.

use super::object::{group_of, label, owner_of};
use super::resource::Resource;
use crate::syntax::document::Node;

/// A kind from which Pods are made.
#[derive(Debug)]
pub struct Workload {
    pub resource: Resource<'static>,
    /// The JSON pointer of the Pod's template.
    pub template: &'static str,
    /// The group that old manifests still name.
    former_group: Option<&'static str>,
}

pub const JOBS: Resource<'_> = Resource::new("batch", "v1", "Job", "jobs");
pub const DEPLOYMENTS: Resource<'_> = Resource::new("apps", "v1", "Deployment", "deployments");

/// An owner stands before the kinds that it makes.
pub static WORKLOADS: [Workload; 10] = [
    Workload::new(DEPLOYMENTS).once_in("extensions"),
    Workload::new(Resource::new("apps", "v1", "StatefulSet", "statefulsets")).once_in("extensions"),
    Workload::new(Resource::new("apps", "v1", "DaemonSet", "daemonsets")).once_in("extensions"),
    Workload::new(Resource::new("apps.openshift.io", "v1", "DeploymentConfig", "deploymentconfigs")).once_in(""),
    Workload::new(Resource::new("argoproj.io", "v1alpha1", "Rollout", "rollouts")),
    Workload::new(Resource::new("batch", "v1", "CronJob", "cronjobs")).at("/spec/jobTemplate/spec/template"),
    Workload::new(Resource::new("", "v1", "PodTemplate", "podtemplates")).at("/template"),
    Workload::new(Resource::new("apps", "v1", "ReplicaSet", "replicasets")).once_in("extensions"),
    Workload::new(Resource::new("", "v1", "ReplicationController", "replicationcontrollers")),
    Workload::new(JOBS),
];

impl Workload {
    const fn new(resource: Resource<'static>) -> Workload {
        Workload { resource, template: "/spec/template", former_group: None }
    }

    const fn at(self, template: &'static str) -> Workload {
        Workload { template, ..self }
    }

    const fn once_in(self, group: &'static str) -> Workload {
        Workload { former_group: Some(group), ..self }
    }

    pub fn of(object: &Node<'_>) -> Option<&'static Workload> {
        let group = group_of(object);
        let kind = object["kind"].text();
        let is_in_group = |known: &Workload| known.resource.group == group || known.former_group == Some(group);
        WORKLOADS.iter().find(|known| known.resource.kind == kind && is_in_group(known))
    }
}

/// Such as "Deployment web", from the Pod alone. A ReplicaSet is named after its Deployment, plus the template's hash.
pub fn workload_of(pod: &Node<'_>) -> Option<String> {
    let owner = owner_of(pod)?;
    let kind = owner["kind"].text();
    let name = owner["name"].text();
    let deployment = label(pod, "pod-template-hash").and_then(|hash| name.strip_suffix(hash)?.strip_suffix('-'));
    Some(match deployment {
        Some(deployment) if kind == "ReplicaSet" => format!("Deployment {deployment}"),
        _ => format!("{kind} {name}"),
    })
}
