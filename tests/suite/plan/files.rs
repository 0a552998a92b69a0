//! What becomes of the user's own files, and of those of an earlier plan.

use super::workspace::*;
use crate::support::objects::*;
use crate::support::*;

const OWN_SET: &str = "# Owned by the platform team
kind: ImageSetConfiguration
apiVersion: mirror.openshift.io/v2alpha1
archiveSize: 4
mirror:
  additionalImages:
  - name: quay.io/z/tools   # for debugging
  # the base image
  - name: quay.io/a/base:1
  platform:
    graph: yes
    architectures: [arm64, amd64]
    channels:
    - {name: stable-4.22, minVersion: 4.22.1}
    - name: eus-4.20
  helm: {local: [{name: own, path: own.tgz}]}
# last reviewed in May
";

#[test]
fn a_merge_loses_no_entry_no_setting_and_no_comment() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/m/web:1", "quay.io/a/base:1"])]);
    workspace.folder.write("set.yaml", format!("\u{feff}{}", OWN_SET.replace('\n', "\r\n")));
    assert_has(workspace.plan(&["--imageset", "set.yaml"]).exits(0).err, &["set.yaml:7: oc-mirror needs a tag"]);
    let expected = r#"# [plan] For oc-mirror v2 of OpenShift 4.22. --prune never drops what is marked as from your image set.
apiVersion: mirror.openshift.io/v2alpha1
# Owned by the platform team
kind: ImageSetConfiguration
archiveSize: 4
mirror:
  platform:
    graph: true
    architectures:
      - arm64
      - amd64
    channels:
      - name: stable-4.22
        minVersion: "4.22.1"
      - name: eus-4.20
  additionalImages:
    # the base image
    # [plan] from your image set; needed by Pod default/p
    - name: quay.io/a/base:1
    # [plan] needed by Pod default/p
    - name: quay.io/m/web:1
    # for debugging
    # [plan] from your image set; nothing here was seen to need it
    - name: quay.io/z/tools:latest
  helm:
    local:
      - name: own
        path: own.tgz
# last reviewed in May
"#;
    assert_eq!(workspace.folder.read("out/imageset.yaml").split_once('\n').unwrap().1, expected);
}

#[test]
fn the_configuration_is_the_users_with_a_marked_line_for_what_only_they_know() {
    let git = |url: &str| application("a", json!({"repoURL": url, "path": "."}));
    let workspace =
        Workspace::with(&[git("https://bob:hunter2@gitlab.com/acme/web.git"), git("https://github.com/known/app")]);
    let own = "mode: audit # until June\nreachable: ['*.corp.example']\nrepositories: [{source: 'https://github.com/known', mirror: 'https://git.corp.example/k'}]\n";
    workspace.folder.write("own.yaml", own);
    workspace.folder.write("web/pod.yaml", pod("p", &["a:1"]).to_string());
    let sources = ["--repo", "https://gitlab.com/acme/web.git=web", "--repo", "https://github.com/known/app=web"];
    let summary = workspace
        .plan(&[&sources[..], &["-c", "own.yaml", "--registry-overrides", "ghcr.io=g.corp.example/p"]].concat())
        .exits(0);
    assert_has(&summary.json()["byHand"], &["https://gitlab.com/acme/web.git", "fill in"]);
    let rules = json!({"rules": [{"source": "ghcr.io", "mirror": "g.corp.example/p"}]});
    assert_eq!(
        workspace.config(),
        with(documents(own).remove(0), json!({"version": 1, "mirror": ROOT, "images": rules}))
    );
    let config = workspace.folder.read("out/config.yaml");
    assert_has(
        &config,
        &["# until June", "FILL IN", "  # - {source: \"https://gitlab.com/acme/web.git\", mirror: __FILL_IN__}"],
    );
    assert!(!(workspace.files().concat() + &summary.out).contains("hunter2"));

    let again = || workspace.plan(&[&sources[..], &["-c", "out/config.yaml"]].concat());
    workspace.folder.write("out/config.yaml", config.replace("# - {", "- {"));
    assert_has(again().exits(2).err, &["is a placeholder"]);
    workspace.folder.write(
        "out/config.yaml",
        config.replace("# - {", "- {").replace("__FILL_IN__", "https://git.corp.example/web.git"),
    );
    assert_has(workspace.plan(&sources).exits(2).err, &["config.yaml: it has been edited", "give it to -c"]);
    assert!(list(&again().exits(0).json()["byHand"]).iter().all(|it| text(&it["message"]).contains("has no commit")));
    assert!(!workspace.files().concat().contains("FILL IN"));
    assert_has(workspace.folder.read("out/extras.sh"), &["https://git.corp.example/web.git"]);
}

