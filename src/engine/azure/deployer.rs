//! What is particular to whoever applies a plan or a template: its scopes may be open, it has only the roles that it had
//! before and those that it gives itself in time, and it may register providers.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::azure::access::Access;
use crate::azure::applying::{Applying, OwnGrant, Timing};
use crate::azure::open::{self, NO_SUBSCRIPTION};
use crate::azure::question::{NeededScope, Placed, Question, placed_questions};
use crate::azure::rbac::{
    Assignment, Decision, Held, Holder, Operation, Registration, Request, View, decide,
};
use crate::azure::view::PrincipalAtScope;
use crate::azure::{Id, Scope};
use crate::catalog::{REGISTER_PROVIDERS, Selection};
use crate::model::reason::{Awaited, RbacReason, Unapplied};
use crate::model::{
    Cause, Certainty, ContextValue, Fact, Judgement, Need, Pattern, Phase, Reason, Result, Unread,
    Verdict,
};

/// Nobody assigns a role on one of these, so its name does not matter.
const NAMELESS: [&str; 2] = [
    "/providers/microsoft.resources/deployments",
    "/providers/microsoft.authorization/roleassignments",
];

pub fn questions(
    mut needs: Vec<Need>,
    selection: &Selection,
    subscription: Option<&Id>,
) -> Result<Vec<Question>> {
    for value in needs.iter_mut().flat_map(|need| need.context.values_mut()) {
        if matches!(value, ContextValue::One(text) if open::is_open(text)) {
            let unset = BTreeSet::new();
            *value = ContextValue::Unset { unset };
        }
    }
    let place = |pattern: &Pattern| Ok(placed(pattern, subscription));
    let mut all = placed_questions(&needs, subscription, place)?;
    if selection.is_on(REGISTER_PROVIDERS) {
        let needs = Vec::from_iter(all.iter().filter_map(registering));
        all.extend(placed_questions(&needs, subscription, place)?);
    }
    note_where_to_assign(&mut all);
    Ok(all)
}

fn placed(pattern: &Pattern, subscription: Option<&Id>) -> Placed {
    let mut id = pattern.text.clone();
    if let Some(field) = pattern.unset.first() {
        id = id.replace('*', &open::label(field.trim_start_matches("values.")));
    }
    if let Some(real) = subscription {
        id = id.replace(&format!("/{NO_SUBSCRIPTION}"), &format!("/{real}"));
    }
    // A value may hold a name or a whole id. An id needs nothing before it.
    let start = id.to_ascii_lowercase().rfind("//subscriptions/");
    id.drain(..start.map_or(0, |at| at + 1));
    if let Some((above, name)) = id.rsplit_once('/')
        && let Some(end) = NAMELESS
            .iter()
            .find(|it| above.to_ascii_lowercase().ends_with(*it))
        && open::is_open(name)
    {
        id.truncate((above.len() - end.len()).max(1));
    }
    let unnamed = Id::new(NO_SUBSCRIPTION);
    let scope = match open::known_part(&id, subscription.or(Some(&unnamed))) {
        Some(known) => NeededScope::At(known),
        None => {
            let variables = open::awaited(&id).into_iter().filter_map(|it| match it {
                Awaited::Variable(name) => Some(name),
                Awaited::Value(_) => None,
            });
            NeededScope::Unset(Pattern {
                text: id.clone(),
                unset: variables.collect(),
            })
        }
    };
    let is_open = open::is_open(&id) || scope.known().is_none();
    Placed {
        scope,
        open: is_open.then_some(id),
    }
}

/// A refusal does harm only where the provider is not registered, and then it shows on the write.
fn registering(question: &Question) -> Option<Need> {
    let namespace = question.operation.namespace();
    let subscription = Scope::of_subscription(&question.scope.known()?.subscription()?);
    question.operation.needs_registration().then(|| Need {
        reason: format!("Register {namespace}, unless it is registered").into(),
        actions: vec![format!("{namespace}/register/action")],
        resources: vec![subscription.path().into()],
        phases: [Phase::Create].into(),
        certainty: Certainty::Tolerated,
        ..Need::default()
    })
}

