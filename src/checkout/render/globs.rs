//! The two sorts of file pattern that Argo CD and Flux read.

use globset::{GlobBuilder, GlobMatcher};

/// A pattern is compiled, at a cost that grows faster than its length.
const MAX_PATTERN_BYTES: usize = 1024;

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The folders before the first wildcard, with their last slash.
pub fn plain_folder(pattern: &str) -> &str {
    let plain = pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
    &plain[..plain.rfind('/').map_or(0, |slash| slash + 1)]
}

/// `*` stops at a slash, and `**` does not.
pub fn by_segment(pattern: &str) -> Result<GlobMatcher, String> {
    compile(pattern, true)
}

/// `*` crosses slashes.
pub fn across_segments(pattern: &str) -> Result<GlobMatcher, String> {
    compile(pattern, false)
}

fn compile(pattern: &str, stops_at_slash: bool) -> Result<GlobMatcher, String> {
    if pattern.len() > MAX_PATTERN_BYTES || pattern.matches('{').count() > 32 {
        return Err(format!("a file pattern is over {MAX_PATTERN_BYTES} bytes, or has over 32 braces; shorten it"));
    }
    let glob = GlobBuilder::new(pattern).literal_separator(stops_at_slash).empty_alternates(true).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| format!("{error}; correct the pattern"))
}
