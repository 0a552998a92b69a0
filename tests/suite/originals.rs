//! `mirrorgate.io/original` records exactly the values that differ from what their writer sent.

use crate::support::objects::*;
use crate::support::*;

const ORIGINAL: &str = "mirrorgate.io/original";
const A: &str = "https://github.com/validatedpatterns/a";
const B: &str = "https://github.com/validatedpatterns/b";
const NEW_A: &str = "https://git.corp.example/vp/a";
const NEW_B: &str = "https://git.corp.example/vp/b";
const OWN: &str = "https://git.corp.example/own";

fn recorded(object: &Value) -> Value {
    object["metadata"]["annotations"][ORIGINAL].as_str().map_or(Value::Null, |json| serde_json::from_str(json).unwrap())
}

fn change(from: &str, to: &str) -> Value {
    json!({"from": from, "to": to})
}

fn with_sources(urls: &[&str]) -> Value {
    let sources = Vec::from_iter(urls.iter().map(|url| json!({"repoURL": url})));
    with(application("a", Value::Null), json!({"spec": {"sources": sources}}))
}

/// What is stored after a merge patch.
fn after_patch(server: &Server, stored: &Value, patch: Value) -> Value {
    server.admit(&update(stored, &with(stored.clone(), patch))).unwrap().0
}

#[test]
fn a_value_that_changes_along_or_was_not_set_is_recorded_as_that() {
    let server = Server::example(&[]);
    let in_namespace =
        |namespace: Value| with(subscription("s", "redhat-operators"), json!({"spec": {"sourceNamespace": namespace}}));
    let with_namespace = |companion: Value| json!({"/spec/source": with(change("redhat-operators", RED_HAT), json!({"with": {"sourceNamespace": companion}}))});
    let charts = |was: &str| {
        with(change("https://charts.validatedpatterns.io/", &mirrored("validatedpatterns")), json!({"was": was}))
    };
    let own_pattern = with(pattern(), json!({"spec": {"gitSpec": {"targetRepo": OWN}}}));
    for (sent, expected) in [
        (in_namespace(json!("olm")), with_namespace(change("olm", MARKETPLACE))),
        (in_namespace(Value::Null), with_namespace(with(change("", MARKETPLACE), json!({"was": "absent"})))),
        (own_pattern.clone(), json!({"/spec/multiSourceConfig/helmRepoUrl": charts("absent")})),
        (
            with(own_pattern, json!({"spec": {"multiSourceConfig": {"helmRepoUrl": ""}}})),
            json!({"/spec/multiSourceConfig/helmRepoUrl": charts("empty")}),
        ),
    ] {
        assert_eq!(recorded(&server.create(&sent)), expected);
    }
}

#[test]
fn a_text_of_values_can_be_put_back_to_the_letter() {
    use proptest::prelude::*;

    let server = Server::example(&[]);
    let value = prop::sample::select(vec![
        "quay.io/a/b:1",
        "'quay.io/a/b:1'",
        "\"quay.io\\/a\\u002fb:1\"",
        "docker.io/nginx # é quay.io/a/b:1",
        "|-\n    quay.io/a/b:1",
        "quay.example:443/mirror/a/b:1",
        "🚢",
        "&shared quay.io/a/c:2\n  otherImage: *shared",
        "x\n{{ directive }}",
    ]);
    let rewrites = std::cell::Cell::new(0);
    let holds = |(values, is_crlf): (Vec<&str>, bool)| {
        let lines = values.iter().enumerate().map(|(index, value)| format!("é{index}:\n  image: {value}\n"));
        let sent = String::from_iter(lines).replace('\n', if is_crlf { "\r\n" } else { "\n" });
        let stored = server.create(&application("a", json!({"repoURL": OWN, "helm": {"values": sent}})));
        let mut characters = Vec::from_iter(text(&stored["spec"]["source"]["helm"]["values"]).chars());
        let entries = recorded(&stored).as_object().cloned().unwrap_or_default().into_iter();
        let mut changes = Vec::from_iter(entries.map(|(_, change)| change));
        changes.retain(|change| change["text"].is_object());
        changes.sort_by_key(|change| std::cmp::Reverse(change["text"]["at"].as_u64()));
        for change in changes.into_iter().map(|change| with(change.clone(), change["text"].clone())) {
            let (at, to) = (change["at"].as_u64().unwrap() as usize, text(&change["to"]));
            let replaced: String =
                characters.splice(at..at + to.chars().count(), text(&change["from"]).chars()).collect();
            prop_assert_eq!(replaced, to);
            rewrites.set(rewrites.get() + 1);
        }
        prop_assert_eq!(String::from_iter(characters), sent);
        Ok(())
    };
    runner(200).run(&(prop::collection::vec(value, 1..6), any::<bool>()), holds).unwrap();
    assert!(rewrites.get() > 100, "only {} rewrites were tried", rewrites.get());

    let values = format!("url: \"{}\"", A.replace("//", "\\/\\/me:hunter2@"));
    let stored = server.create(&application("a", json!({"repoURL": OWN, "helm": {"values": values}})));
    assert!(recorded(&stored).is_object() && !stored.to_string().contains("hunter2"), "{stored}");
}

