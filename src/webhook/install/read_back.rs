//! The choices that an installation was made with, as its objects show them.

use clap::ValueEnum;
use ipnet::IpNet;
use k8s_openapi::api::core::v1::{Container, PodSpec};
use k8s_openapi::api::networking::v1::NetworkPolicyIngressRule;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Deserialize;
use serde_json::Value;

use super::audit_job::AUDIT;
use super::monitoring::{API_SERVER_METRICS, DASHBOARD_NAME, DASHBOARD_NAMESPACE};
use super::names::NAME;
use super::options::{Install, Monitoring, PolicyScope, Tls};
use super::placement::Placement;
use super::workload::POD_VARIABLE;
use super::{certificates, image, network};
use crate::engine::config::Config;
use crate::engine::model::applied::LAST_APPLIED;
use crate::engine::model::resource::{CONFIG_MAPS, MUTATING_WEBHOOKS, Resource};
use crate::engine::model::tls_version::MinVersion;
use crate::engine::model::version::Version;
use crate::engine::model::workloads::DEPLOYMENTS;
use crate::syntax::document::{Lenient, child_pointer};

const SERVICES: Resource<'_> = Resource::new("", "v1", "Service", "services");
const BUDGETS: Resource<'_> = Resource::new("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets");
const POLICIES: Resource<'_> = Resource::new("networking.k8s.io", "v1", "NetworkPolicy", "networkpolicies");
const CRON_JOBS: Resource<'_> = Resource::new("batch", "v1", "CronJob", "cronjobs");
const MONITORS: Resource<'_> = Resource::new("monitoring.coreos.com", "v1", "ServiceMonitor", "servicemonitors");
const ALERTS: Resource<'_> = Resource::new("monitoring.coreos.com", "v1", "PrometheusRule", "prometheusrules");
/// The flags of `serve` that follow from the choices.
const OWN_FLAGS: [&str; 9] = [
    "serve",
    "--namespace",
    "--config",
    "--cluster-version",
    "--shutdown-delay",
    "--tls-self-managed",
    "--tls-cert",
    "--tls-key",
    "--tls-min-version",
];

/// The objects of an installation. Each is null if the cluster does not have it.
pub struct StoredObjects {
    pub config_map: Value,
    pub deployment: Value,
    webhooks: Value,
    service: Value,
    budget: Value,
    policy: Value,
    cron_job: Value,
    monitor: Value,
    alerts: Value,
    dashboard: Value,
}

