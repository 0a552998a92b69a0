//! The files that source-controller leaves out of an artifact.

use serde_json::Value;

use crate::checkout::render::hidden::HiddenFiles;
use crate::checkout::render::location::{Location, SourceOwner};
use crate::syntax::document::Lenient;

const IGNORE_FILE: &str = ".sourceignore";
/// These count only where the user has no rules. From fluxcd/pkg@e2cfd1a2, sourceignore/sourceignore.go.
const DEFAULT_RULES: &str = "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml \
    .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml \
    .sops.yaml .flux.yaml";

/// `spec` is that of the source, and `key` stands for its settings.
pub fn files_of(root: &Location, spec: &Value, key: String) -> Result<HiddenFiles, String> {
    // This search does not make the render depend on all that it passes.
    let mut files = Location::root_of(root.path(), SourceOwner::Elsewhere(root.to_string()))?.walk(|_| true)?;
    files.retain(|entry| entry.name() == IGNORE_FILE && !entry.is_folder);
    // A folder's rules beat those of the folders above it.
    files.sort_by_key(|entry| entry.relative.matches('/').count());
    let mut hidden = HiddenFiles::new(key);
    if files.is_empty() && spec["ignore"].text().trim().is_empty() {
        hidden.add_rules("", &DEFAULT_RULES.replace(' ', "\n"))?;
    }
    for entry in files {
        hidden.add_rules(entry.relative.trim_end_matches(IGNORE_FILE), &root.join(&entry.relative)?.read()?)?;
    }
    hidden.add_rules("", spec["ignore"].text())?;
    hidden.keep_only(spec["sparseCheckout"].items().iter().map(Lenient::text));
    Ok(hidden)
}
