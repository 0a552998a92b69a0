//! What one namespace can learn of another, do to it, or get away with.

use crate::support::objects::*;
use crate::support::*;

const IMAGE: &str = "quay.io/a/b:1";
const ORIGINAL: &str = "mirrorgate.io/original";

fn by(user: &str, review: Value) -> Value {
    with(review, json!({"request": {"userInfo": {"username": user}}}))
}

fn on_catalog(namespace: &str, name: &str) -> Value {
    with(subscription("s", name), json!({"spec": {"sourceNamespace": namespace}}))
}

fn signed_policy(namespace: &str) -> Value {
    object("config.openshift.io/v1", "ImagePolicy", namespace, "secret-policy", json!({"scopes": ["quay.io/a"]}))
}

#[test]
fn another_namespaces_objects_neither_change_an_answer_nor_show_in_it() {
    let private = |name: &str| within("other", in_state(catalog(name, "a.example/index:1"), "TRANSIENT_FAILURE"));
    let theirs = [
        private("secret"),
        private("redhat-operators"),
        private("community-operators"),
        private("cs-target"),
        with(
            package_with("s", "secret", "stable", &["1.0.0", "2.0.0"]),
            json!({"status": {"catalogSourceNamespace": "other"}}),
        ),
        within("other", project("default", &["https://only.example"])),
        within("other", pattern()),
        signed_policy("other"),
    ];
    let config = json!({"catalogs": {"map": {"mapped": "cs-target"}}});
    let [alone, beside] = [&[][..], &theirs]
        .map(|more| Server::with_facts(config.clone(), &[&[red_hat_catalog(22)], more].concat(), &[]));

    let gitops = within("openshift-operators", subscription("openshift-gitops-operator", "redhat-operators"));
    let in_values =
        |name: &str| application("a", json!({"helm": {"valuesObject": {"source": name, "sourceNamespace": "other"}}}));
    let mut reviews = vec![
        update(&gitops, &gitops),
        update(&installed(subscription("s", RED_HAT), "1.0.0"), &on_catalog("other", "secret")),
        review(&acm("a", "own")),
        review(&labelled(acm("shop-hub", "own"), "validatedpatterns.io/pattern", "shop")),
        review(&pod("p", &[IMAGE])),
    ];
    for name in ["secret", "redhat-operators", "community-operators", "mapped"] {
        let settings = patterns_config(json!({"gitops.catalogSource": name, "gitops.sourceNamespace": "other"}));
        reviews.extend([on_catalog("other", name), in_values(name), settings].iter().map(review));
    }
    for sent in &reviews {
        assert_eq!(alone.admit(sent), beside.admit(sent), "{sent}");
    }
    assert_has(alone.warnings(&on_catalog("openshift-marketplce", RED_HAT)), &["was not looked for", RED_HAT]);

    // Their own namespace does see them.
    assert_has(beside.warnings(&within("other", on_catalog("other", "secret"))), &["TRANSIENT_FAILURE"]);
    assert_has(beside.warnings(&within("other", acm("a", "own"))), &["does not permit"]);
}

#[test]
fn what_is_meant_to_serve_a_namespace_still_does() {
    let shared = with(project("default", &["https://only.example"]), json!({"spec": {"sourceNamespaces": ["team-*"]}}));
    let facts = [
        red_hat_catalog(22),
        within("openshift-gitops", shared),
        within("other", with(project("default", &["*"]), json!({"spec": {"sourceNamespaces": ["team-a"]}}))),
        within("catalogs", in_state(catalog("central", "a.example/index:1"), "CONNECTING")),
        within("openshift-operators", pattern()),
        signed_policy("shop"),
    ];
    let server = Server::with_facts(json!({"catalogs": {"map": {"old": "catalogs/central"}}}), &facts, &[]);
    assert_has(server.warnings(&within("team-a", acm("a", "own"))), &["does not permit"]);
    assert_eq!(server.warnings(&acm("a", "own")), "");
    assert_has(server.warnings(&subscription("s", "old")), &["central is CONNECTING"]);
    let gitops = within("openshift-operators", subscription("openshift-gitops-operator", "redhat-operators"));
    assert_eq!(server.admit(&update(&gitops, &gitops)).unwrap().0, gitops);

    // A policy of the destination keeps the image's name, but only its own namespace is told which one it is.
    let deploying = with(
        application("a", json!({"helm": {"valuesObject": {"image": IMAGE}}})),
        json!({"spec": {"destination": {"namespace": "shop"}}}),
    );
    let (stored, warnings) = server.admit(&review(&deploying)).unwrap();
    assert!(
        stored["spec"] == deploying["spec"]
            && warnings.contains("signature policy")
            && !warnings.contains("secret-policy")
    );
    assert_has(server.warnings(&within("shop", deploying)), &["secret-policy"]);
}

