//! The image rules, through the webhook.

use crate::support::objects::*;
use crate::support::*;

fn fixture(name: &str) -> Vec<Value> {
    serde_json::from_str(&std::fs::read_to_string(format!("tests/fixtures/{name}.json")).unwrap()).unwrap()
}

#[test]
fn catalogs_are_recognised_under_every_name_that_oc_mirror_gives() {
    let folder = Folder::new();
    let serves_red_hat = |case: &Value| text(&case["mirroredImage"]).contains("redhat-operator-index");
    let cases: Vec<_> = fixture("catalog-names").into_iter().filter(serves_red_hat).collect();
    assert!(cases.len() > 5);
    for case in cases {
        for name in [&case["catalogSource"], &case["v1CatalogSource"]].map(text) {
            if !matches!(name, "" | "error") {
                let from = folder.write("facts.json", catalog(name, text(&case["mirroredImage"])).to_string());
                let explained = mirrorgate(&["explain", "redhat-operators", "--from", &from, "-o", "json"], "");
                assert_eq!(explained.json()["to"], name, "{case}");
            }
        }
    }
}

#[test]
fn tags_and_digests_survive_and_docker_hub_is_normalised() {
    let server = Server::example(&[]);
    assert_eq!(server.image(&format!("quay.io/a/b:1.2@{DIGEST}")), mirrored(&format!("a/b:1.2@{DIGEST}")));
    assert_eq!(server.image(&format!("quay.io/a/b@{DIGEST}")), mirrored(&format!("a/b@{DIGEST}")));
    for spelling in ["redis:7", "docker.io/redis:7", "docker.io/library/redis:7"] {
        assert_eq!(server.image(spelling), mirrored("library/redis:7"));
    }
    assert!(server.ask("/mutate", &review(&pod("p", &[&mirrored("a/b:1")])))["patch"].is_null());
    assert_has(server.warnings(&pod("p", &["Not Valid"])), &["not an image reference"]);
}

#[test]
fn the_longest_rule_wins_on_a_boundary() {
    let rules =
        "reg.example/t/x=m.example/x,reg.example/t/y=m.example/y,quay.io=m.example/host,quay.io/a=m.example/long";
    let server = Server::with_facts(json!({"mirror": null}), &[], &["--registry-overrides", rules]);
    let sent = ["reg.example/t/y/p/q:1", "quay.io.example/x", "quay.io:5000/x", "quay.io/ab/x", "quay.io/a/x"];
    let expected =
        ["m.example/y/p/q:1", "quay.io.example/x", "quay.io:5000/x", "m.example/host/ab/x", "m.example/long/x"];
    assert_eq!(server.create(&pod("p", &sent))["spec"], pod("p", &expected)["spec"]);
}

#[test]
fn every_list_is_rewritten_and_unknown_fields_survive() {
    let spec = |image: &str| {
        json!({"spec": {
            "future": {"field": [1.5, null]}, "initContainers": [{"name": "i", "image": image}],
            "volumes": [{"name": "e", "emptyDir": {}}, {"name": "v", "image": {"reference": image}}],
        }})
    };
    let stored = Server::example(&[]).create(&with(pod("p", &["a:1"]), spec("b:1")));
    assert_eq!(stored["spec"], with(pod("p", &[&mirrored("library/a:1")]), spec(&mirrored("library/b:1")))["spec"]);
    let original: Value =
        serde_json::from_str(text(&stored["metadata"]["annotations"]["mirrorgate.io/original"])).unwrap();
    let change = |name: &str| json!({"from": name, "to": mirrored(&format!("library/{name}"))});
    assert_eq!(
        original,
        json!({"containers/c0": change("a:1"), "initContainers/i": change("b:1"), "volumes/v": change("b:1")})
    );
}

#[test]
fn a_reinvocation_merges_the_annotation_and_a_full_one_is_left_out() {
    let server = Server::example(&[]);
    let mut stored = server.create(&pod("p", &["a:1"]));
    stored["spec"]["containers"].as_array_mut().unwrap().insert(0, json!({"name": "sidecar", "image": "b:1"}));
    assert_has(&server.create(&stored)["metadata"]["annotations"], &["containers/c0", "containers/sidecar"]);
    let full = annotated(pod("p", &["a:1"]), "big", &"x".repeat(256 * 1024 - 10));
    let stored = server.create(&full);
    assert!(stored["metadata"] == full["metadata"] && stored["spec"] != full["spec"]);
}

