//! steps.md: the whole procedure of one plan, from the template beside this file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};
use serde_json::json;

use super::make::PlanFiles;
use super::summary::{Summary, SummaryItem};
use crate::syntax::document::Lenient;
use crate::syntax::document::text::{printable, shell_word};
use crate::syntax::reference::location::{host_of, without_port};

const TEMPLATE: &str = include_str!("steps.md.j2");

/// What the commands repeat of this one.
pub struct Invocation<'i> {
    pub root: &'i str,
    pub out: &'i Path,
    pub paths: &'i [PathBuf],
    pub accept: Option<&'i str>,
    /// Those with which `check` renders the same.
    pub check_flags: Vec<&'i str>,
}

pub fn write(files: &PlanFiles, summary: &Summary, invocation: &Invocation<'_>) -> Result<String> {
    let lines =
        |items: &[SummaryItem]| Vec::from_iter(items.iter().map(|item| [&item.from, &item.message].map(String::clone)));
    let deletions = files.deletions.as_ref().map(|file| &file["delete"]);
    let channels = deletions.map_or(&[][..], |all| all["platform"]["channels"].items());
    let values = json!({
        "work": files.work,
        "version": env!("CARGO_PKG_VERSION"),
        "root": invocation.root,
        "registry": host_of(invocation.root),
        "registry_name": without_port(host_of(invocation.root)),
        "plan": as_operand(invocation.out),
        // A pipe cannot be read again.
        "paths": Vec::from_iter(invocation.paths.iter().filter(|path| path.is_dir() || path.is_file()).map(|path| as_operand(path))),
        "accept": invocation.accept,
        "check_flags": invocation.check_flags,
        "by_hand": lines(&summary.by_hand),
        "unresolved": lines(&summary.unresolved),
        "has_deletions": deletions.is_some(),
        "deleted_releases": Vec::from_iter(channels.iter().filter_map(|channel| channel["name"].text().rsplit('-').next())),
    });
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let syntax = minijinja::syntax::SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build()?;
    environment.set_syntax(syntax);
    // Each value is one word of a command, unless the template says that it is text.
    environment.set_formatter(|out, _, value| {
        let text = value.to_string();
        let text = printable(&text);
        Ok(out.write_str(&if value.is_safe() { text.into_owned() } else { shell_word(&text) })?)
    });
    environment.render_str(TEMPLATE, Value::from(Serde(values))).context("cannot write steps.md")
}

/// So that no program takes it for a flag.
fn as_operand(path: &Path) -> String {
    let text = path.display().to_string();
    let start = if text.starts_with('-') { "./" } else { "" };
    [start, if text == "/" { &text } else { text.trim_end_matches('/') }].concat()
}
