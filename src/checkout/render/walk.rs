//! Starts roots and follows deployers, in rounds, until nothing is left. The renders of a round run in parallel.

use std::collections::{BTreeSet, HashSet};

use indicatif::ProgressBar;
use serde_json::Value;

use super::data;
use super::deployers::{DeployerIdentity, FoundObject, Role};
use super::flux::{FluxObjects, FollowReadiness, inputs_of, readiness_of};
use super::follow::{Follower, refusal};
use super::limits::{Followed, Total};
use super::named::NamedByFlux;
use super::output::{Output, RenderedSource, Site};
use super::roots::{Candidates, LAST_RANK, RootKind};
use super::secrets::Secrets;
use super::tree::{Render, RenderNode, Root};
use crate::checkout::parallel::in_parallel;
use crate::syntax::document::fingerprint::Fingerprinter;
use crate::syntax::document::{Lenient, Node};

/// A node, and the position of a deployer in it.
type WalkStep = (usize, usize);

/// The state of those rounds.
pub struct RenderWalk<'w> {
    follower: Follower<'w>,
    candidates: &'w Candidates<'w>,
    progress: &'w ProgressBar,
    roots: Vec<Root>,
    nodes: Vec<RenderNode>,
    waiting: Vec<WalkStep>,
    /// The deployers that `followed` has counted. One may be followed from several roots, of which only one will count.
    counted: HashSet<DeployerIdentity>,
    printer: Fingerprinter,
    followed: Followed,
    rendered: Total,
    /// Those of all renders so far.
    secrets: Secrets,
}

impl<'w> RenderWalk<'w> {
    /// The renders below the roots that nothing else reaches, each after the one that led to it. Also the values of
    /// Secrets that have gone into any render.
    pub fn run(
        follower: Follower<'w>,
        candidates: &'w Candidates<'w>,
        progress: &'w ProgressBar,
    ) -> (Vec<Render>, Secrets) {
        let mut walk = RenderWalk {
            follower,
            candidates,
            progress,
            roots: Vec::new(),
            nodes: Vec::new(),
            waiting: Vec::new(),
            counted: HashSet::new(),
            printer: Fingerprinter::default(),
            followed: Followed::default(),
            rendered: Total::default(),
            secrets: Secrets::default(),
        };
        loop {
            let counting = walk.counting_roots();
            let (readiness, tasks) = walk.readiest_tasks(&counting).unzip();
            let (rank, candidates) = walk.next_candidates(&counting).unzip();
            // A Flux object waits for what it names, as long as a root that is likely to bring that has not started.
            let is_due = match readiness {
                Some(FollowReadiness::Ready) => true,
                Some(FollowReadiness::Doubtful(_)) => rank.is_none_or(|rank| rank == LAST_RANK),
                Some(FollowReadiness::Lacking(_)) | None => rank.is_none(),
            };
            match (tasks.filter(|_| is_due), candidates) {
                (Some(tasks), _) => walk.follow(&counting, tasks),
                (None, Some(candidates)) => walk.start(candidates),
                (None, None) => {
                    let secrets = std::mem::take(&mut walk.secrets);
                    return (walk.into_renders(&counting), secrets);
                }
            }
        }
    }

    /// Those that no other root reaches. Of roots that reach each other, the one that reaches most counts.
    fn counting_roots(&self) -> BTreeSet<usize> {
        let others_of =
            |root: &'_ Root| root.reached.iter().copied().filter(|it| *it != root.candidate).collect::<Vec<_>>();
        let reached_at_all: HashSet<usize> = self.roots.iter().flat_map(others_of).collect();
        let mut order: Vec<(usize, &Root)> = self.roots.iter().enumerate().collect();
        order
            .sort_by_key(|(_, root)| (reached_at_all.contains(&root.candidate), std::cmp::Reverse(root.reached.len())));
        let mut counting = BTreeSet::new();
        let mut reached = HashSet::<usize>::new();
        for (index, root) in order {
            if !reached.contains(&root.candidate) {
                counting.insert(index);
                reached.extend(&root.reached);
            }
        }
        counting
    }

    /// Those to start next, and their rank.
    fn next_candidates(&self, counting: &BTreeSet<usize>) -> Option<(u8, Vec<usize>)> {
        let reached = counting.iter().flat_map(|root| &self.roots[*root].reached);
        self.candidates.next(reached.chain(self.roots.iter().map(|root| &root.candidate)).copied())
    }

    fn start(&mut self, next: Vec<usize>) {
        let all = &self.candidates.all;
        let numbered: Vec<(usize, usize)> = (self.roots.len()..).zip(next).collect();
        self.progress.inc_length(numbered.len() as u64);
        let nodes = in_parallel(&numbered, |(root, candidate)| {
            let render = self.follower.start(&all[*candidate]);
            self.progress.inc(1);
            RenderNode::new(render, *root, None)
        });
        for (_, candidate) in &numbered {
            let candidate = *candidate;
            let folder = all[candidate].folder().to_owned();
            let repository = self.follower.renderers.sources.checkouts.repository_of(&folder).cloned();
            self.roots.push(Root { candidate, folder, repository, ..Root::default() });
        }
        self.add(nodes);
    }

