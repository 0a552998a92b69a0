//! The rules for catalogs, Applications and the kinds around them, through the webhook.

use crate::support::objects::*;
use crate::support::*;

const OPTIONS: &str = "argocd.argoproj.io/compare-options";
const CATALOG_NAME: &str = "olm.operatorframework.io/metadata.name";

#[test]
fn the_cluster_version_is_the_latest_completed_one() {
    let history = json!([{"state": "Partial", "version": "4.22.1"}, {"state": "Completed", "version": "4.21.9"}]);
    let version = with(openshift("ClusterVersion", "version", json!({})), json!({"status": {"history": history}}));
    let server = Server::with_facts(json!({}), &[version, red_hat_catalog(21), red_hat_catalog(22)], &[]);
    assert_eq!(
        server.create(&subscription("s", "redhat-operators"))["spec"]["source"],
        "cs-redhat-operator-index-v4-21"
    );
}

#[test]
fn only_a_new_or_changed_reference_is_rejected() {
    let server = Server::example(&[]);
    let dead = subscription("s", "community-operators");
    assert!(server.admit(&update(&dead, &labelled(dead.clone(), "a", "b"))).is_ok());
    assert!(server.admit(&update(&subscription("s", RED_HAT), &dead)).is_err());
    let deleting = with(dead.clone(), json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
    assert!(server.admit(&update(&subscription("s", RED_HAT), &deleting)).is_ok());
    let unreplaced = server.ask("/validate", &review(&subscription("s", "redhat-operators")));
    assert_has(&unreplaced["status"]["message"], &["was not replaced", RED_HAT]);
    let foreign = with(dead, json!({"apiVersion": "messaging.knative.dev/v1"}));
    assert_eq!(server.create(&foreign), foreign);
}

#[test]
fn a_missing_source_namespace_is_supplied() {
    let sent = with(subscription("s", "redhat-operators"), json!({"spec": {"sourceNamespace": null}}));
    assert_eq!(Server::example(&[]).create(&sent)["spec"], subscription("s", RED_HAT)["spec"]);
}

#[test]
fn a_new_subscription_prefers_the_counterpart_that_has_its_package() {
    let second = catalog("extra", &mirrored("extra/redhat-operator-index:v4.22"));
    let facts = [red_hat_catalog(22), second, package("a", RED_HAT), package("b", "extra")];
    let server = Server::with_facts(json!({}), &facts, &[]);
    assert_eq!(server.create(&subscription("a", "redhat-operators"))["spec"]["source"], RED_HAT);
    assert_eq!(server.create(&subscription("b", "redhat-operators"))["spec"]["source"], "extra");
    assert_has(server.warnings(&subscription("c", "redhat-operators")), &["has no package c"]);
    assert_has(
        server.warnings(&with(subscription("a", RED_HAT), json!({"spec": {"channel": "fast"}}))),
        &["no channel fast"],
    );
}

#[test]
fn repositories_keep_their_form_whatever_their_spelling() {
    let server = Server::example(&[]);
    for (url, chart, expected) in [
        ("ghcr.io/charts", Some("web"), mirrored("charts")),
        ("oci://ghcr.io/a/b", None, format!("oci://{ROOT}/a/b")),
        ("https://charts.validatedpatterns.io/", Some("acm"), mirrored("validatedpatterns")),
        ("https://GitHub.com/ValidatedPatterns/Shop/", None, "https://git.corp.example/vp/Shop".into()),
        ("git@github.com:validatedpatterns/shop.git", None, "https://git.corp.example/vp/shop.git".into()),
        ("ssh://git@github.com/validatedpatterns/shop", None, "https://git.corp.example/vp/shop".into()),
        (
            "https://github.com/validatedpatterns-sandbox/a",
            None,
            "https://github.com/validatedpatterns-sandbox/a".into(),
        ),
    ] {
        let stored = server.create(&application("a", json!({"repoURL": url, "chart": chart})));
        assert_eq!(stored["spec"]["source"]["repoURL"], expected);
    }
    assert_has(
        server.warnings(&application("a", json!({"repoURL": "https://gitlab.com/a/b"}))),
        &["add it to repositories"],
    );
    assert_eq!(server.warnings(&application("a", json!({"repoURL": "https://git.corp.example/a"}))), "");
}

#[test]
fn every_source_and_value_of_an_application_is_mapped() {
    let build = |git: &str, catalog: &str, image: &str, kustomized: &str| {
        let helm = json!({
            "parameters": [{"name": "a.source", "value": catalog}, {"name": "a.note", "value": "redhat-operators"}],
            "valuesObject": {"deep": [{"catalog": catalog, "sidecarImage": image, "url": git}], "image": "short"},
            "values": format!("# kept\nimage: '{image}' # too\n"),
        });
        let source = json!({"repoURL": git, "helm": helm, "kustomize": {"images": [kustomized]}});
        let more = json!({
            "spec": {"sources": [source], "sourceHydrator": {"drySource": {"repoURL": git}}},
            "operation": {"sync": {"source": source}},
        });
        with(application("a", source), more)
    };
    let sent = build("https://github.com/validatedpatterns/a", "redhat-operators", "quay.io/a/b:1", "nginx:1");
    let expected =
        build("https://git.corp.example/vp/a", RED_HAT, &mirrored("a/b:1"), &format!("nginx={ROOT}/library/nginx:1"));
    let stored = Server::example(&[]).create(&sent);
    assert_eq!((&stored["spec"], &stored["operation"]), (&expected["spec"], &expected["operation"]));
}

#[test]
fn a_catalog_in_helm_values_is_judged_only_for_this_cluster() {
    let server = Server::example(&[]);
    assert!(server.admit(&review(&acm("a", "community-operators"))).is_err());
    let elsewhere = with(acm("a", "redhat-operators"), json!({"spec": {"destination": {"name": "spoke"}}}));
    assert_eq!(server.create(&elsewhere)["spec"]["source"]["helm"], elsewhere["spec"]["source"]["helm"]);
}

#[test]
fn how_argo_cd_compares_is_never_touched() {
    for config in [json!({}), json!({"applications": {"serverSideDiff": true}})] {
        let server = Server::with_facts(config, &[], &[]);
        let inside = application("a", json!({"repoURL": mirrored("charts"), "chart": "web"}));
        for options in [None, Some("IgnoreExtraneous"), Some("ServerSideDiff=true"), Some("ServerSideDiff=false")] {
            let with_options = |sent: Value| options.iter().fold(sent, |sent, it| annotated(sent, OPTIONS, it));
            assert_eq!(server.create(&with_options(inside.clone())), with_options(inside.clone()));
            let rewritten = server.create(&with_options(acm("a", "own")));
            assert_eq!(rewritten["spec"]["source"]["repoURL"], mirrored("validatedpatterns"));
            assert_eq!(rewritten["metadata"]["annotations"][OPTIONS].as_str(), options);
        }
    }
}

#[test]
fn a_file_that_sets_the_diff_still_opens_with_a_warning() {
    let folder = Folder::new();
    let file = folder.write("config.yaml", "mirror: m.example/m\napplications:\n  serverSideDiff: no\n");
    let explained = mirrorgate(&["explain", "nginx", "-c", &file], "").exits(0);
    assert_has(explained.out, &["m.example/m/library/nginx"]);
    assert_has(explained.err, &["config.yaml:3: applications.serverSideDiff has no effect", "remove it"]);
}

#[test]
fn credentials_reach_no_warning_annotation_log_or_report() {
    for mode in ["enforce", "audit"] {
        let server = Server::example(&["--mode", mode]);
        for url in
            ["https://bob:hunter2@github.com/validatedpatterns/a", "https://hunter2@gitlab.com/a/b?token=hunter2"]
        {
            let sent = application("a", json!({"repoURL": url}));
            let response = server.ask("/mutate", &review(&sent));
            let said =
                format!("{response}{}{}", patched(&sent, &response)["metadata"], check(&sent.to_string(), &[]).out);
            assert!(said.contains("***@") && !said.contains("hunter2"), "{said}");
        }
        server.await_log("gitlab.com");
        assert!(!server.log().contains("hunter2"));
    }
}

/// `POINTER: OLD -> NEW` for each value that differs.
fn changed_strings(pointer: &str, old: &Value, new: &Value) -> Vec<String> {
    let within = |key: &dyn std::fmt::Display, old, new| changed_strings(&format!("{pointer}/{key}"), old, new);
    match new {
        _ if old == new => Vec::new(),
        Value::Object(map) => map.iter().flat_map(|(key, new)| within(key, &old[key], new)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, new)| within(&index, &old[index], new)).collect()
        }
        _ => vec![format!("{pointer}: {} -> {}", text(old), text(new))],
    }
}

