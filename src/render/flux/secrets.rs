//! The values that have been read from Secrets. Helm quotes a value that it refuses, so its messages are masked.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use crate::document::Lenient;
use crate::render::data;

/// A shorter value, such as `true` or a port, is no secret, and masking it would garble the message.
const SHORTEST_BYTES: usize = 6;

#[derive(Default)]
pub struct Secrets(Mutex<HashSet<String>>);

impl Secrets {
    /// The text may be a file of values, or be split at commas by `--set`.
    pub fn add(&self, text: &str) {
        let inner = data::flattened(&data::parse(text, "").unwrap_or_default());
        let pieces = text.split([',', '\n']).chain([text]).chain(inner.values().map(Lenient::text));
        // A program's message has been put on one line.
        let pieces = pieces.map(|piece| piece.split_whitespace().collect::<Vec<_>>().join(" "));
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(pieces.filter(|it| it.len() >= SHORTEST_BYTES));
    }

    pub fn mask(&self, message: &str) -> String {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut quoted: Vec<&String> = all.iter().filter(|secret| message.contains(*secret)).collect();
        quoted.sort_by_key(|secret| (std::cmp::Reverse(secret.len()), *secret));
        quoted.into_iter().fold(message.into(), |message, secret| message.replace(secret, "***"))
    }
}
