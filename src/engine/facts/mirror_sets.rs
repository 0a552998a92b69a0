//! The one table that a node builds from ImageDigestMirrorSets, ImageTagMirrorSets and ImageContentSourcePolicies.

use std::collections::{BTreeMap, BTreeSet};

use crate::syntax::reference::glob;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::location::{PrefixMap, canonical, host_of};
use crate::syntax::reference::public_registries::same_host;

/// One source in one mirror set.
#[derive(Debug, Clone, PartialEq)]
pub struct MirrorEntry {
    pub source: String,
    pub mirrors: Vec<String>,
    pub by_digest: bool,
    /// Its `mirrorSourcePolicy` is `NeverContactSource`.
    pub forbids_source: bool,
}

/// What all mirror sets together say of one source.
#[derive(Debug, Clone, Default)]
pub struct SourceMirrors {
    pub source: String,
    pub by_digest: Option<Mirrors>,
    pub by_tag: Option<Mirrors>,
}

/// The mirrors of one source, for digests or for tags.
#[derive(Debug, Clone)]
pub struct Mirrors {
    /// The one that a node tries first, which may be the source itself.
    pub first: String,
    /// The source is not among them.
    pub all: BTreeSet<String>,
}

impl Mirrors {
    pub fn are_several(&self) -> bool {
        self.all.iter().any(|mirror| canonical(mirror) != canonical(&self.first))
    }
}

/// How a node redirects one pull.
#[derive(Debug, Clone, Copy)]
pub struct Redirect<'a> {
    pub mirrors: &'a Mirrors,
    /// What follows the mirror in the new name.
    pub rest: &'a str,
}

impl<'a> Redirect<'a> {
    /// The image on each mirror. `suffix` is its tag or digest.
    pub fn images(self, suffix: &str) -> Vec<String> {
        self.mirrors.all.iter().map(|mirror| [mirror, self.rest, suffix].concat()).collect()
    }

    pub fn mirror_that_gives(self, name: &str) -> Option<&'a str> {
        let name = canonical(name);
        let wanted = name.strip_suffix(self.rest)?;
        self.mirrors.all.iter().map(String::as_str).find(|mirror| canonical(mirror) == wanted)
    }
}

/// Every redirection that a node makes.
#[derive(Debug, Clone, Default)]
pub struct MirrorTable {
    pub sources: PrefixMap<SourceMirrors>,
    /// Every mirror, canonical, with its sources.
    pub mirrors: PrefixMap<BTreeSet<String>>,
    /// The same for the entries that are for tags.
    tag_mirrors: PrefixMap<BTreeSet<String>>,
    /// Canonical.
    pub source_hosts: PrefixMap<()>,
    /// The sources that a node may not contact.
    pub forbidden: PrefixMap<()>,
    /// Those that another entry lets it contact, or that are their own mirror. The machine-config operator refuses both.
    pub conflicts: BTreeSet<String>,
}

impl MirrorTable {
    pub fn new(entries: &[&MirrorEntry]) -> MirrorTable {
        let mut table = MirrorTable::default();
        let forbidden: BTreeSet<&String> = entries.iter().filter(|it| it.forbids_source).map(|it| &it.source).collect();
        let contacted = entries.iter().filter(|entry| !entry.forbids_source || entry.mirrors.contains(&entry.source));
        table.conflicts.extend(contacted.map(|entry| &entry.source).filter(|it| forbidden.contains(it)).cloned());
        let mut by_source: BTreeMap<&str, Vec<&MirrorEntry>> = BTreeMap::new();
        let mut by_mirror: BTreeMap<String, Vec<&MirrorEntry>> = BTreeMap::new();
        for entry in entries {
            let others = entry.mirrors.iter().filter(|mirror| **mirror != entry.source);
            for mirror in others.clone() {
                by_mirror.entry(canonical(mirror).into()).or_default().push(entry);
            }
            if others.count() > 0 {
                by_source.entry(&entry.source).or_default().push(entry);
                table.source_hosts.insert(&canonical(host_of(&entry.source)), ());
            }
            if entry.forbids_source {
                table.forbidden.insert(&entry.source, ());
            }
        }
        for (mirror, entries) in by_mirror {
            let for_tags =
                BTreeSet::from_iter(entries.iter().filter(|it| !it.by_digest).map(|it| same_host(&it.source)));
            if !for_tags.is_empty() {
                table.tag_mirrors.insert(&mirror, for_tags);
            }
            table.mirrors.insert(&mirror, entries.iter().map(|it| same_host(&it.source)).collect());
        }
        for (source, entries) in by_source {
            let [by_digest, by_tag] = [true, false]
                .map(|by_digest| merged(entries.iter().copied().filter(|entry| entry.by_digest == by_digest)));
            table.sources.insert(source, SourceMirrors { source: source.into(), by_digest, by_tag });
        }
        table
    }

    /// The names under which a node tries this image; `None` if it is not redirected, or is no image.
    pub fn node_pulls(&self, image: &str) -> Option<Vec<String>> {
        let image = ImageRef::parse(image).ok()?;
        Some(self.redirect(&image)?.images(image.suffix))
    }

    /// What the mirror sets say that a tag on a mirror stands for, unless that is `name` or an alias of it.
    pub fn other_owner(&self, on_mirror: &str, name: &str) -> Option<String> {
        if self.mirrors.is_empty() {
            return None;
        }
        let on_mirror = canonical(on_mirror);
        let (sources, rest) = self.tag_mirrors.longest(&on_mirror).or_else(|| self.mirrors.longest(&on_mirror))?;
        let name = same_host(name);
        let is_own = |source: &String| name.strip_suffix(rest).is_some_and(|start| glob::matches(source, start));
        sources.first().filter(|_| !sources.iter().any(is_own)).map(|source| [source, rest].concat())
    }

    /// The longest source is picked before its kind is looked at, so a digest entry hides a shorter tag entry.
    pub fn redirect<'a>(&'a self, image: &'a ImageRef<'_>) -> Option<Redirect<'a>> {
        let (source, rest) = self.sources.longest(&image.name)?;
        let mirrors = if image.digest.is_some() { &source.by_digest } else { &source.by_tag };
        Some(Redirect { mirrors: mirrors.as_ref()?, rest })
    }
}

/// The first is the head of the lists' topological order: alphabetical among equals, and where a cycle leaves no choice.
fn merged<'e>(entries: impl Iterator<Item = &'e MirrorEntry>) -> Option<Mirrors> {
    let mut listed = BTreeSet::new();
    let mut preceded = BTreeSet::new();
    let mut all = BTreeSet::new();
    for entry in entries {
        let implied_last = (!entry.mirrors.contains(&entry.source)).then_some(&entry.source);
        listed.extend(&entry.mirrors);
        preceded.extend(entry.mirrors.iter().chain(implied_last).skip(1));
        all.extend(entry.mirrors.iter().filter(|mirror| **mirror != entry.source).cloned());
    }
    let first = listed.difference(&preceded).next().or(listed.first())?;
    Some(Mirrors { first: (*first).clone(), all })
}
