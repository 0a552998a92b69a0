//! `manifests --cluster`, and the way out and back.

use super::printed;
use crate::support::objects::*;
use crate::support::*;

const WEBHOOKS: [&str; 3] = ["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "mirrorgate"];

fn cluster() -> Cluster {
    let cluster = Cluster::bare(&[]);
    for (group, kinds) in [
        ("monitoring.coreos.com", ["ServiceMonitor", "PrometheusRule"]),
        ("cert-manager.io", ["Issuer", "Certificate"]),
    ] {
        kinds.iter().for_each(|kind| cluster.define_other(group, "v1", kind, true));
    }
    cluster.put_all(&[namespace("openshift-config-managed"), namespace("tools")]);
    cluster
}

fn run_on(cluster: &Cluster, verb: &str, objects: &[Value]) {
    let all = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    cluster.kubectl(&[verb, "-f", "-"], &all.to_string()).exits(0);
}

fn carried(cluster: &Cluster, flags: &[&str]) -> Vec<Value> {
    documents(&cluster.mirrorgate(&[&["manifests", "--cluster"], flags].concat()).exits(0).out)
}

fn of_kind<'o>(objects: &'o [Value], kind: &str) -> &'o Value {
    objects.iter().find(|object| object["kind"] == kind).unwrap()
}

