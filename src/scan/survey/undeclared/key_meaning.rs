//! What a key's words say. Manifests have the same few keys again and again, so each is read only once.

use std::cell::RefCell;

use foldhash::HashMap;

use super::field_context::{is_filter_key, is_upload_key};
use crate::engine::decide::keys::{MAX_NAME_BYTES, is_credential_key, may_be_push_target};

const MAX_REMEMBERED: usize = 2000;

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
                is_filter: is_filter_key(key),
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
