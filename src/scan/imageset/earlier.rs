//! The entries that an earlier plan has added. They stay, since a cluster may still run what they bring.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value, json};

use super::entries::{CatalogEntry, EntryId, Mirror, RepositoryEntry};
use super::file::{OWN_COMMENT, is_users_comment};
use super::mirrored_images::MirroredImages;
use super::releases::{add_architecture, add_version, architectures_of, bounds_of};
use super::set::ImageSet;
use crate::syntax::document::commented::{self, Commented};
use crate::syntax::document::{Lenient, list_at, map_in, yaml};
use crate::syntax::reference::repo_url::key_of;

/// The starts of the comments by which a plan's own entries are known.
pub const NEEDED_BY: &str = "needed by";
pub const FROM_EARLIER_PLAN: &str = "from an earlier plan";

/// The image set of an earlier plan, in two parts. Both keep the user's comments.
#[derive(Clone)]
pub struct Earlier {
    /// The entries that the plan itself has added.
    own: Mirror,
    /// The whole file, less those entries.
    pub users: Value,
}

impl Earlier {
    /// The error is the cause, for a text that no plan can have written.
    pub fn read(text: &str) -> Result<Earlier, serde_json::Error> {
        let documents = yaml::load(text).documents;
        let read = |keeps: fn(&str) -> bool| documents.first().map(|it| commented::read(text, it, keeps));
        let mut users = read(is_users_comment).unwrap_or_default();
        let marked = read(marks_own).unwrap_or_default();
        let mut take_own = |list: &str, inner: &str| {
            let mut own = Vec::new();
            let Some(entries) = users.pointer_mut(list).and_then(Value::as_array_mut) else { return own };
            let marks = marked.pointer(list).map_or(&[][..], Lenient::items);
            for (entry, mark) in std::mem::take(entries).into_iter().zip(marks) {
                own.extend(part_of(&entry, mark, inner, true));
                entries.extend(part_of(&entry, mark, inner, false));
            }
            own
        };
        let channels = take_own("/mirror/platform/channels", "");
        let mut own = Mirror::deserialize(json!({
            "operators": take_own("/mirror/operators", "packages"),
            "additionalImages": take_own("/mirror/additionalImages", ""),
            "helm": {"repositories": take_own("/mirror/helm/repositories", "charts")},
        }))?;
        if let Some(platform) = users.pointer_mut("/mirror/platform").filter(|_| !channels.is_empty()) {
            own.platform = json!({"channels": channels, "architectures": architectures_of(platform)});
            if platform["channels"].is_blank() {
                map_in(platform).shift_remove("architectures");
            }
        }
        Ok(Earlier { own, users })
    }
}

fn marks_own(comment: &str) -> bool {
    let remark = comment.trim_start().strip_prefix(OWN_COMMENT).unwrap_or_default().trim_start();
    remark.starts_with(NEEDED_BY) || remark.starts_with(FROM_EARLIER_PLAN)
}

/// The entry with only the plan's packages or charts, or with only the user's. `None` if it has no such part.
fn part_of(entry: &Value, mark: &Value, inner: &str, is_own: bool) -> Option<Value> {
    let is_wanted = |mark: &Value| commented::comments_in(mark).next().is_some() == is_own;
    if entry[inner].items().is_empty() {
        return is_wanted(mark).then(|| entry.clone());
    }
    let items = entry[inner].items().iter().zip(mark[inner].items()).filter(|(_, mark)| is_wanted(mark));
    let mut part = entry.clone();
    part[inner] = items.map(|(item, _)| item.clone()).collect();
    (!part[inner].items().is_empty()).then_some(part)
}

/// Plans once listed each HTTP chart, under a name that they made of its URL. Such an entry can stop oc-mirror.
fn is_named_by_plan(repository: &RepositoryEntry) -> bool {
    let name = key_of(&repository.url).unwrap_or_default().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    repository.name.trim_end_matches("-2") == name.trim_end_matches("-2")
}

impl Earlier {
    /// Takes these images out of the plan's own entries, and its HTTP charts too. Returns all that was taken.
    pub fn forget_charts_and(&mut self, is_dropped: impl Fn(&str) -> bool) -> Forgotten {
        let images = self.own.additional_images.extract_if(.., |image| is_dropped(&image.name));
        let mut forgotten =
            Forgotten { images: images.map(|image| image.name.clone()).collect(), ..Forgotten::default() };
        for repository in self.own.helm.repositories.extract_if(.., |repository| is_named_by_plan(repository)) {
            let charts = repository.listed_charts().iter().map(|chart| [chart.name.clone(), chart.version.clone()]);
            forgotten.charts.insert(repository.name.clone(), charts.collect());
        }
        forgotten
    }
}

