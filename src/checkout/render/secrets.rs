//! The values that a render has read from Secrets, so that no result shows one.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::data;
use crate::syntax::document::Lenient;
use crate::syntax::document::text::MASK;

/// A shorter value, such as `true` or a port, is no secret, and masking it would garble the result.
const SHORTEST_BYTES: usize = 6;
const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Each value, with the spellings that are masked.
#[derive(Debug, Clone, Default)]
pub struct Secrets(BTreeMap<String, BTreeSet<String>>);

impl Secrets {
    /// The text may be a file of values, or be split at commas by `--set`.
    pub(super) fn add(&mut self, text: &str) {
        let inner = data::flattened(&data::parse(text, "").unwrap_or_default());
        let pieces = text.split([',', '\n']).chain([text]).chain(inner.values().map(Lenient::text));
        // A program's message has been put on one line.
        let pieces = pieces.map(|piece| piece.split_whitespace().collect::<Vec<_>>().join(" "));
        for piece in pieces.filter(|piece| piece.len() >= SHORTEST_BYTES) {
            // What a template commonly makes of it.
            let escaped = utf8_percent_encode(&piece, ESCAPED_IN_URL).to_string();
            let spellings = [STANDARD_NO_PAD.encode(&piece), escaped, piece.to_lowercase(), piece.to_uppercase()];
            self.0.insert(piece.clone(), spellings.into_iter().chain([piece]).collect());
        }
    }

    pub(super) fn add_all(&mut self, others: &Secrets) {
        for (value, spellings) in &others.0 {
            self.0.entry(value.clone()).or_default().extend(spellings.iter().cloned());
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A value that the open files spell out is no secret. A user called `postgres` must not hide that image.
    pub(super) fn drop_those_in(&mut self, open_text: &str) {
        self.0.retain(|value, _| !open_text.contains(value));
        for spellings in self.0.values_mut() {
            spellings.retain(|spelling| !open_text.contains(spelling));
        }
    }

    pub(super) fn those_in(&self, text: &str) -> Secrets {
        let found = self.0.iter().filter(|(_, spellings)| spellings.iter().any(|spelling| text.contains(spelling)));
        Secrets(found.map(|(value, spellings)| (value.clone(), spellings.clone())).collect())
    }

    pub fn is_any_in(&self, text: &str) -> bool {
        self.0.values().flatten().any(|spelling| text.contains(spelling))
    }

    pub fn mask(&self, text: &str) -> String {
        let mut quoted = Vec::from_iter(self.0.values().flatten().filter(|spelling| text.contains(*spelling)));
        quoted.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        quoted.into_iter().fold(text.into(), |text, spelling| text.replace(spelling, MASK))
    }
}
