//! Catalogs, images and URLs in Helm parameters and values.

use std::collections::{BTreeSet, HashMap};

use super::World;
use super::catalogs::{self, CatalogUse};
use super::codes::Code;
use super::decision::Decision;
use super::embedded::decide_within;
use super::facts::{DefaultCatalog, Family, MARKETPLACE, Version};
use super::finding::{RefType, Verdict};
use super::images::{self, Pull, Puller};
use super::reference::{ImageRef, is_unresolved};
use super::repo_url::RepoUrl;
use super::repositories::{self, Content};
use crate::document::{Field, Node};

pub struct Values<'a> {
    pub world: &'a World,
    /// Where the chart is installed.
    pub namespace: &'a str,
    pub is_this_cluster: bool,
    pub upgrade: Option<Version>,
    /// The stored object's values under catalog keys. By name without positions, since lists get reordered.
    stored: HashMap<String, Vec<String>>,
    /// The values that name a catalog's namespace, by the name of the map that holds them, then by key.
    catalog_namespaces: HashMap<String, HashMap<String, BTreeSet<String>>>,
}

/// Calls `visit` with the dotted name of each string in a list of parameters.
pub fn each_parameter(parameters: &Field<'_>, visit: &mut dyn FnMut(&str, Field<'_>)) {
    parameters.items().for_each(|parameter| visit(parameter.node["name"].text(), parameter.get("value")));
}

/// Calls `visit` with the name of each string in a tree, as in `.list[0].key`. A list's strings share its name.
pub fn each_value(name: &str, field: Field<'_>, visit: &mut dyn FnMut(&str, Field<'_>)) {
    match field.node {
        Node::Text(_) => visit(name, field),
        Node::List(_) => {
            for (index, item) in field.items().enumerate() {
                let position = if item.node.is_map() { format!("[{index}]") } else { String::new() };
                each_value(&[name, &position].concat(), item, visit);
            }
        }
        _ => field.entries().for_each(|(key, child)| each_value(&[name, ".", key].concat(), child, visit)),
    }
}

pub fn key_ends_in(key: &str, endings: &[&str]) -> bool {
    let key = key.as_bytes();
    endings.iter().any(|ending| key[key.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes()))
}

pub fn is_catalog_key(key: &str) -> bool {
    key_ends_in(key, &["source", "catalog"])
}

/// Calls `visit` with every value that a source's `helm` field sets.
fn each_helm_value(helm: &Field<'_>, visit: &mut dyn FnMut(&str, Field<'_>)) {
    each_parameter(&helm.get("parameters"), visit);
    each_value("", helm.get("valuesObject"), visit);
    decide_within(&helm.get("values"), |root, _| each_value("", root, visit));
}

/// The map's name, and the key in lower case and without separators. A parameter's name has no leading dot.
fn split_name(name: &str) -> (&str, String) {
    let (map, key) = name.rsplit_once('.').unwrap_or(("", name));
    (map.trim_start_matches('.'), key.replace(['_', '-'], "").to_ascii_lowercase())
}

fn without_positions(name: &str) -> String {
    name.split(['[', ']']).step_by(2).collect()
}

