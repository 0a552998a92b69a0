//! Polls the configuration and TLS files. Comparing contents sees the kubelet's symlink swap like any other edit.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use tracing::{error, info, warn};

use super::options::Options;
use super::replica::Replica;
use crate::syntax::document::text::printable;
use crate::webhook::admission::UNCONFIGURED;
use crate::webhook::tls::{self, Identity};

const POLL: Duration = Duration::from_millis(250);
const ALARM_INTERVAL: Duration = Duration::from_secs(60);

/// Each file's bytes, or why it could not be read.
type Contents = Result<Vec<Vec<u8>>, String>;
type Load = dyn Fn(Vec<Vec<u8>>) -> Result<()> + Send;

struct Followed {
    what: &'static str,
    paths: Vec<PathBuf>,
    load: Box<Load>,
    handled: Contents,
    seen: Contents,
    is_refused: bool,
    /// A version that was refused is tried again, since a certificate turns valid with time.
    is_retried: bool,
}

/// Loads everything once. From then on a bad version keeps the last good one.
pub fn start(replica: &Arc<Replica>, options: &Options) -> Result<()> {
    let (config, client_ca) = (configuration(replica, options)?, client_ca(replica.clone(), options));
    let key_pair = options.tls_files.clone().map(|paths| key_pair(replica.clone(), paths));
    for files in std::iter::once(&client_ca).chain(&key_pair) {
        files.load_first()?;
        if !files.paths.is_empty() {
            replica.metrics.set_refusing(files.what, false);
        }
    }
    let mut followed =
        Vec::from_iter([config, client_ca].into_iter().chain(key_pair).filter(|files| !files.paths.is_empty()));
    let (shared, mut alarms) = (replica.clone(), Alarms::default());
    let thread = std::thread::Builder::new().name("reload".into()).spawn(move || {
        loop {
            alarms.raise(&shared);
            std::thread::sleep(POLL);
            followed.iter_mut().for_each(|files| files.poll(&shared));
        }
    })?;
    replica.vitals.add_thread("reload", thread);
    Ok(())
}

/// In a cluster, a replica that refused to start would block the writes that fail closed.
fn configuration(replica: &Arc<Replica>, options: &Options) -> Result<Followed> {
    let (source, shared) = (options.config.clone(), replica.clone());
    let file = Followed::new("config", source.path.clone().into_iter().collect(), move |mut contents| {
        let parsed = source.parse(contents.pop().unwrap_or_default());
        // The warnings of a stand-in should name the newest mistake.
        if let (Err(cause), Some(_)) = (&parsed, &shared.snapshot.load().config.fault) {
            shared.set_config(source.stand_in(format!("{cause:#}"))?);
        }
        let (config, warnings) = parsed?;
        warnings.iter().for_each(|warning| warn!("{}", printable(warning)));
        info!(mode = config.file.mode.name(), mirror = config.root(), "configuration loaded");
        shared.set_config(config);
        Ok(())
    });
    // With no root from a flag, an empty file is more likely lost than meant.
    let is_lost = options.api.is_some() && options.config.overrides.mirror.is_none() && has_empty_file(&file.seen);
    let loaded = if is_lost {
        Err(anyhow!("the configuration file is empty; write its content again"))
    } else {
        file.load_first()
    };
    replica.metrics.set_refusing(file.what, loaded.is_err());
    match loaded {
        Err(cause) if options.api.is_some() => replica.set_config(options.config.stand_in(format!("{cause:#}"))?),
        loaded => loaded?,
    }
    Ok(file)
}

fn key_pair(replica: Arc<Replica>, (certificate, key): (PathBuf, PathBuf)) -> Followed {
    let names = format!("{} and {}", certificate.display(), key.display());
    let files = Followed::new("tls", vec![certificate, key], move |contents| {
        let identity = Identity::from_pem(&contents[0], &contents[1]).context(names.clone())?;
        let is_replacing_good = replica.resolver.current().is_some() && replica.objection_to_certificate().is_none();
        if let Some(objection) = replica.clock.objection(&identity.claims).filter(|_| is_replacing_good) {
            anyhow::bail!("{names}: {objection}");
        }
        info!(days_left = (identity.claims.not_after - replica.clock.now()) / 86_400, "certificate loaded");
        replica.resolver.set(identity);
        Ok(())
    });
    Followed { is_retried: true, ..files }
}

/// What keeps a replica from doing its job is logged when it begins, and then every minute.
#[derive(Default)]
struct Alarms {
    raised: Vec<String>,
    last: Option<Instant>,
}

impl Alarms {
    fn raise(&mut self, replica: &Replica) {
        let fault = replica.snapshot.load().config.fault.as_ref().map(|fault| format!("{UNCONFIGURED}: {fault}"));
        let objection = replica.objection_to_certificate().filter(|_| replica.clock.is_set());
        let alarms = Vec::from_iter(fault.into_iter().chain(objection.map(|cause| format!("not ready: {cause}"))));
        if alarms != self.raised || self.last.is_none_or(|last| last.elapsed() > ALARM_INTERVAL) {
            alarms.iter().for_each(|alarm| error!("{}", printable(alarm)));
            *self = Alarms { raised: alarms, last: Some(Instant::now()) };
        }
    }
}

fn client_ca(replica: Arc<Replica>, options: &Options) -> Followed {
    let name = options.client_ca.clone().unwrap_or_default().display().to_string();
    let oldest = options.tls_min_version;
    Followed::new("client-ca", options.client_ca.clone().into_iter().collect(), move |contents| {
        let config = tls::server_config(replica.resolver.clone(), contents.first().map(Vec::as_slice), oldest);
        replica.tls.store(Some(config.context(name.clone())?.into()));
        Ok(())
    })
}

impl Followed {
    fn new(
        what: &'static str,
        paths: Vec<PathBuf>,
        load: impl Fn(Vec<Vec<u8>>) -> Result<()> + Send + 'static,
    ) -> Followed {
        let seen = read(&paths);
        Followed {
            what,
            paths,
            load: Box::new(load),
            handled: seen.clone(),
            seen,
            is_refused: false,
            is_retried: false,
        }
    }

    fn load_first(&self) -> Result<()> {
        self.seen.clone().map_err(anyhow::Error::msg).and_then(&self.load)
    }

    fn poll(&mut self, replica: &Replica) {
        let contents = read(&self.paths);
        // A version has to be seen twice, or a file caught half written could pass for a shorter one.
        let is_steady = std::mem::replace(&mut self.seen, contents.clone()) == contents;
        let is_new = contents != self.handled;
        if !is_steady || !(is_new || (self.is_refused && self.is_retried)) {
            return;
        }
        self.handled = contents.clone();
        let result = contents.map_err(anyhow::Error::msg).and_then(|contents| {
            anyhow::ensure!(!has_empty_file(&self.handled), "a file is empty; write its content again");
            (self.load)(contents)
        });
        self.is_refused = result.is_err();
        if is_new || result.is_ok() {
            replica.metrics.count_reload(self.what, result.is_ok());
        }
        if let (true, Err(cause)) = (is_new, result) {
            error!(what = self.what, cause = format!("{cause:#}"), "refused a new version; the last good one stays");
        }
    }
}

fn has_empty_file(contents: &Contents) -> bool {
    contents.iter().flatten().any(Vec::is_empty)
}

fn read(paths: &[PathBuf]) -> Contents {
    let unreadable = |path: &PathBuf, error| format!("{}: cannot read it: {error}; check the path", path.display());
    paths.iter().map(|path| fs::read(path).map_err(|error| unreadable(path, error))).collect()
}