#[test]
fn audit_reports_exactly_what_enforce_would_do() {
    let server = Server::example(&["--mode", "audit", "--log-format", "json"]);
    let enforcing = Server::example(&[]);
    for sent in [pod("p", &["a:1"]), subscription("s", "redhat-operators"), acm("a", "redhat-operators")] {
        assert_eq!(server.create(&sent), sent);
        let mut changes = changed_strings("", &sent["spec"], &enforcing.create(&sent)["spec"]);
        let warnings = server.ask("/mutate", &review(&sent))["warnings"].take();
        let mut foretold = Vec::from_iter(
            list(&warnings).iter().filter_map(|warning| text(warning).strip_prefix("mirrorgate: would rewrite /spec")),
        );
        changes.sort();
        foretold.sort();
        assert!(!changes.is_empty(), "enforce left {sent} alone");
        assert_eq!(foretold, changes, "{warnings}");
        assert_eq!(server.ask("/mutate", &review(&sent))["auditAnnotations"]["action"], "would-patch");
        assert_eq!(server.ask("/validate", &review(&sent)), json!({"uid": "test", "allowed": true}));
    }
    let dead = subscription("dead", "community-operators");
    let reason = enforcing.admit(&review(&dead)).unwrap_err();
    assert_eq!(server.warnings(&dead), format!("mirrorgate: would reject {reason}"));
    assert_eq!(server.metric("requests_total", &["would-reject"]), 1.0);
    server.await_log(
        r#""action":"would-reject","mode":"audit","kind":"Subscription","namespace":"default","name":"dead""#,
    );
}

