//! From the results of `check` and `audit` to what has to be done about them.

use super::remedy::{Remedy, RepeatedFlags};
use super::row::{Lookup, LookupSource, Row};
use super::summary::{AuditedCluster, Report};
use super::tasks::{Assessment, Readiness, Task, TaskCause, Tasks, Weight};
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::counted;

const REPOINT: &str = "mirrorgate repoint --apply";
/// Their messages name a key of the configuration.
const MENDED_BY_SETTING: [Code; 15] = [
    Code::CatalogTargetMissing,
    Code::CatalogNotMirrored,
    Code::CatalogLoop,
    Code::ImageRequired,
    Code::ImageNoMirror,
    Code::ImageTooLong,
    Code::ImageRestored,
    Code::ImageShortName,
    Code::HostUnknown,
    Code::PathTaken,
    Code::RegistryBlocked,
    Code::RepositoryUnmapped,
    Code::CredentialsLeft,
    Code::NotAsDeclared,
    Code::OutsideUrl,
];

impl Report {
    /// Adds a row that stands for `count` results. Returns the id of its task.
    pub(super) fn add_to(&self, tasks: &mut Tasks, row: &Row, count: usize, place: impl FnOnce() -> String) -> usize {
        tasks.add(self.cause_of(row), subject_of(row), count, place)
    }

    pub(super) fn cause_of(&self, row: &Row) -> TaskCause {
        let code = row.finding.verdict.code();
        // A catalog that the files define exists once they are applied.
        let is_defined = code == Code::CatalogMissing && self.own_catalogs.contains(&row.finding.from);
        let weight = match row.weight(&self.fail_on) {
            Weight::Blocks if is_defined => Weight::Remark,
            weight => weight,
        };
        let flags = self.cluster_of(row).map_or(&self.flags, |cluster| &cluster.flags);
        if let Some(lookup) = row.lookups.iter().rfind(|lookup| lookup.is_failure) {
            let (text, remedy) = of_lookup(lookup);
            return TaskCause {
                weight,
                label: lookup.status,
                text,
                code: lookup.source.name(),
                remedy: remedy.with_flags(flags),
            };
        }
        let remedy = if row.accepted.is_some() { Remedy::default() } else { self.remedy_for(row, flags) };
        let would = if code.tells_of_change() && row.origin.cluster.is_some() { "would be " } else { "" };
        let label = if row.accepted.is_some() { "accepted" } else { row.label() };
        TaskCause { weight, label, text: [would, code.text()].concat(), code: code.name(), remedy }
    }

    fn cluster_of(&self, row: &Row) -> Option<&AuditedCluster> {
        self.clusters.iter().find(|cluster| Some(&cluster.name) == row.origin.cluster.as_ref())
    }

    /// Beyond what its message says.
    fn remedy_for(&self, row: &Row, flags: &RepeatedFlags) -> Remedy {
        let code = row.finding.verdict.code();
        let cluster = self.cluster_of(row);
        let place = &cluster.map_or(&self.settings, |cluster| &cluster.settings).place;
        let waits_for_repoint = row.is_stale() || matches!(code, Code::CatalogInstalled | Code::GeneratedSubscription);
        match code {
            _ if cluster.is_some() && waits_for_repoint => Remedy::run(REPOINT).with_flags(flags),
            _ if cluster.is_some() && row.outcome() == Outcome::Rewritten => {
                "it keeps its name while it lasts, and an enforcing webhook changes the next one".into()
            }
            Code::CatalogDisabled => {
                format!("mirror that catalog and apply its CatalogSource, or set catalogs.map in {place}").into()
            }
            _ if MENDED_BY_SETTING.contains(&code) => format!("settings go into {place}").into(),
            Code::OutsideImage | Code::OutsideCatalog if let Some(rewrite) = &self.rewrite_command => {
                Remedy::run(rewrite).followed_by(", which edits your files, so read the change before you commit it")
            }
            _ if row.lacks_only_render() && !self.is_rendered => {
                self.again_with("--render").map(Remedy::run).unwrap_or_default()
            }
            _ => Remedy::default(),
        }
    }

    fn again_with(&self, flags: &str) -> Option<String> {
        self.own_command.as_ref().map(|command| format!("{command} {flags}").trim_end().to_owned())
    }

    /// Once all the entries have gone by.
    pub(super) fn assess(&self, tasks: Vec<Task>) -> Assessment {
        let mut gaps = [self.errors.as_slice(), &self.not_listed].concat();
        if gaps.is_empty() && self.objects == 0 && self.not_rendered == 0 {
            gaps.push("there was no object to check".into());
        }
        let is_refused = self.image_set.as_ref().is_some_and(|set| set.is_fatal);
        let readiness = match Readiness::of(&tasks, gaps.is_empty()) {
            _ if is_refused => Readiness::NotReady,
            Readiness::Ready if !self.clusters.iter().all(AuditedCluster::is_enforcing) => Readiness::ReadyToEnforce,
            other => other,
        };
        gaps.extend(is_refused.then(|| "oc-mirror would refuse the image set".into()));
        let mut caveats = Vec::new();
        if readiness == Readiness::NotReady && !self.has_failure && self.errors.is_empty() {
            caveats.push("None of this fails the exit status, unless --fail-on names its outcome.".into());
        }
        if !self.asks_mirror {
            caveats.push("What the mirror holds was not checked.".into());
        }
        let exempt: usize =
            tasks.iter().filter(|task| task.cause.code == Code::Exempt.name()).map(|task| task.count).sum();
        if exempt > 0 {
            caveats
                .push(format!("mirrorgate is turned off for {}, so those were not judged.", counted(exempt, "result")));
        }
        Assessment { readiness, tasks, gaps, caveats, otherwise_next: self.next_without_remedy(readiness) }
    }

    fn next_without_remedy(&self, readiness: Readiness) -> Option<(&'static str, String)> {
        let auditing = self.clusters.iter().find(|cluster| cluster.installed == Some(true) && !cluster.is_enforcing());
        match readiness {
            Readiness::NotReady | Readiness::NotFullyChecked => Some(("Mend that, and run", self.again_with("")?)),
            _ if !self.asks_mirror => Some(("To check that too, inside the gap, run", self.again_with("--registry")?)),
            _ => {
                let cluster = auditing.filter(|cluster| cluster.only_audited.is_empty())?;
                let enforce = Remedy::run("mirrorgate manifests --cluster --mode enforce | oc apply -f -");
                Some(("To enforce, run", enforce.with_flags(&cluster.flags).command?))
            }
        }
    }
}

fn of_lookup(lookup: &Lookup) -> (String, Remedy) {
    match (lookup.source, lookup.status) {
        _ if let Some((cause, remedy)) = lookup.diagnosis.as_deref() => (cause.clone(), remedy.clone()),
        (LookupSource::ImageSet, _) => {
            ("the image set lacks it".into(), "add it as shown, and run oc-mirror again".into())
        }
        (_, "missing") => ("the mirror lacks it".into(), "add it to the image set, and run oc-mirror again".into()),
        _ => ("the mirror could not be asked for it".into(), Remedy::default()),
    }
}

/// The reference, and what its cause does not say.
fn subject_of(row: &Row) -> Vec<String> {
    let to = row.to().map(|to| format!(" -> {to}")).unwrap_or_default();
    [row.finding.from.clone() + &to].into_iter().chain(row.notes()).collect()
}
