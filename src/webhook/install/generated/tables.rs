//! The chart's tables of RBAC and of the audit's objects.

use serde_json::{Value, json};

use super::defaults::{RELEASE_NAMESPACE, default_config, default_install};
use crate::webhook::install::options::{Install, Tls};
use crate::webhook::install::{access, audit_job};

/// The objects that every installation has, and what each choice adds: rules by the kind of role, or more objects.
pub fn access() -> Value {
    let mut config = default_config(RELEASE_NAMESPACE);
    config.file.images.heal = false;
    let install = Install { tls: Tls::ServiceCa, ..default_install(&config) };
    json!({
        "objects": access::for_replicas(&install),
        "selfManaged": {"Role": access::rules_to_keep_secret(), "ClusterRole": [access::rule_to_set_ca_bundle()]},
        "healing": {"ClusterRole": [access::rule_to_heal()]},
        "monitoring": access::for_prometheus(&install),
    })
}

/// The audit's account, role and binding, and its CronJob. The template sets the schedule and the image.
pub fn audit() -> Value {
    let config = default_config(RELEASE_NAMESPACE);
    let install = Install { image: String::new(), ..default_install(&config) };
    let [account, role, binding] = audit_job::access(&install);
    json!({"account": account, "role": role, "binding": binding, "cronJob": audit_job::cron_job(&install, "")})
}
