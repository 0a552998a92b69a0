//! The renders on which edits of Helm values are tried.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::edited_file::EditedFile;
use crate::checkout::input::{charts_around, is_values_by_name};
use crate::checkout::render::{Drafts, Output, Renderer, Settings};
use crate::commands::shared::global_flags::runtime;
use crate::commands::shared::render::with_progress;

/// What tells one render from the others, and is the same in every trial.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum RenderKey {
    /// What has led to it, and the file and line that start it.
    OfPaths(Vec<String>, Option<(String, usize)>),
    /// The position of a chart that is rendered with one more file of values.
    OfValuesFile(usize),
}

/// All that one trial renders.
pub type Renders = BTreeMap<RenderKey, Output>;

/// Renders the same things again and again, with other drafts of the files.
pub struct TrialRenderer<'s> {
    /// `None` for input that is rendered already.
    renderer: Option<Renderer<'s>>,
    /// Charts, each with a file of values that only a pipeline may give to Helm.
    charts: Vec<(PathBuf, PathBuf)>,
}

impl<'s> TrialRenderer<'s> {
    pub fn new(settings: Option<&Settings<'s>>, files: &[EditedFile<'_>]) -> Result<TrialRenderer<'s>> {
        let mut charts = Vec::new();
        for path in files.iter().filter_map(|file| file.path.as_deref()).filter(|path| is_values_by_name(path)) {
            if let Some(chart) = charts_around(path).next().filter(|chart| chart.join("values.yaml") != path) {
                charts.push((chart.into(), path.into()));
            }
        }
        let renderer = settings.map(|settings| Renderer::new(settings.clone(), runtime()?)).transpose()?;
        Ok(TrialRenderer { renderer, charts })
    }

    pub fn render(&self, drafts: Drafts) -> Result<Renders> {
        let mut renders = Renders::new();
        let Some(renderer) = &self.renderer else { return Ok(renders) };
        let (_, rendering) = with_progress(renderer, drafts.clone())?;
        // What is left out by chance would get a good edit blamed, or hide the harm of a bad one.
        let check_whole = || renderer.check_whole().context("cannot try the edits of Helm values");
        check_whole()?;
        for render in rendering.renders {
            renders.insert(RenderKey::OfPaths(render.via, render.site.place), render.source.output);
        }
        for (position, mut output) in renderer.render_with_values(drafts, &self.charts)?.into_iter().enumerate() {
            let (_, values_file) = &self.charts[position];
            output.covered.push(values_file.clone());
            renders.insert(RenderKey::OfValuesFile(position), output);
        }
        check_whole()?;
        Ok(renders)
    }
}
