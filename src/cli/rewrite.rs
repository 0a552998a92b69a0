//! `mirrorgate rewrite`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Exit;
use super::output::{complain, print};
use super::shared::Shared;
use crate::document::text::{counted, redact_secrets};
use crate::manifest::{Batch, Text, replace_file};
use crate::policy::World;
use crate::report::Format;
use crate::rewrite::{Label, Options, rewrite};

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
        let (config, mut facts) = shared.settings(self.cluster)?;
        let batch = Batch::read(&self.paths, &mut facts);
        let edits_kustomizations = self.in_place || self.diff;
        let options = Options { paths: &self.paths, namespace: shared.namespace.as_deref(), edits_kustomizations };
        let rewritten = rewrite(&World::new(config, facts), &batch, options)?;
        rewritten.remarks.iter().for_each(|(label, remark)| complain(label.name(), remark));
        let results = &rewritten.files;
        let changed = || results.iter().filter(|(text, new)| text.content != *new);
        let mut unwritten = 0;
        if self.in_place {
            for (text, new) in changed() {
                if let Some(Err(error)) =
                    text.input.path.as_ref().map(|path| replace_file(path, &text.encoding.encode(new)))
                {
                    complain("error", &format!("{}: cannot replace it: {error}; it is unchanged", text.input.name));
                    unwritten += 1;
                }
            }
        } else if self.diff {
            print(false, |out| changed().try_for_each(|(text, new)| out.write_all(diff(text, new).as_bytes())))?;
        } else if let [(text, new)] = results.as_slice() {
            print(false, |out| out.write_all(&text.encoding.encode(new)))?;
        } else {
            let ending = |new: &str| if new.ends_with('\n') { "" } else { "\n" };
            print(false, |out| results.iter().try_for_each(|(_, new)| write!(out, "---\n{new}{}", ending(new))))?;
        }
        let [left, denied, errors] = [Label::Left, Label::Denied, Label::Error].map(|label| rewritten.count(label));
        let (edited, files) = (counted(rewritten.edited, "reference"), counted(changed().count() - unwritten, "file"));
        let uncovered = rewritten.uncovered;
        complain("rewrite", &format!("{edited} in {files}; {left} left, {denied} denied, {uncovered} uncovered"));
        Ok(Exit::of(errors + unwritten > 0, left + denied > 0))
    }
}

fn diff(text: &Text, new: &str) -> String {
    let name = &text.input.name;
    let [old, new] = [text.content.as_str(), new].map(|content| text.encoding.with_bom(content));
    // The lines around a pin could be a Secret's literals.
    let context_lines = if text.content.contains("secretGenerator") { 0 } else { 3 };
    let exact = diffy::DiffOptions::new()
        .set_context_len(context_lines)
        .set_original_filename(name.clone())
        .set_modified_filename(name.clone())
        .create_patch(&old, &new)
        .to_string();
    let masked = redact_secrets(&exact);
    if masked != exact {
        complain("warning", &format!("{name}: credentials are masked, so this diff will not apply; use --in-place"));
    }
    masked
}
