//! The fields from which kustomize reads a path or a URL, and how it finds a field.

use serde_json::Value;

use crate::syntax::document::child_pointer;

/// Every field of a kustomization. One that a later kustomize adds might fetch something, so any other is refused.
#[rustfmt::skip]
pub const KNOWN: [&str; 34] = [
    "apiVersion", "kind", "metadata", "openapi", "namePrefix", "nameSuffix", "namespace", "commonLabels", "labels",
    "commonAnnotations", "patchesStrategicMerge", "patchesJson6902", "patches", "images", "imageTags", "replacements",
    "replicas", "vars", "sortOptions", "resources", "components", "crds", "bases", "configMapGenerator",
    "secretGenerator", "helmGlobals", "helmCharts", "helmChartInflationGenerator", "generatorOptions",
    "configurations", "generators", "transformers", "validators", "buildMetadata",
];

/// Files, folders and repositories that hold objects.
pub const BASES: [&str; 3] = ["resources", "bases", "components"];
/// The same, or text, whose objects configure plug-ins.
pub const PLUGINS: [&str; 3] = ["generators", "transformers", "validators"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Holds {
    File,
    /// `key=file`, or a file whose name is the key.
    KeyedFile,
    FileOrText,
}

/// The other fields of a kustomization that name a file. Lists on the way are entered.
pub const FILES: [(&[&str], Holds); 13] = [
    (&["crds"], Holds::File),
    (&["configurations"], Holds::File),
    (&["openapi", "path"], Holds::File),
    (&["replacements", "path"], Holds::File),
    (&["patches", "path"], Holds::File),
    (&["patchesJson6902", "path"], Holds::File),
    (&["patchesStrategicMerge"], Holds::FileOrText),
    (&["configMapGenerator", "files"], Holds::KeyedFile),
    (&["configMapGenerator", "envs"], Holds::File),
    (&["configMapGenerator", "env"], Holds::File),
    (&["secretGenerator", "files"], Holds::KeyedFile),
    (&["secretGenerator", "envs"], Holds::File),
    (&["secretGenerator", "env"], Holds::File),
];

/// The same for the configuration of any built-in plug-in.
pub const PLUGIN_FILES: [(&[&str], Holds); 7] = [
    (&["path"], Holds::File),
    (&["paths"], Holds::FileOrText),
    (&["targetFilePath"], Holds::File),
    (&["replacements", "path"], Holds::File),
    (&["files"], Holds::KeyedFile),
    (&["envs"], Holds::File),
    (&["env"], Holds::File),
];

/// The built-in plug-ins that read nothing else. HelmChartInflationGenerator is not left to kustomize.
#[rustfmt::skip]
pub const BUILT_IN: [&str; 17] = [
    "AnnotationsTransformer", "ConfigMapGenerator", "HashTransformer", "IAMPolicyGenerator", "ImageTagTransformer",
    "LabelTransformer", "NamespaceTransformer", "PatchJson6902Transformer", "PatchStrategicMergeTransformer",
    "PatchTransformer", "PrefixSuffixTransformer", "PrefixTransformer", "ReplacementTransformer",
    "ReplicaCountTransformer", "SecretGenerator", "SuffixTransformer", "ValueAddTransformer",
];

/// Go matches keys in any case, and to it a long s or a Kelvin sign is one more case of a letter.
pub fn is_key(written: &str, key: &str) -> bool {
    written.eq_ignore_ascii_case(key)
        || (!written.is_ascii() && written.to_uppercase().to_lowercase() == key.to_lowercase())
}

/// The last value under that key, in any case.
pub fn setting<'v>(map: &'v Value, key: &str) -> &'v Value {
    let entries = map.as_object().into_iter().flatten();
    entries.rev().find(|(written, _)| is_key(written, key)).map_or(&Value::Null, |(_, value)| value)
}

/// Every string at that path, with its JSON pointer.
pub fn strings_at<'v>(value: &'v mut Value, path: &[&str], pointer: String) -> Vec<(String, &'v mut String)> {
    match (value, path) {
        (Value::Array(items), _) => {
            let items = items.iter_mut().enumerate();
            items.flat_map(|(index, item)| strings_at(item, path, format!("{pointer}/{index}"))).collect()
        }
        (Value::Object(map), [key, rest @ ..]) => {
            let entries = map.iter_mut().filter(|(written, _)| is_key(written, key));
            entries.flat_map(|(written, value)| strings_at(value, rest, child_pointer(&pointer, written))).collect()
        }
        (Value::String(text), []) if !text.is_empty() => vec![(pointer, text)],
        _ => Vec::new(),
    }
}
