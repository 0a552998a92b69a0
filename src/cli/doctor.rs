//! `mirrorgate doctor`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::exit::Exit;
use super::output::print;
use super::shared::{Shared, runtime};
use crate::doctor::{self, Check, Status};
use crate::document::text::printable;
use crate::report::paint::{BAD, CAUTION, GOOD, paint};
use crate::report::{Format, write_json};
use crate::resolve::Snapshot;

pub fn run(shared: &Shared) -> Result<Exit> {
    let (format, runtime) = (shared.format(&[Format::Text, Format::Json])?, runtime()?);
    let connection = runtime.block_on(shared.connect(shared.namespace.as_deref()))?;
    let snapshot = Snapshot::new(connection.config, connection.facts);
    let checks = runtime.block_on(doctor::examine(&connection.api, &snapshot, &connection.unread));
    let count = |status| checks.iter().filter(|check| check.status == status).count();
    let (pass, warn, fail) = (count(Status::Pass), count(Status::Warn), count(Status::Fail));
    print(format == Format::Text, |out| {
        if format == Format::Json {
            return write_json(&json!({"summary": {"pass": pass, "warn": warn, "fail": fail}, "checks": checks}), out);
        }
        checks.iter().try_for_each(|check| write_line(check, out))?;
        writeln!(out, "{pass} pass, {warn} warn, {fail} fail")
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
    writeln!(out, "{status}  {:23} {}{}", check.check, printable(&check.message), printable(&remedy))
}
