//! The repository Secret with which Argo CD logs in to a mirror.

use serde::Serialize;

use crate::engine::config::Config;
use crate::engine::resolve::projects::needs_oci_secret;
use crate::syntax::document::hash::short_hash;
use crate::syntax::document::text::strip_credentials;
use crate::syntax::reference::location::is_under;
use crate::syntax::reference::repo_url::{Form, RepoUrl, Transport};

/// All of one but its login.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct RepositorySecret {
    pub url: String,
    pub name: String,
    /// The value of its label.
    pub sort: &'static str,
    /// Its `type`.
    pub holds: &'static str,
    pub enables_oci: bool,
    pub is_ssh: bool,
}

impl RepositorySecret {
    /// Where Argo CD allows it, one Secret serves all that lies below a mirror.
    pub fn serving(config: &Config, used: &str, holds_charts: bool) -> RepositorySecret {
        let mirrors = config.root().into_iter().chain(config.repositories.values().map(|rule| rule.mirror.as_str()));
        let spellings = mirrors.flat_map(|mirror| [mirror.to_owned(), format!("oci://{mirror}")]);
        let shared = spellings.filter(|mirror| is_under(used, mirror) && !needs_oci_secret(used)).min();
        let url = strip_credentials(shared.as_deref().unwrap_or(used)).into_owned();
        let form = RepoUrl::parse(&url).map_or(Form::Bare, |url| url.form);
        RepositorySecret {
            name: format!("mirror-{}", &short_hash(&url)[..8]),
            sort: if needs_oci_secret(&url) { "repository" } else { "repo-creds" },
            holds: match form {
                Form::Oci => "oci",
                Form::Remote if !holds_charts => "git",
                Form::Remote | Form::Bare => "helm",
            },
            enables_oci: form == Form::Bare,
            is_ssh: form == Form::Remote && Transport::of(&url) == Transport::Ssh,
            url,
        }
    }
}
