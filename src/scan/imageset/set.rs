//! One ImageSetConfiguration, which can be asked and added to.

use serde_json::Value;

use super::demand::Demand;
use super::entries::{EntryId, Mirror, SetFile};
use super::mirrored_images::MirroredImages;
use super::presence::Presence;
use crate::checkout::render::Inspections;
use crate::engine::model::version::Version;
use crate::syntax::document::commented::{self, Commented};
use crate::syntax::document::text::redact;
use crate::syntax::document::{Lenient, map_in};

pub const API_VERSION: &str = "mirror.openshift.io/v2alpha1";
pub const KIND: &str = "ImageSetConfiguration";

/// The file's entries, with an index of where its images lie on the mirror.
#[derive(Debug, Clone)]
pub struct ImageSet {
    pub(super) file: Commented<SetFile>,
    /// That of its oc-mirror, if known.
    pub(super) version: Option<Version>,
    pub(super) images: MirroredImages,
}

impl ImageSet {
    pub fn empty(version: Version) -> ImageSet {
        let file = SetFile { api_version: API_VERSION.into(), kind: KIND.into(), ..SetFile::default() };
        ImageSet::new(file.into(), Some(version))
    }

    pub(super) fn new(file: Commented<SetFile>, version: Option<Version>) -> ImageSet {
        ImageSet { images: MirroredImages::of(&file.mirror, version), file, version }
    }

    pub fn mirror(&self) -> &Mirror {
        &self.file.mirror
    }

    pub(super) fn into_mirror(mut self) -> Mirror {
        std::mem::take(&mut self.file.mirror)
    }

    /// Whether the URL of one of its chart repositories holds a login.
    pub fn has_credentials(&self) -> bool {
        self.mirror().helm.repositories.iter().any(|repository| redact(&repository.url) != repository.url)
    }

    pub fn presence(&self, demand: &Demand, charts: &Inspections) -> Presence {
        match demand {
            Demand::Image(image) => self.presence_of_image(image),
            Demand::Chart(chart) => self.presence_of_chart(chart, charts),
            Demand::Package(package) => self.presence_of_package(package),
            Demand::Release(release) => self.presence_of_release(release),
            Demand::Unknown => Presence::UNKNOWN,
        }
    }

    /// Adds what it can of the demands, and takes nothing away. Returns why not, by the position of each that failed.
    pub fn add(&mut self, demands: &[&Demand], charts: &Inspections) -> Vec<(usize, String)> {
        let mut failures = Vec::new();
        let mut packages = Vec::new();
        for (index, demand) in demands.iter().enumerate() {
            if let Demand::Package(package) = demand {
                packages.push((index, &**package));
            }
        }
        // First, since a catalog also stands for its own image.
        failures.extend(self.add_packages(&packages));
        for (index, demand) in demands.iter().enumerate() {
            let added = match demand {
                Demand::Image(image) => self.add_image(image, charts),
                Demand::Chart(chart) => self.pin_chart(chart, charts),
                Demand::Release(release) => self.add_release(release),
                Demand::Package(_) | Demand::Unknown => Ok(()),
            };
            failures.extend(added.err().map(|cause| (index, cause)));
        }
        failures
    }

    /// `remark` gives the comment for each entry.
    pub fn comment(&mut self, remark: impl Fn(EntryId) -> Option<String>) {
        let mirror = &mut *self.file.mirror;
        let releases = mirror.platform.get_mut("channels").and_then(Value::as_array_mut);
        for (index, channel) in releases.into_iter().flatten().enumerate() {
            if let Some(text) = remark(EntryId::Release(index)) {
                commented::comment_on_item(channel, &text);
            }
        }
        for (outer, catalog) in mirror.operators.iter_mut().enumerate() {
            for (inner, package) in catalog.packages.editable().iter_mut().enumerate() {
                for (index, channel) in package.channels.editable().iter_mut().enumerate() {
                    channel.set_remark(remark(EntryId::Channel(outer, inner, index)));
                }
                package.set_remark(remark(EntryId::Package(outer, inner)));
            }
            catalog.set_remark(remark(EntryId::Catalog(outer)));
        }
        for (index, image) in mirror.additional_images.iter_mut().enumerate() {
            image.set_remark(remark(EntryId::Image(index)));
        }
        for (outer, repository) in mirror.helm.repositories.iter_mut().enumerate() {
            for (inner, chart) in repository.charts.iter_mut().flatten().enumerate() {
                chart.set_remark(remark(EntryId::Chart(outer, inner)));
            }
            repository.set_remark(remark(EntryId::Repository(outer)));
        }
    }

    /// The whole file, sorted and with its comments.
    pub fn into_written(self) -> Value {
        let ImageSet { file: mut typed, images: index, .. } = self;
        drop(index);
        // They can be many, so each is freed as soon as it has been converted.
        let images = std::mem::take(&mut typed.mirror.additional_images);
        let images = Vec::from_iter(images.into_iter().map(|image| image.to_value()));
        let mut file = typed.to_value();
        if !images.is_empty() {
            file["mirror"]["additionalImages"] = images.into();
        }
        // oc-mirror needs this key even if nothing is below it.
        sort(map_in(&mut file).entry("mirror").or_insert(Value::Null));
        commented::put_first(&mut file, &["apiVersion", "kind"]);
        file
    }
}

/// Takes the value of `mirror`. The release's channels keep their order.
pub(super) fn sort(mirror: &mut Value) {
    fn sort_lists(value: &mut Value) {
        let identity = |entry: &Value| {
            ["catalog", "url", "name", "version", "targetCatalog", "targetRepo", "targetTag"]
                .map(|key| entry[key].scalar())
        };
        match value {
            Value::Array(items) => {
                items.sort_by_cached_key(identity);
                for item in items {
                    sort_lists(item);
                }
            }
            Value::Object(map) => {
                for (_, child) in map.iter_mut().filter(|(key, _)| *key != "platform") {
                    sort_lists(child);
                }
            }
            _ => {}
        }
    }
    sort_lists(mirror);
    commented::put_first(mirror, &["platform", "operators", "additionalImages", "helm"]);
}
