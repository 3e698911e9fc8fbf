//! The azurerm provider's resources in a Terraform plan or state.

mod cluster;
mod federation;
mod names;
mod vault_modes;

use std::collections::HashSet;

use serde_json::Value;

pub use self::federation::client_id as planned_client_id;
use self::names::{CLUSTER, PlannedIds, own_id};
use super::Importer;
use crate::azure::access::Access;
use crate::azure::cluster::{Cluster, Subnet};
use crate::azure::rbac::{
    Assignment, Condition, Holder, OperationPattern, Permission, Role, SecurityPrincipal,
};
use crate::azure::{Id, Scope, roles};
use crate::model::{Fact, Result, Unread};
use crate::terraform::{Found, Plan, Reference, ResourceInstance};

const ASSIGNMENT: &str = "azurerm_role_assignment";
const DEFINITION: &str = "azurerm_role_definition";

impl Importer {
    /// After the other files, since a plan has the last word. `subscription` is the one that the user names.
    pub fn add_plan(&mut self, plan: &Plan, subscription: Option<&Id>) -> Result<()> {
        if !plan.resources.iter().any(|resource| {
            resource.kind.starts_with("azurerm_")
                || resource.kind == federation::APPLICATION_CREDENTIAL
        }) {
            return Ok(());
        }
        let access = &mut self.access;
        let existing = || {
            plan.resources
                .iter()
                .filter(|resource| !resource.is_data)
                .find_map(|resource| Scope::new(resource.text("id")?).subscription())
        };
        let signed_in = || {
            plan.resources
                .iter()
                .filter(|resource| resource.kind == "azurerm_client_config")
                .find_map(|config| Id::guid(config.text("subscription_id")?))
        };
        let stated = plan
            .provider_setting("azurerm", "subscription_id")
            .and_then(Id::guid)
            .or_else(signed_in)
            .or_else(existing);
        let subscription = stated
            .or(subscription.or(access.only_subscription()).cloned())
            .unwrap_or_else(|| Id::new(&"0".repeat(32)));
        let unresolved = std::mem::take(&mut access.planned.unresolved_names);
        let names = PlannedIds::new(plan, subscription, unresolved);
        forget_former(plan, access);
        access
            .exported
            .subscriptions
            .insert(names.subscription.clone());
        let rows: Vec<Assignment> = plan
            .managed(&[ASSIGNMENT])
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
            .extend(groups.map(|row| (row.scope.clone(), names.subscription.clone())));
        for resource in &plan.resources {
            note(&names, resource, access);
        }
        for resource in plan.managed(&[CLUSTER]) {
            let mut cluster = cluster::cluster(&names, resource)?;
            note_registries(&mut cluster, &rows);
            access.planned.clusters.insert(cluster.id.clone());
            access
                .answers
                .clusters
                .insert(cluster.id.clone(), Fact::Present(cluster));
        }
        access
            .exported
            .assignments
            .get_or_insert_default()
            .extend(rows);
        federation::add(&names, &mut access.answers.directory);
        vault_modes::add(&names, &mut access.answers.vaults);
        access.planned.unresolved_names = names.unresolved.into_inner();
        Ok(())
    }
}

/// Takes the assignments that the plan deletes out of the other files.
fn forget_former(plan: &Plan, access: &mut Access) {
    let gone: HashSet<String> = plan
        .former
        .iter()
        .filter(|former| former.resource.kind == ASSIGNMENT)
        .filter_map(|former| Some(former.resource.text("name")?.to_ascii_lowercase()))
        .collect();
    let stays = |row: &Assignment| {
        let name = row.name.as_ref();
        name.is_none_or(|name| !gone.contains(&name.to_ascii_lowercase()))
    };
    for at in access.answers.scopes.values_mut() {
        for own in at.principals.values_mut() {
            if let Fact::Present(rows) = &mut own.assignments {
                rows.retain(stays);
            }
        }
    }
    if let Some(rows) = &mut access.exported.assignments {
        rows.retain(stays);
    }
}

