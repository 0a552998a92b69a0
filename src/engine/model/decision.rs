//! All that is decided about one object.

use serde_json::Value;

use super::codes::Code;
use super::finding::{Finding, RefType};
use super::mode::Mode;
use super::outcome::Outcome;
use super::verdict::Verdict;
use crate::syntax::document::{Budget, Edit, Field, OverBudget, Shifts};

/// A finding for each reference, and the edits that carry out the rewrites among them.
///
/// The rules fill it in, and pay from its budget for whatever they add.
#[derive(Debug, Default)]
pub struct Decision {
    /// `None` if mirrorgate is turned off for this object.
    pub mode: Option<Mode>,
    pub findings: Vec<Finding>,
    /// Edits of references. An edit's group is the `path` of its finding.
    pub edits: Vec<Edit>,
    /// Annotations and pull secrets, which only the webhook adds.
    pub extras: Vec<Edit>,
    /// Items of lists that the edits turn into copies, and mirrors whose source has left an AppProject.
    /// A patch removes them after all else; `rewrite` does not.
    pub removals: Vec<Edit>,
    pub budget: Budget,
}

impl Decision {
    pub fn within(budget: Budget) -> Decision {
        Decision { budget, ..Decision::default() }
    }

    /// Adds the finding on a string field, and its edit if it is a rewrite.
    pub fn record(&mut self, field: Field<'_>, kind: RefType, verdict: Verdict) -> Result<(), OverBudget> {
        let from = field.text();
        self.record_finding(Finding::new(field.pointer, kind, from, verdict))
    }

    /// As `record`, for a finding that is already tied to its field.
    pub fn record_finding(&mut self, finding: Finding) -> Result<(), OverBudget> {
        self.edit(finding.verdict.rewrite().map(|to| Edit::replace(&finding.path, to)))?;
        self.report(finding)
    }

    /// Adds a finding, and no edit.
    pub fn report(&mut self, finding: Finding) -> Result<(), OverBudget> {
        self.budget.spend(finding.cost())?;
        self.findings.push(finding);
        Ok(())
    }

    pub fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<(), OverBudget> {
        edits.into_iter().try_for_each(|edit| self.budget.spend_on_edit(self.edits.push_mut(edit)))
    }

    pub fn absorb(&mut self, other: Decision) {
        self.findings.extend(other.findings);
        self.edits.extend(other.edits);
    }

    /// Takes a step of `Verdict` with each finding, whose path and type it is told. The edits stay.
    pub fn revise(&mut self, mut step: impl FnMut(Verdict, &str, RefType) -> Verdict) {
        let findings = std::mem::take(&mut self.findings).into_iter();
        let revised =
            findings.map(|finding| Finding { verdict: step(finding.verdict, &finding.path, finding.kind), ..finding });
        self.findings = revised.collect();
    }

    /// Withdraws every edit, and takes a step with each verdict that asked for one.
    pub fn withdraw(&mut self, mut step: impl FnMut(Verdict) -> Verdict) {
        self.edits.clear();
        self.revise(|verdict, _, _| if verdict.outcome() == Outcome::Rewritten { step(verdict) } else { verdict });
    }

    pub fn is_over_budget(&self) -> bool {
        self.findings.first().is_some_and(|finding| finding.verdict.code() == Code::OverBudget)
    }

    pub fn with_outcome(&self, outcome: Outcome) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.verdict.outcome() == outcome)
    }

    /// Whether an object that should have got this patch holds something else where a reference was changed.
    pub fn is_undone_in(&self, object: &Value) -> bool {
        let shifts = Shifts::after(&self.removals);
        self.edits
            .iter()
            .any(|edit| shifts.new_pointer(&edit.pointer).is_some_and(|now| edit.is_undone_at(&now, object)))
    }

    pub fn patch(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().chain(&self.extras).chain(&self.removals)
    }
}
