//! `mirrorgate function`, by itself and under the real kustomize and kubectl.

use std::path::Path;
use std::process::Command;

use crate::support::objects::*;
use crate::support::*;

fn list_of(items: &[Value], data: Value) -> Value {
    json!({
        "apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items,
        "functionConfig": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": data},
    })
}

fn example_settings() -> Value {
    json!({"config": "examples/config.yaml", "from": "examples/cluster-resources"})
}

fn build(program: &[&str], folder: &str) -> Output {
    let own = Path::new(command().get_program()).parent().unwrap().display().to_string();
    let mut kustomize = Command::new(program[0]);
    kustomize.env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap())).args(&program[1..]);
    execute(kustomize.args(["--enable-alpha-plugins", "--enable-exec", folder]), b"")
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn kustomize_builds_the_example_with_mirrored_names() {
    let built = documents(&build(&["kustomize", "build"], "examples/function").exits(0).out);
    assert_eq!(built.len(), 2);
    assert_eq!(built[1]["spec"]["containers"][0]["image"], mirrored("library/nginx:1.27"));
    assert_eq!(built[0]["spec"]["source"], "cs-redhat-operator-index-v4-22");
    assert!(built.iter().all(|object| object["metadata"]["annotations"].is_null()));
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_denied_catalog_fails_the_build_and_names_its_object() {
    let folder = Folder::new();
    let example = |name: &str| std::fs::read_to_string(format!("examples/function/{name}")).unwrap();
    folder.write("kustomization.yaml", example("kustomization.yaml"));
    folder.write("shop.yaml", example("shop.yaml").replace("redhat-operators", "community-operators"));
    // A path counts from the kustomization's folder.
    folder.write("mirrorgate.yaml", example("mirrorgate.yaml") + "  from: facts\n");
    std::os::unix::fs::symlink(std::fs::canonicalize("examples/cluster-resources").unwrap(), folder.path("facts"))
        .unwrap();
    let failed = build(&["kustomize", "build"], &folder.path("")).exits(1);
    assert_has(failed.err, &["denied: Subscription shop/amq-streams: community-operators"]);
    assert_eq!(failed.out, "");
}

#[test]
fn results_name_their_item_in_yaml_and_in_json() {
    let denied = within("shop", subscription("s", "community-operators"));
    let sent = list_of(&[pod("before", &["a:1"]), denied, pod("after", &["b:1"])], example_settings());
    for input in [serde_saphyr::to_string(&sent).unwrap(), format!("{sent:#}"), sent.to_string()] {
        let output = mirrorgate(&["function"], &input).exits(1);
        let answered = documents(&output.out).remove(0);
        assert_eq!(answered["items"][2]["spec"]["containers"][0]["image"], mirrored("library/b:1"));
        assert_eq!(answered["functionConfig"], sent["functionConfig"]);
        let [result] = list(&answered["results"]) else { panic!("{answered}") };
        assert_eq!(result["severity"], "error");
        assert_eq!(
            result["resourceRef"],
            json!({"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription", "name": "s", "namespace": "shop"})
        );
        assert_has(&result["message"], &["community-operators"]);
    }
}

#[test]
fn the_results_of_an_earlier_function_stay() {
    let sent = list_of(&[subscription("s", "community-operators")], example_settings());
    let sent = with(sent, json!({"results": [{"message": "earlier", "severity": "info"}], "then": "more"}));
    for input in [serde_saphyr::to_string(&sent).unwrap(), format!("{sent:#}"), sent.to_string()] {
        let answered = documents(&mirrorgate(&["function"], &input).exits(1).out).remove(0);
        assert_eq!(
            Vec::from_iter(list(&answered["results"]).iter().map(|result| &result["severity"])),
            ["info", "error"]
        );
    }
}

#[test]
fn nothing_but_the_reference_changes() {
    let sent = "\
apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1 # a comment
  kind: Pod
  metadata:
    name: p
    annotations:
      internal.config.kubernetes.io/index: '0'
  spec: {containers: [{name: c, image: quay.io/b}], volumes: [{name: v, secret: {defaultMode: 0644}}]}
";
    let answered = mirrorgate(&["function", "--mirror", ROOT], sent).exits(0);
    assert_eq!(answered.out, sent.replace("quay.io/b", &mirrored("b")));
    let empty = list_of(&[], example_settings());
    assert_eq!(documents(&mirrorgate(&["function"], &empty.to_string()).exits(0).out)[0]["items"], json!([]));
}

#[test]
fn what_is_uncovered_is_a_warning_and_flags_beat_the_data() {
    let script = with(
        object("v1", "ConfigMap", "shop", "c", Value::Null),
        json!({"data": {"run": "curl https://get.helm.sh/a.tgz"}}),
    );
    let sent = list_of(&[pod("p", &["a:1"]), script], json!({"mirror": "other.example/m"}));
    let answered = documents(&mirrorgate(&["function", "--mirror", ROOT], &sent.to_string()).exits(0).out).remove(0);
    assert_eq!(answered["items"][0]["spec"]["containers"][0]["image"], mirrored("library/a:1"));
    assert_has(&answered["results"], &["warning", "1 reference uncovered"]);
}

#[test]
fn a_mistake_in_the_input_is_refused_with_its_remedy() {
    let with_data = |data: Value| list_of(&[], data).to_string();
    for (input, cause) in [
        (String::new(), "not one ResourceList"),
        (pod("p", &["a:1"]).to_string(), "use `mirrorgate rewrite -`"),
        ("kind: [".into(), "not valid YAML"),
        (json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}).to_string(), "has no items"),
        (with_data(json!({"miror": ROOT})), "unknown field `miror`"),
        (with_data(json!({"clusterVersion": 4.2})), "write it in quotes"),
        (with_data(json!({"clusterVersion": "four"})), "data.clusterVersion: write a version"),
        (with_data(json!({"mirror": "bob:hunter2@a.example/m"})), "credentials"),
        (with_data(json!("bob:hunter2@a.example/m")), "data is no map"),
        (with(list_of(&[], json!({})), json!({"functionConfig": {"spec": {}}})).to_string(), "under `data`"),
    ] {
        let refused = mirrorgate(&["function"], &input).exits(2);
        assert!(refused.out.is_empty() && !refused.err.contains("hunter2"), "{}", refused.err);
        assert_has(refused.err, &[cause]);
    }
}
