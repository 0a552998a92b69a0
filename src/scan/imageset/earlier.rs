//! The entries that an earlier plan has added. They stay, since a cluster may still run what they bring.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::entries::{EntryId, Mirror, RepositoryEntry};
use super::file::{OWN_COMMENT, is_users_comment};
use super::keys::EntryKey;
use super::mirrored_images::{MirroredImage, MirroredImages};
use super::releases::architectures_of;
use super::set::ImageSet;
use crate::engine::model::version::Version;
use crate::syntax::document::{Lenient, commented, map_in, yaml};
use crate::syntax::reference::repo_url::key_of;

/// The starts of the comments by which a plan's own entries are known.
pub const NEEDED_BY: &str = "needed by";
pub const FROM_EARLIER_PLAN: &str = "from an earlier plan";
/// Stands in the heading of each set in which a comment tells the user's entries from the plan's.
pub const USERS_ARE_MARKED: &str = "--prune never drops what is marked as from your image set.";

/// The image set of an earlier plan, in two parts. Both keep the user's comments.
#[derive(Clone)]
pub struct Earlier {
    /// The entries that the plan itself has added.
    pub own: Mirror,
    /// The whole file, less those entries.
    pub users: Value,
    /// Without this, `own` also holds those of the user's that were needed.
    pub marks_users: bool,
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
        Ok(Earlier { own, users, marks_users: text.contains(USERS_ARE_MARKED) })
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
    pub fn forget_charts_and(&mut self, is_dropped: impl Fn(&str) -> bool) -> Mirror {
        let mut forgotten = Mirror::default();
        forgotten.additional_images.extend(self.own.additional_images.extract_if(.., |image| is_dropped(&image.name)));
        let repositories = self.own.helm.repositories.extract_if(.., |repository| is_named_by_plan(repository));
        forgotten.helm.repositories.extend(repositories);
        forgotten
    }
}

impl ImageSet {
    /// An `EntryId` from before does not hold any more.
    pub fn remove(&mut self, entries: &Mirror) {
        let keys: HashSet<EntryKey> = entries.keys().into_iter().map(|(_, key)| key).collect();
        self.file.mirror.retain(|key| !keys.contains(key));
        self.index_again();
    }

    /// Adds those that it lacks, and returns them.
    pub fn keep(&mut self, earlier: &Mirror) -> BTreeSet<EntryId> {
        let added = self.file.mirror.absorb(earlier);
        self.index_again();
        added
    }

    fn index_again(&mut self) {
        // Freed first, so that two are never held at once.
        self.images = MirroredImages::default();
        self.images = MirroredImages::of(&self.file.mirror, self.version);
    }

    /// Takes out of those entries what would land on the mirror where one of this set does.
    pub fn spare_own_places(&self, entries: &mut Mirror) {
        entries.additional_images.retain(|entry| {
            let Ok(image) = MirroredImage::of_image(entry, 0) else { return true };
            !self.images.has_place_of(&image)
        });
        let minor = |name: &str| name.rsplit('-').next().map(str::to_owned);
        let minors: HashSet<_> =
            self.mirror().platform["channels"].items().iter().map(|it| minor(it["name"].text())).collect();
        entries.retain(|key| !matches!(key, EntryKey::Release(name) if minors.contains(&minor(name))));
    }

    pub fn of_entries(entries: &Mirror, version: Version) -> ImageSet {
        let mut set = ImageSet::empty(version);
        set.keep(entries);
        set
    }
}
