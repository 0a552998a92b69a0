//! Packages, channels, versions and dependencies.

use super::workspace::*;
use crate::support::objects::*;
use crate::support::*;

const CATALOG: [&str; 2] = ["--catalog", "redhat-operator-index=catalog.json"];

fn with_catalog(objects: &[Value], blobs: &[Vec<Value>]) -> Workspace {
    let workspace = Workspace::with(objects);
    workspace.folder.write("catalog.json", blobs.concat().iter().map(|blob| format!("{blob:#}\n")).collect::<String>());
    workspace
}

fn two_channels(name: &str, properties: Value) -> Vec<Value> {
    package_blobs(name, &[("stable", &["1.0.0", "1.1.0"]), ("fast", &["2.0.0", "2.1.0-3"])], properties)
}

fn packages(workspace: &Workspace) -> Value {
    workspace.mirror()["operators"][0]["packages"].take()
}

fn on(name: &str, channel: &str) -> Value {
    json!({"name": name, "defaultChannel": channel, "channels": [{"name": channel}]})
}

#[test]
fn without_a_catalog_no_channel_is_guessed_and_dependencies_are_said_to_be_unknown() {
    let no_channel = json!({"channel": null});
    let workspace = Workspace::with(&[
        subscribed("a", json!({"channel": "4.20"})),
        subscribed("b", json!({})),
        subscribed("b", no_channel.clone()),
        subscribed("c", with(json!({"startingCSV": "c.v1.2.0"}), json!({"channel": ""}))),
    ]);
    assert_has(workspace.plan(&[]).exits(0).err, &["dependencies are not known", INDEX]);
    assert_eq!(packages(&workspace), json!([on("a", "4.20"), {"name": "b"}, {"name": "c", "minVersion": "1.2.0-0"}]));
    // A bound on the package could empty the default channel.
    let mixed = Workspace::with(&[subscribed("b", json!({"startingCSV": "b.v2.0.0"})), subscribed("b", no_channel)]);
    mixed.plan(&[]).leaves(&["or give --catalog"]);
    assert_eq!(packages(&mixed), json!([{"name": "b"}]));
}

#[test]
fn a_catalog_gives_default_channels_and_bounds_that_keep_later_pre_releases() {
    let objects = [
        subscribed("a", json!({"channel": null})),
        subscribed("b", json!({"channel": "fast", "startingCSV": "b.v2.0.0"})),
        subscribed("b", json!({"channel": null, "startingCSV": "b.v1.0.0"})),
    ];
    let workspace = with_catalog(&objects, &[two_channels("a", json!([])), two_channels("b", json!([]))]);
    assert_eq!(workspace.plan(&CATALOG).exits(0).err, "");
    let channels = json!([{"name": "fast", "minVersion": "2.0.0-0"}, {"name": "stable", "minVersion": "1.0.0"}]);
    assert_eq!(
        packages(&workspace),
        json!([on("a", "stable"), {"name": "b", "defaultChannel": "stable", "channels": channels}])
    );
}

#[test]
fn a_package_a_channel_or_a_version_that_does_not_exist_is_caught() {
    let objects = [
        subscribed("typo", json!({})),
        subscribed("a", json!({"channel": "stabel"})),
        subscribed("a", json!({"startingCSV": "a.v2.0.0"})),
    ];
    let workspace = with_catalog(&objects, &[two_channels("a", json!([])), two_channels("b", json!([]))]);
    workspace.plan(&CATALOG).leaves(&[
        "has no package typo",
        "write one of fast, stable",
        "has no a.v2.0.0; it has a.v1.1.0, a.v1.0.0",
    ]);
    assert_eq!(workspace.mirror(), json!({}), "an entry with no package would mirror the whole catalog");
    assert_has(workspace.folder.read("out/imageset.yaml"), &["INCOMPLETE"]);

    let listed = json!([{"name": "gone"}, {"name": "a", "channels": [{"name": "fats"}, {"name": "stable"}]}, {"name": "b", "minVersion": "2.0.0"}]);
    workspace.folder.write("in/all.yaml", pod("p", &["a:1"]).to_string());
    let set = workspace.set(json!({"operators": [{"catalog": INDEX, "packages": listed}]}));
    workspace.plan(&[set, CATALOG].concat()).leaves(&[
        "the package gone",
        "the channel fats",
        "its channel stable has none",
    ]);
}

