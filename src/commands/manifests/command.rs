//! `mirrorgate manifests`

use anyhow::{Context, Result, anyhow, bail, ensure};
use ipnet::IpNet;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde_json::json;

use super::installed::ExistingInstall;
use crate::commands::shared::exit::Exit;
use crate::commands::shared::formats;
use crate::commands::shared::global_flags::GlobalFlags;
use crate::commands::shared::output::{complain, print};
use crate::engine::model::tls_version::MinVersion;
use crate::scan::report::{Format, write_json};
use crate::syntax::reference::image::ImageRef;
use crate::webhook::install::{self, Install, MONITORED, Monitoring, NAME, Placement, PolicyScope, SCHEDULE, Tls};

/// Print the objects that install mirrorgate
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate manifests --mirror quay.example:443/mirror | oc apply -f -
  mirrorgate manifests -c config.yaml --mode audit --tls service-ca --monitoring user-workload
  mirrorgate manifests -c config.yaml --audit-schedule @hourly
  mirrorgate manifests --cluster | oc apply -f -")]
pub struct ManifestsCommand {
    /// Start from what is installed: its configuration, with any edits, and every flag that is not given again
    #[arg(long)]
    cluster: bool,
    /// mirrorgate's own image [default: ROOT/mirrorgate:VERSION]
    #[arg(long)]
    image: Option<String>,
    /// How many Pods to run [default: 2]
    #[arg(long, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    replicas: Option<u16>,
    /// How many a drain may evict at once; 1 suits several nodes, but blocks a lone one [default: all]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
    max_unavailable: Option<u16>,
    #[command(flatten)]
    placement: Placement,
    /// Who provides the certificate [default: self-managed]
    #[arg(long)]
    tls: Option<Tls>,
    /// The oldest version of TLS that the replicas accept [default: 1.2]
    #[arg(long, value_name = "VERSION")]
    tls_min_version: Option<MinVersion>,
    /// Add a ServiceMonitor, alerts and a console dashboard, for this Prometheus [default without a value: cluster]
    #[arg(long, value_name = "WHICH", num_args = 0..=1, default_missing_value = "cluster")]
    monitoring: Option<Monitoring>,
    /// Leave the dashboard out, whose namespace only OpenShift has
    #[arg(long)]
    no_dashboard: bool,
    /// Add a CronJob that runs audit --publish, such as "17 * * * *"
    #[arg(long, value_name = "CRON", value_parser = schedule)]
    audit_schedule: Option<String>,
    /// Close both ports on any cluster: only the API server and OpenShift's monitoring reach the replicas
    #[arg(long)]
    network_policy: bool,
    /// The API servers' addresses, which --network-policy needs anywhere but on OVN-Kubernetes
    #[arg(long, value_name = "CIDR,...", value_delimiter = ',')]
    #[arg(value_parser = |text: &str| text.trim().parse::<IpNet>().or(Err("write a range, such as 10.0.0.1/32")))]
    api_server_cidrs: Vec<IpNet>,
    /// Leave out the NetworkPolicy, which by default closes the webhook's port on OVN-Kubernetes
    #[arg(long, conflicts_with = "network_policy")]
    no_network_policy: bool,
}

fn schedule(text: &str) -> Result<String, &'static str> {
    let is_schedule = regex_lite::Regex::new(SCHEDULE).is_ok_and(|pattern| pattern.is_match(text));
    if !is_schedule {
        return Err("write five fields in quotes, such as \"17 * * * *\", or @hourly");
    }
    Ok(text.trim().into())
}

impl ManifestsCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let format = global.format(formats::OF_MANIFESTS)?;
        let (installed, config) = if self.cluster {
            let (installed, config) = ExistingInstall::read(global)?;
            (Some(installed), config)
        } else {
            (None, global.read_config(global.own_namespace())?)
        };
        let namespace = &config.own_namespace;
        let is_reserved =
            matches!(namespace.split('-').next(), Some("openshift" | "kube")) && !namespace.contains(NAME);
        ensure!(
            self.cluster || (!is_reserved && namespace != "default"),
            "-n: {namespace} belongs to the cluster, and no Pod beside mirrorgate is rewritten; give it its own"
        );
        if !global.from.is_empty() {
            complain("warning", "--from has no effect here: the installed webhook reads its facts from the cluster");
        }
        let kept = || installed.as_ref()?.chosen_image();
        let image = self.image.clone().or_else(kept).or(install::default_image(&config));
        let image = image.context("no image is known; give --mirror ROOT, or --image")?;
        ImageRef::parse(&image).map_err(|cause| anyhow!("--image: not an image reference: {cause}"))?;
        let mut install = Install::new(&config, image);
        if let Some(installed) = &installed {
            installed.carry_over(&mut install, self.image.is_some());
        }
        self.set_choices(&mut install, global)?;
        if !install.owns_namespace() {
            explain_namespace(&install, installed.is_some());
        }
        let objects = install::objects(&install)?;
        if let Some(installed) = &installed {
            installed.warn_of_edits_lost_in(&objects);
        }
        if format == Format::Json {
            print(false, |out| write_json(&json!({"apiVersion": "v1", "kind": "List", "items": objects}), out))?;
        } else {
            let documents = install::to_yaml_documents(&objects)?;
            print(false, |out| write!(out, "{documents}"))?;
        }
        Ok(Exit::Fine)
    }

    /// Applies the flags. Each that is given beats the default, or what is installed.
    fn set_choices(self, install: &mut Install<'_>, global: &GlobalFlags) -> Result<()> {
        if let Some(key) = self.placement.contradiction() {
            bail!("--node-selector: {key} has two values, and no node has both; keep one");
        }
        install.placement = self.placement.or(std::mem::take(&mut install.placement));
        install.replicas = self.replicas.unwrap_or(install.replicas);
        if let Some(count) = self.max_unavailable {
            install.max_unavailable = Some(IntOrString::Int(count.into()));
        }
        install.tls = self.tls.unwrap_or(install.tls);
        install.tls_min_version = self.tls_min_version.unwrap_or(install.tls_min_version);
        install.cluster_version = global.cluster_version.or(install.cluster_version);
        install.audit_schedule = self.audit_schedule.or(install.audit_schedule.take());
        install.monitoring = self.monitoring.or(install.monitoring);
        ensure!(!self.no_dashboard || install.monitoring.is_some(), "--no-dashboard needs --monitoring");
        install.has_dashboard &= !self.no_dashboard;
        if self.no_network_policy {
            install.network_policy = None;
        } else if self.network_policy && !matches!(install.network_policy, Some(PolicyScope::Always { .. })) {
            install.network_policy = Some(PolicyScope::Always { api_servers: Vec::new() });
        }
        if !self.api_server_cidrs.is_empty() {
            let Some(PolicyScope::Always { api_servers }) = &mut install.network_policy else {
                bail!("--api-server-cidrs needs --network-policy");
            };
            *api_servers = self.api_server_cidrs;
        }
        Ok(())
    }
}

/// Prints notes on a namespace that is the user's, and so is not among the objects.
fn explain_namespace(install: &Install<'_>, is_installed: bool) {
    let namespace = &install.config.own_namespace;
    if !is_installed {
        let yours = "is not created, labelled or deleted with mirrorgate, and its Pods are not rewritten";
        complain("note", &format!("the namespace {namespace}, from -n or MIRRORGATE_NAMESPACE, {yours}"));
    }
    if install.monitoring == Some(Monitoring::Cluster) {
        let effect = "OpenShift's own Prometheus looks only at namespaces with the label";
        complain("note", &format!("{effect} {MONITORED}=true; whether {namespace} has it is up to you"));
    }
}
