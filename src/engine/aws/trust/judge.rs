//! The verdict on a role's trust policy, and on what else assuming it takes.

use super::assume_role::both_halves;
use super::policy::right_document;
use super::trusted_entity::{
    POD_IDENTITY_ACTIONS, TrustedEntity, association, cluster_name, is_role, pod,
};
use crate::aws::access::Principal;
use crate::aws::account::Account;
use crate::aws::arn::{EntityKind, Place, PrincipalName};
use crate::aws::judge::Judge;
use crate::aws::keys::Circumstances;
use crate::aws::question::Questions;
use crate::aws::trust::{ASSUME_ROLE, Admission, EC2, PODS, Pod, Trust, TrustKeys};
use crate::catalog::RunsOn;
use crate::engine::aws::access::AwsBound;
use crate::engine::aws::place::place;
use crate::engine::focus::Asked;
use crate::engine::provider::Assessment;
use crate::engine::subject::Subject;
use crate::model::reason::{Reading, TrustReason, Trustee};
use crate::model::{
    Advice, Cause, Evaluator, Fact, Finding, Judgement, MissingContext, Need, Reason, Result,
    Unread, Unseen, Verdict,
};

/// A subject's role, whose trust policy could be read.
struct JudgedRole<'a> {
    bound: &'a AwsBound,
    subject: &'a Subject,
    principal: &'a Principal,
    account: &'a Account,
    trust: Trust,
    place: Place,
}

/// Adds a finding if the role cannot be assumed, and otherwise says what was found or not seen.
pub fn judge(
    bound: &AwsBound,
    principal: &Principal,
    account: &Account,
    found: &mut Assessment,
) -> Result<()> {
    let subject = &bound.subject;
    if subject.asked != Asked::Everything
        || principal
            .who
            .kind
            .is_some_and(|kind| kind != EntityKind::Role)
    {
        return Ok(());
    }
    let entity = TrustedEntity::of(subject, Some(&principal.who), account);
    let mut judgement = None;
    if let (Some(entity), Some(document)) = (&entity, principal.trust.present()) {
        judgement = match Trust::new(document) {
            Ok(trust) => {
                let place = place(&subject.target, bound.principal(), account)?;
                JudgedRole {
                    bound,
                    subject,
                    principal,
                    account,
                    trust,
                    place,
                }
                .judge(entity, found)?
            }
            Err(why) => Some(Judgement::unread(Reading::TrustPolicy, &why)),
        };
    }
    if let Some(why) = passing_fault(subject, principal, account, entity.as_ref())
        && judgement
            .as_ref()
            .is_none_or(|judgement| judgement.verdict() == Verdict::Allowed)
    {
        judgement = Some(Judgement::unread(Reading::TrustInputs, why));
    }

    let is_pod = subject.declared_runs_on().is_some_and(RunsOn::is_pod)
        || matches!(entity, Some(TrustedEntity::WebIdentity(_)));
    match judgement {
        // With no needs, this is all that there is to say of it.
        _ if subject.is_only_assumed() => {
            let judgement = judgement.unwrap_or_else(|| untold(principal, found));
            found.checked.judged_by.push(Evaluator::Local);
            found.checked.findings.push(Finding::of_identity(judgement));
        }
        None if is_pod && principal.trust.present().is_some() => {
            found.unseen.push(Unseen::PodTrustPolicies)
        }
        None => found.unseen.push(Unseen::TrustPolicies),
        Some(judgement) if judgement.verdict() == Verdict::Allowed => {
            found.checked.trust = judgement.reasons
        }
        Some(judgement) => found.checked.findings.push(Finding::of_identity(judgement)),
    }
    Ok(())
}

/// For a pod that is not known in full, and that the trust policy does not rule out.
fn untold(role: &Principal, found: &mut Assessment) -> Judgement {
    match &role.trust {
        Fact::Present(_) => {
            found.unseen.push(Unseen::PodTrustPolicies);
            Judgement::allowed(Reason::Trust(TrustReason::MayTrustPod))
        }
        Fact::Absent | Fact::Unread(Unread::NotCovered) => {
            Judgement::unknown(Cause::Unreadable, Reason::TrustUntold)
        }
        Fact::Unread(why) => Judgement::unread(Reading::TrustPolicy, why),
    }
}

/// Why something that trust turns on went unread, if another run might read it.
fn passing_fault<'a>(
    subject: &Subject,
    principal: &'a Principal,
    account: &'a Account,
    entity: Option<&TrustedEntity<'_>>,
) -> Option<&'a Unread> {
    let cluster = cluster_name(subject).and_then(|name| account.clusters.get(name));
    let provider = match entity {
        Some(TrustedEntity::WebIdentity(_)) => pod(subject, account)
            .issuer
            .and_then(|issuer| account.providers.get(&issuer)),
        _ => None,
    };
    let unread = [
        entity.and(principal.trust.unread()),
        principal.instance_profile.unread(),
        cluster.and_then(|cluster| {
            cluster
                .unread()
                .or_else(|| cluster.present()?.associations.unread())
        }),
        provider.and_then(Fact::unread),
    ];
    unread.into_iter().flatten().find(|why| why.is_passing())
}

fn denied(reason: TrustReason) -> Judgement {
    Judgement::denied(Cause::Trust, Reason::Trust(reason))
}

