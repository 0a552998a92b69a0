//! What a result needs of an image set.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

pub use super::originals::original_of;
use super::release_demand::ReleaseDemand;
use crate::checkout::render::ChartName;
use crate::engine::facts::{DefaultCatalog, FactSource, Family, identify};
use crate::engine::model::artifact::Artifact;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::{Finding, Needs, RefType, WantedPackage};
use crate::engine::model::outcome::Outcome;
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::report::Row;
use crate::syntax::reference::image::{ImageRef, is_unresolved};
use crate::syntax::reference::location::{canonical, is_under};
use crate::syntax::reference::repo_url::{Form, RepoUrl};
use crate::syntax::reference::wanted_version::WantedVersion;

/// What has to be mirrored for one result.
#[derive(Debug, Clone)]
pub enum Demand {
    Image(ImageDemand),
    /// One from an HTTP repository.
    Chart(Box<ChartDemand>),
    Package(Box<PackageDemand>),
    Release(ReleaseDemand),
    /// The result does not tell.
    Unknown,
}

/// An image, or a chart in a registry.
#[derive(Debug, Clone)]
pub struct ImageDemand {
    /// Its name outside, with its host and without a version. `None` if only that on the mirror is known.
    pub source: Option<String>,
    pub is_source_inferred: bool,
    /// Its whole name on the mirror; empty if no mirror is known.
    pub target: String,
    /// Below the root.
    pub path: String,
    /// `:tag` or `@digest`. Never both, since oc-mirror would put the digest in the place of that tag.
    pub suffix: String,
    /// Set instead of `suffix` for a version range.
    pub unpinned: Option<Box<ChartName>>,
    /// A mirror set says where it is.
    pub follows_set: bool,
    /// A rule sends it to another registry or root.
    pub is_beside_root: bool,
}

/// A chart from an HTTP repository.
#[derive(Debug, Clone)]
pub struct ChartDemand {
    pub chart: ChartName,
    /// Where it is looked for, if it is mapped to a registry.
    pub in_registry: Option<ImageDemand>,
}

/// An operator package from one catalog.
#[derive(Debug, Clone)]
pub struct PackageDemand {
    pub catalog: CatalogDemand,
    pub wanted: WantedPackage,
}

/// All that is known of the catalog that an object uses.
#[derive(Debug, Clone, Default)]
pub struct CatalogDemand {
    /// Its name in the cluster.
    pub name: String,
    /// Any mirror of `default` will do, since the webhook finds it.
    pub is_discovered: bool,
    pub default: Option<&'static DefaultCatalog>,
    pub version: Option<Version>,
    /// From a CatalogSource among the manifests.
    pub source: Option<String>,
    /// Empty if it is not known.
    pub mirrored_image: String,
    /// Whichever has the package will do.
    pub is_any: bool,
}

impl ImageDemand {
    pub fn range(&self) -> Option<&WantedVersion> {
        self.unpinned.as_ref().map(|chart| &chart.version)
    }
}

/// One for each row; `None` if it needs nothing that an image set could hold.
pub fn demands_of(snapshot: &Snapshot, rows: &[Row]) -> Vec<Option<Demand>> {
    // OLM writes a template over the image at once.
    let templated: HashSet<_> =
        rows.iter().filter(|row| is_catalog_template(row)).map(|row| Arc::as_ptr(&row.origin)).collect();
    let is_overwritten =
        |row: &Row| defines_catalog(row) && !is_catalog_template(row) && templated.contains(&Arc::as_ptr(&row.origin));
    let own_catalogs = rows.iter().filter(|row| defines_catalog(row) && !is_overwritten(row));
    let own_catalogs = own_catalogs.filter_map(|row| Some((&*row.origin.name, Artifact::needed_by(&row.finding)?)));
    let reader = DemandReader { snapshot, own_catalogs: own_catalogs.collect() };
    let mut demands: Vec<Option<Demand>> =
        rows.iter().map(|row| reader.demand(row).filter(|_| !is_overwritten(row))).collect();
    doubt_untagged_values(rows, &mut demands);
    demands
}

