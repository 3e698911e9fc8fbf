//! `openshift-azure`, `aro`, and CredentialsRequests for Azure.

use serde_json::{Value, json};

use super::{denied, resources_of, sandbox};
use crate::azure::support::*;

fn role(actions: impl Into<Value>) -> Value {
    json!({ "Name": "own", "Actions": actions.into() })
}

fn group(name: &str) -> String {
    format!("{SUBSCRIPTION}/resourceGroups/{name}")
}

#[test]
fn an_install_config_puts_each_need_in_its_own_resource_group() {
    let sandbox = sandbox();
    let line = format!(
        "check -f install-config-azure.yaml --subscription {SUBSCRIPTION_ID} --against role.json"
    );
    let run = sandbox
        .write("role.json", role(json!(["*"])))
        .report(&line)
        .exits(0)
        .never_says("MADE-UP");
    assert_eq!(resources_of(&run, JOIN_SUBNET), [group("network")]);
    assert_eq!(
        resources_of(&run, "Microsoft.Compute/virtualMachines/write"),
        [group("otter")]
    );
    assert_eq!(
        resources_of(&run, "Microsoft.Network/dnsZones/CNAME/write"),
        [group("dns")]
    );
    assert_eq!(
        resources_of(&run, "Microsoft.Network/virtualNetworks/write"),
        [""; 0]
    );
    let key = format!(
        "{}/providers/Microsoft.Compute/diskEncryptionSets/otter-disks",
        group("keys")
    );
    assert_eq!(
        resources_of(&run, "Microsoft.Compute/diskEncryptionSets/read"),
        [key]
    );
}

#[test]
fn contributor_alone_cannot_assign_the_roles_that_either_installer_makes() {
    let contributor = Tenant::new().assign(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION);
    for (workload, way_out) in [
        ("openshift-azure", "--without new-identity"),
        ("aro", "--with preassigned-roles"),
    ] {
        let line = format!("check {workload} --identity installer --principal {DEPLOYER}");
        let run = contributor.live(&line).exits(1);
        assert!(denied(&run).contains(&ASSIGN_ROLE.to_owned()));
        assert!(
            denied(&run)
                .iter()
                .all(|operation| operation.starts_with("Microsoft.Authorization/"))
        );
        contributor.finds(&format!("{line} {way_out}"), &[], &[]);
        Tenant::new()
            .assign(DEPLOYER, OWNER, SUBSCRIPTION)
            .finds(&line, &[], &[]);
    }
}

#[test]
fn a_role_file_is_checked_against_the_requests_for_azure_and_the_report_says_so() {
    let sandbox = sandbox();
    let line = "check -f credentials-requests.yaml --against role.json";
    let both_planes = json!({ "Name": "own", "Actions": ["*"], "DataActions": ["*"] });
    sandbox
        .write("role.json", both_planes)
        .report(line)
        .exits(0)
        .says("The cloud is azure")
        .never_says("arn:");
    let run = sandbox
        .write("role.json", role(json!(["*/read"])))
        .report(line)
        .exits(1);
    assert!(
        denied(&run)
            .iter()
            .all(|operation| !operation.ends_with("/read"))
    );
}

mod conformance {
    use super::*;
    use crate::support::account::items;
    use crate::support::shared::{document, files, shared};

    /// The operations of the requirements that `keep` picks.
    fn listed(file: &str, keep: impl Fn(&Value) -> bool) -> Value {
        let facts = document(&shared(&format!("reference/azure/facts/{file}")));
        let kept = items(&facts["requirements"]).iter().filter(|one| keep(one));

        kept.flat_map(|one| items(&one["actions"]))
            .cloned()
            .collect()
    }

    #[test]
    #[ignore = "reads ../shared"]
    fn the_vendors_lists_pass() {
        let installer = listed("openshift-ipi.json", |_| true);
        let sandbox = sandbox();
        sandbox
            .write("role.json", role(installer))
            .report("check openshift-azure --against role.json")
            .exits(0);
        let all = "--with preassigned-roles,route-table,nat-gateway,security-group,disk-encryption";
        for (identity, theirs) in [
            ("cluster", "cluster service"),
            ("resource-provider", "resource provider"),
        ] {
            let is_theirs = |one: &Value| {
                one["identity"] == "both" || one["identity"].as_str().unwrap().contains(theirs)
            };
            sandbox.write("role.json", role(listed("aro.json", is_theirs)));
            sandbox
                .report(&format!(
                    "check aro --identity {identity} {all} --against role.json"
                ))
                .exits(0);
        }
    }

    #[test]
    #[ignore = "reads ../shared"]
    fn every_request_passes_for_an_owner_of_both_planes_and_with_its_own_role() {
        let folder = shared("reference/aws/upstream/openshift");
        let sandbox = sandbox();
        sandbox.write(
            "owner.json",
            json!({ "Name": "all", "Actions": ["*"], "DataActions": ["*"] }),
        );
        let for_azure = |path: &std::path::PathBuf| {
            std::fs::read_to_string(path)
                .unwrap()
                .contains("AzureProviderSpec")
        };
        let requests: Vec<_> = files(&folder).into_iter().filter(for_azure).collect();
        assert!(requests.len() >= 5);
        for path in requests {
            let needs = format!("-f {} --subscription {SUBSCRIPTION_ID}", path.display());
            sandbox
                .report(&format!("check {needs} --against owner.json"))
                .exits(0);
            sandbox.write(
                "own.json",
                sandbox.run(&format!("policy {needs}")).exits(0).stdout,
            );
            sandbox
                .report(&format!("check {needs} --against own.json"))
                .exits(0);
        }
    }
}
