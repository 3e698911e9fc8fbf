//! A verdict on each of one subject's questions. Pure.

use std::collections::BTreeMap;

use super::bind::AzureBound;
use super::deployer::{Deployer, waiting_on};
use super::planned::{allow_for_doubt, decide_in_order};
use super::policy::PolicyLayer;
use super::vault_access;
use crate::azure::access::Access;
use crate::azure::hints::{Hints, mistaken_id};
use crate::azure::question::{NeededScope, Question};
use crate::azure::rbac::{Decision, Plane, Request, View, decide};
use crate::azure::view::PrincipalAtScope;
use crate::azure::{Id, Scope};
use crate::model::reason::{Doubt, Hint, RbacReason, RoleOnScope};
use crate::model::{
    Cause, Certainty, IdentityName, Judgement, MissingContext, NeedContext, Reason, Unread, Unseen,
    Verdict,
};

/// A question with its answer.
pub struct Decided<'a> {
    pub question: &'a Question,
    pub decision: Decision,
    /// An eligible role that would close the gap.
    pub to_activate: Option<RoleOnScope>,
    /// The identity's assignments there are not all known.
    pub are_assignments_unread: bool,
    /// The layers that no source covers there.
    pub unseen: Vec<Unseen>,
}

/// What is worked out once for each scope.
struct ScopeFacts<'a> {
    view: View<'a>,
    hints: Hints<'a>,
    unseen: Vec<Unseen>,
}

/// Nothing for a subject that is neither bound nor still to be created.
pub fn assess<'a>(bound: &'a AzureBound, access: &Access) -> Vec<Decided<'a>> {
    if !bound.has_access() && !bound.is_future() {
        return Vec::new();
    }
    let (subject, access) = (&bound.subject, &*bound.own_access(access));
    let applied = subject.target.selection().filter(|_| subject.is_deployer());
    let mut deployer = applied.map(|it| Deployer::new(access, bound.principal(), &it.applying));
    // A provider is registered before it is used.
    let mut questions = Vec::from_iter(&bound.details.questions);
    questions.sort_by_key(|question| question.need.certainty != Certainty::Tolerated);
    // A role that nobody holds yet can be judged without knowing where it will be assigned.
    let anywhere = access.exported.bare.then(Scope::root);
    let mistaken = bound.principal().and_then(|id| mistaken_id(access, id));
    let given = subject.context();
    let mut scopes: BTreeMap<&Scope, ScopeFacts<'_>> = BTreeMap::new();
    let mut all = Vec::new();
    for question in questions {
        let subscription = bound.subscription(question);
        let provider = match &deployer {
            Some(deployer) => deployer.provider(&question.operation, subscription),
            None => access.provider(&question.operation, subscription.as_ref()),
        };
        if let Some(judgement) = vault_access::judge(bound, question, access) {
            all.push(Decided {
                question,
                decision: Decision {
                    // No role would change it.
                    grant: judgement.verdict().max(Verdict::Unknown),
                    causes: Vec::from_iter(judgement.cause()),
                    judgement,
                },
                to_activate: None,
                are_assignments_unread: false,
                unseen: Vec::new(),
            });
            continue;
        }
        let scope = match question.scope.known().or(anywhere.as_ref()) {
            Some(scope) if bound.has_access() && !bound.assumes(question) => scope,
            _ => {
                let decision =
                    Decision::given(unjudged(bound, question), &provider, &question.operation);
                all.push(Decided {
                    question,
                    decision,
                    to_activate: None,
                    are_assignments_unread: false,
                    unseen: Vec::new(),
                });
                continue;
            }
        };
        let facts = scopes
            .entry(scope)
            .or_insert_with(|| ScopeFacts::new(access, bound.principal(), scope));
        let request = Request {
            operation: &question.operation,
            scope,
            context: &context(&question.need.context, &given),
            others_absent: subject.missing_context() == MissingContext::Absent,
        };
        let mut decision = match &mut deployer {
            Some(deployer) => {
                let decision = deployer.decide(question, &facts.view, &provider, &request);
                deployer.note(question, &decision);
                decision
            }
            None => decide_in_order(&access.planned, (bound, question), &facts.view, |view| {
                decide(view, &provider, &request)
            }),
        };
        allow_for_doubt(&access.planned, scope, &mut decision);
        if question.is_plane_unsure {
            let mut operation = question.operation.clone();
            operation.plane = Plane::Data;
            let as_data = decide(
                &facts.view,
                &provider,
                &Request {
                    operation: &operation,
                    ..request
                },
            );
            if as_data.judgement.verdict() != decision.judgement.verdict() {
                decision = Decision::given(
                    Judgement::unknown(Cause::Unsupported, Reason::Rbac(RbacReason::PlaneNotKnown)),
                    &provider,
                    &operation,
                );
            }
        }
        if !subject.is_lead {
            name_member(&mut decision.judgement, &subject.name.identity);
        }
        all.push(facts.explain(question, decision, mistaken.as_ref()));
    }
    let mut policies = PolicyLayer::new(bound, access);
    for decided in &mut all {
        let left_out = policies.apply(decided.question, &mut decided.decision);
        (decided.unseen).extend(left_out.into_iter().map(Unseen::AzurePolicy));
    }
    all.retain_mut(
        |Decided {
             question, decision, ..
         }| {
            let Some(judgement) = decision.judgement.clone().of_need(question.need.certainty)
            else {
                return false;
            };
            decision.judgement = match &deployer {
                Some(deployer) => deployer.of_undecided(question, judgement),
                None => judgement,
            };
            true
        },
    );
    all
}

