//! A plan's key vaults: whether each goes by roles, and its access policies.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::names::PlannedIds;
use crate::azure::vault_access::{AccessPolicy, OBJECT_KINDS, PolicyChanges, VaultMode};
use crate::azure::{Id, Scope};
use crate::model::{Fact, Unread};
use crate::terraform::ResourceInstance;

const POLICY: &str = "azurerm_key_vault_access_policy";
const INLINE: &str = "access_policy";
/// The provider has had two names for it.
const GOES_BY_ROLES: [&str; 2] = ["rbac_authorization_enabled", "enable_rbac_authorization"];

/// Gives its changes to policies too, for the vaults that are yet to be read.
pub fn add(names: &PlannedIds<'_>, vaults: &mut BTreeMap<Scope, Fact<VaultMode>>) -> PolicyChanges {
    let plan = names.plan;
    let (read, made): (Vec<_>, Vec<_>) =
        (plan.of_kinds(&["azurerm_key_vault"])).partition(|it| it.is_data);
    for vault in read.into_iter().chain(made) {
        vaults.extend(names.id(vault).map(|id| (id, mode(names, vault))));
    }
    let mut changes = PolicyChanges::default();
    for former in plan.former.iter().filter(|it| it.resource.kind == POLICY) {
        let text = |key| former.resource.text(key).unwrap_or_default();
        changes
            .removed
            .push((Scope::new(text("key_vault_id")), Id::new(text("object_id"))));
    }
    for resource in plan.managed(&[POLICY]) {
        let Some(mut policy) = policy(names, resource, "") else {
            continue;
        };
        let meant = names.scopes(resource, "key_vault_id");
        policy.permissions = policy.permissions.filter(|_| meant.is_certain);
        changes
            .added
            .push(((!meant.is_open).then_some(meant.known), policy));
    }
    changes.apply(vaults);
    changes
}

fn mode(names: &PlannedIds<'_>, vault: &ResourceInstance) -> Fact<VaultMode> {
    // The provider fills in the name that the code does not use.
    let is_open =
        |key: &&str| vault.is_unknown(key) && (vault.is_data || names.plan.sets(vault, key));
    if (GOES_BY_ROLES.iter()).any(|key| *vault.value(key) == Value::Bool(true)) {
        return Fact::Present(VaultMode::Roles);
    }
    if let Some(key) = GOES_BY_ROLES.into_iter().find(is_open) {
        return Fact::Unread(Unread::Unresolved(vault.unresolved(key)));
    }
    let inline = (0..vault.count(INLINE))
        .filter_map(|index| policy(names, vault, &format!("{INLINE}.{index}.")));
    let open = is_open(&INLINE).then(AccessPolicy::default);
    Fact::Present(VaultMode::Policies(inline.chain(open).collect()))
}

/// `None` for one that holds only for what an application does on someone's behalf.
fn policy(names: &PlannedIds<'_>, resource: &ResourceInstance, at: &str) -> Option<AccessPolicy> {
    if resource.text(&format!("{at}application_id")).is_some() {
        return None;
    }
    let mut permissions = Some(BTreeSet::new());
    for kind in OBJECT_KINDS {
        let list = format!("{at}{}_permissions", kind.trim_end_matches('s'));
        permissions.take_if(|_| resource.is_unknown(&list));
        for index in 0..resource.count(&list) {
            match (&mut permissions, resource.text(&format!("{list}.{index}"))) {
                (Some(all), Some(verb)) => all.extend([AccessPolicy::permission(kind, verb)]),
                _ => permissions = None,
            }
        }
    }
    let meant = names.principals(resource, &format!("{at}object_id"));
    let holder = meant.known.first().filter(|_| meant.is_certain);
    Some(AccessPolicy {
        object_id: holder.map(|it| it.id.clone()),
        permissions,
    })
}
