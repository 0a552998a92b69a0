//! Loads the configuration and the TLS files, and polls them for new versions.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use tracing::{info, warn};

use super::alarms::Alarms;
use super::options::ServerOptions;
use super::replica::Replica;
use super::watched_files::WatchedFiles;
use crate::syntax::document::text::printable;
use crate::webhook::tls::{self, ServingCertificate};

const POLL: Duration = Duration::from_millis(250);

/// Loads everything once, and starts the thread that polls.
pub fn start(replica: &Arc<Replica>, options: &ServerOptions) -> Result<()> {
    let config = config_file(replica.clone());
    load_first_config(replica, &config, options)?;

    let mut tls_files = vec![client_ca_file(replica.clone(), options)];
    if let Some((certificate, key)) = &options.tls_files {
        tls_files.push(certificate_files(replica.clone(), certificate.clone(), key.clone()));
    }
    for files in &tls_files {
        files.load()?;
        if files.has_paths() {
            replica.metrics.set_reload_failed(files.what, false);
        }
    }

    let mut watched = vec![config];
    watched.extend(tls_files);
    watched.retain(WatchedFiles::has_paths);
    let shared = replica.clone();
    let thread = std::thread::Builder::new().name("reload".into()).spawn(move || poll_for_ever(&shared, watched))?;
    replica.liveness.add_thread("reload", thread);
    Ok(())
}

fn poll_for_ever(replica: &Replica, mut watched: Vec<WatchedFiles>) {
    let mut alarms = Alarms::default();
    loop {
        alarms.log_if_due(replica);
        std::thread::sleep(POLL);
        for files in &mut watched {
            files.poll(&replica.metrics);
        }
    }
}

/// In a cluster, a bad file gives a stand-in, since a replica that refused to start would block the writes that fail
/// closed.
fn load_first_config(replica: &Replica, file: &WatchedFiles, options: &ServerOptions) -> Result<()> {
    let has_cluster = options.api.is_some();
    // With no root from a flag, an empty file is more likely lost than meant.
    let loaded = if has_cluster && options.config.overrides.mirror.is_none() && file.has_empty_file() {
        Err(anyhow!("the configuration file is empty; write its content again"))
    } else {
        file.load()
    };
    replica.metrics.set_reload_failed(file.what, loaded.is_err());
    if has_cluster && let Err(cause) = &loaded {
        replica.set_config(options.config.stand_in(format!("{cause:#}"))?);
        return Ok(());
    }
    loaded
}

fn config_file(replica: Arc<Replica>) -> WatchedFiles {
    let paths = Vec::from_iter(replica.config_source.path.clone());
    WatchedFiles::new("config", paths, move |mut contents| {
        let source = &replica.config_source;
        let parsed = source.parse(contents.pop().unwrap_or_default());
        // The warnings of a stand-in should name the newest mistake.
        if let Err(cause) = &parsed
            && replica.snapshot.load().config.fault.is_some()
        {
            replica.set_config(source.stand_in(format!("{cause:#}"))?);
        }
        let (config, warnings) = parsed?;
        for warning in &warnings {
            warn!("{}", printable(warning));
        }
        info!(mode = config.file.mode.name(), mirror = config.root(), "configuration loaded");
        replica.set_config(config);
        Ok(())
    })
}

fn certificate_files(replica: Arc<Replica>, certificate: PathBuf, key: PathBuf) -> WatchedFiles {
    let names = format!("{} and {}", certificate.display(), key.display());
    let mut files = WatchedFiles::new("tls", vec![certificate, key], move |contents| {
        let new = ServingCertificate::from_pem(&contents[0], &contents[1]).context(names.clone())?;
        let is_replacing_good = replica.resolver.current().is_some() && replica.certificate_problem().is_none();
        if is_replacing_good && let Some(problem) = replica.clock.date_problem(&new.claims) {
            bail!("{names}: {problem}");
        }
        info!(days_left = (new.claims.not_after - replica.clock.now()) / 86_400, "certificate loaded");
        replica.resolver.set(new);
        Ok(())
    });
    // A certificate that is not valid yet turns valid with time.
    files.retries = true;
    files
}

/// Loading it makes the TLS settings, so it is loaded once even without `--client-ca`.
fn client_ca_file(replica: Arc<Replica>, options: &ServerOptions) -> WatchedFiles {
    let name = options.client_ca.clone().unwrap_or_default().display().to_string();
    let oldest = options.tls_min_version;
    WatchedFiles::new("client-ca", Vec::from_iter(options.client_ca.clone()), move |contents| {
        let config = tls::server_config(replica.resolver.clone(), contents.first().map(Vec::as_slice), oldest);
        replica.tls.store(Some(config.context(name.clone())?.into()));
        Ok(())
    })
}
