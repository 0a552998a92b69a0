//! What mends something, with its command kept apart so that it can be pasted.

use std::fmt;

use serde::{Serialize, Serializer};

pub const REPOINT: &str = "mirrorgate repoint --apply";

/// Reads as one sentence: `before`, "run", the command, and `after`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Remedy {
    pub before: String,
    pub command: Option<String>,
    pub after: String,
}

/// The flags that make another command look where this one has. Each is empty, or starts with a space.
#[derive(Debug, Clone, Default)]
pub struct RepeatedFlags {
    /// For the cluster; `oc` takes them too.
    pub connection: String,
    /// For the configuration's file.
    pub config: String,
    /// For all of the configuration, and the facts.
    pub settings: String,
    /// For the one namespace to look at. To `doctor` and `manifests`, `-n` means that of mirrorgate itself.
    pub scope: String,
}

impl Remedy {
    /// Its programs are joined by ` | `.
    pub fn run(command: impl Into<String>) -> Remedy {
        Remedy { command: Some(command.into()), ..Remedy::default() }
    }

    pub fn preceded_by(self, text: &str) -> Remedy {
        Remedy { before: [text, &self.before].concat(), ..self }
    }

    pub fn followed_by(mut self, text: &str) -> Remedy {
        if self.command.is_some() { &mut self.after } else { &mut self.before }.push_str(text);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.command.is_none()
    }

    pub fn with_flags(self, flags: &RepeatedFlags) -> Remedy {
        let complete = |program: &str| {
            let settings = match program.strip_prefix("mirrorgate ").and_then(|rest| rest.split(' ').next()) {
                Some("manifests") if !program.contains("--cluster") => flags.config.clone(),
                Some("manifests") | None => String::new(),
                Some("doctor") => flags.settings.clone(),
                Some(_) => flags.settings.clone() + &flags.scope,
            };
            [program, &settings, &flags.connection].concat()
        };
        let command = self.command.map(|command| Vec::from_iter(command.split(" | ").map(complete)).join(" | "));
        Remedy { command, ..self }
    }
}

impl<T: Into<String>> From<T> for Remedy {
    fn from(advice: T) -> Remedy {
        Remedy { before: advice.into(), ..Remedy::default() }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.command {
            Some(command) => write!(formatter, "{}run {command}{}", self.before, self.after),
            None => formatter.write_str(&self.before),
        }
    }
}

impl Serialize for Remedy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
