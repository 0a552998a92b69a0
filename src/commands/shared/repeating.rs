//! Commands that a report offers, made of the one that is running.

use std::path::{Path, PathBuf};

use super::global_flags::{GlobalFlags, config_map_name};
use crate::engine::config::Config;
use crate::scan::report::{RepeatedFlags, SettingsInUse};
use crate::syntax::document::text::{redact_words, shell_word};

/// Without its format, since the next run is to be read. `None` if it holds a password.
pub fn own_command() -> Option<String> {
    let mut words = vec!["mirrorgate".to_owned()];
    let mut arguments = std::env::args_os().skip(1);
    let mut has_only_operands = false;
    while let Some(argument) = arguments.next() {
        match argument.to_str()? {
            word if redact_words(word) != word => return None,
            // Flags are to be added at the end.
            "--" if !has_only_operands => has_only_operands = true,
            word if has_only_operands => words.push(operand(word)),
            "-o" | "--output" => drop(arguments.next()),
            word if word.starts_with("-o") || word.starts_with("--output=") => {}
            word => words.push(word.split('=').map(shell_word).collect::<Vec<_>>().join("=")),
        }
    }
    Some(words.join(" "))
}

/// Whether a second command could read them too.
pub fn are_on_disk(paths: &[PathBuf]) -> bool {
    paths.iter().all(|path| path.is_dir() || path.is_file())
}

/// A path as a word that no command takes for a flag.
pub fn operand(path: &str) -> String {
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.into() })
}

pub fn flag(name: &str, value: &str) -> String {
    format!(" {name} {}", shell_word(value))
}

impl GlobalFlags {
    /// `context` is that of one cluster among several.
    pub fn repeated(&self, context: Option<&str>) -> RepeatedFlags {
        let of_path = |name: &str, path: &Path| flag(name, &path.to_string_lossy());
        let connection = [
            self.kubeconfig.as_deref().map(|path| of_path("--kubeconfig", path)),
            context.or(self.context.as_deref()).map(|name| flag("--context", name)),
        ];
        let config = self.config.as_deref().map(|path| of_path("-c", path));
        let mut settings = vec![
            config.clone(),
            self.mirror.as_deref().map(|root| flag("--mirror", root)),
            self.cluster_version.map(|version| flag("--cluster-version", &version.to_string())),
        ];
        settings.extend(self.from.iter().map(|path| Some(of_path("--from", path))));
        settings.extend(self.registry_overrides.iter().map(|rule| Some(flag("--registry-overrides", rule))));
        RepeatedFlags {
            scope: self.namespace.as_deref().map(|name| flag("-n", name)).unwrap_or_default(),
            config: config.unwrap_or_default(),
            connection: connection.into_iter().flatten().collect(),
            settings: settings.into_iter().flatten().collect(),
        }
    }

    /// `may_be_installed` says that the configuration was looked for in a cluster.
    pub fn settings_in_use(&self, config: &Config, may_be_installed: bool) -> SettingsInUse {
        let place = match &self.config {
            Some(file) => file.display().to_string(),
            None if may_be_installed => format!("config.yaml in the {}", config_map_name(&config.own_namespace)),
            None => "a file that you give to -c".into(),
        };
        SettingsInUse { root: config.root().map(str::to_owned), place }
    }
}
