//! Tells an entry from all others, in this set and in the next.

use super::entries::{CatalogEntry, EntryId, Mirror};
use crate::syntax::document::{Lenient, map_in};

/// An image that has got another `targetRepo`, or a package that has got another channel, is still the same entry.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum EntryKey {
    Catalog([String; 3]),
    Package([String; 3], String),
    /// Its name and its `targetTag`.
    Image(String, String),
    Repository(String),
    /// The name of its repository, its own, and its version.
    Chart([String; 3]),
    Release(String),
}

impl CatalogEntry {
    pub(super) fn identity(&self) -> [String; 3] {
        [&self.catalog, &self.target_catalog, &self.target_tag].map(String::clone)
    }
}

impl Mirror {
    pub fn keys(&self) -> Vec<(EntryId, EntryKey)> {
        let mut keys = Vec::new();
        for (index, channel) in self.platform["channels"].items().iter().enumerate() {
            keys.push((EntryId::Release(index), EntryKey::Release(channel["name"].scalar())));
        }
        for (outer, catalog) in self.operators.iter().enumerate() {
            keys.push((EntryId::Catalog(outer), EntryKey::Catalog(catalog.identity())));
            for (inner, package) in catalog.packages.iter().enumerate() {
                keys.push((
                    EntryId::Package(outer, inner),
                    EntryKey::Package(catalog.identity(), package.name.clone()),
                ));
            }
        }
        for (index, image) in self.additional_images.iter().enumerate() {
            keys.push((EntryId::Image(index), EntryKey::Image(image.name.clone(), image.target_tag.clone())));
        }
        for (outer, repository) in self.helm.repositories.iter().enumerate() {
            keys.push((EntryId::Repository(outer), EntryKey::Repository(repository.name.clone())));
            for (inner, chart) in repository.listed_charts().iter().enumerate() {
                let key = EntryKey::Chart([&repository.name, &chart.name, &chart.version].map(String::clone));
                keys.push((EntryId::Chart(outer, inner), key));
            }
        }
        keys
    }

    /// A catalog or a repository that lists things goes with the last of them, since it would then stand for all.
    pub fn retain(&mut self, keeps: impl Fn(&EntryKey) -> bool) {
        let has_other_keys = self.platform.entries().any(|(key, _)| key != "channels" && key != "architectures");
        if let Some(channels) =
            self.platform.get_mut("channels").and_then(|it| it.as_array_mut()).filter(|it| !it.is_empty())
        {
            channels.retain(|channel| keeps(&EntryKey::Release(channel["name"].scalar())));
            if channels.is_empty() && !has_other_keys {
                map_in(&mut self.platform).clear();
            }
        }
        self.operators.retain_mut(|catalog| {
            let identity = catalog.identity();
            if catalog.packages.is_empty() {
                return keeps(&EntryKey::Catalog(identity));
            }
            catalog.packages.retain(|package| keeps(&EntryKey::Package(identity.clone(), package.name.clone())));
            !catalog.packages.is_empty()
        });
        self.additional_images.retain(|image| keeps(&EntryKey::Image(image.name.clone(), image.target_tag.clone())));
        self.helm.repositories.retain_mut(|repository| {
            let name = repository.name.clone();
            let Some(charts) = repository.charts.as_mut().filter(|charts| !charts.is_empty()) else {
                return keeps(&EntryKey::Repository(name));
            };
            charts.retain(|chart| keeps(&EntryKey::Chart([&name, &chart.name, &chart.version].map(String::clone))));
            !charts.is_empty()
        });
    }
}
