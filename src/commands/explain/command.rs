//! `mirrorgate explain`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::explanation::{Inquiry, explain};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::formats;
use crate::commands::shared::global_flags::GlobalFlags;
use crate::commands::shared::output::print;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::outcome::Outcome;
use crate::engine::resolve::Snapshot;
use crate::scan::report::paint::{HEADING, QUIET, paint, style_of};
use crate::scan::report::{Format, write_json};
use crate::syntax::document::text::{printable, redact};

/// Show the steps that decide one image, URL or catalog
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate explain nginx:1.27 --mirror quay.example:443/mirror
  mirrorgate explain redhat-operators --from cluster-resources
  mirrorgate explain quay.io/validatedpatterns --chart clustergroup -c config.yaml")]
pub struct ExplainCommand {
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

impl ExplainCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let format = global.format(formats::TEXT_OR_JSON)?;
        let (config, facts) = global.settings(self.cluster)?;
        let inquiry = Inquiry {
            reference: &self.reference,
            kind: RefType::ALL.into_iter().find(|kind| Some(kind.name()) == self.kind.as_deref()),
            namespace: global.namespace.as_deref(),
            chart: self.chart.as_deref(),
            runtime_class: self.runtime_class.as_deref(),
        };
        let finding = explain(&Snapshot::new(config, facts), inquiry);
        print(format == Format::Text, |out| match format {
            Format::Json => write_json(&as_json(&finding), out),
            _ => write_text(&finding, out),
        })?;
        Ok(Exit::from_problems(false, finding.verdict.outcome() == Outcome::Denied))
    }
}

fn as_json(finding: &Finding) -> Value {
    let verdict = &finding.verdict;
    let steps: Vec<Value> = verdict
        .steps()
        .iter()
        .zip(1..)
        .map(|(step, number)| {
            let has_decided = step.is_yes && number == verdict.steps().len();
            json!({"step": step.question.text(), "answer": step.is_yes, "decided": has_decided})
        })
        .collect();
    let mut result = json!({
        "type": finding.kind, "outcome": verdict.outcome(), "from": finding.from, "code": verdict.code(),
        "message": finding.message(), "steps": steps,
    });
    if let Some(to) = &verdict.to {
        result["to"] = redact(to).into();
    }
    result
}

fn write_text(finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
    let verdict = &finding.verdict;
    writeln!(out, "{}", paint(HEADING, &format!("{} {}", finding.kind.name(), finding.from)))?;
    for (index, step) in verdict.steps().iter().enumerate() {
        let line = format!("  {}. {} {}", index + 1, step.question.text(), if step.is_yes { "Yes." } else { "No." });
        writeln!(out, "{}", paint(if step.is_yes { HEADING } else { QUIET }, &line))?;
    }
    let to = verdict.to.as_deref().map(|to| format!(" -> {}", redact(to))).unwrap_or_default();
    writeln!(out, "{}{}", paint(style_of(verdict.outcome()), verdict.outcome().name()), printable(&to))?;
    writeln!(out, "{} [{}]", printable(&finding.message()), verdict.code().name())
}
