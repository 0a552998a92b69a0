//! Which catalog a Subscription, or anything else that names one, should use.

use std::cmp::Reverse;

use super::Snapshot;
use crate::engine::config::CatalogName;
use crate::engine::facts::{Catalog, DefaultCatalog, FactSource, FactState, Facts, Family, MARKETPLACE, identify};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::WantedPackage;
use crate::engine::model::object::qualified;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::steps::{Question, Steps};
use crate::engine::model::verdict::{Companion, Note, Verdict};
use crate::engine::model::version::Version;

/// A map entry can lead to a default, and a default to a mapped catalog.
const MAX_HOPS: usize = 4;
const MAX_LISTED: usize = 8;
/// Whose catalogs serve every namespace: on OpenShift, and with upstream OLM.
const GLOBAL_NAMESPACES: [&str; 2] = [MARKETPLACE, "olm"];
/// For looking at one catalog, or at one entry of `catalogs.map`.
const COST_OF_CATALOG: usize = 128;

/// Why a catalog is being decided.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Occasion {
    #[default]
    Ordinary,
    /// An operator may be installed from the stored catalog, and a move could upgrade it.
    UpdateOfInstalled,
    /// The move is asked for, and checked by whoever asks.
    Repoint,
}

/// One place that names a catalog, with all that bears on the answer.
#[derive(Debug, Clone, Copy)]
pub struct CatalogUse<'a> {
    pub family: Family,
    pub namespace: &'a str,
    pub name: &'a str,
    /// The namespace and name that the stored object has here.
    pub stored: Option<(&'a str, &'a str)>,
    pub wanted: Option<&'a WantedPackage>,
    /// The namespace of the object that asks, which is told nothing of another tenant's catalogs. `None` sees all.
    pub asker: Option<&'a str>,
    /// Set by `repoint --to` and `rewrite --to` alone.
    pub upgrade: Option<Version>,
    pub occasion: Occasion,
}

impl<'a> CatalogUse<'a> {
    pub fn new(family: Family, name: &'a str) -> CatalogUse<'a> {
        CatalogUse {
            family,
            namespace: family.namespace(),
            name,
            stored: None,
            wanted: None,
            asker: None,
            upgrade: None,
            occasion: Occasion::Ordinary,
        }
    }

    pub fn is_new(&self) -> bool {
        self.stored != Some((self.namespace, self.name))
    }

    /// The same question about another catalog.
    pub fn about(self, namespace: &'a str, name: &'a str) -> CatalogUse<'a> {
        CatalogUse { namespace, name, ..self }
    }

    /// Whether the catalog would be meant to serve the asker.
    pub fn is_in_sight(&self, snapshot: &Snapshot) -> bool {
        let is_target = |to: &CatalogName| to.namespace.as_deref() == Some(self.namespace) && to.name == self.name;
        self.asker.is_none_or(|asker| asker == self.namespace)
            || self.namespace.is_empty()
            || GLOBAL_NAMESPACES.contains(&self.namespace)
            || snapshot.config.catalog_map.values().any(is_target)
    }

    fn catalog<'w>(&self, snapshot: &'w Snapshot) -> Option<&'w Catalog> {
        snapshot.facts.catalog(self.family, self.namespace, self.name).filter(|_| self.is_in_sight(snapshot))
    }

    /// Whether a catalog that is not among the facts does not exist.
    fn is_certain(&self, snapshot: &Snapshot) -> bool {
        let source = self.family.source();
        snapshot.facts.state(source) == FactState::Known
            && !(snapshot.facts.lacks(source, self.namespace) && self.is_in_sight(snapshot))
    }

    /// The most that `decide` can take, in units of a budget.
    pub fn cost(&self, snapshot: &Snapshot) -> usize {
        let wanted =
            self.wanted.map_or(0, |wanted| wanted.package.len() + wanted.channel.len() + wanted.starting_csv.len());
        let catalogs = snapshot.facts.catalogs_in(self.family.namespace()).len() + snapshot.config.catalog_map.len();
        (catalogs + 4) * (COST_OF_CATALOG + wanted) + 16 * (self.namespace.len() + self.name.len())
    }
}

