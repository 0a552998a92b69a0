//! Where `repoint --argocd` writes, and what it keeps. No Argo CD runs here; `argocd::` has the tests with one.

use crate::support::objects::*;
use crate::support::*;

const KEY: &str = "resource.customizations.ignoreDifferences.all";
const OVERLAY: &str = "gitops.customArgoYaml";
const OPTIONS: &str = "argocd.argoproj.io/compare-options";

fn config_map(namespace: &str, data: Value) -> Value {
    with(object("v1", "ConfigMap", namespace, "argocd-cm", Value::Null), json!({"data": data}))
}

fn argo_cd(namespace: &str, spec: Value) -> Value {
    object("argoproj.io/v1beta1", "ArgoCD", namespace, namespace, spec)
}

fn cluster_with(objects: &[Value]) -> Cluster {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["Application"]);
    cluster.define_other("argoproj.io", "v1beta1", "ArgoCD", true);
    for object in objects {
        cluster.put_all(&[namespace(text(&object["metadata"]["namespace"])), object.clone()]);
    }
    cluster
}

fn repoint(cluster: &Cluster, flags: &[&str]) -> Output {
    cluster.mirrorgate(&[&["repoint", "--argocd"], flags].concat())
}

/// Each step is a pointer. Between two, the text is read as YAML. The rule is shown as "RULE".
fn setting(object: &Value, steps: &[&str]) -> Value {
    let mut value = object.pointer(steps[0]).cloned().unwrap_or_default();
    for step in &steps[1..] {
        value = documents(text(&value)).remove(0).pointer(step).cloned().unwrap_or_default();
    }
    for expression in value["jqPathExpressions"].as_array_mut().into_iter().flatten() {
        if text(expression).contains("mirrorgate.io/original") {
            *expression = "RULE".into();
        }
    }
    value
}