/// No role can be assigned on what is yet to be made, so it goes on the nearest scope above that exists.
fn note_where_to_assign(all: &mut [Question]) {
    let makes = |question: &&Question| {
        let kind = question.operation.name().rsplit('/').nth(1);
        question.operation.verb() == "write"
            && question.need.phases.contains(&Phase::Create)
            && (question.scope.known().zip(kind)).is_some_and(|(scope, kind)| scope.is_a(kind))
    };
    let made = all.iter().filter(makes).filter_map(|it| it.scope.known());
    let made: BTreeSet<Scope> = made.cloned().collect();
    for question in all {
        let upwards = std::iter::successors(question.scope.known().cloned(), Scope::parent);
        let outermost = upwards.filter(|scope| made.contains(scope)).last();
        question.assign_at = outermost.and_then(|it| it.parent()).map(NeededScope::At);
    }
}

/// Without what the plans and templates of `-f` grant.
pub fn before_applying<'a>(access: &'a Access, principal: Option<&Id>) -> Cow<'a, Access> {
    let Some(before) = &access.planned.before else {
        return Cow::Borrowed(access);
    };
    let mut exported = before.exported.clone();
    for group in access.exported.groups_of(principal) {
        exported.add_group(principal, group.clone());
    }
    Cow::Owned(Access {
        answers: access.answers.clone(),
        exported,
        ..Access::default()
    })
}

/// Judges one deployer's questions.
pub struct Deployer<'a> {
    access: &'a Access,
    principal: Option<&'a Id>,
    applying: &'a Applying,
    /// Those of the plan or template that may be to it.
    grants: Vec<&'a OwnGrant>,
    /// Its own, at any scope. `None` where no source lists them.
    assignments: Option<Vec<&'a Assignment>>,
    /// Whether it may register each provider, by subscription and the operation's name in lower case.
    registers: BTreeMap<(Option<Id>, String), Verdict>,
}

impl<'a> Deployer<'a> {
    pub fn new(access: &'a Access, principal: Option<&'a Id>, applying: &'a Applying) -> Self {
        let may_be_its = |grant: &&OwnGrant| match &grant.assignment.holder {
            Holder::Principal(holder) => principal.is_none_or(|own| *own == holder.id),
            Holder::Unassigned => true,
            Holder::Unresolved => access.role(&grant.assignment).is_ok(),
        };
        let groups = access.exported.groups_of(principal);
        let exported = access.exported.assignments.as_ref();
        let exported = exported.map(|all| all.that_may_reach(groups.chain(principal)));
        let listed = principal.and_then(|id| access.answers.anywhere.get(id));
        let assignments = match (exported, listed) {
            (None, None) => None,
            (rows, listed) => Some(
                rows.into_iter()
                    .flatten()
                    .chain(listed.into_iter().flatten())
                    .collect(),
            ),
        };
        Self {
            access,
            principal,
            applying,
            grants: applying.grants.iter().filter(may_be_its).collect(),
            assignments,
            registers: BTreeMap::new(),
        }
    }

    /// Takes the answer on registering a provider, which has to come before those on its writes.
    pub fn note(&mut self, question: &Question, decision: &Decision) {
        if question.need.certainty == Certainty::Tolerated {
            let subscription = question.scope.known().and_then(Scope::subscription);
            let key = (subscription, question.operation.name().to_ascii_lowercase());
            self.registers.insert(key, decision.judgement.verdict());
        }
    }

    /// The provider as it will be when the operation is done.
    pub fn provider(&self, operation: &Operation, subscription: Option<Id>) -> Fact<Registration> {
        let now = self.access.provider(operation, subscription.as_ref());
        let register = format!("{}/register/action", operation.namespace()).to_ascii_lowercase();
        match (&now, self.registers.get(&(subscription, register))) {
            (Fact::Present(_) | Fact::Unread(Unread::NotCovered), Some(Verdict::Allowed)) => {
                Fact::Present(Registration::Registered)
            }
            (Fact::Present(Registration::NotRegistered), Some(Verdict::Unknown)) => {
                let why = "it is not, and whether the deployer may register it is not known";
                Fact::Unread(Unread::Failed(why.to_owned()))
            }
            _ => now,
        }
    }

