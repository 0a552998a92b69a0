//! `mirrorgate rewrite`

use std::cell::OnceCell;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};

use crate::checkout::input::{Batch, Bounds, Text, is_special, is_values_by_name};
use crate::checkout::render::{Drafts, Renderer};
use crate::commands::rewrite::{File, Label, Options, Renders, Rewritten, locks_among, rewrite};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::flags::AccessFlags;
use crate::commands::shared::global_flags::{Shared, runtime, version};
use crate::commands::shared::output::{complain, print};
use crate::commands::shared::render::{self, RenderFlags};
use crate::engine::decide::values::key_ends_in;
use crate::engine::facts::Facts;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::report::Format;
use crate::syntax::document::diff::hunks;
use crate::syntax::document::secret_paths::{masked_tokens, masked_webhook};
use crate::syntax::document::splice::Change;
use crate::syntax::document::text::{counted, redact_secrets};

/// Make the webhook's edits in the YAML itself, and change no other byte
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate rewrite gitops/ -c config.yaml --from cluster-resources --diff
  mirrorgate rewrite gitops/ -c config.yaml --from cluster-resources --in-place
  mirrorgate rewrite gitops/ -c config.yaml --to 4.22 --uncovered --in-place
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
        facts.version = self.to.or(facts.version);
        if !self.cluster && shared.from.is_empty() {
            facts = Facts::assumed(facts.version);
        }
        let batch = Batch::read(&self.paths, &mut facts);
        let (snapshot, locks) = (Snapshot::new(config, facts), locks_among(&batch));
        let bounds = self.in_place.then(|| Bounds::around(&self.paths));
        let rewritten = self.rewritten(shared, &snapshot, &batch, &locks, bounds.as_ref())?;
        rewritten.remarks.iter().for_each(|remark| complain(remark.label.name(), &remark.to_string()));
        let results = &rewritten.files;
        let changed = || results.iter().flat_map(File::changed);
        let (mut unwritten, mut edited) = (0, results.iter().map(|file| file.edited).sum::<usize>());
        if let Some(bounds) = &bounds {
            for file in results {
                let together = Vec::from_iter(file.changed().map(|file| (file.old, file.new.as_str())));
                if let Err(cause) = bounds.replace(&together) {
                    let names = Vec::from_iter(together.iter().map(|(old, _)| old.input.name.as_str()));
                    complain("error", &format!("{}: left unchanged: {cause}", names.join(" and ")));
                    (unwritten, edited) = (unwritten + together.len(), edited - file.edited);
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

    fn rewritten<'b>(
        &self,
        shared: &Shared,
        snapshot: &Snapshot,
        batch: &'b Batch,
        locks: &'b [Text],
        bounds: Option<&Bounds>,
    ) -> Result<Rewritten<'b>> {
        // Standard input has been read, and is taken to be rendered already.
        let on_disk: Vec<PathBuf> = self.paths.iter().filter(|path| path.is_dir() || path.is_file()).cloned().collect();
        let (settings, renderer) =
            (self.rendering.settings(&on_disk, self.access.get(), shared, &snapshot.facts)?, OnceCell::new());
        let trial = &|drafts: Drafts, charts: &[(PathBuf, PathBuf)]| {
            let renderer = renderer.get_or_init(|| Renderer::new(settings.clone(), runtime()?));
            let renderer = renderer.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            let (_, rendering) = render::with_progress(renderer, drafts.clone())?;
            let of_paths =
                rendering.renders.into_iter().map(|it| (format!("{:?}", (it.via, it.site.place)), it.step.output));
            let of_charts =
                charts.iter().map(|chart| format!("{chart:?}")).zip(renderer.render_with_values(drafts, charts)?);
            Ok(of_paths.chain(of_charts).collect::<Renders>())
        };
        let is_one_values_file = matches!(&self.paths[..], [path] if path.is_file() && is_values_by_name(path));
        let options = Options {
            paths: &self.paths,
            namespace: shared.namespace.as_deref(),
            edits_recipes: self.in_place || self.diff || is_one_values_file,
            writes_uncovered: self.uncovered,
            allows_empty: self.allow_empty,
            bounds,
            upgrade: self.to,
            trial,
        };
        rewrite(snapshot, batch, locks, options)
    }
}

fn diff(file: &File<'_>) -> String {
    let (name, old) = (&file.old.input.name, file.old.encoding.with_bom(&file.old.content));
    let bom = old.len() - file.old.content.len();
    let after_bom =
        |change: &Change| Change { bytes: change.bytes.start + bom..change.bytes.end + bom, ..change.clone() };
    let changes = Vec::from_iter(file.changes.iter().map(after_bom));
    let with_context = hunks(&old, &changes, 3);
    // The lines around a change could be a Secret's values, a password or a webhook's URL.
    let is_secret = old.contains("secretGenerator")
        || old.lines().any(starts_a_secret)
        || with_context.lines().any(|line| sets_a_password(line) || holds_a_secret_path(line));
    let hunks = if is_secret { hunks(&old, &changes, 0) } else { with_context };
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

fn starts_a_secret(line: &str) -> bool {
    let value = line.split_once("kind").map(|(_, rest)| rest.trim_start_matches([':', ' ', '"', '\'']));
    value.and_then(|value| value.strip_prefix("Secret")).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

fn holds_a_secret_path(line: &str) -> bool {
    line.split([' ', '"', '\'']).any(|word| masked_webhook(word, false).or(masked_tokens(word, true)).is_some())
}

/// For a line of a diff.
fn sets_a_password(line: &str) -> bool {
    let Some((key, value)) = line.split_once(':').filter(|_| line.starts_with(' ')) else { return false };
    let is_set = !matches!(value.trim(), "" | "\"\"" | "''" | "null" | "true" | "false");
    is_set && key_ends_in(key.trim_end_matches(['"', '\'']), &["password", "token", "apiKey", "secretKey", "accessKey"])
}
