//! ExternalDNS, cert-manager, Velero and the Key Vault provider, from their charts and objects.

use serde_json::{Value, json};

use super::support::*;
use super::workload_identity::{
    APP, APP_CLIENT, account, finds, in_apps, offline, plan, planned_identity, trusting,
};

const GET_SECRET: &str = "Microsoft.KeyVault/vaults/secrets/getSecret/action";
const SECRETS_USER: &str = "4633458b-17de-408a-b874-0445c86b69e6";
const BLOB_CONTRIBUTOR: &str = "ba92f5b4-2d11-453d-a403-e96b0029c9fe";

pub fn release(chart: &str, namespace: &str, values: Value) -> String {
    let spec = json!({"chart": {"spec": {"chart": chart}}, "values": values});
    object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        (namespace, chart),
        spec,
    )
}

fn object(version: &str, kind: &str, (namespace, name): (&str, &str), spec: Value) -> String {
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}).to_string()
}

fn together(documents: &[&str]) -> String {
    format!("---\n{}", documents.join("\n---\n"))
}

fn annotated() -> Value {
    json!({"annotations": {"azure.workload.identity/client-id": APP_CLIENT}})
}

fn zone(name: &str) -> String {
    in_apps(&format!("Microsoft.Network/dnsZones/{name}"))
}

#[test]
fn external_dns_takes_its_zone_from_each_charts_values() {
    let config = json!({"subscriptionId": SUBSCRIPTION_ID, "resourceGroup": "apps"}).to_string();
    let tenant =
        trusting("dns:external-dns").assign(APP, NETWORK_CONTRIBUTOR, &zone("example.com"));
    for mut values in [
        json!({"provider": {"name": "azure"}, "secretConfiguration": {"data": {"azure.json": config}}}),
        json!({"provider": {"name": "azure"}, "extraArgs": ["--txt-owner-id=${CLUSTER}", "--azure-resource-group=apps"]}),
        json!({"provider": {"name": "azure"}, "extraArgs": {"azure-resource-group": "apps"}}),
        json!({"provider": "azure", "azure": {"resourceGroup": "apps"}}),
    ] {
        values["serviceAccount"] = annotated();
        values["domainFilters"] = json!(["example.com"]);
        let chart = release("external-dns", "dns", values.clone());
        finds(&tenant, &chart, &[], &["external-dns-azure"]);
        let elsewhere = release("external-dns", "kube-system", values.clone());
        assert_eq!(
            offline(&tenant, &elsewhere, "").gaps(),
            ["controller - denied trust"]
        );
        values["provider"] = "azure-private-dns".into();
        let private = offline(&tenant, &release("external-dns", "dns", values), "");
        private.exits(1).says("Private DNS Zone Contributor");
    }
}

#[test]
fn an_accounts_name_picks_the_workload_of_its_own_cloud() {
    let tenant =
        trusting("dns:external-dns").assign(APP, NETWORK_CONTRIBUTOR, &zone("example.com"));
    let own = account("dns", "external-dns", APP_CLIENT);
    offline(&tenant, &own, "")
        .exits(3)
        .says("zone-name")
        .never_says("route53");
    offline(
        &tenant,
        &own,
        &format!("--var zone={}", zone("example.com")),
    )
    .exits(0);
    offline(
        &tenant,
        &own,
        &format!("--var zone={}", zone("example.org")),
    )
    .exits(1);
}

fn issuer(solvers: &[(&str, Value)]) -> String {
    let solver = |(zone, sign_in): &(&str, Value)| {
        let mut own = json!({"subscriptionID": SUBSCRIPTION_ID, "resourceGroupName": "apps", "hostedZoneName": zone});
        own.as_object_mut()
            .unwrap()
            .extend(sign_in.as_object().unwrap().clone());
        json!({"dns01": {"azureDNS": own}})
    };
    let spec = json!({"acme": {"solvers": Vec::from_iter(solvers.iter().map(solver))}});
    object("cert-manager.io/v1", "ClusterIssuer", ("", "acme"), spec)
}

