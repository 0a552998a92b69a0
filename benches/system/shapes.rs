//! Inputs of ordinary and of awkward shapes. Each function fills a folder with so many of something.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::objects::{application, object, pod, subscription, within};
use crate::support::*;

pub const REPOSITORY: &str = "https://git.corp.example/shop.git";
const DEPLOYMENT: &str = "apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-INDEX
  labels: {app: app-INDEX, team: t1}
spec:
  replicas: 2
  selector:
    matchLabels: {app: app-INDEX}
  template:
    metadata:
      labels: {app: app-INDEX}
    spec:
      containers:
        - name: app   # the main one
          image: quay.io/team1/app-INDEX:1.2.0
          ports:
            - containerPort: 8080
          env:
            - name: LOG_LEVEL
              value: info
          resources:
            limits: {cpu: 500m, memory: 256Mi}
";

fn deployment(index: usize) -> String {
    DEPLOYMENT.replace("INDEX", &index.to_string())
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn items(count: usize, item: impl Fn(usize) -> String) -> String {
    repeated(count, |index| format!("- {}\n", item(index).trim_end().replace('\n', "\n  ")))
}

fn config_map(folder: &Folder, data: String) {
    folder.write("all.yaml", format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n{data}"));
}

fn chart(folder: &Folder, name: &str) {
    folder.write(&format!("{name}/Chart.yaml"), "{apiVersion: v2, name: web, version: 1.0.0}");
    folder.write(&format!("{name}/values.yaml"), format!("image: quay.io/acme/{name}:1"));
    let template = deployment(0).replace("quay.io/team1/app-0:1.2.0", "{{ .Values.image }}");
    folder.write(&format!("{name}/templates/all.yaml"), template);
}

pub fn small_files(folder: &Folder, count: usize) {
    (0..count).for_each(|index| drop(folder.write(&format!("t{}/a{index}.yaml", index % 50), deployment(index))));
}

pub fn documents(folder: &Folder, count: usize) {
    folder.write("all.yaml", repeated(count, |index| format!("---\n{}", deployment(index))));
}

pub fn tiny_pods(folder: &Folder, count: usize) {
    let pod = "---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: pN\nspec:\n  containers:\n  - name: c\n    image: quay.io/a/bN:1\n";
    folder.write("all.yaml", repeated(count, |index| pod.replace('N', &format!("{index:06}"))));
}

pub fn list(folder: &Folder, count: usize) {
    folder.write("all.yaml", format!("apiVersion: v1\nkind: List\nitems:\n{}", items(count, deployment)));
}

pub fn json_list(folder: &Folder, count: usize) {
    let one =
        serde_saphyr::from_str::<Value>(DEPLOYMENT).unwrap().to_string().replace("\":", "\": ").replace(',', ", ");
    let all = Vec::from_iter((0..count).map(|index| one.replace("INDEX", &index.to_string()))).join(",");
    folder.write("all.json", format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{all}]}}"#));
}

const RESOURCE_LIST: &str = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n";

pub fn resource_list(folder: &Folder, count: usize) {
    folder.write("all.yaml", RESOURCE_LIST.to_owned() + &items(count, deployment));
}

pub fn denied_resource_list(folder: &Folder, count: usize) {
    let denied = |index| serde_saphyr::to_string(&subscription(&format!("s{index}"), "community-operators")).unwrap();
    folder.write("all.yaml", RESOURCE_LIST.to_owned() + &items(count, denied));
}

pub fn packages(folder: &Folder, count: usize) {
    let subscribed = |index| subscription(&format!("s{index}"), "redhat-operators");
    folder.write("all.yaml", stream(&Vec::from_iter((0..count).map(subscribed))));
}

pub fn channels(folder: &Folder, count: usize) {
    let subscribed = |index| {
        let mut object = subscription(&format!("s{index}"), "redhat-operators");
        object["spec"]["name"] = json!("shop");
        object["spec"]["channel"] = json!(format!("c{index}"));
        object["spec"]["startingCSV"] = json!("shop.v1.0.0");
        object["spec"]["installPlanApproval"] = json!("Manual");
        object
    };
    folder.write("all.yaml", stream(&Vec::from_iter((0..count).map(subscribed))));
}

