//! What Helm and kustomize fetch while they render. No object names it, so the webhook never sees it.

use crate::checkout::kustomize::Remote;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::{Note, Verdict};
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::repositories::{self, Content};
use crate::syntax::reference::repo_url::{Form, RepoUrl};

const OUTSIDE: &str = "it is fetched during the render, which the webhook does not see; point it inside the gap";

pub fn chart(snapshot: &Snapshot, pointer: &str, url: &str, name: &str, version: &str) -> Finding {
    let mut verdict =
        repositories::decide(snapshot, url, if name.is_empty() { Content::AnyChart } else { Content::Chart(name) });
    let renamed = verdict.new_chart_name().map(|name| format!("on the mirror, the chart's name is {name}"));
    // Helm takes no registry without its scheme.
    verdict = verdict.spelled(|to| if is_bare(&to) { format!("oci://{to}") } else { to });
    verdict = never_rewritten(verdict, url);
    verdict.notes.extend(renamed.map(Note::NeedsMore));
    let needs = if name.is_empty() { Needs::Unknown } else { Needs::chart(name, version) };
    Finding { needs, ..Finding::new(pointer, RefType::Chart, url, verdict) }
}

/// The finding, and the entry to write in its place.
pub fn remote(snapshot: &Snapshot, pointer: &str, remote: &Remote<'_>) -> (Finding, Option<String>) {
    let (kind, content) = if remote.is_file { (RefType::Url, Content::Unknown) } else { (RefType::Git, Content::Git) };
    let mut verdict = never_rewritten(repositories::decide(snapshot, &remote.url, content), &remote.url);
    // A registry serves no files.
    verdict.to.take_if(|to| is_bare(to));
    let to_paste = verdict.to.as_deref().map(|mirror| remote.on(mirror));
    let finding = Finding::new(pointer, kind, &remote.url, verdict);
    let stripped = Some(finding.without_credentials().to_owned());
    (Finding { from: remote.shown(), stripped, ..finding }, to_paste)
}

/// For one that has not been rendered.
pub fn not_followed(finding: Finding) -> Finding {
    let what = if finding.kind == RefType::Chart { "this chart" } else { "it" };
    Finding {
        verdict: finding.verdict.with_note(format!("what {what} deploys was not looked at, which needs --render")),
        ..finding
    }
}

fn never_rewritten(verdict: Verdict, url: &str) -> Verdict {
    match verdict.code() {
        // A scheme such as `s3://` is for a plug-in, which fetches all the same.
        Code::RepositoryInvalid if url.contains("://") => Verdict::new(Code::OutsideUrl).with_message(OUTSIDE.into()),
        _ if verdict.rewrite().is_some() => verdict.left_alone(Code::OutsideUrl).with_message(OUTSIDE.into()),
        _ => verdict,
    }
}

fn is_bare(url: &str) -> bool {
    RepoUrl::parse(url).is_some_and(|url| url.form == Form::Bare)
}
