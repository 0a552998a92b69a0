//! How surely the facts of one source are known.

/// Not knowing is not "no": only a source that is known can be a reason to reject.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum FactState {
    /// Never read.
    #[default]
    Pending,
    /// The cluster does not serve this kind.
    Absent,
    Known,
    /// Read once, but no longer readable.
    Stale,
}

impl FactState {
    pub const ALL: [FactState; 4] = [FactState::Pending, FactState::Absent, FactState::Known, FactState::Stale];

    pub fn name(self) -> &'static str {
        match self {
            FactState::Pending => "pending",
            FactState::Absent => "absent",
            FactState::Known => "known",
            FactState::Stale => "stale",
        }
    }

    pub fn is_current(self) -> bool {
        matches!(self, FactState::Known | FactState::Absent)
    }
}
