//! Who iamready signs in as, and which subscription it takes.

use serde_json::json;
use wiremock::ResponseTemplate;

use super::support::*;

const SECRET: &str = "dummy-client-secret";
const INSTALLER: &str = STRANGER;
const TENANT: &str = "22222222-2222-2222-2222-222222222222";

fn contributor() -> Tenant {
    Tenant::new().assign(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION)
}

fn as_application(arm: FakeArm) -> FakeArm {
    arm.env("AZURE_TENANT_ID", TENANT)
        .env("AZURE_CLIENT_ID", DEPLOYER_CLIENT)
}

#[test]
fn az_runs_once_and_gives_the_caller_and_the_subscription() {
    let arm = FakeArm::serve(&contributor());
    let run = arm.report("check tkg-azure").exits(0);
    assert!(
        run.findings()
            .iter()
            .all(|finding| finding["principal"] == DEPLOYER && finding["resource"] == SUBSCRIPTION)
    );
    assert_eq!(
        arm.sandbox.read("az.log"),
        "account get-access-token -o json --scope https://management.core.windows.net//.default\n"
    );
}

#[test]
fn a_sovereign_cloud_has_its_own_audience() {
    for (cloud, host) in [
        ("china", "management.core.chinacloudapi.cn/"),
        ("AzureUSGovernment", "management.core.usgovcloudapi.net/"),
    ] {
        let arm = FakeArm::serve(&contributor());
        arm.run(&format!(
            "check tkg-azure --azure-cloud {cloud} --subscription {SUBSCRIPTION_ID}"
        ))
        .exits(0);
        assert!(arm.sandbox.read("az.log").ends_with(&format!(
            "https://{host}/.default --subscription {SUBSCRIPTION_ID}\n"
        )));
    }
}

#[test]
fn a_client_secret_or_a_federated_token_comes_before_az() {
    let by_secret =
        as_application(FakeArm::serve(&contributor())).env("AZURE_CLIENT_SECRET", SECRET);
    let federated =
        as_application(FakeArm::serve(&contributor())).env("AZURE_FEDERATED_TOKEN_FILE", "token");
    federated.sandbox.write("token", "dummy-assertion");
    for (arm, proof) in [(by_secret, SECRET), (federated, "dummy-assertion")] {
        arm.run("check tkg-azure")
            .exits(0)
            .says(DEPLOYER)
            .never_says(proof);
        assert_eq!(arm.calls(proof).len(), 1);
        assert!(!arm.sandbox.path("az.log").exists());
        arm.run("check tkg-azure --azure-auth cli").exits(0);
        assert_eq!(arm.calls(proof).len(), 1);
    }
}

#[test]
fn no_sign_in_says_why_and_what_to_do() {
    let arm = || FakeArm::serve(&contributor());
    arm()
        .env("FAKE_AZ_OUTPUT", "")
        .run("check tkg-azure")
        .refuses(&["Please run 'az login'", "--against"]);
    arm()
        .env("PATH", "/nowhere")
        .run("check tkg-azure")
        .refuses(&["az not found"]);
    arm()
        .env(
            "FAKE_AZ_OUTPUT",
            &json!({"expires_on": token()}).to_string(),
        )
        .run("check tkg-azure")
        .refuses(&["could not sign in"]);
    arm()
        .env("AZURE_CLIENT_SECRET", SECRET)
        .run("check tkg-azure")
        .refuses(&["AZURE_TENANT_ID"]);

    let description = format!("AADSTS7000215: Invalid client secret {SECRET}. Trace ID: 1234");
    let refusal =
        ResponseTemplate::new(401).set_body_json(json!({"error_description": description}));
    let arm = as_application(FakeArm::faulty(&contributor(), move |_| {
        Some(refusal.clone())
    }))
    .env("AZURE_CLIENT_SECRET", SECRET);
    arm.run("check tkg-azure")
        .refuses(&["AADSTS7000215"])
        .never_says(SECRET)
        .never_says("Trace");
}

