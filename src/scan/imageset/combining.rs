//! What two sets have together, and what one has beyond the other.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::entries::{CatalogEntry, EntryId, ImageEntry, Mirror, PackageEntry, VersionBounds};
use super::keys::EntryKey;
use super::releases::{add_architecture, add_version, architectures_of, bounds_of};
use crate::syntax::document::commented::Commented;
use crate::syntax::document::{Lenient, list_at};

impl Mirror {
    /// Adds the releases, operators and images that it lacks, and returns the new entries.
    pub fn absorb(&mut self, other: &Mirror) -> BTreeSet<EntryId> {
        let mut added = BTreeSet::new();
        for channel in other.platform["channels"].items() {
            for architecture in architectures_of(&other.platform) {
                add_architecture(&mut self.platform, architecture);
            }
            let channels = list_at(&mut self.platform, &["channels"]);
            if channels.iter().any(|listed| listed["name"] == channel["name"]) {
                bounds_of(channel).iter().flatten().for_each(|version| add_version(channels, version));
            } else {
                added.insert(EntryId::Release(channels.len()));
                channels.push(channel.clone());
            }
        }
        added.extend(add_lacking(&mut self.additional_images, &other.additional_images).map(EntryId::Image));

        let positions: HashMap<_, usize> = self.operators.iter().map(|entry| entry.identity()).zip(0..).collect();
        for catalog in &other.operators {
            match positions.get(&catalog.identity()) {
                Some(&index) => added.extend(absorb_packages(&mut self.operators[index], index, catalog)),
                None => {
                    added.insert(EntryId::Catalog(self.operators.len()));
                    self.operators.push(catalog.clone());
                }
            }
        }
        added
    }

    /// The releases, operators and images that `other` lacks. Of a package that both have, only whole channels count.
    pub fn beyond(&self, other: &Mirror) -> Mirror {
        let mut packages = HashMap::new();
        let mut whole_catalogs = HashSet::new();
        for catalog in &other.operators {
            packages
                .extend(catalog.packages.iter().map(|package| ((catalog.identity(), package.name.clone()), package)));
            whole_catalogs.extend(catalog.takes_all().then(|| catalog.identity()));
        }
        let mut rest = Mirror { helm: Commented::default(), blocked_images: Vec::new(), ..self.clone() };
        let mut shared: HashSet<EntryKey> = other.keys().into_iter().map(|(_, key)| key).collect();
        for catalog in &mut rest.operators {
            let identity = catalog.identity();
            for package in catalog.packages.editable() {
                let Some(others) = packages.get(&(identity.clone(), package.name.clone())) else { continue };
                package
                    .channels
                    .retain(|channel| !others.channels.is_empty() && others.channel(&channel.name).is_none());
                if let Some(first) = package.channels.first() {
                    package.default_channel = first.name.clone();
                    shared.remove(&EntryKey::Package(identity.clone(), package.name.clone()));
                }
            }
        }
        rest.operators.retain(|catalog| !whole_catalogs.contains(&catalog.identity()));
        rest.retain(|key| !shared.contains(key));
        rest
    }
}

fn absorb_packages(catalog: &mut CatalogEntry, index: usize, other: &CatalogEntry) -> Vec<EntryId> {
    let mut added = Vec::new();
    if catalog.takes_all() {
        return added;
    }
    let others: HashMap<&str, &PackageEntry> = other.packages.iter().map(|it| (it.name.as_str(), &**it)).collect();
    for (position, package) in catalog.packages.editable().iter_mut().enumerate() {
        let Some(other) = others.get(package.name.as_str()) else { continue };
        // A package that lists no channel has them all.
        if package.channels.is_empty() || other.channels.is_empty() {
            reach_down(&mut package.bounds, &other.bounds);
            continue;
        }
        for channel in package.channels.editable() {
            if let Some(same) = other.channel(&channel.name) {
                reach_down(&mut channel.bounds, &same.bounds);
            }
        }
        let new = package.channels.add_all(&other.channels);
        added.extend(new.map(|channel| EntryId::Channel(index, position, channel)));
    }
    added.extend(catalog.packages.add_all(&other.packages).map(|package| EntryId::Package(index, package)));
    added
}

/// A cluster that has the earlier version upgrades by way of those between.
fn reach_down(bounds: &mut VersionBounds, other: &VersionBounds) {
    if bounds.min().zip(other.min()).is_some_and(|(own, other)| other < own) {
        bounds.min_version.clone_from(&other.min_version);
    }
}

/// Appends the other images that the list does not have, and returns their positions.
fn add_lacking(list: &mut Vec<Commented<ImageEntry>>, others: &[Commented<ImageEntry>]) -> Range<usize> {
    let known: HashSet<(&String, &String)> = list.iter().map(|image| (&image.name, &image.target_tag)).collect();
    let lacking = Vec::from_iter(others.iter().filter(|image| !known.contains(&(&image.name, &image.target_tag))));
    let count = list.len();
    list.extend(lacking.into_iter().cloned());
    count..list.len()
}
