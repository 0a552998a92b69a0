//! What a key's words say. Manifests have the same few keys again and again, so each is read only once.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::engine::decide::keys::{MAX_NAME_BYTES, has_word, is_credential_key, may_be_push_target, starts_with_word};

const MAX_REMEMBERED: usize = 2000;
/// The first word of a key such as `allowedImages`.
const FILTER_WORDS: [&str; 8] =
    ["allowed", "blocked", "denied", "disallowed", "exclude", "excluded", "exempt", "ignored"];
/// A bucket below a key with one of these words is written to.
const UPLOAD_WORDS: [&str; 20] = [
    "backup",
    "backups",
    "upload",
    "uploads",
    "destination",
    "dest",
    "output",
    "outputs",
    "export",
    "sink",
    "wal",
    "walg",
    "wale",
    "snapshot",
    "snapshots",
    "checkpoints",
    "savepoints",
    "log",
    "logs",
    "archival",
];

/// The answers that depend on the key alone.
#[derive(Clone, Copy)]
pub struct KeyMeaning {
    pub is_filter: bool,
    pub is_upload: bool,
    pub is_credential: bool,
    pub may_be_push_target: bool,
}

thread_local! {
    static REMEMBERED: RefCell<HashMap<Box<str>, KeyMeaning>> = RefCell::default();
}

impl KeyMeaning {
    pub fn of(key: &str) -> KeyMeaning {
        REMEMBERED.with_borrow_mut(|remembered| {
            if let Some(meaning) = remembered.get(key) {
                return *meaning;
            }
            let meaning = KeyMeaning {
                is_filter: starts_with_word(key, &FILTER_WORDS),
                is_upload: is_upload_key(key),
                is_credential: is_credential_key(key),
                may_be_push_target: may_be_push_target(key),
            };
            if remembered.len() == MAX_REMEMBERED {
                remembered.clear();
            }
            if key.len() <= MAX_NAME_BYTES {
                remembered.insert(key.into(), meaning);
            }
            meaning
        })
    }
}

pub fn is_upload_key(key: &str) -> bool {
    has_word(key, &UPLOAD_WORDS)
}
