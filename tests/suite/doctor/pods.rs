//! `pods-pulling` and `guest-images`. The node scenario has the errors of a real containerd; CRI-O's are given here.

use super::{assert_results, results_of};
use crate::support::objects::*;
use crate::support::*;

fn with_secret(pod: Value, name: &str) -> Value {
    with(pod, json!({"spec": {"imagePullSecrets": [{"name": name}]}}))
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn each_pod_that_cannot_pull_is_given_its_cause() {
    let cluster = Cluster::new();
    let pulling = |flags: &[&str]| results_of(&cluster, &[&["--mirror", ROOT], flags].concat(), "pods-pulling");
    cluster.put(&on_node(pod("fine", &["nginx:1"]), &[running()]));
    assert_results(&pulling(&[]), &[&["pass"]]);

    let image = mirrored("library/a:1");
    let no_route =
        "pinging container registry quay.io: Get \"https://quay.io/v2/\": dial tcp: lookup quay.io: no such host";
    let unknown =
        format!("initializing source docker://{image}: reading manifest 1 in {ROOT}/library/a: manifest unknown");
    let denied = format!(
        "reading manifest 1 in {ROOT}/library/a: unauthorized: access to the requested resource is not authorized"
    );
    let untrusted = "pinging container registry quay.example:443: tls: failed to verify certificate: x509: certificate signed by unknown authority";
    let replica = |name: &str| owned_by(stuck(name, "quay.io/a/web:1", no_route), "apps/v1", "StatefulSet", "web");
    let born_as = |pod: Value, from: &str| {
        annotated(pod, "mirrorgate.io/original", &json!({"containers/c0": {"from": from, "to": image}}).to_string())
    };
    let backing_off = waiting("ImagePullBackOff", &format!("Back-off pulling image \"{image}\""));
    let by_event = cluster.put(&on_node(pod("by-event", &[&image]), std::slice::from_ref(&backing_off)));
    let about = json!({"kind": "Pod", "namespace": "default", "name": "by-event", "uid": by_event["metadata"]["uid"]});
    let message = format!("Failed to pull image \"{image}\": {untrusted}");
    let event = json!({"involvedObject": about, "reason": "Failed", "message": message});
    // Healing has tried the original and gone back, and the kubelet still repeats the error of that try.
    let of_original =
        format!("Back-off pulling image \"{image}\": ErrImagePull: cannot pull \"docker.io/library/a:1\": {no_route}");
    let back = born_as(on_node(pod("back", &[&image]), &[waiting("ImagePullBackOff", &of_original)]), "a:1");
    let back = cluster.put(&annotated(
        back,
        "mirrorgate.io/failed-pulls",
        &json!({"containers/c0": [image, "a:1"]}).to_string(),
    ));
    let of_mirror = json!({
        "involvedObject": {"name": "back", "uid": back["metadata"]["uid"]},
        "message": format!("Failed to pull image \"{image}\": {unknown}"),
    });
    cluster.put_all(&[
        namespace("mirrorgate"),
        with(object("v1", "Event", "default", "of-mirror", Value::Null), with(event.clone(), of_mirror)),
        with(object("v1", "Event", "default", "e", Value::Null), event),
        object("v1", "Secret", "default", "present", Value::Null),
        tag_mirror("t", "ghcr.io/b", &mirrored("b")),
        replica("web-0"),
        replica("web-1"),
        born_as(stuck("missing", &image, &unknown), "a:1"),
        born_as(stuck("forged", &image, &unknown), "evil.example/other:1"),
        stuck(
            "redirected",
            "ghcr.io/b/c:2",
            &format!("(Mirrors also failed: [{ROOT}/b/c:2: manifest unknown]): {no_route}"),
        ),
        with_secret(stuck("no-secret", &image, &denied), "absent"),
        with_secret(stuck("bad-secret", &image, &denied), "present"),
        labelled(stuck("exempt", "quay.io/a/b:1", no_route), "mirrorgate.io/mode", "off"),
        within("kube-system", stuck("system", "quay.io/a/b:1", no_route)),
        on_node(pod("silent", &[&image]), &[backing_off]),
        stuck(
            "blobs",
            &image,
            "Get \"https://s3.example/a?signature=SECRET\": x509: certificate signed by unknown authority",
        ),
        within("mirrorgate", stuck("own", &image, &unknown)),
        stuck("answered", "own.azurecr.io/a:typo", "manifest unknown"),
        stuck("inside", "harbor.example/a:typo", "manifest unknown"),
        stuck("unknown", "vendor.example/a:1", "no such host"),
        on_node(pod("healed", &[&image]), &[waiting("ImagePullBackOff", "Back-off pulling image \"a:1\"")]),
        on_node(pod("script", &[&image]), &[waiting("RunContainerError", "exec: failed to pull data: no such file")]),
        restarted(stuck("ran-before", "quay.io/a/b:1", no_route)),
        stuck("odd", &image, "fetching https://blobs.example/x?signature=SECRET failed \u{1b}[31m"),
        with(stuck("over", &image, &unknown), json!({"status": {"phase": "Failed"}})),
    ]);
    let results = pulling(&[]);
    assert_results(
        &results,
        &[
            &["Pod back ", "it is not on the mirror", "add docker.io/library/a:1 to the image set"],
            &["Pod own ", "check the mirror root's spelling"],
            &[
                "fail: in default, StatefulSet web (2 Pods: web-0, web-1)",
                "born while mirrorgate was away",
                "repoint --pods --apply",
            ],
            &["Pod missing", "not on the mirror", "add docker.io/library/a:1 to the image set"],
            &["Pod forged", "not on the mirror", "names the mirror itself"],
            &["Pod redirected", "not on the mirror", "add ghcr.io/b/c:2"],
            &["Pod no-secret", "its namespace lacks the pull secret absent", "create it in default"],
            &["Pod bad-secret", "quay.example:443 refuses access"],
            &["Pod by-event", "does not trust the CA of quay.example:443", "quay.example..443"],
            &["Pod exempt", "turned off for it", &mirrored("a/b:1")],
            &["in kube-system, Pod system", "never called for Pods of this namespace"],
            &["Pod blobs", "does not trust the CA of s3.example."],
            &["Pod answered", "its host answers: manifest unknown", "add it to reachable"],
            &["Pod inside", "harbor.example does not have it"],
            &["Pod unknown", "its host may be outside", "outside: [vendor.example]"],
            &["warn", "Pod healed has yet to try its new image"],
            &["Pod ran-before", "born while", "this container has run before"],
            &["Pod silent", "no Event that could be read says why"],
            &["Pod odd", "the node says ErrImagePull: fetching https://blobs.example/x?***"],
        ],
    );
    let printed = cluster.mirrorgate(&["doctor", "--mirror", ROOT]).exits(1).out;
    assert!(
        !printed.contains("SECRET") && !printed.contains('\u{1b}') && !printed.contains("evil.example"),
        "{printed}"
    );
    assert_has(pulling(&["--mode", "audit"]).concat(), &["only audits here"]);
    let config = cluster.folder.write("config.yaml", "images: {pullSecret: mirror}");
    assert_has(pulling(&["-c", &config]).concat(), &["born without the pull secret mirror"]);

    cluster.prepare(&json!({"mirror": ROOT, "images": {"heal": false}}));
    let limited = cluster.kubeconfig_of("mirrorgate", "mirrorgate");
    assert_results(&pulling(&["--kubeconfig", &limited]), &[&["warn: not checked", "forbidden"]]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_guest_that_was_handed_a_public_name_is_named() {
    let cluster = Cluster::bare(&[]);
    let class = with(object("node.k8s.io/v1", "RuntimeClass", "", "kata-cc", Value::Null), json!({"handler": "kata"}));
    cluster.apply(&class, &[]).exits(0);
    let handed = |name: &str, image: &str, told: &str, state: Value| {
        let mut pod = on_node(guest(pod(name, &[image])), &[state]);
        pod["status"]["containerStatuses"][0]["image"] = told.into();
        pod
    };
    let (by_tag, failed) = (mirrored("a/b:1"), |error: &str| waiting("CreateContainerError", error));
    let mut on_host = handed("no-guest", &by_tag, "quay.io/a/b:1", running());
    on_host["spec"]["runtimeClassName"].take();
    cluster.put_all(&[
        on_host,
        handed("right", &by_tag, &by_tag, running()),
        handed("by-id", &by_tag, DIGEST, running()),
    ]);
    assert_results(&results_of(&cluster, &["--mirror", ROOT], "guest-images"), &[&["pass"]]);
    cluster.put_all(&[
        handed("tags", &by_tag, &by_tag, failed("failed to pull manifest: url (https://quay.io/v2/a/b/manifests/1)")),
        handed("unsaid", &by_tag, &by_tag, failed("context deadline exceeded")),
        handed("digest", &mirrored(&format!("a/b@{DIGEST}")), "quay.io/a/b:1", waiting("CrashLoopBackOff", "")),
        handed("lucky", "quay.io/a/b:1", "quay.io/a/b:1", running()),
    ]);
    assert_results(
        &results_of(&cluster, &["--mirror", ROOT], "guest-images"),
        &[
            &["fail", "Pod tags", "handed the public name quay.io/a/b:1", "imagePullPolicy: Always"],
            &["fail", "Pod digest", "remove the tag"],
            &["warn", "Pod unsaid", "may have got a public name: context deadline exceeded"],
            &["warn", "Pod lucky", "names a public image too"],
        ],
    );
}
