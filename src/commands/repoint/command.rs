//! `mirrorgate repoint`

use anyhow::Result;

use super::apply::apply;
use super::drift;
use super::make::make_plan;
use super::moves::{Moves, RepointOptions};
use super::output::{Printed, tell_at_once};
use super::pods::plan_for_pods;
use crate::commands::shared::exit::Exit;
use crate::commands::shared::formats;
use crate::commands::shared::global_flags::{GlobalFlags, runtime, version};
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::report::Format;

/// Decide stored objects again, and move them to or from the mirror; only a plan unless --apply
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate repoint
  mirrorgate repoint --apply
  mirrorgate repoint --pods --apply
  mirrorgate repoint --argocd --apply
  mirrorgate repoint --to 4.22 --apply")]
pub struct RepointCommand {
    /// Carry the plan out
    #[arg(long)]
    apply: bool,
    /// Instead, give each container that has never started, and cannot pull, its other name
    #[arg(long, conflicts_with_all = ["to", "skip_package_check"])]
    pods: bool,
    /// Instead, give each Argo CD the rule after which a rewrite is not OutOfSync
    #[arg(long, conflicts_with_all = ["pods", "to", "skip_package_check"])]
    argocd: bool,
    /// With --argocd, take that rule away again
    #[arg(long, requires = "argocd")]
    remove: bool,
    /// Also move from older mirrored catalogs to those of this version
    #[arg(long, value_name = "4.22", value_parser = version)]
    to: Option<Version>,
    /// Move without checking that the new catalog has the package and channel
    #[arg(long)]
    skip_package_check: bool,
}

impl RepointCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let format = global.format(formats::TEXT_OR_JSON)?;
        if self.argocd {
            let report = runtime()?.block_on(self.end_drift(global))?;
            return Printed::of_drift(&report).print(format, self.apply);
        }
        let plan = runtime()?.block_on(self.carry_out(global, format))?;
        Printed::of_plan(&plan, self.apply).print(format, self.apply)
    }

    async fn end_drift(&self, global: &GlobalFlags) -> Result<drift::ArgoReport> {
        let api = global.api().await?;
        let namespace = global.scope(&api).await?;
        drift::run(&api, &drift::ArgoOptions { namespace, applies: self.apply, removes: self.remove }).await
    }

    async fn carry_out(&self, global: &GlobalFlags, format: Format) -> Result<Moves> {
        let mut connection = global.connect(None).await?;
        connection.warn_of_unread();
        // Without them, an object that was turned off or mapped elsewhere could be moved.
        if let Some((source, failure)) = connection.unread.iter().find(|(source, _)| source.is_awaited()) {
            anyhow::bail!("repoint has to read {}: {failure}; ask for that right, or give --from", source.name());
        }
        connection.facts.version = self.to.or(connection.facts.version);
        let namespace = global.scope(&connection.api).await?;
        let options = RepointOptions { namespace, upgrade: self.to, checks_packages: !self.skip_package_check };
        let api = connection.api;
        let snapshot = Snapshot::new(connection.config, connection.facts);
        let mut plan = if self.pods {
            plan_for_pods(&api, &snapshot, namespace).await
        } else {
            make_plan(&api, &snapshot, &options).await
        };
        if self.apply {
            apply(&api, &snapshot, &mut plan, |done| tell_at_once(done, format)).await;
        }
        Ok(plan)
    }
}
