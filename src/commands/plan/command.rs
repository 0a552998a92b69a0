//! `mirrorgate plan`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::catalogs::GivenCatalogs;
use super::checkout::RenderedCheckout;
use super::folder::{Merged, PlanFolder};
use super::losses;
use super::make::{Inputs, make};
use super::pruning::read_deletions;
use super::start::Start;
use super::steps::{self, Invocation};
use crate::checkout::render::{AddressBook, Renderer};
use crate::commands::shared::exit::Exit;
use crate::commands::shared::flags::PathFlags;
use crate::commands::shared::flags::{AcceptFlag, AccessFlags, read_file};
use crate::commands::shared::formats;
use crate::commands::shared::global_flags::{GlobalFlags, runtime};
use crate::commands::shared::output::{complain, print, warn_all};
use crate::commands::shared::render::{self, RenderFlags};
use crate::engine::config::{DEFAULT_NAMESPACE, Overrides};
use crate::engine::model::version::Version;
use crate::engine::resolve::Snapshot;
use crate::scan::imageset::{ImageSet, ReleaseDemand};
use crate::scan::report::{Format, write_json};

/// The first whose oc-mirror reads `defaultChannel` and `helm`.
const OLDEST: Version = Version { major: 4, minor: 18 };

/// Write the image set, the configuration and the steps for all that has to cross the gap
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  mirrorgate plan . --fetch --mirror quay.example:443/mirror --cluster-version 4.22 --out ../plan
  mirrorgate plan . --fetch -c config.yaml --cluster-version 4.22 --imageset imageset.yaml \\
    --catalog redhat-operator-index=catalog.json --out ../plan")]
pub struct PlanCommand {
    #[command(flatten)]
    input: PathFlags,
    /// The folder for imageset.yaml, config.yaml, extras.sh and steps.md
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// An ImageSetConfiguration to merge in
    #[arg(long, value_name = "FILE")]
    imageset: Option<PathBuf>,
    /// The contents of an operator index, as `opm render` prints them (repeatable)
    #[arg(long, value_name = "INDEX=PATH")]
    catalog: Vec<String>,
    /// An OpenShift release to carry too, such as 4.22.3 or 4.22.3-aarch64 (repeatable)
    #[arg(long, value_name = "VERSION", value_parser = ReleaseDemand::parse)]
    release: Vec<ReleaseDemand>,
    /// Drop what earlier plans added and nothing needs any more, and list it in delete.yaml
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    accepting: AcceptFlag,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    rendering: RenderFlags,
}

impl PlanCommand {
    pub fn run(self, global: &GlobalFlags) -> Result<Exit> {
        let format = global.format(formats::TEXT_OR_JSON)?;
        let folder = PlanFolder::open(&self.out, self.merged(global))?;
        let config_text =
            global.config.as_deref().map(read_file).transpose()?.map(|text| text.content).unwrap_or_default();
        let (config, warnings) = global.config_source(DEFAULT_NAMESPACE).parse(config_text.clone().into())?;
        let (mut facts, of_facts) = global.facts_without_cluster()?;
        warn_all(&[warnings, of_facts].concat());
        let root = config.root().context("plan needs the mirror root; give --mirror or --config")?.to_owned();
        let version = facts.version.context("plan needs the OpenShift version; give --cluster-version")?;
        ensure!(
            version >= OLDEST,
            "plan writes for the oc-mirror of {OLDEST} and later; give such a --cluster-version"
        );
        let set_text = self.imageset.as_deref().map(read_file).transpose()?;
        let (set, set_warnings) = match &set_text {
            Some(text) => ImageSet::read_for_merging(text, version)?,
            None => (ImageSet::empty(version), Vec::new()),
        };
        let earlier_set = folder.earlier_image_set()?;
        let text = set_text.as_ref().map_or("", |text| &text.content);
        let given = folder.given_set(set, text);
        let start = Start::new(given, earlier_set.as_ref(), read_deletions(folder.earlier_deletions()), version);
        let accepted = self.accepting.read()?;
        let catalogs = GivenCatalogs::read(&self.catalog, version)?;

        let with_earlier_charts = losses::with_chart_rules_of(folder.earlier_config(), &config);
        let address_book = AddressBook::outside(&with_earlier_charts, &facts, start.origins(&root));
        let settings = self.rendering.settings(&self.input, self.access.get(), global, address_book, &facts)?;
        let renderer = &Renderer::new(settings, runtime()?)?;
        let (batch, ref rendering) = render::for_scan(renderer, &mut facts)?;
        let checkout = RenderedCheckout { batch, rendering, default_namespace: global.namespace.as_deref(), renderer };
        let inputs = Inputs {
            snapshot: Snapshot::new(config, facts),
            root: root.clone(),
            version,
            config: &config_text,
            start,
            releases: &self.release,
            prunes: self.prune,
            earlier_config: folder.earlier_config(),
            catalogs,
            accepted,
        };
        let (files, mut summary) = make(checkout, inputs)?;

        summary.warnings.splice(..0, set_warnings);
        warn_all(&summary.warnings);
        for error in &summary.errors {
            complain("error", error);
        }
        // A partial set would replace the mirrored catalog with a smaller one.
        let is_whole = summary.errors.is_empty();
        if is_whole {
            summary.changes = folder.changes_by(&files);
            let steps = steps::write(&files, &summary, &self.invocation(&root))?;
            summary.files = folder.write(&files, steps, earlier_set.as_ref())?;
        } else {
            complain("error", "nothing was written, since not all of the input could be read");
        }
        print(format == Format::Text, |out| match format {
            Format::Json => write_json(&summary, out),
            _ if is_whole => summary.write_text(out),
            _ => Ok(()),
        })?;
        Ok(Exit::from_problems(!is_whole, summary.failures() > 0))
    }

    fn invocation<'i>(&'i self, root: &'i str) -> Invocation<'i> {
        let exclusions = self.input.exclude.iter().map(|exclusion| ["--exclude", &exclusion.written]);
        let accept = self.accepting.accept.as_deref().and_then(Path::to_str);
        let check_flags = exclusions.chain(self.rendering.repeated()).flatten().collect();
        Invocation { root, out: &self.out, paths: &self.input.paths, accept, check_flags }
    }

    fn merged<'m>(&'m self, global: &'m GlobalFlags) -> Merged<'m> {
        let Overrides { mode, registry_overrides, .. } = global.config_source(DEFAULT_NAMESPACE).overrides;
        let flags = Vec::from_iter(mode.map(|mode| mode.name().to_owned()).into_iter().chain(registry_overrides));
        Merged { image_set: self.imageset.as_deref(), config: global.config.as_deref(), config_flags: flags.join(",") }
    }
}
