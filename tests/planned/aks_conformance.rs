//! Real plans of Microsoft's and HashiCorp's AKS examples. What is right is model-labelled, from each example's source.

use crate::support::Sandbox;
use crate::support::shared::{files, shared};

/// What an example really lacks.
#[derive(Clone, Copy, PartialEq)]
enum Lacks {
    Nothing,
    /// Its cluster is created, and internal load balancers fail later.
    RoleOnNodeSubnets,
}

/// The modules assign the role on node subnets only when they are asked to.
const EXAMPLES: [(&str, Lacks); 13] = [
    // Both assign the role on the zone before the cluster, and link the zone themselves.
    ("avm-private", Lacks::RoleOnNodeSubnets),
    ("avm-waf-aligned", Lacks::RoleOnNodeSubnets),
    // The connector has its role.
    ("hc-aci", Lacks::RoleOnNodeSubnets),
    ("hc-monitoring-log-analytics", Lacks::Nothing),
    ("hc-nodes-on-internal-network", Lacks::RoleOnNodeSubnets),
    ("hc-public-ip", Lacks::RoleOnNodeSubnets),
    // With Azure CNI, the cluster does not write to the route table.
    ("hc-udr-cni", Lacks::RoleOnNodeSubnets),
    // In both, the module gives the ingress add-on all that it needs.
    ("mod-agic-brownfield", Lacks::RoleOnNodeSubnets),
    ("mod-application_gateway_ingress", Lacks::RoleOnNodeSubnets),
    ("mod-api_server_vnet_integration", Lacks::Nothing),
    ("mod-multiple_node_pools", Lacks::Nothing),
    ("mod-uai_and_assign_role_on_subnet", Lacks::Nothing),
    // The kubelet has AcrPull.
    ("mod-with_acr", Lacks::RoleOnNodeSubnets),
];

#[test]
#[ignore = "reads ../shared"]
fn real_plans_are_denied_what_they_lack_and_nothing_else() {
    let folder = shared("reference/real/azure-plans");
    assert_eq!(files(&folder).len(), EXAMPLES.len());
    for (name, lacks) in EXAMPLES {
        let plan = std::fs::read_to_string(folder.join(format!("{name}.json"))).unwrap();
        let run = Sandbox::new()
            .write("plan.json", plan)
            .report("check -f plan.json");
        let mut denied = run.findings();
        denied.retain(|finding| finding["verdict"] == "denied");
        assert_eq!(denied.is_empty(), lacks == Lacks::Nothing, "{name}");
        for finding in denied {
            let text = |key: &str| finding[key].as_str().unwrap();
            assert_eq!(text("identity"), "cluster", "{name}");
            assert!(text("reason").starts_with("Put nodes"), "{name}: {finding}");
            assert!(text("detail").contains("bites later"), "{name}: {finding}");
            assert!(!text("resource_address").contains('/'), "{name}: {finding}");
        }
    }
}
