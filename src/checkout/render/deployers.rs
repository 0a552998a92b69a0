//! Finds the deployers in a text: the objects that make a controller render something else.

use serde_json::Value;

use super::data;
use super::output::{Part, Site};
use crate::checkout::input::{LineGuesser, objects_in};
use crate::engine::model::object::{group_of, name_of, qualified};
use crate::syntax::document::fingerprint::Fingerprint;
use crate::syntax::document::yaml::{Document, Stream};
use crate::syntax::document::{Lenient, Node, map_in};

/// What an object does in a render, which follows from its kind.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Application,
    ApplicationSet,
    Pattern,
    FluxKustomization,
    HelmRelease,
    /// It deploys something, in a way that is not followed.
    Unfollowed,
    /// An ACM policy or the like, which may hold a deployer.
    Wrapper,
    /// A Flux object may name it.
    NamedByFlux,
}

const DEPLOYERS: [(&str, &str, Role); 19] = [
    ("argoproj.io", "Application", Role::Application),
    ("argoproj.io", "ApplicationSet", Role::ApplicationSet),
    ("gitops.hybrid-cloud-patterns.io", "Pattern", Role::Pattern),
    ("kustomize.toolkit.fluxcd.io", "Kustomization", Role::FluxKustomization),
    ("helm.toolkit.fluxcd.io", "HelmRelease", Role::HelmRelease),
    ("fluxcd.controlplane.io", "FluxInstance", Role::Unfollowed),
    ("fluxcd.controlplane.io", "ResourceSet", Role::Unfollowed),
    ("helm.cattle.io", "HelmChart", Role::Unfollowed),
    ("fleet.cattle.io", "GitRepo", Role::Unfollowed),
    ("apps.open-cluster-management.io", "Subscription", Role::Unfollowed),
    ("apps.open-cluster-management.io", "HelmRelease", Role::Unfollowed),
    ("helm.crossplane.io", "Release", Role::Unfollowed),
    ("policy.open-cluster-management.io", "Policy", Role::Wrapper),
    ("policy.open-cluster-management.io", "ConfigurationPolicy", Role::Wrapper),
    ("work.open-cluster-management.io", "ManifestWork", Role::Wrapper),
    ("work.open-cluster-management.io", "ManifestWorkReplicaSet", Role::Wrapper),
    ("hive.openshift.io", "SyncSet", Role::Wrapper),
    ("hive.openshift.io", "SelectorSyncSet", Role::Wrapper),
    ("template.openshift.io", "Template", Role::Wrapper),
];
/// The lists in wrappers, each with the pointer from an entry to its object.
const WRAPPED: [(&str, &str); 6] = [
    ("/spec/policy-templates", "/objectDefinition"),
    ("/spec/object-templates", "/objectDefinition"),
    ("/spec/workload/manifests", ""),
    ("/spec/manifestWorkTemplate/workload/manifests", ""),
    ("/spec/resources", ""),
    ("/objects", ""),
];
const FLUX_SOURCES: [&str; 2] = ["source.toolkit.fluxcd.io", "source.extensions.fluxcd.io"];

/// Saves parsing most texts.
pub fn may_hold_deployer(text: &str) -> bool {
    DEPLOYERS.iter().any(|(group, kind, role)| *role != Role::Wrapper && text.contains(group) && text.contains(kind))
}

pub fn may_hold_named(text: &str) -> bool {
    ["ConfigMap", "Secret"].iter().chain(&FLUX_SOURCES).any(|word| text.contains(word))
}

fn role_of(object: &Node<'_>) -> Option<Role> {
    let group = group_of(object);
    let kind = object["kind"].text();
    let is_named = FLUX_SOURCES.contains(&group) || (group.is_empty() && matches!(kind, "ConfigMap" | "Secret"));
    let deployer = DEPLOYERS.iter().find(|known| (known.0, known.1) == (group, kind));
    deployer.map(|(.., role)| *role).or(is_named.then_some(Role::NamedByFlux))
}

