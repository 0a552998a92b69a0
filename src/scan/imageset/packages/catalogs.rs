//! Which entry of `operators` becomes the catalog that an object uses.

use super::naming::{default_image, generated_name, mirrored_name_of, whole_name};
use crate::engine::facts::identify;
use crate::scan::imageset::demand::CatalogDemand;
use crate::scan::imageset::entries::CatalogEntry;
use crate::scan::imageset::set::ImageSet;
use crate::syntax::reference::image::{ImageRef, without_transport};

pub fn names_no_catalog(package: &str) -> String {
    format!(
        "nothing says which catalog has {package}; name one in the selector, list the package in the image set, or give plan --catalog"
    )
}

impl CatalogDemand {
    /// One that this entry serves.
    pub fn for_entry(entry: &CatalogEntry) -> CatalogDemand {
        CatalogDemand { name: format!("cc-{}", generated_name(entry)), ..CatalogDemand::default() }
    }

    /// Whether this is an image of the index that is wanted.
    pub(super) fn is_index(&self, image: &str) -> bool {
        let (serves, built_for) = identify("", without_transport(image));
        serves.is_some()
            && serves == self.default
            && built_for.zip(self.version).is_none_or(|(built_for, wanted)| built_for == wanted)
    }

    fn is_served_by(&self, entry: &CatalogEntry) -> bool {
        if self.is_any {
            return true;
        }
        let image = entry.catalog.trim();
        let mirrored = mirrored_name_of(entry);
        let is_renamed = entry.is_renamed();
        if let Some(source) = &self.source {
            return !is_renamed && whole_name(image) == whole_name(source);
        }
        let has_its_name =
            ["cs-", "cc-"].iter().any(|prefix| self.name.strip_prefix(prefix) == Some(&generated_name(entry)));
        let has_its_image = mirrored.find('/').is_some_and(|slash| self.mirrored_image.ends_with(&mirrored[slash..]));
        // Two indexes may be given one name, as only their last parts count.
        let is_other_default =
            self.default.is_some() && identify("", image).0.is_some_and(|serves| Some(serves) != self.default);
        !is_other_default
            && (has_its_name || has_its_image || ((!is_renamed || self.is_discovered) && self.is_index(&mirrored)))
    }
}

impl ImageSet {
    pub fn catalogs_serving<'s>(
        &'s self,
        demand: &'s CatalogDemand,
    ) -> impl Iterator<Item = (usize, &'s CatalogEntry)> {
        let entries = &self.mirror().operators;
        // A checkout may define many catalogs of its own, so those are not searched for.
        let candidates = match demand.source.as_ref().filter(|_| !demand.is_any) {
            Some(source) => self.images.catalogs_of(source).to_vec(),
            None => Vec::from_iter(0..entries.len()),
        };
        candidates.into_iter().map(|index| (index, &*entries[index])).filter(|(_, entry)| demand.is_served_by(entry))
    }

    /// The image of the catalog, as the set spells it, or else as the manifests or Red Hat do.
    pub fn image_of_catalog(&self, demand: &CatalogDemand) -> Result<String, String> {
        let listed = self.catalogs_serving(demand).next().map(|(_, entry)| entry.catalog.clone());
        if let Some(image) = listed.or_else(|| Some(ImageRef::parse(demand.source.as_ref()?).ok()?.versioned_name())) {
            return Ok(image);
        }
        let default = demand.default.ok_or_else(|| {
            format!(
                "the image of the catalog {} is not known; give its CatalogSource too, or list it in the image set. \
                 If its address is private, add that to outside, or accept this",
                demand.name
            )
        })?;
        let of_others = || self.mirror().operators.iter().find_map(|entry| identify("", &entry.catalog).1);
        let version = demand.version.or_else(of_others);
        Ok(default_image(
            default,
            version.ok_or(format!("the version of {} is not known; give --cluster-version", default.index))?,
        ))
    }
}
