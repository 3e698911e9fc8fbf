use serde_json::{Value, json};

use super::*;

/// A new resource. An attribute whose value is `=ADDRESS.ATTRIBUTE` refers to that.
struct Block(&'static str, Value);

fn plan(blocks: &[Block]) -> Value {
    let (mut changes, mut written) = (Vec::new(), Vec::new());
    for Block(address, attributes) in blocks {
        let mode = if address.starts_with("data.") {
            "data"
        } else {
            "managed"
        };
        let (kind, name) = address.trim_start_matches("data.").split_once('.').unwrap();
        let head = json!({ "address": address, "mode": mode, "type": kind, "name": name });
        let (mut change, mut block) = (head.clone(), head);
        let (mut after, mut unknown) = (json!({}), json!({ "id": attributes["id"].is_null() }));
        for (key, value) in attributes.as_object().unwrap() {
            match value.as_str().and_then(|it| it.strip_prefix('=')) {
                Some(other) => {
                    let whole = other.rsplit_once('.').unwrap().0;
                    unknown[key] = true.into();
                    block["expressions"][key] = json!({ "references": [other, whole] });
                }
                None if key == "depends_on" => block[key] = value.clone(),
                None => after[key] = value.clone(),
            }
        }
        let action = if mode == "data" { "read" } else { "create" };
        change["change"] = json!({ "actions": [action], "before": null, "after": after, "after_unknown": unknown });
        changes.push(change);
        written.push(block);
    }
    let subscription = json!({ "constant_value": SUBSCRIPTION.rsplit('/').next() });
    json!({ "format_version": "1.2", "resource_changes": changes, "configuration": {
        "provider_config": { "azurerm": { "name": "azurerm", "expressions": { "subscription_id": subscription } } },
        "root_module": { "resources": written },
    } })
}

fn network() -> Block {
    Block(
        "azurerm_virtual_network.main",
        json!({ "name": "v", "resource_group_name": "shop" }),
    )
}

fn assignment(role: &str, scope: &str, principal: &str) -> Block {
    let attributes =
        json!({ "role_definition_name": role, "scope": scope, "principal_id": principal });
    Block("azurerm_role_assignment.main", attributes)
}

fn assigning() -> Value {
    plan(&[
        network(),
        assignment(
            "Network Contributor",
            "=azurerm_virtual_network.main.id",
            OWNER,
        ),
    ])
}

#[test]
fn azure_policy_sees_a_plans_tags_and_location() {
    let assigned = |name: &str, definition: &str, parameters: Value| {
        let providers = "/providers/Microsoft.Authorization";
        json!({
            "id": format!("{SUBSCRIPTION}{providers}/policyAssignments/{name}"),
            "policyDefinitionId": format!("{providers}/policyDefinitions/{definition}"),
            "parameters": parameters,
        })
    };
    let rows = [
        holds(OWNER, SUBSCRIPTION),
        assigned(
            "owner",
            "871b6d14-10aa-478d-b590-94f262ecfa99",
            json!({ "tagName": { "value": "Owner" } }),
        ),
        assigned(
            "europe",
            "e56962a6-4747-49cd-b67b-bf8b01975c4c",
            json!({ "listOfAllowedLocations": { "value": ["westeurope"] } }),
        ),
    ];
    let run = |location: &str, tags: Value| {
        let network = json!({ "name": "v", "resource_group_name": "shop", "location": location, "tags": tags });
        let subnet =
            json!({ "name": "s", "resource_group_name": "shop", "virtual_network_name": "v" });
        let blocks = [
            Block(
                "azurerm_resource_group.main",
                json!({ "name": "shop", "location": "eastus" }),
            ),
            Block("azurerm_virtual_network.main", network),
            Block("azurerm_subnet.main", subnet),
        ];
        check(&plan(&blocks), &rows, "")
    };
    let gap = |verdict| {
        [format!(
            "deployer Microsoft.Network/virtualNetworks/write {verdict} azure-policy"
        )]
    };
    run("West Europe", json!({ "owner": "me" })).exits(0);
    assert_eq!(
        run("westeurope", Value::Null).says("`owner`").gaps(),
        gap("denied")
    );
    assert_eq!(
        run("eastus", json!({ "Owner": "me" }))
            .says("`europe`")
            .gaps(),
        gap("denied")
    );
    assert_eq!(
        run(
            "westeurope",
            json!("=azurerm_resource_group.main.managed_by")
        )
        .gaps(),
        gap("unknown")
    );
}

#[test]
fn a_contributor_may_not_assign_roles_and_an_owner_may() {
    let run = check(&assigning(), &[holds(CONTRIBUTOR, &group("shop"))], "").exits(1);
    assert_eq!(run.gaps(), [format!("deployer {ASSIGN} denied no-allow")]);
    let network = group("shop") + "/providers/Microsoft.Network/virtualNetworks/v";
    assert_eq!(scopes(&run, ASSIGN), [network]);
    // The network does not exist yet.
    run.says(&format!("Administrator' --scope {}\"", group("shop")));
    check(&assigning(), &[holds(OWNER, &group("shop"))], "").exits(0);
}

#[test]
fn a_constrained_administrator_is_judged_by_the_role_and_told_to_widen_the_condition() {
    let with = |role| {
        check(
            &assigning(),
            &[holds(CONTRIBUTOR, SUBSCRIPTION), may_assign_only(role)],
            "",
        )
    };
    with(NETWORK_CONTRIBUTOR).exits(0);
    let run = with(CONTRIBUTOR).exits(1);
    assert_eq!(run.gaps(), [format!("deployer {ASSIGN} denied condition")]);
    run.says("Widen the condition")
        .says(NETWORK_CONTRIBUTOR)
        .never_says("az role assignment create");
}

#[test]
fn a_grant_to_the_deployer_counts_for_what_waits_for_it() {
    let with = |principal: &str, waits_for: &[&str]| {
        let secret = json!({ "name": "s", "key_vault_id": "=azurerm_key_vault.main.id", "depends_on": waits_for });
        let blocks = [
            Block(
                "azurerm_key_vault.main",
                json!({ "name": "k", "resource_group_name": "shop", "rbac_authorization_enabled": true }),
            ),
            assignment(
                "Key Vault Administrator",
                "=azurerm_key_vault.main.id",
                principal,
            ),
            Block("azurerm_key_vault_secret.main", secret),
        ];
        check(&plan(&blocks), &[holds(OWNER, SUBSCRIPTION)], "")
    };
    with(DEPLOYER, &["azurerm_role_assignment.main"]).exits(0);
    with(DEPLOYER, &[])
        .exits(3)
        .says("waits for azurerm_role_assignment.main");
    with(CONTRIBUTOR, &["azurerm_role_assignment.main"])
        .exits(1)
        .says("setSecret");
}

#[test]
fn nobody_grants_itself_the_right_to_grant() {
    let own = plan(&[assignment("Owner", SUBSCRIPTION, DEPLOYER)]);
    check(&own, &[holds(CONTRIBUTOR, SUBSCRIPTION)], "").exits(1);
}

#[test]
fn a_subnet_that_is_written_whole_is_joined_to_its_route_table_again() {
    let subnet = group("shop") + "/providers/Microsoft.Network/virtualNetworks/v/subnets/s";
    let table = group("hub") + "/providers/Microsoft.Network/routeTables/t";
    let security = group("shop") + "/providers/Microsoft.Network/networkSecurityGroups/n";
    let association = || {
        let ids = json!({ "subnet_id": subnet, "network_security_group_id": security });
        Block(
            "azurerm_subnet_network_security_group_association.main",
            ids,
        )
    };
    let contributor = || holds(CONTRIBUTOR, &group("shop"));
    check(&plan(&[association()]), &[contributor()], "").exits(0);
    let shown = json!({ "id": subnet, "routeTable": { "id": table } });
    let read = Block(
        "data.azurerm_subnet.main",
        json!({ "id": subnet, "route_table_id": table }),
    );
    for run in [
        check(&plan(&[association()]), &[contributor(), shown], ""),
        check(&plan(&[association(), read]), &[contributor()], ""),
    ] {
        assert_eq!(
            run.gaps(),
            ["deployer Microsoft.Network/routeTables/join/action denied no-allow"]
        );
    }
}

#[test]
fn a_provider_has_to_be_registered_unless_the_deployer_will_register_it() {
    let provider = json!({
        "id": format!("{SUBSCRIPTION}/providers/Microsoft.Network"),
        "namespace": "Microsoft.Network",
        "registrationState": "NotRegistered",
    });
    let with =
        |plan: &Value, scope: &str| check(plan, &[holds(CONTRIBUTOR, scope), provider.clone()], "");
    let mut plan = plan(&[network()]);
    with(&plan, SUBSCRIPTION).exits(0);
    with(&plan, &group("shop"))
        .exits(1)
        .says("provider-not-registered");
    plan["configuration"]["provider_config"]["azurerm"]["expressions"]["resource_provider_registrations"] =
        json!({ "constant_value": "none" });
    with(&plan, SUBSCRIPTION).exits(1);
}

#[test]
fn an_open_name_is_unresolved_only_where_it_decides() {
    let attributes = json!({ "name": "v", "resource_group_name": "=random_pet.group.id" });
    let plan = plan(&[
        Block("random_pet.group", json!({})),
        Block("azurerm_virtual_network.main", attributes),
    ]);
    check(&plan, &[holds(CONTRIBUTOR, SUBSCRIPTION)], "").exits(0);
    check(&plan, &[holds(CONTRIBUTOR, &group("shop"))], "")
        .exits(3)
        .says("random_pet.group.id");
    let run = check(&plan, &[holds(RBAC_ADMINISTRATOR, &group("shop"))], "").exits(1);
    assert!(
        run.gaps().contains(
            &"deployer Microsoft.Network/virtualNetworks/write denied no-allow".to_owned()
        )
    );
    let lock = json!({ "id": group("shop") + "/providers/Microsoft.Authorization/locks/l", "level": "ReadOnly" });
    check(&plan, &[holds(CONTRIBUTOR, SUBSCRIPTION), lock], "").exits(3);
}

#[test]
fn azapi_is_read_as_resource_managers_own_types() {
    let table = group("hub") + "/providers/Microsoft.Network/routeTables/t";
    let subnet = json!({
        "type": "Microsoft.Network/virtualNetworks/subnets@2024-05-01",
        "name": "s",
        "parent_id": "=azurerm_virtual_network.main.id",
        "body": { "properties": { "routeTable": { "id": table } } },
    });
    let account = group("hub") + "/providers/Microsoft.Storage/storageAccounts/a";
    let keys = json!({ "type": "Microsoft.Storage/storageAccounts@2023-01-01", "resource_id": account, "action": "listKeys" });
    let blocks = [
        network(),
        Block("azapi_resource.subnet", subnet),
        Block("azapi_resource_action.keys", keys),
    ];
    let run = check(&plan(&blocks), &[holds(CONTRIBUTOR, &group("shop"))], "").exits(1);
    assert_eq!(
        run.gaps(),
        [
            "deployer Microsoft.Network/routeTables/join/action denied no-allow",
            "deployer Microsoft.Storage/storageAccounts/listKeys/action denied no-allow"
        ]
    );
    assert!(
        scopes(&run, "Microsoft.Network/virtualNetworks/subnets/write")[0]
            .ends_with("/v/subnets/s")
    );
}

#[test]
fn a_type_that_the_catalog_lacks_is_unknown() {
    for address in ["azurerm_made_up.main", "azuread_application.main"] {
        let plan = plan(&[Block(address, json!({}))]);
        let run = check(&plan, &[holds(OWNER, SUBSCRIPTION)], "").exits(3);
        assert_eq!(run.gaps(), ["deployer - unknown unsupported"]);
    }
}

#[test]
fn the_printed_role_is_enough_and_deletes_only_with_lifecycle() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", assigning());
    let role = sandbox
        .run("policy -f plan.json")
        .exits(0)
        .says(ASSIGN)
        .never_says("/delete");
    sandbox.write(
        "role.json",
        role.says("Microsoft.Network/register/action").stdout,
    );
    sandbox
        .run("check -f plan.json --against role.json")
        .exits(0);
    sandbox
        .run("check -f plan.json --against role.json --with lifecycle")
        .exits(1)
        .says("virtualNetworks/delete");
}

#[test]
fn a_role_file_that_the_plan_assigns_is_not_the_deployers() {
    let plan = plan(&[assignment("ours", SUBSCRIPTION, OWNER)]);
    Sandbox::new()
        .write("plan.json", plan)
        .write(
            "role.json",
            json!({ "Name": "ours", "Actions": ["*/read"] }),
        )
        .run("check -f plan.json --against role.json")
        .refuses(&["nothing says who that is"]);
}

#[test]
fn a_deployer_that_nobody_names_or_lists_is_never_ready() {
    let sandbox = Sandbox::new();
    sandbox
        .write("plan.json", assigning())
        .fixture("terraform/aci-connector.json");
    sandbox
        .run("check -f aci-connector.json")
        .says("Whoever applies aci-connector.json was not checked");
    sandbox
        .run("check -f plan.json")
        .refuses(&["whoever applies this"]);
    sandbox
        .run(&format!("check -f plan.json --principal {DEPLOYER}"))
        .refuses(&["az role assignment list"]);
}
