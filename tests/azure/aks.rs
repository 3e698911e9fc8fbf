//! `aks`: what is discovered from a cluster, and what can be said before there is one.

use serde_json::json;

use super::support::*;

fn check_aks() -> String {
    format!("check aks --var cluster={CLUSTER} --principal {DEPLOYER}")
}

fn stock(cluster: serde_json::Value) -> Tenant {
    Tenant::with_cluster(cluster)
        .assign(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION)
        .assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, NODE_SUBNET)
}

fn in_network_group(path: &str) -> String {
    format!("{NETWORK_GROUP}/providers/{path}")
}

#[test]
fn a_cluster_set_up_as_documented_passes() {
    stock(cluster()).finds(&check_aks(), &[], &[CONTROL_PLANE, NODE_SUBNET]);
}

#[test]
fn a_contributor_is_ready_to_create_a_plain_cluster() {
    let tenant = Tenant::new().assign(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION);
    FakeArm::serve(&tenant)
        .run("check aks")
        .exits(0)
        .says("cluster (will be created)");
    tenant
        .live(&check_aks())
        .exits(0)
        .says("the cluster does not exist yet");
    let run = tenant
        .live(&format!("check aks --var node-subnet={NODE_SUBNET}"))
        .exits(3);
    run.says(&format!(
        "OBJECT_ID --role 'Network Contributor' --scope {NODE_SUBNET}"
    ));
}

#[test]
fn images_are_pulled_by_the_kubelet_not_the_control_plane() {
    let tenant = stock(cluster()).assign(CONTROL_PLANE, READER, REGISTRY);
    let line = format!("{} --var acr={REGISTRY}", check_aks());
    let gap = "kubelet Microsoft.ContainerRegistry/registries/pull/read denied no-allow";
    tenant.finds(
        &line,
        &[gap],
        &[
            "control plane identity) instead",
            &format!("--role AcrPull --scope {REGISTRY}"),
        ],
    );
    let tenant = tenant.assign(KUBELET, READER, REGISTRY);
    tenant.finds(&line, &[], &[]);
    tenant
        .live(&format!("{line} --with acr-abac"))
        .exits(1)
        .says("--role 'Container Registry Repository Reader'");
}

#[test]
fn discovers_what_the_cluster_uses_outside_its_node_resource_group() {
    let mut cluster = cluster();
    let own = |kind: &str| in_network_group(&format!("Microsoft.{kind}/own"));
    cluster["identity"] = json!({"userAssignedIdentities": {own("ManagedIdentity/userAssignedIdentities"): {"principalId": CONTROL_PLANE}}});
    cluster["diskEncryptionSetId"] = own("Compute/diskEncryptionSets").into();
    cluster["apiServerAccessProfile"] = json!({"privateDnsZone": own("Network/privateDnsZones")});
    cluster["networkProfile"] = json!({"networkPlugin": "kubenet", "loadBalancerProfile": {"outboundIPs": {"publicIPs": [{"id": own("Network/publicIPAddresses")}]}}});
    cluster["addonProfiles"] = json!({
        "omsagent": {"enabled": true, "config": {"logAnalyticsWorkspaceResourceID": own("OperationalInsights/workspaces")}},
        "ingressapplicationgateway": {"enabled": true, "identity": {"objectId": STRANGER},
            "config": {"effectiveApplicationGatewayId": own("Network/applicationGateways"), "subnetId": POD_SUBNET}},
    });
    let mut tenant = stock(cluster);
    tenant.resources.push(json!({"id": NODE_SUBNET, "properties": {"routeTable": {"id": own("Network/routeTables")}}}));
    for run in [tenant.live(&check_aks()), tenant.offline(&check_aks())] {
        let run = run.exits(1);
        let has = |identity: &str, operation: &str, scope: &str, verdict: &str| {
            let fits = |finding: &serde_json::Value| {
                finding["identity"] == identity
                    && finding["action"].as_str().unwrap().ends_with(operation)
                    && finding["resource"] == scope
                    && finding["verdict"] == verdict
            };
            assert!(
                run.findings().iter().any(fits),
                "{identity} {operation} {scope}"
            );
        };
        has(
            "deployer",
            "assign/action",
            &own("ManagedIdentity/userAssignedIdentities"),
            "allowed",
        );
        has(
            "deployer",
            "sharedKeys/read",
            &own("OperationalInsights/workspaces"),
            "allowed",
        );
        has("deployer", "solutions/write", NETWORK_GROUP, "allowed");
        has(
            "cluster",
            "diskEncryptionSets/read",
            &own("Compute/diskEncryptionSets"),
            "denied",
        );
        has(
            "cluster",
            "A/write",
            &own("Network/privateDnsZones"),
            "denied",
        );
        has("cluster", "virtualNetworks/join/action", VNET, "denied");
        has(
            "cluster",
            "publicIPAddresses/join/action",
            &own("Network/publicIPAddresses"),
            "denied",
        );
        has(
            "cluster",
            "routes/write",
            &own("Network/routeTables"),
            "denied",
        );
        has(
            "ingress",
            "applicationGateways/write",
            &own("Network/applicationGateways"),
            "denied",
        );
        has("ingress", "subnets/write", POD_SUBNET, "denied");
    }
    tenant
        .live(&format!("{} --without private-dns-zone", check_aks()))
        .never_says("privateDnsZones");
    tenant
        .live(&format!(
            "check aks --var cluster={CLUSTER} --identity ingress"
        ))
        .exits(1)
        .says(STRANGER);
}

