//! Guesses which edits can break which renders, so that unrelated charts are tried in the same run.

use std::collections::HashMap;
use std::path::Path;

use super::edited_file::EditedFile;
use super::trial_renders::{RenderKey, Renders};

/// Edits, and the renders that only they bear on.
#[derive(Default)]
pub struct TrialGroup {
    /// The sets that are still to be tried, the next one last.
    pub untried: Vec<Vec<usize>>,
    /// By their place in the baseline.
    pub renders: Vec<usize>,
}

impl TrialGroup {
    /// With no guess: any of these edits may break any render.
    pub fn of_all(edits: usize, renders: &Renders) -> TrialGroup {
        TrialGroup { untried: vec![Vec::from_iter(0..edits)], renders: Vec::from_iter(0..renders.len()) }
    }

    /// `edits` holds the position of each one's file. Files that go into one render are of one group.
    pub fn guessed(edits: &[usize], files: &[EditedFile<'_>], renders: &Renders) -> Vec<TrialGroup> {
        let mut by_name = HashMap::new();
        let mut by_folder = HashMap::<&Path, Vec<usize>>::new();
        for (edit, file) in edits.iter().map(|&file| &files[file]).enumerate() {
            by_name.entry(file.text.input.name.as_str()).or_insert_with(Vec::new).push(edit);
            for path in file.path.iter().flat_map(|path| path.ancestors()) {
                by_folder.entry(path).or_default().push(edit);
            }
        }
        let mut leaders = Vec::from_iter(0..edits.len());
        for of_one_file in by_name.values_mut() {
            collapse(of_one_file, &mut leaders);
        }
        // For each render: one of the edits that bear on it.
        let mut edit_by_render = Vec::new();
        for (key, output) in renders {
            let mut together = Vec::new();
            if let RenderKey::OfPaths(_, Some((starter, _))) = key {
                together.extend(by_name.get(starter.as_str()).into_iter().flatten());
            }
            for path in &output.covered {
                together.extend(by_folder.get_mut(path.as_path()).and_then(|below| collapse(below, &mut leaders)));
            }
            edit_by_render.push(collapse(&mut together, &mut leaders));
        }
        let mut groups =
            Vec::from_iter(edits.iter().map(|_| TrialGroup { untried: vec![Vec::new()], renders: Vec::new() }));
        for edit in 0..edits.len() {
            groups[leader_of(edit, &mut leaders)].untried[0].push(edit);
        }
        for (render, edit) in edit_by_render.into_iter().enumerate() {
            if let Some(edit) = edit {
                groups[leader_of(edit, &mut leaders)].renders.push(render);
            }
        }
        groups.retain(|group| !group.untried[0].is_empty());
        groups
    }
}

/// Puts these edits into one group. Only the first stays in the list, since it now stands for all. Returns that one.
fn collapse(together: &mut Vec<usize>, leaders: &mut [usize]) -> Option<usize> {
    for pair in together.windows(2) {
        let [first, second] = [pair[0], pair[1]].map(|edit| leader_of(edit, leaders));
        leaders[first.max(second)] = first.min(second);
    }
    together.truncate(1);
    together.first().copied()
}

/// The edit that stands for its whole group. Shortens the way there for the next time.
fn leader_of(mut edit: usize, leaders: &mut [usize]) -> usize {
    while leaders[edit] != edit {
        leaders[edit] = leaders[leaders[edit]];
        edit = leaders[edit];
    }
    edit
}
