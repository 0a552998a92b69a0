//! `mirrorgate manifests`

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ipnet::IpNet;
use serde_json::json;

use super::exit::Exit;
use super::installed::Installed;
use super::output::{complain, print};
use super::shared::Shared;
use crate::install::{self, DEFAULT_REPLICAS, Install, Monitoring, NAME, Placement, SCHEDULE, Tls};
use crate::model::tls_version::MinVersion;
use crate::reference::image::ImageRef;
use crate::report::{Format, write_json};

/// Print the objects that install mirrorgate
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate manifests --mirror quay.example:443/mirror | oc apply -f -
  mirrorgate manifests -c config.yaml --mode audit --tls service-ca --monitoring user-workload
  mirrorgate manifests -c config.yaml --audit-schedule @hourly
  mirrorgate manifests --cluster | oc apply -f -")]
pub struct Manifests {
    /// Start from the configuration that is installed, so that edits made there are kept
    #[arg(long)]
    cluster: bool,
    /// mirrorgate's own image [default: ROOT/mirrorgate:VERSION]
    #[arg(long)]
    image: Option<String>,
    /// How many Pods to run
    #[arg(long, default_value_t = DEFAULT_REPLICAS, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    replicas: u16,
    /// How many a drain may evict at once; 1 suits several nodes, but blocks a lone one [default: all]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
    max_unavailable: Option<u16>,
    #[command(flatten)]
    placement: Placement,
    /// Who provides the certificate
    #[arg(long, default_value = "self-managed")]
    tls: Tls,
    /// The oldest version of TLS that the replicas accept
    #[arg(long, default_value = "1.2", value_name = "VERSION")]
    tls_min_version: MinVersion,
    /// Add a ServiceMonitor, alerts and a console dashboard, for this Prometheus [default without a value: cluster]
    #[arg(long, value_name = "WHICH", num_args = 0..=1, default_missing_value = "cluster")]
    monitoring: Option<Monitoring>,
    /// Leave the dashboard out, whose namespace only OpenShift has
    #[arg(long, requires = "monitoring")]
    no_dashboard: bool,
    /// Add a CronJob that runs audit --publish, such as "17 * * * *"
    #[arg(long, value_name = "CRON", value_parser = schedule)]
    audit_schedule: Option<String>,
    /// Add a NetworkPolicy: only the API server and OpenShift's monitoring reach the replicas
    #[arg(long)]
    network_policy: bool,
    /// The API servers' addresses, which that policy needs anywhere but on OpenShift
    #[arg(long, value_name = "CIDR,...", value_delimiter = ',', requires = "network_policy")]
    #[arg(value_parser = |text: &str| text.trim().parse::<IpNet>().or(Err("write a range, such as 10.0.0.1/32")))]
    api_server_cidrs: Vec<IpNet>,
}

fn schedule(text: &str) -> Result<String, &'static str> {
    let is_schedule = regex_lite::Regex::new(SCHEDULE).is_ok_and(|pattern| pattern.is_match(text));
    is_schedule.then(|| text.trim().into()).ok_or("write five fields in quotes, such as \"17 * * * *\", or @hourly")
}

impl Manifests {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let format = shared.format(&[Format::Yaml, Format::Json])?;
        let installed = self.cluster.then(|| Installed::read(shared)).transpose()?;
        let config = match &installed {
            Some(installed) => installed.config(shared)?,
            None => shared.read_config(shared.own_namespace())?,
        };
        let namespace = &config.own_namespace;
        // The output labels the namespace `restricted`, and uninstalling deletes it.
        let is_reserved =
            matches!(namespace.split('-').next(), Some("openshift" | "kube")) && !namespace.contains(NAME);
        ensure!(
            !is_reserved && namespace != "default",
            "-n: {namespace} belongs to the cluster, and uninstalling would delete it; give mirrorgate its own"
        );
        if !shared.from.is_empty() {
            complain("warning", "--from has no effect here: the installed webhook reads its facts from the cluster");
        }
        if let Some(key) = self.placement.contradiction() {
            bail!("--node-selector: {key} has two values, and no node has both; keep one");
        }
        let on_mirror = config.root().map(|root| format!("{root}/{NAME}:{}", env!("CARGO_PKG_VERSION")));
        let image = self.image.or(on_mirror).context("no image is known; give --mirror ROOT, or --image")?;
        ImageRef::parse(&image).map_err(|cause| anyhow!("--image: not an image reference: {cause}"))?;
        let install = Install {
            config: &config,
            keeps_hand_edits: installed.as_ref().is_some_and(Installed::has_hand_edits),
            image,
            replicas: self.replicas,
            max_unavailable: self.max_unavailable.unwrap_or(self.replicas),
            placement: self.placement,
            tls: self.tls,
            tls_min_version: self.tls_min_version,
            monitoring: self.monitoring,
            has_dashboard: self.monitoring.is_some() && !self.no_dashboard,
            audit_schedule: self.audit_schedule,
            network_policy: self.network_policy.then_some(self.api_server_cidrs),
            cluster_version: shared.cluster_version,
        };
        let objects = install::objects(&install)?;
        if let Some(installed) = &installed {
            installed.warn_of_changes_in(&objects);
        }
        if format == Format::Json {
            print(false, |out| write_json(&json!({"apiVersion": "v1", "kind": "List", "items": objects}), out))?;
        } else {
            let documents = install::to_yaml_documents(&objects)?;
            print(false, |out| write!(out, "{documents}"))?;
        }
        // A running replica warns of edits that are replaced, but the first release's cannot.
        if !self.cluster && io::stderr().is_terminal() {
            complain("note", "over an installation, this replaces its configuration; --cluster keeps edits made there");
        }
        Ok(Exit::Fine)
    }
}
