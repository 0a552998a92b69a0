//! Who may call the webhook's port. No network plug-in runs here, so these tests read the policy.

use super::printed;
use crate::support::objects::*;
use crate::support::*;

const HOST_NETWORK: &str = "policy-group.network.openshift.io/host-network";

fn policy(flags: &[&str]) -> Option<Value> {
    printed(flags).into_iter().find(|object| object["kind"] == "NetworkPolicy").map(|mut policy| policy["spec"].take())
}

fn selects(policy: &Value, labels: &Value) -> bool {
    policy["podSelector"]["matchLabels"].as_object().unwrap().iter().all(|(key, value)| labels[key] == *value)
}

#[test]
fn every_api_server_of_openshift_may_call() {
    let replica = json!({"app.kubernetes.io/name": "mirrorgate"});
    for (flags, is_everywhere) in [(&[][..], false), (&["--network-policy"], true)] {
        let policy = policy(flags).unwrap();
        let [webhook, admin] = list(&policy["ingress"]) else { panic!("{policy}") };
        assert_has(
            webhook.to_string(),
            &["8443", HOST_NETWORK, "kube-system", "openshift-apiserver", "openshift-kube-apiserver-operator"],
        );
        assert_eq!([selects(&policy, &replica), admin["from"].is_array()], [is_everywhere; 2]);
    }
    assert_eq!(policy(&["--no-network-policy"]), None);
    let alone = mirrorgate(&["manifests", "--mirror", ROOT, "--api-server-cidrs=10.0.0.0/28"], "").exits(2);
    assert_has(alone.err, &["needs --network-policy"]);
}

#[test]
#[ignore = "needs an API server; scripts/test runs it"]
fn a_replica_goes_behind_the_default_policy_only_where_the_api_server_can_be_told_apart() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.prepare(&config);
    let own = with(pod("own", &["localhost/a"]), json!({"metadata": {"namespace": "mirrorgate"}}));
    cluster.put(&labelled(namespace("mirrorgate"), "pod-security.kubernetes.io/enforce", "privileged"));
    cluster.put(&labelled(own.clone(), "app.kubernetes.io/name", "mirrorgate"));
    let is_closed = || {
        cluster.replica(&config, &["--tls-self-managed", "--pod=own"]).await_log("on OVN-Kubernetes, so");
        selects(&policy(&[]).unwrap(), &cluster.get(&own)["metadata"]["labels"])
    };
    assert!(!is_closed(), "plain Kubernetes");

    cluster.define_other("config.openshift.io", "v1", "Network", false);
    let set_status = |status| cluster.put(&with(openshift("Network", "cluster", json!({})), json!({"status": status})));
    set_status(json!({"networkType": "OVNKubernetes"}));
    assert!(!is_closed(), "no namespace stands for the host network");
    cluster.put(&labelled(namespace("openshift-host-network"), HOST_NETWORK, ""));
    assert!(is_closed());
    set_status(json!({"networkType": "Calico"}));
    assert!(!is_closed(), "another plug-in");
    set_status(json!({"networkType": "OVNKubernetes", "migration": {"networkType": "Cilium"}}));
    assert!(!is_closed(), "on the way to another plug-in");
}
