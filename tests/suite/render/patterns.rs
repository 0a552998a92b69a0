//! Validated Patterns. The stand-in for the clustergroup chart prints the values that it gets.

use super::repository::*;
use crate::support::objects::object;
use crate::support::*;

const PATTERN_CHARTS: &str = "--repo=https://charts.validatedpatterns.io=../charts";

fn pattern(tag: &str) -> Repository {
    let repo = Repository::new();
    repo.chart("../charts/clustergroup", "0.9.3", tag);
    repo.write("values-global.yaml", "global: {pattern: shop}\nmain: {clusterGroupName: hub}");
    repo.write("values-hub.yaml", "clusterGroup: {name: hub}");
    repo
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_value_files_count_in_the_operators_order() {
    let repo = pattern("{{ .Values.last }}");
    let global = "global: {pattern: shop, extraValueFiles: [/extra.yaml]}\nmain: {clusterGroupName: hub}\nlast: global";
    repo.write("values-global.yaml", global);
    repo.write(
        "values-hub.yaml",
        "clusterGroup: {name: hub, sharedValueFiles: ['/{{ $.Values.global.clusterPlatform | lower }}.yaml']}",
    );
    let files = ["values-AWS", "values-AWS-4.22", "values-AWS-hub", "values-4.22-hub", "values-east", "extra", "aws"];
    for file in files {
        repo.write(&format!("{file}.yaml"), format!("last: {file}"));
        let flags = [PATTERN_CHARTS, "--cluster-platform=AWS", "--cluster-domain=apps.east.corp.example"];
        repo.render(&flags).deploys(&[&format!("clustergroup:{file}")]);
    }
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn each_managed_group_is_rendered_once_and_an_unused_one_is_named() {
    let repo = pattern("{{ .Values.clusterGroup.name }}-{{ .Values.global.localClusterName }}-{{ .Values.own }}");
    let groups = "managedClusterGroups: [{name: region, helmOverrides: [{name: own, value: override}]}]";
    repo.write("values-hub.yaml", format!("clusterGroup: {{name: hub, {groups}}}"));
    repo.write(
        "values-region.yaml",
        "clusterGroup: {name: region, managedClusterGroups: {a: {name: store}, b: {name: hub}}}",
    );
    repo.write("values-store.yaml", "clusterGroup: {name: store}\nown: file")
        .write("values-spare.yaml", "clusterGroup: {name: spare}");
    let inner = application("shop-region", json!({"path": "{{ `{{ lookup }}` }}"}));
    let templates = json!({"object-templates": [{"objectDefinition": inner}]});
    repo.write(
        "../charts/clustergroup/templates/policy.yaml",
        object("policy.open-cluster-management.io/v1", "ConfigurationPolicy", "a", "b", templates),
    );
    let images =
        ["clustergroup:hub-cluster-", "clustergroup:region-cluster-override", "clustergroup:store-cluster-file"];
    let output = repo.render(&[PATTERN_CHARTS]).deploys(&images);
    assert_eq!(output.row("shop-store")["file"], "./values-store.yaml");
    assert_has(&output.json()["skipped"], &["values-spare.yaml", "another cluster group"]);
    // No Pattern has now made the Application in the policy.
    let output = repo.render(&[PATTERN_CHARTS, "values-spare.yaml"]).lacks(&["has placeholders"]);
    assert_eq!(output.images(), ["clustergroup:spare-cluster-"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_older_layout_and_variants_are_found() {
    let repo = Repository::new();
    repo.chart(
        "common/clustergroup",
        "0.8.0",
        "{{ .Values.tag }}-{{ .Values.global.vpNewFolderDir }}-{{ .Values.extra }}",
    );
    repo.write("values-global.yaml", "main: {variant: small, extraParameters: [{name: extra, value: set}]}");
    repo.write("variants/small/values-small.yaml", "clusterGroup: {name: small}\ntag: small");
    repo.render(&[]).deploys(&["clustergroup:small-true-set"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_pattern_object_takes_the_place_of_the_install() {
    let repo = pattern("{{ .Values.global.pattern }}");
    let spec = json!({"clusterGroupName": "hub", "gitSpec": {"targetRepo": URL}});
    repo.write("pattern.yaml", object("gitops.hybrid-cloud-patterns.io/v1alpha1", "Pattern", "patterns", "own", spec));
    repo.render(&[PATTERN_CHARTS]).deploys(&["clustergroup:own"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn what_a_pattern_lacks_is_said_and_the_assumed_install_is_never_denied() {
    let repo = pattern("1");
    repo.git(&["remote", "set-url", "origin", "https://me:hunter2@git.example/shop.git"]);
    let output = repo
        .render(&[])
        .lacks(&["clustergroup 0.9.* is not here; give --fetch, or --repo https://charts.validatedpatterns.io/=DIR"]);
    assert_eq!(output.row("shop")["from"], URL);
    let facts = std::fs::canonicalize("examples/cluster-resources").unwrap();
    let output = repo.render(&[PATTERN_CHARTS, "--from", facts.to_str().unwrap()]).deploys(&["clustergroup:1"]);
    assert_eq!(output.row("patterns-operator")["outcome"], "uncovered");
    repo.git(&["remote", "remove", "origin"]);
    std::fs::remove_file(repo.path("values-hub.yaml")).unwrap();
    assert_has(repo.render(&[PATTERN_CHARTS]).lacks(&["has no values-hub.yaml"]).err, &["has no origin"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn two_patterns_in_one_checkout_each_have_their_own_values() {
    let repo = Repository::new();
    repo.chart("../charts/clustergroup", "0.9.3", "{{ .Values.tag }}");
    for name in ["a", "b"] {
        repo.write(&format!("{name}/values-global.yaml"), json!({"main": {"git": {"repoURL": URL}}}));
        repo.write(&format!("{name}/values-hub.yaml"), json!({"clusterGroup": {"name": "hub"}, "tag": name}));
    }
    repo.render(&[PATTERN_CHARTS]).deploys(&["clustergroup:a", "clustergroup:b"]);
}
