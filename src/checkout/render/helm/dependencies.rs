//! The dependencies that a chart lists.

use crate::checkout::input::CHART_LOCKS;
use crate::checkout::render::data;
use crate::checkout::render::location::Location;
use crate::checkout::render::output::Site;
use crate::syntax::document::{Field, Lenient};
use crate::syntax::reference::helm_range;

/// One entry of a chart's `dependencies`.
pub struct Dependency {
    pub name: String,
    /// The name, if it has no alias.
    pub alias: String,
    pub range: String,
    /// That of the lock file, or else the range.
    pub version: String,
    pub repository: String,
    pub site: Site,
}

pub fn dependencies_of(folder: &Location) -> Result<Vec<Dependency>, String> {
    let mut dependencies = Vec::new();
    let mut chart_name = String::new();
    for (list, lock) in CHART_LOCKS {
        let Some(file) = folder.find(list)? else { continue };
        let lock = folder.find(lock)?.map(|lock| data::parse(&lock.read()?, lock)).transpose()?.unwrap_or_default();
        let text = file.read()?;
        let Some(document) = data::documents(&text, &file)?.into_iter().next() else { continue };
        chart_name.push_str(document.root["name"].text());
        for entry in Field::root(&document.root).get("dependencies").items() {
            let [name, alias, range, repository] =
                ["name", "alias", "version", "repository"].map(|key| entry.node[key].scalar().trim().to_owned());
            let locked = lock["dependencies"].items().iter().filter(|locked| locked["name"] == *name);
            let locked = locked.map(|locked| locked["version"].scalar()).find(|it| helm_range::satisfies(it, &range));
            let pointer = entry.get("repository").pointer;
            let place = file.user_file().map(|file| (file.name, document.line_of(&pointer)));
            dependencies.push(Dependency {
                site: Site { kind: "Chart".into(), name: chart_name.clone(), pointer, place, ..Site::default() },
                alias: if alias.is_empty() { name.clone() } else { alias },
                version: locked.unwrap_or_else(|| range.clone()),
                name,
                range,
                repository,
            });
        }
    }
    Ok(dependencies)
}
