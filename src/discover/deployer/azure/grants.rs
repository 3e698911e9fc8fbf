//! The role assignments by which a plan or template may give its own deployer more.

use serde_json::Value as Json;

use crate::azure::rbac::{Assignment, Condition, Holder, PrincipalKind, SecurityPrincipal};
use crate::azure::template::ids::owner_of;
use crate::azure::template::values::text_at;
use crate::azure::{Id, Scope, open};
use crate::model::{Origin, text};

/// A role assignment as its resource has it. Any text may be open.
pub struct Assigned<'a> {
    pub role: Id,
    pub role_name: Option<&'a str>,
    pub scope: &'a str,
    pub principal: &'a str,
    pub condition: Option<&'a str>,
    /// The open value that decides whether it is made.
    pub undecided_by: Option<&'a str>,
}

impl<'a> Assigned<'a> {
    pub fn of_body(id: &'a str, body: &'a Json) -> Option<Self> {
        Some(Self {
            role: Id::ending(text_at(body, "properties.roleDefinitionId")?),
            role_name: None,
            scope: owner_of(id),
            principal: text_at(body, "properties.principalId")?,
            condition: text_at(body, "properties.condition"),
            undecided_by: None,
        })
    }

    /// `is_for_caller` where its principal is whoever applies it.
    pub fn row(self, origin: &Origin, is_for_caller: bool) -> Assignment {
        let holder = match Id::guid(self.principal) {
            _ if is_for_caller => Holder::Unassigned,
            Some(id) => Holder::from(SecurityPrincipal {
                id,
                kind: Some(PrincipalKind::Unstated),
                name: None,
            }),
            None => Holder::Unresolved,
        };
        let principal = (holder == Holder::Unresolved).then_some(self.principal);
        let open = [principal, self.condition, self.undecided_by];
        let awaited = open::awaited(&String::from_iter(open.into_iter().flatten()));
        let is_open = principal.is_some() || !awaited.is_empty();
        Assignment {
            name: origin.address.as_deref().cloned(),
            holder,
            role: self.role,
            role_name: self.role_name.map(str::to_owned),
            scope: Scope::new(self.scope),
            condition: (self.condition.filter(|it| !open::is_open(it))).map(Condition::new),
            unresolved: is_open.then(|| text::join(awaited, "; ")),
        }
    }
}
