//! From an object to its record.

use super::catalog::{Catalog, Family, MARKETPLACE};
use super::project::Project;
use super::read_mirror_set::read_mirror_set;
use super::record::{Channel, Hub, ImageConfig, NamespaceLabels, Package, Record};
use super::signatures::SignaturePolicy;
use super::source::FactSource;
use super::verifiers::Verification;
use crate::engine::model::mode::{MODE_LABEL, Mode, RUN_LEVEL_LABEL};
use crate::engine::model::object::{annotation, label, name_of, namespace_of, qualified};
use crate::engine::model::version::Version;
use crate::syntax::document::Node;
use crate::syntax::document::text::{redact, shortened};
use crate::syntax::reference::location::{canonical, is_placeholder};

/// Longer than any image reference, and than any state of a catalog.
const MAX_TEXT_BYTES: usize = 600;
pub const MANAGED_BY: &str = "operatorframework.io/managed-by";

pub fn is_marketplace_owned(object: &Node<'_>) -> bool {
    annotation(object, MANAGED_BY) == Some("marketplace-operator")
}

impl Record {
    /// `None` if the object says nothing of use. What had to be skipped is added to `warnings`.
    pub fn read(source: FactSource, object: &Node<'_>, warnings: &mut Vec<String>) -> Option<Record> {
        let record = Record::read_whole(source, object, warnings)?;
        Some(if record.is_too_large(namespace_of(object)) {
            Record::left_out(source, object, warnings)
        } else {
            record
        })
    }

    pub fn left_out(source: FactSource, object: &Node<'_>, warnings: &mut Vec<String>) -> Record {
        let kind = source.resource().kind;
        let namespace = namespace_of(object);
        let name = qualified(namespace, name_of(object));
        warnings.push(format!("{kind} {name}: left out, since it is too large to keep; split it or delete it"));
        Record::LeftOut { source, namespace: namespace.into() }
    }

    fn read_whole(source: FactSource, object: &Node<'_>, warnings: &mut Vec<String>) -> Option<Record> {
        let name = name_of(object);
        let namespace = namespace_of(object);
        let spec = &object["spec"];
        let mut skip = |value: &str, cause: &str| {
            let value = if value.len() > MAX_TEXT_BYTES { "a long text".into() } else { redact(value) };
            warnings.push(format!("{} {name}: skipped {value:?}, which {cause}", source.resource().kind));
        };
        let strings = |list: &Node<'_>| list.strings().map(str::to_owned).collect();
        Some(match source {
            FactSource::CatalogSources | FactSource::ClusterCatalogs => {
                let catalog = read_catalog(source, object);
                if catalog.image.len() > MAX_TEXT_BYTES {
                    return Some(Record::left_out(source, object, warnings));
                }
                if is_placeholder(&catalog.image) {
                    skip(&catalog.image, "is a placeholder; write the real registry");
                    return None;
                }
                Record::Catalog(catalog)
            }
            FactSource::OperatorHub => Record::Hub(Hub {
                disable_all: spec["disableAllDefaultSources"].is_true(),
                disabled: (spec["sources"].items().iter())
                    .map(|entry| (entry["name"].text().to_owned(), entry["disabled"].is_true()))
                    .collect(),
            }),
            FactSource::ClusterVersion => {
                let completed =
                    object["status"]["history"].items().iter().find(|step| step["state"].text() == "Completed");
                // A cluster that is still installing has completed nothing.
                let release = completed.unwrap_or(&object["status"]["desired"]);
                Record::Version(Version::parse(release["version"].text())?)
            }
            FactSource::DigestMirrorSets => read_mirror_set(spec, "imageDigestMirrors", true, skip),
            FactSource::TagMirrorSets => read_mirror_set(spec, "imageTagMirrors", false, skip),
            FactSource::ContentSourcePolicies => read_mirror_set(spec, "repositoryDigestMirrors", true, skip),
            FactSource::Namespaces => {
                if let Some(mode) =
                    label(object, MODE_LABEL).filter(|mode| !matches!(*mode, "enforce" | "audit" | "off"))
                {
                    skip(mode, "is no value of mirrorgate.io/mode; write enforce, audit or off");
                }
                let labels = NamespaceLabels {
                    mode: label(object, MODE_LABEL).and_then(Mode::parse),
                    is_off: label(object, MODE_LABEL) == Some("off"),
                    is_early_run_level: matches!(label(object, RUN_LEVEL_LABEL), Some("0" | "1")),
                };
                return (labels != NamespaceLabels::default()).then(|| Record::Namespace(name.into(), labels));
            }
            FactSource::ClusterImagePolicies | FactSource::ImagePolicies => Record::SignaturePolicy {
                namespace: if source == FactSource::ImagePolicies { namespace.into() } else { String::new() },
                scopes: strings(&spec["scopes"]),
                policy: SignaturePolicy::read(format!("{} {name}", source.resource().kind), spec).into(),
            },
            FactSource::KyvernoClusterPolicies
            | FactSource::KyvernoPolicies
            | FactSource::ImageValidatingPolicies
            | FactSource::SigstorePolicies
            | FactSource::VerificationPolicies => {
                let title = format!("{} {name} ({})", source.resource().kind, source.resource().group);
                let all =
                    Vec::from_iter(Verification::read_all(source, &title, spec, skip).into_iter().map(Into::into));
                let namespace = if source.is_namespaced() { namespace.into() } else { String::new() };
                return (!all.is_empty()).then_some(Record::Verifications { source, namespace, all });
            }
            FactSource::ImageConfig if name == "cluster" => Record::ImageConfig(read_image_config(object)),
            FactSource::ImageConfig => return None,
            FactSource::AppProjects => Record::Project(Project::read(namespace, name, spec).into()),
            FactSource::Patterns if !is_for_patterns_operator(namespace) => return None,
            FactSource::Patterns => {
                // `variant` is the newer name, and wins.
                let variant = spec["variant"].as_str().filter(|variant| !variant.is_empty());
                let cluster_group = variant.unwrap_or(spec["clusterGroupName"].text()).into();
                Record::Pattern { name: name.into(), cluster_group }
            }
            FactSource::PackageManifests => Record::Package(read_package(object).into()),
        })
    }
}

