//! The credentials in use, against a loopback Resource Manager.

use serde_json::json;

use super::template;
use crate::azure::support::{CONTRIBUTOR, DEPLOYER, FakeArm, NETWORK_GROUP, Tenant};

#[test]
fn the_caller_deploys_the_template_and_no_open_name_is_asked_about() {
    let arm = FakeArm::serve(&Tenant::new().assign(DEPLOYER, CONTRIBUTOR, NETWORK_GROUP));
    let zone = json!({ "type": "Microsoft.Network/dnsZones", "name": "[newGuid()]" });
    let role = json!({ "type": "Microsoft.Authorization/roleAssignments", "name": "r" });
    arm.sandbox
        .write("zone.json", template(json!([zone])))
        .write("role.json", template(json!([role])));
    let parts: Vec<&str> = NETWORK_GROUP.split('/').collect();
    let (check, group) = (
        format!("check --live --subscription {}", parts[2]),
        parts[4],
    );

    arm.run(&format!(
        "{check} -f zone.json --var resource-group={group}"
    ))
    .exits(0);
    arm.run(&format!("{check} -f zone.json --var resource-group=other"))
        .exits(1);
    arm.run(&format!("{check} -f zone.json"))
        .exits(3)
        .says("--var resource-group=");
    let run = arm.report(&format!("{check} -f role.json")).exits(1);
    assert!(
        run.gaps()
            .contains(&format!("deployer {} denied no-allow", super::ASSIGN))
    );
    assert_eq!(arm.calls("unresolved"), [""; 0]);
}
