//! `mirrorgate repoint`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::exit::Exit;
use super::output::{complain, print};
use super::shared::{Shared, runtime, version};
use crate::document::text::{printable, redact};
use crate::engine::stored_pod::Cure;
use crate::model::finding::Finding;
use crate::model::object::{name_of, namespace_of, qualified};
use crate::model::version::Version;
use crate::repoint::{self, Move, Options, Plan, Status};
use crate::report::paint::{BAD, CAUTION, GOOD, paint};
use crate::report::{Format, write_json};
use crate::resolve::Snapshot;
use crate::resolve::upgrades::Upgrade;

/// Move stored Subscriptions and Applications to the mirror; only a plan unless --apply
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate repoint
  mirrorgate repoint --apply
  mirrorgate repoint --pods --apply
  mirrorgate repoint --to 4.22 --apply")]
pub struct Repoint {
    /// Carry the plan out
    #[arg(long)]
    apply: bool,
    /// Instead, heal the Pods that never started because they were born pointing outside
    #[arg(long, conflicts_with_all = ["to", "skip_package_check"])]
    pods: bool,
    /// Also move from older mirrored catalogs to those of this version
    #[arg(long, value_name = "4.22", value_parser = version)]
    to: Option<Version>,
    /// Move without checking that the new catalog has the package and channel
    #[arg(long)]
    skip_package_check: bool,
}

impl Repoint {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let format = shared.format(&[Format::Text, Format::Json])?;
        let plan = runtime()?.block_on(self.carry_out(shared))?;
        plan.warnings.iter().for_each(|warning| complain("warning", warning));
        plan.errors.iter().for_each(|error| complain("error", error));
        print(format == Format::Text, |out| match format {
            Format::Json => write_json(&as_json(&plan), out),
            _ => write_text(&plan, self.apply, out),
        })?;
        Ok(Exit::from_problems(false, !plan.errors.is_empty() || plan.count(Status::Failed) > 0))
    }

    async fn carry_out(&self, shared: &Shared) -> Result<Plan> {
        let mut connection = shared.connect(None).await?;
        connection.warn_of_unread();
        // Without them, an object that was turned off or mapped elsewhere could be moved.
        if let Some((source, failure)) = connection.unread.iter().find(|(source, _)| source.is_required()) {
            anyhow::bail!(
                "repoint has to read {}: {failure}; ask for that right, or give --from",
                source.resource().plural
            );
        }
        connection.facts.version = self.to.or(connection.facts.version);
        let namespace = shared.scope(&connection.api).await?;
        let options = Options { namespace, upgrade: self.to, checks_packages: !self.skip_package_check };
        let (api, snapshot) = (connection.api, Snapshot::new(connection.config, connection.facts));
        let mut plan = match self.pods {
            true => repoint::plan_for_pods(&api, &snapshot, namespace).await,
            false => repoint::make_plan(&api, &snapshot, &options).await,
        };
        match (self.apply, self.pods) {
            (true, true) => repoint::heal(&api, &snapshot, &mut plan).await,
            (true, false) => repoint::apply(&api, &mut plan).await,
            (false, _) => {}
        }
        Ok(plan)
    }
}

fn target(change: &Finding) -> Option<String> {
    change.verdict.to.as_deref().map(|to| redact(to).into())
}

fn as_json(plan: &Plan) -> Value {
    let result = |planned: &Move| {
        let change = |change: &Finding| json!({"path": change.path, "from": change.from, "to": target(change)});
        let upgrade = planned.forecast.as_ref().map_or(Upgrade::No, |forecast| forecast.upgrade);
        let mut result = json!({
            "kind": planned.kind.resource().kind, "namespace": namespace_of(&planned.object), "name": name_of(&planned.object),
            "status": planned.status, "reason": planned.reason, "upgrade": upgrade, "upgradeReason": planned.forecast.as_ref().map(|forecast| &forecast.reason),
            "upgradesByItself": matches!(upgrade, Upgrade::Will | Upgrade::May),
            "changes": planned.changes.iter().map(change).collect::<Vec<_>>(),
        });
        if let Some(cure) = planned.cure {
            result["action"] = json!(cure);
        }
        result
    };
    let summary = json!({
        "planned": plan.count(Status::Planned), "repointed": plan.count(Status::Repointed),
        "skipped": plan.count(Status::Skipped), "failed": plan.count(Status::Failed),
    });
    let results: Vec<Value> = plan.moves.iter().map(result).collect();
    json!({"summary": summary, "results": results, "refreshed": plan.refreshed, "errors": plan.errors, "warnings": plan.warnings})
}

fn write_text(plan: &Plan, is_applied: bool, out: &mut dyn Write) -> io::Result<()> {
    for planned in &plan.moves {
        let status = match planned.status {
            Status::Planned => paint(GOOD, "planned  "),
            Status::Repointed if planned.cure == Some(Cure::Evict) => paint(GOOD, "evicted  "),
            Status::Repointed => paint(GOOD, "repointed"),
            Status::Skipped => paint(CAUTION, "skipped  "),
            Status::Failed => paint(BAD, "failed   "),
        };
        let name = qualified(namespace_of(&planned.object), name_of(&planned.object));
        writeln!(out, "{status}  {} {}", planned.kind.resource().kind, printable(&name))?;
        let change =
            |change: &Finding| change.from.clone() + &target(change).map(|to| format!(" -> {to}")).unwrap_or_default();
        let mut lines: Vec<String> = planned.changes.iter().map(change).collect();
        match planned.status {
            Status::Skipped | Status::Failed => lines.push(planned.reason.clone()),
            _ if planned.cure.is_some() => lines.push(planned.reason.clone()),
            _ => lines.extend(planned.forecast.as_ref().map(|forecast| forecast.reason.clone())),
        }
        lines.iter().try_for_each(|line| writeln!(out, "{:11}{}", "", printable(line)))?;
    }
    plan.refreshed.iter().try_for_each(|name| writeln!(out, "refreshed  Application {}", printable(name)))?;
    let [planned, repointed, skipped, failed] =
        [Status::Planned, Status::Repointed, Status::Skipped, Status::Failed].map(|status| plan.count(status));
    match is_applied {
        true => writeln!(out, "{repointed} repointed, {skipped} skipped, {failed} failed"),
        false => {
            writeln!(out, "{planned} to repoint, {skipped} skipped, {failed} failed; nothing changes without --apply")
        }
    }
}
