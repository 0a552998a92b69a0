//! `mirrorgate doctor`

use std::collections::BTreeSet;
use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::check::{Check, CheckStatus};
use super::examine::examine;
use super::page::page;
use crate::commands::shared::exit::Exit;
use crate::commands::shared::global_flags::{GlobalFlags, runtime};
use crate::commands::shared::output::{complain, print, write_manifest};
use crate::engine::resolve::Snapshot;
use crate::scan::report::paint::{BAD, CAUTION, GOOD, paint};
use crate::scan::report::{Format, write_json};
use crate::syntax::document::text::printable;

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
}

impl DoctorCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let format = global.format(&[Format::Text, Format::Json, Format::Html])?;
        let runtime = runtime()?;
        let connection = runtime.block_on(global.connect(global.namespace.as_deref()))?;
        let snapshot = Snapshot::new(connection.config, connection.facts);
        let checks = runtime.block_on(examine(&connection.api, &snapshot, &connection.unread));
        let count = |status| checks.iter().filter(|check| check.status == status).count();
        let pass = count(CheckStatus::Pass);
        let warn = count(CheckStatus::Warn);
        let fail = count(CheckStatus::Fail);
        let totals = format!("{pass} pass, {warn} warn, {fail} fail");
        print(format == Format::Text, |out| match format {
            Format::Json => {
                write_json(&json!({"summary": {"pass": pass, "warn": warn, "fail": fail}, "checks": checks}), out)
            }
            Format::Html => page(connection.api.context(), &checks, &totals).write(out),
            _ => checks.iter().try_for_each(|check| write_line(check, out)).and_then(|()| writeln!(out, "{totals}")),
        })?;
        let is_whole = self.has_looked(&checks);
        Ok(Exit::from_problems(false, fail > 0 || !is_whole))
    }

    /// Names the checks that could not be made, unless they are accepted.
    fn has_looked(&self, checks: &[Check]) -> bool {
        for name in self.accept_unchecked.iter().filter(|name| checks.iter().all(|check| check.check != *name)) {
            complain(
                "warning",
                &format!("--accept-unchecked: no result here is named {name}; remove it, or correct it"),
            );
        }
        let unchecked = checks.iter().filter(|check| check.is_unchecked).map(|check| check.check);
        let unaccepted =
            BTreeSet::from_iter(unchecked.filter(|name| !self.accept_unchecked.iter().any(|it| it == name)));
        if !unaccepted.is_empty() {
            let names = Vec::from_iter(unaccepted.iter().copied()).join(",");
            complain(
                "error",
                &format!("not every check could be made; see the remedies, or give --accept-unchecked {names}"),
            );
        }
        unaccepted.is_empty()
    }
}

fn write_line(check: &Check, out: &mut dyn Write) -> io::Result<()> {
    let status = match check.status {
        CheckStatus::Pass => paint(GOOD, "pass"),
        CheckStatus::Warn => paint(CAUTION, "warn"),
        CheckStatus::Fail => paint(BAD, "fail"),
    };
    let remedy = if check.remedy.is_empty() { String::new() } else { format!(". Remedy: {}", check.remedy) };
    writeln!(out, "{status}  {:23} {}{}", check.check, printable(&check.message), printable(&remedy))?;
    if check.manifest.is_empty() { Ok(()) } else { write_manifest(&check.manifest, out) }
}
