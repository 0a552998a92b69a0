//! `repoint --argocd` beside the real Argo CD, where things do not go as planned.

use super::programs::*;
use crate::support::objects::*;
use crate::support::*;

const ORIGINAL: &str = "mirrorgate.io/original";

fn settings(argo: &ArgoCd) -> Value {
    argo.cluster.get(&object("v1", "ConfigMap", "argocd", "argocd-cm", Value::Null))
}

fn commit_each(git: &GitServer, objects: &[(&str, Value)]) {
    for (name, object) in objects {
        git.folder.write(&format!("shop/{name}/all.json"), object.to_string());
    }
    git.commit("shop");
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn the_rule_is_taken_back_if_argo_cd_then_reports_errors_and_can_be_removed() {
    with_no_route_out(|| {
        let (argo, git) = (ArgoCd::start(), GitServer::start());
        commit_each(&git, &[("web", within("web", subscription("web", "redhat-operators")))]);
        let _webhook = argo.cluster.install(git.config());
        let shop = format!("{PUBLIC_GIT}/shop");
        argo.cluster
            .put_all(&[automated("web", &shop, "web", None), automated("broken-before", &shop, "absent", None)]);
        eventually("the first sync", || argo.application("web")["status"]["operationState"]["phase"] == "Succeeded");
        eventually("the error", || argo.application("broken-before")["status"]["conditions"].is_array());

        // As an Argo CD would that cannot parse the rule: it gets an expression that does not parse while the rule is there.
        let refuse_the_rule = || {
            let has_rule = settings(&argo)["data"].to_string().contains(ORIGINAL);
            let key = "resource.customizations.ignoreDifferences.Secret";
            let patch = json!({"data": {key: has_rule.then_some("jqPathExpressions: ['empty) |']")}});
            argo.cluster.request("merge", &Cluster::path(&settings(&argo)), Some(&patch)).accepted();
            std::thread::sleep(std::time::Duration::from_millis(50));
        };
        while_repeating(refuse_the_rule, || {
            let refused = argo.cluster.mirrorgate(&["repoint", "--argocd", "--apply"]).exits(1);
            assert_has(
                refused.out,
                &["failed     ConfigMap argocd/argocd-cm", "failed to create diff normalizer", "was taken back"],
            );
            eventually("the settings are as before", || settings(&argo)["data"].is_null());
            eventually("the error is gone", || argo.application("web")["status"]["sync"]["status"] == "OutOfSync");
        });

        // A fetch that fails only now is not the rule's fault.
        git.folder.write("flaky/empty/README", "");
        git.commit("flaky");
        argo.cluster.put(&automated("flaky", &format!("{PUBLIC_GIT}/flaky"), "empty", None));
        argo.await_synced("flaky");
        std::fs::remove_dir_all(git.folder.path("flaky")).unwrap();
        argo.cluster.mirrorgate(&["repoint", "--argocd", "--apply"]).exits(0);
        assert_has(&argo.application("flaky")["status"]["conditions"], &["Failed to load target state"]);
        argo.await_synced("web");
        argo.cluster.mirrorgate(&["repoint", "--argocd", "--remove", "--apply"]).exits(0);
        assert_eq!(settings(&argo)["data"], Value::Null);
        eventually("the drift is back", || argo.application("web")["status"]["sync"]["status"] == "OutOfSync");
    });
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn the_rule_copes_with_old_exported_and_forged_annotations_and_rounds_no_number() {
    with_no_route_out(|| {
        let (argo, git) = (ArgoCd::start(), GitServer::start());
        let values = |image: &str| json!({"repoURL": git.url, "helm": {"values": format!("image: {image}\n")}});
        let in_olm =
            |catalog, namespace| with(subscription("s", catalog), json!({"spec": {"sourceNamespace": namespace}}));
        let catalog = json!({"/spec/source": {"from": "redhat-operators", "to": RED_HAT}});
        let in_values = json!({"/spec/source/helm/values#/image": {"from": "quay.io/a/b:1", "to": mirrored("a/b:1")}});
        let granted = json!({"/spec/sourceRepos/0": {"from": "quay.io/a", "to": mirrored("a")}});
        let exported = annotated(subscription("s", RED_HAT), ORIGINAL, &catalog.to_string());
        let both = project("p", &["quay.io/a", &mirrored("a")]);
        let large = json!({"repoURL": git.url, "helm": {"valuesObject": {"id": 9_007_199_254_740_993_u64}}});
        // By name: what Git has, and what 0.2.0 has made of it, with which annotation.
        let cases = [
            ("plain", subscription("s", "redhat-operators"), subscription("s", RED_HAT), catalog.clone()),
            ("moved", in_olm("redhat-operators", "olm"), in_olm(RED_HAT, MARKETPLACE), catalog.clone()),
            ("exported", exported, subscription("s", RED_HAT), catalog.clone()),
            ("fixed-in-git", subscription("s", RED_HAT), subscription("s", RED_HAT), catalog),
            (
                "values",
                application("a", values("quay.io/a/b:1")),
                application("a", values(&mirrored("a/b:1"))),
                in_values,
            ),
            ("project", project("p", &["quay.io/a"]), both.clone(), granted.clone()),
            ("project-in-git", both.clone(), both, granted),
        ];
        let manifests = Vec::from_iter(cases.iter().map(|(name, sent, ..)| (*name, within(name, sent.clone()))));
        commit_each(&git, &[&manifests[..], &[("large", within("large", application("a", large.clone())))]].concat());
        let shop = format!("{}/shop", git.url);
        let sync = |name: &str| {
            let operation = json!({"operation": {"sync": {"syncOptions": ["CreateNamespace=true"]}}});
            argo.cluster.request("merge", &Cluster::path(&argo.application(name)), Some(&operation)).accepted();
            eventually("the sync", || is_idle(&argo.application(name)));
            argo.await_synced(name);
        };
        for (name, _, stored, originals) in &cases {
            // An automated sync would replace what is stored next.
            let by_hand = json!({"spec": {"syncPolicy": {"automated": null}}});
            argo.cluster.put(&with(automated(name, &shop, name, None), by_hand));
            sync(name);
            argo.cluster.put(&annotated(within(name, stored.clone()), ORIGINAL, &originals.to_string()));
        }
        let _webhook = argo.cluster.install(git.config());
        argo.cluster.put(&automated("large", &shop, "large", Some("RespectIgnoreDifferences=true")));
        argo.await_synced("large");

        argo.cluster.mirrorgate(&["repoint", "--argocd", "--apply"]).exits(0);
        ["plain", "exported", "fixed-in-git", "project", "project-in-git"]
            .iter()
            .for_each(|name| argo.await_synced(name));
        let warning = "though Argo CD has the rule: argocd/moved, argocd/values\n  Remedy: sync them";
        eventually(warning, || argo.cluster.mirrorgate(&["doctor"]).out.contains(warning));
        ["moved", "values"].into_iter().for_each(sync);

        let binding =
            json!({"roleRef": {"kind": "Role", "name": "r"}, "subjects": [{"kind": "User", "name": "alice"}]});
        let binding = with(object("rbac.authorization.k8s.io/v1", "RoleBinding", "forged", "b", Value::Null), binding);
        let with_password = application("a", json!({"repoURL": PUBLIC_GIT.replace("//", "//me:hunter2@")}));
        commit_each(&git, &[("forged", binding.clone()), ("password", within("password", with_password))]);
        argo.cluster.put_all(&["forged", "password"].map(|name| automated(name, &shop, name, None)));
        eventually("the RoleBinding", || {
            argo.refresh(&argo.application("forged"));
            argo.cluster.get(&binding)["kind"] == "RoleBinding"
        });
        let forgery = json!({"/subjects/0/name": {"from": "alice", "to": "bob"}}).to_string();
        argo.cluster.put(&annotated(
            with(binding.clone(), json!({"subjects": [{"kind": "User", "name": "bob"}]})),
            ORIGINAL,
            &forgery,
        ));
        eventually("the edit is healed", || argo.cluster.get(&binding)["subjects"][0]["name"] == "alice");
        eventually("doctor tells of the password", || {
            argo.refresh(&argo.application("password"));
            argo.cluster.mirrorgate(&["doctor"]).out.contains("has credentials in Git: argocd/password\n")
        });

        let changed = with(large, json!({"path": "new"}));
        commit_each(&git, &[("large", within("large", application("a", changed.clone())))]);
        argo.refresh(&argo.application("large"));
        let stored = || argo.cluster.get(&within("large", application("a", Value::Null)))["spec"]["source"].take();
        eventually("the commit", || stored()["path"] == "new");
        assert_eq!(stored(), changed);
    });
}