/// Entries of an earlier plan, by their names.
#[derive(Default)]
pub struct Forgotten {
    images: HashSet<String>,
    /// Each name and version, by the name of its repository.
    charts: HashMap<String, HashSet<[String; 2]>>,
}

impl ImageSet {
    /// For a set that was read from that plan's own file. Call it before anything is added.
    pub fn remove(&mut self, forgotten: &Forgotten) {
        let mirror = &mut *self.file.mirror;
        mirror.additional_images.retain(|image| !forgotten.images.contains(&image.name));
        mirror.helm.repositories.retain_mut(|repository| {
            let Some((own, charts)) = forgotten.charts.get(&repository.name).zip(repository.charts.as_mut()) else {
                return true;
            };
            charts.retain(|chart| !own.contains(&[chart.name.clone(), chart.version.clone()]));
            !charts.is_empty()
        });
        self.images = MirroredImages::of(mirror, self.version);
    }

    /// Adds those that it lacks, and returns them.
    pub fn keep(&mut self, earlier: &Earlier) -> BTreeSet<EntryId> {
        let mut added = BTreeSet::new();
        let mirror = &mut *self.file.mirror;

        for channel in earlier.own.platform["channels"].items() {
            for architecture in architectures_of(&earlier.own.platform) {
                add_architecture(&mut mirror.platform, architecture);
            }
            let channels = list_at(&mut mirror.platform, &["channels"]);
            if channels.iter().any(|listed| listed["name"] == channel["name"]) {
                bounds_of(channel).iter().flatten().for_each(|version| add_version(channels, version));
            } else {
                added.insert(EntryId::Release(channels.len()));
                channels.push(channel.clone());
            }
        }

        // An image that has got another `targetRepo` is still the same entry.
        let images = add_lacking(&mut mirror.additional_images, &earlier.own.additional_images, |image| {
            (image.name.clone(), image.target_tag.clone())
        });
        added.extend(images.map(EntryId::Image));

        let identity =
            |entry: &CatalogEntry| [&entry.catalog, &entry.target_catalog, &entry.target_tag].map(String::clone);
        let positions: HashMap<_, usize> = mirror.operators.iter().map(|entry| identity(entry)).zip(0..).collect();
        for catalog in &earlier.own.operators {
            let Some(&index) = positions.get(&identity(catalog)) else {
                let index = mirror.operators.len();
                added.insert(EntryId::Catalog(index));
                added.extend((0..catalog.packages.len()).map(|inner| EntryId::Package(index, inner)));
                mirror.operators.push(catalog.clone());
                continue;
            };
            if !mirror.operators[index].takes_all() {
                let packages = &mut mirror.operators[index].packages;
                let new = add_lacking(packages, &catalog.packages, |package| package.name.clone());
                added.extend(new.map(|inner| EntryId::Package(index, inner)));
            }
        }

        let repositories = &mut mirror.helm.repositories;
        let positions: HashMap<String, usize> = repositories.iter().map(|entry| entry.url.clone()).zip(0..).collect();
        for repository in &earlier.own.helm.repositories {
            let Some(&index) = positions.get(&repository.url) else {
                let index = repositories.len();
                added.insert(EntryId::Repository(index));
                added.extend((0..repository.listed_charts().len()).map(|inner| EntryId::Chart(index, inner)));
                repositories.push(repository.clone());
                continue;
            };
            if let Some(charts) = repositories[index].charts.as_mut().filter(|charts| !charts.is_empty()) {
                let new = add_lacking(charts, repository.listed_charts(), |chart| {
                    (chart.name.clone(), chart.version.clone())
                });
                added.extend(new.map(|inner| EntryId::Chart(index, inner)));
            }
        }
        self.images = MirroredImages::of(mirror, self.version);
        added
    }
}

/// Appends the earlier entries that the list does not have, and returns their positions.
fn add_lacking<T: Clone, K: Eq + Hash>(
    list: &mut Vec<Commented<T>>,
    earlier: &[Commented<T>],
    identity: impl Fn(&T) -> K,
) -> Range<usize> {
    let known: HashSet<K> = list.iter().map(|entry| identity(entry)).collect();
    let count = list.len();
    list.extend(earlier.iter().filter(|entry| !known.contains(&identity(entry))).cloned());
    count..list.len()
}
