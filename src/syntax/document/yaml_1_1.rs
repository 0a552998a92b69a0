//! The words that YAML 1.1 takes for booleans. kubectl, Helm, kustomize and oc-mirror all read that version.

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
