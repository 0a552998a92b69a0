//! A field that holds the URL of a Git repository, of a chart repository, or of a download.

use crate::document::{Edit, OverBudget};
use crate::kinds::{Holds, Match};
use crate::model::codes::Code;
use crate::model::decision::Decision;
use crate::model::finding::{Finding, Needs, RefType};
use crate::model::verdict::Verdict;
use crate::reference::repo_url::{Form, RepoUrl};
use crate::resolve::Snapshot;
use crate::resolve::repositories::{self, Content};

pub fn decide(snapshot: &Snapshot, found: &Match<'_, '_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let url = found.value.text();
    decision.budget.spend(repositories::cost(snapshot, url))?;
    match found.declared.holds {
        Holds::Chart => decide_charts(snapshot, found, decision),
        Holds::Url => decision.record(found.value.clone(), RefType::Url, decide_download(snapshot, url)),
        _ => decision.record(found.value.clone(), RefType::Git, repositories::decide(snapshot, url, Content::Git)),
    }
}

fn decide_charts(snapshot: &Snapshot, found: &Match<'_, '_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let (url, beside) = (found.value.text(), &found.declared.beside);
    let (name, version) = (found.text_beside(&beside.chart), found.text_beside(&beside.version));
    decision.budget.spend(repositories::cost(snapshot, &name) + repositories::cost(snapshot, &version))?;
    let mut verdict =
        repositories::decide(snapshot, url, if name.is_empty() { Content::AnyChart } else { Content::Chart(&name) });
    if moves_to_registry(url, &verdict) {
        // Argo CD takes a bare host for a registry, and Helm wants oci://. Most clients need another field set too.
        verdict = match &found.declared.registry_prefix {
            Some(prefix) => verdict.spelled(|to| format!("{prefix}{to}")),
            None => {
                let message = "its mirror is an OCI registry; if this field can name one, declare its registryPrefix";
                verdict.left_alone(Code::OutsideUrl).with_message(message.into())
            }
        };
    }
    if let (Some(renamed), Some(chart)) = (verdict.new_chart_name(), found.beside(&beside.chart)) {
        decision.edit([Edit::replace(chart.pointer, renamed).grouped_with(&found.value.pointer)])?;
    }
    // With no chart's name, there is nothing to look for in an image set or a registry.
    let needs = if name.is_empty() { Needs::Reference } else { Needs::Chart { name, version } };
    decision.record_finding(Finding { needs, ..Finding::new(&found.value.pointer, RefType::Chart, url, verdict) })
}

fn decide_download(snapshot: &Snapshot, url: &str) -> Verdict {
    let verdict = repositories::decide(snapshot, url, Content::Unknown);
    let obstacle = if moves_to_registry(url, &verdict) {
        "its mirror is an OCI registry, which serves no such URL; map it to a web server in repositories"
    } else if verdict.rewrite().is_some() && RepoUrl::parse(url).is_some_and(|url| !url.query.is_empty()) {
        "its query may be needed, or may be a credential for the old host; write the mirror's URL by hand"
    } else {
        // To a web server, a folder's final slash matters.
        return verdict.spelled(|to| if url.ends_with('/') { to + "/" } else { to });
    };
    verdict.left_alone(Code::OutsideUrl).with_message(obstacle.into())
}

fn moves_to_registry(url: &str, verdict: &Verdict) -> bool {
    let form = |text: &str| RepoUrl::parse(text).map(|url| url.form);
    verdict.rewrite().is_some_and(|to| form(url) == Some(Form::Remote) && form(to) == Some(Form::Bare))
}
