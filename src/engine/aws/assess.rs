//! A verdict on each of one subject's questions. Pure.

use std::collections::BTreeSet;

use super::inquiry::Inquiry;
use crate::aws::access::{Organization, Principal};
use crate::aws::combine::{Opinions, Ruling};
use crate::aws::fix::ActionGrant;
use crate::aws::judge::{Judge, Sight};
use crate::aws::keys::MissingContext;
use crate::aws::simulation::{Answer, Answers, Query};
use crate::model::reason::{Reading, SimulatorReason};
use crate::model::{Cause, Judgement, Reason, Unread, Verdict};

/// The answers to one inquiry.
pub struct Rulings {
    /// In the order of the inquiry's questions.
    pub each: Vec<Ruling>,
    /// How many questions each evaluator could answer.
    pub by_simulator: usize,
    pub by_policies: usize,
}

impl Rulings {
    pub fn new(
        inquiry: &Inquiry,
        principal: &Principal,
        answers: &Answers,
        organization: &Organization,
        missing: MissingContext,
    ) -> Self {
        let judge = Judge::new(principal, organization);
        let scps_known = organization.scps_known();
        let refusals = answers
            .iter()
            .filter(|(_, answer)| answer.as_ref().is_ok_and(Answer::organization_refuses));
        let refused_actions: BTreeSet<&str> =
            refusals.map(|(query, _)| query.action.as_str()).collect();

        let mut rulings = Self {
            each: Vec::new(),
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
            let was_simulated = matches!(simulated, Some(Ok(_)));
            let local = judge.judge(question, &keys);
            let needs_permission = local.judgement.needs_permission();
            if was_simulated {
                rulings.by_simulator += 1;
            }
            if matches!(local.sight, Sight::Enough)
                && (needs_permission || principal.unread().is_none())
            {
                rulings.by_policies += 1;
            }

            let mut ruling = Opinions {
                question,
                keys: &keys,
                missing,
                scps_known,
                local,
                simulated,
            }
            .combine();
            let passed_no_scp = ruling.judgement.verdict() == Verdict::Allowed
                && needs_permission
                && !scps_known
                && !was_simulated;
            if passed_no_scp {
                let of_simulator = simulated
                    .and_then(Result::err)
                    .filter(|why| matches!(why, Unread::Faulted(_)));
                let fault = organization
                    .scps
                    .unread()
                    .filter(|why| why.is_passing())
                    .or(of_simulator);
                if refused_actions.contains(question.action.name.as_str()) {
                    ruling.judgement = Judgement::unknown(
                        Cause::Scp,
                        Reason::Simulator(SimulatorReason::ScpElsewhere),
                    );
                } else if let Some(why) = fault {
                    ruling.judgement = Judgement::unread(Reading::ScpVerdict, why);
                }
            }
            rulings.each.push(ruling);
        }
        rulings
    }

    /// The Allows that would have to be added.
    pub fn missing_grants(&self, inquiry: &Inquiry) -> Vec<ActionGrant> {
        let lacking = inquiry.each().zip(&self.each).filter(|(_, ruling)| {
            ruling.lacks_allow && ruling.judgement.verdict() != Verdict::Allowed
        });
        lacking
            .map(|((question, keys), _)| ActionGrant::new(question, &keys))
            .collect()
    }
}
