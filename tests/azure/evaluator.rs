//! One rule of Azure RBAC a test, each live and offline.

use serde_json::json;

use super::support::*;

const DELETE_GROUP: &str = "Microsoft.Resources/subscriptions/resourceGroups/delete";
const READ_BLOB: &str = "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read";

fn owner() -> Tenant {
    Tenant::new().assign(DEPLOYER, OWNER, SUBSCRIPTION)
}

fn custom(permissions: serde_json::Value) -> Tenant {
    Tenant::new()
        .role(CUSTOM, "Custom", permissions)
        .assign(DEPLOYER, CUSTOM, SUBSCRIPTION)
}

#[test]
fn not_actions_subtract_only_from_their_own_block() {
    let block = json!({"actions": ["microsoft.network/*"], "notActions": ["*/WRITE"]});
    custom(json!([block])).answers(READ_SUBNET, VNET, "allowed");
    custom(json!([block])).answers(WRITE_SUBNET, VNET, "denied no-allow");
    custom(json!([block, {"actions": [WRITE_SUBNET]}])).answers(WRITE_SUBNET, VNET, "allowed");
    custom(json!([block]))
        .assign(DEPLOYER, NETWORK_CONTRIBUTOR, VNET)
        .answers(WRITE_SUBNET, VNET, "allowed");
}

#[test]
fn the_planes_are_separate() {
    owner().answers(READ_BLOB, SUBSCRIPTION, "denied no-allow");
    let data = custom(json!([{"dataActions": ["*"]}])).lock("ReadOnly", SUBSCRIPTION);
    data.answers(
        &READ_BLOB.replace("/read", "/write"),
        SUBSCRIPTION,
        "allowed",
    );
    data.answers(READ_SUBNET, SUBSCRIPTION, "denied no-allow");
}

#[test]
fn a_star_between_slashes_may_be_nothing() {
    let operator = custom(
        json!([{"actions": ["Microsoft.ManagedIdentity/userAssignedIdentities/*/assign/action"]}]),
    );
    operator.answers(
        "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action",
        NETWORK_GROUP,
        "allowed",
    );
}

#[test]
fn a_grant_below_the_scope_is_not_a_grant_of_it() {
    let tenant = Tenant::new().assign(DEPLOYER, OWNER, POD_SUBNET);
    tenant.finds(
        &can(READ_SUBNET, VNET),
        &[&format!("caller {READ_SUBNET} denied no-allow")],
        &["only further down"],
    );
}

#[test]
fn a_deny_for_everyone_blocks_an_owner_unless_excluded() {
    let denied = |properties| owner().deny(EVERYONE, NETWORK_GROUP, properties);
    denied(json!({})).answers(WRITE_SUBNET, VNET, "denied deny-assignment");
    denied(json!({})).answers(READ_SUBNET, VNET, "allowed");
    denied(json!({})).answers(WRITE_SUBNET, SUBSCRIPTION, "allowed");
    let excluded = json!([{"id": DEPLOYER.replace('-', "").to_uppercase(), "type": "User"}]);
    denied(json!({"excludePrincipals": excluded})).answers(WRITE_SUBNET, VNET, "allowed");
    denied(json!({"denyAssignmentEffect": "audit"})).answers(WRITE_SUBNET, VNET, "allowed");
    denied(json!({"doNotApplyToChildScopes": true})).answers(WRITE_SUBNET, VNET, "allowed");
    denied(json!({"doNotApplyToChildScopes": true})).answers(
        WRITE_SUBNET,
        NETWORK_GROUP,
        "denied deny-assignment",
    );
    denied(json!({"condition": "ActionMatches{'*/delete'}"})).answers(
        WRITE_SUBNET,
        VNET,
        "allowed",
    );
    owner()
        .deny(STRANGER, VNET, json!({}))
        .answers(WRITE_SUBNET, VNET, "allowed");
}

