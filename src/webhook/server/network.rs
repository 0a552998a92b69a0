//! Puts the replica behind its NetworkPolicy, where the network is known to let the API server through.

use std::time::Duration;

use serde_json::json;
use tracing::{info, warn};

use crate::cluster::{Api, Failure, Parts, Query};
use crate::engine::facts::FactSource;
use crate::engine::model::resource::PODS;
use crate::syntax::document::Shape;
use crate::webhook::install::{HOST_NETWORK_LABEL, NETWORKS, ON_OVN};

const FIRST_DELAY: Duration = Duration::from_secs(1);
const LONGEST_DELAY: Duration = Duration::from_secs(300);

/// Labels the Pod, and tries again until that succeeds. Until then the port is open, and the replica serves as ever.
pub async fn label_own_pod(api: Api, namespace: String, pod: String) {
    let mut delay = FIRST_DELAY;
    loop {
        match label(&api, &namespace, &pod).await {
            Ok(true) => return info!("on OVN-Kubernetes, so the default NetworkPolicy applies to this replica"),
            Ok(false) => return info!("not on OVN-Kubernetes, so only --network-policy closes the webhook's port"),
            Err(failure) => warn!(cause = failure.message, "cannot put this replica behind the default NetworkPolicy"),
        }
        tokio::time::sleep(delay).await;
        delay = LONGEST_DELAY.min(delay * 2);
    }
}

/// Sets or removes the label, and says which. Only OVN-Kubernetes gives the host network a namespace, by which a policy
/// can name the API server without its addresses.
async fn label(api: &Api, namespace: &str, pod: &str) -> Result<bool, Failure> {
    let Some(network) = api.get(NETWORKS, "", "cluster").await? else { return Ok(false) };
    let status = &network["status"];
    let host_namespaces = Query::labelled(FactSource::Namespaces.resource(), "", HOST_NETWORK_LABEL.into());
    let is_safe = status["networkType"] == "OVNKubernetes"
        && status["migration"]["networkType"].as_str().is_none_or(str::is_empty)
        && !api.objects(&host_namespaces, &Parts::unbounded(Shape::keys([]))).await?.is_empty();
    // A Pod can outlive a change of plug-in, so the label is taken off too.
    let (key, value) = ON_OVN;
    api.patch(PODS, namespace, pod, &json!({"metadata": {"labels": {key: is_safe.then_some(value)}}})).await?;
    Ok(is_safe)
}
