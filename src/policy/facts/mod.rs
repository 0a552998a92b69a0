//! What is known of a cluster, and how surely.

mod catalog;
mod mirror_sets;
mod record;
mod source;

use std::collections::{BTreeMap, HashMap};

pub use catalog::{Catalog, DEFAULT_CATALOGS, DefaultCatalog, Family, MARKETPLACE, Version, identify};
pub use mirror_sets::{MirrorEntry, MirrorTable};
pub use record::{Hub, NamespaceLabels, Package, Record, is_marketplace_owned};
pub use source::Source;

use super::location::PrefixMap;

pub const MODE_LABEL: &str = "mirrorgate.io/mode";
pub const RUN_LEVEL_LABEL: &str = "openshift.io/run-level";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum State {
    /// Never read.
    #[default]
    Pending,
    /// The cluster does not serve this kind.
    Absent,
    Known,
    /// Read once, but no longer readable.
    Stale,
}

impl State {
    pub const ALL: [State; 4] = [State::Pending, State::Absent, State::Known, State::Stale];

    pub fn name(self) -> &'static str {
        match self {
            State::Pending => "pending",
            State::Absent => "absent",
            State::Known => "known",
            State::Stale => "stale",
        }
    }

    pub fn is_current(self) -> bool {
        matches!(self, State::Known | State::Absent)
    }
}

/// A signature policy's scopes; a namespace of "" is the whole cluster.
type SignatureScopes = HashMap<String, PrefixMap<String>>;

#[derive(Debug, Default)]
pub struct Facts {
    states: HashMap<Source, State>,
    /// By namespace, then name.
    pub catalogs: Vec<Catalog>,
    pub hub: Hub,
    pub version: Option<Version>,
    pub mirror_sets: MirrorTable,
    /// Only the namespaces whose labels matter.
    pub namespaces: HashMap<String, NamespaceLabels>,
    /// `sourceRepos` by project name, then namespace.
    pub projects: HashMap<String, BTreeMap<String, Vec<String>>>,
    /// By catalog namespace and name, then package name.
    packages: HashMap<(String, String), HashMap<String, Package>>,
    signature_scopes: SignatureScopes,
    pub has_pattern: bool,
}

impl Facts {
    pub fn new<'r>(
        states: HashMap<Source, State>,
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
                Record::Namespace(name, labels) => drop(facts.namespaces.insert(name.clone(), *labels)),
                Record::Project { namespace, name, source_repos } => {
                    facts.projects.entry(name.clone()).or_default().insert(namespace.clone(), source_repos.clone());
                }
                Record::Package(package) => {
                    let catalog = facts.packages.entry(package.catalog.clone()).or_default();
                    catalog.insert(package.name.clone(), package.clone());
                }
                Record::SignaturePolicy { namespace, name, scopes } => {
                    let known = facts.signature_scopes.entry(namespace.clone()).or_default();
                    scopes.iter().for_each(|scope| known.insert(scope, name.clone()));
                }
                Record::Pattern => facts.has_pattern = true,
            }
        }
        facts.catalogs.sort_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
        facts.mirror_sets = MirrorTable::new(&entries);
        facts.version = version.or(facts.version);
        facts
    }

    /// With no cluster and no files. A version stands for the catalogs that oc-mirror makes by default.
    pub fn assumed(version: Option<Version>) -> Facts {
        let catalogs: Vec<Record> =
            version.into_iter().flat_map(Catalog::oc_mirror_defaults).map(Record::Catalog).collect();
        let state = |source| match source {
            Source::CatalogSources | Source::ClusterCatalogs => State::Pending,
            _ => State::Absent,
        };
        Facts::new(Source::ALL.into_iter().map(|source| (source, state(source))).collect(), &catalogs, version)
    }

    pub fn state(&self, source: Source) -> State {
        self.states.get(&source).copied().unwrap_or_default()
    }

    /// The facts that decisions need and that have never been read.
    pub fn awaited(&self) -> impl Iterator<Item = Source> {
        Source::ALL.into_iter().filter(|source| source.is_required() && self.state(*source) == State::Pending)
    }

    pub fn catalog(&self, family: Family, namespace: &str, name: &str) -> Option<&Catalog> {
        self.catalogs_of(family).find(|catalog| catalog.name == name && catalog.namespace == namespace)
    }

    pub fn catalogs_of(&self, family: Family) -> impl Iterator<Item = &Catalog> {
        self.catalogs.iter().filter(move |catalog| catalog.family == family)
    }

    /// `None` if the catalog's packages are not known: one that is starting lists none.
    pub fn packages_of(&self, namespace: &str, catalog: &str) -> Option<&HashMap<String, Package>> {
        self.packages.get(&(namespace.to_owned(), catalog.to_owned()))
    }

    /// The name of a signature policy that a node applies to this image in this namespace.
    pub fn signature_policy(&self, namespace: &str, name: &str, suffix: &str) -> Option<&str> {
        if self.signature_scopes.is_empty() {
            return None;
        }
        // A scope may name one tag or digest.
        let names = [name.to_owned(), [name, suffix].concat()];
        let scopes = ["", namespace].into_iter().filter_map(|namespace| self.signature_scopes.get(namespace));
        let mut policies = scopes.flat_map(|scopes| names.iter().filter_map(|name| scopes.longest(name)));
        policies.next().map(|(policy, _)| policy.as_str())
    }
}
