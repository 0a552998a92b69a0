//! `repoint --argocd`: gives each Argo CD the rule after which a rewrite is no drift, or takes it away.

mod compare_options;
mod instance;
mod report;
mod trial;

pub use report::{ArgoChange, ArgoOptions, ArgoReport};

use crate::cluster::Api;
use crate::cluster::argocd;
use crate::cluster::argocd::applications::{self, instance_of};

pub async fn run(api: &Api, options: &ArgoOptions<'_>) -> anyhow::Result<ArgoReport> {
    let mut report = ArgoReport::default();
    let instances = argocd::find_instances(api, options.namespace).await?;
    let mut to_clean = if options.removes { Vec::new() } else { applications::list(api).await? };
    to_clean.retain(|application| options.namespace.is_empty() || options.namespace == instance_of(application));
    if instances.is_empty() && !options.removes {
        let place = if options.namespace.is_empty() { "this cluster" } else { options.namespace };
        report
            .errors
            .push(format!("{place} has no ConfigMap argocd-cm and no ArgoCD; run this where Argo CD is installed"));
    }
    for instance in &instances {
        instance::change(api, options, instance, &mut report).await;
    }
    for application in &to_clean {
        report.changes.extend(compare_options::clean(api, options, application).await);
    }
    Ok(report)
}
