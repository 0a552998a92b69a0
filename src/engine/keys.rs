//! What the name of a field, a variable or a flag says about its value.

use crate::document::Node;
use crate::engine::values::key_ends_in;

/// Each value and each finding below a key holds a copy of that key.
pub const MAX_POINTER_BYTES: usize = 2048;
/// A longer text is no name of a key or a variable, and would be read or copied again for each value beside it.
pub const MAX_NAME_BYTES: usize = 256;
const CREDENTIAL_WORDS: [&str; 8] =
    ["auth", "credential", "credentials", "password", "secret", "token", "username", "apikey"];

pub fn is_image_key(key: &str) -> bool {
    key_ends_in(key, &["image", "images", "imageName", "imageRef", "pullSpec", "image_name"])
}

pub fn is_container_list(key: &str) -> bool {
    key_ends_in(key, &["containers", "sidecars"])
}

/// Such as `outputImage`, `PUSH_REPO` and kaniko's `--destination`. A `pushGatewayImage` is pulled.
pub fn is_push_key(key: &str) -> bool {
    let Some(ending) = ["image", "repo", "repository", "registry", "url"].iter().find(|end| key_ends_in(key, &[end]))
    else {
        return matches!(key, "--destination" | "--cache-repo" | "--cache-to" | "pushTo");
    };
    let purpose = key[..key.len() - ending.len()].trim_matches(['-', '_']);
    ["output", "push", "destination", "dest"].iter().any(|word| purpose.eq_ignore_ascii_case(word))
}

/// As `is_push_key`, or an address in a map such as `output`.
pub fn is_push_target(map_key: &str, key: &str) -> bool {
    let is_address = matches!(key, "to" | "image" | "repo" | "repository" | "registry" | "url");
    (is_address && matches!(map_key, "output" | "push" | "destination")) || is_push_key(key)
}

/// The first key of a map under which credentials seem to be given.
pub fn credentials_in<'m>(map: &'m Node<'_>) -> Option<&'m str> {
    let holds_text = |value: &Node<'_>| {
        let inner = value.entries().iter().map(|(_, inner)| inner).chain(value.items());
        inner.chain([value]).any(|value| !value.text().is_empty())
    };
    // A pull secret says which host it is for.
    let is_credential =
        |key: &str| key.len() <= MAX_NAME_BYTES && has_word(key, &CREDENTIAL_WORDS) && !has_word(key, &["pull"]);
    map.entries().iter().find(|(key, value)| is_credential(key) && holds_text(value)).map(|(key, _)| key.as_ref())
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
