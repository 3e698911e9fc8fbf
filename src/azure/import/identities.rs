//! Managed identities, their federated credentials and key vaults, as REST or `az` gives them.

use super::row::ArmRow;
use crate::azure::directory::{ClientIdentity, Credential};
use crate::azure::vault_access::{AccessPolicy, OBJECT_KINDS, VaultMode};
use crate::azure::{Id, Scope};
use crate::input::Fields;
use crate::model::{Fact, Result};

/// With its client id.
pub fn managed_identity(row: Fields<'_>) -> Result<(Id, ClientIdentity)> {
    let identity = ClientIdentity {
        object_id: Id::new(row.required("principalId")?),
        holder: Some(Scope::new(row.required("id")?)),
    };
    Ok((Id::new(row.required("clientId")?), identity))
}

/// The same from `az ad sp show`.
pub fn service_principal(row: Fields<'_>) -> Result<(Id, ClientIdentity)> {
    let object_id = row.text("objectId").map_or_else(|| row.required("id"), Ok);
    let identity = ClientIdentity {
        object_id: Id::new(object_id?),
        holder: None,
    };
    Ok((Id::new(row.required("appId")?), identity))
}

/// With the resource id of its identity.
pub fn credential(row: Fields<'_>) -> Result<(Scope, Credential)> {
    let id = Scope::new(row.required("id")?);
    let holder = id.parent().filter(|it| it.is_a("userAssignedIdentities"));
    let holder = holder.ok_or_else(|| row.error("this credential's `id` names no identity"))?;
    let subject = if row.has("claimsMatchingExpression") {
        row.text("subject")
    } else {
        Some(row.required("subject")?)
    };
    if !row.has("audiences") {
        return Err(row.error("this entry has no `audiences`"));
    }
    let audiences = row.list("audiences").filter_map(|it| it.node.text());
    let credential = Credential {
        name: id.name().to_owned(),
        issuer: Some(row.required("issuer")?.to_owned()),
        subject: subject.map(str::to_owned),
        audiences: Some(audiences.map(str::to_owned).collect()),
        address: None,
    };
    Ok((holder, credential))
}

/// `az keyvault list` gives only the id.
pub fn vault(row: Fields<'_>) -> Result<(Scope, Fact<VaultMode>)> {
    let policy = |policy: Fields<'_>| {
        let of_kind = |kind: &'static str| {
            let verbs = policy.list(&format!("permissions.{kind}"));
            verbs.filter_map(move |verb| Some(AccessPolicy::permission(kind, verb.node.text()?)))
        };
        Ok(AccessPolicy {
            object_id: Some(Id::new(policy.required("objectId")?)),
            permissions: Some(OBJECT_KINDS.into_iter().flat_map(of_kind).collect()),
        })
    };
    let mode = if row.is("enableRbacAuthorization", "true") {
        Fact::Present(VaultMode::Roles)
    } else if row.has("accessPolicies") {
        // One that names an application holds only for what that does on someone's behalf.
        let own = row.list("accessPolicies");
        let own = own.filter(|it| it.text("applicationId").is_none());
        Fact::Present(VaultMode::Policies(own.map(policy).collect::<Result<_>>()?))
    } else {
        Fact::NOT_COVERED
    };
    Ok((Scope::new(row.required("id")?), mode))
}
