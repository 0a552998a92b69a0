//! Findings as sentences, of a bounded length and safe to show.

use crate::engine::model::finding::Finding;
use crate::syntax::document::text::{printable, redact, shortened};

/// Past 4096 bytes in all, the API server cuts every warning to 256.
const MAX_WARNING_BYTES: usize = 3500;
const MAX_SENTENCE_BYTES: usize = 1000;
const MAX_VALUE_BYTES: usize = 340;
const MAX_SUMMARY_BYTES: usize = 4000;

/// A rewrite, as `place: from -> to`.
pub fn change(finding: &Finding) -> String {
    let to = redact(finding.verdict.to.as_deref().unwrap_or("nothing"));
    let from = shortened(&finding.from, MAX_VALUE_BYTES);
    [&finding.location(), ": ", &from, " -> ", &shortened(&to, MAX_VALUE_BYTES)].concat()
}

/// The text, after the finding's value and its place.
pub fn about(finding: &Finding, text: &str) -> String {
    let location = finding.location();
    let location = shortened(&location, MAX_VALUE_BYTES);
    if !finding.from.is_empty() {
        format!("{} ({location}): {text}", shortened(&finding.from, MAX_VALUE_BYTES))
    } else if !location.is_empty() {
        format!("{location}: {text}")
    } else {
        text.into()
    }
}

/// Why a finding rejects its object.
pub fn refusal(finding: &Finding) -> String {
    match finding.verdict.rewrite() {
        Some(to) => {
            let remedy = "or check that the mutating webhook runs and that no later one undoes it";
            about(finding, &format!("this cannot work here and was not replaced; write {}, {remedy}", redact(to)))
        }
        None => about(finding, &finding.message()),
    }
}

/// As many of the sentences as fit, on one line.
pub fn one_line(sentences: impl IntoIterator<Item = String>) -> String {
    let mut line = String::new();
    for sentence in sentences {
        if line.len() > MAX_SUMMARY_BYTES {
            return line + "; and more";
        }
        if !line.is_empty() {
            line += "; ";
        }
        line += &printable(&shortened(&sentence, MAX_SUMMARY_BYTES));
    }
    line
}

/// As many of the sentences as the API server passes on whole, and then the number of the others.
pub fn as_warnings(sentences: Vec<String>) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut bytes = 0;
    for (index, sentence) in sentences.iter().enumerate() {
        let warning = format!("mirrorgate: {}", shortened(&printable(sentence), MAX_SENTENCE_BYTES));
        bytes += warning.len();
        if bytes > MAX_WARNING_BYTES {
            warnings.push(format!("mirrorgate: {} more; `mirrorgate check` lists them all", sentences.len() - index));
            break;
        }
        warnings.push(warning);
    }
    warnings
}
