//! Files as the input of a scan.

use std::rc::Rc;

use super::document_sources::DocumentSources;
use super::recipes::Recipes;
use super::rendered;
use crate::checkout::input::{Batch, Documents, Input, Lines, Readings, Skip, Text, Unusable};
use crate::checkout::parallel::in_parallel;
use crate::checkout::render::Rendering;
use crate::engine::model::finding::Finding;
use crate::engine::resolve::Snapshot;
use crate::scan::Scan;
use crate::scan::report::{Entry, Origin, Report, Row, ending_with};
use crate::syntax::document::yaml::Document;

const NO_OBJECT: &str = "there was no object to check";
/// Small files are scanned together on all cores, up to this size, and their results are held until all are done.
const PORTION_BYTES: usize = 1 << 20;

/// Goes through the files a little at a time, so that neither their trees nor their results pile up.
#[derive(Clone, Copy)]
pub struct FileScan<'s> {
    pub snapshot: &'s Snapshot,
    pub batch: &'s Batch,
    /// With `--render`: what the files deploy. It stands for those that it was made from.
    pub rendering: Option<&'s Rendering>,
    pub default_namespace: Option<&'s str>,
    /// Input with nothing to check is no error.
    pub allows_empty: bool,
}

/// Some entries of a file, or why it is no manifest.
type FilePart<'s> = Result<Vec<Entry>, (&'s Input, Skip)>;

impl<'s> FileScan<'s> {
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        let recipes = Rc::new(Recipes::among(self.scan(), self.batch, self.rendering));
        let mut first: Vec<Entry> = self.batch.errors.iter().cloned().map(Entry::Error).collect();
        first
            .extend(self.batch.excluded.iter().map(|file| Entry::Skipped { file: file.clone(), skip: Skip::Excluded }));
        for (input, skip) in &self.batch.others {
            if *skip != Skip::OutsideLink && self.is_rendered(input) {
                first.push(Entry::File);
            } else {
                first.extend(recipes.skip(input, *skip));
            }
        }
        let mut bytes = 0;
        let portions = self.batch.texts.chunk_by(move |text, next| {
            bytes += text.content.len();
            let fits = bytes + next.content.len() <= PORTION_BYTES;
            bytes = if fits { bytes } else { 0 };
            fits
        });
        let of_files = portions.flat_map(move |texts| self.portion_entries(texts, recipes.clone())).flatten();
        let of_renders =
            self.rendering.into_iter().flat_map(move |rendering| rendered::entries(self.scan(), rendering));
        let all = first.into_iter().chain(of_files).chain(of_renders);
        let if_empty = if self.allows_empty {
            Entry::Warning(NO_OBJECT.into())
        } else {
            Entry::Error(format!("{NO_OBJECT}; check the paths, or give `check` --allow-empty if that is expected"))
        };
        ending_with(all, if_empty, move |entry| match entry {
            Entry::Objects(1..) | Entry::Row(_) | Entry::Error(_) => true,
            // It has said why already.
            Entry::Warning(_) => self.allows_empty,
            _ => false,
        })
    }

    /// All the rows at once, and apart from them all else that the scan has noted.
    pub fn rows_and_notes(self) -> (Vec<Row>, Report) {
        let mut notes = Report::default();
        let rows = self.entries().filter_map(|entry| notes.take_in(entry)).collect();
        (rows, notes)
    }

    fn is_rendered(self, input: &Input) -> bool {
        self.rendering.is_some_and(|rendering| rendering.covers(input))
    }

    fn scan(self) -> Scan<'s> {
        Scan::new(self.snapshot, &self.batch.image_streams, self.default_namespace)
    }

    /// The entries of these files, in their order.
    fn portion_entries(self, texts: &'s [Text], recipes: Rc<Recipes>) -> Box<dyn Iterator<Item = Vec<Entry>> + 's> {
        let known =
            |text: &Text| if self.is_rendered(&text.input) { Some(vec![Entry::File]) } else { recipes.take(text) };
        let files = Vec::from_iter(texts.iter().map(|text| (text, known(text))));
        // What is said of a skipped file depends on those before it, so that is left to this thread.
        let settle = move |part: FilePart<'s>| part.unwrap_or_else(|(input, skip)| recipes.skip(input, skip));
        let parts_of = move |(text, known)| self.file_parts(text, known);
        if files.len() == 1 {
            return Box::new(files.into_iter().flat_map(parts_of).map(settle));
        }
        Box::new(in_parallel(files, |file| Vec::from_iter(parts_of(file))).into_iter().flatten().map(settle))
    }

    /// The entries of each document, and last those of the file itself. A file with `known` entries is not read.
    fn file_parts(self, text: &'s Text, known: Option<Vec<Entry>>) -> impl Iterator<Item = FilePart<'s>> {
        let mut unread = known.is_none().then(|| Documents::open(text));
        let mut sources = DocumentSources::of(text);
        let mut readings = Readings::new(&text.content);
        let mut index = 0;
        let mut has_objects = false;
        known.into_iter().map(Ok).chain(std::iter::from_fn(move || {
            if let Some(document) = unread.as_mut()?.as_mut().ok().and_then(Iterator::next) {
                let entries = self.document_entries(text, (index, &document), &mut readings, &mut sources);
                has_objects |= entries.iter().any(|entry| matches!(entry, Entry::Objects(1..)));
                index += 1;
                return Some(Ok(entries));
            }
            Some(match unread.take()?.and_then(|documents| documents.conclude()) {
                Ok((warnings, error)) => {
                    let end = error.map(Entry::Error).or_else(|| self.if_piped(text).filter(|_| !has_objects));
                    Ok(warnings.into_iter().map(Entry::Warning).chain(end).chain([Entry::File]).collect())
                }
                Err(Unusable::Skipped(skip)) => Err((&text.input, skip)),
                Err(Unusable::Broken(error)) => Ok(vec![Entry::Error(error)]),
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
        sources: &mut DocumentSources<'_>,
    ) -> Vec<Entry> {
        let scan = self.scan();
        let mut rows = Vec::new();
        let mut objects = 0;
        let mut lines = Lines::new(&text.content);
        let source = sources.of_document(document);
        readings.survey(
            (index, document),
            |object| scan.survey(object),
            |object, decision| {
                let found_at = Origin { file: Some(source.name.clone()), via: source.via.clone(), ..Origin::default() };
                let line_of = |finding: &Finding| match &source.template {
                    Some(template) => Some(sources.guesser.line_of_finding(template, &object.node, finding)),
                    None => Some(lines.find(document, finding)),
                };
                rows.extend(scan.rows_of(decision, object, found_at, line_of).into_iter().map(Box::new));
                objects += 1;
            },
        );
        rows.sort_by_key(|row| row.line);
        rows.into_iter().map(Entry::Row).chain([Entry::Objects(objects)]).collect()
    }
}
