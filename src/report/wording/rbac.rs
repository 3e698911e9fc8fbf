//! What Azure's role assignments, deny assignments, locks and providers say.

use crate::model::reason::{
    Doubt, Hint, ProviderState, RbacReason, RbacRow, RoleOnScope, Unapplied,
};
use crate::model::{Bite, text};

pub fn reason(reason: &RbacReason) -> String {
    match reason {
        RbacReason::GrantedBy(by) => format!("Granted by {}", role(by)),
        RbacReason::GrantedByPlatform => {
            "Assumed: the platform grants it when it creates the identity".into()
        }
        RbacReason::NoAssignment => "No role assignment grants it".into(),
        RbacReason::ConditionNotMet(by) => format!("{} has a condition that is not met", role(by)),
        RbacReason::GrantedOnlyIf { by, doubt } => {
            format!("{} grants it only if {}", role(by), clause(doubt))
        }
        RbacReason::MayBeGranted {
            role,
            why: Unapplied::Scope(address),
        } => {
            let awaited = crate::azure::open::awaited_by(address);
            format!("An assignment of {role} may grant it: {awaited}")
        }
        RbacReason::MayBeGranted {
            role,
            why: Unapplied::Assignment(why),
        } => format!("An assignment of {role} may grant it: {why}"),
        RbacReason::TurnsOn { row, attributes } => format!(
            "{} has a condition that turns on {}",
            owner(row),
            text::join(attributes, ", ")
        ),
        RbacReason::UnsupportedCondition { row, why } => format!(
            "{} has a condition that cannot be judged: {why}",
            owner(row)
        ),
        RbacReason::DenyAssignment {
            name,
            scope,
            doubt: None,
        } => format!("{} blocks it", deny_assignment(name, scope)),
        RbacReason::DenyAssignment {
            name,
            scope,
            doubt: Some(doubt),
        } => format!(
            "{} blocks it if {}",
            deny_assignment(name, scope),
            clause(doubt)
        ),
        RbacReason::Lock {
            level,
            name,
            scope,
            only_if_changed,
        } => {
            let caveat = if *only_if_changed {
                " if the service changes the resource that it joins"
            } else {
                ""
            };
            format!("The {level} lock `{name}` on {scope} blocks it{caveat}")
        }
        RbacReason::Provider { namespace, state } => {
            let state = match state {
                ProviderState::Registering => "is still registering",
                ProviderState::NotRegistered => "is not registered in the subscription",
                ProviderState::Unknown => "is not known to Resource Manager",
            };
            format!("The resource provider {namespace} {state}")
        }
        RbacReason::ScopeNotKnown(variables) => {
            let flags = variables.iter().map(|name| format!("--var {name}=…"));
            format!("Its scope is not known; pass {}", text::join(flags, " "))
        }
        RbacReason::WaitsOn(awaited) if awaited.is_empty() => "Its scope is not the id of an Azure resource".into(),
        RbacReason::WaitsOn(awaited) => format!("It depends on what is still open: {}", text::join(awaited, "; ")),
        RbacReason::PlaneNotKnown => "It depends on whether this is a data action, which iamready cannot tell here; ask live, or see `az provider operation show`".into(),
        RbacReason::Bites(Bite::AtCreation) => {
            "A gap here bites at creation: AKS does not create the cluster without it".into()
        }
        RbacReason::Bites(Bite::Later) => {
            "A gap here bites later: the cluster is created without it".into()
        }
        RbacReason::AssignedTooLate(address) => {
            format!("{address} waits for the cluster, so it comes too late")
        }
        RbacReason::ScopeInDoubt(attribute) => format!(
            "The plan does not show what {attribute} names, if anything; its saved plan may"
        ),
        RbacReason::AddOnNotKnown => "iamready does not know what this add-on or identity needs; add it in a file of --catalog, or waive it".into(),
        RbacReason::SettingsHidden => "These settings of the cluster are known only after apply, and could call for more; the saved plan may show them".into(),
        RbacReason::SettingsUpdated => "It changes the cluster in a way that could call for more; check the cluster after apply, or waive it".into(),
        RbacReason::IdentityNotCreated => {
            "The identity does not exist yet, and will need a role here".into()
        }
    }
}

pub fn hint(hint: &Hint) -> String {
    match hint {
        Hint::PerhapsClientId { lookup } => format!(
            "It has no role assignment anywhere, so it may be a client id; `{lookup}` prints the object id"
        ),
        Hint::Eligible(eligible) => format!("It is eligible for {}: activate it", role(eligible)),
        Hint::OnlyFurtherDown { role, scope } => {
            format!("It has {role} only further down, on {scope}")
        }
        Hint::HeldByOthers(holders) => {
            let each = holders
                .iter()
                .map(|(held, holder)| format!("{} is held by {holder}", role(held)));
            format!("{} instead", text::join(each, "; "))
        }
    }
}

/// "ROLE on SCOPE".
pub fn role(RoleOnScope { role, scope }: &RoleOnScope) -> String {
    match scope {
        Some(scope) => format!("{role} on {scope}"),
        None => role.clone(),
    }
}

fn owner(row: &RbacRow) -> String {
    match row {
        RbacRow::Assignment(assigned) => role(assigned),
        RbacRow::Deny { name, scope } => deny_assignment(name, scope),
    }
}

fn deny_assignment(name: &str, scope: &str) -> String {
    format!("The deny assignment `{name}` on {scope}")
}

fn clause(doubt: &Doubt) -> String {
    match doubt {
        Doubt::HolderIsGroup {
            group,
            id,
            identity: None,
        } => format!("it is a member of {group}; if so, add --member-of {id}"),
        Doubt::HolderIsGroup {
            group,
            id,
            identity: Some(name),
        } => format!("it is a member of {group}; if so, add --member-of {name}={id}"),
        Doubt::ManagementGroupAbove(name) => format!(
            "the management group {name} is above this scope; export each subscription to a file of its own"
        ),
        Doubt::InDeniedGroup(group) => format!("it is a member of {group}"),
        Doubt::NotInExcludedGroup(group) => format!("it is not a member of {group}"),
    }
}
