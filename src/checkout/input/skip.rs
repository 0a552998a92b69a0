//! Why a file is not read as a manifest.

/// What a file in a folder has turned out to be instead. Reports list these in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Kustomization,
    OutsideLink,
    UnusedValues,
    Special,
    EmptyFolder,
    Template,
    Empty,
    Excluded,
    OtherFormat,
    Plumbing,
    Data,
}

impl Skip {
    /// Public, as the `reason` in the JSON.
    pub fn reason(self) -> &'static str {
        match self {
            Skip::OtherFormat => "not YAML or JSON",
            Skip::Special => "a pipe, a socket or a device",
            Skip::Plumbing => "the bookkeeping of Git or of a mounted volume",
            Skip::OutsideLink => "a link that leads out of the checkout",
            Skip::EmptyFolder => "an empty folder",
            Skip::Excluded => "named by --exclude",
            Skip::Empty => "empty",
            Skip::Data => "values or other data, with no Kubernetes object",
            Skip::Kustomization => "a kustomization",
            Skip::Template => "an unrendered template",
            Skip::UnusedValues => "a pattern's values for another cluster group, platform or version",
        }
    }

    pub fn warning(self, name: &str) -> String {
        format!("{name}: skipped, since it is {}", self.reason())
    }

    /// Whether the user may well have expected objects from it, so that it is named without being asked for.
    pub fn is_notable(self) -> bool {
        matches!(self, Skip::Special | Skip::EmptyFolder | Skip::Template | Skip::UnusedValues)
    }
}

pub const LFS_POINTER: &str = "it only points to a file in Git LFS; run `git lfs pull` in a checkout, and give that";

pub fn is_lfs_pointer(content: &[u8]) -> bool {
    content.starts_with(b"version https://git-lfs.github.com/spec/")
}
