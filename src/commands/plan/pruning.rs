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
    let mut entries = if unneeded.is_empty() { Mirror::default() } else { set.mirror().clone() };
    entries.retain(|key| unneeded.contains(key));
    entries
}

/// The entries in the text of a delete.yaml, which may be empty.
pub fn read_deletions(text: &str) -> Mirror {
    let entries = yaml::load(text).documents.first().map(|document| document.root["delete"].to_value());
    entries.and_then(|entries| Mirror::deserialize(entries).ok()).unwrap_or_default()
}

/// The content of delete.yaml, or `None` if there is nothing to delete. `earlier` is that of the last one, since it
/// is not known whether that has been carried out. Nothing that `set` has is in it.
pub fn deletions(dropped: &Mirror, earlier: &Mirror, set: &ImageSet, version: Version) -> Option<Value> {
    let mut all = earlier.clone();
    all.absorb(dropped);
    if all.keys().is_empty() {
        return None;
    }
    let mut gone = all.beyond(set.mirror());
    set.spare_own_places(&mut gone);
    let entries = ImageSet::of_entries(&gone, version).into_written()["mirror"].take();
    (!entries.is_blank())
        .then(|| json!({"apiVersion": API_VERSION, "kind": "DeleteImageSetConfiguration", "delete": entries}))
}
