//! Makes users' text safe to show: no credentials, no control characters.

use std::borrow::Cow;

pub const MASK: &str = "***";
pub const MAX_LISTED: usize = 8;

/// What becomes of a secret part of a reference.
#[derive(Clone, Copy, PartialEq)]
enum SecretHandling {
    /// A mask takes its place, so that a reader sees that it was there.
    Masked,
    /// It goes, and so does the `@`, `?` or `#` that sets it off.
    Removed,
}

/// Masks the user information, the query and the fragment of every URL or image reference in `text`. The result is
/// only for showing.
pub fn redact(text: &str) -> Cow<'_, str> {
    clean_text(text, SecretHandling::Masked)
}

/// As `redact`, for a sentence. Each word is judged by itself, so that a URL does not take the words after it along.
pub fn redact_words(message: &str) -> String {
    message.split_inclusive(' ').map(redact).collect()
}

/// Removes what `redact` would mask, which leaves a reference that can still be parsed and used.
pub fn strip_credentials(text: &str) -> Cow<'_, str> {
    clean_text(text, SecretHandling::Removed)
}

fn clean_text(text: &str, secrets: SecretHandling) -> Cow<'_, str> {
    if !text.bytes().fold(false, |is_seen, byte| is_seen | matches!(byte, b'@' | b'?' | b'#')) {
        return text.into();
    }
    // A lone URL is one word even if its password holds a space.
    if text.split_once("://").is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        let word = clean_word(text, secrets);
        if word != text && text.matches("://").count() == 1 {
            return word.into();
        }
    }
    text.split_inclusive(char::is_whitespace).map(|word| clean_word(word, secrets)).collect::<String>().into()
}

/// For text that has to stay usable, such as a diff: a query or a fragment is masked only if it may hold a secret.
pub fn redact_secrets(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for line in text.split_inclusive('\n').map(without_spaced_password) {
        masked.extend(line.split_inclusive(|c: char| c.is_whitespace() || c == '"').map(without_secret));
    }
    masked
}

fn without_secret(word: &str) -> Cow<'_, str> {
    let has_login = word.split_once('@').is_some_and(|(user, rest)| user.contains(':') && rest.contains('/'));
    if !has_login && !word.contains("://") {
        return word.into();
    }
    let query = word.find(['?', '#']).map_or(String::new(), |start| word[start..].to_ascii_lowercase());
    let is_bare = query.starts_with('?') && !query.contains('=');
    let has_secret = is_bare || ["token", "pass", "key", "sig", "secret"].iter().any(|name| query.contains(name));
    let masked = clean_word(word, SecretHandling::Masked);
    if has_secret || masked.contains("***@") { masked.into() } else { word.into() }
}

/// A password with a space would be cut in two by a search word by word.
fn without_spaced_password(line: &str) -> Cow<'_, str> {
    let masked = line.split_once("://").and_then(|(before, url)| {
        let (login, after) = url.split_once('@').filter(|(login, _)| !login.contains(['/', '"']))?;
        let (_, password) = login.split_once(' ')?.0.split_once(':')?;
        password.parse::<u16>().is_err().then(|| format!("{before}://{MASK}@{after}"))
    });
    masked.map_or(line.into(), Cow::Owned)
}

/// One word can hold several URLs, as a comma-separated list does.
fn clean_word(word: &str, secrets: SecretHandling) -> String {
    let quotes = word.len() - word.trim_start_matches(['"', '\'']).len();
    let (mut before, urls) = word.split_at(word.find("://").map_or(quotes, |at| at + 3));
    let mut cleaned = before.to_owned();
    for url in urls.split_inclusive("://") {
        let at_sign = credentials_end(before, url);
        let address_start = at_sign.map_or(0, |at| at + 1);
        if at_sign.is_some() && secrets == SecretHandling::Masked {
            cleaned.extend([MASK, "@"]);
        }
        let login_end = at_sign.unwrap_or(0);
        if let Some(query) = query_start(before, &url[login_end..]).map(|start| login_end + start) {
            match secrets {
                SecretHandling::Masked => cleaned.extend([&url[address_start..=query], MASK]),
                SecretHandling::Removed => cleaned.push_str(&url[address_start..query]),
            }
            let trailing_space = &word[word.trim_end().len()..];
            return cleaned + trailing_space;
        }
        cleaned.push_str(&url[address_start..]);
        before = url;
    }
    cleaned
}

/// The position of the `?` or `#` that something follows, in a URL less its scheme and its credentials.
fn query_start(scheme: &str, rest: &str) -> Option<usize> {
    let start = rest.trim_end().find(['?', '#']).filter(|start| start + 1 < rest.trim_end().len())?;
    let has_host = rest[..start].split_once('/').is_some_and(|(host, _)| host.trim_start_matches('.').contains('.'));
    (scheme.ends_with("://") || has_host || rest[start..].contains('=')).then_some(start)
}

