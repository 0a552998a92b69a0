//! Templates, and the Pods that are made from them.

use crate::support::objects::*;
use crate::support::*;

const AUDIT: [&str; 4] = ["audit", "--mirror", ROOT, "-ojson"];

fn job(name: &str, image: &str) -> Value {
    let pod = with(pod(name, &[image])["spec"].take(), json!({"restartPolicy": "Never"}));
    object("batch/v1", "Job", "default", name, json!({"template": {"spec": pod}}))
}

fn cron_job(name: &str, image: &str) -> Value {
    let spec = json!({"schedule": "@daily", "jobTemplate": {"spec": job(name, image)["spec"]}});
    object("batch/v1", "CronJob", "default", name, spec)
}

fn in_short(results: &[Value]) -> Vec<String> {
    let line = |row: &Value| ["kind", "name", "outcome", "from"].map(|key| text(&row[key])).join(" ");
    let mut lines = Vec::from_iter(results.iter().map(line));
    lines.sort();
    lines
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn each_workload_without_a_pod_gets_the_results_that_check_gives_it() {
    let cluster = Cluster::bare(&[]);
    cluster.define_other("apps.openshift.io", "v1", "DeploymentConfig", true);
    cluster.define_other("argoproj.io", "v1alpha1", "Rollout", true);
    cluster.define_other("image.openshift.io", "v1", "ImageStream", true);
    let apps = |kind: &str| workload("apps/v1", kind, &kind.to_lowercase(), &["nginx:1", &mirrored("a:1")]);
    let mut controller = workload("v1", "ReplicationController", "old", &["quay.io/a/old:1"]);
    controller["spec"]["selector"] = json!({"app": "old"});
    let mut with_variable = with(apps("Deployment"), json!({"spec": {"replicas": 0}}));
    with_variable["spec"]["template"]["spec"]["containers"][0]["env"] =
        json!([{"name": "RELATED_IMAGE_A", "value": "quay.io/a/operand:1"}]);
    let objects = [
        with_variable,
        apps("StatefulSet"),
        apps("DaemonSet"),
        apps("ReplicaSet"),
        controller,
        job("once", "quay.io/a/job:1"),
        cron_job("nightly", "quay.io/a/cron:1"),
        with(
            object("v1", "PodTemplate", "default", "t", Value::Null),
            json!({"template": {"spec": pod("t", &["a"])["spec"]}}),
        ),
        workload("apps.openshift.io/v1", "DeploymentConfig", "config", &["local:1"]),
        workload("argoproj.io/v1alpha1", "Rollout", "rollout", &["quay.io/a/rollout:1"]),
        object("image.openshift.io/v1", "ImageStream", "default", "local", json!({"lookupPolicy": {"local": true}})),
    ];
    // This leaves a copy of each in an annotation, which must give no second result.
    cluster.kubectl(&["apply", "--validate=false", "-f", "-"], &stream(&objects)).exits(0);

    let essence = |output: Output| {
        let keys = ["kind", "namespace", "name", "path", "outcome", "from", "to", "code", "message"];
        let mut rows = Vec::from_iter(output.results().iter().map(|row| json!(keys.map(|key| &row[key])).to_string()));
        rows.sort();
        rows
    };
    let audited = essence(cluster.mirrorgate(&AUDIT).exits(0));
    assert_eq!(audited, essence(mirrorgate(&["check", "-", "--mirror", ROOT, "-ojson"], &stream(&objects))));
    assert_eq!(audited.len(), 15, "{audited:#?}");
    assert_has(audited.concat(), &["/spec/jobTemplate/spec/template/spec/containers/0/image", "image-stream-lookup"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_pod_and_its_templates_are_reported_once() {
    let cluster = Cluster::bare(&[]);
    let set = |name: &str, owner: &str, image: &str| {
        owned_by(workload("apps/v1", "ReplicaSet", name, &[image]), "apps/v1", "Deployment", owner)
    };
    let replica = |name: &str, set: &str, image: &str| owned_by(pod(name, &[image]), "apps/v1", "ReplicaSet", set);
    cluster.put_all(&[
        workload("apps/v1", "Deployment", "early", &["early:2"]),
        with(set("early-1", "early", "early:1"), json!({"spec": {"replicas": 0}})),
        set("early-2", "early", "early:2"),
        replica("early-2-a", "early-2", "early:2"),
        replica("early-2-b", "early-2", "early:2"),
        workload("apps/v1", "Deployment", "healthy", &["healthy:1"]),
        set("healthy-1", "healthy", "healthy:1"),
        replica("healthy-1-a", "healthy-1", &mirrored("library/healthy:1")),
        workload("apps/v1", "Deployment", "paused", &["paused:2"]),
        set("paused-1", "paused", "paused:1"),
        cron_job("nightly", "nightly:1"),
        owned_by(job("nightly-1", "nightly:1"), "batch/v1", "CronJob", "nightly"),
        owned_by(pod("nightly-1-a", &["nightly:1"]), "batch/v1", "Job", "nightly-1"),
    ]);
    let output = cluster.mirrorgate(&AUDIT).exits(0);
    let expected = [
        "Deployment healthy deferred healthy:1",
        "Deployment paused deferred paused:2",
        "Pod early-2-a rewritten early:2",
        "Pod early-2-b rewritten early:2",
        "Pod healthy-1-a unchanged quay.example:443/mirror/library/healthy:1",
        "Pod nightly-1-a rewritten nightly:1",
        "ReplicaSet paused-1 deferred paused:1",
    ];
    assert_eq!(in_short(&output.results()), expected);
    assert_eq!(output.row("nightly-1-a")["owner"], "CronJob nightly");
    cluster.mirrorgate(&[&AUDIT[..], &["--fail-on", "rewritten"]].concat()).exits(1);

    let as_format = |format: &str| cluster.mirrorgate(&["audit", "--mirror", ROOT, "-o", format]).exits(0).out;
    assert_has(as_format("text"), &["to rewrite: ", "Deployment early (2 Pods)", "3 to rewrite, 3 deferred"]);
    assert_eq!(as_format("text").matches("early:2 ->").count(), 1);
    for format in ["text", "sarif", "junit", "html"] {
        assert!(!as_format(format).contains("rewritten"), "{}", as_format(format));
    }
    let sarif: Value = serde_json::from_str(&as_format("sarif")).unwrap();
    let results = list(&sarif["runs"][0]["results"]);
    let file = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(
        *file,
        json!({"artifactLocation": {"uri": "test/default/Deployment/early"}, "region": {"startLine": 1}})
    );
    let fingerprint = |index: usize| text(&results[index]["partialFingerprints"]["primaryLocationLineHash"]);
    assert!(fingerprint(0) == fingerprint(1) && fingerprint(1) != fingerprint(2), "replicas are one alert");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_pod_that_cannot_pull_fails_the_audit() {
    let cluster = Cluster::bare(&[]);
    cluster.put(&stuck("stuck", &mirrored("a:1"), "not found"));
    let output = cluster.mirrorgate(&AUDIT).exits(1);
    assert_eq!([&output.row("stuck")["outcome"], &output.row("stuck")["pull"]["status"]], ["unchanged", "failing"]);
    assert_has(
        cluster.mirrorgate(&AUDIT[..3]).out,
        &["a node cannot pull it: it is not on the mirror", "Remedy: ", "pull: 1 failing"],
    );
    assert_has(
        cluster.mirrorgate(&["audit", "--mirror", ROOT, "-ohtml"]).out,
        &["unchanged</span> <b>blocks</b> <small>failing</small>"],
    );
    cluster.mirrorgate(&[&AUDIT[..], &["--exit-zero"]].concat()).exits(0);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_page_says_ready_only_where_the_webhook_enforces_and_pods_were_looked_at() {
    let cluster = Cluster::bare(&[]);
    cluster.put(&cron_job("nightly", "nginx:1"));
    let page = |flags: &[&str]| cluster.mirrorgate(&[&["audit", "--mirror", ROOT, "-ohtml"], flags].concat()).out;
    assert_has(page(&[]), &["<h1>Ready to enforce</h1>", "mirrorgate is not installed"]);
    let _server = cluster.install(json!({"mirror": ROOT}));
    assert_has(page(&[]), &["<h1>Ready</h1>"]);
    assert_has(page(&["--mode", "audit"]), &["<h1>Ready to enforce</h1>"]);
    cluster.put(&labelled(namespace("default"), "mirrorgate.io/mode", "audit"));
    assert_has(page(&[]), &["<h1>Ready to enforce</h1>", "but audit for namespace default"]);
    cluster.put(&labelled(namespace("default"), "mirrorgate.io/mode", "off"));
    assert_has(page(&[]), &["turned off for 1 result"]);

    let pods_off = cluster.folder.write("off.yaml", "modes: {pods: 'off'}");
    assert_has(page(&["-c", &pods_off]), &["<h1>Not fully checked</h1>", "modes.pods is off"]);
    let sarif = cluster.mirrorgate(&["audit", "-c", &pods_off, "-osarif"]).exits(0).json();
    assert_has(&sarif["runs"][0]["invocations"][0]["toolExecutionNotifications"], &["modes.pods is off"]);
}
