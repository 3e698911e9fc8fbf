//! AWS's error codes, and what each SDK prints around them.

use super::aws::{named_api, take_operation};
use super::aws_records;
use super::part::{Completeness, MessagePart};
use crate::diagnose::text::{Cursor, PhraseMatch, record, tail};
use crate::diagnose::{ApiCall, Denial, DenialCause};
use crate::model::Cloud;

/// File systems, web frameworks and databases deny access too. One of these must stand near the code.
const SDK_MARKS: [&str; 11] = [
    "status code: 40",
    "Status Code: 40",
    "StatusCode: 40",
    "AccessDenied: Access Denied",
    "<Code>AccessDenied<",
    "UnauthorizedOperation:",
    "com.amazonaws",
    "amazon.awssdk",
    "aws-sdk",
    "botocore",
    "s3://",
];

/// An error code, with the call that the client names beside it.
pub fn code(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    cursor.0 = cursor.0.strip_prefix("Exception").unwrap_or(cursor.0);
    // The common case: the sentence follows, and says all that there is to know.
    let mut sentence = cursor;
    if sentence.0.starts_with(": User: arn:")
        && sentence.seek("perform: ", 300)
        && !sentence.0.starts_with("null")
    {
        return None;
    }
    let key = matched
        .before
        .strip_suffix("Client.")
        .unwrap_or(matched.before);
    if record::ends_in_key(key, "errorCode")
        && let Some(part) = aws_records::cloudtrail(matched)
    {
        return Some(part);
    }
    let operation = if matched.phrase.ends_with("when calling") || cursor.eat(") when calling") {
        python_operation(&mut cursor)
    } else {
        go_operation(matched.before).or_else(|| stack_operation(matched.before))
    };
    let near = matched.around(120, 200);
    let is_labelled = record::ends_in_key(key, "Code") || key.ends_with("code: '");
    if operation.is_none() && !is_labelled && !SDK_MARKS.iter().any(|mark| near.contains(mark)) {
        return None;
    }
    cursor.0 = cursor.0.strip_prefix(": Access Denied").unwrap_or(cursor.0);
    let denial = Denial {
        operation,
        ..Denial::new(Cloud::Aws, DenialCause::Unstated)
    };
    Some(MessagePart::new(
        Completeness::Code,
        denial,
        matched.span_to(cursor),
    ))
}

/// `An error occurred (AccessDenied) when calling the ListBuckets operation`.
fn python_operation(cursor: &mut Cursor<'_>) -> Option<ApiCall> {
    cursor.eat("the ");
    let operation = take_operation(cursor)?;
    cursor.eat("operation");
    Some(operation)
}

/// CloudFormation's `API: s3:CreateBucket Access Denied`.
fn stack_operation(before: &str) -> Option<ApiCall> {
    let api = named_api(before).filter(|api| before.trim_end().ends_with(api))?;
    let (service, name) = api.split_once(':')?;
    Some(ApiCall {
        service: Some(service.to_owned()),
        name: name.to_owned(),
    })
}

/// `operation error S3: PutObject, https response error StatusCode: 403, RequestID: …, api error AccessDenied`.
fn go_operation(before: &str) -> Option<ApiCall> {
    let mut cursor = Cursor::past_last(tail(before, 400), "operation error ")?;
    let service = cursor.run(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'-'));
    let operation = take_operation(&mut cursor)?;
    if service.len() > 60 {
        return None;
    }
    // An `api error` before this one means that the operation belongs to an earlier failure.
    let between = cursor.0.trim_end().trim_end_matches("api error");
    (cursor.seek("StatusCode: 40", 100) && !between.contains("api error")).then(|| ApiCall {
        service: Some(service.to_owned()),
        ..operation
    })
}
