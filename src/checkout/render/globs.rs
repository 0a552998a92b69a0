//! File patterns. Argo CD and Flux read them with four libraries, which disagree on stars and braces.

use globset::{GlobBuilder, GlobMatcher};

/// A pattern is compiled, at a cost that grows faster than its length.
const MAX_PATTERN_BYTES: usize = 1024;

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// All that comes before the first wildcard.
pub fn plain_start(pattern: &str) -> &str {
    pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default()
}

/// The folders before the first wildcard, with their last slash.
pub fn plain_folder(pattern: &str) -> &str {
    let plain = plain_start(pattern);
    &plain[..plain.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The library that reads a pattern.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Go's `path.Match`: no star crosses a slash, and braces are text.
    GoPath,
    /// `git ls-files`: every star crosses slashes, and braces are text.
    Git,
    /// Every star crosses slashes, and braces hold alternatives.
    Gobwas,
    /// Only `**` crosses slashes, and may also stand for no folder at all. Braces hold alternatives.
    DoubleStar,
}

impl Dialect {
    pub fn compile(self, pattern: &str) -> Result<GlobMatcher, String> {
        let unsure = match self {
            Dialect::GoPath => "[!",
            Dialect::Gobwas => "[^",
            Dialect::Git | Dialect::DoubleStar => "[:",
        };
        if pattern.contains(unsure) {
            return Err(format!("the file pattern {pattern} holds `{unsure}`, which is not followed; list the names"));
        }
        let mut spelled = String::new();
        for character in pattern.chars() {
            match character {
                '*' if self != Dialect::DoubleStar && spelled.ends_with('*') => continue,
                '{' | '}' if matches!(self, Dialect::GoPath | Dialect::Git) && !spelled.ends_with('\\') => {
                    spelled.push('\\');
                }
                _ => {}
            }
            spelled.push(character);
        }
        compile(&spelled, matches!(self, Dialect::GoPath | Dialect::DoubleStar))
    }
}

fn compile(pattern: &str, stops_at_slash: bool) -> Result<GlobMatcher, String> {
    if pattern.len() > MAX_PATTERN_BYTES || pattern.matches('{').count() > 32 {
        return Err(format!("a file pattern is over {MAX_PATTERN_BYTES} bytes, or has over 32 braces; shorten it"));
    }
    let glob = GlobBuilder::new(pattern).literal_separator(stops_at_slash).empty_alternates(true).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| format!("{error}; correct the pattern"))
}