    fn follow(&mut self, counting: &BTreeSet<usize>, tasks: Vec<WalkStep>) {
        let due: HashSet<&WalkStep> = tasks.iter().collect();
        self.waiting.retain(|task| !due.contains(task));
        let named = self.named(counting, &tasks);
        let identities: Vec<DeployerIdentity> = tasks.iter().map(|task| self.identity(*task, &named)).collect();
        drop(named);
        let admit = |(task, identity): (&WalkStep, DeployerIdentity)| Some((*task, self.admit(*task, identity)?));
        let admitted: Vec<(WalkStep, Result<(), String>)> = tasks.iter().zip(identities).filter_map(admit).collect();
        let named = self.named(counting, &tasks);
        self.progress.inc_length(admitted.len() as u64);
        let nodes = in_parallel(&admitted, |(task, admission)| {
            let node = &self.nodes[task.0];
            let deployer = self.deployer(*task);
            let flux_objects = named.seen_from(node);
            let mut sources_of = match admission.clone().and_then(|()| self.rendered.check()) {
                Ok(()) => self.follower.sources_of(deployer, &flux_objects),
                Err(cause) => vec![refusal(deployer, &cause)],
            };
            let inherited = self.secrets_given_to(deployer, node, &flux_objects);
            for source in sources_of.iter_mut() {
                source.output.secrets.add_all(&inherited);
            }
            self.progress.inc(1);
            Vec::from_iter(sources_of.into_iter().map(|source| self.node_below(*task, source)))
        });
        drop(named);
        self.add(nodes.into_iter().flatten().collect());
    }

    /// Those that an earlier render has put into this deployer, or into an object that it names.
    fn secrets_given_to(&self, deployer: &FoundObject, node: &RenderNode, flux_objects: &dyn FluxObjects) -> Secrets {
        if self.secrets.is_empty() {
            return Secrets::default();
        }
        let texts = |value: &Value| data::strings(value).join("\n");
        let mut secrets = node.render.source.output.secrets.those_in(&texts(&deployer.object));
        secrets.add_all(&self.secrets.those_in(&texts(&inputs_of(&deployer.object, flux_objects))));
        secrets
    }

    /// Of equally ready ones, a HelmRelease comes after the Kustomizations, which may still turn out to change it.
    fn readiest_tasks(&self, counting: &BTreeSet<usize>) -> Option<(FollowReadiness, Vec<WalkStep>)> {
        let mut tasks = self.waiting.clone();
        tasks.retain(|task| counting.contains(&self.nodes[task.0].root));
        let named = self.named(counting, &tasks);
        let of_kustomizations =
            tasks.iter().map(|task| self.deployer(*task)).filter(|it| it.role == Role::FluxKustomization);
        let waiting: HashSet<&str> = of_kustomizations.map(|found| found.object["metadata"]["name"].text()).collect();
        let urgency = |task: &WalkStep| {
            let deployer = self.deployer(*task);
            let readiness = if deployer.is_flux() {
                readiness_of(&deployer.object, &named.seen_from(&self.nodes[task.0]))
            } else {
                FollowReadiness::Ready
            };
            let mut needed = deployer.object["spec"]["dependsOn"].items().iter();
            let has_to_wait =
                readiness != FollowReadiness::Ready && needed.any(|it| waiting.contains(it["name"].text()));
            (has_to_wait, readiness, deployer.role == Role::HelmRelease && !waiting.is_empty())
        };
        let urgencies: Vec<_> = tasks.iter().map(urgency).collect();
        let first = urgencies.iter().min()?;
        Some((first.1, tasks.iter().zip(&urgencies).filter(|(_, own)| *own == first).map(|(task, _)| *task).collect()))
    }

