//! One ImageSetConfiguration, which can be asked and added to.

use serde_json::{Value, json};

use super::demand::Demand;
use super::mirrored_images::MirroredImages;
use super::presence::Presence;
use crate::checkout::render::Inspections;
use crate::engine::model::version::Version;
use crate::syntax::document::text::redact;
use crate::syntax::document::{Lenient, commented, list_at, map_in};

pub const API_VERSION: &str = "mirror.openshift.io/v2alpha1";
pub const KIND: &str = "ImageSetConfiguration";
/// The lists below `mirror` that a plan adds to, each with the list inside its entries.
pub(super) const ENTRY_LISTS: [(&str, &str); 3] =
    [("/operators", "packages"), ("/additionalImages", ""), ("/helm/repositories", "charts")];

#[derive(Debug, Clone)]
pub struct ImageSet {
    /// The whole file, with its comments. Entries are only appended, so their pointers hold.
    pub(super) file: Value,
    /// That of its oc-mirror, if known.
    pub(super) version: Option<Version>,
    pub(super) images: MirroredImages,
}

impl ImageSet {
    pub fn empty(version: Version) -> ImageSet {
        ImageSet::new(json!({"apiVersion": API_VERSION, "kind": KIND, "mirror": {}}), Some(version))
    }

    pub(super) fn new(file: Value, version: Option<Version>) -> ImageSet {
        ImageSet { images: MirroredImages::of(&file["mirror"], version), file, version }
    }

    pub fn mirror(&self) -> &Value {
        &self.file["mirror"]
    }

    /// Whether the URL of one of its chart repositories holds a login.
    pub fn has_credentials(&self) -> bool {
        let mut urls = self.mirror()["helm"]["repositories"].items().iter().map(|repository| repository["url"].text());
        urls.any(|url| redact(url) != url)
    }

    /// The list under these keys of `mirror`, which is made if need be.
    pub(super) fn list(&mut self, keys: &[&str]) -> &mut Vec<Value> {
        list_at(&mut self.file, &[&["mirror"], keys].concat())
    }

    pub fn presence(&self, demand: &Demand, charts: &Inspections) -> Presence {
        match demand {
            Demand::Image(image) => self.presence_of_image(image),
            Demand::Chart(chart) => self.presence_of_chart(chart, charts),
            Demand::Package(package) => self.presence_of_package(package),
            Demand::Unknown => Presence::UNKNOWN,
        }
    }

    /// Adds what it can of the demands, and takes nothing away. Returns why not, by the position of each that failed.
    pub fn add(&mut self, demands: &[&Demand], charts: &Inspections) -> Vec<(usize, String)> {
        let mut failures = Vec::new();
        let mut packages = Vec::new();
        for (index, demand) in demands.iter().enumerate() {
            if let Demand::Package(package) = demand {
                packages.push((index, package));
            }
        }
        // First, since a catalog also stands for its own image.
        failures.extend(self.add_packages(&packages));
        for (index, demand) in demands.iter().enumerate() {
            let added = match demand {
                Demand::Image(image) => self.add_image(image, charts),
                Demand::Chart(chart) => self.add_chart(chart, charts),
                Demand::Package(_) | Demand::Unknown => Ok(()),
            };
            failures.extend(added.err().map(|cause| (index, cause)));
        }
        failures
    }

    /// The whole file, sorted and with its comments. `remark` gives the comment for the entry at a pointer.
    pub fn into_written(mut self, remark: impl Fn(&str) -> String) -> Value {
        let mirror = map_in(&mut self.file).entry("mirror").or_insert(Value::Null);
        map_in(mirror);
        for (list, inner) in ENTRY_LISTS {
            let entries = mirror.pointer_mut(list).and_then(Value::as_array_mut);
            for (index, entry) in entries.into_iter().flatten().enumerate().filter(|(_, entry)| entry.is_object()) {
                let pointer = format!("/mirror{list}/{index}");
                let items = entry.get_mut(inner).and_then(Value::as_array_mut);
                for (index, item) in items.into_iter().flatten().enumerate() {
                    commented::comment_on_item(item, &remark(&format!("{pointer}/{inner}/{index}")));
                }
                commented::comment_on_item(entry, &remark(&pointer));
            }
        }
        sort(mirror);
        commented::put_first(&mut self.file, &["apiVersion", "kind"]);
        self.file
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
                items.iter_mut().for_each(sort_lists);
            }
            Value::Object(map) => {
                map.iter_mut().filter(|(key, _)| *key != "platform").for_each(|(_, child)| sort_lists(child))
            }
            _ => {}
        }
    }
    sort_lists(mirror);
    commented::put_first(mirror, &["platform", "operators", "additionalImages", "helm"]);
}
