//! Small objects that the upstream CRDs accept.

use super::{Value, json, mirrored, under, with};

pub const MARKETPLACE: &str = "openshift-marketplace";

pub fn object(api_version: &str, kind: &str, namespace: &str, name: &str, spec: Value) -> Value {
    let namespace = (!namespace.is_empty()).then_some(namespace);
    let base = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}});
    with(with(base, json!({"metadata": {"namespace": namespace}})), under("spec", spec))
}

pub fn labelled(object: Value, key: &str, value: &str) -> Value {
    with(object, json!({"metadata": {"labels": {key: value}}}))
}

pub fn annotated(object: Value, key: &str, value: &str) -> Value {
    with(object, json!({"metadata": {"annotations": {key: value}}}))
}

pub fn within(namespace: &str, object: Value) -> Value {
    with(object, json!({"metadata": {"namespace": namespace}}))
}

pub fn tracked(object: Value, application: &str) -> Value {
    let id = format!(
        "{application}:group/{}:default/{}",
        super::text(&object["kind"]),
        super::text(&object["metadata"]["name"])
    );
    annotated(object, "argocd.argoproj.io/tracking-id", &id)
}

pub fn namespace(name: &str) -> Value {
    object("v1", "Namespace", "", name, Value::Null)
}

pub fn pod(name: &str, images: &[&str]) -> Value {
    let containers =
        images.iter().enumerate().map(|(index, image)| json!({"name": format!("c{index}"), "image": image}));
    object("v1", "Pod", "default", name, under("containers", Value::from_iter(containers)))
}

pub fn subscription(name: &str, source: &str) -> Value {
    let spec = json!({"name": name, "channel": "stable", "source": source, "sourceNamespace": MARKETPLACE});
    object("operators.coreos.com/v1alpha1", "Subscription", "default", name, spec)
}

pub fn application(name: &str, source: Value) -> Value {
    let spec = with(json!({"project": "default", "destination": {"name": "in-cluster"}}), under("source", source));
    object("argoproj.io/v1alpha1", "Application", "default", name, spec)
}

/// The ACM chart of Validated Patterns, with a catalog among its parameters.
pub fn acm(name: &str, catalog: &str) -> Value {
    let helm = json!({"parameters": [{"name": "acm.mce_operator.source", "value": catalog}]});
    application(
        name,
        json!({"repoURL": "quay.io/validatedpatterns", "chart": "acm", "targetRevision": "0.1.*", "helm": helm}),
    )
}

pub fn project(name: &str, source_repos: &[&str]) -> Value {
    object("argoproj.io/v1alpha1", "AppProject", "default", name, json!({"sourceRepos": source_repos}))
}

pub fn catalog(name: &str, image: &str) -> Value {
    let spec = json!({"sourceType": "grpc", "image": image});
    in_state(object("operators.coreos.com/v1alpha1", "CatalogSource", MARKETPLACE, name, spec), "READY")
}

pub fn in_state(catalog: Value, state: &str) -> Value {
    with(catalog, json!({"status": {"connectionState": {"lastObservedState": state}}}))
}

pub fn red_hat_catalog(minor: u32) -> Value {
    let image = mirrored(&format!("redhat/redhat-operator-index:v4.{minor}"));
    catalog(&format!("cs-redhat-operator-index-v4-{minor}"), &image)
}

pub fn stock_catalog() -> Value {
    let catalog = catalog("redhat-operators", "registry.redhat.io/redhat/redhat-operator-index:v4.22");
    annotated(catalog, "operatorframework.io/managed-by", "marketplace-operator")
}

/// A Subscription whose operator is installed at this version.
pub fn installed(subscription: Value, version: &str) -> Value {
    let csv = format!("{}.v{version}", super::text(&subscription["spec"]["name"]));
    with(subscription, json!({"status": {"installedCSV": csv, "lastUpdated": "2026-01-01T00:00:00Z"}}))
}

/// A package with one channel, whose head is the last of these versions.
pub fn package_with(name: &str, catalog: &str, channel: &str, versions: &[&str]) -> Value {
    let entries: Vec<Value> = versions.iter().map(|version| json!({"name": format!("{name}.v{version}")})).collect();
    let channels = json!([{"name": channel, "currentCSV": entries.last().unwrap()["name"], "entries": entries}]);
    with(package(name, catalog), json!({"status": {"defaultChannel": channel, "channels": channels}}))
}

pub fn deployment(name: &str, images: &[&str]) -> Value {
    object("apps/v1", "Deployment", "", name, json!({"template": {"spec": pod(name, images)["spec"]}}))
}

pub fn guest(pod: Value) -> Value {
    with(pod, json!({"spec": {"runtimeClassName": "kata-cc"}}))
}

