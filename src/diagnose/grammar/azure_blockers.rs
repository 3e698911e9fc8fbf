//! What refuses a request on Azure whatever roles the caller has.

use super::azure::client;
use super::record::field;
use super::{Detail, Sighting};
use crate::diagnose::text::{Cursor, Spot, head, tail};
use crate::diagnose::{Blocker, Denial};
use crate::model::Cloud;

const LEAD: usize = 1500;

fn blocked(cause: Blocker, by: Option<&str>) -> Denial {
    Denial {
        blocked_by: by.map(str::to_owned),
        ..Denial::new(Cloud::Azure, cause)
    }
}

/// `… has permission to perform action 'A' on scope 'S'; however, the access is denied because of the deny assignment
/// with name 'N' and Id 'I'`. The name can hold quotes, so the id stands for it.
pub fn deny_assignment(spot: Spot<'_>) -> Option<Sighting> {
    let (principal, start) = client(&spot);
    let mut request =
        Cursor::past_last(tail(spot.before, LEAD), "to perform action").unwrap_or(Cursor(""));
    let action = request.quoted();
    let scope = request.eat("on scope").then(|| request.quoted()).flatten();
    let mut cursor = spot.cursor();
    let id = cursor
        .eat("with name")
        .then(|| cursor.seek("and Id", LEAD).then(|| cursor.quoted()))?
        .flatten();
    let denial = blocked(Blocker::DenyAssignment, id).naming(principal, action, scope);
    Some(Sighting::new(
        Detail::Full,
        denial,
        start..spot.reached(cursor),
    ))
}

/// `The scope 'S' cannot perform delete operation because following scope(s) are locked: 'L'`.
pub fn lock(spot: Spot<'_>) -> Option<Sighting> {
    let mut subject = Cursor::past_last(tail(spot.before, LEAD), "The scope").unwrap_or(Cursor(""));
    let start = spot.start() - subject.0.len();
    let mut cursor = spot.cursor();
    let denial = blocked(Blocker::Lock, cursor.quoted()).naming(None, None, subject.quoted());
    Some(Sighting::new(
        Detail::Full,
        denial,
        start..spot.reached(cursor),
    ))
}

/// `The subscription is not registered to use namespace 'N'`.
pub fn provider(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    let denial = blocked(Blocker::ProviderNotRegistered, Some(cursor.name()?));
    Some(Sighting::new(
        Detail::Full,
        denial,
        spot.start()..spot.reached(cursor),
    ))
}

/// `Resource 'R' was disallowed by policy. Policy identifiers: '[…]'`.
pub fn policy(spot: Spot<'_>) -> Option<Sighting> {
    let mut subject = Cursor::past_last(tail(spot.before.strip_suffix("was ")?, 300), "Resource ")?;
    let start = spot.start() - subject.0.len();
    let details = head(spot.after, LEAD)
        .split(spot.phrase)
        .next()
        .unwrap_or_default();
    let assignment = field(details, &["policyAssignment", "name"])
        .or_else(|| field(details, &["policyAssignmentId"]));
    let denial = blocked(Blocker::AzurePolicy, assignment).naming(None, None, subject.quoted());
    Some(Sighting::new(Detail::Full, denial, start..spot.end()))
}

/// This wording of `LinkedAuthorizationFailed` lacks no action; it is among the known errors.
pub fn other_tenant(spot: Spot<'_>) -> Option<Sighting> {
    let (_, start) = client(&spot);
    Some(
        Sighting::new(
            Detail::Full,
            blocked(Blocker::Unstated, None),
            start..spot.end(),
        )
        .not_a_denial(),
    )
}
