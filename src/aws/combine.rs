//! Two opinions → one verdict. `docs/verdicts.md` has the table that this follows.
//!
//! The simulator sees SCPs that the caller cannot read, but cannot say "it depends". The local evaluator can.

use std::collections::BTreeSet;

use super::judge::{Local, Sight};
use super::keys::{MissingContext, RequestKeys};
use super::policy::{KeyState, Keys};
use super::question::Question;
use super::simulation::{Answer, Query, Refusal, Simulated, is_approximate};
use crate::model::{Cause, Decider, Judgement, Unread, Verdict, text};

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

pub struct Ruling {
    pub judgement: Judgement,
    /// An Allow in the identity's own policies is part of the cure.
    pub lacks_allow: bool,
}

impl Opinions<'_> {
    pub fn combine(self) -> Ruling {
        let local = &self.local.judgement;
        let needs_no_permission =
            local.verdict() == Verdict::Allowed && local.decider.policy.is_none();
        let judgement = match (self.simulated, &self.local.sight) {
            _ if needs_no_permission => local.clone(),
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
                Judgement::unknown(
                    cause,
                    format!("{}. The simulator did not answer: {why}", local.detail),
                )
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
                local.detail.push_str(
                    "; the simulator says that a service control policy (SCP) blocks it too",
                );
            }
            return local;
        }
        // Only an allowed local answer shows that the refusal was for this very pair.
        let certain = (answer.organization == Refusal::Yes || local.verdict() == Verdict::Allowed)
            && !is_approximate(self.question);
        if self.missing == MissingContext::Absent && certain && !self.sent_a_stand_in() {
            return Judgement::denied(
                Cause::Scp,
                "The simulator says that a service control policy blocks it",
            );
        }
        let sent = Query::new(self.question, self.keys).context;
        let detail = format!(
            "Probably blocked by a service control policy: the simulator refuses it, but counts keys that were not sent as absent. \
             Sent: {}. Add any other that the policy tests with --context KEY=VALUE",
            text::join(sent.keys(), ", ")
        );
        Judgement::unknown(Cause::Scp, detail)
    }

    fn compared(&self, answer: &Answer) -> Judgement {
        let local = &self.local.judgement;
        let allows = answer.decision == Simulated::Allowed;
        if local.verdict() == Verdict::Unknown || allows == (local.verdict() == Verdict::Allowed) {
            return local.clone();
        }
        let said = if allows {
            "allows it".to_owned()
        } else {
            format!("denies it ({})", denial(answer).detail)
        };
        let ours = if allows { "deny" } else { "allow" };
        Judgement::unknown(
            Cause::Disagreement,
            format!(
                "The simulator {said}, but the policies as read {ours} it ({})",
                local.detail
            ),
        )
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
                Judgement::allowed("The simulator allows it").decided_by(matched(answer))
            }
            None if is_approximate(self.question) => self.local.judgement.clone(),
            None if !open.is_empty() => {
                let detail = format!(
                    "The simulator denies it for want of {}; settle it with --context KEY=VALUE, or --missing-context absent",
                    text::some_of(&open)
                );
                Judgement::unknown(Cause::Condition, detail).turning_on(open)
            }
            None if self.sent_a_stand_in() => Judgement::unknown(
                Cause::Condition,
                "The simulator denies it, but a key's value waits on a variable; settle it with --var",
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
    match answer.decision {
        _ if answer.organization_refuses() => {
            Judgement::denied(Cause::Scp, "A service control policy blocks it")
        }
        Simulated::ExplicitDeny => {
            let among = if answer.policies.is_empty() {
                String::new()
            } else {
                format!(" in {}", text::join(&answer.policies, " or "))
            };
            Judgement::denied(Cause::ExplicitDeny, format!("A Deny{among} blocks it"))
                .decided_by(matched(answer))
        }
        _ if answer.boundary_refuses => Judgement::denied(
            Cause::Boundary,
            "The permissions boundary does not allow it",
        ),
        _ => Judgement::denied(Cause::NoAllow, "No policy allows it"),
    }
}

fn matched(answer: &Answer) -> Decider {
    Decider {
        policy: answer
            .policies
            .first()
            .filter(|_| answer.policies.len() == 1)
            .cloned(),
        statement: None,
    }
}
