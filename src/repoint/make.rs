//! Makes a plan from what the cluster holds. It writes nothing.

use std::sync::Arc;

use super::operators::Operators;
use super::plan::{Options, Plan};
use super::{argo, one_move};
use crate::cluster::{Api, declarations, stored};
use crate::kinds::{self, Kind};
use crate::model::argo::manager_of;
use crate::model::resource::SUBSCRIPTIONS;
use crate::resolve::Snapshot;

pub async fn make_plan(api: &Api, snapshot: &Snapshot, options: &Options<'_>) -> Plan {
    let mut plan = Plan::default();
    let compared = declarations::compare(api, &snapshot.config).await;
    plan.errors = compared.map_or_else(|failure| vec![failure.message], |found| found.mistakes);
    let operators = Operators::read(api, options.namespace).await;
    let mut kinds: Vec<&Arc<Kind>> =
        snapshot.config.kinds_to_list(options.namespace).filter(|kind| kind.is_repointed()).collect();
    kinds.sort_by_key(|kind| kind.traits.repoint_order.unwrap_or(u8::MAX));
    for kind in kinds {
        let objects = match kind.resource() {
            SUBSCRIPTIONS => operators.subscriptions_in(options.namespace),
            _ => stored::all(api, kind, options.namespace).await,
        };
        let plan_one = |object| one_move::plan(snapshot, options, &operators, kind, object);
        match objects {
            Ok(objects) => plan.moves.extend(objects.into_iter().filter_map(plan_one)),
            Err(failure) if let Some(refusal) = stored::describe_refusal(kind, &failure) => plan.errors.push(refusal),
            Err(failure) => plan.errors.push(format!("{} not checked: {failure}", kind.resource().plural)),
        }
    }
    if plan.moves.iter().any(|planned| manager_of(&planned.object).is_some()) {
        match stored::all(api, kinds::applications(), "").await {
            Ok(applications) => plan.applications = applications,
            Err(failure) => plan.errors.push(format!("no Application can be refreshed: {failure}")),
        }
    }
    argo::hold_back(api, snapshot, &mut plan).await;
    plan
}
