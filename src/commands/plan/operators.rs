//! Adds the packages that objects ask for, and holds them against their catalogs where those are known.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::{Bundle, PackageContent};
use super::catalogs::GivenCatalogs;
use super::dependencies::{self, kept_of};
use super::extensions;
use super::notes::Notes;
use crate::checkout::render::Inspections;
use crate::engine::model::finding::WantedPackage;
use crate::scan::imageset::demand::{Demand, PackageDemand};
use crate::scan::imageset::packages::{Filter, Need};
use crate::scan::imageset::{ImageSet, PresenceStatus, default_may_be_left_out};
use crate::scan::report::Origin;
use crate::syntax::document::text::some_of;
use crate::syntax::reference::helm_range::satisfies;
use crate::syntax::reference::image::is_unresolved;

/// A demand, the position of its result, and the object that has it.
pub struct Asked<'d> {
    pub position: usize,
    pub origin: &'d Origin,
    pub demand: &'d Demand,
}

impl Asked<'_> {
    pub fn user(&self) -> String {
        self.origin.stable_title()
    }
}

pub fn add(set: &mut ImageSet, asked: &[Asked<'_>], catalogs: &GivenCatalogs, notes: &mut Notes) {
    let mut known = BTreeMap::<_, (&PackageContent, Vec<Need>)>::new();
    let mut unknown = Vec::new();
    let mut needs = Vec::new();
    let located = with_catalogs(set, asked, catalogs, notes);
    for (one, demand) in &located {
        let (need, package) = match need_of(set, demand, catalogs, notes) {
            Ok(found) => found,
            Err(cause) => {
                notes.unresolved.insert(one.position, cause);
                continue;
            }
        };
        let name = demand.wanted.package.as_str();
        match package.zip(package.and_then(|_| set.entry_for_catalog(&demand.catalog, name).ok())) {
            Some((package, index)) => known.entry((index, name)).or_insert((package, Vec::new())).1.push(need.clone()),
            None => unknown.push(Demand::Package(Box::new(demand.clone()))),
        }
        needs.push((one, demand, need, package));
    }
    for ((index, name), (package, needs)) in &known {
        package.add_to(set, *index, name, needs);
    }
    // The answers below name whatever this could not add.
    set.add(&Vec::from_iter(&unknown), &Inspections::new());
    check_listed(set, catalogs, notes);
    let wanted = known.iter().flat_map(|((index, name), (_, needs))| {
        needs.iter().filter_map(|need| Some((*index, name.to_string(), need.channel.clone()?)))
    });
    dependencies::add(set, wanted.collect(), catalogs, notes);
    for (one, demand, need, package) in needs {
        let presence = set.offers(&demand.catalog, &demand.wanted.package, &need);
        if let Some(entry) = presence.entry {
            notes.add_user(entry, one.user());
        }
        let Some(problem) = presence.problem else { continue };
        match presence.status {
            PresenceStatus::Unknown if package.is_some_and(|package| is_kept(set, demand, package, &need)) => {}
            // OLM v1 takes the highest version of several channels, and the set may list only others.
            PresenceStatus::Unknown
                if package.is_none() && need.channel.is_none() && demand.wanted.extension_channels.is_some() =>
            {
                let cause = "it may take its package from any of several channels, and the image set has only some; give --catalog";
                notes.unresolved.insert(one.position, cause.into());
            }
            PresenceStatus::Unknown if package.is_none() && need.version.is_none() && need.unread_version.is_none() => {
                notes.warnings.insert(format!("{}: {problem}", one.user()));
            }
            PresenceStatus::Unknown if package.is_none() => {
                notes.unresolved.insert(one.position, problem + ", or give --catalog");
            }
            _ => {
                notes.unresolved.insert(one.position, problem);
            }
        }
    }
    name_unknown_catalogs(set, catalogs, notes);
}

/// The demands for packages, each with a catalog.
fn with_catalogs<'a>(
    set: &ImageSet,
    asked: &'a [Asked<'a>],
    catalogs: &GivenCatalogs,
    notes: &mut Notes,
) -> Vec<(&'a Asked<'a>, PackageDemand)> {
    let of_package =
        |one: &'a Asked<'a>| if let Demand::Package(demand) = one.demand { Some((one, &**demand)) } else { None };
    let (askers, demands): (Vec<&Asked<'_>>, Vec<&PackageDemand>) = asked.iter().filter_map(of_package).unzip();
    let mut named_catalogs = BTreeMap::new();
    for demand in demands.iter().filter(|demand| !demand.catalog.is_any) {
        named_catalogs.entry(&demand.wanted.package).or_insert(&demand.catalog);
    }
    let mut located = Vec::new();
    for (one, PackageDemand { catalog, wanted }) in askers.into_iter().zip(&demands) {
        let catalog = if catalog.is_any {
            extensions::catalog_for(&wanted.package, set, named_catalogs.get(&wanted.package).copied(), catalogs)
        } else {
            Ok(catalog.clone())
        };
        match catalog {
            Ok(catalog) => located.push((one, PackageDemand { catalog, wanted: wanted.clone() })),
            Err(cause) => {
                notes.unresolved.insert(one.position, cause);
            }
        }
    }
    located
}

/// Settles by the catalog what the set alone leaves open.
fn is_kept(set: &ImageSet, demand: &PackageDemand, package: &PackageContent, need: &Need) -> bool {
    set.catalogs_serving(&demand.catalog).any(|(_, entry)| {
        let mut kept = kept_of(entry, entry.package(&demand.wanted.package), package);
        kept.any(|(channel, bundle)| {
            need.channel.as_deref() == Some(channel)
                && need.version.as_ref().is_none_or(|version| *version == bundle.version)
        })
    })
}

/// With the package, if its catalog is known. The need then names its channel.
fn need_of<'c>(
    set: &ImageSet,
    PackageDemand { catalog, wanted }: &PackageDemand,
    catalogs: &'c GivenCatalogs,
    notes: &mut Notes,
) -> Result<(Need, Option<&'c PackageContent>), String> {
    let image = set.image_of_catalog(catalog)?;
    let name = &wanted.package;
    if is_unresolved(&wanted.channel) {
        return Err(format!("the channel of {name} is a placeholder; list the package in --imageset"));
    }
    let Some(contents) = catalogs.of_image(&image) else { return Ok((Need::of(wanted), None)) };
    let package = contents.packages.get(name).ok_or_else(|| {
        match catalogs.all().iter().find(|given| given.catalog.packages.contains_key(name)) {
            Some(other) => format!("{image} has no package {name}, but {} has; correct the source", other.index),
            None => format!("{image} has no package {name}; correct the name or the source"),
        }
    })?;
    if let Some(channels) = &wanted.extension_channels {
        return Ok((extensions::need_in(package, channels, wanted)?, Some(package)));
    }
    let listed = set.catalogs_serving(catalog).find_map(|(_, entry)| entry.package(name));
    let default = listed.map(|listed| &listed.default_channel).filter(|default| !default.is_empty());
    let default = default.unwrap_or(&package.default_channel).as_str();
    if wanted.channel.is_empty() && default != package.default_channel {
        notes.warnings.insert(format!(
            "what names no channel of {name} follows the image set's defaultChannel {default}, and not {} as outside the gap",
            package.default_channel
        ));
    }
    let channel = if wanted.channel.is_empty() { default } else { &wanted.channel };
    if !package.channels.contains_key(channel) {
        return Err(format!(
            "{name} has no channel {channel} in {image}; write one of {}",
            some_of(&package.channel_names())
        ));
    }
    let mut need = need_in(package, channel, wanted)?;
    need.is_pinned = wanted.is_pinned && need.version.is_some();
    // Bounds on the package may leave nothing of this channel. Its head then has to be let in.
    let is_empty = listed
        .and_then(|listed| Filter::between(&listed.bounds))
        .is_some_and(|filter| package.bundles_in(channel).all(|bundle| filter.keeps(&bundle.version) != Some(true)));
    let head = package
        .bundles_in(channel)
        .find(|bundle| package.is_head(channel, bundle))
        .filter(|_| is_empty && need.version.is_none());
    Ok((head.map_or(need, |head| package.need_for(channel, head)), Some(package)))
}

