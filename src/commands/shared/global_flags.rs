//! The flags that every command takes, and the configuration and facts that they stand for.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

use super::formats;
use super::output::{complain, warn_all};
use crate::checkout::input::read_facts;
use crate::cluster::{self, Api, Failure};
use crate::engine::config::{Config, ConfigSource, DEFAULT_NAMESPACE, Overrides};
use crate::engine::facts::{FactSource, Facts};
use crate::engine::model::mode::Mode;
use crate::engine::model::object::is_dns_label;
use crate::engine::model::resource::{CONFIG_MAPS, MUTATING_WEBHOOKS, Resource};
use crate::engine::model::version::Version;
use crate::scan::report::Format;
use crate::webhook::install::{CONFIG_KEY, NAME};

const CLUSTER_ROLE_BINDINGS: Resource<'_> =
    Resource::new("rbac.authorization.k8s.io", "v1", "ClusterRoleBinding", "clusterrolebindings");

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Shared options", next_display_order = 100)]
pub struct GlobalFlags {
    /// The configuration file
    #[arg(short, long, global = true, env = "MIRRORGATE_CONFIG", value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The mirror root, such as quay.example:443/mirror
    #[arg(long, global = true, env = "MIRRORGATE_MIRROR", value_name = "ROOT", hide_env_values = true)]
    pub mirror: Option<String>,
    /// Patch and reject, or only report
    #[arg(long, global = true, env = "MIRRORGATE_MODE")]
    #[arg(value_parser = PossibleValuesParser::new(["enforce", "audit"]).try_map(|name| Mode::parse(&name).ok_or("")))]
    mode: Option<Mode>,
    /// More image rules, in HyperShift's form
    #[arg(long, global = true, env = "MIRRORGATE_REGISTRY_OVERRIDES", hide_env_values = true)]
    #[arg(value_name = "SOURCE=MIRROR,...", value_delimiter = ',')]
    pub(super) registry_overrides: Vec<String>,
    /// Take facts from these files alone, such as oc-mirror's cluster-resources (repeatable)
    #[arg(long, global = true, env = "MIRRORGATE_FROM", value_name = "PATH")]
    pub from: Vec<PathBuf>,
    /// The OpenShift version; with no cluster and no --from, it also stands for oc-mirror's catalog names
    #[arg(long, global = true, env = "MIRRORGATE_CLUSTER_VERSION", value_name = "4.22", value_parser = version)]
    pub cluster_version: Option<Version>,
    /// The kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the Pod's service account]
    #[arg(long, global = true, env = "MIRRORGATE_KUBECONFIG", value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context
    #[arg(long, global = true, env = "MIRRORGATE_CONTEXT", value_name = "NAME")]
    pub context: Option<String>,
    /// For files, that of objects that name none; for audit and repoint, the only one; else mirrorgate's own
    #[arg(short, long, global = true, env = "MIRRORGATE_NAMESPACE", value_name = "NAME", value_parser = namespace)]
    pub namespace: Option<String>,
    /// The output format; sarif and junit are for check and audit, html also for doctor, yaml for manifests
    #[arg(short, long, global = true, env = "MIRRORGATE_OUTPUT", value_name = "FORMAT")]
    output: Option<Format>,
}

pub fn version(text: &str) -> Result<Version, &'static str> {
    Version::parse(text.trim()).ok_or("write a version such as 4.22")
}

pub fn namespace(text: &str) -> Result<String, &'static str> {
    is_dns_label(text).then(|| text.into()).ok_or("a namespace is at most 63 lower-case letters, digits and dashes")
}

/// A cluster, with what was read of it.
pub struct Connection {
    pub api: Api,
    pub config: Config,
    pub facts: Facts,
    pub unread: BTreeMap<FactSource, Failure>,
    /// Whether the webhook is registered. `None` if this user may not look.
    pub is_installed: Option<bool>,
    /// About the configuration and the facts.
    pub warnings: Vec<String>,
}

/// It is never dropped, since that would wait for a login program or a name look-up that hangs.
pub fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: LazyLock<io::Result<Runtime>> =
        LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).max_blocking_threads(2).enable_all().build());
    RUNTIME.as_ref().map_err(|error| anyhow!("cannot start a thread: {error}"))
}

