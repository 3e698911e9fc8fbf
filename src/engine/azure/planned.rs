//! What a plan changes about a verdict: the order of its resources, what it leaves in doubt, and what it calls things.

use super::bind::AzureBound;
use crate::azure::Scope;
use crate::azure::access::{Planned, Timing};
use crate::azure::question::Question;
use crate::azure::rbac::{Decision, Held, View};
use crate::model::reason::{Hint, RbacReason};
use crate::model::{Bite, Cause, Judgement, Reason, Verdict};

/// When the assignment with this address is made, if the question's cluster needs it first and does not wait for it.
pub fn timing(
    planned: &Planned,
    bound: &AzureBound,
    question: &Question,
    address: &str,
) -> Option<Timing> {
    let (cluster, _) = bound.details.site.cluster.as_ref()?;
    let timing = planned.timing.get(cluster)?.get(address).copied();
    timing.filter(|_| question.need.bites == Some(Bite::AtCreation))
}

/// Decides by the assignments that are made in time.
pub fn decide_in_order(
    planned: &Planned,
    (bound, question): (&AzureBound, &Question),
    view: &View<'_>,
    decide: impl Fn(&View<'_>) -> Decision,
) -> Decision {
    let late = |held: &Held<'_>| {
        let address = held.assignment.name.as_ref()?;
        let is_late = timing(planned, bound, question, address) == Some(Timing::AfterCluster);
        let may_grant = (held.role.as_ref()).map_or(true, |role| role.names(&question.operation));
        (is_late && may_grant).then(|| address.clone())
    };
    let Some(address) = view.held.rows.iter().find_map(late) else {
        return decide(view);
    };
    let mut in_time = view.clone();
    in_time.held.rows.retain(|held| late(held).is_none());
    let mut decision = decide(&in_time);
    let reason = Reason::Rbac(RbacReason::AssignedTooLate(address));
    match decision.judgement.cause() {
        None => {}
        Some(Cause::NoAllow) => decision.judgement = Judgement::denied(Cause::Order, reason),
        Some(_) => decision.judgement.reasons.push(reason),
    }
    decision
}

/// A missing role is no proof where the plan may not use the scope at all.
pub fn allow_for_doubt(planned: &Planned, scope: &Scope, decision: &mut Decision) {
    if let Some(attribute) = planned.unresolved_names.in_doubt(scope)
        && decision.judgement.verdict() == Verdict::Denied
    {
        let reason = RbacReason::ScopeInDoubt(attribute.to_owned());
        decision.judgement = Judgement::unknown(Cause::Unresolved, Reason::Rbac(reason));
        decision.grant = Verdict::Unknown;
    }
}

/// Puts addresses in place of the ids that reasons name.
pub fn use_addresses(planned: &Planned, reasons: &mut [Reason]) {
    let rename = |scope: &mut String| {
        if let Some(address) = planned.address_of(&Scope::new(scope)) {
            *scope = address;
        }
    };
    for reason in reasons {
        match reason {
            Reason::Rbac(
                RbacReason::GrantedBy(by)
                | RbacReason::ConditionNotMet(by)
                | RbacReason::GrantedOnlyIf { by, .. },
            ) => by.scope.iter_mut().for_each(rename),
            Reason::Hint(Hint::OnlyFurtherDown { scope, .. }) => rename(scope),
            Reason::Hint(Hint::HeldByOthers(holders)) => {
                let scopes = holders.iter_mut().flat_map(|(held, _)| &mut held.scope);
                scopes.for_each(rename);
            }
            _ => {}
        }
    }
}
