//! `doctor` on the errors that the real Argo CD reports when it cannot fetch.

use std::process::Command;

use super::programs::*;
use crate::support::objects::*;
use crate::support::registry::{HTPASSWD, LOGIN, Registry};
use crate::support::web::WebServer;
use crate::support::*;

/// Over TLS and with a login. It holds the chart `mirror/acme/web` at 1.0.0.
fn registry_with_chart(pki: &Pki) -> Registry {
    let registry = Registry::start(|folder| {
        let tls =
            json!({"certificate": folder.write("tls.crt", &pki.certificate), "key": folder.write("tls.key", &pki.key)});
        json!({"http": {"tls": tls}, "auth": {"htpasswd": {"realm": "test", "path": folder.write("htpasswd", HTPASSWD)}}})
    });
    let folder = &registry.folder;
    folder.write("web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    folder.write("web/templates/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: from-chart}}");
    let helm = |args: &[&str]| execute(Command::new("helm").current_dir(folder.path("")).args(args), b"").exits(0);
    helm(&["package", "web"]);
    let (target, logins) = (format!("oci://{}/mirror/acme", registry.host), registry.auth_file("auth.json", LOGIN));
    helm(&[
        "push",
        "web-1.0.0.tgz",
        &target,
        "--ca-file",
        &folder.write("ca.crt", &pki.ca),
        "--registry-config",
        &logins,
    ]);
    registry
}

fn chart(name: &str, version: &str) -> Value {
    let source = json!({"path": null, "chart": "web", "targetRevision": version});
    with(automated(name, "quay.io/acme", "", None), json!({"spec": {"source": source}}))
}

fn doctors(argo: &ArgoCd, check: &str) -> Vec<Value> {
    let checks = argo.cluster.mirrorgate(&["doctor", "-ojson"]).json()["checks"].take();
    list(&checks).iter().filter(|it| it["check"] == check).cloned().collect()
}

