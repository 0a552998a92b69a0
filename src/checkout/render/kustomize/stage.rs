//! Copies a kustomization and all that it reads, so that kustomize sees only paths of our own naming.
//!
//! Left to itself, kustomize fetches URLs and follows `..` anywhere. Here each kustomization gets one flat folder,
//! with its files. Remote bases and charts become files and folders too.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::charts::Inflation;
use super::copies::Copies;
use super::replacements::secrets_copied_among;
use super::staged::StagedKustomization;
use crate::checkout::kustomize::{
    FileContent, HelmChart, KUSTOMIZATION_FILES, Kustomization, Located, NamedFile, Overlay, Plugin, PluginList,
    Remote, WrittenAt, files_in_field, files_in_plugin, is_built_in_plugin, is_inline,
};
use crate::checkout::render::data;
use crate::checkout::render::helm::Helm;
use crate::checkout::render::limits::MAX_NESTING;
use crate::checkout::render::location::{Location, LocationId};
use crate::checkout::render::output::{Download, Downloaded, Gap, GapSubject, Output, Part};
use crate::checkout::render::programs::Programs;
use crate::checkout::render::sources::{Revision, Sources};
use crate::engine::model::finding::RefType;
use crate::syntax::document::{Lenient, list_in};

pub fn locate_kustomization(folder: &Location) -> Result<Option<Location>, String> {
    KUSTOMIZATION_FILES.iter().find(|name| folder.has(name)).map(|name| folder.join(name)).transpose()
}

/// What an overlay is laid over.
pub enum Base<'b> {
    /// The kustomization of this folder.
    Folder(&'b Location),
    /// These paths in this folder.
    Resources(&'b Location, Vec<String>),
    /// What has been rendered from this chart.
    Objects(&'b Location, &'b [Part]),
}

/// The name of a copy.
enum CopyName {
    /// In the folder of the kustomization that names it.
    File(String),
    /// Beside that folder.
    Folder(String),
}

impl CopyName {
    /// As the kustomization has to name it.
    fn into_entry(self) -> Value {
        match self {
            CopyName::File(name) => name.into(),
            CopyName::Folder(name) => format!("../{name}").into(),
        }
    }
}

/// Prepares one build, and runs it.
pub struct Stage<'s> {
    programs: &'s Programs,
    sources: &'s Sources<'s>,
    helm: &'s Helm<'s>,
    overlay: &'s Overlay,
    copies: Copies<'s>,
    /// The copy of each kustomization, by its folder. `None` while it is being copied.
    folders: HashMap<LocationId, Option<String>>,
    depth: usize,
    /// All that have been read.
    files: Vec<Location>,
    /// Something may copy a value from one object into another.
    may_copy_values: bool,
    /// Its charts are taken as they render on a cluster with more APIs.
    pub assumes_more_apis: bool,
    /// That would make a difference.
    pub tests_for_apis: bool,
    /// What the build has noted so far. It holds no objects.
    pub notes: Output,
}

impl<'s> Stage<'s> {
    pub fn new(
        programs: &'s Programs,
        sources: &'s Sources<'s>,
        helm: &'s Helm<'s>,
        overlay: &'s Overlay,
        copies: Copies<'s>,
    ) -> Self {
        Stage {
            programs,
            sources,
            helm,
            overlay,
            copies,
            folders: HashMap::new(),
            depth: 0,
            files: Vec::new(),
            may_copy_values: false,
            assumes_more_apis: false,
            tests_for_apis: false,
            notes: Output::default(),
        }
    }

    pub fn build(&mut self, base: &Base<'_>) -> Result<Vec<Part>, String> {
        let overlay = self.overlay;
        let mut unwritten = |folder: &Location, kustomization: Kustomization, objects: &[Part]| {
            let staged = StagedKustomization { folder, copy: self.copies.add_folder(folder)?, written: None };
            self.copy_kustomization(&staged, kustomization, Some(overlay), objects.to_vec()).map(|()| staged.copy)
        };
        let copy = match base {
            Base::Resources(folder, paths) => unwritten(folder, Kustomization::of_resources(paths), &[])?,
            Base::Objects(folder, parts) => unwritten(folder, Kustomization::default(), parts)?,
            Base::Folder(folder) => self.copy_folder(folder, Some(overlay))?,
        };
        if self.may_copy_values {
            self.notes.secrets.add_all(&secrets_copied_among(&self.files));
        }
        Ok(self.copies.parts(&copy, &self.copies.build(self.programs, &copy)?))
    }

