//! The words that YAML 1.1 takes for booleans and numbers. kubectl, Helm, kustomize and oc-mirror all read that version.

use serde_json::Number;

pub const TRUE_WORDS: [&str; 8] = ["yes", "Yes", "YES", "on", "On", "ON", "y", "Y"];
pub const FALSE_WORDS: [&str; 8] = ["no", "No", "NO", "off", "Off", "OFF", "n", "N"];

/// What this word means without quotes, if it is one of those.
pub fn boolean(word: &str) -> Option<bool> {
    if TRUE_WORDS.contains(&word) {
        Some(true)
    } else if FALSE_WORDS.contains(&word) {
        Some(false)
    } else {
        None
    }
}

/// A whole number, such as `12`, `0755`, `0x1f` or `1_000`.
pub fn integer(word: &str) -> Option<i64> {
    let digits = word.replace('_', "");
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with(['-', '+'])));
    let prefixes = [("0x", 16), ("0X", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)];
    let in_radix = |(prefix, radix): (&str, u32)| {
        let digits = digits.strip_prefix(prefix).filter(|digits| !digits.starts_with(['-', '+']))?;
        i64::from_str_radix(&[sign, digits].concat(), radix).ok()
    };
    prefixes.into_iter().find_map(in_radix).filter(|_| !word.starts_with('_'))
}

/// Any number, as Go's programs pass it on in JSON: `1.10` is 1.1, and `2.0` is 2.
pub fn number(word: &str) -> Option<Number> {
    if !word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) {
        return None;
    }
    if let Some(whole) = integer(word) {
        return Some(whole.into());
    }
    let fraction: f64 = word.replace('_', "").parse().ok()?;
    fraction.to_string().parse::<i64>().map(Number::from).ok().or_else(|| Number::from_f64(fraction))
}

#[test]
fn numbers_are_read_as_go_reads_them() {
    let numbers = [
        ("1.10", "1.1"),
        ("0.0", "0"),
        ("2.0", "2"),
        ("1e3", "1000"),
        ("-.5", "-0.5"),
        ("010", "8"),
        ("09", "9"),
        ("0x1F", "31"),
        ("1_000", "1000"),
    ];
    for (word, read) in numbers {
        assert_eq!(number(word).unwrap().to_string(), read, "{word}");
    }
    for word in ["1.2.3", "v1", "_1", "-", "+inf", "1e999", "0x-1", "--1", "1:30"] {
        assert_eq!(number(word), None, "{word}");
    }
}
