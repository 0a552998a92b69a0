//! From the file's bytes and the flags to a checked configuration, or to the line that is wrong.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};
use serde_path_to_error::Segment;

use super::checked::Config;
use super::comparing_owners::removes_nothing;
use super::file::{ConfigFile, KindMode, Rule};
use crate::engine::model::mode::Mode;
use crate::syntax::document::hash::short_hash;
use crate::syntax::document::text::redact;
use crate::syntax::document::yaml::{self, Document, Problem};
use crate::syntax::document::yaml_1_1;
use crate::syntax::document::{Field, child_pointer, encoding};

pub const SWITCHES: [&str; 8] = [
    "objectExemptions",
    "requireMirror",
    "ignoreSignaturePolicies",
    "heal",
    "rewriteImages",
    "serverSideDiff",
    "admit",
    "immutable",
];
/// The keys that count as unset if they have no value.
pub const OPTIONAL: [&str; 15] = [
    "modes",
    "previousMirrors",
    "skipPodLabels",
    "reachable",
    "outside",
    "images",
    "catalogs",
    "repositories",
    "mirrorSecrets",
    "applications",
    "rules",
    "map",
    "pullSecret",
    "kinds",
    "beside",
];
const SKIP_LABELS: &str = "/images/skipPodLabels";
const QUOTE_REMOVALS: &str = "put quotes around one that starts with !, which YAML otherwise reads as a tag";

/// The flags that beat the file.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub mirror: Option<String>,
    pub mode: Option<Mode>,
    /// `src=dst` pairs.
    pub registry_overrides: Vec<String>,
}

/// Where a configuration comes from.
#[derive(Debug, Clone, Default)]
pub struct ConfigSource {
    /// Also how messages refer to the file.
    pub path: Option<PathBuf>,
    pub overrides: Overrides,
    pub own_namespace: String,
}

impl ConfigSource {
    /// The configuration in the file's bytes, and any warnings.
    pub fn parse(&self, bytes: Vec<u8>) -> Result<(Config, Vec<String>)> {
        let name = self.path.clone().unwrap_or_default().display().to_string();
        let (mut config, warnings) = read(&name, bytes, &self.overrides)?;
        config.own_namespace.clone_from(&self.own_namespace);
        Ok((config, warnings))
    }

    /// What a replica runs on if it has never seen a good file. Fails if the flags are to blame.
    pub fn stand_in(&self, fault: String) -> Result<Config> {
        let (flags, _) = self.parse(Vec::new())?;
        let mut config = Config::standing_in(fault);
        config.own_namespace = flags.own_namespace;
        config.file.mode = flags.file.mode;
        // These may have been set so, and then there are more rewrites to keep.
        config.file.catalogs.rewrite_images = true;
        config.file.object_exemptions = false;
        Ok(config)
    }
}

