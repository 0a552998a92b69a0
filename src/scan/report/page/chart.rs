//! A bar of outcomes for each cluster, and below it one for each of its namespaces.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use super::line::{Line, OutcomeLabel, filter_link};
use crate::syntax::document::text::{counted, printable};

/// The rest of a cluster's namespaces share one bar.
const MAX_NAMESPACES: usize = 12;

/// In the order of the page's outcomes.
type Counts = Vec<usize>;

struct Bar<'b> {
    name: String,
    cluster: &'b str,
    /// Empty for all, and `None` for some that no filter can name.
    namespace: Option<&'b str>,
    is_cluster: bool,
    counts: Counts,
}

pub fn chart(outcomes: &[OutcomeLabel], lines: &[Line]) -> Markup {
    let bars = bars(outcomes, lines);
    // Clusters are compared with each other, and so are namespaces.
    let longest = |is_cluster: bool| {
        let alike = bars.iter().filter(|bar| bar.is_cluster == is_cluster);
        alike.map(|bar| bar.counts.iter().sum::<usize>()).max().unwrap_or(1)
    };
    html! {
        @if !bars.is_empty() {
            section #chart {
                h2 { "Outcomes" }
                ul.legend { @for outcome in outcomes { li { span.label.(outcome.tone) { (outcome.name) } " " (outcome.meaning) } } }
                @for bar in &bars { (drawn(bar, outcomes, longest(bar.is_cluster))) }
            }
        }
    }
}

fn drawn(bar: &Bar<'_>, outcomes: &[OutcomeLabel], longest: usize) -> Markup {
    let parts = Vec::from_iter(outcomes.iter().zip(&bar.counts).filter(|(_, count)| **count > 0));
    let link = |outcome: &str| {
        let namespace = bar.namespace?;
        Some(filter_link(&[("cluster", bar.cluster), ("namespace", namespace), ("outcome", outcome)]))
    };
    html! {
        div.bar.cluster[bar.is_cluster] {
            a href=[link("")] { (printable(&bar.name)) }
            div aria-hidden="true" {
                @for (outcome, count) in &parts {
                    a.(outcome.tone) href=[link(outcome.name)] tabindex="-1"
                        style=(format!("width: {:.2}%", 100.0 * **count as f64 / longest as f64)) {}
                }
            }
            small { @for (outcome, count) in &parts { a href=[link(outcome.name)] { (count) " " (outcome.name) } " " } }
        }
    }
}

fn bars<'l>(outcomes: &[OutcomeLabel], lines: &'l [Line]) -> Vec<Bar<'l>> {
    let mut clusters = BTreeMap::<&str, BTreeMap<&str, Counts>>::new();
    for line in lines {
        let of_cluster = clusters.entry(&line.cluster).or_default();
        let counts = of_cluster.entry(&line.namespace).or_insert_with(|| vec![0; outcomes.len()]);
        if let Some(index) = outcomes.iter().position(|outcome| *outcome == line.outcome) {
            counts[index] += line.count;
        }
    }
    let sum = |namespaces: &[(&str, Counts)]| {
        Counts::from_iter((0..outcomes.len()).map(|index| namespaces.iter().map(|(_, counts)| counts[index]).sum()))
    };
    let mut bars = Vec::new();
    for (cluster, namespaces) in clusters {
        let mut namespaces = Vec::from_iter(namespaces);
        // The worst outcome is counted first.
        namespaces.sort_by_cached_key(|(_, counts)| Reverse(counts.clone()));
        let name = if cluster.is_empty() { "all files" } else { cluster };
        bars.push(Bar { name: name.into(), cluster, namespace: Some(""), is_cluster: true, counts: sum(&namespaces) });
        let others = namespaces.split_off(namespaces.len().min(MAX_NAMESPACES));
        bars.extend(namespaces.into_iter().map(|(name, counts)| Bar {
            name: name.into(),
            cluster,
            namespace: Some(name),
            is_cluster: false,
            counts,
        }));
        if !others.is_empty() {
            bars.push(Bar {
                name: counted(others.len(), "other namespace"),
                cluster,
                namespace: None,
                is_cluster: false,
                counts: sum(&others),
            });
        }
    }
    bars
}
