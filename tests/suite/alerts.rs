//! The alerts, under promtool.

use std::process::Command;

use crate::support::*;

const RULES: &str = "manifests/helm/mirrorgate/files/alerts.yaml";

#[test]
#[ignore = "needs promtool; scripts/test runs it"]
fn each_alert_fires_on_its_fault_and_on_nothing_else() {
    execute(Command::new("promtool").args(["check", "rules", RULES]), b"").exits(0);
    execute(Command::new("promtool").args(["test", "rules", "tests/fixtures/alerts-test.yaml"]), b"").exits(0);
}

#[test]
#[ignore = "goes with the promtool test; scripts/test runs it"]
fn the_alerts_use_only_metrics_that_exist() {
    let (rules, metrics) = (std::fs::read_to_string(RULES).unwrap(), Server::example(&[]).admin("/metrics").1);
    let used: Vec<&str> = rules
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| word.starts_with("mirrorgate_"))
        .collect();
    assert!(used.len() >= 4);
    assert_has(metrics, &used);
}
