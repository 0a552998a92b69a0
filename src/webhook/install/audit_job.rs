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
use crate::engine::kinds;
use crate::engine::model::resource::{CLUSTER_POLICY_REPORTS, MUTATING_WEBHOOKS, POLICY_REPORTS, REPORT_NAME};
use crate::engine::model::workloads::WORKLOADS;

/// Of the CronJob, its ServiceAccount and its role.
pub const AUDIT: &str = "mirrorgate-audit";
/// Five fields, or a macro. The API server checks the values.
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

/// Kinds that are off are included, since an edit of the ConfigMap can turn them on. The declared ones come last.
pub fn access(install: &Install<'_>) -> [Value; 3] {
    let (named, others): (Vec<_>, Vec<_>) = kinds::built_in().partition(|kind| kind.traits.name.is_some());
    let listed = FactSource::ALL.map(FactSource::resource).into_iter();
    let listed = listed.chain(WORKLOADS.iter().map(|it| it.resource)).chain(others.iter().map(|kind| kind.resource()));
    let mut groups = BTreeMap::<&str, Vec<&str>>::new();
    for resource in listed {
        let plurals = groups.entry(resource.group).or_default();
        plurals.extend(Some(resource.plural).filter(|plural| !plurals.contains(plural)));
    }
    let mut rules = Vec::from_iter(groups.iter().map(|(group, plurals)| rule(group, plurals, &["list"])));
    let to_list =
        |kind: &kinds::Kind| -> PolicyRule { rule(kind.resource().group, &[kind.resource().plural], &["list"]) };
    rules.extend(named.iter().filter_map(|kind| Some(limited_to(kind.traits.name.as_ref()?, to_list(kind)))));
    // It tells mirrorgate's own namespace.
    rules.push(limited_to(NAME, rule(MUTATING_WEBHOOKS.group, &[MUTATING_WEBHOOKS.plural], &["get"])));
    // A server-side apply names what it creates, so that even `create` can be limited.
    let reports = [POLICY_REPORTS.plural, CLUSTER_POLICY_REPORTS.plural];
    rules.push(limited_to(REPORT_NAME, rule(POLICY_REPORTS.group, &reports, &["list", "create", "patch", "delete"])));
    rules.extend(install.config.kinds.iter().filter(|kind| !kind.is_built_in).map(|kind| to_list(kind)));
    account_with_cluster_role(install, AUDIT, rules)
}