impl JudgedRole<'_> {
    /// `None` where too little is known of who assumes it.
    fn judge(
        &self,
        entity: &TrustedEntity<'_>,
        found: &mut Assessment,
    ) -> Result<Option<Judgement>> {
        let mut keys = TrustKeys::default();
        keys.others_absent = self.subject.missing_context() == MissingContext::Absent;
        keys.set("aws:SourceAccount", self.place.account.as_deref());
        if let TrustedEntity::PodIdentity(pod) = entity {
            keys.set(
                "aws:RequestTag/kubernetes-namespace",
                pod.namespace.as_deref(),
            );
            keys.set(
                "aws:RequestTag/kubernetes-service-account",
                pod.service_account.as_deref(),
            );
            keys.set(
                "aws:RequestTag/eks-cluster-name",
                cluster_name(self.subject),
            );
        }
        let keys = keys.with(&self.subject.context());

        let by_service =
            |service, actions| Some(self.trust.admits_service(service, actions, &keys));
        let (of_policy, other_flaw) = match entity {
            TrustedEntity::Role(source) => return self.assumed_by(source, found),
            TrustedEntity::Service(name) => (by_service(name, &[ASSUME_ROLE]), None),
            TrustedEntity::Ec2 => (
                by_service(EC2, &[ASSUME_ROLE]),
                self.flaw_in_instance_profile(found),
            ),
            TrustedEntity::WebIdentity(pod) => (
                self.trust.admits_pod(pod, &self.place, &keys),
                self.flaw_in_provider(pod, found),
            ),
            TrustedEntity::PodIdentity(_) => (
                by_service(PODS, &POD_IDENTITY_ACTIONS),
                self.flaw_in_association(),
            ),
        };
        if of_policy
            .as_ref()
            .is_some_and(|judgement| judgement.verdict() == Verdict::Denied)
        {
            self.advise_right_policy(found);
            return Ok(of_policy);
        }
        Ok(other_flaw.map(denied).or(of_policy))
    }

    fn assumed_by(&self, source: &str, found: &mut Assessment) -> Result<Option<Judgement>> {
        let named = PrincipalName::parse(source)?;
        let read = self.account.record(&named).map(|record| &record.principal);
        if let Some(Fact::Absent) = read {
            return Ok(Some(denied(TrustReason::SourceMissing(named.to_string()))));
        }
        let read = read.and_then(Fact::present);
        let unread = Principal::holding(named.clone(), Vec::new());
        let source = read.unwrap_or(&unread);

        let role = &self.principal.who;
        let role_arn = role
            .arn
            .clone()
            .unwrap_or_else(|| format!("arn:*:iam::*:role/{}", role.name));
        let questions = Questions::new(vec![Need::asked(ASSUME_ROLE, &role_arn)], &self.place);
        let (Some(question), Some(source_arn)) = (questions.asked.first(), &source.who.arn) else {
            return Ok(None);
        };
        let organization = &self.account.organization;
        let circumstances = Circumstances::new(
            &self.subject.context(),
            self.subject.missing_context(),
            &self.place,
        )
        .of(source, organization, false);
        let keys = circumstances.keys_for(question);

        let trusts = Judgement::allowed(Reason::Trust(TrustReason::Trusts(Trustee::Named(
            named.to_string(),
        ))));
        let admission = self.trust.admits_principal(source_arn, &keys);
        if read.is_none() && !matches!(admission, Admission::Not(_)) {
            found
                .unseen
                .push(Unseen::SourcePermission(named.to_string()));
            return Ok(Some(trusts));
        }
        let own = Judge::new(source, organization)
            .judge(question, &keys)
            .judgement;
        let both = both_halves(own, admission, source.who.home == role.home);
        Ok(Some(match (both.verdict(), both.cause()) {
            (Verdict::Allowed, _) => trusts,
            (Verdict::Unknown, _) => both,
            (Verdict::Denied, Some(Cause::Trust)) => {
                self.advise_right_policy(found);
                both
            }
            (Verdict::Denied, _) => {
                denied(TrustReason::SourceRefused(named.to_string())).and(both.reasons)
            }
        }))
    }

    fn advise_right_policy(&self, found: &mut Assessment) {
        found.advice.push(Advice::CorrectTrust {
            of: self.subject.name.clone(),
            trust: right_document(self.bound, self.account).ok(),
            rerun: self.subject.rerun(),
        });
    }

    fn flaw_in_instance_profile(&self, found: &mut Assessment) -> Option<TrustReason> {
        match self.principal.instance_profile {
            Fact::Present(()) => None,
            Fact::Absent => Some(TrustReason::NoInstanceProfile),
            Fact::Unread(_) => {
                found.unseen.push(Unseen::InstanceProfiles);
                None
            }
        }
    }

    fn flaw_in_provider(&self, pod: &Pod, found: &mut Assessment) -> Option<TrustReason> {
        let issuer = pod.issuer.clone()?;
        match self.account.providers.get(&issuer) {
            Some(Fact::Absent) => Some(TrustReason::NoOidcProvider { issuer }),
            Some(Fact::Present(audiences))
                if audiences.iter().any(|audience| audience == pod.audience()) =>
            {
                None
            }
            Some(Fact::Present(_)) => Some(TrustReason::ProviderLacksAudience {
                issuer,
                audience: pod.audience().to_owned(),
            }),
            Some(Fact::Unread(_)) | None => {
                found.unseen.push(Unseen::OidcProvider);
                None
            }
        }
    }

    fn flaw_in_association(&self) -> Option<TrustReason> {
        let role = association(self.subject, Some(&self.principal.who), self.account)?.pods_role();
        (!is_role(role, &self.principal.who))
            .then(|| TrustReason::AssociatedElsewhere(role.to_owned()))
    }
}
