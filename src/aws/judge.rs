//! The local opinion on a question: the evaluator's decision on the witness, weighed against the rest of the pattern.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::access::{Attached, Organization, Principal};
use super::beyond::Beyond;
use super::keys::RequestKeys;
use super::policy::{
    Block, Cited, Effect, Evaluation, KeyState, Keys, Layer, Layers, Obstacle, Rules,
};
use super::question::Question;
use super::shape::{Sample, Shape};
use crate::model::reason::{
    Blocker, Blocking, PartialDeny, PolicyLayer, PolicyReason, Setting, StatementRef,
};
use crate::model::{Cause, ContextValue, Decider, Judgement, Reason, Truth, Verdict, text};

/// How many parts of a pattern are tried in search of one that gets another answer.
const MAX_PARTS: usize = 128;

pub struct Local {
    pub judgement: Judgement,
    pub sight: Sight,
    /// An Allow in the identity's own policies is missing, or is not certain to apply.
    pub lacks_allow: bool,
}

/// The opinion of all layers, with any unread policy of the identity's taken to allow everything.
pub struct Whole {
    pub judgement: Judgement,
    /// An Allow in the identity's own policies is part of the cure.
    pub wants_allow: bool,
    /// The resource lets it in by itself.
    pub is_granted_by_resource: bool,
    /// A Deny that a plan shows in part may apply.
    pub meets_open_deny: bool,
}

impl Whole {
    /// Whether it is open only for what a plan does not show, in which no Deny is in sight.
    pub fn turns_on_unseen_part(&self) -> bool {
        self.judgement.cause() == Some(Cause::Unresolved) && !self.meets_open_deny
    }
}

pub enum Sight {
    Enough,
    /// An unread policy could change the answer. `doubt` is what those that were read already leave open.
    Partial {
        doubt: Option<Judgement>,
    },
}

/// Stands in for policies that could not be read: whatever blocks a request even then is certain to.
static UNREAD_GRANTS: LazyLock<Attached> =
    LazyLock::new(|| Attached::allow_all("a policy that was not read"));

pub struct Judge<'a> {
    principal: &'a Principal,
    organization: &'a Organization,
    layers: Layers<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(principal: &'a Principal, organization: &'a Organization) -> Self {
        let mut layers = principal.layers(organization);
        for (_, policies) in layers
            .0
            .iter_mut()
            .filter(|(layer, _)| *layer == Layer::Identity && principal.unread_policy().is_some())
        {
            policies.extend(
                UNREAD_GRANTS
                    .document
                    .as_deref()
                    .ok()
                    .map(|all| (UNREAD_GRANTS.name.as_str(), all)),
            );
        }
        Self {
            principal,
            organization,
            layers,
        }
    }

    /// Against every layer.
    pub fn judge_whole(
        &self,
        question: &Question,
        keys: &RequestKeys<'_>,
        beyond: &Beyond<'_>,
    ) -> Whole {
        if let Some(judgement) = beyond.owner_only(question) {
            return Whole {
                judgement,
                wants_allow: false,
                is_granted_by_resource: false,
                meets_open_deny: false,
            };
        }
        let case = Case {
            judge: self,
            question,
            keys,
            beyond: Some(beyond),
            rules: beyond.after(&self.layers).rules(
                &question.action.name,
                Some(beyond.parties()),
                question.only_arn(),
            ),
        };
        let decision = case.rules.decide(&question.witness, keys);
        let is_futile = |block: &Block<'_>| match (block.layer, &block.obstacle) {
            (Layer::Rcp | Layer::Resource, Obstacle::Deny(_)) => true,
            (layer, _) => layer == Layer::Resource && !beyond.is_foreign,
        };
        let is_futile =
            matches!(&decision, Evaluation::Denied(blocks) if blocks.iter().any(is_futile));
        let is_granted_by_resource =
            case.rules.granted_by_resource(&question.witness, keys) == Truth::True;
        let is_open_deny = |by: &Cited<'_>| {
            let statement = by.statement;
            statement.effect == Effect::Deny && statement.doubt.is_some() && !statement.is_blank
        };
        let meets_open_deny = matches!(&decision, Evaluation::Unknown { undecided, .. } if undecided.iter().any(is_open_deny));
        let mut judgement = case.judgement(decision);
        if judgement.verdict() == Verdict::Allowed && judgement.needs_permission() {
            judgement = beyond.unread().unwrap_or(judgement);
        }
        Whole {
            judgement,
            wants_allow: !is_futile && !is_granted_by_resource,
            is_granted_by_resource,
            meets_open_deny,
        }
    }

    /// Against the layers that the simulator sees too.
    pub fn judge(&self, question: &Question, keys: &RequestKeys<'_>) -> Local {
        let case = Case {
            beyond: None,
            judge: self,
            question,
            keys,
            rules: self
                .layers
                .rules(&question.action.name, None, question.only_arn()),
        };
        let decision = case.rules.decide(&question.witness, keys);
        let is_reserved = matches!(&decision, Evaluation::Denied(blocks) if blocks.iter().any(|block| matches!(block.obstacle, Obstacle::Reserved)));
        let is_granted = |resource: &str| case.rules.granted(resource, keys) == Truth::True;
        let is_all_granted = if let Some(arn) = question.only_arn() {
            is_granted(arn)
        } else {
            let samples = [Sample::First, Sample::Second];
            samples
                .into_iter()
                .all(|it| is_granted(&question.shape.sample(it)))
        };
        let lacks_allow = !is_reserved && !is_all_granted;
        let needs_permission = !matches!(decision, Evaluation::Allowed(None));
        let judgement = case.judgement(decision);
        match self.principal.unread() {
            Some((what, why)) if needs_permission && judgement.verdict() != Verdict::Denied => {
                let doubt = (judgement.verdict() == Verdict::Unknown).then_some(judgement);
                Local {
                    judgement: Judgement::unread(what, why),
                    sight: Sight::Partial { doubt },
                    lacks_allow,
                }
            }
            _ => Local {
                judgement,
                sight: Sight::Enough,
                lacks_allow,
            },
        }
    }
}

