//! Finds the cluster and the credentials, as kubectl does.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use kube::Config;
use kube::config::{AuthInfo, Cluster, ExecAuthCluster, Kubeconfig, KubeconfigError};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::proxy;

/// Takes the given file, else `$KUBECONFIG` or `~/.kube/config`, else the Pod's service account.
pub fn load(given: Option<&Path>, context: Option<&str>) -> Result<Config> {
    if let Some(path) = given {
        return settings(read(path)?, context);
    }
    // kube's own search fails if one file of several is missing.
    let (found, missing): (Vec<PathBuf>, Vec<PathBuf>) = usual_paths().into_iter().partition(|path| path.exists());
    if found.is_empty() {
        return Config::incluster().map_err(|cause| {
            let tried: String = missing.iter().map(|path| format!("{} is missing; ", path.display())).collect();
            anyhow!(
                "found no readable kubeconfig ({tried}no Pod's service account: {cause}); \
                 give --kubeconfig, or read files with --from"
            )
        });
    }
    let mut merged = Kubeconfig::default();
    for path in found {
        merged = merged.merge(read(&path)?).with_context(|| path.display().to_string())?;
    }
    settings(merged, context)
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
fn settings(file: Kubeconfig, context: Option<&str>) -> Result<Config> {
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
fn cluster_and_user(file: Kubeconfig, context: Option<&str>) -> Result<(Cluster, AuthInfo)> {
    let name = context
        .or(file.current_context.as_deref())
        .context("the kubeconfig has no current context; log in, or give --context")?;
    let context = file.contexts.into_iter().find(|entry| entry.name == name).and_then(|entry| entry.context);
    let context = context.with_context(|| format!("the kubeconfig has no context {name}; check its spelling"))?;
    let cluster = file.clusters.into_iter().find(|entry| entry.name == context.cluster).and_then(|entry| entry.cluster);
    let cluster = cluster.with_context(|| format!("the kubeconfig lacks the cluster of context {name}; log in"))?;
    let user = file.auth_infos.into_iter().find(|entry| Some(&entry.name) == context.user.as_ref());
    Ok((cluster, user.and_then(|entry| entry.auth_info).unwrap_or_default()))
}
