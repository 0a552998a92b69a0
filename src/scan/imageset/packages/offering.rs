//! Whether a set holds what an object needs of a package.

use super::catalogs::names_no_catalog;
use super::filter::{Filter, Need};
use super::naming::generated_name;
use crate::scan::imageset::demand::{CatalogDemand, PackageDemand};
use crate::scan::imageset::entries::{CatalogEntry, EntryId};
use crate::scan::imageset::presence::{Presence, PresenceStatus};
use crate::scan::imageset::set::ImageSet;

impl ImageSet {
    pub(in crate::scan::imageset) fn presence_of_package(&self, demand: &PackageDemand) -> Presence {
        self.offers(&demand.catalog, &demand.wanted.package, &Need::of(&demand.wanted))
    }

    pub fn offers(&self, catalog: &CatalogDemand, package: &str, need: &Need) -> Presence {
        let answers =
            self.catalogs_serving(catalog).map(|(index, entry)| match self.images.blocking(&entry.catalog, "") {
                Some(problem) => Presence::missing(problem),
                None => in_catalog(entry, index, package, need),
            });
        let best = answers.min_by_key(Presence::badness);
        if catalog.is_any {
            return match best {
                // Only the catalog's content could tell.
                Some(Presence { entry: Some(EntryId::Catalog(_)), .. }) => {
                    Presence::doubtful(names_no_catalog(package))
                }
                Some(presence) if presence.status != PresenceStatus::Missing => presence,
                _ => Presence::missing(names_no_catalog(package)),
            };
        }
        best.unwrap_or_else(|| {
            let renamed = self.mirror().operators.iter().find(|entry| catalog.is_index(&entry.catalog));
            match (renamed, self.image_of_catalog(catalog)) {
                (Some(entry), _) => Presence::missing(format!(
                    "the image set renames its {} to cs-{}, which is not {}; set catalogs.map, or add an entry that keeps the name",
                    entry.catalog,
                    generated_name(entry),
                    catalog.name
                )),
                (None, Ok(image)) => Presence::missing(format!("the image set lacks the package {package} in {image}")),
                (None, Err(_)) if let Some(default) = catalog.default => {
                    Presence::missing(format!("the image set lacks the package {package} in {}", default.index))
                }
                (None, Err(_)) => Presence::UNKNOWN,
            }
        })
    }
}

/// `index` is the catalog's position.
fn in_catalog(catalog: &CatalogEntry, index: usize, name: &str, need: &Need) -> Presence {
    let lacks = |what: String| Presence::missing(format!("the image set lacks {what} in {}", catalog.catalog));
    let entry = match catalog.position_of(name) {
        Some(position) => EntryId::Package(index, position),
        None if catalog.takes_all() => EntryId::Catalog(index),
        None => return lacks(format!("the package {name}")),
    };
    let package = catalog.package(name);
    let default = package.map(|package| package.default_channel.as_str()).filter(|name| !name.is_empty());
    let mut channel = None;
    if let Some(package) = package.filter(|package| !package.channels.is_empty()) {
        // Without a defaultChannel, oc-mirror insists on the catalog's own being listed.
        let only = if let [only] = &package.channels[..] { Some(only.name.as_str()) } else { None };
        if let Some(wanted) = need.channel.as_deref().or(default).or(only) {
            channel = package.channel(wanted);
            if channel.is_none() {
                return lacks(format!("the channel {wanted} of {name}"));
            }
        }
    }
    let filter = Filter::of(catalog, package, channel);
    let presence = match (&need.version, &need.unread_version, default.filter(|_| need.channel.is_none())) {
        (Some(version), ..) if filter.keeps(version) == Some(false) => {
            return lacks(format!("{name} {version}, which is outside its minVersion and maxVersion,"));
        }
        (Some(version), ..) if filter == Filter::Head => Presence::doubtful(format!(
            "the image set keeps only the head of {name}, which may not be {version}; set minVersion"
        )),
        (Some(version), ..) if filter.keeps(version).is_none() => Presence::doubtful(format!(
            "{name} {version} is a pre-release, which a plain minVersion or maxVersion may drop; end those in -0"
        )),
        (_, Some(written), _) if filter != Filter::All => {
            Presence::doubtful(format!("only the catalog can tell whether the image set has `{written}` of {name}"))
        }
        (.., Some(default)) => Presence::doubtful(format!(
            "it names no channel, so it follows the image set's defaultChannel {default}, which may not be the catalog's own"
        )),
        (None, ..) if need.channel.is_some() && package.is_some_and(|package| package.bounds.is_set()) => {
            Presence::doubtful(format!(
                "the bounds on {name} may leave nothing of this channel; put them on its channels"
            ))
        }
        _ => Presence::PRESENT,
    };
    presence.at(entry)
}