#[test]
fn a_namespace_label_beats_the_kinds_mode_which_beats_the_global_one() {
    let facts = ["enforce", "audit", "off"].map(|mode| labelled(namespace(mode), "mirrorgate.io/mode", mode));
    let config = json!({"mode": "audit", "modes": {"pods": "enforce", "appProjects": "off"}});
    let server = Server::with_facts(config, &facts, &[]);
    let is_changed =
        |namespace, sent: Value| server.create(&within(namespace, sent.clone())) != within(namespace, sent);
    let sent = [pod("p", &["a:1"]), acm("a", "own"), project("p", &["quay.io/a"])];
    for (namespace, expected) in [
        ("default", [true, false, false]),
        ("enforce", [true, true, false]),
        ("audit", [false, false, false]),
        ("off", [false, false, false]),
    ] {
        assert_eq!(sent.clone().map(|sent| is_changed(namespace, sent)), expected, "{namespace}");
    }
}

#[test]
fn a_project_says_of_the_mirror_what_it_said_of_the_source() {
    let entries = [
        "quay.io/validatedpatterns",
        "https://github.com/validatedpatterns/*",
        "!https://github.com/validatedpatterns/x",
    ];
    let stored = Server::example(&[]).create(&project("default", &entries));
    let added = [&mirrored("validatedpatterns"), "https://git.corp.example/vp/*", "!https://git.corp.example/vp/x"];
    assert_eq!(stored["spec"]["sourceRepos"], json!([entries, added].concat()));

    let warnings = |config, project| Server::with_facts(config, &[project], &[]).warnings(&acm("a", "own"));
    assert_has(warnings(json!({}), project("default", &entries[..1])), &["AppProject default does not permit"]);
    assert_eq!(warnings(json!({}), stored), "");
    assert_has(warnings(json!({"mirror": "10.0.0.1:5000/m"}), project("default", &["*"])), &["enableOCI"]);
}

#[test]
fn an_application_sets_generators_are_mapped_and_its_template_is_not() {
    let build = |url: &str| {
        let git = json!({"git": {"repoURL": url}});
        let generators = json!([git, {"matrix": {"generators": [git, {"merge": {"generators": [git]}}]}}]);
        json!({"generators": generators, "template": acm("a", "redhat-operators")})
    };
    let sent = object(
        "argoproj.io/v1alpha1",
        "ApplicationSet",
        "default",
        "s",
        build("https://github.com/validatedpatterns/a"),
    );
    assert_eq!(Server::example(&[]).create(&sent)["spec"], build("https://git.corp.example/vp/a"));
}

