//! Azure's calls in the debug log: the method, path and status, and nothing of a query, a header or a body.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use azure_core::http::policies::{Policy, PolicyResult};
use azure_core::http::{Context, Method, Request, Url};
use tracing::field::Empty;
use tracing::{Span, debug, debug_span};

/// Logs that a request is leaving, and gives the span in which to record its `status`. Attempts count from 1.
pub fn sent(attempt: u32, method: Method, url: &Url) -> Span {
    let call = format_args!("{method} {}", url.path());
    let span = debug_span!("azure", attempt, %call, status = Empty);
    debug!(parent: &span, "sent");
    span
}

/// Logs each of the SDK's attempts to get the token.
#[derive(Debug, Default)]
pub struct TokenRequests {
    attempts: AtomicU32,
}

#[async_trait::async_trait]
impl Policy for TokenRequests {
    async fn send(
        &self,
        context: &Context,
        request: &mut Request,
        next: &[Arc<dyn Policy>],
    ) -> PolicyResult {
        let Some((first, rest)) = next.split_first() else {
            return Err(azure_core::error::ErrorKind::Other.into());
        };
        let attempt = self.attempts.fetch_add(1, Ordering::Relaxed) + 1;
        let span = sent(attempt, request.method(), request.url());
        let answer = first.send(context, request, rest).await;
        let outcome = match &answer {
            Ok(response) => {
                span.record("status", u16::from(response.status()));
                if response.status().is_success() {
                    "ok"
                } else {
                    "failed"
                }
            }
            Err(_) => "the token endpoint could not be reached",
        };
        debug!(parent: &span, "{outcome}");
        answer
    }
}
