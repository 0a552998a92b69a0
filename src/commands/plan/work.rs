//! What a plan asks of the user on either side of the gap, as far as that decides which steps it has.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::extras::Extras;
use super::rules::as_path;
use crate::checkout::input::GLOBAL_VALUES;
use crate::commands::shared::argo_secrets::{MirrorUrls, RepositorySecret};
use crate::engine::model::codes::Code;
use crate::engine::model::finding::RefType;
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::ImageSet;
use crate::scan::report::Row;
use crate::syntax::document::Lenient;
use crate::syntax::document::hash::short_hash;
use crate::syntax::reference::location::{canonical, host_of, without_port};
use crate::syntax::reference::repo_url::{Form, RepoUrl, Transport};

/// The values that steps.md is filled with.
#[derive(Debug, Default, Serialize)]
pub struct Work {
    has_image_set: bool,
    has_operators: bool,
    has_extensions: bool,
    has_extras: bool,
    has_charts: bool,
    has_flux: bool,
    /// Inside the gap.
    git_mirrors: Vec<String>,
    /// Each of those with a commit that it has to get.
    commits: Vec<[String; 2]>,
    has_releases: bool,
    /// Those of the Applications, the outermost first. An empty one stands for Applications that name none.
    argo_namespaces: Vec<String>,
    /// Those that Argo CD fetches from, but for the mirror registry.
    servers: Vec<LoginServer>,
    /// Each with the prefix of its server's variables.
    secrets: BTreeSet<(RepositorySecret, String)>,
    /// The Applications and ApplicationSets that nothing deploys.
    roots: BTreeSet<RootObject>,
    patterns: BTreeSet<PatternInstall>,
}

/// A server with a login of its own.
#[derive(Debug, PartialEq, Serialize)]
struct LoginServer {
    host: String,
    /// What Argo CD files its CA under.
    name: String,
    /// Of its variables.
    prefix: String,
    is_ssh: bool,
    has_tls: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct RootObject {
    file: String,
    /// Says whether to apply that file.
    variable: String,
    kind: String,
    namespace: String,
    name: String,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct PatternInstall {
    name: String,
    values: String,
    url: String,
}

impl Work {
    pub fn of(snapshot: &Snapshot, rows: &[Row], extras: &Extras) -> Work {
        let mut work = Work {
            has_extensions: rows.iter().any(|row| &*row.origin.kind == "ClusterExtension"),
            has_extras: !extras.repositories.is_empty() || !extras.charts.is_empty(),
            has_charts: extras.charts.values().any(|chart| chart.registry().is_some()),
            has_flux: rows.iter().any(|row| row.origin.api_version.contains("toolkit.fluxcd.io")),
            git_mirrors: extras.repositories.values().filter_map(|repository| repository.mirror.clone()).collect(),
            ..Work::default()
        };
        for repository in extras.repositories.values() {
            let Some(mirror) = &repository.mirror else { continue };
            work.commits.extend(repository.revisions.iter().map(|pin| [mirror.clone(), pin.commit.clone()]));
        }
        let mirrors = MirrorUrls::of(&snapshot.config);
        let mut namespaces = BTreeSet::new();
        for row in rows.iter().filter(|row| !row.holds_secret) {
            let origin = &row.origin;
            let file = origin.file.as_deref().filter(|file| Path::new(file).is_file()).map(str::to_owned);
            let is_argo = matches!(&*origin.kind, "Application" | "ApplicationSet")
                && origin.api_version.starts_with("argoproj.io/");
            if is_argo && row.finding.path.ends_with("/repoURL") {
                namespaces.insert((origin.via.len(), origin.namespace.to_string()));
                work.add_source(snapshot, &mirrors, row);
                let (kind, namespace, name) =
                    (origin.kind.to_string(), origin.namespace.to_string(), origin.name.to_string());
                work.roots.extend(file.filter(|_| origin.via.is_empty()).map(|file| RootObject {
                    variable: variable_for("APPLY", &file),
                    file,
                    kind,
                    namespace,
                    name,
                }));
            } else if &*origin.kind == "Pattern" && row.finding.path == "/spec/gitSpec/targetRepo" {
                let url = row.finding.without_credentials().to_owned();
                let values = file.filter(|file| file.ends_with(GLOBAL_VALUES));
                work.patterns.extend(values.map(|values| PatternInstall {
                    name: origin.name.to_string(),
                    values,
                    url,
                }));
            }
        }
        let mut seen = BTreeSet::new();
        work.argo_namespaces =
            namespaces.into_iter().map(|(_, name)| name).filter(|name| seen.insert(name.clone())).collect();
        work
    }

    pub fn with_set(self, set: &ImageSet) -> Work {
        let mirror = set.mirror();
        Work {
            has_image_set: !mirror.keys().is_empty() || mirror.platform.get("release").is_some(),
            has_operators: !mirror.operators.is_empty(),
            has_releases: !mirror.platform.is_blank(),
            ..self
        }
    }

    fn add_source(&mut self, snapshot: &Snapshot, mirrors: &MirrorUrls, row: &Row) {
        let finding = &row.finding;
        let on_mirror = (finding.verdict.code() == Code::Mirrored).then(|| finding.without_credentials());
        // Git's own protocol has no credentials, and Argo CD fails if it is given any.
        let Some(used) = finding.verdict.to.as_deref().or(on_mirror).filter(|url| !url.starts_with("git://")) else {
            return;
        };
        let secret = RepositorySecret::serving(mirrors, used, finding.kind == RefType::Chart);
        let Some(url) = RepoUrl::parse(&secret.url) else { return };
        let is_in_registry = url.form != Form::Remote
            && snapshot.config.root().is_some_and(|root| canonical(host_of(root)) == canonical(&url.host));
        if is_in_registry {
            self.secrets.insert((secret, "REGISTRY".into()));
            return;
        }
        let is_same = |server: &&LoginServer| server.host == url.host && server.is_ssh == secret.is_ssh;
        let prefix = self.servers.iter().find(is_same).map(|server| server.prefix.clone()).unwrap_or_else(|| {
            let prefix = variable_for("SERVER", &url.host);
            let has_tls = !secret.url.starts_with("http://") && Transport::of(&secret.url) != Transport::Ssh;
            let name = without_port(&url.host).into();
            self.servers.push(LoginServer {
                host: url.host.clone(),
                name,
                prefix: prefix.clone(),
                is_ssh: secret.is_ssh,
                has_tls,
            });
            prefix
        });
        self.secrets.insert((secret, prefix));
    }
}

/// The same in every plan, so that a saved answer never goes to another question.
fn variable_for(start: &str, subject: &str) -> String {
    let words = as_path(subject).replace(['-', '/'], "_").to_ascii_uppercase();
    format!("{start}_{words}_{}", short_hash(subject)[..4].to_ascii_uppercase())
}
