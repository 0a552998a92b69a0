//! The results for a kustomization: what it fetches, the images that it sets, and what its patches write.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::unrendered::{Recipe, argument, not_rendered};
use super::{charts, fetches, patches, pins};
use crate::checkout::input::{Batch, CHART_FILE, Input, Lines, OUTSIDE_LINK, holds_objects};
use crate::checkout::kustomize::{
    FileContent, HelmChart, Kustomization, Located, Patch, PatchTarget, Remote, WrittenAt, is_inline, kustomization_in,
};
use crate::checkout::render::Rendering;
use crate::engine::model::finding::{Finding, RefType};
use crate::scan::Scan;
use crate::scan::report::{Entry, Origin, Row};
use crate::syntax::document::yaml;

/// Reads the kustomizations of one batch.
pub struct Kustomizations<'s> {
    scan: Scan<'s>,
    batch: &'s Batch,
    rendering: Option<&'s Rendering>,
    /// The batch's files, canonical. Filled for the first kustomization.
    given: HashSet<PathBuf>,
    /// The patch files that have been read, canonical, each with the kind that it was for.
    patch_files: HashSet<(PathBuf, String)>,
}

impl<'s> Kustomizations<'s> {
    pub fn new(scan: Scan<'s>, batch: &'s Batch, rendering: Option<&'s Rendering>) -> Kustomizations<'s> {
        Kustomizations { scan, batch, rendering, given: HashSet::new(), patch_files: HashSet::new() }
    }

    pub fn into_patch_files(self) -> HashSet<PathBuf> {
        self.patch_files.into_iter().map(|(file, _)| file).collect()
    }

    pub fn entries(&mut self, recipe: &Recipe<'_>) -> Vec<Entry> {
        if self.given.is_empty() {
            self.given =
                self.batch.texts.iter().filter_map(|text| text.input.canonical_file().map(PathBuf::from)).collect();
        }
        let kustomization = Kustomization::read(&recipe.document).unwrap_or_default();
        let scan = self.scan.in_namespace(kustomization.namespace());
        let mut entries = Vec::new();
        for mistake in &kustomization.wrong_types {
            entries.push(recipe.error_at(&mistake.at.pointer, &mistake.cause));
        }
        let plugins = kustomization.plugins.iter().map(|plugin| &plugin.entry);
        for base in kustomization.resources.iter().chain(&kustomization.components).chain(plugins) {
            entries.extend(self.base(recipe, base));
        }
        for file in kustomization.other_files() {
            if let FileContent::At(path) = &file.content {
                entries.extend(self.download(recipe, &file.at, path));
            }
        }
        for chart in &kustomization.charts {
            for file in chart.values_file().into_iter().chain(chart.additional_values_files()) {
                entries.extend(self.download(recipe, &file.at, file.text()));
            }
            entries.extend(self.chart(recipe, chart, &kustomization.home_of(chart)));
        }
        for pin in &kustomization.pins {
            entries.extend(pins::row(scan, recipe, pin).map(Entry::from));
        }
        let mut lines = Lines::new(&recipe.text.content);
        for patch in &kustomization.patches {
            entries.extend(self.patch(scan, recipe, patch, &mut lines));
        }
        // The kustomization's own results come first, and then those of each patch file, in their order.
        entries.sort_by_key(|entry| match entry {
            Entry::Row(row) if Arc::ptr_eq(&row.origin, &recipe.origin) => row.line.unwrap_or_default(),
            _ => usize::MAX,
        });
        entries
    }

    fn is_given(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.given.contains(&file))
    }

    /// `None` for a local one that is checked in its own right.
    fn base(&self, recipe: &Recipe<'_>, entry: &Located) -> Option<Entry> {
        // A generator or a transformer can be written out in place.
        let text = entry.value.as_str().filter(|text| !is_inline(text))?.trim();
        let path = recipe.folder.join(text);
        if !path.exists() && !text.starts_with("file://") {
            return Some(match Remote::base(text) {
                Some(remote) => self.remote(recipe, &entry.at, &remote),
                None => missing(recipe, entry),
            });
        }
        if self.is_given(&kustomization_in(&path).unwrap_or(path)) {
            return None;
        }
        let remedy = match self.rendering {
            Some(_) => "give a folder that holds both".into(),
            None => format!(
                "give it too, give --render, or run `kustomize build {} | mirrorgate check -`",
                argument(recipe.folder)
            ),
        };
        let message = format!("it is not among the manifests that were given, so it was not looked at; {remedy}");
        Some(Entry::from(recipe.row(not_rendered(&entry.at.pointer, RefType::Url, text, message))))
    }

    /// `None` for a file that is not downloaded.
    fn download(&self, recipe: &Recipe<'_>, at: &WrittenAt, path: &str) -> Option<Entry> {
        Some(self.remote(recipe, at, &Remote::file(path)?))
    }

