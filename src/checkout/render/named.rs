//! Which ConfigMap, Secret or source a Flux object means by a name.
//!
//! A repository often describes several clusters, with the same names in each, and nothing says which file goes to
//! which. Roots in one folder, or in folders above each other, are taken for one cluster.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::Value;

use super::deployers::Role;
use super::flux::{FluxObjects, ObjectLookup, ObjectRef, content_of};
use super::location::Location;
use super::tree::{RenderNode, Root};
use crate::syntax::document::Lenient;

/// The ConfigMaps, Secrets and Flux sources of some nodes.
pub struct NamedByFlux<'n> {
    roots: &'n [Root],
    /// By kind and name.
    objects: HashMap<(&'n str, &'n str), Vec<(&'n RenderNode, &'n Value)>>,
    /// The folders of the roots that hold a Flux Kustomization.
    clusters: HashSet<&'n Path>,
}

impl<'n> NamedByFlux<'n> {
    pub fn among(nodes: &[&'n RenderNode], roots: &'n [Root]) -> NamedByFlux<'n> {
        let mut objects = HashMap::<_, Vec<_>>::new();
        for (node, object) in nodes.iter().flat_map(|node| node.named().iter().map(|found| (*node, &found.object))) {
            let artifacts = object["spec"]["artifacts"].items().iter();
            let made = artifacts.map(|artifact| ("ExternalArtifact", artifact["name"].text()));
            for key in made.chain([(object["kind"].text(), object["metadata"]["name"].text())]) {
                objects.entry(key).or_default().push((node, object));
            }
        }
        let has_kustomization =
            |node: &&&RenderNode| node.deployers.iter().any(|found| found.role == Role::FluxKustomization);
        let clusters = nodes.iter().filter(has_kustomization).map(|node| roots[node.root].folder.as_path()).collect();
        NamedByFlux { roots, objects, clusters }
    }

    pub fn seen_from(&'n self, node: &'n RenderNode) -> impl FluxObjects + 'n {
        View { named: self, node }
    }
}

struct View<'v> {
    named: &'v NamedByFlux<'v>,
    node: &'v RenderNode,
}

impl View<'_> {
    fn folder_of(&self, node: &RenderNode) -> &Path {
        &self.named.roots[node.root].folder
    }

    fn is_own_cluster(&self, node: &RenderNode) -> bool {
        let own = self.folder_of(self.node);
        let other = self.folder_of(node);
        own.starts_with(other) || other.starts_with(own)
    }

    fn is_other_cluster(&self, node: &RenderNode) -> bool {
        let mut apart =
            self.folder_of(node).ancestors().filter(|folder| !self.folder_of(self.node).starts_with(folder));
        !self.is_own_cluster(node) && apart.any(|folder| self.named.clusters.contains(folder))
    }

    /// The greater, the nearer.
    fn nearness(&self, node: &RenderNode) -> impl Ord + use<> {
        let own = self.node;
        let shared_folders = self.folder_of(node).iter().zip(self.folder_of(own)).take_while(|(a, b)| a == b).count();
        let shared_steps = node.render.via.iter().zip(&own.render.via).take_while(|(a, b)| a == b).count();
        (std::ptr::eq(node, own), node.root == own.root, shared_steps, self.is_own_cluster(node), shared_folders)
    }
}

impl FluxObjects for View<'_> {
    fn look_up(&self, reference: &ObjectRef<'_>) -> ObjectLookup<'_> {
        let fits = |(node, object): &&(&RenderNode, &Value)| {
            let namespace = object["metadata"]["namespace"].text();
            // Clusters may share a source, but each has its own values, and its own branch of the repository.
            let may_be_meant = match (reference.is_optional, reference.holds_values()) {
                _ if reference.is_own_repository() => !self.is_other_cluster(node),
                (true, _) => self.is_own_cluster(node),
                (false, true) => !self.is_other_cluster(node),
                (false, false) => true,
            };
            may_be_meant && (namespace == reference.namespace || namespace.is_empty() || reference.namespace.is_empty())
        };
        let all = self.named.objects.get(&(reference.kind, reference.name)).map_or(&[][..], Vec::as_slice);
        let Some((node, object)) = all.iter().filter(fits).max_by_key(|(node, _)| self.nearness(node)) else {
            return ObjectLookup::Missing;
        };
        let mut as_near = all.iter().filter(fits).filter(|(other, _)| self.nearness(other) == self.nearness(node));
        if as_near.any(|(_, other)| content_of(other) != content_of(object)) {
            ObjectLookup::Ambiguous
        } else if self.is_own_cluster(node) {
            ObjectLookup::Own(object)
        } else {
            ObjectLookup::Shared(object)
        }
    }

    fn own_repository(&self) -> Option<&Location> {
        self.named.roots[self.node.root].repository.as_ref()
    }
}
