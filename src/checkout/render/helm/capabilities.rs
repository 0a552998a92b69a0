//! The APIs that a chart tests for. Files do not say which operators a cluster has, so a chart is rendered both ways.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::checkout::render::archive;
use crate::checkout::render::limits::Copied;
use crate::checkout::render::target::TargetCluster;

/// Such as `"cert-manager.io/v1"` or `"cert-manager.io/v1/Certificate"`.
static QUOTED_API: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["`](([a-z0-9-]+(?:\.[a-z0-9-]+)+)/v\d\w*(?:/\w+)?)["`]"#).expect("the pattern is valid")
});
/// A chart that asks for another version of one of these groups is looking for an older cluster.
static BUILT_IN_GROUPS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    TargetCluster::api_versions().iter().filter_map(|api| Some(api.split_once('/')?.0.to_owned())).collect()
});

/// Adds those that one file of a chart asks about. A packed subchart has been confined, so its depth is limited.
pub fn note_optional_apis(path: &Path, content: &[u8], apis: &mut BTreeSet<String>) -> Result<(), String> {
    let lies_in = |folder: &str| path.iter().any(|name| name == folder);
    if lies_in("charts") && path.extension().is_some_and(|extension| extension == "tgz") {
        return archive::each_file(content, &mut Copied::default(), |path, content, _| {
            note_optional_apis(path, &content, apis).map(ControlFlow::Continue)
        });
    }
    if !lies_in("templates") {
        return Ok(());
    }
    // Libraries wrap the test in a helper with such a name.
    for line in
        String::from_utf8_lossy(content).lines().filter(|it| it.contains("APIVersions") || it.contains("apiVersions"))
    {
        let optional = QUOTED_API.captures_iter(line).filter(|api| !BUILT_IN_GROUPS.contains(&api[2]));
        apis.extend(optional.map(|api| api[1].to_owned()));
    }
    Ok(())
}
