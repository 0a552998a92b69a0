//! Stand-ins that write as the real controllers do. Each has to come to rest.

use crate::support::objects::*;
use crate::support::*;

const PATTERNS_OPERATOR: &str = "system:serviceaccount:default:patterns-operator-controller-manager";

/// Runs a reconciler again and again. After its first pass, the object must not change.
#[track_caller]
fn settles(cluster: &Cluster, object: &Value, reconcile: impl Fn()) -> Value {
    reconcile();
    let stored = cluster.get(object);
    assert!(stored["metadata"]["resourceVersion"].is_string(), "{stored}");
    (0..8).for_each(|_| reconcile());
    assert_eq!(cluster.get(object), stored);
    stored
}

/// Creates the object, or gives the stored one the wanted spec.
fn write(cluster: &Cluster, user: &str, wanted: &Value, query: &str) -> Value {
    let mut stored = cluster.get(wanted);
    let reply = if stored["code"] == 404 {
        cluster.request_as(user, "POST", &Cluster::collection(wanted), Some(wanted))
    } else {
        stored["spec"] = wanted["spec"].clone();
        cluster.request_as(user, "PUT", &(Cluster::path(wanted) + query), Some(&stored))
    };
    assert!(reply.status < 300, "{}", reply.body);
    reply.body
}

#[test]
fn a_pattern_installs_without_a_stall() {
    let cluster = Cluster::new();
    cluster.put(&red_hat_catalog(22));
    let _server = cluster.install_example();
    let pattern = cluster.put(&pattern());
    let settings = cluster.put(&patterns_config(Value::Null));

    // patterns-operator: compare and update, and go no further while anything differs.
    let gitops =
        within("default", subscription("openshift-gitops-operator", text(&settings["data"]["gitops.catalogSource"])));
    let owner = json!({"apiVersion": pattern["apiVersion"], "kind": "Pattern", "name": "shop", "uid": pattern["metadata"]["uid"]});
    let sources = json!([
        {"repoURL": pattern["spec"]["gitSpec"]["targetRepo"], "ref": "patternref"},
        {"repoURL": pattern["spec"]["multiSourceConfig"]["helmRepoUrl"], "chart": "clustergroup", "helm": {"parameters": [{"name": "a.image", "value": "quay.io/a/b:1"}]}},
    ]);
    let root = with(
        application("shop-hub", Value::Null),
        json!({"metadata": {"ownerReferences": [owner]}, "spec": {"sources": sources}}),
    );
    for wanted in [&gitops, &root] {
        let stored = settles(&cluster, wanted, || {
            if cluster.get(wanted)["spec"] != wanted["spec"] {
                write(&cluster, PATTERNS_OPERATOR, wanted, "");
            }
        });
        assert_eq!(stored["spec"], wanted["spec"], "the operator would stall");
    }
    assert_eq!(gitops["spec"]["source"], RED_HAT);
    assert_eq!(
        [&sources[0]["repoURL"], &sources[1]["repoURL"]],
        ["https://git.corp.example/vp/shop", &mirrored("validatedpatterns")]
    );
    assert_has(
        cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out,
        &["patterns-operator compares", "0 repointed, 1 skipped"],
    );

    // What the clustergroup chart renders.
    let children = [
        project("hub", &["quay.io/validatedpatterns"]),
        acm("acm", "redhat-operators"),
        subscription("acm", "redhat-operators"),
        pod("job", &["quay.io/a/b"]),
    ];
    children.iter().for_each(|child| drop(cluster.apply(&tracked(child.clone(), "shop-hub"), &[]).exits(0)));
    let outside = cluster.mirrorgate(&["audit", "-o", "json"]).exits(0).results();
    let outside: Vec<&str> =
        outside.iter().filter(|row| row["outcome"] != "unchanged").map(|row| text(&row["code"])).collect();
    assert_eq!(outside, ["owner-compares"]);
}

#[test]
fn every_other_way_of_writing_settles() {
    let cluster = Cluster::new();
    cluster.put(&red_hat_catalog(22));
    let server = cluster.install_example();

    // MultiClusterHub: an unconditional update.
    let engine = subscription("multicluster-engine", "redhat-operators");
    assert_eq!(
        settles(&cluster, &engine, || drop(write(&cluster, "hub-operator", &engine, "")))["spec"]["source"],
        RED_HAT
    );
    eventually("the Event", || !cluster.events("RepeatedRewrite").is_empty());
    assert_eq!(server.metric("repeated_rewrites_total", &["writer=\"hub-operator\""]), 1.0);

    // ACM's policies: a dry-run update, and a real one only if that would change something.
    let governed = subscription("governed", "redhat-operators");
    cluster.put(&governed);
    settles(&cluster, &governed, || {
        assert_eq!(write(&cluster, "policy", &governed, "?dryRun=All"), cluster.get(&governed))
    });

    // Argo CD with server-side diff: a dry-run apply.
    let template = with(acm("a", "redhat-operators"), json!({"apiVersion": null, "kind": null}));
    let generators = json!([{"git": {"repoURL": "https://github.com/validatedpatterns/a", "revision": "main"}}]);
    let set = object(
        "argoproj.io/v1alpha1",
        "ApplicationSet",
        "default",
        "set",
        json!({"generators": generators, "template": template}),
    );
    for wanted in [
        subscription("synced", "redhat-operators"),
        acm("child", "redhat-operators"),
        project("own", &["quay.io/a"]),
        pattern(),
        set,
    ] {
        let apply = |query: &str| {
            cluster
                .request(
                    "apply",
                    &format!("{}?fieldManager=argocd&force=true{query}", Cluster::path(&wanted)),
                    Some(&wanted),
                )
                .body
        };
        let synced = apply("");
        assert_ne!(synced["spec"], wanted["spec"]);
        assert!(synced["metadata"]["annotations"]["mirrorgate.io/original"].is_string(), "{synced}");
        settles(&cluster, &wanted, || assert_eq!(apply("&dryRun=All")["spec"], synced["spec"]));
        assert_eq!(apply("")["metadata"]["generation"], synced["metadata"]["generation"]);
    }

    // ApplicationSet: spec and annotations are generated anew, which strips the webhook's.
    let generated = acm("generated", "redhat-operators");
    cluster.put(&generated);
    let patch = json!({"metadata": {"annotations": null}, "spec": generated["spec"]});
    settles(&cluster, &generated, || drop(cluster.request("merge", &Cluster::path(&generated), Some(&patch))));

    let about_engine = |event: &Value| event["involvedObject"]["name"] == "multicluster-engine";
    let events: Vec<Value> = cluster.events("RepeatedRewrite").into_iter().filter(about_engine).collect();
    assert!(events.len() == 1 && events[0]["count"] == 1);
    assert_has(&events[0]["message"], &["hub-operator"]);
}
