//! The files of tests/cases/kinds.

use std::collections::BTreeMap;
use std::fs::read_to_string;

use serde::Deserialize;

use super::{Value, documents, json, with};

pub const FOLDER: &str = "tests/cases/kinds";

/// The cases of one kind. The file is named after the kind's key under `modes`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    /// A merge patch over examples/config.yaml.
    pub config: Option<Value>,
    /// Objects beside those of examples/cluster-resources.
    #[serde(default)]
    pub facts: Vec<Value>,
    /// Only if it is not the kind in lower case with `s` or `ies`.
    pub plural: Option<String>,
    pub cases: Vec<Case>,
}

/// One object, and everything that is to be said of it and done to it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    /// A merge patch over the file's.
    pub config: Option<Value>,
    /// Beside the file's.
    #[serde(default)]
    pub facts: Vec<Value>,
    /// Its kind is cluster-scoped if it names no namespace.
    pub object: Value,
    pub results: Vec<Row>,
    /// Values by pointer, for a rewrite that does more, or something else, than put each `to` at its `path`.
    #[serde(default)]
    pub writes: BTreeMap<String, Value>,
    /// Values by pointer that the webhook adds and `rewrite` does not.
    #[serde(default)]
    pub webhook_writes: BTreeMap<String, Value>,
    /// `false` if `audit` says nothing of the object, since its kind is off or is never admitted.
    pub audited: Option<bool>,
}

/// The fields of a result that a case pins.
#[derive(Deserialize, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Row {
    pub path: String,
    pub inner_path: Option<String>,
    pub code: String,
    pub outcome: String,
    pub to: Option<String>,
    /// `false` if `rewrite` leaves it, though it is deferred.
    pub edited: Option<bool>,
}

impl Case {
    pub fn has(&self, outcome: &str) -> bool {
        self.results.iter().any(|row| row.outcome == outcome)
    }

    pub fn exit_status(&self) -> i32 {
        self.has("denied").into()
    }

    /// The object once the results with these outcomes are carried out.
    pub fn object_after(&self, outcomes: &[&str]) -> Value {
        let mut object = self.object.clone();
        for row in
            self.results.iter().filter(|row| outcomes.contains(&row.outcome.as_str()) && row.edited != Some(false))
        {
            row.to.iter().for_each(|to| set(&mut object, &row.path, json!(to)));
        }
        if outcomes.iter().any(|outcome| self.has(outcome)) {
            self.writes.iter().for_each(|(pointer, value)| set(&mut object, pointer, value.clone()));
        }
        object
    }
}

/// Adds the maps that are missing on the way.
pub fn set(object: &mut Value, pointer: &str, value: Value) {
    let keys = pointer.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
    *keys.fold(object, |parent, key| match parent {
        Value::Array(items) => &mut items[key.parse::<usize>().unwrap()],
        map => &mut map[key],
    }) = value;
}

pub fn case_files() -> BTreeMap<String, CaseFile> {
    let paths = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.map(|path| {
        let parsed = serde_saphyr::from_str(&read_to_string(&path).unwrap());
        let file = parsed.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), file)
    });
    files.collect()
}

/// A case's configuration.
pub fn config_of(file: &CaseFile, case: &Case) -> Value {
    let example = documents(&read_to_string("examples/config.yaml").unwrap()).remove(0);
    file.config.iter().chain(&case.config).cloned().fold(example, with)
}
