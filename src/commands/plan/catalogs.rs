//! `--catalog INDEX=PATH`: which catalog's contents are known.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::catalog::CatalogContent;
use crate::engine::facts::{DEFAULT_CATALOGS, identify};
use crate::engine::model::version::Version;
use crate::scan::imageset::packages::default_image;
use crate::syntax::reference::image::{split_image, without_transport};

/// All the catalogs of the command line.
#[derive(Debug, Default)]
pub struct GivenCatalogs(Vec<GivenCatalog>);

/// One of them, with the index that it stands for.
#[derive(Debug)]
pub struct GivenCatalog {
    /// An image, or only the last part of one's name.
    pub index: String,
    pub catalog: CatalogContent,
}

impl GivenCatalogs {
    pub fn read(flags: &[String], version: Version) -> Result<GivenCatalogs> {
        let mut all: Vec<GivenCatalog> = Vec::new();
        for flag in flags {
            let (index, path) = (flag.split_once('=').filter(|(index, path)| !index.is_empty() && !path.is_empty()))
                .context("--catalog: write INDEX=PATH, such as redhat-operator-index=catalog.json")?;
            let default = DEFAULT_CATALOGS.iter().find(|default| [default.name, default.index].contains(&index));
            let index = default.map_or(without_transport(index).into(), |default| default_image(default, version));
            ensure!(
                all.iter().all(|given| given.index != index),
                "--catalog: {index} is given twice; give one folder with both"
            );
            all.push(GivenCatalog { index, catalog: CatalogContent::read(Path::new(path))? });
        }
        Ok(GivenCatalogs(all))
    }

    pub fn all(&self) -> &[GivenCatalog] {
        &self.0
    }

    pub fn of_image(&self, image: &str) -> Option<&CatalogContent> {
        self.0.iter().find(|given| given.stands_for(image)).map(|given| &given.catalog)
    }
}

impl GivenCatalog {
    pub fn stands_for(&self, image: &str) -> bool {
        let image = without_transport(image.trim());
        let (name, version) = split_image(image);
        let (own_name, own_version) = split_image(&self.index);
        let has_its_name = name.strip_suffix(own_name).is_some_and(|start| start.is_empty() || start.ends_with('/'));
        // A default index may be listed from another registry, or under a longer tag.
        let as_default = identify("", image);
        (has_its_name && (own_version.is_empty() || own_version == version))
            || (as_default.0.is_some() && as_default == identify("", &self.index))
    }
}
