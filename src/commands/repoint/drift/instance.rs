//! Changes the settings of one Argo CD, and takes the change back if Argo CD then reports errors.

use super::report::{ArgoChange, ArgoOptions, ArgoReport};
use super::trial::Trial;
use crate::cluster::Api;
use crate::cluster::argocd::rule::RULE;
use crate::cluster::argocd::{DriftSetting, Instance};
use crate::commands::repoint::moves::MoveStatus;
use crate::engine::model::argo::manager_of;
use crate::syntax::document::Node;

/// An operator writes the status of an ArgoCD at any time.
const MAX_ATTEMPTS: usize = 4;

pub async fn change(api: &Api, options: &ArgoOptions<'_>, instance: &Instance, report: &mut ArgoReport) {
    let wanted = (!options.removes).then_some(RULE.as_str());
    let mut changes = Vec::from_iter(instance.settings.iter().map(|setting| planned(setting, wanted)));
    // One is generated from the other, so half of a change would not last.
    let is_possible = changes.iter().all(|change| change.status != MoveStatus::Failed);
    if options.applies && is_possible && changes.iter().any(|change| change.status == MoveStatus::Planned) {
        apply(api, instance, wanted, &mut changes, report).await;
    }
    report.changes.extend(changes);
}

fn planned(setting: &DriftSetting, wanted: Option<&str>) -> ArgoChange {
    let (status, reason) = describe(setting, wanted).unwrap_or_else(|cause| (MoveStatus::Failed, cause));
    // If there can be none, the reason says why.
    let manifest = wanted.and_then(|rule| setting.manifest_with(rule).ok()).unwrap_or_default();
    let namespace = setting.namespace().into();
    let name = setting.name().into();
    ArgoChange { kind: setting.resource.kind, namespace, name, status, reason, manifest }
}

fn describe(setting: &DriftSetting, wanted: Option<&str>) -> Result<(MoveStatus, String), String> {
    let mut reason = match (setting.rule()?.as_deref(), wanted) {
        (None, None) => return Ok((MoveStatus::Skipped, "it has no rule of mirrorgate's".into())),
        (present, _) if present == wanted => return Ok((MoveStatus::Skipped, "it has the rule already".into())),
        (_, None) => format!("takes mirrorgate's rule out of {}", setting.place()),
        (_, Some(_)) => format!("adds a rule to {}, by which a rewrite is no drift", setting.place()),
    };
    // A change that cannot be made fails in the plan already.
    setting.object_with(wanted)?;
    if let Some(manager) = manager_of(&Node::from(&setting.object)) {
        reason += &format!(
            "; the Application {manager} manages this object, so change it in Git too, if Git has that setting"
        );
    }
    Ok((MoveStatus::Planned, reason))
}

async fn apply(
    api: &Api,
    instance: &Instance,
    wanted: Option<&str>,
    changes: &mut [ArgoChange],
    report: &mut ArgoReport,
) {
    let trial = match Trial::before_change(api, &instance.namespace).await {
        Ok(trial) => trial,
        Err(failure) => return report.errors.push(format!("{} was not changed: {failure}", instance.namespace)),
    };
    for (setting, change) in instance.settings.iter().zip(&mut *changes) {
        if change.status != MoveStatus::Planned {
            continue;
        }
        if let Err(cause) = write(api, setting, wanted).await {
            change.status = MoveStatus::Failed;
            change.reason = cause;
            return;
        }
        change.status = MoveStatus::Repointed;
    }
    let Some(fault) = trial.fault_after_change(api, wanted, report).await else { return };
    for (setting, change) in instance.settings.iter().zip(changes) {
        if change.status != MoveStatus::Repointed {
            continue;
        }
        change.status = MoveStatus::Failed;
        change.manifest = String::new();
        change.reason = match write(api, setting, setting.rule().unwrap_or_default().as_deref()).await {
            Ok(()) => format!("{fault}; the change was taken back"),
            Err(cause) => {
                format!("{fault}; the change could not be taken back: {cause}; run repoint --argocd --remove --apply")
            }
        };
    }
    trial.refresh_after_taking_back(api, report).await;
}

/// Starts from the object as it is now, so that no one else's change is lost.
async fn write(api: &Api, setting: &DriftSetting, rule: Option<&str>) -> Result<(), String> {
    let mut attempts = 0;
    loop {
        attempts += 1;
        let mut current = setting.clone();
        let stored = api.get(setting.resource, setting.namespace(), setting.name()).await;
        current.object = stored.map_err(|failure| failure.message)?.ok_or("it is gone; run repoint again")?;
        match api.replace(setting.resource, &current.object_with(rule)?).await {
            Err(failure) if failure.is_conflict() && attempts < MAX_ATTEMPTS => {}
            written => return written.map(drop).map_err(|failure| failure.message),
        }
    }
}
