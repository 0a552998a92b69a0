//! The steps of a plan, in their order.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;

use super::catalogs::GivenCatalogs;
use super::checkout::RenderedCheckout;
use super::configuration::Configuration;
use super::extras::Extras;
use super::leftovers::{Carried, Leftover};
use super::notes::Notes;
use super::operators::{self, Asked};
use super::rules;
use super::start::Start;
use super::summary::{Summary, SummaryItem};
use super::work::Work;
use super::{brought, extra_charts, extra_repositories, losses, pruning};
use crate::checkout::render::Inspections;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::demand::{Demand, ImageDemand, charts_among, demands_of};
use crate::scan::imageset::entries::Mirror;
use crate::scan::imageset::{ImageSet, OWN_COMMENT, PresenceStatus, ReleaseDemand, USERS_ARE_MARKED};
use crate::scan::report::{Accepted, Report, Row};
use crate::syntax::document::text::counted;

const GIVEN_UP: &str = "it is not carried, since --accept names it; to carry it all the same, add a code to that entry";
const MAY_BE_NEEDED: &str = "what is unresolved may need it, accepted or not";
const MIXED: &str =
    "the earlier imageset.yaml does not mark which entries are yours; move it away, and give yours to --imageset";

/// What the user has given, beside the checkout.
pub struct Inputs<'i> {
    pub snapshot: Snapshot,
    pub root: String,
    pub version: Version,
    /// The text of the user's configuration; empty if there is none.
    pub config: &'i str,
    pub start: Start,
    pub releases: &'i [ReleaseDemand],
    pub prunes: bool,
    /// The text of the configuration that it replaces; empty if there is none.
    pub earlier_config: &'i str,
    pub catalogs: GivenCatalogs,
    pub accepted: Accepted,
}

/// The content of the files.
pub struct PlanFiles {
    /// The comment lines above the image set.
    pub image_set_heading: String,
    pub image_set: Value,
    /// A URL in the image set holds a login.
    pub has_credentials: bool,
    pub config: Value,
    pub extras: String,
    /// `None` if there is nothing to delete.
    pub deletions: Option<Value>,
    /// What steps.md has to cover.
    pub work: Work,
}

/// With what operators bring.
fn scan(checkout: &RenderedCheckout<'_>, snapshot: &Snapshot) -> Result<(Vec<Row>, Report)> {
    let (mut rows, report) = checkout.scan(snapshot);
    brought::add_rows(checkout, snapshot, &mut rows)?;
    Ok((rows, report))
}

