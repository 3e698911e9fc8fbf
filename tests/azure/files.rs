//! The shapes that `--against` takes, and what files cannot prove.

use serde_json::{Value, json};

use super::support::*;
use crate::support::{Run, Sandbox};

const ELSEWHERE: &str = "/subscriptions/33333333-3333-3333-3333-333333333333";

fn against(files: &[Value], line: &str) -> Run {
    let sandbox = Sandbox::new();
    files
        .iter()
        .enumerate()
        .for_each(|(index, file)| _ = sandbox.write(&format!("azure/{index}.json"), file));
    sandbox.report(&format!("{line} --against azure"))
}

#[test]
fn reads_rest_pages_and_single_objects_with_built_in_roles() {
    let row = assignment(DEPLOYER, NETWORK_CONTRIBUTOR, VNET);
    for file in [json!({"value": [row], "nextLink": null}), row.clone()] {
        against(&[file], &can(WRITE_SUBNET, VNET))
            .exits(0)
            .says("as this release");
    }
    let first = json!({"value": [], "nextLink": "https://arm.example/more"});
    against(std::slice::from_ref(&first), &can(WRITE_SUBNET, VNET)).refuses(&["one page"]);
    against(&[first, json!({"value": [row]})], &can(WRITE_SUBNET, VNET)).exits(0);
}

#[test]
fn a_custom_role_alone_is_the_identitys_grant_in_any_shape() {
    let shapes = [
        json!({"Name": "r", "Actions": ["*/read"], "AssignableScopes": ["/subscriptions/<id>"]}),
        json!({"name": "r", "actions": ["*/read"], "assignableScopes": [NETWORK_GROUP]}),
        json!({"Name": "r", "Id": CUSTOM, "IsCustom": true, "Actions": ["*"], "NotActions": ["*/write"]}),
        json!({"properties": {"roleName": "r", "assignableScopes": [MANAGEMENT_GROUP], "permissions": [{"actions": ["*/read"]}]}}),
    ];
    for shape in shapes {
        against(
            std::slice::from_ref(&shape),
            &format!("can {READ_SUBNET} --resource {VNET}"),
        )
        .exits(0);
        against(&[shape], &format!("can {WRITE_SUBNET} --resource {VNET}")).exits(1);
    }
    let unassignable = json!({"Name": "r", "Actions": ["*"], "AssignableScopes": [ELSEWHERE]});
    against(
        &[unassignable],
        &format!("can {READ_SUBNET} --resource {VNET}"),
    )
    .exits(1)
    .says("AssignableScopes");
}

#[test]
fn beside_assignments_a_role_is_only_a_definition() {
    let role = json!({"Name": "Deployer", "Actions": ["*"], "AssignableScopes": [SUBSCRIPTION]});
    let named = with(
        assignment(DEPLOYER, CUSTOM, VNET),
        json!({"roleDefinitionName": "Deployer"}),
    );
    against(&[role.clone(), named], &can(WRITE_SUBNET, VNET)).exits(0);
    against(
        &[role, assignment(DEPLOYER, READER, VNET)],
        &can(WRITE_SUBNET, VNET),
    )
    .exits(1);
    against(&[Tenant::new().roles.into()], &can(WRITE_SUBNET, VNET))
        .refuses(&["no file says who holds them"]);
}

#[test]
fn a_management_group_counts_only_in_a_file_of_one_subscription() {
    let (above, other) = (
        assignment(DEPLOYER, OWNER, MANAGEMENT_GROUP),
        assignment(STRANGER, READER, ELSEWHERE),
    );
    against(&[json!([above, other])], &can(WRITE_SUBNET, VNET))
        .exits(3)
        .says("management group platform");
    against(&[json!([above]), json!([other])], &can(WRITE_SUBNET, VNET)).exits(0);
    against(
        &[json!([above]), json!([other])],
        &can(WRITE_SUBNET, ELSEWHERE),
    )
    .exits(3);
}

#[test]
fn files_say_nothing_of_another_subscription_or_of_what_they_do_not_list() {
    against(
        &[assignment(DEPLOYER, OWNER, SUBSCRIPTION)],
        &can(READ_SUBNET, ELSEWHERE),
    )
    .refuses(&["another subscription"]);
    against(&[cluster()], "check aks-aci-connector").refuses(&["az role assignment list"]);
    against(&[json!([])], &check_connector()).refuses(&["az aks show"]);
    against(&[json!([])], &can(READ_SUBNET, VNET))
        .exits(1)
        .says("may be a client id");
}

#[test]
fn a_group_may_be_named_as_az_printed_it() {
    let row = with(
        assignment(GROUP, OWNER, SUBSCRIPTION),
        json!({"principalName": "platform-team"}),
    );
    against(
        &[row],
        &format!("{} --member-of platform-team", can(WRITE_SUBNET, VNET)),
    )
    .exits(0);
}

#[test]
fn a_built_in_role_saved_without_its_condition_is_not_taken_as_unlimited() {
    let key_vault_data_access_administrator = "8b54135c-b56d-4d72-a534-26097cfdc8d8";
    let tenant = Tenant::new().role(
        key_vault_data_access_administrator,
        "Limited",
        json!([{"actions": [ASSIGN_ROLE, READ_SUBNET]}]),
    );
    let tenant = tenant.assign(DEPLOYER, key_vault_data_access_administrator, SUBSCRIPTION);
    tenant
        .offline(&can(ASSIGN_ROLE, VNET))
        .exits(3)
        .says("2022-05-01-preview");
    tenant.offline(&can(READ_SUBNET, VNET)).exits(0);
}
