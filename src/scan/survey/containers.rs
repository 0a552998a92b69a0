//! The Pods that an operator makes from the lists of containers in its resource.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::engine::config::comparing_owners::labels_of_pods_from;
use crate::engine::decide::keys::{MAX_POINTER_BYTES, is_container_list};
use crate::engine::decide::values::key_ends_in;
use crate::engine::model::object::{group_of, is_in_group, namespace_of};
use crate::syntax::document::{Field, Node};
use crate::syntax::reference::image::split_image;

/// API groups, each with its subdomains, whose containers the webhook of this cluster does not see as they are written.
const GROUPS_WITHOUT_PODS: [&str; 18] = [
    // Patterns and patches for other objects.
    "kyverno.io",
    "gatekeeper.sh",
    "kubewarden.io",
    "config.k8s.io",
    // Bound for other clusters, which may have other mirrors.
    "open-cluster-management.io",
    "hive.openshift.io",
    "karmada.io",
    "kubefed.io",
    "fleet.cattle.io",
    "cluster.x-k8s.io",
    "projectsveltos.io",
    // Run by a cloud.
    "crossplane.io",
    "upbound.io",
    "cnrm.cloud.google.com",
    "services.k8s.aws",
    "azure.com",
    // The controller asks the registry before there is a Pod.
    "serving.knative.dev",
    // A schema, with its defaults and examples.
    "apiextensions.k8s.io",
];

/// Below these keys stand records, patterns, or values of which a chart may make anything.
const KEYS_WITHOUT_PODS: [&str; 10] = [
    "metadata",
    "status",
    "pattern",
    "anyPattern",
    "match",
    "exclude",
    "helm",
    "values",
    "valuesObject",
    "forProvider",
];

/// As much of a Pod as the resource tells.
pub struct ImpliedPod<'a> {
    pub pod: Value,
    /// Empty if the resource names none.
    pub namespace: &'a str,
    /// For the pointer of each image in `pod`, that of its field in the resource.
    pub sources: HashMap<String, String>,
}

/// The innermost whole object around a field.
#[derive(Clone, Copy)]
struct EnclosingObject<'a> {
    group: &'a str,
    namespace: &'a str,
}

pub fn implied_pods<'a>(object: &Field<'a>) -> Vec<ImpliedPod<'a>> {
    let group = group_of(object.node);
    let mut pods = Vec::new();
    // Only the groups of Kubernetes' own kinds hold no dot.
    if group.contains('.') {
        visit(object, None, EnclosingObject { group, namespace: "" }, &mut pods);
    }
    pods
}

/// `metadata` is that of the template, if the field is a template's `spec`.
fn visit<'a>(
    field: &Field<'a>,
    metadata: Option<&Node<'_>>,
    outer: EnclosingObject<'a>,
    pods: &mut Vec<ImpliedPod<'a>>,
) {
    let node = field.node;
    let mut resource = outer;
    let is_object = !node["apiVersion"].text().is_empty() && !node["kind"].text().is_empty();
    if field.pointer.len() > MAX_POINTER_BYTES || is_forbidden(node) || (is_object && !makes_pods(node)) {
        return;
    }
    if is_object {
        let named = Some(namespace_of(node)).filter(|namespace| !namespace.is_empty());
        resource = EnclosingObject { group: group_of(node), namespace: named.unwrap_or(outer.namespace) };
    }
    // An object's own labels are not those of its Pods.
    let own_metadata = Some(&node["metadata"]).filter(|_| !is_object || node["kind"].text() == "Pod");
    pods.extend(pod_of(field, metadata.filter(|metadata| metadata.is_map()).or(own_metadata), resource));
    for item in field.items() {
        visit(&item, None, resource, pods);
    }
    for (key, child) in field.entries().filter(|(key, _)| !KEYS_WITHOUT_PODS.contains(key)) {
        visit(&child, own_metadata.filter(|_| matches!(key, "spec" | "podSpec")), resource, pods);
    }
}

