//! What refuses a request on Azure whatever roles the caller has.

use super::azure::client;
use super::part::{Completeness, MessagePart};
use crate::diagnose::text::record::field;
use crate::diagnose::text::{Cursor, PhraseMatch, head, tail};
use crate::diagnose::{Denial, DenialCause};
use crate::model::Cloud;

const LEAD: usize = 1500;

fn blocked(cause: DenialCause, by: Option<&str>) -> Denial {
    Denial {
        blocked_by: by.map(str::to_owned),
        ..Denial::new(Cloud::Azure, cause)
    }
}

/// `… has permission to perform action 'A' on scope 'S'; however, the access is denied because of the deny assignment
/// with name 'N' and Id 'I'`. The name can hold quotes, so the id stands for it.
pub fn deny_assignment(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let (principal, start) = client(&matched);
    let mut request =
        Cursor::past_last(tail(matched.before, LEAD), "to perform action").unwrap_or(Cursor(""));
    let action = request.quoted();
    let scope = request.eat("on scope").then(|| request.quoted()).flatten();
    let mut cursor = matched.cursor();
    let id = cursor
        .eat("with name")
        .then(|| cursor.seek("and Id", LEAD).then(|| cursor.quoted()))?
        .flatten();
    let denial = blocked(DenialCause::DenyAssignment, id).naming(principal, action, scope);
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        start..matched.reached(cursor),
    ))
}

/// `The scope 'S' cannot perform delete operation because following scope(s) are locked: 'L'`.
pub fn lock(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut subject =
        Cursor::past_last(tail(matched.before, LEAD), "The scope").unwrap_or(Cursor(""));
    let start = matched.start() - subject.0.len();
    let mut cursor = matched.cursor();
    let denial = blocked(DenialCause::Lock, cursor.quoted()).naming(None, None, subject.quoted());
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        start..matched.reached(cursor),
    ))
}

/// `The subscription is not registered to use namespace 'N'`.
pub fn provider(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let denial = blocked(DenialCause::ProviderNotRegistered, Some(cursor.name()?));
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// `Resource 'R' was disallowed by policy. Policy identifiers: '[…]'`.
pub fn policy(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut subject =
        Cursor::past_last(tail(matched.before.strip_suffix("was ")?, 300), "Resource ")?;
    let start = matched.start() - subject.0.len();
    let details = head(matched.after, LEAD)
        .split(matched.phrase)
        .next()
        .unwrap_or_default();
    let assignment = field(details, &["policyAssignment", "name"])
        .or_else(|| field(details, &["policyAssignmentId"]));
    let denial = blocked(DenialCause::AzurePolicy, assignment).naming(None, None, subject.quoted());
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        start..matched.end(),
    ))
}

/// This wording of `LinkedAuthorizationFailed` lacks no action; it is among the known errors.
pub fn other_tenant(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let (_, start) = client(&matched);
    Some(
        MessagePart::new(
            Completeness::Full,
            blocked(DenialCause::Unstated, None),
            start..matched.end(),
        )
        .not_a_denial(),
    )
}
