//! `mirrorgate doctor`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::exit::Exit;
use super::output::{print, write_manifest};
use super::shared::{Shared, runtime};
use crate::doctor::{self, Check, Status};
use crate::document::text::printable;
use crate::report::paint::{BAD, CAUTION, GOOD, paint};
use crate::report::{Format, write_json};
use crate::resolve::Snapshot;

pub fn run(shared: &Shared) -> Result<Exit> {
    let (format, runtime) = (shared.format(&[Format::Text, Format::Json, Format::Html])?, runtime()?);
    let connection = runtime.block_on(shared.connect(shared.namespace.as_deref()))?;
    let snapshot = Snapshot::new(connection.config, connection.facts);
    let checks = runtime.block_on(doctor::examine(&connection.api, &snapshot, &connection.unread));
    let count = |status| checks.iter().filter(|check| check.status == status).count();
    let (pass, warn, fail) = (count(Status::Pass), count(Status::Warn), count(Status::Fail));
    let totals = format!("{pass} pass, {warn} warn, {fail} fail");
    print(format == Format::Text, |out| match format {
        Format::Json => {
            write_json(&json!({"summary": {"pass": pass, "warn": warn, "fail": fail}, "checks": checks}), out)
        }
        Format::Html => doctor::page(connection.api.context(), &checks, &totals).write(out),
        _ => checks.iter().try_for_each(|check| write_line(check, out)).and_then(|()| writeln!(out, "{totals}")),
    })?;
    Ok(Exit::from_problems(false, fail > 0))
}

fn write_line(check: &Check, out: &mut dyn Write) -> io::Result<()> {
    let status = match check.status {
        Status::Pass => paint(GOOD, "pass"),
        Status::Warn => paint(CAUTION, "warn"),
        Status::Fail => paint(BAD, "fail"),
    };
    let remedy = if check.remedy.is_empty() { String::new() } else { format!(". Remedy: {}", check.remedy) };
    writeln!(out, "{status}  {:23} {}{}", check.check, printable(&check.message), printable(&remedy))?;
    if check.manifest.is_empty() { Ok(()) } else { write_manifest(&check.manifest, out) }
}
