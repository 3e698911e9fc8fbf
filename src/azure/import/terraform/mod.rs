//! The resources of the azurerm and azapi providers in a Terraform plan or state.

mod azapi;
mod cluster;
mod federation;
mod names;
mod network;
mod principals;
mod settings;
mod subscription;
mod vault_modes;

pub use self::federation::client_id as planned_client_id;
use self::names::{AZAPI, Candidates, PlannedIds, kind_of, path_in};
use self::principals::{CLUSTER, IDENTITY, SERVICE_PRINCIPAL, object_id_path};
pub use self::subscription::Subscriptions;
use self::subscription::is_azure;
use super::Importer;
use crate::azure::access::Access;
use crate::azure::rbac::{
    Assignment, Condition, Holder, OperationPattern, Permission, Role, SecurityPrincipal,
};
use crate::azure::{Id, Scope, roles};
use crate::model::{Fact, Result, Unread};
use crate::terraform::{Found, Plan, Reference, ResourceInstance, Written};

const ASSIGNMENT: &str = "role_assignment";
const DEFINITION: &str = "azurerm_role_definition";

impl Importer {
    /// After the other files, since a plan has the last word. `named` is the subscription that the user names, and
    /// `ambient` the one that the environment does.
    pub fn add_plan(
        &mut self,
        plan: &Plan,
        named: Option<&Id>,
        ambient: Option<&Id>,
    ) -> Result<()> {
        let bears =
            |it: &ResourceInstance| is_azure(it) || it.kind == federation::APPLICATION_CREDENTIAL;
        if !plan.resources.iter().any(bears) {
            return Ok(());
        }
        let access = &mut self.access;
        let subscriptions = Subscriptions::of(plan, named, access.only_subscription().or(ambient));
        let main = subscriptions.main.clone();
        let unresolved = std::mem::take(&mut access.planned.unresolved_names);
        let names = PlannedIds::new(plan, subscriptions, unresolved);
        access.planned.has_the_only_assignments |=
            access.exported.assignments.is_none() && !self.saw_empty_list;
        forget_former(plan, access);
        access.exported.subscriptions.insert(main.clone());
        let mut rows: Vec<Assignment> = names
            .managed(ASSIGNMENT)
            .flat_map(|resource| assignments(&names, resource, access))
            .collect();
        access
            .exported
            .subscriptions
            .extend(rows.iter().filter_map(|row| row.scope.subscription()));
        let groups = rows.iter().filter(|row| row.scope.is_management_group());
        access
            .exported
            .above
            .extend(groups.map(|row| (row.scope.clone(), main.clone())));
        for resource in &plan.resources {
            note(&names, resource, access);
        }
        network::add_subnets(&names, access);
        for resource in names.managed(CLUSTER) {
            cluster::add(&names, resource, &mut rows, access)?;
        }
        access
            .exported
            .assignments
            .get_or_insert_default()
            .extend(rows);
        federation::add(&names, &mut access.answers.directory);
        let changes = vault_modes::add(&names, &mut access.answers.vaults);
        access
            .planned
            .policy_changes
            .removed
            .extend(changes.removed);
        access.planned.policy_changes.added.extend(changes.added);
        access.planned.unresolved_names = names.unresolved.into_inner();
        access.name_brought_identities();
        Ok(())
    }
}

/// Takes the assignments that the plan deletes out of the other files.
fn forget_former(plan: &Plan, access: &mut Access) {
    let gone = plan
        .former
        .iter()
        .filter(|former| kind_of(&former.resource) == Some(ASSIGNMENT))
        .filter_map(|former| Some(former.resource.text("name")?.to_ascii_lowercase()));
    access.planned.removed_assignments.extend(gone);
    access.forget_removed();
}

/// A text among the `properties` of an azapi resource.
fn property(names: &PlannedIds<'_>, resource: &ResourceInstance, key: &str) -> Option<String> {
    match azapi::encoded_body(resource) {
        Some(body) => Some(body["properties"][key].as_str()?.to_owned()),
        None => names.text(resource, &format!("body.properties.{key}")),
    }
}

