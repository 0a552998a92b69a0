//! A set of files, surveyed together: one file's ImageStreams and namespace labels bear on the others.

use std::path::PathBuf;

use super::files::MAX_FILE_MEBIBYTES;
use super::{Documents, Input, Skip, Text, find, objects_in};
use crate::engine::survey::ImageStreams;
use crate::facts::{FactSource, Facts, Record};
use crate::model::mode::{MODE_LABEL, RUN_LEVEL_LABEL};
use crate::model::object::group_of;

/// All the files are held at once.
const MAX_MEBIBYTES: u64 = 1024;

/// The files of one command, and what they say of each other.
#[derive(Debug, Default)]
pub struct Batch {
    pub texts: Vec<Text>,
    /// What was found and not read.
    pub others: Vec<(Input, Skip)>,
    pub errors: Vec<String>,
    pub image_streams: ImageStreams,
}

impl Batch {
    /// Adds the files' namespace labels to `facts`.
    pub fn read(paths: &[PathBuf], facts: &mut Facts) -> Batch {
        let mut batch = Batch::default();
        let inputs = find(paths);
        let sizes = inputs.iter().flatten().filter(|input| input.may_be_manifest()).map(Input::size);
        // A file that is too large by itself is refused by name.
        if sizes.filter(|size| *size <= MAX_FILE_MEBIBYTES << 20).sum::<u64>() > MAX_MEBIBYTES << 20 {
            batch
                .errors
                .push(format!("the files are over {MAX_MEBIBYTES} MiB in all, so none was read; give fewer at a time"));
            return batch;
        }
        for input in inputs {
            match input {
                Ok(input) if let Some(skip) = input.skip => batch.others.push((input, skip)),
                input => match input.and_then(Input::read) {
                    Ok(text) => batch.texts.push(text),
                    Err(error) => batch.errors.push(error),
                },
            }
        }
        let may_bear =
            |text: &&Text| ["lookupPolicy", MODE_LABEL, RUN_LEVEL_LABEL].iter().any(|key| text.content.contains(key));
        for document in batch.texts.iter().filter(may_bear).flat_map(Documents::open).flatten() {
            for object in objects_in(0, &document) {
                batch.image_streams.notice(&object.node);
                if FactSource::find(group_of(&object.node), object.node["kind"].text()) == Some(FactSource::Namespaces)
                    && let Some(Record::Namespace(name, labels)) =
                        Record::read(FactSource::Namespaces, &object.node, &mut Vec::new())
                {
                    facts.namespaces.insert(name, labels);
                }
            }
        }
        batch
    }
}