/// A rewrite has the new catalog's namespace as its companion.
pub fn decide(snapshot: &Snapshot, asked: CatalogUse<'_>) -> Verdict {
    let mut verdict = unless_harmful(snapshot, asked, follow_hops(snapshot, asked));
    let in_use = asked
        .about(verdict.new_catalog_namespace().unwrap_or(asked.namespace), verdict.rewrite().unwrap_or(asked.name));
    if let Some(catalog) = in_use.catalog(snapshot) {
        verdict.notes.extend(catalog_notes(&snapshot.facts, catalog, asked.wanted));
    }
    match asked.is_new() {
        true if is_dead(snapshot, asked) => verdict.insisting_on_rewrite(),
        true => verdict,
        false => verdict.without_rejection(Question::AlreadyStored),
    }
}

/// Withholds a move that could upgrade an operator unasked, or that would leave it without its package.
fn unless_harmful(snapshot: &Snapshot, asked: CatalogUse<'_>, verdict: Verdict) -> Verdict {
    let (Some(namespace), Some(name)) = (verdict.new_catalog_namespace(), verdict.rewrite()) else { return verdict };
    let target = asked.about(namespace, name);
    let lacking = || offers(&snapshot.facts, target.catalog(snapshot)?, asked.wanted?)?.err();
    let is_for_package = asked.wanted.is_some_and(|wanted| !wanted.package.is_empty());
    let lacking = (is_for_package && works(snapshot, asked, target)).then(lacking).flatten();
    match (asked.occasion, lacking) {
        (Occasion::Repoint, _) => verdict,
        (_, Some(lacking)) => {
            let mut left = verdict.left_alone(Code::CatalogLacksPackage);
            left.notes.push(Note::NeedsMore(lacking));
            left
        }
        (Occasion::UpdateOfInstalled, None) if !asked.is_new() => verdict.left_alone(Code::CatalogInstalled),
        _ => verdict,
    }
}

/// A dead catalog is not always seen to fail, so what is stored on `target` already goes back only to a READY one.
fn works(snapshot: &Snapshot, asked: CatalogUse<'_>, target: CatalogUse<'_>) -> bool {
    asked.catalog(snapshot).is_some_and(|catalog| {
        let is_up = if target.is_new() { !catalog.is_failing() } else { catalog.is_ready() };
        is_up && !is_dead(snapshot, asked)
    })
}

/// Decides each new name in its turn until there is nothing more to change, so that a second pass is empty.
fn follow_hops(snapshot: &Snapshot, asked: CatalogUse<'_>) -> Verdict {
    let mut verdict = Verdict::reached_by(|steps| one_hop(snapshot, asked, steps));
    for _ in 0..MAX_HOPS {
        let (Some(namespace), Some(name)) = (verdict.new_catalog_namespace(), verdict.rewrite()) else {
            return verdict;
        };
        let next = Verdict::reached_by(|steps| one_hop(snapshot, asked.about(namespace, name), steps));
        match next.outcome() {
            Outcome::Rewritten | Outcome::Denied => verdict = verdict.followed_by(next),
            _ => return verdict,
        }
    }
    verdict.overruled(Question::CatalogLoop, Verdict::new(Code::CatalogLoop))
}

fn move_to(code: Code, namespace: &str, name: &str) -> Verdict {
    let mut verdict = Verdict::with_target(code, name.into());
    verdict.companion = Some(Box::new(Companion::CatalogNamespace(namespace.into())));
    verdict
}

fn one_hop(snapshot: &Snapshot, asked: CatalogUse<'_>, steps: &mut Steps) -> Verdict {
    let map = &snapshot.config.catalog_map;
    let entry = map.get(&qualified(asked.namespace, asked.name)).or(map.get(asked.name));
    if let Some(target) = steps.find(Question::CatalogMap, entry) {
        return decide_mapped(snapshot, asked, target, steps);
    }
    let default = DefaultCatalog::named(asked.family, asked.name);
    steps.ask(Question::NotDefaultCatalog, default.is_none());
    match default {
        Some(default) => decide_default(snapshot, asked, default, steps),
        None => decide_other(snapshot, asked),
    }
}

