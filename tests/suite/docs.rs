//! The public names in the docs are the ones in the code.

use std::fs::read_to_string;

use crate::support::*;

#[test]
fn every_finding_code_is_documented_with_its_outcome() {
    let (page, source) = (read_to_string("docs/findings.md").unwrap(), read_to_string("src/model/codes.rs").unwrap());
    let lines =
        source.split("codes! {").last().unwrap().lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let codes =
        lines.filter(|words| words.len() > 3 && words[1].starts_with('"') && words[0].starts_with(char::is_uppercase));
    let rows: Vec<String> =
        codes.map(|words| format!("| `{}` | {} |", words[1].trim_matches('"'), words[2].to_lowercase())).collect();
    assert_eq!(
        rows.len(),
        page.lines().filter(|line| line.starts_with("| `") && line.matches('|').count() == 4).count()
    );
    assert_has(page, &rows.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn every_metric_is_documented() {
    let server = Server::example(&[]);
    server.image("a");
    let metrics = server.admin("/metrics").1;
    let names: Vec<&str> =
        metrics.lines().filter_map(|line| line.strip_prefix("# TYPE mirrorgate_")?.split(' ').next()).collect();
    assert!(names.len() > 8);
    assert_has(read_to_string("docs/operations.md").unwrap(), &names);
}
