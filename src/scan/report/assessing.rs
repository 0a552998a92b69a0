//! From the results of `check` and `audit` to what has to be done about them.

use std::collections::HashSet;

use super::remedy::{REPOINT, Remedy, RepeatedFlags};
use super::row::{Lookup, LookupSource, Row};
use super::summary::{AuditedCluster, Report};
use super::tasks::{Assessment, MIRROR_UNCHECKED, Readiness, Task, TaskCause, Tasks, Weight};
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::syntax::document::text::{counted, some_of};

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
        tasks.add(self.cause_of(row), self.subject_of(row), count, place)
    }

    /// The reference, and what its cause does not say.
    fn subject_of(&self, row: &Row) -> Vec<String> {
        let to = row.to().map(|to| format!(" -> {to}")).unwrap_or_default();
        [row.finding.from.clone() + &to].into_iter().chain(self.notes_of(row)).collect()
    }

    pub(super) fn notes_of(&self, row: &Row) -> Vec<String> {
        // Its message would say that the catalog does not exist.
        row.notes().skip(usize::from(self.creates_catalog_of(row))).collect()
    }

    pub(super) fn cause_of(&self, row: &Row) -> TaskCause {
        let code = row.finding.verdict.code();
        let weight = row.weight(&self.fail_on);
        if weight == Weight::Blocks && self.creates_catalog_of(row) {
            let text = "these files create its catalog".into();
            return TaskCause {
                weight: Weight::Remark,
                label: row.label(),
                text,
                code: code.name(),
                remedy: Remedy::default(),
            };
        }
        let flags = self.cluster_of(row).map_or(&self.flags, |cluster| &cluster.flags);
        if let Some(lookup) = row.failed_lookup() {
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

    fn creates_catalog_of(&self, row: &Row) -> bool {
        let Some(namespace) = row.finding.verdict.lacks_catalog_in.as_deref() else { return false };
        [namespace, ""]
            .iter()
            .any(|&namespace| self.own_catalogs.contains(&(namespace.into(), row.finding.from.clone())))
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
            _ if MENDED_BY_SETTING.contains(&code) => format!("make the setting that it names, in {place}").into(),
            Code::OutsideImage | Code::OutsideCatalog if let Some(rewrite) = &self.rewrite_command => Remedy::run(
                format!("{rewrite} --in-place"),
            )
            .followed_by(", which writes every mirrored name into your files, so read the change before you commit it"),
            _ if row.lacks_only_render() && !self.is_rendered => {
                self.again_with("--render").map(Remedy::run).unwrap_or_default()
            }
            _ => Remedy::default(),
        }
    }

    fn again_with(&self, flags: &str) -> Option<String> {
        self.own_command.as_ref().map(|command| format!("{command} {flags}").trim_end().to_owned())
    }

    /// `rewrite` would also move what has been accepted, and hosts that may be inside. Then it only shows its edits.
    fn hold_rewrite_back(&self, tasks: &mut [Task]) {
        let Some(rewrite) = &self.rewrite_command else { return };
        if self.accepted == 0 && tasks.iter().all(|task| task.cause.code != Code::HostUnknown.name()) {
            return;
        }
        for remedy in tasks.iter_mut().map(|task| &mut task.cause.remedy) {
            if remedy.command.as_ref().is_some_and(|command| command.starts_with(rewrite)) {
                *remedy = Remedy::run(format!("{rewrite} --diff")).followed_by(
                    ", and make those edits, but not of what you have accepted or of hosts inside the gap",
                );
            }
        }
    }

    fn unconfirmed_catalogs(&self) -> Option<String> {
        let own = HashSet::<&str>::from_iter(self.own_catalogs.iter().map(|(_, name)| name.as_str()));
        let names = Vec::from_iter(self.unconfirmed_catalogs.iter().map(String::as_str).filter(|it| !own.contains(it)));
        (!names.is_empty())
            .then(|| format!("only --from or --cluster can tell whether these catalogs exist: {}", some_of(&names)))
    }

    /// Once all the entries have gone by.
    pub(super) fn assess(&self, mut tasks: Vec<Task>) -> Assessment {
        self.hold_rewrite_back(&mut tasks);
        let mut gaps = [self.errors.as_slice(), &self.not_listed].concat();
        if gaps.is_empty() && self.objects == 0 && self.not_rendered == 0 {
            gaps.push("there was no object to check".into());
        }
        gaps.extend(self.unconfirmed_catalogs());
        let is_refused = self.image_set.as_ref().is_some_and(|set| set.is_fatal);
        let readiness = match Readiness::of(&tasks, gaps.is_empty()) {
            _ if is_refused => Readiness::NotReady,
            Readiness::Ready if !self.clusters.iter().all(AuditedCluster::is_enforcing) => Readiness::ReadyToEnforce,
            other => other,
        };
        gaps.extend(is_refused.then(|| "oc-mirror would refuse the image set".into()));
        let mut caveats = Vec::new();
        if readiness == Readiness::NotReady && !self.has_failure && self.errors.is_empty() {
            caveats.push("None of this fails the exit status; see --fail-on.".into());
        }
        caveats.extend(self.only_namespace.as_ref().map(|name| format!("Only the namespace {name} was looked at.")));
        if !self.asks_mirror {
            caveats.push(MIRROR_UNCHECKED.into());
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
            _ if !self.asks_mirror => {
                Some(("To check the mirror too, inside the gap, run", self.again_with("--registry")?))
            }
            _ => {
                // Only an audit of the whole cluster, under the installed configuration, speaks for that.
                let is_whole = |flags: &RepeatedFlags| flags.settings.is_empty() && flags.scope.is_empty();
                let cluster = auditing.filter(|cluster| cluster.only_audited.is_empty() && is_whole(&cluster.flags))?;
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
