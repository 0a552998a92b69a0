//! Finds each Argo CD, and the objects from which its settings come.

use std::collections::BTreeMap;

use serde_json::Value;

use super::setting::DriftSetting;
use crate::cluster::{Api, Failure, Parts, Query};
use crate::engine::decide::rules::pattern;
use crate::engine::facts::is_for_patterns_operator;
use crate::engine::model::resource::{ARGO_CDS, CONFIG_MAPS, PATTERNS};
use crate::syntax::document::{Node, Shape};

const CONFIG_MAP: &str = "argocd-cm";
/// patterns-operator takes over the first if that exists, and else creates the second. Each is in a namespace of its name.
const OF_PATTERNS: [&str; 2] = ["openshift-gitops", "vp-gitops"];

/// One Argo CD. A namespace has at most one.
#[derive(Debug)]
pub struct Instance {
    pub namespace: String,
    /// Each comes before the one that is generated from it.
    pub settings: Vec<DriftSetting>,
}

/// `namespace` is empty for all.
pub async fn find_instances(api: &Api, namespace: &str) -> Result<Vec<Instance>, Failure> {
    let mut by_namespace = BTreeMap::<String, Vec<DriftSetting>>::new();
    for config_map in list(api, Query::named(CONFIG_MAPS, namespace, CONFIG_MAP)).await? {
        let setting = DriftSetting::in_config_map(config_map);
        by_namespace.insert(setting.namespace().into(), vec![setting]);
    }
    // Its operator writes argocd-cm again and again.
    for argo_cd in list(api, Query::all(ARGO_CDS, namespace)).await? {
        let setting = DriftSetting::in_argo_cd(argo_cd);
        by_namespace.insert(setting.namespace().into(), vec![setting]);
    }
    if (namespace.is_empty() || OF_PATTERNS.contains(&namespace))
        && let Some(config_map) = patterns_config(api).await?
    {
        let [first, second] = OF_PATTERNS;
        let (own, argo_cd) = match api.get(ARGO_CDS, first, first).await? {
            Some(argo_cd) => (first, argo_cd),
            None => (second, api.get(ARGO_CDS, second, second).await?.unwrap_or_default()),
        };
        if namespace.is_empty() || namespace == own {
            // The ArgoCD is written too, since the operator takes minutes, and never removes what its overlay has lost.
            let mut settings = vec![DriftSetting::in_overlay(config_map, &argo_cd["spec"])];
            if argo_cd.is_object() {
                settings.push(DriftSetting::in_argo_cd(argo_cd));
            }
            by_namespace.insert(own.into(), settings);
        }
    }
    Ok(by_namespace.into_iter().map(|(namespace, settings)| Instance { namespace, settings }).collect())
}

/// The rule that the Argo CD of this namespace reads.
pub async fn rule_in_effect(api: &Api, namespace: &str) -> Result<Option<String>, Failure> {
    let config_map = api.get(CONFIG_MAPS, namespace, CONFIG_MAP).await?;
    Ok(config_map.and_then(|config_map| DriftSetting::in_config_map(config_map).rule().ok().flatten()))
}

/// Any tenant can give a ConfigMap that name, so it has to be where the operator is.
async fn patterns_config(api: &Api) -> Result<Option<Value>, Failure> {
    for config_map in list(api, Query::named(CONFIG_MAPS, "", pattern::CONFIG_MAP)).await? {
        let namespace = config_map["metadata"]["namespace"].as_str().unwrap_or_default();
        if is_for_patterns_operator(namespace) || !list(api, Query::all(PATTERNS, namespace)).await?.is_empty() {
            return Ok(Some(config_map));
        }
    }
    Ok(None)
}

async fn list(api: &Api, query: Query<'_>) -> Result<Vec<Value>, Failure> {
    Ok(api.objects(&query, &Parts::unbounded(Shape::All)).await?.iter().map(Node::to_value).collect())
}