#[test]
fn cert_manager_signs_in_as_its_issuer_says_with_its_charts_account() {
    let chart = release(
        "cert-manager",
        "certs",
        json!({"podLabels": {"azure.workload.identity/use": "true"}}),
    );
    let by_token = json!({"managedIdentity": {"clientID": APP_CLIENT}});
    let own = issuer(&[("example.com", by_token)]);
    let granted =
        |account| trusting(account).assign(APP, NETWORK_CONTRIBUTOR, &zone("example.com"));
    let both = together(&[&chart, &own]);
    finds(&granted("certs:cert-manager"), &both, &[], &["trusts"]);
    finds(
        &granted("default:cert-manager"),
        &both,
        &["controller - denied trust"],
        &[],
    );
    offline(&granted("certs:cert-manager"), &own, "")
        .exits(3)
        .says("which service account");

    let by_secret = issuer(&[("example.com", json!({"clientID": APP_CLIENT}))]);
    finds(&granted("other:other"), &by_secret, &[], &[]);
}

#[test]
fn each_solver_is_checked_on_its_own_zone_alone() {
    let mut tenant = trusting("other:other").assign(APP, NETWORK_CONTRIBUTOR, &zone("example.com"));
    let second = "56565656-0000-4000-8000-000000000000";
    (tenant.resources)
        .push(json!({"id": STRANGER, "appId": second, "servicePrincipalType": "Application"}));
    let both = issuer(&[
        ("example.com", json!({"clientID": APP_CLIENT})),
        ("example.org", json!({"clientID": second})),
    ]);
    offline(&tenant, &both, "").exits(1);
    let tenant = tenant.assign(STRANGER, NETWORK_CONTRIBUTOR, &zone("example.org"));
    offline(&tenant, &both, "").exits(0);
}

#[test]
fn velero_needs_the_keys_or_the_data_and_snapshots_in_the_node_group() {
    let storage = in_apps("Microsoft.Storage/storageAccounts/backups");
    let chart = |use_aad: &str| {
        let config =
            json!({"resourceGroup": "apps", "storageAccount": "backups", "useAAD": use_aad});
        let configuration = json!({"backupStorageLocation": [{"provider": "azure", "bucket": "shop", "config": config}]});
        release(
            "velero",
            "velero",
            json!({"serviceAccount": {"server": annotated()}, "configuration": configuration}),
        )
    };
    let tenant = trusting("velero:velero-server").assign(APP, BLOB_CONTRIBUTOR, &storage);
    offline(&tenant, &chart("true"), "")
        .exits(0)
        .says("containers/shop");
    let gaps = offline(&tenant, &chart("false"), "").gaps();
    assert_eq!(
        gaps,
        ["controller Microsoft.Storage/storageAccounts/listkeys/action denied no-allow"]
    );

    let snapshots = object(
        "velero.io/v1",
        "VolumeSnapshotLocation",
        ("velero", "disks"),
        json!({"provider": "velero.io/azure"}),
    );
    let both = together(&[&chart("true"), &snapshots]);
    let run = offline(&tenant, &both, "").says("Microsoft.Compute/snapshots/write");
    assert_eq!(run.says(NODE_GROUP).gaps().len(), 7);
    offline(&tenant.assign(APP, CONTRIBUTOR, NODE_GROUP), &both, "").exits(0);
}

fn vault_id() -> String {
    in_apps("Microsoft.KeyVault/vaults/safe")
}

fn with_vault(mut tenant: Tenant, properties: Value) -> Tenant {
    tenant
        .resources
        .push(json!({"id": vault_id(), "name": "safe", "properties": properties}));
    let permissions = json!([{"dataActions": [GET_SECRET]}]);
    tenant.role(SECRETS_USER, "Key Vault Secrets User", permissions)
}

fn class(mut parameters: Value, kind: &str) -> String {
    parameters["keyvaultName"] = "safe".into();
    parameters["objects"] =
        format!("array:\n  - |\n    objectName: db\n    objectType: {kind}\n").into();
    let spec = json!({"provider": "azure", "parameters": parameters});
    object(
        "secrets-store.csi.x-k8s.io/v1",
        "SecretProviderClass",
        ("shop", "db"),
        spec,
    )
}

fn of_the_nodes(kind: &str) -> String {
    class(
        json!({"useVMManagedIdentity": "true", "userAssignedIdentityID": APP_CLIENT}),
        kind,
    )
}