#[test]
fn dependencies_are_added_by_package_api_and_constraint_to_any_depth() {
    let api = |kind: &str| json!({"group": "acme.example", "version": "v1", "kind": kind});
    let any = json!({"any": {"constraints": [{"gvk": api("Absent")}, {"package": {"packageName": "either", "versionRange": ">0.1.0"}}]}});
    let of_app = json!([requires("old", "<1.1.0"), {"type": "olm.gvk.required", "value": api("Queue")}, {"type": "olm.constraint", "value": any}]);
    let of_queue = json!([{"type": "olm.gvk", "value": api("Queue")}, requires("edge", ">=2.1.0-0"), requires("app", ">=1.0.0"), requires("db", "")]);
    let plain = ["old", "either", "edge", "unused"].map(|name| two_channels(name, json!([]))).concat();
    let workspace = with_catalog(
        &[subscribed("app", json!({}))],
        &[two_channels("app", of_app), two_channels("queue", of_queue), plain],
    );
    workspace.plan(&CATALOG).leaves(&["queue.v1.1.0 depends on the package db"]);

    workspace.folder.write("certified/db/catalog.yaml", stream(&two_channels("db", json!([]))));
    workspace.plan(&[&CATALOG[..], &["--catalog", "certified-operators=certified"]].concat()).leaves(&[]);
    let old =
        json!({"name": "old", "defaultChannel": "stable", "channels": [{"name": "stable", "minVersion": "1.0.0"}]});
    let expected = json!([
        {"catalog": INDEX.replace("redhat-operator", "certified-operator"), "packages": [on("db", "stable")]},
        {"catalog": INDEX, "packages": [on("app", "stable"), on("edge", "fast"), on("either", "stable"), old, on("queue", "stable")]},
    ]);
    assert_eq!(workspace.mirror()["operators"], expected);
    assert_has(workspace.folder.read("out/imageset.yaml"), &["needed by the package queue\n        - name: edge"]);
}

#[test]
fn an_entry_of_the_users_is_widened_and_never_narrowed() {
    let objects =
        ["all", "bounded", "fast"].map(|name| subscribed(name, json!({"startingCSV": format!("{name}.v1.0.0")})));
    let workspace =
        with_catalog(&objects, &["all", "bounded", "fast", "idle"].map(|name| two_channels(name, json!([]))));
    let listed = json!([
        {"name": "all"},
        {"name": "bounded", "channels": [{"name": "stable", "minVersion": "1.1.0", "maxVersion": "1.1.0"}]},
        {"name": "fast", "defaultChannel": "fast", "channels": [{"name": "fast"}]},
        {"name": "idle", "channels": [{"name": "fast"}]},
    ]);
    let set = workspace.set(json!({"operators": [{"catalog": INDEX, "packages": listed}]}));
    workspace.plan(&[set, CATALOG].concat()).leaves(&[]);
    let both = json!([{"name": "fast"}, {"name": "stable", "minVersion": "1.0.0"}]);
    let expected = json!([
        {"name": "all", "defaultChannel": "stable", "channels": both},
        {"name": "bounded", "channels": [{"name": "stable", "minVersion": "1.0.0", "maxVersion": "1.1.0"}]},
        {"name": "fast", "defaultChannel": "fast", "channels": both},
        on("idle", "fast"),
    ]);
    assert_eq!(packages(&workspace), expected);

    let whole = json!({"operators": [{"catalog": INDEX, "full": true}]});
    workspace.plan(&[workspace.set(whole.clone()), CATALOG].concat()).leaves(&[]);
    assert_eq!(workspace.mirror(), whole);
}

#[test]
fn a_catalog_of_the_manifests_is_mirrored_with_its_bundles_and_an_unknown_one_is_unresolved() {
    let workspace = Workspace::with(&[
        catalog("team", "quay.io/acme/index:v1"),
        subscription("a", "team"),
        subscription("b", "other"),
    ]);
    workspace.plan(&[]).leaves(&["the image of the catalog other is not known"]);
    assert_eq!(
        workspace.mirror(),
        json!({"operators": [{"catalog": "quay.io/acme/index:v1", "packages": [on("a", "stable")]}]})
    );
}

#[test]
fn a_catalog_that_cannot_be_read_is_named() {
    let workspace = Workspace::with(&[subscribed("a", json!({}))]);
    for (content, cause) in [("{}\n{\"schema\": ", "catalog.json:2:"), ("{}", "opm render")] {
        workspace.folder.write("catalog.json", content);
        assert_has(workspace.plan(&CATALOG).exits(2).err, &[cause]);
    }
    assert_has(workspace.plan(&["--catalog", "catalog.json"]).exits(2).err, &["INDEX=PATH"]);
    let as_powershell_writes =
        format!("\u{feff}{}", two_channels("a", json!([])).iter().map(Value::to_string).collect::<String>());
    workspace
        .folder
        .write("catalog.json", Vec::from_iter(as_powershell_writes.encode_utf16().flat_map(u16::to_le_bytes)));
    workspace.plan(&CATALOG).leaves(&[]);
}

