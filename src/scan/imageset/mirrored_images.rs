//! Where oc-mirror puts each image of a set, and which ones `blockedImages` keeps away.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use regex_lite::Regex;

use super::demand::ImageDemand;
use super::entries::{CatalogEntry, EntryId, ImageEntry, Mirror};
use super::packages::{mirrored_name_of, whole_name};
use crate::engine::model::version::Version;
use crate::syntax::reference::image::{ImageRef, without_transport};
use crate::syntax::reference::public_registries::same_host;

/// Before this, an entry of `blockedImages` is a name and no pattern.
const PATTERNS_SINCE: Version = Version { major: 4, minor: 19 };

/// An image of the set, and its place below the mirror root.
#[derive(Debug, Clone)]
pub struct MirroredImage {
    pub written: String,
    /// Normalised, with its host.
    pub name: String,
    pub path: String,
    pub tag: Option<String>,
    digest: Option<String>,
    pub(super) entry: EntryId,
    /// It has `targetRepo` or `targetTag`.
    pub(super) is_renamed: bool,
}

/// The images of a set, ready for look-ups.
#[derive(Debug, Clone, Default)]
pub(super) struct MirroredImages {
    images: Vec<MirroredImage>,
    /// These hold positions in `images`.
    by_path: BTreeMap<String, Vec<usize>>,
    /// By path with `:tag` or `@digest`, since one repository can have thousands.
    by_version: HashMap<String, Vec<usize>>,
    names_and_paths: BTreeSet<(String, String)>,
    /// Positions in `operators`, by the `whole_name` of their image.
    catalogs: HashMap<Option<String>, Vec<usize>>,
    blocked: Vec<(String, Option<Regex>)>,
}

impl MirroredImage {
    pub(super) fn of_image(entry: &ImageEntry, index: usize) -> Result<MirroredImage, String> {
        let written = without_transport(entry.name.trim());
        let image = ImageRef::parse(written).map_err(|cause| cause.to_string())?;
        if image.suffix.is_empty() {
            return Err("it has no tag; add one".into());
        }
        // oc-mirror drops whatever stands before the first slash, and fills in nothing.
        let default_path = image.written.split_once('/').map_or(image.written, |(_, path)| path);
        Ok(MirroredImage {
            written: written.into(),
            name: image.name.to_string(),
            path: if entry.target_repo.is_empty() { default_path } else { &entry.target_repo }.into(),
            tag: Some(entry.target_tag.as_str()).filter(|tag| !tag.is_empty()).or(image.tag).map(str::to_owned),
            digest: image.digest.map(str::to_owned),
            entry: EntryId::Image(index),
            is_renamed: !entry.target_repo.is_empty() || !entry.target_tag.is_empty(),
        })
    }

    /// A catalog is mirrored as an image too. Filtering it changes its digest.
    fn of_catalog(entry: &CatalogEntry, index: usize) -> Option<MirroredImage> {
        let mirrored = mirrored_name_of(entry);
        let source = ImageRef::parse(without_transport(&entry.catalog)).ok()?;
        let target = ImageRef::parse(&mirrored).ok()?;
        Some(MirroredImage {
            written: source.versioned_name(),
            name: source.name.to_string(),
            path: target.path().into(),
            tag: target.tag.map(str::to_owned),
            digest: source.digest.filter(|_| entry.takes_all() && entry.full).map(str::to_owned),
            entry: EntryId::Catalog(index),
            is_renamed: false,
        })
    }

    /// False for a catalog.
    pub fn is_additional(&self) -> bool {
        matches!(self.entry, EntryId::Image(_))
    }

    pub(super) fn is_from_source_of(&self, demand: &ImageDemand) -> bool {
        // A digest proves the content, but oc-mirror writes a mirror set only for the host that it is given.
        let is_any_host = demand.is_source_inferred || (demand.suffix.starts_with('@') && !demand.follows_set);
        let source = demand.source.as_deref().filter(|_| !is_any_host);
        source.is_none_or(|source| same_host(source) == same_host(&self.name))
    }
}

