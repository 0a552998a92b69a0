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

/// An object, and the node that holds it.
type HeldObject<'n> = (&'n RenderNode, &'n Value);

/// The ConfigMaps, Secrets and Flux sources of some nodes.
pub struct NamedByFlux<'n> {
    roots: &'n [Root],
    /// By kind, name and namespace, where `None` stands for any. Each list is sorted by the folder of its root.
    objects: HashMap<(&'n str, &'n str, Option<&'n str>), Vec<HeldObject<'n>>>,
    /// The folders of the roots that hold a Flux Kustomization.
    clusters: HashSet<&'n Path>,
}

impl<'n> NamedByFlux<'n> {
    pub fn among(nodes: &[&'n RenderNode], roots: &'n [Root]) -> NamedByFlux<'n> {
        let mut objects = HashMap::<_, Vec<_>>::new();
        for (node, object) in nodes.iter().flat_map(|node| node.named().iter().map(|found| (*node, &found.object))) {
            let artifacts = object["spec"]["artifacts"].items().iter();
            let made = artifacts.map(|artifact| ("ExternalArtifact", artifact["name"].text()));
            for (kind, name) in made.chain([(object["kind"].text(), object["metadata"]["name"].text())]) {
                for namespace in [None, Some(object["metadata"]["namespace"].text())] {
                    objects.entry((kind, name, namespace)).or_default().push((node, object));
                }
            }
        }
        for held in objects.values_mut() {
            held.sort_by_key(|(node, _)| &roots[node.root].folder);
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

    fn in_own_folder<'h, 'n>(&self, sorted: &'h [HeldObject<'n>]) -> &'h [HeldObject<'n>] {
        let own = self.folder_of(self.node);
        let rest = &sorted[sorted.partition_point(|(node, _)| self.folder_of(node) < own)..];
        &rest[..rest.partition_point(|(node, _)| self.folder_of(node).starts_with(own))]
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
        let may_be_meant = |(node, _): &&HeldObject<'_>| {
            // Clusters may share a source, but each has its own values, and its own branch of the repository.
            match (reference.is_optional, reference.holds_values()) {
                _ if reference.is_own_repository() => !self.is_other_cluster(node),
                (true, _) => self.is_own_cluster(node),
                (false, true) => !self.is_other_cluster(node),
                (false, false) => true,
            }
        };
        let namespaces =
            if reference.namespace.is_empty() { vec![None] } else { vec![Some(reference.namespace), Some("")] };
        let lists =
            namespaces.into_iter().filter_map(|it| self.named.objects.get(&(reference.kind, reference.name, it)));
        // Those in its own folder are nearer than all others, of which each cluster may have one.
        let mut all = Vec::from_iter(lists.clone().flat_map(|held| self.in_own_folder(held)).filter(may_be_meant));
        if all.is_empty() {
            all.extend(lists.flatten().filter(may_be_meant));
        }
        let Some((node, object)) = all.iter().max_by_key(|(node, _)| self.nearness(node)) else {
            return ObjectLookup::Missing;
        };
        let mut as_near = all.iter().filter(|(other, _)| self.nearness(other) == self.nearness(node));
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