/// One row for each principal and scope that it could turn out to have.
fn assignments(
    names: &PlannedIds<'_>,
    resource: &ResourceInstance,
    access: &mut Access,
) -> Vec<Assignment> {
    let principal_path = path_in(resource, "principal_id", "body.properties.principalId");
    let scope_path = path_in(resource, "scope", "parent_id");
    let condition_path = path_in(resource, "condition", "body.properties.condition");
    let property = |key| property(names, resource, key).filter(|text| !text.is_empty());
    let principals = match property("principalId") {
        Some(id) => {
            let kind = property("principalType");
            Candidates::certain(Some(names.known_principal(&id, kind.as_deref())))
        }
        None => names.principals(resource, principal_path),
    };
    let mut scopes = names.scopes(resource, scope_path);
    let condition = property("condition").or(resource.text("condition").map(str::to_owned));
    let has_open_condition = resource.is_unknown(condition_path)
        && condition.is_none()
        && !matches!(
            names.plan.written_at(resource, condition_path),
            Some(Written::Nothing)
        );
    let mut holders = Vec::from_iter(principals.known.into_iter().map(Holder::from));
    if principals.is_open {
        holders.push(Holder::Unresolved);
    }
    if scopes.is_open {
        scopes.known.push(Scope::root());
    }
    let open = [
        (principal_path, !principals.is_certain),
        (scope_path, !scopes.is_certain),
        (condition_path, has_open_condition),
    ];
    let unresolved = open
        .into_iter()
        .find(|(_, is_open)| *is_open)
        .map(|(attribute, _)| resource.unresolved(attribute));
    let role = role_of(names, resource).unwrap_or_else(|| {
        let id = Id::new(&resource.address);
        access.answers.roles.insert(
            id.clone(),
            Fact::Unread(Unread::Unresolved(resource.unresolved(role_path(resource)))),
        );
        id
    });
    let row = |holder: &Holder, scope: &Scope| Assignment {
        name: Some(resource.address.clone()),
        holder: holder.clone(),
        role: role.clone(),
        role_name: resource.text("role_definition_name").map(str::to_owned),
        scope: scope.clone(),
        condition: condition.as_deref().map(Condition::new),
        unresolved: unresolved.clone(),
    };
    holders
        .iter()
        .flat_map(|holder| scopes.known.iter().map(move |scope| row(holder, scope)))
        .collect()
}

fn role_path(assignment: &ResourceInstance) -> &'static str {
    path_in(
        assignment,
        "role_definition_id",
        "body.properties.roleDefinitionId",
    )
}

fn role_of(names: &PlannedIds<'_>, assignment: &ResourceInstance) -> Option<Id> {
    let defined = |name: &str| {
        names.plan.of_kinds(&[DEFINITION]).find(|other| {
            other
                .text("name")
                .is_some_and(|own| own.eq_ignore_ascii_case(name))
        })
    };
    let by_name = |name: &str| {
        let built_in = roles::all()
            .iter()
            .find(|built_in| built_in.role.name.eq_ignore_ascii_case(name));
        built_in
            .map(|built_in| built_in.id.clone())
            .or_else(|| defined(name).map(role_id))
            .unwrap_or_else(|| Id::new(name))
    };
    let referred = |attribute| match names.plan.follow(assignment, attribute) {
        Found::Later(later) => later
            .only()
            .map(|only| only.resource)
            .filter(|only| only.kind == DEFINITION),
        _ => None,
    };
    // A custom role's id has its scope after a bar.
    let id = match assignment.kind.as_str() {
        AZAPI => property(names, assignment, "roleDefinitionId"),
        _ => assignment.text("role_definition_id").map(str::to_owned),
    };
    let by_id = id.and_then(|id| id.split('|').next().map(Id::ending));
    by_id
        .or_else(|| assignment.text("role_definition_name").map(by_name))
        .or_else(|| {
            let definition =
                referred(role_path(assignment)).or_else(|| referred("role_definition_name"))?;
            Some(match definition.text("name") {
                Some(name) if definition.is_data => by_name(name),
                _ => role_id(definition),
            })
        })
}

