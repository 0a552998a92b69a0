//! Helm's version ranges, which are those of Masterminds/semver.
//!
//! Each comparison means what it means to npm. Helm also has commas and `!=`, and admits more pre-releases.

use std::sync::LazyLock;

use nodejs_semver::{Range, Version};
use regex_lite::Regex;

/// An operator, which may be empty, and a version or a hyphen range.
static COMPARISON: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\s,]*([!<>=~^]*)\s*([^\s,]+(?:\s+-\s+[^\s,]+)?)").expect("the pattern is valid"));

/// Whether a chart's version, or the tag that it is stored under, lies in the range. Nothing lies in an invalid one.
pub fn satisfies(version: &str, range: &str) -> bool {
    let Some(version) = parse(version) else { return false };
    // Argo CD's ways to ask for any version.
    if matches!(range.trim(), "" | "HEAD") {
        return true;
    }
    let admits = |alternative: &&str| !version.is_prerelease() || names_a_prerelease(alternative);
    range.split("||").filter(admits).any(|alternative| meets_all(&version, alternative))
}

/// As `satisfies`, for a dependency of an operator. OLM takes a pre-release for a version like any other.
pub fn satisfies_for_olm(version: &str, range: &str) -> bool {
    let range = range.replace("==", "=").replace("!=", "!").replace('!', "!=");
    Version::parse(version).is_ok_and(|version| range.split("||").any(|alternative| meets_all(&version, alternative)))
}

/// Helm and Argo CD also take `1.3` and `v2` for versions. A tag holds build metadata's `+` as `_`.
pub(super) fn parse(version: &str) -> Option<Version> {
    let (numbers, rest) = version.split_at(version.find(['-', '+', '_']).unwrap_or(version.len()));
    let zeros = ".0".repeat(2_usize.saturating_sub(numbers.matches('.').count()));
    let numbers = numbers.strip_prefix('v').unwrap_or(numbers);
    if !numbers.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') || numbers.matches('.').count() > 2 {
        return None;
    }
    Version::parse([numbers, &zeros, &rest.replace('_', "+")].concat()).ok()
}

/// Whether Helm and Argo CD take it for one version, and so ask a registry for that very tag.
pub fn is_version(text: &str) -> bool {
    parse(text).is_some()
}

/// The one spelling of a version that every program finds among a registry's tags: three numbers, and no `v`.
pub fn strict_form(version: &str) -> Option<String> {
    parse(version).map(|version| version.to_string())
}

/// In a registry, Helm stores build metadata's `+` as `_`.
pub fn as_tag(version: &str) -> String {
    version.replace('+', "_")
}

/// Whether the range stands for one version.
pub fn is_exact(range: &str) -> bool {
    semver::Version::parse(range.trim_start_matches('v')).is_ok()
}

/// Such as `1` or `v1.2`.
pub fn is_partial(range: &str) -> bool {
    let parts: Vec<&str> = range.trim_start_matches('v').split('.').collect();
    parts.len() < 3 && parts.iter().all(|part| part.parse::<u64>().is_ok())
}

/// npm's parser passes over what it cannot read, so it gets one comparison at a time.
fn meets_all(version: &Version, comparisons: &str) -> bool {
    if !COMPARISON.is_match(comparisons) {
        return false;
    }
    let is_within = |operator: &str, operand: &str| {
        Range::parse([operator, operand].concat()).map(|range| range.satisfies_with_prerelease(version, true)).ok()
    };
    COMPARISON.captures_iter(comparisons).all(|comparison| match comparison.extract().1 {
        ["!=", operand] => is_within("=", operand) == Some(false),
        ["=>", operand] => is_within(">=", operand) == Some(true),
        ["=<", operand] => is_within("<=", operand) == Some(true),
        [operator, operand] => is_within(operator, operand) == Some(true),
    })
}

/// As `>=1.0.0-0` does. For Helm that admits the pre-releases of every version in the range.
fn names_a_prerelease(comparisons: &str) -> bool {
    let versions = comparisons.split([' ', ',']).filter(|word| *word != "-");
    versions.filter_map(|version| version.split('+').next()).any(|without_build| without_build.contains('-'))
}

#[cfg(test)]
mod tests {
    use super::satisfies;