#[test]
fn a_scope_that_nobody_gave_is_unknown_and_names_the_variable() {
    let gap = "kubelet Microsoft.ContainerRegistry/registries/pull/read unknown unbound";
    stock(cluster()).finds(
        &format!("{} --with acr", check_aks()),
        &[gap],
        &["--var acr="],
    );
}

#[test]
fn a_group_is_only_the_named_identitys() {
    let tenant = stock(cluster()).assign(GROUP, READER, REGISTRY);
    let line = format!("{} --var acr={REGISTRY} --member-of", check_aks());
    tenant
        .offline(&format!("{line} {GROUP}"))
        .exits(3)
        .says("--member-of kubelet=");
    tenant.offline(&format!("{line} kubelet={GROUP}")).exits(0);
    tenant
        .offline(&format!("{line} kublet={GROUP}"))
        .refuses(&["did you mean `kubelet`"]);
}

/// Each identity and scope with a gap, as "IDENTITY NAME".
fn places(run: &crate::support::Run) -> Vec<String> {
    let findings = run.findings();
    let gaps = findings.iter().filter(|it| it["verdict"] != "allowed");
    let place = |gap: &serde_json::Value| {
        let name = gap["resource"].as_str().unwrap().rsplit('/').next();
        format!("{} {}", gap["identity"].as_str().unwrap(), name.unwrap())
    };
    Vec::from_iter(std::collections::BTreeSet::from_iter(gaps.map(place)))
}

#[test]
fn the_api_servers_subnet_the_etcd_key_and_the_routing_zones_each_need_a_role() {
    let mut cluster = cluster();
    let vault = in_network_group("Microsoft.KeyVault/vaults/etcd");
    let zones = ["dnsZones/public", "privateDnsZones/private"]
        .map(|zone| in_network_group(&format!("Microsoft.Network/{zone}")));
    cluster["apiServerAccessProfile"] =
        json!({"enableVnetIntegration": true, "subnetId": format!("{VNET}/subnets/api")});
    cluster["securityProfile"] = json!({"azureKeyVaultKms": {"enabled": true, "keyId": "https://etcd.vault.azure.net/keys/first/1",
        "keyVaultNetworkAccess": "Private", "keyVaultResourceId": vault}});
    cluster["ingressProfile"] = json!({"webAppRouting": {"enabled": true, "dnsZoneResourceIds": zones, "identity": {"objectId": STRANGER}}});
    let tenant = with_vault(
        stock(cluster),
        "etcd",
        json!({"enableRbacAuthorization": true}),
    );
    for run in [tenant.live(&check_aks()), tenant.offline(&check_aks())] {
        let run = run.exits(1).says("bites at creation").says("bites later");
        assert_eq!(
            places(&run),
            [
                "cluster api",
                "cluster etcd",
                "cluster first",
                "routing private",
                "routing public"
            ]
        );
    }
    let keys = json!([{"actions": ["*"], "dataActions": ["Microsoft.KeyVault/vaults/keys/*"]}]);
    tenant
        .role(CUSTOM, "Keys", keys)
        .assign(CONTROL_PLANE, CUSTOM, NETWORK_GROUP)
        .assign(STRANGER, NETWORK_CONTRIBUTOR, NETWORK_GROUP)
        .finds(&check_aks(), &[], &[]);
}