/// Each object has to be named in a result that has these parts.
#[track_caller]
fn await_diagnoses(argo: &ArgoCd, expected: &[(&str, &str, &[&str])]) {
    eventually_empty("doctor names each cause", || {
        let results = doctors(argo, "argocd-applications");
        let faults = expected.iter().filter_map(|(name, status, parts)| {
            let is_about = |result: &&Value| {
                text(&result["message"]).split(':').next().unwrap().split([' ', ',']).any(|word| word == *name)
            };
            let result = results.iter().find(is_about).unwrap_or(&Value::Null);
            let said = format!("{}. {}", text(&result["message"]), text(&result["remedy"]));
            (result["status"] != *status || !parts.iter().all(|part| said.contains(part)))
                .then(|| format!("{name}: {said}"))
        });
        faults.collect()
    });
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn each_failed_fetch_gets_its_cause_and_remedy() {
    with_no_route_out(|| {
        let (argo, git) = (ArgoCd::start(), GitServer::start());
        let dependency =
            "dependencies: [{name: db, version: 1.0.0, repository: 'https://charts.public.example/stable'}]";
        for (path, content) in [
            ("umbrella/Chart.yaml", format!("apiVersion: v2\nname: umbrella\nversion: 1.0.0\n{dependency}\n")),
            (
                "umbrella-oci/Chart.yaml",
                format!("apiVersion: v2\nname: umbrella\nversion: 1.0.0\n{}\n", dependency.replace("https", "oci")),
            ),
            (
                "overlay/kustomization.yaml",
                "resources: ['https://git.public.example/acme/base.git//web?ref=v1']".into(),
            ),
            ("overlay-file/kustomization.yaml", "resources: ['https://files.public.example/web.yaml']".into()),
            ("typo/kustomization.yaml", "resources: [not-found.yaml]".into()),
            ("rejected/a.yaml", stream(&[within("rejected", subscription("a", "community-operators"))])),
        ] {
            git.folder.write(&format!("shop/{path}"), content);
        }
        git.commit("shop");
        let (shop, locked) = (format!("{PUBLIC_GIT}/shop"), WebServer::start(git.folder.path(""), "a:b"));
        argo.cluster.put(&automated("early", &shop, "typo", None));
        let _webhook = argo.cluster.install(git.config());
        let generator = json!({"git": {"repoURL": "https://gitlab.public.example/a/b", "revision": "main", "directories": [{"path": "*"}]}});
        let template = with(automated("{{path}}", &shop, "{{path}}", None), json!({"apiVersion": null, "kind": null}));
        argo.cluster.put_all(
            &["umbrella", "umbrella-oci", "overlay", "overlay-file", "typo", "rejected"]
                .map(|name| automated(name, &shop, name, None)),
        );
        argo.cluster.put_all(&[
            automated("unmapped", "https://me:hunter2@gitlab.public.example/a/b", ".", None),
            with(
                automated("retrying", &shop, "rejected", None),
                json!({"spec": {"syncPolicy": {"retry": {"limit": 20}}}}),
            ),
            automated("absent", &format!("{PUBLIC_GIT}/absent"), ".", None),
            automated("locked", &format!("{}/shop", locked.url), ".", None),
            automated("down", &format!("http://127.0.0.1:{}/shop", free_port()), ".", None),
            with(automated("no-branch", &shop, ".", None), json!({"spec": {"source": {"targetRevision": "v9"}}})),
            with(
                within("argocd", project("narrow", &["https://git.corp.test/own"])),
                json!({"spec": {"destinations": [{"server": "*", "namespace": "*"}]}}),
            ),
            with(automated("forbidden", &shop, ".", None), json!({"spec": {"project": "narrow"}})),
            object(
                "argoproj.io/v1alpha1",
                "ApplicationSet",
                "argocd",
                "set",
                json!({"generators": [generator], "template": template}),
            ),
        ]);
        await_diagnoses(
            &argo,
            &[
                ("early", "fail", &["stored while mirrorgate was away", "repoint --apply"]),
                ("umbrella", "fail", &["dependency in its Chart.yaml", "charts.public.example", "mirrorgate rewrite"]),
                ("umbrella-oci", "fail", &["dependency in its Chart.yaml", "mirrorgate rewrite"]),
                ("overlay", "fail", &["its kustomization fetches", "git.public.example", "mirrorgate rewrite"]),
                ("overlay-file", "fail", &["its kustomization fetches", "mirrorgate rewrite"]),
                ("typo", "warn", &["not-found.yaml", "correct what that message names"]),
                ("rejected", "fail", &["mirrorgate rejects", "community-operators"]),
                (
                    "unmapped",
                    "fail",
                    &["https://***@gitlab.public.example/a/b points outside", "add it to repositories"],
                ),
                ("retrying", "fail", &["mirrorgate rejects", "Retrying attempt"]),
                ("absent", "fail", &["lacks the repository"]),
                ("no-branch", "fail", &["lacks the repository", "v9"]),
                ("locked", "fail", &["refuses access"]),
                ("down", "fail", &["a server inside the gap cannot be reached"]),
                ("forbidden", "fail", &["AppProject does not permit"]),
                ("set", "fail", &["ApplicationSet set", "gitlab.public.example/a/b points outside"]),
            ],
        );
        assert!(!argo.cluster.mirrorgate(&["doctor"]).exits(1).out.contains("hunter2"));
    });
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn the_printed_secret_works_for_a_mirror_with_a_name_and_for_one_with_an_address() {
    with_no_route_out(|| {
        for (host, without_secret) in
            [("localhost", "refuses access"), ("127.0.0.1", "does not take the mirror for a registry")]
        {
            let (argo, pki) = (ArgoCd::start(), Pki::new());
            let registry = registry_with_chart(&pki);
            let _webhook =
                argo.cluster.install(json!({"mirror": format!("{}/mirror", registry.host.replace("127.0.0.1", host))}));
            argo.cluster.put(&chart("web", "1.0.0"));
            if host == "localhost" {
                await_diagnoses(&argo, &[("web", "fail", &["does not trust the server's CA", "argocd-tls-certs-cm"])]);
            }
            argo.folder.write(&format!("tls/{host}"), &pki.ca);
            argo.refresh(&argo.application("web"));
            await_diagnoses(&argo, &[("web", "fail", &[without_secret, "argocd-credentials"])]);

            let (user, password) = LOGIN.split_once(':').unwrap();
            let secrets = text(&doctors(&argo, "argocd-credentials")[0]["manifest"]).replacen("FILL-IN", user, 1);
            argo.cluster.kubectl(&["apply", "-f", "-"], &secrets.replace("FILL-IN", password)).exits(0);
            eventually("the chart is deployed", || {
                argo.refresh(&argo.application("web"));
                argo.list("/api/v1/namespaces/web/configmaps").len() == 1
            });
            assert_eq!(doctors(&argo, "argocd-credentials")[0]["status"], "pass");

            argo.cluster.put_all(&[chart("spelled", "v1.0.0"), chart("range", "2.*")]);
            await_diagnoses(
                &argo,
                &[
                    ("spelled", "fail", &["lacks the repository", "exactly as its tag"]),
                    ("range", "fail", &["lacks the"]),
                ],
            );
        }
    });
}
