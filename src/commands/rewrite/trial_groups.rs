//! Guesses which edits can break which renders, so that unrelated charts are tried in the same run.

use std::collections::HashMap;
use std::path::Path;

use super::edited_file::EditedFile;
use super::trial_renders::{RenderKey, Renders};
use crate::checkout::render::Output;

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
        let edits_of = |(key, output): (&RenderKey, &Output)| {
            let starter =
                if let RenderKey::OfPaths(_, Some((file, _))) = key { by_name.get(file.as_str()) } else { None };
            let read = output.covered.iter().filter_map(|path| by_folder.get(path.as_path()));
            Vec::from_iter(starter.into_iter().chain(read).flatten().copied())
        };
        let edits_by_render = Vec::from_iter(renders.iter().map(edits_of));
        let mut leaders = Vec::from_iter(0..edits.len());
        for pair in edits_by_render.iter().chain(by_name.values()).flat_map(|together| together.windows(2)) {
            let [first, second] = [pair[0], pair[1]].map(|edit| leader_of(edit, &mut leaders));
            leaders[first.max(second)] = first.min(second);
        }
        let mut groups =
            Vec::from_iter(edits.iter().map(|_| TrialGroup { untried: vec![Vec::new()], renders: Vec::new() }));
        for edit in 0..edits.len() {
            groups[leader_of(edit, &mut leaders)].untried[0].push(edit);
        }
        for (render, edits) in edits_by_render.iter().enumerate() {
            if let Some(&edit) = edits.first() {
                groups[leader_of(edit, &mut leaders)].renders.push(render);
            }
        }
        groups.retain(|group| !group.untried[0].is_empty());
        groups
    }
}

/// The edit that stands for its whole group. Shortens the way there for the next time.
fn leader_of(mut edit: usize, leaders: &mut [usize]) -> usize {
    while leaders[edit] != edit {
        leaders[edit] = leaders[leaders[edit]];
        edit = leaders[edit];
    }
    edit
}
