//! The fields, other than lists of resources, from which kustomize reads a path or a URL.
//!
//! A render gives kustomize a copy of each such file. A field that is missing here would let a repository read any file.

use super::located::{Located, WrittenAt};

/// How a field names its file.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Naming {
    Path,
    /// `key=path`, or a path whose last name is the key.
    KeyAndPath,
    PathOrText,
}

/// A kustomization's fields that name a file, each with the keys below it. Lists on the way are entered.
const IN_KUSTOMIZATION: [(&str, &[&str], Naming); 13] = [
    ("crds", &[], Naming::Path),
    ("configurations", &[], Naming::Path),
    ("openapi", &["path"], Naming::Path),
    ("replacements", &["path"], Naming::Path),
    ("patches", &["path"], Naming::Path),
    ("patchesJson6902", &["path"], Naming::Path),
    ("patchesStrategicMerge", &[], Naming::PathOrText),
    ("configMapGenerator", &["files"], Naming::KeyAndPath),
    ("configMapGenerator", &["envs"], Naming::Path),
    ("configMapGenerator", &["env"], Naming::Path),
    ("secretGenerator", &["files"], Naming::KeyAndPath),
    ("secretGenerator", &["envs"], Naming::Path),
    ("secretGenerator", &["env"], Naming::Path),
];

/// The same for the configuration of any built-in plug-in.
const IN_PLUGIN: [(&[&str], Naming); 7] = [
    (&["path"], Naming::Path),
    (&["paths"], Naming::PathOrText),
    (&["targetFilePath"], Naming::Path),
    (&["replacements", "path"], Naming::Path),
    (&["files"], Naming::KeyAndPath),
    (&["envs"], Naming::Path),
    (&["env"], Naming::Path),
];

/// The built-in plug-ins that read nothing else. HelmChartInflationGenerator is not left to kustomize.
#[rustfmt::skip]
const BUILT_IN_PLUGINS: [&str; 17] = [
    "AnnotationsTransformer", "ConfigMapGenerator", "HashTransformer", "IAMPolicyGenerator", "ImageTagTransformer",
    "LabelTransformer", "NamespaceTransformer", "PatchJson6902Transformer", "PatchStrategicMergeTransformer",
    "PatchTransformer", "PrefixSuffixTransformer", "PrefixTransformer", "ReplacementTransformer",
    "ReplicaCountTransformer", "SecretGenerator", "SuffixTransformer", "ValueAddTransformer",
];

/// A file that a field names.
#[derive(Debug, Clone)]
pub struct NamedFile {
    pub at: WrittenAt,
    /// For a generator's file: the key that it gets in the ConfigMap or Secret.
    pub key: Option<String>,
    pub content: FileContent,
}

/// Where the content of such a file is.
#[derive(Debug, Clone)]
pub enum FileContent {
    /// At this path or URL.
    At(String),
    /// In the field itself.
    Inline(String),
}

/// Whether an entry holds YAML itself, in the place of a path.
pub fn is_inline(entry: &str) -> bool {
    entry.trim().contains('\n') || entry.trim_start().starts_with('{')
}

/// The files that one field of a kustomization names, or one entry of that field.
pub fn files_in_field(key: &str, field: &Located) -> Vec<NamedFile> {
    let rows = IN_KUSTOMIZATION.iter().filter(|(name, ..)| *name == key);
    rows.flat_map(|(_, keys, naming)| files_at(field, keys, *naming)).collect()
}

pub fn files_in_plugin(configuration: &Located) -> Vec<NamedFile> {
    IN_PLUGIN.iter().flat_map(|(keys, naming)| files_at(configuration, keys, *naming)).collect()
}

/// Whether `files_in_plugin` finds all that a plug-in of this kind reads.
pub fn is_built_in_plugin(kind: &str) -> bool {
    BUILT_IN_PLUGINS.contains(&kind)
}

fn files_at(field: &Located, keys: &[&str], naming: Naming) -> Vec<NamedFile> {
    field.strings_at(keys).iter().map(|entry| named_file(entry, naming)).collect()
}

fn named_file(entry: &Located, naming: Naming) -> NamedFile {
    let text = entry.text();
    let (key, content) = match naming {
        Naming::PathOrText if is_inline(text) => (None, FileContent::Inline(text.into())),
        Naming::Path | Naming::PathOrText => (None, FileContent::At(text.into())),
        Naming::KeyAndPath => match text.split_once('=') {
            Some((key, path)) if !key.contains('/') => (Some(key.into()), FileContent::At(path.into())),
            _ => (text.rsplit('/').next().map(|name| name.replace('=', "")), FileContent::At(text.into())),
        },
    };
    NamedFile { at: entry.at.clone(), key, content }
}
