//! `mirrorgate doctor`

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::json;

use super::check::CheckStatus;
use super::examine::examine;
use super::report::DoctorReport;
use crate::commands::shared::exit::Exit;
use crate::commands::shared::formats;
use crate::commands::shared::global_flags::{GlobalFlags, runtime};
use crate::commands::shared::output::{complain, print};
use crate::commands::shared::repeating::own_command;
use crate::engine::resolve::Snapshot;
use crate::scan::report::tasks::Weight;
use crate::scan::report::{Format, RepeatedFlags, write_json};

/// Check that the cluster is ready and that the webhook works
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate doctor
  mirrorgate doctor --mirror quay.example:443/mirror -o json
  mirrorgate doctor --accept-unchecked pull-secret,certificate,ca-bundle")]
pub struct DoctorCommand {
    /// Exit with 0 even if these checks cannot be made
    #[arg(long, value_name = "CHECK,...", value_delimiter = ',')]
    accept_unchecked: Vec<String>,
    /// List the checks that pass too, and every affected object
    #[arg(short, long)]
    verbose: bool,
}

impl DoctorCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let format = global.format(formats::OF_DOCTOR)?;
        let runtime = runtime()?;
        let connection = runtime.block_on(global.connect(global.namespace.as_deref()))?;
        let snapshot = Snapshot::new(connection.config, connection.facts);
        let checks = runtime.block_on(examine(&connection.api, &snapshot, &connection.unread));
        let report = DoctorReport {
            checks: &checks,
            accepted: &self.accept_unchecked,
            // Here -n names mirrorgate's own namespace, and limits nothing.
            flags: RepeatedFlags { scope: String::new(), ..global.repeated(None) },
            own_command: own_command(),
            is_verbose: self.verbose,
        };
        print(format == Format::Text, |out| match format {
            Format::Json => {
                let [pass, warn, fail] =
                    [CheckStatus::Pass, CheckStatus::Warn, CheckStatus::Fail].map(|status| report.count(status));
                write_json(&json!({"summary": {"pass": pass, "warn": warn, "fail": fail}, "checks": checks}), out)
            }
            Format::Html => report.page(connection.api.context(), snapshot.config.root()).write(out),
            _ => report.write_text(out),
        })?;
        self.name_unchecked(&report);
        Ok(Exit::from_problems(false, checks.iter().any(|check| report.weight_of(check).fails())))
    }

    /// Names the checks that could not be made, unless they are accepted.
    fn name_unchecked(&self, report: &DoctorReport<'_>) {
        let checks = report.checks;
        for name in self.accept_unchecked.iter().filter(|name| checks.iter().all(|check| check.check != *name)) {
            complain(
                "warning",
                &format!("--accept-unchecked: no result here is named {name}; remove it, or correct it"),
            );
        }
        let unchecked = checks.iter().filter(|check| report.weight_of(check) == Weight::NotLookedAt);
        let unaccepted = BTreeSet::from_iter(unchecked.map(|check| check.check));
        if !unaccepted.is_empty() {
            let names = Vec::from_iter(unaccepted.iter().copied()).join(",");
            complain(
                "error",
                &format!("not every check could be made; see the remedies, or give --accept-unchecked {names}"),
            );
        }
    }
}