#[test]
fn a_rolling_template_takes_no_image_out_of_a_namespaces_signature_policy() {
    let policy = within("shop", openshift("ImagePolicy", "signed", json!({"scopes": ["quay.io/acme"]})));
    let helm = json!({"parameters": [{"name": "a.image", "value": "quay.io/acme/a:1"}, {"name": "b.image", "value": "{{b}}"}]});
    let template = json!({"spec": {"destination": {"namespace": "{{namespace}}"}, "source": {"helm": helm}}});
    let generators = json!([{"list": {"elements": [{"namespace": "shop", "b": "quay.io/acme/b:1"}]}}]);
    let spec = json!({"strategy": {"type": "RollingSync"}, "generators": generators, "template": template});
    let sent = object("argoproj.io/v1alpha1", "ApplicationSet", "default", "s", spec);
    assert_eq!(Server::with_facts(json!({}), &[], &[]).create(&sent)["spec"].to_string().matches(ROOT).count(), 2);
    assert_eq!(Server::with_facts(json!({}), &[policy], &[]).create(&sent), sent);
}

#[test]
fn a_cluster_extension_follows_the_catalog_table() {
    let server = Server::example(&[]);
    let by_label = |name: &str| extension("e", json!({"matchLabels": {CATALOG_NAME: name}}));
    let by_expression = |operator: &str, name: &str| {
        extension("e", json!({"matchExpressions": [{"key": CATALOG_NAME, "operator": operator, "values": [name]}]}))
    };
    let (default, counterpart) = ("openshift-redhat-operators", "cc-redhat-operator-index-v4-22");
    assert_eq!(server.create(&by_label(default))["spec"], by_label(counterpart)["spec"]);
    assert_eq!(server.create(&by_expression("In", default))["spec"], by_expression("In", counterpart)["spec"]);
    assert_eq!(server.create(&by_expression("NotIn", default)), by_expression("NotIn", default));
    assert_has(server.admit(&review(&by_label("openshift-community-operators"))).unwrap_err(), &[counterpart]);
}

#[test]
fn a_catalogs_image_moves_only_on_request_and_never_by_a_mirror_set() {
    let (sent, set) = (catalog("own", "quay.io/a/index:1"), tag_mirror("t", "quay.io/a", "other.example/a"));
    assert_eq!(Server::example(&[]).create(&sent), sent);
    let server = Server::with_facts(json!({"catalogs": {"rewriteImages": true}}), &[set], &[]);
    assert_eq!(server.create(&sent)["spec"]["image"], mirrored("a/index:1"));
    assert_eq!(server.create(&stock_catalog()), stock_catalog());
}

#[test]
fn patterns_operator_gets_its_inputs_fixed_and_its_outputs_left() {
    let server = Server::example(&[]);
    let expected = json!({"gitops.catalogSource": RED_HAT, "gitea.helmRepoUrl": mirrored("validatedpatterns")});
    assert_eq!(server.create(&patterns_config(Value::Null))["data"], expected);
    let other = with(
        patterns_config(json!({"gitops.catalogSource": "redhat-operators"})),
        json!({"metadata": {"name": "other"}}),
    );
    assert_eq!(server.create(&other), other);
    let spec = &server.create(&pattern())["spec"];
    assert_eq!(spec["gitSpec"]["targetRepo"], "https://git.corp.example/vp/shop");
    assert_eq!(spec["multiSourceConfig"]["helmRepoUrl"], mirrored("validatedpatterns"));

    let writer =
        json!({"request": {"userInfo": {"username": "system:serviceaccount:a:patterns-operator-controller-manager"}}});
    let gitops = with(review(&subscription("openshift-gitops-operator", "redhat-operators")), writer);
    assert_has(server.admit(&gitops).unwrap_err(), &["gitops.catalogSource", RED_HAT]);
    let owner = json!({"apiVersion": "gitops.hybrid-cloud-patterns.io/v1alpha1", "kind": "Pattern", "name": "shop"});
    let root = with(acm("root", "own"), json!({"metadata": {"ownerReferences": [owner]}}));
    assert_eq!(server.create(&root)["spec"], root["spec"]);
}