struct Case<'a> {
    judge: &'a Judge<'a>,
    question: &'a Question,
    keys: &'a RequestKeys<'a>,
    beyond: Option<&'a Beyond<'a>>,
    rules: Rules<'a>,
}

impl<'a> Case<'a> {
    fn judgement(&self, decision: Evaluation<'a>) -> Judgement {
        match decision {
            Evaluation::Allowed(None) => {
                Judgement::allowed(Reason::Policy(PolicyReason::NeedsNoPermission))
            }
            Evaluation::Allowed(Some(by)) => self.allowed(by),
            Evaluation::Unknown { keys, undecided } => self.unknown(keys, &undecided),
            Evaluation::Denied(blocks) => {
                match self
                    .other_parts()
                    .find(|(_, decision)| !matches!(decision, Evaluation::Denied(_)))
                {
                    Some((_, Evaluation::Allowed(by))) => self.narrower(by),
                    Some((_, Evaluation::Unknown { keys, undecided }))
                        if doubted(&undecided).is_some() =>
                    {
                        self.unknown(keys, &undecided)
                    }
                    Some(_) => self.narrower(None),
                    None => self.denied(&blocks),
                }
            }
        }
    }

    fn allowed(&self, by: Cited<'_>) -> Judgement {
        let shape = &self.question.shape;
        if self.question.only_arn().is_none()
            && let Evaluation::Denied(blocks) =
                self.rules.decide(&shape.sample(Sample::Second), self.keys)
            && (blocks.iter()).any(|block| !matches!(block.obstacle, Obstacle::Deny(_)))
        {
            return self.narrower(Some(by));
        }
        let mut judgement =
            Judgement::allowed(Reason::Policy(PolicyReason::AllowedBy(statement(by))))
                .decided_by(decider(by));
        if self
            .rules
            .statements()
            .any(|cited| cited.statement.effect == Effect::Deny)
        {
            judgement.partial_deny = self.other_parts().find_map(|(part, decision)| {
                let Evaluation::Denied(blocks) = decision else {
                    return None;
                };
                blocks.iter().find_map(|block| match block.obstacle {
                    Obstacle::Deny(deny) if !deny.statement.is_concealed => Some(PartialDeny {
                        by: statement(deny),
                        resource: part.to_glob(),
                    }),
                    _ => None,
                })
            });
        }
        judgement
    }

