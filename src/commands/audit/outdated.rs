//! What an audit says of stored rewrites that today's configuration would not make.

use std::collections::{BTreeSet, HashMap};

use crate::engine::decide::healing::born;
use crate::engine::decide::outdated::decide_again;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::{Kind, Rules};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::Finding;
use crate::engine::model::object::namespace_of;
use crate::engine::model::original::Originals;
use crate::engine::model::outcome::Outcome;
use crate::engine::model::verdict::Note;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::text::{redact, some_of};
use crate::syntax::document::{Field, Node};

/// The outdated rewrites of one object.
#[derive(Default)]
pub struct Outdated {
    /// What `repoint` would change.
    changes: Vec<Finding>,
    /// Each with the note for its row.
    lapsed: Vec<(Finding, String)>,
}

/// What was rewritten, and is left today for want of evidence.
#[derive(Default)]
pub struct LapsedHosts {
    unknown: BTreeSet<Box<str>>,
    /// The names on the mirror whose path is taken, or whose original is blocked.
    in_need_of_rules: BTreeSet<String>,
}

impl Outdated {
    pub fn find(snapshot: &Snapshot, kind: &Kind, object: &Node<'_>) -> Outdated {
        if Originals::recorded_in(object).is_empty() {
            return Outdated::default();
        }
        if kind.has_rules(Rules::Pod) {
            return Outdated::of_pod(snapshot, object);
        }
        let created = Subject::created(kind, namespace_of(object), Field::root(object));
        // A fixed field is decided only when it is created.
        let redone = decide_again(snapshot, &Subject { stored: kind.is_repointed().then_some(object), ..created });
        let mut changes = if redone.undo.is_empty() { Vec::new() } else { redone.decision.findings };
        changes.retain(|finding| finding.verdict.outcome() == Outcome::Rewritten);
        let noted = |finding: Finding| {
            let note = finding.message();
            (finding, note)
        };
        Outdated { changes, lapsed: redone.lapsed.into_iter().map(noted).collect() }
    }

    fn of_pod(snapshot: &Snapshot, pod: &Node<'_>) -> Outdated {
        let mut outdated = Outdated::default();
        for finding in born::outdated(snapshot, pod) {
            let original = &finding.from;
            let verdict = &finding.verdict;
            let current = redact(pod.at(&finding.path).text()).into_owned();
            if verdict.rewrite().is_some() {
                let verdict = verdict.clone().with_message(format!("decided again from its original, {original}"));
                outdated.changes.push(Finding { from: current, verdict, ..finding });
            } else {
                let why = &verdict.message;
                let code = verdict.code().name();
                let note = format!("its original, {original}, would not be rewritten today: {why} [{code}]");
                outdated.lapsed.push((Finding { from: current, ..finding }, note));
            }
        }
        outdated
    }

    /// `findings` are those of the object as it is stored.
    pub fn tell_in(self, findings: &mut Vec<Finding>, hosts: &mut LapsedHosts) {
        if self.changes.is_empty() && self.lapsed.is_empty() {
            return;
        }
        let positions: HashMap<String, usize> =
            findings.iter().enumerate().map(|(position, finding)| (finding.location().into(), position)).collect();
        for change in self.changes {
            match positions.get(&*change.location()) {
                Some(&position) if findings[position].verdict.rewrite() == change.verdict.rewrite() => {}
                Some(&position) => findings[position] = change,
                None => findings.push(change),
            }
        }
        for (finding, note) in self.lapsed {
            hosts.unknown.extend(finding.verdict.unknown_host.clone());
            if matches!(finding.verdict.code(), Code::PathTaken | Code::RegistryBlocked) {
                hosts.in_need_of_rules.insert(finding.from.clone());
            }
            match positions.get(&*finding.location()) {
                Some(&position) => findings[position].verdict.notes.push(Note::Other(note)),
                None => findings.push(finding),
            }
        }
    }
}

impl LapsedHosts {
    pub fn warnings(&self) -> Vec<String> {
        let hosts = self.unknown.iter().map(|host| &**host).collect();
        let mut warnings = Vec::from_iter(settling("were rewritten until now, and no longer would be", hosts));
        if !self.in_need_of_rules.is_empty() {
            warnings.push(format!(
                "these rewrites would no longer be made, since their registry is blocked or their path is another \
                 host's: {}; to keep one, add an entry to images.rules",
                some_of(&Vec::from_iter(self.in_need_of_rules.iter().map(String::as_str)))
            ));
        }
        warnings
    }

    /// Of unknown hosts with no rewrite on record, such as that of a CronJob between its runs.
    pub fn warning_of_others<'h>(&self, unknown: impl Iterator<Item = &'h str>) -> Option<String> {
        let others = unknown.filter(|host| !self.unknown.contains(*host)).collect();
        settling("are in use and not known to be outside, so they are not rewritten", others)
    }
}

fn settling(what: &str, hosts: BTreeSet<&str>) -> Option<String> {
    let hosts = Vec::from_iter(hosts).join(", ");
    (!hosts.is_empty()).then(|| {
        format!(
            "these hosts {what}: {hosts}; add each to `outside` if its images are on the mirror, \
             or to `reachable` if it is inside the air gap"
        )
    })
}
