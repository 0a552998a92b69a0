//! Finds the cluster and the credentials, as kubectl does.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster, Kubeconfig, KubeconfigError};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::proxy;

/// What stands for a context's name where a Pod's service account is used.
const IN_CLUSTER: &str = "in-cluster";

/// From the kubeconfig, or else from the Pod's service account. With the context's name.
pub fn load(given: Option<&Path>, context: Option<&str>) -> Result<(Config, String)> {
    let Some(file) = find(given)? else {
        let config = Config::incluster().map_err(|cause| {
            let tried: String = usual_paths().iter().map(|path| format!("{} is missing; ", path.display())).collect();
            anyhow!(
                "found no readable kubeconfig ({tried}no Pod's service account: {cause}); \
                 give --kubeconfig, or read files with --from"
            )
        })?;
        return Ok((config, IN_CLUSTER.into()));
    };
    let name = context.map(str::to_owned).or(file.current_context.clone());
    let name = name.context("the kubeconfig has no current context; log in, or give --context")?;
    Ok((settings(file, &name)?, name))
}

/// `oc project` makes a context for each namespace, so those that differ only in that count once. The current one wins.
pub fn all_contexts(given: Option<&Path>) -> Result<Vec<String>> {
    let Kubeconfig { mut contexts, current_context, .. } = find(given)?.unwrap_or_default();
    ensure!(!contexts.is_empty(), "--all-contexts: found no kubeconfig with a context; log in, or give --kubeconfig");
    contexts.sort_by_key(|entry| current_context.as_ref() != Some(&entry.name));
    let mut namespace_of_login = HashMap::new();
    contexts.retain(|entry| {
        let Some(context) = entry.context.clone() else { return true };
        *namespace_of_login.entry((context.cluster, context.user)).or_insert(context.namespace.clone())
            == context.namespace
    });
    let names = BTreeSet::from_iter(contexts.into_iter().map(|entry| entry.name));
    Ok(names.into_iter().collect())
}

/// The given file, else `$KUBECONFIG` or `~/.kube/config`. kube's own search fails if one file of several is missing.
fn find(given: Option<&Path>) -> Result<Option<Kubeconfig>> {
    if let Some(path) = given {
        return read(path).map(Some);
    }
    let mut merged: Option<Kubeconfig> = None;
    for path in usual_paths().iter().filter(|path| path.exists()) {
        merged = Some(merged.unwrap_or_default().merge(read(path)?).with_context(|| path.display().to_string())?);
    }
    Ok(merged)
}

fn usual_paths() -> Vec<PathBuf> {
    let variable = env::var_os("KUBECONFIG").unwrap_or_default();
    let listed: Vec<PathBuf> = env::split_paths(&variable).filter(|path| !path.as_os_str().is_empty()).collect();
    if listed.is_empty() { Vec::from_iter(env::home_dir().map(|home| home.join(".kube/config"))) } else { listed }
}

fn read(path: &Path) -> Result<Kubeconfig> {
    Kubeconfig::read_from(path).map_err(|error| {
        let cause = match error {
            KubeconfigError::ReadConfig(cause, _) => cause.to_string(),
            // The parser's message could quote a line that holds a token.
            KubeconfigError::Parse(cause) => match cause.location() {
                Some(place) => format!("line {} is not valid", place.line()),
                None => "it is not valid".into(),
            },
            other => other.to_string(),
        };
        anyhow!("{} is no readable kubeconfig: {cause}; check the file", path.display())
    })
}

/// `Config::from_custom_kubeconfig` would do this, but it also picks the proxy, and cannot be kept from failing on a
/// `NO_PROXY` with a spare comma.
fn settings(file: Kubeconfig, context: &str) -> Result<Config> {
    let (cluster, mut user) = cluster_and_user(file, context)?;
    let server = cluster.server.as_deref().context("the kubeconfig's cluster has no server; add one")?;
    // kube would panic.
    ensure!(server.contains("://"), "the kubeconfig's server has no scheme; put https:// before it");
    let mut config = Config::new(server.parse().context("the kubeconfig's server is no URL")?);
    // This reads the CA, whether it is inline or in a file.
    let loaded = ExecAuthCluster::try_from(&cluster).map_err(|cause| anyhow!("{cause}"))?;
    if let Some(pem) = &loaded.certificate_authority_data {
        let authorities = CertificateDer::pem_slice_iter(pem).map(|authority| authority.map(|der| der.to_vec()));
        config.root_cert = Some(authorities.collect::<Result<_, _>>().context("the kubeconfig's CA is no PEM")?);
    }
    if let Some(plugin) = user.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
        plugin.cluster = Some(loaded);
    }
    config.auth_info = user;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or_default();
    config.tls_server_name = cluster.tls_server_name;
    config.proxy_url = proxy::choose(cluster.proxy_url.as_deref(), &config.cluster_url)?;
    Ok(config)
}

/// A context with no known user is anonymous.
fn cluster_and_user(file: Kubeconfig, name: &str) -> Result<(Cluster, AuthInfo)> {
    let context = file.contexts.into_iter().find(|entry| entry.name == name).and_then(|entry| entry.context);
    let context = context.with_context(|| format!("the kubeconfig has no context {name}; check its spelling"))?;
    let cluster = file.clusters.into_iter().find(|entry| entry.name == context.cluster).and_then(|entry| entry.cluster);
    let cluster = cluster.with_context(|| format!("the kubeconfig lacks the cluster of context {name}; log in"))?;
    let user = file.auth_infos.into_iter().find(|entry| Some(&entry.name) == context.user.as_ref());
    Ok((cluster, user.and_then(|entry| entry.auth_info).unwrap_or_default()))
}
