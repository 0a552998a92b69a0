//! Whether the webhook is installed, trusted and answering.

use serde_json::{Value, json};

use super::check::{Check, CheckName, ReadObject, decoded, named};
use super::{loaded, reinstall};
use crate::cluster::{Api, Failure, probe};
use crate::engine::config::Config;
use crate::engine::model::mode::MODE_LABEL;
use crate::engine::model::resource::{CONFIG_MAPS, MUTATING_WEBHOOKS, Resource, SECRETS, VALIDATING_WEBHOOKS};
use crate::engine::model::workloads::DEPLOYMENTS;
use crate::engine::resolve::Snapshot;
use crate::scan::report::Remedy;
use crate::syntax::document::Lenient;
use crate::webhook::install::{NAME, TLS_SECRET, mounted_secret, rule_to_heal, service_host, webhooks};
use crate::webhook::tls::{self, Claims};

const REGISTERED: CheckName = CheckName("webhook-configurations");
const REPLICAS: CheckName = CheckName("replicas");
const CERTIFICATE: CheckName = CheckName("certificate");
const BUNDLE: CheckName = CheckName("ca-bundle");
const ANSWERS: CheckName = CheckName("webhook-answers");
const HEALING: CheckName = CheckName("healing");
const CLUSTER_ROLES: Resource<'_> = Resource::new("rbac.authorization.k8s.io", "v1", "ClusterRole", "clusterroles");
const READ_LOG: &str = "read the log of mirrorgate's Pods";
const WARN_DAYS: i64 = 14;

pub async fn examine(api: &Api, snapshot: &Snapshot) -> Vec<Check> {
    let namespace = &snapshot.config.own_namespace;
    let registered = async {
        Ok::<_, Failure>([api.get(MUTATING_WEBHOOKS, "", NAME).await?, api.get(VALIDATING_WEBHOOKS, "", NAME).await?])
    };
    let registered = registered.await.map(|both| both.map(Option::unwrap_or_default));
    let deployment = api.get(DEPLOYMENTS, namespace, NAME).await;
    let config_map = api.get(CONFIG_MAPS, namespace, NAME).await;
    let mutating = registered.as_ref().map_or(&Value::Null, |both| &both[0]);
    let apply = &reinstall::remedy(snapshot, mutating, &config_map, &deployment);
    let is_gone = |fetched: &ReadObject| fetched == &Ok(None);
    let is_empty = is_gone(&config_map) && is_gone(&deployment);
    let fault = match registered.as_ref().map(|both| both.iter().all(Value::is_null)) {
        Ok(true) if is_empty => Some("mirrorgate is not installed".into()),
        Ok(true) => Some("they are not installed, so the webhook is never called".into()),
        Ok(false) if is_empty => Some(format!(
            "they call a webhook in {namespace}, which is gone with its settings; writes that wait for it are refused"
        )),
        _ => None,
    };
    if let Some(fault) = fault {
        return vec![REGISTERED.fail(fault, apply.clone())];
    }
    let secret_name = deployment.as_ref().ok().and_then(|found| mounted_secret(found.as_ref()?)).unwrap_or(TLS_SECRET);
    // Without the Deployment, there is no telling which Secret is served.
    let secret = match &deployment {
        Ok(_) => api.get(SECRETS, namespace, secret_name).await,
        Err(failure) => Err(failure.clone()),
    };
    let chain =
        secret.map(|secret| decoded(secret.unwrap_or_default()["data"]["tls.crt"].as_str().unwrap_or_default()));
    let (answered, fingerprint) = answers(api, snapshot).await;
    let mut checks = vec![
        registered
            .as_ref()
            .map_or_else(|failure| REGISTERED.unchecked(failure), |both| agreement(&snapshot.config, both, apply)),
        replicas(&deployment, apply),
        chain
            .as_ref()
            .map_or_else(|failure| CERTIFICATE.unchecked(failure), |chain| certificate(chain, namespace, secret_name)),
        match (&registered, &chain) {
            (Ok(both), Ok(chain)) => bundle(both, chain, namespace),
            (Err(failure), _) | (_, Err(failure)) => BUNDLE.unchecked(failure),
        },
        answered,
        loaded::examine(api, namespace, config_map, fingerprint.as_deref(), apply).await,
    ];
    if snapshot.config.heals() {
        checks.push(healing(&api.get(CLUSTER_ROLES, "", NAME).await, apply));
    }
    checks
}