    /// Empty unless one of the tasks needs it.
    fn named(&self, counting: &BTreeSet<usize>, tasks: &[WalkStep]) -> NamedByFlux<'_> {
        let is_needed = tasks.iter().any(|task| self.deployer(*task).is_flux());
        let nodes: Vec<&RenderNode> =
            self.nodes.iter().filter(|node| is_needed && counting.contains(&node.root)).collect();
        in_parallel(&nodes, |node| node.named().len());
        NamedByFlux::among(&nodes, &self.roots)
    }

    fn identity(&self, task: WalkStep, named: &NamedByFlux<'_>) -> DeployerIdentity {
        let deployer = self.deployer(task);
        let inputs = inputs_of(&deployer.object, &named.seen_from(&self.nodes[task.0]));
        let print = |value: &Value| self.printer.of(&Node::from(value));
        (deployer.title(), print(&deployer.object["spec"]), print(&inputs))
    }

    /// `None` for one that its root has followed already, and an error for one past a limit.
    fn admit(&mut self, task: WalkStep, identity: DeployerIdentity) -> Option<Result<(), String>> {
        if !self.roots[self.nodes[task.0].root].followed.insert(identity.clone()) {
            self.warn_if_cycle(task);
            return None;
        }
        let titles: Vec<_> = self.lineage(task).map(|(node, _)| &self.nodes[node].render.source.output.title).collect();
        let is_recursive = titles[0].is_some() && titles.iter().filter(|title| **title == titles[0]).count() > 2;
        let admission = self.followed.add(titles.len(), is_recursive, !self.counted.contains(&identity));
        if admission.is_ok() {
            self.counted.insert(identity);
        }
        Some(admission)
    }

    fn node_below(&self, task: WalkStep, mut source: RenderedSource) -> RenderNode {
        self.rendered.add(source.output.parts.iter().map(|part| part.text.len()).sum());
        let parent = &self.nodes[task.0];
        let deployer = self.deployer(task);
        let mut via = parent.render.via.clone();
        via.push(match &deployer.site.place {
            Some((file, _)) if via.is_empty() => format!("{} in {file}", deployer.title()),
            _ => deployer.title(),
        });
        via.extend(source.output.title.clone());
        for title in &mut via[parent.render.via.len()..] {
            *title = source.output.secrets.mask(title);
        }
        if source.namespace.is_empty() {
            source.namespace = self.follower.default_namespace.into();
        }
        let place = deployer.site.place.clone().or_else(|| parent.render.site.place.clone());
        let site = Site {
            pointer: [deployer.site.pointer.as_str(), &source.pointer].concat(),
            place,
            ..deployer.site.clone()
        };
        RenderNode::new(Render { via, site, source }, parent.root, Some(task))
    }

    fn add(&mut self, nodes: Vec<RenderNode>) {
        for node in nodes {
            let index = self.nodes.len();
            let root = node.root;
            let Output { covered, tried, secrets, .. } = &node.render.source.output;
            self.secrets.add_all(secrets);
            self.roots[root].reached.extend(covered.iter().chain(tried).flat_map(|path| self.candidates.within(path)));
            let own = self.roots[root].candidate;
            if node.parent.is_some() && covered.contains(&self.candidates.all[own].path) {
                self.roots[root].deploys_itself = true;
            }
            self.nodes.push(node);
            let tasks = (0..self.nodes[index].deployers.len()).map(|position| (index, position));
            let tasks: Vec<WalkStep> = tasks.filter(|task| !self.is_made_by_pattern(*task)).collect();
            self.waiting.extend(tasks);
        }
    }

    /// A deployer that deploys itself is common, and nothing is missed. A longer circle may be a mistake.
    fn warn_if_cycle(&self, task: WalkStep) {
        let deployer = self.deployer(task);
        let mut above = self.lineage(task).skip(2).map(|task| self.deployer(task));
        if above.any(|other| other.title() == deployer.title() && other.object["spec"] == deployer.object["spec"]) {
            let via = self.nodes[task.0].render.via.join(" > ");
            let warning = format!("{} is part of a cycle, and was followed once: {via}", deployer.title());
            self.follower.renderers.sources.warn(warning);
        }
    }

    /// An ACM policy holds each managed group's root Application, which the Pattern has already led to.
    fn is_made_by_pattern(&self, task: WalkStep) -> bool {
        let deployer = self.deployer(task);
        let name = &deployer.object["metadata"]["name"];
        let lineage = self.lineage(task).skip(1).map(|(node, _)| &self.nodes[node]);
        let mut from_patterns =
            lineage.filter(|node| node.parent.is_some_and(|task| self.deployer(task).role == Role::Pattern));
        deployer.is_wrapped
            && from_patterns.any(|node| node.deployers.iter().any(|made| made.object["metadata"]["name"] == *name))
    }

    /// The task, and those that led to it.
    fn lineage(&self, task: WalkStep) -> impl Iterator<Item = WalkStep> {
        std::iter::successors(Some(task), |(node, _)| self.nodes[*node].parent)
    }

    fn deployer(&self, (node, position): WalkStep) -> &FoundObject {
        &self.nodes[node].deployers[position]
    }

    fn into_renders(self, counting: &BTreeSet<usize>) -> Vec<Render> {
        // A file that is a root is checked as it lies, and a kustomization that deploys itself is reported as deployed.
        let is_repeated = |root: &Root| match self.candidates.all[root.candidate].kind {
            RootKind::File(_) => true,
            RootKind::Kustomization => root.deploys_itself,
            RootKind::Pattern(_) | RootKind::Chart | RootKind::NotRenderable => false,
        };
        let position = |index: usize| {
            let mut path: Vec<usize> = self.lineage((index, 0)).map(|(node, _)| node).collect();
            path.reverse();
            (self.roots[self.nodes[index].root].candidate, path)
        };
        let positions: Vec<_> = (0..self.nodes.len()).map(position).collect();
        let mut nodes: Vec<_> = positions.into_iter().zip(self.nodes).collect();
        nodes.retain(|(_, node)| {
            counting.contains(&node.root) && !(node.parent.is_none() && is_repeated(&self.roots[node.root]))
        });
        nodes.sort_by(|first, second| first.0.cmp(&second.0));
        nodes.into_iter().map(|(_, node)| node.render).collect()
    }
}
