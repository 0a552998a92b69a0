//! An ApplicationSet's Git generator: parameters from a repository's folders or files.

use std::path::Path;

use globset::GlobMatcher;
use serde_json::{Value, json};

use crate::checkout::render::data;
use crate::checkout::render::globs::{self, Dialect};
use crate::checkout::render::limits::check_size;
use crate::checkout::render::location::{FolderEntry, Location};
use crate::checkout::render::manifests;
use crate::checkout::render::sources::{Revision, Sources};
use crate::syntax::document::{Lenient, map_in};

pub fn parameters(sources: &Sources<'_>, generator: &Value, is_go: bool) -> Result<Vec<Value>, String> {
    let revision = Revision::of_argo(&generator["revision"].scalar(), "");
    let root = sources.repository(generator["repoURL"].text(), &revision)?;
    let paths = Paths { prefix: generator["pathParamPrefix"].text(), is_go };
    if !generator["directories"].items().is_empty() {
        let wanted = Patterns::of(&generator["directories"], |pattern| Ok(vec![Dialect::GoPath.compile(pattern)?]))?;
        let is_visible = |entry: &FolderEntry| !entry.relative.split('/').any(|name| name.starts_with('.'));
        let folders =
            wanted.entries_in(&root, sources)?.into_iter().filter(|entry| entry.is_folder && is_visible(entry));
        return Ok(folders.map(|entry| paths.added_to(json!({}), &entry.relative, None)).collect());
    }
    let wanted = Patterns::of(&generator["files"], git_pathspec)?;
    let mut all = Vec::new();
    let mut size = 0;
    for entry in wanted.entries_in(&root, sources)?.into_iter().filter(|entry| !entry.is_folder) {
        let (folder, name) = entry.relative.rsplit_once('/').unwrap_or((".", &entry.relative));
        let file = entry.location?;
        let text = file.read()?;
        size += text.len();
        check_size(size, "what its generator reads")?;
        let objects = match data::parse(&text, file)? {
            Value::Array(objects) => objects,
            object => vec![object],
        };
        all.extend(objects.into_iter().map(|object| paths.added_to(object, folder, Some(name))));
    }
    Ok(all)
}

/// To Git, a folder's name stands for all the files below it.
fn git_pathspec(pattern: &str) -> Result<Vec<GlobMatcher>, String> {
    if pattern.starts_with(':') {
        return Err(format!("the path {pattern} starts with a colon, which is not followed; write a plain pattern"));
    }
    let pattern = pattern.trim_start_matches("./");
    let below = match pattern.trim_end_matches('/') {
        "" | "." => "*".into(),
        folder => format!("{}/*", globset::escape(folder)),
    };
    Ok(vec![Dialect::Git.compile(pattern)?, Dialect::Gobwas.compile(&below)?])
}

struct Patterns {
    included: Vec<GlobMatcher>,
    excluded: Vec<GlobMatcher>,
}

impl Patterns {
    fn of(list: &Value, compile: impl Fn(&str) -> Result<Vec<GlobMatcher>, String>) -> Result<Patterns, String> {
        let compile_all = |is_excluded: bool| -> Result<Vec<GlobMatcher>, String> {
            let entries = list.items().iter().filter(|entry| entry["exclude"].is_true() == is_excluded);
            Ok(entries.map(|entry| compile(entry["path"].text())).collect::<Result<Vec<_>, _>>()?.concat())
        };
        Ok(Patterns { included: compile_all(false)?, excluded: compile_all(true)? })
    }

    /// A matrix asks once for each of its first results, so only the folder that all patterns lie in is listed.
    fn entries_in(&self, root: &Location, sources: &Sources<'_>) -> Result<Vec<FolderEntry>, String> {
        let mut starts = self.included.iter().map(|pattern| Path::new(globs::plain_folder(pattern.glob().glob())));
        let first = starts.next().unwrap_or(Path::new(""));
        let common = first.ancestors().find(|folder| starts.clone().all(|other| other.starts_with(folder)));
        let common = common.unwrap_or(Path::new(""));
        let Some(folder) = root.find(common)?.filter(Location::is_folder) else { return Ok(Vec::new()) };
        for cause in manifests::empty_submodules(&folder) {
            if folder.is_empty_folder() {
                return Err(cause);
            }
            sources.warn(cause);
        }
        let mut entries = folder.walk(|_| true)?;
        for entry in entries.iter_mut() {
            entry.relative = common.join(&entry.relative).to_string_lossy().into();
        }
        entries.retain(|entry| self.hold(&entry.relative));
        Ok(entries)
    }

    fn hold(&self, path: &str) -> bool {
        let matches = |patterns: &[GlobMatcher]| patterns.iter().any(|pattern| pattern.is_match(path));
        matches(&self.included) && !matches(&self.excluded)
    }
}

struct Paths<'p> {
    prefix: &'p str,
    is_go: bool,
}

impl Paths<'_> {
    fn added_to(&self, mut object: Value, folder: &str, file: Option<&str>) -> Value {
        let basename = folder.rsplit('/').next().unwrap_or(folder);
        let mut names = vec![("basename", basename.into()), ("basenameNormalized", normalized(basename))];
        names.extend(
            file.into_iter().flat_map(|file| [("filename", file.into()), ("filenameNormalized", normalized(file))]),
        );
        if self.is_go {
            let mut path = json!({"path": folder, "segments": folder.split('/').collect::<Vec<_>>()});
            for (key, name) in names {
                path[key] = name.into();
            }
            let (key, value) =
                if self.prefix.is_empty() { ("path", path) } else { (self.prefix, json!({"path": path})) };
            map_in(&mut object).insert(key.into(), value);
            return object;
        }
        let path = if self.prefix.is_empty() { "path".into() } else { format!("{}.path", self.prefix) };
        let mut flat = data::flattened(&object);
        flat.extend(names.into_iter().map(|(key, name)| (format!("{path}.{key}"), name.into())));
        flat.extend(folder.split('/').enumerate().map(|(index, name)| (format!("{path}[{index}]"), name.into())));
        flat.insert(path, folder.into());
        flat.into()
    }
}

/// As an object's name has to be.
fn normalized(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| !matches!(c, 'a'..='z' | '0'..='9' | '.'), "-");
    name.trim_matches(['-', '.']).into()
}