    /// A range, versions inside it, and versions outside. The forms are those that Masterminds/semver documents.
    const CASES: &[(&str, &[&str], &[&str])] = &[
        ("1.2.3", &["1.2.3", "v1.2.3", "1.2.3_build"], &["1.2.4", "1.2.3-rc.1", "latest"]),
        ("v1.2.3", &["1.2.3"], &["1.2.4"]),
        ("= 1.2", &["1.2.9"], &["1.3.0"]),
        ("!=1.2.3", &["1.2.4"], &["1.2.3"]),
        (">=1.0.0, != 1.2.x", &["1.3.0"], &["1.2.5", "0.9.0"]),
        (">= 1.2 < 3.0.0 || >= 4.2.3", &["1.2.0", "2.9.9", "4.2.3"], &["1.1.9", "3.0.0", "4.2.2"]),
        (">=1.2.3,<2", &["1.9.0"], &["2.0.0"]),
        ("=>1.2.3 =<1.4", &["1.2.3", "1.4.9"], &["1.2.2", "1.5.0"]),
        (">1.2", &["1.3.0"], &["1.2.9"]),
        ("1.2 - 1.4.5", &["1.2.0", "1.4.5"], &["1.1.9", "1.4.6", "1.3.0-rc.1"]),
        ("2.3.4 - 4.5", &["2.3.4", "4.5.9"], &["2.3.3", "4.6.0"]),
        ("1.2.x", &["1.2.0", "1.2.9"], &["1.3.0"]),
        ("1.X", &["1.9.0", "1.3", "v1", "1.3+build"], &["2.0.0", "2", "1.3-rc.1", "1.2.3.4", "1.x"]),
        ("0.9.*", &["0.9.58"], &["0.8.0"]),
        (">= 1.2.x", &["1.2.0"], &["1.1.9"]),
        ("<= 2.x", &["2.9.9"], &["3.0.0"]),
        ("*", &["0.0.0", "9.0.0"], &["1.0.0-rc.1"]),
        ("", &["1.0.0"], &[]),
        ("HEAD", &["1.0.0"], &[]),
        ("~1.2.3", &["1.2.9"], &["1.2.2", "1.3.0"]),
        ("~>1.2.3", &["1.2.9"], &["1.3.0"]),
        ("~1", &["1.9.0"], &["2.0.0"]),
        ("~2.3", &["2.3.9"], &["2.4.0"]),
        ("~1.x", &["1.9.0"], &["2.0.0"]),
        ("^1.2.3", &["1.9.0"], &["1.2.2", "2.0.0"]),
        ("^2.x", &["2.9.0"], &["3.0.0"]),
        ("^0.2.3", &["0.2.9"], &["0.3.0"]),
        ("^0.0.3", &["0.0.3"], &["0.0.4"]),
        ("^0.0", &["0.0.9"], &["0.1.0"]),
        ("^0", &["0.9.0"], &["1.0.0"]),
        (">=1.2.3", &["1.2.4"], &["1.2.4-rc.1"]),
        (">=1.2.3-0", &["1.2.3-alpha", "1.5.0-rc.1", "1.5.0"], &["1.2.2"]),
        ("~1.2.3-0", &["1.2.4-rc.1"], &["1.3.0-rc.1"]),
        ("1.0.0-dev.1", &["1.0.0-dev.1"], &["1.0.0-de.1", "1.0.0"]),
        ("nonsense", &[], &["1.2.3"]),
        ("1.2.3 nonsense", &[], &["1.2.3"]),
        ("!=nonsense", &[], &["1.2.3"]),
        ("!1.2.3", &[], &["1.2.3"]),
        ("1.0.0 ||", &[], &["1.2.3"]),
        (">=", &[], &["1.2.3"]),
        ("^18446744073709551615", &[], &["1.2.3"]),
    ];

    #[test]
    fn helms_ranges_are_understood() {
        let mut wrong = Vec::new();
        for (range, inside, outside) in CASES {
            wrong.extend(inside.iter().filter(|version| !satisfies(version, range)).map(|version| (range, version)));
            wrong.extend(outside.iter().filter(|version| satisfies(version, range)).map(|version| (range, version)));
        }
        assert!(wrong.is_empty(), "{wrong:?}");
    }

    #[test]
    fn no_range_panics() {
        use proptest::test_runner::{Config, RngSeed, TestRunner};

        let config =
            Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let ranges = r"(1\.2\.3|900719925474099|18446744073709551615| - |\|\||[01.xv*é<>=!~^,+ -]){0,8}";
        let is_answered = |range: String| {
            satisfies("1.2.3-rc.1", &range);
            satisfies("1.2.3", &range);
            satisfies(&range, "*");
            Ok(())
        };
        TestRunner::new(config).run(&ranges, is_answered).unwrap();
    }
}
