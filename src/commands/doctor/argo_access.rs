//! Whether Argo CD may fetch from the mirror: its projects and its repository Secrets, matched as it matches them.

use std::collections::BTreeSet;

use serde_json::json;

use super::check::{Check, CheckName, decoded, named};
use crate::cluster::{Api, Failure, Parts, Query};
use crate::commands::shared::argo_secrets::{MirrorUrls, RepositorySecret};
use crate::engine::decide::decide;
use crate::engine::decide::subject::Subject;
use crate::engine::facts::project::{Project, normalised};
use crate::engine::kinds;
use crate::engine::model::argo::SECRET_TYPE;
use crate::engine::model::codes::Code;
use crate::engine::model::finding::RefType;
use crate::engine::model::object::{label, name_of, namespace_of, qualified};
use crate::engine::model::resource::SECRETS;
use crate::engine::resolve::repositories::{self, Content};
use crate::engine::resolve::{Snapshot, projects};
use crate::scan::report::{REPOINT, Remedy};
use crate::syntax::document::text::redact;
use crate::syntax::document::{Field, Node, Shape};
use crate::syntax::reference::repo_url::{Form, RepoUrl};
use crate::webhook::install::to_yaml_documents;

pub const PROJECTS: CheckName = CheckName("projects-permit-mirror");
pub const CREDENTIALS: CheckName = CheckName("argocd-credentials");

/// A mirror that Argo CD fetches from, now or after an Application's next write.
struct UsedMirror<'u> {
    url: String,
    normal_url: String,
    holds_charts: bool,
    /// Argo CD's own, which is the only one whose Secrets it reads.
    namespace: &'u str,
    project_name: &'u str,
    project: Option<&'u Project>,
}

/// Of a repository Secret, no credential is kept.
struct Secret {
    namespace: String,
    name: String,
    url: String,
    normal_url: String,
    project: String,
    holds_charts: bool,
    /// `repo-creds`, which serves every URL that starts with its own.
    is_template: bool,
}

/// `unread_projects` is why the AppProjects are not known.
pub async fn examine(
    api: &Api,
    snapshot: &Snapshot,
    unread_projects: Option<&Failure>,
    applications: &[Node<'static>],
) -> [Check; 2] {
    let uses = Vec::from_iter(applications.iter().flat_map(|application| uses_of(snapshot, application)));
    let secrets = secrets(api).await;
    [
        unread_projects.map_or_else(|| permissions(&uses, secrets.as_deref()), |failure| PROJECTS.unchecked(failure)),
        secrets.map_or_else(|failure| CREDENTIALS.unchecked(&failure), |all| credentials(snapshot, &uses, &all)),
    ]
}

fn uses_of<'u>(snapshot: &'u Snapshot, application: &'u Node<'static>) -> impl Iterator<Item = UsedMirror<'u>> {
    let own_namespace = namespace_of(application);
    let project_name = application["spec"]["project"].text();
    let project = projects::find(&snapshot.facts, own_namespace, project_name);
    let namespace = project.map_or(own_namespace, |project| &project.namespace);
    let subject = Subject::created(kinds::applications(), own_namespace, Field::root(application));
    let sources = decide(snapshot, &subject).findings.into_iter().filter(|finding| finding.path.ends_with("/repoURL"));
    sources.filter_map(move |finding| {
        let on_mirror = (finding.verdict.code() == Code::Mirrored).then(|| finding.without_credentials());
        let url = finding.verdict.rewrite().or(on_mirror)?.to_owned();
        Some(UsedMirror {
            normal_url: normalised(&url),
            url,
            holds_charts: finding.kind == RefType::Chart,
            namespace,
            project_name,
            project,
        })
    })
}

async fn secrets(api: &Api) -> Result<Vec<Secret>, Failure> {
    let query = Query::labelled(SECRETS, "", format!("{SECRET_TYPE} in (repository,repo-creds)"));
    let shape = Shape::only([("metadata", Shape::keys(["labels"])), ("data", Shape::keys(["url", "project", "type"]))]);
    let read = |secret: &Node<'_>| {
        let value = |key: &str| String::from_utf8_lossy(&decoded(secret["data"][key].text())).into_owned();
        Secret {
            namespace: namespace_of(secret).into(),
            name: name_of(secret).into(),
            url: value("url"),
            normal_url: normalised(&value("url")),
            project: value("project"),
            holds_charts: value("type") == "helm",
            is_template: label(secret, SECRET_TYPE) == Some("repo-creds"),
        }
    };
    Ok(api.objects(&query, &Parts::unbounded(shape)).await?.iter().map(read).collect())
}

impl Secret {
    fn serves(&self, used: &UsedMirror<'_>) -> bool {
        let own = &self.normal_url;
        let wanted = &used.normal_url;
        let is_for_project = self.project.is_empty() || self.project == used.project_name;
        let matches = if self.is_template {
            wanted.starts_with(own) && !projects::needs_oci_secret(&used.url)
        } else {
            wanted == own && is_for_project
        };
        matches && !own.is_empty() && self.namespace == used.namespace
    }

    /// Argo CD adds such a repository to its project's `sourceRepos`.
    fn is_scoped_to(&self, used: &UsedMirror<'_>) -> bool {
        !self.is_template && !self.project.is_empty() && self.serves(used)
    }

