//! The API server's time. It judges the certificate by its own clock, and clocks in an air gap drift.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::time::Duration;

use tracing::warn;

use crate::cluster::{Api, Failure};
use crate::webhook::tls::{self, Claims};

const INTERVAL: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_secs(1);
/// The `Date` header has whole seconds, and takes time to arrive.
const PRECISION_SECONDS: i64 = 2;
const WORTH_A_WARNING_SECONDS: i64 = 60;

/// This machine's clock, corrected to the API server's.
pub struct Clock {
    /// How far the API server is ahead of this machine.
    offset_seconds: AtomicI64,
    is_set: AtomicBool,
}

impl Clock {
    /// With no cluster, this machine's own time is all there is.
    pub fn new(has_cluster: bool) -> Clock {
        Clock { offset_seconds: AtomicI64::new(0), is_set: AtomicBool::new(!has_cluster) }
    }

    pub fn is_set(&self) -> bool {
        self.is_set.load(Ordering::Acquire)
    }

    /// The time in Unix seconds.
    pub fn now(&self) -> i64 {
        tls::now() + self.offset_seconds.load(Ordering::Relaxed)
    }

    pub async fn set(&self, api: &Api) -> Result<(), Failure> {
        let offset = api.time().await?.map_or(0, |time| time - tls::now());
        let offset = if offset.abs() > PRECISION_SECONDS { offset } else { 0 };
        let previous = self.offset_seconds.swap(offset, Ordering::Relaxed);
        if (previous - offset).abs() >= WORTH_A_WARNING_SECONDS {
            warn!(api_server_ahead_seconds = offset, "the clocks differ; certificates go by the API server's");
        }
        self.is_set.store(true, Ordering::Release);
        Ok(())
    }

    /// Sets the clock again and again. It logs no failure, since the watches say why the API server does not answer.
    pub async fn keep_set(&self, api: &Api) {
        loop {
            let pause = if self.set(api).await.is_ok() { INTERVAL } else { RETRY };
            tokio::time::sleep(pause).await;
        }
    }

    /// Why the API server would not accept a certificate with these dates now.
    pub fn date_problem(&self, claims: &Claims) -> Option<&'static str> {
        let now = self.now();
        if now > claims.not_after {
            Some("the certificate has expired; renew it, or correct the clocks")
        } else if now < claims.not_before {
            Some("the certificate is not valid yet; correct the clocks")
        } else {
            None
        }
    }
}