#[test]
fn an_entry_follows_its_value_and_goes_with_it() {
    let server = Server::example(&[]);
    let stored = server.create(&with_sources(&[A, B]));
    let at = |index: usize| format!("/spec/sources/{index}/repoURL");
    for (urls, expected) in [
        (vec![NEW_A, NEW_B], json!({at(0): change(A, NEW_A), at(1): change(B, NEW_B)})),
        (vec![A], json!({at(0): change(A, NEW_A)})),
        (vec![NEW_B], json!({at(0): change(B, NEW_B)})),
        (vec![OWN, NEW_B, NEW_A], json!({at(1): change(B, NEW_B), at(2): change(A, NEW_A)})),
        (vec![OWN], Value::Null),
    ] {
        let patched = after_patch(&server, &stored, json!({"spec": with_sources(&urls)["spec"]}));
        assert_eq!(recorded(&patched), expected, "{urls:?}");
        assert_eq!(after_patch(&server, &patched, json!({})), patched);
    }

    let values = |text: String| json!({"spec": {"source": {"helm": {"values": text}}}});
    let stored = server.create(&with(application("a", json!({"repoURL": OWN})), values(format!("url: {A}"))));
    let field = "/spec/source/helm/values#/url";
    assert_eq!(recorded(&stored), json!({field: with(change(A, NEW_A), json!({"text": {"at": 5}}))}));
    assert_eq!(
        recorded(&after_patch(&server, &stored, values(format!("a: 1\nurl: {NEW_A}")))),
        json!({field: change(A, NEW_A)})
    );
    assert_eq!(recorded(&after_patch(&server, &stored, values("a: 1".into()))), Value::Null);
}