#[test]
fn it_writes_over_no_file_that_it_did_not_make() {
    for name in ["imageset.yaml", "config.yaml", "extras.sh"] {
        let workspace = Workspace::with(&[pod("p", &["a:1"])]);
        workspace.folder.write(&format!("out/{name}"), OWN_SET);
        assert_has(workspace.plan(&["--imageset", &format!("out/{name}")]).exits(2).err, &[name, "plan did not make"]);
        assert_eq!(std::fs::read_dir(workspace.folder.path("out")).unwrap().count(), 1);
        assert_eq!(workspace.folder.read(&format!("out/{name}")), OWN_SET);
    }
    let workspace = Workspace::with(&[pod("p", &["a:1"])]);
    std::fs::create_dir(workspace.folder.path("out")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", workspace.folder.path("out/config.yaml")).unwrap();
    assert_has(workspace.plan(&[]).exits(2).err, &["plan did not make"]);
}

#[test]
fn input_that_cannot_be_read_leaves_the_last_plan_as_it_is() {
    let workspace = Workspace::with(&[pod("p", &["a:1"])]);
    workspace.plan(&[]).leaves(&[]);
    let before = workspace.files();
    workspace.folder.write("in/all.yaml", pod("p", &["b:1"]).to_string());
    workspace.folder.write("in/broken.yaml", "kind: Pod\n  name: [");
    assert_has(workspace.plan(&[]).exits(2).err, &["broken.yaml:2", "nothing was written"]);
    assert_eq!(workspace.files(), before);
}

#[test]
fn the_summary_names_the_files_and_what_is_left() {
    let model = object(
        "serving.kserve.io/v1beta1",
        "InferenceService",
        "ai",
        "m",
        json!({"predictor": {"model": {"storageUri": "hf://acme/model"}}}),
    );
    let workspace = Workspace::with(&[model, pod("p", &["a:1", "b:$V"])]);
    let output = workspace.run(&["plan", "in", "--out", "out", "--mirror", ROOT]).exits(1);
    assert_has(
        output.out,
        &[
            "out/imageset.yaml  1 image, 0 packages",
            "By hand:\n  in/all.yaml:2",
            "hf://acme/model",
            "1 by hand, 1 unresolved",
        ],
    );
    assert_has(workspace.folder.read("out/extras.sh"), &["left to you, as `plan` has said: hf://acme/model"]);
    assert_has(workspace.run(&["plan", "in", "--out", "out"]).exits(2).err, &["give --mirror"]);
}

#[test]
fn an_edit_stays_protected_after_it_has_been_merged() {
    let workspace = Workspace::with(&[pod("p", &["a:1"])]);
    workspace.plan(&[]).leaves(&[]);
    workspace.folder.write("out/imageset.yaml", workspace.folder.read("out/imageset.yaml") + "archiveSize: 4\n");
    for _ in 0..2 {
        assert_has(workspace.plan(&[]).exits(2).err, &["imageset.yaml: it has been edited"]);
        workspace.plan(&["--imageset", "out/imageset.yaml"]).leaves(&[]);
    }
    assert_has(workspace.folder.read("out/imageset.yaml"), &["archiveSize: 4"]);
}

#[test]
fn values_that_no_render_has_used_are_named() {
    let workspace = Workspace::with(&[pod("p", &["a:1"])]);
    workspace.folder.write("in/values-prod.yaml", "image: quay.io/a/b:1");
    assert_has(workspace.plan(&[]).exits(0).err, &["in/values-prod.yaml: no render has used these values"]);
}

#[test]
fn a_login_in_the_users_set_stays_in_that_file_alone() {
    use std::os::unix::fs::PermissionsExt;

    let chart =
        application("a", json!({"repoURL": "https://charts.example", "chart": "web", "targetRevision": "1.0.0"}));
    let workspace = Workspace::with(&[chart]);
    let set = workspace.set(
        json!({"helm": {"repositories": [{"name": "r", "url": "https://bob:hunter2@charts.example", "charts": []}]}}),
    );
    let (plan, check) = (workspace.plan(&set), workspace.run(&["check", "in", "--imageset", "set.yaml"]));
    assert_has(&plan.err, &["keep it out of Git"]);
    assert_has(&check.out, &["extras.sh"]);
    let [image_set, config, extras] = workspace.files();
    assert!(
        image_set.contains("hunter2") && ![config, extras, plan.out, plan.err, check.out].concat().contains("hunter2")
    );
    assert_eq!(std::fs::metadata(workspace.folder.path("out/imageset.yaml")).unwrap().permissions().mode() & 0o077, 0);
}