fn decide_other(snapshot: &Snapshot, asked: CatalogUse<'_>) -> Verdict {
    match outdated(&snapshot.facts, asked) {
        Some((default, version)) => match best(&snapshot.facts, asked, default, Some(version)) {
            Some(newer) if newer.version == Some(version) => {
                move_to(Code::CatalogUpgraded, &newer.namespace, &newer.name)
            }
            _ => Verdict::new(Code::CatalogNoUpgrade),
        },
        None if asked.catalog(snapshot).is_none() && asked.is_certain(snapshot) => missing(snapshot, asked),
        None => Verdict::new(Code::CatalogOther),
    }
}

fn decide_default(snapshot: &Snapshot, asked: CatalogUse<'_>, default: &DefaultCatalog, steps: &mut Steps) -> Verdict {
    let facts = &*snapshot.facts;
    let family = asked.family;
    let named = asked.catalog(snapshot);
    let stored = asked.stored.and_then(|(namespace, name)| facts.catalog(family, namespace, name));
    let stored = stored.filter(|stored| is_counterpart(stored, default));
    let counterpart = stored.or_else(|| best(facts, asked, default, facts.version));
    let hosted = named.filter(|catalog| catalog.is_hosted);
    if let Some(hosted) = hosted {
        let reason = reason_to_stay_hosted(hosted, counterpart).filter(|_| stored.is_none());
        if let Some(code) = steps.find(Question::HostedCatalog, reason) {
            return Verdict::new(code);
        }
    }
    let present = named.or(facts.catalog(family, family.namespace(), asked.name)).filter(|_| hosted.is_none());
    if steps.ask(Question::AdministratorsCatalog, present.is_some_and(|catalog| is_administrators(facts, catalog))) {
        return if named.is_some() { Verdict::new(Code::CatalogOwn) } else { missing(snapshot, asked) };
    }
    let is_enabled = present.is_some_and(|catalog| catalog.is_available && !is_disabled(facts, catalog));
    let has_root = snapshot.config.root().is_some();
    if steps.ask(Question::CatalogEnabled, is_enabled && (!has_root || counterpart.is_none())) {
        return Verdict::new(if has_root { Code::CatalogNotMirrored } else { Code::CatalogEnabled });
    }
    if let Some(target) = steps.find(Question::CatalogCounterpart, counterpart) {
        return match (facts.version, target.version) {
            (Some(cluster), Some(other)) if cluster != other && stored.is_none() => {
                let message =
                    format!("{} is for {other}, but the cluster runs {cluster}; mirror that version", target.name);
                move_to(Code::CatalogOtherVersion, &target.namespace, &target.name).with_message(message)
            }
            _ => move_to(Code::CatalogMirrored, &target.namespace, &target.name),
        };
    }
    if !steps.ask(Question::CatalogDisabled, is_dead(snapshot, asked)) {
        return Verdict::new(Code::CatalogUnknown);
    }
    Verdict::new(Code::CatalogDisabled).with_message(format!(
        "the default catalog {name} is disabled or absent, and nothing mirrors it. {}. \
         Mirror {} with oc-mirror and apply its {}, or set catalogs.map: {{{name}: <catalog>}}",
        existing(facts, family),
        default.index,
        family.source().resource().kind,
        name = asked.name,
    ))
}