#[test]
fn a_source_that_is_taken_from_a_project_takes_its_mirror_along() {
    let (denied, new_denied, same_as_a) =
        (&*format!("!{B}"), &*format!("!{NEW_B}"), "git@github.com:validatedpatterns/a");
    let configured = Server::example(&[]);
    for (born, patched, expected) in [
        (vec![A, OWN], vec![OWN, NEW_A], vec![OWN]),
        (vec![A, denied], vec![A, NEW_A, new_denied], vec![A, NEW_A]),
        (vec![A, B], vec![B, NEW_A, NEW_B], vec![B, NEW_B]),
        (vec![A], vec![B, NEW_A], vec![B, NEW_B]),
        (vec![A, same_as_a], vec![same_as_a, NEW_A], vec![same_as_a, NEW_A]),
        // The writer's own entries stay.
        (vec![A, NEW_A], vec![NEW_A], vec![NEW_A]),
        (vec![A], vec![NEW_A, NEW_A], vec![NEW_A]),
    ] {
        let stored = configured.create(&project("p", &born));
        let after = after_patch(&configured, &stored, json!({"spec": {"sourceRepos": patched}}));
        assert_eq!(after["spec"]["sourceRepos"], json!(expected), "{born:?}");
        let sources = Vec::from_iter(expected.iter().copied().filter(|entry| !entry.contains("/vp/")));
        assert_eq!(recorded(&after), recorded(&configured.create(&project("p", &sources))), "{born:?}");
    }
    let stored = configured.create(&project("p", &[A]));
    let revoked = update(&stored, &with(stored.clone(), json!({"spec": {"sourceRepos": [NEW_A]}})));
    assert_has(configured.admit(&revoked).unwrap().1, &[NEW_A, &format!("it stood for {A}, and is removed with it")]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn what_the_owner_has_taken_into_its_manifest_is_no_rewrite_any_more() {
    let cluster = Cluster::new();
    cluster.put(&red_hat_catalog(22));
    let _server = cluster.install_example();
    for flags in [&[][..], &["--server-side"], &["--server-side", "--field-manager=argocd-controller"]] {
        for (outside, inside) in [
            (subscription("s", "redhat-operators"), subscription("s", RED_HAT)),
            (with_sources(&[A, NEW_A]), with_sources(&[NEW_A, NEW_A])),
            (project("p", &[A]), project("p", &[A, NEW_A])),
            (pod("p", &["nginx:1"]), pod("p", &[&mirrored("library/nginx:1")])),
        ] {
            let born = cluster.apply(&outside, flags).exits(0).json();
            assert!(recorded(&born).is_object(), "{born}");
            for key in ["source", "sources", "sourceRepos"] {
                assert_eq!(born["spec"][key], inside["spec"][key]);
            }
            let label = labelled(
                object(
                    text(&born["apiVersion"]),
                    text(&born["kind"]),
                    "default",
                    text(&born["metadata"]["name"]),
                    Value::Null,
                ),
                "a",
                "b",
            );
            cluster.request("apply", &(Cluster::path(&label) + "?fieldManager=other"), Some(&label)).accepted();
            assert_eq!(recorded(&cluster.get(&outside)), recorded(&born), "{flags:?}");
            assert_eq!(recorded(&cluster.apply(&outside, flags).exits(0).json()), recorded(&born), "{flags:?}");
            assert_eq!(recorded(&cluster.apply(&inside, flags).exits(0).json()), Value::Null, "{flags:?} {inside}");
            cluster.delete(&outside);
        }
        cluster.apply(&project("p", &[A]), flags).exits(0);
        assert_eq!(
            cluster.apply(&project("p", &[NEW_A]), flags).exits(0).json()["spec"]["sourceRepos"],
            json!([NEW_A])
        );
        cluster.delete(&project("p", &[]));
    }
    // A copy from the cluster has the mirrors, but they are not its owner's.
    for flags in [&[][..], &["--server-side", "--force-conflicts"]] {
        let born = cluster.put(&project("p", &[A, B]));
        let copy = annotated(project("p", &[B, NEW_A, NEW_B]), ORIGINAL, &recorded(&born).to_string());
        let stored = cluster.apply(&copy, flags).exits(0).json();
        assert_eq!(stored["spec"]["sourceRepos"], json!([B, NEW_B]), "{flags:?}");
        assert_eq!(recorded(&stored), json!({"/spec/sourceRepos/0": change(B, NEW_B)}));
        cluster.delete(&born);
    }
    // Helm 3 patches a list with the whole of the chart's.
    let path = Cluster::path(&cluster.put(&project("p", &[A]))) + "?fieldManager=helm";
    assert_eq!(
        cluster.request("merge", &path, Some(&project("p", &[NEW_A]))).accepted()["spec"]["sourceRepos"],
        json!([NEW_A])
    );
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn repoint_removes_a_mirror_that_has_outlived_its_source() {
    let cluster = Cluster::new();
    let left = json!({"/spec/sourceRepos/0": change(A, NEW_A)}).to_string();
    let [revoked, in_git] = ["revoked", "in-git"].map(|name| annotated(project(name, &[OWN, NEW_A]), ORIGINAL, &left));
    cluster.put(&revoked);
    cluster.apply(&in_git, &["--server-side"]).exits(0);
    let repointed = cluster.mirrorgate(&["repoint", "--apply", "-c", "examples/config.yaml"]).exits(0);
    assert_has(repointed.out, &["AppProject default/revoked", "is removed with it", "1 repointed, 0 skipped"]);
    assert_eq!(
        (&cluster.get(&revoked)["spec"]["sourceRepos"], recorded(&cluster.get(&revoked))),
        (&json!([OWN]), Value::Null)
    );
    assert_eq!(cluster.get(&in_git)["spec"], in_git["spec"]);
}
