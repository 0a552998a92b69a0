//! What becomes of each recorded rewrite, when today's verdict on its original is set beside it.

use std::collections::{HashMap, HashSet};

use super::undo::{decide_after, undo};
use crate::engine::decide::fields::credentials;
use crate::engine::decide::keys::is_credential_key;
use crate::engine::decide::references;
use crate::engine::decide::subject::Subject;
use crate::engine::facts::identify;
use crate::engine::model::codes::{Code, Warn};
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::original::{Originals, RecordedRewrite, companion_key, text_around};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::{Companion, Verdict};
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Node;
use crate::syntax::document::text::MASK;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::repo_url::RepoUrl;

/// The keys below which an object holds the values of a chart, outermost first.
const VALUES_KEYS: [&str; 3] = ["/helm/", "/spec/values/", "/spec/extraParameters/"];

/// The fates of an object's rewrites. One that the decision on the stored value deals with is in no list.
#[derive(Default)]
pub struct Fates<'o> {
    /// The fields of those that today's configuration makes too.
    pub same: Vec<&'o str>,
    /// To a new rewrite, or back to the original.
    pub changes: Vec<Finding>,
    pub lapsed: Vec<Finding>,
}

/// One rewrite that the object still holds.
struct Recorded<'r> {
    change: &'r RecordedRewrite<'r>,
    /// A finding that tells where it stands.
    place: Finding,
    /// Today's verdict on its original, if that is a reference.
    today: Option<&'r Verdict>,
    /// Where the stored value moves anyway, as under `previousMirrors`.
    moves_to: Option<&'r str>,
}

pub fn compare<'o>(
    snapshot: &Snapshot,
    subject: &Subject<'_>,
    originals: &'o Originals<'_>,
    as_stored: &Decision,
) -> Fates<'o> {
    let all = undo(subject, &originals.all().map(|(field, _)| field.to_owned()).collect());
    let Some(as_sent) = decide_after(snapshot, subject, &all) else { return Fates::default() };
    let [stored, sent] = [as_stored, &as_sent]
        .map(|decision| HashMap::<_, _>::from_iter(decision.findings.iter().map(|it| (it.location(), it))));
    let mut fates = Fates::default();
    let with_credentials = with_later_credentials(subject, originals);
    for (field, change) in originals.all() {
        let stored = stored.get(field).copied();
        let sent = sent.get(field).copied();
        let Some(place) = stored.or(sent).cloned().or_else(|| among_values(subject, field, change)) else { continue };
        if stored.is_some_and(|finding| finding.from != change.to) {
            continue;
        }
        let today = sent.filter(|finding| finding.from == change.from).map(|finding| &finding.verdict);
        let recorded = Recorded { change, place, today, moves_to: stored.and_then(|it| it.verdict.rewrite()) };
        match today.filter(|verdict| verdict.outcome() == Outcome::Rewritten) {
            Some(_) if recorded.moves_to.is_some() => {}
            Some(verdict) if verdict.rewrite() == Some(&change.to) => fates.same.push(field),
            Some(verdict) => {
                let message = format!("decided again from its original, {}", change.from);
                fates.changes.push(recorded.told(verdict.clone().with_message(message)));
            }
            None if recorded.is_deliberate() => {}
            None => match recorded.obstacle_to_original(snapshot, with_credentials.contains(field)) {
                None => fates.changes.push(recorded.taken_back(snapshot)),
                Some(obstacle) if recorded.moves_to.is_none() => {
                    fates.lapsed.push(recorded.lapsed(snapshot, &obstacle))
                }
                Some(_) => {}
            },
        }
    }
    fates
}

/// For a value of a chart that is no reference today, such as a URL that `repositories` has ceased to know.
fn among_values(subject: &Subject<'_>, field: &str, change: &RecordedRewrite<'_>) -> Option<Finding> {
    let outer = text_around(field).unwrap_or(field);
    let is_in_place = values_around(field).is_some() && subject.object.node.at(outer).text().contains(&*change.to);
    let inner = field.get(outer.len() + 1..).map(str::to_owned);
    is_in_place
        .then(|| Finding { inner, ..Finding::new(outer, RefType::Url, &change.to, Verdict::new(Code::RewriteKept)) })
}

/// The pointer of all the values that this field is one of.
fn values_around(field: &str) -> Option<&str> {
    VALUES_KEYS.iter().find_map(|key| Some(&field[..field.find(key)? + key.len() - 1]))
}

