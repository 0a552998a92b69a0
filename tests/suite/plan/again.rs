//! A second plan loses nothing of the first.

use super::workspace::*;
use crate::support::objects::*;
use crate::support::*;

fn planned_with(flags: &[&str]) -> Workspace {
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/web:1"]), subscribed("lvms", json!({}))]);
    workspace.set(json!({"additionalImages": [{"name": "quay.io/a/tools:1"}]}));
    let set = |more: Value| with(documents(&workspace.folder.read("set.yaml")).remove(0), more).to_string();
    workspace.folder.write("size.yaml", set(json!({"archiveSize": 4, "mirror": {"additionalImages": []}})));
    let packages = json!([{"catalog": INDEX, "packages": [{"name": "mine"}]}]);
    workspace.folder.write("packages.yaml", set(json!({"mirror": {"additionalImages": [], "operators": packages}})));
    workspace.folder.write("own.yaml", "reachable: [a.example, b.example]\n");
    workspace.folder.write("other.yaml", "reachable: [a.example]\n");
    workspace.plan(flags).leaves(&[]);
    workspace
}

#[test]
fn a_run_without_what_the_last_one_merged_is_refused() {
    let cases: [(&[&str], &[&str], &str); 8] = [
        (&["-c", "own.yaml"], &[], "reachable: a.example"),
        (&["-c", "own.yaml"], &["-c", "other.yaml"], "reachable: b.example"),
        (&["-c", "own.yaml", "--mode", "audit"], &["-c", "own.yaml"], "mode"),
        (&["--registry-overrides", "ghcr.io=g.example/p"], &[], "images.rules: ghcr.io"),
        (&["--imageset", "set.yaml"], &[], "mirror.additionalImages: quay.io/a/tools:1"),
        (&["--imageset", "set.yaml"], &["--imageset", "size.yaml"], "quay.io/a/tools:1"),
        (&["--imageset", "size.yaml"], &[], "archiveSize"),
        (&["--imageset", "packages.yaml"], &[], "mirror.operators"),
    ];
    for (first, second, lost) in cases {
        let workspace = planned_with(first);
        let before = workspace.files();
        assert_has(workspace.plan(second).exits(2).err, &[lost, "plan wrote nothing"]);
        assert_eq!(workspace.files(), before);
        workspace.plan(first).leaves(&[]);
        assert_eq!(workspace.files(), before);
        workspace.plan(&["-c", "out/config.yaml", "--imageset", "out/imageset.yaml"]).leaves(&[]);
        assert_eq!(workspace.files(), before);
        workspace.plan(second).exits(2);
    }
}

#[test]
fn what_the_user_takes_out_of_their_own_file_goes() {
    let flags = ["-c", "own.yaml", "--imageset", "set.yaml"];
    let workspace = planned_with(&flags);
    workspace.folder.write("own.yaml", "reachable: [a.example]\n");
    workspace.set(json!({}));
    workspace.plan(&flags).leaves(&[]);
    assert_eq!(workspace.config()["reachable"], json!(["a.example"]));
    assert_eq!(workspace.mirror()["additionalImages"], json!([{"name": "quay.io/a/web:1"}]));
}

#[test]
fn an_entry_that_is_no_longer_needed_stays_and_says_so() {
    for flags in [&[][..], &["--imageset", "packages.yaml"]] {
        let workspace = planned_with(flags);
        workspace.folder.write("in/all.yaml", pod("p", &["quay.io/a/web:2"]).to_string());
        let plan = workspace.plan(flags).exits(0).json();
        assert_eq!(plan["images"], json!(["quay.io/a/web:1", "quay.io/a/web:2"]));
        assert_has(&plan["packages"], &["lvms"]);
        let files = workspace.files();
        assert_has(&files[0], &["nothing here needs it any more\n    - name: quay.io/a/web:1"]);
        workspace.plan(flags).leaves(&[]);
        assert_eq!(workspace.files(), files);
    }
}

