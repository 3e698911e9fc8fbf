//! A verdict on each of one subject's questions. Pure.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::inquiry::Inquiry;
use crate::aws::access::Principal;
use crate::aws::account::Account;
use crate::aws::beyond::Beyond;
use crate::aws::combine::{Opinions, Ruling};
use crate::aws::fix::ActionGrant;
use crate::aws::judge::{Judge, Local, Sight, Whole};
use crate::aws::keys::RequestKeys;
use crate::aws::policy::Keys;
use crate::aws::question::Question;
use crate::aws::simulation::{Answer, Answers, Query};
use crate::model::reason::{Reading, SimulatorReason};
use crate::model::{Cause, Certainty, Judgement, MissingContext, Reason, Unread, Verdict};

/// The answers to one inquiry.
pub struct Rulings {
    /// In the order of the inquiry's requests. Neighbours are mostly equal, and then are one.
    pub each: Vec<Rc<Ruling>>,
    /// How many requests each evaluator could answer.
    pub by_simulator: usize,
    pub by_policies: usize,
    /// The resources whose policies were taken to be the default.
    pub unseen: BTreeSet<String>,
}

/// What the simulator said of a principal.
#[derive(Clone, Copy)]
pub struct Simulation<'a> {
    pub answers: &'a Answers,
    /// The principal's policies are no longer those that it saw, so only its word on the organization holds.
    pub is_outdated: bool,
}

impl Rulings {
    pub fn new(
        inquiry: &Inquiry,
        principal: &Principal,
        simulation: Simulation<'_>,
        account: &Account,
        missing: MissingContext,
    ) -> Self {
        let (organization, surroundings) = (&account.organization, inquiry.surroundings(account));
        let judge = Judge::new(principal, organization);
        let scps_known = organization.scps_known();
        let refusals = simulation
            .answers
            .iter()
            .filter(|(_, answer)| answer.as_ref().is_ok_and(Answer::organization_refuses));
        let refused_actions: BTreeSet<&str> =
            refusals.map(|(query, _)| query.action.as_str()).collect();
        let not_asked = simulation.why_not_asked();

        let mut rulings = Self {
            each: Vec::new(),
            by_simulator: 0,
            by_policies: 0,
            unseen: BTreeSet::new(),
        };
        for (question, keys) in inquiry.each() {
            let local = judge.judge(question, &keys);
            let (whole, unseen) = judge_beyond(
                &judge,
                question,
                &keys,
                surroundings.around(question, &keys),
            );
            rulings.unseen.extend(unseen);
            let own = matches!(local.sight, Sight::Enough).then(|| local.judgement.verdict());
            let (answer, keys, is_stale) = simulation.find(question, keys, &local);
            let has_word_on_scps = |answer: &Answer| {
                answer.organization_refuses() && (!scps_known || simulation.is_outdated)
            };
            let simulated = answer.filter(|answer| {
                !(is_stale || simulation.is_outdated) || answer.is_ok_and(has_word_on_scps)
            });
            let needs_permission = local.judgement.needs_permission();
            if matches!(simulated, Some(Ok(_))) {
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
            if let Some(whole) = whole {
                let is_refused = !scps_known
                    && matches!(simulated, Some(Ok(answer)) if answer.organization_refuses());
                ruling = ruling.with_whole(whole, own, is_refused);
            }
            let passed_no_scp = ruling.judgement.verdict() == Verdict::Allowed
                && needs_permission
                && !scps_known
                && !matches!(answer, Some(Ok(_)));
            if passed_no_scp {
                // Credentials that may never see the SCPs are told so under "not seen". Anything else is a gap in this run.
                let of_simulator = answer
                    .map_or(not_asked.as_ref(), Result::err)
                    .filter(|why| !matches!(why, Unread::Refused(_)));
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
            let same = rulings
                .each
                .last()
                .filter(|last| ***last == ruling)
                .cloned();
            rulings.each.push(same.unwrap_or_else(|| Rc::new(ruling)));
        }
        rulings
    }

    /// The Allows that would have to be added.
    pub fn missing_grants(&self, inquiry: &Inquiry) -> Vec<ActionGrant> {
        let lacking = inquiry
            .each()
            .zip(&self.each)
            .filter(|((question, _), ruling)| {
                question.need.certainty != Certainty::Tolerated
                    && ruling.lacks_allow
                    && ruling.judgement.verdict() != Verdict::Allowed
            });
        lacking
            .map(|((question, keys), _)| inquiry.grant(question, &keys))
            .collect()
    }
}

/// The opinion of all layers, unless the identity's own are all there is, and the resource whose policy went unseen.
fn judge_beyond(
    judge: &Judge<'_>,
    question: &Question,
    keys: &RequestKeys<'_>,
    beyond: Beyond<'_>,
) -> (Option<Whole>, Option<String>) {
    let whole = (!beyond.is_empty()).then(|| judge.judge_whole(question, keys, &beyond));
    // What a plan does not show of a policy is as good as unread.
    if beyond.is_sketchy() && whole.as_ref().is_some_and(Whole::turns_on_unseen_part) {
        return judge_beyond(judge, question, keys, beyond.without_policy());
    }
    (whole, beyond.taken_as_default().map(str::to_owned))
}

impl<'a> Simulation<'a> {
    /// The answer to a request, the keys that it was asked with, and whether it turned on a key that it was not sent.
    fn find<'k>(
        self,
        question: &Question,
        keys: RequestKeys<'k>,
        local: &Local,
    ) -> (
        Option<Result<&'a Answer, &'a Unread>>,
        RequestKeys<'k>,
        bool,
    ) {
        if self.answers.is_empty() {
            return (None, keys, false);
        }
        if let Some(answer) = self.answers.get(&Query::new(question, &keys)) {
            return (Some(answer.as_ref()), keys, false);
        }
        for plainer in keys.plainer() {
            if let Some(answer) = self.answers.get(&Query::new(question, &plainer)) {
                let mut missing = answer.iter().flat_map(|answer| &answer.missing_keys);
                let lacked_a_key = missing.any(|key| {
                    let key = key.to_lowercase();
                    keys.get(&key) != plainer.get(&key)
                });
                let is_stale = lacked_a_key && matches!(local.sight, Sight::Enough);
                return (Some(answer.as_ref()), plainer, is_stale);
            }
        }
        (None, keys, false)
    }

    /// For a request that has no answer, where others have.
    fn why_not_asked(self) -> Option<Unread> {
        let why = "the snapshot's simulator was not asked this; take one with the same region, workloads and flags";
        self.answers
            .values()
            .any(Result::is_ok)
            .then(|| Unread::Failed(why.to_owned()))
    }
}
