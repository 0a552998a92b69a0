//! The post-renderer, with whichever Helm is on the PATH. `.ci/run` runs these with Helm 3 and with Helm 4.

use std::process::Command;

use super::{WHY_DENIED, denied_subscription, own};
use crate::render::repository::{Repository, pod, which};
use crate::support::*;

/// A chart with no templates yet, and a Helm that has the post-renderer.
struct Helm {
    chart: Repository,
    is_version_3: bool,
}

impl Helm {
    fn new() -> Helm {
        let chart = Repository::new();
        chart.link("mirrorgate");
        chart.write("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n").write(".helmignore", ".git/\n");
        let is_version_3 = chart.helm(&["version", "--short"]).starts_with("v3.");
        if !is_version_3 {
            chart.helm(&["plugin", "install", &own("manifests/helm/post-renderer")]);
        }
        Helm { chart, is_version_3 }
    }

    fn with_pod() -> Helm {
        let helm = Helm::new();
        helm.chart.write("templates/web.yaml", pod("web", "1"));
        helm
    }

    fn command(&self, verb: &str, settings: &[&str]) -> Command {
        let script = own("manifests/helm/post-renderer/post-render");
        let mut helm = self.chart.tool("helm");
        helm.args([verb, "shop", ".", "--post-renderer", if self.is_version_3 { &script } else { "mirrorgate" }]);
        helm.args(settings.iter().map(|setting| format!("--post-renderer-args={setting}")));
        helm
    }

    fn template(&self, settings: &[&str]) -> Output {
        execute(&mut self.command("template", settings), b"")
    }
}

#[track_caller]
fn image_of(name: &str, output: &Output) -> String {
    let pod = documents(&output.out).into_iter().find(|object| object["metadata"]["name"] == name);
    text(&pod.unwrap_or_else(|| panic!("no {name} in {}", output.out))["spec"]["containers"][0]["image"]).into()
}

