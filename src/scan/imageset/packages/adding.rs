//! Adds a package, or widens its entry, in a form that oc-mirror accepts. What an entry kept before, it still keeps.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::catalogs::names_no_catalog;
use super::filter::Need;
use crate::scan::imageset::demand::{CatalogDemand, PackageDemand};
use crate::scan::imageset::entries::{CatalogEntry, ChannelEntry, PackageEntry, VersionBounds};
use crate::scan::imageset::presence::PresenceStatus;
use crate::scan::imageset::set::ImageSet;

const KEYS: [&str; 5] = ["name", "defaultChannel", "minVersion", "maxVersion", "channels"];

/// A package's channels, as its catalog has them.
#[derive(Debug, Clone, Copy)]
pub struct Channels<'c> {
    pub default: &'c str,
    pub all: &'c [&'c str],
}

impl ImageSet {
    /// Without their catalogs. Returns why not, by the position of each that failed.
    pub(in crate::scan::imageset) fn add_packages(
        &mut self,
        demands: &[(usize, &PackageDemand)],
    ) -> Vec<(usize, String)> {
        let mut groups = BTreeMap::<(usize, &str), Vec<Need>>::new();
        let mut failures = Vec::new();
        let mut placed = Vec::new();
        for &(position, demand) in demands {
            match self.entry_for_catalog(&demand.catalog, &demand.wanted.package) {
                Ok(index) => {
                    groups.entry((index, &demand.wanted.package)).or_default().push(Need::of(&demand.wanted));
                    placed.push((position, demand));
                }
                Err(cause) => failures.push((position, cause)),
            }
        }
        for ((index, package), needs) in groups.iter() {
            self.add_package(*index, package, needs, None);
        }
        for (position, demand) in placed {
            let presence = self.presence_of_package(demand);
            failures.extend(
                presence.problem.filter(|_| presence.status == PresenceStatus::Missing).map(|cause| (position, cause)),
            );
        }
        failures
    }

    /// The packages that list channels and no `defaultChannel`, each with its catalog. oc-mirror refuses the whole run if
    /// the catalog's own default is not among those channels.
    pub fn packages_without_default(&self) -> impl Iterator<Item = (&str, &str)> {
        self.mirror().operators.iter().flat_map(|entry| {
            let packages = entry.packages.iter();
            let lacking = packages.filter(|package| !package.channels.is_empty() && package.default_channel.is_empty());
            lacking.map(|package| (entry.catalog.as_str(), package.name.as_str()))
        })
    }

    /// The position in `operators` at which the package belongs. A new entry must get a package, or it would mean all.
    pub fn entry_for_catalog(&mut self, demand: &CatalogDemand, package: &str) -> Result<usize, String> {
        let lacks_package = |entry: &CatalogEntry| !entry.takes_all() && entry.package(package).is_none();
        if demand.is_any {
            let listing = self.mirror().operators.iter().position(|entry| entry.package(package).is_some());
            return listing.ok_or_else(|| names_no_catalog(package));
        }
        if let Some((index, _)) = self.catalogs_serving(demand).min_by_key(|(_, entry)| lacks_package(entry)) {
            return Ok(index);
        }
        let entry =
            CatalogEntry { catalog: self.image_of_catalog(demand)?, awaits_package: true, ..CatalogEntry::default() };
        let index = self.mirror().operators.len();
        self.images.insert_catalog(&entry, index);
        self.file.mirror.operators.push(entry.into());
        Ok(index)
    }

    /// `needs` are all that there are of this package. With `known`, each names its channel.
    pub fn add_package(&mut self, catalog: usize, name: &str, needs: &[Need], known: Option<Channels<'_>>) {
        let catalog = &mut *self.file.mirror.operators[catalog];
        // To list one package of a whole catalog would drop all others.
        if catalog.takes_all() {
            return;
        }
        catalog.awaits_package = false;
        let is_new = catalog.position_of(name).is_none();
        let position = catalog.packages.add(PackageEntry { name: name.into(), ..PackageEntry::default() }.into());
        let package = &mut catalog.packages.editable()[position];
        let before = package.clone();
        list_channels(package, needs, known, is_new, catalog.full);
        // A bound on the package may empty its other channels, and oc-mirror refuses to empty the default one.
        let takes_bounds = package.bounds.is_set() || (is_new && needs.iter().all(|need| need.channel.is_none()));
        // `None` is the default channel, which may be any of the others.
        let unpinned = BTreeSet::from_iter(needs.iter().filter(|need| !need.is_pinned).map(|need| &need.channel));
        let has_unpinned = |need: &Need| match need.channel {
            Some(_) => unpinned.contains(&need.channel) || unpinned.contains(&None),
            None => !unpinned.is_empty(),
        };
        // An entry that was there may serve others, and so keeps its later versions.
        let stays_pinned = |need: &Need| is_new && !has_unpinned(need);
        for need in needs.iter().filter(|_| !catalog.full) {
            let bounds = if takes_bounds { Some(&mut package.bounds) } else { bounds_of_channel(package, need) };
            if let Some((bounds, version)) = bounds.zip(need.version.as_ref()) {
                let is_pinned = stays_pinned(need);
                widen(bounds, version, need.has_only_releases || is_pinned);
                if is_pinned && bounds.max_version.is_empty() {
                    bounds.max_version = version.to_string();
                }
            }
        }
        if *package != before {
            package.put_first(&KEYS);
        }
    }
}