#[test]
fn a_vault_that_goes_by_roles_takes_a_data_role_on_the_vault_or_the_secret() {
    let tenant = with_vault(
        trusting("other:other"),
        json!({"enableRbacAuthorization": true}),
    );
    let (class, gap) = (
        of_the_nodes("secret"),
        format!("pod {GET_SECRET} denied no-allow"),
    );
    let owner = tenant.clone().assign(APP, OWNER, SUBSCRIPTION);
    finds(&owner, &class, &[&gap], &["Key Vault Secrets User"]);
    for scope in [vault_id(), format!("{}/secrets/db", vault_id())] {
        finds(
            &tenant.clone().assign(APP, SECRETS_USER, &scope),
            &class,
            &[],
            &[],
        );
    }
    let run = offline(
        &tenant.assign(APP, SECRETS_USER, &vault_id()),
        &of_the_nodes("cert"),
        "",
    );
    run.exits(1).says("Key Vault Certificate User");
}

#[test]
fn a_vault_that_goes_by_access_policies_takes_no_role() {
    let with = |id: &str, verbs: Value| {
        let policies = json!([{"objectId": id, "permissions": {"secrets": verbs}}]);
        with_vault(
            trusting("other:other"),
            json!({"enableRbacAuthorization": false, "accessPolicies": policies}),
        )
        .assign(APP, SECRETS_USER, &vault_id())
    };
    let (class, gap) = (
        of_the_nodes("secret"),
        format!("pod {GET_SECRET} denied no-allow"),
    );
    finds(
        &with(APP, json!(["Get"])),
        &class,
        &[],
        &["access policy of safe"],
    );
    let command = format!(
        "az keyvault set-policy --name safe --object-id {APP} --secret-permissions get list"
    );
    finds(&with(APP, json!(["list"])), &class, &[&gap], &[&command]);
    finds(
        &with(KUBELET, json!(["all"])),
        &class,
        &[&gap],
        &["not by roles"],
    );
    let of_group = with(GROUP, json!(["all"]));
    offline(&of_group, &class, "").exits(3).says("--member-of");
    offline(&of_group, &class, &format!("--member-of {GROUP}")).exits(0);
}

#[test]
fn a_vault_whose_mode_is_not_shown_is_unknown_with_or_without_a_role() {
    let gap = format!("pod {GET_SECRET} unknown unreadable");
    for tenant in [
        trusting("other:other"),
        with_vault(trusting("other:other"), json!({})),
    ] {
        let granted = tenant.clone().assign(APP, OWNER, SUBSCRIPTION);
        for tenant in [tenant, granted] {
            finds(
                &tenant,
                &of_the_nodes("secret"),
                &[&gap],
                &["az keyvault show"],
            );
        }
    }
}

#[test]
fn a_class_with_a_client_id_signs_in_as_each_pod_that_mounts_it() {
    let tenant = with_vault(
        trusting("shop:web"),
        json!({"enableRbacAuthorization": true}),
    )
    .assign(APP, SECRETS_USER, &vault_id());
    let own = class(json!({"clientID": APP_CLIENT}), "secret");
    let mounted_by = |account: &str| {
        let volume = json!({"csi": {"volumeAttributes": {"secretProviderClass": "db"}}});
        let spec = json!({"serviceAccountName": account, "volumes": [volume]});
        together(&[&own, &object("v1", "Pod", ("shop", "pod"), spec)])
    };
    finds(&tenant, &mounted_by("web"), &[], &["trusts"]);
    finds(&tenant, &mounted_by("api"), &["pod - denied trust"], &[]);
    offline(&tenant, &own, "")
        .exits(3)
        .says("--var service-account");
    offline(&tenant, &class(json!({}), "secret"), "")
        .exits(3)
        .says("a Secret");
}

#[test]
fn a_plan_gives_a_vaults_mode_and_policies() {
    let check = |goes_by_roles: bool, verb: &str| {
        let vault = json!({"name": "safe", "resource_group_name": "apps", "rbac_authorization_enabled": goes_by_roles});
        let sandbox = plan(&[
            planned_identity(),
            ("azurerm_key_vault.safe", vault, json!({})),
            (
                "azurerm_key_vault_access_policy.app",
                json!({"secret_permissions": [verb]}),
                json!({"key_vault_id": "azurerm_key_vault.safe.id", "object_id": "azurerm_user_assigned_identity.app.principal_id"}),
            ),
        ]);
        sandbox.write("class.yaml", of_the_nodes("secret"));
        sandbox.report("check -f class.yaml --against plan.json --principal azurerm_user_assigned_identity.app")
    };
    check(false, "Get").exits(0);
    check(false, "List")
        .exits(1)
        .says("an access policy on safe with secrets/get");
    check(true, "Get").exits(1).says("Key Vault Secrets User");
}
