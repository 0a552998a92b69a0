//! Whether an installed operator upgrades by itself once its Subscription names another catalog.
//!
//! OLM upgrades if the catalog has an edge from the installed version, and no Subscription in the namespace is
//! Manual. PackageManifests show only some of the edges.

use semver::Version;
use serde::Serialize;

use crate::engine::facts::{Channel, Facts, Package};
use crate::syntax::document::Node;

/// Whether an operator upgrades by itself after a move.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Upgrade {
    Will,
    May,
    NeedsApproval,
    No,
}

/// That answer, with its reason.
#[derive(Debug, Clone, PartialEq)]
pub struct Forecast {
    pub upgrade: Upgrade,
    pub reason: String,
}

/// What is known of the Subscriptions in the operator's namespace, its own included.
#[derive(Debug, Clone, Copy)]
pub enum Approvals<'a> {
    AllAutomatic,
    /// The name of one that is Manual.
    Manual(&'a str),
    Unknown,
}

/// The operator that a Subscription has installed.
#[derive(Debug, Clone, Copy)]
pub struct Installed<'a> {
    pub package: &'a str,
    /// Empty if the Subscription names none.
    pub channel: &'a str,
    pub csv: &'a str,
}

/// Empty until OLM has installed one.
pub fn installed_csv<'n>(subscription: &'n Node<'_>) -> &'n str {
    subscription["status"]["installedCSV"].text()
}

pub fn is_manual(subscription: &Node<'_>) -> bool {
    subscription["spec"]["installPlanApproval"].text() == "Manual"
}

/// `catalog` is the namespace and name of the new one.
pub fn forecast(facts: &Facts, catalog: (&str, &str), installed: Installed<'_>, approvals: Approvals<'_>) -> Forecast {
    let package = facts.packages_of(catalog.0, catalog.1).and_then(|packages| packages.get(installed.package));
    let channel = package.and_then(|package| channel_of(package, installed.channel));
    // With no channel named, OLM looks for an edge in every one.
    let is_only_channel = !installed.channel.is_empty() || package.is_some_and(|package| package.channels.len() == 1);
    let is_newest = is_only_channel && channel.is_some_and(|channel| channel.head == installed.csv);
    let successor = channel.filter(|channel| has_edge_from(channel, installed.csv)).map(|channel| &channel.head);
    let (upgrade, reason) = match (approvals, successor) {
        _ if is_newest => (Upgrade::No, "stays, since it is the head of its channel".into()),
        (Approvals::Manual(name), _) => {
            (Upgrade::NeedsApproval, format!("upgrades only with approval, since the Subscription {name} is Manual"))
        }
        (Approvals::AllAutomatic, Some(head)) => (Upgrade::Will, format!("will upgrade by itself, towards {head}")),
        (Approvals::Unknown, Some(head)) => {
            (Upgrade::May, format!("may upgrade by itself, towards {head}, unless a Subscription beside it is Manual"))
        }
        (_, None) => (Upgrade::May, "may upgrade by itself, if the new catalog has an edge from that version".into()),
    };
    Forecast { upgrade, reason: format!("{} {reason}", installed.csv) }
}

fn channel_of<'p>(package: &'p Package, name: &str) -> Option<&'p Channel> {
    let name = if name.is_empty() { &package.default_channel } else { name };
    package.channels.iter().find(|channel| channel.name == name)
}

/// Every entry of a channel but its head is replaced or skipped by another.
fn has_edge_from(channel: &Channel, csv: &str) -> bool {
    let is_skipped = || version_in(csv).is_some_and(|version| is_in_range(&version, &channel.skip_range));
    channel.head != csv && (channel.versions.iter().any(|entry| entry == csv) || is_skipped())
}

/// By convention, a ClusterServiceVersion is named `package.v1.2.3`.
fn version_in(csv: &str) -> Option<Version> {
    Version::parse(csv.split_once('.')?.1.trim_start_matches('v')).ok()
}

/// Reads comparisons such as `>=1.0.0 <2.0.0`. Unlike Cargo's ranges, OLM's do not set pre-releases apart.
/// Any other spelling counts as not known to hold.
fn is_in_range(version: &Version, range: &str) -> bool {
    let holds = |comparison: &str| {
        let bound = comparison.trim_start_matches(['<', '>', '=']);
        let operator = &comparison[..comparison.len() - bound.len()];
        Version::parse(bound).is_ok_and(|bound| match (operator, version.cmp_precedence(&bound)) {
            (">=", order) => order.is_ge(),
            ("<=", order) => order.is_le(),
            (">", order) => order.is_gt(),
            ("<", order) => order.is_lt(),
            (_, order) => order.is_eq(),
        })
    };
    range.split("||").any(|all| !all.trim().is_empty() && all.split_whitespace().all(holds))
}

#[test]
fn a_skip_range_holds_only_where_it_is_understood() {
    for (csv, range, expected) in [
        ("a.v1.5.0", ">=1.0.0 <2.0.0", true),
        ("a.v2.0.0", ">=1.0.0 <2.0.0", false),
        ("a.4.21.0-202601", ">=4.20.0-0 <4.22.0", true),
        ("a.v0.1.0", ">1.0.0 || <=0.1.0", true),
        ("a.v1.5.0", ">=1.0.x <2.0.0", false),
        ("a.v1.5.0", "", false),
    ] {
        assert_eq!(is_in_range(&version_in(csv).unwrap(), range), expected, "{csv} in {range}");
    }
}
