//! What the commands' own tests start from: files in a Git checkout, and a configuration.

use std::path::PathBuf;

use crate::engine::config::{Config, ConfigSource};
use crate::engine::facts::Facts;
use crate::engine::model::version::Version;

pub const ROOT: &str = "m.example/r";
pub const VERSION: Version = Version { major: 4, minor: 22 };

/// A temporary folder that is a Git checkout.
pub struct TestCheckout {
    folder: tempfile::TempDir,
    /// As on a command line.
    pub paths: Vec<PathBuf>,
}

impl TestCheckout {
    /// Each file is its path and its text.
    pub fn new(files: &[(&str, &str)]) -> TestCheckout {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join(".git")).unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        TestCheckout { paths: vec![folder.path().canonicalize().unwrap()], folder }
    }

    /// The text with its paths made relative to the checkout.
    pub fn relative(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.folder.path().canonicalize().unwrap().display()), "")
    }
}

/// The mirror root, and then these lines.
pub fn config_text(more: &str) -> String {
    format!("mirror: {ROOT}\n{more}")
}

/// With oc-mirror's default catalogs.
pub fn settings(more: &str) -> (Config, Facts) {
    let (config, _) = ConfigSource::default().parse(config_text(more).into()).unwrap();
    (config, Facts::assumed(Some(VERSION)))
}

pub fn pod(image: &str) -> String {
    format!("{{apiVersion: v1, kind: Pod, metadata: {{name: p}}, spec: {{containers: [{{name: c, image: {image}}}]}}}}")
}