impl GlobalFlags {
    /// The first of `supported` is the default.
    pub fn format(&self, supported: &[Format]) -> Result<Format> {
        let format = self.output.unwrap_or(supported[0]);
        ensure!(supported.contains(&format), "-o: this command prints only {}", formats::listed(supported));
        Ok(format)
    }

    pub fn own_namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE)
    }

    pub fn config_source(&self, own_namespace: &str) -> ConfigSource {
        let mirror = self.mirror.clone();
        let registry_overrides = self.registry_overrides.clone();
        let overrides = Overrides { mirror, mode: self.mode, registry_overrides };
        ConfigSource { path: self.config.clone(), overrides, own_namespace: own_namespace.into() }
    }

    pub fn read_config(&self, own_namespace: &str) -> Result<Config> {
        self.read_config_and_warnings(own_namespace).map(warned)
    }

    pub fn read_config_and_warnings(&self, own_namespace: &str) -> Result<(Config, Vec<String>)> {
        let read = |path: &PathBuf| {
            std::fs::read(path).with_context(|| format!("{}: cannot read the configuration", path.display()))
        };
        let bytes = self.config.as_ref().map(read).transpose()?.unwrap_or_default();
        self.config_source(own_namespace).parse(bytes)
    }

    pub fn facts_without_cluster(&self) -> Result<(Facts, Vec<String>)> {
        if self.from.is_empty() {
            return Ok((Facts::assumed(self.cluster_version), Vec::new()));
        }
        read_facts(&self.from, self.cluster_version)
    }

    /// For the commands that work on files, and contact a cluster only if asked to.
    pub fn settings(&self, uses_cluster: bool) -> Result<(Config, Facts)> {
        if !uses_cluster {
            return Ok((self.read_config(DEFAULT_NAMESPACE)?, warned(self.facts_without_cluster()?)));
        }
        ensure!(self.from.is_empty(), "--cluster and --from both give the facts; keep one");
        let connection = runtime()?.block_on(self.connect(None))?;
        warn_all(&connection.unread_optional_facts());
        let errors = connection.unread_required_facts();
        for error in errors.iter() {
            complain("error", error);
        }
        ensure!(errors.is_empty(), "--cluster: facts are missing; ask for the right to list them, or use --from");
        Ok((connection.config, connection.facts))
    }

    pub async fn api(&self) -> Result<Api> {
        Api::connect(self.kubeconfig.as_deref(), self.context.as_deref()).await
    }

    /// Uses the installed configuration unless `--config` gives another. Flags beat either.
    pub async fn connect(&self, own_namespace: Option<&str>) -> Result<Connection> {
        let connection = self.connect_quietly(self.context.as_deref(), own_namespace).await?;
        warn_all(&connection.warnings);
        Ok(connection)
    }

    /// As `connect`, to any context, and with the warnings left to the caller.
    pub async fn connect_quietly(&self, context: Option<&str>, own_namespace: Option<&str>) -> Result<Connection> {
        let api = Api::connect(self.kubeconfig.as_deref(), context).await?;
        let registered = match api.get(MUTATING_WEBHOOKS, "", NAME).await {
            Err(failure) if failure.is_out_of_reach() => bail!("{failure}; check the kubeconfig, and log in"),
            Err(failure) if failure.is_overloaded() => {
                bail!("the API server keeps answering 429 ({failure}); try again later")
            }
            other => other.ok(),
        };
        let is_installed = registered.as_ref().map(Option::is_some);
        let installed = installed_namespace(&api, registered.flatten()).await;
        let own_namespace = &agreed_namespace(own_namespace, installed)?;
        let (config, mut warnings) = self.installed_config(&api, own_namespace).await?;
        let (facts, unread, of_facts) = if self.from.is_empty() {
            let reading = cluster::facts::read_once(&api, self.cluster_version).await?;
            (reading.facts, reading.failures, reading.warnings)
        } else {
            self.facts_without_cluster().map(|(facts, warnings)| (facts, BTreeMap::new(), warnings))?
        };
        warnings.extend(of_facts);
        Ok(Connection { api, config, facts, unread, is_installed, warnings })
    }

    /// The one namespace to look at, or "" for all. A mistyped one would pass as clean.
    pub async fn scope(&self, api: &Api) -> Result<&str> {
        let Some(name) = &self.namespace else { return Ok("") };
        let found = api.get(FactSource::Namespaces.resource(), "", name).await;
        ensure!(found != Ok(None), "-n: the namespace {name} does not exist; check its spelling");
        Ok(name)
    }

    async fn installed_config(&self, api: &Api, namespace: &str) -> Result<(Config, Vec<String>)> {
        if self.config.is_some() {
            return self.read_config_and_warnings(namespace);
        }
        let name = config_map_name(namespace);
        let stored = match api.get(CONFIG_MAPS, namespace, NAME).await {
            Err(failure) if self.mirror.is_none() => {
                bail!("cannot read the {name}: {failure}; give --config or --mirror")
            }
            Err(failure) => {
                let (config, mut warnings) = self.read_config_and_warnings(namespace)?;
                warnings.push(format!("only the flags count, since the {name} cannot be read: {failure}"));
                return Ok((config, warnings));
            }
            Ok(stored) => stored.unwrap_or_default(),
        };
        let text = stored["data"][CONFIG_KEY].as_str();
        let source = ConfigSource { path: text.map(|_| name.into()), ..self.config_source(namespace) };
        let (config, mut warnings) = parse_stored(&source, text.unwrap_or_default())?;
        if text.is_none() && self.mirror.is_none() {
            warnings
                .push("no configuration is installed, so there is no mirror root; give --config or --mirror".into());
        }
        Ok((config, warnings))
    }
}

