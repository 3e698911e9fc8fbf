//! What to do next about one identity, in the order in which to do it.

use std::collections::{BTreeMap, BTreeSet};

use super::assess::Ruling;
use super::bind::{Binding, Subject};
use crate::azure::access::Access;
use crate::azure::fix::{self, Assignee, Grant};
use crate::azure::question::Question;
use crate::model::{Cause, Fix, Unread, Verdict, text};

pub fn fixes(subject: &Subject<'_>, rulings: &[Ruling<'_>], access: &Access) -> Vec<Fix> {
    let name = subject.target.name();
    let has = |cause: Cause| {
        rulings
            .iter()
            .any(|ruling| ruling.decision.causes.contains(&cause))
    };
    let mut fixes = registrations(subject, rulings);
    let to_activate: BTreeSet<_> = rulings
        .iter()
        .filter_map(|ruling| ruling.to_activate.as_ref())
        .collect();
    fixes.extend(to_activate.iter().map(|role| {
        Fix::new(
            format!("{name} is eligible for {role}: activate it in Privileged Identity Management"),
            None,
        )
    }));

    let mut gaps = gaps(subject, rulings);
    gaps.retain(|gap| gap.to_activate.is_none());
    let gaps: Vec<&Question> = gaps.iter().map(|gap| gap.question).collect();
    fixes.extend(grants(subject, &gaps, access));
    fixes.extend(has(Cause::DenyAssignment).then(|| {
        Fix::new(
            format!("No role overrides a deny assignment: have whatever made it exclude {name}"),
            None,
        )
    }));
    fixes.extend(has(Cause::Lock).then(|| Fix::new("No role overrides a lock: remove it for the time being, or leave out the phase that it blocks with --phase", None)));
    fixes.extend(for_unknowns(subject, rulings));
    if !gaps.is_empty() && subject.id().is_some_and(crate::azure::Id::is_guid) {
        fixes.push(Fix::new(
            "A new assignment can take 10 minutes to take effect, and up to an hour in AKS",
            None,
        ));
        fixes.extend(subject.site.selection.workload.after_fix.clone());
    }
    fixes
}

/// What a role assignment would cure: certain gaps, and all that an identity will need once it exists.
pub fn gaps<'a, 'q>(subject: &Subject<'_>, rulings: &'a [Ruling<'q>]) -> Vec<&'a Ruling<'q>> {
    let is_future = matches!(subject.binding, Binding::Future { .. });
    rulings
        .iter()
        .filter(|ruling| {
            ruling.decision.grant == Verdict::Denied
                || (is_future && ruling.decision.grant == Verdict::Unknown)
        })
        .collect()
}

pub fn registrations(subject: &Subject<'_>, rulings: &[Ruling<'_>]) -> Vec<Fix> {
    let blocked = rulings.iter().filter(|ruling| {
        ruling
            .decision
            .causes
            .contains(&Cause::ProviderNotRegistered)
    });
    let commands: BTreeMap<String, &str> = blocked
        .filter_map(|ruling| {
            let namespace = ruling.question.operation.namespace();
            Some((
                fix::register_command(namespace, &subject.subscription(ruling.question)?),
                namespace,
            ))
        })
        .collect();
    commands
        .into_iter()
        .map(|(command, namespace)| Fix::new(format!("Register {namespace}"), Some(command)))
        .collect()
}

