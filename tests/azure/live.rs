//! The live path, against a Resource Manager that pages, throttles, refuses and misleads.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use wiremock::ResponseTemplate;

use super::support::*;
use crate::support::Sandbox;

fn owner() -> Tenant {
    Tenant::new().assign(DEPLOYER, OWNER, SUBSCRIPTION)
}

fn failing(tenant: &Tenant, phrase: &'static str, answer: ResponseTemplate) -> FakeArm {
    FakeArm::faulty(tenant, move |call| {
        call.contains(phrase).then(|| answer.clone())
    })
}

fn page(body: serde_json::Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

fn write_subnet() -> String {
    can(WRITE_SUBNET, VNET)
}

#[test]
fn asks_with_the_filters_that_miss_nothing_and_fetches_each_role_once() {
    let arm = FakeArm::serve(&owner());
    arm.run("check tkg-azure --var resource-group=apps --var vnet-resource-group=network")
        .exits(0);
    assert_eq!(arm.calls("/roleAssignments?").len(), 3);
    assert_eq!(
        arm.calls(&format!("$filter=atScope() and assignedTo('{DEPLOYER}')"))
            .len(),
        3
    );
    let mut denies = arm.calls("/denyAssignments?");
    denies.sort();
    let asked = [SUBSCRIPTION, &format!("{SUBSCRIPTION}/resourceGroups/apps"), NETWORK_GROUP].map(|scope| {
        format!(
            "GET {scope}/providers/Microsoft.Authorization/denyAssignments?api-version=2024-07-01-preview&$filter=atScope() "
        )
    });
    assert_eq!(denies, asked);
    assert_eq!(arm.calls("/roleDefinitions/").len(), 1);
    assert_eq!(
        arm.calls(&format!("{OWNER}?api-version=2022-05-01-preview"))
            .len(),
        1
    );
    assert_eq!(arm.calls("/locks?").len(), 1);
    assert_eq!(arm.calls("").len(), arm.calls("GET ").len());
}

#[test]
fn reads_every_page() {
    let mut tenant = [SUBSCRIPTION, NETWORK_GROUP, VNET, MANAGEMENT_GROUP]
        .iter()
        .fold(Tenant::new(), |tenant, scope| {
            tenant.assign(DEPLOYER, READER, scope)
        });
    tenant = tenant.assign(DEPLOYER, OWNER, VNET);
    let arm = FakeArm::serve(&tenant);
    arm.run(&write_subnet()).exits(0);
    assert_eq!(arm.calls("$skipToken").len(), 2);
    let locked = tenant
        .clone()
        .lock("CanNotDelete", VNET)
        .lock("CanNotDelete", NETWORK_GROUP)
        .lock("ReadOnly", VNET);
    locked.live(&write_subnet()).exits(1);
    for lost in [error(404, "NotFound"), error(403, "AuthorizationFailed")] {
        failing(&tenant, "$skipToken=4", lost)
            .run(&write_subnet())
            .refuses(&["its role assignments"]);
    }
}

#[test]
fn never_follows_a_link_or_a_redirect_to_another_origin() {
    let elsewhere = FakeArm::serve(&owner());
    let link = format!(
        "{}{VNET}/providers/Microsoft.Authorization/roleAssignments",
        elsewhere.uri()
    );
    let leading_away = || page(json!({"value": [], "nextLink": link}));
    failing(&owner(), "/roleAssignments?", leading_away())
        .run(&write_subnet())
        .refuses(&["another host"]);
    failing(&owner(), "/denyAssignments?", leading_away())
        .run(&write_subnet())
        .exits(3)
        .says("another host");
    failing(
        &owner(),
        "/locks?",
        ResponseTemplate::new(302).insert_header("Location", &link),
    )
    .run(&write_subnet())
    .exits(3);
    assert_eq!(elsewhere.calls(""), [""; 0]);
}

#[test]
fn a_listing_that_leads_back_to_itself_ends() {
    let circle = page(
        json!({"value": [], "nextLink": format!("{SUBSCRIPTION}/providers/Microsoft.Authorization/locks?again")}),
    );
    failing(&owner(), "/locks?", circle)
        .run(&write_subnet())
        .exits(3)
        .says("pages");
}

#[test]
fn waits_as_told_when_throttled() {
    let throttled =
        |seconds| error(429, "SubscriptionRequestsThrottled").insert_header("Retry-After", seconds);
    let tries = AtomicUsize::new(0);
    let arm = FakeArm::faulty(&owner(), move |call| {
        (call.contains("/roleAssignments?") && tries.fetch_add(1, Ordering::SeqCst) < 2)
            .then(|| throttled("0"))
    });
    arm.run(&write_subnet()).exits(0);
    assert_eq!(arm.calls("/roleAssignments?").len(), 3);

    // Told to wait past the deadline, it does not ask again.
    let arm = failing(&owner(), "/denyAssignments?", throttled("3600"));
    assert_eq!(
        arm.report(&write_subnet()).exits(3).gaps(),
        [format!("caller {WRITE_SUBNET} unknown throttled")]
    );
    assert_eq!(arm.calls("/denyAssignments?").len(), 1);
}

#[test]
fn a_refused_sign_in_or_a_wrong_subscription_ends_the_run() {
    failing(
        &owner(),
        "/locks?",
        error(401, "ExpiredAuthenticationToken"),
    )
    .run(&write_subnet())
    .refuses(&["ExpiredAuthenticationToken", "az login"]);
    FakeArm::serve(&owner())
        .run(&format!("check tkg-azure --subscription {STRANGER}"))
        .refuses(&[STRANGER, "az account list"]);
}

#[test]
fn an_unreadable_listing_is_never_taken_for_an_empty_one() {
    let tenant = Tenant::new()
        .role(CUSTOM, "Custom", json!([{"actions": ["*"]}]))
        .assign(DEPLOYER, CUSTOM, SUBSCRIPTION);
    let answers = [
        error(403, "AuthorizationFailed"),
        error(400, "BadRequest"),
        page(json!({})),
        page(json!({"value": [{}]})),
    ];
    for answer in answers {
        for listing in [
            "/denyAssignments?",
            "/locks?",
            "/roleDefinitions/",
            "/providers/Microsoft.Network?",
        ] {
            let run = failing(&tenant, listing, answer.clone())
                .report(&write_subnet())
                .exits(3);
            assert_eq!(
                run.gaps(),
                [format!("caller {WRITE_SUBNET} unknown unreadable")],
                "{listing}"
            );
        }
        failing(&tenant, "/roleAssignments?", answer)
            .run(&write_subnet())
            .refuses(&["its role assignments"]);
    }
}

#[test]
fn a_refusal_names_the_permission_and_the_role_that_has_it() {
    let refusing = |phrase| {
        failing(
            &Tenant::with_cluster(cluster()),
            phrase,
            error(403, "AuthorizationFailed"),
        )
        .run(&check_connector())
    };
    refusing("/managedClusters/").refuses(&[
        "Microsoft.ContainerService/managedClusters/read",
        "iamready policy iamready-azure",
    ]);
    refusing("/roleAssignments?").refuses(&[
        "Microsoft.Authorization/roleAssignments/read",
        "iamready policy iamready-azure",
    ]);
    refusing("/denyAssignments?")
        .exits(1)
        .says("Microsoft.Authorization/denyAssignments/read");
}

#[test]
fn what_only_explains_a_gap_may_be_refused() {
    let tenant = Tenant::new().assign(DEPLOYER, READER, VNET);
    failing(
        &tenant,
        "/roleEligibility",
        error(403, "AuthorizationFailed"),
    )
    .run(&write_subnet())
    .exits(1)
    .says("eligible roles");
    failing(
        &tenant,
        "/roleAssignments?api-version=2022-04-01&$filter=assignedTo",
        error(403, "No"),
    )
    .run(&write_subnet())
    .exits(1);
}

#[test]
fn falls_back_on_what_a_narrower_reader_or_an_older_cloud_gives() {
    let arm = failing(
        &owner().lock("ReadOnly", VNET),
        "111/providers/Microsoft.Authorization/locks",
        error(403, "AuthorizationFailed"),
    );
    arm.report(&write_subnet())
        .exits(1)
        .says("`keep`")
        .says("locks on the subscription");
    let arm = failing(
        &owner().deny(EVERYONE, VNET, json!({})),
        "2024-07-01-preview",
        error(400, "InvalidApiVersionParameter"),
    );
    arm.report(&write_subnet()).exits(1).says("`freeze`");
    failing(
        &owner(),
        "/roleDefinitions/",
        error(403, "AuthorizationFailed"),
    )
    .report(&write_subnet())
    .exits(0)
    .says("as this release");
}

#[test]
fn walks_up_from_a_scope_that_does_not_exist_yet() {
    let tenant = |role| {
        Tenant {
            missing: vec![NETWORK_GROUP],
            ..Tenant::new()
        }
        .assign(DEPLOYER, role, SUBSCRIPTION)
    };
    let line = can(WRITE_SUBNET, POD_SUBNET);
    tenant(OWNER)
        .live(&line)
        .exits(0)
        .says("does not exist yet");
    tenant(READER).live(&line).exits(1).says("Create the scope");
    tenant(OWNER)
        .deny(EVERYONE, SUBSCRIPTION, json!({}))
        .live(&line)
        .exits(1);
    Tenant {
        missing: vec![SUBSCRIPTION],
        ..owner()
    }
    .live(&line)
    .refuses(&["404"]);
}

#[test]
fn a_server_that_keeps_failing_or_never_answers_gives_unknown() {
    let arm = failing(&owner(), "/locks?", error(503, "ServiceUnavailable"));
    arm.run(&write_subnet()).exits(3).says("503");
    assert_eq!(arm.calls("/locks?").len(), 3);
    let silent = page(json!({"value": []})).set_delay(std::time::Duration::from_secs(600));
    failing(&owner(), "/roleAssignments?", silent)
        .run(&format!("{} --timeout 2s", write_subnet()))
        .refuses(&["--timeout"]);
}

#[test]
fn a_snapshot_replays_to_the_same_report_and_holds_no_token() {
    let tenant = Tenant {
        members: vec![DEPLOYER],
        unregistered: vec!["Microsoft.Storage"],
        ..Tenant::with_cluster(cluster())
    }
    .assign(STRANGER, NETWORK_CONTRIBUTOR, POD_SUBNET)
    .add(with(
        assignment(GROUP, READER, MANAGEMENT_GROUP),
        json!({"condition": "ActionMatches{'*'}"}),
    ))
    .eligible_for(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION)
    .deny(GROUP, NODE_SUBNET, json!({}))
    .lock("CanNotDelete", NODE_GROUP);
    let arm = failing(
        &tenant,
        "/providers/Microsoft.Compute?",
        error(403, "AuthorizationFailed"),
    );
    let needs = format!("aks aks-aci-connector --var cluster={CLUSTER}");
    let snapshot = arm.run(&format!("snapshot {needs}")).exits(0).stdout;
    assert_eq!(
        snapshot,
        arm.run(&format!("snapshot {needs} --concurrency 1")).stdout
    );
    let sandbox = Sandbox::new();
    sandbox
        .write("now.json", snapshot)
        .fixture("formats/snapshot-v1-azure.json");
    let live = arm.report(&format!("check {needs}")).exits(1);
    assert_eq!(
        with_no_inputs(sandbox.report(&format!("check {needs} --against now.json"))),
        live.json()
    );
    assert_eq!(
        sandbox
            .report(&format!("check {needs} --against snapshot-v1-azure.json"))
            .gaps(),
        live.gaps()
    );
    sandbox
        .run(&format!(
            "{} --against now.json",
            can(READ_SUBNET, REGISTRY)
        ))
        .refuses(&["the snapshot does not cover"]);
}

fn with_no_inputs(run: crate::support::Run) -> serde_json::Value {
    crate::support::account::with(run.json(), "inputs", json!([]))
}

#[test]
fn an_api_version_that_azure_lacks_does_not_pass_for_a_scope_that_is_missing() {
    let tenant =
        Tenant::new()
            .assign(DEPLOYER, OWNER, SUBSCRIPTION)
            .deny(EVERYONE, VNET, json!({}));
    let lacking = |version| {
        failing(&tenant, version, error(404, "InvalidResourceType"))
            .report(&can(WRITE_SUBNET, VNET))
    };
    assert_eq!(
        lacking("api-version=2024-07-01-preview").gaps(),
        [format!("caller {WRITE_SUBNET} denied deny-assignment")]
    );
    lacking("/denyAssignments?")
        .exits(3)
        .says("InvalidResourceType");
}
