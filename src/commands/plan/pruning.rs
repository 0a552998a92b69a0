//! What becomes of the entries of earlier plans that nothing needs, and delete.yaml.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::notes::Notes;
use crate::engine::model::version::Version;
use crate::scan::imageset::entries::Mirror;
use crate::scan::imageset::{API_VERSION, EntryKey, ImageSet};
use crate::syntax::document::{Lenient, yaml};

/// The entries that the set has, that earlier plans have added, and that nothing needs.
pub fn unneeded_in(set: &ImageSet, notes: &Notes) -> Mirror {
    let keys = set.mirror().keys().into_iter();
    let unneeded: HashSet<EntryKey> = keys.filter(|(id, _)| notes.is_obsolete(*id)).map(|(_, key)| key).collect();
    let mut entries = set.mirror().clone();
    entries.retain(|key| unneeded.contains(key));
    entries
}

/// The content of delete.yaml, or `None` if there is nothing to delete. `earlier` is the text of the last one, since it
/// is not known whether that has been carried out. Nothing that `set` has is in it.
pub fn deletions(dropped: &Mirror, earlier: &str, set: &ImageSet, version: Version) -> Option<Value> {
    let pending = yaml::load(earlier).documents.first().map(|document| document.root["delete"].to_value());
    let mut all = pending.and_then(|pending| Mirror::deserialize(pending).ok()).unwrap_or_default();
    all.absorb(dropped);
    let entries = ImageSet::of_entries(&all.beyond(set.mirror()), version).into_written()["mirror"].take();
    (!entries.is_blank())
        .then(|| json!({"apiVersion": API_VERSION, "kind": "DeleteImageSetConfiguration", "delete": entries}))
}
