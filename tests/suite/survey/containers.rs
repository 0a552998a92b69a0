//! Containers and templates inside other objects, and which of them `rewrite` edits.

use super::*;

#[test]
fn an_operators_containers_are_deferred_and_rewritten() {
    let specs = |image: &str| {
        let list = json!([{"name": "c", "image": image}]);
        [
            json!({"template": {"spec": {"containers": list}}}),
            json!({"workers": [{"podTemplate": {"spec": {"initContainers": list}}}]}),
            json!({"podSpec": {"containers": list}}),
            json!({"server": {"sidecars": list}}),
            json!({"extraContainers": list}),
            json!({"podSpec": {"containers": [], "volumes": [{"name": "v", "image": {"reference": image}}]}}),
        ]
    };
    for (spec, fixed) in specs("busybox").into_iter().zip(specs(&mirrored("library/busybox"))) {
        assert_eq!(advice(&widget(spec.clone())), ["deferred busybox M/library/busybox"], "{spec}");
        assert_eq!(rewritten(&widget(spec)), widget(fixed));
    }
}

#[test]
fn the_containers_of_an_operator_that_compares_are_uncovered() {
    let spec = json!({"sidecars": [{"name": "c", "image": IMAGE}]});
    for group in [
        "postgresql.cnpg.io",
        "acid.zalan.do",
        "asdb.aerospike.com",
        "nifi.konpyutaika.com",
        "kafka.banzaicloud.io",
        "psmdb.percona.com",
        "apps.foundationdb.org",
        "crdb.cockroachlabs.com",
        "apps.kubeblocks.io",
    ] {
        let cluster = resource(&format!("{group}/v1"), "Cluster", spec.clone());
        assert_eq!(codes(&cluster), ["pod-controller-compares"], "{group}");
        assert_eq!(rewritten(&cluster), cluster);
    }
    let trusting = json!({"images": {"skipPodLabels": ["!application"]}});
    let cluster = resource("acid.zalan.do/v1", "postgresql", spec);
    assert_eq!(advice_with(trusting, &cluster), ["deferred quay.io/a/b:1 M/a/b:1"]);
}

#[test]
fn containers_that_are_no_pods_of_this_cluster_are_not_edited() {
    let pod_spec = json!({"spec": {"containers": [{"name": "c", "image": "busybox"}]}});
    let rule = |rule: Value| resource("kyverno.io/v1", "ClusterPolicy", json!({"rules": [rule]}));
    let manifests = json!({"workload": {"manifests": [deployment("d", &["busybox"])]}});
    // Inside another object, no declaration of their kinds applies.
    let wrapped = |inner: Value| widget(json!({"resource": inner}));
    for sent in [
        resource("work.open-cluster-management.io/v1", "ManifestWork", manifests),
        rule(json!({"mutate": {"patchStrategicMerge": pod_spec}})),
        widget(json!({"values": pod_spec})),
        wrapped(resource("serving.knative.dev/v1", "Service", json!({"template": pod_spec}))),
        wrapped(resource("tekton.dev/v1", "Task", json!({"steps": [{"image": "busybox"}]}))),
        wrapped(resource(
            "argoproj.io/v1alpha1",
            "Workflow",
            json!({"templates": [{"containerSet": pod_spec["spec"]}]}),
        )),
        wrapped(resource(
            "argoproj.io/v1alpha1",
            "Workflow",
            json!({"templates": [{"container": {"image": "busybox"}}]}),
        )),
    ] {
        assert_eq!(advice(&sent), ["uncovered busybox M/library/busybox"], "{sent}");
        assert_eq!(rewritten(&sent), sent);
    }
    for sent in [
        rule(json!({"validate": {"pattern": pod_spec}})),
        resource("constraints.gatekeeper.sh/v1beta1", "K8sImages", json!({"parameters": pod_spec})),
        widget(json!({"templates": [{"complianceType": "mustnothave", "objectDefinition": pod_spec}]})),
    ] {
        assert_eq!(advice(&sent), [""; 0], "{sent}");
    }
}

#[test]
fn a_template_of_a_kind_that_is_off_is_uncovered() {
    let image = "uncovered nginx M/library/nginx";
    let set = json!({"template": application("a", json!({"repoURL": "https://github.com/a/b"}))});
    for (key, sent, expected) in [
        ("pods", pod("p", &["nginx"]), image),
        ("pods", deployment("d", &["nginx"]), image),
        ("pods", widget(json!({"containers": [{"image": "nginx"}]})), image),
        (
            "applications",
            resource("argoproj.io/v1alpha1", "ApplicationSet", set),
            "uncovered https://github.com/a/b https://git.corp.example/a/b",
        ),
        ("subscriptions", operator_policy(json!({})), &format!("uncovered redhat-operators {RED_HAT}")),
    ] {
        let off = json!({"modes": {key: "off"}});
        assert_eq!(advice_with(off.clone(), &sent), [expected], "{sent}");
        assert_eq!(yaml(&run(&["rewrite"], off, &sent).out), sent);
    }
}
