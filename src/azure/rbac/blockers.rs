//! What stops a request whatever its roles are. Each function gives `None` when its layer lets the request through.

use super::condition::{Outcome, of_blocks};
use super::{Denying, Layer, Lock, LockLevel, Operation, Plane, Registration, Request};
use crate::model::{Cause, Decider, Fact, Judgement, Truth, Unread};

const DELETE_GROUP: &str = "microsoft.resources/subscriptions/resourcegroups/delete";

pub fn by_denies(denies: &Layer<Denying<'_>>, request: &Request<'_>) -> Option<Judgement> {
    let answers = denies.rows.iter().filter_map(|row| by_deny(row, request));
    answers
        .chain(denies.doubt("the deny assignments"))
        .min_by_key(Judgement::verdict)
}

fn by_deny(Denying { deny, doubt }: &Denying<'_>, request: &Request<'_>) -> Option<Judgement> {
    if deny.audit_only || (deny.this_scope_only && deny.scope != *request.scope) {
        return None;
    }
    let outcome =
        of_blocks(&deny.permissions, request)?.and(Outcome::of(deny.condition.as_ref(), request));
    let what = format!("The deny assignment `{}` on {}", deny.name, deny.scope);
    let judgement = match (outcome.truth, doubt) {
        (Truth::False, _) => return None,
        (_, Some(doubt)) => Judgement::unknown(
            Cause::DenyAssignment,
            format!("{what} blocks it if {doubt}"),
        ),
        (Truth::Unknown, None) => outcome.undecided(&what),
        (Truth::True, None) => {
            Judgement::denied(Cause::DenyAssignment, format!("{what} blocks it"))
        }
    };
    Some(judgement.decided_by(Decider {
        policy: Some(deny.name.clone()),
        statement: None,
    }))
}

pub fn by_locks(locks: &Layer<&Lock>, request: &Request<'_>) -> Option<Judgement> {
    let operation = request.operation;
    // A lock that stopped its own removal would be for ever.
    if operation.plane == Plane::Data
        || operation.verb() == "read"
        || operation.starts_with("microsoft.authorization/locks/")
    {
        return None;
    }
    let answers = locks.rows.iter().filter_map(|lock| by_lock(lock, request));
    answers
        .chain(locks.doubt("the locks"))
        .min_by_key(Judgement::verdict)
}

fn by_lock(
    lock: &Lock,
    Request {
        operation, scope, ..
    }: &Request<'_>,
) -> Option<Judgement> {
    let deletes_its_group =
        operation.starts_with(DELETE_GROUP) && lock.scope.resource_group().as_ref() == Some(scope);
    let stops_verb = lock.level == LockLevel::ReadOnly || operation.verb() == "delete";
    if !stops_verb || !(lock.scope.contains(scope) || deletes_its_group) {
        return None;
    }
    let what = format!(
        "The {:?} lock `{}` on {}",
        lock.level, lock.name, lock.scope
    );
    let judgement = if operation.is_linked_check() {
        Judgement::unknown(
            Cause::Lock,
            format!("{what} blocks it if the service changes the resource that it joins"),
        )
    } else {
        Judgement::denied(Cause::Lock, format!("{what} blocks it"))
    };
    Some(judgement.decided_by(Decider {
        policy: Some(lock.name.clone()),
        statement: None,
    }))
}

pub fn by_provider(provider: &Fact<Registration>, operation: &Operation) -> Option<Judgement> {
    let what = format!("The resource provider {}", operation.namespace());
    let cause = Cause::ProviderNotRegistered;
    match provider {
        _ if !operation.needs_registration() => None,
        Fact::Present(Registration::Registered) | Fact::Unread(Unread::NotCovered) => None,
        Fact::Present(Registration::Registering) => Some(Judgement::unknown(
            cause,
            format!("{what} is still registering"),
        )),
        Fact::Present(Registration::NotRegistered) => Some(Judgement::denied(
            cause,
            format!("{what} is not registered in the subscription"),
        )),
        Fact::Absent => Some(Judgement::unknown(
            cause,
            format!("{what} is not known to Resource Manager"),
        )),
        Fact::Unread(why) => Some(Judgement::unread(
            &format!("whether {} is registered", operation.namespace()),
            why,
        )),
    }
}