/// Whether this describes what an ACM policy removes.
pub fn is_forbidden(node: &Node<'_>) -> bool {
    node["complianceType"].text().eq_ignore_ascii_case("mustnothave")
}

fn makes_pods(object: &Node<'_>) -> bool {
    let group = group_of(object);
    let kind = object["kind"].text();
    // For a container without a command, Argo Workflows asks the registry first.
    let is_workflow = group == "argoproj.io" && kind.contains("Workflow");
    let is_rule = key_ends_in(kind, &["Policy", "Constraint"]);
    !is_workflow && !is_rule && !GROUPS_WITHOUT_PODS.iter().any(|domain| is_in_group(group, domain))
}

fn pod_of<'a>(spec: &Field<'a>, metadata: Option<&Node<'_>>, resource: EnclosingObject<'a>) -> Option<ImpliedPod<'a>> {
    let keys = spec.node.entries().iter().map(|(key, _)| key.as_ref());
    let mut lists: Vec<&str> = keys.filter(|key| is_container_list(key) && key.len() <= MAX_POINTER_BYTES).collect();
    if lists.is_empty() {
        return None;
    }
    // An image trigger may name a container by its position.
    lists.sort_by_key(|list| *list != "containers");
    let mut init_containers = Vec::new();
    let mut containers = Vec::new();
    let mut sources = HashMap::new();
    let mut add = |list: &str, name: &Node<'_>, image: Field<'_>, policy: &Node<'_>| {
        let (list, items) = match list {
            "initContainers" => (list, &mut init_containers),
            _ => ("containers", &mut containers),
        };
        let text = Some(image.text()).filter(|text| !text.trim().is_empty());
        sources.extend(text.map(|_| (format!("/spec/{list}/{}/image", items.len()), image.pointer)));
        items.push(json!({"name": name.text(), "image": text, "imagePullPolicy": policy.text()}));
    };
    for list in lists {
        for item in spec.get(list).items().filter(|item| !has_split_image(item.node)) {
            add(list, &item.node["name"], item.get("image"), &item.node["imagePullPolicy"]);
        }
    }
    for volume in spec.get("volumes").items() {
        add("volumes", &volume.node["name"], volume.at("/image/reference"), volume.node.at("/image/pullPolicy"));
    }
    let class = spec.node["runtimeClassName"].as_str();
    let pod = json!({
        "metadata": pod_metadata(spec.node, metadata, resource),
        "spec": {"runtimeClassName": class, "initContainers": init_containers, "containers": containers},
    });
    (!sources.is_empty()).then_some(ImpliedPod { pod, namespace: resource.namespace, sources })
}

/// The operator then puts the image together, so `image` alone is not what the Pod gets.
fn has_split_image(container: &Node<'_>) -> bool {
    let has = |keys: &[&str]| keys.iter().any(|key| !container[key].scalar().is_empty());
    let is_untagged = split_image(container["image"].text()).1.is_empty();
    has(&["registry", "repository"]) || (is_untagged && has(&["tag", "imageTag", "version", "digest"]))
}

fn pod_metadata(spec: &Node<'_>, of_template: Option<&Node<'_>>, resource: EnclosingObject<'_>) -> Value {
    let metadata = of_template.filter(|metadata| metadata.is_map()).unwrap_or(&spec["podMetadata"]);
    let texts = |map: &Node<'_>| -> Vec<(String, Value)> {
        map.entries().iter().map(|(key, value)| (key.to_string(), value.text().into())).collect()
    };
    let of_operator = labels_of_pods_from(resource.group).into_iter().map(|(key, value)| (key.into(), value.into()));
    let labels = texts(&metadata["labels"]).into_iter().chain(texts(&spec["podLabels"])).chain(of_operator);
    json!({"labels": Value::from_iter(labels), "annotations": Value::from_iter(texts(&metadata["annotations"]))})
}
