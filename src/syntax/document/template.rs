//! Tells a template's braces from those that stand inside a value, such as an alert's text.

const BRACES: [(&str, &str); 2] = [("{{", "}}"), ("{%", "%}")];

pub fn has_braces(text: &str) -> bool {
    BRACES.iter().any(|(open, _)| text.contains(open))
}

/// Whether braces stand on this line or the one before, where a parser would first stumble.
pub fn has_braces_near(text: &str, line: usize) -> bool {
    let has_bare_braces = |line: &str| has_braces(line.split(['"', '\'', '#']).next().unwrap_or_default());
    text.lines().take(line).skip(line.saturating_sub(2)).any(has_bare_braces)
}

/// Whether braces stand where YAML expects a key or a value to begin.
pub fn has_braces_as_structure(text: &str) -> bool {
    let opens = |text: &str| BRACES.iter().any(|(open, _)| text.starts_with(open));
    // Lines that are indented this far continue a value.
    let mut value_indent = usize::MAX;
    for line in text.lines() {
        let mut rest = line.trim_start();
        let indent = line.len() - rest.len();
        if rest.is_empty() || rest.starts_with('#') || indent >= value_indent {
            continue;
        }
        value_indent = if indent == 0 { usize::MAX } else { indent };
        while let Some(item) = rest.strip_prefix("- ") {
            value_indent = line.len() - rest.len() + 1;
            rest = item.trim_start();
        }
        if opens(rest) {
            return true;
        }
        if let Some(value) = after_key(rest) {
            value_indent = line.len() - rest.len() + 1;
            rest = value;
        }
        let value = rest.split_whitespace().find(|word| !word.starts_with(['&', '!'])).unwrap_or_default();
        if opens(value) {
            return true;
        }
        if matches!(value, "" | "-") || value.starts_with('#') {
            value_indent = usize::MAX;
        }
    }
    false
}

/// What follows the key, if the line starts with one.
fn after_key(line: &str) -> Option<&str> {
    if let Some(quote) = line.chars().next().filter(|first| matches!(first, '"' | '\'')) {
        return line[1..].split_once(quote)?.1.strip_prefix(':');
    }
    line.split_once(": ").map(|(_, value)| value).or(line.ends_with(':').then_some(""))
}

/// The text as a render might leave it: a word for each placeholder, and nothing for a line that holds only one.
pub fn with_placeholders_filled(text: &str) -> String {
    let fill = |line: &str| {
        let filled = BRACES.iter().fold(line.to_owned(), |line, (open, close)| {
            let mut parts = line.split(open);
            let start = parts.next().unwrap_or_default().to_owned();
            parts.fold(start, |filled, part| filled + "x" + part.split_once(close).map_or(part, |(_, after)| after))
        });
        if has_braces(line) && filled.trim() == "x" { "\n".into() } else { filled + "\n" }
    };
    text.lines().map(fill).collect()
}
