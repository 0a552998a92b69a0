//! Keeps the shared TLS Secret and the webhook configurations' `caBundle` current.
//!
//! Every replica runs this. Each write is guarded by a `resourceVersion`, so a race has one winner.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::{join, join_all};
use k8s_openapi::api::core::v1::{Secret, ServiceAccount};
use kube::Resource as _;
use kube::api::ObjectMeta;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use super::clock::Clock;
use super::metrics::Metrics;
use crate::cluster::watch::{Change, follow};
use crate::cluster::{Api, Failure, Parts, Query};
use crate::engine::model::resource::{MUTATING_WEBHOOKS, Resource, SECRETS, VALIDATING_WEBHOOKS};
use crate::webhook::install::certificates::is_injected;
use crate::webhook::install::{NAME, TLS_SECRET, service_host};
use crate::webhook::tls::Resolver;
use crate::webhook::tls::rotation::{Material, SETTLE, Situation};

const RESYNC: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_secs(2);
/// Bounds the writes if something else keeps changing `caBundle`.
const PAUSE: Duration = Duration::from_millis(100);

/// One replica's part in keeping the certificate current.
struct Keeper<'a> {
    api: &'a Api,
    namespace: &'a str,
    host: String,
    clock: &'a Clock,
    resolver: &'a Resolver,
    /// What this replica serves.
    material: Material,
    trusted_since: Option<Instant>,
}

/// It is one task, so that no part can die unnoticed.
pub async fn keep(api: &Api, namespace: &str, clock: &Clock, resolver: &Resolver, metrics: &Metrics) {
    let (changed, secret) = (Notify::new(), Query::named(SECRETS, namespace, TLS_SECRET));
    let queries = [secret, Query::named(MUTATING_WEBHOOKS, "", NAME), Query::named(VALIDATING_WEBHOOKS, "", NAME)];
    let watches = queries
        .map(|query| follow(api, query, Parts::whole_objects(), |_, _| Some(()), |_: Change<()>| changed.notify_one()));
    let host = service_host(namespace);
    let keeper = Keeper { api, namespace, host, clock, resolver, material: Material::default(), trusted_since: None };
    join(join_all(watches), reconcile_for_ever(keeper, metrics, &changed)).await;
}

async fn reconcile_for_ever(mut keeper: Keeper<'_>, metrics: &Metrics, changed: &Notify) {
    let mut last_cause = String::new();
    loop {
        let result = keeper.reconcile().await;
        let has_lost_race = |cause: &anyhow::Error| cause.downcast_ref().is_some_and(Failure::is_conflict);
        let wait = match result {
            Err(cause) if has_lost_race(&cause) => PAUSE,
            Err(cause) => {
                metrics.set_refusing("tls", true);
                if std::mem::replace(&mut last_cause, format!("{cause:#}")) != last_cause {
                    warn!(cause = last_cause, "cannot keep the certificate current");
                }
                RETRY
            }
            Ok(()) => {
                metrics.set_refusing("tls", false);
                last_cause.clear();
                if keeper.trusted_for() <= SETTLE + RETRY { RETRY } else { RESYNC }
            }
        };
        sleep(PAUSE).await;
        let _ = timeout(wait, changed.notified()).await;
    }
}

impl Keeper<'_> {
    fn trusted_for(&self) -> Duration {
        self.trusted_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    async fn reconcile(&mut self) -> Result<()> {
        let stored = self.api.get(SECRETS, self.namespace, TLS_SECRET).await.context("reading the TLS Secret")?;
        self.clock.set(self.api).await.context("asking for the time")?;
        // The parser's message could quote the key.
        let secret =
            stored.as_ref().map(Secret::deserialize).transpose().ok().context("the TLS Secret is malformed")?;
        let secret = secret.unwrap_or_default();
        let (now, found) = (self.clock.now(), Material::from_secret(&secret));
        // A Secret that was deleted or damaged is put back from memory and then rotated, so that no call fails.
        let is_lost = found.identity(&self.host, now).is_none() && self.material.identity(&self.host, now).is_some();
        let mut material = if is_lost { self.material.clone() } else { found.clone() };
        let trusted_for = if material.bundle == self.material.bundle { self.trusted_for() } else { Duration::ZERO };
        let step = material.advance(Situation { host: &self.host, now, trusted_for, must_rotate: is_lost })?;
        let done = step.map(|(next, done)| {
            material = next;
            done
        });
        if material != found {
            let written = match stored {
                Some(stored) => self.update_secret(stored, secret, &material).await,
                None => self.create_secret(&material).await,
            };
            written.context("writing the TLS Secret")?;
            info!("{}", done.unwrap_or("restored the TLS Secret"));
        }
        if material.bundle != self.material.bundle {
            self.trusted_since = None;
        }
        self.resolver.set(material.identity(&self.host, now).context("the TLS Secret is unusable")?);
        self.material = material;
        let mut was_trusted = true;
        for resource in [MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS] {
            let published = self.publish_bundle(resource).await;
            was_trusted &= published.inspect_err(|_| self.trusted_since = None).context("setting caBundle")?;
        }
        self.trusted_since = self.trusted_since.filter(|_| was_trusted).or(Some(Instant::now()));
        Ok(())
    }

    /// The role grants `update` but not `patch`. So the JSON that was read goes back, with any field that `Secret` lacks.
    async fn update_secret(&self, mut stored: Value, mut secret: Secret, material: &Material) -> Result<(), Failure> {
        material.store_in(&mut secret);
        stored["data"] = json!(secret.data);
        self.api.replace(SECRETS, &stored).await.map(drop)
    }

    async fn create_secret(&self, material: &Material) -> Result<(), Failure> {
        // With an owner, an uninstall that keeps the namespace still removes the key.
        let account = self.api.typed::<ServiceAccount>(self.namespace).get(NAME).await?;
        let owner_references = account.and_then(|account| account.owner_ref(&())).map(|owner| vec![owner]);
        let mut secret = Secret {
            metadata: ObjectMeta { name: Some(TLS_SECRET.into()), owner_references, ..ObjectMeta::default() },
            type_: Some("kubernetes.io/tls".into()),
            ..Secret::default()
        };
        material.store_in(&mut secret);
        self.api.typed(self.namespace).create(&secret).await.map(drop)
    }

    /// Whether there was nothing to change. The configuration stays JSON, for the same reason as the Secret does.
    async fn publish_bundle(&self, resource: Resource<'_>) -> Result<bool> {
        let Some(mut configuration) = self.api.get(resource, "", NAME).await? else { return Ok(true) };
        // During a switch to another provider, a replica of the old kind must not fight it.
        if is_injected(&configuration) {
            bail!("the {} is annotated for service-ca or cert-manager; remove that, or switch to it", resource.kind);
        }
        let bundle = json!(STANDARD.encode(&self.material.bundle));
        let mut is_current = true;
        for webhook in configuration["webhooks"].as_array_mut().into_iter().flatten() {
            let client = &mut webhook["clientConfig"];
            // The configuration may belong to an installation in another namespace.
            if client["service"]["namespace"] == self.namespace && client["caBundle"] != bundle {
                (client["caBundle"], is_current) = (bundle.clone(), false);
            }
        }
        if !is_current {
            self.api.replace(resource, &configuration).await?;
            info!(kind = resource.kind, "set caBundle");
        }
        Ok(is_current)
    }
}
