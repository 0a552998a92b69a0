//! Images that are spelled over several fields, such as `registry`, `repository` and `tag`.

use foldhash::{HashMap, HashMapExt};

use super::word::{GIT_HOSTS, decide_image, is_public};
use crate::engine::decide::keys::{MAX_POINTER_BYTES, is_image_key};
use crate::engine::decide::values::{is_picture, key_ends_in};
use crate::engine::model::finding::{Finding, Needs, RefType};
use crate::engine::model::outcome::Outcome;
use crate::scan::survey::context::Survey;
use crate::syntax::document::{Field, Node};
use crate::syntax::reference::image::{ImageRef, is_digest, is_tag, looks_like_host, split_image};
use crate::syntax::reference::location::host_of;

const REGISTRY_KEYS: [&str; 3] = ["registry", "imageRegistry", "hub"];
const OWNER_KEYS: [&str; 3] = ["namespace", "organization", "org"];
const REPOSITORY_KEYS: [&str; 3] = ["repository", "repo", "imageRepository"];
const NAME_KEYS: [&str; 3] = ["image", "imageName", "baseImage"];
const TAG_KEYS: [&str; 3] = ["tag", "imageTag", "newTag"];
const VERSION_KEYS: [&str; 3] = ["imageVersion", "defaultImageVersion", "version"];
const DIGEST_KEYS: [&str; 3] = ["digest", "imageDigest", "sha"];
/// Many charts let one of these values replace the registry of every image.
const GLOBAL_REGISTRIES: [&str; 2] = ["global.imageRegistry", "global.image.registry"];
/// No part of an image is longer.
const MAX_PART_BYTES: usize = 512;

/// The scalars that stand together in one map, or in the Helm parameters that set one.
pub struct Siblings<'a> {
    /// That of the map.
    key: &'a str,
    fields: HashMap<&'a str, Field<'a>>,
}

/// One image, in its parts.
pub struct SplitImage<'a> {
    /// The parts of its name, in their order. The first holds the host, and is the one to change.
    names: Vec<Field<'a>>,
    /// `:tag`, `@digest` or both. `None` if the fields do not tell.
    suffix: Option<String>,
    /// Pointers of the other fields that are accounted for.
    others: Vec<String>,
    /// The name is the one that a kustomize pin matches on, so it has to stay.
    is_match_key: bool,
}

/// The `global` registry that these Helm values set, or this list of parameters.
pub fn global_registry<'a>(values: &Field<'a>) -> Option<Field<'a>> {
    let found = match values.node {
        Node::List(items) => {
            let index = items.iter().rposition(|item| GLOBAL_REGISTRIES.contains(&item["name"].text()))?;
            Some(values.at(&format!("/{index}/value")))
        }
        map if map["global"].is_map() => {
            let mut fields = GLOBAL_REGISTRIES.iter().map(|name| values.at(&format!("/{}", name.replace('.', "/"))));
            fields.find(|field| !field.text().is_empty())
        }
        _ => None,
    };
    found.filter(|field| field.text().len() <= MAX_PART_BYTES && has_host(field))
}

impl<'a> Siblings<'a> {
    /// Whether this map, which stands under `key`, has a field that `images` could take for a name.
    pub fn may_be_in(map: &Node<'_>, key: &str) -> bool {
        let is_enough = |own: &str| match own {
            "name" => is_image_key(key),
            "newName" | "newTag" => true,
            _ => {
                key_ends_in(own, &["image"])
                    || [NAME_KEYS, REPOSITORY_KEYS, REGISTRY_KEYS].as_flattened().contains(&own)
            }
        };
        map.entries().iter().any(|(own, _)| is_enough(own))
    }