fn role_id(definition: &ResourceInstance) -> Id {
    Id::ending(
        definition
            .text("role_definition_id")
            .unwrap_or(&definition.address),
    )
}

fn role(definition: &ResourceInstance) -> Fact<Role> {
    let block = |index: usize| {
        let patterns = |key: &str| {
            let path = format!("permissions.{index}.{key}");
            if definition.is_unknown(&path) {
                return None;
            }
            let listed = (0..definition.count(&path)).map(|index| {
                definition
                    .text(&format!("{path}.{index}"))
                    .map(OperationPattern::new)
            });
            listed.collect::<Option<Vec<_>>>()
        };
        Some(Permission {
            actions: patterns("actions")?,
            not_actions: patterns("not_actions")?,
            data_actions: patterns("data_actions")?,
            not_data_actions: patterns("not_data_actions")?,
            condition: definition
                .text(&format!("permissions.{index}.condition"))
                .map(Condition::new),
        })
    };
    let permissions: Option<Vec<_>> = (0..definition.count("permissions")).map(block).collect();
    let name = definition
        .text("name")
        .unwrap_or(&definition.address)
        .to_owned();
    match permissions {
        Some(permissions) if !definition.is_unknown("permissions") => {
            Fact::Present(Role { name, permissions })
        }
        _ => Fact::Unread(Unread::Unresolved(definition.unresolved("permissions"))),
    }
}

/// Takes from a resource what the check, or its advice, will want to know.
fn note(names: &PlannedIds<'_>, resource: &ResourceInstance, access: &mut Access) {
    let Access {
        answers,
        exported,
        planned,
        ..
    } = access;
    let mut principal = |id: Id, attribute: &str| {
        planned
            .principal_references
            .insert(id, format!("{}.{attribute}", resource.address));
    };
    let member = || {
        names.principal(&Reference {
            resource,
            attribute: String::new(),
        })
    };
    let mut join = |groups: Vec<SecurityPrincipal>, members: Candidates<SecurityPrincipal>| {
        if !members.is_certain {
            return;
        }
        for member in members.known {
            exported
                .groups
                .entry(member.id)
                .or_default()
                .extend(groups.iter().map(|group| group.id.clone()));
        }
    };
    match resource.kind.as_str() {
        DEFINITION => {
            answers.roles.insert(role_id(resource), role(resource));
        }
        kind if kind == SERVICE_PRINCIPAL || kind_of(resource) == Some(IDENTITY) => {
            if let Some(SecurityPrincipal { id, .. }) = member() {
                if !resource.is_data {
                    principal(id.clone(), object_id_path(resource));
                }
                planned.addresses.insert(resource.address.clone(), id);
            }
        }
        "azuread_group" => {
            for index in 0..resource.count("members").max(1) {
                join(
                    Vec::from_iter(member()),
                    names.principals(resource, &format!("members.{index}")),
                );
            }
        }
        "azuread_group_member" => {
            let groups = names.principals(resource, "group_object_id");
            join(
                if groups.is_certain {
                    groups.known
                } else {
                    Vec::new()
                },
                names.principals(resource, "member_object_id"),
            );
        }
        _ => {}
    }
    // What makes a resource names it better than what looks it up.
    if let Some(id) = names.id(resource)
        && !(resource.is_data && planned.scope_references.contains_key(&id))
        && (!resource.kind.starts_with("azapi_") || resource.kind == AZAPI)
        && !resource.kind.ends_with("_association")
    {
        // A key's `id` is its URL.
        let attribute = match resource.kind.as_str() {
            "azurerm_key_vault_key" => "resource_versionless_id",
            _ => "id",
        };
        let reference = format!("{}.{attribute}", resource.address);
        planned.scope_references.insert(id, reference);
    }
}
