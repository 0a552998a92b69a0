//! Tries the edits of images in Helm values on a render. A chart may put a registry before a value, or refuse a new one.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::comparison::{Baseline, Harm, Renders, Seen, with_mark};
use super::result::{Label, Rewritten};
use super::sheet::{Action, Reference, Sheet};
use crate::checkout::input::{charts_around, is_values_by_name};
use crate::checkout::render::Drafts;
use crate::engine::resolve::Snapshot;
use crate::syntax::document::text::counted;
use crate::syntax::reference::image::{looks_like_host, split_image};
use crate::syntax::reference::location::host_of;

/// Finding the edits that make a render fail takes several renders for each.
const MAX_RENDERS: usize = 64;
const HOSTLESS: &str = "it names no registry, and no render shows that its chart adds none, since the chart or helm is not here, \
                        or other values replace this one; give --repo or --fetch, or write it with --uncovered";
const UNTRIED: &str = "no render shows that its chart takes the mirror's name, since the chart or helm is not here, \
                       or the value is not used; give the chart too, or --repo or --fetch, or write it with --uncovered";

/// Renders the given paths with these drafts, and each of these charts with its file of values.
pub type Trial<'t> = &'t dyn Fn(Drafts, &[(PathBuf, PathBuf)]) -> Result<Renders>;

/// One value, with all its references.
struct Candidate {
    sheet: usize,
    references: Vec<usize>,
    from: String,
    to: String,
}

struct Judge<'j, 'b> {
    sheets: &'j [Sheet<'b>],
    candidates: &'j [Candidate],
    render: &'j dyn Fn(Drafts) -> Result<Renders>,
    baseline: Baseline<'j>,
    renders_left: usize,
    accepted: Vec<usize>,
    /// What the render with all of `accepted` has shown.
    seen: Seen,
    refused: BTreeMap<usize, (Label, &'static str)>,
}

/// Gives an objection to each edit that fails. With `writes_uncovered`, one that no render shows is made in any case.
pub fn run(
    snapshot: &Snapshot,
    sheets: &mut [Sheet<'_>],
    trial: Trial<'_>,
    writes_uncovered: bool,
    result: &mut Rewritten<'_>,
) -> Result<()> {
    let candidates = candidates(sheets);
    if candidates.is_empty() {
        return Ok(());
    }
    // Such a file may be one that only a pipeline gives to Helm.
    let files = sheets.iter().filter_map(|sheet| sheet.file.as_deref()).filter(|file| is_values_by_name(file));
    let charts = files.filter_map(|file| Some((charts_around(file).next()?.to_owned(), file.to_owned())));
    let charts: Vec<_> = charts.filter(|(chart, file)| chart.join("values.yaml") != *file).collect();
    let render = &|drafts| trial(drafts, &charts);
    let (accepted, seen, refused) = Default::default();
    let edits = candidates.iter().map(|candidate| (candidate.from.as_str(), candidate.to.as_str())).collect();
    let baseline = Baseline { snapshot, edits, first: render(Drafts::new())?, second: render(Drafts::new())? };
    let renders_left = MAX_RENDERS;
    let mut judge = Judge { sheets, candidates: &candidates, render, baseline, renders_left, accepted, seen, refused };
    judge.sort_out(&Vec::from_iter(0..candidates.len()))?;
    let Judge { seen, refused, .. } = judge;
    let mut untried = 0;
    for (id, candidate) in candidates.iter().enumerate() {
        let has_host = looks_like_host(host_of(split_image(candidate.from.rsplit("://").next().unwrap_or_default()).0));
        let (shown, doubt) = if has_host { (&seen.reached, UNTRIED) } else { (&seen.confirmed, HOSTLESS) };
        let is_unseen = !shown.contains(&id);
        let objection = refused.get(&id).copied().or((is_unseen && !writes_uncovered).then_some((Label::Left, doubt)));
        untried += usize::from(is_unseen && objection.is_none());
        for &reference in &candidate.references {
            sheets[candidate.sheet].references[reference].objection = objection.map(|(label, why)| (label, why.into()));
        }
    }
    if untried > 0 {
        let remark =
            "no render shows what becomes of them; compare the renders, or give their charts with --repo or --fetch";
        result.say_all(
            Label::Warning,
            &[format!("edited untried: {} in Helm values, since {remark}", counted(untried, "image"))],
        );
    }
    Ok(())
}

fn candidates(sheets: &[Sheet<'_>]) -> Vec<Candidate> {
    let mut all = BTreeMap::new();
    for (sheet, references) in sheets.iter().map(|sheet| &sheet.references).enumerate() {
        for (index, Reference { document, finding, action, objection, .. }) in references.iter().enumerate() {
            let (Action::WriteIfItRenders(to), None) = (action, objection) else { continue };
            let new = Candidate { sheet, references: Vec::new(), from: finding.from.clone(), to: to.clone() };
            all.entry((sheet, document, finding.location(), &finding.from, to)).or_insert(new).references.push(index);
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
        let seen = self.baseline.compare(&(self.render)(self.drafts(&[&self.accepted, ids].concat()))?);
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
            let Candidate { sheet, references, to, .. } = &self.candidates[id];
            marked.entry(*sheet).or_default().extend(references.iter().map(|&it| (it, with_mark(id, to))));
        }
        let draft = |(sheet, marked): (usize, BTreeMap<usize, String>)| {
            let sheet = &self.sheets[sheet];
            let (spliced, _) =
                sheet.spliced(vec![Vec::new(); sheet.documents.len()], |index, _| marked.get(&index).cloned());
            Some((sheet.file.as_deref()?.to_owned(), spliced.text))
        };
        marked.into_iter().filter_map(draft).collect()
    }
}
