//! `audit --publish`, under the role of the CronJob.

use crate::support::objects::*;
use crate::support::*;

const VERSION: &str = "wgpolicyk8s.io/v1alpha2";

fn report_in(namespace: &str) -> Value {
    let kind = if namespace.is_empty() { "ClusterPolicyReport" } else { "PolicyReport" };
    object(VERSION, kind, namespace, "mirrorgate", Value::Null)
}

struct Scheduled {
    cluster: Cluster,
    config: String,
    kubeconfig: String,
}

impl Scheduled {
    fn new() -> Scheduled {
        let cluster = Cluster::new();
        cluster.define_other("acme.example", "v1", "Widget", false);
        let widgets = json!({"key": "widgets", "group": "acme.example", "kind": "Widget", "plural": "widgets",
            "scope": "Cluster", "fields": [{"path": "spec.image", "holds": "image"}]});
        let config = cluster.folder.write("config.yaml", json!({"mirror": ROOT, "kinds": [widgets]}).to_string());
        let printed = mirrorgate(&["manifests", "-c", &config, "--audit-schedule", "@hourly", "-ojson"], "").json();
        let mut objects = list(&printed["items"]).to_vec();
        objects.retain(|object| !text(&object["kind"]).ends_with("WebhookConfiguration"));
        cluster.put_all(&objects);
        let kubeconfig = cluster.kubeconfig_of("mirrorgate", "mirrorgate-audit");
        Scheduled { cluster, config, kubeconfig }
    }

    fn with_report_kinds(self) -> Scheduled {
        ["default", ""].iter().for_each(|namespace| _ = self.cluster.define_kind_of(&report_in(namespace)));
        self
    }

    fn publish(&self, flags: &[&str]) -> Output {
        let args = ["audit", "--publish", "--exit-zero", "-c", &self.config, "--kubeconfig", &self.kubeconfig];
        mirrorgate(&[&args, flags].concat(), "")
    }

    fn report(&self, namespace: &str) -> Value {
        self.cluster.get(&report_in(namespace))
    }
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn each_namespace_gets_a_report_which_goes_when_it_is_stale() {
    let job = Scheduled::new();
    assert_has(job.publish(&[]).exits(2).err, &["no PolicyReport kind", "install the CRD"]);
    let job = job.with_report_kinds();
    let replica = |name: &str| within("shop", owned_by(pod(name, &["nginx:1"]), "apps/v1", "StatefulSet", "web"));
    let (widget, old) =
        (object("acme.example/v1", "Widget", "", "w", json!({"image": "a"})), within("old", pod("p", &["a"])));
    let others = with(report_in("old"), json!({"metadata": {"name": "another-tool"}}));
    job.cluster.put_all(&[namespace("shop"), namespace("old"), replica("web-0"), replica("web-1")]);
    job.cluster.put_all(&[widget.clone(), old.clone(), others.clone(), patterns_config(json!({}))]);
    job.cluster.put(&within("shop", subscription("dead", "community-operators")));
    job.cluster.put(&within("shop", pod("fine", &[&mirrored("a:1")])));

    let first = job.publish(&["-ojson"]).exits(0);
    assert_eq!((&first.json()["warnings"], &first.json()["clusters"][0]["status"]), (&json!([]), &json!("checked")));
    assert_has(first.err, &["published 5 reports, and removed 0"]);
    let shop = job.report("shop");
    assert_eq!(shop["summary"], json!({"error": 0, "fail": 1, "warn": 1, "skip": 0, "pass": 1}));
    let results = list(&shop["results"]);
    let listed = Vec::from_iter(results.iter().map(|it| json!([it["result"], it["rule"], it["resources"][0]["name"]])));
    assert_eq!(listed, [json!(["fail", "catalog-disabled", "dead"]), json!(["warn", "image-root", "web-0"])]);
    assert_has(&results[1], &["StatefulSet web", r#""objects":"2""#, "to rewrite nginx:1 ->"]);
    assert_eq!(job.report("")["results"][0]["resources"][0]["apiVersion"], "acme.example/v1");

    job.cluster.delete(&old);
    job.cluster.delete(&widget);
    job.cluster.delete(&within("shop", subscription("dead", "")));
    assert_has(job.publish(&["-n", "shop"]).exits(0).err, &["published 1 report, and removed 0"]);
    assert_eq!((list(&job.report("shop")["results"]).len(), &job.report("old")["kind"]), (1, &json!("PolicyReport")));
    assert_has(job.publish(&[]).exits(0).err, &["removed 2"]);
    assert_eq!([&job.report("old")["code"], &job.report("")["code"]], [404, 404]);
    assert_eq!(job.cluster.get(&others)["kind"], "PolicyReport");

    let may = |account: &str, what: &[&str]| {
        let user = format!("--as=system:serviceaccount:mirrorgate:{account}");
        job.cluster.kubectl(&[&["auth", "can-i", &user, "-n", "old"], what].concat(), "").code == 0
    };
    assert!(may("mirrorgate-audit", &["patch", "policyreports/mirrorgate"]));
    for what in
        [["delete", "policyreports/another-tool"], ["list", "secrets"], ["list", "configmaps"], ["patch", "pods"]]
    {
        assert!(!may("mirrorgate-audit", &what), "{what:?}");
    }
    assert!(!may("mirrorgate", &["patch", "policyreports/mirrorgate"]) && !may("mirrorgate", &["list", "deployments"]));
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_report_is_bounded_and_says_what_it_lacks() {
    let job = Scheduled::new().with_report_kinds();
    let images = Vec::from_iter((0..100).map(|index| format!("quay.io/shop/image-{index}:1")));
    let images = Vec::from_iter(images.iter().map(String::as_str));
    job.cluster.put_all(&Vec::from_iter((0..10).map(|index| pod(&format!("p{index}"), &images))));
    job.cluster.put(&subscription("zz-last", "community-operators"));
    job.cluster.put_all(&[namespace("taken"), within("taken", pod("p", &["a"])), report_in("taken")]);
    assert_has(job.publish(&[]).exits(2).err, &["taken/mirrorgate is not up to date", "lacks the label"]);
    assert_eq!(job.report("taken")["results"], Value::Null);
    job.cluster.delete(&report_in("taken"));

    let report = job.report("default");
    let left_out: usize = text(&report["metadata"]["annotations"]["mirrorgate.io/results-left-out"]).parse().unwrap();
    assert!(left_out > 0 && report["results"].to_string().len() <= 251 * 1024);
    assert_eq!(list(&report["results"]).len() + left_out, 1001);
    assert_eq!([&report["summary"]["warn"], &report["summary"]["fail"]], [1000, 1]);
    assert_eq!(report["results"][0]["resources"][0]["name"], "zz-last");

    // A namespace whose Pods can no longer be read must not look clean.
    job.publish(&[]).exits(0);
    let role = object("rbac.authorization.k8s.io/v1", "ClusterRole", "", "mirrorgate-audit", Value::Null);
    let without_pods = job.cluster.get(&role).to_string().replace("\"pods\"", "\"nothing\"");
    job.cluster.kubectl(&["replace", "-f", "-"], &without_pods).exits(0);
    eventually("the role has changed", || job.publish(&[]).code == 2);
    let taken = job.report("taken");
    assert_eq!((&taken["summary"]["error"], &taken["results"][0]["rule"]), (&json!(1), &json!("not-checked")));
}
