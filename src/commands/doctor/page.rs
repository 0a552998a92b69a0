//! The checks as a page.

use super::check::{Check, CheckStatus};
use crate::scan::report::page::{Line, OutcomeLabel, Page, Readiness};

const WORST_FIRST: [CheckStatus; 3] = [CheckStatus::Fail, CheckStatus::Warn, CheckStatus::Pass];

pub fn page(cluster: &str, checks: &[Check], totals: &str) -> Page {
    let with_status = |status| checks.iter().filter(move |check| check.status == status);
    let unchecked = || checks.iter().filter(|check| check.is_unchecked);
    let line = |check: &Check| Line {
        outcome: label(check.status),
        count: 1,
        cluster: cluster.into(),
        namespace: check.namespace.clone().unwrap_or_else(|| "cluster-wide".into()),
        subject: check.check.into(),
        place: String::new(),
        detail: check.message.clone(),
        remedy: check.remedy.clone(),
    };
    let blocking = with_status(CheckStatus::Fail).chain(unchecked());
    let with_manifest = checks.iter().filter(|check| !check.manifest.is_empty());
    Page {
        command: "doctor",
        readiness: Readiness::of(with_status(CheckStatus::Fail).next().is_some(), unchecked().next().is_none()),
        scope: vec![format!("{cluster}: {totals}")],
        blockers: blocking.map(|check| format!("{}: {}", check.check, check.message)).collect(),
        notes: Vec::new(),
        pastes: with_manifest.map(|check| (format!("To add, for {}", check.check), check.manifest.clone())).collect(),
        outcomes: WORST_FIRST.map(label).into(),
        lines: WORST_FIRST.into_iter().flat_map(with_status).map(line).collect(),
    }
}

fn label(status: CheckStatus) -> OutcomeLabel {
    match status {
        CheckStatus::Fail => OutcomeLabel { name: "fail", tone: "bad" },
        CheckStatus::Warn => OutcomeLabel { name: "warn", tone: "caution" },
        CheckStatus::Pass => OutcomeLabel { name: "pass", tone: "good" },
    }
}
