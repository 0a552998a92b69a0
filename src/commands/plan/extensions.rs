//! What OLM v1 installs for a ClusterExtension: of all bundles that fit, the highest that is not deprecated.

use super::catalog::{Bundle, PackageContent};
use super::catalogs::GivenCatalogs;
use crate::engine::model::finding::WantedPackage;
use crate::scan::imageset::ImageSet;
use crate::scan::imageset::demand::CatalogDemand;
use crate::scan::imageset::packages::{Need, names_no_catalog};
use crate::syntax::document::text::some_of;
use crate::syntax::reference::helm_range::satisfies;

/// For one that names no catalog. `of_other` is the catalog that another object takes the package from.
pub fn catalog_for(
    package: &str,
    set: &ImageSet,
    of_other: Option<&CatalogDemand>,
    catalogs: &GivenCatalogs,
) -> Result<CatalogDemand, String> {
    let is_known_to_have = |image: &str| catalogs.of_image(image).is_some_and(|it| it.packages.contains_key(package));
    let entries = &set.mirror().operators;
    let listing = entries.iter().find(|entry| entry.package(package).is_some());
    let of_set = || entries.iter().find(|entry| is_known_to_have(&entry.catalog));
    let given =
        catalogs.all().iter().find(|given| given.index.contains('/') && given.catalog.packages.contains_key(package));
    (listing.map(|entry| CatalogDemand::for_entry(entry)))
        .or_else(|| of_other.cloned())
        .or_else(|| Some(CatalogDemand::for_entry(of_set()?)))
        .or_else(|| Some(CatalogDemand { source: Some(given?.index.clone()), ..CatalogDemand::default() }))
        .ok_or_else(|| names_no_catalog(package))
}

/// No `channels` stands for all.
pub fn need_in(package: &PackageContent, channels: &[String], wanted: &WantedPackage) -> Result<Need, String> {
    let range = wanted.range.trim();
    let mut names = package.channel_names();
    names.retain(|name| channels.is_empty() || channels.iter().any(|channel| channel == name));
    if names.is_empty() {
        let (lacking, all) = (channels.join(" or "), some_of(&package.channel_names()));
        return Err(format!("{} has no channel {lacking}; write one of {all}", wanted.package));
    }
    let mut bundles: Vec<(&str, &Bundle)> =
        names.iter().flat_map(|&name| package.bundles_in(name).map(move |bundle| (name, bundle))).collect();
    bundles.sort_by_key(|(name, bundle)| {
        (!package.is_deprecated(bundle), &bundle.version, *name == package.default_channel)
    });
    let fits = |(_, bundle): &&(&str, &Bundle)| range.is_empty() || satisfies(&bundle.version.to_string(), range);
    let Some(&(channel, bundle)) = bundles.iter().rfind(fits) else {
        let all = some_of(&Vec::from_iter(bundles.iter().rev().map(|(_, bundle)| bundle.name.as_str())));
        return Err(format!("the channel {} of {} has no {range}; it has {all}", names.join(" or "), wanted.package));
    };
    if range.is_empty() && package.is_head(channel, bundle) {
        return Ok(Need { channel: Some(channel.into()), ..Need::default() });
    }
    Ok(package.need_for(channel, bundle))
}
