//! What one run of `rewrite`, or of `function`, is asked to do.

use std::path::PathBuf;

use super::result::{Label, Rewritten};
use crate::checkout::input::Bounds;
use crate::checkout::render::Settings;
use crate::engine::model::version::Version;

/// The flags of `rewrite`.
#[derive(Clone, Copy)]
pub struct RewriteOptions<'a> {
    pub paths: &'a [PathBuf],
    /// For objects that name none.
    pub namespace: Option<&'a str>,
    /// False where the results are printed as one stream of manifests, in which nothing else has a place.
    pub edits_recipes: bool,
    /// `--uncovered`.
    pub writes_uncovered: bool,
    /// `--allow-empty`.
    pub allows_empty: bool,
    /// Those of `--in-place`.
    pub bounds: Option<&'a Bounds>,
    pub upgrade: Option<Version>,
    /// For the renders that try edits of Helm values. `None` for input that is rendered already.
    pub rendering: Option<&'a Settings<'a>>,
}

impl RewriteOptions<'_> {
    pub fn say_of_emptiness(&self, remark: String, result: &mut Rewritten<'_>) {
        if self.allows_empty {
            result.say(Label::Warning, remark);
        } else {
            result.say(Label::Error, remark + ", or give --allow-empty");
        }
    }
}
