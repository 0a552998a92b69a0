//! Builds kube's client, with the retries and timeouts that every request gets.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use hyper::header::{AUTHORIZATION, HeaderValue};
use hyper::{Request, Response};
use kube::client::retry::RetryPolicy;
use kube::client::{Body, ClientBuilder};
use kube::config::AuthInfo;
use kube::{Client, Config};
use secrecy::ExposeSecret;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::{Instant, Sleep, timeout};
use tower::BoxError;
use tower::buffer::BufferLayer;
use tower::retry::{Policy, RetryLayer};
use tower::util::MapRequestLayer;

use super::failure::{Failure, failed_login};

/// The time for a request with all its retries, and for each read of a list.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const INTERACTIVE_LOGIN_TIMEOUT: Duration = Duration::from_secs(180);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_RETRIES: u32 = 5;
/// The pauses between retries, unless `Retry-After` asks for more.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Less than the timeout, so that a request that is given up reports the server's answer and not a timeout.
const TIME_FOR_RETRIES: Duration = Duration::from_secs(25);
/// One may be the fault of an aggregated API alone. After more, each further kind would wait in vain.
const MAX_GIVEN_UP_IN_A_ROW: u32 = 2;
const MAX_QUEUED_REQUESTS: usize = 1024;

/// kube runs a login program at once, and waits for it without a limit.
pub async fn build(config: Config) -> Result<Client> {
    // At a terminal, the program may ask for a password or open a browser.
    let is_interactive = std::io::stdin().is_terminal() || std::io::stderr().is_terminal();
    let limit = if is_interactive { INTERACTIVE_LOGIN_TIMEOUT } else { REQUEST_TIMEOUT };
    let (sender, built) = oneshot::channel();
    let runtime = Handle::current();
    // Not one of the runtime's threads, for which it would wait at its end.
    std::thread::Builder::new().spawn(move || {
        let _inside = runtime.enter();
        drop(sender.send(build_and_log_in(config)));
    })?;
    timeout(limit, built)
        .await
        .map_err(|_| {
            anyhow!("the kubeconfig's login program has not ended in {} s; run it by hand to see why", limit.as_secs())
        })?
        .context("the kubeconfig's credentials cannot be sent; log in again")?
}

fn build_and_log_in(mut config: Config) -> Result<Client> {
    if let Some(token) = &mut config.auth_info.token {
        // kube would panic. A YAML block ends in a newline, which is no part of the token.
        *token = token.expose_secret().trim().into();
        bearer(token.expose_secret()).context("cannot use the kubeconfig's token")?;
    }
    config.connect_timeout = Some(CONNECT_TIMEOUT);
    // The default policy goes on for minutes.
    config.default_retry = false;
    let policy = RetryPolicy::new(FIRST_PAUSE, LONGEST_PAUSE, MAX_RETRIES, true)?;
    let token_file = TokenFile::take_from(&mut config.auth_info)?.map(Arc::new);
    let authorize = move |mut request: Request<Body>| {
        if let Some(file) = &token_file {
            request.headers_mut().insert(AUTHORIZATION, file.header());
        }
        request
    };
    let builder = ClientBuilder::try_from(config)
        .map_err(|error| failed_login(&error).map_or_else(|| error.into(), anyhow::Error::msg))
        .context("cannot use the kubeconfig's credentials")?;
    Ok(builder
        .with_layer(&MapRequestLayer::new(authorize))
        // A retry needs a service that can be cloned.
        .with_layer(&BufferLayer::new(MAX_QUEUED_REQUESTS))
        .with_layer(&RetryLayer::new(TimedRetries { policy, deadline: None, given_up_in_a_row: Arc::default() }))
        .build())
}

/// Waits for a request, but not for ever: kube itself sets no limit on an answer.
pub async fn in_time<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, Failure> {
    Ok(timeout(REQUEST_TIMEOUT, request).await??)
}

/// kube's retries of a 429, 503 or 504, ended when the next one would come too late. Each request has its own copy.
#[derive(Clone)]
struct TimedRetries {
    policy: RetryPolicy,
    /// Set by the first refusal.
    deadline: Option<Instant>,
    /// Shared. The requests that have used up their retries since one last got through.
    given_up_in_a_row: Arc<AtomicU32>,
}

impl<B> Policy<Request<Body>, Response<B>, BoxError> for TimedRetries {
    type Future = Sleep;

    fn retry(&mut self, request: &mut Request<Body>, result: &mut Result<Response<B>, BoxError>) -> Option<Sleep> {
        let status = result.as_ref().ok()?.status().as_u16();
        if !matches!(status, 429 | 503 | 504) {
            self.given_up_in_a_row.store(0, Ordering::Relaxed);
            return None;
        }
        let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + TIME_FOR_RETRIES);
        let pause = self.policy.retry(request, result).filter(|pause| pause.deadline() <= deadline);
        if pause.is_none() {
            self.given_up_in_a_row.fetch_add(1, Ordering::Relaxed);
        }
        pause.filter(|_| self.given_up_in_a_row.load(Ordering::Relaxed) < MAX_GIVEN_UP_IN_A_ROW)
    }

    fn clone_request(&mut self, request: &Request<Body>) -> Option<Request<Body>> {
        Policy::<_, Response<B>, _>::clone_request(&mut self.policy, request)
    }
}

/// A token that is read anew for each request, since it may be rotated. kube would send its final newline too.
struct TokenFile {
    path: PathBuf,
    last_read: Mutex<HeaderValue>,
}

impl TokenFile {
    /// Takes the file over from kube, and keeps kube's order: an inline token, then the file, then a plugin.
    fn take_from(user: &mut AuthInfo) -> Result<Option<TokenFile>> {
        let Some(path) = user.token_file.take().filter(|_| user.token.is_none()) else { return Ok(None) };
        user.exec = None;
        let header = read_token(path.as_ref()).with_context(|| format!("{path}: cannot use this token file"))?;
        Ok(Some(TokenFile { path: path.into(), last_read: Mutex::new(header) }))
    }

    /// As in kubectl, the last token stays in use while the file is gone or empty.
    fn header(&self) -> HeaderValue {
        let mut last_read = self.last_read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(header) = read_token(&self.path) {
            *last_read = header;
        }
        last_read.clone()
    }
}

fn read_token(path: &Path) -> Result<HeaderValue> {
    let text = std::fs::read_to_string(path)?;
    ensure!(!text.trim().is_empty(), "it is empty; log in again");
    bearer(text.trim())
}

fn bearer(token: &str) -> Result<HeaderValue> {
    let mut header =
        HeaderValue::try_from(format!("Bearer {token}")).context("it is not one line of text; log in again")?;
    header.set_sensitive(true);
    Ok(header)
}
