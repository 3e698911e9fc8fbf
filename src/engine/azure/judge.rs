//! One subject's findings on Azure, with what was not seen and what to do next.

use super::advice::advice;
use super::assess::{Decided, assess};
use super::bind::{AzureBound, component};
use super::planned::{timing, use_addresses};
use crate::azure::access::{Access, Timing};
use crate::azure::cluster::ClusterComponent;
use crate::azure::{Id, roles};
use crate::engine::provider::Assessment;
use crate::model::reason::{PolicyUnseen, RbacReason};
use crate::model::{
    Assumption, Cause, Evaluator, Fact, Finding, Judgement, Origin, Reason, Standing, Unread,
    Unseen, Verdict,
};

pub fn judge(bound: &AzureBound, access: &Access, found: &mut Assessment) {
    let (planned, access) = (&access.planned, &*bound.own_access(access));
    let all = assess(bound, access);
    let (site, checked) = (&bound.details.site, &mut found.checked);
    checked.id.account = site
        .subscription
        .as_ref()
        .filter(|id| !id.is_zero())
        .map(Id::to_string);
    checked.principal = bound.principal().map(Id::to_string);
    // What a plan says of an identity is worth a report, whatever else it may hold.
    if bound.has_access() && !site.is_planned && was_nothing_read(bound, &all) {
        checked.standing = Standing::Unreadable;
    } else if bound.has_access() {
        checked.judged_by.push(Evaluator::Local);
    } else if bound.is_future() && (site.cluster.is_some() || were_providers_read(access)) {
        checked.judged_by.push(Evaluator::Discovery);
    }
    for Decided {
        question, decision, ..
    } in &all
    {
        let (need, operation) = (&question.need, question.operation.name());
        let scope = question.open.clone().unwrap_or(question.scope.to_string());
        let mut judgement = decision.judgement.clone();
        use_addresses(planned, &mut judgement.reasons);
        if judgement.verdict() != Verdict::Allowed {
            let bites = need.bites.map(RbacReason::Bites);
            judgement.reasons.extend(bites.map(Reason::Rbac));
        }
        let known = question.scope.known().filter(|_| question.open.is_none());
        let is_further =
            |it: &&Origin| bound.subject.is_deployer() && Some(*it) != need.origin.as_ref();
        checked.findings.push(Finding {
            resource_address: known.and_then(|it| planned.address_of(it)),
            other_origins: question
                .origins
                .iter()
                .filter(is_further)
                .cloned()
                .collect(),
            ..Finding::of_action(judgement, need, operation, &scope)
        });
    }
    if component(&bound.subject) == Some(ClusterComponent::ControlPlane) {
        checked
            .findings
            .extend(site.unchecked.iter().map(of_unchecked_part));
    }
    found.advice = advice(bound, &all, access);
    found.unseen = unseen(bound, &all, access);
    found.assumptions = assumptions(bound, &all, access);
}

fn of_unchecked_part((part, why): &(String, RbacReason)) -> Finding {
    let cause = match why {
        RbacReason::SettingsHidden => Cause::Unresolved,
        _ => Cause::Unsupported,
    };
    Finding {
        resource: Some(part.clone()),
        ..Finding::of_identity(Judgement::unknown(cause, Reason::Rbac(why.clone())))
    }
}

fn was_nothing_read(bound: &AzureBound, all: &[Decided<'_>]) -> bool {
    let mut asked = all
        .iter()
        .filter(|decided| {
            decided.question.scope.known().is_some() && !bound.assumes(decided.question)
        })
        .peekable();
    asked.peek().is_some()
        && asked.all(|decided| {
            decided.are_assignments_unread && decided.decision.grant != Verdict::Allowed
        })
}

fn were_providers_read(access: &Access) -> bool {
    access
        .answers
        .providers
        .values()
        .flat_map(|providers| providers.values())
        .any(|state| state.present().is_some())
}

fn unseen(bound: &AzureBound, all: &[Decided<'_>], access: &Access) -> Vec<Unseen> {
    let mut unseen = vec![Unseen::Lighthouse];
    if access.answers.policies.is_empty() {
        unseen.push(Unseen::AzurePolicy(PolicyUnseen::Assignments(
            Unread::NotCovered,
        )));
    }
    if access.answers.group_locks_only {
        unseen.push(Unseen::SubscriptionLocks);
    }
    for Decided {
        question,
        unseen: layers,
        ..
    } in all
    {
        unseen.extend_from_slice(layers);
        let operation = &question.operation;
        if operation.needs_registration()
            && access.provider(operation, bound.subscription(question).as_ref())
                == Fact::Unread(Unread::NotCovered)
        {
            unseen.push(Unseen::ProviderRegistration);
        }
    }
    unseen
}

fn assumptions(bound: &AzureBound, all: &[Decided<'_>], access: &Access) -> Vec<Assumption> {
    let site = &bound.details.site;
    let mut assumptions = site.assumptions.clone();
    if all.iter().any(|decided| bound.assumes(decided.question)) {
        assumptions.push(Assumption::PlatformGrants(bound.subject.name.clone()));
    }
    if access.answers.were_read_by_another {
        assumptions.push(Assumption::ReadWithUsualCredentials);
    }
    if access.exported.bare {
        assumptions.push(Assumption::RolesAssignedEverywhere);
    } else if !(access.planned.scope_references.is_empty() && access.planned.clusters.is_empty()) {
        let is_brought = |id| access.planned.brought.contains_key(id);
        let is_open =
            access.planned.has_the_only_assignments && bound.principal().is_some_and(is_brought);
        if access.answers.scopes.is_empty() && !is_open {
            assumptions.push(Assumption::PlanHoldsAllAssignments);
        }
        if site.subscription.as_ref().is_some_and(Id::is_zero) {
            assumptions.push(Assumption::SubscriptionUnnamed);
        }
    } else if access.exported.assignments.is_some() && access.as_read.is_none() {
        assumptions.push(Assumption::FilesListAllAssignments);
    }
    if !access.exported.bare && rests_on_copied_role(all, access) {
        assumptions.push(Assumption::BuiltInRolesUnchanged);
    }
    for scope in all
        .iter()
        .filter_map(|decided| decided.question.scope.known())
    {
        if access
            .answers
            .scopes
            .get(scope)
            .is_some_and(|at| !at.exists)
        {
            let address = access.planned.address_of(scope);
            let name = address.unwrap_or_else(|| scope.to_string());
            assumptions.push(Assumption::ScopeWillInherit(name));
        }
    }
    for Decided {
        question, decision, ..
    } in all
    {
        if let Some(address) = &decision.judgement.decider.statement
            && timing(&access.planned, bound, question, address) == Some(Timing::Unordered)
        {
            assumptions.push(Assumption::AssignedInTime(address.clone()));
        }
    }
    assumptions
}

/// Whether a verdict comes from this release's copy of a built-in role.
fn rests_on_copied_role(all: &[Decided<'_>], access: &Access) -> bool {
    let decides = |name: &String| {
        all.iter()
            .any(|decided| decided.decision.judgement.decider.policy.as_ref() == Some(name))
    };
    let was_read = |id| {
        access
            .answers
            .roles
            .get(id)
            .and_then(Fact::present)
            .is_some()
    };
    roles::all()
        .iter()
        .any(|built_in| !was_read(&built_in.id) && decides(&built_in.role.name))
}
