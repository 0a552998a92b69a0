//! The renders so far: a tree for each root.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::OnceLock;

use super::deployers::{self, DeployerIdentity, FoundObject, Role, may_hold_deployer, may_hold_named};
use super::location::Location;
use super::output::{RenderedSource, Site};

/// One render, and how it came about.
pub struct Render {
    /// What produced it, outermost first.
    pub via: Vec<String>,
    /// The deployer or recipe that asked for it. Its place is the nearest one in the user's files.
    pub site: Site,
    pub source: RenderedSource,
}

/// One render in such a tree.
pub struct RenderNode {
    pub render: Render,
    pub root: usize,
    /// The node that holds its deployer, and that deployer's position there.
    pub parent: Option<(usize, usize)>,
    pub deployers: Vec<FoundObject>,
    /// Parsed when a Flux object first asks.
    named: OnceLock<Vec<FoundObject>>,
}

impl RenderNode {
    pub fn new(mut render: Render, root: usize, parent: Option<(usize, usize)>) -> RenderNode {
        render.source.output.join_variants();
        let parts = &render.source.output.parts;
        let namespace = &render.source.namespace;
        let parts = parts.iter().filter(|part| may_hold_deployer(&part.text));
        let deployers =
            parts.flat_map(|part| deployers::find(part, namespace, |role| role != Role::NamedByFlux)).collect();
        RenderNode { render, root, parent, deployers, named: OnceLock::new() }
    }

    pub fn named(&self) -> &[FoundObject] {
        self.named.get_or_init(|| {
            let source = &self.render.source;
            let parts = source.output.parts.iter().filter(|part| may_hold_named(&part.text));
            parts.flat_map(|part| deployers::find(part, &source.namespace, |role| role == Role::NamedByFlux)).collect()
        })
    }
}

/// A candidate that has been started.
#[derive(Default)]
pub struct Root {
    pub candidate: usize,
    pub folder: PathBuf,
    pub repository: Option<Location>,
    /// The candidates that its renders speak for, or have failed on.
    pub reached: BTreeSet<usize>,
    /// The deployers that have been followed.
    pub followed: HashSet<DeployerIdentity>,
    /// One of its deployers has rendered it again.
    pub deploys_itself: bool,
}
