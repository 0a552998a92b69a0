//! From a source's `helm` to the arguments that Argo CD gives Helm.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde_json::Value;

use super::variables::{Variables, revision_of};
use crate::checkout::kustomize::Remote;
use crate::checkout::render::globs::{self, Dialect};
use crate::checkout::render::helm::{Release, SetValue};
use crate::checkout::render::location::{Location, without_dots};
use crate::checkout::render::output::Output;
use crate::syntax::document::Lenient;
use crate::syntax::document::text::redact;

/// A source of an Application that is rendered with Helm.
pub struct HelmSource<'h> {
    pub variables: Variables<'h>,
    pub chart: &'h Location,
    /// What a path with a leading slash starts from.
    pub root: &'h Location,
}

impl HelmSource<'_> {
    /// A value file that cannot be had is a gap in `notes`, and the chart is rendered without it.
    pub fn release(&self, notes: &mut Output) -> Result<Release, String> {
        let Variables { application, source, .. } = self.variables;
        let helm = &source["helm"];
        let mut values = self.value_files(notes);
        match &helm["valuesObject"] {
            Value::Null => values.extend(helm["values"].as_str().map(str::to_owned)),
            object => values.push(object.to_string()),
        }
        // Argo CD keeps the last of each name and sort. Helm applies the sorts in this order, wherever they stand.
        let [mut typed, mut texts, mut files] = [const { BTreeMap::new() }; 3];
        for parameter in helm["parameters"].items() {
            let value = escaped(&self.variables.fill(&parameter["value"].scalar()));
            if parameter["forceString"].is_true() {
                texts.insert(parameter["name"].scalar(), SetValue::Text(value));
            } else {
                typed.insert(parameter["name"].scalar(), SetValue::Typed(value));
            }
        }
        for parameter in helm["fileParameters"].items() {
            let (folder, path) = self.start_of(&parameter["path"].scalar())?;
            files.insert(parameter["name"].scalar(), SetValue::File(folder.join(path)?.bytes()?));
        }
        let switches = [
            (!helm["skipCrds"].is_true(), "--include-crds"),
            (helm["skipTests"].is_true(), "--skip-tests"),
            (helm["skipSchemaValidation"].is_true(), "--skip-schema-validation"),
        ];
        Ok(Release {
            name: helm["releaseName"].text_or(application["metadata"]["name"].text_or("release-name")).into(),
            namespace: helm["namespace"].text_or(application["spec"]["destination"]["namespace"].text()).into(),
            values,
            settings: typed.into_iter().chain(texts).chain(files).collect(),
            kubernetes_version: helm["kubeVersion"].scalar(),
            api_versions: helm["apiVersions"].items().iter().map(Lenient::scalar).collect(),
            switches: switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, switch)| switch).collect(),
            is_published: !source["chart"].is_blank(),
            drops_defaults: false,
        })
    }

    fn value_files(&self, notes: &mut Output) -> Vec<String> {
        let entries: Vec<String> =
            self.variables.source["helm"]["valueFiles"].items().iter().map(Lenient::scalar).collect();
        let found: Vec<_> =
            entries.iter().map(|entry| Remote::file(entry).is_none().then(|| self.find(entry))).collect();
        // A file that is also named outright keeps that place.
        let outright = entries.iter().zip(&found).filter(|(entry, _)| !globs::is_pattern(entry));
        let outright: HashSet<_> =
            outright.flat_map(|(_, files)| files.iter().flatten().flatten().map(Location::id)).collect();
        let mut seen = HashSet::new();
        let mut texts = Vec::new();
        for (entry, files) in entries.iter().zip(found) {
            let is_new = |file: &Location| {
                !(globs::is_pattern(entry) && outright.contains(&file.id())) && seen.insert(file.id())
            };
            let read = match files {
                None => self.variables.sources.file(entry).map(|text| vec![text]),
                Some(files) => files.and_then(|files| {
                    notes.covered.extend(files.iter().flat_map(Location::user_paths));
                    files.into_iter().filter(is_new).map(|file| file.read()).collect()
                }),
            };
            match read {
                Ok(read) => texts.extend(read),
                Err(cause) => notes.add_gap(format!("the values in {} were left out: {cause}", redact(entry))),
            }
        }
        texts
    }

    fn find(&self, entry: &str) -> Result<Vec<Location>, String> {
        if entry.contains("://") {
            return Err("it needs a plug-in of Helm, and none is run".into());
        }
        let may_be_missing = self.variables.source["helm"]["ignoreMissingValueFiles"].is_true();
        let (folder, path) = self.start_of(entry)?;
        if !globs::is_pattern(&path) {
            return if may_be_missing { folder.find(path).map(Vec::from_iter) } else { Ok(vec![folder.join(path)?]) };
        }
        let (start, pattern) = path.split_at(globs::plain_folder(&path).len());
        let pattern = Dialect::DoubleStar.compile(&without_dots(pattern.as_ref()).to_string_lossy())?;
        let mut entries = folder.find(start)?.map(|start| start.walk(|_| true)).transpose()?.unwrap_or_default();
        entries.retain(|entry| pattern.is_match(&entry.relative));
        if path.ends_with("**") || entries.iter().any(|entry| entry.is_folder) {
            return Err("the pattern matches a folder, on which Argo CD fails; end it in `*.yaml`".into());
        }
        // Argo CD finds the folders first, and then the files in each.
        entries.sort_by_cached_key(|entry| Path::new(&entry.relative).parent().map(Path::to_owned));
        let files = entries.into_iter().map(|entry| entry.location).collect::<Result<Vec<_>, _>>()?;
        if files.is_empty() && !may_be_missing { Err("no file matches; correct the pattern".into()) } else { Ok(files) }
    }

    /// The folder that a path starts from, and the rest of it.
    fn start_of(&self, entry: &str) -> Result<(Location, String), String> {
        let (first, rest) = entry.split_once('/').unwrap_or((entry, ""));
        let sources = self.variables.application["spec"]["sources"].items();
        let name = first.strip_prefix('$').filter(|name| !name.is_empty());
        if let Some(source) = sources.iter().find(|source| name.is_some() && source["ref"].as_str() == name) {
            let root = self.variables.sources.repository(source["repoURL"].text(), &revision_of(source))?;
            return Ok((root, self.variables.fill(rest).trim_start_matches('/').into()));
        }
        if name.is_some_and(|name| !name.trim_start_matches('{').starts_with("ARGOCD_")) {
            return Err(format!("no source has `ref: {}`; add one", &first[1..]));
        }
        let path = self.variables.fill(entry);
        Ok((if path.starts_with('/') { self.root } else { self.chart }.clone(), path.trim_start_matches('/').into()))
    }
}

/// A comma would end the value, unless that is a list in braces.
fn escaped(value: &str) -> String {
    if value.starts_with('{') && value.ends_with('}') {
        return value.into();
    }
    value.replace(r"\,", ",").replace(',', r"\,")
}
