//! patterns-operator. It stalls if what it writes is changed, so its inputs are fixed instead.

use crate::engine::decide::subject::Subject;
use crate::engine::decide::values::{Values, ValuesOwner, each_parameter};
use crate::engine::facts::{Family, MARKETPLACE};
use crate::engine::model::codes::Code;
use crate::engine::model::decision::Decision;
use crate::engine::model::finding::{Finding, Needs, RefType, WantedPackage};
use crate::engine::model::outcome::Outcome;
use crate::engine::resolve::Snapshot;
use crate::engine::resolve::catalogs::{self, CatalogUse};
use crate::engine::resolve::repositories::{self, Content};
use crate::syntax::document::{Edit, Field, Node, OverBudget};

pub const CONFIG_MAP: &str = "patterns-operator-config";
pub const GITOPS_PACKAGE: &str = "openshift-gitops-operator";
/// Built into patterns-operator 0.0.80. It never uses the package's default channel.
pub const GITOPS_CHANNEL: &str = "gitops-1.21";
/// The versions that it takes of its two charts, unless it is told others.
pub const CLUSTER_GROUP_VERSION: &str = "0.9.*";
pub const GITEA_VERSION: &str = "0.0.*";
pub const CHANNEL_KEY: &str = "gitops.channel";
pub const DEFAULT_CHARTS: &str = "https://charts.validatedpatterns.io/";
pub const CATALOG_KEY: &str = "gitops.catalogSource";
pub const NAMESPACE_KEY: &str = "gitops.sourceNamespace";
pub const DEFAULT_CATALOG: &str = "redhat-operators";
/// The keys that are rewritten even where they are left out, each with the pointer of its map.
pub const DEFAULTED_KEYS: [(&str, &str); 3] =
    [("/spec/multiSourceConfig", "helmRepoUrl"), ("/data", CATALOG_KEY), ("/data", "gitea.helmRepoUrl")];

/// Whether the operator takes this value for one of `DEFAULTED_KEYS` that is left out.
pub fn is_default(value: &str) -> bool {
    [DEFAULT_CHARTS, DEFAULT_CATALOG].contains(&value)
}

pub fn decide(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let spec = subject.object.get("spec");
    share_token(&spec.get("gitSpec"), decision);
    let multi_source = spec.get("multiSourceConfig");
    if spec.node.is_map() && multi_source.node["enabled"] != Node::Bool(false) {
        let version = or_default(multi_source.node, "clusterGroupChartVersion", CLUSTER_GROUP_VERSION);
        let entry = decide_charts(snapshot, &multi_source, "helmRepoUrl", ("clustergroup", version), decision)?;
        decision.edit(Edit::set_keys(&multi_source, entry.into_iter().collect()))?;
    }
    let mut values = Values::new(snapshot, ValuesOwner::of_object(subject), "", true);
    values.notice(&|visit| each_parameter(&spec.get("extraParameters"), visit), &mut decision.budget)?;
    if let Some(stored) = subject.stored {
        each_parameter(&Field::root(stored).at("/spec/extraParameters"), &mut |name, field| {
            values.remember(name, &field, &mut decision.budget)
        })?;
    }
    each_parameter(&spec.get("extraParameters"), &mut |name, field| values.decide(name, field, decision))
}

