//! Carries a plan out.

use std::collections::BTreeMap;

use serde_json::json;

use super::plan::{Plan, Status};
use crate::argocd::applications;
use crate::cluster::Api;
use crate::document::Edit;
use crate::model::argo::manages;
use crate::model::object::{name_of, namespace_of, qualified};

pub async fn apply(api: &Api, plan: &mut Plan) {
    let mut managers = BTreeMap::new();
    for planned in plan.moves.iter_mut().filter(|planned| planned.status == Status::Planned) {
        let guard = Edit::replace("/metadata/resourceVersion", planned.object["metadata"]["resourceVersion"].text());
        let patch = json!(planned.decision.patch().chain([&guard]).collect::<Vec<_>>());
        match api.patch(planned.kind.resource(), namespace_of(&planned.object), name_of(&planned.object), &patch).await
        {
            Ok(stored) if planned.decision.is_undone_in(&stored) => {
                planned.stop(Status::Failed, "a webhook stored another value; compare the configurations".into());
            }
            Ok(_) => {
                planned.status = Status::Repointed;
                let all = plan.applications.iter().filter(|application| manages(application, &planned.object));
                managers
                    .extend(all.map(|application| ((namespace_of(application), name_of(application)), application)));
            }
            Err(failure) if failure.is_conflict() => {
                planned.stop(Status::Failed, "it changed after it was read; run repoint again".into());
            }
            Err(failure) => planned.stop(Status::Failed, failure.message),
        }
    }
    for ((namespace, name), application) in managers {
        match applications::refresh(api, application).await {
            Ok(has_asked) => plan.refreshed.extend(has_asked.then(|| qualified(namespace, name))),
            Err(failure) => plan.errors.push(format!("cannot refresh the Application {namespace}/{name}: {failure}")),
        }
    }
}
