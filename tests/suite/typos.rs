//! A mistake in the configuration of an installed webhook.

use crate::support::objects::*;
use crate::support::*;

const TYPO: &str = "mirror: quay.example:443/mirror\nimagez: {}\n";

fn config_map(file: &str) -> Value {
    with(object("v1", "ConfigMap", "mirrorgate", "mirrorgate", Value::Null), json!({"data": {"config.yaml": file}}))
}

fn restarted_on(cluster: &Cluster, file: &str) -> Server {
    let kubeconfig = cluster.kubeconfig_of("mirrorgate", "mirrorgate");
    Server::spawn(command(), file, &["--kubeconfig", &kubeconfig], None).ready()
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_bad_edit_is_refused_with_line_and_cause_by_an_entry_that_fails_open() {
    let cluster = Cluster::new();
    let server = cluster.install(json!({"mirror": ROOT, "mode": "audit"}));
    let edit = |object: &Value| cluster.request("merge", &Cluster::path(object), Some(object));
    for (bad, cause) in [
        (config_map(TYPO), "config.yaml:2: imagez: unknown key `imagez`"),
        (config_map("mode: audit\nmirror: bob:hunter2@quay.example/m\n"), "config.yaml:2: the mirror root \\\"***@"),
        (config_map("mirror: [\n"), "not valid YAML"),
        (config_map(""), "it is empty"),
        (with(config_map(""), json!({"data": {"config.yml": "version: 1"}})), "config.yaml"),
    ] {
        let refused = edit(&bad);
        assert_eq!(refused.status, 403, "{}", refused.body);
        assert_has(&refused.body["message"], &["config.mirrorgate.io", cause]);
    }
    let renamed = json!([{"op": "move", "from": "/data/config.yaml", "path": "/data/config.yml"}]);
    assert_has(
        cluster.request("json", &Cluster::path(&config_map("")), Some(&renamed)).body,
        &["config.yaml is missing"],
    );
    assert!(!server.log().contains("hunter2"));
    assert_has(edit(&config_map("mode: audit\nmode: enforce\n")).warnings, &["config.yaml:2: duplicate key"]);
    cluster.put(&within("default", config_map(TYPO)));
    cluster.put(&with(config_map(TYPO), json!({"metadata": {"name": "another"}})));

    // The label lets through a file that only the next release can read. A stored mistake blocks no other change.
    edit(&labelled(config_map(TYPO), "mirrorgate.io/mode", "off")).accepted();
    let unlabel = json!({"metadata": {"labels": {"mirrorgate.io/mode": null}}});
    cluster.request("merge", &Cluster::path(&config_map("")), Some(&unlabel)).accepted();
    drop(server);
    edit(&config_map("worse: 1")).accepted();
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_replica_that_starts_on_a_bad_file_blocks_nothing_and_says_why_until_it_is_mended() {
    let cluster = Cluster::new();
    cluster.put_all(&[red_hat_catalog(22), tag_mirror("t", "quay.io/a", "m.example/a")]);
    cluster.prepare(&json!({"mirror": ROOT}));
    let server = restarted_on(&cluster, TYPO);
    let said = ["nothing new is rewritten or rejected", "config.yaml:2", "unknown key `imagez`"];
    for sent in [
        subscription("s", "community-operators"),
        subscription("s", "redhat-operators"),
        acm("a", "own"),
        pod("p", &["quay.io/a/b:1"]),
    ] {
        let (stored, warnings) = server.admit(&review(&sent)).unwrap();
        assert_eq!(stored, sent);
        assert_has(warnings, &said);
    }
    server.await_log("ERROR nothing new is rewritten");
    assert_eq!(server.metric("reload_failed", &["config"]), 1.0);
    server.folder.write("config.yaml", "mirorr: a.example\n");
    eventually("the newest mistake", || server.warnings(&pod("p", &["a"])).contains("mirorr"));

    server.folder.write("config.yaml", format!("mirror: {ROOT}\n"));
    eventually("the mended file", || server.image("a:1") == mirrored("library/a:1"));
    assert_eq!((server.warnings(&pod("p", &["a"])), server.metric("reload_failed", &["config"])), (String::new(), 0.0));

    assert_has(restarted_on(&cluster, "").warnings(&pod("p", &["a"])), &["nothing new", "is empty"]);
    let kubeconfig = cluster.folder.path("admin");
    let flags = ["serve", "--tls-self-managed", "--kubeconfig", &kubeconfig, "--mirror", "<host>"];
    assert_has(mirrorgate(&flags, "").exits(2).err, &["--mirror"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn such_a_replica_undoes_no_stored_rewrite() {
    let cluster = Cluster::new();
    cluster.put_all(&[
        red_hat_catalog(22),
        namespace("catalogs"),
        within("catalogs", catalog("central", "a.example/i:1")),
    ]);
    let mut config = documents(&std::fs::read_to_string("examples/config.yaml").unwrap()).remove(0);
    config["catalogs"] =
        json!({"map": {"old": "catalogs/central", "central": "catalogs/central"}, "rewriteImages": true});
    config["images"] = json!({"rules": [{"source": "quay.io/renamed/a", "mirror": mirrored("other-name")}]});
    config["objectExemptions"] = false.into();
    cluster.prepare(&config);
    let (good, bad) = (cluster.replica(&config, &[]).ready(), restarted_on(&cluster, TYPO));

    let git = json!({"repoURL": "https://github.com/validatedpatterns/shop"});
    let helm = json!({"values": "a:\n  image: quay.io/a/b:1 # pinned\nsource: redhat-operators\n", "valuesObject": {"l": [{"image": "quay.io/a/c:1"}]}});
    let sources = json!([git, {"repoURL": "quay.io/validatedpatterns", "chart": "acm", "helm": helm}, {"kustomize": {"images": ["nginx:1"]}}, {"repoURL": "quay.io/renamed", "chart": "a"}, {"repoURL": "quay.io/renamed", "chart": "b"}]);
    let several = with(application("a", Value::Null), json!({"spec": {"sources": sources}}));
    let all = [
        pod("p", &["quay.io/a/b:1", "quay.io/renamed/a:1", "localhost/a"]),
        subscription("s", "redhat-operators"),
        subscription("s", "old"),
        subscription("s", "central"),
        labelled(subscription("s", "redhat-operators"), "mirrorgate.io/mode", "off"),
        application(
            "a",
            json!({"helm": {"values": String::from_iter((0..1000).map(|index| format!("p{index}:\n  image: quay.io/a/b:1\n")))}}),
        ),
        acm("a", "redhat-operators"),
        several.clone(),
        project("p", &["quay.io/validatedpatterns", "!https://github.com/validatedpatterns/*"]),
        object("argoproj.io/v1alpha1", "ApplicationSet", "default", "s", json!({"generators": [{"git": git}]})),
        within("default", catalog("own", "quay.io/a/index:1")),
        pattern(),
        with(pattern(), json!({"spec": {"multiSourceConfig": null}})),
        patterns_config(Value::Null),
        patterns_config(json!({"gitops.catalogSource": "old"})),
    ];
    for sent in &all {
        let stored = good.create(sent);
        assert!(stored["spec"] != sent["spec"] || stored["data"] != sent["data"], "{sent}");
        // As after `replace`, which drops the annotations, and as after `apply`, which keeps them.
        for resent in [sent.clone(), with(sent.clone(), json!({"metadata": stored["metadata"]})), stored.clone()] {
            assert_eq!(bad.admit(&update(&stored, &resent)).unwrap().0, stored);
        }
    }

    let (stored, mut reordered) = (good.create(&several), several);
    reordered["spec"]["sources"].as_array_mut().unwrap().reverse();
    assert_eq!(bad.admit(&update(&stored, &reordered)).unwrap().0["spec"], good.create(&reordered)["spec"]);
    let (stored, changed) = (good.create(&all[1]), subscription("s", "certified-operators"));
    assert_eq!(bad.admit(&update(&stored, &changed)).unwrap().0, changed, "a real change was cancelled");
}
