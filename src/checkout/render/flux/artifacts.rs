//! The artifacts that an ArtifactGenerator puts together from other sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::checkout::render::globs::{self, Dialect};
use crate::checkout::render::limits::Copied;
use crate::checkout::render::location::{Location, SourceOwner, is_downward};
use crate::checkout::render::scratch::write_file;
use crate::syntax::document::Lenient;

/// `artifact` is an entry of `spec.artifacts`, and `sources` holds each source by its alias.
pub fn assemble(artifact: &Value, sources: &[(&str, Location)], into: &Path) -> Result<Location, String> {
    let mut originals = BTreeMap::new();
    for operation in artifact["copy"].items() {
        originals.extend(copies(operation, sources)?);
    }
    let mut copied = Copied::default();
    for (path, original) in &originals {
        let bytes = original.bytes()?;
        copied.add_file(bytes.len() as u64)?;
        write_file(&into.join(path), bytes)?;
    }
    Location::root_of(into, SourceOwner::Copies(format!("the artifact {}", artifact["name"].text()), originals))
}

/// Each file that one operation copies, by its path in the artifact.
fn copies(operation: &Value, sources: &[(&str, Location)]) -> Result<Vec<(PathBuf, Location)>, String> {
    let from = operation["from"].text();
    let to = operation["to"].text();
    let (alias, pattern) = from.trim_start_matches('@').split_once('/').unwrap_or_default();
    let source = sources.iter().find(|(name, _)| *name == alias).map(|(_, source)| source);
    let target = to.strip_prefix("@artifact/").map(Path::new).filter(|target| is_downward(target));
    let (Some(source), Some(target)) = (source, target) else {
        return Err(format!("its ArtifactGenerator cannot copy {from} to {to}; correct that"));
    };
    if operation["strategy"].text_or("Overwrite") != "Overwrite" {
        let strategy = operation["strategy"].text();
        return Err(format!("its ArtifactGenerator has the strategy {strategy}, and only Overwrite is followed"));
    }
    let start = if globs::is_pattern(pattern) { globs::plain_folder(pattern) } else { pattern };
    let rest = &pattern[start.len()..];
    let found = source.join(start)?;
    let last_name = Path::new(start).file_name().unwrap_or_default();
    let folder = match rest {
        "" if !found.is_folder() => {
            return Ok(vec![(tidy(&if to.ends_with('/') { target.join(last_name) } else { target.into() }), found)]);
        }
        "" => target.join(last_name),
        "**" => target.into(),
        _ if is_downward(Path::new(start)) => target.join(start),
        _ => return Err(format!("its ArtifactGenerator cannot copy {from}; correct that")),
    };
    let wanted = Dialect::DoubleStar.compile(if rest.is_empty() { "**" } else { rest })?;
    let excluded = operation["exclude"].items().iter().map(|pattern| Dialect::DoubleStar.compile(pattern.text()));
    let excluded = excluded.collect::<Result<Vec<_>, _>>()?;
    let mut files = found.walk(|_| true)?;
    files.retain(|entry| {
        let spellings = [Path::new(start).join(&entry.relative), entry.relative.clone().into(), entry.name().into()];
        !entry.is_folder
            && Path::new(&entry.relative).ancestors().any(|path| wanted.is_match(path))
            && !excluded.iter().any(|pattern| spellings.iter().any(|path| pattern.is_match(path)))
    });
    files.into_iter().map(|entry| Ok((tidy(&folder.join(&entry.relative)), entry.location?))).collect()
}

/// Without `.`, as a canonical path below the root is.
fn tidy(path: &Path) -> PathBuf {
    path.iter().filter(|name| *name != ".").collect()
}
