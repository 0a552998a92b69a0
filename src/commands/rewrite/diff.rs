//! What `--diff` prints. It must not show the secrets that stand near a change.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex_lite::{Captures, Regex};

use super::result::RewrittenFile;
use crate::commands::shared::output::complain;
use crate::engine::decide::values::key_ends_in;
use crate::syntax::document::diff::hunks;
use crate::syntax::document::secret_paths::{masked_tokens, masked_webhook};
use crate::syntax::document::splice::TextChange;
use crate::syntax::document::text::redact_secrets;

const PASSWORD_KEYS: [&str; 5] = ["password", "token", "apiKey", "secretKey", "accessKey"];
/// Many times quicker than `FLOW_ENTRY`.
static PASSWORD_KEY_FINDER: LazyLock<AhoCorasick> =
    LazyLock::new(|| AhoCorasick::builder().ascii_case_insensitive(true).build(PASSWORD_KEYS).expect("they are few"));
/// A key and its scalar value in a flow map, as in `{key: value` or `, "key": "value"`.
static FLOW_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let start = r#"(?<start>[{,] *["']?(?<key>[\w.-]+)["']? *: *)"#;
    let value = r#"(?<value>"(?:\\.|[^"\\\n])*"|'(?:''|[^'\n])*'|[^,{}\[\]\n]+)"#;
    Regex::new(&[start, value].concat()).expect("the pattern is valid")
});

pub fn diff(file: &RewrittenFile<'_>) -> String {
    let name = &file.old.input.name;
    let old = file.old.encoding.with_bom(&file.old.content);
    let bom = old.len() - file.old.content.len();
    let after_bom =
        |change: &TextChange| TextChange { bytes: change.bytes.start + bom..change.bytes.end + bom, ..change.clone() };
    let changes = Vec::from_iter(file.changes.iter().map(after_bom));
    let with_context = hunks(&old, &changes, 3);
    // The lines around a change could be a Secret's values, a password or a webhook's URL.
    let is_secret = old.contains("secretGenerator")
        || old.lines().any(starts_a_secret)
        || with_context.lines().any(|line| is_context_with_password(line) || holds_a_secret_path(line));
    let mut exact = if is_secret { hunks(&old, &changes, 0) } else { with_context };
    drop((old, changes));
    // `git apply` refuses a path that starts with `./`.
    let path = name.trim_start_matches("./");
    let quoted = if path.contains(['\n', '\t', '\r', '"', '\\']) { format!("{path:?}") } else { path.into() };
    exact.insert_str(0, &format!("--- {quoted}\n+++ {quoted}\n"));
    let masked = redact_secrets(&without_flow_passwords(&exact));
    if masked != exact {
        complain("warning", &format!("{name}: credentials are masked, so this diff will not apply; use --in-place"));
    } else if !file.old.encoding.is_utf8() {
        complain("warning", &format!("{name}: the file is UTF-16, so this diff will not apply; use --in-place"));
    }
    masked
}

fn starts_a_secret(line: &str) -> bool {
    let value = line.split_once("kind").map(|(_, rest)| rest.trim_start_matches([':', ' ', '"', '\'']));
    value.and_then(|value| value.strip_prefix("Secret")).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

fn holds_a_secret_path(line: &str) -> bool {
    line.split([' ', '"', '\'']).any(|word| masked_webhook(word, false).or(masked_tokens(word, true)).is_some())
}

/// Takes a line of a diff.
fn is_context_with_password(line: &str) -> bool {
    let is_block_entry = line.split_once(':').is_some_and(|(key, value)| is_password(key, value));
    line.starts_with(' ') && (is_block_entry || without_flow_passwords(line) != line)
}

/// In `{url: a, password: b}`, a password shares its line with a change.
fn without_flow_passwords(text: &str) -> Cow<'_, str> {
    if !PASSWORD_KEY_FINDER.is_match(text) {
        return text.into();
    }
    FLOW_ENTRY.replace_all(text, |entry: &Captures<'_>| {
        if is_password(&entry["key"], &entry["value"]) { format!("{}***", &entry["start"]) } else { entry[0].into() }
    })
}

fn is_password(key: &str, value: &str) -> bool {
    let is_set = !matches!(value.trim(), "" | "\"\"" | "''" | "null" | "true" | "false");
    is_set && key_ends_in(key.trim_end_matches(['"', '\'']), &PASSWORD_KEYS)
}