impl Decided<'_> {
    /// The role whose condition keeps it from assigning or removing another. One without a condition is no cure.
    pub fn constrained_role(&self) -> Option<&RoleOnScope> {
        let assigns =
            (self.question.operation).starts_with("microsoft.authorization/roleassignments/");
        let mut reasons = self.decision.judgement.reasons.iter();
        reasons.find_map(|reason| match reason {
            Reason::Rbac(RbacReason::ConditionNotMet(role)) if assigns => Some(role),
            _ => None,
        })
    }
}

impl<'a> ScopeFacts<'a> {
    fn new(access: &'a Access, id: Option<&'a Id>, scope: &'a Scope) -> Self {
        let principal_at_scope = PrincipalAtScope::new(access, id, scope);
        let view = principal_at_scope.view();
        let mut unseen = Vec::new();
        if view.denies.unread == Some(Unread::NotCovered) {
            unseen.push(Unseen::DenyAssignments);
        }
        if view.locks.unread == Some(Unread::NotCovered) {
            unseen.push(Unseen::Locks);
        }
        if principal_at_scope
            .eligible()
            .unread
            .is_some_and(|why| why != Unread::NotCovered)
        {
            unseen.push(Unseen::EligibleRoles);
        }
        Self {
            view,
            hints: Hints::new(access, &principal_at_scope, scope),
            unseen,
        }
    }

    /// Adds how a missing role may have come about.
    fn explain<'q>(
        &self,
        question: &'q Question,
        mut decision: Decision,
        mistaken: Option<&Hint>,
    ) -> Decided<'q> {
        let mut to_activate = None;
        if decision.grant == Verdict::Denied {
            let hints = mistaken
                .cloned()
                .into_iter()
                .chain(self.hints.about(&question.operation));
            decision.judgement.reasons.extend(hints.map(Reason::Hint));
            to_activate = self.hints.to_activate(&question.operation);
        }
        Decided {
            question,
            decision,
            to_activate,
            are_assignments_unread: self.view.held.unread.is_some(),
            unseen: self.unseen.clone(),
        }
    }
}

/// A group that is named for nobody in particular would be taken as the main identity's.
fn name_member(judgement: &mut Judgement, name: &IdentityName) {
    for reason in &mut judgement.reasons {
        if let Reason::Rbac(RbacReason::GrantedOnlyIf {
            doubt: Doubt::HolderIsGroup { identity, .. },
            ..
        }) = reason
        {
            *identity = Some(name.clone());
        }
    }
}

/// The grant of a question that has no principal or no scope to look at.
fn unjudged(bound: &AzureBound, question: &Question) -> Judgement {
    if bound.assumes(question) {
        return Judgement::allowed(Reason::Rbac(RbacReason::GrantedByPlatform));
    }
    if let Some(id) = &question.open {
        return waiting_on(id);
    }
    let reason = match &question.scope {
        NeededScope::Unset(pattern) => RbacReason::ScopeNotKnown(pattern.unset.clone()),
        NeededScope::At(_) => RbacReason::IdentityNotCreated,
    };
    Judgement::unknown(Cause::Unbound, Reason::Rbac(reason))
}

/// The user beats the catalog, and attributes have no case.
fn context(of_need: &NeedContext, given: &NeedContext) -> NeedContext {
    let mut context = of_need.clone();
    context.retain(|key, _| !given.keys().any(|own| own.eq_ignore_ascii_case(key)));
    context.extend(given.clone());
    context
}
