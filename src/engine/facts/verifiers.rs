//! The policies by which Kyverno, sigstore's policy-controller and Tekton pick what has to be signed.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::source::FactSource;
use crate::syntax::document::Node;

/// The keys of an entry of Kyverno's `verifyImages` that pick images.
const KYVERNO_PATTERN_KEYS: [&str; 3] = ["image", "imageReferences", "skipImageReferences"];

/// One demand of a policy, with the names that it is made of.
#[derive(Debug, Clone, PartialEq)]
pub struct Verification {
    /// Kind and name, for messages.
    pub title: String,
    /// Globs in which only `**` crosses a slash. Tekton's are regular expressions.
    pub patterns: Vec<String>,
    pub exceptions: Vec<String>,
    /// The same for two that ask for the same signatures.
    pub demand: u64,
}

impl Verification {
    /// `skip` is told of each pattern that cannot be followed, and why.
    pub(super) fn read_all(
        source: FactSource,
        title: &str,
        spec: &Node<'_>,
        mut skip: impl FnMut(&str, &str),
    ) -> Vec<Verification> {
        let texts = |list: &str, key: &str| {
            Vec::from_iter(spec[list].items().iter().filter_map(|item| item[key].as_str()).map(str::to_owned))
        };
        let whole = |patterns: Vec<String>, keys: &[&str]| {
            let demand = fingerprint(source, keys.iter().map(|key| &spec[*key]));
            vec![Verification { title: title.into(), patterns, exceptions: Vec::new(), demand }]
        };
        let mut all = match source {
            FactSource::VerificationPolicies => whole(texts("resources", "pattern"), &["authorities", "mode"]),
            FactSource::SigstorePolicies => whole(
                texts("images", "glob").into_iter().map(sigstore_glob).collect(),
                &["authorities", "mode", "policy"],
            ),
            FactSource::ImageValidatingPolicies => {
                let expressions = texts("matchImageReferences", "expression");
                for it in expressions.iter() {
                    skip(it, "is not evaluated; write a glob, or see that it holds for the mirror");
                }
                let globs = texts("matchImageReferences", "glob").iter().map(|glob| kyverno_glob(glob)).collect();
                whole(globs, &["attestors", "attestations", "validations", "validationActions"])
            }
            _ => spec["rules"].items().iter().flat_map(|rule| of_kyverno_rule(title, spec, rule)).collect(),
        };
        all.retain(|verification| !verification.patterns.is_empty());
        for pattern in all.iter().flat_map(|it| &it.patterns).filter(|pattern| pattern.starts_with("{{")) {
            skip(pattern, "starts with a variable; write the registry, or see that it holds for the mirror");
        }
        all
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &String> {
        self.patterns.iter().chain(&self.exceptions).chain([&self.title])
    }
}

fn of_kyverno_rule(title: &str, spec: &Node<'_>, rule: &Node<'_>) -> Vec<Verification> {
    let source = FactSource::KyvernoClusterPolicies;
    let of_rule = fingerprint(source, [&spec["validationFailureAction"], &rule["match"], &rule["exclude"]]);
    let verification = |entry: &Node<'_>| {
        let mut demands =
            Vec::from_iter(entry.entries().iter().filter(|(key, _)| !KYVERNO_PATTERN_KEYS.contains(&&**key)));
        demands.sort_by(|a, b| a.0.cmp(&b.0));
        let patterns = entry["imageReferences"].strings().chain(entry["image"].as_str());
        Verification {
            title: title.into(),
            patterns: patterns.map(|pattern| kyverno_glob(&with_any_value(pattern))).collect(),
            exceptions: entry["skipImageReferences"].strings().map(kyverno_glob).collect(),
            demand: of_rule ^ fingerprint(source, demands.into_iter().map(|(_, value)| value)),
        }
    };
    rule["verifyImages"].items().iter().map(verification).collect()
}

/// A variable may stand for anything. One at the start stays, since no name could then be told from another.
fn with_any_value(pattern: &str) -> String {
    match pattern.split_once("{{").zip(pattern.rsplit_once("}}")) {
        Some(((before, _), (_, after))) if !before.is_empty() => [before, "*", after].concat(),
        _ => pattern.into(),
    }
}

/// Kyverno's `*` crosses slashes.
fn kyverno_glob(pattern: &str) -> String {
    pattern.replace("**", "*").replace('*', "**")
}

fn sigstore_glob(glob: String) -> String {
    match glob.as_str() {
        "*" => "index.docker.io/library/*".into(),
        "*/*" => "index.docker.io/*/*".into(),
        _ => glob,
    }
}

fn fingerprint<'n>(source: FactSource, parts: impl IntoIterator<Item = &'n Node<'n>>) -> u64 {
    let mut parts = Value::from_iter(parts.into_iter().map(Node::to_value));
    let mut hasher = DefaultHasher::new();
    parts.sort_all_objects();
    (source, parts.to_string()).hash(&mut hasher);
    hasher.finish()
}
