//! Decides one reference by checking the smallest object that holds it, so that the answer is the one that `check` gives.

use serde_json::{Value, json};

use crate::checkout::input::Object;
use crate::engine::decide::rules::pod;
use crate::engine::decide::subject::Writer;
use crate::engine::facts::ImageStreams;
use crate::engine::facts::{CATALOG_NAME_LABEL, DefaultCatalog, Family, MARKETPLACE};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::model::verdict::Verdict;
use crate::engine::resolve::Snapshot;
use crate::scan::Scan;
use crate::syntax::document::Node;
use crate::syntax::reference::image::ImageRef;
use crate::syntax::reference::repo_url::{Form, RepoUrl};

/// A reference, and what the user says of the place where it stands.
#[derive(Debug, Clone, Copy)]
pub struct Inquiry<'a> {
    pub reference: &'a str,
    /// `None` to tell it from the reference's form.
    pub kind: Option<RefType>,
    pub namespace: Option<&'a str>,
    pub chart: Option<&'a str>,
    pub runtime_class: Option<&'a str>,
}

pub fn explain(snapshot: &Snapshot, inquiry: Inquiry<'_>) -> Finding {
    let kind = inquiry.kind.unwrap_or_else(|| guess_type(snapshot, inquiry));
    let mut holder = holder(snapshot, inquiry, kind);
    holder["metadata"] = json!({"namespace": inquiry.namespace});
    let object = Object::alone(Node::from(&holder), Writer::OfFile);
    let mut findings = Scan::new(snapshot, &ImageStreams::default(), None).survey(&object).findings.into_iter();
    // In a kind that is turned off, `check` finds only what is unmistakably a reference.
    let (kind, verdict) =
        findings.next().map_or((kind, Verdict::new(Code::Exempt)), |found| (found.kind, found.verdict));
    Finding::new("", kind, inquiry.reference, verdict)
}

fn guess_type(snapshot: &Snapshot, inquiry: Inquiry<'_>) -> RefType {
    let text = inquiry.reference;
    let name = text.strip_prefix("openshift-marketplace/").unwrap_or(text);
    let is_default = |family| DefaultCatalog::named(family, name).is_some();
    let is_catalog = is_default(Family::CatalogSource)
        || is_default(Family::ClusterCatalog)
        || (["cs-", "cc-"].iter().any(|prefix| name.starts_with(prefix)) && !name.contains(['/', ':']))
        || snapshot.config.catalog_map.contains_key(text)
        || snapshot.facts.catalogs.iter().any(|catalog| catalog.name == name);
    match RepoUrl::parse(text) {
        _ if inquiry.chart.is_some() => RefType::Chart,
        _ if is_catalog => RefType::Catalog,
        _ if ImageRef::parse(text).is_ok() => RefType::Image,
        Some(url) if url.form == Form::Oci => RefType::Chart,
        Some(url) if url.form == Form::Remote && (url.path.is_empty() || url.host.contains("chart")) => RefType::Chart,
        Some(url) if url.form == Form::Remote => RefType::Git,
        _ => RefType::Image,
    }
}

/// A Pod, Subscription, ClusterExtension or Application with this one reference.
fn holder(snapshot: &Snapshot, inquiry: Inquiry<'_>, kind: RefType) -> Value {
    let text = inquiry.reference;
    let application = |source: Value| json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "spec": {"source": source}});
    match kind {
        RefType::Image => pod::running(text, inquiry.runtime_class),
        RefType::Catalog if is_cluster_catalog(snapshot, text) => json!({
            "apiVersion": "olm.operatorframework.io/v1", "kind": "ClusterExtension",
            "spec": {"source": {"catalog": {"selector": {"matchLabels": {CATALOG_NAME_LABEL: text}}}}},
        }),
        RefType::Catalog => {
            let (namespace, name) = text.split_once('/').unwrap_or((MARKETPLACE, text));
            let spec = json!({"source": name, "sourceNamespace": namespace});
            json!({"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription", "spec": spec})
        }
        // As in an ApplicationSet's template, whose chart is not known yet either.
        RefType::Chart => application(json!({"repoURL": text, "chart": inquiry.chart.unwrap_or("{{chart}}")})),
        RefType::Git | RefType::Url => application(json!({"repoURL": text})),
    }
}

fn is_cluster_catalog(snapshot: &Snapshot, name: &str) -> bool {
    let family = Family::ClusterCatalog;
    DefaultCatalog::named(family, name).is_some()
        || name.starts_with("cc-")
        || (snapshot.facts.catalog(family, family.namespace(), name).is_some()
            && snapshot.facts.catalog(Family::CatalogSource, MARKETPLACE, name).is_none())
}