pub fn one_large_resource(folder: &Folder, count: usize) {
    documents(folder, count);
    // Outside a checkout, the folders beside it would be searched for overlays.
    folder.write(".git/HEAD", "");
    folder.write("kustomization.yaml", "resources: [all.yaml]");
}

pub fn a_pin_for_each_image(folder: &Folder, count: usize) {
    one_large_resource(folder, count);
    let pins = items(count, |index| format!("{{name: quay.io/team1/app-{index}, newTag: '2'}}"));
    folder.write("kustomization.yaml", format!("resources: [all.yaml]\nimages:\n{pins}"));
}

pub fn releases_with_values(folder: &Folder, count: usize) {
    let release = |index| {
        let values = json!({"image": {"repository": format!("quay.io/a/b{index}"), "tag": "1"}});
        object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop", &format!("r{index}"), json!({"values": values}))
    };
    folder.write("all.yaml", stream(&Vec::from_iter((0..count).map(release))));
}

pub fn own_catalogs(folder: &Folder, count: usize) {
    let with_subscription = |name: String| {
        let spec = json!({"sourceType": "grpc", "image": format!("quay.io/a/{name}:1")});
        let catalog = object("operators.coreos.com/v1alpha1", "CatalogSource", "openshift-marketplace", &name, spec);
        [catalog, subscription(&name, &name)]
    };
    let objects = (0..count).map(|index| format!("c{index}")).flat_map(with_subscription);
    folder.write("all.yaml", stream(&Vec::from_iter(objects)));
}

/// Their images all land on one name of the mirror.
pub fn registries(folder: &Folder, count: usize) {
    let pods = (0..count).map(|index| pod(&format!("p{index}"), &[&format!("r{index}.vendor.com/a/b:1")]));
    folder.write("all.yaml", stream(&Vec::from_iter(pods)));
}

pub fn chart_repositories(folder: &Folder, count: usize) {
    let source =
        |index| json!({"repoURL": format!("https://o{index}.github.io"), "chart": "web", "targetRevision": "1.0.0"});
    let applications = (0..count).map(|index| application(&format!("a{index}"), source(index)));
    folder.write("all.yaml", stream(&Vec::from_iter(applications)));
}

pub fn deep_folders(folder: &Folder, depth: usize) {
    for index in 0..5 * depth {
        folder.write(&format!("{}a{}.yaml", "d/".repeat(1 + index / 5), index % 5), deployment(index));
    }
}

/// Each links twice to the next.
pub fn linked_folders(folder: &Folder, count: usize) {
    for index in 0..count {
        folder.write(&format!("{index:02}/all.yaml"), repeated(100, |index| format!("---\n{}", deployment(index))));
        for name in ["a", "b"] {
            symlink(format!("../{:02}", index + 1), folder.path(&format!("{index:02}/{name}"))).unwrap();
        }
    }
}

pub fn accepted(folder: &Folder, count: usize) {
    documents(folder, count);
    folder
        .write("accept", repeated(count, |index| format!("- {{name: '*p-{index}', from: 'quay.io/*', reason: r}}\n")));
}

pub fn half_in_image_set(folder: &Folder, count: usize) {
    documents(folder, count);
    let images = repeated(count, |index| format!("  - name: quay.io/team1/app-{}:1.2.0\n", 2 * index));
    let start = "apiVersion: mirror.openshift.io/v2alpha1\nkind: ImageSetConfiguration\nmirror:\n  additionalImages:\n";
    folder.write("set", start.to_owned() + &images);
}

pub fn images_in_one_block(folder: &Folder, count: usize) {
    config_map(folder, format!("  a: |\n{}", repeated(count, |index| format!("    image: quay.io/a/b{index}:1\n"))));
}

pub fn images_in_one_map(folder: &Folder, count: usize) {
    config_map(folder, repeated(count, |index| format!("  k{index}: quay.io/a/b{index}:1\n")));
}

pub fn urls_in_one_command(folder: &Folder, count: usize) {
    let words = repeated(count, |index| format!(" -a -b https://a.example/{index:07}"));
    config_map(folder, format!("  a: curl{words}\n"));
}

