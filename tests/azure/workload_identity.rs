//! Service accounts, their identities and federated credentials, live and from files.

use serde_json::{Value, json};

use super::support::*;
use crate::support::{Run, Sandbox};

pub const APP: &str = "12121212-0000-4000-8000-000000000000";
pub const APP_CLIENT: &str = "12121212-0000-4000-8000-000000000001";
pub const ISSUER: &str = "https://westeurope.oic.prod-aks.azure.com/tenant/shop/";
const AUDIENCE: &str = "api://AzureADTokenExchange";
const WEB: &str = "system:serviceaccount:shop:web";
const DENIED: &[&str] = &["pod - denied trust"];

pub fn in_apps(path: &str) -> String {
    format!("{SUBSCRIPTION}/resourceGroups/apps/providers/{path}")
}

fn identity_id() -> String {
    in_apps("Microsoft.ManagedIdentity/userAssignedIdentities/app")
}

fn credential(name: &str, issuer: &str, subject: &str, audience: &str) -> Value {
    let id = format!("{}/federatedIdentityCredentials/{name}", identity_id());
    json!({"id": id, "name": name, "properties": {"issuer": issuer, "subject": subject, "audiences": [audience]}})
}

fn cluster_with(profile: Value) -> Value {
    let mut cluster = cluster();
    cluster["oidcIssuerProfile"] = profile;
    cluster
}

fn tenant_with(credentials: impl IntoIterator<Item = Value>) -> Tenant {
    let mut tenant =
        Tenant::with_cluster(cluster_with(json!({"enabled": true, "issuerUrl": ISSUER})));
    let identity =
        json!({"id": identity_id(), "properties": {"principalId": APP, "clientId": APP_CLIENT}});
    tenant.resources.push(identity);
    tenant.resources.extend(credentials);
    tenant
}

/// One whose identity trusts `NAMESPACE:NAME`.
pub fn trusting(account: &str) -> Tenant {
    let subject = format!("system:serviceaccount:{account}");
    tenant_with([credential("own", ISSUER, &subject, AUDIENCE)])
}

pub fn account(namespace: &str, name: &str, client: &str) -> String {
    let metadata = json!({"name": name, "namespace": namespace, "annotations": {"azure.workload.identity/client-id": client}});
    json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}).to_string()
}

fn web() -> String {
    account("shop", "web", APP_CLIENT)
}

pub fn offline(tenant: &Tenant, manifests: &str, flags: &str) -> Run {
    let files = tenant.files();
    files.write("app.yaml", manifests);
    files.report(format!("check -f app.yaml --against azure {flags}").trim())
}

/// Live, from a snapshot of that, and from files. Each must find these gaps, and give each phrase.
#[track_caller]
pub fn finds(tenant: &Tenant, manifests: &str, gaps: &[&str], phrases: &[&str]) {
    let arm = FakeArm::serve(tenant);
    arm.sandbox.write("app.yaml", manifests);
    let flags = format!("-f app.yaml --var cluster={CLUSTER}");
    let mut runs = vec![
        arm.report(&format!("check {flags}")),
        offline(tenant, manifests, ""),
    ];
    // A snapshot of nobody is refused.
    if !gaps.iter().any(|gap| gap.ends_with("- unknown unbound")) {
        let saved = arm.run(&format!("snapshot {flags}")).stdout;
        arm.sandbox.write("saved.json", saved);
        runs.push(
            arm.sandbox
                .report(&format!("check {flags} --against saved.json")),
        );
    }
    let is_denied = gaps.iter().any(|gap| gap.contains(" denied "));
    let code = if is_denied {
        1
    } else {
        3 * i32::from(!gaps.is_empty())
    };
    for run in runs {
        let run = (phrases.iter()).fold(run.exits(code), |run, phrase| run.says(phrase));
        assert_eq!(run.gaps(), gaps);
    }
}

#[test]
fn one_credential_that_fits_is_enough() {
    let pipeline = credential(
        "a",
        "https://token.actions.githubusercontent.com",
        "repo:a/b",
        AUDIENCE,
    );
    let other = credential("b", ISSUER, "system:serviceaccount:shop:api", AUDIENCE);
    let tenant = tenant_with([pipeline, other, credential("web", ISSUER, WEB, AUDIENCE)]);
    finds(
        &tenant,
        &web(),
        &[],
        &["web trusts system:serviceaccount:shop:web"],
    );
}

