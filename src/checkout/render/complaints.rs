//! What a result repeats of a program's error.

use regex_lite::Regex;

use crate::syntax::document::text::{redact_words, shortened};

const MAX_MESSAGE_BYTES: usize = 1200;

/// Where Helm and kustomize repeat a patch, an object or a value, any of which may be a Secret's. Each pattern comes
/// with what takes its place.
const QUOTED_CONTENT: [(&str, &str); 13] = [
    ("with config: `.*`:", "with its settings:"),
    (r"\[patch: .*", "an inline patch"),
    (r"literal sources \[.*", "an entry of `literals` is not key=value; correct it"),
    ("node contents:.*", ""),
    (r"line \[[0-9 ]*\] has invalid utf8 bytes.*", "a line is not UTF-8; convert the file"),
    (r#"(\[[^\]]*\]): .* is not a valid key name.*"#, "$1: a line is not KEY=value; correct it"),
    ("unknown anchor '[^']*' referenced", "unknown anchor (quote a value that starts with *)"),
    ("anchor '[^']*' value", "an anchor's value"),
    (r"(cannot (?:decode|unmarshal) !\S+) `.*` (as|into) ", "$1 $2 "),
    ("invalid map key: .*", "invalid map key; quote a value that starts with { or ["),
    (r"(missing \S+ in object) \{\{(\S* \S*)\}.*", "$1 $2"),
    ("(is out of bounds) for value .*", "$1"),
    (r#"(strconv\.\w+): parsing ".*""#, "$1"),
];

/// A program's complaint in one line, less its warnings, its hints, a crash's stack and what it quotes of its input.
pub fn gist(complaints: &str) -> String {
    let is_noise = |line: &&str| {
        ["# Warning", "WARNING", "level=WARN", "level=INFO", "Use --debug"].iter().any(|start| line.starts_with(start))
    };
    let lines =
        complaints.lines().take_while(|line| !["goroutine ", "runtime stack"].iter().any(|s| line.starts_with(s)));
    let words: Vec<&str> = lines.filter(|line| !is_noise(line)).flat_map(str::split_whitespace).collect();
    without_content(words.join(" ").trim_start_matches("Error: ").trim_start_matches("error: "))
}

fn without_content(message: &str) -> String {
    QUOTED_CONTENT.iter().fold(message.into(), |message, (pattern, instead)| {
        Regex::new(pattern).expect("the pattern is valid").replace_all(&message, *instead).into_owned()
    })
}

/// For a cause that is complete, with the names of copies put back and secrets masked.
pub fn brief(cause: &str) -> String {
    let masked = redact_words(cause);
    if masked.len() <= MAX_MESSAGE_BYTES {
        return masked;
    }
    // kustomize names the cause last.
    let end = masked.ceil_char_boundary(masked.len() - MAX_MESSAGE_BYTES / 2);
    [&shortened(&masked, MAX_MESSAGE_BYTES / 2), &masked[end..]].concat()
}