fn channels_of(package: &PackageEntry) -> Vec<String> {
    package.channels.iter().map(|channel| channel.name.clone()).collect()
}

/// For an entry that lists no channel. The name alone gives the head of every channel, and so of the default one.
fn first_channels<'n>(needs: &'n [Need], known: Option<Channels<'n>>, is_new: bool, lacks_bound: bool) -> Vec<&'n str> {
    let named: Option<Vec<&str>> = needs.iter().map(|need| need.channel.as_deref()).collect();
    match known {
        _ if is_new => named.unwrap_or_default(),
        // A bound goes on a channel, and to list only that one would drop the others.
        Some(known) if lacks_bound => known.all.into(),
        _ => Vec::new(),
    }
}

/// oc-mirror refuses the whole run if the default channel is left out and no other takes its place.
fn default_channel(before: &[String], after: &[String], needs: &[Need], known: Option<Channels<'_>>) -> Option<String> {
    let own = known.and_then(|known| after.iter().find(|channel| *channel == known.default));
    let default = match before {
        [] => own.or(after.iter().max_by_key(|channel| recency(channel))),
        [first, ..] if known.is_some() => own.is_none().then_some(first),
        // If the entry worked, this is the default. What names no channel must not be sent to it by a guess.
        [only] if needs.iter().all(|need| need.channel.is_some()) || after.len() > 1 => Some(only),
        _ => None,
    };
    default.cloned()
}

/// The greater, the likelier a channel is to be the current one: by its name, and then by the numbers in it.
fn recency(channel: &str) -> (bool, bool, Vec<u64>) {
    let numbers = channel.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    (channel == "stable", channel == "latest", numbers.collect())
}

fn list_channels(package: &mut PackageEntry, needs: &[Need], known: Option<Channels<'_>>, is_new: bool, is_full: bool) {
    let before = channels_of(package);
    let lacks_bound = needs.iter().any(|need| need.version.is_some()) && !is_full && !package.bounds.is_set();
    let wanted = if before.is_empty() {
        first_channels(needs, known, is_new, lacks_bound)
    } else {
        needs.iter().filter_map(|need| need.channel.as_deref()).collect()
    };
    for name in BTreeSet::from_iter(wanted) {
        package.channels.add(ChannelEntry { name: name.into(), ..ChannelEntry::default() }.into());
    }
    let default = default_channel(&before, &channels_of(package), needs, known);
    if let Some(default) = default.filter(|_| package.default_channel.is_empty()) {
        package.default_channel = default;
    }
}

/// Those of the channel that the need names, or else of the default one, or else of the only one.
fn bounds_of_channel<'p>(package: &'p mut PackageEntry, need: &Need) -> Option<&'p mut VersionBounds> {
    let name = need.channel.as_ref().unwrap_or(&package.default_channel);
    let is_only_one = name.is_empty() && package.channels.len() == 1;
    let position = if is_only_one { 0 } else { package.channels.position_of(name)? };
    Some(&mut package.channels.editable()[position].bounds)
}

fn widen(bounds: &mut VersionBounds, version: &Version, has_only_releases: bool) {
    // A bound that is no pre-release drops every version that is one, such as a later 2.8.0-3.
    let admitting =
        |version: &Version| if version.pre.is_empty() { format!("{version}-0") } else { version.to_string() };
    let max = bounds.max();
    match &bounds.min() {
        Some(min) if min <= version && !version.pre.is_empty() => bounds.min_version = admitting(min),
        Some(min) if min <= version => {}
        None if max.is_some() => {}
        _ if has_only_releases => bounds.min_version = version.to_string(),
        _ => bounds.min_version = admitting(version),
    }
    if max.is_some_and(|max| max < *version) {
        bounds.max_version = version.to_string();
    }
}
