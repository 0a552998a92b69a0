//! No namespace but mirrorgate's own is printed, and so none is labelled or deleted.

use std::process::Command;

use crate::support::objects::*;
use crate::support::*;

fn namespaces_in(yaml: &str) -> Vec<Value> {
    let namespaces = documents(yaml).into_iter().filter(|object| object["kind"] == "Namespace");
    namespaces.map(|namespace| namespace["metadata"]["name"].clone()).collect()
}

#[test]
fn only_its_own_namespace_is_printed() {
    for (name, expected) in [("mirrorgate", vec!["mirrorgate"]), ("tools", vec![]), ("mirrorgate-tests", vec![])] {
        let args = ["manifests", "--mirror", ROOT, "--monitoring"];
        let by_flag = mirrorgate(&[&args[..], &["-n", name]].concat(), "");
        let by_variable = execute(command().args(args).env("MIRRORGATE_NAMESPACE", name), b"");
        for printed in [by_flag.exits(0), by_variable.exits(0)] {
            assert_eq!(namespaces_in(&printed.out), expected);
            assert_eq!(printed.err.contains("is not created, labelled or deleted"), expected.is_empty());
        }
    }
}

#[test]
#[ignore = "needs kubectl; scripts/test runs it"]
fn an_overlay_cannot_turn_the_bases_namespace_into_the_users() {
    let folder = Folder::new();
    execute(Command::new("cp").args(["-r", "manifests/kustomize", &folder.path("base")]), b"").exits(0);
    let built = |namespace: &str| {
        folder.write("kustomization.yaml", format!("resources: [base]\nnamespace: {namespace}\n"));
        execute(Command::new("kubectl").args(["kustomize", &folder.path("")]), b"")
    };
    assert_eq!(namespaces_in(&built("mirrorgate").exits(0).out), ["mirrorgate"]);
    let refused = built("tools").exits(1);
    assert!(refused.out.is_empty() && refused.err.contains("found multiple possible referrals"));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn uninstalling_leaves_a_namespace_that_an_earlier_release_labelled() {
    let cluster = Cluster::bare(&[]);
    let shop = labelled(namespace("shop"), "app.kubernetes.io/name", "mirrorgate");
    let before = cluster.put(&labelled(shop.clone(), "pod-security.kubernetes.io/enforce", "restricted"));
    let printed = mirrorgate(&["manifests", "--mirror", ROOT, "-n", "shop", "--audit-schedule=@hourly"], "").exits(0);
    cluster.kubectl(&["apply", "-f", "-"], &printed.out).exits(0);
    cluster
        .kubectl(&["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "mirrorgate"], "")
        .exits(0);
    for command in [&["manifests", "--cluster"][..], &["doctor"]] {
        assert_has(cluster.mirrorgate(&[command, &["-n", "tools"]].concat()).exits(2).err, &["installed in shop"]);
    }

    let installed = cluster.mirrorgate(&["manifests", "--cluster"]).exits(0).out;
    cluster.kubectl(&["delete", "--ignore-not-found", "-f", "-"], &installed).exits(0);
    assert_eq!(cluster.get(&shop), before);
    assert_eq!(cluster.kubectl(&["get", "--ignore-not-found", "-f", "-"], &printed.out).exits(0).out, "");
}
