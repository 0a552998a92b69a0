//! The Service, Deployment and disruption budget.

use std::collections::BTreeMap;

use k8s_openapi::api::apps::v1::{Deployment, DeploymentSpec, DeploymentStrategy, RollingUpdateDeployment};
use k8s_openapi::api::core::v1::{
    Affinity, Capabilities, ConfigMapVolumeSource, Container, ContainerPort, EnvVar, EnvVarSource, HTTPGetAction,
    ObjectFieldSelector, PodAffinityTerm, PodAntiAffinity, PodSecurityContext, PodSpec, PodTemplateSpec, Probe,
    ResourceRequirements, SeccompProfile, SecretVolumeSource, SecurityContext, Service, ServicePort, ServiceSpec,
    Volume, VolumeMount, WeightedPodAffinityTerm,
};
use k8s_openapi::api::policy::v1::{PodDisruptionBudget, PodDisruptionBudgetSpec};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::names::{ADMIN_PORT, CONFIG_KEY, NAME, SERVICE_PORT, WEBHOOK_PORT, labels, selector};
use super::options::{Install, Tls};
use super::{certificates, image};
use crate::engine::model::tls_version::MinVersion;

/// Each volume is mounted in the folder of its name below this one.
const MOUNTS: &str = "/etc/mirrorgate";
/// The variable of `serve --pod`.
pub const POD_VARIABLE: &str = "MIRRORGATE_POD";

pub fn service(install: &Install<'_>) -> Service {
    let port = |name: &str, port| ServicePort {
        name: Some(name.into()),
        port,
        target_port: Some(IntOrString::String(name.into())),
        ..Default::default()
    };
    Service {
        metadata: ObjectMeta { annotations: certificates::service_annotations(install), ..install.metadata(NAME) },
        spec: Some(ServiceSpec {
            selector: Some(labels()),
            ports: Some(vec![port("https", SERVICE_PORT), port("admin", ADMIN_PORT)]),
            ..Default::default()
        }),
        status: None,
    }
}

pub fn deployment(install: &Install<'_>) -> Deployment {
    let new_before_old =
        RollingUpdateDeployment { max_surge: Some(IntOrString::Int(1)), max_unavailable: Some(IntOrString::Int(0)) };
    let annotations = image::is_pinned(install).then(|| [(image::PINNED.into(), install.image.clone())].into());
    Deployment {
        metadata: ObjectMeta { annotations, ..install.metadata(NAME) },
        spec: Some(DeploymentSpec {
            replicas: Some(install.replicas.into()),
            selector: selector(),
            strategy: Some(DeploymentStrategy {
                type_: Some("RollingUpdate".into()),
                rolling_update: Some(new_before_old),
            }),
            template: PodTemplateSpec {
                metadata: Some(ObjectMeta { labels: Some(labels()), ..Default::default() }),
                spec: Some(pod(install)),
            },
            ..Default::default()
        }),
        status: None,
    }
}

pub fn disruption_budget(install: &Install<'_>) -> PodDisruptionBudget {
    PodDisruptionBudget {
        metadata: install.metadata(NAME),
        spec: Some(PodDisruptionBudgetSpec {
            max_unavailable: install.max_unavailable.clone().or(Some(IntOrString::Int(install.replicas.into()))),
            unhealthy_pod_eviction_policy: Some("AlwaysAllow".into()),
            selector: Some(selector()),
            min_available: None,
        }),
        status: None,
    }
}

fn pod(install: &Install<'_>) -> PodSpec {
    let volumes = volumes(install.tls);
    PodSpec {
        priority_class_name: Some("system-cluster-critical".into()),
        affinity: Some(spread_over_nodes()),
        ..restricted_pod(install, NAME, container(install, &volumes), volumes)
    }
}

/// What every Pod of the installation has.
pub fn restricted_pod(install: &Install<'_>, account: &str, container: Container, volumes: Vec<Volume>) -> PodSpec {
    PodSpec {
        service_account_name: Some(account.into()),
        // Service links are named MIRRORGATE_*, like the flags' variables.
        enable_service_links: Some(false),
        security_context: Some(PodSecurityContext {
            run_as_non_root: Some(true),
            seccomp_profile: Some(SeccompProfile { type_: "RuntimeDefault".into(), localhost_profile: None }),
            ..Default::default()
        }),
        containers: vec![container],
        volumes: Some(volumes),
        ..install.placement.pod()
    }
}

/// The replicas on separate nodes. It is only a preference, since a cluster may have one node.
fn spread_over_nodes() -> Affinity {
    let same_node = PodAffinityTerm {
        label_selector: Some(selector()),
        topology_key: "kubernetes.io/hostname".into(),
        ..Default::default()
    };
    let preference = WeightedPodAffinityTerm { weight: 100, pod_affinity_term: same_node };
    let apart = PodAntiAffinity {
        preferred_during_scheduling_ignored_during_execution: Some(vec![preference]),
        ..Default::default()
    };
    Affinity { pod_anti_affinity: Some(apart), ..Default::default() }
}

