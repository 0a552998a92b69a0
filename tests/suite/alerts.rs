//! The alerts and the dashboard, under promtool.

use std::process::Command;

use crate::support::*;

const RULES: &str = "manifests/helm/mirrorgate/files/alerts.yaml";
const DASHBOARD: &str = "manifests/helm/mirrorgate/files/dashboard.json";

#[test]
#[ignore = "needs promtool; scripts/test runs it"]
fn each_alert_fires_on_its_fault_and_on_nothing_else() {
    execute(Command::new("promtool").args(["check", "rules", RULES]), b"").exits(0);
    execute(Command::new("promtool").args(["test", "rules", "tests/fixtures/alerts-test.yaml"]), b"").exits(0);
}

#[test]
#[ignore = "goes with the promtool test; scripts/test runs it"]
fn the_alerts_and_the_dashboard_use_only_metrics_that_exist() {
    let server = Server::example(&[]);
    server.image("a");
    let rules = [RULES, DASHBOARD].map(|path| std::fs::read_to_string(path).unwrap()).concat();
    let metrics = server.admin("/metrics").1;
    let used: Vec<&str> = rules
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| word.starts_with("mirrorgate_"))
        .collect();
    assert!(used.len() >= 4);
    assert_has(metrics, &used);
}

#[test]
#[ignore = "needs promtool; scripts/test runs it"]
fn the_dashboard_has_valid_queries_in_panels_that_the_console_draws() {
    let dashboard: Value = serde_json::from_str(&std::fs::read_to_string(DASHBOARD).unwrap()).unwrap();
    let panels = Vec::from_iter(list(&dashboard["rows"]).iter().flat_map(|row| list(&row["panels"])));
    assert!(panels.iter().all(|panel| matches!(text(&panel["type"]), "graph" | "singlestat")));
    let rule = |panel: &&Value| json!({"record": format!("panel{}", panel["id"]), "expr": panel["targets"][0]["expr"]});
    let (folder, rules) = (Folder::new(), Vec::from_iter(panels.iter().map(rule)));
    let file = folder.write("rules.yaml", json!({"groups": [{"name": "panels", "rules": rules}]}).to_string());
    assert_has(execute(Command::new("promtool").args(["check", "rules", &file]), b"").exits(0).out, &["8 rules found"]);
}