pub fn make(checkout: RenderedCheckout<'_>, inputs: Inputs<'_>) -> Result<(PlanFiles, Summary)> {
    let Inputs { mut snapshot, root, version, mut start, mut accepted, .. } = inputs;
    let mut notes = Notes::default();

    // 1. Choose the rules, since they decide where each thing has to lie on the mirror.
    let mut configuration = Configuration::new(inputs.config, &snapshot.config);
    configuration.add_image_rules(rules::for_target_repos(&snapshot, &root, &start.set));
    configuration.apply_to(&mut snapshot)?;
    let (mut rows, mut report) = scan(&checkout, &snapshot)?;
    let mut demands = traced_demands(&snapshot, &rows, &start, &root);
    let given_up = give_up(&rows, &mut demands, &accepted, &mut notes);
    start.forget_charts_and(|image| given_up.contains(image) || checkout.is_on_cluster(image));
    configuration.add_outside(rules::for_outside(&snapshot, &start.set, &rows));
    configuration.add_image_rules(rules::for_collisions(&root, version, &start.set, &demands));
    let earlier_charts =
        Vec::from_iter(losses::chart_rules_in(inputs.earlier_config).into_iter().map(|rule| rule.source));
    configuration.add_repositories(rules::for_chart_repositories(&snapshot, &root, &rows, &earlier_charts));
    if configuration.apply_to(&mut snapshot)? {
        // The set has to hold what the webhook will ask for under the new rules, and only the engine can say that.
        drop((rows, demands));
        (rows, report) = scan(&checkout, &snapshot)?;
        demands = traced_demands(&snapshot, &rows, &start, &root);
        give_up(&rows, &mut demands, &accepted, &mut notes);
    }
    let RenderedCheckout { batch, rendering, renderer, .. } = checkout;
    drop(batch);

    // 2. Add to the image set what each result needs.
    let Start { mut set, own: earlier, users, is_mixed, deletions, .. } = start;
    let charts = renderer.inspect(charts_among(demands.iter().flatten()))?;
    let mut asked = Vec::new();
    for (position, (row, demand)) in rows.iter().zip(&demands).enumerate() {
        if let Some(demand) = demand {
            asked.push(Asked { position, origin: &row.origin, demand });
        }
    }
    operators::add(&mut set, &asked, &inputs.catalogs, &mut notes);
    add_images_and_charts(&mut set, &asked, &charts, &mut notes);
    add_releases(&mut set, inputs.releases, &mut notes);

    // 3. Give extras.sh what oc-mirror does not carry.
    let extras = Extras {
        repositories: extra_repositories::among(rendering, renderer, &snapshot, &rows, &mut notes)?,
        charts: extra_charts::among(&snapshot, &set, &asked, &charts, &mut notes),
    };
    for repository in extras.repositories.values().filter(|repository| repository.mirror.is_none()) {
        configuration.add_unfinished_repository(&repository.url);
    }
    drop(asked);

    // 4. Name all that is left to the user.
    let mut summary = Summary::new(report);
    account_for(&rows, &demands, &extras, &mut accepted, &mut notes, &mut summary);
    summary.add_faults_of(&set);
    let work = Work::of(&snapshot, &rows, &extras);
    drop((rows, demands));

    // 5. Keep or drop what earlier plans have added. Last, so that what is needed now is written as if there were none.
    let prunes = inputs.prunes && summary.unresolved.is_empty() && !is_mixed;
    if inputs.prunes && !prunes {
        summary
            .warnings
            .push(format!("--prune has dropped nothing, since {}", if is_mixed { MIXED } else { MAY_BE_NEEDED }));
    }
    if !prunes {
        notes.kept = set.keep(&earlier);
    }
    notes.given = set.mirror().keys().into_iter().filter(|(_, key)| users.contains(key)).map(|(id, _)| id).collect();
    let unneeded = pruning::unneeded_in(&set, &notes);
    set.comment(|entry| notes.comment_for(entry));
    if prunes {
        set.remove(&unneeded);
    }
    let dropped = if prunes { earlier } else { Mirror::default() };
    let deletions = pruning::deletions(&dropped, &deletions, &set, version);
    // What was kept or traced back has to be found where it lies, too.
    configuration.add_outside(rules::for_outside(&snapshot, &set, &[]));
    configuration.add_image_rules(rules::for_target_repos(&snapshot, &root, &set));
    summary.add_faults_of(&set);
    summary.add_entries_of(&set);

    let has_unmarked_entries = is_mixed && !notes.kept.is_empty();
    let work = work.with_set(&set);
    drop(notes);
    let by_hand: BTreeSet<&str> = summary.by_hand.iter().map(|item| item.from.as_str()).collect();
    let script = extras.script(&Vec::from_iter(by_hand));
    summary.add_extras(extras);
    let has_credentials = set.has_credentials();
    if has_credentials {
        let warning = "imageset.yaml keeps the credentials that a URL of your set holds; keep it out of Git";
        summary.warnings.push(warning.into());
    }
    let files = PlanFiles {
        image_set_heading: heading(version, &summary, has_unmarked_entries),
        image_set: set.into_written(),
        has_credentials,
        config: configuration.into_written(),
        extras: script,
        deletions,
        work,
    };
    Ok((files, summary))
}

fn traced_demands(snapshot: &Snapshot, rows: &[Row], start: &Start, root: &str) -> Vec<Option<Demand>> {
    let mut demands = demands_of(snapshot, rows);
    demands.iter_mut().flatten().for_each(|demand| start.trace_back(demand, root));
    demands
}

fn add_releases(set: &mut ImageSet, releases: &[ReleaseDemand], notes: &mut Notes) {
    for demand in releases.iter().cloned().map(Demand::Release) {
        notes.other_unresolved.extend(set.add(&[&demand], &Inspections::new()).into_iter().map(|(_, cause)| cause));
        if let Some(entry) = set.presence(&demand, &Inspections::new()).entry {
            notes.add_user(entry, "--release".into());
        }
    }
}