#[test]
fn an_update_touches_only_images_that_changed() {
    let server = Server::example(&[]);
    let older = pod("p", &["a:1", "b:1"]);
    let relabelled = labelled(older.clone(), "new", "label");
    assert_eq!(server.admit(&update(&older, &relabelled)).unwrap().0, relabelled);
    let (stored, _) = server.admit(&update(&older, &pod("p", &["a:1", "b:2"]))).unwrap();
    assert_eq!(stored["spec"], pod("p", &["a:1", &mirrored("library/b:2")])["spec"]);

    let born = server.create(&older);
    let moved = Server::with_facts(json!({"mirror": "other.example/m"}), &[], &[]);
    let resent = with(older, json!({"metadata": born["metadata"]}));
    assert_eq!(moved.admit(&update(&born, &resent)).unwrap().0, born, "a new root must restart nothing");
}

#[test]
fn only_the_new_ephemeral_container_changes_wherever_it_stands() {
    let debugged = |entries: Value| with(pod("p", &["a:1"]), json!({"spec": {"ephemeralContainers": entries}}));
    let (old, new) = (json!({"name": "old", "image": "old:1"}), |image: &str| json!({"name": "new", "image": image}));
    let mut request = update(&debugged(json!([old])), &debugged(json!([new("busybox"), old])));
    request["request"]["subResource"] = "ephemeralcontainers".into();
    assert_eq!(
        Server::example(&[]).admit(&request).unwrap().0,
        debugged(json!([new(&mirrored("library/busybox")), old]))
    );
}

#[test]
fn pods_that_must_keep_their_images_are_left_alone() {
    let early = labelled(namespace("early"), "openshift.io/run-level", "0");
    let server = Server::with_facts(json!({"images": {"pullSecret": "mirror-pull"}}), &[early], &[]);
    let sent = || pod("p", &["quay.io/a/b:1"]);
    let database = labelled(sent(), "cnpg.io/cluster", "db");
    for left in [
        labelled(sent(), "olm.catalogSource", "own"),
        labelled(sent(), "mirrorgate.io/mode", "off"),
        database.clone(),
        within("kube-system", sent()),
        within("mirrorgate", sent()),
        within("early", sent()),
        with(sent(), json!({"spec": {"containers": [{"name": "c", "image": "a", "imagePullPolicy": "Never"}]}})),
    ] {
        assert_eq!(server.create(&left), left);
    }
    assert_has(server.warnings(&database), &["its controller compares images"]);
}

#[test]
fn a_reachable_image_and_the_pods_own_secrets_stay() {
    let server =
        Server::with_facts(json!({"reachable": ["*.corp.example"], "images": {"pullSecret": "mirror-pull"}}), &[], &[]);
    let sent = with(
        pod("p", &["quay.io/a/b:1", "r.corp.example/c:1"]),
        json!({"spec": {"imagePullSecrets": [{"name": "own"}]}}),
    );
    let stored = server.create(&sent);
    assert_eq!(
        stored["spec"]["containers"],
        pod("p", &[&mirrored("a/b:1"), "r.corp.example/c:1"])["spec"]["containers"]
    );
    assert_eq!(stored["spec"]["imagePullSecrets"], json!([{"name": "own"}, {"name": "mirror-pull"}]));
}

#[test]
fn a_digest_mirror_set_covers_no_tag_and_nothing_in_a_guest() {
    let set = digest_mirror("d", "quay.io/a", &mirrored("a"));
    let server = Server::with_facts(json!({"images": {"scope": "uncovered"}}), &[set], &[]);
    let by_digest = format!("quay.io/a/b@{DIGEST}");
    assert_eq!(server.image(&by_digest), by_digest);
    assert_eq!(server.image("quay.io/a/b:1"), mirrored("a/b:1"));
    let guest = server.create(&with(pod("p", &[&by_digest]), json!({"spec": {"runtimeClassName": "kata-cc"}})));
    assert_eq!(guest["spec"]["containers"][0]["image"], mirrored(&format!("a/b@{DIGEST}")));
}

#[test]
fn require_mirror_rejects_only_new_images_without_one() {
    let config = json!({"mirror": null, "images": {"requireMirror": true}});
    let server = Server::with_facts(config, &[tag_mirror("t", "quay.io/a", &mirrored("a"))], &[]);
    assert_eq!(server.image("quay.io/a/b:1"), mirrored("a/b:1"));
    let outside = pod("p", &["quay.io/other/b:1"]);
    assert_has(server.admit(&review(&outside)).unwrap_err(), &["quay.io/other/b:1", "images.requireMirror"]);
    assert!(server.admit(&update(&outside, &labelled(outside.clone(), "a", "b"))).is_ok());
}
