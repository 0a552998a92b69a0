//! Plans how to heal the Pods that cannot pull. It writes nothing.

use super::moves::{Move, MoveStatus, Moves};
use super::successors::Successors;
use crate::cluster::{Api, Parts, Query};
use crate::engine::decide::healing::prognosis::{Cure, Healer, Prognosis, prognosis};
use crate::engine::kinds;
use crate::engine::model::decision::Decision;
use crate::engine::model::resource::PODS;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::Node;

pub async fn plan_for_pods(api: &Api, snapshot: &Snapshot, namespace: &str) -> Moves {
    let mut plan = Moves::default();
    if snapshot.config.mode(kinds::pods()).is_none() {
        plan.errors.push("no Pod was checked, since modes.pods is off; turn it on".into());
        return plan;
    }
    let query = Query::all(PODS, namespace);
    let parts = Parts::for_pulls();
    let listed = api.each_object(&query, &parts, |pod| match pod {
        Ok(pod) => plan.moves.extend(plan_one(snapshot, pod)),
        Err(failure) => plan.errors.push(format!("one of the pods not checked: {failure}")),
    });
    let failure = listed.await.err();
    plan.errors.extend(failure.map(|failure| format!("pods not checked: {failure}")));
    let mut successors = Successors::default();
    for planned in plan.moves.iter_mut().filter(|planned| planned.cure == Some(Cure::Evict)) {
        if let Some(objection) = successors.objection(api, &planned.object).await {
            planned.stop(MoveStatus::Skipped, format!("{}, but {objection}", planned.reason));
        }
    }
    plan
}

/// `None` if the Pod needs nothing, or works as it is.
fn plan_one(snapshot: &Snapshot, pod: Node<'static>) -> Option<Move> {
    let Prognosis { renames, cure, reason } = prognosis(snapshot, &pod, Healer::Person)?;
    Some(Move {
        kind: snapshot.config.kinds.kind_of(&pod)?,
        status: if cure.is_some() { MoveStatus::Planned } else { MoveStatus::Skipped },
        object: pod,
        changes: renames.into_iter().map(|rename| rename.change).collect(),
        left: Vec::new(),
        reason,
        cure,
        forecast: None,
        // The Pod is judged again before the write.
        undo: Vec::new(),
        decision: Decision::default(),
        is_unserved: false,
    })
}
