//! What the parts of a plan note while they work.

use std::collections::{BTreeMap, BTreeSet};

use crate::scan::imageset::entries::EntryId;
use crate::scan::imageset::{FROM_EARLIER_PLAN, NEEDED_BY, OWN_COMMENT};

const FROM_USER: &str = "from your image set";
const MAX_NAMED: usize = 3;

/// The faults and warnings so far, and who needs each entry of the image set.
#[derive(Debug, Default)]
pub struct Notes {
    /// By the position of a result: why the plan does not hold what it needs.
    pub unresolved: BTreeMap<usize, String>,
    /// The positions of the results whose images the user has chosen to go without.
    pub given_up: BTreeSet<usize>,
    /// As `unresolved`, for what no result stands for, such as a dependency.
    pub other_unresolved: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
    /// The entries that were kept from an earlier plan.
    pub kept: BTreeSet<EntryId>,
    /// Those that the user has given.
    pub given: BTreeSet<EntryId>,
    /// Each entry of the image set, with each who needs it.
    users: BTreeSet<(EntryId, String)>,
}

impl Notes {
    /// Also counts for the catalog or the repository around the entry.
    pub fn add_user(&mut self, entry: EntryId, user: String) {
        for entry in entry.outer().into_iter().chain([entry]) {
            self.users.insert((entry, user.clone()));
        }
    }

    fn users_of(&self, entry: EntryId) -> impl Iterator<Item = &String> {
        self.users.range((entry, String::new())..).take_while(move |(other, _)| *other == entry).map(|(_, user)| user)
    }

    /// Whether a plan has added it, and nothing needs it now.
    pub fn is_obsolete(&self, entry: EntryId) -> bool {
        !self.given.contains(&entry) && self.users_of(entry).next().is_none()
    }

    pub fn comment_for(&self, entry: EntryId) -> Option<String> {
        let users = BTreeSet::from_iter(self.users_of(entry).cloned());
        let remark = match (Some(&users).filter(|users| !users.is_empty()), self.given.contains(&entry)) {
            _ if matches!(entry, EntryId::Channel(..)) && !self.kept.contains(&entry) => return None,
            (Some(users), false) => needed_by(users),
            (Some(users), true) => format!("{FROM_USER}; {}", needed_by(users)),
            (None, false) => format!("{FROM_EARLIER_PLAN}; nothing here needs it any more"),
            // The cluster itself runs on it.
            (None, true) if matches!(entry, EntryId::Release(_)) => return None,
            (None, true) => format!("{FROM_USER}; nothing here was seen to need it"),
        };
        Some(format!("{OWN_COMMENT} {remark}"))
    }
}

pub fn needed_by(users: &BTreeSet<String>) -> String {
    let named = users.iter().take(MAX_NAMED).map(String::as_str).collect::<Vec<_>>().join(", ");
    match users.len().saturating_sub(MAX_NAMED) {
        0 => format!("{NEEDED_BY} {named}"),
        more => format!("{NEEDED_BY} {named} and {more} more"),
    }
}