    /// Only the outermost kustomization has an overlay, which may be empty.
    fn copy_folder(&mut self, folder: &Location, overlay: Option<&Overlay>) -> Result<String, String> {
        match self.folders.get(&folder.id()) {
            Some(Some(copy)) => return Ok(copy.clone()),
            Some(None) => return Err(format!("{folder} includes itself; break that cycle")),
            None if self.depth == MAX_NESTING => {
                return Err(format!("kustomizations are nested over {MAX_NESTING} deep; flatten them"));
            }
            None => self.folders.insert(folder.id(), None),
        };
        let file =
            locate_kustomization(folder)?.ok_or(format!("{folder} has no kustomization.yaml; correct the path"))?;
        self.notes.covered.extend(file.user_paths());
        self.files.push(file.clone());
        let text = file.read()?;
        let documents = data::documents(&text, &file)?;
        let document = documents.first().ok_or(format!("{file} is empty; list its resources"))?;
        let staged =
            StagedKustomization { folder, copy: self.copies.add_folder(&file)?, written: Some((&file, document)) };
        let kustomization = Kustomization::read(document)
            .ok_or_else(|| staged.message(&WrittenAt::default(), "it is no map; correct it"))?;
        self.depth += 1;
        self.copy_kustomization(&staged, kustomization, overlay, Vec::new())?;
        self.depth -= 1;
        self.folders.insert(folder.id(), Some(staged.copy.clone()));
        Ok(staged.copy)
    }

    /// `rendered` is added to its resources, and so are its charts' objects.
    fn copy_kustomization(
        &mut self,
        staged: &StagedKustomization<'_>,
        mut kustomization: Kustomization,
        overlay: Option<&Overlay>,
        mut rendered: Vec<Part>,
    ) -> Result<(), String> {
        if let Some(mistake) = kustomization.unbuildable.iter().chain(&kustomization.wrong_types).next() {
            return Err(staged.message(&mistake.at, &mistake.cause));
        }
        if let Some(overlay) = overlay {
            overlay.apply_to(&mut kustomization, |path| matches!(staged.folder.find(path), Ok(None)));
            kustomization.other_fields.insert("buildMetadata", Located::root(json!(["originAnnotations"])));
        }
        self.may_copy_values |= ["replacements", "vars"].iter().any(|key| kustomization.other_fields.contains_key(key))
            || kustomization.plugins.iter().any(|plugin| plugin.list == PluginList::Transformers);

        // kustomize refuses a kustomization that has nothing at all.
        let mut copy = Map::from_iter([("resources".into(), json!([]))]);
        for (list, entries) in [("resources", &kustomization.resources), ("components", &kustomization.components)] {
            for entry in entries {
                if let Some(name) = self.copy_base(staged, entry)? {
                    append(&mut copy, list, name.into_entry());
                }
            }
        }
        for (key, field) in kustomization.other_fields.iter().filter(|(key, _)| **key != "helmGlobals") {
            copy.insert(key.to_string(), self.with_copied_files(staged, field, files_in_field(key, field))?);
        }
        for patch in &kustomization.patches {
            let files = files_in_field(patch.list, &patch.entry);
            append(&mut copy, patch.list, self.with_copied_files(staged, &patch.entry, files)?);
        }
        for pin in &kustomization.pins {
            append(&mut copy, "images", pin.entry.value.clone());
        }
        let mut charts = kustomization.charts.clone();
        for plugin in &kustomization.plugins {
            for path in self.copy_plugins(staged, plugin, &mut charts)? {
                append(&mut copy, plugin.list.key(), path.into());
            }
        }
        for chart in &charts {
            rendered.extend(self.inflate(staged, chart, &kustomization));
        }
        for part in rendered {
            append(&mut copy, "resources", self.copies.add_text(&staged.copy, part)?.into());
        }
        let copy = Value::Object(copy);
        refuse_merge_key(staged, &WrittenAt::default(), &copy)?;
        self.copies.add_kustomization(&staged.copy, &copy)
    }

