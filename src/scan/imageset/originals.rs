//! What a reference that already names the mirror stood for outside.

use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::backwards::{place_of, possible_sources};
use crate::engine::resolve::images::{self, Pull, Puller};
use crate::engine::resolve::repositories::{self, Content};
use crate::scan::report::Row;
use crate::syntax::document::text::strip_credentials;

/// A finding as it would be for the outside name.
pub struct Original {
    pub finding: Finding,
    /// A rule leads here from that name, but the reference may have had another.
    pub is_inferred: bool,
}

/// From the `mirrorgate.io/original` annotation, or else from the one rule that leads to this name.
pub fn original_of(snapshot: &Snapshot, row: &Row) -> Option<Original> {
    let finding = &row.finding;
    if !matches!(finding.verdict.code(), Code::Mirrored | Code::MirrorMoved) {
        return None;
    }
    let current = finding.verdict.to.as_deref().unwrap_or(finding.without_credentials());
    // Anyone who can write the object can write its annotation, so a name counts only if it is mapped to this one.
    let if_it_leads_here = |source: &str| {
        let verdict = decide(snapshot, finding, source)?;
        let is_same = verdict.to.as_deref().is_some_and(|to| place_of(to) == place_of(current));
        is_same.then(|| Finding {
            needs: finding.needs.clone(),
            ..Finding::new(&finding.path, finding.kind, source, verdict)
        })
    };
    if let Some(finding) = row.original.as_deref().and_then(|source| if_it_leads_here(&strip_credentials(source))) {
        return Some(Original { finding, is_inferred: false });
    }
    let sources = possible_sources(snapshot, current, finding.kind == RefType::Image);
    let mut findings = sources.filter_map(|source| if_it_leads_here(&source));
    findings.next().filter(|_| findings.next().is_none()).map(|finding| Original { finding, is_inferred: true })
}

fn decide(snapshot: &Snapshot, finding: &Finding, source: &str) -> Option<Verdict> {
    Some(match (&finding.needs, finding.kind) {
        (Needs::Chart { name, .. }, _) if !name.is_empty() => {
            repositories::decide(snapshot, source, Content::Chart(name))
        }
        (Needs::Chart { .. }, _) | (Needs::Reference, RefType::Git) => {
            repositories::decide(snapshot, source, Content::Git)
        }
        (Needs::Reference, RefType::Image) => images::decide(snapshot, source, Pull::new(Puller::Client, "")),
        (Needs::ImageAfter(prefix), _) => {
            images::decide(snapshot, source.trim_start_matches(prefix), Pull::new(Puller::Client, ""))
        }
        _ => return None,
    })
}
