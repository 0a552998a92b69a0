//! The CronJob that runs `audit --publish`, and all that it may do.

use std::collections::BTreeMap;

use k8s_openapi::api::batch::v1::{CronJob, CronJobSpec, JobSpec, JobTemplateSpec};
use k8s_openapi::api::core::v1::{Container, PodSpec, PodTemplateSpec, ResourceRequirements};
use k8s_openapi::api::rbac::v1::PolicyRule;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::Value;

use super::access::{account_with_cluster_role, limited_to, rule};
use super::names::{NAME, NAME_LABEL, strings};
use super::options::Install;
use super::workload::{config_volume, cpu_and_memory, restricted_container, restricted_pod, settings};
use crate::engine::facts::FactSource;
use crate::engine::kinds::{self, Kind};
use crate::engine::model::resource::{CLUSTER_POLICY_REPORTS, MUTATING_WEBHOOKS, POLICY_REPORTS, REPORT_NAME};
use crate::engine::model::workloads::WORKLOADS;

/// The name of the CronJob, its ServiceAccount and its role.
pub const AUDIT: &str = "mirrorgate-audit";
/// The pattern of a schedule: five fields, or a macro. The API server checks the values.
pub const SCHEDULE: &str = r"^ *(@[a-z]+( +[0-9a-z.]+)?|[0-9A-Za-z*?/,-]+( +[0-9A-Za-z*?/,-]+){4}) *$";
const DEADLINE_SECONDS: i64 = 30 * 60;

pub fn cron_job(install: &Install<'_>, schedule: &str) -> CronJob {
    let volumes = vec![config_volume()];
    let container = Container {
        args: Some([strings(&["audit", "--publish", "--exit-zero"]), settings(install)].concat()),
        // Five times what the benchmark of 20,000 Pods allows.
        resources: Some(ResourceRequirements {
            requests: Some(cpu_and_memory("50m", "64Mi")),
            limits: Some(cpu_and_memory("1", "512Mi")),
            claims: None,
        }),
        ..restricted_container(install, &volumes)
    };
    let pod = PodSpec { restart_policy: Some("Never".into()), ..restricted_pod(install, AUDIT, container, volumes) };
    // With the replicas' label, the Service would send it reviews.
    let metadata = ObjectMeta { labels: Some([(NAME_LABEL.into(), AUDIT.into())].into()), ..Default::default() };
    let job = JobSpec {
        backoff_limit: Some(1),
        active_deadline_seconds: Some(DEADLINE_SECONDS),
        template: PodTemplateSpec { metadata: Some(metadata), spec: Some(pod) },
        ..Default::default()
    };
    let spec = CronJobSpec {
        schedule: schedule.into(),
        concurrency_policy: Some("Forbid".into()),
        successful_jobs_history_limit: Some(1),
        job_template: JobTemplateSpec { metadata: None, spec: Some(job) },
        ..Default::default()
    };
    CronJob { metadata: install.metadata(AUDIT), spec: spec.into(), status: None }
}

/// The audit's account, role and binding.
///
/// Kinds that are off are included, since an edit of the ConfigMap can turn them on. The declared ones come last.
pub fn access(install: &Install<'_>) -> [Value; 3] {
    let mut rules = Vec::new();
    for (group, plurals) in listed_by_group() {
        rules.push(rule(group, &plurals, &["list"]));
    }
    for kind in kinds::built_in() {
        if let Some(name) = &kind.traits.name {
            rules.push(limited_to(name, rule_to_list(kind)));
        }
    }
    // The webhook configuration tells mirrorgate's own namespace.
    rules.push(limited_to(NAME, rule(MUTATING_WEBHOOKS.group, &[MUTATING_WEBHOOKS.plural], &["get"])));
    // A server-side apply names what it creates, so that even `create` can be limited.
    let reports = [POLICY_REPORTS.plural, CLUSTER_POLICY_REPORTS.plural];
    rules.push(limited_to(REPORT_NAME, rule(POLICY_REPORTS.group, &reports, &["list", "create", "patch", "delete"])));
    for kind in install.config.kinds.iter() {
        if !kind.is_built_in {
            rules.push(rule_to_list(kind));
        }
    }
    account_with_cluster_role(install, AUDIT, rules)
}

/// The plurals of the built-in resources of which the audit lists every object.
fn listed_by_group() -> BTreeMap<&'static str, Vec<&'static str>> {
    let mut resources = Vec::from(FactSource::ALL.map(FactSource::resource));
    resources.extend(WORKLOADS.iter().map(|workload| workload.resource));
    resources.extend(kinds::built_in().filter(|kind| kind.traits.name.is_none()).map(Kind::resource));
    let mut groups = BTreeMap::<&str, Vec<&str>>::new();
    for resource in resources {
        let plurals = groups.entry(resource.group).or_default();
        if !plurals.contains(&resource.plural) {
            plurals.push(resource.plural);
        }
    }
    groups
}

fn rule_to_list(kind: &Kind) -> PolicyRule {
    rule(kind.resource().group, &[kind.resource().plural], &["list"])
}
