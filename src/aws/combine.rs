//! Two opinions → one verdict. `docs/verdicts.md` has the table that this follows.
//!
//! The simulator sees SCPs that the caller cannot read, but cannot say "it depends". The local evaluator can.

use std::collections::BTreeSet;

use super::judge::{Local, Sight, Whole};
use super::keys::RequestKeys;
use super::policy::{KeyState, Keys};
use super::question::Question;
use super::simulation::{Answer, Query, Refusal, Simulated, is_approximate};
use crate::model::reason::SimulatorReason;
use crate::model::{Cause, Decider, Judgement, MissingContext, Reason, Unread, Verdict};

pub struct Opinions<'a> {
    pub question: &'a Question,
    pub keys: &'a RequestKeys<'a>,
    pub missing: MissingContext,
    /// The local evaluator knew the SCPs, or that there are none.
    pub scps_known: bool,
    pub local: Local,
    /// `None` when the simulator was not asked.
    pub simulated: Option<Result<&'a Answer, &'a Unread>>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Ruling {
    pub judgement: Judgement,
    /// An Allow in the identity's own policies is part of the cure.
    pub lacks_allow: bool,
}

impl Ruling {
    /// Takes in the layers that the simulator never saw, so that they make no disagreement. `own` is the local verdict
    /// without them, where the identity's policies were all read.
    #[must_use]
    pub fn with_whole(
        self,
        whole: Whole,
        own: Option<Verdict>,
        is_refused_by_organization: bool,
    ) -> Self {
        let so_far = self.judgement.verdict();
        let is_made_up_for =
            whole.is_granted_by_resource && self.judgement.cause() == Some(Cause::NoAllow);
        let judgement = match whole.judgement.verdict() {
            Verdict::Denied => whole.judgement,
            _ if is_refused_by_organization
                && so_far == Verdict::Denied
                && self.judgement.cause() != Some(Cause::Scp) =>
            {
                Judgement::unknown(Cause::Scp, Reason::Simulator(SimulatorReason::Scp))
            }
            _ if is_refused_by_organization => self.judgement,
            Verdict::Allowed if so_far == Verdict::Allowed => match own {
                Some(_) => whole.judgement,
                None => self.judgement,
            },
            _ if so_far == Verdict::Allowed || own == Some(so_far) || is_made_up_for => {
                whole.judgement
            }
            _ => self.judgement,
        };
        Self {
            judgement,
            lacks_allow: self.lacks_allow && whole.wants_allow,
        }
    }
}

impl Opinions<'_> {
    pub fn combine(self) -> Ruling {
        let local = &self.local.judgement;

        let judgement = match (self.simulated, &self.local.sight) {
            _ if !local.needs_permission() => local.clone(),
            (Some(Ok(answer)), _) if answer.organization_refuses() && !self.scps_known => {
                self.refused_by_organization(answer)
            }
            (Some(Ok(answer)), Sight::Partial { doubt }) => {
                return self.simulator_alone(answer, doubt.as_ref());
            }
            (Some(Ok(answer)), Sight::Enough) if !is_approximate(self.question) => {
                self.compared(answer)
            }
            (Some(Err(why)), Sight::Partial { .. }) => {
                let cause = if why.cause() == Cause::Throttled {
                    Cause::Throttled
                } else {
                    local.cause().unwrap_or(Cause::Unreadable)
                };
                let unanswered = Reason::Simulator(SimulatorReason::NoAnswer(why.clone()));
                local.clone().unknown_for(cause).and([unanswered])
            }
            _ => local.clone(),
        };
        Ruling {
            judgement,
            lacks_allow: self.local.lacks_allow,
        }
    }

    fn refused_by_organization(&self, answer: &Answer) -> Judgement {
        let mut local = self.local.judgement.clone();
        if local.verdict() == Verdict::Denied {
            if answer.organization == Refusal::Yes {
                local
                    .reasons
                    .push(Reason::Simulator(SimulatorReason::ScpBesides));
            }
            return local;
        }
        // Only an allowed local answer shows that the refusal was for this very pair.
        let certain = (answer.organization == Refusal::Yes || local.verdict() == Verdict::Allowed)
            && !is_approximate(self.question);
        if self.missing == MissingContext::Absent && certain && !self.sent_a_stand_in() {
            return Judgement::denied(Cause::Scp, Reason::Simulator(SimulatorReason::ScpAlone));
        }
        let sent = Query::new(self.question, self.keys).context;
        let reason = SimulatorReason::ScpProbably {
            sent: sent.keys().cloned().collect(),
        };
        Judgement::unknown(Cause::Scp, Reason::Simulator(reason))
    }

    fn compared(&self, answer: &Answer) -> Judgement {
        let local = &self.local.judgement;
        let allows = answer.decision == Simulated::Allowed;
        if local.verdict() == Verdict::Unknown || allows == (local.verdict() == Verdict::Allowed) {
            return local.clone();
        }
        let reason = SimulatorReason::Disagrees {
            denial: if allows {
                Vec::new()
            } else {
                denial(answer).reasons
            },
            local: local.reasons.clone(),
        };
        Judgement::unknown(Cause::Disagreement, Reason::Simulator(reason))
            .decided_by(local.decider.clone())
    }

    fn simulator_alone(&self, answer: &Answer, doubt: Option<&Judgement>) -> Ruling {
        let lacks_allow = self.local.lacks_allow
            || (answer.decision == Simulated::ImplicitDeny && !answer.organization_refuses());
        let open: BTreeSet<String> = answer
            .missing_keys
            .iter()
            .filter(|key| self.keys.get(&key.to_lowercase()).is_open())
            .cloned()
            .collect();
        let judgement = match doubt {
            Some(doubt) => doubt.clone(),
            None if answer.decision == Simulated::Allowed => {
                Judgement::allowed(Reason::Simulator(SimulatorReason::Allows))
                    .decided_by(matched(answer))
            }
            None if is_approximate(self.question) => self.local.judgement.clone(),
            None if !open.is_empty() => {
                let reason = Reason::Simulator(SimulatorReason::LacksKeys(open.clone()));
                Judgement::unknown(Cause::Condition, reason).turning_on(open)
            }
            None if self.sent_a_stand_in() => Judgement::unknown(
                Cause::Condition,
                Reason::Simulator(SimulatorReason::SentStandIn),
            ),
            None => denial(answer),
        };
        Ruling {
            judgement,
            lacks_allow,
        }
    }

    fn sent_a_stand_in(&self) -> bool {
        self.keys
            .stated()
            .any(|(_, state)| state == KeyState::Present)
    }
}

fn denial(answer: &Answer) -> Judgement {
    let denied = |cause, reason| Judgement::denied(cause, Reason::Simulator(reason));
    if answer.organization_refuses() {
        denied(Cause::Scp, SimulatorReason::Scp)
    } else if answer.decision == Simulated::ExplicitDeny {
        denied(
            Cause::ExplicitDeny,
            SimulatorReason::ExplicitDeny(answer.policies.clone()),
        )
        .decided_by(matched(answer))
    } else if answer.boundary_refuses {
        denied(Cause::Boundary, SimulatorReason::Boundary)
    } else {
        denied(Cause::NoAllow, SimulatorReason::NoAllow)
    }
}

fn matched(answer: &Answer) -> Decider {
    Decider {
        policy: if answer.policies.len() == 1 {
            answer.policies.first().cloned()
        } else {
            None
        },
        ..Decider::default()
    }
}
