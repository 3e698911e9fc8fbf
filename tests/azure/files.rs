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
    let (pages, last) = (Sandbox::new(), json!({"value": [row]}));
    pages
        .write("pages.json", format!("{first}\n{last}"))
        .run(&format!("{} --against pages.json", can(WRITE_SUBNET, VNET)))
        .exits(0);
    let with_rows = json!({"value": [assignment(STRANGER, READER, VNET)], "nextLink": "https://arm.example/more"});
    against(&[with_rows, last], &can(WRITE_SUBNET, VNET)).exits(0);
}

#[test]
fn another_listing_does_not_end_one_that_is_cut() {
    let tenant = Tenant::new()
        .assign(DEPLOYER, OWNER, VNET)
        .deny(STRANGER, VNET, json!({}))
        .lock("CanNotDelete", VNET);
    let cut = json!({"value": tenant.denies, "nextLink": "https://arm.example/more"});
    for next in [json!([]), json!(tenant.locks), json!(tenant.assignments)] {
        against(
            &[
                json!(tenant.assignments),
                cut.clone(),
                json!({"value": next}),
            ],
            &can(WRITE_SUBNET, VNET),
        )
        .refuses(&["azure/1.json", "one page"]);
    }
}

#[test]
fn powershell_the_portal_and_resource_graph_give_the_same_assignment() {
    let titles = "RoleAssignmentId,Scope,DisplayName,RoleDefinitionName,RoleDefinitionId,ObjectId,ObjectType,Condition";
    let cells = format!(
        "{VNET}/providers/Microsoft.Authorization/roleAssignments/a,{VNET},Ada,Contributor,{CONTRIBUTOR},{DEPLOYER},User,"
    );
    let object: Value = titles.split(',').zip(cells.split(',')).collect();
    let quoted = |row: &str| format!("\"{}\"", row.replace(',', "\";\""));
    let graph = |total| {
        json!({"count": 1, "data": [assignment(DEPLOYER, CONTRIBUTOR, VNET)], "skip_token": null, "total_records": total}).to_string()
    };
    let ask = |name: &str, text: &str, operation| {
        Sandbox::new()
            .write(&format!("azure/{name}"), text)
            .run(&format!("{} --against azure", can(operation, VNET)))
    };
    for (name, text) in [
        ("a.json", object.to_string()),
        ("a.json", graph(1)),
        (
            "a.csv",
            format!("Assignments\n\n{titles}\n  \n{cells}\n").replace("Ada", "\"Lovelace, Ada\""),
        ),
        (
            "a.csv",
            format!(
                "#TYPE PSRoleAssignment\r\n{}\r\n{}\r\n",
                quoted(titles),
                quoted(&cells)
            ),
        ),
    ] {
        ask(name, &text, WRITE_SUBNET).exits(0);
        ask(name, &text, ASSIGN_ROLE).exits(1);
    }
    ask("a.json", &graph(2), WRITE_SUBNET).refuses(&["more rows"]);
    ask("a.csv", &format!("{titles}\n{cells:.200}"), WRITE_SUBNET).refuses(&["a.csv:2"]);
}

#[test]
fn a_request_for_a_role_and_an_activation_that_is_over_grant_nothing() {
    let owner = |properties| {
        json!([
            assignment(STRANGER, READER, VNET),
            with(assignment(DEPLOYER, OWNER, VNET), properties)
        ])
    };
    for (properties, code) in [
        (
            json!({"endDateTime": "2099-01-01T00:00:00Z", "status": "Provisioned"}),
            0,
        ),
        (json!({"endDateTime": "2021-01-01T08:00:00.5Z"}), 1),
        (json!({"startDateTime": "2099-01-01T00:00:00Z"}), 1),
        (json!({"status": "Revoked"}), 1),
        (
            json!({"requestType": "SelfActivate", "status": "Provisioned"}),
            1,
        ),
    ] {
        against(&[owner(properties)], &can(WRITE_SUBNET, VNET)).exits(code);
    }
}

#[test]
fn can_knows_the_plane_or_says_that_it_does_not() {
    const UNSURE: &str = "Microsoft.AppConfiguration/configurationStores/keyValues/read";
    let tenant = Tenant::new().assign(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION);
    tenant.answers(
        "Microsoft.EventHub/namespaces/messages/receive/action",
        SUBSCRIPTION,
        "denied no-allow",
    );
    tenant.answers(
        "Microsoft.AppConfiguration/configurationStores/read",
        SUBSCRIPTION,
        "allowed",
    );
    tenant.answers(UNSURE, SUBSCRIPTION, "unknown unsupported");
    Tenant::new()
        .assign(DEPLOYER, NETWORK_CONTRIBUTOR, SUBSCRIPTION)
        .answers(UNSURE, SUBSCRIPTION, "denied no-allow");
    for (is_data, code) in [(true, 1), (false, 0)] {
        let listed = json!({"operations": [], "resourceTypes": [{"operations": [{"name": UNSURE, "isDataAction": is_data}]}]});
        let arm = FakeArm::faulty(&tenant, move |call| {
            call.contains("/providerOperations/microsoft.appconfiguration?")
                .then(|| wiremock::ResponseTemplate::new(200).set_body_json(&listed))
        });
        arm.run(&can(UNSURE, SUBSCRIPTION)).exits(code);
    }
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
