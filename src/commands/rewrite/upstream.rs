//! Names what is deployed from someone else's files. Its images stand there, where `rewrite` cannot edit them.

use std::collections::HashSet;

use super::edited_file::EditedFile;
use crate::engine::model::finding::{Needs, RefType};
use crate::engine::model::object::group_of;
use crate::syntax::document::Field;
use crate::syntax::document::text::redact;

const ADVICE: &str = "its own images and catalogs are left to the webhook; `check --render` lists them";

/// The charts and bases that have been named so far.
#[derive(Default)]
pub struct Upstream {
    named: HashSet<String>,
    /// One for each chart or base, at the first place that names it.
    pub remarks: Vec<String>,
}

/// The line that names a chart or a base, and what a remark calls that.
pub type UpstreamName = (usize, String);

impl Upstream {
    pub fn notice(&mut self, file: &str, mut names: Vec<UpstreamName>) {
        names.sort_by_key(|(line, _)| *line);
        for (line, what) in names {
            let remark = format!("{file}:{line}: {what} is someone else's, so {ADVICE}");
            if self.named.insert(what) {
                self.remarks.push(remark);
            }
        }
    }
}

pub fn names_in(file: &EditedFile<'_>) -> Vec<UpstreamName> {
    [in_results(file), in_fields(file)].concat()
}

fn chart(name: &str) -> String {
    format!("the chart {}", redact(name))
}

fn in_results(file: &EditedFile<'_>) -> Vec<UpstreamName> {
    let named = file.references.iter().filter_map(|reference| {
        let finding = &reference.finding;
        let what = match &finding.needs {
            Needs::Chart { name, .. } if !name.is_empty() => chart(name),
            Needs::Chart { .. } if finding.kind == RefType::Chart => chart(&finding.from),
            _ if file.bases.contains(&finding.path) => format!("the base in {}", finding.without_credentials()),
            _ => return None,
        };
        Some((reference.line, what))
    });
    named.collect()
}

/// A HelmRelease and a pattern name a chart without its repository, so it has no result.
fn in_fields(file: &EditedFile<'_>) -> Vec<UpstreamName> {
    let mut found = Vec::new();
    for document in &file.documents {
        let root = Field::root(&document.root);
        let applications = root.at("/clusterGroup/applications");
        let mut names: Vec<Field<'_>> = applications
            .entries()
            .map(|(_, entry)| entry)
            .chain(applications.items())
            .map(|entry| entry.get("chart"))
            .collect();
        if (group_of(root.node), root.node["kind"].text()) == ("helm.toolkit.fluxcd.io", "HelmRelease") {
            let is_published = root.at("/spec/chart/spec/sourceRef/kind").text() == "HelmRepository";
            names.push(root.at(if is_published { "/spec/chart/spec/chart" } else { "/spec/chartRef/name" }));
        }
        let names = names.iter().filter(|name| !name.text().is_empty());
        found.extend(names.map(|name| (document.line_of(&name.pointer), chart(name.text()))));
        let charts = root.at("/main/multiSourceConfig");
        if charts.node.is_map() {
            found.push((document.line_of(&charts.pointer), chart("clustergroup")));
        }
    }
    found
}
