//! Tries the edits of images in Helm values on a render. A chart may put a registry before a value, or refuse a new one.

use std::collections::BTreeMap;

use anyhow::Result;

use super::comparison::{Baseline, Harm, Seen, with_mark};
use super::edited_file::{EditAction, EditedFile, Reference};
use super::options::RewriteOptions;
use super::result::{Label, Rewritten};
use super::trial_renders::TrialRenderer;
use crate::checkout::render::Drafts;
use crate::engine::resolve::Snapshot;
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
    renders_left: usize,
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
    let mut judge = Judge {
        files,
        candidates: &candidates,
        renderer,
        baseline,
        renders_left: MAX_RENDERS,
        accepted: Vec::new(),
        seen: Seen::default(),
        refused: BTreeMap::new(),
    };
    judge.sort_out(&Vec::from_iter(0..candidates.len()))?;
    let Judge { seen, refused, .. } = judge;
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
    /// Accepts as many of these as do no harm beside those that are accepted already.
    fn sort_out(&mut self, ids: &[usize]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let Some(renders_left) = self.renders_left.checked_sub(1) else {
            let reason = "too many edits fail to try this one too; run rewrite again";
            self.refused.extend(ids.iter().map(|&id| (id, (Label::Left, reason))));
            return Ok(());
        };
        self.renders_left = renders_left;
        let seen = self.baseline.compare(&self.renderer.render(self.drafts(&[&self.accepted, ids].concat()))?);
        let (harmful, others): (Vec<usize>, Vec<usize>) = ids.iter().partition(|id| seen.harmful.contains_key(id));
        if !seen.is_broken && seen.harmful.is_empty() {
            self.accepted.extend(ids);
            self.seen = seen;
        } else if !harmful.is_empty() {
            let objection = |id: &usize| match seen.harmful[id] {
                Harm::Needless => (Label::Kept, "another value gives it the mirror's name"),
                Harm::Spoils => (
                    Label::Left,
                    "with the mirror's name here, its chart renders another image; edit the value that holds the registry",
                ),
            };
            self.refused.extend(harmful.iter().map(|id| (*id, objection(id))));
            self.sort_out(&others)?;
        } else if let [id] = ids {
            let reason = "with the mirror's name here, a render fails or changes in more than that; edit it by hand";
            self.refused.insert(*id, (Label::Left, reason));
        } else {
            ids.chunks(ids.len().div_ceil(2)).try_for_each(|half| self.sort_out(half))?;
        }
        Ok(())
    }

    fn drafts(&self, ids: &[usize]) -> Drafts {
        let mut marked = BTreeMap::<usize, BTreeMap<usize, String>>::new();
        for &id in ids {
            let ValueEdit { file, references, to, .. } = &self.candidates[id];
            marked.entry(*file).or_default().extend(references.iter().map(|&it| (it, with_mark(id, to))));
        }
        let draft = |(file, marked): (usize, BTreeMap<usize, String>)| {
            let file = &self.files[file];
            let (spliced, _) =
                file.spliced(vec![Vec::new(); file.documents.len()], |index, _| marked.get(&index).cloned());
            Some((file.path.as_deref()?.to_owned(), spliced.text))
        };
        marked.into_iter().filter_map(draft).collect()
    }
}
