//! A set of files, surveyed together: one file's ImageStreams, namespace labels and signature policies bear on the others.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::MAX_FILE_MEBIBYTES;
use super::{Documents, Exclusion, Input, Skip, Text, find_except, objects_in, passes_outside_link};
use crate::checkout::parallel::in_parallel;
use crate::engine::facts::ImageStreams;
use crate::engine::facts::{FactSource, Facts, Record};
use crate::engine::model::mode::{MODE_LABEL, RUN_LEVEL_LABEL};
use crate::engine::model::object::{group_of, name_of, namespace_of};
use crate::syntax::document::yaml::{Document, Stream};

/// All the files are held at once.
const MAX_MEBIBYTES: u64 = 1024;

/// The files of one command, and what they say of each other.
#[derive(Debug, Default)]
pub struct Batch {
    pub texts: Vec<Text>,
    /// What was found and not read.
    pub others: Vec<(Input, Skip)>,
    /// The names of the files that `--exclude` has left out.
    pub excluded: Vec<String>,
    pub errors: Vec<String>,
    pub image_streams: ImageStreams,
    /// The namespace, which may be empty, and the name of each CatalogSource among the objects.
    pub catalogs: HashSet<(String, String)>,
}

impl Batch {
    /// Adds the files' namespace labels and signature policies to `facts`.
    pub fn read(paths: &[PathBuf], exclusions: &[Exclusion], facts: &mut Facts) -> Batch {
        let mut batch = Batch::of(find_except(paths, exclusions));
        batch.notice_own_texts(|_| true, facts);
        batch
    }

    /// Only reads them.
    pub fn of(inputs: Vec<Result<Input, String>>) -> Batch {
        let mut batch = Batch::default();
        let mut wanted = Vec::new();
        for input in inputs {
            match input {
                Ok(input) if input.skip == Some(Skip::Excluded) => batch.excluded.push(input.name),
                Ok(input) if let Some(skip) = input.skip => batch.others.push((input, skip)),
                input => wanted.push(input),
            }
        }
        let sizes = in_parallel(&wanted, |input| input.as_ref().map_or(0, Input::size));
        // A file that is too large by itself is refused by name.
        if sizes.into_iter().filter(|size| *size <= MAX_FILE_MEBIBYTES << 20).sum::<u64>() > MAX_MEBIBYTES << 20 {
            let error =
                format!("the files are over {MAX_MEBIBYTES} MiB in all, so none was read; give fewer at a time");
            return Batch { errors: vec![error], ..Batch::default() };
        }
        for read in in_parallel(wanted, |input| input.and_then(Input::read)) {
            match read {
                Ok(text) => batch.texts.push(text),
                Err(error) => batch.errors.push(error),
            }
        }
        batch
    }

    /// For a path that one of the files names.
    pub fn is_behind_outside_link(&self, path: &Path) -> bool {
        let mut links = self.others.iter().filter(|(_, skip)| *skip == Skip::OutsideLink);
        let steps = path.ancestors().filter(|step| step.is_symlink());
        let steps = Vec::from_iter(steps.map(|step| Input::file(step).in_canonical_folder()));
        passes_outside_link(path)
            || (!steps.is_empty() && links.any(|(link, _)| steps.contains(&link.in_canonical_folder())))
    }

    /// Takes note of what the wanted files say of others.
    pub fn notice_own_texts(&mut self, is_wanted: impl Fn(&Input) -> bool, facts: &mut Facts) {
        let texts = in_parallel(&self.texts, |text| may_bear_on_others(&text.content).then_some(text));
        let texts = texts.into_iter().flatten().filter(|text| is_wanted(&text.input));
        for document in texts.flat_map(Documents::open).flatten() {
            notice_document(&document, &mut self.image_streams, &mut self.catalogs, facts);
        }
    }

    /// The same for a render.
    pub fn notice(&mut self, text: &str, facts: &mut Facts) {
        if may_bear_on_others(text) {
            for document in Stream::new(text) {
                notice_document(&document, &mut self.image_streams, &mut self.catalogs, facts);
            }
        }
    }
}

fn may_bear_on_others(text: &str) -> bool {
    let policies = ["ImagePolicy", "verifyImages", "ImageValidatingPolicy", "VerificationPolicy"];
    ["lookupPolicy", "CatalogSource", MODE_LABEL, RUN_LEVEL_LABEL].iter().chain(&policies).any(|key| text.contains(key))
}

fn notice_document(
    document: &Document<'_>,
    image_streams: &mut ImageStreams,
    catalogs: &mut HashSet<(String, String)>,
    facts: &mut Facts,
) {
    for object in objects_in(0, document) {
        image_streams.notice(&object.node);
        let source = FactSource::find(group_of(&object.node), object.node["kind"].text());
        catalogs.extend(
            (source == Some(FactSource::CatalogSources))
                .then(|| (namespace_of(&object.node).into(), name_of(&object.node).into())),
        );
        match source.and_then(|source| Record::read(source, &object.node, &mut Vec::new())) {
            Some(Record::Namespace(name, labels)) => {
                facts.namespaces.insert(name, labels);
            }
            Some(record) => facts.add_signature_policy(&record),
            None => {}
        }
    }
}
