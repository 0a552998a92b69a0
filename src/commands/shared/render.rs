//! The flags that say how to render.

use std::time::Duration;

use anyhow::Result;

use super::flags::PathFlags;
use super::global_flags::GlobalFlags;
use super::output::progress;
use super::repeating::flag;
use crate::checkout::input::Batch;
use crate::checkout::render::{
    Access, AddressBook, Drafts, MADE_UP_DOMAIN, Mapping, Renderer, Rendering, Settings, TargetCluster,
};
use crate::engine::facts::Facts;
use crate::engine::model::object::is_object_name;
use crate::syntax::document::text::redact;

const NO_PLATFORM: &str = "None";

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rendering")]
pub struct RenderFlags {
    /// A checkout of that Git repository, or a folder of that chart repository's charts (repeatable)
    #[arg(long, value_name = "URL=DIR")]
    repo: Vec<String>,
    /// Fetch other repositories and charts; without it nothing is contacted
    #[arg(long, group = "network")]
    fetch: bool,
    /// The platform that a pattern is rendered for, such as AWS or BareMetal
    #[arg(long, value_name = "NAME", default_value = NO_PLATFORM)]
    cluster_platform: String,
    /// The ingress domain that a pattern is rendered for
    #[arg(long, value_name = "DOMAIN", default_value = MADE_UP_DOMAIN, value_parser = domain)]
    cluster_domain: String,
    /// Render the kustomization or chart of an Application with this plug-in as if it had none (repeatable)
    #[arg(long, value_name = "NAME")]
    plain_plugin: Vec<String>,
    /// How long one render or download may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    render_timeout: u64,
}

fn domain(text: &str) -> Result<String, &'static str> {
    let domain = text.trim().trim_start_matches("*.").trim_end_matches('.').to_ascii_lowercase();
    let is_domain = is_object_name(&domain) && domain.contains('.');
    is_domain.then_some(domain).ok_or("write a domain such as apps.hub.example.com")
}

impl RenderFlags {
    /// clap's names for them.
    pub const IDS: [&str; 6] =
        ["repo", "fetch", "plain_plugin", "cluster_platform", "cluster_domain", "render_timeout"];

    /// Those that make another command render the same, for another machine.
    pub fn repeated(&self) -> Vec<[&str; 2]> {
        let mut flags = Vec::from_iter(self.plain_plugin.iter().map(|name| ["--plain-plugin", name]));
        flags.extend((self.cluster_platform != NO_PLATFORM).then_some(["--cluster-platform", &self.cluster_platform]));
        flags.extend((self.cluster_domain != MADE_UP_DOMAIN).then_some(["--cluster-domain", &self.cluster_domain]));
        flags
    }

    /// Those that make another command on this machine render the same, less any that holds a password.
    pub fn as_given(&self) -> String {
        let repositories = self.repo.iter().filter(|it| redact(it) == **it).map(|it| ["--repo", it.as_str()]);
        let flags: String = repositories.chain(self.repeated()).map(|[name, value]| flag(name, value)).collect();
        flags + if self.fetch { " --fetch" } else { "" }
    }

    pub fn settings<'s>(
        &self,
        input: &'s PathFlags,
        access: Access,
        global: &'s GlobalFlags,
        address_book: AddressBook,
        facts: &Facts,
    ) -> Result<Settings<'s>> {
        // clap's own error would repeat a password in the URL.
        let mappings = self.repo.iter().map(|text| Mapping::parse(text).map_err(anyhow::Error::msg));
        Ok(Settings {
            paths: &input.paths,
            exclusions: &input.exclude,
            address_book,
            plain_plugins: self.plain_plugin.clone(),
            mappings: mappings.collect::<Result<_>>()?,
            access: self.fetch.then_some(access),
            target: TargetCluster {
                version: facts.version,
                platform: self.cluster_platform.clone(),
                domain: self.cluster_domain.clone(),
            },
            default_namespace: global.namespace.as_deref().unwrap_or_default(),
            timeout: Duration::from_secs(self.render_timeout),
        })
    }
}

pub fn with_progress(renderer: &Renderer<'_>, drafts: Drafts) -> Result<(Batch, Rendering)> {
    let bar = progress(Some(0), if renderer.may_fetch() { "fetching and rendering" } else { "rendering" }.into());
    bar.enable_steady_tick(Duration::from_millis(200));
    renderer.render(drafts, &bar).inspect(|_| bar.finish_and_clear())
}

/// Adds the namespace labels of the files and the renders to `facts`.
pub fn for_scan(renderer: &Renderer<'_>, facts: &mut Facts) -> Result<(Batch, Rendering)> {
    let (mut batch, rendering) = with_progress(renderer, Drafts::new())?;
    batch.notice_own_texts(|input| !rendering.covers(input), facts);
    for part in rendering.renders.iter().flat_map(|render| &render.source.output.parts) {
        batch.notice(&part.text, facts);
    }
    Ok((batch, rendering))
}