/// The charts of which a demand alone does not say enough.
pub fn charts_among<'d>(demands: impl Iterator<Item = &'d Demand>) -> Vec<ChartName> {
    let charts = demands.filter_map(|demand| match demand {
        Demand::Image(image) => image.unpinned.as_deref().cloned().filter(|_| image.source.is_some()),
        Demand::Chart(demand) => Some(demand.chart.clone()),
        _ => None,
    });
    BTreeSet::from_iter(charts).into_iter().collect()
}

fn defines_catalog(row: &Row) -> bool {
    let kinds = [FactSource::CatalogSources, FactSource::ClusterCatalogs].map(|source| source.resource().kind);
    row.finding.kind == RefType::Image && kinds.contains(&&*row.origin.kind)
}

fn is_catalog_template(row: &Row) -> bool {
    defines_catalog(row) && row.finding.path.ends_with("/olm.catalogImageTemplate")
}

/// A chart adds its own tag to a value that has none. If a result shows which, `latest` is not asked for.
fn doubt_untagged_values(rows: &[Row], demands: &mut [Option<Demand>]) {
    let image_in = |demand: &Option<Demand>| match demand {
        Some(Demand::Image(image)) => Some((image.path.clone(), image.suffix == ":latest")),
        _ => None,
    };
    if !rows.iter().any(|row| row.finding.is_helm_value) {
        return;
    }
    let tagged: HashSet<_> = demands.iter().filter_map(image_in).filter(|(_, is_latest)| !is_latest).collect();
    for (Row { finding, .. }, demand) in rows.iter().zip(demands) {
        let is_untagged =
            finding.needs == Needs::Reference && ImageRef::parse(&finding.from).is_ok_and(|it| it.suffix.is_empty());
        if finding.is_helm_value
            && is_untagged
            && image_in(demand).is_some_and(|(path, _)| tagged.contains(&(path, false)))
        {
            *demand = Some(Demand::Unknown);
        }
    }
}

struct DemandReader<'r> {
    snapshot: &'r Snapshot,
    /// The image of each catalog that the manifests define, by its name.
    own_catalogs: HashMap<&'r str, Artifact>,
}

