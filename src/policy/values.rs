//! Catalogs, images and URLs in Helm parameters and values.

use std::collections::HashMap;

use super::World;
use super::catalogs::{self, CatalogUse};
use super::codes::Code;
use super::decision::Decision;
use super::embedded::{self, decide_within};
use super::facts::{DefaultCatalog, Family, MARKETPLACE, Version};
use super::finding::{RefType, Verdict};
use super::images::{self, Pull, Puller};
use super::reference::ImageRef;
use super::repo_url::RepoUrl;
use super::repositories::{self, Content};
use crate::document::{Field, Node, yaml};

pub struct Values<'a> {
    pub world: &'a World,
    /// Where the chart is installed.
    pub namespace: &'a str,
    pub is_this_cluster: bool,
    pub upgrade: Option<Version>,
    /// The stored object's values under catalog keys. By name, since lists get reordered.
    pub stored: HashMap<String, Vec<String>>,
}

/// Calls `visit` with the dotted name of each string in a list of parameters.
pub fn each_parameter(parameters: &Field<'_>, visit: &mut dyn FnMut(&str, Field<'_>)) {
    parameters.items().for_each(|parameter| visit(parameter.node["name"].text(), parameter.get("value")));
}

/// Calls `visit` with the dotted name of each string in a tree. A list's items share the list's name.
pub fn each_value(name: &str, field: Field<'_>, visit: &mut dyn FnMut(&str, Field<'_>)) {
    match field.node {
        Node::Text(_) => visit(name, field),
        Node::List(_) => field.items().for_each(|item| each_value(name, item, visit)),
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

impl Values<'_> {
    pub fn remember(&mut self, name: &str, field: &Field<'_>) {
        if is_catalog_key(name) {
            self.stored.entry(name.into()).or_default().push(field.text().into());
        }
    }

    /// Takes the `helm` field of a stored source.
    pub fn remember_helm(&mut self, helm: &Field<'_>) {
        let mut remember = |name: &str, field: Field<'_>| self.remember(name, &field);
        each_parameter(&helm.get("parameters"), &mut remember);
        each_value("", helm.get("valuesObject"), &mut remember);
        let values = Some(helm.node["values"].text()).filter(|text| text.len() <= embedded::MAX_BYTES);
        if let Some(document) = yaml::load(values.unwrap_or_default()).documents.first() {
            each_value("", Field::root(&document.root), &mut remember);
        }
    }

    pub fn decide_helm(&self, helm: &Field<'_>, decision: &mut Decision) {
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
        let stored =
            self.stored.get(name).and_then(|values| values.iter().find(|value| *value == text).or(values.first()));
        let stored = stored.map(|stored| (MARKETPLACE, stored.as_str()));
        let asked = CatalogUse { stored, upgrade: self.upgrade, ..CatalogUse::new(Family::CatalogSource, text) };
        let facts = &self.world.facts;
        let is_mirrored = || facts.catalog(asked.family, MARKETPLACE, text).is_some_and(|own| own.mirrors.is_some());
        if DefaultCatalog::named(asked.family, text).is_none() && catalogs::outdated(facts, asked).is_none() {
            return is_mirrored().then(|| Verdict::new(Code::Mirrored));
        }
        Some(if self.is_this_cluster {
            catalogs::decide(self.world, asked).0
        } else {
            Verdict::new(Code::CatalogElsewhere)
        })
    }

    fn image(&self, name: &str, text: &str) -> Option<Verdict> {
        // A logo such as `cdn.example/logo.png` parses as an image too.
        let is_full = |image: ImageRef<'_>| image.names_host && (!image.suffix.is_empty() || !is_picture(image.path()));
        (key_ends_in(name, &["image"]) && ImageRef::parse(text).is_ok_and(is_full))
            .then(|| images::decide(self.world, text, Pull::new(Puller::Node, self.namespace)))
    }

    /// Only what `repositories` maps, or has mapped. `check` reports the rest.
    fn url(&self, text: &str) -> Option<Verdict> {
        RepoUrl::parse(text).filter(|url| url.query.is_empty())?;
        let (verdict, _) = repositories::decide(self.world, text, Content::Unknown);
        matches!(verdict.code, Code::RepositoryMapped | Code::Mirrored).then_some(verdict)
    }
}

pub fn is_picture(path: &str) -> bool {
    key_ends_in(path, &[".png", ".jpg", ".jpeg", ".svg", ".gif", ".ico", ".webp"])
}
