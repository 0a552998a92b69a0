//! A field that holds the URL of a Git repository, of a chart repository, or of a download.

use super::misfit;
use crate::document::{Budget, Edit, OverBudget};
use crate::kinds::{FieldDeclaration, Holds, Kind, Match};
use crate::model::codes::Code;
use crate::model::decision::Decision;
use crate::model::finding::{Finding, Needs, RefType};
use crate::model::verdict::Verdict;
use crate::reference::repo_url::{Form, RepoUrl};
use crate::resolve::Snapshot;
use crate::resolve::repositories::{self, Content};

pub fn decide(
    snapshot: &Snapshot,
    kind: &Kind,
    found: &Match<'_, '_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let (url, beside) = (found.value.text(), &found.declared.beside);
    let name = found.beside(&beside.chart).map_or("", |chart| chart.text());
    let version = found.text_beside(&beside.version);
    decision.budget.spend(repositories::cost(snapshot, url) + Budget::TEXT_COPY * (name.len() + version.len()))?;
    let (reference, content, needs) = match found.declared.holds {
        Holds::Chart if name.is_empty() => (RefType::Chart, Content::AnyChart, Needs::Unknown),
        Holds::Chart => (RefType::Chart, Content::Chart(name), Needs::Chart { name: name.into(), version }),
        Holds::Url => (RefType::Url, Content::Unknown, Needs::Reference),
        _ => (RefType::Git, Content::Git, Needs::Reference),
    };
    let verdict = repositories::decide(snapshot, url, content);
    if misfit::is_other_url(url, &verdict) {
        return decision.report(misfit::finding(snapshot, &found.value));
    }
    let verdict = fitted_to_field(kind, found.declared, url, verdict);
    if let (Some(renamed), Some(chart)) = (verdict.new_chart_name(), found.beside(&beside.chart)) {
        decision.edit([Edit::replace(chart.pointer, renamed).grouped_with(&found.value.pointer)])?;
    }
    decision.record_finding(Finding { needs, ..Finding::new(&found.value.pointer, reference, url, verdict) })
}

/// Spells a rewrite as the field needs it, or leaves the URL alone where the new one might not work there.
fn fitted_to_field(kind: &Kind, field: &FieldDeclaration, url: &str, verdict: Verdict) -> Verdict {
    let (Some(from), Some(to)) = (RepoUrl::parse(url), verdict.rewrite().and_then(RepoUrl::parse)) else {
        return verdict;
    };
    let moves_to_registry = from.form == Form::Remote && to.form == Form::Bare;
    let obstacle = match (field.holds, &field.registry_prefix) {
        _ if !from.query.is_empty() && !kind.traits.drops_query => {
            "its query may be needed, or may be a credential for the old host; write the mirror's URL by hand"
        }
        // Argo CD takes a bare host for a registry, and Helm wants oci://. Most clients need another field set too.
        (_, Some(prefix)) if moves_to_registry => return verdict.spelled(|to| format!("{prefix}{to}")),
        (Holds::Chart, _) if moves_to_registry => {
            "its mirror is an OCI registry; if a new URL is all that this kind needs for that, declare its registryPrefix"
        }
        _ if moves_to_registry => {
            "its mirror is an OCI registry, which serves no such URL; map it to a web server in repositories"
        }
        // To a web server, a folder's final slash matters.
        (Holds::Url, _) if url.ends_with('/') => return verdict.spelled(|to| to + "/"),
        _ => return verdict,
    };
    verdict.left_alone(Code::RepositoryLeft).with_message(obstacle.into())
}