#[test]
fn a_deny_that_names_a_group_turns_on_membership() {
    let (line, outsider) = (
        can(WRITE_SUBNET, VNET),
        owner().deny(GROUP, VNET, json!({})),
    );
    outsider.live(&line).exits(0);
    outsider.offline(&line).exits(3);
    outsider
        .offline(&format!("{line} --member-of {GROUP}"))
        .exits(1);
    Tenant {
        members: vec![DEPLOYER],
        ..outsider
    }
    .live(&line)
    .exits(1);

    let exempting = owner().deny(
        EVERYONE,
        VNET,
        json!({"excludePrincipals": [{"id": GROUP, "type": "Group"}]}),
    );
    exempting.answers(WRITE_SUBNET, VNET, "unknown deny-assignment");
    exempting
        .offline(&format!("{line} --member-of {GROUP}"))
        .exits(0);
    Tenant {
        members: vec![DEPLOYER],
        ..exempting
    }
    .assign(GROUP, READER, VNET)
    .live(&line)
    .exits(0);
}

#[test]
fn locks_beat_any_role() {
    let (keep, freeze) = (
        owner().lock("CanNotDelete", VNET),
        owner().lock("ReadOnly", NETWORK_GROUP),
    );
    keep.answers(WRITE_SUBNET, POD_SUBNET, "allowed");
    keep.answers(
        "Microsoft.Network/virtualNetworks/subnets/delete",
        POD_SUBNET,
        "denied lock",
    );
    keep.answers(DELETE_GROUP, NETWORK_GROUP, "denied lock");
    keep.answers(DELETE_GROUP, NODE_GROUP, "allowed");
    freeze.answers(READ_SUBNET, VNET, "allowed");
    freeze.answers(WRITE_SUBNET, VNET, "denied lock");
    freeze.answers(
        "Microsoft.Storage/storageAccounts/listKeys/action",
        NETWORK_GROUP,
        "denied lock",
    );
    freeze.answers(JOIN_SUBNET, VNET, "unknown lock");
    freeze.answers(
        "Microsoft.Authorization/locks/delete",
        NETWORK_GROUP,
        "allowed",
    );
}

#[test]
fn every_layer_that_blocks_is_named_and_the_missing_role_is_still_offered() {
    let tenant = Tenant {
        unregistered: vec!["Microsoft.Network"],
        ..Tenant::new()
    }
    .assign(DEPLOYER, READER, VNET);
    let phrases = [
        "`freeze`",
        "`keep`",
        "is not registered",
        "No role assignment grants it",
        "--role 'Network Contributor'",
    ];
    let gap = format!("caller {WRITE_SUBNET} denied deny-assignment");
    tenant
        .clone()
        .deny(DEPLOYER, VNET, json!({}))
        .lock("ReadOnly", VNET)
        .finds(&can(WRITE_SUBNET, VNET), &[&gap], &phrases);
    tenant.answers(READ_SUBNET, VNET, "allowed");
}

#[test]
fn an_eligible_role_grants_nothing_until_it_is_activated() {
    let tenant = Tenant::new()
        .assign(DEPLOYER, READER, SUBSCRIPTION)
        .eligible_for(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION);
    tenant.finds(
        &can(WRITE_SUBNET, VNET),
        &[&format!("caller {WRITE_SUBNET} denied no-allow")],
        &["activate it"],
    );
    tenant
        .live(&can(WRITE_SUBNET, VNET))
        .never_says("az role assignment create");
    tenant
        .live(&can(ASSIGN_ROLE, VNET))
        .exits(1)
        .never_says("activate it");
}

#[test]
fn a_missing_definition_clouds_only_what_it_could_decide() {
    let tenant = Tenant::new()
        .assign(DEPLOYER, READER, SUBSCRIPTION)
        .assign(DEPLOYER, CUSTOM, VNET);
    tenant.finds(
        &can(WRITE_SUBNET, VNET),
        &[&format!("caller {WRITE_SUBNET} unknown unreadable")],
        &[CUSTOM],
    );
    tenant.answers(READ_SUBNET, VNET, "allowed");
    tenant.answers(WRITE_SUBNET, NODE_GROUP, "denied no-allow");
}
