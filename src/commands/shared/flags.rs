//! Flags that several commands take.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::checkout::input::{Exclusion, Input, Text};
use crate::checkout::render::Access;
use crate::scan::report::Accepted;

// They serve the flags of the group `network`: `--registry` and `--fetch`.
#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("network").multiple(true)))]
pub struct AccessFlags {
    /// Registries' credentials [default: podman's and docker's auth files]
    #[arg(long, value_name = "FILE", requires = "network")]
    auth_file: Option<PathBuf>,
    /// One more CA to trust, in PEM
    #[arg(long, value_name = "FILE", requires = "network")]
    ca_file: Option<PathBuf>,
    /// The registry has no TLS
    #[arg(long, requires = "network")]
    plain_http: bool,
}

impl AccessFlags {
    pub fn get(&self) -> Access {
        Access { auth_file: self.auth_file.clone(), ca_file: self.ca_file.clone(), allows_plain_http: self.plain_http }
    }
}

#[derive(Debug, clap::Args)]
pub struct PathFlags {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Leave out these paths below each folder, such as docs or '*.sample.yaml' (repeatable)
    #[arg(long, value_name = "GLOB", value_parser = Exclusion::parse)]
    pub exclude: Vec<Exclusion>,
}

#[derive(Debug, clap::Args)]
pub struct AcceptFlag {
    /// Findings that fail no gate, each with its reason
    #[arg(long, value_name = "FILE")]
    pub accept: Option<PathBuf>,
}

impl AcceptFlag {
    pub fn read(&self) -> Result<Accepted> {
        let Some(path) = &self.accept else { return Ok(Accepted::default()) };
        let text = read_file(path)?;
        Accepted::read(&text.input.name, &text.content, time::OffsetDateTime::now_utc().date())
    }
}

pub fn read_file(path: &Path) -> Result<Text> {
    Input::file(path).read().map_err(anyhow::Error::msg)
}
