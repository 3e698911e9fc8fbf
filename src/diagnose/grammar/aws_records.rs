//! AWS's denials that come as JSON: CloudTrail events, simulator results and decoded EC2 messages.

use super::aws::take_action;
use super::record::{self, field};
use super::{Detail, Sighting};
use crate::diagnose::text::{Cursor, Spot, head, tail};
use crate::diagnose::{Blocker, Denial, Operation};
use crate::model::Cloud;

/// The spot is the value of `errorCode`.
pub fn cloudtrail(spot: Spot<'_>) -> Option<Sighting> {
    let (event, range) = record::enclosing(&spot, 1);
    let name = field(event, &["eventName"])?.to_owned();
    let service = field(event, &["eventSource"])
        .map(|host| host.trim_end_matches(".amazonaws.com").to_owned());
    // An event lists the object before its bucket, and services that act for themselves have no ARN.
    let resource = field(event, &["resources", "ARN"])
        .or_else(|| field(event, &["requestParameters", "roleArn"]));
    let principal = field(event, &["userIdentity", "arn"])
        .or_else(|| field(event, &["userIdentity", "principalId"]));
    let denial = Denial {
        operation: Some(Operation { service, name }),
        ..Denial::new(Cloud::Aws, Blocker::Unstated).naming(principal, None, resource)
    };
    Some(Sighting {
        record: Some(range),
        ..Sighting::new(Detail::Code, denial, spot.start()..spot.end())
    })
}

/// One result of `aws iam simulate-principal-policy`.
pub fn simulation(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    let decisions = [
        ("implicitDeny", Blocker::NoAllow),
        ("explicitDeny", Blocker::ExplicitDeny),
    ];
    let (_, own_cause) = decisions
        .into_iter()
        .find(|(decision, _)| cursor.eat(decision))?;
    let mut named = Cursor::past_last(tail(spot.before, 1500), "EvalActionName")?;
    let action = take_action(&mut named)?;
    let details = head(spot.after, 2000)
        .split("EvalActionName")
        .next()
        .unwrap_or_default();
    let refuses = |layer: &str| {
        field(details, &[layer]).is_some_and(|value| value.eq_ignore_ascii_case("false"))
    };
    let cause = if refuses("AllowedByOrganizations") {
        Blocker::Scp
    } else if own_cause == Blocker::NoAllow && refuses("AllowedByPermissionsBoundary") {
        Blocker::Boundary
    } else {
        own_cause
    };
    let resource =
        field(named.0, &["EvalResourceName"]).or_else(|| field(details, &["EvalResourceName"]));
    let denial = Denial::new(Cloud::Aws, cause).naming(None, Some(action), resource);
    Some(Sighting::new(
        Detail::Full,
        denial,
        spot.start()..spot.reached(cursor),
    ))
}

/// The output of `aws sts decode-authorization-message`.
pub fn decoded_message(spot: Spot<'_>) -> Option<Sighting> {
    if !field(tail(spot.before, 30), &["allowed"])?.starts_with("false") {
        return None;
    }
    let explicit = spot.cursor().eat("true");
    let (message, _) = record::enclosing(&spot, 1);
    let request = record::after_key(message, "context").unwrap_or_default();
    // With the request cut off, the statement that matched it is the next best thing.
    let matched = |part: &str| field(message, &["matchedStatements", part, "value"]);
    let principal =
        field(request, &["principal", "arn"]).or_else(|| field(request, &["principal", "id"]));
    let action = field(request, &["action"]).or_else(|| matched("actions"));
    let resource = field(request, &["resource"]).or_else(|| matched("resources"));
    let mut denial = Denial::new(
        Cloud::Aws,
        if explicit {
            Blocker::ExplicitDeny
        } else {
            Blocker::NoAllow
        },
    )
    .naming(
        principal.or_else(|| matched("principals")),
        action,
        resource,
    );
    denial.blocked_by = field(message, &["statementId"])
        .filter(|_| explicit)
        .map(str::to_owned);
    if let Some(name) = denial.action.take_if(|action| !action.contains(':')) {
        denial.operation = Some(Operation {
            service: Some("ec2".to_owned()),
            name,
        });
    }
    Some(Sighting::new(
        Detail::Full,
        denial,
        spot.start()..spot.end(),
    ))
}
