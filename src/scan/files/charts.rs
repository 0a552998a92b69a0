//! The results for a Helm chart: that it was not rendered, and what it fetches when it is.

use std::path::Path;

use super::fetches;
use super::unrendered::{Recipe, argument, not_rendered, whole_file};
use crate::checkout::input::CHART_FILE;
use crate::checkout::input::shown;
use crate::engine::model::finding::{Finding, RefType};
use crate::engine::resolve::Snapshot;
use crate::scan::report::{Entry, Row};
use crate::syntax::document::Node;

/// For a Chart.yaml.
pub fn entries(snapshot: &Snapshot, chart: &Recipe<'_>) -> Vec<Entry> {
    // A library deploys nothing, and Helm refuses to render one.
    let is_library = chart.document.root["type"].text() == "library";
    let itself = (!is_library).then(|| Entry::from(chart.row(unrendered(chart.folder))));
    itself.into_iter().chain(requirements(snapshot, chart).unwrap_or_default()).collect()
}

/// `None` if the file lists no dependencies.
pub fn requirements(snapshot: &Snapshot, chart: &Recipe<'_>) -> Option<Vec<Entry>> {
    let dependencies = chart.root().get("dependencies");
    match dependencies.node {
        Node::Null => return None,
        Node::List(_) => {}
        _ => {
            let remark = "dependencies is no list; start each entry with a dash";
            return Some(vec![chart.error_at(&dependencies.pointer, remark)]);
        }
    }
    let fetched = dependencies.items().filter_map(|dependency| {
        let repository = dependency.get("repository");
        let version = dependency.node["version"].scalar();
        let url = repository.text().trim();
        let is_local = url.is_empty() || ["file://", "@", "alias:"].iter().any(|prefix| url.starts_with(prefix));
        let name = dependency.node["name"].text();
        (!is_local).then(|| fetches::chart(snapshot, &repository.pointer, repository.text(), name, &version))
    });
    let rows = fetched.map(|finding| Entry::from(chart.row(fetches::not_followed(finding))));
    Some(rows.collect())
}

pub fn packed(file: &Path) -> Row {
    whole_file(file, "Chart", unrendered(file))
}

/// For a template that was given without the Chart.yaml of its chart.
pub fn around(template: &Path, chart: &Path) -> Row {
    whole_file(template, "File", unrendered(shown(chart)))
}

pub fn unrendered(chart: &Path) -> Finding {
    // A subchart gets its values from the chart whose `charts` folder holds it.
    let is_subchart = |chart: &Path| {
        chart.parent().is_some_and(|folder| folder.ends_with("charts") && folder.with_file_name(CHART_FILE).is_file())
    };
    let outermost = chart.ancestors().step_by(2).find(|chart| !is_subchart(chart)).unwrap_or(chart);
    let [chart, outermost] = [chart, outermost].map(|path| if path == Path::new("") { Path::new(".") } else { path });
    let message = format!(
        "what this chart deploys was not looked at; give --render, or run `helm template {} | mirrorgate check -`, with your values",
        argument(outermost)
    );
    not_rendered("", RefType::Chart, &chart.display().to_string(), message)
}
