//! A field that holds the URL of a Git repository, of a chart repository, or of a download.

use super::companions::{Proposal, type_for};
use super::{credentials, misfit};
use crate::engine::kinds::{FieldDeclaration, Holds, Kind, Match};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::syntax::document::{Budget, Edit, Field, OverBudget};
use crate::syntax::reference::repo_url::{Form, RepoUrl, with_ssh_scheme};

pub fn propose(
    snapshot: &Snapshot,
    kind: &Kind,
    found: &Match<'_, '_>,
    budget: &mut Budget,
) -> Result<Proposal, OverBudget> {
    let url = found.value.text();
    let beside = &found.declared.beside;
    let traits = &found.declared.traits;
    let chart = found.beside(&beside.chart);
    let name = chart.as_ref().map_or("", Field::text);
    let version = found.text_beside(&beside.version);
    budget.spend(repositories::cost(snapshot, url) + Budget::TEXT_COPY * (name.len() + version.len()))?;
    let (reference, content, needs) = match found.declared.holds {
        Holds::Chart if name.is_empty() => (RefType::Chart, Content::AnyChart, Needs::Unknown),
        Holds::Chart => (RefType::Chart, Content::Chart(name), Needs::chart(name, &version)),
        Holds::Url => (RefType::Url, Content::Unknown, Needs::Reference),
        _ => (RefType::Git, Content::Git, Needs::Reference),
    };
    let verdict = repositories::decide(snapshot, url, content);
    if misfit::is_other_url(url, &verdict) {
        return Ok(misfit::finding(snapshot, &found.value).into());
    }
    let goes_in_chart = traits.registry_goes_in_chart && !name.is_empty() && moves_to_registry(url, &verdict);
    if let Some(chart) = chart.as_ref().filter(|_| goes_in_chart) {
        return Ok(registry_in_chart(found, chart, version, verdict));
    }
    let verdict = fitted_to_field(kind, found.declared, url, verdict);
    let renamed = chart.zip(verdict.new_chart_name()).map(|(chart, name)| Edit::replace(chart.pointer, name));
    let retyped = verdict.rewrite().and_then(|to| type_for(found, to));
    Ok(Proposal {
        companions: renamed.into_iter().chain(retyped).collect(),
        finding: Finding { needs, ..Finding::new(&found.value.pointer, reference, url, verdict) },
    })
}

fn moves_to_registry(url: &str, verdict: &Verdict) -> bool {
    let form = |text| RepoUrl::parse(text).map(|url| url.form);
    form(url) == Some(Form::Remote) && verdict.rewrite().and_then(form) == Some(Form::Bare)
}

/// Helm takes a chart in a registry as one URL, and then refuses a repository beside it.
fn registry_in_chart(found: &Match<'_, '_>, chart: &Field<'_>, version: String, verdict: Verdict) -> Proposal {
    let name = chart.text();
    let mut verdict = verdict.spelled(|registry| format!("oci://{registry}/{name}"));
    // A registry's credentials go under another key, in another form.
    if credentials::all(found).next().is_some() {
        let to = verdict.to.take().unwrap_or_default();
        let message = format!("its authSecret is for the old host; remove that and repo, and write chart: {to}");
        let verdict = verdict.left_alone(Code::CredentialsLeft).with_message(message);
        let finding = Finding::new(&found.value.pointer, RefType::Chart, found.value.text(), verdict);
        return Finding { needs: Needs::chart(name, &version), ..finding }.into();
    }
    let verdict = verdict.with_message("mapped by repositories to a registry, which goes here; repo is emptied".into());
    let needs = Needs::chart("", &version);
    Proposal {
        finding: Finding { needs, ..Finding::new(&chart.pointer, RefType::Chart, name, verdict) },
        companions: vec![Edit::replace(&found.value.pointer, "")],
    }
}

/// Spells a rewrite as the field needs it, or leaves the URL alone where the new one might not work there.
fn fitted_to_field(kind: &Kind, field: &FieldDeclaration, url: &str, mut verdict: Verdict) -> Verdict {
    let Some(from) = RepoUrl::parse(url).filter(|_| verdict.rewrite().is_some()) else { return verdict };
    let moves_to_registry = moves_to_registry(url, &verdict);
    let obstacle = match (field.holds, &field.registry_prefix) {
        _ if !from.query.is_empty() && !kind.traits.drops_query => {
            "its query may be needed, or may be a credential for the old host; write the mirror's URL by hand"
        }
        // Argo CD takes a bare host for a registry, and Helm wants oci://. Most clients need another field set too.
        (_, Some(prefix)) if moves_to_registry => return verdict.spelled(|to| format!("{prefix}{to}")),
        (Holds::Chart, _) if moves_to_registry && !kind.is_built_in => {
            "its mirror is an OCI registry; if a new URL is all that this kind needs for that, declare its registryPrefix"
        }
        _ if moves_to_registry => {
            // It could not be pasted.
            verdict.to = None;
            "its mirror is an OCI registry, which serves no such URL; map it to a web server in repositories"
        }
        // To a web server, a folder's final slash matters.
        (Holds::Url, _) if url.ends_with('/') => return verdict.spelled(|to| to + "/"),
        (Holds::Git, _) if url.contains("://") && !kind.traits.takes_short_ssh_urls => {
            return verdict.spelled(with_ssh_scheme);
        }
        _ => return verdict,
    };
    verdict.left_alone(Code::RepositoryLeft).with_message(obstacle.into())
}
