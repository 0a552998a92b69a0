//! `repoint --pods` on a real API server. The node scenario shows a kubelet's part.

mod replicas;

use crate::support::objects::*;
use crate::support::*;

fn cannot_pull() -> Value {
    waiting("ImagePullBackOff", "")
}

fn replica(pod: Value) -> Value {
    owned_by(pod, "apps/v1", "ReplicaSet", "web")
}

fn heal(cluster: &Cluster, flags: &[&str]) -> Output {
    cluster.mirrorgate(&[&["repoint", "--pods", "-ojson"], flags].concat())
}

/// Each as "name status action".
fn outcomes(output: &Output) -> Vec<String> {
    let line = |row: &Value| ["name", "status", "action"].map(|key| text(&row[key])).join(" ").trim().to_owned();
    output.results().iter().map(line).collect()
}

fn images(cluster: &Cluster, name: &str) -> Vec<String> {
    let spec = cluster.get(&pod(name, &[]))["spec"].take();
    let containers = ["initContainers", "containers"].into_iter().flat_map(|key| list(&spec[key]));
    containers.map(|container| text(&container["image"]).replace(ROOT, "ROOT")).collect()
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn only_a_container_that_has_never_started_gets_its_image_set() {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["ImageTagMirrorSet"]);
    cluster.put(&tag_mirror("a", "quay.io/a", &mirrored("a")));
    let with_init =
        |name: &str| with(pod(name, &["a"]), json!({"spec": {"initContainers": [{"name": "i", "image": "i"}]}}));
    cluster.put_all(&[
        on_node(with_init("behind-init"), &[cannot_pull(), waiting("PodInitializing", "")]),
        on_node(pod("half", &["a", "b"]), &[running(), cannot_pull()]),
        restarted(stuck("restarted", "a", "")),
        on_node(pod("starting", &["a"]), &[waiting("ContainerCreating", "")]),
        pod("unscheduled", &["a"]),
        // None of these is for repoint.
        pod("redirected", &["quay.io/a/b:1"]),
        on_node(pod("running", &["a"]), &[running()]),
        stuck("on-mirror", &mirrored("a"), "not found"),
        labelled(stuck("exempt", "a", ""), "mirrorgate.io/mode", "off"),
        labelled(stuck("compared", "a", ""), "cnpg.io/cluster", "db"),
        annotated(stuck("static", "a", ""), "kubernetes.io/config.mirror", "1"),
        within("kube-system", stuck("system", "a", "")),
        with(pod("over", &["a"]), json!({"status": {"phase": "Failed"}})),
    ]);
    let expected = [
        "behind-init planned set-image",
        "half planned set-image",
        "restarted skipped",
        "starting skipped",
        "unscheduled skipped",
    ];
    assert_eq!(outcomes(&heal(&cluster, &["--mirror", ROOT]).exits(0)), expected);
    assert_eq!(images(&cluster, "half"), ["a", "b"]);

    let _server = cluster.install(json!({"mirror": ROOT, "images": {"heal": false}}));
    let applied = heal(&cluster, &["--apply"]).exits(0);
    assert_eq!(outcomes(&applied), expected.map(|it| it.replace("planned", "repointed")));
    assert_has(&applied.err, &["changed Pod default/behind-init", "changed Pod default/half"]);
    assert_eq!(images(&cluster, "behind-init"), ["ROOT/library/i", "ROOT/library/a"]);
    assert_eq!(images(&cluster, "half"), ["a", "ROOT/library/b"]);
    for name in ["restarted", "starting", "unscheduled", "running", "exempt", "compared", "static", "over"] {
        assert_eq!(images(&cluster, name), ["a"], "{name}");
    }
    let recorded = cluster.get(&pod("half", &[]))["metadata"]["annotations"]["mirrorgate.io/original"].take();
    assert_eq!(text(&recorded), json!({"containers/c1": {"from": "b", "to": mirrored("library/b")}}).to_string());
    assert_eq!(
        outcomes(&heal(&cluster, &["--apply"])),
        ["restarted skipped", "starting skipped", "unscheduled skipped"]
    );
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_pod_that_cannot_be_changed_is_evicted_only_if_a_better_one_follows() {
    let cluster = Cluster::bare(&["--feature-gates=ImageVolume=true"]);
    let config = json!({"mirror": ROOT, "images": {"pullSecret": "mirror", "heal": false}});
    let on_mirror = pod("volume", &[&mirrored("a")]);
    let volumes = json!([{"name": "v", "image": {"reference": "quay.io/a/model:1"}}]);
    let with_volume = with(on_mirror, json!({"spec": {"volumes": volumes, "imagePullSecrets": [{"name": "mirror"}]}}));
    let job = |name: &str, limit: u32| {
        let pod = with(pod(name, &["a"])["spec"].take(), json!({"restartPolicy": "Never"}));
        object("batch/v1", "Job", "default", name, json!({"backoffLimit": limit, "template": {"spec": pod}}))
    };
    cluster.put_all(&[
        stuck("bare", "a", ""),
        replica(on_node(pod("half", &["a", "b"]), &[running(), cannot_pull()])),
        job("job", 1),
        owned_by(stuck("job-a", "a", ""), "batch/v1", "Job", "job"),
        owned_by(stuck("job-b", "a", ""), "batch/v1", "Job", "job"),
        with(job("per-index", 6), json!({"spec": {"completionMode": "Indexed", "backoffLimitPerIndex": 0}})),
        owned_by(stuck("per-index", "a", ""), "batch/v1", "Job", "per-index"),
        owned_by(stuck("run", "a", ""), "tekton.dev/v1", "TaskRun", "run"),
        replica(stuck("secret", "a", "")),
        replica(on_node(with_volume, &[waiting("ErrImagePull", "failed to pull \"quay.io/a/model:1\"")])),
    ]);
    cluster.prepare(&config);
    let while_away = heal(&cluster, &["--apply"]).exits(0);
    assert_eq!(while_away.json()["summary"]["skipped"], 8);
    assert_has(&while_away.row("secret")["reason"], &["lacks the pull secret", "no enforcing webhook"]);

    let _server = cluster.install(config);
    let applied = heal(&cluster, &["--apply"]).exits(0);
    let expected = [
        "bare skipped",
        "half skipped",
        "job-a repointed evict",
        "job-b skipped",
        "per-index skipped",
        "run skipped",
        "secret repointed evict",
        "volume repointed evict",
    ];
    assert_eq!(outcomes(&applied), expected);
    for (name, reason) in [
        ("bare", "no controller"),
        ("half", "has started"),
        ("job-b", "backoffLimit"),
        ("per-index", "backoffLimitPerIndex"),
        ("run", "not known to replace"),
        ("volume", "image volume"),
    ] {
        assert_has(&applied.row(name)["reason"], &[reason]);
    }
    for row in applied.results() {
        let stored = cluster.get(&pod(text(&row["name"]), &[]));
        assert_eq!(stored["metadata"]["deletionTimestamp"].is_string(), row["action"] == "evict", "{row}");
    }
}