/// An object that has such a role.
#[derive(Debug)]
pub struct FoundObject {
    pub role: Role,
    /// Its namespace is filled in, where that is known.
    pub object: Value,
    /// Its line is that of the object, and its pointer leads there from a wrapper.
    pub site: Site,
    pub is_wrapped: bool,
}

/// A deployer's title, and fingerprints of its spec and of what it names. Two with the same deploy the same.
pub type DeployerIdentity = (String, Fingerprint, Fingerprint);

impl FoundObject {
    pub fn title(&self) -> String {
        let metadata = &self.object["metadata"];
        format!("{} {}", self.object["kind"].text(), qualified(metadata["namespace"].text(), metadata["name"].text()))
    }

    pub fn is_flux(&self) -> bool {
        matches!(self.role, Role::FluxKustomization | Role::HelmRelease)
    }

    /// Whether its wrapper's controller has something to fill in. An ApplicationSet has braces of its own.
    pub fn has_placeholders(&self) -> bool {
        let is_one = |text: &&str| text.contains("${") || (text.contains("{{") && self.role != Role::ApplicationSet);
        self.is_wrapped && data::strings(&self.object).iter().any(is_one)
    }
}

/// The objects whose role is wanted. A text that does not parse has none, and is reported when it is checked.
pub fn find(part: &Part, default_namespace: &str, is_wanted: impl Fn(Role) -> bool) -> Vec<FoundObject> {
    let mut all = Vec::new();
    let mut guesser = LineGuesser::default();
    for document in Stream::as_kubectl(&part.text) {
        for outer in objects_in(0, &document) {
            let namespace = outer.namespace().unwrap_or(default_namespace);
            for (role, pointer) in within(&outer.node, "").into_iter().filter(|(role, _)| is_wanted(*role)) {
                let in_document = [outer.pointer.as_str(), &pointer].concat();
                let place = part.file.as_ref().filter(|_| role != Role::NamedByFlux).map(|file| {
                    if part.is_verbatim {
                        (file.name.clone(), document.line_of(&format!("{in_document}/kind")))
                    } else {
                        (file.name.clone(), guesser.line_of_object(&file.path, &outer.node))
                    }
                });
                let object = completed(&document, &in_document, outer.node.at(&pointer), namespace);
                let kind = outer.node["kind"].text().into();
                let name = name_of(&outer.node).into();
                let is_wrapped = !pointer.is_empty();
                let site = Site { kind, namespace: namespace.into(), name, pointer, place };
                all.push(FoundObject { role, object, site, is_wrapped });
            }
        }
    }
    all
}

/// The role and the pointer of the object itself or, for a wrapper, of those in it.
fn within(object: &Node<'_>, pointer: &str) -> Vec<(Role, String)> {
    match role_of(object) {
        None => Vec::new(),
        Some(Role::Wrapper) => {
            let in_text = may_hold_deployer(object["spec"]["object-templates-raw"].text());
            let mut all = Vec::from_iter(in_text.then(|| (Role::Unfollowed, pointer.into())));
            for (list, key) in WRAPPED {
                for (index, item) in object.at(list).items().iter().enumerate() {
                    if !item["complianceType"].text().eq_ignore_ascii_case("mustnothave") {
                        all.extend(within(item.at(key), &format!("{pointer}{list}/{index}{key}")));
                    }
                }
            }
            all
        }
        Some(role) => vec![(role, pointer.into())],
    }
}

/// The object at `pointer`, with a namespace, and with the kind that the item of a list may lack.
fn completed(document: &Document<'_>, pointer: &str, object: &Node<'_>, default_namespace: &str) -> Value {
    let mut value = document.value_at(pointer);
    map_in(&mut value).extend(["apiVersion", "kind"].map(|key| (key.into(), object[key].to_value())));
    let namespace = value["metadata"]["namespace"].text_or(default_namespace).to_owned();
    map_in(&mut value["metadata"]).insert("namespace".into(), namespace.into());
    value
}
