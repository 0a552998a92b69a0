use super::{Value, json, with};

/// Group, version, kind, and whether it is namespaced.
pub const KINDS: [(&str, &str, &str, bool); 17] = [
    ("operators.coreos.com", "v1alpha1", "Subscription", true),
    ("operators.coreos.com", "v1alpha1", "CatalogSource", true),
    ("packages.operators.coreos.com", "v1", "PackageManifest", true),
    ("argoproj.io", "v1alpha1", "Application", true),
    ("argoproj.io", "v1alpha1", "ApplicationSet", true),
    ("argoproj.io", "v1alpha1", "AppProject", true),
    ("gitops.hybrid-cloud-patterns.io", "v1alpha1", "Pattern", true),
    ("operator.open-cluster-management.io", "v1", "MultiClusterHub", true),
    ("olm.operatorframework.io", "v1", "ClusterCatalog", false),
    ("olm.operatorframework.io", "v1", "ClusterExtension", false),
    ("config.openshift.io", "v1", "OperatorHub", false),
    ("config.openshift.io", "v1", "ClusterVersion", false),
    ("config.openshift.io", "v1", "ImageDigestMirrorSet", false),
    ("config.openshift.io", "v1", "ImageTagMirrorSet", false),
    ("config.openshift.io", "v1", "Image", false),
    ("config.openshift.io", "v1", "ClusterImagePolicy", false),
    ("config.openshift.io", "v1", "ImagePolicy", true),
];

pub fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    kind.strip_suffix('y').map_or(format!("{kind}s"), |stem| format!("{stem}ies"))
}

/// Leaves the test's name in target/tmp/crd-users, for .ci/run to repeat it with the upstream CRDs.
pub(super) fn note_use() {
    let thread = std::thread::current();
    let folder = format!("{}/crd-users", env!("CARGO_TARGET_TMPDIR"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(format!("{folder}/{}", thread.name().expect("define kinds on the test's own thread")), "").unwrap();
}

/// The upstream CRD if there is a folder of them. PackageManifests have none: on OpenShift they are an aggregated API.
pub fn definition(kind: &str) -> String {
    note_use();
    match std::env::var("MIRRORGATE_TEST_CRDS") {
        Ok(folder) if kind != "PackageManifest" => {
            std::fs::read_to_string(format!("{folder}/{}.yaml", kind.to_lowercase())).unwrap()
        }
        _ => schemaless(kind).to_string(),
    }
}

/// The upstream CRD of any kind, if the folder of them has one, at any depth.
pub fn upstream(group: &str, plural: &str) -> Option<String> {
    note_use();
    let files = walkdir::WalkDir::new(std::env::var_os("MIRRORGATE_TEST_CRDS")?).into_iter().map(Result::unwrap);
    let mut texts =
        files.filter(|file| file.path().is_file()).map(|file| std::fs::read_to_string(file.path()).unwrap());
    texts.find(|text| text.contains(&format!("\n  name: {plural}.{group}\n")))
}

pub fn schemaless(kind: &str) -> Value {
    let (group, version, _, is_namespaced) = KINDS.into_iter().find(|known| known.2 == kind).unwrap();
    schemaless_at(group, version, kind, is_namespaced)
}

pub fn schemaless_at(group: &str, version: &str, kind: &str, is_namespaced: bool) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let has_status = !matches!(kind, "Application" | "AppProject" | "PackageManifest");
    let version = json!({"name": version, "served": true, "storage": true, "schema": schema});
    let version = with(version, json!({"subresources": has_status.then(|| json!({"status": {}}))}));
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{}.{group}", plural(kind))},
        "spec": {
            "group": group, "names": {"kind": kind, "plural": plural(kind)}, "versions": [version],
            "scope": if is_namespaced { "Namespaced" } else { "Cluster" },
        },
    })
}
