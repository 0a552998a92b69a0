//! Which credentials among a chart's values may be sent to which URL. Only their names can tell.

use std::collections::{HashMap, HashSet};

use super::walk::{COST_OF_BYTE, WalkValues, map_and_key};
use crate::engine::decide::keys::{has_word, is_credential_key, names_no_purpose};
use crate::syntax::document::text::shortened;
use crate::syntax::document::{Budget, OverBudget};
use crate::syntax::reference::repo_url::{Form, RepoUrl};

const REPOSITORY_WORDS: [&str; 14] = [
    "bitbucket",
    "chart",
    "charts",
    "git",
    "gitea",
    "github",
    "gitlab",
    "gitsync",
    "helm",
    "repo",
    "repos",
    "repositories",
    "repository",
    "scm",
];
/// An admission warning has little room.
const MAX_SHOWN_BYTES: usize = 120;

/// The names of credentials, each by the name of a map.
#[derive(Debug, Default)]
pub struct CredentialKeys {
    /// For the URLs in that map.
    beside: HashMap<String, String>,
    /// For the URLs at any depth below it.
    above: HashMap<String, String>,
}

impl CredentialKeys {
    pub fn notice(&mut self, walk: WalkValues<'_>, budget: &mut Budget) -> Result<(), OverBudget> {
        let mut names = Vec::new();
        let mut maps_around_urls = HashSet::new();
        walk(&mut |name, field| {
            let text = field.node.scalar();
            budget.spend(COST_OF_BYTE * name.len())?;
            // A password can look like `user@host:path`.
            let may_be_url = text.contains("://") || !is_credential_key(map_and_key(name).1);
            if may_be_url && RepoUrl::parse(&text).is_some_and(|url| url.form != Form::Bare) {
                pay_for_each_level(name, budget)?;
                maps_around_urls.extend(maps_around(name).map(str::to_owned));
            } else if let Some(name) = credential_name(name, &text) {
                pay_for_each_level(&name, budget)?;
                names.push(name);
            }
            Ok(())
        })?;
        for name in names.iter() {
            self.add(name, &maps_around_urls);
        }
        Ok(())
    }

    /// For values that cannot be seen, and that are likely to hold credentials.
    pub fn notice_unseen(&mut self, place: &str) {
        self.above.entry(String::new()).or_insert_with(|| place.into());
    }

    /// `git.auth.password` serves all of `git`, and no more. A `gitToken` serves the nearest URLs, however far.
    fn add(&mut self, name: &str, maps_around_urls: &HashSet<String>) {
        let shown = || shortened(name, MAX_SHOWN_BYTES).into();
        let last_telling_key = name.rsplit('.').find(|key| is_credential_key(key) || !names_no_purpose(key));
        let is_for_repository = last_telling_key.is_some_and(is_credential_key) && has_word(name, &REPOSITORY_WORDS);
        let mut reaches = true;
        for level in levels(name) {
            let (map, key) = map_and_key(level);
            reaches &= names_no_purpose(key) || (is_for_repository && !maps_around_urls.contains(level));
            if reaches {
                self.above.entry(map.into()).or_insert_with(shown);
            } else if key.split('[').any(is_credential_key) {
                self.beside.entry(map.into()).or_insert_with(shown);
            }
        }
    }

    /// The name of one that may be for the URL of this name.
    pub fn serving(&self, url_name: &str, budget: &mut Budget) -> Result<Option<&str>, OverBudget> {
        if self.beside.is_empty() && self.above.is_empty() {
            return Ok(None);
        }
        pay_for_each_level(url_name, budget)?;
        let (map, key) = map_and_key(url_name);
        let beside = self.beside.get(list_around(map).filter(|_| key == "value").unwrap_or(map));
        let above = || maps_around(url_name).find_map(|map| self.above.get(map));
        Ok(beside.or(self.beside.get(map)).or_else(above).map(String::as_str))
    }
}

/// `None` for any other value. A list's item `{name: GIT_TOKEN}` or `--token` counts as a key of that name.
fn credential_name(name: &str, text: &str) -> Option<String> {
    let name = name.trim_start_matches('.');
    match map_and_key(name) {
        _ if matches!(text, "" | "true" | "false") => None,
        _ if name.split(['.', '[']).any(is_credential_key) => Some(name.into()),
        _ if let Some(label) = label_in(text).filter(|label| is_credential_key(label)) => {
            Some(format!("{name}.{label}"))
        }
        (item, "name") => list_around(item).filter(|_| is_credential_key(text)).map(|list| format!("{list}.{text}")),
        _ => None,
    }
}

/// `password` of the argument `--password=x`, and `Authorization` of the header `Authorization: x`.
fn label_in(text: &str) -> Option<&str> {
    let label = match text.strip_prefix("--") {
        Some(flag) => flag.split('=').next()?,
        None => text.split_once(": ")?.0,
    };
    label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-').then_some(label)
}

/// `env` of `env[0]`.
fn list_around(item: &str) -> Option<&str> {
    Some(item.strip_suffix(']')?.rsplit_once('[')?.0)
}

/// The name, and then that of each map around it but the outermost.
fn levels(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(map_and_key(name).0).filter(|map| !map.is_empty()))
}

/// With the lists among them.
fn maps_around(name: &str) -> impl Iterator<Item = &str> {
    levels(name).map(|level| map_and_key(level).0).flat_map(|map| [map].into_iter().chain(list_around(map)))
}

fn pay_for_each_level(name: &str, budget: &mut Budget) -> Result<(), OverBudget> {
    let levels = 1 + name.matches('.').count();
    budget.spend_on_values(levels)?;
    budget.spend(COST_OF_BYTE.saturating_mul(levels).saturating_mul(name.len()))
}
