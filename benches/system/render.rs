//! `check --render`, against the same renders by helm and kustomize alone.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::measure::{Goals, interleaved, median};
use crate::support::objects::object;
use crate::support::*;

const APPLICATIONS: usize = 100;
/// Each has a Deployment, a Service and a ConfigMap, in a file each.
const SERVICES: usize = 4;
const URL: &str = "https://git.corp.example/shop.git";

pub fn overhead(goals: &mut Goals) {
    for tool in ["helm", "kustomize"] {
        let (folder, second) = (Folder::new(), Folder::new());
        let [commands, as_called] = match tool {
            "helm" => [charts(&folder), charts(&second)],
            _ => [overlays(&folder, &[]), overlays(&second, &["originAnnotations"])],
        };
        let mut check = command();
        check.env("PATH", std::env::var("PATH").unwrap()).args(["check", "--render", &folder.path(""), "-ojson"]);
        check.args(["--repo", &format!("{URL}={}", folder.path(""))]).args(EXAMPLES);
        let results = execute(&mut check, b"").exits(0).results();
        assert_eq!(results.iter().filter(|row| row["kind"] == "Deployment").count(), APPLICATIONS * SERVICES);
        // As a user would run them, as mirrorgate runs them, and mirrorgate itself.
        let rounds = interleaved::<3>(15, |arm| {
            let start = Instant::now();
            match arm {
                0 => on_all_cores(&commands, &[]),
                1 => on_all_cores(&as_called, &[("GOGC", "400"), ("GOMEMLIMIT", "1GiB")]),
                _ => assert!(check.stdout(Stdio::null()).status().unwrap().success()),
            }
            start.elapsed().as_secs_f64()
        });
        println!(
            "{APPLICATIONS} renders by {tool}: {:.2} s in check --render",
            median(rounds.iter().map(|round| round[2]))
        );
        for (arm, name) in ["by hand", "as it is called"].into_iter().enumerate() {
            let ratio = median(rounds.iter().map(|round| round[2] / round[arm]));
            goals.at_most(&format!("times as long as {tool} {name}"), ratio, 1.2);
        }
    }
}

fn on_all_cores(commands: &[Vec<String>], settings: &[(&str, &str)]) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(words) = commands.get(next.fetch_add(1, Ordering::Relaxed)) {
            assert!(
                Command::new(&words[0]).args(&words[1..]).envs(settings.to_vec()).output().unwrap().status.success()
            );
        }
    };
    std::thread::scope(|scope| {
        (0..std::thread::available_parallelism().unwrap().get()).for_each(|_| drop(scope.spawn(work)))
    });
}

/// Returns the names of the files.
fn write_manifests(folder: &Folder, below: &str, tag: &str) -> Vec<String> {
    let mut names = Vec::new();
    for service in (0..SERVICES).map(|index| format!("service{index}")) {
        let labels = json!({"app": service});
        let env = Vec::from_iter((0..8).map(|index| json!({"name": format!("SETTING_{index}"), "value": "on"})));
        let container = json!({"name": "main", "image": format!("quay.io/acme/{service}:{tag}"), "env": env});
        let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [container]}});
        let objects = [
            object(
                "apps/v1",
                "Deployment",
                "",
                &service,
                json!({"selector": {"matchLabels": labels}, "template": pod}),
            ),
            object("v1", "Service", "", &service, json!({"selector": labels, "ports": [{"port": 80}]})),
            with(object("v1", "ConfigMap", "", &service, Value::Null), json!({"data": {"level": "info"}})),
        ];
        for object in objects {
            names.push(format!("{service}-{}.yaml", text(&object["kind"])));
            folder.write(&format!("{below}/{}", names.last().unwrap()), serde_saphyr::to_string(&object).unwrap());
        }
    }
    names
}

fn write_application(folder: &Folder, name: &str, source: Value) {
    let spec = json!({"destination": {"namespace": name}, "source": with(source, json!({"repoURL": URL}))});
    folder.write(
        &format!("apps/{name}.yaml"),
        object("argoproj.io/v1alpha1", "Application", "argocd", name, spec).to_string(),
    );
}

/// One chart, and an Application with values of its own for each team. Returns the commands that render those.
fn charts(folder: &Folder) -> Vec<Vec<String>> {
    write_manifests(folder, "chart/templates", "{{ .Values.tag }}");
    folder.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
    let team = |name: String| {
        let values = folder.write(&format!("values/{name}.yaml"), format!("tag: {name}"));
        write_application(
            folder,
            &name,
            json!({"path": "chart", "helm": {"valueFiles": [format!("/values/{name}.yaml")]}}),
        );
        ["helm", "template", &name, &folder.path("chart"), "-n", &name, "-f", &values].map(String::from).into()
    };
    (0..APPLICATIONS).map(|index| team(format!("team{index}"))).collect()
}

/// The same with one base, and an overlay for each team.
fn overlays(folder: &Folder, metadata: &[&str]) -> Vec<Vec<String>> {
    folder.write("base/kustomization.yaml", json!({"resources": write_manifests(folder, "base", "1")}).to_string());
    let team = |name: String| {
        let images = [json!({"name": "quay.io/acme/service0", "newTag": name})];
        let overlay =
            json!({"resources": ["../../base"], "namespace": name, "images": images, "buildMetadata": metadata});
        folder.write(&format!("teams/{name}/kustomization.yaml"), overlay.to_string());
        write_application(folder, &name, json!({"path": format!("teams/{name}")}));
        ["kustomize", "build", &folder.path(&format!("teams/{name}"))].map(String::from).into()
    };
    (0..APPLICATIONS).map(|index| team(format!("team{index}"))).collect()
}