    pub fn of_map<'f>(key: &'a str, fields: impl Iterator<Item = (&'a str, &'f Field<'a>)>) -> Siblings<'a>
    where
        'a: 'f,
    {
        let parts = fields.filter(|(_, field)| is_part(field)).map(|(key, field)| (key, field.clone()));
        Siblings { key, fields: parts.collect() }
    }

    /// `image.repository` and `image.tag` are siblings.
    pub fn of_parameters(list: &Field<'a>) -> Vec<Siblings<'a>> {
        let mut positions = HashMap::new();
        let mut groups = Vec::new();
        let names = list.node.items().iter().map(|item| item["name"].text()).enumerate();
        for (index, name) in names.filter(|(_, name)| name.contains('.')) {
            let value = list.at(&format!("/{index}/value"));
            let Some((map, key)) = name.rsplit_once('.').filter(|_| is_part(&value)) else { continue };
            let position = *positions.entry(map).or_insert_with(|| {
                groups.push(Siblings { key: map, fields: HashMap::new() });
                groups.len() - 1
            });
            groups[position].fields.insert(key, value);
        }
        groups
    }

    pub fn images(&self, global_registry: Option<&Field<'a>>) -> Vec<SplitImage<'a>> {
        let mut prefixed = Vec::from_iter(
            self.fields.iter().filter_map(|(key, field)| Some((key, self.with_own_tag_key(key, field)?))),
        );
        prefixed.sort_by_key(|(key, _)| *key);
        let prefixed = prefixed.into_iter().map(|(_, image)| image);
        let main = self.pin().or_else(|| self.image(global_registry));
        main.into_iter().chain(prefixed).filter(|image| ImageRef::parse(&image.whole()).is_ok()).collect()
    }

    fn first(&self, keys: &[&str]) -> Option<&Field<'a>> {
        keys.iter().find_map(|key| self.fields.get(*key))
    }

    /// An entry of kustomize's `images`.
    fn pin(&self) -> Option<SplitImage<'a>> {
        self.first(&["newName", "newTag"])?;
        let name = self.first(&["name"])?;
        let new_name = self.first(&["newName"]);
        let others = vec![name.pointer.clone()];
        let names = vec![new_name.or(Some(name).filter(|name| name.text().contains('/')))?.clone()];
        Some(SplitImage { suffix: self.suffix(&names), names, others, is_match_key: new_name.is_none() })
    }

    fn image(&self, global_registry: Option<&Field<'a>>) -> Option<SplitImage<'a>> {
        let is_name = |field: &&Field<'a>| !field.text().is_empty() && !field.text().contains("://");
        let registry = self.first(&REGISTRY_KEYS).filter(is_name);
        let repository = self.first(&REPOSITORY_KEYS).filter(is_name);
        let has_tag = self.first(&TAG_KEYS).or(self.first(&DIGEST_KEYS)).is_some();
        let has_version = has_tag || self.first(&VERSION_KEYS).is_some();
        // Elsewhere, `name` is that of the container or of the item.
        let plain_name = self.first(&["name"]).filter(|name| match repository {
            Some(repository) => {
                key_ends_in(self.key, &["image"]) && repository.text().rsplit('/').next() != Some(name.text())
            }
            None => {
                key_ends_in(self.key, &["image"])
                    || (registry.is_some() && has_tag)
                    || (is_image_key(self.key) && has_host(name))
            }
        });
        let name = self.first(&NAME_KEYS).or(plain_name).filter(is_name);
        // Beside an image that is whole, `repository` may well be Git's.
        let repository = repository.filter(|repository| {
            name.is_none_or(|name| {
                has_host(repository) || registry.is_some() || (has_version && !name.text().contains('/'))
            })
        });
        let mut names: Vec<Field<'a>> = [repository, name].into_iter().flatten().cloned().collect();
        let is_whole = |name: &Field<'_>| has_host(name) && !is_bare_host(name);
        names.drain(..names.iter().rposition(is_whole).unwrap_or(0));
        let mut others = Vec::new();
        if !has_host(names.first()?) {
            let global_registry = global_registry.filter(|_| repository.is_some() && is_image_key(self.key));
            others.extend(registry.map(|registry| registry.pointer.clone()));
            let owner = self.first(&OWNER_KEYS).filter(|_| registry.is_some() && is_image_key(self.key));
            names.splice(..0, [global_registry.or(registry), owner].into_iter().flatten().cloned());
        }
        let is_whole_or_host = (name.is_some() && !has_version) || is_bare_host(&names[0]);
        if names.len() == 1 && is_whole_or_host {
            return None;
        }
        let image = SplitImage { suffix: self.suffix(&names), names, others, is_match_key: false };
        let whole = image.whole();
        let parsed = ImageRef::parse(&whole).ok().filter(|parsed| !is_picture(parsed.path()))?;
        let is_image = is_image_key(self.key)
            || self.first(&NAME_KEYS).or(self.first(&["imageRepository", "pullPolicy", "imagePullPolicy"])).is_some()
            || (is_public(&parsed) && has_version && self.first(&["chart"]).is_none())
            || (parsed.names_host && has_tag && !GIT_HOSTS.contains(&parsed.host()));
        (is_image && image.is_split()).then_some(image)
    }

    /// As in `proxyImage` with `proxyImageTag`, or `redis_image` with `redis_image_version`.
    fn with_own_tag_key(&self, key: &str, field: &Field<'a>) -> Option<SplitImage<'a>> {
        if !key_ends_in(key, &["image"]) || !split_image(field.text()).1.is_empty() || field.text().is_empty() {
            return None;
        }
        let mut tag_keys = ["Tag", "Version", "_tag", "_version"].into_iter().map(|ending| format!("{key}{ending}"));
        let tag = tag_keys.find_map(|key| self.fields.get(key.as_str()))?;
        let suffix = as_suffix(&tag.node.scalar());
        Some(SplitImage { names: vec![field.clone()], suffix, others: Vec::new(), is_match_key: false })
    }

    fn suffix(&self, names: &[Field<'_>]) -> Option<String> {
        if names.last().is_some_and(|name| !split_image(name.text()).1.is_empty()) {
            return Some(String::new());
        }
        let tag = self.first(&TAG_KEYS).or(self.first(&VERSION_KEYS)).and_then(|tag| as_suffix(&tag.node.scalar()));
        let digest = self.first(&DIGEST_KEYS).map(|digest| digest.text().trim_start_matches('@'));
        let digest = digest.and_then(|digest| {
            [digest.into(), format!("sha256:{digest}")].into_iter().find(|digest| is_digest(digest))
        });
        match (tag, digest) {
            (Some(tag), Some(digest)) if !tag.contains('@') => Some(format!("{tag}@{digest}")),
            (None, Some(digest)) => Some(format!("@{digest}")),
            (tag, _) => tag,
        }
    }
}

impl SplitImage<'_> {
    /// The pointer of the field that gets the result.
    pub fn pointer(&self) -> &str {
        &self.names[0].pointer
    }

    pub fn pointers(&self) -> impl Iterator<Item = String> {
        self.names.iter().map(|name| name.pointer.clone()).chain(self.others.iter().cloned())
    }

    /// What the other fields add to the first. `None` if they do not tell the tag.
    pub fn rest(&self) -> Option<String> {
        self.suffix.as_ref().map(|suffix| self.other_names() + suffix)
    }

    pub fn finding(&self, survey: &Survey<'_>) -> Finding {
        let first = &self.names[0];
        let whole = self.whole();
        let mut verdict = decide_image(survey, &whole);
        let target = verdict.to.take();
        let rest = self.other_names() + self.suffix.as_deref().unwrap_or_default();
        let slash = if first.text().ends_with('/') { "/" } else { "" };
        let part = target.as_deref().and_then(|target| target.strip_suffix(&rest)).map(|part| [part, slash].concat());
        let remedy = match (&target, &part) {
            (Some(target), _) if self.is_match_key => format!("add newName: {}", split_image(target).0),
            (Some(target), None) => format!("change its parts so that they spell {target}"),
            _ => "write the mirrored value here, and keep the other parts".into(),
        };
        if verdict.outcome() != Outcome::Unchanged {
            verdict = verdict.with_message(format!("a part of {whole}, which the webhook does not change; {remedy}"));
        }
        verdict.to = part.filter(|_| !self.is_match_key);
        let needs = if self.suffix.is_some() { Needs::whole_image(whole, target) } else { Needs::Unknown };
        Finding { needs, ..Finding::new(&first.pointer, RefType::Image, first.text(), verdict) }
    }

    fn is_split(&self) -> bool {
        self.names.len() > 1 || self.suffix.as_deref() != Some("")
    }

    fn other_names(&self) -> String {
        self.names[1..].iter().flat_map(|name| ["/", name.text().trim_matches('/')]).collect()
    }

    fn whole(&self) -> String {
        let first = self.names[0].text().trim_end_matches('/');
        [first, &self.other_names(), self.suffix.as_deref().unwrap_or_default()].concat()
    }
}

fn is_part(field: &Field<'_>) -> bool {
    (1..=MAX_PART_BYTES).contains(&field.node.scalar().len()) && field.pointer.len() <= MAX_POINTER_BYTES
}

/// `redis:7` has a colon too, but no host.
fn has_host(field: &Field<'_>) -> bool {
    let text = field.text();
    let first = host_of(field.text());
    let name = first.split(':').next().unwrap_or_default();
    looks_like_host(if first.len() < text.len() { first } else { name })
}

fn is_bare_host(field: &Field<'_>) -> bool {
    has_host(field) && !field.text().trim_end_matches('/').contains('/')
}

/// A field for the tag may hold a digest, or both.
fn as_suffix(version: &str) -> Option<String> {
    match version.split_once('@') {
        Some((tag, digest)) => (is_tag(tag) && is_digest(digest)).then(|| format!(":{version}")),
        None if is_digest(version) => Some(format!("@{version}")),
        None => is_tag(version).then(|| format!(":{version}")),
    }
}
