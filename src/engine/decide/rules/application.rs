//! Argo CD Applications.

use std::collections::HashSet;

use crate::engine::decide::subject::Subject;
use crate::engine::decide::values::{Values, ValuesOwner};
use crate::engine::facts::project::Project;
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::verdict::{Note, Verdict};
use crate::engine::resolve::repositories::{self, Content};
use crate::engine::resolve::{Snapshot, projects};
use crate::syntax::document::text::redact;
use crate::syntax::document::{Budget, Edit, Field, Node, OverBudget};
use crate::syntax::reference::image::{split_image, split_pin};

/// Looking into a source takes as long as reading this many values, even if it is empty.
const VALUES_FOR_SOURCE: usize = 2;

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let application = subject.object.node;
    if subject.stored.is_some_and(|stored| is_status_write(application, stored)) {
        return Ok(());
    }
    let destination = &application["spec"]["destination"];
    let is_this_cluster = subject.set_deploys_here.unwrap_or_else(|| is_this_cluster(destination));
    let mut values =
        Values::new(snapshot, ValuesOwner::of_object(subject), destination["namespace"].text(), is_this_cluster);
    for source in subject.stored.into_iter().flat_map(|stored| sources(&Field::root(stored))) {
        decision.budget.spend_on_values(VALUES_FOR_SOURCE)?;
        values.remember_helm(&source.get("helm"), &mut decision.budget)?;
    }
    let mut project = ProjectCheck::new(snapshot, subject, &mut decision.budget)?;
    for source in sources(&subject.object) {
        decision.budget.spend_on_values(VALUES_FOR_SOURCE)?;
        decide_repository(snapshot, &values, &mut project, &source, decision)?;
        values.decide_helm(&source.get("helm"), decision)?;
        decide_kustomize_images(snapshot, &values, &source.at("/kustomize/images"), decision)?;
    }
    Ok(())
}

pub fn sources<'a>(application: &Field<'a>) -> Vec<Field<'a>> {
    let single =
        ["/spec/source", "/spec/sourceHydrator/drySource", "/spec/sourceHydrator/syncSource", "/operation/sync/source"];
    let lists = ["/spec/sources", "/operation/sync/sources"].into_iter().flat_map(|list| application.at(list).items());
    single.into_iter().map(|at| application.at(at)).chain(lists).filter(|source| source.node.is_map()).collect()
}

/// Applications have no status subresource. The webhook's match condition makes the same test.
fn is_status_write(new: &Node<'_>, old: &Node<'_>) -> bool {
    new["status"] != old["status"]
        && new["spec"] == old["spec"]
        && (new["operation"].is_null() || new["operation"] == old["operation"])
}

/// The keys of a destination that say which cluster it is.
pub(super) const CLUSTER_KEYS: [&str; 2] = ["name", "server"];

fn is_this_cluster(destination: &Node<'_>) -> bool {
    CLUSTER_KEYS.iter().all(|key| names_this_cluster(destination[*key].text()))
}

/// Takes a cluster's name or its server.
pub(super) fn names_this_cluster(text: &str) -> bool {
    let plain = text.trim_end_matches('/').trim_end_matches(":443").trim_end_matches(".cluster.local");
    matches!(plain, "" | "in-cluster" | "https://kubernetes.default.svc")
}

/// Argo CD ignores `chart` beside an `oci://` URL.
pub fn content_of<'c>(url: &str, chart: &'c str) -> Content<'c> {
    if chart.is_empty() || url.starts_with("oci://") { Content::Git } else { Content::Chart(chart) }
}