fn decide_mapped(snapshot: &Snapshot, asked: CatalogUse<'_>, target: &CatalogName, steps: &mut Steps) -> Verdict {
    let found = |namespace: &&str| asked.about(namespace, &target.name).catalog(snapshot).is_some();
    let namespace = match asked.family {
        Family::ClusterCatalog => "",
        Family::CatalogSource => (target.namespace.as_deref())
            .or([MARKETPLACE, asked.namespace].into_iter().find(found))
            .unwrap_or(MARKETPLACE),
    };
    // With no namespace in the map, the target could be beside the asker too.
    let is_certain = asked.about(namespace, &target.name).is_certain(snapshot) && asked.is_certain(snapshot);
    if steps.ask_exception(Question::CatalogTargetMissing, !found(&namespace) && is_certain) {
        Verdict::new(Code::CatalogTargetMissing).with_message(format!(
            "catalogs.map sends {} to {}, which does not exist. {}. Create it, or correct catalogs.map",
            asked.name,
            qualified(namespace, &target.name),
            existing(&snapshot.facts, asked.family),
        ))
    } else if (namespace, target.name.as_str()) == (asked.namespace, asked.name) {
        Verdict::new(Code::CatalogOther)
    } else {
        move_to(Code::CatalogMapped, namespace, &target.name)
    }
}

/// For a mirrored catalog older than the upgrade's version: the default that it mirrors, and that version.
pub fn outdated(facts: &Facts, asked: CatalogUse<'_>) -> Option<(&'static DefaultCatalog, Version)> {
    let upgrade = asked.upgrade?;
    let (default, version) = match facts.catalog(asked.family, asked.namespace, asked.name) {
        Some(catalog) => (catalog.mirrors, catalog.version),
        None => identify(asked.name, ""),
    };
    (version? < upgrade).then_some((default?, upgrade))
}

fn is_counterpart(catalog: &Catalog, default: &DefaultCatalog) -> bool {
    catalog.mirrors == Some(default) && catalog.is_available
}

fn best<'f>(
    facts: &'f Facts,
    asked: CatalogUse<'_>,
    default: &DefaultCatalog,
    version: Option<Version>,
) -> Option<&'f Catalog> {
    let rank = |offered: Option<Version>| {
        let number = |version: Version| i64::from(version.major) << 16 | i64::from(version.minor);
        match (offered, version) {
            (None, _) => (2, 0),
            (Some(offered), Some(cluster)) if offered > cluster => (1, number(offered)),
            (Some(offered), _) => (0, -number(offered)),
        }
    };
    let lacks =
        |catalog: &Catalog| asked.wanted.is_some_and(|wanted| !matches!(offers(facts, catalog, wanted), Some(Ok(()))));
    let counterparts =
        facts.catalogs_in(asked.family.namespace()).iter().filter(|catalog| is_counterpart(catalog, default));
    counterparts
        .min_by_key(|&catalog| (rank(catalog.version), lacks(catalog), Reverse(catalog.priority), &catalog.name))
}

fn is_disabled(facts: &Facts, catalog: &Catalog) -> bool {
    catalog.family == Family::CatalogSource && catalog.namespace == MARKETPLACE && facts.hub.disables(&catalog.name)
}

/// A hosted default may well serve a mirrored index. Only its state can tell.
fn reason_to_stay_hosted(hosted: &Catalog, counterpart: Option<&Catalog>) -> Option<Code> {
    if !hosted.is_failing() {
        return Some(Code::CatalogEnabled);
    }
    let has_replacement = counterpart.is_some_and(|catalog| catalog.is_ready() || catalog.state.is_none());
    (!has_replacement).then_some(Code::CatalogNotMirrored)
}

/// For a catalog under a default's name. The marketplace operator takes over one that it is to provide, but deletes
/// only its own. What it leaves alone is the administrator's, even with Red Hat's image, if that can be pulled.
fn is_administrators(facts: &Facts, catalog: &Catalog) -> bool {
    let is_left_alone = !catalog.is_marketplace_owned
        && (is_disabled(facts, catalog) || catalog.namespace != catalog.family.namespace());
    let is_serving = catalog.state.is_some() && !catalog.is_failing();
    let is_redirected = || facts.mirror_sets.node_pulls(&catalog.image).is_some();
    !catalog.is_stock || (is_left_alone && (is_serving || is_redirected()))
}

