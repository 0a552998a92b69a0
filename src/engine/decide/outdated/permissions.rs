//! The entries that were appended to an AppProject for a mirror that its source no longer has.

use std::collections::HashMap;

use crate::engine::decide::annotation::grants::SOURCE_REPOS;
use crate::engine::decide::rules::project::mirrored_forms;
use crate::engine::facts::project::normalised;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::original::{FORM_SEPARATOR, Originals};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::{Field, Node};
use crate::syntax::reference::glob::Globs;
use crate::syntax::reference::repo_url::RepoUrl;

/// From the end of the list, so that no removal moves the next.
pub fn outdated(snapshot: &Snapshot, project: &Node<'_>) -> Vec<Finding> {
    let originals = Originals::recorded_in(project);
    let mut source_by_form = HashMap::new();
    for (_, change) in originals.all() {
        let source = change.from.trim_start_matches('!');
        let forms = mirrored_forms(snapshot, source);
        // An Application whose mirror has merely dropped out of the configuration keeps it, and needs the permission.
        if forms.is_empty() && !RepoUrl::parse(source).is_some_and(|url| snapshot.is_reachable(&url.host)) {
            continue;
        }
        // One under an earlier root serves until every Application has moved.
        let is_current =
            |form: &str| forms.contains(form) || snapshot.config.moved(form.trim_start_matches("oci://")).is_some();
        let old = change.to.split(FORM_SEPARATOR).filter(|form| !is_current(form.trim_start_matches('!')));
        source_by_form.extend(old.map(|form| (form, &change.from)));
    }
    let entries = Vec::from_iter(Field::root(project).at(SOURCE_REPOS).items());
    let removal = |entry: Field<'_>| {
        let source = source_by_form.remove(entry.text())?;
        let message = format!("it stood for {source}, whose mirror it no longer is, so it is removed");
        let verdict = Verdict::new(Code::RepositoryRevoked).with_message(message);
        Some(Finding::new(&entry.pointer, RefType::Url, entry.text(), verdict))
    };
    entries.into_iter().rev().filter_map(removal).collect()
}

/// Whether one of these entries permits one of these URLs.
pub fn is_any_needed(entries: &[Finding], in_use: &[String]) -> bool {
    let permitted = Globs::from_iter(entries.iter().map(|entry| normalised(&entry.from)));
    in_use.iter().any(|url| permitted.match_any(&normalised(url)))
}
