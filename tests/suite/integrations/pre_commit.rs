//! The hook of .pre-commit-hooks.yaml, as `git commit` runs it.

use std::fs::read_to_string;

use super::{WHY_DENIED, denied_subscription, good_repository};
use crate::render::repository::{Repository, application};
use crate::support::*;

/// A good repository with the hook, configured by the example of docs/check.md.
fn guarded_repository() -> (Repository, Repository) {
    // It stands for the copy of this project on a Git server inside the gap.
    let hooks = Repository::new();
    let revision = hooks.write(".pre-commit-hooks.yaml", read_to_string(".pre-commit-hooks.yaml").unwrap()).commit();
    let page = read_to_string("docs/check.md").unwrap();
    let example = page.split("```yaml\n").find(|block| block.starts_with("repos:")).unwrap();
    let mut config = documents(example.split_once("```").unwrap().0).remove(0);
    config["repos"][0] = with(config["repos"][0].take(), json!({"repo": hooks.path(""), "rev": revision}));

    let repository = good_repository();
    repository.link("mirrorgate");
    repository.write(".pre-commit-config.yaml", config);
    execute(repository.tool("pre-commit").arg("install"), b"").exits(0);
    (repository, hooks)
}

/// Git shows what a hook prints on standard error.
fn commit(repository: &Repository) -> Output {
    repository.git(&["add", "--all"]);
    let mut git = repository.tool("git");
    execute(git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test"]), b"")
}

#[test]
#[ignore = "needs pre-commit and helm; scripts/test runs it"]
fn a_change_to_values_alone_is_judged_with_its_chart() {
    let (repository, _hooks) = guarded_repository();
    repository.chart("charts/web", "1.0.0", "1").write("charts/web/values.yaml", "catalog: redhat-operators\n");
    repository.write("charts/web/templates/operator.yaml", objects::subscription("grafana", "{{ .Values.catalog }}"));
    assert_has(commit(&repository).exits(0).err, &["mirrorgate...", "Passed"]);

    repository.write("charts/web/values.yaml", "catalog: community-operators\n");
    assert_has(commit(&repository).exits(1).err, &["Failed", "charts/web/templates/operator.yaml", WHY_DENIED]);
    assert_eq!(repository.git(&["rev-list", "--count", "HEAD"]), "1");
}

#[test]
#[ignore = "needs pre-commit and helm; scripts/test runs it"]
fn a_deletion_that_leaves_something_unrendered_fails() {
    let (repository, _hooks) = guarded_repository();
    repository.chart("charts/web", "1.0.0", "1");
    repository.write("apps/web.yaml", application("web", json!({"path": "charts/web"})));
    repository.write("mirrorgate.yaml", json!({"mirror": ROOT, "reachable": ["git.example"]}));
    commit(&repository).exits(0);
    repository.git(&["rm", "-r", "charts"]);
    assert_has(commit(&repository).exits(1).err, &["apps/web.yaml", "[not-rendered]"]);
}

#[test]
#[ignore = "needs pre-commit; scripts/test runs it"]
fn what_is_staged_is_checked_and_not_a_later_edit() {
    let (repository, _hooks) = guarded_repository();
    repository.write("apps/operator.yaml", denied_subscription()).git(&["add", "--all"]);
    repository.write("apps/operator.yaml", objects::subscription("grafana", "redhat-operators"));
    // pre-commit needs a commit to set edits aside against.
    repository.git(&["commit", "--no-verify", "--message", "first"]);
    assert_has(execute(repository.tool("pre-commit").arg("run"), b"").exits(1).out, &[WHY_DENIED]);
}
