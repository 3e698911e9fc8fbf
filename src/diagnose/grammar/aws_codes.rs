//! AWS's error codes, and what each SDK prints around them.

use super::aws::take_operation;
use super::{Detail, Sighting, aws_records, record};
use crate::diagnose::text::{Cursor, Spot, head, tail};
use crate::diagnose::{Blocker, Denial, Operation};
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

pub fn code(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    cursor.0 = cursor.0.strip_prefix("Exception").unwrap_or(cursor.0);
    // The common case: the sentence follows, and says all that there is to know.
    if cursor.0.starts_with(": User: arn:")
        && head(cursor.0, 300).contains("perform: ")
        && !head(cursor.0, 300).contains(": null")
    {
        return None;
    }
    let key = spot.before.strip_suffix("Client.").unwrap_or(spot.before);
    if record::ends_in_key(key, "errorCode")
        && let Some(sighting) = aws_records::cloudtrail(spot)
    {
        return Some(sighting);
    }
    let operation = if spot.phrase.ends_with("when calling") || cursor.eat(") when calling") {
        python_operation(&mut cursor)
    } else {
        go_operation(spot.before)
    };
    let near = spot.around(120, 200);
    let is_labelled = record::ends_in_key(key, "Code") || key.ends_with("code: '");
    if operation.is_none() && !is_labelled && !SDK_MARKS.iter().any(|mark| near.contains(mark)) {
        return None;
    }
    cursor.0 = cursor.0.strip_prefix(": Access Denied").unwrap_or(cursor.0);
    let denial = Denial {
        operation,
        ..Denial::new(Cloud::Aws, Blocker::Unstated)
    };
    Some(Sighting::new(
        Detail::Code,
        denial,
        spot.start()..spot.reached(cursor),
    ))
}

/// `An error occurred (AccessDenied) when calling the ListBuckets operation`.
fn python_operation(cursor: &mut Cursor<'_>) -> Option<Operation> {
    cursor.eat("the ");
    let operation = take_operation(cursor)?;
    cursor.eat("operation");
    Some(operation)
}

/// `operation error S3: PutObject, https response error StatusCode: 403, RequestID: …, api error AccessDenied`.
fn go_operation(before: &str) -> Option<Operation> {
    let mut cursor = Cursor::past_last(tail(before, 400), "operation error ")?;
    let service = cursor.run(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'-'));
    let operation = take_operation(&mut cursor).filter(|_| service.len() <= 60)?;
    // An `api error` before this one means that the operation belongs to an earlier failure.
    let between = cursor.0.trim_end().trim_end_matches("api error");
    (cursor.seek("StatusCode: 40", 100) && !between.contains("api error")).then(|| Operation {
        service: Some(service.to_owned()),
        ..operation
    })
}
