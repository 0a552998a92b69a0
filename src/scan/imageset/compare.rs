//! `--imageset`: what a set lacks of what the results need.

use std::collections::BTreeSet;

use anyhow::Result;

use super::demand::{Demand, charts_among, demands_of};
use super::entries::EntryId;
use super::paste;
use super::presence::{Presence, PresenceStatus};
use super::set::ImageSet;
use crate::checkout::render::{Inspections, Renderer};
use crate::engine::resolve::Snapshot;
use crate::scan::report::{ImageSetGaps, Lookup, LookupSource, Row};
use crate::syntax::reference::public_registries::same_host;

/// Notes on each row whether the set holds its target. With a renderer, version ranges are resolved.
pub fn compare(
    snapshot: &Snapshot,
    set: &ImageSet,
    rows: &mut [Row],
    renderer: Option<&Renderer<'_>>,
) -> Result<ImageSetGaps> {
    let demands = demands_of(snapshot, rows);
    let charts = inspect_missing_charts(set, &demands, renderer)?;
    let mut missing: Vec<&Demand> = Vec::new();
    for (row, demand) in rows.iter_mut().zip(&demands) {
        let Some(demand) = demand else { continue };
        let Presence { status, problem, entry } = set.presence(demand, &charts);
        if let Some(EntryId::Image(index)) = entry {
            row.platforms = set.mirror().additional_images[index].platform_names().into();
        }
        let is_failure = status == PresenceStatus::Missing;
        // Most get no second one, and a list would grow to hold four.
        row.lookups.reserve_exact(1);
        row.lookups.push(Lookup {
            diagnosis: None,
            source: LookupSource::ImageSet,
            status: status.name(),
            is_failure,
            problem,
        });
        if is_failure {
            missing.push(demand);
        }
    }
    // How a package is listed depends on all who want it, and not only on those who lack it.
    let of_package =
        |demand: &Demand| if let Demand::Package(it) = demand { Some(it.wanted.package.clone()) } else { None };
    let packages: BTreeSet<String> = missing.iter().filter_map(|demand| of_package(demand)).collect();
    let shares_package = |demand: &&Demand| of_package(demand).is_some_and(|package| packages.contains(&package));
    let to_add: Vec<&Demand> = missing.iter().copied().chain(demands.iter().flatten().filter(shares_package)).collect();
    let collisions = collisions(set, &demands);
    let mut merged = set.clone();
    let by_hand: BTreeSet<String> = merged.add(&to_add, &charts).into_iter().map(|(_, cause)| cause).collect();
    let lacks_something = !missing.is_empty();
    drop(demands);
    Ok(ImageSetGaps {
        additions: paste::text(set.mirror(), merged.into_mirror()),
        by_hand: by_hand.into_iter().chain(set.fatal_entries()).collect(),
        is_fatal: set.fatal_entries().next().is_some(),
        lacks_something,
        collisions,
    })
}

fn inspect_missing_charts(
    set: &ImageSet,
    demands: &[Option<Demand>],
    renderer: Option<&Renderer<'_>>,
) -> Result<Inspections> {
    let Some(renderer) = renderer else { return Ok(Inspections::new()) };
    let is_missing = |demand: &&Demand| set.presence(demand, &Inspections::new()).status == PresenceStatus::Missing;
    let charts = charts_among(demands.iter().flatten().filter(is_missing));
    if charts.is_empty() { Ok(Inspections::new()) } else { renderer.inspect(charts) }
}

/// Two digests never overwrite each other, so only tags count.
fn collisions(set: &ImageSet, demands: &[Option<Demand>]) -> Vec<String> {
    let listed =
        set.mirrored_images().filter_map(|mirrored| Some((&*mirrored.path, mirrored.tag.as_deref()?, &*mirrored.name)));
    let wanted = demands.iter().flatten().filter_map(|demand| match demand {
        Demand::Image(image) if !image.is_source_inferred => {
            Some((&*image.path, image.suffix.strip_prefix(':')?, image.source.as_deref()?))
        }
        _ => None,
    });
    let mut places =
        Vec::from_iter(listed.chain(wanted).map(|(path, tag, name)| (format!("{path}:{tag}"), same_host(name))));
    places.sort();
    places.dedup();
    let crowded = places.chunk_by(|(one, _), (other, _)| one == other).filter(|same| same.len() > 1).map(|same| {
        let (place, _) = &same[0];
        let names = Vec::from_iter(same.iter().map(|(_, name)| name.as_str())).join(" and ");
        format!("{names} land on one name, {place}; if they differ, give one a targetRepo and an entry in images.rules")
    });
    crowded.collect()
}
