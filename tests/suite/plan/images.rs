//! Images and charts, and the rules that go with them.

use super::workspace::*;
use crate::support::objects::*;
use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/oc-mirror");

/// oc-mirror was seen to mirror all of the manifests with imageset-working.yaml.
#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_plan_holds_what_a_set_that_worked_does() {
    let workspace = Workspace::with(&[]);
    let read = |name: &str| std::fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap();
    workspace.folder.write(
        "in/all.yaml",
        ["apps", "pods", "subs"].map(|name| read(&format!("manifests/{name}.yaml"))).join("---\n"),
    );
    let repositories =
        ["quay.io/charts", "https://charts.lab.test"].map(|url| format!("--repo={url}={FIXTURES}/charts"));
    let catalog = format!("--catalog=redhat-operator-index={FIXTURES}/catalog.json");
    workspace.plan(&[&repositories[0], &repositories[1], &catalog]).leaves(&[]);
    workspace.check(&[&repositories[0], &repositories[1]]);

    let (planned, mut working) =
        (workspace.mirror(), documents(&read("imageset-working.yaml")).remove(0)["mirror"].take());
    working["additionalImages"].as_array_mut().unwrap().sort_by_key(|image| image["name"].to_string());
    assert_eq!((&planned["additionalImages"], &planned["helm"]), (&working["additionalImages"], &Value::Null));
    let on = |name: &str, default: &str, channels: Value| json!({"name": name, "defaultChannel": default, "channels": channels});
    let (stable, fast) = (json!({"name": "stable"}), json!({"name": "fast"}));
    let expected = json!([
        on("app", "stable", json!([stable])),
        on("lib", "stable", json!([stable])),
        on("mixed", "stable", json!([fast, stable])),
        on("nochannel", "stable", json!([stable])),
        on("offdefault", "fast", json!([fast])),
        on("pinned", "stable", json!([{"name": "stable", "minVersion": "1.1.0", "maxVersion": "1.1.0"}])),
        on("plain", "stable", json!([stable])),
    ]);
    assert_eq!(planned["operators"], json!([{"catalog": INDEX, "packages": expected}]));
    assert_eq!(
        workspace.config()["images"]["rules"],
        json!([{"source": "ghcr.io/acme", "mirror": mirrored("ghcr/acme")}])
    );
}

fn two_hosts() -> Workspace {
    Workspace::with(&[pod(
        "p",
        &["ghcr.io/acme/tool:1", "quay.io/acme/tool:1", "ghcr.io/acme/other:1", "ghcr.io/else/x:1"],
    )])
}

#[test]
fn of_two_hosts_with_one_path_one_moves_with_its_whole_namespace() {
    let workspace = two_hosts();
    workspace.plan(&[]).leaves(&[]);
    let expected = json!([
        {"name": "ghcr.io/acme/other:1", "targetRepo": "ghcr/acme/other"},
        {"name": "ghcr.io/acme/tool:1", "targetRepo": "ghcr/acme/tool"},
        {"name": "ghcr.io/else/x:1"},
        {"name": "quay.io/acme/tool:1"},
    ]);
    assert_eq!(workspace.mirror()["additionalImages"], expected);
    workspace.check(&[]);
}

#[test]
fn what_the_users_set_has_placed_stays_there() {
    let workspace = two_hosts();
    workspace.plan(&workspace.set(json!({"additionalImages": [{"name": "ghcr.io/acme/other:0"}]}))).leaves(&[]);
    assert_eq!(
        workspace.config()["images"]["rules"],
        json!([{"source": "quay.io/acme", "mirror": mirrored("quay/acme")}])
    );
    workspace
        .plan(&workspace.set(json!({"additionalImages": [{"name": "ghcr.io/acme/tool:1", "targetRepo": "gh/tool"}]})))
        .leaves(&[]);
    assert_eq!(workspace.config()["images"]["rules"], json!([{"source": "ghcr.io/acme", "mirror": mirrored("gh")}]));
    workspace.check(&[]);
}

#[test]
fn an_older_oc_mirror_gets_no_target_repo() {
    let workspace = Workspace { version: "4.20", ..two_hosts() };
    workspace.plan(&[]).leaves(&["would overwrite"]);
    assert!(!workspace.mirror().to_string().contains("targetRepo"));
    let set = workspace.set(json!({"additionalImages": [{"name": "ghcr.io/acme/tool:1", "targetRepo": "gh/tool"}]}));
    assert_has(workspace.plan(&set).exits(2).err, &["set.yaml:1: oc-mirror 4.20 refuses targetRepo"]);
    assert_has(Workspace { version: "4.17", ..workspace }.plan(&[]).exits(2).err, &["4.18 and later"]);
}

