//! A plan over an earlier one: what it says has changed, and what `--prune` drops.

use super::workspace::*;
use crate::support::objects::*;
use crate::support::*;

const OWN_FILES: [&str; 4] = ["-c", "out/config.yaml", "--imageset", "out/imageset.yaml"];

fn month(workspace: &Workspace, images: &[&str], channel: &str) {
    let names = Vec::from_iter(images.iter().map(|name| format!("quay.io/a/{name}")));
    let objects =
        [pod("p", &Vec::from_iter(names.iter().map(String::as_str))), subscribed("db", json!({"channel": channel}))];
    workspace.folder.write("in/all.yaml", stream(&objects));
}

fn names(cargo: &Value) -> Vec<&str> {
    list(cargo).iter().map(|item| text(&item["name"]).trim_start_matches("quay.io/a/")).collect()
}

fn deleted(workspace: &Workspace) -> Value {
    let file = std::fs::read_to_string(workspace.folder.path("out/delete.yaml"));
    file.map_or(Value::Null, |text| documents(&text).remove(0)["delete"].take())
}

#[test]
fn the_second_month_says_what_has_changed_and_only_prune_drops_it() {
    for flags in [&[][..], &OWN_FILES] {
        let workspace = Workspace::with(&[]);
        month(&workspace, &["web:1", "cache:1", "same:1"], "v1");
        assert_eq!(workspace.plan(&[]).exits(0).json()["changes"], Value::Null);
        month(&workspace, &["web:2", "same:1"], "v2");
        let changes = workspace.plan(flags).exits(0).json()["changes"].take();
        assert_eq!(names(&changes["added"]), ["web:2", "db on v2"]);
        assert_eq!(names(&changes["removed"]), ["cache:1", "web:1", "db on v1"]);
        assert_eq!(names(&workspace.mirror()["additionalImages"]), ["cache:1", "same:1", "web:1", "web:2"]);
        assert_eq!(names(&workspace.mirror()["operators"][0]["packages"][0]["channels"]), ["v1", "v2"]);
        assert_eq!(workspace.plan(flags).exits(0).json()["changes"], json!({"added": [], "removed": []}));
        assert_eq!(deleted(&workspace), Value::Null);

        let pruning = [flags, &["--prune"]].concat();
        assert_eq!(workspace.plan(&pruning).exits(0).json()["changes"]["removed"], changes["removed"]);
        assert_eq!(names(&workspace.mirror()["additionalImages"]), ["same:1", "web:2"]);
        let on = |channel: &str| json!([{"catalog": INDEX, "packages": [{"name": "db", "defaultChannel": channel, "channels": [{"name": channel}]}]}]);
        assert_eq!(workspace.mirror()["operators"], on("v2"));
        let images = json!([{"name": "quay.io/a/cache:1"}, {"name": "quay.io/a/web:1"}]);
        assert_eq!(deleted(&workspace), json!({"operators": on("v1"), "additionalImages": images}));

        // Nobody has said that it was carried out, so it stays until its entries are needed again.
        workspace.plan(&pruning).exits(0);
        assert_eq!(names(&deleted(&workspace)["additionalImages"]), ["cache:1", "web:1"]);
        month(&workspace, &["web:1", "cache:1"], "v1");
        workspace.plan(flags).exits(0);
        assert_eq!(deleted(&workspace), Value::Null);
    }
}

#[test]
fn prune_never_drops_an_entry_of_the_users_even_one_that_was_needed() {
    for is_merged_whole in [false, true] {
        let workspace = Workspace::with(&[]);
        let operators = json!([{"catalog": INDEX, "packages": [{"name": "db", "channels": [{"name": "v1"}]}]}]);
        let set = workspace.set(json!({"additionalImages": [{"name": "quay.io/a/mine:1"}], "operators": operators}));
        month(&workspace, &["mine:1", "web:1"], "v1");
        workspace.plan(&set).exits(0);
        month(&workspace, &["web:2"], "v2");
        for _ in 0..2 {
            workspace.plan(&[if is_merged_whole { &OWN_FILES[..] } else { &set }, &["--prune"]].concat()).exits(0);
            assert_eq!(names(&workspace.mirror()["additionalImages"]), ["mine:1", "web:2"]);
            assert_eq!(deleted(&workspace), json!({"additionalImages": [{"name": "quay.io/a/web:1"}]}));
        }
    }
}

#[test]
fn prune_keeps_what_was_added_to_the_file_and_all_of_a_file_that_does_not_mark_whose_it_is() {
    for (is_marked, left) in [(true, &["mine:1", "web:2"][..]), (false, &["mine:1", "web:1", "web:2"])] {
        let workspace = Workspace::with(&[]);
        month(&workspace, &["web:1"], "v1");
        workspace.plan(&[]).exits(0);
        let edited = workspace.folder.read("out/imageset.yaml") + "    - name: quay.io/a/mine:1\n";
        workspace
            .folder
            .write("out/imageset.yaml", if is_marked { edited } else { edited.replace("--prune never", "") });
        month(&workspace, &["web:2"], "v1");
        workspace.plan(&[&OWN_FILES[..], &["--prune"]].concat()).exits(0);
        assert_eq!(names(&workspace.mirror()["additionalImages"]), left);
    }
}

