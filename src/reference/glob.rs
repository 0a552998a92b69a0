//! Wildcards as Argo CD reads them: `*` and `?` stop at a slash, `**` does not.
//!
//! globset and the smaller glob crates know `**` only as a whole segment. globset also compiles a tenant's patterns
//! into megabytes, where 256 KiB may be kept of a project.

const WILDCARDS: [char; 2] = ['*', '?'];
/// For trying one pattern, however short.
const COST_OF_PATTERN: usize = 32;

/// Patterns that know what it can cost to try them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Globs {
    patterns: Vec<String>,
    bytes: usize,
    wild_bytes: usize,
}

impl FromIterator<String> for Globs {
    fn from_iter<I: IntoIterator<Item = String>>(patterns: I) -> Globs {
        let patterns = Vec::from_iter(patterns);
        let bytes = patterns.iter().map(String::len).sum();
        let wild_bytes = patterns.iter().map(|pattern| parts(pattern).1.len()).sum();
        Globs { patterns, bytes, wild_bytes }
    }
}

impl Globs {
    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn match_any(&self, text: &str) -> bool {
        self.patterns.iter().any(|pattern| matches(pattern, text))
    }

    /// The most that `match_any` can take, in units of a budget.
    pub fn cost(&self, text: &str) -> usize {
        COST_OF_PATTERN * (self.patterns.len() + 1) + 2 * self.bytes + self.wild_bytes.saturating_mul(text.len())
    }
}

/// The plain start, the part from the first wildcard to the last, and the plain end.
fn parts(pattern: &str) -> (&str, &str, &str) {
    let (start, rest) = pattern.split_at(pattern.find(WILDCARDS).unwrap_or(pattern.len()));
    let (wild, end) = rest.split_at(rest.rfind(WILDCARDS).map_or(0, |last| last + 1));
    (start, wild, end)
}

/// At worst, takes time in proportion to the text times the part of the pattern between its wildcards.
pub fn matches(pattern: &str, text: &str) -> bool {
    let (start, pattern, end) = parts(pattern);
    let Some(text) = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
    let text = text.as_bytes();
    // reached[n]: the pattern so far can match the first n bytes.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    let mut symbols = pattern.bytes().peekable();
    while let Some(symbol) = symbols.next() {
        if symbol == b'*' {
            let crosses_slash = symbols.next_if_eq(&b'*').is_some();
            for (index, &byte) in text.iter().enumerate() {
                reached[index + 1] |= reached[index] && (crosses_slash || byte != b'/');
            }
        } else {
            for (index, &byte) in text.iter().enumerate().rev() {
                reached[index + 1] = reached[index] && (byte == symbol || (symbol == b'?' && byte != b'/'));
            }
            reached[0] = false;
        }
    }
    reached[text.len()]
}

#[test]
fn a_single_star_stops_at_a_slash() {
    assert!(matches("https://h/*", "https://h/a"));
    assert!(!matches("https://h/*", "https://h/a/b"));
    assert!(matches("https://h/**", "https://h/a/b"));
    assert!(matches("kata-*", "kata-cc") && !matches("kata-*", "kata"));
    assert!(matches("a*b*a", "aba") && !matches("a*a", "a") && matches("a", "a") && !matches("a", "aa"));
    assert!(matches("a?c", "abc") && !matches("a?c", "a/c"));
}

#[test]
fn a_double_star_crosses_slashes_wherever_it_stands() {
    assert!(matches("https://h/team-**", "https://h/team-a/b"));
    assert!(matches("https://h/**.git", "https://h/a/b.git"));
    assert!(!matches("https://h/**/b", "https://h/b"));
}
