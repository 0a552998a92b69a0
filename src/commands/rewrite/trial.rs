//! Tries the edits of images in Helm values on a render. A chart may put a registry before a value, or refuse a new one.

use std::collections::BTreeMap;

use anyhow::Result;

use super::comparison::{Baseline, Harm, Seen, with_mark};
use super::edited_file::{EditAction, EditedFile, Reference};
use super::options::RewriteOptions;
use super::result::{Label, Rewritten};
use super::trial_groups::TrialGroup;
use super::trial_renders::TrialRenderer;
use crate::checkout::render::Drafts;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::splice::splice;
use crate::syntax::document::text::counted;
use crate::syntax::reference::image::{looks_like_host, split_image};
use crate::syntax::reference::location::host_of;

/// Finding the edits that make a render fail takes several renders for each.
const MAX_RENDERS: usize = 64;
const HOSTLESS: &str = "it names no registry, and no render shows that its chart adds none, since the chart or helm is not here, \
                        or the chart does not use this value; give --repo or --fetch, or write it with --uncovered";
const UNTRIED: &str = "no render shows that its chart takes the mirror's name, since the chart or helm is not here, \
                       or the value is not used; give the chart too, or --repo or --fetch, or write it with --uncovered";

/// One value, with all its references.
struct ValueEdit {
    file: usize,
    references: Vec<usize>,
    from: String,
    to: String,
}

/// Finds out which candidates do harm.
struct Judge<'j, 'b> {
    files: &'j [EditedFile<'b>],
    candidates: &'j [ValueEdit],
    renderer: &'j TrialRenderer<'j>,
    baseline: Baseline<'j>,
}

