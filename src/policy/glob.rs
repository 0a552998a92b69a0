//! Wildcards as Argo CD reads them: `*` and `?` stop at a slash, `**` does not.

/// Takes time in proportion to pattern times text, whatever the pattern.
pub fn matches(pattern: &str, text: &str) -> bool {
    if !pattern.contains(['*', '?']) {
        return pattern == text;
    }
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
    assert!(matches("a?c", "abc") && !matches("a?c", "a/c"));
}
