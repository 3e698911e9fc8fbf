//! The deployer's role, against the calls that the real azurerm provider made to a fake Resource Manager.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{NETWORK_CONTRIBUTOR, check, group, holds};
use crate::support::account::items;
use crate::support::shared::{files, read_plan};
use crate::support::{Sandbox, repository};

fn lower_case<'a>(lists: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    let all = lists.into_iter().flat_map(items);
    all.map(|it| it.as_str().unwrap().to_lowercase()).collect()
}

#[test]
fn the_role_holds_what_was_recorded() {
    let (mut held, mut recorded, mut granted) = (0, 0, 0);
    let mut truths = files(&repository("fixtures/recordings-azure"));
    truths.retain(|file| file.ends_with("truth.json"));
    for file in truths {
        let truth: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let (mut all_called, mut all_granted) = (BTreeSet::new(), BTreeSet::new());
        for (plan, phases) in [
            ("plan", ["plan", "apply"]),
            ("destroy-plan", ["destroy-plan", "destroy"]),
        ] {
            let sandbox = Sandbox::new();
            sandbox.write("plan.json", read_plan(file.parent().unwrap(), plan));
            let role = sandbox.run("policy -f plan.json").exits(0).json();
            all_granted.extend(lower_case([&role["Actions"], &role["DataActions"]]));
            all_called.extend(lower_case(phases.map(|phase| &truth["phases"][phase])));
        }
        println!("{}: missed {:?}", truth["name"], &all_called - &all_granted);
        let both = (&all_called & &all_granted).len();
        held += both;
        recorded += all_called.len();
        granted += all_granted.len();
    }
    println!("recall {held} of {recorded}, precision {held} of {granted}");
    assert!(recorded > 400 && 100 * held >= 99 * recorded && 100 * held >= 75 * granted);
}

#[test]
fn a_role_on_a_subnet_alone_does_not_reach_the_network_that_the_provider_reads() {
    let network = format!(
        "{}/providers/Microsoft.Network/virtualNetworks/hub",
        group("net")
    );
    let subnet = format!("{network}/subnets/nodes");
    let table = format!(
        "{}/providers/Microsoft.Network/routeTables/out",
        group("routes")
    );
    let plan = json!({
        "format_version": "1.2",
        "planned_values": {},
        "resource_changes": [{
            "address": "azurerm_subnet_route_table_association.a",
            "change": { "actions": ["create"], "after": { "subnet_id": subnet, "route_table_id": table } },
        }],
    });
    let denied = |scope: &str| {
        let rows = [
            holds(NETWORK_CONTRIBUTOR, scope),
            holds(NETWORK_CONTRIBUTOR, &table),
        ];
        let gaps = check(&plan, &rows, "").gaps();
        gaps.iter()
            .any(|gap| gap.contains("virtualNetworks/read denied"))
    };
    assert!(denied(&subnet) && !denied(&network));
}