fn decide_repository(
    snapshot: &Snapshot,
    values: &Values<'_>,
    project: &mut ProjectCheck<'_>,
    source: &Field<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let url = source.get("repoURL");
    let chart = source.get("chart");
    if url.text().is_empty() {
        return Ok(());
    }
    let is_native_oci = url.text().starts_with("oci://");
    let content = content_of(url.text(), chart.text());
    let name = if let Content::Chart(name) = content { name } else { "" };
    decision.budget.spend(repositories::cost(snapshot, url.text()) + repositories::cost(snapshot, name))?;
    let mut verdict = values.repository(url.text(), content, &mut decision.budget)?;
    if let Some(to) = verdict.rewrite() {
        let unrecognised = projects::needs_oci_secret(to).then(|| {
            format!("Argo CD does not recognise {to} as OCI; add a repository Secret with enableOCI: \"true\"")
        });
        let refusal = project.refusal(to, &mut decision.budget)?;
        verdict.notes.extend(refusal.into_iter().chain(unrecognised).map(Note::Other));
    }
    decision
        .edit(verdict.new_chart_name().map(|name| Edit::replace(&chart.pointer, name).grouped_with(&url.pointer)))?;
    if name.is_empty() && !is_native_oci {
        return decision.record(url, RefType::Git, verdict);
    }
    let needs = Needs::chart(name, &source.node["targetRevision"].scalar());
    decision.record_finding(Finding { needs, ..Finding::new(&url.pointer, RefType::Chart, url.text(), verdict) })
}

/// Asks the Application's project about each mirror. The project may be someone else's, so it gets only a share of the
/// budget, and can never keep the Application from being rewritten.
struct ProjectCheck<'w> {
    project: Option<&'w Project>,
    share: Budget,
}

impl<'w> ProjectCheck<'w> {
    fn new(snapshot: &'w Snapshot, subject: &Subject<'_>, budget: &mut Budget) -> Result<ProjectCheck<'w>, OverBudget> {
        let namespace = subject.namespace;
        let name = subject.object.node["spec"]["project"].text();
        let mut check = ProjectCheck { project: None, share: Budget::of_values(Budget::REVIEW.values() / 10) };
        if check.can_pay(projects::cost_of_finding(&snapshot.facts, namespace, name), budget)? {
            check.project = projects::find(&snapshot.facts, namespace, name);
        }
        Ok(check)
    }

    fn can_pay(&mut self, cost: usize, budget: &mut Budget) -> Result<bool, OverBudget> {
        if self.share.spend(cost).is_ok() { budget.spend(cost).map(|()| true) } else { Ok(false) }
    }

    fn refusal(&mut self, to: &str, budget: &mut Budget) -> Result<Option<String>, OverBudget> {
        let Some(project) = self.project else { return Ok(None) };
        let name = &project.name;
        Ok(match self.can_pay(project.cost_of_asking(to), budget)? {
            true if project.permits(to) => None,
            true => Some(format!("the AppProject {name} does not permit {}; add it to sourceRepos", redact(to))),
            false => {
                Some(format!("the AppProject {name} has too many patterns to try; see that it permits the mirror"))
            }
        })
    }
}

/// An entry is `name:tag` or `name=new:tag`. The name on the left has to keep matching the manifests.
fn decide_kustomize_images(
    snapshot: &Snapshot,
    values: &Values<'_>,
    entries: &Field<'_>,
    decision: &mut Decision,
) -> Result<(), OverBudget> {
    let matched_names: HashSet<&str> = entries.node.strings().map(|entry| split_pin(entry).0).collect();
    for entry in entries.items().filter(|entry| entry.node.as_str().is_some()) {
        let (matched, image) = split_pin(entry.text());
        // `*` keeps the name that the kustomization gives, which cannot be seen from here.
        if image.starts_with('*') {
            let code = if snapshot.knows_a_mirror() { Code::KustomizeTagOnly } else { Code::ImageNoMirror };
            decision.record(entry, RefType::Image, Verdict::new(code))?;
            continue;
        }
        let mut verdict = values.image(image);
        let is_matched_again = |result: &str| name_in(result) != matched && matched_names.contains(name_in(result));
        if is_matched_again(image) || verdict.to.as_deref().is_some_and(is_matched_again) {
            verdict = verdict.rewrite_left_alone(Code::KustomizeChained);
        }
        decision.record(entry, RefType::Image, verdict.spelled(|to| format!("{matched}={to}")))?;
    }
    Ok(())
}

fn name_in(image: &str) -> &str {
    split_image(image).0
}
