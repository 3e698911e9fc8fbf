//! Rulings → findings, and what follows from them for any principal, present or future.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::assess::Rulings;
use super::inquiry::Inquiry;
use crate::aws::access::{Organization, Principal};
use crate::aws::combine::Ruling;
use crate::engine::provider::Assessment;
use crate::model::reason::{Blocking, PolicyLayer, PolicyReason};
use crate::model::{Advice, Cause, Fact, Finding, Judgement, Reason, Unread, Unseen, Verdict};

/// One for each question, with the worst verdict on its requests.
pub fn add_findings(inquiry: &Inquiry, rulings: &Rulings, found: &mut Assessment) {
    let asked = &inquiry.questions.asked;
    let is_listed = |it: &&Rc<Ruling>| !(found.counts_allowed && it.judgement.is_plainly_allowed());
    let listed = rulings.each.iter().filter(is_listed).count();
    found.checked.findings.reserve(listed.min(asked.len()));
    let mut rulings = rulings.each.iter();
    for question in asked {
        let own = rulings.by_ref().take(inquiry.requests_of(question));
        let judgements = own.map(|ruling| &ruling.judgement);
        let Some(worst) = judgements.min_by_key(|judgement| judgement.verdict()) else {
            continue;
        };
        if found.counts_allowed && worst.is_plainly_allowed() {
            found.checked.unlisted += 1;
            continue;
        }
        let mut worst = worst.clone();
        if worst.partial_deny.is_some() && question.resource.has_hidden_name() {
            worst = worst
                .unknown_for(Cause::Unresolved)
                .and([Reason::NameMayBeDenied]);
        }
        let Some(worst) = worst.of_need(question.need.certainty) else {
            continue;
        };
        found.checked.findings.push(Finding {
            phases: question.phases(),
            other_origins: question.other_origins(),
            ..Finding::of_action(
                worst,
                &question.need,
                &question.action.name,
                &question.resource.text,
            )
        });
    }
}

pub fn advise_on_other_layers(found: &mut Assessment) {
    let mut advised = BTreeSet::new();
    for Finding { judgement, .. } in &found.checked.findings {
        if let Some(layer) = layer_beyond_grants(judgement)
            && advised.insert((layer, &judgement.decider.policy))
        {
            found.advice.push(Advice::ChangePolicy {
                layer,
                policy: judgement.decider.policy.clone(),
            });
        }
    }
}

/// The layer that has to change, for a gap that no Allow closes.
pub fn layer_beyond_grants(judgement: &Judgement) -> Option<PolicyLayer> {
    match judgement.cause()? {
        Cause::Scp => Some(PolicyLayer::Scp),
        Cause::Boundary if judgement.verdict() == Verdict::Denied => Some(PolicyLayer::Boundary),
        Cause::Rcp => Some(PolicyLayer::Rcp),
        Cause::SessionPolicy => Some(PolicyLayer::Session),
        Cause::ResourcePolicy if is_denied_outright(judgement) => Some(PolicyLayer::Resource),
        Cause::ExplicitDeny => Some(PolicyLayer::Identity),
        _ => None,
    }
}

/// Whether a Deny in the resource's own policy blocks it.
pub fn is_denied_outright(judgement: &Judgement) -> bool {
    judgement.reasons.iter().any(|reason| match reason {
        Reason::Policy(PolicyReason::Blocked(blockers)) => blockers
            .iter()
            .any(|it| it.layer == PolicyLayer::Resource && matches!(it.how, Blocking::Deny(_))),
        _ => false,
    })
}

pub fn add_unseen(
    principal: &Principal,
    organization: &Organization,
    rulings: &Rulings,
    found: &mut Assessment,
) {
    if !organization.scps_known() {
        found
            .unseen
            .push(if rulings.by_simulator == rulings.each.len() {
                Unseen::ScpConditions
            } else if organization.proposed.is_some() {
                Unseen::ScpsBesidesGiven
            } else {
                Unseen::Scps
            });
    }
    if matches!(principal.boundary, Fact::Unread(Unread::NotCovered)) {
        found.unseen.push(Unseen::Boundaries);
    }
    if principal.unread().is_some() && rulings.by_simulator > 0 {
        found.unseen.push(Unseen::PolicyConditions);
    }
}
