//! Denials → a custom role, or the assignment of a built-in one.

use indexmap::IndexSet;

use super::caveat::GrantCaveat;
use super::need::need;
use crate::azure::Id;
use crate::azure::fix::{self, Assignee, CustomRole};
use crate::azure::question::{NeededScope, Question, questions};
use crate::azure::roles::BuiltInRole;
use crate::diagnose::attribution::AttributedDenial;
use crate::diagnose::location::{assignable_scope, is_at_tenant, may_not_exist};
use crate::model::Cloud;

const ROLE_NAME: &str = "what a failure log shows";
const DEPLOYMENTS: &str = "microsoft.resources/deployments/";

/// The smallest built-in roles that allow a denied action, each with where to assign it.
pub struct BuiltInRoles {
    pub assignee: Assignee,
    pub roles: Vec<(&'static BuiltInRole, NeededScope)>,
    /// They go on the resource's parent, because it may not exist yet.
    pub is_on_parent: bool,
}

impl BuiltInRoles {
    pub(in crate::diagnose) fn for_denial(attributed: &AttributedDenial<'_>) -> Option<Self> {
        let denial = attributed.denial();
        if denial.cloud != Cloud::Azure || assignable_scope(denial).is_none() {
            return None;
        }
        // Most roles allow deployments, so the smallest is one for something else, such as tags.
        let action = denial.action.as_deref()?.to_ascii_lowercase();
        if action.starts_with(DEPLOYMENTS) {
            return None;
        }
        // A role that allows only the read would leave the join that follows it to fail next.
        let mut more: &[String] = &[];
        if let Some(attribution) = attributed.recognised()
            && let Some(need) = attribution.needs.first()
            && need.resources.iter().any(|scope| scope.text == "*")
        {
            more = &attribution.neighbours;
        }
        let asked = questions_of(attributed, more);
        let grants = fix::choose_roles(&Vec::from_iter(&asked)).grants;
        let is_too_wide =
            |grant: &fix::RoleGrant<'_>| fix::WIDE_ROLES.contains(&grant.role.role.name.as_str());
        if grants.is_empty() || grants.iter().any(is_too_wide) {
            return None;
        }
        let id = denial.principal.as_deref().and_then(Id::guid);
        Some(Self {
            assignee: id.map_or(Assignee::Unnamed, |id| Assignee::Known(id, None)),
            is_on_parent: may_not_exist(denial),
            roles: grants
                .iter()
                .map(|grant| (grant.role, grant.scope.clone()))
                .collect(),
        })
    }
}

pub fn role(
    denials: &[&AttributedDenial<'_>],
    caveats: &mut Vec<GrantCaveat>,
) -> Option<CustomRole> {
    let (mut asked, mut scopes) = (Vec::new(), IndexSet::new());
    let mut at_tenant = IndexSet::new();
    for attributed in denials {
        if is_at_tenant(attributed.denial()) {
            at_tenant.extend(attributed.denial().action.clone());
        }
        asked.extend(questions_of(attributed, &[]));
        if let Some(scope) = assignable_scope(attributed.denial()) {
            scopes.insert(scope.to_string());
        }
    }
    if asked.is_empty() {
        return None;
    }
    if !scopes.is_empty() {
        caveats.push(GrantCaveat::AssignAt(scopes));
    }
    if !at_tenant.is_empty() {
        caveats.push(GrantCaveat::AtTenant(at_tenant));
    }
    Some(CustomRole::new(
        ROLE_NAME.to_owned(),
        &Vec::from_iter(&asked),
        None,
    ))
}

/// The action and any `more`; nothing if one is not well formed.
fn questions_of(attributed: &AttributedDenial<'_>, more: &[String]) -> Vec<Question> {
    let scope =
        assignable_scope(attributed.denial()).map(|scope| scope.to_string().as_str().into());
    let mut need = need(attributed, Vec::from_iter(scope));
    need.actions.extend_from_slice(more);
    questions(&[need], None).unwrap_or_default()
}
