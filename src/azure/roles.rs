//! This release's copy of the built-in roles that matter to Kubernetes, from `roles.yaml`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::Deserialize;

use super::rbac::{Permission, Role};
use super::{Id, escalation};
use crate::input::Source;
use crate::model::Escalation;

#[derive(Default, Deserialize)]
struct RolesFile {
    roles: Vec<WrittenRole>,
    conditioned: BTreeSet<Id>,
}

#[derive(Deserialize)]
struct WrittenRole {
    name: String,
    id: Id,
    suggest_for: Option<String>,
    permissions: Vec<Permission>,
}

pub struct BuiltInRole {
    pub id: Id,
    pub role: Role,
    /// The namespace that it is meant for, or `*`. Without one it is never suggested.
    pub suggest_for: Option<String>,
}

impl BuiltInRole {
    /// The ways in which it lets its holder come by more.
    pub fn escalations(&self) -> Vec<Escalation> {
        escalation::through(|it| escalation::grants_freely(&self.role.permissions, it))
    }
}

struct RoleTable {
    roles: Vec<BuiltInRole>,
    conditioned: BTreeSet<Id>,
}

static TABLE: LazyLock<RoleTable> = LazyLock::new(|| {
    let file: RolesFile = Source::new("roles.yaml", include_str!("roles.yaml"))
        .parse()
        .unwrap_or_default();
    let roles = file.roles.into_iter().map(
        |WrittenRole {
             name,
             id,
             suggest_for,
             permissions,
         }| BuiltInRole {
            id,
            role: Role { name, permissions },
            suggest_for,
        },
    );
    RoleTable {
        roles: roles.collect(),
        conditioned: file.conditioned,
    }
});

/// The least powerful first.
pub fn all() -> &'static [BuiltInRole] {
    &TABLE.roles
}

/// This release's copy of a built-in role.
pub fn by_id(id: &Id) -> Option<&'static Role> {
    all()
        .iter()
        .find(|built_in| built_in.id == *id)
        .map(|built_in| &built_in.role)
}

/// Whether Azure limits the roles that this built-in role may assign. The stable API leaves that condition out.
pub fn is_conditioned(id: &Id) -> bool {
    TABLE.conditioned.contains(id)
}
