//! How far a link in a folder may lead. Anyone who can commit a link could otherwise have any file printed.

use std::path::{Path, PathBuf};

/// What to say of one that is not followed.
pub const OUTSIDE_LINK: &str =
    "a link leads out of the checkout here, so it was not read; give what it leads to as a path too";

pub fn checkout_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The paths of a command, and the Git checkouts around them. Canonical.
pub(super) struct Reach(Vec<PathBuf>);

impl Reach {
    pub fn of(paths: &[PathBuf]) -> Reach {
        let given = paths.iter().filter_map(|path| path.canonicalize().ok());
        Reach(given.map(|path| checkout_of(&path).unwrap_or(&path).into()).collect())
    }

    pub fn holds(&self, target: &Path) -> bool {
        self.0.iter().any(|root| is_in_files_of(root, target))
    }
}

/// Git's own folder may hold a token.
fn is_in_files_of(root: &Path, target: &Path) -> bool {
    target.strip_prefix(root).is_ok_and(|inside| inside.iter().all(|name| !name.eq_ignore_ascii_case(".git")))
}

/// For a path that a file names: whether a link on its way leads out of the checkout that holds the link.
pub fn passes_outside_link(path: &Path) -> bool {
    let leaves = |link: &Path| {
        let folder = std::path::absolute(link).ok()?.parent()?.canonicalize().ok()?;
        Some(!is_in_files_of(checkout_of(&folder)?, &link.canonicalize().ok()?))
    };
    path.ancestors().any(|step| step.is_symlink() && leaves(step) == Some(true))
}