/// What it has found.
#[derive(Default)]
struct TrialResult {
    accepted: Vec<usize>,
    /// What the render with all of `accepted` has shown.
    seen: Seen,
    refused: BTreeMap<usize, (Label, &'static str)>,
}

/// Gives an objection to each edit that fails. With `--uncovered`, one that no render shows is made in any case.
pub fn run(
    snapshot: &Snapshot,
    files: &mut [EditedFile<'_>],
    options: RewriteOptions<'_>,
    result: &mut Rewritten<'_>,
) -> Result<()> {
    let candidates = candidates(files);
    if candidates.is_empty() {
        return Ok(());
    }
    let renderer = &TrialRenderer::new(options.rendering, files)?;
    let baseline = Baseline {
        snapshot,
        edits: candidates.iter().map(|candidate| (candidate.from.as_str(), candidate.to.as_str())).collect(),
        first: renderer.render(Drafts::new())?,
        second: renderer.render(Drafts::new())?,
    };
    let TrialResult { seen, refused, .. } = Judge { files, candidates: &candidates, renderer, baseline }.try_all()?;
    let mut untried = 0;
    for (id, candidate) in candidates.iter().enumerate() {
        let has_host = looks_like_host(host_of(split_image(candidate.from.rsplit("://").next().unwrap_or_default()).0));
        let (shown, doubt) = if has_host { (&seen.reached, UNTRIED) } else { (&seen.confirmed, HOSTLESS) };
        let is_unseen = !shown.contains(&id);
        let objection =
            refused.get(&id).copied().or((is_unseen && !options.writes_uncovered).then_some((Label::Left, doubt)));
        untried += usize::from(is_unseen && objection.is_none());
        for &reference in &candidate.references {
            files[candidate.file].references[reference].objection = objection.map(|(label, why)| (label, why.into()));
        }
    }
    if untried > 0 {
        let remark =
            "no render shows what becomes of them; compare the renders, or give their charts with --repo or --fetch";
        result.say(
            Label::Warning,
            format!("edited untried: {} in Helm values, since {remark}", counted(untried, "image")),
        );
    }
    Ok(())
}

fn candidates(files: &[EditedFile<'_>]) -> Vec<ValueEdit> {
    let mut all = BTreeMap::new();
    for (file, references) in files.iter().map(|file| &file.references).enumerate() {
        for (index, Reference { document, finding, action, objection, .. }) in references.iter().enumerate() {
            let (EditAction::WriteIfItRenders(to), None) = (action, objection) else { continue };
            let new = ValueEdit { file, references: Vec::new(), from: finding.from.clone(), to: to.clone() };
            all.entry((file, document, finding.location(), &finding.from, to)).or_insert(new).references.push(index);
        }
    }
    all.into_values().collect()
}

impl Judge<'_, '_> {
    /// Tries the edits in groups. If a render is still broken then, the groups were guessed wrong, and all form one.
    fn try_all(&self) -> Result<TrialResult> {
        let renders = &self.baseline.first;
        if renders.is_empty() {
            return Ok(TrialResult::default());
        }
        let in_files = Vec::from_iter(self.candidates.iter().map(|candidate| candidate.file));
        let judged = self.sort_out(TrialGroup::guessed(&in_files, self.files, renders))?;
        if judged.seen.broken.is_empty() {
            return Ok(judged);
        }
        self.sort_out(vec![TrialGroup::of_all(self.candidates.len(), renders)])
    }

    /// Accepts as many edits as do no harm together. Each render tries the next set of every group.
    fn sort_out(&self, mut groups: Vec<TrialGroup>) -> Result<TrialResult> {
        let mut result = TrialResult::default();
        let mut is_seen_current = true;
        for _ in 0..MAX_RENDERS {
            groups.retain(|group| !group.untried.is_empty());
            if groups.is_empty() {
                break;
            }
            let sets = Vec::from_iter(groups.iter_mut().filter_map(|group| group.untried.pop()));
            let accepted_before = result.accepted.len();
            let tried = [result.accepted.clone(), sets.concat()].concat();
            let seen = self.seen_with(&tried)?;
            let has_culprit = sets.iter().flatten().any(|id| seen.harmful.contains_key(id));
            for (group, ids) in groups.iter_mut().zip(sets) {
                result.judge(group, ids, &seen, has_culprit);
            }
            if result.accepted.len() == tried.len() {
                result.seen = seen;
                is_seen_current = true;
            } else if result.accepted.len() > accepted_before {
                is_seen_current = false;
            }
        }
        let reason = "too many edits fail to try this one too; run rewrite again";
        let left = groups.into_iter().flat_map(|group| group.untried).flatten();
        result.refused.extend(left.map(|id| (id, (Label::Left, reason))));
        if !is_seen_current {
            result.seen = self.seen_with(&result.accepted)?;
        }
        Ok(result)
    }

    fn seen_with(&self, ids: &[usize]) -> Result<Seen> {
        Ok(self.baseline.compare(&self.renderer.render(self.drafts(ids))?))
    }

    fn drafts(&self, ids: &[usize]) -> Drafts {
        let mut marked = BTreeMap::<usize, BTreeMap<usize, String>>::new();
        for &id in ids {
            let ValueEdit { file, references, to, .. } = &self.candidates[id];
            marked.entry(*file).or_default().extend(references.iter().map(|&it| (it, with_mark(id, to))));
        }
        let draft = |(file, marked): (usize, BTreeMap<usize, String>)| {
            let file = &self.files[file];
            let mut edits = vec![Vec::new(); file.documents.len()];
            file.add_hand_edits(&mut edits, |index, _| marked.get(&index).cloned());
            let spliced = splice(&file.text.content, &file.documents, &edits);
            Some((file.path.as_deref()?.to_owned(), spliced.text))
        };
        marked.into_iter().filter_map(draft).collect()
    }
}

impl TrialResult {
    /// Accepts or refuses the group's set that a render has tried, or leaves it smaller sets to try.
    fn judge(&mut self, group: &mut TrialGroup, ids: Vec<usize>, seen: &Seen, has_culprit: bool) {
        let (harmful, others): (Vec<usize>, Vec<usize>) = ids.iter().partition(|id| seen.harmful.contains_key(id));
        let is_broken = group.renders.iter().any(|render| seen.broken.contains(render));
        if !harmful.is_empty() {
            let objection = |id: &usize| match seen.harmful[id] {
                Harm::Needless => (Label::Kept, "another value gives it the mirror's name"),
                Harm::Spoils => (
                    Label::Left,
                    "with the mirror's name here, its chart renders another image; edit the value that holds the registry",
                ),
            };
            self.refused.extend(harmful.iter().map(|id| (*id, objection(id))));
            group.untried.extend(Some(others).filter(|others| !others.is_empty()));
        } else if !is_broken {
            self.accepted.extend(ids);
        } else if has_culprit {
            // That edit of another group may be what broke it, and is gone from the next render.
            group.untried.push(ids);
        } else if let [id] = ids[..] {
            let reason = "with the mirror's name here, a render fails or changes in more than that; edit it by hand";
            self.refused.insert(id, (Label::Left, reason));
        } else {
            group.untried.extend(ids.chunks(ids.len().div_ceil(2)).rev().map(Vec::from));
        }
    }
}