fn content(object: &Value) -> Value {
    json!([object["data"], object["spec"]])
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn the_rule_joins_what_is_there_and_leaves_no_trace_when_it_is_removed() {
    let in_data = &*format!("/data/{KEY}");
    let commented =
        "# Ours.\njsonPointers:\n  - /spec/replicas   # the autoscaler's\njqPathExpressions:\n  - .spec.a\n";
    let joint = "\"*/*\":\n  ignoreDifferences: |\n    jsonPointers:\n    - /a\n";
    let own = json!({"all": {"jqPathExpressions": [".a"]}, "resourceIdentifiers": [{"kind": "Secret"}]});
    let cases: [(Value, &[&str], Value); 9] = [
        (config_map("empty", Value::Null), &[in_data, ""], json!({"jqPathExpressions": ["RULE"]})),
        (
            config_map("commented", json!({KEY: commented, "oidc.config": "clientSecret: hunter2"})),
            &[in_data, ""],
            json!({"jsonPointers": ["/spec/replicas"], "jqPathExpressions": [".spec.a", "RULE"]}),
        ),
        (
            config_map("windows", json!({KEY: "managedFieldsManagers:\r\n- a # why\r\n"})),
            &[in_data, ""],
            json!({"managedFieldsManagers": ["a"], "jqPathExpressions": ["RULE"]}),
        ),
        (
            config_map("only-a-comment", json!({KEY: "# None yet.\n"})),
            &[in_data, ""],
            json!({"jqPathExpressions": ["RULE"]}),
        ),
        (
            config_map("joint", json!({"resource.customizations": joint})),
            &["/data/resource.customizations", "/*~1*/ignoreDifferences", ""],
            json!({"jsonPointers": ["/a"], "jqPathExpressions": ["RULE"]}),
        ),
        (argo_cd("bare", json!({})), &["/spec/resourceIgnoreDifferences/all"], json!({"jqPathExpressions": ["RULE"]})),
        (
            argo_cd("structured", json!({"resourceIgnoreDifferences": own})),
            &["/spec/resourceIgnoreDifferences/all"],
            json!({"jqPathExpressions": [".a", "RULE"]}),
        ),
        (
            argo_cd("extra", json!({"extraConfig": {KEY: commented}})),
            &[&format!("/spec/extraConfig/{KEY}"), ""],
            json!({"jsonPointers": ["/spec/replicas"], "jqPathExpressions": [".spec.a", "RULE"]}),
        ),
        (
            argo_cd("generated", json!({"server": {}})),
            &["/spec/resourceIgnoreDifferences/all"],
            json!({"jqPathExpressions": ["RULE"]}),
        ),
    ];
    let cluster = cluster_with(&cases.each_ref().map(|(object, ..)| object.clone()));
    let generated = cluster.put(&config_map("generated", json!({"a": "b"})));
    let assert_unchanged =
        || cases.iter().for_each(|(object, ..)| assert_eq!(content(&cluster.get(object)), content(object)));

    let plan = repoint(&cluster, &[]).exits(0).out;
    assert_has(
        &plan,
        &["planned    ArgoCD bare/bare", "9 to repoint, 0 skipped, 0 failed; nothing changes without --apply"],
    );
    assert!(!plan.contains("hunter2"), "{plan}");
    assert_unchanged();

    let applied = repoint(&cluster, &["--apply", "-ojson"]).exits(0);
    assert_has(&applied.err, &["the rule in bare was not tried, since it has no Application"]);
    for (object, steps, expected) in &cases {
        assert_eq!(setting(&cluster.get(object), steps), *expected, "{object}");
        let result =
            applied.results().into_iter().find(|it| it["namespace"] == object["metadata"]["namespace"]).unwrap();
        assert_eq!(setting(&documents(text(&result["manifest"]))[0], steps), *expected, "{result}");
        assert!(plan.contains(text(&result["manifest"])));
    }
    assert_has(&cluster.get(&cases[1].0)["data"][KEY], &["# Ours.", "# the autoscaler's"]);
    assert_eq!(cluster.get(&generated), generated);
    assert_has(repoint(&cluster, &["--apply"]).exits(0).out, &["0 repointed, 9 skipped"]);

    assert_has(repoint(&cluster, &["--remove", "--apply", "-n", "bare"]).exits(0).out, &["1 repointed, 0 skipped"]);
    assert_has(repoint(&cluster, &["--remove", "--apply"]).exits(0).out, &["8 repointed, 1 skipped"]);
    assert_unchanged();
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn patterns_operator_gets_the_rule_in_its_overlay_with_what_its_argo_cd_had() {
    let overlay = "# More memory.\ncontroller:\n  env: [{name: TOKEN, value: hunter2}]\n  enabled: yes\n";
    let settings = within("patterns-operator", patterns_config(json!({OVERLAY: overlay})));
    let of_tenant = within("a-tenant", patterns_config(json!({"a": "b"})));
    let own = json!({"resourceIdentifiers": [{"kind": "Secret"}]});
    let instance = argo_cd("vp-gitops", json!({"resourceIgnoreDifferences": own}));
    let cluster = cluster_with(&[settings.clone(), of_tenant.clone(), instance.clone()]);

    assert!(!repoint(&cluster, &["--apply"]).exits(0).out.contains("hunter2"));
    let in_overlay = |pointer| setting(&cluster.get(&settings), &[&format!("/data/{OVERLAY}"), pointer]);
    assert_eq!(in_overlay("/resourceIgnoreDifferences/all"), json!({"jqPathExpressions": ["RULE"]}));
    assert_eq!(in_overlay("/resourceIgnoreDifferences")["resourceIdentifiers"], own["resourceIdentifiers"]);
    assert_has(&cluster.get(&settings)["data"][OVERLAY], &["# More memory.", "enabled: yes"]);
    assert_eq!(
        setting(&cluster.get(&instance), &["/spec/resourceIgnoreDifferences/all"]),
        json!({"jqPathExpressions": ["RULE"]})
    );
    assert_eq!(content(&cluster.get(&of_tenant)), content(&of_tenant));

    repoint(&cluster, &["--remove", "--apply"]).exits(0);
    assert_eq!(content(&cluster.get(&instance)), content(&instance));
    assert!(!cluster.get(&settings)["data"].to_string().contains("mirrorgate.io/original"));
    assert!(text(&cluster.get(&settings)["data"][OVERLAY]).starts_with(overlay));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_setting_in_any_style_keeps_its_values_and_comments_there_and_back() {
    let cluster = cluster_with(&[]);
    let stored = || text(&cluster.get(&config_map("default", Value::Null))["data"][KEY]).to_owned();
    for (written, key, own) in [
        ("jqPathExpressions: [\".a\"] # why", "jqPathExpressions", vec![".a"]),
        ("{jsonPointers: [/a]} # why", "jqPathExpressions", vec![]),
        ("# why\njqPathExpressions: []\n", "jqPathExpressions", vec![]),
        ("jqPathExpressions: # why\n- >-\n  .a\n  | .b\n", "jqPathExpressions", vec![".a | .b"]),
        ("\u{feff}JQPathExpressions:\n    - .a   # why", "JQPathExpressions", vec![".a"]),
    ] {
        cluster.put(&config_map("default", json!({KEY: written})));
        let printed = repoint(&cluster, &["--apply", "-ojson"]).exits(0).results().remove(0);
        assert_eq!(documents(text(&printed["manifest"]))[0]["data"][KEY], stored());
        let expressions =
            || documents(&stored()).first().map(|setting| list(&setting[key]).to_vec()).unwrap_or_default();
        assert_eq!((&expressions()[..own.len()], expressions().len()), (list(&json!(own)), own.len() + 1), "{written}");
        repoint(&cluster, &["--remove", "--apply"]).exits(0);
        assert_eq!(expressions(), own, "{written}");
        assert_eq!(
            (stored().contains("# why"), stored().contains("/a")),
            (true, written.contains("/a")),
            "{}",
            stored()
        );
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_application_that_is_older_than_the_webhook_is_not_moved_by_the_way() {
    let cluster = Cluster::new();
    let early = annotated(acm("early", "redhat-operators"), OPTIONS, "IgnoreExtraneous,ServerSideDiff=true");
    cluster.put_all(&[
        config_map("default", Value::Null),
        in_state(red_hat_catalog(22), "TRANSIENT_FAILURE"),
        early.clone(),
    ]);
    let _server = cluster.install_example();
    let applied = repoint(&cluster, &["--apply"]).exits(1);
    assert_has(applied.err, &["1 Application got no refresh"]);
    assert_has(applied.out, &["repointed  ConfigMap", "any write would move it too"]);
    assert_eq!(cluster.get(&early)["spec"], early["spec"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_setting_that_cannot_be_read_is_left_and_no_argo_cd_is_an_error() {
    let cluster = cluster_with(&[]);
    assert_has(repoint(&cluster, &[]).exits(1).err, &["no ConfigMap argocd-cm and no ArgoCD"]);
    for (text, cause) in [
        ("jsonPointers:\n  - [/a\n", "line "),
        ("jqPathExpressions: .a", "is no list"),
        ("- /a", "is no map"),
        ("{jqPathExpressions: [], a: yes}", "write true or false there"),
    ] {
        let stored = cluster.put(&config_map("default", json!({KEY: text})));
        assert_has(
            repoint(&cluster, &["--apply"]).exits(1).out,
            &["failed     ConfigMap default/argocd-cm", KEY, cause],
        );
        assert_eq!(cluster.get(&stored), stored);
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn only_the_server_side_diff_that_the_webhook_has_added_is_removed() {
    let cluster = cluster_with(&[config_map("default", Value::Null)]);
    let sent = |name: &str| application(name, json!({"repoURL": "https://git.corp.example/a"}));
    // A field that a webhook adds has no owner.
    let add_as_webhook = |name: &str, options: &str| {
        let managed_fields = cluster.get(&sent(name))["metadata"]["managedFields"].take();
        cluster.put(&annotated(sent(name), OPTIONS, options));
        cluster.put(&with(sent(name), json!({"metadata": {"managedFields": managed_fields}})));
    };
    cluster.put(&sent("added"));
    add_as_webhook("added", "ServerSideDiff=true");
    cluster.apply(&annotated(sent("appended"), OPTIONS, "IgnoreExtraneous"), &[]).exits(0);
    add_as_webhook("appended", "IgnoreExtraneous,ServerSideDiff=true");
    cluster.apply(&annotated(sent("in-git"), OPTIONS, "IgnoreExtraneous,ServerSideDiff=true"), &[]).exits(0);
    cluster
        .apply(&annotated(sent("applied"), OPTIONS, "IgnoreExtraneous,ServerSideDiff=true"), &["--server-side"])
        .exits(0);
    cluster.put(&annotated(sent("by-hand"), OPTIONS, "IncludeMutationWebhook=true,ServerSideDiff=true"));
    cluster.put(&annotated(sent("alone"), OPTIONS, "ServerSideDiff=true"));
    let doctor = || cluster.mirrorgate(&["doctor", "-v", "--mirror", ROOT]).out;
    assert_has(
        doctor(),
        &[
            "warn [server-side-diff]",
            "to default/added, default/appended\n  Remedy: run\n    mirrorgate repoint --argocd --apply",
        ],
    );

    assert_has(repoint(&cluster, &["--apply"]).exits(0).out, &["3 repointed, 4 skipped", "its owner has set"]);
    for (name, expected) in [
        ("added", None),
        ("alone", Some("ServerSideDiff=true")),
        ("appended", Some("IgnoreExtraneous")),
        ("in-git", Some("IgnoreExtraneous,ServerSideDiff=true")),
        ("applied", Some("IgnoreExtraneous,ServerSideDiff=true")),
        ("by-hand", Some("IncludeMutationWebhook=true,ServerSideDiff=true")),
    ] {
        assert_eq!(cluster.get(&sent(name))["metadata"]["annotations"][OPTIONS].as_str(), expected, "{name}");
    }
    assert_has(doctor(), &["pass  server-side-diff"]);
}
