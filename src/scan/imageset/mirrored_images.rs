//! Where oc-mirror puts each image of a set, and which ones `blockedImages` keeps away.

use std::collections::{BTreeSet, HashMap};

use regex_lite::Regex;

use super::demand::ImageDemand;
use super::entries::{CatalogEntry, EntryId, ImageEntry, Mirror};
use super::packages::{mirrored_name_of, whole_name};
use super::position_index::PositionIndex;
use crate::engine::model::version::Version;
use crate::syntax::reference::image::{ImageRef, without_transport};
use crate::syntax::reference::public_registries::same_host;

/// Before this, an entry of `blockedImages` is a name and no pattern.
const PATTERNS_SINCE: Version = Version { major: 4, minor: 19 };

/// An image of the set, and its place below the mirror root.
#[derive(Debug, Clone)]
pub struct MirroredImage {
    pub written: Box<str>,
    /// Normalised, with its host.
    pub name: Box<str>,
    pub path: Box<str>,
    pub tag: Option<Box<str>>,
    digest: Option<Box<str>>,
    /// In `additionalImages` or in `operators`.
    position: usize,
    /// False for a catalog.
    pub is_additional: bool,
    /// It has `targetRepo` or `targetTag`.
    pub(super) is_renamed: bool,
}

/// What follows a name after `:` or `@`.
#[derive(Clone, Copy, PartialEq, Hash)]
enum ImageVersion<'v> {
    Tag(&'v str),
    Digest(&'v str),
}

/// The images of a set, ready for look-ups.
#[derive(Debug, Clone, Default)]
pub(super) struct MirroredImages {
    images: Vec<MirroredImage>,
    by_path: PositionIndex,
    /// By path and version, since one repository can have thousands.
    by_version: PositionIndex,
    /// These two have only the first image of a name at each path.
    by_name: PositionIndex,
    by_name_and_path: PositionIndex,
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
            name: image.name.as_ref().into(),
            path: if entry.target_repo.is_empty() { default_path } else { &entry.target_repo }.into(),
            tag: Some(entry.target_tag.as_str()).filter(|tag| !tag.is_empty()).or(image.tag).map(Box::from),
            digest: image.digest.map(Box::from),
            position: index,
            is_additional: true,
            is_renamed: !entry.target_repo.is_empty() || !entry.target_tag.is_empty(),
        })
    }

    /// A catalog is mirrored as an image too. Filtering it changes its digest.
    fn of_catalog(entry: &CatalogEntry, index: usize) -> Option<MirroredImage> {
        let mirrored = mirrored_name_of(entry);
        let source = ImageRef::parse(without_transport(&entry.catalog)).ok()?;
        let target = ImageRef::parse(&mirrored).ok()?;
        Some(MirroredImage {
            written: source.versioned_name().into(),
            name: source.name.as_ref().into(),
            path: target.path().into(),
            tag: target.tag.map(Box::from),
            digest: source.digest.filter(|_| entry.takes_all() && entry.full).map(Box::from),
            position: index,
            is_additional: false,
            is_renamed: false,
        })
    }

    fn versions(&self) -> impl Iterator<Item = ImageVersion<'_>> {
        self.tag.as_deref().map(ImageVersion::Tag).into_iter().chain(self.digest.as_deref().map(ImageVersion::Digest))
    }

    pub(super) fn entry(&self) -> EntryId {
        if self.is_additional { EntryId::Image(self.position) } else { EntryId::Catalog(self.position) }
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

    /// In the order of their paths.
    pub(super) fn all(&self) -> impl Iterator<Item = &MirroredImage> {
        let mut all = Vec::from_iter(&self.images);
        all.sort_by_key(|mirrored| &mirrored.path);
        all.into_iter()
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
        let name_and_path = (&mirrored.name, &mirrored.path);
        let is_same = |other: &MirroredImage| (&other.name, &other.path) == name_and_path;
        if !self.by_name_and_path.candidates(&self.images, name_and_path).any(is_same) {
            self.by_name_and_path.add(name_and_path, position);
            self.by_name.add(&mirrored.name, position);
        }
        for version in mirrored.versions() {
            self.by_version.add((&mirrored.path, version), position);
        }
        self.by_path.add(&mirrored.path, position);
        self.images.push(mirrored);
    }

    pub(super) fn at<'s>(&'s self, path: &str) -> impl Iterator<Item = &'s MirroredImage> {
        self.by_path.candidates(&self.images, path).filter(move |mirrored| *mirrored.path == *path)
    }

    fn at_version<'s>(&'s self, path: &str, version: ImageVersion<'_>) -> impl Iterator<Item = &'s MirroredImage> {
        let candidates = self.by_version.candidates(&self.images, (path, version));
        candidates.filter(move |mirrored| *mirrored.path == *path && mirrored.versions().any(|own| own == version))
    }

    /// Those at this path that have the demand's version.
    pub(super) fn fitting(&self, path: &str, demand: &ImageDemand) -> Vec<&MirroredImage> {
        match (demand.range(), demand.suffix.split_at_checked(1)) {
            (Some(range), _) => {
                self.at(path).filter(|it| it.tag.as_deref().is_some_and(|tag| range.fits(tag))).collect()
            }
            (None, Some((":", tag))) => self.at_version(path, ImageVersion::Tag(tag)).collect(),
            (None, Some(("@", digest))) => self.at_version(path, ImageVersion::Digest(digest)).collect(),
            (None, _) => Vec::new(),
        }
    }

    pub(super) fn has_place_of(&self, other: &MirroredImage) -> bool {
        other.versions().any(|version| self.at_version(&other.path, version).next().is_some())
    }

    /// Sorted.
    pub(super) fn paths_of<'s>(&'s self, name: &str) -> impl Iterator<Item = &'s str> {
        let named = self.by_name.candidates(&self.images, name).filter(|mirrored| *mirrored.name == *name);
        BTreeSet::from_iter(named.map(|mirrored| &*mirrored.path)).into_iter()
    }

    /// The entry that lands on the same tag as this one, with other content.
    pub(super) fn rival_of(&self, mirrored: &MirroredImage) -> Option<&MirroredImage> {
        let mut others = self.at_version(&mirrored.path, ImageVersion::Tag(mirrored.tag.as_deref()?));
        // A catalog under `operators` is filtered, and under `additionalImages` it is whole.
        others.find(|other| {
            same_host(&other.name) != same_host(&mirrored.name) || other.is_additional != mirrored.is_additional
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