    /// `None` for a remote one that cannot be had, which is a gap.
    fn copy_base(&mut self, staged: &StagedKustomization<'_>, entry: &Located) -> Result<Option<CopyName>, String> {
        let path = entry.value.scalar();
        let is_local = matches!(staged.folder.find(&path), Ok(Some(_)));
        let Some(remote) = Remote::base(&path).filter(|_| !is_local) else {
            let found = staged.folder.join(&path).map_err(|cause| staged.message(&entry.at, &cause))?;
            return self.copy_file_or_folder(staged, &found).map(Some);
        };
        let site = staged.site(&entry.at);
        self.notes.downloads.push(Download { site: Some(site.clone()), wanted: Downloaded::Base(path.clone()) });
        let (kind, cause) = if remote.is_file {
            match self.sources.file(&remote.url) {
                Ok(text) => {
                    return self.copies.add_text(&staged.copy, downloaded(&remote, text)).map(CopyName::File).map(Some);
                }
                Err(cause) => (RefType::Url, cause),
            }
        } else {
            match self
                .sources
                .repository(&remote.url, &Revision::named(remote.revision()))
                .and_then(|root| root.join(remote.folder))
            {
                Ok(found) => return self.copy_file_or_folder(staged, &found).map(Some),
                Err(cause) => (RefType::Git, cause),
            }
        };
        self.notes.gaps.push(Gap { subject: Some(GapSubject { site, kind, reference: remote.url }), cause });
        Ok(None)
    }

    fn copy_file_or_folder(&mut self, staged: &StagedKustomization<'_>, found: &Location) -> Result<CopyName, String> {
        if found.is_folder() {
            return self.copy_folder(found, None).map(CopyName::Folder);
        }
        self.copy_file(staged, found).map(CopyName::File)
    }

    fn copy_file(&mut self, staged: &StagedKustomization<'_>, file: &Location) -> Result<String, String> {
        self.notes.covered.extend(file.user_paths());
        self.files.push(file.clone());
        self.copies.add_file(&staged.copy, file)
    }

    /// The value of `settings`, in which each of its files has the name of its copy.
    fn with_copied_files(
        &mut self,
        staged: &StagedKustomization<'_>,
        settings: &Located,
        files: Vec<NamedFile>,
    ) -> Result<Value, String> {
        let mut settings = settings.clone();
        for file in files {
            let copy = self.copy_named_file(staged, &file).map_err(|cause| staged.message(&file.at, &cause))?;
            let entry = match file.key {
                Some(key) => format!("{key}={copy}"),
                None => copy,
            };
            settings.replace(&file.at, entry.into());
        }
        Ok(settings.value)
    }

    fn copy_named_file(&mut self, staged: &StagedKustomization<'_>, file: &NamedFile) -> Result<String, String> {
        let path = match &file.content {
            // As a file, it cannot be taken for a path.
            FileContent::Inline(text) => return self.copies.add_text(&staged.copy, staged.folder.part(text.clone())),
            FileContent::At(path) => path,
        };
        let Some(remote) = Remote::file(path) else { return self.copy_file(staged, &staged.folder.join(path)?) };
        self.notes
            .downloads
            .push(Download { site: Some(staged.site(&file.at)), wanted: Downloaded::File(path.clone()) });
        let text = self.sources.file(path).map_err(|cause| format!("{}: {cause}", remote.shown()))?;
        self.copies.add_text(&staged.copy, downloaded(&remote, text))
    }

