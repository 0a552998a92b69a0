//! Polls the configuration and TLS files. Comparing contents sees the kubelet's symlink swap like any other edit.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tracing::{error, info, warn};

use super::{Options, State};
use crate::document::text::printable;
use crate::tls::{self, Identity};

const POLL: Duration = Duration::from_millis(250);

/// Each file's bytes, or why it could not be read.
type Contents = Result<Vec<Vec<u8>>, String>;
type Load = dyn Fn(Vec<Vec<u8>>) -> Result<()> + Send;

struct Followed {
    what: &'static str,
    paths: Vec<PathBuf>,
    load: Box<Load>,
    handled: Contents,
    seen: Contents,
}

/// Loads everything once, and fails if it cannot. From then on a bad version keeps the last good one.
pub fn start(state: &Arc<State>, options: &Options) -> Result<()> {
    let mut followed = vec![configuration(state.clone(), options)?, client_ca(state.clone(), options)?];
    followed.extend(options.tls_files.clone().map(|paths| key_pair(state.clone(), paths)).transpose()?);
    followed.retain(|files| !files.paths.is_empty());
    followed.iter().for_each(|files| state.metrics.set_refusing(files.what, false));
    let state = state.clone();
    std::thread::Builder::new().name("reload".into()).spawn(move || {
        loop {
            std::thread::sleep(POLL);
            followed.iter_mut().for_each(|files| files.poll(&state));
        }
    })?;
    Ok(())
}

fn configuration(state: Arc<State>, options: &Options) -> Result<Followed> {
    let source = options.config.clone();
    Followed::new("config", source.path.clone().into_iter().collect(), move |mut contents| {
        let (config, warnings) = source.parse(contents.pop().unwrap_or_default())?;
        warnings.iter().for_each(|warning| warn!("{}", printable(warning)));
        info!(mode = config.file.mode.name(), mirror = config.root(), "configuration loaded");
        state.set_config(config);
        Ok(())
    })
}

fn key_pair(state: Arc<State>, (certificate, key): (PathBuf, PathBuf)) -> Result<Followed> {
    let names = format!("{} and {}", certificate.display(), key.display());
    Followed::new("tls", vec![certificate, key], move |contents| {
        let identity = Identity::from_pem(&contents[0], &contents[1]).context(names.clone())?;
        let seconds_left = identity.claims.not_after - tls::now();
        let is_replacing_good = state.resolver.current().is_some_and(|old| old.claims.not_after > tls::now());
        anyhow::ensure!(seconds_left > 0 || !is_replacing_good, "{names}: the certificate has expired; renew it");
        info!(days_left = seconds_left / 86_400, "certificate loaded");
        state.resolver.set(identity);
        Ok(())
    })
}

fn client_ca(state: Arc<State>, options: &Options) -> Result<Followed> {
    let name = options.client_ca.clone().unwrap_or_default().display().to_string();
    Followed::new("client-ca", options.client_ca.clone().into_iter().collect(), move |contents| {
        let config = tls::server_config(state.resolver.clone(), contents.first().map(Vec::as_slice));
        state.tls.store(Some(config.context(name.clone())?.into()));
        Ok(())
    })
}

impl Followed {
    fn new(
        what: &'static str,
        paths: Vec<PathBuf>,
        load: impl Fn(Vec<Vec<u8>>) -> Result<()> + Send + 'static,
    ) -> Result<Followed> {
        let contents = read(&paths);
        load(contents.clone().map_err(anyhow::Error::msg)?)?;
        Ok(Followed { what, paths, load: Box::new(load), handled: contents.clone(), seen: contents })
    }

    fn poll(&mut self, state: &State) {
        let contents = read(&self.paths);
        // A version has to be seen twice, or a file caught half written could pass for a shorter one.
        let is_steady = std::mem::replace(&mut self.seen, contents.clone()) == contents;
        if !is_steady || contents == self.handled {
            return;
        }
        self.handled = contents.clone();
        let result = contents.map_err(anyhow::Error::msg).and_then(|contents| {
            anyhow::ensure!(!contents.iter().any(Vec::is_empty), "a file is empty; write its content again");
            (self.load)(contents)
        });
        state.metrics.count_reload(self.what, result.is_ok());
        if let Err(cause) = result {
            error!(what = self.what, cause = format!("{cause:#}"), "refused a new version; the last good one stays");
        }
    }
}

fn read(paths: &[PathBuf]) -> Contents {
    let unreadable = |path: &PathBuf, error| format!("{}: cannot read it: {error}; check the path", path.display());
    paths.iter().map(|path| fs::read(path).map_err(|error| unreadable(path, error))).collect()
}
