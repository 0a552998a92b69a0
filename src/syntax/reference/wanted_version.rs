//! The version of a chart or an artifact that an object asks for. One text means different things to different programs.

use std::fmt;

use regex_lite::Regex;

use super::helm_range::{is_exact, parse, satisfies};

/// A version, a range, a tag or a digest, with the program that reads it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WantedVersion {
    pub text: String,
    reader: VersionReader,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum VersionReader {
    /// Helm and Argo CD. A version that is spelled as the text is beats all others.
    Helm,
    /// The same, but in a range Flux counts only versions with three numbers.
    FluxChart,
    /// Flux's `semver`, which is a range even if a tag has that name. Only tags that match the filter count.
    FluxRange { filter: Box<str> },
}

impl WantedVersion {
    pub fn for_helm(text: &str) -> WantedVersion {
        WantedVersion { text: text.trim().into(), reader: VersionReader::Helm }
    }

    pub fn for_flux_chart(text: &str) -> WantedVersion {
        WantedVersion { text: text.trim().into(), reader: VersionReader::FluxChart }
    }

    /// `filter` is a regular expression, and may be empty.
    pub fn flux_range(text: &str, filter: &str) -> WantedVersion {
        WantedVersion { text: text.trim().into(), reader: VersionReader::FluxRange { filter: filter.into() } }
    }

    pub fn described(&self) -> String {
        if self.text.is_empty() { "its newest version".into() } else { format!("a version that matches `{self}`") }
    }

    pub fn is_always_range(&self) -> bool {
        matches!(self.reader, VersionReader::FluxRange { .. })
    }

    /// Whether it stands for one version.
    pub fn is_exact(&self) -> bool {
        !self.is_always_range() && is_exact(&self.text)
    }

    /// Whether a chart of this version, or under this tag, is one that was asked for.
    pub fn fits(&self, version: &str) -> bool {
        self.best([version], |version| version).is_some()
    }

    /// The item that the program would take.
    pub fn best<T>(&self, items: impl IntoIterator<Item = T>, version_of: impl Fn(&T) -> &str) -> Option<T> {
        let filter = match &self.reader {
            VersionReader::FluxRange { filter } if !filter.is_empty() => Some(Regex::new(filter).ok()?),
            _ => None,
        };
        let is_named = |version: &str| version == self.text && !self.is_always_range();
        let counts = |version: &str| {
            (self.reader == VersionReader::Helm || version.matches('.').count() >= 2)
                && filter.as_ref().is_none_or(|filter| filter.is_match(version))
        };
        let fits = |version: &str| is_named(version) || (counts(version) && satisfies(version, &self.text));
        let fitting = items.into_iter().filter(|item| fits(version_of(item)));
        fitting.max_by_key(|item| (is_named(version_of(item)), parse(version_of(item))))
    }
}

impl fmt::Display for WantedVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[test]
fn each_program_takes_its_own_version() {
    let tags = ["1", "1.2.0", "v1.3.0", "1.4", "2.0.0-prod.1", "2.1.0-dev.1", "latest"];
    let cases = [
        (WantedVersion::for_helm("1"), Some("1")),
        (WantedVersion::for_helm("1.x"), Some("1.4")),
        (WantedVersion::for_helm("1.3.0"), Some("v1.3.0")),
        (WantedVersion::for_helm("latest"), Some("latest")),
        (WantedVersion::for_flux_chart("1.x"), Some("v1.3.0")),
        (WantedVersion::for_flux_chart("1.4"), Some("1.4")),
        (WantedVersion::flux_range("1", ""), Some("v1.3.0")),
        (WantedVersion::flux_range(">=1.0.0-0", ""), Some("2.1.0-dev.1")),
        (WantedVersion::flux_range(">=1.0.0-0", ".*-prod.*"), Some("2.0.0-prod.1")),
        (WantedVersion::flux_range("*", "("), None),
    ];
    for (wanted, best) in cases {
        assert_eq!(wanted.best(tags, |tag| tag), best, "{wanted:?}");
    }
}
