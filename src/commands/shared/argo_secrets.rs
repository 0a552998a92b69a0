//! The repository Secret with which Argo CD logs in to a mirror.

use std::collections::HashSet;

use serde::Serialize;

use crate::engine::config::Config;
use crate::engine::resolve::projects::needs_oci_secret;
use crate::syntax::document::hash::short_hash;
use crate::syntax::document::text::strip_credentials;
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

/// Each mirror of a configuration, in both ways in which Argo CD may spell it.
pub struct MirrorUrls(HashSet<String>);

impl MirrorUrls {
    pub fn of(config: &Config) -> MirrorUrls {
        let mirrors = config.root().into_iter().chain(config.repositories.values().map(|rule| rule.mirror.as_str()));
        MirrorUrls(mirrors.flat_map(|mirror| [mirror.to_owned(), format!("oci://{mirror}")]).collect())
    }

    fn outermost_around<'u>(&self, url: &'u str) -> Option<&'u str> {
        let mut starts = url.match_indices('/').map(|(end, _)| &url[..end]).chain([url]);
        starts.find(|start| self.0.contains(*start))
    }
}

impl RepositorySecret {
    /// Where Argo CD allows it, one Secret serves all that lies below a mirror.
    pub fn serving(mirrors: &MirrorUrls, used: &str, holds_charts: bool) -> RepositorySecret {
        let shared = mirrors.outermost_around(used).filter(|_| !needs_oci_secret(used));
        let url = strip_credentials(shared.unwrap_or(used)).into_owned();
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
