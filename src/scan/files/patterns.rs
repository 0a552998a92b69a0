//! The result for a Validated Pattern. Its repository holds no Application, only values for the chart that makes them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::unrendered::{Recipe, argument, not_rendered};
use crate::checkout::input::{Batch, GLOBAL_VALUES, Input, pattern_of};
use crate::engine::model::finding::RefType;
use crate::scan::report::Entry;

/// The files of the patterns in a batch, by their names.
#[derive(Default)]
pub struct PatternFiles {
    /// One result for each pattern that was not rendered. Any other file that was named outright has no entries.
    pub entries: Vec<(String, Vec<Entry>)>,
    /// Those that their pattern's render did not use.
    pub unused: Vec<String>,
}

pub fn among(batch: &Batch, is_rendered: impl Fn(&Input) -> bool) -> PatternFiles {
    let mut patterns = BTreeMap::<PathBuf, Vec<Recipe<'_>>>::new();
    for text in batch.texts.iter().filter(|text| !is_rendered(&text.input)) {
        if let Some((root, values)) = pattern_of(text).and_then(|root| Some((root, Recipe::read(text, "Pattern")?))) {
            patterns.entry(root).or_default().push(values);
        }
    }
    let mut found = PatternFiles::default();
    for (root, files) in patterns {
        if is_rendered(&Input::file(&root.join(GLOBAL_VALUES))) {
            found.unused.extend(files.iter().map(|values| values.text.input.name.clone()));
            continue;
        }
        let is_global = |values: &&Recipe<'_>| values.text.input.name.ends_with(GLOBAL_VALUES);
        let first = files.iter().find(is_global).unwrap_or(&files[0]);
        let named = files.iter().filter(|values| !values.text.input.is_found);
        found.entries.extend(named.map(|values| (values.text.input.name.clone(), Vec::new())));
        let remedy = if root.join(GLOBAL_VALUES).is_file() {
            format!("run `mirrorgate check --render --fetch {}`", argument(&root))
        } else {
            format!("add its {GLOBAL_VALUES}, and give --render")
        };
        let message = format!("what this Validated Pattern deploys was not looked at; {remedy}");
        let finding = not_rendered("", RefType::Chart, &root.display().to_string(), message);
        found.entries.push((first.text.input.name.clone(), vec![Entry::from(first.row(finding))]));
    }
    found
}