impl MirroredImages {
    pub(super) fn of(mirror: &Mirror, version: Option<Version>) -> MirroredImages {
        let takes_patterns = version.is_none_or(|version| version >= PATTERNS_SINCE);
        let names = mirror.blocked_images.iter().map(|entry| entry.name.as_str());
        let blocked = names.map(|name| (name.into(), Regex::new(name).ok().filter(|_| takes_patterns)));
        let mut mirrored_images = MirroredImages { blocked: blocked.collect(), ..MirroredImages::default() };
        for (index, entry) in mirror.additional_images.iter().enumerate() {
            if let Ok(mirrored) = MirroredImage::of_image(entry, index) {
                mirrored_images.insert(mirrored);
            }
        }
        for (index, entry) in mirror.operators.iter().enumerate() {
            mirrored_images.insert_catalog(entry, index);
        }
        mirrored_images
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &MirroredImage> {
        self.by_path.values().flatten().map(|&position| &self.images[position])
    }

    pub(super) fn insert_catalog(&mut self, entry: &CatalogEntry, index: usize) {
        self.catalogs.entry(whole_name(entry.catalog.trim())).or_default().push(index);
        if let Some(mirrored) = MirroredImage::of_catalog(entry, index) {
            self.insert(mirrored);
        }
    }

    /// The positions in `operators` of the entries for this image.
    pub(super) fn catalogs_of(&self, image: &str) -> &[usize] {
        self.catalogs.get(&whole_name(image)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn insert(&mut self, mirrored: MirroredImage) {
        let position = self.images.len();
        self.names_and_paths.insert((mirrored.name.clone(), mirrored.path.clone()));
        let suffixes =
            mirrored.tag.iter().map(|tag| (':', tag)).chain(mirrored.digest.iter().map(|digest| ('@', digest)));
        for (mark, version) in suffixes {
            self.by_version.entry(format!("{}{mark}{version}", mirrored.path)).or_default().push(position);
        }
        self.by_path.entry(mirrored.path.clone()).or_default().push(position);
        self.images.push(mirrored);
    }

    pub(super) fn at(&self, path: &str) -> impl Iterator<Item = &MirroredImage> {
        self.by_path.get(path).into_iter().flatten().map(|&position| &self.images[position])
    }

    fn at_version(&self, path_and_suffix: &str) -> impl Iterator<Item = &MirroredImage> + use<'_> {
        self.by_version.get(path_and_suffix).into_iter().flatten().map(|&position| &self.images[position])
    }

    /// Those at this path that have the demand's version.
    pub(super) fn fitting(&self, path: &str, demand: &ImageDemand) -> Vec<&MirroredImage> {
        match demand.range() {
            Some(range) => self.at(path).filter(|it| it.tag.as_deref().is_some_and(|tag| range.fits(tag))).collect(),
            None => self.at_version(&[path, &demand.suffix].concat()).collect(),
        }
    }

    pub(super) fn has_place_of(&self, other: &MirroredImage) -> bool {
        let suffixes =
            other.tag.iter().map(|tag| format!(":{tag}")).chain(other.digest.iter().map(|it| format!("@{it}")));
        suffixes.into_iter().any(|suffix| self.by_version.contains_key(&[other.path.as_str(), &suffix].concat()))
    }

    pub(super) fn paths_of(&self, name: &str) -> impl Iterator<Item = &str> {
        let from_name = self.names_and_paths.range((name.to_owned(), String::new())..);
        from_name.take_while(move |(other, _)| other == name).map(|(_, path)| path.as_str())
    }

    /// The entry that lands on the same tag as this one, with other content.
    pub(super) fn rival_of(&self, mirrored: &MirroredImage) -> Option<&MirroredImage> {
        let mut others = self.at_version(&format!("{}:{}", mirrored.path, mirrored.tag.as_ref()?));
        // A catalog under `operators` is filtered, and under `additionalImages` it is whole.
        others.find(|other| {
            same_host(&other.name) != same_host(&mirrored.name) || other.is_additional() != mirrored.is_additional()
        })
    }

    /// Why an image of one of these names, outside or on the mirror, is not mirrored.
    pub(super) fn blocking(&self, source: &str, target: &str) -> Option<String> {
        let blocks = |(name, pattern): &&(String, Option<Regex>)| match pattern {
            Some(pattern) => pattern.is_match(source) || (!target.is_empty() && pattern.is_match(target)),
            None => name == source,
        };
        let (name, _) = self.blocked.iter().find(blocks)?;
        Some(format!("`{name}` in blockedImages keeps {source} from being mirrored; remove or narrow that entry"))
    }
}
