//! From a mirror set's `spec` to its entries. A part of the wrong shape is named, since a file has passed no schema.

use super::mirror_sets::MirrorEntry;
use super::record::Record;
use crate::syntax::document::Node;
use crate::syntax::reference::location::{parse_location, parse_source};

const ENTRY_KEYS: [&str; 3] = ["source", "mirrors", "mirrorSourcePolicy"];

/// Takes what is skipped, and a cause that reads on from "which".
type OnSkip<'s> = &'s mut dyn FnMut(&str, &str);

pub fn read_mirror_set(spec: &Node<'_>, list_key: &str, by_digest: bool, mut skip: impl FnMut(&str, &str)) -> Record {
    for (key, _) in spec.entries().iter().filter(|(key, _)| key != list_key) {
        skip(key, &format!("is no field of this kind's spec; write {list_key}"));
    }
    match &spec[list_key] {
        Node::List(_) => {}
        Node::Null if spec.entries().iter().any(|(key, _)| key != list_key) => {}
        Node::Null => skip("spec", &format!("lists no mirrors; write them under spec.{list_key}")),
        _ => skip(list_key, "is no list; start each entry with a dash"),
    }
    let entries = spec[list_key].items().iter().enumerate().filter_map(|(index, entry)| {
        let (source, mirrors) = read_entry(entry, &format!("{list_key}[{index}]"), &mut skip)?;
        let forbids_source = entry["mirrorSourcePolicy"].text() == "NeverContactSource";
        Some(MirrorEntry { source, mirrors, by_digest, forbids_source })
    });
    Record::MirrorSet(entries.collect())
}

fn read_entry(entry: &Node<'_>, place: &str, skip: OnSkip<'_>) -> Option<(String, Vec<String>)> {
    for (key, _) in entry.entries().iter().filter(|(key, _)| !ENTRY_KEYS.contains(&key.as_ref())) {
        skip(key, &format!("is no field of {place}; write source or mirrors"));
    }
    let Some(source) = entry["source"].as_str() else {
        skip(place, "has no source; give it one, as text");
        return None;
    };
    let source = parse_source(source).inspect_err(|cause| skip(source, cause)).ok()?;
    match &entry["mirrors"] {
        Node::List(_) => {}
        // Such an entry only blocks its source.
        Node::Null if !entry["mirrorSourcePolicy"].is_null() => {}
        Node::Null => skip(place, "has no mirrors; list them"),
        _ => skip(&format!("{place}.mirrors"), "is no list; start each mirror with a dash"),
    }
    let mirrors = entry["mirrors"].items().iter().enumerate().filter_map(|(index, mirror)| {
        let Some(mirror) = mirror.as_str() else {
            skip(&format!("{place}.mirrors[{index}]"), "is no text; write the mirror's host and path");
            return None;
        };
        parse_location(mirror).inspect_err(|cause| skip(mirror, cause)).ok()
    });
    Some((source, mirrors.collect()))
}