    fn denied(&self, blocks: &[Block<'_>]) -> Judgement {
        let mut found = Vec::from_iter(blocks.iter().map(|block| (self.blocker(block), block)));
        found.sort_by_key(|(blocker, _)| cause_of(blocker));
        match found
            .first()
            .map(|(first, block)| (cause_of(first), decider_of(first, block)))
        {
            Some((cause, by)) => {
                let blockers = found.into_iter().map(|(blocker, _)| blocker).collect();
                Judgement::denied(cause, Reason::Policy(PolicyReason::Blocked(blockers)))
                    .decided_by(by)
                    .and(self.unique_id(blocks))
            }
            None => Judgement::denied(
                Cause::Condition,
                Reason::Policy(PolicyReason::EveryValueFails),
            ),
        }
    }

    /// Why a resource's policy that was meant to allow it may not.
    fn unique_id(&self, blocks: &[Block<'_>]) -> Option<Reason> {
        let policy = self.beyond?.policy.present()?.document.as_ref().ok()?;
        blocks
            .iter()
            .find(|block| matches!(block.obstacle, Obstacle::NoAllow))?;
        let action = self.question.action.name.to_lowercase();
        let mut meant = policy.statements.iter().filter(|it| {
            it.effect == Effect::Allow && !it.is_concealed && it.actions.cover(&action)
        });
        let id = meant.find_map(|it| it.principals.as_ref()?.unique_id())?;
        Some(Reason::Policy(PolicyReason::NamesUniqueId(id.to_owned())))
    }

    fn blocker(&self, block: &Block<'_>) -> Blocker {
        let Judge {
            principal,
            organization,
            ..
        } = self.judge;
        let (layer, within) = match block.layer {
            Layer::Scp(depth) => (
                PolicyLayer::Scp,
                organization
                    .levels()
                    .nth(depth)
                    .map(|level| level.target.clone()),
            ),
            Layer::Boundary => (
                PolicyLayer::Boundary,
                principal
                    .boundary
                    .present()
                    .map(|boundary| boundary.name.clone()),
            ),
            Layer::Identity => (PolicyLayer::Identity, None),
            Layer::Session => (
                PolicyLayer::Session,
                self.beyond
                    .map(|it| text::join(it.session.iter().map(|policy| &policy.name), " or ")),
            ),
            Layer::Rcp => (PolicyLayer::Rcp, None),
            Layer::Resource | Layer::Grant => {
                let holder = self.beyond.and_then(|it| it.holder.as_ref());
                (
                    PolicyLayer::Resource,
                    holder.map(|it| format!("the policy of {}", it.label())),
                )
            }
        };
        let how = match &block.obstacle {
            Obstacle::Deny(by) => Blocking::Deny(statement(*by)),
            Obstacle::Condition(by, failed) => Blocking::FailedTest {
                by: statement(*by),
                operator: failed.operator_name.clone(),
                key: failed.spelled_key.clone(),
            },
            Obstacle::Reserved => Blocking::Reserved,
            Obstacle::NoAllow => Blocking::NoAllow { within },
        };
        Blocker { layer, how }
    }

    fn unknown(&self, keys: BTreeSet<String>, undecided: &[Cited<'_>]) -> Judgement {
        if let Some(judgement) = doubted(undecided) {
            return judgement;
        }
        let unsupported = undecided.iter().find_map(|by| {
            Some((
                *by,
                by.statement
                    .conditions
                    .iter()
                    .find(|condition| condition.operator.is_none())?,
            ))
        });
        if let Some((by, condition)) = unsupported {
            let reason = PolicyReason::UnsupportedOperator {
                by: statement(by),
                operator: condition.operator_name.clone(),
            };
            return Judgement::unknown(Cause::Unsupported, Reason::Policy(reason))
                .decided_by(decider(by));
        }
        if let Some(by) = undecided.first().filter(|_| keys.is_empty())
            && by.statement.principals.is_some()
        {
            return may_be_named(*by);
        }
        let settings = keys.iter().flat_map(|key| {
            match self
                .question
                .context
                .iter()
                .find(|(given, _)| given.eq_ignore_ascii_case(key))
            {
                Some((_, ContextValue::Unset { unset })) if !unset.is_empty() => {
                    unset.iter().map(|name| Setting::for_unset(name)).collect()
                }
                _ if key.eq_ignore_ascii_case("aws:RequestedRegion") => vec![Setting::Region],
                _ => vec![Setting::ContextKey(key.clone())],
            }
        });
        let by = undecided.first().copied();
        let reason = PolicyReason::TurnsOn {
            keys: keys.clone(),
            tested_by: by.map(statement),
            settle: settings.collect(),
        };
        Judgement::unknown(Cause::Condition, Reason::Policy(reason))
            .decided_by(by.map(decider).unwrap_or_default())
            .turning_on(keys)
    }

    /// Only a part of the pattern is granted: by this statement, where one is certain to.
    fn narrower(&self, by: Option<Cited<'_>>) -> Judgement {
        let unset = self.question.resource.unset.iter();
        let reason = PolicyReason::PartlyGranted {
            by: by.map(statement),
            settle: unset.map(|name| Setting::for_unset(name)).collect(),
        };
        Judgement::unknown(Cause::NarrowerScope, Reason::Policy(reason))
            .decided_by(by.map(decider).unwrap_or_default())
    }

    /// Decisions on other ARNs that fit the pattern: a second sample, and wherever it overlaps the statements' own.
    fn other_parts(&self) -> impl Iterator<Item = (Shape, Evaluation<'a>)> {
        let whole = &*self.question.shape;
        let (mut parts, narrowing) = match self.question.only_arn() {
            Some(_) => (Vec::new(), Vec::new()),
            None => (vec![whole.clone()], self.rules.statements().collect()),
        };
        for pattern in narrowing
            .into_iter()
            .flat_map(|cited| &cited.statement.resources.patterns)
        {
            let theirs = Shape::glob(&pattern.to_glob(|key| {
                if let KeyState::One(value) = self.keys.get(key) {
                    value.to_owned()
                } else {
                    "*".to_owned()
                }
            }));
            // Past the limit, each statement still gets its overlap with the whole.
            let crossed = if parts.len() < MAX_PARTS {
                parts.len()
            } else {
                1
            };
            let overlaps: BTreeSet<Shape> = parts
                .iter()
                .take(crossed)
                .filter_map(|part| part.overlap(&theirs))
                .collect();
            let known = parts.len().min(MAX_PARTS);
            let new: Vec<Shape> = overlaps
                .into_iter()
                .filter(|overlap| !parts.iter().take(known).any(|part| part == overlap))
                .collect();
            parts.extend(new);
        }
        parts.into_iter().map(|part| {
            let decision = self.rules.decide(&part.sample(Sample::Second), self.keys);
            (part, decision)
        })
    }
}

/// The verdict where a statement that is not fully known could decide.
pub(super) fn doubted(undecided: &[Cited<'_>]) -> Option<Judgement> {
    let (by, why) = undecided
        .iter()
        .find_map(|by| Some((*by, by.statement.doubt.as_ref()?)))?;
    Some(
        Judgement::unknown(
            why.cause(),
            Reason::Policy(PolicyReason::PolicyNotKnown {
                policy: by.policy.to_owned(),
                why: why.clone(),
            }),
        )
        .decided_by(decider(by)),
    )
}

/// The verdict where it turns on whether a statement names the requester.
pub(super) fn may_be_named(by: Cited<'_>) -> Judgement {
    let reason = Reason::Policy(PolicyReason::MayBeNamed(statement(by)));
    Judgement::unknown(Cause::ResourcePolicy, reason).decided_by(decider(by))
}

fn cause_of(blocker: &Blocker) -> Cause {
    match (blocker.layer, &blocker.how) {
        (PolicyLayer::Scp, _) => Cause::Scp,
        (PolicyLayer::Boundary, _) => Cause::Boundary,
        (PolicyLayer::Session, _) => Cause::SessionPolicy,
        (PolicyLayer::Rcp, _) => Cause::Rcp,
        (PolicyLayer::Resource, _) => Cause::ResourcePolicy,
        (PolicyLayer::Identity, Blocking::Deny(_)) => Cause::ExplicitDeny,
        (PolicyLayer::Identity, Blocking::FailedTest { .. }) => Cause::Condition,
        (PolicyLayer::Identity, Blocking::NoAllow { .. } | Blocking::Reserved) => Cause::NoAllow,
    }
}

fn decider_of(blocker: &Blocker, block: &Block<'_>) -> Decider {
    match (&block.obstacle, &blocker.how) {
        (Obstacle::Deny(by) | Obstacle::Condition(by, _), _) => decider(*by),
        (_, Blocking::NoAllow { within })
            if matches!(blocker.layer, PolicyLayer::Boundary | PolicyLayer::Session) =>
        {
            Decider {
                policy: within.clone(),
                ..Decider::default()
            }
        }
        _ => Decider::default(),
    }
}

fn statement(by: Cited<'_>) -> StatementRef {
    StatementRef {
        policy: by.policy.to_owned(),
        label: by.statement.label.clone(),
    }
}

pub(super) fn decider(by: Cited<'_>) -> Decider {
    Decider {
        policy: Some(by.policy.to_owned()),
        statement: Some(by.statement.label.clone()),
        quote: by.statement.quote.clone(),
    }
}