/// An edit of the configuration turns healing on, but only an apply brings the right to it.
fn healing(role: &ReadObject, apply: &Remedy) -> Check {
    match role {
        Ok(role) if role.iter().any(|role| role["rules"].items().contains(&json!(rule_to_heal()))) => {
            HEALING.pass("the replicas may heal Pods")
        }
        Ok(_) => HEALING.warn("the replicas' role does not let them heal Pods", apply.clone()),
        Err(failure) => HEALING.unchecked(failure),
    }
}

fn entries(configuration: &Value) -> impl Iterator<Item = &Value> {
    configuration["webhooks"].as_array().into_iter().flatten()
}

fn agreement(config: &Config, registered: &[Value; 2], apply: &Remedy) -> Check {
    let mut differences = Vec::new();
    for (resource, installed) in [MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS].into_iter().zip(registered) {
        let wanted = webhooks::entries(config, resource);
        for entry in &wanted {
            let name = entry["name"].as_str().unwrap_or_default();
            let exempts = |entry: &Value| entry["objectSelector"]["matchExpressions"][0]["key"] == MODE_LABEL;
            match entries(installed).find(|actual| actual["name"] == name) {
                None => differences.push(format!("{name} is missing")),
                Some(actual) if actual["failurePolicy"] != entry["failurePolicy"] => {
                    let found = &actual["failurePolicy"];
                    let wanted = &entry["failurePolicy"];
                    differences.push(format!("{name} has failurePolicy {found}, not {wanted}"));
                }
                Some(actual)
                    if ["apiGroups", "resources", "scope"]
                        .iter()
                        .any(|key| actual["rules"][0][key] != entry["rules"][0][key]) =>
                {
                    differences.push(format!("{name} is for another resource or scope"));
                }
                Some(actual) if exempts(actual) && !exempts(entry) => {
                    differences.push(format!("{name} lets an object's label exempt it"));
                }
                Some(_) => {}
            }
        }
        let surplus = entries(installed).filter(|actual| wanted.iter().all(|entry| entry["name"] != actual["name"]));
        differences
            .extend(surplus.map(|actual| format!("{} is left over", actual["name"].as_str().unwrap_or_default())));
    }
    let mode = config.file.mode.name();
    match named(differences) {
        None => REGISTERED.pass(format!("their failure policies follow the mode, {mode}")),
        Some(all) => REGISTERED
            .fail(format!("they do not match the configuration (mode {mode}): {all}"), apply.clone())
            .about(&all),
    }
}

fn replicas(deployment: &ReadObject, apply: &Remedy) -> Check {
    let deployment = match deployment {
        Ok(Some(deployment)) => deployment,
        Ok(None) => return REPLICAS.fail("the Deployment does not exist", apply.clone()),
        Err(failure) => return REPLICAS.unchecked(failure),
    };
    let count = |value: &Value| value.as_u64().unwrap_or_default();
    let ready = count(&deployment["status"]["readyReplicas"]);
    let wanted = count(&deployment["spec"]["replicas"]);
    let message = format!("{ready} of {wanted} replicas are ready");
    match ready {
        0 if wanted == 0 => {
            let namespace = deployment["metadata"]["namespace"].text();
            REPLICAS.fail(message, Remedy::run(format!("oc -n {namespace} scale deployment/{NAME} --replicas=2")))
        }
        0 => REPLICAS.fail(message, "read the events and log of mirrorgate's Pods"),
        _ if ready < wanted => REPLICAS.warn(message, "read the events of the Pods that are not"),
        _ => REPLICAS.pass(message),
    }
}

