//! The steps of a plan, in their order.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;

use super::catalogs::Catalogs;
use super::configuration::Configuration;
use super::extras::Extras;
use super::leftovers::{Carried, Leftover};
use super::losses;
use super::notes::Notes;
use super::operators::{self, Asked};
use super::rules;
use super::summary::{Item, Summary};
use crate::checkout::render::{Inspections, Renderer};
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::demand::{Demand, charts_among, demands_of};
use crate::scan::imageset::{Earlier, ImageSet, OWN_COMMENT, Status};
use crate::scan::report::{Accepted, Entry, Lookup, Report, Row};
use crate::syntax::document::Lenient;
use crate::syntax::document::text::{counted, redact};

pub struct Inputs<'i> {
    pub snapshot: &'i Snapshot,
    pub root: &'i str,
    pub version: Version,
    /// The text of the user's configuration; empty if there is none.
    pub config: &'i str,
    pub set: ImageSet,
    /// The set that this plan replaces.
    pub earlier: Option<Earlier>,
    /// The text of the configuration that it replaces; empty if there is none.
    pub earlier_config: &'i str,
    pub catalogs: &'i Catalogs,
    pub accepted: Accepted,
    pub renderer: &'i Renderer<'i>,
    /// The results of the render under a configuration.
    pub scan: &'i dyn Fn(&Snapshot) -> Vec<Entry>,
}

pub struct Plan {
    pub image_set: String,
    pub config: String,
    pub extras: String,
    /// The image set holds credentials.
    pub is_private: bool,
    pub summary: Summary,
}

pub fn make(inputs: Inputs<'_>) -> Result<Plan> {
    let (mut configuration, snapshot) = configure(&inputs)?;
    let Inputs { mut set, earlier, catalogs, accepted, renderer, scan, root, version, .. } = inputs;
    let (mut report, mut notes) = (Report::default(), Notes::default());
    let rows: Vec<Row> = scan(&snapshot).into_iter().filter_map(|entry| report.take_in(entry)).collect();
    let demands = demands_of(&snapshot, &rows);
    let charts = renderer.inspect(charts_among(demands.iter().flatten()))?;
    let asked = rows.iter().zip(&demands).enumerate().filter_map(|(position, (row, demand))| {
        Some(Asked { position, user: row.origin.title(), demand: demand.as_ref()? })
    });
    let asked: Vec<Asked<'_>> = asked.collect();

    operators::add(&mut set, &asked, catalogs, &mut notes);
    add_images_and_charts(&mut set, &asked, &charts, &mut notes);
    // Last, so that what is needed now is written as if there had been no earlier plan.
    notes.kept = earlier.map(|earlier| set.keep(&earlier)).unwrap_or_default();
    if !notes.kept.is_empty() {
        // Those stay on the mirror too, and have to be found where they lie.
        configuration.add_outside(rules::for_outside(&snapshot, &set, &[]));
        configuration.add_image_rules(rules::for_target_repos(&snapshot, root, &set));
    }
    note_faults_of(&set, &mut notes);
    let mut extras = Extras::default();
    extras.add_repositories(&snapshot, &rows);
    extras.add_charts(&snapshot, &set, &asked, &charts, &mut notes);
    let unmapped = extras.repositories.values().filter(|repository| repository.mirror.is_none());
    unmapped.for_each(|repository| configuration.add_unfinished_repository(&repository.url));

    let mut summary = Summary::new(&set, report);
    account_for(rows, &demands, &extras, accepted, &mut notes, &mut summary);
    let by_hand: BTreeSet<&str> = summary.by_hand.iter().map(|item| item.from.as_str()).collect();
    let script = extras.script(&Vec::from_iter(by_hand));
    summary.add_extras(extras);
    let mut heading = format!("# {OWN_COMMENT} For oc-mirror v2 of OpenShift {version}.\n");
    if !summary.unresolved.is_empty() {
        let (count, accepted) = (counted(summary.unresolved.len(), "thing"), summary.accepted());
        heading += &format!(
            "# {OWN_COMMENT} INCOMPLETE: {count} unresolved, {accepted} of them accepted. `plan` lists those.\n"
        );
    }
    let has_login = |repository: &Value| redact(repository["url"].text()) != repository["url"].text();
    let is_private = set.mirror()["helm"]["repositories"].items().iter().any(has_login);
    summary.warnings.extend(
        is_private
            .then(|| "imageset.yaml keeps the credentials that a URL of your set holds; keep it out of Git".into()),
    );
    let image_set = heading + &set.into_yaml(|entry| notes.comment_for(entry));
    Ok(Plan { image_set, config: configuration.text(), extras: script, is_private, summary })
}

