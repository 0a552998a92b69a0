//! `mirrorgate rewrite`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Exit;
use super::output::{complain, print, warn_all};
use super::shared::Shared;
use crate::document::splice::splice;
use crate::document::text::{counted, redact_secrets};
use crate::manifest::{Batch, Manifest, Text, Unusable, replace_file};
use crate::policy::World;
use crate::policy::codes::Code;
use crate::policy::finding::Outcome;
use crate::report::Format;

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

#[derive(Debug, Default)]
struct Tally {
    edited: usize,
    files: usize,
    left: usize,
    denied: usize,
    uncovered: usize,
    errors: usize,
}

impl Rewrite {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        shared.format(&[Format::Yaml, Format::Text])?;
        let has_stdin = self.paths.iter().any(|path| path.as_os_str() == "-");
        ensure!(!(self.in_place && has_stdin), "--in-place cannot replace standard input; leave one of them out");
        let (config, mut facts) = shared.settings(self.cluster)?;
        let batch = Batch::read(&self.paths, &mut facts);
        let (world, mut tally) = (World::new(config, facts), Tally::default());
        batch.errors.iter().for_each(|error| tally.error(error));
        let results: Vec<(&Text, String)> = (batch.texts.iter())
            .filter_map(|text| Some((text, rewritten(&world, &batch, text, shared.namespace.as_deref(), &mut tally)?)))
            .collect();
        let changed = || results.iter().filter(|(text, new)| text.content != *new);
        tally.files = changed().count();
        if self.in_place {
            for (text, new) in changed() {
                if let Some(Err(error)) =
                    text.input.path.as_ref().map(|path| replace_file(path, &text.encoding.encode(new)))
                {
                    tally.error(&format!("{}: cannot replace it: {error}; it is unchanged", text.input.name));
                    tally.files -= 1;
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
        let Tally { edited, files, left, denied, uncovered, errors } = tally;
        let (edited, files) = (counted(edited, "reference"), counted(files, "file"));
        complain("rewrite", &format!("{edited} in {files}; {left} left, {denied} denied, {uncovered} uncovered"));
        Ok(Exit::of(errors > 0, left + denied > 0))
    }
}

impl Tally {
    fn error(&mut self, error: &str) {
        complain("error", error);
        self.errors += 1;
    }
}

/// `None` for a file that is no manifest. A broken one comes back as it is, so that a pipe loses nothing.
fn rewritten(world: &World, batch: &Batch, text: &Text, namespace: Option<&str>, tally: &mut Tally) -> Option<String> {
    let manifest = match Manifest::parse(text) {
        Err(Unusable::Skipped(_)) => return None,
        Ok(Manifest { error: Some(error), .. }) | Err(Unusable::Broken(error)) => {
            tally.error(&error);
            return Some(text.content.clone());
        }
        Ok(manifest) => manifest,
    };
    warn_all(&manifest.warnings);
    let (objects, mut edits) = (manifest.objects(), vec![Vec::new(); manifest.documents.len()]);
    let mut findings = Vec::new();
    for object in &objects {
        let (mut decision, _) = batch.survey(world, object, namespace);
        edits[object.document].append(&mut decision.edits);
        findings.extend(decision.findings.into_iter().map(|finding| (object, finding)));
    }
    let (new, unmade) = splice(&text.content, &manifest.documents, &edits);
    for (object, finding) in findings {
        let say = |label: &str, reason: &str| {
            let line = manifest.line_of(&text.content, object, &finding);
            complain(label, &format!("{}:{line}: {}: {reason}", text.input.name, finding.from));
        };
        // A key that had to be added brings its map with it, so the edit can lie above the finding.
        let is_own =
            |group: &str| finding.path.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let reason =
            unmade.iter().find(|left| left.document == object.document && is_own(&left.group)).map(|left| left.reason);
        let reason = reason.or((finding.verdict.code == Code::NotEditable).then_some(Code::NotEditable.text()));
        match (finding.verdict.outcome, reason) {
            (Outcome::Unchanged, _) if finding.verdict.code == Code::ImageStreamLookup => {
                say("kept", &finding.message())
            }
            (Outcome::Unchanged, _) => {}
            (Outcome::Denied, _) => {
                say("denied", &finding.message());
                tally.denied += 1;
            }
            (_, Some(reason)) => {
                say("left", reason);
                tally.left += 1;
            }
            (Outcome::Uncovered, _) => tally.uncovered += 1,
            _ => {
                finding.verdict.notes.iter().for_each(|note| say("warning", note.text()));
                tally.edited += 1;
            }
        }
    }
    Some(new)
}

fn diff(text: &Text, new: &str) -> String {
    let name = &text.input.name;
    let [old, new] = [text.content.as_str(), new].map(|content| text.encoding.with_bom(content));
    let exact = diffy::DiffOptions::new()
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
