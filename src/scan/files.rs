//! Files as the input of a scan.

use std::rc::Rc;

use super::object::Scan;
use super::recipes::Recipes;
use crate::document::yaml::Document;
use crate::input::{Batch, Documents, Lines, Readings, Text, Unusable};
use crate::report::{Entry, Origin};
use crate::resolve::Snapshot;

const NO_OBJECT: &str = "there was no object to check; check the paths, or give --allow-empty if that is expected";

/// Goes through the files a document at a time, so that neither their trees nor their results pile up.
#[derive(Clone, Copy)]
pub struct FileScan<'s> {
    pub snapshot: &'s Snapshot,
    pub batch: &'s Batch,
    pub default_namespace: Option<&'s str>,
    /// Input with nothing to check is no error.
    pub allows_empty: bool,
}

impl<'s> FileScan<'s> {
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        let recipes = Rc::new(Recipes::among(self.scan(), self.batch));
        let errors = self.batch.errors.iter().cloned().map(Entry::Error);
        let others: Vec<Entry> =
            self.batch.others.iter().flat_map(|(input, skip)| recipes.skip(input, *skip)).collect();
        let texts = self.batch.texts.iter().flat_map(move |text| self.file_entries(text, recipes.clone())).flatten();
        let with_end = errors.chain(others).chain(texts).map(Some).chain([None]);
        let checked = with_end.scan(!self.allows_empty, |is_wanting, entry| {
            *is_wanting &= !matches!(entry, Some(Entry::Objects(1..) | Entry::Row(_) | Entry::Error(_)));
            Some(entry.or_else(|| is_wanting.then(|| Entry::Error(NO_OBJECT.into()))))
        });
        checked.flatten()
    }

    fn scan(self) -> Scan<'s> {
        Scan {
            snapshot: self.snapshot,
            image_streams: &self.batch.image_streams,
            default_namespace: self.default_namespace,
        }
    }

    /// The entries of each document, and last those of the file itself.
    fn file_entries(self, text: &'s Text, recipes: Rc<Recipes>) -> impl Iterator<Item = Vec<Entry>> {
        let as_recipe = recipes.take(text);
        let mut unread = as_recipe.is_none().then(|| Documents::open(text));
        let (mut readings, mut index, mut has_objects) = (Readings::new(&text.content), 0, false);
        as_recipe.into_iter().chain(std::iter::from_fn(move || {
            if let Some(document) = unread.as_mut()?.as_mut().ok().and_then(Iterator::next) {
                let entries = self.document_entries(text, (index, &document), &mut readings);
                has_objects |= entries.iter().any(|entry| matches!(entry, Entry::Objects(1..)));
                index += 1;
                return Some(entries);
            }
            Some(match unread.take()?.and_then(|documents| documents.conclude()) {
                Ok((warnings, error)) => {
                    let end = error.map(Entry::Error).or_else(|| self.if_piped(text).filter(|_| !has_objects));
                    warnings.into_iter().map(Entry::Warning).chain(end).chain([Entry::File]).collect()
                }
                Err(Unusable::Skipped(skip)) => recipes.skip(&text.input, skip),
                Err(Unusable::Broken(error)) => vec![Entry::Error(error)],
            })
        }))
    }

    /// What it means that this input has no object. Other files do not make up for a command that has failed.
    fn if_piped(self, text: &Text) -> Option<Entry> {
        let said = text.input.is_piped().then(|| text.input.came_empty())?;
        Some(if self.allows_empty { Entry::Warning(said) } else { Entry::Error(said + ", or give --allow-empty") })
    }

    fn document_entries(
        self,
        text: &Text,
        (index, document): (usize, &Document<'_>),
        readings: &mut Readings<'_>,
    ) -> Vec<Entry> {
        let (scan, mut lines, mut rows, mut objects) = (self.scan(), Lines::new(&text.content), Vec::new(), 0);
        readings.survey(
            (index, document),
            |object| scan.survey(object),
            |object, decision| {
                let found_at = Origin { file: Some(text.input.name.clone()), ..Origin::default() };
                rows.extend(scan.rows_of(decision, object, found_at, |finding| Some(lines.find(document, finding))));
                objects += 1;
            },
        );
        rows.sort_by_key(|row| row.line);
        rows.into_iter().map(Entry::Row).chain([Entry::Objects(objects)]).collect()
    }
}