/// Whether this is a default that is known not to work. Only facts that are current count.
pub fn is_dead(snapshot: &Snapshot, asked: CatalogUse<'_>) -> bool {
    let facts = &*snapshot.facts;
    let family = asked.family;
    let present = asked.catalog(snapshot).or(facts.catalog(family, family.namespace(), asked.name));
    let is_off = |catalog: &Catalog| {
        !catalog.is_available
            || (is_disabled(facts, catalog) && facts.state(FactSource::OperatorHub) == FactState::Known)
    };
    DefaultCatalog::named(family, asked.name).is_some()
        && asked.is_certain(snapshot)
        && present.is_none_or(|catalog| !is_administrators(facts, catalog) && is_off(catalog))
}

fn missing(snapshot: &Snapshot, asked: CatalogUse<'_>) -> Verdict {
    let name = qualified(asked.namespace, asked.name);
    let problem = if asked.is_in_sight(snapshot) {
        format!("the catalog {name} does not exist")
    } else {
        format!("{name} was not looked for, since OLM uses only a Subscription's own namespace and {MARKETPLACE}")
    };
    let message = format!("{problem}. {}", existing(&snapshot.facts, asked.family));
    let mut verdict = Verdict::new(Code::CatalogMissing).with_message(message);
    verdict.lacks_catalog_in = asked.is_in_sight(snapshot).then(|| asked.namespace.into());
    // Any other catalog may be created along with its Subscription. One of oc-mirror's would be among the facts.
    let is_from_oc_mirror =
        ["cs-", "cc-"].iter().any(|prefix| asked.name.starts_with(prefix)) || identify(asked.name, "").0.is_some();
    if is_from_oc_mirror { verdict.stranded() } else { verdict }
}

fn existing(facts: &Facts, family: Family) -> String {
    let mirrored = facts.catalogs_in(family.namespace()).iter().filter(|catalog| !catalog.is_stock);
    let names: Vec<&str> = mirrored.map(|catalog| catalog.name.as_str()).collect();
    match names.len() {
        0 => "No mirrored catalog exists".into(),
        1..=MAX_LISTED => format!("Mirrored catalogs: {}", names.join(", ")),
        count => format!("Mirrored catalogs: {} and {} more", names[..MAX_LISTED].join(", "), count - MAX_LISTED),
    }
}

/// What the catalog lacks of `wanted`; `None` if its packages are not known.
pub fn offers(facts: &Facts, catalog: &Catalog, wanted: &WantedPackage) -> Option<Result<(), String>> {
    let packages = facts.packages_of(&catalog.namespace, &catalog.name)?;
    let lacks =
        |what: String| Some(Err(format!("{} has no {what}; add it to the image set and mirror again", catalog.name)));
    let Some(package) = packages.get(&wanted.package) else { return lacks(format!("package {}", wanted.package)) };
    let name = if wanted.channel.is_empty() { &package.default_channel } else { &wanted.channel };
    match package.channels.iter().find(|channel| channel.name == *name) {
        None if name.is_empty() => Some(Ok(())),
        None => lacks(format!("channel {name} of {}", wanted.package)),
        Some(channel) if wanted.starting_csv.is_empty() || channel.versions.contains(&wanted.starting_csv) => {
            Some(Ok(()))
        }
        Some(_) => lacks(format!("{} in channel {name}", wanted.starting_csv)),
    }
}

fn catalog_notes(
    facts: &Facts,
    catalog: &Catalog,
    wanted: Option<&WantedPackage>,
) -> impl Iterator<Item = Note> + use<> {
    let state = catalog.state.as_deref().filter(|_| !catalog.is_ready());
    let not_ready = state.map(|state| format!("the catalog {} is {state}, not READY; check its Pod", catalog.name));
    let lacking =
        wanted.filter(|wanted| !wanted.package.is_empty()).and_then(|wanted| offers(facts, catalog, wanted)?.err());
    not_ready.map(Note::CatalogNotReady).into_iter().chain(lacking.map(Note::Other))
}