pub fn config_volume() -> Volume {
    let config_map = ConfigMapVolumeSource { name: NAME.into(), ..Default::default() };
    Volume { name: "config".into(), config_map: Some(config_map), ..Default::default() }
}

fn volumes(tls: Tls) -> Vec<Volume> {
    let mut volumes = vec![config_volume()];
    if tls != Tls::SelfManaged {
        let secret = SecretVolumeSource { secret_name: Some(tls.secret().into()), ..Default::default() };
        volumes.push(Volume { name: "tls".into(), secret: Some(secret), ..Default::default() });
    }
    volumes
}

fn container(install: &Install<'_>, volumes: &[Volume]) -> Container {
    let port =
        |name: &str, container_port| ContainerPort { name: Some(name.into()), container_port, ..Default::default() };
    let name = ObjectFieldSelector { api_version: Some("v1".into()), field_path: "metadata.name".into() };
    let value_from = Some(EnvVarSource { field_ref: Some(name), ..Default::default() });
    Container {
        args: Some(arguments(install)),
        env: Some(vec![EnvVar { name: POD_VARIABLE.into(), value: None, value_from }]),
        ports: Some(vec![port("https", WEBHOOK_PORT), port("admin", ADMIN_PORT)]),
        readiness_probe: Some(Probe { period_seconds: Some(2), timeout_seconds: Some(2), ..probe("/readyz") }),
        liveness_probe: Some(Probe { timeout_seconds: Some(5), failure_threshold: Some(6), ..probe("/healthz") }),
        // The memory limit is a third over the worst case that the benchmarks allow. Requests have one thread and
        // large reviews seldom take another, so the CPU limit does not throttle them.
        resources: install.edits.resources.clone().or(Some(ResourceRequirements {
            requests: Some(cpu_and_memory("10m", "24Mi")),
            limits: Some(cpu_and_memory("2", "128Mi")),
            claims: None,
        })),
        ..restricted_container(install, volumes)
    }
}

/// What every container of the installation has.
pub fn restricted_container(install: &Install<'_>, volumes: &[Volume]) -> Container {
    let mount = |volume: &Volume| VolumeMount {
        name: volume.name.clone(),
        mount_path: format!("{MOUNTS}/{}", volume.name),
        read_only: Some(true),
        ..Default::default()
    };
    Container {
        name: NAME.into(),
        image: Some(install.image.clone()),
        image_pull_policy: Some("IfNotPresent".into()),
        security_context: Some(SecurityContext {
            allow_privilege_escalation: Some(false),
            read_only_root_filesystem: Some(true),
            capabilities: Some(Capabilities { drop: Some(vec!["ALL".into()]), add: None }),
            ..Default::default()
        }),
        termination_message_policy: Some("FallbackToLogsOnError".into()),
        volume_mounts: Some(volumes.iter().map(mount).collect()),
        ..Default::default()
    }
}

fn arguments(install: &Install<'_>) -> Vec<String> {
    let mut arguments = vec!["serve".to_owned(), format!("--namespace={}", install.namespace())];
    arguments.extend(settings(install));
    arguments.push(format!("--shutdown-delay={}", install.edits.shutdown_delay.as_deref().unwrap_or("5")));
    if install.tls == Tls::SelfManaged {
        arguments.push("--tls-self-managed".into());
    } else {
        arguments.extend([format!("--tls-cert={MOUNTS}/tls/tls.crt"), format!("--tls-key={MOUNTS}/tls/tls.key")]);
    }
    if install.tls_min_version == MinVersion::Tls13 {
        arguments.push("--tls-min-version=1.3".into());
    }
    arguments.extend(install.edits.arguments.iter().cloned());
    arguments
}

/// The flags that decisions depend on.
pub fn settings(install: &Install<'_>) -> Vec<String> {
    let mut flags = vec![format!("--config={MOUNTS}/config/{CONFIG_KEY}")];
    if let Some(version) = install.cluster_version {
        flags.push(format!("--cluster-version={version}"));
    }
    flags
}

fn probe(path: &str) -> Probe {
    let request =
        HTTPGetAction { path: Some(path.into()), port: IntOrString::String("admin".into()), ..Default::default() };
    Probe { http_get: Some(request), ..Default::default() }
}

pub fn cpu_and_memory(cpu: &str, memory: &str) -> BTreeMap<String, Quantity> {
    BTreeMap::from([("cpu".into(), Quantity(cpu.into())), ("memory".into(), Quantity(memory.into()))])
}
