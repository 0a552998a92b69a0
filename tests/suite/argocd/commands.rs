//! What people do with the `argocd` command, with the webhook up and with it down.

use super::programs::*;
use crate::support::objects::*;
use crate::support::*;

fn git_with(files: &[(&str, Value)]) -> GitServer {
    let git = GitServer::start();
    for (folder, object) in files {
        git.folder.write(&format!("shop/{folder}/all.json"), object.to_string());
    }
    git.commit("shop");
    git
}

fn config_map(name: &str) -> Value {
    with(object("v1", "ConfigMap", "", name, Value::Null), json!({"data": {"a": "1"}}))
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn applications_are_created_and_a_removed_source_takes_its_mirror_along() {
    with_no_route_out(|| {
        let (mut argo, git) = (ArgoCd::start(), git_with(&[("web", config_map("web"))]));
        let (argocd, _webhook) = (argo.command_line(), argo.cluster.install(git.config()));
        let (outside, inside) = (format!("{PUBLIC_GIT}/shop"), format!("{}/shop", git.url));
        let create = |name: &str, url: &str, more: &[&str]| {
            argocd(&[&["app", "create", name, "--repo", url, "--path=web", "--dest-name=in-cluster"], more].concat())
        };
        assert_has(create("a", &outside, &[]).err, &["repository not accessible"]);
        create("a", &outside, &["--validate=false"]).exits(0);
        assert_eq!(argo.application("a")["spec"]["source"]["repoURL"], inside);
        assert_has(create("a", &outside, &["--validate=false"]).err, &["existing application spec is different"]);
        create("a", &outside, &["--validate=false", "--upsert"]).exits(0);
        assert_has(create("b", &inside, &[]).exits(0).out, &["created"]);
        assert_has(create("b", &inside, &[]).exits(0).out, &["unchanged"]);

        let (denied, own) = (format!("!{PUBLIC_GIT}/secret"), "https://git.corp.test/own");
        argocd(&["proj", "create", "tenant", "-d", "*,*", "-s", &outside, "-s", &denied, "-s", own]).exits(0);
        let sources = || argo.cluster.get(&within("argocd", project("tenant", &[])))["spec"]["sourceRepos"].take();
        assert_eq!(sources(), json!([outside, denied, own, inside, format!("!{}/secret", git.url)]));
        argocd(&["proj", "remove-source", "tenant", &denied]).exits(0);
        assert_eq!(sources(), json!([outside, own, inside]));
        argocd(&["proj", "remove-source", "tenant", &outside]).exits(0);
        assert_eq!(sources(), json!([own]));
        argo.cluster.put(&with(automated("c", &outside, "web", None), json!({"spec": {"project": "tenant"}})));
        eventually("the refusal", || {
            text(&argo.application("c")["status"]["conditions"][0]["message"]).contains("not permitted")
        });
    });
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn argo_cd_restores_mirrorgate_and_goes_on_while_that_is_down() {
    with_no_route_out(|| {
        let replicas =
            within("mirrorgate", workload("apps/v1", "Deployment", "replicas", &[&mirrored("mirrorgate:1")]));
        let (mut argo, git) = (ArgoCd::start(), git_with(&[("install", replicas.clone()), ("web", config_map("web"))]));
        let (argocd, webhook) = (argo.command_line(), argo.cluster.install(git.config()));
        let shop = format!("{PUBLIC_GIT}/shop");
        let by_hand = with(automated("web", &shop, "web", None), json!({"spec": {"syncPolicy": {"automated": null}}}));
        argo.cluster.put_all(&[automated("mirrorgate", &shop, "install", None), by_hand]);
        argo.await_synced("mirrorgate");

        drop(webhook);
        argo.cluster.delete(&replicas);
        eventually("the Deployment is back", || argo.cluster.get(&replicas)["kind"] == "Deployment");
        argocd(&["app", "set", "mirrorgate", "--sync-policy", "none"]).exits(0);
        argocd(&["app", "get", "web", "--refresh"]).exits(0);
        argocd(&["app", "sync", "web"]).exits(0);
        assert_eq!(argo.cluster.get(&within("web", config_map("web")))["data"]["a"], "1");
        assert_has(
            argocd(&["app", "set", "web", "--repo", &shop, "--validate=false"]).err,
            &["failed calling webhook"],
        );
        argocd(&["app", "delete", "web", "--yes", "--propagation-policy=background"]).exits(0);
        eventually("the Application is gone", || argo.application("web")["code"] == 404);
    });
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn a_rolling_sync_that_cannot_finish_comes_to_rest() {
    with_no_route_out(|| {
        let (argo, git) = (ArgoCd::start(), git_with(&[("broken", config_map("Not_A_Name"))]));
        git.folder.write("shop/chart/Chart.yaml", "{apiVersion: v2, name: broken, version: 1.0.0}");
        git.folder.write("shop/chart/templates/all.yaml", config_map("Not_A_Name").to_string());
        git.folder.write("shop/hidden/params.json", json!({"url": format!("{PUBLIC_GIT}/shop")}).to_string());
        git.commit("shop");
        let _webhook = argo.cluster.install(git.config());
        let shop = format!("{PUBLIC_GIT}/shop");
        let set = |name: &str, generator: &Value, source: Value| {
            let generated = labelled(automated(name, "", "broken", None), "step", "first");
            let template = with(generated, json!({"apiVersion": null, "kind": null, "spec": {"source": source}}));
            let step = json!({"matchExpressions": [{"key": "step", "operator": "In", "values": ["first"]}]});
            let strategy = json!({"type": "RollingSync", "rollingSync": {"steps": [step]}});
            let spec = json!({"generators": [generator], "strategy": strategy, "template": template});
            with(
                object("argoproj.io/v1alpha1", "ApplicationSet", "argocd", name, spec),
                json!({"spec": {"template": {"spec": {"syncPolicy": {"automated": null}}}}}),
            )
        };
        let by_list =
            json!({"list": {"elements": [{"repo": "shop", "url": shop, "tag": "1", "image": "quay.io/acme/web:1"}]}});
        let parameters = json!([{"name": "a.image", "value": "quay.io/acme/web:{{tag}}"}, {"name": "b.image", "value": "{{image}}"}]);
        let helm =
            json!({"parameters": parameters, "values": "image: quay.io/acme/web:{{tag}}\nsource: redhat-operators\n"});
        let resting = [
            set("inside", &by_list, json!({"repoURL": format!("{}/shop", git.url)})),
            set("literal", &by_list, json!({"repoURL": shop})),
            set("in-path", &by_list, json!({"repoURL": format!("{PUBLIC_GIT}/{{{{repo}}}}")})),
            set("from-list", &by_list, json!({"repoURL": "{{url}}"})),
            set("in-values", &by_list, json!({"repoURL": shop, "path": "chart", "helm": helm})),
        ];
        argo.cluster.put_all(&resting);
        let names = resting.map(|set| text(&set["metadata"]["name"]).to_owned());
        let triggers = |name: &str| {
            argo.folder
                .read("applicationset-controller.log")
                .matches(&format!("triggering sync for application: {name},"))
                .count()
        };
        eventually_empty("each step has been tried", || {
            let has_failed = |name: &&String| {
                argo.application(name)["status"]["operationState"]["message"].to_string().contains("Not_A_Name")
            };
            names.iter().filter(|name| !has_failed(name)).cloned().collect()
        });
        for name in &names {
            assert_eq!(
                argo.application(name)["metadata"]["annotations"]["mirrorgate.io/original"],
                Value::Null,
                "{name}"
            );
        }

        // The webhook cannot see this URL in the set. Its loop shows that the others have had time for one.
        let by_file = json!({"git": {"repoURL": shop, "revision": "main", "files": [{"path": "hidden/*.json"}]}});
        argo.cluster.put(&set("from-file", &by_file, json!({"repoURL": "{{url}}"})));
        // In steps, so that a busy machine fails the test only if the loop stands still.
        for count in [20, 40, 60, 80] {
            eventually("the loop", || triggers("from-file") > count);
        }
        // Argo CD 3.1 syncs a step that is OutOfSync again and again, whatever it names. There, only the check of
        // the annotations above says anything.
        let as_when_connected = 1..20 + 2 * triggers("inside");
        for name in &names {
            assert!(
                as_when_connected.contains(&triggers(name)),
                "{name}: {}, not {as_when_connected:?}",
                triggers(name)
            );
        }
        let warning = format!("so sync again and again: argocd/from-file ({shop} -> {}/shop)\n  Remedy", git.url);
        assert_has(argo.cluster.mirrorgate(&["doctor"]).out, &[&warning]);
    });
}