#[track_caller]
fn assert_same(ours: &[Value], theirs: &[Value]) {
    ours.iter().zip(theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert_eq!(ours.len(), theirs.len());
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn every_flag_carries_over_and_a_flag_that_is_given_beats_only_its_own() {
    let cluster = cluster();
    let earlier = format!("--image={ROOT}/mirrorgate:0.0.9");
    let mut tried = String::from("--cluster --help ");
    for (flags, change) in [
        ("", "--replicas=3"),
        ("--image=a.example/b:1 --replicas=3 --max-unavailable=1 --tls=service-ca --monitoring", "--no-dashboard"),
        ("-n tools --tls=cert-manager --tls-min-version=1.3 --cluster-version=4.21 --mode=audit", "--monitoring"),
        ("--node-selector=a=b,c= --toleration=a=b:NoSchedule,c --audit-schedule=@hourly", "--image-pull-secret=s"),
        ("--monitoring=user-workload --no-dashboard --image-pull-secret=s,t --no-network-policy", &earlier),
        ("--network-policy --api-server-cidrs=10.0.0.0/28,fd00::/64 --registry-overrides=a.io=b.io/c", "--replicas=1"),
        (&format!("--network-policy {earlier}"), "--api-server-cidrs=10.0.0.0/28"),
    ] {
        tried += flags;
        let flags = Vec::from_iter(flags.split_whitespace());
        let mut installed = printed(&flags);
        run_on(&cluster, "apply", &installed);
        assert_same(&carried(&cluster, &[]), &installed);
        assert_same(&carried(&cluster, &flags), &installed);
        assert_same(&carried(&cluster, &[change]), &printed(&[&flags[..], &[change]].concat()));
        // Nothing here would finish the deletion of a namespace.
        installed.retain(|object| object["kind"] != "Namespace");
        run_on(&cluster, "delete", &installed);
    }
    let help = mirrorgate(&["manifests", "-h"], "").exits(0).out;
    let own = help.split("Shared options").next().unwrap().lines().filter_map(|line| line.split_whitespace().next());
    assert_has(tried, &Vec::from_iter(own.filter(|word| word.starts_with("--"))));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_upgrade_keeps_the_provider_and_takes_the_new_default_image() {
    let cluster = cluster();
    for tls in ["self-managed", "service-ca", "cert-manager"] {
        cluster.kubectl(&["apply", "-f", &format!("tests/fixtures/install-v1/{tls}.yaml")], "").exits(0);
        assert_has(cluster.mirrorgate(&["manifests", "--cluster"]).err, &["the image goes from", ":0.1.0 to"]);
        let (upgraded, new) = (carried(&cluster, &[]), printed(&["--tls", tls]));
        for kind in ["Deployment", "Service", "PodDisruptionBudget", "NetworkPolicy"] {
            assert_eq!(of_kind(&upgraded, kind), of_kind(&new, kind));
        }
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn edits_of_the_installed_objects_outlive_two_rounds() {
    let cluster = cluster();
    run_on(&cluster, "apply", &printed(&["--replicas=3", "--network-policy"]));
    let tunnel = json!({"namespaceSelector": {"matchLabels": {"tunnel": "yes"}}});
    let container = "/spec/template/spec/containers/0";
    for (kind, path, value) in [
        ("deployment", format!("{container}/args/-"), json!("--log-level")),
        ("deployment", format!("{container}/args/-"), json!("debug")),
        ("deployment", format!("{container}/resources/limits/memory"), json!("1Gi")),
        ("deployment", "/spec/replicas".into(), json!(0)),
        ("poddisruptionbudget", "/spec/maxUnavailable".into(), json!("50%")),
        ("networkpolicy", "/spec/ingress/0/from/-".into(), tunnel.clone()),
    ] {
        let patch = json!([{"op": "add", "path": path, "value": value}]).to_string();
        cluster.kubectl(&["-n", "mirrorgate", "patch", kind, "mirrorgate", "--type=json", "-p", &patch], "").exits(0);
    }
    let first = carried(&cluster, &[]);
    assert_has(
        json!(first).to_string(),
        &["--log-level=debug", "\"1Gi\"", "\"replicas\":3", "\"50%\"", &tunnel.to_string()],
    );
    run_on(&cluster, "apply", &first);
    assert_same(&carried(&cluster, &[]), &first);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn what_doctor_advises_brings_back_all_that_is_left() {
    let cluster = cluster();
    let few = ["-n", "tools", "--mode=audit", "--tls=service-ca"];
    let all = [&few[..], &["--image=a.example/b:1", "--max-unavailable=1"]].concat();
    cluster.define(&["ImageTagMirrorSet"]);
    cluster.put(&tag_mirror("t", "quay.io/a", &mirrored("a")));
    run_on(&cluster, "apply", &printed(&all));
    for (removal, expected) in [
        (&WEBHOOKS[..], &all[..]),
        (&["delete", "-n", "tools", "configmap", "mirrorgate"], &all),
        (&["delete", "-n", "tools", "configmap,deployment,service,pdb,networkpolicy", "mirrorgate"], &few),
    ] {
        cluster.kubectl(removal, "").exits(0);
        let said = cluster.mirrorgate(&["doctor"]).exits(1).out;
        let advised = said.split_once("    mirrorgate manifests ").unwrap().1.split_once(" | oc apply -f -").unwrap().0;
        let command = Vec::from_iter(["manifests"].into_iter().chain(advised.split(' ')));
        let objects = documents(&cluster.mirrorgate(&command).exits(0).out);
        assert_same(&objects, &printed(expected));
        run_on(&cluster, "apply", &objects);
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn without_the_deployment_the_flags_that_it_held_are_asked_for() {
    let (cluster, installed) = (cluster(), printed(&["--tls=cert-manager", "--audit-schedule=@hourly"]));
    run_on(&cluster, "apply", &installed);
    cluster.delete(of_kind(&installed, "Deployment"));
    let output = cluster.mirrorgate(&["manifests", "--cluster"]).exits(0);
    assert_same(&documents(&output.out), &installed);
    assert_has(output.err, &["the Deployment is gone", "--image"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn an_edit_that_is_not_carried_over_is_named_and_scaling_chooses_no_budget() {
    let cluster = cluster();
    run_on(&cluster, "apply", &printed(&["--audit-schedule=@hourly"]));
    assert!(!cluster.mirrorgate(&["manifests", "--cluster"]).exits(0).err.contains("edit"));
    let edit = |kind: &str, path: &str, value: Value| {
        let patch = json!([{"op": "add", "path": path, "value": value}]).to_string();
        cluster.kubectl(&["-n", "mirrorgate", "patch", kind, "--type=json", "-p", &patch], "").exits(0);
    };
    let exclusion = json!({"key": "team", "operator": "DoesNotExist"});
    edit("mutatingwebhookconfiguration/mirrorgate", "/webhooks/0/namespaceSelector/matchExpressions/-", exclusion);
    edit("cronjob/mirrorgate-audit", "/spec/jobTemplate/spec/template/spec/containers/0/args/-", json!("--registry"));
    edit("deployment/mirrorgate", "/spec/replicas", json!(3));
    let scrapers = json!([{"ipBlock": {"cidr": "10.0.0.0/8"}}]);
    edit("networkpolicy/mirrorgate", "/spec/ingress/1/from", scrapers.clone());

    let output = cluster.mirrorgate(&["manifests", "--cluster"]).exits(0);
    assert_has(&output.err, &["/webhooks/0/namespaceSelector", "CronJob's /spec/jobTemplate"]);
    assert_eq!(output.err.matches("replaces an edit").count(), 2, "{}", output.err);
    let objects = documents(&output.out);
    assert_eq!(of_kind(&objects, "PodDisruptionBudget")["spec"]["maxUnavailable"], 3);
    let ingress = list(&of_kind(&objects, "NetworkPolicy")["spec"]["ingress"]);
    assert_eq!((ingress.len(), &ingress[1]["from"]), (2, &scrapers));
}
