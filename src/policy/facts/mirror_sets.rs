//! The one table that a node builds from ImageDigestMirrorSets, ImageTagMirrorSets and ImageContentSourcePolicies.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::policy::location::{PrefixMap, canonical};
use crate::policy::reference::ImageRef;

#[derive(Debug, Clone, PartialEq)]
pub struct MirrorEntry {
    pub source: String,
    pub mirrors: Vec<String>,
    pub by_digest: bool,
}

/// The mirror that a node tries first for one source.
#[derive(Debug, Default)]
pub struct FirstMirrors {
    pub source: String,
    pub by_digest: Option<String>,
    pub by_tag: Option<String>,
}

#[derive(Debug, Default)]
pub struct MirrorTable {
    pub sources: PrefixMap<FirstMirrors>,
    /// Every mirror, canonical.
    pub mirrors: PrefixMap<()>,
}

impl MirrorTable {
    pub fn new(entries: &[&MirrorEntry]) -> MirrorTable {
        let mut table = MirrorTable::default();
        let mut by_source: BTreeMap<&str, Vec<&MirrorEntry>> = BTreeMap::new();
        for entry in entries {
            let others = entry.mirrors.iter().filter(|mirror| **mirror != entry.source);
            others.clone().for_each(|mirror| table.mirrors.insert(&canonical(mirror), ()));
            if others.count() > 0 {
                by_source.entry(&entry.source).or_default().push(entry);
            }
        }
        for (source, entries) in by_source {
            let first = |by_digest| first_mirror(entries.iter().copied().filter(|entry| entry.by_digest == by_digest));
            table
                .sources
                .insert(source, FirstMirrors { source: source.into(), by_digest: first(true), by_tag: first(false) });
        }
        table
    }

    /// The mirror, and the rest of the name. The longest source is picked before its kind is looked at,
    /// so a digest entry hides a shorter tag entry.
    pub fn redirect<'i>(&self, image: &'i ImageRef<'_>) -> Option<(&str, &'i str)> {
        let (first, rest) = self.sources.longest(&image.name)?;
        Some((if image.digest.is_some() { &first.by_digest } else { &first.by_tag }.as_deref()?, rest))
    }
}

/// The head of the lists' topological order: alphabetical among equals, and where a cycle leaves no choice.
fn first_mirror<'e>(entries: impl Iterator<Item = &'e MirrorEntry>) -> Option<String> {
    let (mut all, mut preceded) = (BTreeSet::new(), BTreeSet::new());
    for entry in entries {
        let mut order: VecDeque<&str> = entry.mirrors.iter().map(String::as_str).collect();
        if !order.contains(&entry.source.as_str()) {
            order.push_back(&entry.source);
        }
        all.extend(entry.mirrors.iter().map(String::as_str));
        preceded.extend(order.into_iter().skip(1));
    }
    all.difference(&preceded).next().or(all.first()).map(|first| (*first).to_owned())
}