/// Takes away the demands for images that `--accept` does without, and returns their names.
fn give_up(rows: &[Row], demands: &mut [Option<Demand>], accepted: &Accepted, notes: &mut Notes) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    notes.given_up.clear();
    for (position, (row, demand)) in rows.iter().zip(demands).enumerate() {
        if let Some(Demand::Image(ImageDemand { source: Some(source), suffix, .. })) = demand
            && accepted.gives_up(row)
        {
            names.insert([source.as_str(), suffix].concat());
            notes.given_up.insert(position);
            *demand = None;
        }
    }
    names
}

fn heading(version: Version, summary: &Summary, is_mixed: bool) -> String {
    let promise = if is_mixed { String::new() } else { format!(" {USERS_ARE_MARKED}") };
    let mut heading = format!("# {OWN_COMMENT} For oc-mirror v2 of OpenShift {version}.{promise}\n");
    if !summary.unresolved.is_empty() {
        let count = counted(summary.unresolved.len(), "thing");
        let accepted = summary.accepted();
        heading += &format!(
            "# {OWN_COMMENT} INCOMPLETE: {count} unresolved, {accepted} of them accepted. `plan` lists those.\n"
        );
    }
    heading
}

fn add_images_and_charts(set: &mut ImageSet, asked: &[Asked<'_>], charts: &Inspections, notes: &mut Notes) {
    let mut asked: Vec<&Asked<'_>> =
        asked.iter().filter(|one| !matches!(one.demand, Demand::Package(_) | Demand::Unknown)).collect();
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
        if let Some(entry) = presence.entry {
            notes.add_user(entry, one.user());
        }
        // extras.sh carries a chart, whatever the set has of it.
        let Some(problem) = presence.problem.filter(|_| !matches!(one.demand, Demand::Chart(_))) else { continue };
        if presence.status == PresenceStatus::Missing {
            notes.unresolved.entry(one.position).or_insert(problem);
        } else if matches!(one.demand, Demand::Image(_)) {
            notes.warnings.insert(format!("{}: {problem}", one.user()));
        }
    }
}

/// Gives the summary every result that the files do not settle.
fn account_for(
    rows: &[Row],
    demands: &[Option<Demand>],
    extras: &Extras,
    accepted: &mut Accepted,
    notes: &mut Notes,
    summary: &mut Summary,
) {
    let carried = Carried::of(demands, extras);
    let mut listed = BTreeSet::new();
    for (position, (row, demand)) in rows.iter().zip(demands).enumerate() {
        let unresolved = notes.unresolved.remove(&position).map(Leftover::Unresolved);
        let given_up = notes.given_up.contains(&position).then(|| Leftover::ByHand(GIVEN_UP.into()));
        let leftover = unresolved.or(given_up).or_else(|| carried.leftover(row, demand.as_ref()));
        let acceptance = accepted.for_row(row, leftover.is_some() || row.needs_attention(&[]));
        let (list, message) = match leftover {
            Some(Leftover::Unresolved(cause)) => (&mut summary.unresolved, cause),
            Some(Leftover::ByHand(advice)) => (&mut summary.by_hand, advice),
            None => {
                summary.uncovered += usize::from(row.outcome() == Outcome::Uncovered);
                continue;
            }
        };
        // Two objects may take different things from one source.
        let object = (row.finding.verdict.code() == Code::NotRendered).then(|| (row.origin.title(), &row.finding.path));
        if listed.insert((&row.finding.from, object, message.clone(), acceptance.is_some())) {
            list.push(SummaryItem::of(row, message, acceptance.as_deref().cloned()));
        }
    }
    for message in &notes.other_unresolved {
        summary.unresolved.push(SummaryItem { message: message.clone(), ..SummaryItem::default() });
    }
    for (code, why) in
        [(Code::Exempt, "mirrorgate is turned off for them"), (Code::ReleasePayload, "they come with the release")]
    {
        let count = rows.iter().filter(|row| row.finding.verdict.code() == code).count();
        if count > 0 {
            notes.warnings.insert(format!("left out, since {why}: {}", counted(count, "reference")));
        }
    }
    summary.warnings.extend(accepted.idle_entries());
    summary.warnings.extend(notes.warnings.iter().cloned());
}
