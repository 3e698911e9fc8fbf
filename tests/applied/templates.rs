use serde_json::{Value, json};

use super::*;
use crate::support::repository;

const WRITE_ZONE: &str = "Microsoft.Network/dnsZones/write";

fn compiled() -> Value {
    serde_json::from_slice(&std::fs::read(repository("fixtures/azure/template/main.json")).unwrap())
        .unwrap()
}

fn zone(name: &str) -> Value {
    json!({ "type": "Microsoft.Network/dnsZones", "name": name })
}

fn as_owner(template: &Value, flags: &str) -> Run {
    check(
        template,
        &[holds(OWNER, SUBSCRIPTION)],
        &format!("--var resource-group=shop {flags}"),
    )
}

/// The names of the zones that it writes.
fn zones(run: &Run) -> Vec<String> {
    let name = |id: &String| id.rsplit('/').next().unwrap().to_owned();
    scopes(run, WRITE_ZONE).iter().map(name).collect()
}

#[test]
fn a_module_is_deployed_in_its_own_scope_and_its_grant_reaches_the_cluster() {
    let run = as_owner(&compiled(), "--var name=aks").exits(0);
    let subnet =
        group("network") + "/providers/Microsoft.Network/virtualNetworks/spoke/subnets/aks";
    assert_eq!(
        scopes(
            &run,
            "Microsoft.Network/virtualNetworks/subnets/join/action"
        ),
        [&*subnet]
    );
    assert_eq!(scopes(&run, ASSIGN), [subnet]);
    assert!(run.findings().iter().any(|it| it["identity"] == "cluster"));

    let flags = "--var resource-group=shop --var name=aks";
    let run = check(&compiled(), &[holds(OWNER, &group("shop"))], flags).exits(1);
    assert!(
        run.gaps()
            .contains(&"deployer Microsoft.Resources/deployments/write denied no-allow".to_owned())
    );
}

#[test]
fn a_cluster_whose_role_is_the_wrong_one_is_denied_without_any_other_file() {
    let acr_pull = "7f951dda-4ed3-4680-a7ca-43fe172d538d";
    let sandbox = Sandbox::new();
    sandbox.write("right.json", compiled());
    sandbox.write(
        "wrong.json",
        compiled()
            .to_string()
            .replace(NETWORK_CONTRIBUTOR, acr_pull),
    );
    sandbox
        .run("check -f right.json")
        .exits(0)
        .says("Whoever applies right.json was not checked");
    let run = sandbox.report("check -f wrong.json").exits(1);
    assert!(run.gaps().contains(
        &"cluster Microsoft.Network/virtualNetworks/subnets/join/action denied no-allow".to_owned()
    ));
}

#[test]
fn an_identity_that_the_template_does_not_make_may_hold_roles_already() {
    let identity = group("ids") + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/aks";
    let subnet = group("net") + "/providers/Microsoft.Network/virtualNetworks/v/subnets/s";
    let cluster = template(json!([{
        "type": "Microsoft.ContainerService/managedClusters",
        "name": "aks",
        "identity": { "type": "UserAssigned", "userAssignedIdentities": { identity: {} } },
        "properties": { "agentPoolProfiles": [{ "VNETSUBNETID": subnet }] },
    }]));
    let run = as_owner(&cluster, "").exits(3).says("add --live");
    assert_eq!(
        scopes(
            &run,
            "Microsoft.Network/virtualNetworks/subnets/join/action"
        ),
        [subnet]
    );
}

#[test]
fn a_role_that_aks_checks_first_cannot_wait_for_the_cluster() {
    let subnet = group("net") + "/providers/Microsoft.Network/virtualNetworks/v/subnets/s";
    let cluster = json!({
        "type": "Microsoft.ContainerService/managedClusters",
        "name": "aks",
        "identity": { "type": "SystemAssigned" },
        "properties": { "apiServerAccessProfile": { "enableVnetIntegration": true, "subnetId": subnet } },
    });
    let principal = "[reference('aks', '2024-02-01', 'Full').identity.principalId]";
    let grant = json!({
        "type": "Microsoft.Authorization/roleAssignments", "name": "r", "scope": subnet,
        "properties": { "principalId": principal, "roleDefinitionId": NETWORK_CONTRIBUTOR },
    });
    let gaps = as_owner(&template(json!([grant, cluster])), "")
        .exits(1)
        .gaps();
    assert!(
        gaps.iter().all(|gap| gap.ends_with("denied order")),
        "{gaps:?}"
    );
}

