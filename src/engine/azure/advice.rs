//! What to do next about one subject, in the order in which to do it.

use std::collections::{BTreeMap, BTreeSet};

use super::assess::Decided;
use super::bind::{AzureBound, component};
use super::vault_access;
use crate::azure::access::Access;
use crate::azure::fix::{self, Assignee, RoleGrant};
use crate::azure::question::Question;
use crate::azure::{Id, roles};
use crate::engine::provider::Binding;
use crate::model::reason::RbacReason;
use crate::model::{
    Advice, Assignable, Cause, Cloud, ContextValue, Reason, TerraformScope, Unread, Verdict,
};

pub fn advice(bound: &AzureBound, all: &[Decided<'_>], access: &Access) -> Vec<Advice> {
    let name = &bound.subject.name;
    let has = |cause: Cause| {
        all.iter()
            .any(|decided| decided.decision.causes.contains(&cause))
    };
    let mut advice = Vec::new();
    for (command, namespace) in registrations(bound, all) {
        advice.push(Advice::RegisterProvider {
            namespace: namespace.to_owned(),
            command,
        });
    }
    let to_activate: BTreeSet<_> = all
        .iter()
        .filter_map(|decided| decided.to_activate.as_ref())
        .collect();
    for role in to_activate {
        advice.push(Advice::ActivateRole {
            who: name.clone(),
            role: role.clone(),
        });
    }
    let gaps: Vec<&Question> = gaps(bound, all)
        .filter(|gap| gap.to_activate.is_none())
        .map(|gap| gap.question)
        .collect();
    if !gaps.is_empty() {
        advice.extend(grants(bound, &gaps, access));
    }
    let without_policy =
        (all.iter()).filter(|it| vault_access::lacks_policy(&it.decision.judgement));
    advice.extend(vault_access::advice(
        bound,
        without_policy.map(|it| it.question),
        access,
    ));
    for reason in all.iter().flat_map(|it| &it.decision.judgement.reasons) {
        if let Reason::Rbac(RbacReason::AssignedTooLate(address)) = reason {
            advice.push(Advice::AssignBeforeCluster(address.clone()));
        }
    }
    advice.extend(conditions_to_widen(bound, all));
    if has(Cause::DenyAssignment) {
        advice.push(Advice::ExcludeFromDenyAssignment(name.clone()));
    }
    if has(Cause::Lock) {
        advice.push(Advice::RemoveLock);
    }
    let is_by_policy = |it: &Decided<'_>| {
        let judgement = &it.decision.judgement;
        it.decision.causes.contains(&Cause::AzurePolicy) && judgement.missing_keys.is_empty()
    };
    if all.iter().any(is_by_policy) {
        advice.push(Advice::ComplyWithAzurePolicy);
    }
    advice.extend(for_unknowns(bound, all));
    if could_narrow(bound, all) {
        advice.push(Advice::NarrowToResourceGroup);
    }
    if !gaps.is_empty() && bound.principal().is_some_and(Id::is_guid) {
        advice.push(Advice::WaitForAssignment);
        advice.extend(bound.subject.after_fix().map(Advice::AfterFix));
    }
    advice
}

/// What a role assignment would cure: certain gaps, and all that an identity will need once it exists.
pub fn gaps<'a, 'q>(
    bound: &AzureBound,
    all: &'a [Decided<'q>],
) -> impl Iterator<Item = &'a Decided<'q>> + use<'a, 'q> {
    let is_future = bound.is_future();
    all.iter().filter(move |decided| {
        let is_late = decided.decision.judgement.cause() == Some(Cause::Order);
        (decided.decision.grant == Verdict::Denied
            && !is_late
            && decided.constrained_role().is_none())
            || (is_future && decided.decision.grant == Verdict::Unknown)
    })
}

fn conditions_to_widen(bound: &AzureBound, all: &[Decided<'_>]) -> impl Iterator<Item = Advice> {
    let mut by_role = BTreeMap::<_, BTreeSet<String>>::new();
    for decided in all {
        let Some(role) = decided.constrained_role() else {
            continue;
        };
        let mut context = decided.question.need.context.iter();
        let assigned = match context.find(|(key, _)| key.ends_with(":RoleDefinitionId]")) {
            Some((_, ContextValue::One(id))) => match roles::by_id(&Id::new(id)) {
                Some(known) => format!("{} ({id})", known.name),
                None => id.clone(),
            },
            _ => "a role".to_owned(),
        };
        by_role.entry(role.clone()).or_default().insert(assigned);
    }
    by_role
        .into_iter()
        .map(|(role, assigned)| Advice::WidenCondition {
            who: bound.subject.name.clone(),
            role,
            assigned,
        })
}

/// The commands that register providers, each with its namespace.
pub fn registrations<'q>(bound: &AzureBound, all: &[Decided<'q>]) -> BTreeMap<String, &'q str> {
    let mut commands = BTreeMap::new();
    for Decided {
        question, decision, ..
    } in all
    {
        if decision.causes.contains(&Cause::ProviderNotRegistered)
            && let Some(subscription) = bound.subscription(question)
        {
            let namespace = question.operation.namespace();
            commands.insert(fix::register_command(namespace, &subscription), namespace);
        }
    }
    commands
}