#[test]
fn each_slip_is_denied_with_its_cure() {
    let elsewhere = "https://eastus.oic.prod-aks.azure.com/tenant/other/";
    for (issuer, subject, audience, slip, verb) in [
        (
            ISSUER.trim_end_matches('/'),
            WEB,
            AUDIENCE,
            "to the closing slash",
            "update",
        ),
        (
            ISSUER,
            WEB,
            "sts.amazonaws.com",
            "has the audience sts.amazonaws.com",
            "update",
        ),
        (
            ISSUER,
            "system:serviceaccount:shop:*",
            AUDIENCE,
            "without wildcards",
            "update",
        ),
        (
            ISSUER,
            "system:serviceaccount:Shop:web",
            AUDIENCE,
            "in lower case",
            "update",
        ),
        (
            ISSUER,
            "system:serviceaccount:dev:web",
            AUDIENCE,
            "and the pod's is",
            "create",
        ),
        (elsewhere, WEB, AUDIENCE, "and the cluster's is", "create"),
    ] {
        let tenant = tenant_with([credential("shop-web", issuer, subject, audience)]);
        // One that may serve another pod is not replaced.
        let name = if verb == "create" {
            "shop-web-2"
        } else {
            "shop-web"
        };
        let command = format!(
            "az identity federated-credential {verb} --identity-name app --resource-group apps --subscription {SUBSCRIPTION_ID} --name {name} --issuer {ISSUER} --subject {WEB} --audiences {AUDIENCE}"
        );
        finds(&tenant, &web(), DENIED, &[slip, &command]);
    }
}

#[test]
fn a_cluster_without_an_issuer_is_denied() {
    let mut tenant = trusting("shop:web");
    tenant.resources[0] = cluster_with(json!({"enabled": false}));
    finds(&tenant, &web(), DENIED, &["--enable-oidc-issuer"]);
}

#[test]
fn a_client_id_that_cannot_be_one_is_missing_and_one_that_is_not_listed_is_unknown() {
    let (tenant, missing) = (trusting("shop:web"), ["pod - denied identity-missing"]);
    finds(
        &tenant,
        &account("shop", "web", "app"),
        &missing,
        &["is not a client id"],
    );
    finds(
        &tenant,
        &account("shop", "web", APP),
        &missing,
        &[APP_CLIENT],
    );
    let unbound = ["pod - unknown unbound"];
    finds(
        &tenant,
        &account("shop", "web", STRANGER),
        &unbound,
        &["az identity list"],
    );
    finds(
        &tenant,
        &account("shop", "web", "${CLIENT}"),
        &unbound,
        &["placeholder"],
    );
}

#[test]
fn only_a_live_listing_proves_that_there_is_no_credential() {
    let tenant = tenant_with([]);
    let run = offline(&tenant, &web(), "").exits(3);
    run.says("az identity federated-credential list --identity-name app");
    let arm = FakeArm::serve(&tenant);
    arm.sandbox.write("app.yaml", web());
    assert_eq!(arm.report("check -f app.yaml").exits(1).gaps(), DENIED);
}

#[test]
fn what_is_not_known_of_the_pod_is_unknown_until_a_flag_gives_it() {
    let mut tenant = trusting("shop:web");
    let bare = account("", "web", APP_CLIENT);
    offline(&tenant, &bare, "").exits(3).says("--var namespace");
    offline(&tenant, &bare, "--var namespace=shop").exits(0);
    offline(&tenant, &bare, "--var namespace=dev").exits(1);

    let mut other = cluster_with(json!({"issuerUrl": "https://other.example/"}));
    other["id"] = format!("{CLUSTER}-test").into();
    tenant.resources.push(other);
    offline(&tenant, &web(), "")
        .exits(3)
        .says("differs between the clusters");
    offline(&tenant, &web(), "--var cluster=shop").exits(0);
    offline(&tenant, &web(), "--var cluster=shop-test").exits(1);

    tenant
        .resources
        .retain(|it| it["oidcIssuerProfile"].is_null());
    offline(&tenant, &web(), "")
        .exits(3)
        .says("--var oidc-issuer");
    offline(&tenant, &web(), &format!("--var oidc-issuer={ISSUER}")).exits(0);
}

#[test]
fn a_refused_read_is_unknown_and_other_checks_make_none_of_these_calls() {
    let tenant = trusting("shop:web").assign(DEPLOYER, OWNER, SUBSCRIPTION);
    for refused in ["/userAssignedIdentities?", "/federatedIdentityCredentials?"] {
        let arm = FakeArm::faulty(&tenant, move |call| {
            call.contains(refused)
                .then(|| error(403, "AuthorizationFailed"))
        });
        arm.run(&can(WRITE_SUBNET, VNET)).exits(0);
        assert_eq!(arm.calls("ManagedIdentity"), [""; 0]);
        arm.sandbox.write("app.yaml", web());
        let run = arm.report(&format!("check -f app.yaml --var cluster={CLUSTER}"));
        let run = run.exits(3).says("iamready policy iamready-azure");
        assert_eq!(run.gaps(), ["pod - unknown unreadable"]);
    }
}