fn read(name: &str, bytes: Vec<u8>, overrides: &Overrides) -> Result<(Config, Vec<String>)> {
    let located = |problem: Problem| problem.in_file(name);
    let (text, _) = encoding::decode(bytes).map_err(|problem| anyhow!(located(problem)))?;
    let loaded = yaml::load(&text);
    if let Some(mut problem) = loaded.error {
        if text.lines().nth(problem.line.saturating_sub(1)).is_some_and(|line| line.contains("[*]")) {
            problem.remedy += "; put quotes around a path with [*]";
        }
        bail!(located(problem));
    }
    if let Some(second) = loaded.documents.get(1) {
        bail!(located(Problem::new(second.mark.line(), "a second document starts here; keep only one")));
    }
    let document = loaded.documents.first();
    let mut file = match document {
        Some(document) => settings(document).map_err(|problem| anyhow!(located(problem)))?,
        None => ConfigFile::default(),
    };
    let fingerprint = short_hash(&file.changed_settings().to_string());
    // `--mode audit` must mean that nothing is patched, so it beats the kinds' modes too, except `off`.
    if let Some(mode) = overrides.mode {
        file.mode = mode;
        for mode in file.modes.0.values_mut() {
            *mode = mode.filter(|mode| *mode == KindMode::Off);
        }
    }
    file.mirror = overrides.mirror.clone().or(file.mirror);
    for pair in overrides.registry_overrides.iter().filter(|pair| !matches!(pair.trim(), "" | "=")) {
        let Some((source, mirror)) = pair.split_once('=') else {
            bail!("--registry-overrides: {:?} is not a pair; write source=mirror", redact(pair));
        };
        file.images.rules.push(Rule { source: source.into(), mirror: mirror.into() });
    }
    let mut config = Config::compile(file).map_err(|refusal| match document {
        _ if refusal.pointer == "/mirror" && overrides.mirror.is_some() => anyhow!("--mirror: {}", refusal.cause),
        Some(document) if document.locate(&refusal.pointer).2 => {
            anyhow!(located(Problem::new(document.line_of(&refusal.pointer), refusal.cause)))
        }
        _ => anyhow!("--registry-overrides: {}", refusal.cause),
    })?;
    config.fingerprint = fingerprint;
    let empty =
        (document.is_none() && !name.is_empty()).then(|| Problem::new(1, "it is empty, so nothing is configured"));
    let idle = document.into_iter().flat_map(idle_skip_labels);
    let line_of_kinds = document.map_or(1, |document| document.line_of("/kinds"));
    let displaced = config.kinds.displaced().map(|kind| {
        let cause = format!(
            "kinds: a declaration here turns the built-in kind {} off; to use that, remove it or change its key",
            kind.key()
        );
        Problem::new(line_of_kinds, cause)
    });
    let retired = document.filter(|_| config.file.applications.server_side_diff.is_some()).map(|document| {
        let cause =
            "applications.serverSideDiff has no effect, since mirrorgate leaves Argo CD's diff alone; remove it";
        Problem::new(document.line_of("/applications/serverSideDiff"), cause)
    });
    let problems = loaded.warnings.iter().cloned().chain(empty).chain(idle).chain(displaced).chain(retired);
    let warnings = problems.map(located).collect();
    Ok((config, warnings))
}

/// Only warnings, since version 1 of the format takes any text here.
fn idle_skip_labels(document: &Document<'_>) -> Vec<Problem> {
    let entries = Field::root(&document.root).at(SKIP_LABELS).items();
    let problems = entries.filter_map(|entry| {
        let cause = match entry.text() {
            "" => format!("an entry is empty; {QUOTE_REMOVALS}"),
            text if removes_nothing(text) => format!("{text:?} names no built-in label; check its spelling"),
            _ => return None,
        };
        Some(Problem::new(document.line_of(&entry.pointer), format!("images.skipPodLabels: {cause}")))
    });
    problems.collect()
}

fn settings(document: &Document<'_>) -> Result<ConfigFile, Problem> {
    if !document.root.is_map() {
        return Err(Problem::new(document.mark.line(), "expected settings, such as `mirror: quay.example:443/mirror`"));
    }
    if let Some(entry) = Field::root(&document.root).at(SKIP_LABELS).items().find(|entry| entry.node.is_null()) {
        let cause = format!("images.skipPodLabels: an entry has no text; {QUOTE_REMOVALS}");
        return Err(Problem::new(document.line_of(&entry.pointer), cause));
    }
    let mut value = document.root.to_value();
    tidy(&mut value);
    serde_path_to_error::deserialize(&value).map_err(|error| {
        let pointer = error.path().iter().fold(String::new(), |pointer, segment| match segment {
            Segment::Seq { index } => format!("{pointer}/{index}"),
            Segment::Map { key } => child_pointer(&pointer, key),
            _ => pointer,
        });
        let cause = error.inner().to_string().replace("unknown field", "unknown key").replace("variant", "value");
        let cause = cause.replace("missing field", "missing key");
        Problem::new(document.line_of(&pointer), format!("{}: {}", error.path(), redact(&cause)))
    })
}

/// Reads a key with no value as unset, and `yes` or `no` as a boolean. An empty mirror is a mistake, and stays one.
fn tidy(value: &mut Value) {
    value.as_array_mut().into_iter().flatten().for_each(tidy);
    let Value::Object(map) = value else { return };
    map.retain(|key, value| !value.is_null() || !OPTIONAL.contains(&key.as_str()));
    for (key, value) in map {
        if key == "modes" {
            // Its keys are those of kinds, whatever they look like.
            continue;
        } else if key == "mirror" && value.is_null() {
            *value = json!("");
        } else if key == "version" && value == "1" {
            *value = json!(1);
        } else if SWITCHES.contains(&key.as_str())
            && let Some(is_on) = value.as_str().and_then(yaml_1_1::boolean)
        {
            *value = json!(is_on);
        }
        tidy(value);
    }
}
