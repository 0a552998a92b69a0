//! `mirrorgate rewrite`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::exit::Exit;
use super::output::{complain, print};
use super::shared::Shared;
use crate::document::diff::hunks;
use crate::document::splice::Change;
use crate::document::text::{counted, redact_secrets};
use crate::input::{Batch, Bounds, is_special};
use crate::report::Format;
use crate::resolve::Snapshot;
use crate::rewrite::{File, Label, Options, rewrite};

/// Make the webhook's edits in the YAML itself, and change no other byte
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate rewrite gitops/ -c config.yaml --from cluster-resources --diff
  mirrorgate rewrite gitops/ -c config.yaml --from cluster-resources --in-place
  helm template . | mirrorgate rewrite - --mirror quay.example:443/mirror --cluster-version 4.22")]
pub struct Rewrite {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a unified diff instead of the result
    #[arg(long, conflicts_with = "in_place")]
    diff: bool,
    /// Replace each file that changes
    #[arg(short, long)]
    in_place: bool,
    /// Take facts and the installed configuration from the cluster
    #[arg(long)]
    cluster: bool,
}

impl Rewrite {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        shared.format(&[Format::Yaml, Format::Text])?;
        let has_stdin = self.paths.iter().any(|path| path.as_os_str() == "-");
        ensure!(!(self.in_place && has_stdin), "--in-place cannot replace standard input; leave one of them out");
        if let Some(special) = self.paths.iter().find(|path| self.in_place && is_special(path)) {
            bail!(
                "{}: --in-place cannot replace a pipe or a device; give a file, or leave --in-place out",
                special.display()
            );
        }
        let (config, mut facts) = shared.settings(self.cluster)?;
        let batch = Batch::read(&self.paths, &mut facts);
        let edits_kustomizations = self.in_place || self.diff;
        let options = Options { paths: &self.paths, namespace: shared.namespace.as_deref(), edits_kustomizations };
        let rewritten = rewrite(&Snapshot::new(config, facts), &batch, options)?;
        rewritten.remarks.iter().for_each(|(label, remark)| complain(label.name(), remark));
        let results = &rewritten.files;
        let changed = || results.iter().filter(|file| file.old.content != file.new);
        let (mut unwritten, mut edited) = (0, results.iter().map(|file| file.edited).sum::<usize>());
        if self.in_place {
            let bounds = Bounds::around(&self.paths);
            for file in changed() {
                if let Err(cause) = bounds.replace(file.old, &file.new) {
                    complain("error", &format!("{}: left unchanged: {cause}", file.old.input.name));
                    (unwritten, edited) = (unwritten + 1, edited - file.edited);
                }
            }
        } else if self.diff {
            print(false, |out| changed().try_for_each(|file| out.write_all(diff(file).as_bytes())))?;
        } else if let [File { old, new, .. }] = results.as_slice() {
            print(false, |out| out.write_all(&old.encoding.encode(new)))?;
        } else {
            let ending = |new: &str| if new.ends_with('\n') { "" } else { "\n" };
            print(false, |out| {
                results.iter().try_for_each(|File { new, .. }| write!(out, "---\n{new}{}", ending(new)))
            })?;
        }
        let [left, denied, errors] = [Label::Left, Label::Denied, Label::Error].map(|label| rewritten.count(label));
        let (edited, files) = (counted(edited, "reference"), counted(changed().count() - unwritten, "file"));
        let uncovered = rewritten.uncovered;
        complain("rewrite", &format!("{edited} in {files}; {left} left, {denied} denied, {uncovered} uncovered"));
        Ok(Exit::from_problems(errors + unwritten > 0, left + denied > 0))
    }
}

fn diff(file: &File<'_>) -> String {
    let (name, old) = (&file.old.input.name, file.old.encoding.with_bom(&file.old.content));
    let bom = old.len() - file.old.content.len();
    let after_bom =
        |change: &Change| Change { bytes: change.bytes.start + bom..change.bytes.end + bom, ..change.clone() };
    // The lines around a pin could be a Secret's literals.
    let context_lines = if old.contains("secretGenerator") { 0 } else { 3 };
    let hunks = hunks(&old, &Vec::from_iter(file.changes.iter().map(after_bom)), context_lines);
    let quoted = if name.contains(['\n', '\t', '\r', '"', '\\']) { format!("{name:?}") } else { name.clone() };
    let exact = format!("--- {quoted}\n+++ {quoted}\n{hunks}");
    let masked = redact_secrets(&exact);
    if masked != exact {
        complain("warning", &format!("{name}: credentials are masked, so this diff will not apply; use --in-place"));
    } else if !file.old.encoding.is_utf8() {
        complain("warning", &format!("{name}: the file is UTF-16, so this diff will not apply; use --in-place"));
    }
    masked
}