fn need_in(package: &PackageContent, channel: &str, wanted: &WantedPackage) -> Result<Need, String> {
    let csv = wanted.starting_csv.trim();
    let range = wanted.range.trim();
    if csv.is_empty() && range.is_empty() {
        return Ok(Need { channel: Some(channel.into()), ..Need::default() });
    }
    let is_wanted = |bundle: &&Bundle| {
        if csv.is_empty() { satisfies(&bundle.version.to_string(), range) } else { bundle.name == csv }
    };
    let bundle =
        package.bundles_in(channel).filter(is_wanted).max_by_key(|bundle| &bundle.version).ok_or_else(|| {
            let mut bundles: Vec<&Bundle> = package.bundles_in(channel).collect();
            bundles.sort_by(|first, second| second.version.cmp(&first.version));
            let names = some_of(&Vec::from_iter(bundles.iter().map(|bundle| bundle.name.as_str())));
            format!("the channel {channel} of {} has no {csv}{range}; it has {names}", wanted.package)
        })?;
    Ok(package.need_for(channel, bundle))
}

/// oc-mirror passes over a package or a channel that does not exist.
fn check_listed(set: &mut ImageSet, catalogs: &GivenCatalogs, notes: &mut Notes) {
    for (index, entry) in set.mirror().operators.clone().iter().enumerate() {
        let image = &entry.catalog;
        let mut problems = BTreeSet::new();
        let Some(contents) = catalogs.of_image(image) else { continue };
        for listed in entry.packages.iter() {
            let name = &listed.name;
            let Some(package) = contents.packages.get(name) else {
                problems.insert(format!("the package {name}, which {image} does not have"));
                continue;
            };
            let mut channels: Vec<&str> = listed.channels.iter().map(|channel| channel.name.as_str()).collect();
            if !listed.default_channel.is_empty() {
                channels.push(&listed.default_channel);
            } else if channels.is_empty() {
                channels.push(&package.default_channel);
            }
            for channel in channels {
                if !package.channels.contains_key(channel) {
                    problems.insert(format!(
                        "the channel {channel} of {name}, which has only {}",
                        some_of(&package.channel_names())
                    ));
                } else if kept_of(entry, Some(listed), package).all(|(kept, _)| kept != channel) {
                    problems.insert(format!("versions of {name} of which its channel {channel} has none"));
                }
            }
            // This gives it a defaultChannel, if its channels leave the catalog's own out.
            package.add_to(set, index, name, &[]);
        }
        notes
            .other_unresolved
            .extend(problems.into_iter().map(|what| format!("the image set lists {what}; correct that")));
    }
}

