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
use crate::cluster::watch::{WatchUpdate, follow};
use crate::cluster::{Api, Failure, Parts, Query};
use crate::engine::model::resource::{MUTATING_WEBHOOKS, Resource, SECRETS, VALIDATING_WEBHOOKS};
use crate::webhook::install::certificates::is_injected;
use crate::webhook::install::{NAME, TLS_SECRET, service_host};
use crate::webhook::tls::CertificateResolver;
use crate::webhook::tls::rotation::{RotationInput, SETTLE, TlsSecret};

const RESYNC: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_secs(2);
/// Bounds the writes if something else keeps changing `caBundle`.
const PAUSE: Duration = Duration::from_millis(100);

/// One replica's part in keeping the certificate current.
struct CertificateReconciler<'a> {
    api: &'a Api,
    namespace: &'a str,
    host: String,
    clock: &'a Clock,
    resolver: &'a CertificateResolver,
    /// What this replica serves.
    served: TlsSecret,
    /// Since when both webhook configurations have been seen to hold its bundle.
    trusted_since: Option<Instant>,
}

/// Runs for ever. The watches and the writes are one task, so that no part can die unnoticed.
pub async fn keep_current(
    api: &Api,
    namespace: &str,
    clock: &Clock,
    resolver: &CertificateResolver,
    metrics: &Metrics,
) {
    let changed = Notify::new();
    let queries = [
        Query::named(SECRETS, namespace, TLS_SECRET),
        Query::named(MUTATING_WEBHOOKS, "", NAME),
        Query::named(VALIDATING_WEBHOOKS, "", NAME),
    ];
    let watches = queries.map(|query| {
        follow(api, query, Parts::whole_objects(), |_, _| Some(()), |_: WatchUpdate<()>| changed.notify_one())
    });
    let host = service_host(namespace);
    let reconciler = CertificateReconciler {
        api,
        namespace,
        host,
        clock,
        resolver,
        served: TlsSecret::default(),
        trusted_since: None,
    };
    join(join_all(watches), reconcile_for_ever(reconciler, metrics, &changed)).await;
}

async fn reconcile_for_ever(mut reconciler: CertificateReconciler<'_>, metrics: &Metrics, changed: &Notify) {
    let mut last_cause = String::new();
    loop {
        let wait = match reconciler.reconcile().await {
            // Another replica has won the race.
            Err(error) if error.downcast_ref().is_some_and(Failure::is_conflict) => PAUSE,
            Err(error) => {
                metrics.set_reload_failed("tls", true);
                let cause = format!("{error:#}");
                if cause != last_cause {
                    warn!(cause, "cannot keep the certificate current");
                    last_cause = cause;
                }
                RETRY
            }
            Ok(()) => {
                metrics.set_reload_failed("tls", false);
                last_cause.clear();
                if reconciler.trusted_for() <= SETTLE + RETRY { RETRY } else { RESYNC }
            }
        };
        sleep(PAUSE).await;
        let _ = timeout(wait, changed.notified()).await;
    }
}

impl CertificateReconciler<'_> {
    fn trusted_for(&self) -> Duration {
        self.trusted_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    async fn reconcile(&mut self) -> Result<()> {
        self.reconcile_secret().await?;
        let mut was_trusted = true;
        for resource in [MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS] {
            match self.publish_bundle(resource).await {
                Ok(was_current) => was_trusted &= was_current,
                Err(error) => {
                    self.trusted_since = None;
                    return Err(error.context("setting caBundle"));
                }
            }
        }
        if !was_trusted || self.trusted_since.is_none() {
            self.trusted_since = Some(Instant::now());
        }
        Ok(())
    }

    /// Takes the Secret's next step, if one is due, and serves what it then holds.
    async fn reconcile_secret(&mut self) -> Result<()> {
        let stored = self.api.get(SECRETS, self.namespace, TLS_SECRET).await.context("reading the TLS Secret")?;
        self.clock.set(self.api).await.context("asking for the time")?;
        let secret = match &stored {
            // The parser's message could quote the key.
            Some(stored) => Secret::deserialize(stored).ok().context("the TLS Secret is malformed")?,
            None => Secret::default(),
        };
        let now = self.clock.now();
        let found = TlsSecret::from_secret(&secret);
        // A Secret that was deleted or damaged is put back from memory and then rotated, so that no call fails.
        let is_lost = found.valid_certificate(&self.host, now).is_none()
            && self.served.valid_certificate(&self.host, now).is_some();
        let current = if is_lost { &self.served } else { &found };
        let trusted_for = if current.bundle == self.served.bundle { self.trusted_for() } else { Duration::ZERO };
        let step = current.advance(RotationInput { host: &self.host, now, trusted_for, must_rotate: is_lost })?;
        let (wanted, description) = step.unwrap_or_else(|| (current.clone(), "restored the TLS Secret"));
        if wanted != found {
            let written = match stored {
                Some(stored) => self.update_secret(stored, secret, &wanted).await,
                None => self.create_secret(&wanted).await,
            };
            written.context("writing the TLS Secret")?;
            info!("{description}");
        }
        if wanted.bundle != self.served.bundle {
            self.trusted_since = None;
        }
        self.resolver.set(wanted.valid_certificate(&self.host, now).context("the TLS Secret is unusable")?);
        self.served = wanted;
        Ok(())
    }

    /// The role grants `update` but not `patch`. So the JSON that was read goes back, with any field that `Secret`
    /// lacks.
    async fn update_secret(&self, mut stored: Value, mut secret: Secret, wanted: &TlsSecret) -> Result<(), Failure> {
        wanted.store_in(&mut secret);
        stored["data"] = json!(secret.data);
        self.api.replace(SECRETS, &stored).await.map(drop)
    }

    async fn create_secret(&self, wanted: &TlsSecret) -> Result<(), Failure> {
        // With an owner, an uninstall that keeps the namespace still removes the key.
        let account = self.api.typed::<ServiceAccount>(self.namespace).get(NAME).await?;
        let owner_references = account.and_then(|account| account.owner_ref(&())).map(|owner| vec![owner]);
        let mut secret = Secret {
            metadata: ObjectMeta { name: Some(TLS_SECRET.into()), owner_references, ..ObjectMeta::default() },
            type_: Some("kubernetes.io/tls".into()),
            ..Secret::default()
        };
        wanted.store_in(&mut secret);
        self.api.typed(self.namespace).create(&secret).await.map(drop)
    }

    /// Sets `caBundle`, and says whether it was current already. The configuration stays JSON, as the Secret does.
    async fn publish_bundle(&self, resource: Resource<'_>) -> Result<bool> {
        let Some(mut configuration) = self.api.get(resource, "", NAME).await? else { return Ok(true) };
        // During a switch to another provider, a replica of the old kind must not fight it.
        if is_injected(&configuration) {
            bail!("the {} is annotated for service-ca or cert-manager; remove that, or switch to it", resource.kind);
        }
        let bundle = json!(STANDARD.encode(&self.served.bundle));
        let mut is_current = true;
        for webhook in configuration["webhooks"].as_array_mut().into_iter().flatten() {
            let client = &mut webhook["clientConfig"];
            // The configuration may belong to an installation in another namespace.
            if client["service"]["namespace"] == self.namespace && client["caBundle"] != bundle {
                client["caBundle"] = bundle.clone();
                is_current = false;
            }
        }
        if !is_current {
            self.api.replace(resource, &configuration).await?;
            info!(kind = resource.kind, "set caBundle");
        }
        Ok(is_current)
    }
}
