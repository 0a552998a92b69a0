//! Whether Argo CD accepts what the webhook does.

use std::collections::BTreeMap;

use super::check::{Check, Listing, Topic, decoded, named};
use crate::cluster::{Api, Failure, Parts, Query, stored};
use crate::document::text::redact;
use crate::document::{Field, Node};
use crate::engine::decide::decide;
use crate::engine::rules::application::{COMPARE_OPTIONS, server_side_diff};
use crate::engine::rules::pattern;
use crate::engine::subject::Subject;
use crate::facts::project::normalised;
use crate::facts::{FactSource, FactState};
use crate::kinds::{self, Rules};
use crate::model::argo::{manager_of, manages};
use crate::model::codes::Code;
use crate::model::object::{annotation, name_of, namespace_of, qualified};
use crate::model::original::ORIGINAL;
use crate::model::resource::{SECRETS, SUBSCRIPTIONS};
use crate::resolve::{Snapshot, projects};

const DIFF: Topic = Topic("server-side-diff");
const PROJECTS: Topic = Topic("projects-permit-mirror");
const CREDENTIALS: Topic = Topic("argocd-credentials");
const WAVES: Topic = Topic("sync-waves");
const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";
const HEALTH_CHECK: &str = "gitops.applicationHealthCheckEnabled";

