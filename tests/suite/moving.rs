//! Moving the mirror, with `previousMirrors`.

use crate::support::objects::*;
use crate::support::*;

const OLD: &str = "old.corp.example/m";

fn moving() -> Value {
    json!({"mirror": ROOT, "previousMirrors": [format!("https://{OLD}/")], "reachable": ["*.corp.example"]})
}

fn charts_on(root: &str) -> Value {
    let values = json!({"image": format!("{root}/a/b:1"), "global": {"multiSourceRepoUrl": format!("{root}/charts")}});
    let sources = json!([
        {"repoURL": format!("{root}/charts"), "chart": "web", "helm": {"valuesObject": values}},
        {"repoURL": format!("oci://{root}/charts/web")},
        {"repoURL": format!("https://{OLD}/git"), "kustomize": {"images": [format!("a={root}/library/a:1")]}},
    ]);
    with(application("shop", Value::Null), json!({"spec": {"sources": sources}}))
}

#[test]
fn what_is_under_an_earlier_root_moves_once() {
    // Neither the mirror sets nor the rules have been brought up to date.
    let stale = json!({
        "images": {"rules": [{"source": "ghcr.io/r", "mirror": format!("{OLD}/renamed")}]},
        "repositories": [{"source": "https://charts.example", "mirror": format!("{OLD}/charts")}],
    });
    let sets = [tag_mirror("t", "quay.io/a", &format!("{OLD}/a"))];
    let server = Server::with_facts(with(moving(), stale), &sets, &[]);
    for (sent, expected) in [
        ("old.corp.example/m/library/nginx:1.27", mirrored("library/nginx:1.27")),
        ("OLD.corp.example:443/m/a/b:1", mirrored("a/b:1")),
        ("quay.io/a/b:1", mirrored("a/b:1")),
        ("ghcr.io/r/b:1", mirrored("renamed/b:1")),
        ("old.corp.example/mine/b:1", "old.corp.example/mine/b:1".into()),
    ] {
        assert_eq!([server.image(sent), server.image(&expected)], [expected.as_str(); 2]);
    }
    assert_eq!(server.create(&charts_on(OLD))["spec"], charts_on(ROOT)["spec"]);
    let by_rule = server.create(&application("a", json!({"repoURL": "https://charts.example", "chart": "web"})));
    assert_eq!(by_rule["spec"]["source"]["repoURL"], mirrored("charts"));
    for (entry, added) in
        [(format!("{OLD}/*"), mirrored("*")), ("oci://old.corp.example/**".into(), format!("oci://{ROOT}/**"))]
    {
        assert!(
            list(&server.create(&project("p", &[&entry]))["spec"]["sourceRepos"]).contains(&json!(added)),
            "{entry}"
        );
    }
    let running = pod("p", &[&format!("{OLD}/a/b:1")]);
    let relabelled = labelled(running.clone(), "a", "b");
    assert_eq!(server.admit(&update(&running, &relabelled)).unwrap().0, relabelled, "a container would restart");
}

#[test]
fn one_root_may_lie_inside_the_other() {
    let (outer, inner) = (ROOT.to_owned(), mirrored("v2"));
    for (old, new) in [(&outer, &inner), (&inner, &outer)] {
        let server = Server::with_facts(json!({"mirror": new, "previousMirrors": [old]}), &[], &[]);
        for sent in [format!("{old}/a/b:1"), format!("{new}/a/b:1"), "quay.io/a/b:1".into()] {
            assert_eq!(server.image(&sent), format!("{new}/a/b:1"));
        }
    }
    let server = Server::with_facts(json!({"previousMirrors": [inner]}), &[], &[]);
    assert_has(server.warnings(&pod("p", &["quay.io/v2/b:1"])), &["would not stay under its mirror"]);
    let folder = Folder::new();
    let same = folder.write("config.yaml", format!("mirror: {ROOT}\npreviousMirrors: [quay.example/mirror]"));
    assert_has(
        mirrorgate(&["explain", "a", "-c", &same], "").exits(2).err,
        &["config.yaml:2", "the mirror root itself"],
    );
}

#[test]
fn rewrite_moves_git_and_no_image_set_is_sent_to_the_old_mirror() {
    let folder = Folder::new();
    let config = folder.write("config.yaml", moving().to_string());
    let on = |root: &str| stream(&[charts_on(root), deployment("web", &[&format!("{root}/library/nginx:1")])]);
    assert_eq!(mirrorgate(&["rewrite", "-", "-c", &config], &on(OLD)).exits(0).out, on(ROOT));
    let report =
        mirrorgate(&["check", "-", "-c", &config, "--imageset", "examples/imageset.yaml", "-o", "json"], &on(OLD));
    assert_eq!(
        (&report.row("web")["code"], &report.json()["imageset"]["additions"]),
        (&json!("mirror-moved"), &json!(""))
    );
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn repoint_moves_what_a_cluster_holds_and_git_does_not_move_it_back() {
    let cluster = Cluster::new();
    let with_repository =
        |root: &str| with(pattern(), json!({"spec": {"multiSourceConfig": {"helmRepoUrl": format!("{root}/charts")}}}));
    let doubled = |roots: &[&str]| {
        let sources: Vec<Value> = roots.iter().map(|root| json!({"repoURL": format!("oci://{root}")})).collect();
        with(application("doubled", Value::Null), json!({"spec": {"sources": sources}}))
    };
    let (permitting, from_git) = (project("default", &[&format!("{OLD}/**")]), tracked(acm("upstream", "own"), "shop"));
    let before = cluster.install(json!({"mirror": OLD, "reachable": ["*.corp.example"]}));
    cluster.put_all(&[charts_on(OLD), with_repository(OLD), permitting.clone(), from_git.clone()]);
    drop(before);
    cluster
        .kubectl(&["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "mirrorgate"], "")
        .exits(0);
    let twins = doubled(&[&mirrored("a"), &format!("{OLD}/a"), &format!("{OLD}/b")]);
    eventually("a write with no webhook", || {
        cluster.request("POST", &Cluster::collection(&twins), Some(&twins)).status < 300
    });

    let _server = cluster.install(moving());
    assert_has(cluster.mirrorgate(&["repoint", "--apply"]).exits(0).out, &["5 repointed, 0 skipped, 0 failed"]);
    assert_eq!(cluster.get(&charts_on(OLD))["spec"], charts_on(ROOT)["spec"]);
    assert_eq!(cluster.get(&twins)["spec"], doubled(&[&mirrored("a"), &mirrored("b")])["spec"]);
    assert_eq!(cluster.get(&pattern())["spec"]["multiSourceConfig"]["helmRepoUrl"], mirrored("charts"));
    assert_eq!(cluster.get(&permitting)["spec"]["sourceRepos"][1], mirrored("**"));
    let stored = cluster.get(&from_git);
    assert_eq!(stored["spec"]["source"]["repoURL"], mirrored("validatedpatterns"));
    assert_has(&stored["metadata"]["annotations"]["mirrorgate.io/original"], &["quay.io/validatedpatterns"]);
    assert_eq!(cluster.put(&from_git)["spec"], stored["spec"]);
    assert_eq!(cluster.put(&charts_on(OLD))["spec"], charts_on(ROOT)["spec"]);
    assert_has(cluster.mirrorgate(&["repoint"]).exits(0).out, &["0 to repoint, 0 skipped"]);
}