pub fn package(name: &str, catalog: &str) -> Value {
    let base = object(
        "packages.operators.coreos.com/v1",
        "PackageManifest",
        MARKETPLACE,
        &format!("{name}.{catalog}"),
        Value::Null,
    );
    let status = json!({
        "packageName": name, "catalogSource": catalog, "catalogSourceNamespace": MARKETPLACE, "defaultChannel": "stable",
        "channels": [{"name": "stable", "currentCSV": format!("{name}.v1")}],
    });
    with(labelled(base, "catalog", catalog), json!({"status": status}))
}

pub fn openshift(kind: &str, name: &str, spec: Value) -> Value {
    object("config.openshift.io/v1", kind, "", name, spec)
}

pub fn digest_mirror(name: &str, source: &str, mirror: &str) -> Value {
    openshift("ImageDigestMirrorSet", name, json!({"imageDigestMirrors": [{"source": source, "mirrors": [mirror]}]}))
}

pub fn tag_mirror(name: &str, source: &str, mirror: &str) -> Value {
    openshift("ImageTagMirrorSet", name, json!({"imageTagMirrors": [{"source": source, "mirrors": [mirror]}]}))
}

pub fn patterns_config(data: Value) -> Value {
    with(object("v1", "ConfigMap", "default", "patterns-operator-config", Value::Null), json!({"data": data}))
}

pub fn pattern() -> Value {
    let git = json!({"targetRepo": "https://github.com/validatedpatterns/shop", "targetRevision": "main"});
    let spec = json!({"clusterGroupName": "hub", "gitSpec": git, "multiSourceConfig": {"enabled": true}});
    object("gitops.hybrid-cloud-patterns.io/v1alpha1", "Pattern", "default", "shop", spec)
}

pub fn extension(name: &str, selector: Value) -> Value {
    let source = json!({"sourceType": "Catalog", "catalog": {"packageName": name, "selector": selector}});
    let spec = json!({"namespace": "default", "serviceAccount": {"name": "default"}, "source": source});
    object("olm.operatorframework.io/v1", "ClusterExtension", "", name, spec)
}

pub fn owned_by(object: Value, api_version: &str, kind: &str, name: &str) -> Value {
    let owner = json!({"apiVersion": api_version, "kind": kind, "name": name, "uid": name, "controller": true});
    with(object, json!({"metadata": {"ownerReferences": [owner]}}))
}

/// One of the kinds with a selector and a template, as an API server accepts it.
pub fn workload(api_version: &str, kind: &str, name: &str, images: &[&str]) -> Value {
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod(name, images)["spec"]});
    object(
        api_version,
        kind,
        "default",
        name,
        json!({"selector": {"matchLabels": {"app": name}}, "template": template}),
    )
}

pub fn waiting(reason: &str, message: &str) -> Value {
    json!({"waiting": {"reason": reason, "message": message}})
}

pub fn running() -> Value {
    json!({"running": {"startedAt": "2026-01-01T00:00:00Z"}})
}

/// The Pod on a node, with a state for each of its init containers and then of its containers.
pub fn on_node(pod: Value, states: &[Value]) -> Value {
    let mut states = states.iter();
    let [of_init, of_others] = ["initContainers", "containers"].map(|key| {
        let statuses = super::list(&pod["spec"][key]).iter().zip(&mut states).map(|(container, state)| {
            json!({"name": container["name"], "image": container["image"], "imageID": "", "state": state})
        });
        Vec::from_iter(statuses)
    });
    let status = json!({"initContainerStatuses": of_init, "containerStatuses": of_others});
    with(pod, json!({"spec": {"nodeName": "node"}, "status": status}))
}

/// A Pod with one container, whose pull has failed with this error of the runtime.
pub fn stuck(name: &str, image: &str, error: &str) -> Value {
    on_node(pod(name, &[image]), &[waiting("ErrImagePull", error)])
}

/// A Pod on a node whose first container has run before.
pub fn restarted(mut pod: Value) -> Value {
    pod["status"]["containerStatuses"][0]["restartCount"] = 1.into();
    pod
}

/// Named `shop/x`.
pub fn resource(api_version: &str, kind: &str, spec: Value) -> Value {
    object(api_version, kind, "shop", "x", spec)
}

/// Of a kind that nothing declares.
pub fn widget(spec: Value) -> Value {
    resource("shop.example/v1", "Widget", spec)
}

pub fn operator_policy(more: Value) -> Value {
    let subscription = with(subscription("s", "redhat-operators")["spec"].take(), json!({"namespace": "a"}));
    resource(
        "policy.open-cluster-management.io/v1",
        "OperatorPolicy",
        with(json!({"subscription": subscription}), more),
    )
}
