//! Files as the input of a scan.

use super::object::Scan;
use crate::document::yaml::Document;
use crate::input::{Batch, Documents, Lines, Text, Unusable, objects_in};
use crate::report::{Entry, Origin};
use crate::resolve::Snapshot;

/// Goes through the files a document at a time, so that neither their trees nor their results pile up.
#[derive(Clone, Copy)]
pub struct FileScan<'s> {
    pub snapshot: &'s Snapshot,
    pub batch: &'s Batch,
    pub default_namespace: Option<&'s str>,
}

impl<'s> FileScan<'s> {
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        let others = self.batch.others.iter().map(|name| Entry::Skipped("not YAML or JSON", name.clone()));
        let errors = self.batch.errors.iter().cloned().map(Entry::Error);
        errors.chain(others).chain(self.batch.texts.iter().flat_map(move |text| self.file_entries(text)).flatten())
    }

    /// The entries of each document, and last those of the file itself.
    fn file_entries(self, text: &'s Text) -> impl Iterator<Item = Vec<Entry>> {
        let mut unread = Some(Documents::open(text));
        std::iter::from_fn(move || {
            if let Some(document) = unread.as_mut()?.as_mut().ok().and_then(Iterator::next) {
                return Some(self.document_entries(text, &document));
            }
            Some(match unread.take()?.and_then(|documents| documents.conclude()) {
                Ok((warnings, error)) => warnings
                    .into_iter()
                    .map(Entry::Warning)
                    .chain(error.map(Entry::Error))
                    .chain([Entry::File])
                    .collect(),
                Err(Unusable::Skipped(reason)) => vec![Entry::Skipped(reason, text.input.name.clone())],
                Err(Unusable::Broken(error)) => vec![Entry::Error(error)],
            })
        })
    }

    fn document_entries(self, text: &Text, document: &Document<'_>) -> Vec<Entry> {
        let (objects, mut lines, mut rows) = (objects_in(0, document), Lines::new(&text.content), Vec::new());
        let scan = Scan {
            snapshot: self.snapshot,
            image_streams: &self.batch.image_streams,
            default_namespace: self.default_namespace,
        };
        for object in &objects {
            let found_at = Origin { file: Some(text.input.name.clone()), ..Origin::default() };
            rows.extend(scan.rows(object, found_at, |finding| Some(lines.find(document, finding))));
        }
        rows.sort_by_key(|row| row.line);
        rows.into_iter().map(Entry::Row).chain([Entry::Objects(objects.len())]).collect()
    }
}
