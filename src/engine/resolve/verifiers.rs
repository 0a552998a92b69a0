//! Whether a new name changes what Kyverno, sigstore's policy-controller or Tekton demands of a signature.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use regex_lite::RegexBuilder;

use crate::engine::facts::{Facts, Verification};
use crate::syntax::document::{Budget, OverBudget};
use crate::syntax::reference::glob;
use crate::syntax::reference::image::{DOCKER_HUB, ImageRef};

/// For one image, under the policies of its namespace, which a tenant can write.
const MAX_TENANT_WORK: Budget = Budget::of_values(128);
/// What an image is charged for that, so that many of them cannot make a review slow.
const COST_UNDER_TENANT: usize = 12 * 1024;
/// For looking at a pattern's plain start.
const COST_OF_GLOB: usize = 8;
const MAX_REGEX_BYTES: usize = 32 * 1024;
/// As many as fit into that.
const MAX_REGEX_STATES: usize = 1024;
const COST_OF_STATE: usize = 128;

/// What `for_image` can take beyond the usual, in units of a budget.
pub fn cost(facts: &Facts, namespace: &str) -> usize {
    let has_policies = !namespace.is_empty() && facts.image_verifications.contains_key(namespace);
    if has_policies { COST_UNDER_TENANT } else { 0 }
}

/// The problem and its remedy. `is_pullable` says whether the old name works inside the gap.
pub fn for_image(
    facts: &Facts,
    namespace: &str,
    (from, to): (&ImageRef<'_>, &ImageRef<'_>),
    is_pullable: bool,
) -> Option<String> {
    let of_cluster = facts.image_verifications.get("");
    let of_tenant = facts.image_verifications.get(namespace).filter(|_| !namespace.is_empty());
    of_cluster.or(of_tenant)?;
    let [Ok(before), Ok(after)] = [from, to].map(|image| {
        let names = spellings(image);
        let mut covering = Vec::new();
        for (verifications, mut budget) in [(of_cluster, Budget::of_values(usize::MAX)), (of_tenant, MAX_TENANT_WORK)] {
            for verification in verifications.into_iter().flatten() {
                let is_covered = any_glob(&verification.patterns, &names, &mut budget)?
                    && !any_glob(&verification.exceptions, &names, &mut budget)?;
                if is_covered {
                    covering.push(verification);
                }
            }
        }
        Ok::<_, OverBudget>(covering)
    }) else {
        return Some("its namespace's policies have too many patterns to try; shorten them".into());
    };
    if let Some(lifted) = first_without_equal(&before, &after) {
        return Some(escape_from(lifted, &to.name));
    }
    let added = first_without_equal(&after, &before).filter(|_| is_pullable)?;
    Some(format!("{} covers only {}; let it cover both names or neither", added.title, to.name))
}

/// For what one of Tekton's resolvers fetches: a bundle, or a URL.
pub fn for_tekton(
    facts: &Facts,
    namespace: &str,
    (from, to): (&str, &str),
    budget: &mut Budget,
) -> Result<Option<String>, OverBudget> {
    // In a file, a policy may name no namespace.
    let verifications = ["", namespace].into_iter().filter_map(|namespace| facts.tekton_verifications.get(namespace));
    let [old, new] = [from, to].map(|source| match ImageRef::parse(source) {
        Ok(image) => spellings(&image),
        Err(_) => HashSet::from([source.into(), format!("git+{source}")]),
    });
    let mut before = Vec::new();
    let mut after = Vec::new();
    for verification in verifications.flatten() {
        let mut covers = [PatternMatch::None; 2];
        for pattern in &verification.patterns {
            let [of_old, of_new] = coverage(pattern, [&old, &new], budget)?;
            covers = [covers[0].max(of_old), covers[1].max(of_new)];
        }
        if covers[0] > PatternMatch::None {
            before.push((verification, covers[0]));
        }
        after.push((verification.demand, covers[1]));
    }
    // The best coverage of each demand comes last, and so stays.
    after.sort();
    let after = HashMap::<u64, PatternMatch>::from_iter(after);
    let lifted = before.into_iter().find(|(verification, coverage)| after[&verification.demand] < *coverage);
    Ok(lifted.map(|(verification, _)| escape_from(verification, to)))
}

fn escape_from(lifted: &Verification, to: &str) -> String {
    format!("{} does not cover {to}; add a pattern for that name to it", lifted.title)
}

fn first_without_equal<'v>(these: &[&'v Arc<Verification>], others: &[&Arc<Verification>]) -> Option<&'v Verification> {
    let demands = HashSet::<u64>::from_iter(others.iter().map(|other| other.demand));
    these.iter().find(|this| !demands.contains(&this.demand)).map(|this| &***this)
}

/// The ways in which the verifiers write one name before they match it.
fn spellings(image: &ImageRef<'_>) -> HashSet<String> {
    let version = if image.suffix.is_empty() { ":latest" } else { image.suffix };
    // Kyverno adds no `library/`, and the others have another name for Docker Hub.
    let (kyvernos, host) = match image.host() {
        DOCKER_HUB if !image.names_host => ([DOCKER_HUB, "/", image.written].concat(), "index.docker.io"),
        DOCKER_HUB => (image.written.into(), "index.docker.io"),
        host => (image.written.into(), host),
    };
    let repository = [host, "/", image.path()].concat();
    let resolved = [&repository, &image.versioned_name()[image.name.len()..]].concat();
    [[image.written, image.suffix].concat(), [&image.name, version].concat(), kyvernos + version, resolved, repository]
        .into()
}

fn any_glob(patterns: &[String], names: &HashSet<String>, budget: &mut Budget) -> Result<bool, OverBudget> {
    for pattern in patterns {
        let (start, rest) = pattern.split_at(pattern.find(['*', '?']).unwrap_or(pattern.len()));
        budget.spend(COST_OF_GLOB * names.len() + pattern.len())?;
        for name in names.iter().filter(|name| name.starts_with(start)) {
            budget.spend(rest.len() * name.len())?;
        }
        if names.iter().any(|name| name.starts_with(start) && glob::matches(pattern, name)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Older releases of Tekton take a match of any part of a name, and newer ones only one of the whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PatternMatch {
    None,
    Part,
    Whole,
}

/// Of the old name and of the new. A pattern that only Go can read is taken to cover the old one alone.
fn coverage(pattern: &str, names: [&HashSet<String>; 2], budget: &mut Budget) -> Result<[PatternMatch; 2], OverBudget> {
    let states = if pattern.contains('{') { MAX_REGEX_STATES.max(pattern.len()) } else { pattern.len() };
    let bytes: usize = names.iter().copied().flatten().map(String::len).sum();
    budget.spend((states + 1).saturating_mul(COST_OF_STATE + 2 * bytes))?;
    let compiled = |pattern: &str| RegexBuilder::new(pattern).size_limit(MAX_REGEX_BYTES).build();
    let (Ok(part), Ok(whole)) = (compiled(pattern), compiled(&format!("^(?:{pattern})$"))) else {
        return Ok([PatternMatch::Whole, PatternMatch::None]);
    };
    Ok(names.map(|spellings| match spellings {
        _ if !spellings.iter().any(|name| part.is_match(name)) => PatternMatch::None,
        _ if spellings.iter().any(|name| whole.is_match(name)) => PatternMatch::Whole,
        _ => PatternMatch::Part,
    }))
}
