//! Copies a kustomization and all that it reads, so that kustomize sees only paths of our own naming.
//!
//! Left to itself, kustomize fetches URLs and follows `..` anywhere. Here each kustomization gets one flat folder,
//! with its files. Remote bases and charts become files and folders too.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::charts::Inflation;
use super::copies::Copies;
use super::current::Current;
use super::fields::{self, BASES, BUILT_IN, FILES, Holds, PLUGIN_FILES, PLUGINS};
use super::overlay::{Overlay, append};
use super::replacements::secrets_copied_among;
use crate::checkout::kustomize::{KUSTOMIZATION_FILES, Remote};
use crate::checkout::render::data;
use crate::checkout::render::helm::Helm;
use crate::checkout::render::limits::MAX_NESTING;
use crate::checkout::render::location::{Location, LocationId};
use crate::checkout::render::output::{Download, Gap, Output, Part, Subject, Wanted};
use crate::checkout::render::programs::Programs;
use crate::checkout::render::sources::Sources;
use crate::engine::model::finding::RefType;
use crate::syntax::document::{Lenient, map_in};

pub fn kustomization_in(folder: &Location) -> Result<Option<Location>, String> {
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

pub struct Stage<'s> {
    programs: &'s Programs,
    sources: &'s Sources<'s>,
    helm: &'s Helm<'s>,
    copies: Copies<'s>,
    /// The copy of each kustomization, by its folder. `None` while it is being copied.
    folders: HashMap<LocationId, Option<String>>,
    depth: usize,
    /// All that have been read.
    files: Vec<Location>,
    /// Something may copy a value from one object into another.
    may_copy_values: bool,
    /// All but the objects.
    pub notes: Output,
}

impl<'s> Stage<'s> {
    pub fn new(programs: &'s Programs, sources: &'s Sources<'s>, helm: &'s Helm<'s>, copies: Copies<'s>) -> Self {
        Stage {
            programs,
            sources,
            helm,
            copies,
            folders: HashMap::new(),
            depth: 0,
            files: Vec::new(),
            may_copy_values: false,
            notes: Output::default(),
        }
    }