    /// The built-in plug-ins of one entry, each in a file. Those that render a chart go to `charts` instead.
    fn copy_plugins(
        &mut self,
        staged: &StagedKustomization<'_>,
        plugin: &Plugin,
        charts: &mut Vec<HelmChart>,
    ) -> Result<Vec<String>, String> {
        let mut copies = Vec::new();
        for configuration in self.configurations_in(staged, &plugin.entry)? {
            let is_built_in = configuration.value["apiVersion"] == "builtin";
            let kind = configuration.value["kind"].scalar();
            if is_built_in && kind == "HelmChartInflationGenerator" {
                charts.push(HelmChart { entry: configuration });
            } else if is_built_in && is_built_in_plugin(&kind) {
                refuse_merge_key(staged, &configuration.at, &configuration.value)?;
                let copy = self.with_copied_files(staged, &configuration, files_in_plugin(&configuration))?;
                // Inline, a text that kustomize cannot parse would be taken for a path.
                copies.push(self.copies.add_text(&staged.copy, staged.folder.part(copy.to_string()))?);
            } else {
                let subject = GapSubject { site: staged.site(&configuration.at), kind: RefType::Url, reference: kind };
                let cause = "it is a plug-in, and none is run; pipe its output to `mirrorgate check -`".into();
                self.notes.gaps.push(Gap { subject: Some(subject), cause });
            }
        }
        Ok(copies)
    }

    /// The plug-ins that an entry configures. A folder is built first, since its patches can set a plug-in's path.
    fn configurations_in(&mut self, staged: &StagedKustomization<'_>, entry: &Located) -> Result<Vec<Located>, String> {
        let text = if is_inline(entry.text()) {
            entry.text().to_owned()
        } else {
            match self.copy_base(staged, entry)? {
                Some(CopyName::Folder(name)) => self.copies.build(self.programs, &name)?,
                Some(CopyName::File(name)) => self.copies.read(&staged.copy, &name)?,
                None => return Ok(Vec::new()),
            }
        };
        let documents = data::documents(&text, "its plug-in").map_err(|cause| staged.message(&entry.at, &cause))?;
        Ok(documents.iter().map(|document| entry.with_value(document.value_at(""))).collect())
    }

    fn inflate(
        &mut self,
        staged: &StagedKustomization<'_>,
        chart: &HelmChart,
        kustomization: &Kustomization,
    ) -> Vec<Part> {
        let name = chart.name().value.scalar();
        if let Some(url) = chart.repository() {
            let wanted =
                Downloaded::Chart { repository: url.text().into(), name: name.clone(), version: chart.version() };
            self.notes.downloads.push(Download { site: Some(staged.site(&url.at)), wanted });
        }
        let inflation = Inflation { chart, folder: staged.folder, kustomization, overlay: self.overlay };
        let mut output = inflation.render(self.helm, self.sources).unwrap_or_else(Output::failed);
        for gap in output.gaps.iter_mut().filter(|gap| gap.subject.is_none()) {
            let site = staged.site(&chart.entry.at);
            gap.subject = Some(GapSubject { site, kind: RefType::Chart, reference: name.clone() });
        }
        self.notes.take_notes_of(&output);
        self.tests_for_apis |= !output.with_more_apis.is_empty();
        if self.assumes_more_apis && !output.with_more_apis.is_empty() {
            output.parts = output.with_more_apis;
        }
        let own_file = staged.written.and_then(|(file, _)| file.user_file());
        output.parts.into_iter().map(|part| Part { file: part.file.or(own_file.clone()), ..part }).collect()
    }
}

fn append(kustomization: &mut Map<String, Value>, list: &str, entry: Value) {
    list_in(kustomization.entry(list).or_insert(Value::Null)).push(entry);
}

/// kustomize reads its settings twice, and the second time this key would bring in fields that were not seen here.
fn refuse_merge_key(staged: &StagedKustomization<'_>, at: &WrittenAt, settings: &Value) -> Result<(), String> {
    if settings.to_string().contains(r#""<<":"#) {
        return Err(staged.message(at, "it has a quoted key <<; remove that"));
    }
    Ok(())
}

fn downloaded(remote: &Remote<'_>, text: String) -> Part {
    Part { text, foreign_origin: Some(remote.shown()), ..Part::default() }
}
