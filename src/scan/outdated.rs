//! What an audit says of stored rewrites that today's configuration would not make.

use std::collections::{BTreeSet, HashMap};

use crate::document::{Field, Node};
use crate::engine::healing::born;
use crate::engine::outdated::decide_again;
use crate::engine::subject::Subject;
use crate::kinds::{Kind, Rules};
use crate::model::finding::Finding;
use crate::model::object::namespace_of;
use crate::model::original::Originals;
use crate::model::outcome::Outcome;
use crate::model::verdict::Note;
use crate::resolve::Snapshot;

/// Those of one object.
#[derive(Default)]
pub struct Outdated {
    /// What `repoint` would change.
    changes: Vec<Finding>,
    /// Each with the note for its row.
    lapsed: Vec<(Finding, String)>,
}

/// The hosts whose names were rewritten, and that are not known to be outside.
#[derive(Default)]
pub struct LapsedHosts(BTreeSet<Box<str>>);

impl Outdated {
    pub fn find(snapshot: &Snapshot, kind: &Kind, object: &Node<'_>) -> Outdated {
        if Originals::recorded_in(object).is_empty() {
            return Outdated::default();
        }
        if kind.has_rules(Rules::Pod) {
            let noted = |it: Finding| {
                let note = format!("its original, {}, would not be rewritten today ({})", it.from, it.verdict.message);
                (it, note)
            };
            let lapsed = born::lapsed(snapshot, object).into_iter().map(noted).collect();
            return Outdated { changes: Vec::new(), lapsed };
        }
        let created = Subject::created(kind, namespace_of(object), Field::root(object));
        // A fixed field is decided only when it is created.
        let redone = decide_again(snapshot, &Subject { stored: kind.is_repointed().then_some(object), ..created });
        let mut changes = if redone.undo.is_empty() { Vec::new() } else { redone.decision.findings };
        changes.retain(|finding| finding.verdict.outcome() == Outcome::Rewritten && !kind.has_rules(Rules::Project));
        let noted = |finding: Finding| {
            let note = finding.message();
            (finding, note)
        };
        Outdated { changes, lapsed: redone.lapsed.into_iter().map(noted).collect() }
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
                Some(&position) => findings[position] = change,
                None => findings.push(change),
            }
        }
        for (finding, note) in self.lapsed {
            hosts.0.extend(finding.verdict.unknown_host.clone());
            match positions.get(&*finding.location()) {
                Some(&position) => findings[position].verdict.notes.push(Note::Other(note)),
                None => findings.push(finding),
            }
        }
    }
}

impl LapsedHosts {
    pub fn warning(&self) -> Option<String> {
        settling("were rewritten until now, and no longer would be", self.0.iter().map(|host| &**host).collect())
    }

    /// Of unknown hosts with no rewrite on record, such as that of a CronJob between its runs.
    pub fn warning_of_others<'h>(&self, unknown: impl Iterator<Item = &'h str>) -> Option<String> {
        let others = unknown.filter(|host| !self.0.contains(*host)).collect();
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
