//! Mistakes end with exit 2, the cause and the cure, before anything is called.

use serde_json::json;

use super::support::*;
use crate::support::Sandbox;

#[test]
fn malformed_flags() {
    let arm = FakeArm::serve(&Tenant::with_cluster(cluster()));
    let cases = [
        (
            "check aks-aci-connector --var cluster=shop".to_owned(),
            "is not an Azure scope",
        ),
        (
            format!("check aks-aci-connector --var cluster={VNET}"),
            "az aks show",
        ),
        (
            format!("{} --var subnet=pods", check_connector()),
            "/subscriptions/GUID",
        ),
        (
            format!("check aks --var acr=C:/Git{REGISTRY}"),
            "MSYS_NO_PATHCONV",
        ),
        (
            format!("{} --principal shop-identity", check_connector()),
            "az ad sp show",
        ),
        (
            format!("{} --subscription {STRANGER}", check_connector()),
            "given as",
        ),
        (
            "check tkg-azure --subscription production".to_owned(),
            "az account show",
        ),
        (
            format!("check tkg-azure --member-of {GROUP}"),
            "--member-of is for files",
        ),
        (
            format!(
                "check tkg-azure --subscription {SUBSCRIPTION_ID} --var resource-group=../other"
            ),
            "is not an Azure scope",
        ),
        ("can Microsoft.Network/*".to_owned(), "wildcard"),
        (
            format!("can {READ_SUBNET} s3:GetObject"),
            "is not an Azure operation",
        ),
        ("policy tkg-aws --format az".to_owned(), "Azure"),
        ("policy tkg-aws tkg-azure".to_owned(), "one cloud"),
    ];
    for (line, phrase) in cases {
        arm.run(&line).refuses(&[phrase]);
    }
    assert_eq!(arm.calls(""), [""; 0]);
    arm.run("check aks-aci-connector")
        .refuses(&["--var cluster=ID"]);
    arm.run("check aks --identity kubelet")
        .refuses(&["takes no part"]);
}

#[test]
fn malformed_files() {
    let row = assignment(DEPLOYER, OWNER, SUBSCRIPTION);
    let cases = [
        (
            json!([with(row.clone(), json!({"principalId": null}))]),
            "no `principalId`",
        ),
        (
            json!([with(row.clone(), json!({"scope": "subscription"}))]),
            "`scope`",
        ),
        (
            json!([with(row.clone(), json!({"condition": ["x"]}))]),
            "`condition`",
        ),
        (json!([row, {"name": "something else"}]), "is not a role"),
        (json!([{"roleName": "r"}]), "no `permissions`"),
        (
            json!({"Name": "r", "Actions": ["*"], "NotActions": [["*/write"]]}),
            "`notActions`",
        ),
        (
            json!([{"denyAssignmentName": "d", "scope": "/", "permissions": []}]),
            "no `principals`",
        ),
    ];
    for (file, phrase) in cases {
        Sandbox::new()
            .write("az.json", file)
            .run(&format!("{} --against az.json", can(READ_SUBNET, VNET)))
            .refuses(&["az.json:1", phrase]);
    }
}

#[test]
fn a_tkg_config_with_a_bad_id_is_not_quoted() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tkg.yaml",
        "INFRASTRUCTURE_PROVIDER: azure\nAZURE_CLIENT_ID: pasted-secret\n",
    );
    sandbox
        .run("policy -f tkg.yaml")
        .refuses(&["tkg.yaml:2", "AZURE_CLIENT_ID"])
        .never_says("pasted-secret");
}

#[test]
fn lint_finds_what_would_ask_the_wrong_question() {
    let need = json!({
        "reason": "r", "scope": "/subscriptions/${subscription}/resourceGroups", "context": {"RoleDefinitionId": "x"},
        "actions": ["Microsoft.Network/*", "Microsoft.Network/list", "Microsoft.ContainerRegistry/registries/repositories/content/read"],
    });
    let workload = json!({"schema": "iamready.workload/v1", "name": "own", "cloud": "azure", "identities": {"caller": {"needs": [need]}}});
    let run = Sandbox::new()
        .write("own.json", workload)
        .run("catalog lint own.json")
        .exits(1)
        .says("5 mistakes");
    run.says("wildcard")
        .says("not an Azure operation")
        .says("`data_actions`")
        .says("not an Azure scope")
        .says("not an attribute");
}
