//! AWS's denials that come as JSON: CloudTrail events, simulator results and decoded EC2 messages.

use super::aws::take_action;
use super::part::{Completeness, MessagePart};
use crate::diagnose::text::record::{self, field, own_field};
use crate::diagnose::text::{Cursor, PhraseMatch, head, tail};
use crate::diagnose::{ApiCall, Denial, DenialCause};
use crate::model::Cloud;

/// The phrase is the value of `errorCode`.
pub fn cloudtrail(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let (event, range) = record::enclosing(&matched, 1);
    let name = own_field(event, &["eventName"])?.to_owned();
    let service = own_field(event, &["eventSource"])
        .map(|host| host.trim_end_matches(".amazonaws.com").to_owned());
    // An event lists the object before its bucket, and services that act for themselves have no ARN.
    let resource = own_field(event, &["resources", "ARN"])
        .or_else(|| own_field(event, &["requestParameters", "roleArn"]));
    let principal = own_field(event, &["userIdentity", "arn"])
        .or_else(|| own_field(event, &["userIdentity", "principalId"]));
    let denial = Denial {
        operation: Some(ApiCall { service, name }),
        ..Denial::new(Cloud::Aws, DenialCause::Unstated).naming(principal, None, resource)
    };
    Some(MessagePart {
        record: Some(range),
        ..MessagePart::new(Completeness::Code, denial, matched.start()..matched.end())
    })
}

/// One result of `aws iam simulate-principal-policy`.
pub fn simulation(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let decisions = [
        ("implicitDeny", DenialCause::NoAllow),
        ("explicitDeny", DenialCause::ExplicitDeny),
    ];
    let (_, own_cause) = decisions
        .into_iter()
        .find(|(decision, _)| cursor.eat(decision))?;
    let mut named = Cursor::past_last(tail(matched.before, 1500), "EvalActionName")?;
    let action = take_action(&mut named)?;
    let details = head(matched.after, 2000)
        .split("EvalActionName")
        .next()
        .unwrap_or_default();
    let refuses = |layer: &str| {
        field(details, &[layer]).is_some_and(|value| value.eq_ignore_ascii_case("false"))
    };
    let cause = if refuses("AllowedByOrganizations") {
        DenialCause::Scp
    } else if own_cause == DenialCause::NoAllow && refuses("AllowedByPermissionsBoundary") {
        DenialCause::Boundary
    } else {
        own_cause
    };
    let resource =
        field(named.0, &["EvalResourceName"]).or_else(|| field(details, &["EvalResourceName"]));
    let denial = Denial::new(Cloud::Aws, cause).naming(None, Some(action), resource);
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// The output of `aws sts decode-authorization-message`.
pub fn decoded_message(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    if !field(tail(matched.before, 30), &["allowed"])?.starts_with("false") {
        return None;
    }
    let explicit = matched.cursor().eat("true");
    let (message, _) = record::enclosing(&matched, 1);
    let request = record::after_key(message, "context").unwrap_or_default();
    // With the request cut off, the statement that matched it is the next best thing.
    let of_statement = |part: &str| field(message, &["matchedStatements", part, "value"]);
    let principal =
        field(request, &["principal", "arn"]).or_else(|| field(request, &["principal", "id"]));
    let action = field(request, &["action"]).or_else(|| of_statement("actions"));
    let resource = field(request, &["resource"]).or_else(|| of_statement("resources"));
    let mut denial = Denial::new(
        Cloud::Aws,
        if explicit {
            DenialCause::ExplicitDeny
        } else {
            DenialCause::NoAllow
        },
    )
    .naming(
        principal.or_else(|| of_statement("principals")),
        action,
        resource,
    );
    if explicit {
        denial.blocked_by = field(message, &["statementId"]).map(str::to_owned);
    }
    if let Some(name) = denial.action.take_if(|action| !action.contains(':')) {
        denial.operation = Some(ApiCall {
            service: Some("ec2".to_owned()),
            name,
        });
    }
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.start()..matched.end(),
    ))
}
