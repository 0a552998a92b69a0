//! Adds what the bundles of a set depend on. oc-mirror resolves none of that, and OLM installs nothing without it.

use std::collections::{BTreeSet, HashSet};

use super::catalog::{Bundle, CatalogContent, PackageContent, Requirement};
use super::catalogs::GivenCatalogs;
use super::notes::Notes;
use crate::scan::imageset::ImageSet;
use crate::scan::imageset::demand::CatalogDemand;
use crate::scan::imageset::entries::{CatalogEntry, EntryId, PackageEntry};
use crate::scan::imageset::packages::{Filter, Need};

/// The position of a catalog in `operators`, a package, and one of its channels.
type WantedChannels = BTreeSet<(usize, String, String)>;

/// The bundles that oc-mirror keeps of a package, each with its channel. `listed` is `None` in a whole catalog.
pub fn kept_of<'p>(
    entry: &CatalogEntry,
    listed: Option<&PackageEntry>,
    package: &'p PackageContent,
) -> impl Iterator<Item = (&'p str, &'p Bundle)> + use<'p> {
    let filter_of = |name: &'p str| match listed {
        Some(own) if !own.channels.is_empty() => Some((name, Filter::of(entry, listed, Some(own.channel(name)?)))),
        _ => Some((name, Filter::of(entry, listed, None))),
    };
    let filters: Vec<(&str, Filter)> = package.channel_names().into_iter().filter_map(filter_of).collect();
    filters.into_iter().flat_map(move |(channel, filter)| {
        let is_kept = move |bundle: &&Bundle| match filter {
            Filter::Head => package.is_head(channel, bundle),
            _ => filter.keeps(&bundle.version) == Some(true),
        };
        package.bundles_in(channel).filter(is_kept).map(move |bundle| (channel, bundle))
    })
}

/// A dependency that is nowhere to be had is unresolved if something `wanted` leads to it, and else a warning.
pub fn add(set: &mut ImageSet, wanted: WantedChannels, catalogs: &GivenCatalogs, notes: &mut Notes) {
    let listed = set
        .mirror()
        .operators
        .iter()
        .enumerate()
        .flat_map(|(index, entry)| entry.packages.iter().map(move |package| (index, package.name.clone())));
    let next = listed.chain(wanted.iter().map(|(index, name, _)| (*index, name.clone()))).collect();
    let mut resolver = DependencyResolver { set, catalogs, wanted, next };
    let mut done = HashSet::new();
    while let Some((index, name)) = resolver.next.pop_first() {
        for (channel, bundle) in resolver.kept(index, &name) {
            let is_wanted = resolver.wanted.contains(&(index, name.clone(), channel.into()));
            if !done.insert((index, &bundle.name, is_wanted)) {
                continue;
            }
            for requirement in bundle.requires.iter().filter(|requirement| !bundle.meets(requirement)) {
                let problem = || {
                    let what = requirement.describe();
                    format!(
                        "{} depends on {what}, which no given catalog has, or its entry does not keep; give more with --catalog, or widen --imageset",
                        bundle.name
                    )
                };
                match resolver.provide(index, requirement, is_wanted) {
                    Some(entry) => notes.add_user(entry, format!("the package {name}")),
                    None if is_wanted => {
                        notes.other_unresolved.insert(problem());
                    }
                    None => {
                        notes.warnings.insert(problem());
                    }
                }
            }
        }
    }
    notes.warnings.retain(|warning| !notes.other_unresolved.contains(warning));
}

struct DependencyResolver<'r, 'c> {
    set: &'r mut ImageSet,
    catalogs: &'c GivenCatalogs,
    wanted: WantedChannels,
    /// The packages whose bundles are still to be looked at.
    next: BTreeSet<(usize, String)>,
}

impl<'c> DependencyResolver<'_, 'c> {
    fn entry(&self, index: usize) -> &CatalogEntry {
        &self.set.mirror().operators[index]
    }

    fn contents(&self, index: usize) -> Option<&'c CatalogContent> {
        self.catalogs.of_image(&self.entry(index).catalog)
    }

    fn kept(&self, index: usize, name: &str) -> Vec<(&'c str, &'c Bundle)> {
        let entry = self.entry(index);
        let listed = entry.package(name);
        match self.contents(index).and_then(|contents| contents.packages.get(name)) {
            Some(package) if listed.is_some() || entry.takes_all() => kept_of(entry, listed, package).collect(),
            _ => Vec::new(),
        }
    }

    /// The entry that meets the requirement of a bundle in the catalog at `own`.
    fn provide(&mut self, own: usize, requirement: &'c Requirement, is_wanted: bool) -> Option<EntryId> {
        let (index, channel, name) = self.in_set(own, requirement).or_else(|| self.add_provider(own, requirement))?;
        if is_wanted && self.wanted.insert((index, name.into(), channel.into())) {
            self.next.insert((index, name.into()));
        }
        let position = self.entry(index).position_of(name);
        Some(position.map_or(EntryId::Catalog(index), |position| EntryId::Package(index, position)))
    }

    /// As OLM does, it looks in the dependent's own catalog first.
    fn in_set(&self, own: usize, requirement: &'c Requirement) -> Option<(usize, &'c str, &'c str)> {
        let mut indices = [own].into_iter().chain(0..self.set.mirror().operators.len());
        indices.find_map(|index| {
            self.contents(index)?.candidates(requirement).into_iter().find_map(|(name, package)| {
                let meeting = self.kept(index, name).into_iter().filter(|(_, bundle)| bundle.meets(requirement));
                let (channel, _) = meeting.min_by_key(|(channel, _)| *channel != package.default_channel)?;
                Some((index, channel, name))
            })
        })
    }

    fn add_provider(&mut self, own: usize, requirement: &'c Requirement) -> Option<(usize, &'c str, &'c str)> {
        let (index, (package, channel, bundle)) = match best_in(self.contents(own)?, requirement) {
            Some(best) => (own, best),
            None => self.catalogs.all().iter().find_map(|given| {
                let best = best_in(&given.catalog, requirement)?;
                let listed = self.set.mirror().operators.iter().position(|it| given.stands_for(&it.catalog));
                let demand = CatalogDemand {
                    source: given.index.contains('/').then(|| given.index.clone()),
                    ..CatalogDemand::default()
                };
                Some((listed.or_else(|| self.set.entry_for_catalog(&demand, &best.2.package).ok())?, best))
            })?,
        };
        self.next.insert((index, bundle.package.clone()));
        // The head needs no bound, unless the entry has one that leaves it out.
        let head = package.is_head(channel, bundle).then(|| Need { channel: Some(channel.into()), ..Need::default() });
        head.into_iter().chain([package.need_for(channel, bundle)]).find_map(|need| {
            package.add_to(self.set, index, &bundle.package, &[need]);
            self.in_set(own, requirement)
        })
    }
}

/// In OLM's order: the default channel first, and in a channel its head, then the latest.
fn best_in<'c>(
    catalog: &'c CatalogContent,
    requirement: &'c Requirement,
) -> Option<(&'c PackageContent, &'c str, &'c Bundle)> {
    let all = catalog.candidates(requirement).into_iter().rev().flat_map(|(_, package)| {
        let of_channel =
            move |channel: &'c str| package.bundles_in(channel).map(move |bundle| (package, channel, bundle));
        package.channel_names().into_iter().flat_map(of_channel)
    });
    all.filter(|(.., bundle)| bundle.meets(requirement)).max_by_key(|(package, channel, bundle)| {
        (*channel == package.default_channel, package.is_head(channel, bundle), &bundle.version)
    })
}
