//! What `helm repo add` and `helm registry login` have stored.

use std::path::PathBuf;

use crate::checkout::input::Input;
use crate::checkout::render::data;
use crate::syntax::document::Lenient;
use crate::syntax::reference::repo_url::key_of;

/// One entry of repositories.yaml. It has no `Debug`, since it holds a password.
pub struct HelmRepositoryEntry {
    pub name: String,
    pub url: String,
    pub login: Option<(String, String)>,
    pub ca_file: Option<PathBuf>,
    /// The login also goes to another host that the index names.
    pub passes_credentials: bool,
}

/// The entries of Helm's repositories.yaml.
pub struct Repositories(Vec<HelmRepositoryEntry>);

impl Repositories {
    pub fn read() -> Result<Repositories, String> {
        let Some(path) = file("HELM_REPOSITORY_CONFIG", "repositories.yaml") else {
            return Ok(Repositories(Vec::new()));
        };
        let stored = data::parse(&Input::file(&path).read()?.content, path.display())?;
        let repositories = stored["repositories"].items().iter().map(|entry| HelmRepositoryEntry {
            name: entry["name"].scalar(),
            url: entry["url"].scalar(),
            login: (!entry["username"].is_blank()).then(|| (entry["username"].scalar(), entry["password"].scalar())),
            ca_file: (!entry["caFile"].is_blank()).then(|| entry["caFile"].text().into()),
            passes_credentials: entry["pass_credentials_all"].is_true(),
        });
        Ok(Repositories(repositories.collect()))
    }

    pub fn at(&self, url: &str) -> Option<&HelmRepositoryEntry> {
        let key = key_of(url)?;
        self.0.iter().find(|repository| key_of(&repository.url).as_ref() == Some(&key))
    }

    pub fn named(&self, name: &str) -> Option<&HelmRepositoryEntry> {
        self.0.iter().find(|repository| repository.name == name)
    }
}

pub fn registry_logins() -> Option<PathBuf> {
    file("HELM_REGISTRY_CONFIG", "registry/config.json")
}

/// `None` if it does not exist.
fn file(own_variable: &str, name: &str) -> Option<PathBuf> {
    let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let below_home = if cfg!(target_os = "macos") { "Library/Preferences/helm" } else { ".config/helm" };
    let folder = variable("HELM_CONFIG_HOME")
        .or_else(|| Some(variable("XDG_CONFIG_HOME")?.join("helm")))
        .or_else(|| Some(variable("HOME")?.join(below_home)));
    variable(own_variable).or_else(|| Some(folder?.join(name))).filter(|path| path.is_file())
}