    pub fn build(&mut self, base: &Base<'_>, overlay: &Overlay) -> Result<Vec<Part>, String> {
        let mut unwritten = |folder: &Location, kustomization: Value, objects: &[Part]| {
            let current = Current { folder, copy: self.copies.add_folder(folder)?, written: None };
            self.copy_kustomization(&current, kustomization, Some(overlay), objects.to_vec()).map(|()| current.copy)
        };
        let copy = match base {
            Base::Resources(folder, paths) => unwritten(folder, json!({"resources": paths}), &[])?,
            Base::Objects(folder, parts) => unwritten(folder, json!({}), parts)?,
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
        let file = kustomization_in(folder)?.ok_or(format!("{folder} has no kustomization.yaml; correct the path"))?;
        self.notes.covered.extend(file.user_paths());
        self.files.push(file.clone());
        let text = file.read()?;
        let documents = data::documents(&text, &file)?;
        let document = documents.first().ok_or(format!("{file} is empty; list its resources"))?;
        let current = Current { folder, copy: self.copies.add_folder(&file)?, written: Some((&file, document)) };
        self.depth += 1;
        self.copy_kustomization(&current, data::value_of_document(document), overlay, Vec::new())?;
        self.depth -= 1;
        self.folders.insert(folder.id(), Some(current.copy.clone()));
        Ok(current.copy)
    }

    /// `rendered` is added to its resources, and so are its charts' objects.
    fn copy_kustomization(
        &mut self,
        current: &Current<'_>,
        written: Value,
        overlay: Option<&Overlay>,
        mut rendered: Vec<Part>,
    ) -> Result<(), String> {
        let mut map = current.with_known_keys(written)?;
        if let Some(overlay) = overlay {
            overlay.apply_to(&mut map);
            map.insert("buildMetadata".into(), json!(["originAnnotations"]));
        }
        self.may_copy_values |= ["replacements", "vars", "transformers"].iter().any(|key| map.contains_key(*key));
        let mut kustomization = Value::Object(map);
        for key in BASES {
            let entries = current.take_list(&mut kustomization, key)?;
            let copies = entries.iter().map(|(pointer, entry)| self.copy_base(current, pointer, &entry.scalar()));
            kustomization[key] = copies.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        }
        self.copy_files(current, &mut kustomization, &FILES, None)?;
        let mut charts = current.take_list(&mut kustomization, "helmCharts")?;
        charts.extend(current.take_list(&mut kustomization, "helmChartInflationGenerator")?);
        for key in PLUGINS {
            let entries = current.take_list(&mut kustomization, key)?;
            kustomization[key] = self.copy_plugins(current, entries, &mut charts)?.into();
        }
        for (pointer, chart) in &charts {
            rendered.extend(self.inflate(current, pointer, chart, &kustomization));
        }
        let added = rendered.into_iter().map(|part| self.copies.add_text(&current.copy, part).map(Value::from));
        let added = added.collect::<Result<_, _>>()?;
        let map = map_in(&mut kustomization);
        append(map, "resources", added);
        // kustomize warns of an empty `bases`, and refuses a kustomization that has nothing at all.
        let is_empty = |value: &Value| *value == json!([]) || value.is_null();
        map.retain(|key, value| key == "resources" || (key != "helmGlobals" && !is_empty(value)));
        self.copies.add_kustomization(&current.copy, &kustomization)
    }

    /// The entry for the copy. `None` for a remote one that cannot be had, which is a gap.
    fn copy_base(&mut self, current: &Current<'_>, pointer: &str, entry: &str) -> Result<Option<String>, String> {
        let is_local = matches!(current.folder.find(entry), Ok(Some(_)));
        let Some(remote) = Remote::base(entry).filter(|_| !is_local) else {
            let found = current.folder.join(entry).map_err(|cause| current.at(pointer, cause))?;
            return self.copy_file_or_folder(current, &found).map(Some);
        };
        self.notes.downloads.push(Download { site: Some(current.site(pointer)), wanted: Wanted::Base(entry.into()) });
        let (kind, cause) = if remote.is_file {
            match self.sources.file(&remote.url) {
                Ok(text) => return self.copies.add_text(&current.copy, downloaded(&remote, text)).map(Some),
                Err(cause) => (RefType::Url, cause),
            }
        } else {
            match self.sources.repository(&remote.url, remote.revision()).and_then(|root| root.join(remote.folder)) {
                Ok(found) => return self.copy_file_or_folder(current, &found).map(Some),
                Err(cause) => (RefType::Git, cause),
            }
        };
        let subject = Subject { site: current.site(pointer), kind, reference: remote.url };
        self.notes.gaps.push(Gap { subject: Some(subject), cause });
        Ok(None)
    }

    fn copy_file_or_folder(&mut self, current: &Current<'_>, found: &Location) -> Result<String, String> {
        match found.is_folder() {
            true => self.copy_folder(found, None).map(|copy| format!("../{copy}")),
            false => self.copy_file(current, found),
        }
    }

    fn copy_file(&mut self, current: &Current<'_>, file: &Location) -> Result<String, String> {
        self.notes.covered.extend(file.user_paths());
        self.files.push(file.clone());
        self.copies.add_file(&current.copy, file)
    }

    /// `entry_pointer` is for a plug-in's configuration, whose fields do not stand in the kustomization.
    fn copy_files(
        &mut self,
        current: &Current<'_>,
        settings: &mut Value,
        fields: &[(&[&str], Holds)],
        entry_pointer: Option<&str>,
    ) -> Result<(), String> {
        // kustomize reads its settings twice, and the second time this would bring in fields that were not seen here.
        if settings.to_string().contains(r#""<<":"#) {
            return Err(current.at(entry_pointer.unwrap_or_default(), "it has a quoted key <<; remove that".into()));
        }
        for (path, holds) in fields {
            for (pointer, entry) in fields::strings_at(settings, path, String::new()) {
                let pointer = entry_pointer.unwrap_or(&pointer);
                let copy = self.copy_named_file(current, pointer, entry, *holds);
                *entry = copy.map_err(|cause| current.at(pointer, cause))?;
            }
        }
        Ok(())
    }

    fn copy_named_file(
        &mut self,
        current: &Current<'_>,
        pointer: &str,
        entry: &str,
        holds: Holds,
    ) -> Result<String, String> {
        if holds == Holds::FileOrText && is_inline(entry) {
            // As a file, it cannot be taken for a path.
            return self.copies.add_text(&current.copy, current.folder.part(entry.into()));
        }
        let (key, path) = match entry.split_once('=').filter(|(key, _)| !key.contains('/')) {
            _ if holds != Holds::KeyedFile => (String::new(), entry),
            Some((key, path)) => (format!("{key}="), path),
            None => (format!("{}=", entry.rsplit('/').next().unwrap_or(entry).replace('=', "")), entry),
        };
        let Some(remote) = Remote::file(path) else {
            return Ok(key + &self.copy_file(current, &current.folder.join(path)?)?);
        };
        self.notes.downloads.push(Download { site: Some(current.site(pointer)), wanted: Wanted::File(path.into()) });
        let text = self.sources.file(path).map_err(|cause| format!("{}: {cause}", remote.shown()))?;
        Ok(key + &self.copies.add_text(&current.copy, downloaded(&remote, text))?)
    }

    /// The built-in plug-ins among the entries, each in a file. Those that render a chart go to `charts` instead.
    fn copy_plugins(
        &mut self,
        current: &Current<'_>,
        entries: Vec<(String, Value)>,
        charts: &mut Vec<(String, Value)>,
    ) -> Result<Vec<String>, String> {
        let mut copies = Vec::new();
        for (pointer, entry) in entries {
            for mut plugin in self.plugins_in(current, &pointer, entry.text())? {
                let (is_built_in, kind) = (plugin["apiVersion"] == "builtin", plugin["kind"].scalar());
                if is_built_in && kind == "HelmChartInflationGenerator" {
                    charts.push((pointer.clone(), plugin));
                } else if is_built_in && BUILT_IN.contains(&kind.as_str()) {
                    self.copy_files(current, &mut plugin, &PLUGIN_FILES, Some(&pointer))?;
                    // Inline, a text that kustomize cannot parse would be taken for a path.
                    copies.push(self.copies.add_text(&current.copy, current.folder.part(plugin.to_string()))?);
                } else {
                    let subject = Subject { site: current.site(&pointer), kind: RefType::Url, reference: kind };
                    let cause = "it is a plug-in, and none is run; pipe its output to `mirrorgate check -`".into();
                    self.notes.gaps.push(Gap { subject: Some(subject), cause });
                }
            }
        }
        Ok(copies)
    }

    /// A folder is built first, since its patches can set a plug-in's path.
    fn plugins_in(&mut self, current: &Current<'_>, pointer: &str, entry: &str) -> Result<Vec<Value>, String> {
        let text = if is_inline(entry) {
            entry.to_owned()
        } else {
            let Some(copy) = self.copy_base(current, pointer, entry)? else { return Ok(Vec::new()) };
            match copy.strip_prefix("../") {
                Some(folder) => self.copies.build(self.programs, folder)?,
                None => self.copies.read(&current.copy, &copy)?,
            }
        };
        let documents = data::documents(&text, "its plug-in").map_err(|cause| current.at(pointer, cause))?;
        Ok(documents.iter().map(data::value_of_document).collect())
    }

    fn inflate(&mut self, current: &Current<'_>, pointer: &str, entry: &Value, kustomization: &Value) -> Vec<Part> {
        let inflation = Inflation { entry, folder: current.folder, kustomization };
        if let Some((key, wanted)) = inflation.wanted() {
            self.notes.downloads.push(Download { site: Some(current.site(&format!("{pointer}/{key}"))), wanted });
        }
        let mut output = inflation.render(self.helm, self.sources).unwrap_or_else(Output::failed);
        for gap in output.gaps.iter_mut().filter(|gap| gap.subject.is_none()) {
            gap.subject =
                Some(Subject { site: current.site(pointer), kind: RefType::Chart, reference: inflation.name() });
        }
        self.notes.take_notes_of(&output);
        let own_file = current.written.and_then(|(file, _)| file.user_file());
        output.parts.into_iter().map(|part| Part { file: part.file.or(own_file.clone()), ..part }).collect()
    }
}

fn is_inline(entry: &str) -> bool {
    entry.trim().contains('\n') || entry.trim_start().starts_with('{')
}

fn downloaded(remote: &Remote<'_>, text: String) -> Part {
    Part { text, foreign_origin: Some(remote.shown()), ..Part::default() }
}
