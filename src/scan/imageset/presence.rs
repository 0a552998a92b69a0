//! An image set's answer to one demand.

use super::entries::EntryId;

/// Whether the set holds what is demanded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PresenceStatus {
    Present,
    Missing,
    /// The file alone does not tell.
    Unknown,
}

/// That status, with its reason and its entry.
#[derive(Debug, Clone)]
pub struct Presence {
    pub status: PresenceStatus,
    /// What is missing, or why that is not known.
    pub problem: Option<String>,
    /// The entry that holds it, or may.
    pub entry: Option<EntryId>,
}

impl PresenceStatus {
    pub fn name(self) -> &'static str {
        match self {
            PresenceStatus::Present => "present",
            PresenceStatus::Missing => "missing",
            PresenceStatus::Unknown => "unknown",
        }
    }
}

impl Presence {
    pub const PRESENT: Presence = Presence { status: PresenceStatus::Present, problem: None, entry: None };
    pub const UNKNOWN: Presence = Presence { status: PresenceStatus::Unknown, problem: None, entry: None };

    pub fn missing(problem: String) -> Presence {
        Presence { status: PresenceStatus::Missing, problem: Some(problem), entry: None }
    }

    pub fn doubtful(problem: String) -> Presence {
        Presence { problem: Some(problem), ..Presence::UNKNOWN }
    }

    /// For picking the best of several entries' answers.
    pub fn badness(&self) -> (bool, bool) {
        (self.status == PresenceStatus::Missing, self.status == PresenceStatus::Unknown)
    }

    pub fn at(self, entry: EntryId) -> Presence {
        Presence { entry: Some(entry), ..self }
    }
}
