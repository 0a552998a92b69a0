//! Argo CD ApplicationSets. Only generators change: the template's Applications are rewritten at birth.

use crate::document::{Field, OverBudget};
use crate::engine::decide::{Decision, Subject};
use crate::model::finding::RefType;
use crate::resolve::World;
use crate::resolve::repositories::{self, Content};

pub fn decide(world: &World, subject: &Subject<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    decide_generators(world, &subject.object.get("spec"), decision)
}

fn decide_generators(world: &World, parent: &Field<'_>, decision: &mut Decision) -> Result<(), OverBudget> {
    for generator in parent.get("generators").items() {
        let url = generator.at("/git/repoURL");
        if !url.text().is_empty() {
            decision.budget.spend(repositories::cost(world, url.text()))?;
            let (verdict, _) = repositories::decide(world, url.text(), Content::Git);
            decision.settle(url, RefType::Git, verdict)?;
        }
        for nested in ["matrix", "merge"] {
            decide_generators(world, &generator.get(nested), decision)?;
        }
    }
    Ok(())
}
