//! What the name of a field, a variable or a flag says about its value.

use crate::engine::values::key_ends_in;

/// Each value and each finding below a key holds a copy of that key.
pub const MAX_POINTER_BYTES: usize = 2048;

pub fn is_image_key(key: &str) -> bool {
    key_ends_in(key, &["image", "images", "imageName", "imageRef", "pullSpec", "image_name"])
}

pub fn is_container_list(key: &str) -> bool {
    key_ends_in(key, &["containers", "sidecars"])
}

/// Whether one of these is a whole word of the key, as `wal` is of `walArchive` and `WAL_PATH`, but not of `wallet`.
pub fn has_word(key: &str, wanted: &[&str]) -> bool {
    words(key).any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
}

pub fn starts_with_word(key: &str, wanted: &[&str]) -> bool {
    words(key).next().is_some_and(|first| has_word(first, wanted))
}

fn words(key: &str) -> impl Iterator<Item = &str> {
    key.split(|c: char| !c.is_ascii_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let is_hump = |pair: &[u8]| !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase();
            let end = rest.as_bytes().windows(2).position(is_hump).map_or(rest.len(), |at| at + 1);
            let word;
            (word, rest) = rest.split_at(end);
            (!word.is_empty()).then_some(word)
        })
    })
}