#[test]
fn prune_drops_nothing_while_anything_is_unresolved() {
    let workspace = Workspace::with(&[]);
    month(&workspace, &["web:1"], "v1");
    workspace.plan(&[]).exits(0);
    month(&workspace, &["web:${TAG}"], "v2");
    assert_has(workspace.plan(&["--prune"]).exits(1).err, &["--prune has dropped nothing"]);
    let accept = workspace.folder.write("accept.yaml", "- {kind: Pod, reason: known}");
    assert_has(workspace.plan(&["--prune", "--accept", &accept]).exits(0).err, &["--prune has dropped nothing"]);
    assert_eq!(names(&workspace.mirror()["additionalImages"]), ["web:1"]);
    assert_eq!(names(&workspace.mirror()["operators"][0]["packages"][0]["channels"]), ["v1", "v2"]);
    assert_eq!(deleted(&workspace), Value::Null);
}

#[test]
fn a_release_is_planned_on_request_and_pruned_like_the_rest() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/b:1"])]);
    let channel = |version: &str| json!({"name": format!("stable-{}", &version[..4]), "minVersion": version, "maxVersion": version});
    workspace.plan(&["--release", "4.21.9"]).exits(0);
    workspace.plan(&["--release", "4.22.3-aarch64", "--prune"]).exits(0);
    assert_eq!(workspace.mirror()["platform"], json!({"architectures": ["arm64"], "channels": [channel("4.22.3")]}));
    assert_eq!(deleted(&workspace), json!({"platform": {"architectures": ["amd64"], "channels": [channel("4.21.9")]}}));
    assert_has(workspace.folder.read("out/steps.md"), &["The cluster still runs '4.21"]);
    for wrong in ["4.22", "4.22.3-arm64", "latest"] {
        assert_has(workspace.plan(&["--release", wrong]).exits(2).err, &["write a release such as 4.22.3"]);
    }
}

#[test]
fn excluded_paths_are_counted_and_not_read_by_any_command() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/b:1"])]);
    let sample = pod("sample", &["quay.io/a/sample:1"]).to_string();
    workspace.folder.write("in/docs/sample.yaml", &sample);
    workspace.folder.write("in/docs/helmfile.yaml", "releases: []");
    workspace.folder.write("in/a/broken.sample.yaml", "kind: Pod\napiVersion: [");
    let exclude = ["--exclude", "docs", "--exclude", "*.sample.yaml"];
    let counted = ["skipped 3 files: named by --exclude"];
    let planned = workspace.plan(&exclude).exits(0);
    assert_eq!(planned.json()["images"], json!(["quay.io/a/b:1"]));
    assert_has(planned.err, &counted);
    for command in [&["check"][..], &["check", "--render"], &["rewrite", "--in-place"]] {
        let output = workspace.run(&[command, &["in", "--mirror", ROOT], &exclude].concat()).exits(0);
        assert_has(output.out + &output.err, &counted);
    }
    assert_eq!(workspace.folder.read("in/docs/sample.yaml"), sample);
}

#[test]
fn a_set_that_does_not_mark_whose_entries_it_has_is_never_pruned() {
    let workspace = Workspace::with(&[]);
    month(&workspace, &["mine:1"], "v1");
    workspace.plan(&[]).exits(0);
    let written = workspace.folder.read("out/imageset.yaml");
    let (mark, rest) = written.split_once('\n').unwrap();
    let older = rest.replace(" --prune never drops what is marked as from your image set.", "");
    let sum = execute(&mut std::process::Command::new("sha256sum"), older.as_bytes()).out;
    workspace.folder.write("out/imageset.yaml", format!("{}{}\n{older}", &mark[..mark.len() - 12], &sum[..12]));
    month(&workspace, &["web:1"], "v1");
    for _ in 0..2 {
        assert_has(workspace.plan(&["--prune"]).exits(0).err, &["does not mark which entries are yours"]);
        assert_eq!(names(&workspace.mirror()["additionalImages"]), ["mine:1", "web:1"]);
    }
}

#[test]
fn nothing_is_deleted_from_a_place_that_the_set_fills() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/web:1"])]);
    workspace.plan(&["--release", "4.22.3"]).exits(0);
    workspace.folder.write("in/all.yaml", pod("p", &["ghcr.io/a/web:1"]).to_string());
    let set = workspace.set(json!({"platform": {"channels": [{"name": "eus-4.22", "minVersion": "4.22.1"}]}}));
    workspace.plan(&[&set[..], &["--prune"]].concat()).exits(0);
    assert_eq!(
        (names(&workspace.mirror()["additionalImages"]), deleted(&workspace)),
        (vec!["ghcr.io/a/web:1"], Value::Null)
    );
}

#[test]
fn a_pin_goes_with_its_manual_approval_in_an_edited_set_too() {
    let with_approval =
        |approval: &str| subscribed("db", json!({"startingCSV": "db.v1.0.0", "installPlanApproval": approval}));
    let workspace = Workspace::with(&[with_approval("Manual")]);
    workspace.plan(&[]).exits(0);
    workspace.folder.write("out/imageset.yaml", workspace.folder.read("out/imageset.yaml") + "# edited\n");
    workspace.folder.write("in/all.yaml", with_approval("Automatic").to_string());
    workspace.plan(&OWN_FILES).exits(0);
    assert!(!workspace.folder.read("out/imageset.yaml").contains("maxVersion"));
}

#[test]
fn a_name_on_the_mirror_is_traced_back_by_what_was_pruned_too() {
    let workspace = Workspace::with(&[]);
    for (image, flags) in
        [("quay.io/a/cache:1", &[][..]), ("quay.io/a/web:1", &["--prune"]), (&mirrored("a/cache:1"), &[])]
    {
        workspace.folder.write("in/all.yaml", pod("p", &[image]).to_string());
        workspace.plan(flags).leaves(&[]);
    }
    assert_eq!(
        (names(&workspace.mirror()["additionalImages"]), deleted(&workspace)),
        (vec!["cache:1", "web:1"], Value::Null)
    );
}
