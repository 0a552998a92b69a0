//! The files under `manifests/` that are written from this source, and the test that keeps them up to date.

mod config_checks;
mod defaults;
mod patterns;
mod tables;
mod values_schema;
mod webhook_table;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::objects::objects;
use super::yaml::to_yaml_documents;
use crate::engine::config::DEFAULT_NAMESPACE;

const UPDATE: &str = "MIRRORGATE_UPDATE_GOLDEN";
const COMMAND: &str = "cargo test --lib install::generated";

/// Each file's path below `manifests/`, and its text.
fn files() -> [(&'static str, String); 8] {
    let notice = format!("Generated from src/webhook/install. Do not edit; run `{UPDATE}=1 {COMMAND}`.");
    let yaml = |table: Value| format!("# {notice}\n{}", serde_saphyr::to_string(&table).unwrap());
    [
        ("helm/post-renderer/plugin.yaml", with_version("helm/post-renderer/plugin.yaml")),
        ("helm/mirrorgate/Chart.yaml", with_version("helm/mirrorgate/Chart.yaml")),
        ("helm/mirrorgate/files/generated/access.yaml", yaml(tables::access())),
        ("helm/mirrorgate/files/generated/audit.yaml", yaml(tables::audit())),
        ("helm/mirrorgate/files/generated/config-checks.yaml", yaml(config_checks::table())),
        ("helm/mirrorgate/files/generated/webhooks.yaml", yaml(webhook_table::table())),
        ("helm/mirrorgate/values.schema.json", format!("{:#}\n", values_schema::schema(&notice))),
        ("kustomize/mirrorgate.yaml", format!("# {notice}\n{}", kustomize_base())),
    ]
}

/// A file that is written by hand, but for the version, which is Cargo.toml's.
fn with_version(name: &str) -> String {
    let updated = |line: &str| match line.split_once(": ") {
        Some((key @ ("version" | "appVersion"), _)) => format!("{key}: {}\n", env!("CARGO_PKG_VERSION")),
        _ => format!("{line}\n"),
    };
    std::fs::read_to_string(path_of(name)).unwrap().lines().map(updated).collect()
}

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("manifests").join(name)
}

/// What `manifests --image mirrorgate:VERSION` prints.
fn kustomize_base() -> String {
    let config = defaults::default_config(DEFAULT_NAMESPACE);
    to_yaml_documents(&objects(&defaults::default_install(&config)).unwrap()).unwrap()
}

#[test]
fn the_committed_files_are_what_the_source_generates() {
    let mut failures = Vec::new();
    for (name, generated) in files() {
        let path = path_of(name);
        if std::env::var(UPDATE).as_deref() == Ok("1") {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, generated).unwrap();
            continue;
        }
        match std::fs::read_to_string(&path) {
            Ok(committed) if committed == generated => {}
            Ok(committed) => failures.push(format!(
                "manifests/{name} differs from what the source generates:\n{}",
                diffy::create_patch(&committed, &generated)
            )),
            Err(error) => failures.push(format!("manifests/{name}: {error}")),
        }
    }
    let remedy =
        format!("Make changes in the Rust source only. Then run `{UPDATE}=1 {COMMAND}`, and commit the files.");
    assert!(failures.is_empty(), "{}\n{remedy}", failures.join("\n"));
}
