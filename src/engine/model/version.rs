//! OpenShift versions, as catalogs are named after them.

use std::fmt;

/// An OpenShift minor version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl Version {
    /// Reads `4.22`, `v4.22`, `4.22.8` and `v4.22-1767225600`.
    pub fn parse(text: &str) -> Option<Version> {
        let (major, rest) = text.strip_prefix('v').unwrap_or(text).split_once('.')?;
        Some(Version { major: major.parse().ok()?, minor: rest.split(['.', '-', '_']).next()?.parse().ok()? })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

impl Version {
    /// Every OpenShift 4 has the Kubernetes 1 that is 13 minor versions ahead.
    pub fn kubernetes_minor(self) -> Option<u32> {
        (self.major == 4).then(|| u32::from(self.minor) + 13)
    }
}
