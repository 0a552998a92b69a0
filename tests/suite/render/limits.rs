//! Cycles, depth, time and output.

use super::repository::*;
use crate::support::objects::object;
use crate::support::*;

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_chain_is_followed_to_the_limit_and_a_circle_once() {
    let repo = Repository::new();
    let link = |from: usize, to: usize| {
        repo.write(&format!("{from}/app.yaml"), application(&format!("a{from}"), json!({"path": to.to_string()})))
    };
    (0..33).for_each(|index| _ = link(index, index + 1));
    repo.write("32/pod.yaml", pod("reached", "1")).write("33/pod.yaml", pod("beyond", "1"));
    let from_first = || execute(repo.command().args(["--render", "0"]), b"");
    assert_eq!(from_first().lacks(&["over 32 Applications or the like deep"]).images(), ["reached:1"]);
    link(2, 0);
    assert_has(from_first().lacks(&[]).err, &["Application argocd/a0 is part of a cycle"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_chart_that_multiplies_itself_is_stopped() {
    let repo = Repository::new();
    // All the children of one level share a render, which keeps the test quick.
    let helm = json!({"releaseName": "r", "values": "level: {{ add1 $.Values.level }}"});
    let child = application("a{{ . }}-{{ $.Values.level }}", json!({"path": "web", "helm": helm}));
    repo.chart("web", "1.0.0", "1")
        .write("web/templates/pod.yaml", format!("{{{{ range until 40 }}}}\n---\n{child}\n{{{{ end }}}}"));
    let gaps = repo.render(&[]).exits(1).gaps();
    assert!(
        !gaps.is_empty() && gaps.iter().all(|gap| text(&gap["message"]).contains("deployed themselves over 200 times")),
        "{gaps:?}"
    );
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn a_matrix_cannot_make_any_number_of_applications() {
    let repo = Repository::new();
    let list =
        |key: &str| json!({"list": {"elements": Vec::from_iter((0..50).map(|index| json!({key: index.to_string()})))}});
    let spec = json!({"generators": [{"matrix": {"generators": [list("a"), list("b")]}}], "template": {}});
    repo.write("set.yaml", object("argoproj.io/v1alpha1", "ApplicationSet", "argocd", "set", spec));
    repo.render(&[]).lacks(&["over 2000 Applications"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_render_that_never_ends_or_prints_too_much_is_stopped_and_the_rest_goes_on() {
    let repo = Repository::new();
    repo.write("pod.yaml", pod("plain", "1"));
    repo.chart("web", "1.0.0", "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}");
    let output = repo
        .render(&["--render-timeout", "1"])
        .lacks(&["helm was stopped after 1 s; if it needs longer, raise --render-timeout"]);
    assert_eq!(output.images(), ["plain:1"]);
    repo.program("helm", "[ $1 = --help ] || exec yes");
    repo.render(&[]).lacks(&["the output of helm is over 64 MiB"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn nested_matrices_that_make_nothing_are_stopped_too() {
    let repo = Repository::new();
    let list = json!({"list": {"elements": vec![json!({}); 30]}});
    let nested = (0..6).fold(json!({"list": {}}), |inner, _| json!({"matrix": {"generators": [list, inner]}}));
    repo.write(
        "set.yaml",
        object("argoproj.io/v1alpha1", "ApplicationSet", "argocd", "set", json!({"generators": [nested]})),
    );
    repo.render(&[]).lacks(&["run over 5000 times"]);
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn the_children_of_an_app_of_apps_count_once_towards_the_limit() {
    let repo = Repository::new();
    let children = |count: usize| {
        stream(&Vec::from_iter((0..count).map(|index| application(&format!("a{index}"), json!({"path": "pod"})))))
    };
    repo.write("pod/a.yaml", "{apiVersion: v1, kind: Namespace}")
        .write("root.yaml", application("root", json!({"path": "apps"})));
    repo.write("apps/all.yaml", children(4999)).render(&[]).lacks(&[]);
    assert_has(&repo.write("apps/all.yaml", children(5000)).render(&[]).gaps()[0], &["over 5000 Applications"]);
}