/// The rules come first, since they decide where each thing has to land.
fn configure(
    Inputs { snapshot, root, version, config, set, earlier_config, scan, .. }: &Inputs<'_>,
) -> Result<(Configuration, Snapshot)> {
    let mut configuration = Configuration::new(config, snapshot);
    configuration.add_image_rules(rules::for_target_repos(snapshot, root, set));
    let snapshot = configuration.applied_to(snapshot)?;
    let rows: Vec<Row> = scan(&snapshot).into_iter().filter_map(|entry| Report::default().take_in(entry)).collect();
    configuration.add_outside(rules::for_outside(&snapshot, set, &rows));
    configuration.add_image_rules(rules::for_collisions(root, *version, set, &demands_of(&snapshot, &rows)));
    configuration.add_repositories(rules::for_chart_repositories(
        &snapshot,
        root,
        &rows,
        &losses::chart_sources_in(earlier_config),
    ));
    let snapshot = configuration.applied_to(&snapshot)?;
    Ok((configuration, snapshot))
}

fn add_images_and_charts(set: &mut ImageSet, asked: &[Asked<'_>], charts: &Inspections, notes: &mut Notes) {
    let mut asked: Vec<&Asked<'_>> =
        asked.iter().filter(|one| matches!(one.demand, Demand::Image(_) | Demand::Chart(_))).collect();
    // One that already names the mirror may well be another's image, so it comes last. The names make the order stable.
    asked.sort_by_key(|one| match one.demand {
        Demand::Image(image) => (image.source.is_none() || image.is_source_inferred, image.source.as_deref()),
        Demand::Chart(demand) => (false, Some(demand.chart.repository.as_str())),
        _ => (false, None),
    });
    for (index, cause) in set.add(&Vec::from_iter(asked.iter().map(|one| one.demand)), charts) {
        notes.unresolved.insert(asked[index].position, cause);
    }
    for one in asked {
        let pinned =
            if let Demand::Image(image) = one.demand { image.pinned(charts).ok().map(Demand::Image) } else { None };
        let presence = set.presence(pinned.as_ref().unwrap_or(one.demand), charts);
        presence.entry.iter().for_each(|entry| notes.add_user(entry, one.user.clone()));
        match (presence.status, presence.problem, one.demand) {
            (Status::Missing, Some(problem), _) => drop(notes.unresolved.entry(one.position).or_insert(problem)),
            (_, Some(problem), Demand::Image(_)) => drop(notes.warnings.insert(format!("{}: {problem}", one.user))),
            _ => {}
        }
    }
}

fn note_faults_of(set: &ImageSet, notes: &mut Notes) {
    let reported: BTreeSet<&String> = notes.unresolved.values().collect();
    let of_set: Vec<String> =
        set.loose_charts().chain(set.overwrites()).filter(|cause| !reported.contains(cause)).collect();
    notes.other_unresolved.extend(of_set);
}

/// Gives the summary every result that the files do not settle.
fn account_for(
    mut rows: Vec<Row>,
    demands: &[Option<Demand>],
    extras: &Extras,
    accepted: Accepted,
    notes: &mut Notes,
    summary: &mut Summary,
) {
    let carried = Carried::of(demands, extras);
    for (position, (row, demand)) in rows.iter_mut().zip(demands).enumerate() {
        let unresolved = notes.unresolved.remove(&position).map(Leftover::Unresolved);
        let (problem, is_failure) = match unresolved.or_else(|| carried.leftover(row, demand.as_ref())) {
            Some(Leftover::Unresolved(cause)) => (cause, true),
            Some(Leftover::ByHand(advice)) => (advice, false),
            None => continue,
        };
        row.lookups.push(Lookup { source: "plan", status: "", problem: Some(problem), is_failure });
    }
    summary.uncovered = rows.iter().filter(|row| row.outcome() == Outcome::Uncovered && row.lookups.is_empty()).count();
    for (code, why) in
        [(Code::Exempt, "mirrorgate is turned off for them"), (Code::ReleasePayload, "they come with the release")]
    {
        let count = rows.iter().filter(|row| row.finding.verdict.code() == code).count();
        notes.warnings.extend((count > 0).then(|| format!("left out, since {why}: {}", counted(count, "reference"))));
    }
    let mut seen = BTreeSet::new();
    for entry in accepted.applied_to(rows.into_iter().map(Entry::Row), Vec::new()) {
        match entry {
            Entry::Row(row) if let Some(item) = Item::of(&row) => {
                let list = if row.lookups[0].is_failure { &mut summary.unresolved } else { &mut summary.by_hand };
                list.extend(
                    seen.insert((item.from.clone(), item.message.clone(), item.accepted.is_some())).then_some(item),
                );
            }
            Entry::Warning(warning) => summary.warnings.push(warning),
            _ => {}
        }
    }
    summary
        .unresolved
        .extend(notes.other_unresolved.iter().map(|message| Item { message: message.clone(), ..Item::default() }));
    summary.warnings.extend(notes.warnings.iter().cloned());
}