/// The rewritten URLs with credentials near them that no undo takes away, and that may be the mirror's.
fn with_later_credentials(subject: &Subject<'_>, originals: &Originals<'_>) -> HashSet<String> {
    let mut fields = HashSet::new();
    for found in references::find(subject, &mut { subject.budget }).unwrap_or_default() {
        let Some(change) = originals.get(&found.value.pointer) else { continue };
        let recorded = |pointer: &str| change.with.get(&companion_key(&found.value.pointer, pointer));
        if credentials::all(&found).any(|it| recorded(&it.pointer).is_none_or(|change| change.to != it.text())) {
            fields.insert(found.value.pointer);
        }
    }
    let mut by_values = HashMap::new();
    for (field, _) in originals.all().filter(|(_, change)| ImageRef::parse(&change.from).is_err()) {
        let Some(values) = values_around(field) else { continue };
        if *by_values.entry(values).or_insert_with(|| mentions_credentials(subject.object.node.at(values))) {
            fields.insert(field.to_owned());
        }
    }
    fields
}

/// In a key, a parameter's name or a text of YAML.
fn mentions_credentials(values: &Node<'_>) -> bool {
    values.text().split(|c: char| !c.is_alphanumeric()).any(is_credential_key)
        || values.items().iter().any(mentions_credentials)
        || values.entries().iter().any(|(key, value)| is_credential_key(key) || mentions_credentials(value))
}

impl Recorded<'_> {
    /// The verdict as a finding on the stored value.
    fn told(&self, verdict: Verdict) -> Finding {
        Finding { from: self.change.to.to_string(), stripped: None, verdict, ..self.place.clone() }
    }

    /// A catalog that has only changed its namespace, or that `repoint --to` has moved on from.
    fn is_deliberate(&self) -> bool {
        let RecordedRewrite { from, to, .. } = self.change;
        from == to || (self.place.kind == RefType::Catalog && identify(from, "").1.is_some())
    }

    fn is_a_move(&self, snapshot: &Snapshot) -> bool {
        snapshot.looks_like_a_move(&self.change.from, self.moves_to.unwrap_or(&self.change.to))
    }

    /// Why an original that needs no rewrite today is not put back.
    fn obstacle_to_original(&self, snapshot: &Snapshot, has_credentials: bool) -> Option<String> {
        let original = &*self.change.from;
        let is_reachable = || RepoUrl::parse(original).is_some_and(|url| snapshot.is_reachable(&url.host));
        let is_catalog = self.place.kind == RefType::Catalog;
        Some(match self.today {
            _ if self.is_a_move(snapshot) => "it looks like a name under an earlier root".into(),
            Some(verdict) if verdict.outcome() != Outcome::Unchanged || verdict.code().warn() != Warn::Never => {
                format!("{} [{}]", verdict.message, verdict.code().name())
            }
            // An image that is no reference is a push target.
            None if ImageRef::parse(original).is_err() && !is_reachable() => Code::RepositoryUnmapped.text().into(),
            _ if is_catalog && snapshot.facts.catalogs.iter().all(|catalog| catalog.name != original) => {
                Code::CatalogMissing.text().into()
            }
            _ if original.contains(MASK) => "its credentials were not recorded".into(),
            _ if has_credentials && !is_catalog => "the credentials beside it may be the mirror's".into(),
            _ => return None,
        })
    }

    fn taken_back(&self, snapshot: &Snapshot) -> Finding {
        let mut original = Verdict::with_target(Code::TakenBack, self.change.from.to_string());
        let catalog = snapshot.facts.catalogs.iter().find(|catalog| catalog.name == self.change.from);
        original.companion = catalog.map(|catalog| Box::new(Companion::CatalogNamespace(catalog.namespace.clone())));
        self.told(original)
    }

    fn lapsed(&self, snapshot: &Snapshot, obstacle: &str) -> Finding {
        let message = format!(
            "its original, {}, would not be rewritten today, and is not put back until you apply it again: {obstacle}",
            self.change.from
        );
        let today = self.today.filter(|_| !self.is_a_move(snapshot));
        let mut verdict = Verdict::new(today.map_or(Code::RewriteKept, Verdict::code)).stranded().with_message(message);
        verdict.unknown_host = today.and_then(|verdict| verdict.unknown_host.clone());
        self.told(verdict)
    }
}
