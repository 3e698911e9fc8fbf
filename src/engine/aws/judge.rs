//! One subject's findings on AWS, with what was not seen and what to do next.

use std::rc::Rc;

use super::access::{AwsAccess, AwsBound};
use super::assess::{Rulings, Simulation};
use super::findings::{add_findings, add_unseen, advise_on_other_layers};
use super::inquiry::Inquiry;
use super::place::place;
use super::{future, proposal, resources, trust};
use crate::aws::access::{Organization, Principal};
use crate::aws::account::PrincipalRecord;
use crate::aws::arn::EntityKind;
use crate::aws::judge::Judge;
use crate::aws::policy::Statement;
use crate::aws::table;
use crate::aws::trust::ASSUME_ROLE;
use crate::engine::provider::{Assessment, Binding};
use crate::model::reason::{Basis, Reading};
use crate::model::{
    Advice, Assumption, Cause, Cloud, Error, Evaluator, Fact, Finding, Judgement, Need, Reason,
    Result, Standing, Unread, Unseen, Verdict, Warning, text,
};

pub fn judge(bound: &AwsBound, access: &AwsAccess, found: &mut Assessment) -> Result<()> {
    let subject = &bound.subject;
    found.checked.id.account = place(&subject.target, bound.principal(), &access.account)?.account;
    found.unseen.extend(resources::standing_unseen(access));
    found.warnings.extend(access.warnings.iter().cloned());
    let Some(record) = access.record(bound) else {
        return match bound.binding {
            Binding::Future(_) => future::judge(bound, access, found),
            _ => Ok(()),
        };
    };
    let name = record.who().to_string();
    if bound.principal().is_some() {
        found.checked.principal = Some(name.clone());
    }
    match &record.principal {
        Fact::Absent if bound.details.is_created => future::judge(bound, access, found)?,
        Fact::Absent if matches!(bound.binding, Binding::To(_, Basis::ProfileNamedIn(_))) => {
            let reason = Reason::NoRoleNamedAsProfile(subject.name.identity.clone());
            let judgement = Judgement::unknown(Cause::Unbound, reason);
            found.checked.standing = Standing::Unbound;
            found.checked.findings.push(Finding::of_identity(judgement));
        }
        Fact::Absent => {
            let judgement = Judgement::denied(
                Cause::IdentityMissing,
                Reason::Missing(subject.name.identity.clone()),
            );
            found.checked.standing = Standing::Missing;
            found.checked.findings.push(Finding::of_identity(judgement));
            found.advice.push(match subject.if_missing() {
                Some(step) => Advice::AfterFix(step),
                None => Advice::CreatePrincipal {
                    principal: name,
                    policy: proposal::for_missing(bound, record.who(), access),
                    trust: match record.who().kind {
                        Some(EntityKind::Role) | None => {
                            trust::right_document(bound, &access.account).ok()
                        }
                        Some(_) => None,
                    },
                    rerun: subject.rerun(),
                },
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
        Fact::Present(principal) if subject.is_only_assumed() => {
            trust::judge(bound, principal, &access.account, found)?;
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
        Simulation {
            answers: &record.answers,
            is_outdated: record.is_changed,
        },
        account,
        subject.missing_context(),
    );
    let has_association = trust::session_policy(subject, principal, account).is_some();
    for ((question, keys), ruling) in inquiry.each().zip(&mut rulings.each) {
        if keys.has_described_tags()
            && ruling
                .judgement
                .cause()
                .is_some_and(|cause| cause != Cause::NoAllow)
        {
            found.assumptions.push(Assumption::TagsAsInFiles);
        }
        if question.action.name == ASSUME_ROLE && !resources::has_given_policy(question, account) {
            match trust::with_trust_of_role(&ruling.judgement, question, &keys, principal, account)
            {
                Some(both) => Rc::make_mut(ruling).judgement = both,
                None => found.unseen.push(Unseen::TrustPolicies),
            }
        }
        if has_association && ruling.judgement.cause() == Some(Cause::SessionPolicy) {
            Rc::make_mut(ruling)
                .judgement
                .reasons
                .insert(0, Reason::SessionPolicy);
        }
    }
    add_findings(&inquiry, &rulings, found);
    for (action, need) in &inquiry.questions.unknown_actions {
        let Error { cause, cure, .. } = table::unknown_action(action);
        let judgement = Judgement::unknown(Cause::Unsupported, Reason::Unsupported { cause, cure });
        found
            .checked
            .findings
            .push(Finding::of_action(judgement, need, action, "*"));
    }

    found
        .checked
        .findings
        .extend(misfits(&inquiry, principal, &account.organization));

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

    if let Some(policy) = proposal::closing(&inquiry, &rulings, &principal.who) {
        found.advice.push(Advice::AttachPolicy {
            to: subject.name.clone(),
            policy,
            rerun: subject.rerun(),
        });
    }
    resources::judge(bound, &inquiry, &rulings, access, found);
    trust::judge(bound, principal, account, found)?;
    advise_on_other_layers(found);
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

/// Nothing says which resources such an action is meant for, so it passes only if it is allowed on all of them.
fn misfits(inquiry: &Inquiry, principal: &Principal, organization: &Organization) -> Vec<Finding> {
    let mut findings = Vec::new();
    if inquiry.questions.misfits.is_empty() {
        return findings;
    }
    let judge = Judge::new(principal, organization);
    for (action, need) in &inquiry.questions.misfits {
        let anywhere = inquiry.about(Need {
            actions: vec![action.name.clone()],
            resources: vec!["*".into()],
            ..Need::clone(need)
        });
        let worst = anywhere
            .each()
            .map(|(question, keys)| judge.judge(question, &keys).judgement)
            .min_by_key(Judgement::verdict);
        let takes = action
            .types
            .iter()
            .flat_map(|kind| kind.formats.iter())
            .map(ToString::to_string)
            .collect();
        let judgement = worst
            .filter(|worst| worst.verdict() == Verdict::Allowed)
            .unwrap_or_else(|| Judgement::unknown(Cause::Unsupported, Reason::Misfit { takes }));
        let resources = text::join(need.resources.iter().map(|pattern| &pattern.text), ", ");
        findings.push(Finding::of_action(
            judgement,
            need,
            &action.name,
            &resources,
        ));
    }
    findings
}

fn advise_on_refusal(why: &Unread, found: &mut Assessment) {
    if matches!(why, Unread::Refused(_)) {
        found.advice.push(Advice::AllowReading(Cloud::Aws));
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
        let mut statements = policy.document.iter().flat_map(|it| &it.statements);
        if statements.any(Statement::is_unseen_grant) {
            let assumption = Assumption::UnresolvedDeniesNothing(policy.name.clone());
            found.assumptions.push(assumption);
        }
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