    fn remote(&self, recipe: &Recipe<'_>, at: &WrittenAt, remote: &Remote<'_>) -> Entry {
        let (finding, to_paste) = fetches::remote(self.scan.snapshot, &at.pointer, remote);
        // A generator's file may have a key before it.
        let written = recipe.document.root.at(&at.pointer).text();
        let key = written.strip_suffix(&remote.url).filter(|key| key.ends_with('=')).unwrap_or_default();
        Entry::from(Row { to_paste: to_paste.map(|to| [key, &to].concat()), ..self.unfollowed(recipe, finding) })
    }

    /// After a render that has failed, that render's own result fails the gate.
    fn unfollowed(&self, recipe: &Recipe<'_>, finding: Finding) -> Row {
        Row { is_unfollowed: self.rendering.is_none(), ..recipe.row(fetches::not_followed(finding)) }
    }

    /// `None` for a local one that is checked in its own right.
    fn chart(&self, recipe: &Recipe<'_>, chart: &HelmChart, home: &str) -> Option<Entry> {
        let name = chart.name();
        if let Some(url) = chart.repository() {
            let finding =
                fetches::chart(self.scan.snapshot, &url.at.pointer, url.text(), name.text(), &chart.version());
            return Some(Entry::from(self.unfollowed(recipe, finding)));
        }
        let folder = recipe.folder.join(home).join(name.text());
        if self.is_given(&folder.join(CHART_FILE)) {
            return None;
        }
        Some(Entry::from(recipe.row(Finding { path: name.at.pointer, ..charts::unrendered(&folder) })))
    }

    fn patch(&mut self, scan: Scan<'_>, recipe: &Recipe<'_>, patch: &Patch, lines: &mut Lines<'_>) -> Vec<Entry> {
        let Some(field) = patch.source() else { return Vec::new() };
        if let Some(download) = self.download(recipe, &field.at, field.text()) {
            return vec![download];
        }
        let pointer = &field.at.pointer;
        let target = patch.target();
        let path = recipe.beside(field.text());
        if self.rendering.is_none() && !self.is_given(&path) && self.batch.is_behind_outside_link(&path) {
            let finding = not_rendered(pointer, RefType::Url, field.text(), OUTSIDE_LINK.into());
            return vec![Entry::from(recipe.row(finding))];
        }
        if path.is_file() {
            // The failed render has named one that lies outside its source.
            let may_read = self.rendering.is_none_or(|rendering| rendering.may_read(&path));
            return if may_read { self.patch_file(scan, recipe, &path, &target) } else { Vec::new() };
        }
        let loaded = yaml::load(field.text());
        if let Some(problem) = loaded.error {
            return vec![
                recipe.error_at(pointer, &format!("in line {} of this patch: {}", problem.line, problem.text())),
            ];
        }
        if loaded.documents.iter().any(|document| document.root.as_str().is_some()) {
            return vec![missing(recipe, &field)];
        }
        let findings = loaded.documents.iter().flat_map(|patch| patches::findings(scan, &patch.root, &target));
        let rows = findings.map(|finding| {
            let finding = Finding { inner: Some(finding.location().into()), path: pointer.clone(), ..finding };
            Row::new(&recipe.origin, Some(lines.find(&recipe.document, &finding)), finding)
        });
        rows.map(Entry::from).collect()
    }

    fn patch_file(&mut self, scan: Scan<'_>, recipe: &Recipe<'_>, path: &Path, target: &PatchTarget) -> Vec<Entry> {
        let kind = target.pattern("kind");
        if !self.patch_files.insert((path.canonicalize().unwrap_or_else(|_| path.into()), kind)) {
            return Vec::new();
        }
        // A file that was given has its errors reported, and its objects checked, in its own right.
        let is_given = self.is_given(path);
        let error = |cause: String| Vec::from_iter((!is_given).then_some(Entry::Error(cause)));
        let text = match Input::file(path).read() {
            Ok(text) => text,
            Err(cause) => return error(cause),
        };
        let loaded = yaml::load(&text.content);
        let name = &text.input.name;
        if let Some(problem) = loaded.error {
            return error(problem.in_file(name));
        }
        let Origin { kind, name: owner, .. } = &*recipe.origin;
        let origin =
            Origin { file: Some(name.as_str().into()), kind: kind.clone(), name: owner.clone(), ..Origin::default() };
        let origin = Arc::new(origin);
        let mut lines = Lines::new(&text.content);
        let mut rows = Vec::new();
        for patch in loaded.documents.iter().filter(|patch| !(is_given && holds_objects(&patch.root))) {
            let findings = patches::findings(scan, &patch.root, target).into_iter();
            rows.extend(findings.map(|finding| Row::new(&origin, Some(lines.find(patch, &finding)), finding)));
        }
        rows.sort_by_key(|row| row.line);
        rows.into_iter().map(Entry::from).collect()
    }
}

fn missing(recipe: &Recipe<'_>, entry: &Located) -> Entry {
    let message = "it is no file, folder or URL, so it was not looked at; correct it".into();
    Entry::from(recipe.row(not_rendered(&entry.at.pointer, RefType::Url, entry.text(), message)))
}
