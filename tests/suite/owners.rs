//! Stand-ins that write as the real controllers do. Each has to come to rest.

use crate::support::objects::*;
use crate::support::*;

const PATTERNS_OPERATOR: &str = "system:serviceaccount:default:patterns-operator-controller-manager";
const PATTERN_LABEL: &str = "validatedpatterns.io/pattern";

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
    reply.accepted()
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_pattern_installs_without_a_stall() {
    let cluster = Cluster::new();
    cluster.put(&red_hat_catalog(22));
    let _server = cluster.install_example();
    cluster.put(&namespace("patterns-operator"));
    let pattern = cluster.put(&within("patterns-operator", pattern()));
    let settings = cluster.put(&patterns_config(Value::Null));

    // patterns-operator: compare and update, and go no further while anything differs.
    let gitops =
        within("default", subscription("openshift-gitops-operator", text(&settings["data"]["gitops.catalogSource"])));
    let sources = json!([
        {"repoURL": pattern["spec"]["gitSpec"]["targetRepo"], "ref": "patternref"},
        {"repoURL": pattern["spec"]["multiSourceConfig"]["helmRepoUrl"], "chart": "clustergroup", "helm": {"parameters": [{"name": "a.image", "value": "quay.io/a/b:1"}]}},
    ]);
    // Its Applications live in another namespace than the Pattern, so they have a label and no owner reference.
    cluster.put(&namespace("vp-gitops"));
    let operators = |application: Value| within("vp-gitops", labelled(application, PATTERN_LABEL, "shop"));
    let root = operators(with(application("shop-hub", Value::Null), json!({"spec": {"sources": sources}})));
    let gitea = operators(acm("gitea-in-cluster", "own"));
    for wanted in [&gitops, &root, &gitea] {
        let stored = settles(&cluster, wanted, || {
            if cluster.get(wanted)["spec"] != wanted["spec"] {
                write(&cluster, PATTERNS_OPERATOR, wanted, "");
            }
        });
        assert_eq!(stored["spec"], wanted["spec"], "the operator would stall");
        // Argo CD and people write to these too, and the operator would put back whatever that rewrote.
        let refresh = json!({"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}});
        let refreshed = cluster.request_as("argocd", "merge", &Cluster::path(wanted), Some(&refresh)).accepted();
        assert_eq!(refreshed["spec"], wanted["spec"], "the operator would fight");
    }
    assert_eq!(gitops["spec"]["source"], RED_HAT);
    assert_eq!(
        [&sources[0]["repoURL"], &sources[1]["repoURL"]],
        ["https://git.corp.example/vp/shop", &mirrored("validatedpatterns")]
    );
    assert_has(
        cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out,
        &["patterns-operator compares", "0 repointed, 2 skipped"],
    );

    // What the clustergroup chart renders.
    let children = [
        project("hub", &["quay.io/validatedpatterns"]),
        labelled(acm("shop-acm", "redhat-operators"), PATTERN_LABEL, "shop"),
        subscription("acm", "redhat-operators"),
        pod("job", &["quay.io/a/b"]),
    ];
    children.iter().for_each(|child| drop(cluster.apply(&tracked(child.clone(), "shop-hub"), &[]).exits(0)));
    let outside = cluster.mirrorgate(&["audit", "-o", "json"]).exits(0).results();
    let outside: Vec<&str> =
        outside.iter().filter(|row| row["outcome"] != "unchanged").map(|row| text(&row["code"])).collect();
    assert_eq!(outside, ["owner-compares"; 2]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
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

    let events = cluster.events("RepeatedRewrite");
    assert!(events.len() == 1 && events[0]["count"] == 1);
    assert_has(&events[0]["message"], &["hub-operator"]);
}

/// As ACM's mergeSpecs does for `musthave`: the policy's items first, then each stored one that none of them matches.
fn merged_by_acm(wanted: &Value, stored: &Value) -> Value {
    match (wanted, stored) {
        (Value::Object(wanted), Value::Object(stored)) => {
            let mut merged = stored.clone();
            merged.extend(
                wanted
                    .iter()
                    .map(|(key, value)| (key.clone(), merged_by_acm(value, stored.get(key).unwrap_or(&Value::Null)))),
            );
            merged.into()
        }
        (Value::Array(wanted), Value::Array(stored)) => {
            let (mut merged, mut unmatched) = (wanted.clone(), Vec::from_iter(0..wanted.len()));
            for item in stored {
                let is_match = |own: &Value| {
                    (item["name"].is_string() && own["name"] == item["name"]) || merged_by_acm(own, item) == *item
                };
                match unmatched.iter().position(|index| is_match(&wanted[*index])) {
                    Some(position) => {
                        let index = unmatched.remove(position);
                        merged[index] = merged_by_acm(&wanted[index], item);
                    }
                    None => merged.push(item.clone()),
                }
            }
            merged.into()
        }
        _ => wanted.clone(),
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_acm_policy_makes_no_list_grow() {
    let cluster = Cluster::new();
    cluster.put(&red_hat_catalog(22));
    let _server = cluster.install_example();
    let (outside, inside) = ("https://github.com/validatedpatterns/a", "https://git.corp.example/own");
    let sources = json!([
        {"repoURL": outside, "ref": "values"}, {"repoURL": inside, "path": "a"}, {"repoURL": "quay.io/a", "chart": "b"},
    ]);
    let git = json!({"git": {"repoURL": outside, "revision": "main"}});
    let generators = json!([git, {"matrix": {"generators": [git, {"list": {"elements": []}}]}}]);
    let template = with(application("a", json!({"repoURL": inside})), json!({"apiVersion": null, "kind": null}));
    let helm = json!({"valuesObject": {"sidecars": [{"image": "quay.io/a/b:1"}]}});
    let by_name = json!({"key": "olm.operatorframework.io/metadata.name", "operator": "In", "values": ["openshift-redhat-operators"]});
    cluster.put(
        &documents(&std::fs::read_to_string("examples/cluster-resources/cc-redhat-operator-index-v4-22.yaml").unwrap())
            [0],
    );
    let selecting = extension("selecting", json!({"matchExpressions": [by_name]}));
    eventually("the ClusterCatalog is known", || cluster.dry_run(&selecting).status < 300);
    for wanted in [
        with(application("sources", Value::Null), json!({"spec": {"sources": sources}})),
        application("images", json!({"repoURL": inside, "kustomize": {"images": ["a:1", "b=c:2"]}})),
        application("values", json!({"repoURL": inside, "helm": helm})),
        object(
            "argoproj.io/v1alpha1",
            "ApplicationSet",
            "default",
            "set",
            json!({"generators": generators, "template": template}),
        ),
        project("project", &[outside]),
        selecting,
    ] {
        let born = cluster.put(&wanted);
        assert_ne!(born["spec"], wanted["spec"]);
        let stored = settles(&cluster, &wanted, || {
            let merged = merged_by_acm(&wanted, &cluster.get(&wanted));
            for query in ["?dryRun=All", ""] {
                cluster.request_as("policy", "PUT", &(Cluster::path(&wanted) + query), Some(&merged)).accepted();
            }
        });
        assert_eq!(stored, born, "the policy would never be compliant");
    }
}

#[test]
fn only_the_copies_that_a_rewrite_makes_are_dropped() {
    let server = Server::example(&[]);
    let with_sources = |urls: &[&str]| {
        let sources: Vec<Value> = urls.iter().map(|url| json!({"repoURL": url})).collect();
        with(application("a", Value::Null), json!({"spec": {"sources": sources}}))
    };
    let [a, b] = ["https://github.com/validatedpatterns/a", "https://github.com/validatedpatterns/b"];
    let [new_a, new_b] = ["https://git.corp.example/vp/a", "https://git.corp.example/vp/b"];
    for (sent, expected) in [
        (vec![a, new_a], vec![new_a]),
        (vec![a, b, new_a, new_b], vec![new_a, new_b]),
        (vec![a, a], vec![new_a, new_a]),
        (vec![a, a, new_a, new_a], vec![new_a, new_a]),
        (vec![new_b, new_b, a], vec![new_b, new_b, new_a]),
    ] {
        assert_eq!(server.create(&with_sources(&sent))["spec"], with_sources(&expected)["spec"]);
    }
    // In a chart's values, an item's position may matter.
    let with_arguments = |arguments: Value| application("a", json!({"helm": {"valuesObject": {"args": arguments}}}));
    let (sent, stored) =
        (with_arguments(json!(["--from", a, "--to", new_a])), with_arguments(json!(["--from", new_a, "--to", new_a])));
    for request in [review(&sent), update(&stored, &sent), update(&stored, &merged_by_acm(&sent, &stored))] {
        assert_eq!(server.admit(&request).unwrap().0["spec"], stored["spec"]);
    }
    let shifted = server.create(&with_sources(&[new_a, a, b]));
    assert_eq!(
        shifted["metadata"]["annotations"]["mirrorgate.io/original"],
        json!({"/spec/sources/1/repoURL": {"from": b, "to": new_b}}).to_string()
    );
}
