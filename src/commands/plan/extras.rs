//! extras.sh: the Git repositories and HTTP charts, which oc-mirror does not carry.

use std::collections::{BTreeMap, BTreeSet};

use super::extra_charts::ExtraChart;
use super::extra_repositories::ExtraRepository;
use super::notes::needed_by;
use super::rules::as_path;
use crate::scan::imageset::OWN_COMMENT;
use crate::syntax::document::hash::sha256;
use crate::syntax::document::text::{printable, shell_word, shortened};

const SCRIPT: &str = include_str!("extras.sh");
const SLOT: &str = "  : # SOURCES\n";

/// All that the script carries.
#[derive(Debug)]
pub struct Extras {
    /// By the key of their URL.
    pub repositories: BTreeMap<String, ExtraRepository>,
    /// By that key, their name and their version.
    pub charts: BTreeMap<[String; 3], ExtraChart>,
}

impl Extras {
    /// `by_hand` is listed in it, as comments.
    pub fn script(&self, by_hand: &[&str]) -> String {
        let mut lines = Vec::new();
        let mut add = |users: &BTreeSet<String>, mirror: &Option<String>, words: Vec<String>| {
            lines.push(format!("# {OWN_COMMENT} {}", printable(&needed_by(users))));
            if mirror.is_none() {
                lines
                    .push(format!("# {OWN_COMMENT} FILL IN its address inside the gap in config.yaml, and plan again"));
            }
            lines.push(format!("carry {}", Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ")));
        };
        for (key, ExtraRepository { url, mirror, revisions, has_range, users, .. }) in &self.repositories {
            let tags = if *has_range { "planned-tags" } else { "all-tags" };
            let words = ["git_repository", url, &file_name(key), mirror.as_deref().unwrap_or_default(), tags];
            let pins = revisions.iter().map(|pin| format!("{}={}", pin.reference, pin.commit));
            add(users, mirror, words.map(str::to_owned).into_iter().chain(pins).collect());
        }
        for (key, chart) in &self.charts {
            let ExtraChart { url, name, version, mirror, digest, tags, users } = chart;
            let registry = chart.registry().map(|registry| format!("oci://{registry}")).unwrap_or_default();
            let words = [
                "chart",
                url,
                &file_name(&key.join("/")),
                &registry,
                name,
                version,
                digest.as_deref().unwrap_or_default(),
            ];
            add(users, mirror, words.map(str::to_owned).into_iter().chain(tags.iter().cloned()).collect());
        }
        lines.extend(
            by_hand.iter().map(|what| format!("# {OWN_COMMENT} left to you, as `plan` has said: {}", printable(what))),
        );
        let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        SCRIPT.replacen(SLOT, &(lines + "  :\n"), 1)
    }
}

/// The sort and name of each thing that such a script carries. No URL, ref, chart name or version holds a space.
pub fn carried_by(script: &str) -> Vec<(&'static str, String)> {
    let mut all = Vec::new();
    for line in script.lines().filter_map(|line| line.strip_prefix("  carry ")) {
        match Vec::from_iter(line.split(' ').map(|word| word.trim_matches('\'')))[..] {
            ["chart", url, _, _, name, version, ..] => all.push(("chart", format!("{name} {version} of {url}"))),
            ["git_repository", url, _, _, _, ref pins @ ..] if !pins.is_empty() => {
                let commits = pins.iter().filter_map(|pin| pin.rsplit_once('='));
                all.extend(
                    commits.map(|(name, commit)| ("git", format!("{url} {name} at {commit}").replace("  ", " "))),
                );
            }
            ["git_repository", url, ..] => all.push(("git", url.into())),
            _ => {}
        }
    }
    all
}

/// In the folder that crosses the gap.
fn file_name(key: &str) -> String {
    format!("{}-{}", shortened(&as_path(key).replace('/', "-"), 120), &sha256(key.as_bytes())[..8])
}