impl DemandReader<'_> {
    fn demand(&self, row: &Row) -> Option<Demand> {
        let original = original_of(self.snapshot, row);
        let is_inferred = original.as_ref().is_some_and(|original| original.is_inferred);
        let finding = original.as_ref().map_or(&row.finding, |original| &original.finding);
        let form = || RepoUrl::parse(finding.without_credentials()).map(|url| url.form);
        let is_outside = finding.verdict.outcome() != Outcome::Unchanged;
        match &finding.needs {
            _ if finding.verdict.is_at_private_address => None,
            Needs::Package(wanted) => self.package(finding, wanted),
            Needs::Chart { name, .. } if is_unresolved(name) => None,
            Needs::Chart { name, .. } if form() == Some(Form::Remote) => is_outside.then(|| {
                let in_registry = Artifact::needed_by(finding).and_then(|artifact| self.image(finding, &artifact));
                let demand =
                    chart_name(finding).filter(|_| !name.is_empty()).map(|chart| ChartDemand { chart, in_registry });
                demand.map_or(Demand::Unknown, |demand| Demand::Chart(Box::new(demand)))
            }),
            // Such as `user@host:path`, from which oc-mirror fetches no chart.
            Needs::Chart { .. } if form().is_none() => is_outside.then_some(Demand::Unknown),
            Needs::Unknown => (finding.verdict.code() != Code::Reachable).then_some(Demand::Unknown),
            _ if finding.verdict.code().hides_the_name() => Some(Demand::Unknown),
            _ => {
                let artifact = Artifact::needed_by(finding)?;
                if let Some(release) = ReleaseDemand::of(self.snapshot, &artifact) {
                    return Some(Demand::Release(release));
                }
                let image = self.image(finding, &artifact);
                Some(image.map_or(Demand::Unknown, |image| {
                    Demand::Image(ImageDemand { is_source_inferred: is_inferred, ..image })
                }))
            }
        }
    }

    /// `None` for one that is on a mirror other than the root.
    fn image(&self, finding: &Finding, artifact: &Artifact) -> Option<ImageDemand> {
        let [source, target] = [&artifact.source, &artifact.target].map(|name| ImageRef::parse(name.as_deref()?).ok());
        // A name on an earlier mirror is none that oc-mirror could fetch.
        let source = source.filter(|source| self.snapshot.config.moved(&source.name).is_none());
        let image = source.as_ref().or(target.as_ref())?;
        let root = self.snapshot.config.root().map(canonical);
        let below_root = target.as_ref().zip(root.as_ref()).and_then(|(target, root)| {
            let name = canonical(&target.name);
            name.get(root.len() + 1..).filter(|_| is_under(&name, root)).map(str::to_owned)
        });
        let follows_set = matches!(finding.verdict.code(), Code::ImageMirrorSet | Code::NodeRedirects)
            || !finding.verdict.node_pulls.is_empty();
        let unpinned = artifact.range.as_ref().and(chart_name(finding)).map(Box::new);
        Some(ImageDemand {
            is_beside_root: below_root.is_none() && root.is_some() && finding.verdict.code() == Code::ImageRule,
            path: below_root.or(source.as_ref().map(|source| source.path().into()))?,
            source: source.as_ref().map(|source| source.name.to_string()),
            is_source_inferred: false,
            target: artifact.target.clone().unwrap_or_default(),
            suffix: if unpinned.is_some() { String::new() } else { image.versioned_name()[image.name.len()..].into() },
            unpinned,
            follows_set,
        })
    }

    fn package(&self, finding: &Finding, wanted: &WantedPackage) -> Option<Demand> {
        let code = finding.verdict.code();
        let written = finding.without_credentials();
        if matches!(code, Code::Exempt | Code::Unresolved)
            || wanted.package.is_empty()
            || is_unresolved(&wanted.package)
        {
            return None;
        }
        if wanted.is_from_any_catalog {
            let catalog = CatalogDemand { is_any: true, ..CatalogDemand::default() };
            return Some(Demand::Package(Box::new(PackageDemand { catalog, wanted: wanted.clone() })));
        }
        let name = finding.verdict.to.as_deref().unwrap_or(written);
        let known = self.snapshot.facts.catalogs.iter().find(|catalog| catalog.name == name && !catalog.is_stock);
        let own = self.own_catalogs.get(name);
        let mirrored_image = known.map(|catalog| &catalog.image).or(own.and_then(|own| own.target.as_ref()));
        let mirrored_image = mirrored_image.cloned().unwrap_or_default();
        let (served, version) = identify(name, &mirrored_image);
        let families = [Family::CatalogSource, Family::ClusterCatalog];
        let named = families.into_iter().find_map(|family| DefaultCatalog::named(family, written));
        let named = named.filter(|_| code != Code::CatalogOwn);
        let catalog = CatalogDemand {
            name: name.into(),
            is_discovered: named.is_some() && code != Code::CatalogMapped && mirrored_image.is_empty(),
            default: served.or(named),
            version: version.or(self.snapshot.facts.version),
            source: own.and_then(|own| own.source.clone()),
            mirrored_image,
            is_any: false,
        };
        Some(Demand::Package(Box::new(PackageDemand { catalog, wanted: wanted.clone() })))
    }
}

fn chart_name(finding: &Finding) -> Option<ChartName> {
    let Needs::Chart { name, version } = &finding.needs else { return None };
    let repository = finding.without_credentials().trim().into();
    Some(ChartName { repository, name: name.clone(), version: (**version).clone() })
}