/// One row for each principal and scope that it could turn out to have.
fn assignments(
    names: &PlannedIds<'_>,
    resource: &ResourceInstance,
    access: &mut Access,
) -> Vec<Assignment> {
    let (principals, mut scopes) = (
        names.principals(resource, "principal_id"),
        names.scopes(resource, "scope"),
    );
    let mut holders = Vec::from_iter(principals.known.into_iter().map(Holder::from));
    if principals.is_open {
        holders.push(Holder::Unresolved);
    }
    if scopes.is_open {
        scopes.known.push(Scope::root());
    }
    let open = [
        ("principal_id", !principals.is_certain),
        ("scope", !scopes.is_certain),
        ("condition", resource.is_unknown("condition")),
    ];
    let unresolved = open
        .into_iter()
        .find(|(_, is_open)| *is_open)
        .map(|(attribute, _)| resource.unresolved(attribute));
    let role = role_of(names, resource).unwrap_or_else(|| {
        let id = Id::new(&resource.address);
        access.answers.roles.insert(
            id.clone(),
            Fact::Unread(Unread::Unresolved(
                resource.unresolved("role_definition_id"),
            )),
        );
        id
    });
    let row = |holder: &Holder, scope: &Scope| Assignment {
        name: Some(resource.address.clone()),
        holder: holder.clone(),
        role: role.clone(),
        role_name: resource.text("role_definition_name").map(str::to_owned),
        scope: scope.clone(),
        condition: resource.text("condition").map(Condition::new),
        unresolved: unresolved.clone(),
    };
    holders
        .iter()
        .flat_map(|holder| scopes.known.iter().map(move |scope| row(holder, scope)))
        .collect()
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
    let by_id = assignment
        .text("role_definition_id")
        .and_then(|id| id.split('|').next())
        .map(Id::ending);
    by_id
        .or_else(|| assignment.text("role_definition_name").map(by_name))
        .or_else(|| {
            let definition =
                referred("role_definition_id").or_else(|| referred("role_definition_name"))?;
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
    let mut join = |groups: Vec<SecurityPrincipal>,
                    members: names::Candidates<SecurityPrincipal>| {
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
        CLUSTER if !resource.is_data => {
            for (_, attribute) in cluster::identities(resource) {
                principal(own_id(resource, attribute), attribute);
            }
        }
        "azurerm_subnet" => answers.subnets.extend(subnet(names, resource)),
        "azurerm_user_assigned_identity" | "azuread_service_principal" => {
            let attribute = if resource.kind.starts_with("azuread") {
                "object_id"
            } else {
                "principal_id"
            };
            if let Some(SecurityPrincipal { id, .. }) = member() {
                if !resource.is_data {
                    principal(id.clone(), attribute);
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
    planned.scope_references.extend(
        names
            .id(resource)
            .map(|id| (id, format!("{}.id", resource.address))),
    );
}

fn subnet(names: &PlannedIds<'_>, resource: &ResourceInstance) -> Option<(Scope, Subnet)> {
    if resource.is_data || resource.is_unknown("delegation") {
        return None;
    }
    let id = names.id(resource)?;
    let delegations = resource
        .value("delegation")
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let is_for_containers = |delegation: &Value| {
        delegation["service_delegation"][0]["name"] == "Microsoft.ContainerInstance/containerGroups"
    };
    let mut associations = names
        .plan
        .managed(&["azurerm_subnet_route_table_association"]);
    let association = associations
        .find(|association| names.used(association, "subnet_id", "subnet").as_ref() == Some(&id));
    let route_table = association
        .and_then(|association| names.used(association, "route_table_id", "route_table"));
    Some((
        id,
        Subnet {
            delegated_to_containers: delegations.iter().any(is_for_containers),
            route_table,
        },
    ))
}

/// AcrPull for any of a cluster's identities shows that its nodes are meant to pull from there.
fn note_registries(cluster: &mut Cluster, rows: &[Assignment]) {
    let is_for_cluster = |row: &&Assignment| {
        cluster
            .identities()
            .any(|(_, identity)| row.holder.id() == Some(&identity.object_id))
    };
    let pulls = rows.iter().filter(|row| {
        row.scope.is_a("registries")
            && roles::by_id(&row.role).is_some_and(|role| role.name == "AcrPull")
    });
    let registries: Vec<String> = pulls
        .filter(is_for_cluster)
        .map(|row| row.scope.to_string())
        .collect();
    if !registries.is_empty() {
        cluster.variables.insert("acr".to_owned(), registries);
    }
}