    /// What has to be served in its stead, if it names a repository outside.
    fn mirrored(&self, snapshot: &Snapshot) -> Option<UsedMirror<'_>> {
        let is_remote = RepoUrl::parse(&self.url)?.form == Form::Remote;
        let content = if is_remote && !self.holds_charts { Content::Git } else { Content::AnyChart };
        let url = repositories::decide(snapshot, &self.url, content).rewrite()?.to_owned();
        let namespace = self.namespace.as_str();
        let project_name = self.project.as_str();
        Some(UsedMirror {
            normal_url: normalised(&url),
            url,
            holds_charts: self.holds_charts,
            namespace,
            project_name,
            project: None,
        })
    }
}

fn permissions(uses: &[UsedMirror<'_>], secrets: Result<&[Secret], &Failure>) -> Check {
    let mut refusals = Vec::new();
    let mut doubts = Vec::new();
    for (used, project) in uses.iter().filter_map(|used| Some((used, used.project?))) {
        let is_scoped = secrets.unwrap_or_default().iter().any(|secret| secret.is_scoped_to(used));
        let name = used.project_name;
        let url = redact(&used.url);
        let is_denied = project.denies(&used.url);
        if !is_denied && (is_scoped || project.permits(&used.url)) {
            continue;
        } else if !is_denied && project.means_to_permit(&used.url) {
            doubts.push(format!("{name} permits {url}"));
        } else {
            refusals.push(format!("{name} refuses {url}"));
        }
    }
    let unknown =
        uses.iter().filter(|used| used.project.is_none()).map(|used| qualified(used.namespace, used.project_name));
    let unless =
        if secrets.is_err() { ", unless a repository Secret that could not be read is scoped to it" } else { "" };
    match (named(refusals), named(doubts)) {
        (Some(all), _) => PROJECTS
            .fail(
                format!("the AppProject {all}{unless}"),
                Remedy::run(REPOINT).followed_by(", or add the URL to sourceRepos"),
            )
            .about(&all),
        (None, Some(all)) => PROJECTS.warn(
            format!(
                "the AppProject {all} only by a pattern with braces, which Argo CD percent-encodes before it matches"
            ),
            "write each alternative as an entry of its own",
        ).about(&all),
        (None, None) if let Some(names) = named(unknown) => PROJECTS.unchecked_for(
            format!("the Applications of these AppProjects, which were not found: {names}"),
            "create them, or correct the Applications' project",
        ).about(&names),
        (None, None) => PROJECTS.pass("every AppProject permits the mirrors that its Applications use"),
    }
}

fn credentials(snapshot: &Snapshot, uses: &[UsedMirror<'_>], secrets: &[Secret]) -> Check {
    // Git's own protocol has no credentials, and Argo CD fails if it is given any.
    let is_unserved =
        |used: &UsedMirror<'_>| !used.url.starts_with("git://") && !secrets.iter().any(|secret| secret.serves(used));
    let left_behind =
        secrets.iter().filter_map(|secret| Some((secret, secret.mirrored(snapshot).filter(is_unserved)?)));
    let (left_behind, in_their_stead): (Vec<&Secret>, Vec<UsedMirror<'_>>) = left_behind.unzip();
    let unserved = Vec::from_iter(uses.iter().filter(|used| is_unserved(used)).chain(&in_their_stead));
    let Some(urls) = named(unserved.iter().map(|used| redact(&used.url).into_owned())) else {
        return CREDENTIALS.pass("Argo CD has a repository Secret for every mirror in use");
    };
    let described =
        |secret: &&Secret| format!("{} ({})", qualified(&secret.namespace, &secret.name), redact(secret.url.trim()));
    let old_secrets = named(left_behind.iter().map(described));
    let stale = old_secrets.as_ref().map(|all| format!("; these Secrets still have the upstream URL: {all}"));
    let remedy = "unless the mirror is open, add the Secrets below; do not change an old Secret's URL, which would \
                  send its credentials to the mirror";
    let check = CREDENTIALS.warn(format!("Argo CD has no credentials for {urls}{}", stale.unwrap_or_default()), remedy);
    Check { manifest: secrets_to_add(snapshot, &unserved), ..check }
        .about(&urls)
        .about(&old_secrets.unwrap_or_default())
}

/// One Secret for each mirror and namespace, as YAML.
fn secrets_to_add(snapshot: &Snapshot, unserved: &[&UsedMirror<'_>]) -> String {
    let mirrors = MirrorUrls::of(&snapshot.config);
    let needed =
        unserved.iter().map(|used| (used.namespace, RepositorySecret::serving(&mirrors, &used.url, used.holds_charts)));
    let secrets = BTreeSet::from_iter(needed).into_iter().map(|(namespace, secret)| {
        let RepositorySecret { url, name, sort, holds, enables_oci, is_ssh } = secret;
        let mut data = json!({"type": holds});
        if enables_oci {
            data["enableOCI"] = "true".into();
        }
        data["url"] = url.into();
        let to_fill_in: &[&str] = if is_ssh { &["sshPrivateKey"] } else { &["username", "password"] };
        for key in to_fill_in.iter() {
            data[key] = "FILL-IN".into();
        }
        let metadata = json!({"name": name, "namespace": namespace, "labels": {SECRET_TYPE: sort}});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data})
    });
    // Maps of texts can always be written.
    to_yaml_documents(&Vec::from_iter(secrets)).unwrap_or_default()
}
