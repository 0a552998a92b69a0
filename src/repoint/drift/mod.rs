//! `repoint --argocd`: gives each Argo CD the rule after which a rewrite is no drift, or takes it away.

mod compare_options;
mod instance;
mod trial;

use serde::Serialize;

use super::plan::Status;
use crate::argocd::{self, applications};
use crate::cluster::Api;

/// The flags of `repoint --argocd`.
#[derive(Debug)]
pub struct Options<'a> {
    /// That of one Argo CD, or empty for all.
    pub namespace: &'a str,
    pub applies: bool,
    pub removes: bool,
}

/// The change to one object.
#[derive(Debug, Serialize)]
pub struct Change {
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    pub status: Status,
    pub reason: String,
    /// The same change as YAML, for those who keep the object in Git.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub manifest: String,
}

/// What was done, or would be.
#[derive(Debug, Default)]
pub struct Report {
    pub changes: Vec<Change>,
    pub refreshed: Vec<String>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

pub async fn run(api: &Api, options: &Options<'_>) -> anyhow::Result<Report> {
    let mut report = Report::default();
    let instances = argocd::find_instances(api, options.namespace).await?;
    let all = applications::list(api).await?;
    if instances.is_empty() && !options.removes {
        let place = if options.namespace.is_empty() { "this cluster" } else { options.namespace };
        report
            .errors
            .push(format!("{place} has no ConfigMap argocd-cm and no ArgoCD; run this where Argo CD is installed"));
    }
    for instance in &instances {
        instance::change(api, options, instance, &mut report).await;
    }
    let is_chosen = |namespace: &str| options.namespace.is_empty() || options.namespace == namespace;
    for application in
        all.iter().filter(|application| !options.removes && is_chosen(applications::instance_of(application)))
    {
        report.changes.extend(compare_options::clean(api, options, application).await);
    }
    Ok(report)
}
