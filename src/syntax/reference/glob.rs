//! Wildcards as Argo CD reads them: `*` and `?` stop at a slash, `**` does not.
//!
//! globset and the smaller glob crates know `**` only as a whole segment. globset also compiles a tenant's patterns
//! into megabytes, where 256 KiB may be kept of a project.

const WILDCARDS: [char; 2] = ['*', '?'];
const WITH_CHOICES: [char; 6] = ['*', '?', '[', ']', '{', '}'];
const MAX_NESTED_BRACES: usize = 8;
/// For trying one pattern, however short.
const COST_OF_PATTERN: usize = 32;

/// Argo CD's patterns, which also have `{a,b}` and `[a-z]`. They know what it can cost to try them.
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
        let wild_bytes = patterns.iter().map(|pattern| parts(pattern, &WITH_CHOICES).1.len()).sum();
        Globs { patterns, bytes, wild_bytes }
    }
}

impl Globs {
    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn match_any(&self, text: &str) -> bool {
        self.patterns.iter().any(|pattern| matches_with(&WITH_CHOICES, pattern, text))
    }

    /// The most that `match_any` can take, in units of a budget.
    pub fn cost(&self, text: &str) -> usize {
        COST_OF_PATTERN * (self.patterns.len() + 1) + 2 * self.bytes + self.wild_bytes.saturating_mul(text.len())
    }
}

/// The plain start, the part from the first special character to the last, and the plain end.
fn parts<'p>(pattern: &'p str, special: &[char]) -> (&'p str, &'p str, &'p str) {
    let (start, rest) = pattern.split_at(pattern.find(special).unwrap_or(pattern.len()));
    let (wild, end) = rest.split_at(rest.rfind(special).map_or(0, |last| last + 1));
    (start, wild, end)
}

/// With wildcards alone, since a host can hold brackets.
pub fn matches(pattern: &str, text: &str) -> bool {
    matches_with(&WILDCARDS, pattern, text)
}

/// At worst, takes time in proportion to the text times the part of the pattern between its special characters.
fn matches_with(special: &[char], pattern: &str, text: &str) -> bool {
    let (start, pattern, end) = parts(pattern, special);
    let Some(text) = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
    if pattern == "*" {
        return !text.contains('/');
    }
    let text = text.as_bytes();
    let has_choices = special.contains(&'{');
    // reached[n]: the pattern so far can match the first n bytes.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    // For each open brace: what was reached before it, and what by its alternatives so far.
    let mut braces: Vec<(Vec<bool>, Vec<bool>)> = Vec::new();
    let mut rest = pattern.as_bytes();
    while let Some(&symbol) = rest.split_off_first() {
        match (symbol, braces.last_mut()) {
            (b'*', _) => {
                let crosses_slash = rest.first() == Some(&b'*');
                rest = &rest[usize::from(crosses_slash)..];
                for (index, &byte) in text.iter().enumerate() {
                    reached[index + 1] |= reached[index] && (crosses_slash || byte != b'/');
                }
            }
            (b'?', _) => take_one(&mut reached, text, |byte| byte != b'/'),
            (b'[', _) if has_choices => {
                let Some(end) = rest.iter().position(|byte| *byte == b']') else { return false };
                take_one(&mut reached, text, |byte| is_in_class(&rest[..end], byte));
                rest = &rest[end + 1..];
            }
            (b'{', _) if has_choices => {
                if braces.len() == MAX_NESTED_BRACES {
                    return false;
                }
                braces.push((reached.clone(), vec![false; reached.len()]));
            }
            (b',' | b'}', Some((before, by_any))) => {
                for (by_any, by_this) in by_any.iter_mut().zip(&reached) {
                    *by_any |= by_this;
                }
                reached.copy_from_slice(if symbol == b',' { before } else { by_any });
                if symbol == b'}' {
                    braces.pop();
                }
            }
            _ => take_one(&mut reached, text, |byte| byte == symbol),
        }
    }
    braces.is_empty() && reached[text.len()]
}

fn take_one(reached: &mut [bool], text: &[u8], fits: impl Fn(u8) -> bool) {
    for (index, &byte) in text.iter().enumerate().rev() {
        reached[index + 1] = reached[index] && fits(byte);
    }
    reached[0] = false;
}

/// A class is one range or a list, after an optional `!`.
fn is_in_class(class: &[u8], byte: u8) -> bool {
    let members = class.strip_prefix(b"!").unwrap_or(class);
    let is_member = match members {
        [first, b'-', last] => (first..=last).contains(&&byte),
        list => list.contains(&byte),
    };
    is_member == (members.len() == class.len())
}

#[test]
fn argo_cds_patterns_have_alternatives_and_classes() {
    let matches = |pattern: &str, text: &str| Globs::from_iter([pattern.to_owned()]).match_any(text);
    assert!(matches("h/{a,b}/*", "h/b/c") && !matches("h/{a,b}/*", "h/c/c") && !matches("h/{a,b}", "h/ab"));
    assert!(matches("h/{a*,{b,}c}d", "h/cd") && matches("h/{a*,{b,}c}d", "h/axxd") && matches("a,*", "a,b"));
    assert!(matches("t-[a-c]", "t-b") && !matches("t-[a-c]", "t-d") && matches("[!ab]", "c") && !matches("[!ab]", "a"));
    assert!(!matches("{a", "a") && !matches("[a", "a"));
    assert!(self::matches("[::1]*", "[::1]:443"));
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
