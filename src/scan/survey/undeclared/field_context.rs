//! Where a string stands, which says how readily it is taken for a reference.

use super::key_meaning::KeyMeaning;
use crate::engine::decide::keys::{MAX_NAME_BYTES, has_word, is_container_list, is_push_target};
use crate::engine::decide::values::key_ends_in;
use crate::engine::model::finding::RefType;
use crate::engine::model::object::group_of;
use crate::engine::model::object::is_in_group;
use crate::syntax::document::Node;

/// Prose, bookkeeping and patterns, in which a reference fetches nothing.
const IGNORED_KEYS: [&str; 12] = [
    "status",
    "managedFields",
    "ownerReferences",
    "labels",
    "description",
    "links",
    "info",
    "rbd",
    "openAPIV3Schema",
    "sourceRepos",
    "imageContentSources",
    "registrySources",
];
/// The parts of a Kyverno or Gatekeeper rule that only compare.
const CONDITION_KEYS: [&str; 8] =
    ["match", "exclude", "preconditions", "conditions", "validate", "validations", "verifyImages", "matchConditions"];
/// Maps that are one container, or a list of them under another name.
const CONTAINER_KEYS: [&str; 6] = ["container", "sidecar", "steps", "stepTemplate", "script", "containerDisk"];

/// What the keys on the way to a value, and the fields beside it, say about it.
#[derive(Debug, Clone, Copy, Default)]
pub struct FieldContext<'a> {
    /// Of the innermost whole object.
    pub kind: &'a str,
    /// Its key, or the name beside a `value`.
    pub key: &'a str,
    pub parent_key: &'a str,
    pub is_command: bool,
    /// In an Application's `helm`, or a Pattern's parameters.
    pub is_helm: bool,
    /// There, or below any key that starts with `values`.
    pub is_in_values: bool,
    pub is_annotation: bool,
    /// A bucket here is written to.
    pub is_upload: bool,
    /// In a rule that judges other objects.
    pub is_in_rule: bool,
    /// In the container with which OLM unpacks a bundle.
    pub is_in_unpacker: bool,
    /// The key of credentials in the same map.
    pub credentials: Option<&'a str>,
    /// The field is known to hold an image, or a URL that is fetched.
    pub holds: Option<RefType>,
}

impl<'a> FieldContext<'a> {
    pub fn in_object(self, object: &'a Node<'a>) -> FieldContext<'a> {
        let kind = object["kind"].text();
        FieldContext {
            kind,
            is_upload: self.is_upload || has_word(kind, &["backup"]),
            is_in_rule: ["kyverno.io", "gatekeeper.sh"].iter().any(|domain| is_in_group(group_of(object), domain)),
            ..self
        }
    }

    /// The place of one entry of a map that stands here. `None` if nothing in it is fetched.
    pub fn of_entry(self, map: &'a Node<'a>, key: &'a str) -> Option<FieldContext<'a>> {
        let name = matches!(key, "value" | "default").then(|| map["name"].as_str()).flatten();
        let name = name.filter(|name| name.len() <= MAX_NAME_BYTES).unwrap_or(key);
        let meaning = KeyMeaning::of(name);
        let is_ignored = IGNORED_KEYS.contains(&key)
            || (self.is_in_rule && CONDITION_KEYS.contains(&key))
            || (meaning.is_filter && !map[key].is_map())
            || (self.key, key) == ("tags", "name")
            // OLM only copies this variable into an annotation.
            || (self.is_in_unpacker && name == "CONTAINER_IMAGE")
            || self.is_push_target(name, meaning);
        let is_helm = self.is_helm || matches!(key, "helm" | "extraParameters");
        (!is_ignored).then(|| FieldContext {
            key: name,
            parent_key: self.key,
            is_command: matches!(key, "command" | "args" | "script"),
            is_helm,
            is_in_values: self.is_in_values || is_helm || key.starts_with("values"),
            is_annotation: self.is_annotation || (self.key, key) == ("metadata", "annotations"),
            is_upload: self.is_upload || meaning.is_upload,
            is_in_unpacker: self.is_in_unpacker || (key == "env" && is_unpacker(map)),
            holds: self.held_by(map, key),
            ..self
        })
    }

    fn is_push_target(self, key: &str, meaning: KeyMeaning) -> bool {
        match (self.kind, self.key, key) {
            (_, "outputs", "artifacts") => true,
            // kpack's.
            ("Image" | "Builder" | "ClusterBuilder", "spec", "tag" | "additionalTags") => true,
            _ => meaning.may_be_push_target && is_push_target(self.key, key),
        }
    }

    fn held_by(self, map: &Node<'_>, key: &str) -> Option<RefType> {
        let is_container =
            || is_container_list(self.key) || CONTAINER_KEYS.contains(&self.key) || !map["imagePullPolicy"].is_null();
        match (self.kind, self.key, key) {
            (_, _, "name") if map["kind"].text() == "DockerImage" => Some(RefType::Image),
            (_, _, "image") if is_container() => Some(RefType::Image),
            ("ImageStream", _, "dockerImageRepository") => Some(RefType::Image),
            (_, "git", "uri" | "url" | "repo") | ("GitRepository", "spec", "url") => Some(RefType::Git),
            ("Channel", "spec", "pathname") if key_ends_in(map["type"].text(), &["git", "github"]) => {
                Some(RefType::Git)
            }
            ("Channel", "spec", "pathname")
            | ("HelmChartRepository" | "ProjectHelmChartRepository" | "HelmRepository", _, "url") => {
                Some(RefType::Chart)
            }
            ("DataVolume" | "VirtualMachine" | "DataImportCron", "http" | "s3" | "gcs", "url")
            | ("GrafanaDashboard" | "GrafanaLibraryPanel", "spec", "url") => Some(RefType::Url),
            _ => None,
        }
    }
}

fn is_unpacker(container: &Node<'_>) -> bool {
    let program = container["command"].strings().next().unwrap_or_default();
    container["name"].text() == "extract" || program.rsplit('/').next() == Some("opm")
}