#[test]
fn an_edit_that_is_made_while_plan_runs_is_kept() {
    let workspace = planned_with(&[]);
    let (pipe, edit) = (workspace.folder.path("pipe"), "# my edit\n");
    execute(std::process::Command::new("mkfifo").arg(&pipe), b"").exits(0);
    for name in ["out/config.yaml", "out/imageset.yaml"] {
        let output = std::thread::scope(|scope| {
            scope.spawn(|| {
                // This returns once plan has come to its manifests.
                let mut pipe = std::fs::File::create(&pipe).unwrap();
                workspace.folder.write(name, workspace.folder.read(name) + edit);
                std::io::Write::write_all(&mut pipe, pod("q", &["quay.io/a/b:1"]).to_string().as_bytes()).unwrap();
            });
            workspace.plan(&["pipe", "-c", "out/config.yaml", "--imageset", "out/imageset.yaml"])
        });
        assert_has(output.exits(2).err, &[name, "has changed while plan ran"]);
        assert!(workspace.folder.read(name).ends_with(edit));
    }
}

#[test]
fn a_folder_of_an_earlier_release_opens() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/web:2"])]);
    for name in ["imageset.yaml", "config.yaml", "extras.sh"] {
        workspace
            .folder
            .write(&format!("out/{name}"), std::fs::read(format!("tests/fixtures/plan-v1/{name}")).unwrap());
    }
    workspace.folder.write("own.yaml", "reachable: [a.example]\n");
    let set = workspace.set(json!({"additionalImages": [{"name": "quay.io/a/tools:1"}]}));
    assert_has(workspace.plan(&set).exits(2).err, &["reachable: a.example"]);
    assert_has(workspace.plan(&["-c", "own.yaml"]).exits(2).err, &["quay.io/a/tools:1"]);
    let plan = workspace.plan(&[&set[..], &["-c", "own.yaml"]].concat()).exits(0).json();
    assert_eq!(plan["images"], json!(["quay.io/a/tools:1", "quay.io/a/web:1", "quay.io/a/web:2"]));
}

#[test]
fn what_an_earlier_plan_has_carried_is_still_found_where_it_lies() {
    let images = ["ghcr.io/acme/web:1", "quay.io/acme/web:1", "registry.vendor.example/v/app:1"];
    let workspace = Workspace::with(&[pod("p", &images)]);
    workspace.plan(&[]).leaves(&[]);
    let first = workspace.config();
    assert_eq!((list(&first["images"]["rules"]).len(), list(&first["outside"]).len()), (1, 1));
    workspace.folder.write("in/all.yaml", pod("p", &["nginx:1"]).to_string());
    workspace.plan(&[]).leaves(&[]);
    assert_eq!(workspace.config(), first);
}

#[test]
fn no_repository_at_a_private_address_is_carried() {
    let git = |host: &str| application("a", json!({"repoURL": format!("https://{host}/a.git"), "path": "."}));
    let workspace = Workspace::with(&[git("10.0.0.7"), git("git.corp.internal"), pod("p", &["registry:5000/a:1"])]);
    let summary = workspace.plan(&[]).json();
    assert_has(&summary["byHand"], &["10.0.0.7", "git.corp.internal", "registry:5000"]);
    assert_eq!((&summary["images"], &summary["repositories"]), (&json!([]), &json!([])));
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_name_that_a_chart_draws_at_random_does_not_change_the_plan() {
    let workspace = Workspace::with(&[]);
    workspace.folder.write("in/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    workspace.folder.write("in/web/templates/a.yaml", pod("a{{ randAlpha 9 }}", &["quay.io/a/b:1"]).to_string());
    let [first, second] = [(); 2].map(|()| {
        workspace.plan(&[]).leaves(&[]);
        workspace.files()
    });
    assert_eq!(first, second);
    assert_has(&first[0], &["needed by Pod in web/templates/a.yaml"]);
}

#[test]
fn the_charts_that_a_plan_once_listed_go_and_the_users_own_stay() {
    let workspace = Workspace::with(&[pod("p", &["quay.io/a/b:1"])]);
    let earlier = "\
kind: ImageSetConfiguration
mirror:
  helm:
    repositories:
      - name: charts-acme-io
        url: https://charts.acme.io
        charts:
          # [plan] needed by Application a
          - {name: web, version: 1.0.0}
          - {name: mine, version: 2.0.0}
";
    workspace.folder.write("earlier.yaml", earlier);
    workspace.plan(&["--imageset", "earlier.yaml"]).leaves(&[]);
    assert_eq!(workspace.mirror()["helm"]["repositories"][0]["charts"], json!([{"name": "mine", "version": "2.0.0"}]));
}