fn grants(subject: &Subject<'_>, gaps: &[&Question], access: &Access) -> Vec<Fix> {
    let custom_role =
        |about: &str| Fix::new(about, subject.target.command("policy", &["--missing"]));
    if access.exported.bare {
        return Vec::from_iter((!gaps.is_empty()).then(|| {
            custom_role(
                "Add the missing operations to the role, and the scopes to its AssignableScopes",
            )
        }));
    }
    let (plan, assignee) = (fix::plan(gaps), subject.assignee(access));
    let assign = |grant: &Grant<'_>| {
        let name = subject.target.name();
        if let Some(reference) = subject
            .id()
            .and_then(|id| access.planned.principal_references.get(id))
        {
            let scope = grant
                .place
                .scope()
                .and_then(|scope| access.planned.scope_references.get(scope));
            let given_to = || {
                Some(format!(
                    "what you give {}",
                    grant.place.scope()?.waits_on()?
                ))
            };
            let scope = scope
                .cloned()
                .or_else(given_to)
                .unwrap_or_else(|| format!("\"{}\"", grant.place));
            let role = &grant.role.role.name;
            return Fix::new(
                format!(
                    "Give {name} an azurerm_role_assignment with role_definition_name = \"{role}\", scope = {scope}, principal_id = {reference}"
                ),
                None,
            );
        }
        let scope_is_missing = grant
            .place
            .scope()
            .and_then(|scope| access.answers.scopes.get(scope))
            .is_some_and(|at| !at.exists);
        let about = match (&subject.binding, &assignee) {
            (Binding::Future { part, .. }, Assignee::Unnamed) => format!(
                "Once it exists, give {part} {}; `az aks show --query {}` prints its OBJECT_ID",
                grant.role.role.name,
                text::shell_word(&part.query())
            ),
            (Binding::Future { .. }, _) => {
                format!("Once it exists, give {name} {}", grant.role.role.name)
            }
            _ if scope_is_missing => {
                format!(
                    "Create the scope and give {name} {} on it, or give the role further up",
                    grant.role.role.name
                )
            }
            _ => format!("Give {name} {}", grant.role.role.name),
        };
        Fix::new(about, Some(grant.command(&assignee)))
    };
    let left = text::some_of(
        plan.left
            .iter()
            .map(|question| question.operation.name())
            .collect::<BTreeSet<_>>(),
    );
    let left = (!plan.left.is_empty()).then(|| {
        custom_role(&format!(
            "No built-in role that iamready knows grants {left}: make a custom role"
        ))
    });
    plan.grants.iter().map(assign).chain(left).collect()
}

fn for_unknowns(subject: &Subject<'_>, rulings: &[Ruling<'_>]) -> Vec<Fix> {
    let name = subject.target.name();
    let judgements = || rulings.iter().map(|ruling| &ruling.decision.judgement);
    let keys: BTreeSet<&String> = judgements()
        .flat_map(|judgement| &judgement.missing_keys)
        .collect();
    let refusal = Unread::Refused(String::new()).to_string();
    let refused = matches!(subject.binding, Binding::ClusterUnread(Unread::Refused(_)))
        || judgements().any(|judgement| judgement.detail.contains(&refusal));
    let on_subscription = |ruling: &Ruling<'_>| {
        ruling.decision.grant == Verdict::Denied
            && ruling
                .question
                .place
                .scope()
                .is_some_and(|scope| scope.depth() == 2)
    };
    let selection = &subject.site.selection;
    let could_narrow = selection.workload.variables.contains_key("resource-group")
        && !selection.variables.contains_key("resource-group");
    let fixes = [
        matches!(subject.binding, Binding::Unbound { .. })
            .then(|| Fix::new(format!("Say who {name} is with --principal {name}=OBJECT_ID"), None)),
        (!keys.is_empty()).then(|| {
            Fix::new(
                format!(
                    "Say what the request carries with {}",
                    text::some_of(
                        keys.iter().map(|key| format!("--context {}", text::shell_word(&format!("{key}=VALUE"))))
                    )
                ),
                None,
            )
        }),
        refused.then(|| {
            Fix::new(
                "Let iamready read what it was refused; Reader will do, or this role",
                Some("iamready policy iamready-azure".to_owned()),
            )
        }),
        (could_narrow && rulings.iter().any(on_subscription)).then(|| {
            Fix::new("To check and grant less than the whole subscription, pass --var resource-group=NAME", None)
        }),
    ];
    fixes.into_iter().flatten().collect()
}
