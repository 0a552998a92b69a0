//! What becomes of the Pods and Subscriptions that another object will make.

use super::support::*;

const IMAGE: &str = "quay.io/a/b:1";

#[test]
fn an_operators_containers_are_decided_as_their_pod() {
    let containers = json!([{"name": "c", "image": IMAGE}]);
    let template = |more: Value| widget(json!({"template": with(json!({"spec": {"containers": containers}}), more)}));
    let never = json!({"spec": {"containers": [{"image": IMAGE, "imagePullPolicy": "Never"}]}});
    assert_eq!(codes(&template(never)), ["image-never-pulled"]);
    assert_eq!(codes(&template(json!({"metadata": {"labels": {"mirrorgate.io/mode": "off"}}}))), ["exempt"]);
    assert_eq!(codes(&template(json!({"metadata": {"labels": {"nifi_cr": "a"}}}))), ["pod-controller-compares"]);
    assert_eq!(codes(&within("kube-system", template(json!({})))), ["pod-system-namespace"]);
    assert_eq!(codes(&labelled(widget(json!({"containers": containers})), "nifi_cr", "a")), ["image-root"]);

    let redirected = json!([{"image": format!("registry.redhat.io/ubi9/ubi@{DIGEST}")}]);
    let in_class = |class: &str| {
        codes(&within("openshift-x", widget(json!({"runtimeClassName": class, "containers": redirected}))))
    };
    assert_eq!([in_class("crun"), in_class("kata-cc")], [["image-node-redirects"], ["image-mirror-set"]]);
}

#[test]
fn a_steps_image_with_a_parameter_is_decided_by_what_stands_before_that() {
    for (image, outcome, to) in [
        ("quay.io/a/b@$(params.digest)", "uncovered", "M/a/b@$(params.digest)"),
        ("bitnami/kubectl-$(params.v):1", "uncovered", "M/bitnami/kubectl-$(params.v):1"),
        ("docker.io/$(params.name)", "uncovered", ""),
        ("index.docker.io/$(params.name)", "uncovered", ""),
        ("registry.corp.example:$(params.port)/app:1", "unchanged", ""),
        ("$(params.registry)/app:1", "unchanged", ""),
    ] {
        let task = resource("tekton.dev/v1", "Task", json!({"steps": [{"image": image}]}));
        let advice = advice(&task);
        assert!(advice.len() == 1 && advice[0].starts_with(outcome), "{image}: {advice:?}");
        assert_eq!(advice[0].split(' ').nth(2).unwrap_or_default(), to, "{image}");
    }
}

#[test]
fn only_the_labels_that_reach_a_pod_exempt_its_image() {
    let template = json!({"metadata": {"labels": {"team": "a"}}, "container": {"image": IMAGE, "command": ["run"]}});
    let workflow = resource("argoproj.io/v1alpha1", "Workflow", json!({"templates": [template]}));
    assert_eq!(codes(&labelled(workflow.clone(), "mirrorgate.io/mode", "off")), ["image-root"]);
    let off = json!({"spec": {"podMetadata": {"labels": {"mirrorgate.io/mode": "off"}}}});
    assert_eq!(codes(&with(workflow, off)), ["exempt"]);
}

#[test]
fn an_operator_policy_is_deferred_only_if_acm_gets_to_its_subscription() {
    let outcome = |more: Value| advice(&operator_policy(more));
    assert_eq!(outcome(json!({})), [format!("deferred redhat-operators {RED_HAT}")]);
    let incomplete = json!({"subscription": {"sourceNamespace": null}});
    assert_eq!(outcome(incomplete), [format!("uncovered redhat-operators {RED_HAT}")]);
    let forbidden = json!({"complianceType": "mustnothave", "subscription": {"source": "community-operators"}});
    assert_eq!(outcome(forbidden), [""; 0]);
}
