//! Asks again when a server answers 429. reqwest's own retries neither pause nor read `Retry-After`.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use reqwest::header::RETRY_AFTER;
use reqwest::{RequestBuilder, Response, StatusCode};

const MAX_RETRIES: u32 = 5;
/// Doubled for each retry, if the server names no time.
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// Sends requests, and remembers which hosts are not worth waiting for.
#[derive(Default)]
pub struct Retries {
    /// Hosts that refused every retry and have accepted nothing since. Otherwise each image would wait in turn.
    overloaded_hosts: Mutex<HashSet<String>>,
}

impl Retries {
    /// The last answer, which is still a 429 if the retries are used up, or the next would come after `patience`.
    pub async fn send(&self, request: impl Fn() -> RequestBuilder, patience: Duration) -> reqwest::Result<Response> {
        let start = Instant::now();
        let mut retries = 0;
        loop {
            let response = request().send().await?;
            let time_left = patience.saturating_sub(start.elapsed());
            let Some(pause) = self.pause_after(&response, retries, time_left) else { return Ok(response) };
            tokio::time::sleep(pause).await;
            retries += 1;
        }
    }

    /// `None` if this answer is final.
    fn pause_after(&self, response: &Response, retries: u32, time_left: Duration) -> Option<Duration> {
        let host = response.url().authority();
        let mut overloaded_hosts = self.overloaded_hosts.lock().unwrap_or_else(PoisonError::into_inner);
        if response.status() != StatusCode::TOO_MANY_REQUESTS {
            overloaded_hosts.remove(host);
            return None;
        }
        let pause = retry_after(response).unwrap_or(FIRST_PAUSE * 2_u32.pow(retries));
        if retries == MAX_RETRIES || pause > time_left {
            overloaded_hosts.insert(host.into());
        }
        (!overloaded_hosts.contains(host)).then_some(pause)
    }
}

/// The header holds either seconds or a date.
fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    match text.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok(),
    }
}
