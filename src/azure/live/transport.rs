//! The one way out: it keeps the token on one origin, follows no redirect, limits concurrency and waits when told to.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use azure_core::credentials::AccessToken;
use azure_core::http::headers::{AUTHORIZATION, RETRY_AFTER, USER_AGENT};
use azure_core::http::{HttpClient, Method, Request, Url};
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until, timeout_at};
use tracing::{Instrument, Span, debug};

use super::log;
use super::options::{Options, variable};
use crate::input::ca_bundle;
use crate::model::Error;

const TRIES_WHEN_THROTTLED: u32 = 6;
const TRIES_WHEN_FAILING: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// One stalled call must not use up the whole run's time.
const LONGEST_CALL: Duration = Duration::from_secs(20);
/// Longer than anyone waits, and safe to add to an instant.
const LONGEST_WAIT: Duration = Duration::from_secs(86_400);

/// Sends signed-in requests to Resource Manager.
#[derive(Debug)]
pub struct Transport {
    pub origin: Url,
    pub token: AccessToken,
    http: Arc<dyn HttpClient>,
    slots: Semaphore,
    deadline: Instant,
    /// Azure throttles the caller, not the call, so one 429 pauses them all.
    paused_until: Mutex<Instant>,
}

/// Azure's messages hold request ids, so only the code is kept.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ArmFailure {
    #[error("Resource Manager answered {0} {1}")]
    Status(u16, String),
    #[error("{0}")]
    Other(&'static str),
}

/// It takes proxies and a private certificate authority from the variables that `az` reads.
pub fn http_client() -> crate::model::Result<Arc<dyn HttpClient>> {
    const BUNDLE: &str = "REQUESTS_CA_BUNDLE";
    let unusable = |_| {
        Error::new("cannot set up TLS").cure(format!(
            "install the system's CA certificates, or set {BUNDLE}"
        ))
    };
    let mut builder = reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .timeout(LONGEST_CALL);
    if let Some(path) = variable(BUNDLE) {
        let pem = ca_bundle(&path, BUNDLE)?;
        builder = builder.tls_certs_only(
            reqwest::Certificate::from_pem_bundle(pem.as_bytes()).map_err(unusable)?,
        );
    }
    Ok(Arc::new(builder.build().map_err(unusable)?))
}

impl Transport {
    pub fn new(origin: Url, token: AccessToken, options: &Options) -> crate::model::Result<Self> {
        let now = Instant::now();
        Ok(Self {
            origin,
            token,
            http: http_client()?,
            slots: Semaphore::new(options.concurrency.clamp(1, Semaphore::MAX_PERMITS)),
            deadline: now + options.timeout.min(LONGEST_WAIT),
            paused_until: Mutex::new(now),
        })
    }

    pub async fn get(&self, url: &Url) -> Result<Value, ArmFailure> {
        if url.origin() != self.origin.origin() {
            return Err(ArmFailure::Other(
                "its `nextLink` leads to another host, and was not followed",
            ));
        }
        let _slot = self.slots.acquire().await;
        let mut tries = 0;
        loop {
            sleep_until(self.pause(Duration::ZERO)).await;
            let span = log::sent(tries + 1, Method::Get, url);
            let answer = timeout_at(self.deadline, self.send(url).instrument(span.clone())).await;
            let (failure, asked_pause) = match answer {
                Ok(Ok(body)) => {
                    debug!(parent: &span, "ok");
                    return Ok(body);
                }
                Ok(Err(failed)) => failed,
                Err(_) => (ArmFailure::Other("no answer within --timeout"), None),
            };
            debug!(parent: &span, "{failure}");
            let pause = asked_pause.unwrap_or(FIRST_PAUSE * 2u32.pow(tries))
                + FIRST_PAUSE.mul_f64(fastrand::f64());
            tries += 1;
            let most = match failure {
                ArmFailure::Status(429, _) => TRIES_WHEN_THROTTLED,
                ArmFailure::Status(408 | 500 | 502..=504, _) | ArmFailure::Other(_) => {
                    TRIES_WHEN_FAILING
                }
                ArmFailure::Status(..) => 1,
            };
            if tries >= most || Instant::now() + pause >= self.deadline {
                return Err(failure);
            }
            self.pause(pause);
        }
    }

    /// Holds back every request for at least this long, and gives the end of the pause.
    fn pause(&self, length: Duration) -> Instant {
        let mut until = self
            .paused_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *until = (Instant::now() + length).max(*until);
        *until
    }

    /// A failure comes with its `Retry-After`.
    async fn send(&self, url: &Url) -> Result<Value, (ArmFailure, Option<Duration>)> {
        let mut request = Request::new(url.clone(), Method::Get);
        request.insert_header(
            AUTHORIZATION,
            format!("Bearer {}", self.token.token.secret()),
        );
        request.insert_header(USER_AGENT, concat!("iamready/", env!("CARGO_PKG_VERSION")));
        let unreachable = |_| {
            (
                ArmFailure::Other("Resource Manager could not be reached"),
                None,
            )
        };
        let response = self
            .http
            .execute_request(&request)
            .await
            .map_err(unreachable)?;
        let (status, headers, body) = response.deconstruct();
        Span::current().record("status", u16::from(status));
        let body: Option<Value> =
            serde_json::from_slice(&body.collect().await.map_err(unreachable)?).ok();
        if u16::from(status) == 200 {
            return body.ok_or((ArmFailure::Other("the answer is not JSON"), None));
        }
        let code = body
            .as_ref()
            .and_then(|body| body.pointer("/error/code")?.as_str());
        let code =
            code.filter(|code| code.len() < 80 && code.chars().all(|c| c.is_ascii_alphanumeric()));
        let seconds = headers
            .get_optional_str(&RETRY_AFTER)
            .and_then(|seconds| seconds.trim().parse().ok());
        let pause = seconds.map(|seconds| Duration::from_secs(seconds).min(LONGEST_WAIT));
        Err((
            ArmFailure::Status(status.into(), code.unwrap_or("without a code").to_owned()),
            pause,
        ))
    }
}
