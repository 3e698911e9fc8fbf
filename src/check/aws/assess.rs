//! A verdict on each of one identity's questions. Pure.

use std::collections::BTreeSet;

use super::inquiry::Inquiry;
use crate::aws::access::{Organization, Principal};
use crate::aws::combine::{Opinions, Ruling};
use crate::aws::fix::Grant;
use crate::aws::judge::{Judge, Sight};
use crate::aws::keys::MissingContext;
use crate::aws::simulation::{Answer, Answers, Query};
use crate::model::{Cause, Judgement, Unread, Verdict};

pub struct Assessment {
    /// In the order of the inquiry's questions.
    pub rulings: Vec<Ruling>,
    /// How many questions each evaluator could answer.
    pub by_simulator: usize,
    pub by_policies: usize,
}

impl Assessment {
    pub fn new(
        inquiry: &Inquiry,
        principal: &Principal,
        answers: &Answers,
        organization: &Organization,
        missing: MissingContext,
    ) -> Self {
        let judge = Judge::new(principal, organization);
        let scps_known = organization.scps_known();
        let refusals = answers.iter().filter(|(_, answer)| {
            !scps_known && answer.as_ref().is_ok_and(Answer::organization_refuses)
        });
        let refused_actions: BTreeSet<&str> =
            refusals.map(|(query, _)| query.action.as_str()).collect();
        let mut assessment = Self {
            rulings: Vec::new(),
            by_simulator: 0,
            by_policies: 0,
        };
        for (question, keys) in inquiry.each() {
            let simulated = if answers.is_empty() {
                None
            } else {
                answers
                    .get(&Query::new(question, &keys))
                    .map(Result::as_ref)
            };
            let local = judge.judge(question, &keys);
            let needs_permission = local.judgement.verdict() != Verdict::Allowed
                || local.judgement.decider.policy.is_some();
            assessment.by_simulator += usize::from(matches!(simulated, Some(Ok(_))));
            assessment.by_policies += usize::from(
                matches!(local.sight, Sight::Enough)
                    && (needs_permission || principal.unread().is_none()),
            );
            let mut ruling = Opinions {
                question,
                keys: &keys,
                missing,
                scps_known,
                local,
                simulated,
            }
            .combine();
            if !matches!(simulated, Some(Ok(_)))
                && needs_permission
                && ruling.judgement.verdict() == Verdict::Allowed
                && refused_actions.contains(question.action.name.as_str())
            {
                ruling.judgement = Judgement::unknown(
                    Cause::Scp,
                    "The simulator said that a service control policy blocks it on another resource or in another context; check live",
                );
            }
            let of_simulator = simulated
                .and_then(Result::err)
                .filter(|why| matches!(why, Unread::Faulted(_)));
            let fault = organization
                .scps
                .unread()
                .filter(|why| why.is_passing())
                .or(of_simulator);
            let is_unconfirmed =
                !scps_known && needs_permission && !matches!(simulated, Some(Ok(_)));
            if let Some(why) =
                fault.filter(|_| is_unconfirmed && ruling.judgement.verdict() == Verdict::Allowed)
            {
                ruling.judgement =
                    Judgement::unread("whether a service control policy blocks it", why);
            }
            assessment.rulings.push(ruling);
        }
        assessment
    }

    /// The Allows that would have to be added.
    pub fn missing_grants(&self, inquiry: &Inquiry) -> Vec<Grant> {
        let lacking = inquiry.each().zip(&self.rulings).filter(|(_, ruling)| {
            ruling.lacks_allow && ruling.judgement.verdict() != Verdict::Allowed
        });
        lacking
            .map(|((question, keys), _)| Grant::new(question, &keys))
            .collect()
    }
}
