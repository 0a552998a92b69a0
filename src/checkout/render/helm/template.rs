//! One run of `helm template`.
//!
//! A repository's text reaches Helm only in files, after `--flag=`, or after `--`. Values go into files of our own
//! naming, since Helm splits a path at commas and fetches one that is a URL.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::chart::{Chart, Usage, chart_paths};
use crate::checkout::parallel::Memo;
use crate::checkout::render::location::{Location, LocationId};
use crate::checkout::render::output::Output;
use crate::checkout::render::programs::{Program, Programs};
use crate::checkout::render::scratch::{Scratch, write_file};
use crate::checkout::render::sources::Sources;
use crate::checkout::render::target::TargetCluster;
use crate::syntax::document::text::some_of;

/// All that decides a render, beside the chart.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Release {
    pub name: String,
    pub namespace: String,
    /// The texts of value files. The last wins.
    pub values: Vec<String>,
    /// By name.
    pub settings: Vec<(String, SetValue)>,
    /// The target's, if empty.
    pub kubernetes_version: String,
    /// The target's, if empty.
    pub api_versions: Vec<String>,
    /// Such as `--skip-tests`.
    pub switches: Vec<&'static str>,
    /// It comes from a chart repository.
    pub is_published: bool,
    /// The chart's own values.yaml does not count.
    pub drops_defaults: bool,
}

/// A single value that is set over the files of values.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum SetValue {
    /// As `--set` reads it.
    Typed(String),
    Text(String),
    /// The content of a file.
    File(Vec<u8>),
}

/// Renders charts.
pub struct Helm<'h> {
    programs: &'h Programs,
    scratch: &'h Scratch,
    sources: &'h Sources<'h>,
    target: &'h TargetCluster,
    charts: Memo<(LocationId, Usage), Result<Arc<Chart>, String>>,
    renders: Memo<(LocationId, Release), Result<Output, String>>,
    go_templates: Memo<(String, String), Result<String, String>>,
}

impl<'h> Helm<'h> {
    pub fn new(
        programs: &'h Programs,
        scratch: &'h Scratch,
        sources: &'h Sources<'h>,
        target: &'h TargetCluster,
    ) -> Self {
        Helm {
            programs,
            scratch,
            sources,
            target,
            charts: Memo::default(),
            renders: Memo::default(),
            go_templates: Memo::default(),
        }
    }

    /// `chart` is a folder, or a packed chart. A failure is a gap.
    pub fn render(&self, chart: &Location, release: &Release) -> Output {
        let rendered = self.renders.get((chart.id(), release.clone()), || {
            let folder = self.sources.unpacked(chart)?;
            let usage = Usage { is_published: release.is_published, drops_defaults: release.drops_defaults };
            let copy = || Chart::copy_of(&folder, usage, self.sources, self.scratch.folder()?).map(Arc::new);
            let chart = self.charts.get((folder.id(), usage), copy)?;
            let mut output = chart.output(self.template(&chart, release));
            let has_failed = output.gaps.iter().any(|gap| gap.subject.is_none());
            if release.api_versions.is_empty() && !chart.optional_apis.is_empty() && !has_failed {
                let api_versions =
                    TargetCluster::api_versions().into_iter().chain(chart.optional_apis.clone()).collect();
                let with_apis = chart.output(self.template(&chart, &Release { api_versions, ..release.clone() }));
                output.with_more_apis = with_apis.parts;
                let apis = Vec::from_iter(chart.optional_apis.iter().map(String::as_str));
                for gap in with_apis.gaps.iter().filter(|gap| gap.subject.is_none()) {
                    output.add_gap(format!("on a cluster with {}, {}", some_of(&apis), gap.cause));
                }
            }
            Ok(output)
        });
        let mut output = rendered.unwrap_or_else(Output::failed);
        output.covered.extend(if chart.is_folder() { chart_paths(chart) } else { chart.user_paths() });
        output
    }

    fn template(&self, chart: &Chart, release: &Release) -> Result<String, String> {
        let folder = self.scratch.temporary()?;
        let mut flags = Vec::new();
        let mut count = 0;
        let mut file_with = |content: &[u8]| {
            count += 1;
            write_file(&folder.join(format!("values-{count}")), content).map(|()| format!("values-{count}"))
        };
        for values in &release.values {
            flags.push(format!("--values={}", file_with(values.as_bytes())?));
        }
        for (name, setting) in &release.settings {
            flags.push(match setting {
                SetValue::Typed(value) => format!("--set={name}={value}"),
                SetValue::Text(value) => format!("--set-string={name}={value}"),
                // Helm would take the rest of the name for another file to read.
                SetValue::File(_) if name.contains([',', '=']) => {
                    return Err("the name of a file parameter holds a comma or an equals sign; remove it".into());
                }
                SetValue::File(content) => format!("--set-file={name}={}", file_with(content)?),
            });
        }
        let namespace = if release.namespace.is_empty() { "default" } else { &release.namespace };
        flags.push(format!("--namespace={namespace}"));
        let own_version = Some(release.kubernetes_version.clone()).filter(|version| !version.is_empty());
        flags.extend(
            own_version.or(self.target.kubernetes_version()).map(|version| format!("--kube-version={version}")),
        );
        let api_versions = Some(release.api_versions.clone()).filter(|versions| !versions.is_empty());
        flags.push(format!("--api-versions={}", api_versions.unwrap_or_else(TargetCluster::api_versions).join(",")));
        flags.extend(release.switches.iter().map(|switch| switch.to_string()));
        // Argo CD's `--name-template` is not used, since it is a template that can read the environment.
        self.run(&folder, |command| command.args(flags).args(["--", &release.name]).arg(&chart.copy))
    }

    /// Renders a chart that is made of these two files.
    pub(super) fn render_own_chart(&self, template: String, data: String) -> Result<String, String> {
        self.go_templates.get((template.clone(), data.clone()), || {
            let folder = self.scratch.temporary()?;
            write_file(&folder.join("Chart.yaml"), "{apiVersion: v2, name: own, version: 0.0.0}")?;
            write_file(&folder.join("templates/all.yaml"), template)?;
            write_file(&folder.join("data.json"), data)?;
            self.run(&folder, |command| command.args(["own", "."]))
        })
    }

    /// Helm gets none of the user's plug-ins or repositories.
    fn run(&self, folder: &Path, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Result<String, String> {
        let nowhere = self.scratch.path().join("helm");
        self.programs.run(Program::Helm, |command| {
            for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"HELM_")) {
                command.env_remove(name);
            }
            command.envs(["HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME"].map(|name| (name, &nowhere)));
            prepare(command.current_dir(folder).arg("template"))
        })
    }
}
