//! The fields of an object that hold a reference: those that its kind declares, and those that its rules find.

use super::rules::{helm_release, tekton};
use super::subject::Subject;
use crate::engine::kinds::{Match, Rules};
use crate::syntax::document::{Budget, OverBudget};

pub fn find<'s>(subject: &Subject<'s>, budget: &mut Budget) -> Result<Vec<Match<'s, 's>>, OverBudget> {
    let kind = subject.kind;
    let object = &subject.object;
    match kind.traits.rules {
        Some(Rules::Tekton) => tekton::find(object, &kind.declared.kind, budget),
        Some(Rules::ResolutionRequest) => tekton::find_in_request(object, budget),
        Some(Rules::HelmRelease) => helm_release::find_images(object, budget),
        _ => kind.matches(object, budget),
    }
}
