//! One subject's findings on AWS, with what was not seen and what to do next.

use super::access::{AwsAccess, AwsBound};
use super::assess::Rulings;
use super::inquiry::{Inquiry, place};
use super::trust;
use crate::aws::access::{Organization, Principal};
use crate::aws::account::PrincipalRecord;
use crate::aws::arn::EntityKind;
use crate::aws::fix::PolicyDocument;
use crate::aws::table;
use crate::aws::trust::ASSUME_ROLE;
use crate::engine::provider::Assessment;
use crate::model::reason::{PolicyLayer, Reading};
use crate::model::{
    Advice, Assumption, Cause, Cloud, Error, Evaluator, Fact, Finding, Judgement, Reason, Result,
    Standing, Unread, Unseen, Verdict, Warning,
};

/// No API that iamready calls shows these.
const NEVER_SEEN: [Unseen; 4] = [
    Unseen::Rcps,
    Unseen::ResourcePolicies,
    Unseen::SessionPolicies,
    Unseen::EndpointPolicies,
];

pub fn judge(bound: &AwsBound, access: &AwsAccess, found: &mut Assessment) -> Result<()> {
    let subject = &bound.subject;
    found.checked.id.account = place(&subject.target, bound.principal(), &access.account)?.account;
    found.unseen.extend(NEVER_SEEN);
    let Some(record) = access.record(bound) else {
        return Ok(());
    };
    let name = record.who().to_string();
    if bound.principal().is_some() {
        found.checked.principal = Some(name.clone());
    }
    match &record.principal {
        Fact::Absent if subject.is_created() => found.checked.standing = Standing::WillBeCreated,
        Fact::Absent => {
            let judgement = Judgement::denied(
                Cause::IdentityMissing,
                Reason::Missing(subject.name.identity.clone()),
            );
            found.checked.standing = Standing::Missing;
            found.checked.findings.push(Finding::of_identity(judgement));
            found.advice.push(Advice::CreatePrincipal {
                principal: name,
                rerun: subject.rerun(),
            });
        }
        Fact::Unread(why) => {
            found.checked.standing = Standing::Unreadable;
            found
                .checked
                .findings
                .push(Finding::of_identity(Judgement::unread(
                    Reading::Named(name),
                    why,
                )));
            advise_on_refusal(why, found);
        }
        Fact::Present(principal) => judge_principal(bound, record, principal, access, found)?,
    }
    if let Some(step) = subject.after_fix()
        && found.checked.worst() == Verdict::Denied
    {
        found.last_advice.push(Advice::AfterFix(step));
    }
    Ok(())
}

fn judge_principal(
    bound: &AwsBound,
    record: &PrincipalRecord,
    principal: &Principal,
    access: &AwsAccess,
    found: &mut Assessment,
) -> Result<()> {
    let (subject, account) = (&bound.subject, &access.account);
    let inquiry = Inquiry::new(bound, access)?;
    let mut rulings = Rulings::new(
        &inquiry,
        principal,
        &record.answers,
        &account.organization,
        subject.missing_context(),
    );
    for ((question, keys), ruling) in inquiry.each().zip(&mut rulings.each) {
        if question.action.name == ASSUME_ROLE {
            match trust::with_trust_of_role(&ruling.judgement, question, &keys, principal, account)
            {
                Some(both) => ruling.judgement = both,
                None => found.unseen.push(Unseen::TrustPolicies),
            }
        }
        found.checked.findings.push(Finding {
            phases: question.phases.clone(),
            other_origins: question.other_origins.clone(),
            ..Finding::of_action(
                ruling.judgement.clone(),
                &question.need,
                &question.action.name,
                &question.resource.text,
            )
        });
    }
    for (action, need) in &inquiry.questions.unknown_actions {
        let Error { cause, cure, .. } = table::unknown_action(action);
        let judgement = Judgement::unknown(Cause::Unsupported, Reason::Unsupported { cause, cure });
        found
            .checked
            .findings
            .push(Finding::of_action(judgement, need, action, "*"));
    }

    if rulings.by_simulator > 0 {
        found.checked.judged_by.push(Evaluator::Simulator);
    }
    if rulings.by_policies > 0 {
        found.checked.judged_by.push(Evaluator::Local);
    }
    if found.checked.judged_by.is_empty() && !rulings.each.is_empty() {
        found.checked.standing = Standing::Unreadable;
    }
    add_unseen(principal, &account.organization, &rulings, found);
    add_assumptions(record, principal, &rulings, found);

    let grants = rulings.missing_grants(&inquiry);
    if !grants.is_empty() {
        let policy = serde_json::json!(PolicyDocument::new(grants));
        found.advice.push(Advice::AttachPolicy {
            to: subject.name.clone(),
            policy,
            rerun: subject.rerun(),
        });
    }
    trust::judge(bound, principal, account, found)?;
    for Finding { judgement, .. } in &found.checked.findings {
        if let Some(layer) = layer_beyond_grants(judgement) {
            found.advice.push(Advice::ChangePolicy {
                layer,
                policy: judgement.decider.policy.clone(),
            });
        }
    }
    if let Some((_, why)) = principal.unread()
        && found
            .checked
            .findings
            .iter()
            .any(|finding| finding.judgement.cause() == Some(Cause::Unreadable))
    {
        advise_on_refusal(why, found);
    }
    Ok(())
}

/// The layer that has to change, for a gap that no Allow closes.
pub fn layer_beyond_grants(judgement: &Judgement) -> Option<PolicyLayer> {
    match judgement.cause()? {
        Cause::Scp => Some(PolicyLayer::Scp),
        Cause::Boundary if judgement.verdict() == Verdict::Denied => Some(PolicyLayer::Boundary),
        Cause::ExplicitDeny => Some(PolicyLayer::Identity),
        _ => None,
    }
}

fn advise_on_refusal(why: &Unread, found: &mut Assessment) {
    if matches!(why, Unread::Refused(_)) {
        found.advice.push(Advice::AllowReading(Cloud::Aws));
    }
}

fn add_unseen(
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

fn add_assumptions(
    record: &PrincipalRecord,
    principal: &Principal,
    rulings: &Rulings,
    found: &mut Assessment,
) {
    for policy in principal
        .policies
        .iter()
        .chain(principal.boundary.present())
    {
        if policy.built_in {
            found
                .assumptions
                .push(Assumption::ManagedPolicyUnchanged(policy.name.clone()));
        }
    }
    if let Some(why) = record
        .answers
        .values()
        .find_map(|answer| answer.as_ref().err())
        && rulings.by_policies > 0
    {
        found
            .assumptions
            .push(Assumption::PoliciesAlone(why.clone()));
    }
    if let Some((_, why)) = principal.unread()
        && rulings.by_simulator > 0
    {
        found
            .assumptions
            .push(Assumption::SimulatorAlone(why.clone()));
    }
    if principal.who.kind == Some(EntityKind::Root) {
        found.warnings.push(Warning::RootUser);
    }
}
