//! Both halves of an `sts:AssumeRole`: the caller's own policies, and the role's trust policy.

use std::collections::BTreeSet;

use super::Case;
use crate::aws::access::Principal;
use crate::aws::account::Account;
use crate::aws::arn::Who;
use crate::aws::combine::Ruling;
use crate::aws::judge::Judge;
use crate::aws::keys::{Circumstances, RequestKeys};
use crate::aws::question::{Question, Questions};
use crate::aws::trust::{ASSUME_ROLE, Admission, Trust};
use crate::check::aws::bind::Subject;
use crate::check::aws::inquiry::Inquiry;
use crate::check::target::Target;
use crate::model::{Cause, Fact, Judgement, Need, Report, Result, Verdict};

impl Case<'_> {
    pub(super) fn by_role(&self, source: &str, report: &mut Report) -> Result<Option<Judgement>> {
        let named = Who::parse(source)?;
        let read = self.account.member(&named).map(|member| &member.principal);
        if let Some(Fact::Absent) = read {
            return Ok(Some(Judgement::denied(
                Cause::Trust,
                format!("{named}, which should assume it, does not exist"),
            )));
        }
        let unread = Principal::holding(named.clone(), Vec::new());
        let source = read.and_then(Fact::present).unwrap_or(&unread);
        let need = Need::asked(
            ASSUME_ROLE,
            &self
                .principal
                .who
                .arn
                .clone()
                .unwrap_or_else(|| format!("arn:*:iam::*:role/{}", self.principal.who.name)),
        );
        let circumstances = Circumstances::new(
            &self.target.context(),
            self.target.job.spec.missing_context(),
            &self.place,
        )
        .of(source, &self.account.organization, false);
        let questions = Questions::new(vec![need], &self.place);
        let Some((question, arn)) = questions.asked.first().zip(source.who.arn.as_ref()) else {
            return Ok(None);
        };
        let keys = circumstances.keys_for(question);
        let admission = self.trust.admits_principal(arn, &keys);
        if read.and_then(Fact::present).is_none() && !matches!(admission, Admission::Not(_)) {
            report
                .unseen
                .insert(format!("whether {named} may call {ASSUME_ROLE}"));
            return Ok(Some(Judgement::allowed(format!("trusts {named}"))));
        }
        let own = Judge::new(source, &self.account.organization)
            .judge(question, &keys)
            .judgement;
        let both = both_halves(own, admission, source.who.home == self.principal.who.home);
        let lacking = format!("{named} may not call {ASSUME_ROLE} on it. {}", both.detail);
        Ok(Some(match (both.verdict(), both.cause()) {
            (Verdict::Allowed, _) => Judgement::allowed(format!("trusts {named}")),
            (Verdict::Denied, Some(Cause::Trust)) => self.with_right_policy(both, report),
            (Verdict::Denied, _) => Judgement::denied(Cause::Trust, lacking),
            _ => both,
        }))
    }
}

/// `own` is what the caller's policies say of the call.
fn both_halves(own: Judgement, admission: Admission, same_account: bool) -> Judgement {
    match admission {
        Admission::Not(refusal) if refusal.verdict() < own.verdict() => refusal,
        Admission::ByName if same_account && own.cause() == Some(Cause::NoAllow) => {
            Judgement::allowed("The role's trust policy names it")
        }
        _ => own,
    }
}

/// The one role that a question asks to assume.
fn assumed_role(question: &Question) -> Option<Who> {
    Who::parse(&question.resource.text)
        .ok()
        .filter(|_| question.action.name == ASSUME_ROLE)
}

/// The simulator and the caller's policies know only the caller's half. False if the other could not be seen.
pub fn add_other_half(
    ruling: &mut Ruling,
    question: &Question,
    keys: &RequestKeys<'_>,
    caller: &Principal,
    account: &Account,
) -> bool {
    let Some(role) = assumed_role(question) else {
        return false;
    };
    let read = account
        .members
        .iter()
        .find(|member| member.who().could_be(&role))
        .map(|member| &member.principal);
    let trust = read.and_then(|read| Trust::new(read.present()?.trust.present()?).ok());
    let Some((trust, arn)) = trust.zip(caller.who.arn.as_ref()) else {
        return false;
    };
    ruling.judgement = both_halves(
        ruling.judgement.clone(),
        trust.admits_principal(arn, keys),
        caller.who.home == role.home,
    );
    if ruling.judgement.cause() == Some(Cause::Trust) {
        ruling.judgement.detail = ruling
            .judgement
            .detail
            .replace("Its trust", "The role's trust")
            .replace("its trust", "the role's trust");
    }
    true
}

pub fn involves_another_role(target: &Target<'_>) -> bool {
    let assumes = |action: &String| action.eq_ignore_ascii_case(ASSUME_ROLE);
    let is_on = |needs: Vec<Need>| needs.iter().flat_map(|need| &need.actions).any(assumes);
    target.variable("assumed-by").is_some()
        || (target
            .identity
            .all_rules()
            .any(|(_, rule)| rule.actions.iter().any(assumes))
            && target.needs(&Default::default()).is_ok_and(is_on))
}

/// The roles of this account on the other side of each `sts:AssumeRole`, which are still to be read.
pub fn counterparts<'a>(
    inquiries: impl IntoIterator<Item = &'a Inquiry>,
    subjects: &[Subject<'_>],
    account: &Account,
) -> BTreeSet<Who> {
    let assumed = inquiries
        .into_iter()
        .flat_map(|inquiry| &inquiry.questions.asked)
        .filter_map(assumed_role);
    let assuming = subjects
        .iter()
        .filter_map(|subject| Who::parse(subject.target.variable("assumed-by")?).ok());
    let is_here =
        |who: &Who| who.home.is_none() || account.home.is_none() || who.home == account.home;
    assumed
        .chain(assuming)
        .filter(|who| is_here(who) && account.member(who).is_none())
        .collect()
}
