//! Each of `doctor`'s checks, passing and failing.

use base64::Engine;

use crate::support::objects::*;
use crate::support::*;

fn secret(namespace: &str, name: &str, data: Value) -> Value {
    with(object("v1", "Secret", namespace, name, Value::Null), json!({"stringData": data}))
}

fn pull_secret(host: &str) -> Value {
    secret(
        "openshift-config",
        "pull-secret",
        json!({".dockerconfigjson": json!({"auths": {host: {"auth": "c2VjcmV0"}}}).to_string()}),
    )
}

fn allowing(registry: &str) -> Value {
    openshift("Image", "cluster", json!({"registrySources": {"allowedRegistries": [registry]}}))
}

fn ready_replicas(count: u32) -> Value {
    with(
        object("apps/v1", "Deployment", "mirrorgate", "mirrorgate", Value::Null),
        json!({"status": {"replicas": 2, "readyReplicas": count}}),
    )
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn every_check_passes_on_a_sound_cluster_and_names_its_own_fault() {
    let cluster = Cluster::new();
    let expect = |flags: &[&str], check: &str, status: &str, part: &str| {
        let output = cluster.mirrorgate(&[&["doctor", "-o", "json"], flags].concat());
        let is_expected =
            |own: &Value| own["check"] == check && own["status"] == status && own.to_string().contains(part);
        assert!(
            list(&output.json()["checks"]).iter().any(|own| is_expected(own) && own["remedy"].is_string()),
            "{check}: {}",
            output.out
        );
        assert!((status == "warn" || output.code == 1) && !output.out.contains("c2VjcmV0"));
    };
    expect(&["--mirror", ROOT], "webhook-configurations", "fail", "not installed");
    expect(&["--mirror", ROOT], "mirror-root", "warn", "no mirror set confirms");

    let credentials =
        labelled(secret("default", "mirror", json!({"url": ROOT})), "argocd.argoproj.io/secret-type", "repo-creds");
    cluster.put_all(&[
        namespace("openshift-config"),
        pull_secret("quay.example:443"),
        allowing("quay.example:443"),
        credentials.clone(),
    ]);
    cluster.put_all(&[red_hat_catalog(22), tag_mirror("t", "quay.io/a", &mirrored("a")), project("default", &["*"])]);
    let server = cluster.install_example();
    let set_ready = |count| {
        cluster
            .request("merge", &(Cluster::path(&ready_replicas(count)) + "/status"), Some(&ready_replicas(count)))
            .accepted()
    };
    set_ready(2);
    let child = annotated(tracked(acm("child", "redhat-operators"), "hub"), "argocd.argoproj.io/sync-wave", "5");
    let health = |value: &str| patterns_config(json!({"gitops.applicationHealthCheckEnabled": value}));
    cluster.put_all(&[
        with(acm("hub", "own"), json!({"status": {"sync": {"status": "Synced"}}})),
        child,
        health("true"),
        subscription("s", "redhat-operators"),
    ]);
    let sound = cluster.mirrorgate(&["doctor"]).exits(0).out;
    let end =
        "29 pass, 0 warn, 0 fail (-v lists every check and object)\nReady. What the mirror holds was not checked.\n";
    assert!(sound.ends_with(end), "{sound}");

    let doctor_without = |hidden: &str, flags: &[&str]| {
        let resources = cluster.kubectl(&["api-resources", "-oname"], "").exits(0).out;
        let names = resources.lines().map(|name| name.split('.').next().unwrap()).filter(|name| *name != hidden);
        let absent = ["applicationsets", "installplans", "pods/proxy"];
        let rule = json!({"apiGroups": ["*"], "verbs": ["*"], "resources": Vec::from_iter(names.chain(absent))});
        let role = object("rbac.authorization.k8s.io/v1", "ClusterRole", "", hidden, Value::Null);
        cluster.put(&with(role, json!({"rules": [rule]})));
        let account = format!("no-{hidden}");
        cluster.put(&object("v1", "ServiceAccount", "default", &account, Value::Null));
        let (role, subject) = (format!("--clusterrole={hidden}"), format!("--serviceaccount=default:{account}"));
        let binding = ["create", "clusterrolebinding", hidden, &role, &subject, "--dry-run=client", "-ojson"];
        cluster.put(&cluster.kubectl(&binding, "").exits(0).json());
        mirrorgate(&[&["doctor", "--kubeconfig", &cluster.kubeconfig_of("default", &account)], flags].concat(), "")
    };
    for (hidden, unchecked) in [
        ("secrets", "argocd-credentials,ca-bundle,certificate,pull-secret"),
        ("patterns", "argocd-drift,facts,patterns"),
    ] {
        let blind = doctor_without(hidden, &[]).exits(1);
        assert_has(
            blind.out + &blind.err,
            &[" 0 fail ", "Not fully checked", &format!("--accept-unchecked {unchecked}\n")],
        );
        doctor_without(hidden, &["--accept-unchecked", unchecked.split_once(',').unwrap().1]).exits(1);
        doctor_without(hidden, &["--accept-unchecked", unchecked]).exits(0);
    }

    expect(&["--mirror", "quay.example:443"], "mirror-root", "fail", "set mirror to quay.example:443/mirror");
    expect(&["--mode", "audit"], "webhook-configurations", "fail", "has failurePolicy");
    let stored = object("v1", "ConfigMap", "mirrorgate", "mirrorgate", Value::Null);
    let file = text(&cluster.get(&stored)["data"]["config.yaml"]).to_owned();
    let store = |file: String| cluster.put(&with(stored.clone(), json!({"data": {"config.yaml": file}})));
    store(format!("{file}previousMirrors: [old.example/m]\n"));
    expect(&[], "configuration-loaded", "warn", "have not yet loaded");
    store(format!("# A comment changes no setting.\n{file}"));
    assert_has(cluster.mirrorgate(&["doctor", "-v"]).out, &["pass  configuration-loaded"]);
    assert_has(cluster.mirrorgate(&["doctor", "-ohtml"]).exits(0).out, &["<h1>Ready</h1>", "test: 29 pass"]);
    let forbidding = |source: &str| {
        let mut set = digest_mirror("never", source, &mirrored("a"));
        set["spec"]["imageDigestMirrors"][0]["mirrorSourcePolicy"] = "NeverContactSource".into();
        set
    };
    for (fault, check, status, part) in [
        (
            in_state(catalog("own", "a.example/b"), "TRANSIENT_FAILURE"),
            "catalogs-reachable",
            "fail",
            "openshift-marketplace/own",
        ),
        (in_state(red_hat_catalog(22), "CONNECTING"), "default-catalog", "fail", "not READY"),
        (subscription("stranded", "cs-redhat-operator-index-v4-20"), "catalogs-in-use", "fail", "default/stranded"),
        (digest_mirror("d", "quay.io/a/b", &mirrored("a/b")), "tag-mirrors", "warn", "quay.io/a/b hides quay.io/a"),
        (forbidding("quay.io/a"), "mirror-set-conflicts", "fail", "both allow and forbid quay.io/a"),
        (pull_secret("quay.example"), "pull-secret", "fail", "add quay.example:443"),
        (allowing("quay.example"), "allowed-registries", "fail", "is not the same"),
        (
            with(acm("hub", "own"), json!({"status": {"sync": {"status": "OutOfSync"}}})),
            "argocd-drift",
            "warn",
            "default/hub",
        ),
        (project("default", &["https://git.corp.example/*"]), "projects-permit-mirror", "fail", "default refuses"),
        (with(credentials, json!({"stringData": {"url": "quay.io"}})), "argocd-credentials", "warn", ROOT),
        (health("false"), "sync-waves", "warn", "default/child"),
    ] {
        cluster.put(&fault);
        expect(&[], check, status, part);
    }

    drop(server);
    set_ready(0);
    expect(&[], "replicas", "fail", "0 of 2");
    expect(&[], "configuration-loaded", "warn", "not checked");
    assert_has(cluster.mirrorgate(&["doctor", "-ohtml"]).exits(1).out, &["<h1>Not ready</h1>", "1 fail</a>: 0 of 2"]);
    expect(&[], "webhook-answers", "fail", "connection refused");
    for (days, check, status, part) in [
        (100, "ca-bundle", "fail", "does not trust"),
        (5, "certificate", "warn", "ends in"),
        (-1, "certificate", "fail", "expired"),
    ] {
        let encoded = base64::engine::general_purpose::STANDARD.encode(Pki::ending_in(days).certificate);
        let stored = object("v1", "Secret", "mirrorgate", "mirrorgate-tls", Value::Null);
        cluster.put(&with(stored, json!({"data": {"tls.crt": encoded}})));
        expect(&[], check, status, part);
    }

    let deployment = Cluster::path(&ready_replicas(0));
    cluster.request("merge", &deployment, Some(&json!({"spec": {"replicas": 0}}))).accepted();
    expect(&[], "replicas", "fail", "oc -n mirrorgate scale deployment/mirrorgate --replicas=2");
    let settings = object("v1", "ConfigMap", "mirrorgate", "mirrorgate", Value::Null);
    cluster.put(&with(settings, json!({"data": {"config.yaml": "miror: a"}})));
    for command in [&["doctor"][..], &["manifests", "--cluster"]] {
        assert_has(cluster.mirrorgate(command).exits(2).err, &["miror", "oc -n mirrorgate edit configmap mirrorgate"]);
    }
    expect(&["-c", "examples/config.yaml"], "configuration-loaded", "fail", "miror");
}