#[test]
fn a_bound_on_a_package_does_not_empty_a_channel_that_is_wanted() {
    let blobs = package_blobs("a", &[("new", &["6.0.0"]), ("stable", &["5.0.0", "5.1.0"])], json!([]));
    let workspace = with_catalog(&[subscribed("a", json!({}))], &[blobs]);
    let set =
        workspace.set(json!({"operators": [{"catalog": INDEX, "packages": [{"name": "a", "minVersion": "6.0.0"}]}]}));
    assert_has(workspace.plan(&set).exits(0).err, &["may leave nothing of this channel"]);
    workspace.plan(&[set, CATALOG].concat()).leaves(&[]);
    assert_eq!(packages(&workspace), json!([{"name": "a", "minVersion": "5.1.0"}]));
}

#[test]
fn channels_without_a_default_get_one_or_a_warning() {
    let workspace = Workspace::with(&[subscribed("a", json!({})), subscribed("b", json!({"channel": null}))]);
    let listed = ["a", "b"].map(|name| json!({"name": name, "channels": [{"name": "stable"}]}));
    let set = workspace.set(json!({"operators": [{"catalog": INDEX, "packages": listed}]}));
    assert_has(workspace.plan(&set).exits(0).err, &["unless the channels of b include the default one"]);
    assert_eq!(packages(&workspace), json!([on("a", "stable"), listed[1]]));
    assert_has(workspace.run(&["check", "in", "--imageset", "set.yaml"]).exits(0).err, &["the channels of a, b"]);
}

#[test]
fn a_misspelt_index_is_unresolved() {
    let workspace = with_catalog(&[subscribed("a", json!({}))], &[two_channels("a", json!([]))]);
    workspace.plan(&["--catalog", "redhat-operators-index=catalog.json"]).leaves(&["check that name"]);
}

#[test]
fn an_extension_gets_the_highest_version_of_its_channels_that_is_not_deprecated() {
    let from = |channel: &str, version: &str| {
        with(on("a", channel), json!({"channels": [{"name": channel, "minVersion": version}]}))
    };
    let entries = json!([{"reference": {"schema": "olm.bundle", "name": "a.v2.1.0"}, "message": "broken"}]);
    let deprecation = vec![json!({"schema": "olm.deprecations", "package": "a", "entries": entries})];
    for (wanted, more, expected) in [
        (json!({}), vec![], on("a", "two")),
        (json!({"channels": ["one"]}), vec![], on("a", "one")),
        (json!({"channels": ["one", "two"], "version": "2.0.x"}), vec![], from("two", "2.0.0")),
        (json!({}), deprecation, from("two", "2.0.0")),
    ] {
        let source = json!({"sourceType": "Catalog", "catalog": with(wanted, json!({"packageName": "a"}))});
        let extension = object("olm.operatorframework.io/v1", "ClusterExtension", "", "a", json!({"source": source}));
        let package = package_blobs("a", &[("one", &["1.0.0", "1.1.0"]), ("two", &["2.0.0", "2.1.0"])], json!([]));
        let workspace = with_catalog(&[extension], &[package, more]);
        workspace.plan(&["--catalog", &format!("{INDEX}=catalog.json")]).leaves(&[]);
        assert_eq!(packages(&workspace), json!([expected]));
    }
}

#[test]
fn where_the_default_channel_is_left_out_the_newest_takes_its_place() {
    let workspace =
        Workspace::with(&["v1.9", "v1.10", "v1.2"].map(|channel| subscribed("a", json!({"channel": channel}))));
    workspace.plan(&[]).leaves(&[]);
    assert_eq!(packages(&workspace)[0]["defaultChannel"], "v1.10");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_pattern_gets_what_its_operator_starts_and_needs_no_change_in_git() {
    let workspace = Workspace::with(&[]);
    let example = |name: &str| format!("{}/examples/render/{name}", env!("CARGO_MANIFEST_DIR"));
    let rule = json!({"source": "https://github.com/acme/shop.git", "mirror": "https://git.corp.example/shop.git"});
    workspace.folder.write("config.yaml", json!({"mirror": ROOT, "repositories": [rule]}).to_string());
    let repositories = [
        format!("--repo=https://github.com/acme/shop.git={}", example("pattern")),
        format!("--repo=https://charts.validatedpatterns.io={}", example("charts")),
    ];
    let flags = [
        "plan",
        &example("pattern"),
        "-c",
        "config.yaml",
        "--out",
        "out",
        "-ojson",
        &repositories[0],
        &repositories[1],
    ];
    let summary = workspace.run(&flags).exits(0).json();
    assert_has(&summary["images"], &["ubi9/ubi-minimal:latest", "pattern-ui-catalog", "utility-container"]);
    assert_has(&summary["packages"], &["multicluster-engine"]);
    assert_has(&summary["byHand"], &["oci://quay.io/validatedpatterns/pattern-install"]);
    assert_eq!(summary["uncovered"], 0);
}