/// Both URLs have the one `tokenSecret`. So it is replaced once, and only if the new Secret suits both.
fn share_token(git: &Field<'_>, decision: &mut Decision) {
    let token = git.get("tokenSecret").pointer;
    let urls = ["targetRepo", "originRepo"].map(|key| git.get(key).pointer);
    let is_url = |pointer: &str| urls.iter().any(|url| url == pointer);
    let exchanges = Vec::from_iter(decision.edits.iter().filter(|edit| edit.pointer == token).cloned());
    let Some(first) = exchanges.first() else { return };
    let is_suited = |url: &Finding| {
        url.verdict.outcome() == Outcome::Unchanged
            || exchanges.iter().any(|edit| edit.group() == url.path && edit.value == first.value)
    };
    if decision.findings.iter().filter(|finding| is_url(&finding.path)).all(is_suited) {
        return decision.edits.retain(|edit| edit.pointer != token || edit == first);
    }
    decision.edits.retain(|edit| !is_url(edit.group()));
    let message = "its tokenSecret serves both targetRepo and originRepo; map both to one mirror, or remove one";
    decision.revise(|verdict, path, _| match verdict.rewrite() {
        Some(_) if is_url(path) => verdict.left_alone(Code::CredentialsLeft).with_message(message.into()),
        _ => verdict,
    });
}

pub fn decide_config(snapshot: &Snapshot, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    let data = subject.object.get("data");
    let setting = |key: &str, default: &'static str| or_default(data.node, key, default);
    let channel = data.node[CHANNEL_KEY].as_str().unwrap_or(GITOPS_CHANNEL).into();
    let wanted = WantedPackage { package: GITOPS_PACKAGE.into(), channel, ..WantedPackage::default() };
    let (namespace, name) = catalog_of(data.node);
    let asked = CatalogUse {
        family: Family::CatalogSource,
        namespace,
        name,
        stored: subject.stored.map(|stored| catalog_of(&stored["data"])),
        wanted: Some(&wanted),
        asker: subject.known_namespace(),
        upgrade: subject.upgrade,
        occasion: subject.occasion(true),
    };
    decision.budget.spend(asked.cost(snapshot))?;
    let verdict = catalogs::decide(snapshot, asked);
    let mut entries: Vec<(&str, String)> =
        verdict.rewrite().map(|to| (CATALOG_KEY, to.to_owned())).into_iter().collect();
    entries
        .extend(verdict.new_catalog_namespace().filter(|new| *new != namespace).map(|new| (NAMESPACE_KEY, new.into())));
    let finding = Finding::new(data.get(CATALOG_KEY).pointer, RefType::Catalog, name, verdict);
    decision.report(Finding { needs: Needs::Package(Box::new(wanted)), ..finding })?;
    let chart = (setting("gitea.chartName", "gitea"), setting("gitea.chartVersion", GITEA_VERSION));
    entries.extend(decide_charts(snapshot, &data, "gitea.helmRepoUrl", chart, decision)?);
    let with_its_catalog = |edit: Edit| match edit.split().1.as_str() {
        NAMESPACE_KEY => edit.grouped_with(&data.get(CATALOG_KEY).pointer),
        _ => edit,
    };
    decision.edit(Edit::set_keys(&data, entries).into_iter().map(with_its_catalog))
}

fn or_default<'n>(map: &'n Node<'_>, key: &str, default: &'n str) -> &'n str {
    map[key].as_str().filter(|value| !value.is_empty()).unwrap_or(default)
}

/// Namespace and name.
fn catalog_of<'n>(data: &'n Node<'_>) -> (&'n str, &'n str) {
    (or_default(data, NAMESPACE_KEY, MARKETPLACE), or_default(data, CATALOG_KEY, DEFAULT_CATALOG))
}

/// Decides a chart repository whose absence means the public one, and returns the entry to set.
fn decide_charts<'k>(
    snapshot: &Snapshot,
    map: &Field<'_>,
    key: &'k str,
    (chart, version): (&str, &str),
    decision: &mut Decision,
) -> Result<Option<(&'k str, String)>, OverBudget> {
    let url = or_default(map.node, key, DEFAULT_CHARTS);
    let verdict = repositories::decide(snapshot, url, Content::Chart(chart));
    let entry = verdict.rewrite().map(|to| (key, to.to_owned()));
    let finding = Finding::new(map.get(key).pointer, RefType::Chart, url, verdict);
    decision.report(Finding { needs: Needs::chart(chart, version), ..finding })?;
    Ok(entry)
}