fn with_catalogs(mut helm: Command) -> Command {
    helm.env("MIRRORGATE_CONFIG", own("examples/config.yaml"));
    helm.env("MIRRORGATE_FROM", own("examples/cluster-resources"));
    helm
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn settings_come_from_arguments_and_variables_and_arguments_win() {
    let helm = Helm::with_pod();
    helm.chart.write("templates/operator.yaml", objects::subscription("lvms", "redhat-operators"));
    helm.chart.write("my settings.yaml", format!("mirror: {ROOT}\n"));
    let by_arguments = helm.template(&["--config=my settings.yaml", "--cluster-version=4.22"]).exits(0);
    assert_eq!(image_of("web", &by_arguments), mirrored("acme/web:1"));
    assert_has(&by_arguments.out, &[RED_HAT, "# Source: shop/templates/web.yaml"]);
    assert_has(&by_arguments.err, &["rewrite: 2 references in 1 file; 0 left, 0 denied, 0 uncovered"]);

    let by_variables = execute(&mut with_catalogs(helm.command("template", &[])), b"").exits(0);
    assert_eq!(by_variables.out, by_arguments.out);
    let by_both = execute(&mut with_catalogs(helm.command("template", &["--mirror=other.example/m"])), b"").exits(0);
    assert_eq!(image_of("web", &by_both), "other.example/m/acme/web:1");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_denied_catalog_fails_the_run_and_says_why() {
    let helm = Helm::with_pod();
    helm.chart.write("templates/operator.yaml", denied_subscription());
    let refused = execute(&mut with_catalogs(helm.command("template", &[])), b"").exits(1);
    assert_eq!(refused.err.matches(WHY_DENIED).count(), 1, "{}", refused.err);
    assert_eq!(refused.out, "");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn bad_or_missing_settings_do_not_go_unsaid() {
    let helm = Helm::with_pod();
    assert_has(helm.template(&["--config=absent.yaml"]).exits(1).err, &["absent.yaml: cannot read the configuration"]);
    assert_has(helm.template(&[]).exits(0).err, &["0 references", "1 uncovered"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn without_the_binary_the_run_fails_and_says_why() {
    let helm = Helm::with_pod();
    std::fs::remove_file(helm.chart.folder.path("bin/mirrorgate")).unwrap();
    // Only these are on the PATH, since the developer may have installed mirrorgate.
    for program in ["helm", "cat"] {
        std::os::unix::fs::symlink(which(program), helm.chart.folder.path(&format!("bin/{program}"))).unwrap();
    }
    let mut command = helm.command("template", &["--mirror", ROOT]);
    let failed = execute(command.env("PATH", helm.chart.folder.path("bin")), b"").exits(1);
    assert_has(failed.err, &["mirrorgate: ", "not found"]);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn only_helm_4_passes_hooks() {
    let helm = Helm::with_pod();
    let hook = objects::annotated(objects::pod("hook", &["quay.io/acme/hook:1"]), "helm.sh/hook", "pre-install");
    helm.chart.write("templates/hook.yaml", hook);
    let expected = if helm.is_version_3 { "quay.io/acme/hook:1".into() } else { mirrored("acme/hook:1") };
    assert_eq!(image_of("hook", &helm.template(&["--mirror", ROOT]).exits(0)), expected);
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_releases_namespace_counts_only_if_it_is_passed_on() {
    let helm = Helm::with_pod();
    let in_kube_system = |more: &[&str]| {
        let mut command = helm.command("template", &[&["--mirror", ROOT], more].concat());
        execute(command.arg("--namespace=kube-system"), b"").exits(0)
    };
    assert_eq!(image_of("web", &in_kube_system(&[])), mirrored("acme/web:1"));
    // The webhook is never called for the Pods of this namespace.
    let told = in_kube_system(&["--namespace=kube-system"]);
    assert_eq!(image_of("web", &told), "quay.io/acme/web:1");
    assert_has(told.err, &["1 uncovered"]);
    assert_eq!(image_of("web", &in_kube_system(&["--namespace=kube-system", "--uncovered"])), mirrored("acme/web:1"));
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn a_chart_that_renders_nothing_passes_with_a_warning() {
    let helm = Helm::new();
    for template in ["", "{{ if .Values.on }}kind: Pod{{ end }}\n", "# Only a comment.\n"] {
        helm.chart.write("templates/off.yaml", template);
        let output = helm.template(&["--mirror", ROOT]).exits(0);
        assert_eq!(documents(&output.out), [] as [Value; 0]);
        assert_has(output.err, &["holds no object"]);
    }
}

#[test]
#[ignore = "needs helm and an API server; scripts/test runs it"]
fn an_install_stores_the_mirrors_names_and_a_denied_upgrade_changes_nothing() {
    let (helm, cluster) = (Helm::with_pod(), Cluster::bare(&[]));
    cluster.define(&["Subscription"]);
    helm.chart.write("templates/operator.yaml", objects::subscription("lvms", "redhat-operators"));
    // Helm creates whatever lies in crds/, and a Subscription shows whether it went through the post-renderer.
    helm.chart.write("crds/early.yaml", objects::subscription("early", "redhat-operators"));
    let run =
        |verb| execute(with_catalogs(helm.command(verb, &[])).env("KUBECONFIG", cluster.folder.path("admin")), b"");
    let stored_image = |name| cluster.get(&objects::pod(name, &[]))["spec"]["containers"][0]["image"].take();
    let stored_catalog = |name| cluster.get(&objects::subscription(name, ""))["spec"]["source"].take();

    run("install").exits(0);
    assert_eq!(stored_image("web"), mirrored("acme/web:1"));
    assert_eq!(stored_catalog("lvms"), RED_HAT);
    assert_eq!(stored_catalog("early"), "redhat-operators");

    helm.chart.write("templates/web.yaml", pod("web", "2")).write("templates/more.yaml", denied_subscription());
    assert_has(run("upgrade").exits(1).err, &[WHY_DENIED]);
    assert_eq!(stored_image("web"), mirrored("acme/web:1"));
    assert_eq!(cluster.get(&denied_subscription())["reason"], "NotFound");
}

#[test]
#[ignore = "needs helm; scripts/test runs it"]
fn the_line_breaks_that_end_the_last_value_stay() {
    let manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  text: |+\n    a\n\n\n";
    let chart = Helm::new().chart;
    let mut script = chart.tool(&own("manifests/helm/post-renderer/post-render"));
    assert_eq!(execute(script.args(["--mirror", ROOT]), manifest.as_bytes()).exits(0).out, manifest);
}