fn grants(bound: &AzureBound, gaps: &[&Question], access: &Access) -> Vec<Advice> {
    if access.exported.bare {
        return vec![Advice::WidenRole(bound.subject.rerun())];
    }
    let choice = fix::choose_roles(gaps);
    let in_plan = bound
        .principal()
        .and_then(|id| access.planned.principal_references.get(id));
    let mut advice = Vec::new();
    for grant in &choice.grants {
        advice.push(match in_plan {
            Some(reference) => assign_in_terraform(bound, grant, reference, access),
            None => assign(bound, grant, access),
        });
    }
    if !choice.left.is_empty() {
        let operations = choice
            .left
            .iter()
            .map(|question| question.operation.name().to_owned())
            .collect();
        advice.push(Advice::MakeCustomRole {
            operations,
            rerun: bound.subject.rerun(),
        });
    }
    advice
}

fn assign(bound: &AzureBound, grant: &RoleGrant<'_>, access: &Access) -> Advice {
    let assignee = bound.assignee(access);
    let listing = grant
        .scope
        .known()
        .and_then(|scope| access.answers.scopes.get(scope));
    let when = match component(&bound.subject) {
        Some(part) if bound.is_future() && assignee == Assignee::Unnamed => {
            Assignable::OncePartExists {
                part: part.to_string(),
                query: part.query(),
            }
        }
        _ if bound.is_future() => Assignable::OnceIdentityExists,
        _ if listing.is_some_and(|at| !at.exists) => Assignable::OnceScopeExists,
        _ => Assignable::Now,
    };
    Advice::AssignRole {
        to: bound.subject.name.clone(),
        role: grant.role.role.name.clone(),
        when,
        command: grant.command(&assignee),
    }
}

fn assign_in_terraform(
    bound: &AzureBound,
    grant: &RoleGrant<'_>,
    principal: &str,
    access: &Access,
) -> Advice {
    let (planned, known) = (&access.planned, grant.scope.known());
    let scope = if let Some(reference) = known.and_then(|scope| planned.scope_references.get(scope))
    {
        TerraformScope::Reference(reference.clone())
    } else if let Some(what) = known.and_then(|scope| planned.address_of(scope)) {
        match known.and_then(|scope| planned.unresolved_names.waits_on(scope)) {
            Some(attribute) if attribute == what => TerraformScope::SameAs(what),
            _ => TerraformScope::Described(what),
        }
    } else {
        TerraformScope::Literal(grant.scope.to_string())
    };
    Advice::AssignRoleInTerraform {
        to: bound.subject.name.clone(),
        role: grant.role.role.name.clone(),
        scope,
        principal: principal.to_owned(),
    }
}

fn for_unknowns(bound: &AzureBound, all: &[Decided<'_>]) -> Vec<Advice> {
    let judgements = || all.iter().map(|decided| &decided.decision.judgement);
    let mut advice = Vec::new();
    if matches!(bound.binding, Binding::Unbound(_)) && !bound.subject.is_only_assumed() {
        advice.push(Advice::NamePrincipal(bound.subject.name.clone()));
    }
    let keys: BTreeSet<String> = judgements()
        .flat_map(|judgement| judgement.missing_keys.iter().cloned())
        .collect();
    if !keys.is_empty() {
        advice.push(Advice::StateAttributes(keys));
    }
    if matches!(bound.binding, Binding::ClusterUnread(Unread::Refused(_)))
        || judgements().any(|judgement| judgement.was_refused_a_read())
    {
        advice.push(Advice::AllowReading(Cloud::Azure));
    }
    advice
}

/// Whether a role is missing on a whole subscription only because no resource group is named.
fn could_narrow(bound: &AzureBound, all: &[Decided<'_>]) -> bool {
    const GROUP: &str = "resource-group";
    let is_unnamed = bound.subject.in_workload().is_some_and(|(selection, _)| {
        selection.workload.variables.contains_key(GROUP) && !selection.variables.contains_key(GROUP)
    });
    let on_subscription = |decided: &Decided<'_>| {
        decided.decision.grant == Verdict::Denied
            && decided
                .question
                .scope
                .known()
                .is_some_and(|scope| scope.depth() == 2)
    };
    is_unnamed && all.iter().any(on_subscription)
}
