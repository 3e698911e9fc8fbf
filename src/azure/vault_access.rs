//! What decides who reads from a key vault: roles, or the vault's own access policies. Snapshots store these types, so
//! their serialized form is a released format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::rbac::Operation;
use super::{Id, Scope};
use crate::model::reason::VaultReason;
use crate::model::{Cause, Fact, Judgement, Reason};

/// The kinds of object in a vault, as an access policy's permissions are listed.
pub const OBJECT_KINDS: [&str; 3] = ["secrets", "keys", "certificates"];

/// The operations on a vault's objects, after `Microsoft.KeyVault/vaults/`, with a policy's permission for each.
const PERMISSIONS: [(&str, Permission); 6] = [
    ("keys/encrypt/action", ("keys", "encrypt")),
    ("keys/decrypt/action", ("keys", "decrypt")),
    ("secrets/getSecret/action", ("secrets", "get")),
    ("secrets/readMetadata/action", ("secrets", "list")),
    ("keys/read", ("keys", "get")),
    ("certificates/read", ("certificates", "get")),
];

/// A kind of object and a verb.
pub type Permission = (&'static str, &'static str);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VaultMode {
    Roles,
    /// Roles then grant nothing on its objects.
    Policies(Vec<AccessPolicy>),
}

/// A field is `None` where a plan does not show it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct AccessPolicy {
    pub object_id: Option<Id>,
    /// Each as `KIND/VERB`, in lower case.
    pub permissions: Option<BTreeSet<String>>,
}

/// What plans do to access policies that are resources of their own.
#[derive(Debug, Clone, Default)]
pub struct PolicyChanges {
    /// Each by its vault and its holder.
    pub removed: Vec<(Scope, Id)>,
    /// Each with the vaults that it may be on; `None` for any.
    pub added: Vec<(Option<Vec<Scope>>, AccessPolicy)>,
}

impl PolicyChanges {
    pub fn apply(&self, vaults: &mut BTreeMap<Scope, Fact<VaultMode>>) {
        for (vault, holder) in &self.removed {
            if let Some(Fact::Present(VaultMode::Policies(all))) = vaults.get_mut(vault) {
                all.retain(|it| it.object_id.as_ref() != Some(holder));
            }
        }
        for (meant, policy) in &self.added {
            for id in meant
                .clone()
                .unwrap_or_else(|| vaults.keys().cloned().collect())
            {
                if let Some(Fact::Present(VaultMode::Policies(all))) = vaults.get_mut(&id) {
                    all.push(policy.clone());
                }
            }
        }
    }
}

impl AccessPolicy {
    /// As [`Self::permissions`] holds it.
    pub fn permission(kind: &str, verb: &str) -> String {
        format!("{kind}/{}", verb.to_ascii_lowercase())
    }

    fn may_grant(&self, (kind, verb): Permission) -> bool {
        let has = |own: &BTreeSet<String>| {
            [verb, "all"]
                .iter()
                .any(|verb| own.contains(&Self::permission(kind, verb)))
        };
        self.permissions.as_ref().is_none_or(has)
    }
}

/// The permission that stands for an operation, if it is known.
pub fn permission_for(operation: &Operation) -> Option<Permission> {
    let own = operation.name().splitn(3, '/').nth(2)?;
    let mut all = PERMISSIONS.into_iter();
    all.find_map(|(name, permission)| name.eq_ignore_ascii_case(own).then_some(permission))
}

/// Whether the policies let someone do it. `own` holds its object id and those of the groups that it is known to be in.
pub fn judge(
    (vault, policies): (&str, &[AccessPolicy]),
    operation: &Operation,
    own: &[&Id],
    may_be_group: impl Fn(&Id) -> bool,
) -> Judgement {
    let vault = vault.to_owned();
    let unknown = |cause, reason| Judgement::unknown(cause, Reason::Vault(reason));
    let Some(permission) = permission_for(operation) else {
        return unknown(Cause::Unsupported, VaultReason::NoSuchPermission(vault));
    };
    let (mut is_unresolved, mut groups) = (false, Vec::new());
    for policy in policies.iter().filter(|it| it.may_grant(permission)) {
        match &policy.object_id {
            Some(id) if own.contains(&id) && policy.permissions.is_some() => {
                return Judgement::allowed(Reason::Vault(VaultReason::PolicyGrants(vault)));
            }
            Some(id) if !own.contains(&id) => {
                groups.extend(may_be_group(id).then(|| id.to_string()))
            }
            Some(_) | None => is_unresolved = true,
        }
    }
    if is_unresolved {
        unknown(Cause::Unresolved, VaultReason::PolicyUnresolved(vault))
    } else if groups.is_empty() {
        Judgement::denied(Cause::NoAllow, Reason::Vault(VaultReason::NoPolicy(vault)))
    } else {
        unknown(
            Cause::Unreadable,
            VaultReason::OnlyIfMember { vault, groups },
        )
    }
}
