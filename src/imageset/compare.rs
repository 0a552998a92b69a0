//! `--imageset`: what a set lacks of what the results need.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::demand::{Demand, charts_among, demands_of};
use super::landings::same_host;
use super::paste;
use super::presence::Status;
use super::set::ImageSet;
use crate::render::{Inspections, Renderer};
use crate::report::{ImageSetGaps, Lookup, Row};
use crate::resolve::Snapshot;

/// Notes on each row whether the set holds its target. With a renderer, version ranges are resolved.
pub fn compare(
    snapshot: &Snapshot,
    set: &ImageSet,
    rows: &mut [Row],
    renderer: Option<&Renderer<'_>>,
) -> Result<ImageSetGaps> {
    let demands = demands_of(snapshot, rows);
    let is_missing = |demand: &&Demand, charts: &Inspections| set.presence(demand, charts).status == Status::Missing;
    let lacking = charts_among(demands.iter().flatten().filter(|demand| is_missing(demand, &Inspections::new())));
    let charts = renderer
        .filter(|_| !lacking.is_empty())
        .map(|renderer| renderer.inspect(lacking))
        .transpose()?
        .unwrap_or_default();
    for (row, demand) in rows.iter_mut().zip(&demands) {
        row.lookups.extend(demand.iter().map(|demand| set.presence(demand, &charts)).map(|presence| Lookup {
            source: "imageset",
            status: presence.status.name(),
            is_failure: presence.status == Status::Missing,
            problem: presence.problem,
        }));
    }
    let missing: Vec<&Demand> = demands.iter().flatten().filter(|demand| is_missing(demand, &charts)).collect();
    // How a package is listed depends on all who want it, and not only on those who lack it.
    let of_package =
        |demand: &Demand| if let Demand::Package(it) = demand { Some(it.wanted.package.clone()) } else { None };
    let packages: BTreeSet<String> = missing.iter().filter_map(|demand| of_package(demand)).collect();
    let shares_package = |demand: &&Demand| of_package(demand).is_some_and(|package| packages.contains(&package));
    let to_add: Vec<&Demand> = missing.iter().copied().chain(demands.iter().flatten().filter(shares_package)).collect();
    let mut merged = set.clone();
    let by_hand: BTreeSet<String> = merged.add(&to_add, &charts).into_iter().map(|(_, cause)| cause).collect();
    Ok(ImageSetGaps {
        additions: paste::text(set, &merged),
        by_hand: by_hand.into_iter().chain(set.fatal_entries()).collect(),
        is_fatal: set.fatal_entries().next().is_some(),
        collisions: collisions(set, &demands),
    })
}

/// Two digests never overwrite each other, so only tags count.
fn collisions(set: &ImageSet, demands: &[Option<Demand>]) -> Vec<String> {
    let listed = set.landings().filter_map(|landing| Some((&landing.path, landing.tag.as_deref()?, &landing.name)));
    let wanted = demands.iter().flatten().filter_map(|demand| match demand {
        Demand::Image(image) if !image.is_source_inferred => {
            Some((&image.path, image.suffix.strip_prefix(':')?, image.source.as_ref()?))
        }
        _ => None,
    });
    let mut places = BTreeMap::<String, BTreeSet<String>>::new();
    for (path, tag, name) in listed.chain(wanted) {
        places.entry(format!("{path}:{tag}")).or_default().insert(same_host(name));
    }
    let crowded = places.into_iter().filter(|(_, names)| names.len() > 1).map(|(place, names)| {
        let names = Vec::from_iter(names).join(" and ");
        format!("{names} land on one name, {place}; if they differ, give one a targetRepo and an entry in images.rules")
    });
    crowded.collect()
}
