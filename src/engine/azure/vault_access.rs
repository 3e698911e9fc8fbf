//! What a pod or a part of a cluster does in a key vault, where roles do not decide them or may not.

use std::collections::{BTreeMap, BTreeSet};

use super::bind::{AzureBound, component};
use super::pods::VAULT_NAME;
use crate::azure::access::Access;
use crate::azure::question::Question;
use crate::azure::rbac::{Plane, PrincipalKind};
use crate::azure::vault_access::{self, VaultMode};
use crate::azure::{Id, Scope};
use crate::model::reason::{Reading, VaultReason};
use crate::model::{Advice, Cause, Fact, Judgement, Reason, Unread, text};

/// Whether a vault's mode decides how a question is judged.
pub fn turns_on_mode(bound: &AzureBound, question: &Question) -> bool {
    let operation = &question.operation;
    (bound.subject.declared_runs_on().is_some() || component(&bound.subject).is_some())
        && operation.plane == Plane::Data
        && (operation.namespace()).eq_ignore_ascii_case("Microsoft.KeyVault")
}

/// `None` where roles decide.
pub fn judge(bound: &AzureBound, question: &Question, access: &Access) -> Option<Judgement> {
    let id = bound
        .principal()
        .filter(|_| turns_on_mode(bound, question))?;
    let vault = question.scope.known().and_then(|it| vault_of(it, access));
    // Where a plan does not show the vault, the verdict of its roles says so.
    let names = &access.planned.unresolved_names;
    if vault
        .as_ref()
        .is_some_and(|it| names.in_doubt(it).is_some())
    {
        return None;
    }
    let name = match &vault {
        Some(vault) => vault.name(),
        None => bound.subject.target.variable(VAULT_NAME)?,
    };
    let mode = vault.as_ref().and_then(|it| access.answers.vaults.get(it));
    let unread = match mode {
        Some(Fact::Present(VaultMode::Roles)) => return None,
        Some(Fact::Present(VaultMode::Policies(_))) if is_unidentified(id, access) => {
            let reason = Reason::Vault(VaultReason::PolicyUnresolved(name.to_owned()));
            return Some(Judgement::unknown(Cause::Unresolved, reason));
        }
        Some(Fact::Present(VaultMode::Policies(policies))) => {
            let own = Vec::from_iter(access.exported.groups_of(Some(id)).chain([id]));
            return Some(vault_access::judge(
                (name, policies),
                &question.operation,
                &own,
                |other| may_be_group(other, access),
            ));
        }
        Some(fact) => fact.unread(),
        None => access.answers.vaults_unlisted.as_ref(),
    };
    Some(match unread {
        None | Some(Unread::NotCovered) => Judgement::unknown(
            Cause::Unreadable,
            Reason::Vault(VaultReason::ModeUntold(name.to_owned())),
        ),
        Some(why) => Judgement::unread(Reading::Named(format!("the vault {name}")), why),
    })
}

/// Whether a policy could name it by another id than the plan has for it.
fn is_unidentified(id: &Id, access: &Access) -> bool {
    let planned = &access.planned;
    planned.open_principals.contains(id) || (planned.brought.contains_key(id) && !id.is_guid())
}

/// The vault that a scope is, or is in.
pub fn vault_of(scope: &Scope, access: &Access) -> Option<Scope> {
    let mut above = std::iter::successors(Some(scope.clone()), Scope::parent);
    above.find(|it| it.is_a("vaults") || access.answers.vaults.contains_key(it))
}

fn may_be_group(id: &Id, access: &Access) -> bool {
    (access.kind_of(id)).is_none_or(|kind| kind == PrincipalKind::Group)
}

/// Whether a judgement is that no access policy of the identity's own grants it.
pub fn lacks_policy(judgement: &Judgement) -> bool {
    matches!(
        judgement.reasons.first(),
        Some(Reason::Vault(
            VaultReason::NoPolicy(_) | VaultReason::OnlyIfMember { .. }
        ))
    )
}

/// One access policy for each vault.
pub fn advice<'q>(
    bound: &AzureBound,
    gaps: impl Iterator<Item = &'q Question>,
    access: &Access,
) -> Vec<Advice> {
    let mut by_vault = BTreeMap::<Scope, BTreeSet<String>>::new();
    for gap in gaps {
        let vault = gap.scope.known().and_then(|it| vault_of(it, access));
        if let Some((vault, (kind, verb))) = vault.zip(vault_access::permission_for(&gap.operation))
        {
            let permission = vault_access::AccessPolicy::permission(kind, verb);
            by_vault.entry(vault).or_default().insert(permission);
        }
    }
    let advise = |(vault, missing): (Scope, BTreeSet<String>)| {
        let is_planned = access.planned.scope_references.contains_key(&vault);
        let id = bound.principal().filter(|id| id.is_guid() && !is_planned);
        Advice::AddAccessPolicy {
            to: bound.subject.name.clone(),
            vault: vault.name().to_owned(),
            command: id.map(|id| set_policy_command(&vault, id, missing.clone(), access)),
            permissions: missing,
        }
    };
    by_vault.into_iter().map(advise).collect()
}

/// The command replaces the lists that it names, so it repeats what the identity has.
fn set_policy_command(
    vault: &Scope,
    id: &Id,
    mut all: BTreeSet<String>,
    access: &Access,
) -> String {
    if let Some(Fact::Present(VaultMode::Policies(policies))) = access.answers.vaults.get(vault) {
        let own = policies
            .iter()
            .filter(|it| it.object_id.as_ref() == Some(id));
        all.extend(own.flat_map(|it| it.permissions.iter().flatten().cloned()));
    }
    let start = ["az", "keyvault", "set-policy", "--name", vault.name()];
    let mut words = Vec::from_iter(start.map(str::to_owned));
    words.extend(["--object-id".to_owned(), id.to_string()]);
    for (kind, verb) in all.iter().filter_map(|it| it.split_once('/')) {
        let flag = format!("--{}-permissions", kind.trim_end_matches('s'));
        if !words.contains(&flag) {
            words.push(flag);
        }
        words.push(verb.to_owned());
    }
    text::shell_command(words)
}
