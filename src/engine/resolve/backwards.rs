//! From a name on the mirror back to the names outside that the rules lead there from.

use super::Snapshot;
use crate::engine::config::Rule;
use crate::syntax::reference::location::{canonical, is_under};
use crate::syntax::reference::repo_url::RepoUrl;

/// One for each rule that fits. A more specific rule may send it elsewhere, so decide each again.
pub fn possible_sources<'s>(
    snapshot: &'s Snapshot,
    reference: &'s str,
    is_image: bool,
) -> impl Iterator<Item = String> + 's {
    let file = &snapshot.config.file;
    let repositories = file.repositories.iter().filter(move |_| !is_image);
    // Every host's images land below the root itself.
    let is_telling = |rule: &&Rule| file.mirror.as_deref().is_none_or(|root| place_of(root) != place_of(&rule.mirror));
    repositories.chain(&file.images.rules).filter(is_telling).filter_map(|rule| undone(rule, reference))
}

/// The same with and without a scheme.
pub fn place_of(reference: &str) -> String {
    match RepoUrl::parse(reference) {
        Some(url) => [&url.host, "/", url.path].concat().trim_end_matches('/').into(),
        None => canonical(reference).into(),
    }
}

pub fn undone(rule: &Rule, reference: &str) -> Option<String> {
    let place = place_of(reference);
    let mirror = place_of(&rule.mirror);
    let rest = place.strip_prefix(&mirror).filter(|rest| is_under(&place, &mirror) || rest.starts_with([':', '@']))?;
    let needs_scheme = reference.starts_with("oci://") && !rule.source.contains("://");
    Some([if needs_scheme { "oci://" } else { "" }, rule.source.trim().trim_end_matches('/'), rest].concat())
}