fn certificate(chain: &[u8], namespace: &str, secret: &str) -> Check {
    let claims = match tls::certificates(chain).and_then(|chain| Claims::read(&chain[0])) {
        Ok(claims) => claims,
        Err(_) if chain.is_empty() => {
            return CERTIFICATE.fail(format!("the Secret {secret} has none yet"), READ_LOG);
        }
        Err(cause) => return CERTIFICATE.fail(format!("the Secret {namespace}/{secret}: {cause}"), READ_LOG),
    };
    let now = tls::now();
    let host = service_host(namespace);
    let days = (claims.not_after - now) / 86_400;
    if !(claims.not_before..claims.not_after).contains(&now) {
        CERTIFICATE.fail("it has expired, or is not valid yet", format!("check the clocks, and {READ_LOG}"))
    } else if !claims.names.contains(&host) {
        CERTIFICATE
            .fail(format!("it does not name {host}"), format!("delete the Secret {secret}, so that it is issued again"))
    } else if days < WARN_DAYS {
        CERTIFICATE.warn(format!("it ends in {days} days, and should have been renewed"), READ_LOG)
    } else {
        CERTIFICATE.pass(format!("it is valid for {days} more days"))
    }
}

fn bundle(registered: &[Value; 2], chain: &[u8], namespace: &str) -> Check {
    let untrusting = registered.iter().flat_map(entries).filter(|entry| {
        let bundle = decoded(entry["clientConfig"]["caBundle"].as_str().unwrap_or_default());
        tls::verify(chain, &bundle, &service_host(namespace), tls::now()).is_err()
    });
    match named(untrusting.map(|entry| entry["name"].as_str().unwrap_or_default().to_owned())) {
        None => BUNDLE.pass("every caBundle trusts the certificate"),
        Some(names) => BUNDLE
            .fail(
                format!("the caBundle does not trust the certificate in {names}"),
                "a running replica, service-ca or cert-manager sets it; check the one that was chosen",
            )
            .about(&names),
    }
}

/// Tries kinds until one reaches the webhook: a cluster may lack a CRD, and a user a permission.
/// Also gives the fingerprint of the configuration that the answering replica has.
async fn answers(api: &Api, snapshot: &Snapshot) -> (Check, Option<String>) {
    let is_on = |namespace: &&str| snapshot.facts.namespaces.get(*namespace).is_none_or(|labels| !labels.is_off);
    let namespace =
        ["default", &snapshot.config.own_namespace, "kube-public"].into_iter().find(is_on).unwrap_or("default");
    let mut probes = Vec::from_iter(
        snapshot.config.kinds_to_list(namespace).filter_map(|kind| Some((kind, kind.traits.probe.clone()?))),
    );
    // One that fails closed tells why the webhook could not be reached.
    probes.sort_by_key(|(kind, _)| kind.traits.fails_closed.is_none());
    let mut forbidden = None;
    for (kind, spec) in probes {
        let probed = probe::new(api, kind.resource(), namespace, spec).await;
        let name = kind.resource().kind;
        let remedy = "check the replicas, the caBundle and any NetworkPolicy";
        let check = match probed.result {
            _ if probed.has_answered => ANSWERS.pass(format!("it answered a server-side dry run of a {name}")),
            Err(failure) if failure.is_not_found() => continue,
            Err(failure) if failure.is_forbidden() => {
                forbidden = Some(failure);
                continue;
            }
            Err(failure) => ANSWERS.fail(format!("a dry run of a {name} failed: {failure}"), remedy),
            Ok(_) => ANSWERS.fail(format!("a dry run of a {name} was admitted without its answer"), remedy),
        };
        return (check, probed.fingerprint);
    }
    let nothing = || ANSWERS.unchecked_since("no kind that it handles exists here", "turn a kind on in modes");
    (forbidden.map_or_else(nothing, |failure| ANSWERS.unchecked(&failure)), None)
}
