use serde_json::Value;

use super::{check, filled, managed_policy, reference};
use crate::support::account::{ACCOUNT, items};
use crate::support::shared::{files, shared};

fn eksctl_policies() -> Vec<Value> {
    let facts = reference("facts/eks-caller.json");
    let policies = facts["eksctl"]["policies"].as_object().unwrap().values();

    policies
        .map(|policy| filled(policy, &[("<account_id>", ACCOUNT)]))
        .collect()
}

#[test]
#[ignore = "reads ../shared"]
fn eksctl_and_its_sample_configs_pass_against_its_minimum_policies() {
    let policies = eksctl_policies();
    let folder = shared("reference/aws/upstream/eksctl");
    check(&format!("eks --var account={ACCOUNT}"), &policies).exits(0);
    let samples = files(&folder);
    assert_eq!(samples.len(), 4);
    for sample in samples {
        check(
            &format!("-f {} --var account={ACCOUNT}", sample.display()),
            &policies,
        )
        .exits(0);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_terraform_modules_list_passes_but_for_add_ons_which_it_predates() {
    let facts = reference("facts/eks-caller.json");
    let policy = [&facts["terraform_aws_eks"]["policy"]];
    check("eks --without eksctl --without addons", policy).exits(0);
    assert!(
        check("eks --without eksctl", policy)
            .exits(1)
            .gaps()
            .iter()
            .all(|gap| gap.contains("Addon"))
    );
}

#[test]
#[ignore = "reads ../shared"]
fn the_roles_pass_with_the_managed_policies_of_the_user_guide() {
    let facts = reference("facts/eks-caller.json");
    for (role, selection) in [
        ("cluster", "--identity cluster"),
        ("node", "--identity nodes --with pod-identity"),
    ] {
        let names = items(&facts["roles"][role]["managed_policies"]).iter();
        let policies: Vec<_> = names
            .map(|name| managed_policy(name.as_str().unwrap()))
            .collect();
        check(&format!("eks {selection}"), &policies).exits(0);
        for left_out in 0..policies.len() {
            let mut fewer = policies.clone();
            fewer[left_out] = managed_policy("AmazonSQSFullAccess");
            check(&format!("eks {selection}"), &fewer).exits(1);
        }
    }
}