impl StoredObjects {
    /// Reads them with `get`, which takes a resource, a namespace and a name.
    pub fn read<E>(
        namespace: &str,
        get: impl Fn(Resource<'static>, &str, &str) -> Result<Value, E>,
    ) -> Result<StoredObjects, E> {
        let own = |resource| get(resource, namespace, NAME);
        Ok(StoredObjects {
            config_map: own(CONFIG_MAPS)?,
            deployment: own(DEPLOYMENTS)?,
            webhooks: get(MUTATING_WEBHOOKS, "", NAME)?,
            service: own(SERVICES)?,
            budget: own(BUDGETS)?,
            policy: own(POLICIES)?,
            cron_job: get(CRON_JOBS, namespace, AUDIT)?,
            monitor: own(MONITORS)?,
            alerts: own(ALERTS)?,
            dashboard: get(CONFIG_MAPS, DASHBOARD_NAMESPACE, DASHBOARD_NAME)?,
        })
    }

    pub fn image(&self) -> Option<String> {
        self.container().image
    }

    /// The image, unless it is only the default that the stored configuration gave.
    pub fn chosen_image(&self, stored: &Config) -> Option<String> {
        let pinned = &self.deployment["metadata"]["annotations"][image::PINNED];
        self.image().filter(|image| pinned == image || !image::is_a_default(stored, image))
    }

    /// Sets every choice but the configuration and the image.
    pub fn carry_over(&self, install: &mut Install<'_>) {
        install.replicas = self.replicas().unwrap_or(install.replicas);
        let budget = &self.budget["spec"]["maxUnavailable"];
        // The default is as many as there are, or as there were before the Deployment was scaled.
        let is_default = *budget == install.replicas || *budget == last_applied(&self.deployment)["spec"]["replicas"];
        install.max_unavailable = if is_default { None } else { IntOrString::deserialize(budget).ok() };
        install.placement = Placement::of(self.pod());
        install.edits.resources = self.container().resources;
        install.audit_schedule = self.cron_job["spec"]["schedule"].as_str().map(String::from);
        self.carry_flags_of_serve(install);
        self.carry_monitoring(install);
        self.carry_policy(install);
    }

    /// The number of replicas. A Deployment that was scaled to nothing comes back as it was applied.
    fn replicas(&self) -> Option<u16> {
        let of = |deployment: &Value| u16::deserialize(&deployment["spec"]["replicas"]).ok().filter(|it| *it > 0);
        of(&self.deployment).or_else(|| of(&last_applied(&self.deployment)))
    }

    /// The fields that were edited since the last apply, and that these objects would set otherwise.
    pub fn edits_lost_in(&self, objects: &[Value]) -> Vec<String> {
        let mut lost = Vec::new();
        for stored in [&self.deployment, &self.webhooks, &self.service, &self.cron_job, &self.monitor, &self.alerts] {
            let Some(new) = objects.iter().find(|new| new["kind"] == stored["kind"]) else { continue };
            let mut edited = Vec::new();
            find_edits("", &last_applied(stored), stored, &mut edited);
            edited.retain(|pointer| new.pointer(pointer) != stored.pointer(pointer));
            lost.extend(edited.iter().map(|pointer| format!("the {}'s {pointer}", stored["kind"].text())));
        }
        lost
    }

    fn carry_flags_of_serve(&self, install: &mut Install<'_>) {
        let (own, added): (Vec<_>, _) = self.flags().into_iter().partition(|(flag, _)| OWN_FLAGS.contains(&&**flag));
        let value_of = |wanted: &str| own.iter().find(|(flag, _)| flag == wanted)?.1.as_deref();
        install.cluster_version = value_of("--cluster-version").and_then(Version::parse);
        install.tls_min_version =
            value_of("--tls-min-version").and_then(|it| MinVersion::from_str(it, false).ok()).unwrap_or_default();
        install.edits.shutdown_delay = value_of("--shutdown-delay").map(String::from);
        install.tls = self.tls();
        for (flag, value) in added {
            install.edits.arguments.push(match value {
                Some(value) => format!("{flag}={value}"),
                None => flag,
            });
        }
    }

    /// The Deployment tells who provides the certificate. If it is gone, the Service or the webhook configuration does.
    fn tls(&self) -> Tls {
        let mounted = mounted_secret(&self.deployment);
        if mounted == Some(Tls::CertManager.secret()) {
            Tls::CertManager
        } else if mounted == Some(Tls::ServiceCa.secret()) || certificates::asks_service_ca(&self.service) {
            Tls::ServiceCa
        } else if mounted.is_none() && !self.deployment.is_null() {
            Tls::SelfManaged
        } else {
            certificates::provider(&self.webhooks)
        }
    }

    fn carry_monitoring(&self, install: &mut Install<'_>) {
        let sees_api_server = self.alerts["spec"].to_string().contains(API_SERVER_METRICS);
        let which = if sees_api_server { Monitoring::Cluster } else { Monitoring::UserWorkload };
        install.monitoring = (!self.monitor.is_null() || !self.alerts.is_null()).then_some(which);
        install.has_dashboard = install.monitoring.is_none() || !self.dashboard.is_null();
    }

    fn carry_policy(&self, install: &mut Install<'_>) {
        if self.policy.is_null() {
            // Replicas that know their Pod's name came with a policy, so it was left out or deleted.
            if self.container().env.iter().flatten().any(|variable| variable.name == POD_VARIABLE) {
                install.network_policy = None;
            }
            return;
        }
        let spec = &self.policy["spec"];
        let scope = if spec["podSelector"]["matchLabels"][network::ON_OVN.0].is_null() {
            PolicyScope::Always { api_servers: whole_ranges(&spec["ingress"][0]) }
        } else {
            PolicyScope::WhereSafe
        };
        let generated = network::rules(&scope);
        let stored = Vec::deserialize(&spec["ingress"]).unwrap_or_default();
        install.edits.ingress = stored.into_iter().filter_map(|rule| added_by_hand(&generated, rule)).collect();
        install.network_policy = Some(scope);
    }

    fn pod(&self) -> PodSpec {
        PodSpec::deserialize(&self.deployment["spec"]["template"]["spec"]).unwrap_or_default()
    }

    fn container(&self) -> Container {
        self.pod().containers.into_iter().find(|container| container.name == NAME).unwrap_or_default()
    }

    /// The replicas' arguments, each with its value, whether that follows `=` or is the next one.
    fn flags(&self) -> Vec<(String, Option<String>)> {
        let mut arguments = self.container().args.unwrap_or_default().into_iter().peekable();
        let mut flags = Vec::new();
        while let Some(argument) = arguments.next() {
            flags.push(match argument.split_once('=') {
                Some((flag, value)) => (flag.into(), Some(value.into())),
                None => (argument, arguments.next_if(|next| !next.starts_with('-'))),
            });
        }
        flags
    }
}

/// The object as it was last applied. Null if it was not made by a client-side apply.
fn last_applied(object: &Value) -> Value {
    serde_json::from_str(object["metadata"]["annotations"][LAST_APPLIED].text()).unwrap_or_default()
}

/// The address ranges that a rule lets in with no exception.
fn whole_ranges(rule: &Value) -> Vec<IpNet> {
    let mut ranges = Vec::new();
    for peer in rule["from"].items() {
        let block = &peer["ipBlock"];
        if block["except"].is_null()
            && let Ok(range) = block["cidr"].text().parse()
        {
            ranges.push(range);
        }
    }
    ranges
}

/// Adds the pointer of each value that is stored otherwise than it was applied.
///
/// A key that only the stored object has is a default, or an addition that an apply leaves.
fn find_edits(pointer: &str, applied: &Value, stored: &Value, edited: &mut Vec<String>) {
    match applied {
        Value::Object(entries) => {
            for (key, value) in entries {
                find_edits(&child_pointer(pointer, key), value, &stored[key], edited);
            }
        }
        Value::Array(items) if items.len() == stored.items().len() => {
            for (index, item) in items.iter().enumerate() {
                find_edits(&format!("{pointer}/{index}"), item, &stored[index], edited);
            }
        }
        _ if applied != stored && !stored.is_null() => edited.push(pointer.into()),
        _ => {}
    }
}

/// The TLS Secret that the replicas mount. Self-managed TLS mounts none.
pub fn mounted_secret(deployment: &Value) -> Option<&str> {
    let volumes = deployment["spec"]["template"]["spec"]["volumes"].as_array()?;
    volumes.iter().find(|volume| volume["name"] == "tls")?["secret"]["secretName"].as_str()
}

/// What was added by hand to a stored rule, on which the API server may depend. For an open port, the rule that closes
/// it.
fn added_by_hand(
    generated: &[NetworkPolicyIngressRule],
    mut rule: NetworkPolicyIngressRule,
) -> Option<NetworkPolicyIngressRule> {
    let Some(own) = generated.iter().find(|own| own.ports == rule.ports) else { return Some(rule) };
    let Some(own_peers) = &own.from else { return rule.from.is_some().then_some(rule) };
    let Some(peers) = &mut rule.from else { return Some(rule) };
    peers.retain(|peer| !own_peers.contains(peer));
    (!peers.is_empty()).then_some(rule)
}
