//! `mirrorgate check`

use anyhow::Result;

use crate::checkout::input::Batch;
use crate::checkout::parallel::pipeline;
use crate::checkout::render::{AddressBook, Renderer};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::flags::PathFlags;
use crate::commands::shared::global_flags::{GlobalFlags, runtime};
use crate::commands::shared::render::{self, RenderFlags};
use crate::commands::shared::repeating::{are_on_disk, flag, operand, own_command};
use crate::commands::shared::reporting::Reporting;
use crate::engine::resolve::Snapshot;
use crate::scan::files::FileScan;
use crate::scan::report::{Entry, RepeatedFlags, Report};

/// Find every outside reference in manifests, and say what becomes of it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  helm template . | mirrorgate check - --mirror quay.example:443/mirror --cluster-version 4.22
  mirrorgate check gitops/ -c config.yaml --from cluster-resources --fail-on uncovered -o sarif
  mirrorgate check --render --fetch . -c config.yaml --cluster-version 4.22
  mirrorgate check gitops/ -c config.yaml --imageset imageset.yaml --registry")]
#[command(group(clap::ArgGroup::new("of_render").args(RenderFlags::IDS).multiple(true).requires("render")))]
pub struct CheckCommand {
    #[command(flatten)]
    input: PathFlags,
    /// Take facts and the installed configuration from the cluster
    #[arg(long)]
    cluster: bool,
    /// Pass input that holds no object, which is otherwise exit 2
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    reporting: Reporting,
    /// Render charts, kustomizations and patterns, and follow Argo CD's and Flux's objects
    #[arg(long, help_heading = "Rendering")]
    render: bool,
    #[command(flatten)]
    rendering: RenderFlags,
}

impl CheckCommand {
    pub(super) fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let access = self.reporting.access.get();
        let mut reporter = self.reporting.prepare(global)?;
        let (config, mut facts) = global.settings(self.cluster)?;
        let mut renderer = None;
        let (batch, rendering) = if self.render {
            let settings = self.rendering.settings(
                &self.input,
                access,
                global,
                AddressBook::on_either_side(&config, &facts),
                &facts,
            )?;
            let (batch, rendering) =
                render::for_scan(renderer.insert(Renderer::new(settings, runtime()?)?), &mut facts)?;
            (batch, Some(rendering))
        } else {
            (Batch::read(&self.input.paths, &self.input.exclude, &mut facts), None)
        };
        let snapshot = Snapshot::new(config, facts);
        let scan = FileScan {
            snapshot: &snapshot,
            batch: &batch,
            rendering: rendering.as_ref(),
            default_namespace: global.namespace.as_deref(),
            allows_empty: self.allow_empty,
        };
        let PathFlags { paths, exclude } = &self.input;
        let paths = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
        let flags = global.repeated(None);
        let can_repeat = are_on_disk(&self.input.paths);
        let rewrite_command = (can_repeat && snapshot.config.root().is_some()).then(|| {
            let operands = Vec::from_iter(paths.iter().map(|path| operand(path))).join(" ");
            let excluded: String = exclude.iter().map(|exclusion| flag("--exclude", &exclusion.written)).collect();
            let cluster = if self.cluster { format!(" --cluster{}", flags.connection) } else { String::new() };
            let RepeatedFlags { settings, scope, .. } = &flags;
            let rendering = self.rendering.as_given();
            format!("mirrorgate rewrite {operands}{excluded}{settings}{scope}{cluster}{rendering} --uncovered")
        });
        let mut report = Report {
            files: Some(0),
            is_rendered: rendering.is_some(),
            are_catalogs_unknown: !self.cluster && global.from.is_empty(),
            own_catalogs: batch.catalogs.clone(),
            settings: global.settings_in_use(&snapshot.config, self.cluster),
            own_command: own_command().filter(|_| can_repeat),
            rewrite_command,
            flags,
            paths,
            ..Report::default()
        };
        let judge_and_print = |entries: &mut dyn Iterator<Item = Entry>| {
            let entries = reporter.judge(Some(&snapshot), &mut report, entries, renderer.as_ref())?;
            reporter.print(report, entries)
        };
        pipeline(|| scan.entries(), judge_and_print)
    }
}
