//! What an ImageSetConfiguration mirrors, and where oc-mirror puts it.

use anyhow::{Result, anyhow, bail};

use super::helm_range::satisfies;
use crate::document::Node;
use crate::facts::{DefaultCatalog, identify};
use crate::input::{Manifest, Text, Unusable};
use crate::model::finding::Wanted;
use crate::model::version::Version;
use crate::reference::image::{ImageRef, without_transport};
use crate::reference::repo_url::RepoUrl;

/// The images, operator packages and charts that a configuration lists.
#[derive(Debug, Default)]
pub struct ImageSet {
    pub(super) images: Vec<Entry>,
    /// Whether operators or a release add images that the file does not list.
    pub(super) has_bundles: bool,
    catalogs: Vec<Catalog>,
    /// A repository's key, a chart and a version. An empty chart is all of them, an empty version the latest.
    charts: Vec<(String, String, String)>,
}

/// One of `additionalImages`.
#[derive(Debug)]
pub(super) struct Entry {
    pub written: String,
    /// Normalised, with its host.
    pub name: String,
    /// Below the mirror root.
    pub path: String,
    tag: Option<String>,
    digest: Option<String>,
}

/// One of `operators`.
#[derive(Debug)]
struct Catalog {
    image: String,
    /// Each with its channels. An empty list filters nothing.
    packages: Vec<(String, Vec<String>)>,
}

impl ImageSet {
    /// The set, and any warnings.
    pub fn read(text: &Text) -> Result<(ImageSet, Vec<String>)> {
        let name = &text.input.name;
        let mut manifest = match Manifest::parse(text) {
            Ok(Manifest { error: Some(cause), .. }) | Err(Unusable::Broken(cause)) => bail!(cause),
            parsed => parsed.map_err(|_| anyhow!("{name}: holds no manifest; give an ImageSetConfiguration"))?,
        };
        let (mut set, mut warnings) = (ImageSet::default(), std::mem::take(&mut manifest.warnings));
        let mut objects = manifest.objects();
        objects.retain(|object| object.node["kind"].text() == "ImageSetConfiguration");
        anyhow::ensure!(!objects.is_empty(), "{name}:1: holds no ImageSetConfiguration; give oc-mirror's own file");
        for object in &objects {
            let is_v1 = object.node["apiVersion"].text().contains("/v1");
            for item in object.field().at("/mirror/additionalImages").items() {
                match Entry::read(item.node, is_v1) {
                    Ok(entry) => set.images.push(entry),
                    Err(cause) => {
                        let line = manifest.documents[object.document].line_of(&item.pointer);
                        warnings.push(format!("{name}:{line}: oc-mirror skips this image, since {cause}"));
                    }
                }
            }
            set.add_catalogs_and_charts(&object.node["mirror"]);
        }
        Ok((set, warnings))
    }

    fn add_catalogs_and_charts(&mut self, mirror: &Node<'_>) {
        let names = |list: &Node<'_>| list.items().iter().map(|item| item["name"].scalar().into_owned()).collect();
        for catalog in mirror["operators"].items() {
            let packages = catalog["packages"].items().iter();
            let packages = packages.map(|package| (package["name"].text().into(), names(&package["channels"])));
            self.catalogs.push(Catalog { image: catalog["catalog"].text().into(), packages: packages.collect() });
        }
        self.has_bundles |= !self.catalogs.is_empty() || !mirror["platform"].is_null();
        for repository in mirror["helm"]["repositories"].items() {
            let key = RepoUrl::parse(repository["url"].text()).map(|url| url.key()).unwrap_or_default();
            let charts = repository["charts"].items();
            self.charts.extend(charts.is_empty().then(|| (key.clone(), String::new(), String::new())));
            let listed =
                |chart: &Node<'_>| (key.clone(), chart["name"].text().into(), chart["version"].scalar().into());
            self.charts.extend(charts.iter().map(listed));
        }
    }

    pub(super) fn has_chart(&self, url: &str, name: &str, wanted: &str) -> bool {
        let key = RepoUrl::parse(url).map(|url| url.key()).unwrap_or_default();
        self.charts.iter().any(|(listed_key, chart, version)| {
            let is_version = version.is_empty() || version == wanted || satisfies(version, wanted);
            *listed_key == key && (chart.is_empty() || (chart == name && is_version))
        })
    }

    fn catalogs_for(&self, default: &DefaultCatalog, version: Option<Version>) -> impl Iterator<Item = &Catalog> {
        self.catalogs.iter().filter(move |catalog| {
            let (serves, built_for) = identify("", &catalog.image);
            serves == Some(default) && (built_for.is_none() || version.is_none() || built_for == version)
        })
    }

    pub(super) fn offers(
        &self,
        default: &DefaultCatalog,
        version: Option<Version>,
        wanted: &Wanted,
    ) -> Result<(), String> {
        let mut lacking = format!("the package {}", wanted.package);
        for catalog in self.catalogs_for(default, version) {
            let channels =
                catalog.packages.iter().find(|(name, _)| *name == wanted.package).map(|(_, channels)| channels);
            match channels {
                None if catalog.packages.is_empty() => return Ok(()),
                None => {}
                Some(all) if all.is_empty() || wanted.channel.is_empty() || all.contains(&wanted.channel) => {
                    return Ok(());
                }
                Some(_) => lacking = format!("the channel {} of {}", wanted.channel, wanted.package),
            }
        }
        Err(format!("the image set lacks {lacking} in {}", self.catalog_image(default, version)))
    }

    /// As the set spells it, or else as Red Hat does.
    pub(super) fn catalog_image(&self, default: &DefaultCatalog, version: Option<Version>) -> String {
        let listed = self.catalogs_for(default, version).next().map(|catalog| catalog.image.clone());
        let version = version.or_else(|| self.catalogs.iter().find_map(|catalog| identify("", &catalog.image).1));
        let tag = version.map_or("<version>".into(), |version| version.to_string());
        listed.unwrap_or_else(|| format!("registry.redhat.io/redhat/{}:v{tag}", default.index))
    }
}

impl Entry {
    fn read(item: &Node<'_>, is_v1: bool) -> Result<Entry, String> {
        let written = without_transport(item["name"].text().trim());
        let image = ImageRef::parse(written).map_err(|cause| cause.to_string())?;
        if image.suffix.is_empty() && !is_v1 {
            return Err("it has no tag; add one".into());
        }
        // v2 drops whatever stands before the first slash, and fills in nothing.
        let default_path =
            if is_v1 { image.path() } else { image.written.split_once('/').map_or(image.written, |(_, path)| path) };
        let tag = Some(item["targetTag"].scalar().into_owned()).filter(|tag| !tag.is_empty());
        Ok(Entry {
            written: written.into(),
            name: image.name.to_string(),
            path: item["targetRepo"].as_str().unwrap_or(default_path).into(),
            tag: tag.or(image.tag.or(image.digest.is_none().then_some("latest")).map(str::to_owned)),
            digest: image.digest.map(str::to_owned),
        })
    }

    pub(super) fn provides(&self, image: &ImageRef<'_>, range: Option<&str>) -> bool {
        match (range, image.digest) {
            (Some(range), _) => self.tag.as_deref().is_some_and(|tag| satisfies(tag, range)),
            (None, Some(digest)) => self.digest.as_deref() == Some(digest),
            (None, None) => self.tag.as_deref() == Some(image.version()),
        }
    }
}
