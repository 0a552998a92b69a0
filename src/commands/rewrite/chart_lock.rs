//! Chart.lock. `helm dependency build`, which Argo CD runs, refuses a chart whose lock was made for other repositories.

use serde_json::{Map, Value};

use super::edited_file::EditedFile;
use super::result::{Label, RewrittenFile};
use crate::checkout::input::{Batch, Bounds, CHART_LOCKS, Input, Skip, Text, is_chart_lock};
use crate::syntax::document::hash::sha256;
use crate::syntax::document::splice::splice;
use crate::syntax::document::{Edit, Lenient, yaml};

/// In the order in which Helm writes them for its digest.
const KEYS: [&str; 8] = ["name", "version", "repository", "condition", "tags", "enabled", "import-values", "alias"];

/// Those in the given folders. One that cannot be read counts as not given.
pub fn locks_among(batch: &Batch) -> Vec<Text> {
    let is_lock = |(input, skip): &&(Input, Skip)| {
        *skip == Skip::OtherFormat && input.path.as_ref().is_some_and(|path| path.is_file() && is_chart_lock(path))
    };
    batch.others.iter().filter(is_lock).filter_map(|(input, _)| input.clone().read().ok()).collect()
}

/// The lock as it has to be after the file's edits. If it cannot be made so, those edits get an objection instead.
pub fn follow<'b>(file: &mut EditedFile<'_>, locks: &'b [Text], bounds: Option<&Bounds>) -> Option<RewrittenFile<'b>> {
    let path = file.text.input.path.as_deref()?;
    let path = path.with_file_name(CHART_LOCKS.iter().find(|(list, _)| path.ends_with(list))?.1);
    if !path.exists() || file.references.iter().all(|reference| reference.to_write().is_none()) {
        return None;
    }
    let lock = locks.iter().find(|lock| lock.input.path.as_ref() == Some(&path));
    let refusal = lock.zip(bounds).and_then(|(lock, bounds)| bounds.replaceable(lock).err());
    let cause = match lock.map(|lock| updated(file, lock)) {
        _ if let Some(refusal) = refusal => format!("has to change with it, but {refusal}"),
        Some(Some(file)) => return Some(file),
        Some(None) => "is out of date or cannot be edited; run `helm dependency update` first".into(),
        None => "has to change with it; give the chart's folder".into(),
    };
    for reference in file.references.iter_mut().filter(|reference| reference.to_write().is_some()) {
        reference.objection = Some((Label::Left, format!("{} {cause}", path.display())));
    }
    None
}

fn updated<'b>(file: &EditedFile<'_>, lock: &'b Text) -> Option<RewrittenFile<'b>> {
    let mut edits = file.edits.clone();
    file.add_hand_edits(&mut edits, |_, reference| reference.to_write().map(str::to_owned));
    let edited = splice(&file.text.content, &file.documents, &edits);
    let dependencies = |text: &str| Some(yaml::load(text).documents.first()?.root["dependencies"].to_value());
    let old = dependencies(&file.text.content)?;
    let new = dependencies(&edited.text)?;
    let mut locked = dependencies(&lock.content)?;
    let documents = yaml::load(&lock.content).documents;
    // This also shows that the digest is computed here as Helm did it.
    if documents.len() != 1 || documents[0].root["digest"].text() != digest(&old, &locked) {
        return None;
    }
    let mut edits = Vec::new();
    for (index, entry) in locked.as_array_mut()?.iter_mut().enumerate() {
        let is_it = |listed: &Value| listed["name"] == entry["name"] && listed["repository"] == entry["repository"];
        let moved = old.items().iter().position(is_it).map(|position| &new[position]["repository"]);
        if let Some(repository) = moved.filter(|repository| **repository != entry["repository"]) {
            entry["repository"] = repository.clone();
            edits.push(Edit::replace(format!("/dependencies/{index}/repository"), repository.clone()));
        }
    }
    edits.push(Edit::replace("/digest", digest(&new, &locked)));
    let spliced = splice(&lock.content, &documents, &[edits]);
    spliced.left.is_empty().then_some(RewrittenFile {
        old: lock,
        new: spliced.text,
        changes: spliced.changes,
        edited: 0,
        lock: None,
    })
}

/// Helm's `HashReq`: the two lists as Go writes them in JSON.
fn digest(listed: &Value, locked: &Value) -> String {
    let as_in_go = |dependency: &Value| {
        let kept = KEYS.into_iter().filter(|key| matches!(*key, "name" | "repository") || !dependency[key].is_blank());
        let entries = kept.map(|key| {
            let is_text = !matches!(key, "tags" | "enabled" | "import-values");
            let mut value = if is_text { dependency[key].scalar().into() } else { dependency[key].clone() };
            value.sort_all_objects();
            (key.to_owned(), value)
        });
        Value::Object(Map::from_iter(entries))
    };
    let json =
        Value::from_iter([listed, locked].map(|list| Value::from_iter(list.items().iter().map(as_in_go)))).to_string();
    format!(
        "sha256:{}",
        sha256(json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026").as_bytes())
    )
}