#[test]
fn accounts_in_values_and_patches_are_checked() {
    let annotations = json!({"azure.workload.identity/client-id": APP_CLIENT});
    let values = json!({"serviceAccount": {"name": "web", "annotations": annotations}});
    let release = super::add_ons::release("storefront", "shop", values);
    let patch = json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": "k"}, "spec": {"patches": [{"patch": web()}]}});
    for manifest in [release, patch.to_string()] {
        offline(&trusting("shop:web"), &manifest, "").exits(0);
        assert_eq!(offline(&trusting("dev:web"), &manifest, "").gaps(), DENIED);
    }
}

#[test]
fn with_nothing_else_to_check_each_credential_for_a_pod_is() {
    let pipeline = credential(
        "a",
        "https://token.actions.githubusercontent.com",
        "repo:a/b",
        "x",
    );
    let mut tenant = tenant_with([pipeline, credential("web", ISSUER, WEB, AUDIENCE)]);
    let line = format!("check --var cluster={CLUSTER}");
    tenant.finds(&line, &[], &["app/web"]);
    (tenant.resources).push(credential("api", ISSUER, "shop:api", AUDIENCE));
    tenant.finds(&line, DENIED, &["app/api"]);
    tenant.offline("check").exits(1);
}

#[test]
fn a_client_id_given_as_the_principal_is_resolved() {
    let mut tenant = trusting("shop:web")
        .assign(APP, OWNER, VNET)
        .assign(STRANGER, OWNER, VNET);
    let application = "34343434-0000-4000-8000-000000000000";
    (tenant.resources)
        .push(json!({"id": STRANGER, "appId": application, "servicePrincipalType": "Application"}));
    for (client, object) in [(APP_CLIENT, APP), (application, STRANGER)] {
        let line = format!("can {WRITE_SUBNET} --resource {VNET} --principal {client}");
        tenant.offline(&line).exits(0).says(object);
    }
}

/// A plan of new resources, each as its address, its known values, and the references of the others.
pub fn plan(resources: &[(&str, Value, Value)]) -> Sandbox {
    let (mut planned, mut changes, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
    for (address, values, references) in resources {
        let (kind, name) = address.split_once('.').unwrap();
        let head = json!({"address": address, "mode": "managed", "type": kind, "name": name});
        let with = |key: &str, value: Value| {
            let mut whole = head.clone();
            whole[key] = value;
            whole
        };
        let mut unknown = json!({"id": true, "client_id": true, "principal_id": true, "object_id": true, "oidc_issuer_url": true});
        let mut expressions = json!({});
        for (key, reference) in references.as_object().unwrap() {
            let expression = json!({"references": [reference]});
            if let Some((block, inner)) = key.split_once('.') {
                unknown[block] = json!([{inner: true}]);
                expressions[block] = json!([{inner: expression}]);
            } else {
                (unknown[key], expressions[key]) = (true.into(), expression);
            }
        }
        planned.push(with("values", values.clone()));
        changes.push(with(
            "change",
            json!({"actions": ["create"], "after": values, "after_unknown": unknown}),
        ));
        blocks.push(with("expressions", expressions));
    }
    let plan = json!({
        "format_version": "1.2", "terraform_version": "1.11.5",
        "planned_values": {"root_module": {"resources": planned}},
        "resource_changes": changes,
        "configuration": {"root_module": {"resources": blocks}},
    });
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan);
    sandbox
}

