//! The SDK reads XML that stops short, and an empty body, as a shorter list. That could hide a Deny.

use aws_sdk_iam::config::interceptors::AfterDeserializationInterceptorContextRef;
use aws_sdk_iam::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_sdk_iam::error::BoxError;

/// Fails a call whose answer does not end as a whole one does.
#[derive(Debug)]
pub struct RequireWhole;

/// Every client is made with this.
macro_rules! client {
    ($sdk:ident, $config:expr) => {
        $sdk::Client::from_conf(
            $sdk::config::Builder::from($config)
                .interceptor(super::whole::RequireWhole)
                .interceptor(super::log::RecordCall)
                .build(),
        )
    };
}
pub(super) use client;

impl Intercept for RequireWhole {
    fn name(&self) -> &'static str {
        "RequireWhole"
    }

    fn read_after_deserialization(
        &self,
        context: &AfterDeserializationInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let response = context.response();
        if response.status().is_success() && !response.body().bytes().is_some_and(is_whole) {
            return Err("the answer is cut short".into());
        }
        Ok(())
    }
}

/// JSON that stops short anywhere else does not parse.
fn is_whole(body: &[u8]) -> bool {
    let body = body.trim_ascii();
    let last_tag = body.rsplit(|byte| *byte == b'<').next().unwrap_or_default();
    body.starts_with(b"{") || (last_tag.starts_with(b"/") && last_tag.ends_with(b"Response>"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_start_of_an_answer_passes_for_all_of_it() {
        let answer = b"<AResponse><AResult><Names><member>a</member></Names></AResult><ResponseMetadata></ResponseMetadata></AResponse>";
        assert!(super::is_whole(answer));
        assert!((0..answer.len()).all(|length| !super::is_whole(&answer[..length])));
    }
}