fn with_vault(mut tenant: Tenant, name: &str, properties: serde_json::Value) -> Tenant {
    let id = in_network_group(&format!("Microsoft.KeyVault/vaults/{name}"));
    tenant
        .resources
        .push(json!({"id": id, "name": name, "properties": properties}));
    tenant
}

#[test]
fn a_public_etcd_vault_is_found_by_its_name_and_judged_by_its_access_policies() {
    let mut cluster = cluster();
    cluster["securityProfile"] = json!({"azureKeyVaultKms": {"enabled": true, "keyId": "https://etcd.vault.azure.net/keys/first/1"}});
    let granting = |keys: &[&str]| {
        let policy = json!({"objectId": CONTROL_PLANE, "permissions": {"keys": keys}});
        let properties = json!({"enableRbacAuthorization": false, "accessPolicies": [policy]});
        with_vault(stock(cluster.clone()), "etcd", properties)
    };
    granting(&["Encrypt", "Decrypt"]).finds(&check_aks(), &[], &[]);
    granting(&["Encrypt"]).finds(
        &check_aks(),
        &["cluster Microsoft.KeyVault/vaults/keys/decrypt/action denied no-allow"],
        &["az keyvault set-policy --name etcd"],
    );
    stock(cluster)
        .offline(&check_aks())
        .exits(3)
        .says("--var kms-vault=");
}

#[test]
fn the_secrets_provider_reads_a_vault_as_its_own_identity() {
    let mut cluster = cluster();
    cluster["addonProfiles"]["azureKeyvaultSecretsProvider"] =
        json!({"enabled": true, "identity": {"objectId": STRANGER}});
    let vault = in_network_group("Microsoft.KeyVault/vaults/apps");
    let tenant = with_vault(
        stock(cluster),
        "apps",
        json!({"enableRbacAuthorization": true}),
    );
    let tenant = tenant.assign(STRANGER, CONTRIBUTOR, &vault);
    tenant.finds(&check_aks(), &[], &[]);
    tenant.finds(
        &format!("{} --var secrets-vault={vault}", check_aks()),
        &["secrets-provider Microsoft.KeyVault/vaults/secrets/getSecret/action denied no-allow"],
        &["--role 'Key Vault Secrets User'"],
    );
}

#[test]
fn an_add_on_or_identity_that_the_catalog_lacks_is_unknown() {
    let mut cluster = cluster();
    cluster["addonProfiles"]["azurepolicy"] = json!({"enabled": true});
    cluster["addonProfiles"]["retired"] = json!({"enabled": false});
    cluster["addonProfiles"]["novel"] = json!({"enabled": true});
    cluster["identityProfile"]["another"] = json!({"objectId": STRANGER});
    let tenant = stock(cluster);
    for run in [tenant.live(&check_aks()), tenant.offline(&check_aks())] {
        assert_eq!(places(&run.exits(3)), ["cluster another", "cluster novel"]);
    }
}

#[test]
fn the_deployer_makes_monitorings_rule_unless_terraform_deploys_and_reads_the_kubeconfig() {
    let mut cluster = cluster();
    let workspace = in_network_group("Microsoft.OperationalInsights/workspaces/logs");
    cluster["addonProfiles"]["omsagent"] = json!({"enabled": true, "config": {"logAnalyticsWorkspaceResourceID": workspace, "useAADAuth": "true"}});
    let tenant = stock(cluster);
    (tenant.offline(&check_aks()).exits(0))
        .says("dataCollectionRuleAssociations/write")
        .never_says("solutions/write")
        .never_says("listClusterUserCredential");
    (tenant.offline(&format!("{} --with terraform", check_aks())))
        .says("listClusterUserCredential")
        .never_says("dataCollectionRules");
}
