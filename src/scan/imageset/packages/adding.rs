//! Adds a package, or widens its entry, in a form that oc-mirror accepts. What an entry kept before, it still keeps.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde_json::{Value, json};

use super::filter::{BOUNDS, Need, bound};
use crate::scan::imageset::demand::{CatalogDemand, PackageDemand};
use crate::scan::imageset::presence::PresenceStatus;
use crate::scan::imageset::set::ImageSet;
use crate::syntax::document::{Lenient, commented, list_at};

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
        self.mirror()["operators"].items().iter().flat_map(|entry| {
            let packages = entry["packages"]
                .items()
                .iter()
                .filter(|it| !it["channels"].is_blank() && it["defaultChannel"].is_blank());
            packages.map(|package| (entry["catalog"].text(), package["name"].text()))
        })
    }

    /// The position in `operators` at which the package belongs. A new entry must get a package, or it would mean all.
    pub fn entry_for_catalog(&mut self, demand: &CatalogDemand, package: &str) -> Result<usize, String> {
        let lacks_package = |entry: &Value| {
            let packages = entry["packages"].items();
            !packages.is_empty() && !packages.iter().any(|listed| listed["name"] == package)
        };
        if let Some((index, _)) = self.catalogs_serving(demand).min_by_key(|(_, entry)| lacks_package(entry)) {
            return Ok(index);
        }
        // The null stands for the package to come.
        let entry = json!({"catalog": self.image_of_catalog(demand)?, "packages": [null]});
        let index = self.list(&["operators"]).len();
        self.images.insert_catalog(&entry, index);
        self.list(&["operators"]).push(entry);
        Ok(index)
    }

    /// `needs` are all that there are of this package. With `known`, each names its channel.
    pub fn add_package(&mut self, catalog: usize, name: &str, needs: &[Need], known: Option<Channels<'_>>) {
        let catalog = &mut self.list(&["operators"])[catalog];
        let is_full = catalog["full"].is_true();
        // To list one package of a whole catalog would drop all others.
        let Some(packages) = catalog.get_mut("packages").and_then(Value::as_array_mut).filter(|all| !all.is_empty())
        else {
            return;
        };
        packages.retain(|package| !package.is_null());
        let listed = packages.iter().position(|package| package["name"] == name);
        let package = match listed {
            Some(index) => &mut packages[index],
            None => packages.push_mut(json!({"name": name})),
        };
        let before = package.clone();
        list_channels(package, needs, known, listed.is_none(), is_full);
        // A bound on the package may empty its other channels, and oc-mirror refuses to empty the default one.
        let takes_bounds = has_bounds(package) || (listed.is_none() && needs.iter().all(|need| need.channel.is_none()));
        for need in needs.iter().filter(|_| !is_full) {
            let holder = if takes_bounds { Some(&mut *package) } else { channel_for(package, need) };
            if let Some((holder, version)) = holder.zip(need.version.as_ref()) {
                widen(holder, version, need.has_only_releases);
            }
        }
        if *package != before || listed.is_none() {
            commented::put_first(package, &KEYS);
        }
    }
}

fn has_bounds(holder: &Value) -> bool {
    BOUNDS.iter().any(|key| bound(holder, key).is_some())
}

fn channels_of(package: &Value) -> Vec<String> {
    package["channels"].items().iter().map(|channel| channel["name"].scalar()).collect()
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
        [] => own.or(after.iter().find(|channel| *channel == "stable")).or(after.first()),
        [first, ..] if known.is_some() => own.is_none().then_some(first),
        // If the entry worked, this is the default. What names no channel must not be sent to it by a guess.
        [only] if needs.iter().all(|need| need.channel.is_some()) || after.len() > 1 => Some(only),
        _ => None,
    };
    default.cloned()
}

fn list_channels(package: &mut Value, needs: &[Need], known: Option<Channels<'_>>, is_new: bool, is_full: bool) {
    let before = channels_of(package);
    let lacks_bound = needs.iter().any(|need| need.version.is_some()) && !is_full && !has_bounds(package);
    let wanted = if before.is_empty() {
        first_channels(needs, known, is_new, lacks_bound)
    } else {
        needs.iter().filter_map(|need| need.channel.as_deref()).collect()
    };
    for name in BTreeSet::from_iter(wanted).into_iter().filter(|name| !before.iter().any(|listed| listed == name)) {
        list_at(package, &["channels"]).push(json!({"name": name}));
    }
    let default = default_channel(&before, &channels_of(package), needs, known);
    if let Some(default) = default.filter(|_| package["defaultChannel"].is_blank()) {
        package["defaultChannel"] = default.into();
    }
}

fn channel_for<'p>(package: &'p mut Value, need: &Need) -> Option<&'p mut Value> {
    let name = need.channel.clone().or(package["defaultChannel"].as_str().map(str::to_owned));
    let channels = package.get_mut("channels")?.as_array_mut()?;
    let is_alone = channels.len() == 1;
    channels.iter_mut().find(|channel| name.as_ref().map_or(is_alone, |name| channel["name"] == **name))
}

fn widen(holder: &mut Value, version: &Version, has_only_releases: bool) {
    // A bound that is no pre-release drops every version that is one, such as a later 2.8.0-3.
    let admitting =
        |version: &Version| if version.pre.is_empty() { format!("{version}-0") } else { version.to_string() };
    let [min, max] = BOUNDS.map(|key| bound(holder, key));
    match &min {
        Some(min) if min <= version && !version.pre.is_empty() => holder["minVersion"] = admitting(min).into(),
        Some(min) if min <= version => {}
        None if max.is_some() => {}
        _ if has_only_releases => holder["minVersion"] = version.to_string().into(),
        _ => holder["minVersion"] = admitting(version).into(),
    }
    if max.is_some_and(|max| max < *version) {
        holder["maxVersion"] = version.to_string().into();
    }
}