pub fn images_in_inline_values(folder: &Folder, count: usize) {
    let values = repeated(count, |index| format!("{index}image: quay.io/b{index}\n"));
    folder.write("all.yaml", serde_saphyr::to_string(&application("a", json!({"helm": {"values": values}}))).unwrap());
}

pub fn values_file(folder: &Folder, count: usize) {
    let service = "sN:\n  # service N\n  replicas: 2\n  image:\n    registry: quay.io\n    repository: team/app-N\n    tag: '1.0'\n";
    folder.write("values.yaml", repeated(count, |index| service.replace('N', &index.to_string())));
}

pub fn numbers(folder: &Folder, count: usize) {
    folder.write("all.yaml", format!("apiVersion: a/v1\nkind: Table\nspec: [{}]\n", "1,".repeat(count)));
}

/// The chart `web`, in an index with so many others of 130 versions each.
pub fn chart_repository(folder: &Folder, count: usize) {
    const VERSION: &str = "  - apiVersion: v2
    created: '2024-01-01T00:00:00Z'
    description: A chart that installs a server, with its database and its dashboards
    digest: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
    keywords: [server, database, dashboards]
    maintainers:
    - {name: Platform, url: 'https://charts.example/about'}
    dependencies:
    - {name: common, repository: 'oci://charts.example/library', version: 2.x.x}
    urls:
    - https://charts.example/chart-1.MINOR.0.tgz
    version: 1.MINOR.0
";
    chart(folder, "web");
    execute(Command::new("helm").args(["package", "web"]).current_dir(folder.path("")), b"").exits(0);
    let versions = repeated(130, |minor| VERSION.replace("MINOR", &minor.to_string()));
    let others = repeated(count, |index| format!("  c{index}:\n{versions}"));
    folder.write("index.yaml", format!("entries:\n  web: [{{version: 1.0.0, urls: [web-1.0.0.tgz]}}]\n{others}"));
}

pub fn pinned_overlays(folder: &Folder, count: usize) {
    for index in 0..count {
        folder.write(&format!("s{index}/base/all.yaml"), deployment(index));
        folder.write(&format!("s{index}/base/kustomization.yaml"), "resources: [all.yaml]");
        let pin = format!("resources: [../base]\nimages:\n- name: quay.io/team1/app-{index}\n  newTag: '2'\n");
        folder.write(&format!("s{index}/prod/kustomization.yaml"), pin);
    }
}

/// Each takes one file of the same folder.
pub fn including_applications(folder: &Folder, count: usize) {
    for index in 0..count {
        let source = json!({"repoURL": REPOSITORY, "path": "all", "directory": {"include": format!("{index}.yaml")}});
        folder.write(&format!("apps/{index}.yaml"), application(&format!("a{index}"), source).to_string());
        folder.write(&format!("all/{index}.yaml"), deployment(index));
    }
}

/// Each has the same names, in its own namespace.
pub fn flux_tenants(folder: &Folder, count: usize) {
    chart(folder, "web");
    let source = json!({"chart": "web", "sourceRef": {"kind": "GitRepository", "name": "shop"}});
    let values = json!([{"kind": "ConfigMap", "name": "v"}]);
    let release = json!({"targetNamespace": "x", "releaseName": "r", "chart": {"spec": source}, "valuesFrom": values});
    let objects = [
        object("source.toolkit.fluxcd.io/v1", "GitRepository", "", "shop", json!({"url": REPOSITORY})),
        object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "", "r", release),
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "v"}, "data": {"values.yaml": "a: 1"}}),
    ];
    for tenant in (0..count).map(|index| format!("t{index}")) {
        folder.write(&format!("tenants/{tenant}/all.yaml"), stream(&objects.clone().map(|it| within(&tenant, it))));
    }
}

/// Every tenth refuses an image that it does not know.
pub fn refusing_charts(folder: &Folder, count: usize) {
    (0..count).for_each(|index| chart(folder, &format!("c{index}")));
    for index in (0..count).step_by(10) {
        let refusal = "{{ if not (hasPrefix `quay.io/` .Values.image) }}{{ fail `unknown` }}{{ end }}";
        folder.write(&format!("c{index}/templates/check.yaml"), refusal);
    }
}
