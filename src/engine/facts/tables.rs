//! All the facts at one moment.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::catalog::{Catalog, Family};
use super::mirror_sets::MirrorTable;
use super::project::Project;
use super::record::{Hub, ImageConfig, NamespaceLabels, Package, Record};
use super::signatures::SignaturePolicies;
use super::size::is_shared;
use super::source::FactSource;
use super::state::FactState;
use super::verifiers::Verification;
use crate::engine::model::version::Version;

/// What is known of a cluster, in tables for the decision. It never changes once it is shared: a change builds a new one.
#[derive(Debug, Default)]
pub struct Facts {
    states: HashMap<FactSource, FactState>,
    /// By namespace, then name.
    pub catalogs: Vec<Catalog>,
    pub has_mirrored_catalog: bool,
    pub hub: Hub,
    pub version: Option<Version>,
    pub mirror_sets: MirrorTable,
    /// Only the namespaces whose labels matter.
    pub namespaces: HashMap<String, NamespaceLabels>,
    /// By name, then namespace.
    pub projects: HashMap<String, BTreeMap<String, Arc<Project>>>,
    /// By catalog namespace and name, then package name.
    packages: HashMap<(String, String), HashMap<String, Arc<Package>>>,
    pub signature_policies: SignaturePolicies,
    /// Those of Kyverno and sigstore, by namespace. The namespace "" is the whole cluster.
    pub image_verifications: HashMap<String, Vec<Arc<Verification>>>,
    /// By namespace.
    pub tekton_verifications: HashMap<String, Vec<Arc<Verification>>>,
    pub image_config: ImageConfig,
    /// The name and cluster group of each Pattern.
    pub patterns: BTreeSet<(String, String)>,
    /// The namespaces in which an object of a source was left out.
    incomplete: HashMap<FactSource, HashSet<String>>,
}

impl Facts {
    pub fn new<'r>(
        states: HashMap<FactSource, FactState>,
        records: impl IntoIterator<Item = &'r Record>,
        version: Option<Version>,
    ) -> Facts {
        let mut facts = Facts { states, ..Facts::default() };
        let mut entries = Vec::new();
        for record in records {
            match record {
                Record::Catalog(catalog) => facts.catalogs.push(catalog.clone()),
                Record::Hub(hub) => facts.hub = hub.clone(),
                Record::Version(version) => facts.version = Some(*version),
                Record::MirrorSet(set) => entries.extend(set),
                Record::Namespace(name, labels) => {
                    facts.namespaces.insert(name.clone(), *labels);
                }
                Record::Project(project) => {
                    let by_namespace = facts.projects.entry(project.name.clone()).or_default();
                    by_namespace.insert(project.namespace.clone(), project.clone());
                }
                Record::Package(package) => {
                    let catalog = facts.packages.entry(package.catalog.clone()).or_default();
                    catalog.insert(package.name.clone(), package.clone());
                }
                Record::SignaturePolicy { .. } | Record::Verifications { .. } => facts.add_signature_policy(record),
                Record::ImageConfig(config) => facts.image_config = config.clone(),
                Record::Pattern { name, cluster_group } => {
                    facts.patterns.insert((name.clone(), cluster_group.clone()));
                }
                Record::LeftOut { source, namespace } => facts.leave_out(*source, namespace),
            }
        }
        facts.catalogs.sort_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
        facts.has_mirrored_catalog = facts.catalogs.iter().any(|catalog| catalog.mirrors.is_some());
        facts.mirror_sets = MirrorTable::new(&entries);
        facts.version = version.or(facts.version);
        facts
    }

    /// Any other record is passed over.
    pub fn add_signature_policy(&mut self, record: &Record) {
        match record {
            Record::SignaturePolicy { namespace, scopes, policy } => {
                for scope in scopes.iter() {
                    self.signature_policies.insert(namespace, scope, policy.clone());
                }
            }
            Record::Verifications { source, namespace, all } => {
                let by_namespace = match source {
                    FactSource::VerificationPolicies => &mut self.tekton_verifications,
                    _ => &mut self.image_verifications,
                };
                by_namespace.entry(namespace.clone()).or_default().extend(all.iter().cloned());
            }
            _ => {}
        }
    }

    pub fn has_signature_policy_of_a_namespace(&self) -> bool {
        self.signature_policies.has_any_of_a_namespace()
            || self.image_verifications.keys().any(|namespace| !namespace.is_empty())
    }

    /// Notes that an object was too large to keep, or one too many.
    pub fn leave_out(&mut self, source: FactSource, namespace: &str) {
        self.incomplete.entry(source).or_default().insert(namespace.into());
        // What serves every namespace can then no more prove a "no" than if it were out of date.
        if is_shared(namespace) && self.state(source) == FactState::Known && source.is_awaited() {
            self.states.insert(source, FactState::Stale);
        }
    }

    /// Whether this namespace has an object of the source that was left out.
    pub fn lacks(&self, source: FactSource, namespace: &str) -> bool {
        self.incomplete.get(&source).is_some_and(|namespaces| namespaces.contains(namespace))
    }

    pub fn incomplete_namespaces(&self, source: FactSource) -> usize {
        self.incomplete.get(&source).map_or(0, HashSet::len)
    }

    /// With no cluster and no files. A version stands for the catalogs that oc-mirror makes by default.
    pub fn assumed(version: Option<Version>) -> Facts {
        let catalogs: Vec<Record> =
            version.into_iter().flat_map(Catalog::oc_mirror_defaults).map(Record::Catalog).collect();
        let state = |source| match source {
            FactSource::CatalogSources | FactSource::ClusterCatalogs => FactState::Pending,
            _ => FactState::Absent,
        };
        Facts::new(FactSource::ALL.into_iter().map(|source| (source, state(source))).collect(), &catalogs, version)
    }

    pub fn state(&self, source: FactSource) -> FactState {
        self.states.get(&source).copied().unwrap_or_default()
    }

    /// The facts that decisions need and that have never been read.
    pub fn awaited(&self) -> impl Iterator<Item = FactSource> {
        FactSource::ALL.into_iter().filter(|source| source.is_awaited() && self.state(*source) == FactState::Pending)
    }

    pub fn catalog(&self, family: Family, namespace: &str, name: &str) -> Option<&Catalog> {
        let found =
            self.catalogs.binary_search_by_key(&(namespace, name), |catalog| (&catalog.namespace, &catalog.name));
        Some(&self.catalogs[found.ok()?]).filter(|catalog| catalog.family == family)
    }

    /// ClusterCatalogs have the namespace "".
    pub fn catalogs_in(&self, namespace: &str) -> &[Catalog] {
        let rest = &self.catalogs[self.catalogs.partition_point(|catalog| *catalog.namespace < *namespace)..];
        &rest[..rest.partition_point(|catalog| catalog.namespace == namespace)]
    }

    pub fn catalogs_of(&self, family: Family) -> impl Iterator<Item = &Catalog> {
        self.catalogs.iter().filter(move |catalog| catalog.family == family)
    }

    /// `None` if the catalog's packages are not known: one that is starting lists none.
    pub fn packages_of(&self, namespace: &str, catalog: &str) -> Option<&HashMap<String, Arc<Package>>> {
        self.packages.get(&(namespace.to_owned(), catalog.to_owned()))
    }
}