    /// `view` is that at the known part of the question's scope.
    pub fn decide(
        &self,
        question: &Question,
        view: &View<'a>,
        provider: &Fact<Registration>,
        request: &Request<'_>,
    ) -> Decision {
        let mut decision = decide(view, provider, request);
        let own = self
            .grants
            .iter()
            .filter_map(|grant| self.held(grant, question));
        let own = Vec::from_iter(own.filter(|_| decision.grant != Verdict::Allowed));
        if !own.is_empty() {
            let mut view = PrincipalAtScope::new(self.access, self.principal, request.scope).view();
            view.held.rows.extend(own);
            decision = decide(&view, provider, request);
        }
        let Some(id) = &question.open else {
            return decision;
        };
        let below =
            |scope: &Scope| !scope.contains(request.scope) && open::may_be_within(id, scope);
        let may_grant = |row: &&Assignment| {
            let role = self.access.role(row);
            below(&row.scope) && role.map_or(true, |role| role.names(request.operation))
        };
        let is_blocked_otherwise = decision.causes.iter().any(|cause| {
            matches!(
                cause,
                Cause::DenyAssignment | Cause::Lock | Cause::ProviderNotRegistered
            )
        });
        let may_differ = match (decision.judgement.verdict(), &self.assignments) {
            (Verdict::Allowed, _) => self.may_be_blocked(view, provider, request, &below),
            _ if decision.grant != Verdict::Denied || is_blocked_otherwise => false,
            (_, Some(rows)) => rows.iter().any(may_grant),
            (_, None) => true,
        };
        if may_differ {
            decision.judgement = waiting_on(id);
            // A live check lists a principal's assignments further down only once it has found a gap.
            if self.assignments.is_some() {
                decision.grant = decision.grant.max(Verdict::Unknown);
            }
        }
        decision
    }

    /// Whether a lock or a deny assignment stands at a scope that the open one could turn out to be in.
    fn may_be_blocked(
        &self,
        view: &View<'_>,
        provider: &Fact<Registration>,
        request: &Request<'_>,
        below: &dyn Fn(&Scope) -> bool,
    ) -> bool {
        let blocks = |view: &View<'_>, scope, cause| {
            let decision = decide(view, provider, &Request { scope, ..*request });
            decision.causes.contains(&cause)
        };
        let mut locks = view.locks.rows.iter().map(|lock| &lock.scope);
        let mut denies = (self.access.exported.denies.iter().flatten()).map(|deny| &deny.scope);
        locks.any(|scope| below(scope) && blocks(view, scope, Cause::Lock))
            || denies.any(|scope| {
                let there = || PrincipalAtScope::new(self.access, self.principal, scope).view();
                below(scope) && blocks(&there(), scope, Cause::DenyAssignment)
            })
    }

    /// One of its own assignments, as it counts for the resources that ask a question.
    fn held(&self, grant: &'a OwnGrant, question: &Question) -> Option<Held<'a>> {
        let (assignment, known) = (&grant.assignment, question.scope.known()?);
        let subscription = known.subscription().map(|it| it.to_string());
        let own = assignment.scope.path();
        let own = Scope::new(&own.replace(
            NO_SUBSCRIPTION,
            subscription.as_deref().unwrap_or(NO_SUBSCRIPTION),
        ));
        let whole = question.open.as_deref().map(Scope::new);
        let is_within = own.contains(known) || whole.is_some_and(|it| own.contains(&it));
        let may_be_anywhere = open::is_label(own.path().trim_start_matches('/'));
        if !is_within && !may_be_anywhere {
            return None;
        }
        let mut unresolved = assignment.unresolved.clone();
        let name = assignment.name.as_deref().unwrap_or_default();
        if let Timing::Made { before, after } = &grant.timing {
            if !question.origins.is_disjoint(after) {
                return None;
            }
            if !question.origins.is_subset(before) {
                unresolved.get_or_insert(format!("nothing shows that this waits for {name}"));
            }
        }
        if !is_within {
            unresolved.get_or_insert(format!("the scope of {name} is known only after apply"));
        }
        Some(Held {
            assignment,
            role: self.access.role(assignment),
            doubt: None,
            unresolved: unresolved.map(Unapplied::Assignment),
        })
    }

    /// A refusal of what may not be deployed at all waits on whatever decides that.
    pub fn of_undecided(&self, question: &Question, judgement: Judgement) -> Judgement {
        let origin = question.need.origin.as_ref();
        match origin.and_then(|it| self.applying.undecided.get(it)) {
            Some(open) if judgement.cause() == Some(Cause::MayBeNeeded) => judgement
                .unknown_for(Cause::Unresolved)
                .and(waiting_on(open).reasons),
            _ => judgement,
        }
    }
}

/// For an answer that turns on what an open text stands for.
pub fn waiting_on(open: &str) -> Judgement {
    let reason = RbacReason::WaitsOn(open::awaited(open));
    Judgement::unknown(Cause::Unresolved, Reason::Rbac(reason))
}