#[test]
fn what_cannot_be_told_is_unresolved_until_it_is_accepted() {
    let chart = application("a", json!({"repoURL": "https://charts.example", "chart": "web", "targetRevision": "1.x"}));
    let workspace = Workspace::with(&[
        chart,
        pod("p", &["quay.io/a/b:${TAG}", "Not An Image", &mirrored("a/c:1"), "quay.io/no/b:1"]),
    ]);
    let set = workspace.set(json!({"blockedImages": [{"name": "quay.io/no/"}]}));
    let causes = [
        "needs a version that matches `1.x`",
        "not-rendered",
        "placeholder",
        "not an image",
        "source is not known",
        "blockedImages",
    ];
    workspace.plan(&set).leaves(&causes);
    assert_eq!(workspace.mirror(), json!({"blockedImages": [{"name": "quay.io/no/"}]}));
    workspace.folder.write("accept.yaml", "[{kind: Pod, reason: a test}, {name: a, reason: retired}]");
    let accepted = workspace.plan(&[set, ["--accept", "accept.yaml"]].concat()).exits(0);
    assert_eq!((list(&accepted.json()["unresolved"]).len(), accepted.err.as_str()), (causes.len(), ""));
    assert_has(workspace.folder.read("out/imageset.yaml"), &["INCOMPLETE: 6 things unresolved, 6 of them accepted"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn charts_are_left_to_extras_since_oc_mirror_renders_them_without_values() {
    let source = |name| json!({"repoURL": "https://charts.example", "chart": name, "targetRevision": "1.0.0", "helm": {"values": "tag: '7'"}});
    let workspace = Workspace::with(&["needy", "blank", "plain"].map(|name| application(name, source(name))));
    for (name, tag) in [("needy", "{{ required `a tag` .Values.tag }}"), ("blank", "{{ .Values.tag }}"), ("plain", "7")]
    {
        workspace
            .folder
            .write(&format!("charts/{name}/Chart.yaml"), format!("{{apiVersion: v2, name: {name}, version: v1.0.0}}"));
        workspace.folder.write(
            &format!("charts/{name}/templates/pod.yaml"),
            pod(name, &[&format!("quay.io/a/{name}:{tag}")]).to_string(),
        );
    }
    let repository = ["--repo", "https://charts.example=charts"];
    let summary = workspace.plan(&repository).exits(0).json();
    assert_eq!(summary["images"], json!(["quay.io/a/blank:7", "quay.io/a/needy:7", "quay.io/a/plain:7"]));
    assert_eq!(list(&summary["charts"]).len(), 3);
    assert_eq!(workspace.mirror()["helm"], Value::Null);
    workspace.check(&repository);
}

#[test]
fn entries_of_the_users_that_overwrite_each_other_are_unresolved() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/acme/web:1"])]);
    let names = ["quay.io/acme/web:1", "ghcr.io/acme/web:1", "quay.io/idle/x:1", "ghcr.io/idle/x:1", INDEX];
    let operators = json!([{"catalog": INDEX, "packages": [{"name": "a"}]}]);
    let set =
        workspace.set(json!({"additionalImages": names.map(|name| json!({"name": name})), "operators": operators}));
    workspace.plan(&set).leaves(&[
        "acme/web:1 overwrite each other",
        "idle/x:1 overwrite each other",
        "as a catalog and as an additional",
    ]);
    let check = workspace.run(&["check", "in", "--mirror", ROOT, "--imageset", "set.yaml", "-ojson"]).exits(1);
    assert_eq!(check.row("p")["imageset"]["status"], "missing");
}

#[test]
fn a_digest_on_the_mirror_is_not_taken_to_come_with_an_operator() {
    let workspace = Workspace::with(&[pod("p", &[&mirrored(&format!("a/b@{DIGEST}"))]), subscribed("a", json!({}))]);
    workspace.plan(&[]).leaves(&["source is not known"]);
}

#[test]
fn each_chart_repository_gets_a_path_of_its_own() {
    let chart = |url| application("a", json!({"repoURL": url, "chart": "web", "targetRevision": "1.0.0"}));
    let workspace = Workspace::with(&["https://c.example/a_b", "https://c.example/a-b"].map(chart));
    workspace.plan(&[]).exits(1);
    let mirrors = Vec::from_iter(list(&workspace.config()["repositories"]).iter().map(|rule| rule["mirror"].clone()));
    assert_eq!(mirrors, ["charts/c-example/a-b", "charts/c-example/a-b-2"].map(mirrored));
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_hosts_that_are_carried_go_into_outside_and_no_private_address_is_carried() {
    let images = ["registry.vendor.example/a/b:1", "quay.io/a/c:1", "10.1.2.3:5000/a/d:1", "192.168.0.9/a/e:1"];
    let workspace = Workspace::with(&[pod("p", &images)]);
    let set = workspace.set(json!({"additionalImages": [{"name": "own.example/a/f:1"}]}));
    let summary = workspace.plan(&set).exits(0).json();
    assert_eq!(workspace.config()["outside"], json!(["own.example", "registry.vendor.example"]));
    let [image_set, ..] = workspace.files();
    assert!(image_set.contains(images[0]) && !image_set.contains("/a/d") && !image_set.contains("/a/e"), "{image_set}");
    assert_has(&summary["byHand"], &[images[2], images[3], "private"]);
    let codes = Value::from_iter(workspace.check(&[]).results().iter().map(|row| row["code"].clone()));
    assert_eq!(codes, json!(["image-root", "image-root", "host-unknown", "host-unknown"]));
}

#[test]
fn a_blocked_pattern_that_oc_mirror_refuses_is_refused() {
    let workspace = Workspace { version: "4.23", ..Workspace::with(&[pod("p", &["quay.io/acme/web:1"])]) };
    let set = workspace.set(json!({"blockedImages": [{"name": "*alpine"}]}));
    assert_has(workspace.plan(&set).exits(2).err, &["set.yaml:1", "regular expression"]);
}
