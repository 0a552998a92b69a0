//! The command that puts an installation right, with all that is left of it.

use clap::ValueEnum;
use serde_json::Value;

use super::check::ReadObject;
use super::mirror::implied_roots;
use crate::engine::config::DEFAULT_NAMESPACE;
use crate::engine::model::mode::Mode;
use crate::engine::resolve::Snapshot;
use crate::scan::report::Remedy;
use crate::webhook::install::{CONFIG_KEY, HELM_RELEASE, Tls, certificates};

/// `mutating` is the webhook configuration, or null.
pub fn remedy(snapshot: &Snapshot, mutating: &Value, config_map: &ReadObject, deployment: &ReadObject) -> Remedy {
    let namespace = &snapshot.config.own_namespace;
    let mut left = [config_map, deployment].into_iter().flatten().flatten();
    if let Some(release) = left.find_map(|it| it["metadata"]["annotations"][HELM_RELEASE].as_str()) {
        return format!("put the settings in the values of the release {release} in {namespace}, and run helm upgrade")
            .into();
    }
    let is_own = namespace == DEFAULT_NAMESPACE;
    let mut flags = Vec::from_iter((!is_own).then(|| format!("-n {namespace}")));
    let has_config = match config_map {
        Ok(found) => found.as_ref().is_some_and(|it| it["data"][CONFIG_KEY].is_string()),
        Err(_) => true,
    };
    let has_replicas = deployment != &Ok(None);
    if has_config || has_replicas {
        flags.push("--cluster".into());
    } else if let tls @ (Tls::ServiceCa | Tls::CertManager) = certificates::provider(mutating) {
        flags.extend(tls.to_possible_value().map(|tls| format!("--tls {}", tls.get_name())));
    }
    if has_config {
        return command(&flags);
    }
    let implied = implied_roots(&snapshot.facts.mirror_sets);
    let root = snapshot.config.root().or(implied.first().copied().filter(|_| implied.len() == 1));
    let Some(root) = root else { return "the mirror root is not known; run doctor again with --mirror or -c".into() };
    flags.push(format!("--mirror {root}"));
    if was_auditing(mutating) || snapshot.config.file.mode == Mode::Audit {
        flags.push("--mode audit".into());
    }
    let create = if is_own || has_replicas { String::new() } else { format!("see that {namespace} exists, and ") };
    command(&flags).preceded_by(&create).followed_by(", with -c if you have a configuration file")
}

fn command(flags: &[String]) -> Remedy {
    Remedy::run(format!("mirrorgate manifests {} | oc apply -f -", flags.join(" ")))
}

/// The namespaces that are labelled with the other mode have an entry of their own.
fn was_auditing(mutating: &Value) -> bool {
    let mut entries = mutating["webhooks"].as_array().into_iter().flatten();
    entries.any(|entry| entry["name"].as_str().is_some_and(|name| name.starts_with("enforce.")))
}