#[test]
fn functions_give_the_names_that_resource_manager_would() {
    for (expression, name) in [
        ("concat('a', 1, toUpper('b'))", "a1B"),
        ("format('{1}-{0}', 'a', add(mul(2, 3), mod(7, 4)))", "9-a"),
        (
            "last(split(resourceId('g', 'A.B/c/d', 'e', 'f'), '/'))",
            "f",
        ),
        ("take(replace(trim(' a-b-c '), '-', ''), 2)", "ab"),
        ("substring(padLeft(7, 3, '0'), 1, 2)", "07"),
        (
            "if(and(not(empty('a')), contains(createArray(1, 2), 2)), 'y', variables('absent'))",
            "y",
        ),
        (
            "coalesce(tryGet(json('{\"a\": 1}'), 'b'), union(createObject('c', 'x'), createObject('c', 'z')).C)",
            "z",
        ),
        (
            "join(map(filter(range(1, 4), lambda('n', greater(lambdaVariables('n'), 2))), lambda('n', string(lambdaVariables('n')))), '.')",
            "3.4",
        ),
        (
            "string(reduce(range(1, 3), 0, lambda('a', 'b', add(lambdaVariables('a'), lambdaVariables('b')))))",
            "6",
        ),
        ("first(items(createObject('b', 1, 'a', 2))).key", "a"),
        ("environment().suffixes.storage", "core.windows.net"),
        ("uniqueString(resourceGroup().id)", "ilomqgfakqdhs"),
    ] {
        let run = as_owner(&template(json!([zone(&format!("[{expression}]"))])), "");
        assert_eq!(zones(&run), [name], "{expression}");
    }
}

#[test]
fn loops_conditions_children_and_own_functions() {
    let mut looped = zone("[my.name(variables('names')[copyIndex()])]");
    looped["copy"] = json!({ "name": "zones", "count": "[length(variables('names'))]" });
    looped["condition"] = "[not(equals(copyIndex('zones', 1), 2))]".into();
    let mut parent = zone("parent");
    parent["condition"] = false.into();
    parent["resources"] = json!([{ "type": "A", "name": "www" }]);
    let mut template = template(json!([looped, parent]));
    template["variables"] = json!({ "copy": [{ "name": "names", "count": 3, "input": "[string(copyIndex('names'))]" }] });
    template["functions"] = json!([{ "namespace": "my", "members": { "name": {
        "parameters": [{ "name": "end" }], "output": { "value": "[concat('z', parameters('end'))]" },
    } } }]);
    let run = as_owner(&template, "").exits(0);
    assert_eq!(zones(&run), ["z0", "z2"]);
    assert!(scopes(&run, "Microsoft.Network/dnsZones/A/write")[0].ends_with("/parent/A/www"));
}

#[test]
fn symbolic_names_existing_resources_and_list_calls() {
    let mut template = template(json!({
        "account": { "existing": true, "type": "Microsoft.Storage/storageAccounts", "name": "logs", "resourceGroup": "hub" },
        "zone": { "type": "Microsoft.Network/dnsZones", "name": "z", "tags": { "key": "[listKeys('account', '2023-01-01').keys[0].value]" } },
    }));
    template["languageVersion"] = "2.0".into();
    let run = check(
        &template,
        &[holds(OWNER, &group("shop"))],
        "--var resource-group=shop",
    )
    .exits(1);
    assert_eq!(
        run.gaps(),
        [
            "deployer Microsoft.Storage/storageAccounts/listKeys/action denied no-allow",
            "deployer Microsoft.Storage/storageAccounts/read denied no-allow"
        ]
    );
}

#[test]
fn a_subscriptions_template_makes_a_group_and_deploys_into_it() {
    let nested = json!({
        "type": "Microsoft.Resources/deployments", "name": "inner", "resourceGroup": "[variables('group')]",
        "properties": { "template": template(json!([zone("[variables('group')]")])) },
    });
    let mut template =
        template(json!([{ "type": "Microsoft.Resources/resourceGroups", "name": "new" }, nested]));
    template["$schema"] = "https://schema.management.azure.com/schemas/2018-05-01/subscriptionDeploymentTemplate.json#".into();
    template["variables"] = json!({ "group": "new" });
    let run = check(&template, &[holds(CONTRIBUTOR, SUBSCRIPTION)], "").exits(0);
    assert_eq!(
        scopes(
            &run,
            "Microsoft.Resources/subscriptions/resourceGroups/write"
        ),
        [group("new")]
    );
    assert_eq!(
        scopes(&run, WRITE_ZONE),
        [group("new") + "/providers/Microsoft.Network/dnsZones/new"]
    );
}