pub async fn examine(
    api: &Api,
    snapshot: &Snapshot,
    unread: &BTreeMap<FactSource, Failure>,
    applications: &Listing,
    subscriptions: &Listing,
) -> Vec<Check> {
    let applications = match applications {
        Ok(all) if all.is_empty() && snapshot.facts.state(FactSource::AppProjects) == FactState::Absent => {
            return Vec::new();
        }
        Ok(all) => all,
        Err(failure) => return [DIFF, PROJECTS, CREDENTIALS, WAVES].map(|topic| topic.unchecked(failure)).into(),
    };
    let uses: Vec<(&Node<'_>, String)> = applications
        .iter()
        .flat_map(|application| mirrored_urls(snapshot, application).into_iter().map(move |url| (application, url)))
        .collect();
    let selector = format!("{SECRET_TYPE} in (repository,repo-creds)");
    let secrets = api.objects(&Query::labelled(SECRETS, "", selector), &Parts::whole_objects()).await;
    let settings = stored::all(api, kinds::patterns_config(), "").await;
    vec![
        diffs(api, snapshot, applications, subscriptions).await.unwrap_or_else(|failure| DIFF.unchecked(&failure)),
        unread
            .get(&FactSource::AppProjects)
            .map_or_else(|| permissions(snapshot, &uses), |failure| PROJECTS.unchecked(failure)),
        secrets.map_or_else(|failure| CREDENTIALS.unchecked(&failure), |secrets| credentials(&uses, &secrets)),
        settings.map_or_else(|failure| WAVES.unchecked(&failure), |settings| waves(snapshot, applications, &settings)),
    ]
}

fn title(object: &Node<'_>) -> String {
    qualified(namespace_of(object), name_of(object))
}

/// The mirrors that an Application fetches from, now or after its next write.
fn mirrored_urls(snapshot: &Snapshot, application: &Node<'_>) -> Vec<String> {
    let subject = Subject::created(kinds::applications(), namespace_of(application), Field::root(application));
    let sources = decide(snapshot, &subject).findings.into_iter().filter(|finding| finding.path.ends_with("/repoURL"));
    let on_mirror = sources.filter_map(|finding| match finding.verdict.rewrite() {
        Some(to) => Some(to.to_owned()),
        None => (finding.verdict.code() == Code::Mirrored).then(|| finding.without_credentials().to_owned()),
    });
    on_mirror.collect()
}

async fn diffs(
    api: &Api,
    snapshot: &Snapshot,
    applications: &[Node<'static>],
    subscriptions: &Listing,
) -> Result<Check, Failure> {
    let (mut rewritten, mut unread) = (Vec::new(), Vec::new());
    let is_rewritten = |object: &Node<'_>| annotation(object, ORIGINAL).is_some();
    // Controllers make the Pods, and a kind that is turned off now may have been rewritten before.
    for kind in snapshot.config.kinds.iter().filter(|kind| kind.declared.admit && !kind.has_rules(Rules::Pod)) {
        let listed = match kind.resource() {
            SUBSCRIPTIONS => subscriptions.as_ref().map_err(Failure::clone)?,
            _ if kind.has_rules(Rules::Application) => applications,
            _ => {
                // A cluster can hold very many runs and builds, of which few are an Application's.
                let is_kept = |object: &Node<'_>| is_rewritten(object) && manager_of(object).is_some();
                match stored::each(api, kind, "", |object| rewritten.extend(object.ok().filter(is_kept))).await {
                    Err(failure) if stored::warning_for(kind, &failure).is_some() => unread.push(kind.key().into()),
                    other => other?,
                }
                continue;
            }
        };
        rewritten.extend(listed.iter().filter(|object| is_rewritten(object)).cloned());
    }
    let drifting = applications.iter().filter(|application| {
        server_side_diff(application) != Some(true) && rewritten.iter().any(|object| manages(application, object))
    });
    Ok(match named(drifting.map(title)) {
        None if let Some(kinds) = named(unread) => {
            DIFF.warn(format!("not checked for {kinds}"), "run doctor as a user who may list those")
        }
        None => DIFF.pass("every Application that holds a rewritten object diffs on the server"),
        Some(names) => DIFF.warn(
            format!("these Applications hold rewritten objects, and will stay OutOfSync: {names}"),
            format!("add ServerSideDiff=true to their {COMPARE_OPTIONS}, unless it is on for the whole instance"),
        ),
    })
}

fn permissions(snapshot: &Snapshot, uses: &[(&Node<'_>, String)]) -> Check {
    let refusals = uses.iter().filter_map(|(application, url)| {
        let project = application["spec"]["project"].text();
        let serving = projects::find(&snapshot.facts, namespace_of(application), project)?;
        (!serving.permits(url)).then(|| format!("{project} refuses {}", redact(url)))
    });
    match named(refusals) {
        None => PROJECTS.pass("every AppProject permits the mirrors that its Applications use"),
        Some(all) => {
            PROJECTS.fail(format!("the AppProject {all}"), "run mirrorgate repoint, or add the URL to sourceRepos")
        }
    }
}

fn credentials(uses: &[(&Node<'_>, String)], secrets: &[Node<'_>]) -> Check {
    let normal = |url: &str| normalised(url).trim_start_matches("oci://").trim_end_matches('/').to_owned();
    let serves = |secret: &Node<'_>, url: &str| {
        let secret_url = normal(&String::from_utf8_lossy(&decoded(secret["data"]["url"].text())));
        let is_template = secret["metadata"]["labels"][SECRET_TYPE].text() == "repo-creds";
        !secret_url.is_empty()
            && if is_template { normal(url).starts_with(&secret_url) } else { normal(url) == secret_url }
    };
    let unserved = uses.iter().filter(|(_, url)| !secrets.iter().any(|secret| serves(secret, url)));
    match named(unserved.map(|(_, url)| redact(url).into_owned())) {
        None => CREDENTIALS.pass("Argo CD has a repository Secret for every mirror in use"),
        Some(urls) => CREDENTIALS.warn(
            format!("Argo CD has no credentials for {urls}"),
            "add a repo-creds Secret with that URL, unless the mirror is open",
        ),
    }
}

fn waves(snapshot: &Snapshot, applications: &[Node<'_>], settings: &[Node<'_>]) -> Check {
    let is_pattern = !snapshot.facts.patterns.is_empty() || !settings.is_empty();
    let is_checked =
        settings.iter().any(|config_map| config_map["data"][HEALTH_CHECK].text().eq_ignore_ascii_case("true"));
    let has_wave =
        |child: &&Node<'_>| annotation(child, "argocd.argoproj.io/sync-wave").is_some_and(|wave| wave != "0");
    let ordered = applications.iter().filter(has_wave).filter(|child| manager_of(child).is_some());
    match named(ordered.filter(|_| is_pattern && !is_checked).map(title)) {
        None => WAVES.pass("no child Application has a sync wave that is ignored"),
        Some(names) => WAVES.warn(
            format!("these child Applications have sync waves, but nothing waits for their health: {names}"),
            format!("set {HEALTH_CHECK} to \"true\" in the ConfigMap {}", pattern::CONFIG_MAP),
        ),
    }
}
