//! AWS's calls in the debug log: the operation and its status, and nothing of a header or a body.

use aws_sdk_iam::config::interceptors::{
    BeforeDeserializationInterceptorContextRef, BeforeTransmitInterceptorContextRef,
};
use aws_sdk_iam::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_sdk_iam::error::BoxError;
use aws_smithy_runtime_api::client::orchestrator::Metadata;
use tracing::field::{Empty, display};
use tracing::{Instrument, Span, debug, debug_span};

use super::failure::Failure;

/// Makes one attempt at a call, counting from 1, and logs how it ended.
pub async fn attempt<T>(
    number: u32,
    call: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    let span = debug_span!("aws", attempt = number, call = Empty, status = Empty);
    let result = call.instrument(span.clone()).await;
    let outcome = match &result {
        Ok(_) => "ok",
        Err(Failure::Missing | Failure::NoPolicy) => "not found",
        Err(Failure::Refused) => "access denied",
        Err(Failure::Throttled) => "throttled",
        Err(Failure::Invalid(_)) => "invalid request",
        Err(Failure::Credentials(code)) => code,
        Err(Failure::Transient(why)) => why,
        Err(Failure::Other(why)) => why,
    };
    debug!(parent: &span, "{outcome}");
    result
}

/// Adds to the span of an [`attempt`] what only the SDK knows.
#[derive(Debug)]
pub struct RecordCall;

impl Intercept for RecordCall {
    fn name(&self) -> &'static str {
        "RecordCall"
    }

    fn read_before_transmit(
        &self,
        _: &BeforeTransmitInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        config: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        if let Some(operation) = config.load::<Metadata>() {
            let service = operation.service().to_lowercase();
            Span::current().record("call", display(format!("{service}:{}", operation.name())));
        }
        debug!("sent");
        Ok(())
    }

    fn read_after_transmit(
        &self,
        context: &BeforeDeserializationInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        Span::current().record("status", context.response().status().as_u16());
        Ok(())
    }
}
