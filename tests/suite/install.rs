//! What `manifests` prints, and the self-managed certificate.

mod carry_over;
mod namespaces;
mod port;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::objects::*;
use crate::support::*;

fn printed(flags: &[&str]) -> Vec<Value> {
    documents(&mirrorgate(&[&["manifests", "--mirror", ROOT], flags].concat(), "").exits(0).out)
}

#[test]
fn the_default_install_is_ordered_and_needs_no_crd() {
    let objects = printed(&[]);
    let kinds: Vec<&str> = objects.iter().map(|object| text(&object["kind"])).collect();
    assert_eq!(kinds[0], "Namespace");
    assert!(kinds.ends_with(&["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]));
    let is_built_in =
        |version: &str| ["v1", "apps/v1", "policy/v1"].contains(&version) || version.ends_with(".k8s.io/v1");
    assert!(objects.iter().all(|object| is_built_in(text(&object["apiVersion"]))));
    assert!(!json!(objects).to_string().contains("runAsUser"));
    for shared in ["default", "kube-system", "openshift", "openshift-gitops"] {
        assert_has(
            mirrorgate(&["manifests", "--mirror", ROOT, "-n", shared], "").exits(2).err,
            &["belongs to the cluster"],
        );
    }
    assert_has(mirrorgate(&["manifests"], "").exits(2).err, &["--mirror", "--image"]);
}

#[test]
fn only_an_install_that_heals_may_touch_the_pods_of_others() {
    let rules_for_pods = |config: Value| {
        let folder = Folder::new();
        let objects = printed(&["-c", &folder.write("config.yaml", config.to_string())]);
        let rules = list(&objects.iter().find(|object| object["kind"] == "ClusterRole").unwrap()["rules"]);
        let for_pods = rules.iter().filter(|rule| rule["resources"].to_string().contains("pods"));
        Value::from_iter(for_pods.map(|rule| json!([rule["resources"], rule["verbs"]])))
    };
    assert_eq!(rules_for_pods(json!({})), json!([[["pods"], ["list", "watch", "patch"]]]));
    for config in [json!({"images": {"heal": false}}), json!({"mode": "audit"}), json!({"modes": {"pods": "off"}})] {
        assert_eq!(rules_for_pods(config), json!([]));
    }
}

#[test]
fn permissions_are_narrow() {
    for (tls, expected) in [("self-managed", vec!["mirrorgate"]), ("service-ca", vec![]), ("cert-manager", vec![])] {
        let objects = printed(&["--tls", tls, "--mode", "audit"]);
        let rules = list(&objects.iter().find(|object| object["kind"] == "ClusterRole").unwrap()["rules"]);
        assert!(["*", "secrets"].iter().all(|word| !json!(rules).to_string().contains(word)));
        let writes = |rule: &&Value| {
            rule["resources"] != json!(["events"])
                && list(&rule["verbs"]).iter().any(|verb| !matches!(text(verb), "get" | "list" | "watch"))
        };
        assert_eq!(
            rules.iter().filter(writes).map(|rule| text(&rule["resourceNames"][0])).collect::<Vec<_>>(),
            expected
        );
        let role = objects.iter().find(|object| object["kind"] == "Role").unwrap();
        assert_eq!(role["rules"].to_string().contains("secrets"), tls == "self-managed");
    }
}

#[test]
fn failure_policies_follow_the_mode_and_pods_are_validated_only_on_request() {
    let policies = |flags: &[&str], kind: &str| {
        let configuration =
            printed(flags).into_iter().find(|object| object["kind"] == format!("{kind}WebhookConfiguration")).unwrap();
        let entries = list(&configuration["webhooks"]).iter();
        entries
            .map(|entry| {
                format!(" {} {} {};", text(&entry["name"]), text(&entry["failurePolicy"]), entry["timeoutSeconds"])
            })
            .collect::<String>()
    };
    assert_has(
        policies(&[], "Mutating"),
        &[
            " pods.mirrorgate.io Ignore 3",
            " subscriptions.mirrorgate.io Fail",
            " audit.applications.mirrorgate.io Ignore",
        ],
    );
    assert_has(
        policies(&["--mode=audit"], "Validating"),
        &[" subscriptions.mirrorgate.io Ignore", " enforce.subscriptions.mirrorgate.io Fail"],
    );
    assert!(!policies(&[], "Validating").contains("pods"));
    assert_has(policies(&["-c", "tests/fixtures/config-v1.yaml"], "Validating"), &[" pods.mirrorgate.io Ignore 3"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn replicas_share_one_certificate_and_keep_it_trusted() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    let webhooks = cluster.prepare(&config);
    let start = || {
        std::thread::scope(|scope| {
            [(); 3]
                .map(|()| scope.spawn(|| cluster.replica(&config, &["--tls-self-managed"]).ready()))
                .map(|own| own.join().unwrap())
        })
    };
    let secret = object("v1", "Secret", "mirrorgate", "mirrorgate-tls", Value::Null);
    let stored =
        |key: &str| String::from_utf8(STANDARD.decode(text(&cluster.get(&secret)["data"][key])).unwrap()).unwrap();
    let serves = |server: &Server, ca: &str| {
        let mut tls = rustls::ClientConnection::new(
            Pki { ca: ca.into(), ..Pki::new() }.tls("http/1.1", None).into(),
            "mirrorgate.mirrorgate.svc".try_into().unwrap(),
        );
        tls.as_mut().unwrap().complete_io(&mut server.tcp()).is_ok()
    };
    let is_rewriting =
        || cluster.dry_run(&pod("p", &["a"])).body["spec"]["containers"][0]["image"] == mirrored("library/a");

    let replicas = start();
    assert!(replicas.iter().all(|replica| serves(replica, &stored("ca.crt"))));
    assert_eq!(cluster.get(&secret)["metadata"]["ownerReferences"][0]["kind"], "ServiceAccount");
    for _wipes_the_bundle_the_second_time in 0..2 {
        cluster.register(webhooks.clone(), &replicas[0]);
        eventually("a trusted webhook", is_rewriting);
    }
    drop(replicas);

    // Format version 1, as left by a cluster that was off until after the certificate's end, or nearly.
    for days in [-5, 20] {
        let old = Pki::ending_in(days);
        cluster.put(&with(
            secret.clone(),
            json!({"stringData": {"tls.crt": old.certificate, "tls.key": old.key, "ca.crt": old.ca}}),
        ));
        let replicas = start();
        cluster.register(webhooks.clone(), &replicas[0]);
        eventually("a new certificate everywhere", || {
            assert!(days < 0 || is_rewriting(), "a call failed during the renewal");
            stored("tls.crt") != old.certificate && !replicas.iter().any(|replica| serves(replica, &old.ca))
        });
        assert_eq!(stored("ca.crt").contains(old.ca.trim()), days > 0);
        eventually("a trusted webhook", is_rewriting);
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_change_of_mode_applies_over_the_bundle_that_a_replica_has_set() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.prepare(&config);
    let _server = cluster.replica(&config, &["--tls-self-managed"]).ready();
    for flags in [&[][..], &["--server-side", "--force-conflicts"]] {
        for mode in ["--mode=enforce", "--mode=audit", "--mode=enforce"] {
            let wanted = printed(&[mode]).pop().unwrap();
            cluster.apply(&wanted, flags).exits(0);
            eventually("exactly the new entries, each with a bundle", || {
                let stored = cluster.get(&wanted)["webhooks"].take();
                let is_stored = |entry: &Value| {
                    list(&stored).iter().any(|own| {
                        with(own.clone(), entry.clone()) == *own && own["clientConfig"]["caBundle"].is_string()
                    })
                };
                list(&stored).len() == list(&wanted["webhooks"]).len()
                    && list(&wanted["webhooks"]).iter().all(is_stored)
            });
        }
    }
}