#[test]
fn the_static_pod_annotation_counts_only_from_a_node() {
    let server = Server::with_facts(json!({"images": {"requireMirror": true}}), &[], &[]);
    let claimed = |image| annotated(pod("p", &[image]), "kubernetes.io/config.mirror", "hash");
    assert_eq!(server.admit(&by("system:node:worker-1", review(&claimed(IMAGE)))).unwrap().0, claimed(IMAGE));
    for user in ["tenant", "", "system:serviceaccount:a:system:node:b"] {
        let stored = server.admit(&by(user, review(&claimed(IMAGE)))).unwrap().0;
        assert_eq!(stored["spec"]["containers"][0]["image"], mirrored("a/b:1"));
        assert!(server.admit(&by(user, review(&claimed("Not An Image")))).is_err());
    }
    assert_eq!(check(&claimed(IMAGE).to_string(), &[]).row("p")["code"], "pod-static");
    let template = json!({"spec": {"template": {"metadata": claimed(IMAGE)["metadata"]}}});
    assert_eq!(check(&with(deployment("d", &[IMAGE]), template).to_string(), &[]).row("d")["outcome"], "deferred");
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn without_object_exemptions_only_a_namespaces_label_exempts() {
    let cluster = Cluster::new();
    cluster.put_all(&[
        red_hat_catalog(22),
        labelled(namespace("free"), "mirrorgate.io/mode", "off"),
        tag_mirror("t", "ghcr.io/redirected", &mirrored("redirected")),
    ]);
    let images = json!({"requireMirror": true, "skipPodLabels": ["mine"]});
    let _server = cluster.install(json!({"mirror": ROOT, "objectExemptions": false, "images": images}));
    let off = |object| labelled(object, "mirrorgate.io/mode", "off");
    let image = |pod: &Value| cluster.dry_run(pod).accepted()["spec"]["containers"][0]["image"].take();
    assert_eq!(image(&off(pod("p", &[IMAGE]))), mirrored("a/b:1"));
    assert_eq!(cluster.dry_run(&off(subscription("s", "community-operators"))).status, 403);
    assert_eq!(image(&within("free", pod("p", &[IMAGE]))), IMAGE);
    for label in ["cnpg.io/cluster", "mine"] {
        let refused = cluster.dry_run(&labelled(pod("p", &[IMAGE]), label, "db"));
        assert_eq!(refused.status, 403);
        assert_has(refused.body, &["requireMirror", "compares images"]);
        // An operator's Pod that can pull keeps its image, as ever.
        for working in ["ghcr.io/redirected/db:1", &mirrored("db:1")] {
            assert_eq!(image(&labelled(pod("p", &[working]), label, "db")), working);
        }
    }

    let strict = cluster.mirrorgate(&["doctor", "-o", "json"]).out;
    assert!(!strict.contains("exempt it"), "{strict}");
    let outdated = cluster.prepare(&json!({"mirror": ROOT, "images": images}));
    cluster.put_all(&outdated);
    let config = cluster
        .folder
        .write("strict.yaml", json!({"mirror": ROOT, "objectExemptions": false, "images": images}).to_string());
    assert_has(cluster.mirrorgate(&["doctor", "-c", &config]).exits(1).out, &["lets an object's label exempt it"]);
}

#[test]
fn a_forged_original_cannot_cancel_an_update_in_silence() {
    let server = Server::with_facts(json!({"reachable": ["r.corp.example"]}), &[], &[]);
    let updated = |from: &str, running: &str| {
        let forged = json!({"containers/c0": {"from": from, "to": running}}).to_string();
        let [stored, sent] = [running, from].map(|image| annotated(pod("p", &[image]), ORIGINAL, &forged));
        let (result, warnings) = server.admit(&update(&stored, &sent)).unwrap();
        (text(&result["spec"]["containers"][0]["image"]).to_owned(), warnings)
    };
    let running = mirrored("a/b:1");
    for (sent, expected) in [
        (mirrored("a/b:2"), mirrored("a/b:2")),
        (mirrored("fixed/b:1"), mirrored("fixed/b:1")),
        ("quay.io/a/b:2".into(), mirrored("a/b:2")),
        ("quay.io/a/fixed:1".into(), mirrored("a/fixed:1")),
        ("r.corp.example/a/b:2".into(), "r.corp.example/a/b:2".into()),
    ] {
        assert_eq!(updated(&sent, &running), (expected, String::new()));
    }
    assert_eq!(updated(IMAGE, &running), (running.clone(), String::new()));
    // This could be a rewrite by an earlier configuration, whose container must not restart.
    let (kept, warnings) = updated("quay.io/fixed/b:1", &running);
    assert_eq!(kept, running);
    assert_has(warnings, &["the Pod keeps", ORIGINAL]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn secrets_and_escape_codes_reach_no_log_report_or_event() {
    let urls = [
        "https://john@corp.example:ab/SECRET@host",
        "https://john.doe:12/SECRET@host.example/a",
        "https://git.example/a?SECRET",
        "https://git.example/a#access_token=SECRET",
        "https://github.com/validatedpatterns/a?SECRET",
    ];
    let cluster = Cluster::new();
    let rule = json!({"source": "https://github.com/validatedpatterns", "mirror": "https://git.corp.example/vp"});
    let server = cluster.install(json!({"mirror": ROOT, "mode": "audit", "repositories": [rule]}));
    let mut shown = String::new();
    for (index, url) in urls.iter().enumerate() {
        let sent = application(&format!("a{index}"), json!({"repoURL": url}));
        shown += &cluster.request("POST", &Cluster::collection(&sent), Some(&sent)).warnings;
        for format in ["text", "json", "sarif", "junit"] {
            shown += &mirrorgate(&[&["check", "-", "-o", format], &EXAMPLES[..]].concat(), &sent.to_string()).out;
        }
        let diff = mirrorgate(&[&["rewrite", "-", "--diff"], &EXAMPLES[..]].concat(), &acm_beside(url));
        shown += &(diff.out + &diff.err);
    }
    let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web\u{1b}[2J", "uid": "1"});
    cluster.put(&with(pod("p", &[IMAGE]), json!({"metadata": {"ownerReferences": [owner]}})));
    eventually("both Events", || {
        cluster.events("WouldRewrite").len() >= 2 && json!(cluster.events("WouldRewrite")).to_string().contains("web")
    });
    shown += &(json!(cluster.events("WouldRewrite")).to_string() + &cluster.mirrorgate(&["audit"]).out + &server.log());
    assert_has(&shown, &["https://***@host", "a?***", "a#***", "web\\\\u{1b}[2J"]);
    for leak in ["SECRET", "\u{1b}", "\\u001b"] {
        assert_eq!(shown.lines().find(|line| line.contains(leak)), None);
    }
}

/// An Application whose chart is rewritten, with this URL on the next line.
fn acm_beside(url: &str) -> String {
    let sources = json!([{"chart": "acm", "repoURL": "quay.io/validatedpatterns"}, {"repoURL": url}]);
    format!("{:#}", with(application("a", Value::Null), json!({"spec": {"sources": sources}})))
}
