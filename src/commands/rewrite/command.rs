//! `mirrorgate rewrite`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::chart_lock::locks_among;
use super::diff::diff;
use super::options::RewriteOptions;
use super::result::{Label, RewrittenFile};
use super::rewriter::rewrite;
use crate::checkout::input::{Batch, Bounds, is_special, is_values_by_name};
use crate::checkout::render::{AddressBook, Settings};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::flags::AccessFlags;
use crate::commands::shared::flags::PathFlags;
use crate::commands::shared::global_flags::{GlobalFlags, version};
use crate::commands::shared::output::{complain, print};
use crate::commands::shared::render::RenderFlags;
use crate::engine::facts::Facts;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::report::Format;

/// Make the webhook's edits in the YAML itself, and change no other byte
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate rewrite gitops/ -c config.yaml --from cluster-resources --diff
  mirrorgate rewrite gitops/ -c config.yaml --from cluster-resources --in-place
  mirrorgate rewrite gitops/ -c config.yaml --to 4.22 --uncovered --in-place
  helm template . | mirrorgate rewrite - --mirror quay.example:443/mirror --cluster-version 4.22")]
pub struct RewriteCommand {
    #[command(flatten)]
    input: PathFlags,
    /// Print a unified diff instead of the result
    #[arg(long, conflicts_with = "in_place")]
    diff: bool,
    /// Replace each file that changes
    #[arg(short, long)]
    in_place: bool,
    /// Take facts and the installed configuration from the cluster
    #[arg(long)]
    cluster: bool,
    /// Also write the new value of what the webhook would not change, and Helm values that no render has tried
    #[arg(long)]
    uncovered: bool,
    /// Pass input that holds no object, which is otherwise exit 2
    #[arg(long)]
    allow_empty: bool,
    /// Also move from older mirrored catalogs to those of this version
    #[arg(long, value_name = "4.22", value_parser = version)]
    to: Option<Version>,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    rendering: RenderFlags,
}

impl RewriteCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        global.format(&[Format::Yaml, Format::Text])?;
        let has_stdin = self.input.paths.iter().any(|path| path.as_os_str() == "-");
        ensure!(!(self.in_place && has_stdin), "--in-place cannot replace standard input; leave one of them out");
        if let Some(special) = self.input.paths.iter().find(|path| self.in_place && is_special(path)) {
            bail!(
                "{}: --in-place cannot replace a pipe or a device; give a file, or leave --in-place out",
                special.display()
            );
        }
        let (config, mut facts) = global.settings(self.cluster)?;
        facts.version = self.to.or(facts.version);
        if !self.cluster && global.from.is_empty() {
            facts = Facts::assumed(facts.version);
        }
        let batch = Batch::read(&self.input.paths, &self.input.exclude, &mut facts);
        let snapshot = Snapshot::new(config, facts);
        let locks = locks_among(&batch);
        let bounds = self.in_place.then(|| Bounds::around(&self.input.paths));
        // Standard input has been read, and is taken to be rendered already.
        let on_disk: Vec<PathBuf> =
            self.input.paths.iter().filter(|path| path.is_dir() || path.is_file()).cloned().collect();
        let address_book = AddressBook::on_either_side(&snapshot.config, &snapshot.facts);
        let rendering =
            self.rendering.settings(&self.input, self.access.get(), global, address_book, &snapshot.facts)?;
        let rendering = Settings { paths: &on_disk, ..rendering };
        let is_one_values_file = matches!(&self.input.paths[..], [path] if path.is_file() && is_values_by_name(path));
        let options = RewriteOptions {
            paths: &self.input.paths,
            namespace: global.namespace.as_deref(),
            edits_recipes: self.in_place || self.diff || is_one_values_file,
            writes_uncovered: self.uncovered,
            allows_empty: self.allow_empty,
            bounds: bounds.as_ref(),
            upgrade: self.to,
            rendering: Some(&rendering),
        };
        let mut rewritten = rewrite(&snapshot, &batch, &locks, options)?;
        for remark in &rewritten.remarks {
            complain(remark.label.name(), &remark.to_string());
        }
        let mut has_error = rewritten.count(Label::Error) > 0;
        if let Some(bounds) = &bounds {
            let count = rewritten.files.len();
            rewritten.files.retain(|file| replace(bounds, file));
            has_error |= rewritten.files.len() < count;
        } else if self.diff {
            let mut changed = rewritten.files.iter().flat_map(RewrittenFile::changed);
            print(false, |out| changed.try_for_each(|file| out.write_all(diff(file).as_bytes())))?;
        } else {
            print(false, |out| write_stream(&rewritten.files, out))?;
        }
        complain("rewrite", &rewritten.totals());
        Ok(Exit::from_problems(has_error, rewritten.has_failure()))
    }
}

/// Replaces a file together with its lock. Returns whether that has worked.
fn replace(bounds: &Bounds, file: &RewrittenFile<'_>) -> bool {
    let together = Vec::from_iter(file.changed().map(|file| (file.old, file.new.as_str())));
    let Err(cause) = bounds.replace(&together) else { return true };
    let names = Vec::from_iter(together.iter().map(|(old, _)| old.input.name.as_str()));
    complain("error", &format!("{}: left unchanged: {cause}", names.join(" and ")));
    false
}

/// One file keeps its encoding. Several become one stream of documents.
fn write_stream(files: &[RewrittenFile<'_>], out: &mut dyn Write) -> io::Result<()> {
    if let [file] = files {
        return out.write_all(&file.old.encoding.encode(&file.new));
    }
    for file in files {
        write!(out, "---\n{}", file.new)?;
        if !file.new.ends_with('\n') {
            writeln!(out)?;
        }
    }
    Ok(())
}
