//! Whether a render with edited values differs from the one before only by the mapping.
//!
//! Each edit has a mark in front of its host, so that the render shows which edit has reached which word.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::trial_renders::Renders;
use crate::checkout::render::Output;
use crate::engine::model::codes::Code;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::images::{self, Pull, Puller};

const MARK: &str = "mirrorgate-trial-";
static MARKS: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!(r"{MARK}(\d+)\.")).expect("the pattern is valid"));
/// A checksum of what holds the image, or the time.
static MAY_CHANGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9a-f]{8,}|\d\d:\d\d:\d\d").expect("the pattern is valid"));

/// The renders without any edit, which those with edits are compared with.
pub struct Baseline<'b> {
    pub snapshot: &'b Snapshot,
    /// The old and the new value of each edit, by its number.
    pub edits: Vec<(&'b str, &'b str)>,
    pub first: Renders,
    /// The same once more. A line in which the two differ is random, such as a generated password.
    pub second: Renders,
}

/// What one render shows of its edits.
#[derive(Default)]
pub struct Seen {
    /// Those that give a container the image that it should have.
    pub confirmed: BTreeSet<usize>,
    /// Those that show in the render at all.
    pub reached: BTreeSet<usize>,
    pub harmful: BTreeMap<usize, Harm>,
    /// The renders in which something is wrong, whether or not a mark says whose fault that is. By their place in the baseline.
    pub broken: BTreeSet<usize>,
}

/// Why an edit must not be made. The worse comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// Without this edit, the image has the mirror's name already.
    Needless,
    Spoils,
}

pub fn with_mark(edit: usize, value: &str) -> String {
    let (scheme, name) = value.split_at(value.find("://").map_or(0, |start| start + "://".len()));
    format!("{scheme}{MARK}{edit}.{name}")
}

impl Baseline<'_> {
    pub fn compare(&self, after: &Renders) -> Seen {
        let mut seen = Seen::default();
        for (position, (name, old)) in self.first.iter().enumerate() {
            let is_alike = |new: &&Output| new.gaps.len() <= old.gaps.len() && new.parts.len() == old.parts.len();
            let Some(new) = after.get(name).filter(is_alike) else {
                seen.broken.insert(position);
                continue;
            };
            let again = self.second.get(name).filter(is_alike).unwrap_or(old);
            for ((old, again), new) in old.parts.iter().zip(&again.parts).zip(&new.parts) {
                if self.is_text_broken([&old.text, &again.text, &new.text], &mut seen) {
                    seen.broken.insert(position);
                }
            }
        }
        seen
    }

    fn is_text_broken(&self, [old, again, new]: [&str; 3], seen: &mut Seen) -> bool {
        if [again, new].iter().any(|text| text.lines().count() != old.lines().count()) {
            // A generated certificate may have more lines or fewer. Then only the images can be compared.
            let images = |text: &str| {
                Vec::from_iter(
                    text.lines().filter(|line| line.contains(MARK) || line.contains("image:")).map(str::to_owned),
                )
            };
            return old == again || images(old) != images(new);
        }
        let mut is_broken = false;
        let has_containers = old.contains("ontainers");
        for ((old, again), new) in old.lines().zip(again.lines()).zip(new.lines()).filter(|((old, _), new)| old != new)
        {
            if new.contains(MARK) {
                is_broken |= self.is_line_broken(old, new, has_containers && new.contains("image"), seen);
            } else {
                is_broken |= old == again && MAY_CHANGE.replace_all(old, "") != MAY_CHANGE.replace_all(new, "");
            }
        }
        is_broken
    }

    fn is_line_broken(&self, old: &str, new: &str, is_of_container: bool, seen: &mut Seen) -> bool {
        let mut is_broken = words(old).count() != words(new).count();
        for (old, new) in words(old).zip(words(new)).filter(|(old, new)| old != new) {
            // Of a registry and a repository that have both been edited, the second is the one to keep its name.
            let marks: Vec<usize> = MARKS.captures_iter(new).filter_map(|mark| mark[1].parse().ok()).collect();
            let Some((id, edit)) = marks.last().and_then(|&id| Some((id, self.edits.get(id)?))) else {
                is_broken = true;
                continue;
            };
            seen.reached.extend(&marks);
            let new = MARKS.replace_all(new, "");
            let [old_name, new_name] = [old, &new].map(|word| word.rsplit("://").next().unwrap_or_default());
            let [by_node, by_client] =
                [Puller::Node, Puller::Client].map(|by| images::decide(self.snapshot, old_name, Pull::new(by, "")));
            let harm =
                if marks.len() > 1 || by_client.code() == Code::Mirrored { Harm::Needless } else { Harm::Spoils };
            let verdicts = [by_node, by_client, images::decide_repository(self.snapshot, old_name)];
            if verdicts.iter().any(|verdict| verdict.to.as_deref() == Some(new_name)) {
                if is_of_container {
                    seen.confirmed.insert(id);
                }
            } else if (old, &*new) != *edit {
                is_broken = true;
                let worst = seen.harmful.entry(id).or_insert(harm);
                *worst = harm.max(*worst);
            }
        }
        is_broken
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || "\"'`\\,;=()[]{}".contains(c)).filter(|word| !word.is_empty())
}
