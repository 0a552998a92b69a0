//! The kustomization that is being copied, and how messages point into it.

use serde_json::{Map, Value};

use super::fields::{KNOWN, is_key};
use crate::checkout::render::location::Location;
use crate::checkout::render::output::Site;
use crate::syntax::document::Lenient;
use crate::syntax::document::child_pointer;
use crate::syntax::document::yaml::Document;

pub struct Current<'c> {
    pub folder: &'c Location,
    /// The name of its copy's folder.
    pub copy: String,
    /// `None` for one that no file holds.
    pub written: Option<(&'c Location, &'c Document<'c>)>,
}

impl Current<'_> {
    pub fn site(&self, pointer: &str) -> Site {
        let place = self.written.and_then(|(file, document)| Some((file.user_file()?.name, document.line_of(pointer))));
        let name = self.folder.user_file().and_then(|folder| Some(folder.path.file_name()?.to_string_lossy().into()));
        let name = name.unwrap_or_else(|| self.folder.to_string());
        Site { kind: "Kustomization".into(), name, pointer: pointer.into(), place, ..Site::default() }
    }

    /// The cause, after the file and line of a field.
    pub fn at(&self, pointer: &str, cause: String) -> String {
        match self.written {
            Some((file, document)) => format!("{file}:{}: {cause}", document.line_of(pointer)),
            None => cause,
        }
    }

    /// Spells each key as it is documented.
    pub fn with_known_keys(&self, kustomization: Value) -> Result<Map<String, Value>, String> {
        let Value::Object(written) = kustomization else { return Err(self.at("", "it is no map; correct it".into())) };
        let respell =
            |(key, value): (String, Value)| match KNOWN.iter().find(|known| is_key(&key, known)) {
                Some(known) => Ok((known.to_string(), value)),
                None => Err(self
                    .at(&child_pointer("", &key), format!("{key} is no known field of a kustomization; correct it"))),
            };
        written.into_iter().map(respell).collect()
    }

    /// Takes the entries of a list out, each with its pointer.
    pub fn take_list(&self, kustomization: &mut Value, key: &str) -> Result<Vec<(String, Value)>, String> {
        let (pointer, list) = (format!("/{key}"), kustomization[key].take());
        if !list.is_array() && !list.is_null() {
            return Err(self.at(&pointer, format!("{key} is no list; start each entry with a dash")));
        }
        Ok(list
            .items()
            .iter()
            .enumerate()
            .map(|(index, entry)| (format!("{pointer}/{index}"), entry.clone()))
            .collect())
    }
}