fn name_unknown_catalogs(set: &ImageSet, catalogs: &GivenCatalogs, notes: &mut Notes) {
    let images = || set.mirror().operators.iter().map(|entry| entry.catalog.as_str());
    notes.warnings.extend(images().filter(|image| catalogs.of_image(image).is_none()).map(|image| {
        format!("dependencies are not known for {image}, nor whether its packages and channels exist; give --catalog {image}=PATH")
    }));
    for given in catalogs.all().iter().filter(|given| !images().any(|image| given.stands_for(image))) {
        // Only the last part of a name that matches nothing is a misspelt one.
        let list = if given.index.contains('/') { &mut notes.warnings } else { &mut notes.other_unresolved };
        list.insert(format!("--catalog: the plan takes nothing from a catalog named {}; check that name", given.index));
    }
    let unchecked = set.packages_without_default().filter(|(image, _)| catalogs.of_image(image).is_none());
    let names: Vec<&str> = unchecked.map(|(_, package)| package).collect();
    if !names.is_empty() {
        notes.warnings.insert(default_may_be_left_out(&names));
    }
    let retagged = set.mirror().operators.iter().filter(|entry| !entry.target_tag.is_empty());
    notes.warnings.extend(retagged.map(|entry| {
        format!(
            "targetTag changes the name of {} in the cluster, so give rewrite --from, not --cluster-version",
            entry.catalog
        )
    }));
}
