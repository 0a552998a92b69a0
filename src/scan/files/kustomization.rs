//! The results for a kustomization: what it fetches, the images that it sets, and what its patches write.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::unrendered::{Recipe, argument, not_rendered};
use super::{charts, fetches, patches, pins};
use crate::checkout::input::{Batch, CHART_FILE, Input, Lines, OUTSIDE_LINK, holds_objects};
use crate::checkout::kustomize::{Remote, kustomization_in, setting};
use crate::checkout::render::Rendering;
use crate::engine::model::finding::{Finding, RefType};
use crate::scan::Scan;
use crate::scan::report::{Entry, Origin, Row};
use crate::syntax::document::{Field, yaml};

/// Lists of files, folders and repositories.
const BASES: [&str; 6] = ["resources", "bases", "components", "generators", "transformers", "validators"];
const PATCHES: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];
/// The other lists whose entries may be downloaded, each with the keys that then hold the URL.
const FILES: [(&str, &[&str]); 7] = [
    ("crds", &[]),
    ("configurations", &[]),
    ("replacements", &["path"]),
    ("openapi", &["path"]),
    ("configMapGenerator", &["files", "envs", "env"]),
    ("secretGenerator", &["files", "envs", "env"]),
    ("helmCharts", &["valuesFile", "additionalValuesFiles"]),
];
/// Each list of charts, with its keys for the repository, the name and the version.
const CHARTS: [(&str, [&str; 3]); 2] = [
    ("helmCharts", ["repo", "name", "version"]),
    ("helmChartInflationGenerator", ["chartRepoUrl", "chartName", "chartVersion"]),
];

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
                self.batch.texts.iter().filter_map(|text| text.input.path.as_ref()?.canonicalize().ok()).collect();
        }
        let (root, mut entries) = (recipe.root(), Vec::new());
        let namespace = Some(setting(&root, "namespace").text()).filter(|namespace| !namespace.is_empty());
        let scan = Scan { default_namespace: namespace.or(self.scan.default_namespace), ..self.scan };
        let lists = |keys: &[&str]| keys.iter().map(|key| setting(&root, key)).collect::<Vec<_>>();
        let items = |keys: &[&str]| lists(keys).iter().flat_map(Field::items).collect::<Vec<_>>();
        let all_lists = [&BASES[..], &PATCHES, &["images", "helmCharts"]].concat();
        entries.extend(lists(&all_lists).iter().filter_map(|list| recipe.if_no_list(list)));
        entries.extend(items(&BASES).iter().filter_map(|entry| self.base(recipe, entry)));
        entries.extend(
            downloads(&root).iter().filter_map(|(field, url)| Some(self.remote(recipe, field, &Remote::file(url)?))),
        );
        for (list, keys) in CHARTS {
            entries.extend(items(&[list]).iter().filter_map(|chart| self.chart(recipe, chart, keys)));
        }
        entries.extend(
            items(&["images", "imageTags"]).iter().filter_map(|pin| pins::row(scan, recipe, pin)).map(Entry::Row),
        );
        let mut lines = Lines::new(&recipe.text.content);
        for patch in items(&PATCHES) {
            entries.extend(self.patch(scan, recipe, &patch, &mut lines));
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
    fn base(&self, recipe: &Recipe<'_>, entry: &Field<'_>) -> Option<Entry> {
        // A generator or a transformer can be written out in place.
        let text = entry.node.as_str().filter(|text| !text.trim().contains('\n') && !text.starts_with('{'))?.trim();
        let path = recipe.folder.join(text);
        if !path.exists() && !text.starts_with("file://") {
            return Some(match Remote::base(text) {
                Some(remote) => self.remote(recipe, entry, &remote),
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
        Some(Entry::Row(recipe.row(not_rendered(&entry.pointer, RefType::Url, text, message))))
    }

    fn remote(&self, recipe: &Recipe<'_>, entry: &Field<'_>, remote: &Remote<'_>) -> Entry {
        let (finding, to_paste) = fetches::remote(self.scan.snapshot, &entry.pointer, remote);
        // A generator's file may have a key before it.
        let key = entry.text().strip_suffix(&remote.url).filter(|key| key.ends_with('=')).unwrap_or_default();
        Entry::Row(Row { to_paste: to_paste.map(|to| [key, &to].concat()), ..self.unfollowed(recipe, finding) })
    }

    /// After a render that has failed, that render's own result fails the gate.
    fn unfollowed(&self, recipe: &Recipe<'_>, finding: Finding) -> Row {
        Row { is_unfollowed: self.rendering.is_none(), ..recipe.row(fetches::not_followed(finding)) }
    }

    fn chart(&self, recipe: &Recipe<'_>, chart: &Field<'_>, keys: [&str; 3]) -> Option<Entry> {
        let [repository, name, version] = keys.map(|key| setting(chart, key));
        if !repository.text().is_empty() {
            let (url, version) = (repository.text(), version.node.scalar());
            let finding = fetches::chart(self.scan.snapshot, &repository.pointer, url, name.text(), &version);
            return Some(Entry::Row(self.unfollowed(recipe, finding)));
        }
        let home = setting(&setting(&recipe.root(), "helmGlobals"), "chartHome").node.as_str().unwrap_or("charts");
        let folder = recipe.folder.join(home).join(name.text());
        let finding = Finding { path: name.pointer, ..charts::unrendered(&folder) };
        (!self.is_given(&folder.join(CHART_FILE))).then(|| Entry::Row(recipe.row(finding)))
    }

    fn patch(&mut self, scan: Scan<'_>, recipe: &Recipe<'_>, entry: &Field<'_>, lines: &mut Lines<'_>) -> Vec<Entry> {
        let fields = [entry.clone(), setting(entry, "path"), setting(entry, "patch")];
        let Some(field) = fields.into_iter().find(|field| !field.text().is_empty()) else { return Vec::new() };
        let (target, path) = (setting(entry, "target"), recipe.beside(field.text()));
        if let Some(remote) = Remote::file(field.text()) {
            return vec![self.remote(recipe, &field, &remote)];
        }
        if self.rendering.is_none() && !self.is_given(&path) && self.batch.is_behind_outside_link(&path) {
            return vec![Entry::Row(recipe.row(not_rendered(
                &field.pointer,
                RefType::Url,
                field.text(),
                OUTSIDE_LINK.into(),
            )))];
        }
        if path.is_file() {
            // The failed render has named one that lies outside its source.
            let may_read = self.rendering.is_none_or(|rendering| rendering.may_read(&path));
            return if may_read { self.patch_file(scan, recipe, &path, &target) } else { Vec::new() };
        }
        let loaded = yaml::load(field.text());
        if let Some(problem) = loaded.error {
            return vec![Entry::Error(
                recipe.at(&field, &format!("in line {} of this patch: {}", problem.line, problem.cause)),
            )];
        }
        if loaded.documents.iter().any(|document| document.root.as_str().is_some()) {
            return vec![missing(recipe, &field)];
        }
        let findings = loaded.documents.iter().flat_map(|patch| patches::findings(scan, &patch.root, &target));
        let rows = findings.map(|finding| {
            let finding = Finding { inner: Some(finding.location().into()), path: field.pointer.clone(), ..finding };
            Row::new(&recipe.origin, Some(lines.find(&recipe.document, &finding)), finding)
        });
        rows.map(Entry::Row).collect()
    }

    fn patch_file(&mut self, scan: Scan<'_>, recipe: &Recipe<'_>, path: &Path, target: &Field<'_>) -> Vec<Entry> {
        let kind = setting(target, "kind").text().to_owned();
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
        let (loaded, name) = (yaml::load(&text.content), &text.input.name);
        if let Some(problem) = loaded.error {
            return error(problem.in_file(name));
        }
        let Origin { kind, name: owner, .. } = &*recipe.origin;
        let origin = Origin { file: Some(name.clone()), kind: kind.clone(), name: owner.clone(), ..Origin::default() };
        let (origin, mut lines, mut rows) = (Arc::new(origin), Lines::new(&text.content), Vec::new());
        for patch in loaded.documents.iter().filter(|patch| !(is_given && holds_objects(&patch.root))) {
            let findings = patches::findings(scan, &patch.root, target).into_iter();
            rows.extend(findings.map(|finding| Row::new(&origin, Some(lines.find(patch, &finding)), finding)));
        }
        rows.sort_by_key(|row| row.line);
        rows.into_iter().map(Entry::Row).collect()
    }
}

/// The fields of `FILES`, each with its path or URL.
fn downloads<'d>(root: &Field<'d>) -> Vec<(Field<'d>, &'d str)> {
    let one_or_many = |field: Field<'d>| field.items().chain([field]);
    let fields = FILES.iter().flat_map(|(list, keys)| {
        one_or_many(setting(root, list)).flat_map(|entry| {
            keys.iter().flat_map(|key| one_or_many(setting(&entry, key))).chain([entry.clone()]).collect::<Vec<_>>()
        })
    });
    let without_key =
        |text: &'d str| text.split_once('=').filter(|(key, _)| !key.contains('/')).map_or(text, |(_, url)| url);
    fields.map(|field| (field.clone(), without_key(field.text()))).collect()
}

fn missing(recipe: &Recipe<'_>, entry: &Field<'_>) -> Entry {
    let message = "it is no file, folder or URL, so it was not looked at; correct it".into();
    Entry::Row(recipe.row(not_rendered(&entry.pointer, RefType::Url, entry.text(), message)))
}