type Planned = (&'static str, Value, Value);

pub fn planned_identity() -> Planned {
    let values = json!({"name": "app", "resource_group_name": "apps"});
    ("azurerm_user_assigned_identity.app", values, json!({}))
}

fn planned_cluster(has_issuer: bool) -> Planned {
    let values = json!({"name": "shop", "resource_group_name": "apps", "node_resource_group": "nodes", "identity": [{"type": "SystemAssigned"}], "oidc_issuer_enabled": has_issuer});
    ("azurerm_kubernetes_cluster.shop", values, json!({}))
}

const PLANNED_ISSUER: &str = "azurerm_kubernetes_cluster.shop.oidc_issuer_url";

fn planned_credential(subject: &str, audience: &str) -> Planned {
    (
        "azurerm_federated_identity_credential.web",
        json!({"name": "web", "subject": subject, "audience": [audience]}),
        json!({"issuer": PLANNED_ISSUER, "parent_id": "azurerm_user_assigned_identity.app.id"}),
    )
}

fn planned_account(client: &str) -> Planned {
    let values = json!({"metadata": [{"name": "web", "namespace": "shop"}]});
    (
        "kubernetes_service_account.web",
        values,
        json!({"metadata.annotations": client}),
    )
}

fn check_plan(resources: &[Planned]) -> Run {
    plan(resources).report("check -f plan.json")
}

#[test]
fn a_plans_credential_is_checked_by_itself() {
    let with = |cluster, credential| {
        check_plan(&[planned_cluster(cluster), planned_identity(), credential])
    };
    with(true, planned_credential(WEB, AUDIENCE))
        .exits(0)
        .says("trusts");
    with(false, planned_credential(WEB, AUDIENCE))
        .exits(1)
        .says("oidc_issuer_enabled = true");
    let run = with(true, planned_credential(WEB, "sts.amazonaws.com")).exits(1);
    assert_eq!(
        run.says(&format!("issuer = {PLANNED_ISSUER}")).gaps(),
        DENIED
    );

    let mut open = planned_credential(WEB, AUDIENCE);
    open.2["issuer"] = "local.issuer".into();
    assert_eq!(
        with(true, open).exits(3).gaps(),
        ["pod - unknown unresolved"]
    );
}

#[test]
fn a_plans_service_account_is_checked_against_its_identitys_credentials() {
    let with = |subject| {
        let account = planned_account("azurerm_user_assigned_identity.app.client_id");
        check_plan(&[
            planned_cluster(true),
            planned_identity(),
            planned_credential(subject, AUDIENCE),
            account,
        ])
    };
    with(WEB).exits(0).says("shop/web");
    let run = with("system:serviceaccount:default:web").exits(1);
    assert_eq!(
        run.says("a federated credential with issuer").gaps(),
        DENIED
    );
}

#[test]
fn an_applications_credentials_come_from_the_plan() {
    let with = |subject: &str| {
        check_plan(&[
            planned_cluster(true),
            (
                "azuread_application.app",
                json!({"display_name": "app"}),
                json!({}),
            ),
            (
                "azuread_service_principal.app",
                json!({}),
                json!({"client_id": "azuread_application.app.client_id"}),
            ),
            (
                "azuread_application_federated_identity_credential.web",
                json!({"display_name": "web", "subject": subject, "audiences": [AUDIENCE]}),
                json!({"issuer": PLANNED_ISSUER, "application_id": "azuread_application.app.id"}),
            ),
            planned_account("azuread_application.app.client_id"),
        ])
    };
    with(WEB).exits(0).says("shop/web");
    assert_eq!(
        with("system:serviceaccount:shop:api").exits(1).gaps(),
        DENIED
    );
}

/// Of `fixtures/terraform/workload-identity`, by the real providers.
fn real_plan(name: &str, endings: &[&str]) -> Run {
    let file = |ending| format!(" -f fixtures/terraform/workload-identity-{name}.{ending}");
    Sandbox::with_fixtures().report(&format!(
        "check{}",
        String::from_iter(endings.iter().map(file))
    ))
}

#[test]
fn a_real_plan_is_ready_with_its_source_and_never_denied_without() {
    real_plan("plan", &["json", "tfplan"])
        .exits(0)
        .says("external-dns-azure")
        .says("shop/jobs");
    let gaps = real_plan("plan", &["json"]).exits(3).gaps();
    assert_eq!(gaps, ["pod - unknown unbound", "pod - unknown unresolved"]);
}

#[test]
fn a_real_plans_slash_namespace_and_role_are_found() {
    let run = real_plan("broken", &["json", "tfplan"]).exits(1);
    let run = run
        .says("to the closing slash")
        .says("system:serviceaccount:batch:jobs");
    let write =
        |kind| format!("controller Microsoft.Network/dnsZones/{kind}/write denied no-allow");
    assert_eq!(
        run.gaps(),
        [
            write("A"),
            write("CNAME"),
            write("TXT"),
            DENIED[0].to_owned()
        ]
    );
}

#[test]
fn a_credential_for_the_plans_other_cluster_is_left_alone() {
    let mut other = planned_cluster(true);
    (other.0, other.1["name"]) = ("azurerm_kubernetes_cluster.test", "test".into());
    let mut of_other = planned_credential("system:serviceaccount:shop:api", AUDIENCE);
    (of_other.0, of_other.1["name"]) = ("azurerm_federated_identity_credential.api", "api".into());
    of_other.2["issuer"] = "azurerm_kubernetes_cluster.test.oidc_issuer_url".into();
    let own = planned_credential(WEB, AUDIENCE);
    let run = plan(&[
        planned_cluster(true),
        other,
        planned_identity(),
        own,
        of_other,
    ])
    .report("check -f plan.json --var cluster=azurerm_kubernetes_cluster.shop");
    run.exits(0).says("shop:web").never_says("shop:api");
}
