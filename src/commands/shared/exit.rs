//! The exit status, which every command gives the same meaning.

/// How a command has ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exit {
    Fine = 0,
    /// Something is denied or has failed.
    Failed = 1,
    /// Bad usage or unreadable input.
    Unusable = 2,
}

impl Exit {
    pub fn from_problems(is_unusable: bool, has_failed: bool) -> Exit {
        match (is_unusable, has_failed) {
            (true, _) => Exit::Unusable,
            (_, true) => Exit::Failed,
            _ => Exit::Fine,
        }
    }
}