/// The position of the `@` that ends a secret, in a URL less its scheme.
fn credentials_end(scheme: &str, rest: &str) -> Option<usize> {
    let is_digest = |at: usize| rest[at + 1..].starts_with("sha") && rest[at + 1..].get(6..7) == Some(":");
    let authority = rest.split('/').next().unwrap_or_default();
    let address = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) = address.split_once(':').unwrap_or((address, ""));
    // A password may hold a raw slash, so the path only begins after something that looks like a host.
    let ends_in_host = (address != authority || host.contains('.')) && port.bytes().all(|byte| byte.is_ascii_digit());
    // What passes for a port may be the start of a password, as `12` is in `john.doe:12/ab@host/path`.
    let stands_for_digest = |after: &str| after.starts_with(['$', '{']) && after.to_lowercase().contains("digest");
    let is_host = |after: &str| after.contains('/') || (after.contains('.') && !stands_for_digest(after));
    let has_later_host = |at: usize| address != host && (address != authority || is_host(&rest[at + 1..]));
    let last_in = |part: &str| part.rmatch_indices('@').map(|(at, _)| at).find(|&at| !is_digest(at));
    let at = last_in(rest).filter(|&at| !ends_in_host || has_later_host(at)).or_else(|| last_in(authority))?;
    let is_login_name = &rest[..at] == "git" || (scheme.ends_with("ssh://") && !rest[..at].contains(':'));
    let is_secret = !is_login_name && (scheme.ends_with("://") || rest[..at].contains(':') || rest[at..].contains('/'));
    is_secret.then_some(at)
}

/// Escapes whatever could break a line, move a cursor or reorder text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    // Without an early exit, the test for plain ASCII takes many bytes at a time.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) || !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unsafe(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

/// The text as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "/._-+@:".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

pub fn shortened(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes { text.into() } else { format!("{}...", &text[..text.floor_char_boundary(bytes)]).into() }
}

/// An error with its causes, each said once.
pub fn causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string) {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}

/// The first few, for a message.
pub fn some_of(names: &[&str]) -> String {
    let more = if names.len() > MAX_LISTED { " and more" } else { "" };
    names[..names.len().min(MAX_LISTED)].join(", ") + more
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_in_every_spelling() {
        for (text, expected) in [
            ("https://bob:hunter2@git.example/a.git", "https://***@git.example/a.git"),
            ("https://token@git.example/a", "https://***@git.example/a"),
            ("https://bob:a/b@git.example/a", "https://***@git.example/a"),
            ("https://bob:a@b@git.example/a", "https://***@git.example/a"),
            ("https://bob:a b@git.example/a", "https://***@git.example/a"),
            ("https://git.example/a?token=abc", "https://git.example/a?***"),
            ("bob:pw@quay.io/a/b@sha256:00", "***@quay.io/a/b@sha256:00"),
            ("clone https://a:b@h.example/x now", "clone https://***@h.example/x now"),
            ("root \"bob:pw@quay.io/a\"", "root \"***@quay.io/a\""),
            ("https://a:b@h.example/x,https://c:d@h.example/y", "https://***@h.example/x,https://***@h.example/y"),
            ("https://john@corp.example:ab/SECRET@host", "https://***@host"),
            ("https://john@corp.example:12/SECRET@host", "https://***@host"),
            ("https://john.doe:12/SECRET@git.example/a", "https://***@git.example/a"),
            ("https://bob:a?b#c@git.example/a", "https://***@git.example/a"),
            ("https://git.example/a?SECRET", "https://git.example/a?***"),
            ("git.example/a?SECRET", "git.example/a?***"),
            ("https://git.example/a#access_token=SECRET", "https://git.example/a#***"),
            ("see https://git.example#SECRET now", "see https://git.example#*** now"),
            ("ssh://bob:pw@git.example/a", "ssh://***@git.example/a"),
        ] {
            assert_eq!(redact(text), expected);
        }
    }

    #[test]
    fn stripping_leaves_a_usable_reference() {
        for (text, expected) in [
            ("https://bob:a/b@git.example/a.git?token=abc", "https://git.example/a.git"),
            ("https://bob:a b@git.example/a#SECRET", "https://git.example/a"),
            ("oci://token@quay.io/a", "oci://quay.io/a"),
            ("bob:pw@quay.io/a/b@sha256:00", "quay.io/a/b@sha256:00"),
            ("git@github.com:a/b.git", "git@github.com:a/b.git"),
            ("https://h.example/***@v1", "https://h.example/***@v1"),
        ] {
            assert_eq!(strip_credentials(text), expected);
        }
    }

    #[test]
    fn stripping_removes_exactly_what_redacting_masks() {
        use proptest::test_runner::{Config, RngSeed, TestRunner};

        let config =
            Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let texts = r#"(https://|ssh://|git|h\.example|12|é|[a:@/?#=," ]){0,12}"#;
        let agrees = |text: String| {
            let unmasked = redact(&text).replace("?***", "").replace("#***", "").replace("***@", "");
            proptest::prop_assert_eq!(strip_credentials(&text), unmasked);
            Ok(())
        };
        TestRunner::new(config).run(&texts, agrees).unwrap();
    }

    #[test]
    fn harmless_at_signs_stay() {
        for text in ["git@github.com:a/b.git", "ssh://git@h.example/a", "a/b:1@sha256:00", "https://h.example/a@v1"] {
            assert_eq!(redact(text), text);
        }
        for text in ["https://h.example:8443/a@v1", "is it https://h.example/a?", "/helm/values#/image", "a # b"] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn a_diff_loses_its_secrets_and_nothing_else() {
        let kept = "+a: quay.io/b:1@sha256:00\n b: https://h.example:8443 by a@b.example\n c: https://h.example/a?ref=v1#top\n";
        assert_eq!(redact_secrets(kept), kept);
        let masked =
            redact_secrets(" a: bob:pw@quay.io/a\n b: https://bob:p w@h.example/a\n c: https://h.example/a?pw\n");
        assert_eq!(masked, " a: ***@quay.io/a\n b: https://***@h.example/a\n c: https://h.example/a?***\n");
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable("a\n\u{1b}[2Jé"), "a\\n\\u{1b}[2Jé");
    }
}