impl<'a> Values<'a> {
    pub fn new(world: &'a World, namespace: &'a str, is_this_cluster: bool, upgrade: Option<Version>) -> Values<'a> {
        let (stored, catalog_namespaces) = Default::default();
        Values { world, namespace, is_this_cluster, upgrade, stored, catalog_namespaces }
    }

    pub fn remember(&mut self, name: &str, field: &Field<'_>) {
        if is_catalog_key(name) {
            self.stored.entry(without_positions(name)).or_default().push(field.text().into());
        }
    }

    /// Takes the `helm` field of a stored source.
    pub fn remember_helm(&mut self, helm: &Field<'_>) {
        each_helm_value(helm, &mut |name, field| self.remember(name, &field));
    }

    /// Has to see all of a chart's values before one of them is decided.
    pub fn notice_namespace(&mut self, name: &str, field: &Field<'_>) {
        if !key_ends_in(name, &["namespace"]) || field.text().is_empty() || is_unresolved(field.text()) {
            return;
        }
        let (map, key) = split_name(name);
        if key.strip_suffix("namespace").is_some_and(is_catalog_key) {
            let by_key = self.catalog_namespaces.entry(map.into()).or_default();
            by_key.entry(key).or_default().insert(field.text().into());
        }
    }

    pub fn decide_helm(&mut self, helm: &Field<'_>, decision: &mut Decision) {
        self.catalog_namespaces.clear();
        each_helm_value(helm, &mut |name, field| self.notice_namespace(name, &field));
        each_parameter(&helm.get("parameters"), &mut |name, field| self.decide(name, field, decision));
        each_value("", helm.get("valuesObject"), &mut |name, field| self.decide(name, field, decision));
        let within = decide_within(&helm.get("values"), |root, inner| {
            each_value("", root, &mut |name, field| self.decide(name, field, inner));
        });
        decision.absorb(within.unwrap_or_default());
    }

    pub fn decide(&self, name: &str, field: Field<'_>, decision: &mut Decision) {
        let text = field.text();
        let found = (self.catalog(name, text).map(|verdict| (RefType::Catalog, verdict)))
            .or_else(|| self.image(name, text).map(|verdict| (RefType::Image, verdict)))
            .or_else(|| self.url(text).map(|verdict| (RefType::Url, verdict)));
        if let Some((kind, verdict)) = found {
            decision.settle(field, kind, verdict);
        }
    }

    fn catalog(&self, name: &str, text: &str) -> Option<Verdict> {
        if !is_catalog_key(name) {
            return None;
        }
        let stored = self
            .stored
            .get(&without_positions(name))
            .and_then(|values| values.iter().find(|value| *value == text).or(values.first()));
        let namespaces = self.namespaces_beside(name);
        let namespace = namespaces.iter().copied().find(|namespace| *namespace != MARKETPLACE).unwrap_or(MARKETPLACE);
        let stored = stored.map(|stored| (namespace, stored.as_str()));
        let asked =
            CatalogUse { namespace, stored, upgrade: self.upgrade, ..CatalogUse::new(Family::CatalogSource, text) };
        let facts = &self.world.facts;
        let is_mirrored = || facts.catalog(asked.family, MARKETPLACE, text).is_some_and(|own| own.mirrors.is_some());
        if DefaultCatalog::named(asked.family, text).is_none() && catalogs::outdated(facts, asked).is_none() {
            return is_mirrored().then(|| Verdict::new(Code::Mirrored));
        }
        if !self.is_this_cluster {
            return Some(Verdict::new(Code::CatalogElsewhere));
        }
        // Which value a chart takes for the namespace is only a guess, so a name never moves without it.
        let (verdict, new_namespace) = catalogs::decide(self.world, asked);
        Some(if namespaces.iter().all(|namespace| *namespace == new_namespace) {
            verdict
        } else {
            verdict.deferred(Code::CatalogNamespace)
        })
    }

    /// The namespace that goes with the catalog under `name`, as `sourceNamespace` does with `source`. There are several
    /// if a parameter and the values disagree.
    fn namespaces_beside(&self, name: &str) -> Vec<&str> {
        let (map, key) = split_name(name);
        let by_key = self.catalog_namespaces.get(map);
        let keys = [&(key + "namespace"), "sourcenamespace", "catalogsourcenamespace", "catalognamespace"];
        let namespaces = keys.into_iter().find_map(|key| by_key?.get(key));
        namespaces.map_or(vec![MARKETPLACE], |all| all.iter().map(String::as_str).collect())
    }

    fn image(&self, name: &str, text: &str) -> Option<Verdict> {
        // A logo such as `cdn.example/logo.png` parses as an image too.
        let is_full = |image: ImageRef<'_>| image.names_host && (!image.suffix.is_empty() || !is_picture(image.path()));
        (key_ends_in(name, &["image"]) && ImageRef::parse(text).is_ok_and(is_full))
            .then(|| images::decide(self.world, text, Pull::new(Puller::Node, self.namespace)))
    }

    /// Only what `repositories` or `previousMirrors` maps, or has mapped. `check` reports the rest.
    fn url(&self, text: &str) -> Option<Verdict> {
        RepoUrl::parse(text).filter(|url| url.query.is_empty())?;
        let (verdict, _) = repositories::decide(self.world, text, Content::Unknown);
        matches!(verdict.code, Code::RepositoryMapped | Code::MirrorMoved | Code::Mirrored).then_some(verdict)
    }
}

pub fn is_picture(path: &str) -> bool {
    key_ends_in(path, &[".png", ".jpg", ".jpeg", ".svg", ".gif", ".ico", ".webp"])
}
