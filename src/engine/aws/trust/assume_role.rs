//! Both halves of an `sts:AssumeRole`: the caller's own policies, and the role's trust policy.

use std::collections::BTreeSet;

use super::trusted_entity::association;
use crate::aws::access::Principal;
use crate::aws::account::Account;
use crate::aws::arn::PrincipalName;
use crate::aws::keys::RequestKeys;
use crate::aws::question::Question;
use crate::aws::trust::{ASSUME_ROLE, Admission, Trust};
use crate::catalog::Variables;
use crate::engine::aws::access::AwsBound;
use crate::engine::aws::inquiry::Inquiry;
use crate::engine::subject::Subject;
use crate::model::reason::TrustReason;
use crate::model::{Cause, Judgement, Reason};

/// `own` is what the caller's policies say of the call.
pub fn both_halves(own: Judgement, admission: Admission, same_account: bool) -> Judgement {
    match admission {
        Admission::Not(refusal) if refusal.verdict() < own.verdict() => refusal,
        Admission::ByName if same_account && own.cause() == Some(Cause::NoAllow) => {
            Judgement::allowed(Reason::Trust(TrustReason::NamesCaller))
        }
        Admission::Not(_) | Admission::ByName | Admission::ByAccount => own,
    }
}

/// The simulator and the caller's policies know only the caller's half. `None` if the other could not be seen.
pub fn with_trust_of_role(
    own: &Judgement,
    question: &Question,
    keys: &RequestKeys<'_>,
    caller: &Principal,
    account: &Account,
) -> Option<Judgement> {
    let role = assumed_role(question)?;
    let record = account.records.that_could_be(&role).next()?;
    let trust = Trust::new(record.principal.present()?.trust.present()?).ok()?;
    let admission = trust.admits_principal(caller.who.arn.as_ref()?, keys);
    let mut both = both_halves(own.clone(), admission, caller.who.home == role.home);
    for reason in &mut both.reasons {
        if let Reason::Trust(of_role) = reason {
            *reason = Reason::AssumedRoleTrust(of_role.clone());
        }
    }
    Some(both)
}

/// Whether it assumes a role, or a role assumes it.
pub fn involves_another_role(subject: &Subject) -> bool {
    let assumes = |action: &String| action.eq_ignore_ascii_case(ASSUME_ROLE);
    // Filling in the needs of many manifests takes time, and few workloads have the action at all.
    let could = subject.in_workload().is_none_or(|(_, identity)| {
        identity
            .all_rules()
            .any(|(_, rule)| rule.actions.iter().any(assumes))
    });
    let does = || {
        subject
            .needs(&Variables::new())
            .is_ok_and(|needs| needs.iter().flat_map(|need| &need.actions).any(assumes))
    };
    subject.variable("assumed-by").is_some() || (could && does())
}

/// The roles of this account on the other side of each `sts:AssumeRole`, which are still to be read.
pub fn counterparts(
    inquiries: &[Inquiry],
    bound: &[AwsBound],
    account: &Account,
) -> BTreeSet<PrincipalName> {
    let assumed = inquiries
        .iter()
        .flat_map(|inquiry| &inquiry.questions.asked)
        .filter_map(assumed_role);
    let assuming = bound.iter().filter_map(|bound| {
        let chained = || {
            association(&bound.subject, bound.principal(), account)
                .filter(|it| it.target_role.is_some())
        };
        PrincipalName::parse(
            bound
                .subject
                .variable("assumed-by")
                .or_else(|| Some(&chained()?.role))?,
        )
        .ok()
    });
    let is_here = |who: &PrincipalName| {
        who.home.is_none() || account.home.is_none() || who.home == account.home
    };
    assumed
        .chain(assuming)
        .filter(|who| is_here(who) && account.record(who).is_none())
        .collect()
}

/// The one role that a question asks to assume.
fn assumed_role(question: &Question) -> Option<PrincipalName> {
    if question.action.name != ASSUME_ROLE {
        return None;
    }
    PrincipalName::parse(&question.resource.text).ok()
}
