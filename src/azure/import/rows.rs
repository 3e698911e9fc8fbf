//! One JSON object → one row. Live answers and files are read alike.

use jiff::Timestamp;

use super::row::ArmRow;
use crate::azure::rbac::{
    Assignment, Condition, Deny, Lock, LockLevel, OperationPattern, Permission, PrincipalKind,
    Registration, Role, SecurityPrincipal,
};
use crate::azure::{Id, Scope, roles};
use crate::input::Fields;
use crate::model::Result;

pub fn assignment(row: Fields<'_>) -> Result<Assignment> {
    let principal = SecurityPrincipal {
        id: Id::new(
            row.text("objectId")
                .map_or_else(|| row.required("principalId"), Ok)?,
        ),
        kind: principal_kind(row.text("principalType").or(row.text("objectType"))),
        name: ["principalName", "signInName", "displayName"]
            .into_iter()
            .find_map(|key| row.text(key))
            .map(str::to_owned),
    };
    // PowerShell and the portal have names of their own for some fields.
    let name = row
        .text("name")
        .or(row.text("roleAssignmentName"))
        .or_else(|| row.text("roleAssignmentId")?.rsplit('/').next());
    Ok(Assignment {
        name: name.map(str::to_owned),
        holder: principal.into(),
        role: Id::ending(row.required("roleDefinitionId")?),
        role_name: row.text("roleDefinitionName").map(str::to_owned),
        scope: scope(row)?,
        condition: condition(row)?,
        unresolved: None,
    })
}

/// A definition as Azure lists it, or a custom role as `az`, PowerShell or the portal take it. The last has no id.
pub fn role(row: Fields<'_>) -> Result<(Option<Id>, Role)> {
    let id = ["id", "name"]
        .into_iter()
        .filter_map(|key| row.text(key))
        .map(Id::ending)
        .find(Id::is_guid);
    let name = row
        .text("roleName")
        .map_or_else(|| row.required("name"), Ok)?
        .to_owned();
    let mut permissions = if row.has("actions") || row.has("dataActions") {
        vec![permission(row)?]
    } else {
        permissions(row)?
    };
    if id.as_ref().is_some_and(roles::is_conditioned)
        && permissions.iter().all(|block| block.condition.is_none())
    {
        for block in &mut permissions {
            block.condition = Some(Condition::withheld());
        }
    }
    Ok((id, Role { name, permissions }))
}

pub fn deny(row: Fields<'_>) -> Result<Deny> {
    let members = |key: &str| -> Result<Vec<SecurityPrincipal>> {
        let member = |member: Fields<'_>| {
            let name = member.text("displayName").map(str::to_owned);
            Ok(SecurityPrincipal {
                id: Id::new(
                    member
                        .text("objectId")
                        .map_or_else(|| member.required("id"), Ok)?,
                ),
                kind: principal_kind(member.text("type").or(member.text("objectType"))),
                name,
            })
        };
        row.list(key).map(member).collect()
    };
    if !row.has("principals") {
        return Err(row.error("this deny assignment has no `principals`"));
    }
    let name = row
        .text("denyAssignmentName")
        .map_or_else(|| row.required("name"), Ok)?;
    Ok(Deny {
        id: row.text("id").unwrap_or(name).to_lowercase(),
        name: name.to_owned(),
        scope: scope(row)?,
        this_scope_only: row.is("doNotApplyToChildScopes", "true"),
        audit_only: row.is("denyAssignmentEffect", "audit"),
        principals: members("principals")?,
        excluded: members("excludePrincipals")?,
        permissions: if row.has("actions") || row.has("dataActions") {
            vec![permission(row)?]
        } else {
            permissions(row)?
        },
        condition: condition(row)?,
    })
}

pub fn lock(row: Fields<'_>) -> Result<Lock> {
    let level = match row.required("level")?.to_ascii_lowercase().as_str() {
        "cannotdelete" => LockLevel::CanNotDelete,
        "readonly" => LockLevel::ReadOnly,
        _ => return Err(row.error("this lock's `level` is neither CanNotDelete nor ReadOnly")),
    };
    Ok(Lock {
        name: Scope::new(row.required("id")?).name().to_owned(),
        scope: scope(row)?,
        level,
    })
}

pub fn registration(row: Fields<'_>) -> Result<Registration> {
    Ok(
        match row
            .required("registrationState")?
            .to_ascii_lowercase()
            .as_str()
        {
            _ if row.is("registrationPolicy", "RegistrationFree") => Registration::Registered,
            "registered" => Registration::Registered,
            "registering" => Registration::Registering,
            _ => Registration::NotRegistered,
        },
    )
}

pub fn principal_kind(text: Option<&str>) -> Option<PrincipalKind> {
    match text?.to_ascii_lowercase().as_str() {
        "user" => Some(PrincipalKind::User),
        "group" | "foreigngroup" => Some(PrincipalKind::Group),
        "serviceprincipal" => Some(PrincipalKind::ServicePrincipal),
        "device" => Some(PrincipalKind::Device),
        _ => None,
    }
}

fn scope(row: Fields<'_>) -> Result<Scope> {
    match row.text("scope") {
        Some(path) if path.starts_with('/') => Ok(Scope::new(path)),
        Some(_) => Err(row.error("this entry's `scope` does not start with `/`")),
        None => row
            .text("id")
            .and_then(Scope::owning)
            .ok_or_else(|| row.error("this entry has no `scope`")),
    }
}

fn permissions(row: Fields<'_>) -> Result<Vec<Permission>> {
    row.at("permissions")
        .ok_or_else(|| row.error("this entry has no `permissions`"))?
        .items()
        .map(permission)
        .collect()
}

fn permission(block: Fields<'_>) -> Result<Permission> {
    if !block.node.is_map() {
        return Err(block.error("a permission is not an object with `actions`"));
    }
    let patterns = |key: &str| -> Result<Vec<OperationPattern>> {
        let pattern = |item: Fields<'_>| {
            item.node
                .text()
                .map(OperationPattern::new)
                .ok_or_else(|| item.error(format!("`{key}` holds something that is not text")))
        };
        block.list(key).map(pattern).collect()
    };
    Ok(Permission {
        actions: patterns("actions")?,
        not_actions: patterns("notActions")?,
        data_actions: patterns("dataActions")?,
        not_data_actions: patterns("notDataActions")?,
        condition: condition(block)?,
    })
}

fn condition(row: Fields<'_>) -> Result<Option<Condition>> {
    match row.at("condition") {
        Some(other) if other.node.text().is_none() => {
            Err(other.error("this `condition` is not text"))
        }
        _ => Ok(row.text("condition").map(Condition::new)),
    }
}

/// Whether a schedule of Privileged Identity Management holds at this time. Any other row does.
pub fn is_in_force(row: Fields<'_>, now: Timestamp) -> Result<bool> {
    let time = |key| {
        row.text(key)
            .map(|text| {
                text.parse::<Timestamp>()
                    .map_err(|_| row.error(format!("this entry's `{key}` is not a time")))
            })
            .transpose()
    };
    let is_made = ["Provisioned", "Granted", "Accepted"]
        .iter()
        .any(|status| row.is("status", status))
        || row.text("status").is_none();
    Ok(is_made
        && time("startDateTime")?.is_none_or(|start| start <= now)
        && time("endDateTime")?.is_none_or(|end| now < end))
}
