//! Argo CD ApplicationSets. Only generators change: the template's Applications are rewritten at birth.

use crate::document::{Field, OverBudget};
use crate::policy::World;
use crate::policy::decision::{Decision, Subject};
use crate::policy::finding::RefType;
use crate::policy::repositories::{self, Content};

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
