//! Applying manifests over a ConfigMap that was edited by hand.

use std::process::Command;

use crate::support::*;

const LOSS: &str = "replaces a configuration that was edited by hand";
const EDITED: &str =
    "mirror: quay.example:443/mirror\nmode: audit\nreachable: [git.corp.example]\nimages: {requireMirror: true}\n";

fn config_map_in(yaml: &str) -> Value {
    documents(yaml).into_iter().find(|object| object["kind"] == "ConfigMap").unwrap()
}

fn generated(flags: &[&str]) -> Value {
    config_map_in(&mirrorgate(&[&["manifests", "--mirror", ROOT], flags].concat(), "").exits(0).out)
}

fn patch_file(cluster: &Cluster, file: &str) -> Output {
    let patch = json!({"data": {"config.yaml": file}}).to_string();
    cluster.kubectl(&["-n", "mirrorgate", "patch", "configmap", "mirrorgate", "-p", &patch], "").exits(0)
}

#[test]
#[ignore = "needs helm and an API server; scripts/test runs it"]
fn each_way_of_installing_warns_of_the_edits_that_it_replaces_and_of_nothing_else() {
    let cluster = Cluster::new();
    let server = cluster.install(json!({"mirror": ROOT}));
    let rendered =
        |program: &str, args: &[&str]| config_map_in(&execute(Command::new(program).args(args), b"").exits(0).out);
    let chart = ["template", "manifests/helm/mirrorgate", "-n", "mirrorgate", "--kube-version=1.34.0"];
    let of_chart = rendered("helm", &[&chart[..], &["--set", &format!("mirror={ROOT}")]].concat());
    for (config_map, flags) in [
        (generated(&[]), &[][..]),
        (rendered("kubectl", &["kustomize", "examples/kustomize"]), &[]),
        (of_chart, &["--server-side", "--force-conflicts"]),
    ] {
        let apply = |more: &[&str]| cluster.apply(&config_map, &[flags, more].concat()).exits(0).err;
        assert!(!apply(&[]).contains(LOSS));
        assert!(!patch_file(&cluster, EDITED).err.contains(LOSS));
        for said in [apply(&["--dry-run=server"]), apply(&[])] {
            assert_has(
                said,
                &[LOSS, "mode was \"audit\"", "reachable was [\"git.corp.example\"]", "images.requireMirror was true"],
            );
        }
        // An edit that changes no setting loses nothing.
        patch_file(&cluster, &format!("mirror: https://{ROOT}/\n"));
        assert!(!apply(&[]).contains(LOSS));
    }
    server.await_log("\"reachable\":[\"git.corp.example\"]");

    assert!(!cluster.apply(&generated(&["--mode=audit"]), &[]).exits(0).err.contains(LOSS));
    // An edit that was itself applied.
    cluster.apply(&with(generated(&["--mode=audit"]), json!({"data": {"config.yaml": EDITED}})), &[]).exits(0);
    assert_has(cluster.apply(&generated(&[]), &[]).exits(0).err, &[LOSS]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_replaced_file_that_does_not_load_is_not_repeated() {
    let cluster = Cluster::new();
    let webhooks = cluster.prepare(&json!({"mirror": ROOT}));
    patch_file(&cluster, "mirror: bob:hunter2@a.example/m\n");
    let server = cluster.replica(&json!({"mirror": ROOT}), &["--tls-self-managed"]).ready();
    cluster.register(webhooks, &server);
    let said = cluster.apply(&generated(&[]), &[]).exits(0).err;
    assert_has(&said, &[LOSS, "could not be loaded"]);
    assert!(!said.contains("hunter2") && !server.log().contains("hunter2"));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn manifests_can_start_from_the_installed_configuration() {
    let cluster = Cluster::new();
    let refusal = |flags: &[&str]| cluster.mirrorgate(&[&["manifests", "--cluster"], flags].concat()).exits(2).err;
    assert_has(refusal(&["--mirror", ROOT]), &["there is no ConfigMap mirrorgate/mirrorgate", "-n"]);
    let _server = cluster.install(json!({"mirror": ROOT}));
    patch_file(&cluster, EDITED);
    assert_has(refusal(&["-c", "examples/config.yaml"]), &["keep one"]);

    let from_file = mirrorgate(&["manifests", "-c", &cluster.folder.write("edited.yaml", EDITED)], "").exits(0).out;
    let kept = cluster.mirrorgate(&["manifests", "--cluster"]).exits(0);
    assert_eq!(config_map_in(&kept.out)["data"], config_map_in(&from_file)["data"]);

    let overridden = cluster.mirrorgate(&["manifests", "--cluster", "--mode=enforce"]).exits(0);
    assert_has(overridden.err, &["replaces an installed setting: mode was \"audit\""]);
    let applied = cluster.apply(&config_map_in(&overridden.out), &[]).exits(0);
    assert_has(text(&applied.json()["data"]["config.yaml"]), &["mode: enforce", "git.corp.example"]);
    assert!(!applied.err.contains(LOSS));
    // The edits are still in no file of the user's.
    assert_has(cluster.apply(&generated(&[]), &[]).exits(0).err, &[LOSS, "git.corp.example"]);
    assert_eq!(config_map_in(&cluster.mirrorgate(&["manifests", "--cluster"]).exits(0).out), generated(&[]));

    let hosts = Vec::from_iter((0..100).map(|index| format!("host-{index}.corp.example")));
    patch_file(&cluster, &json!({"mirror": ROOT, "reachable": hosts, "images": {"requireMirror": true}}).to_string());
    assert_has(cluster.apply(&generated(&[]), &[]).exits(0).err, &["reachable was", "images.requireMirror was true"]);

    cluster
        .kubectl(&["-n", "mirrorgate", "annotate", "configmap/mirrorgate", "meta.helm.sh/release-name=a"], "")
        .exits(0);
    assert_has(refusal(&[]), &["run helm upgrade"]);
}