impl Connection {
    /// Warns of every fact that could not be read.
    pub fn warn_of_unread(&self) {
        warn_all(&self.describe_unread(|_| true));
    }

    /// The warnings of a command that reports `unread_required_facts` as errors.
    pub fn unread_optional_facts(&self) -> Vec<String> {
        self.describe_unread(|source| !source.is_awaited())
    }

    /// A message for each fact that could not be read, and without which a result may be wrong.
    pub fn unread_required_facts(&self) -> Vec<String> {
        self.describe_unread(FactSource::is_awaited)
    }

    fn describe_unread(&self, is_wanted: impl Fn(FactSource) -> bool) -> Vec<String> {
        let wanted = self.unread.iter().filter(|(source, _)| is_wanted(**source));
        wanted.map(|(source, failure)| format!("{} are not known: {failure}", source.name())).collect()
    }
}

/// Where mirrorgate is installed. Without the mutating webhook configuration, as after the way out, the binding tells.
pub async fn installed_namespace(api: &Api, registered: Option<Value>) -> Option<String> {
    let (object, pointer) = match registered {
        Some(configuration) => (configuration, "/webhooks/0/clientConfig/service/namespace"),
        None => (api.get(CLUSTER_ROLE_BINDINGS, "", NAME).await.ok()??, "/subjects/0/namespace"),
    };
    object.pointer(pointer)?.as_str().map(String::from)
}

/// A variable that was set for `audit` must not make another namespace pass for mirrorgate's.
pub fn agreed_namespace(given: Option<&str>, installed: Option<String>) -> Result<String> {
    if let Some((given, installed)) = given.zip(installed.as_ref()) {
        ensure!(
            given == installed,
            "-n (or MIRRORGATE_NAMESPACE) is {given}, but mirrorgate is installed in {installed}; leave it out"
        );
    }
    Ok(installed.unwrap_or(given.unwrap_or(DEFAULT_NAMESPACE).into()))
}

pub fn config_map_name(namespace: &str) -> String {
    format!("ConfigMap {namespace}/{NAME}")
}

/// Reads the configuration in mirrorgate's ConfigMap. Unless a flag is to blame, an error says how to correct that.
pub fn parse_stored(source: &ConfigSource, text: &str) -> Result<(Config, Vec<String>)> {
    source.parse(text.into()).map_err(|error| {
        let without_flags = ConfigSource { overrides: Overrides::default(), ..source.clone() };
        if without_flags.parse(text.into()).is_ok() {
            return error;
        }
        anyhow!("{error:#}; correct it with oc -n {} edit configmap {NAME}", source.own_namespace)
    })
}

pub fn warned<T>((value, warnings): (T, Vec<String>)) -> T {
    warn_all(&warnings);
    value
}
