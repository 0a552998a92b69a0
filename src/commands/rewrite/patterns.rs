//! What a Validated Pattern takes from outside by leaving a value out. Those values are added.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::edited_file::{EditAction, EditedFile, Reference};
use super::result::{Label, Objection};
use crate::checkout::input::{GLOBAL_VALUES, pattern_of};
use crate::engine::decide::rules::pattern::{DEFAULT_CATALOG, DEFAULT_CHARTS};
use crate::engine::facts::{Family, MARKETPLACE};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::catalogs::{self, CatalogUse};
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::Scan;
use crate::syntax::document::{Edit, Field, Node};

/// A subscription that names its source: its key, and its file's cluster group and name.
struct Sourced {
    key: String,
    group: String,
    file: PathBuf,
}

/// `files` are all the values files that were given.
pub fn add_defaults(scan: Scan<'_>, files: &mut [EditedFile<'_>]) {
    let mut sourced = Vec::new();
    for (file, document) in files.iter().filter_map(|file| Some((file, file.documents.first()?))) {
        for (key, _) in subscriptions(&Field::root(&document.root)).into_iter().filter(|(_, entry)| has_source(entry)) {
            sourced.push(Sourced {
                key,
                group: group_of(&document.root).into(),
                file: file.text.input.name.clone().into(),
            });
        }
    }
    let globals = files.iter().filter(|file| file.text.input.name.ends_with(GLOBAL_VALUES));
    let whole_patterns: HashSet<PathBuf> = globals.filter_map(|file| pattern_of(file.text)).collect();
    for file in files {
        let Some(pattern) = pattern_of(file.text).filter(|root| whole_patterns.contains(root)) else { continue };
        let is_of_pattern = |other: &&Sourced| pattern == Path::new(".") || other.file.starts_with(&pattern);
        let values = Field::root(&file.documents[0].root);
        for (finding, objection) in left_out(scan, &values, &Vec::from_iter(sourced.iter().filter(is_of_pattern))) {
            let edit = finding.verdict.rewrite().map(|to| Edit::add(&finding.path, to));
            let action = if edit.is_some() { EditAction::Edit } else { EditAction::None };
            let line = file.documents[0].line_of(&finding.path);
            file.edits[0].extend(edit);
            file.references.push(Reference { document: 0, line, finding, action, objection });
        }
    }
}

fn left_out(scan: Scan<'_>, values: &Field<'_>, sourced: &[&Sourced]) -> Vec<(Finding, Option<Objection>)> {
    let group = group_of(values.node);
    let mut found = Vec::new();
    for (key, entry) in
        subscriptions(values).into_iter().filter(|(_, it)| !has_source(it) && !it.node["name"].is_null())
    {
        // The files of a group are merged, and a default that is written into one could beat the source in another.
        let may_be_merged = |other: &&&Sourced| {
            other.key == key && (other.group == group || other.group.is_empty() || group.is_empty())
        };
        let objection = sourced.iter().find(may_be_merged).map(|other| {
            (Label::Kept, format!("{} sets this subscription's source, so none is added here", other.file.display()))
        });
        let finding =
            Finding::new(entry.get("source").pointer, RefType::Catalog, DEFAULT_CATALOG, default_catalog(scan));
        found.push((finding, objection));
    }
    let charts = values.at("/main/multiSourceConfig");
    if charts.node.is_map()
        && charts.node["enabled"] != Node::Bool(false)
        && charts.node["helmRepoUrl"].text().is_empty()
    {
        let verdict = repositories::decide(scan.snapshot, DEFAULT_CHARTS, Content::Chart("clustergroup"));
        found.push((Finding::new(charts.get("helmRepoUrl").pointer, RefType::Chart, DEFAULT_CHARTS, verdict), None));
    }
    found
}

fn group_of<'v>(values: &'v Node<'_>) -> &'v str {
    values["clusterGroup"]["name"].text()
}

fn has_source(subscription: &Field<'_>) -> bool {
    !subscription.node["source"].is_null() || !subscription.node["sourceNamespace"].is_null()
}

fn default_catalog(scan: Scan<'_>) -> Verdict {
    let asked = CatalogUse { upgrade: scan.upgrade, ..CatalogUse::new(Family::CatalogSource, DEFAULT_CATALOG) };
    let verdict = catalogs::decide(scan.snapshot, asked);
    if verdict.new_catalog_namespace() == Some(MARKETPLACE) {
        verdict
    } else {
        verdict.rewrite_left_alone(Code::CatalogNamespace)
    }
}

/// Each under its key, or in a list under its name.
fn subscriptions<'v>(values: &Field<'v>) -> Vec<(String, Field<'v>)> {
    let all = values.at("/clusterGroup/subscriptions");
    let listed = all.items().map(|entry| (entry.node["name"].text(), entry));
    all.entries().chain(listed).map(|(key, entry)| (key.to_owned(), entry)).collect()
}
