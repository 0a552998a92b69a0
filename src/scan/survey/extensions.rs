//! A ClusterExtension that does not name its catalog. There is nothing to rewrite, but its package has to be mirrored.

use crate::engine::decide::fields::selector::wanted_beside;
use crate::engine::decide::subject::Subject;
use crate::engine::kinds::{Holds, Match};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, Needs, RefType, WantedPackage};
use crate::engine::model::verdict::Verdict;

/// `decision` is the webhook's.
pub fn unnamed_catalog(subject: &Subject<'_>, decision: &Decision) -> Option<Finding> {
    let declared = subject.kind.declared.fields.iter().find(|field| field.holds == Holds::CatalogSelector)?;
    let parent = subject.object.at("/spec/source/catalog");
    let package = parent.get("packageName");
    let names_catalog = decision.findings.iter().any(|finding| matches!(finding.needs, Needs::Package(_)));
    if names_catalog || package.text().is_empty() || decision.mode.is_none() {
        return None;
    }
    let found = Match { declared, value: parent.get("selector"), parent, object: subject.object.clone() };
    let needs = Needs::Package(Box::new(WantedPackage { is_from_any_catalog: true, ..wanted_beside(&found) }));
    let message = "no catalog is named, so OLM looks for this package in those that the cluster has";
    let verdict = Verdict::new(Code::CatalogOther).with_message(message.into());
    Some(Finding { needs, ..Finding::new(&package.pointer, RefType::Catalog, package.text(), verdict) })
}
