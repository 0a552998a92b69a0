//! Has an Argo CD compare its Applications after a change of the rule, and looks for errors that it did not have before.

use std::collections::HashSet;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::report::ArgoReport;
use crate::cluster::argocd::applications::{self, awaits_refresh, errors_of, instance_of};
use crate::cluster::argocd::rule_in_effect;
use crate::cluster::{Api, Failure};
use crate::engine::model::object::qualified_name;
use crate::syntax::document::Node;
use crate::syntax::document::text::{counted, redact_words, shortened};

/// How long to wait for an operator to pass the setting on, and again for Argo CD to compare.
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_secs(1);
const MAX_QUOTED_BYTES: usize = 400;

/// One Argo CD, as it was before the change.
pub struct Trial<'t> {
    namespace: &'t str,
    applications: Vec<Node<'static>>,
    known_errors: HashSet<ErrorId>,
}

impl<'t> Trial<'t> {
    pub async fn before_change(api: &Api, namespace: &'t str) -> Result<Trial<'t>, Failure> {
        let applications = applications_of(api, namespace).await?;
        let mut known_errors = HashSet::new();
        for application in &applications {
            known_errors.extend(errors_of_comparing(application).map(|error| ErrorId::of(application, error)));
        }
        Ok(Trial { namespace, applications, known_errors })
    }

    /// Why the new rule has to be taken back, if it has. What could not be seen becomes a warning.
    pub async fn fault_after_change(&self, api: &Api, rule: Option<&str>, report: &mut ArgoReport) -> Option<String> {
        self.try_out(api, rule, report).await.unwrap_or_else(|failure| {
            report
                .errors
                .push(format!("the rule in {} was not tried: {failure}; run mirrorgate doctor", self.namespace));
            None
        })
    }

    pub async fn refresh_after_taking_back(&self, api: &Api, report: &mut ArgoReport) {
        sleep(PAUSE).await;
        if let Err(failure) = self.refresh(api).await {
            report.errors.push(format!("cannot refresh the Applications of {}: {failure}", self.namespace));
        }
    }

    async fn try_out(&self, api: &Api, rule: Option<&str>, report: &mut ArgoReport) -> Result<Option<String>, Failure> {
        let untried = |why: &str| {
            format!("the rule in {} was not tried, since {why}; run mirrorgate doctor later", self.namespace)
        };
        if self.applications.is_empty() {
            report.warnings.extend(rule.map(|_| untried("it has no Application")));
            return Ok(None);
        }
        if !self.takes_effect(api, rule).await? {
            report.warnings.extend(rule.map(|_| untried("it has not reached argocd-cm")));
            return Ok(None);
        }
        // Argo CD has to notice its new settings first.
        sleep(PAUSE).await;
        let refreshed = self.refresh(api).await?;
        if refreshed.len() < self.applications.len() {
            let left = counted(self.applications.len() - refreshed.len(), "Application");
            let why = "the webhook would move those on any write; see what mirrorgate repoint says";
            report.warnings.push(format!("in {}, {left} got no refresh, since {why}", self.namespace));
        }
        report.refreshed.extend(refreshed);
        if rule.is_none() {
            return Ok(None);
        }
        let deadline = Instant::now() + PATIENCE;
        loop {
            sleep(PAUSE).await;
            let now = applications_of(api, self.namespace).await?;
            if let Some(fault) = now.iter().find_map(|application| self.new_error(application)) {
                return Ok(Some(fault));
            }
            if rule_in_effect(api, self.namespace).await?.as_deref() != rule {
                return Ok(Some("whatever manages the setting has removed the rule again; add it there".into()));
            }
            let waiting = Vec::from_iter(now.iter().filter(|application| awaits_refresh(application)));
            if waiting.iter().all(|application| !has_been_compared(application)) || Instant::now() > deadline {
                let why = format!("Argo CD has not compared {} yet", counted(waiting.len(), "Application"));
                if !waiting.is_empty() {
                    report.warnings.push(untried(&why));
                }
                return Ok(None);
            }
        }
    }

    async fn takes_effect(&self, api: &Api, rule: Option<&str>) -> Result<bool, Failure> {
        let is_running = self.applications.iter().any(has_been_compared);
        let deadline = Instant::now() + if is_running { PATIENCE } else { Duration::ZERO };
        while rule_in_effect(api, self.namespace).await?.as_deref() != rule {
            if Instant::now() > deadline {
                return Ok(false);
            }
            sleep(PAUSE).await;
        }
        Ok(true)
    }

    /// Returns those that it has refreshed.
    async fn refresh(&self, api: &Api) -> Result<Vec<String>, Failure> {
        let mut refreshed = Vec::new();
        for application in &self.applications {
            match applications::refresh(api, application).await {
                Ok(has_asked) => refreshed.extend(has_asked.then(|| qualified_name(application))),
                Err(failure) if failure.is_not_found() => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(refreshed)
    }

    fn new_error(&self, application: &Node<'_>) -> Option<String> {
        let mut errors = errors_of_comparing(application);
        let error = errors.find(|error| !self.known_errors.contains(&ErrorId::of(application, error)))?;
        let message = redact_words(error["message"].text());
        let message = shortened(&message, MAX_QUOTED_BYTES);
        Some(format!("Argo CD then reported a new error for {}: {message}", qualified_name(application)))
    }
}

/// What stays the same of an error, whose message may hold a port or a temporary file.
#[derive(PartialEq, Eq, Hash)]
struct ErrorId {
    application: String,
    condition: String,
    /// Argo CD calls `ignoreDifferences` a normalizer.
    is_about_rules: bool,
}

impl ErrorId {
    fn of(application: &Node<'_>, error: &Node<'_>) -> ErrorId {
        let is_about_rules = error["message"].text().contains("normalizer");
        ErrorId { application: qualified_name(application), condition: error["type"].text().into(), is_about_rules }
    }
}

/// A fetch comes before the rule is used, and a sync after the comparison. Both fail for reasons of their own.
fn errors_of_comparing<'n, 'a>(application: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    errors_of(application).filter(|error| {
        error["type"].text() != "SyncError" && !error["message"].text().starts_with("Failed to load target state")
    })
}

async fn applications_of(api: &Api, namespace: &str) -> Result<Vec<Node<'static>>, Failure> {
    let mut all = applications::list(api).await?;
    all.retain(|application| instance_of(application) == namespace);
    Ok(all)
}

/// No Argo CD may be looking after one that has not.
fn has_been_compared(application: &Node<'_>) -> bool {
    !application["status"]["reconciledAt"].is_null()
}
