//! What the name of a field, a variable or a flag says about its value.

use crate::syntax::document::Node;

/// Each value and each finding below a key holds a copy of that key.
pub const MAX_POINTER_BYTES: usize = 2048;
/// A longer text is no name of a key or a variable, and would be read or copied again for each value beside it.
pub const MAX_NAME_BYTES: usize = 256;
const ADDRESS_WORDS: [&str; 5] = ["image", "repo", "repository", "registry", "url"];
const PUSH_WORDS: [&str; 7] = ["output", "outputs", "push", "publish", "destination", "dest", "dst"];
/// These say so only of an image: a `targetRepo` is cloned.
const PUSHED_IMAGE_WORDS: [&str; 4] = ["target", "to", "built", "result"];
const CREDENTIAL_WORDS: [&str; 18] = [
    "authorization",
    "bearer",
    "netrc",
    "pwd",
    "auth",
    "authentication",
    "credential",
    "credentials",
    "creds",
    "pass",
    "passphrase",
    "passwd",
    "password",
    "pat",
    "secret",
    "secrets",
    "token",
    "username",
];
/// They say how credentials are given.
const NEUTRAL_WORDS: [&str; 26] = [
    "access", "api", "args", "basic", "cert", "client", "data", "env", "existing", "extra", "from", "global", "header",
    "headers", "tls", "http", "https", "key", "login", "name", "private", "ref", "ssh", "user", "value", "vars",
];
/// For keys whose words cannot be told apart, such as `APIToken`. `key` alone is too common.
const KEY_ENDINGS: [&str; 11] = [
    "token",
    "password",
    "secret",
    "apiKey",
    "accessKey",
    "privateKey",
    "sshKey",
    "deployKey",
    "clientKey",
    "certKey",
    "sshIdentity",
];
/// Enough for `auth.password.valueFrom.secretKeyRef.name`. Each map around a value would search it again.
const MAX_CREDENTIAL_LEVELS: usize = 5;

#[inline]
pub fn key_ends_in(key: &str, endings: &[&str]) -> bool {
    let key = key.as_bytes();
    endings.iter().any(|ending| key[key.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes()))
}

pub fn is_image_key(key: &str) -> bool {
    key_ends_in(key, &["image", "images", "imageName", "imageRef", "pullSpec", "image_name"])
}

pub fn is_container_list(key: &str) -> bool {
    key_ends_in(key, &["containers", "sidecars"])
}

/// Such as `outputImage`, `PUSH_REPO` and kaniko's `--destination`. A `pushGatewayImage` is pulled.
pub fn is_push_key(key: &str) -> bool {
    (key_ends_in(key, &ADDRESS_WORDS) && is_for_pushing(before_address(key), key))
        || matches!(key, "--destination" | "--cache-repo" | "--cache-to" | "pushTo")
}

/// As `is_push_key`, or an address in a map such as `output`. The key may be a dotted name, as a parameter's is.
pub fn is_push_target(map_key: &str, key: &str) -> bool {
    let mut keys = key.rsplit('.').map(|key| key.split('[').next().unwrap_or(key));
    let key = keys.next().unwrap_or_default();
    let map_key = keys.next().unwrap_or(map_key);
    let is_address = key == "to" || before_address(key).is_empty();
    (is_address && is_for_pushing(map_key, key)) || is_push_key(key)
}

/// Whether it is one in some map.
pub fn may_be_push_target(key: &str) -> bool {
    is_push_target(PUSH_WORDS[0], key)
}

/// Whether `purpose`, such as `output` or `buildOutput`, says that the address under `key` is written to.
fn is_for_pushing(purpose: &str, key: &str) -> bool {
    let mut words = words(purpose).skip_while(|word| word.eq_ignore_ascii_case("build"));
    let (Some(word), None) = (words.next(), words.next()) else { return false };
    has_word(word, &PUSH_WORDS) || (key_ends_in(key, &["image"]) && has_word(word, &PUSHED_IMAGE_WORDS))
}

/// `push` of `pushRepoUrl`.
fn before_address(key: &str) -> &str {
    let mut key = key.trim_matches(['-', '_']);
    while let Some(ending) = ADDRESS_WORDS.iter().find(|ending| key_ends_in(key, &[ending])) {
        key = key[..key.len() - ending.len()].trim_end_matches(['-', '_']);
    }
    key
}

/// The entries of a map that seem to hold credentials, or to name them.
pub fn credentials_in<'m, 'n>(map: &'m Node<'n>) -> impl Iterator<Item = (&'m str, &'m Node<'n>)> {
    let entries = map.entries().iter().map(|(key, value)| (key.as_ref(), value));
    entries.filter(|(key, value)| is_credential_key(key) && is_set(value))
}

/// Whether credentials under their key are more than a switch or an empty text.
pub fn is_set(credentials: &Node<'_>) -> bool {
    holds_a_value(credentials, MAX_CREDENTIAL_LEVELS)
}

pub fn is_credential_key(key: &str) -> bool {
    let is_named = || has_word(key, &CREDENTIAL_WORDS) || key_ends_in(&key.replace(['_', '-'], ""), &KEY_ENDINGS);
    // A pull secret says which host it is for.
    key.len() <= MAX_NAME_BYTES && is_named() && !key_ends_in(key, &["pullSecret", "pullSecrets"])
}

/// Whether a key such as `basicAuth` or `existingSecret` leaves open what the credentials in it are for.
pub fn names_no_purpose(key: &str) -> bool {
    let is_neutral = |word: &str| has_word(word, &CREDENTIAL_WORDS) || has_word(word, &NEUTRAL_WORDS);
    words(key).all(|word| is_neutral(word) || word.parse::<usize>().is_ok())
}

/// A switch such as `auth: {enabled: false}` is none.
fn holds_a_value(node: &Node<'_>, levels: usize) -> bool {
    let mut inner = node.entries().iter().map(|(_, inner)| inner).chain(node.items());
    match node {
        Node::Text(text) => !text.is_empty(),
        Node::Number(_) => true,
        _ => inner.any(|inner| levels == 0 || holds_a_value(inner, levels - 1)),
    }
}

/// Whether one of these is a whole word of the key, as `wal` is of `walArchive` and `WAL_PATH`, but not of `wallet`.
#[inline]
pub fn has_word(key: &str, wanted: &[&str]) -> bool {
    words(key).any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
}

pub fn starts_with_word(key: &str, wanted: &[&str]) -> bool {
    words(key).next().is_some_and(|first| has_word(first, wanted))
}

fn words(key: &str) -> impl Iterator<Item = &str> {
    let bytes = key.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        let goes_on = |pair: &[u8]| {
            let is_hump = !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase();
            pair[1].is_ascii_alphanumeric() && !is_hump
        };
        end = start + 1 + bytes[start..].windows(2).take_while(|pair| goes_on(pair)).count();
        Some(&key[start..end])
    })
}
