//! Keeps plain `cargo test` working on a machine that has only Rust.

use std::process::Command;

/// The programs that scripts/test installs.
const TOOLS: [&str; 12] = [
    "unshare",
    "etcd",
    "kube-apiserver",
    "kubectl",
    "helm",
    "kustomize",
    "promtool",
    "docker-registry",
    "chromium",
    "oc",
    "pre-commit",
    "actionlint",
];

/// Fails a test that starts one of those without `#[ignore]`, even on a machine that has the program.
pub(super) fn assert_test_is_marked(command: &Command) {
    let Some(tool) = TOOLS.into_iter().find(|tool| command.get_program() == *tool) else { return };
    // A test's thread is named after it. A benchmark's is not, and needs no mark.
    let thread = std::thread::current();
    let Some((module, test)) = thread.name().and_then(|name| name.rsplit_once("::")) else { return };
    let path = format!("tests/suite/{}.rs", module.replace("::", "/"));
    let source = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let (before, _) = source.split_once(&format!("fn {test}(")).unwrap_or_else(|| panic!("{path} has no {test}"));
    let mut attributes = before.trim_end().lines().rev().map(str::trim).take_while(|line| line.starts_with("#["));
    assert!(
        attributes.any(|line| line.starts_with("#[ignore")),
        "{path}: {test} starts {tool}, so mark it with #[ignore = \"needs {tool}; scripts/test runs it\"]"
    );
}