#[test]
fn a_grant_to_the_deployer_counts_for_what_depends_on_its_module() {
    let grant = json!({
        "type": "Microsoft.Authorization/roleAssignments", "name": "[guid('own')]",
        "properties": { "principalId": "[deployer().objectId]", "roleDefinitionId": CONTRIBUTOR },
    });
    let module = json!({ "type": "Microsoft.Resources/deployments", "name": "grant", "properties": { "template": template(json!([grant])) } });
    let with = |depends_on: &[&str]| {
        let mut zone = zone("z");
        zone["dependsOn"] = json!(depends_on);
        let rows = [
            holds(RBAC_ADMINISTRATOR, SUBSCRIPTION),
            holds(NETWORK_CONTRIBUTOR, &group("other")),
            holds("e40ec5ca-96e0-45a2-b4ff-59039f2c2b59", SUBSCRIPTION),
        ];
        check(
            &template(json!([zone, module])),
            &rows,
            "--var resource-group=shop",
        )
    };
    with(&["grant"]).exits(0);
    assert_eq!(
        with(&[]).gaps(),
        [format!("deployer {WRITE_ZONE} unknown unresolved")]
    );
}

#[test]
fn flags_beat_parameter_files_and_a_secrets_vault_is_used() {
    let vault = group("hub") + "/providers/Microsoft.KeyVault/vaults/k";
    let mut template = template(json!([
        zone("[parameters('a')]"),
        zone("[parameters('b')]")
    ]));
    template["parameters"] = json!({ "a": { "type": "string" }, "b": { "type": "string" }, "key": { "type": "securestring" } });
    let parameters = json!({
        "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#",
        "parameters": { "a": { "value": "file" }, "b": { "value": "lost" }, "key": { "reference": { "keyVault": { "id": vault } } } },
    });
    let commented = format!(
        "// zones\n{}",
        template
            .to_string()
            .replace("\"resources\"", "/* all */ \"resources\"")
            .replace("('a')", "(\n'a')")
    );
    let run = Sandbox::new()
        .write("main.json", commented)
        .write("prod.json", parameters)
        .write("rows.json", json!([holds(OWNER, SUBSCRIPTION)]))
        .report(&format!("check -f main.json -f prod.json --var b=flag --against rows.json --principal {DEPLOYER}"));
    assert_eq!(zones(&run), ["file", "flag"]);
    assert_eq!(
        scopes(&run, "Microsoft.KeyVault/vaults/deploy/action"),
        [vault]
    );
}

#[test]
fn a_type_with_no_entry_may_need_to_join_the_subnet_that_it_names() {
    let subnet = format!(
        "{}/providers/Microsoft.Network/virtualNetworks/v/subnets/s",
        super::group("hub")
    );
    let site = json!({ "type": "Microsoft.Sql/managedInstances", "apiVersion": "2023-01-01", "name": "db", "properties": { "subnetId": subnet } });
    let own = [super::holds(super::OWNER, &super::group("rg"))];
    let run = super::check(
        &super::template(json!([site])),
        &own,
        "--var resource-group=rg",
    );
    assert_eq!(
        run.gaps(),
        ["deployer Microsoft.Network/virtualNetworks/subnets/join/action unknown may-be-needed"]
    );
}

#[test]
fn a_secure_part_of_a_defined_type_is_never_shown() {
    let lock = json!({ "type": "Microsoft.Authorization/locks", "apiVersion": "2020-05-01", "name": "[parameters('o').word]" });
    let mut file = super::template(json!([lock]));
    file["definitions"] = json!({ "c": { "type": "object", "properties": { "word": { "type": "securestring" }, "next": { "$ref": "#/definitions/c" } } } });
    file["parameters"] =
        json!({ "o": { "$ref": "#/definitions/c", "defaultValue": { "word": "hunter2" } } });
    let rows = [super::holds(super::CONTRIBUTOR, super::SUBSCRIPTION)];
    for flags in ["", r#"--var o={"word":"hunter2"}"#] {
        let run = super::check(&file, &rows, &format!("--var resource-group=rg {flags}"));
        run.exits(1).never_says("hunter2");
    }
}
