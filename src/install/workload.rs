//! The Service, Deployment and disruption budget.

use serde_json::{Value, json};

use super::{CONFIG_KEY, Install, NAME, Tls, certificates, labels};

pub fn objects(install: &Install<'_>) -> [Value; 3] {
    let ports = json!([
        {"name": "https", "port": 443, "targetPort": "https"},
        {"name": "admin", "port": 8080, "targetPort": "admin"},
    ]);
    let mut service = install.object("v1", "Service", NAME, json!({"spec": {"selector": labels(), "ports": ports}}));
    certificates::annotate_service(install, &mut service);
    let deployment = json!({"spec": {
        "replicas": install.replicas,
        "selector": {"matchLabels": labels()},
        "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}},
        "template": {"metadata": {"labels": labels()}, "spec": pod(install)},
    }});
    let budget = json!({"spec": {
        "maxUnavailable": install.max_unavailable,
        "unhealthyPodEvictionPolicy": "AlwaysAllow",
        "selector": {"matchLabels": labels()},
    }});
    [
        service,
        install.object("apps/v1", "Deployment", NAME, deployment),
        install.object("policy/v1", "PodDisruptionBudget", NAME, budget),
    ]
}

fn pod(install: &Install<'_>) -> Value {
    let mut args = vec![
        "serve".to_owned(),
        format!("--namespace={}", install.namespace()),
        format!("--config=/etc/mirrorgate/config/{CONFIG_KEY}"),
        "--shutdown-delay=5".into(),
    ];
    args.extend(install.cluster_version.map(|version| format!("--cluster-version={version}")));
    let mut volumes = vec![json!({"name": "config", "configMap": {"name": NAME}})];
    let mut mounts = vec![json!({"name": "config", "mountPath": "/etc/mirrorgate/config", "readOnly": true})];
    if install.tls == Tls::SelfManaged {
        args.push("--tls-self-managed".into());
    } else {
        args.extend(["--tls-cert=/etc/mirrorgate/tls/tls.crt".into(), "--tls-key=/etc/mirrorgate/tls/tls.key".into()]);
        volumes.push(json!({"name": "tls", "secret": {"secretName": install.tls.secret()}}));
        mounts.push(json!({"name": "tls", "mountPath": "/etc/mirrorgate/tls", "readOnly": true}));
    }
    let container = json!({
        "name": NAME,
        "image": install.image,
        "imagePullPolicy": "IfNotPresent",
        "args": args,
        "ports": [{"name": "https", "containerPort": 8443}, {"name": "admin", "containerPort": 8080}],
        "readinessProbe": {"httpGet": {"path": "/readyz", "port": "admin"}, "periodSeconds": 2, "timeoutSeconds": 2},
        "livenessProbe": {"httpGet": {"path": "/healthz", "port": "admin"}, "timeoutSeconds": 5, "failureThreshold": 6},
        // The memory limit is a third over the worst case that the benchmarks allow. Requests have one thread and
        // large reviews seldom take another, so the CPU limit does not throttle them.
        "resources": {"requests": {"cpu": "10m", "memory": "24Mi"}, "limits": {"cpu": "2", "memory": "128Mi"}},
        "securityContext": {
            "allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]},
        },
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "volumeMounts": mounts,
    });
    let apart = json!({"labelSelector": {"matchLabels": labels()}, "topologyKey": "kubernetes.io/hostname"});
    json!({
        "serviceAccountName": NAME,
        "priorityClassName": "system-cluster-critical",
        // Service links are named MIRRORGATE_*, like the flags' variables.
        "enableServiceLinks": false,
        "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
        "affinity": {"podAntiAffinity": {
            "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "podAffinityTerm": apart}],
        }},
        "containers": [container],
        "volumes": volumes,
    })
}
