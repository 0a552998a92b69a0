//! How surely the facts of one source are known.

/// Not knowing is not "no": only a source that is known can be a reason to reject.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum State {
    /// Never read.
    #[default]
    Pending,
    /// The cluster does not serve this kind.
    Absent,
    Known,
    /// Read once, but no longer readable.
    Stale,
}

impl State {
    pub const ALL: [State; 4] = [State::Pending, State::Absent, State::Known, State::Stale];

    pub fn name(self) -> &'static str {
        match self {
            State::Pending => "pending",
            State::Absent => "absent",
            State::Known => "known",
            State::Stale => "stale",
        }
    }

    pub fn is_current(self) -> bool {
        matches!(self, State::Known | State::Absent)
    }
}
