//! The checks as tasks, for the terminal and for the page.

use std::io::{self, Write};

use anstyle::Style;

use super::check::{Check, CheckStatus};
use crate::commands::shared::output::write_manifest;
use crate::scan::report::RepeatedFlags;
use crate::scan::report::page::{Line, OutcomeLabel, Page, Paste};
use crate::scan::report::tasks::{Assessment, MIRROR_UNCHECKED, Readiness, TaskCause, Tasks, Weight};
use crate::scan::report::terminal::Terminal;

const WORST_FIRST: [CheckStatus; 3] = [CheckStatus::Fail, CheckStatus::Warn, CheckStatus::Pass];
/// Of each result, without `-v`. Its message names the first few already.
const FIRST_PLACES: usize = 0;

/// The checks of one cluster.
pub struct DoctorReport<'r> {
    pub checks: &'r [Check],
    /// The names of those that may be left unmade.
    pub accepted: &'r [String],
    pub flags: RepeatedFlags,
    pub own_command: Option<String>,
    pub is_verbose: bool,
}

impl DoctorReport<'_> {
    pub fn weight_of(&self, check: &Check) -> Weight {
        match check.status {
            CheckStatus::Fail => Weight::Fails,
            CheckStatus::Warn if check.is_unchecked && !self.accepted.iter().any(|name| name == check.check) => {
                Weight::NotLookedAt
            }
            CheckStatus::Warn => Weight::Remark,
            CheckStatus::Pass => Weight::Fine,
        }
    }

    pub fn count(&self, status: CheckStatus) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }

    fn totals(&self) -> String {
        let [fail, warn, pass] = WORST_FIRST.map(|status| self.count(status));
        format!("{pass} pass, {warn} warn, {fail} fail")
    }

    /// With the id of each check's task.
    fn assess(&self) -> (Assessment, Vec<usize>) {
        let mut tasks = Tasks::new(FIRST_PLACES);
        let add = |check: &Check| {
            let remedy = check.remedy.clone().with_flags(&self.flags);
            let label = label(check.status).name;
            let cause =
                TaskCause { weight: self.weight_of(check), label, text: String::new(), code: check.check, remedy };
            let affected = check.affected.iter().filter(|_| self.is_verbose);
            tasks.add(cause, [&check.message].into_iter().chain(affected).cloned().collect(), 1, String::new)
        };
        let ids = self.checks.iter().map(add).collect();
        let tasks = tasks.into_sorted();
        let readiness = Readiness::of(&tasks, true);
        let mut caveats = vec![MIRROR_UNCHECKED.to_owned()];
        if self.checks.iter().any(|check| check.is_unchecked && self.weight_of(check) == Weight::Remark) {
            caveats.push("Nor was what --accept-unchecked names.".into());
        }
        let again = self.own_command.clone().filter(|_| tasks.iter().any(|task| task.cause.weight.blocks()));
        let otherwise_next = again.map(|command| ("Mend that, and run", command));
        (Assessment { readiness, tasks, gaps: Vec::new(), caveats, otherwise_next }, ids)
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (assessment, ids) = self.assess();
        let mut terminal = Terminal::new(out);
        for task in assessment.tasks.iter().filter(|task| task.cause.weight != Weight::Fine) {
            terminal.task(task)?;
            for (check, _) in
                self.checks.iter().zip(&ids).filter(|(check, id)| !check.manifest.is_empty() && **id == task.id)
            {
                write_manifest(&check.manifest, terminal.out)?;
            }
        }
        for check in self.checks.iter().filter(|check| self.is_verbose && check.status == CheckStatus::Pass) {
            terminal.say(0, Style::new(), &format!("pass  {:23} {}", check.check, check.message))?;
        }
        let hint = if self.is_verbose { "" } else { " (-v lists every check and object)" };
        terminal.say(0, Style::new(), &(self.totals() + hint))?;
        terminal.verdict(&assessment)
    }

    pub fn page(&self, cluster: &str, root: Option<&str>) -> Page {
        let (assessment, ids) = self.assess();
        let line = |(check, task): (&Check, usize)| Line {
            outcome: label(check.status),
            task,
            count: 1,
            cluster: cluster.into(),
            namespace: check.namespace.clone().unwrap_or_else(|| "cluster-wide".into()),
            subject: check.check.into(),
            place: String::new(),
            found: check.message.clone(),
            new_value: None,
            notes: Vec::new(),
            affected: check.affected.clone(),
        };
        let paste = |check: &Check| Paste {
            heading: format!("To add, for {}", check.check),
            text: check.manifest.clone(),
            by_hand: Vec::new(),
        };
        let root = root.map(|root| format!("; mirror root {root}")).unwrap_or_default();
        Page {
            command: "doctor",
            assessment,
            scope: vec![format!("{cluster}: {}{root}", self.totals())],
            notes: Vec::new(),
            pastes: self.checks.iter().filter(|check| !check.manifest.is_empty()).map(paste).collect(),
            outcomes: WORST_FIRST.map(label).into(),
            lines: self.checks.iter().zip(ids).map(line).collect(),
        }
    }
}

fn label(status: CheckStatus) -> OutcomeLabel {
    match status {
        CheckStatus::Fail => OutcomeLabel { name: "fail", tone: "bad", meaning: "something does not work" },
        CheckStatus::Warn => {
            OutcomeLabel { name: "warn", tone: "caution", meaning: "it may not work, or could not be checked" }
        }
        CheckStatus::Pass => OutcomeLabel { name: "pass", tone: "good", meaning: "it was checked, and is right" },
    }
}