#[test]
fn with_several_subscriptions_and_none_named_it_asks() {
    let two = ResponseTemplate::new(200).set_body_json(
        json!({"value": [{"subscriptionId": SUBSCRIPTION_ID}, {"subscriptionId": STRANGER}]}),
    );
    let arm = FakeArm::faulty(&contributor(), move |call| {
        call.starts_with("GET /subscriptions?").then(|| two.clone())
    });
    let arm = as_application(arm).env("AZURE_CLIENT_SECRET", SECRET);
    arm.run("check tkg-azure")
        .refuses(&["2 subscriptions", "--subscription"]);
    arm.env("AZURE_SUBSCRIPTION_ID", SUBSCRIPTION_ID)
        .run("check tkg-azure")
        .exits(0);
}

#[test]
fn a_tkg_config_gives_the_credentials_the_groups_and_the_features() {
    let arm = FakeArm::serve(&contributor());
    arm.sandbox.fixture("azure/tkg.yaml");
    arm.report("check -f tkg.yaml")
        .exits(0)
        .says("the service principal in tkg.yaml")
        .says("/resourceGroups/mgmt")
        .says(NETWORK_GROUP)
        .says("privateDnsZones")
        .never_says(SECRET);
    assert_eq!(
        arm.calls(&format!("POST /{TENANT}/oauth2/v2.0/token"))
            .len(),
        1
    );
    assert_eq!(arm.calls(SECRET).len(), 1);
}

#[test]
fn the_configs_service_principal_is_never_taken_to_be_whoever_else_is_signed_in() {
    let arm = FakeArm::serve(&contributor());
    arm.sandbox.write(
        "tkg.yaml",
        format!("INFRASTRUCTURE_PROVIDER: azure\nAZURE_CLIENT_ID: {STRANGER}\n"),
    );
    arm.run("check -f tkg.yaml")
        .refuses(&[&format!("az ad sp show --id {STRANGER}")]);
    arm.run("check -f tkg.yaml --principal self").exits(0);
}

const INSTALL_CONFIG: &str = "apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: otter}\nplatform:\n  azure: {region: usgovtexas, cloudName: AzureUSGovernmentCloud}\n";

#[test]
fn openshift_signs_in_from_its_own_file_in_the_configs_cloud() {
    let principal = json!({"subscriptionId": SUBSCRIPTION_ID, "clientId": DEPLOYER_CLIENT, "clientSecret": SECRET, "tenantId": TENANT});
    let tenant = Tenant::new().assign(DEPLOYER, OWNER, SUBSCRIPTION);
    for (arm, file) in [
        (FakeArm::serve(&tenant), ".azure/osServicePrincipal.json"),
        (
            FakeArm::serve(&tenant).env("AZURE_AUTH_LOCATION", "sp.json"),
            "sp.json",
        ),
    ] {
        arm.sandbox
            .write("install-config.yaml", INSTALL_CONFIG)
            .write(file, &principal);
        arm.run("check -f install-config.yaml")
            .exits(0)
            .says(file)
            .never_says(SECRET);
        assert!(arm.calls(SECRET)[0].contains("management.usgovcloudapi.net"));
        assert!(!arm.sandbox.path("az.log").exists());
        arm.sandbox
            .write(file, format!("{{\"clientSecret\": {SECRET}"));
        arm.run("check -f install-config.yaml")
            .refuses(&[file])
            .never_says(SECRET);
    }
}

#[test]
fn an_installer_that_may_not_list_assignments_has_them_read_by_the_user() {
    let arm = FakeArm::serve(&Tenant {
        blind_client: Some(INSTALLER),
        ..Tenant::new().assign(INSTALLER, CONTRIBUTOR, SUBSCRIPTION)
    });
    arm.sandbox.fixture("azure/tkg.yaml");
    arm.run("check -f tkg.yaml")
        .exits(0)
        .says(INSTALLER)
        .says("the usual credentials read them");
    arm.env("FAKE_AZ_OUTPUT", "")
        .run("check -f tkg.yaml")
        .refuses(&["Microsoft.Authorization/roleAssignments/read"]);
}
