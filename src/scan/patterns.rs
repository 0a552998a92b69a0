//! The result for a Validated Pattern. Its repository holds no Application, only values for the chart that makes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::unrendered::{Recipe, argument, not_rendered};
use crate::input::{Batch, CHART_FILE, Text};
use crate::model::finding::RefType;
use crate::report::Entry;

const GLOBAL_VALUES: &str = "values-global.yaml";
const RENDER: &str = "helm template clustergroup --repo https://charts.validatedpatterns.io";

/// One result for each pattern, under the name of one of its files. Any other that was named outright has no entries.
pub fn entries_by_file(batch: &Batch) -> Vec<(String, Vec<Entry>)> {
    let mut patterns = BTreeMap::<PathBuf, Vec<Recipe<'_>>>::new();
    for values in batch.texts.iter().filter_map(read_values) {
        if let Some(root) = root_of(&values) {
            patterns.entry(root).or_default().push(values);
        }
    }
    let mut entries = Vec::new();
    for (root, files) in patterns {
        let global = files.iter().find(|values| is_named(values, GLOBAL_VALUES));
        let first = global.unwrap_or(&files[0]);
        let named = files.iter().filter(|values| !values.text.input.is_found);
        entries.extend(named.map(|values| (values.text.input.name.clone(), Vec::new())));
        let finding = not_rendered("", RefType::Chart, &root.display().to_string(), message(&root, global, &files));
        entries.push((first.text.input.name.clone(), vec![Entry::Row(first.row(finding))]));
    }
    entries
}

fn read_values(text: &Text) -> Option<Recipe<'_>> {
    let name = text.input.path.as_deref()?.file_name()?.to_str()?;
    let values = (name.starts_with("values-") && name.ends_with(".yaml")).then(|| Recipe::read(text, "Pattern"))??;
    let root = &values.document.root;
    let is_global = name == GLOBAL_VALUES && (root["main"].is_map() || !root["global"]["pattern"].is_null());
    (is_global || root["clusterGroup"].is_map()).then_some(values)
}

/// The nearest folder with the global values. `None` for a chart's own values, for which the chart's result stands.
fn root_of(values: &Recipe<'_>) -> Option<PathBuf> {
    let root = values.folder.ancestors().find(|folder| folder.join(GLOBAL_VALUES).is_file());
    let root = root.map(|root| if root == Path::new("") { Path::new(".") } else { root });
    root.or(Some(values.folder).filter(|folder| !folder.join(CHART_FILE).is_file())).map(Path::to_owned)
}

fn is_named(values: &Recipe<'_>, name: &str) -> bool {
    values.text.input.path.as_ref().is_some_and(|path| path.ends_with(name))
}

fn message(root: &Path, global: Option<&Recipe<'_>>, files: &[Recipe<'_>]) -> String {
    let main = global.map(|values| &values.document.root["main"]);
    let group = main.and_then(|main| main["variant"].as_str().or(main["clusterGroupName"].as_str())).unwrap_or("hub");
    let name = format!("values-{group}.yaml");
    let given = files.iter().find(|values| is_named(values, &name));
    let given = given.or_else(|| files.iter().find(|values| !is_named(values, GLOBAL_VALUES)));
    let of_group = given.and_then(|values| values.text.input.path.clone()).unwrap_or_else(|| root.join(name));
    let existing = [root.join(GLOBAL_VALUES), of_group].into_iter().filter(|file| file.is_file());
    let flags: String = existing.map(|file| format!(" -f {}", argument(&file))).collect();
    format!(
        "what this Validated Pattern deploys was not looked at; run `{RENDER}{flags} | mirrorgate check -`, \
         and the same for each cluster group, and for each chart that its Applications name"
    )
}