/// A Pattern changes the answers for other namespaces, so it counts only where no tenant can create one.
pub fn is_for_patterns_operator(namespace: &str) -> bool {
    namespace.is_empty() || namespace == "patterns-operator" || namespace.starts_with("openshift-")
}

fn read_catalog(source: FactSource, object: &Node<'_>) -> Catalog {
    let spec = &object["spec"];
    let status = &object["status"];
    let mut catalog = if source == FactSource::CatalogSources {
        let namespace = Some(namespace_of(object)).filter(|namespace| !namespace.is_empty());
        let namespace = namespace.unwrap_or(MARKETPLACE);
        let mut catalog = Catalog::new(Family::CatalogSource, namespace, name_of(object), spec["image"].text());
        catalog.state = status["connectionState"]["lastObservedState"]
            .as_str()
            .map(|state| shortened(state, MAX_TEXT_BYTES).into());
        catalog.is_marketplace_owned = is_marketplace_owned(object);
        catalog.is_stock |= catalog.is_marketplace_owned;
        catalog.is_hosted = spec["address"].text().strip_suffix(":50051") == Some(name_of(object));
        catalog
    } else {
        let mut catalog =
            Catalog::new(Family::ClusterCatalog, "", name_of(object), spec.at("/source/image/ref").text());
        let serving = status["conditions"].items().iter().find(|condition| condition["type"].text() == "Serving");
        catalog.state =
            serving.map(|serving| if serving["status"].text() == "True" { "READY" } else { "not serving" }.into());
        catalog.is_available = spec["availabilityMode"].text() != "Unavailable";
        catalog
    };
    catalog.priority = spec["priority"].as_i64().unwrap_or_default();
    catalog
}

fn read_image_config(object: &Node<'_>) -> ImageConfig {
    let spec = &object["spec"];
    let status = &object["status"];
    let routes = [spec, status].into_iter().flat_map(|part| part["externalRegistryHostnames"].strings());
    let hosts = routes.chain(status["internalRegistryHostname"].as_str());
    let search_registries = spec["registrySources"]["containerRuntimeSearchRegistries"].strings();
    let blocked = spec["registrySources"]["blockedRegistries"].strings();
    ImageConfig {
        search_registries: search_registries.map(str::to_owned).collect(),
        blocked: blocked.map(|entry| canonical(entry).into_owned()).collect(),
        internal_hosts: hosts.map(|host| canonical(host).into_owned()).collect(),
    }
}

fn read_package(object: &Node<'_>) -> Package {
    let status = &object["status"];
    let from = |field: &str, label_key: &str| status[field].as_str().or(label(object, label_key)).unwrap_or_default();
    let channels = status["channels"].items().iter().map(|channel| {
        let names = channel["entries"].items().iter().map(|entry| &entry["name"]).chain([&channel["currentCSV"]]);
        Channel {
            name: channel["name"].text().into(),
            versions: names.filter_map(Node::as_str).map(str::to_owned).collect(),
            head: channel["currentCSV"].text().into(),
            skip_range: channel["currentCSVDesc"]["annotations"]["olm.skipRange"].text().into(),
        }
    });
    Package {
        catalog: (from("catalogSourceNamespace", "catalog-namespace").into(), from("catalogSource", "catalog").into()),
        name: status["packageName"].as_str().unwrap_or(name_of(object)).into(),
        default_channel: status["defaultChannel"].text().into(),
        channels: channels.collect(),
    }
}
