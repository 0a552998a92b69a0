//! OLM Subscriptions.

use super::pattern;
use crate::document::{Edit, Field, Node};
use crate::policy::World;
use crate::policy::catalogs::{self, CatalogUse};
use crate::policy::codes::Code;
use crate::policy::decision::{Decision, Subject};
use crate::policy::facts::{Family, MARKETPLACE, Version};
use crate::policy::finding::{Finding, Needs, RefType, Verdict, Wanted};
use crate::policy::reference::is_unresolved;

pub fn decide(world: &World, subject: &Subject<'_>, decision: &mut Decision) {
    let stored = subject.stored.map(|stored| &stored["spec"]);
    decide_spec(world, &subject.object.get("spec"), stored, subject.upgrade, decision);
    if pattern::is_managed(world, subject) {
        decision.withdraw(|finding| {
            let to = finding.verdict.to.as_deref().unwrap_or_default();
            let code = if finding.verdict.must_change { Code::CatalogDisabled } else { Code::OwnerCompares };
            Verdict::to(code, to.into()).saying(format!(
                "patterns-operator stalls if its Subscription is rewritten; set gitops.catalogSource to {to} \
                 in the ConfigMap {}",
                pattern::CONFIG_MAP
            ))
        });
        for verdict in decision.findings.iter_mut().map(|finding| &mut finding.verdict) {
            if verdict.to.is_none() && verdict.code == Code::CatalogDisabled {
                verdict.message += ". patterns-operator takes this catalog from gitops.catalogSource in its ConfigMap";
            }
        }
    }
}

pub fn wanted(spec: &Node<'_>) -> Wanted {
    let text = |key: &str| spec[key].scalar().into_owned();
    Wanted { package: text("name"), channel: text("channel"), starting_csv: text("startingCSV") }
}

/// For anything shaped like a Subscription's spec.
pub fn decide_spec(
    world: &World,
    spec: &Field<'_>,
    stored: Option<&Node<'_>>,
    upgrade: Option<Version>,
    decision: &mut Decision,
) {
    let (source, source_namespace) = (spec.get("source"), spec.get("sourceNamespace"));
    if source.text().is_empty() {
        return;
    }
    if is_unresolved(source.text()) {
        decision.settle(source, RefType::Catalog, Verdict::new(Code::Unresolved));
        return;
    }
    let wanted = wanted(spec.node);
    let asked = CatalogUse {
        family: Family::CatalogSource,
        namespace: source_namespace.node.as_str().unwrap_or(MARKETPLACE),
        name: source.text(),
        stored: stored.map(|spec| (spec["sourceNamespace"].as_str().unwrap_or(MARKETPLACE), spec["source"].text())),
        wanted: Some(&wanted),
        upgrade,
    };
    let (verdict, namespace) = catalogs::decide(world, asked);
    if let Some(to) = verdict.rewrite() {
        decision.edits.extend((to != source.text()).then(|| Edit::replace(&source.pointer, to)));
        if namespace != source_namespace.text() {
            decision.edits.push(Edit::add(&source_namespace.pointer, namespace).grouped_with(&source.pointer));
        }
    }
    let finding = Finding::new(&source.pointer, RefType::Catalog, source.text(), verdict);
    decision.findings.push(Finding { needs: Needs::Package(wanted), ..finding });
}
