//! `mirrorgate explain`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::Exit;
use super::output::print;
use super::shared::Shared;
use crate::document::text::{printable, redact};
use crate::facts::{DefaultCatalog, Family};
use crate::model::finding::{Finding, RefType};
use crate::model::outcome::Outcome;
use crate::reference::glob;
use crate::reference::repo_url::{Form, RepoUrl};
use crate::report::paint::{HEADING, QUIET, paint, style_of};
use crate::report::{Format, write_json};
use crate::resolve::World;
use crate::resolve::catalogs::{self, CatalogUse};
use crate::resolve::images::{self, Pull, Puller};
use crate::resolve::repositories::{self, ANY_CHART, Content};
use crate::resolve::steps::{self, Step};

/// Show the steps that decide one image, URL or catalog
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate explain nginx:1.27 --mirror quay.example:443/mirror
  mirrorgate explain redhat-operators --from cluster-resources
  mirrorgate explain quay.io/validatedpatterns --chart clustergroup -c config.yaml")]
pub struct Explain {
    /// An image, a Git or chart URL, or a catalog's name
    #[arg(value_name = "REF")]
    reference: String,
    /// What REF is [default: guessed from its form]
    #[arg(long = "type", value_name = "TYPE", value_parser = ["image", "catalog", "chart", "git"])]
    kind: Option<String>,
    /// The chart that is fetched from the repository REF
    #[arg(long, value_name = "NAME")]
    chart: Option<String>,
    /// The Pod's runtimeClassName
    #[arg(long, value_name = "NAME")]
    runtime_class: Option<String>,
    /// Take facts and the installed configuration from the cluster
    #[arg(long)]
    cluster: bool,
}

impl Explain {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let format = shared.format(&[Format::Text, Format::Json])?;
        let (config, facts) = shared.settings(self.cluster)?;
        let finding = self.decide(&World::new(config, facts), shared.namespace.as_deref().unwrap_or("default"));
        let steps = steps::tried(&finding);
        print(format == Format::Text, |out| match format {
            Format::Json => write_json(&as_json(&finding, &steps), out),
            _ => write_text(&finding, &steps, out),
        })?;
        Ok(Exit::of(false, finding.verdict.outcome == Outcome::Denied))
    }

    fn kind(&self, world: &World) -> RefType {
        let text = self.reference.as_str();
        let name = text.strip_prefix("openshift-marketplace/").unwrap_or(text);
        let is_catalog = [Family::CatalogSource, Family::ClusterCatalog]
            .iter()
            .any(|own| DefaultCatalog::named(*own, name).is_some())
            || (["cs-", "cc-"].iter().any(|prefix| name.starts_with(prefix)) && !name.contains(['/', ':']))
            || world.config.catalog_map.contains_key(text)
            || world.facts.catalogs.iter().any(|catalog| catalog.name == name);
        let named = RefType::ALL.into_iter().find(|kind| Some(kind.name()) == self.kind.as_deref());
        named.unwrap_or(
            match RepoUrl::parse(text).map(|url| (url.form, url.path.is_empty() || url.host.contains("chart"))) {
                _ if self.chart.is_some() => RefType::Chart,
                _ if is_catalog => RefType::Catalog,
                _ if crate::reference::image::ImageRef::parse(text).is_ok() => RefType::Image,
                Some((Form::Oci, _) | (Form::Remote, true)) => RefType::Chart,
                Some((Form::Remote, false)) => RefType::Git,
                _ => RefType::Image,
            },
        )
    }

    fn decide(&self, world: &World, namespace: &str) -> Finding {
        let (text, kind) = (self.reference.as_str(), self.kind(world));
        let verdict = match kind {
            RefType::Image => {
                let classes = &world.config.file.images.guest_runtime_classes;
                let is_guest =
                    self.runtime_class.iter().any(|class| classes.iter().any(|own| glob::matches(own, class)));
                images::decide(world, text, Pull::new(if is_guest { Puller::Guest } else { Puller::Node }, namespace))
            }
            RefType::Catalog => {
                let is_v1 = DefaultCatalog::named(Family::ClusterCatalog, text).is_some() || text.starts_with("cc-");
                let family = if is_v1 { Family::ClusterCatalog } else { Family::CatalogSource };
                let (namespace, name) = text.split_once('/').unwrap_or((family.namespace(), text));
                catalogs::decide(world, CatalogUse { namespace, ..CatalogUse::new(family, name) }).0
            }
            RefType::Chart if !text.starts_with("oci://") => {
                repositories::decide(world, text, Content::Chart(self.chart.as_deref().unwrap_or(ANY_CHART))).0
            }
            _ => repositories::decide(world, text, Content::Git).0,
        };
        Finding::new("", kind, text, verdict)
    }
}

fn as_json(finding: &Finding, steps: &[Step]) -> Value {
    let verdict = &finding.verdict;
    let steps: Vec<Value> =
        steps.iter().map(|step| json!({"step": step.question, "decided": step.has_decided})).collect();
    let mut result = json!({
        "type": finding.kind, "outcome": verdict.outcome, "from": finding.from, "code": verdict.code,
        "message": finding.message(), "steps": steps,
    });
    if let Some(to) = &verdict.to {
        result["to"] = redact(to).into();
    }
    result
}

fn write_text(finding: &Finding, steps: &[Step], out: &mut dyn Write) -> io::Result<()> {
    let verdict = &finding.verdict;
    writeln!(out, "{}", paint(HEADING, &format!("{} {}", finding.kind.name(), finding.from)))?;
    for (index, step) in steps.iter().enumerate() {
        let line = format!("  {}. {} {}", index + 1, step.question, if step.has_decided { "Yes." } else { "No." });
        writeln!(out, "{}", paint(if step.has_decided { HEADING } else { QUIET }, &line))?;
    }
    let to = verdict.to.as_deref().map(|to| format!(" -> {}", redact(to))).unwrap_or_default();
    writeln!(out, "{}{}", paint(style_of(verdict.outcome), verdict.outcome.name()), printable(&to))?;
    writeln!(out, "{} [{}]", printable(&finding.message()), verdict.code.name())
}
