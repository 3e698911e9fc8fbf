//! Real plans, the vendors' stacks, and the authenticator's rules.

use std::collections::BTreeSet;
use std::path::Path;

use super::aws_auth::{administrator, check};
use crate::support::Run;
use crate::support::account::items;
use crate::support::shared::{document, files, shared};

const JOIN: &str = "Microsoft.Network/virtualNetworks/subnets/join/action";
const READ: &str = "Microsoft.Network/virtualNetworks/subnets/read";

fn against(path: &Path, line: &str) -> Run {
    super::against(std::fs::read_to_string(path).unwrap(), line)
}

#[test]
#[ignore = "reads ../shared"]
fn three_real_plans_give_what_their_assignments_imply() {
    let folder = shared("reference/azure/recorded/terraform");
    let gaps = |name: &str| against(&folder.join(name), "check").gaps();
    let lacks = |identity: &str, action: &str| format!("{identity} {action} denied no-allow");
    // Both assignments are the add-on's: Contributor on the gateway, and Reader on the group. No subnet can be joined.
    assert_eq!(
        gaps("plan-aks-agic.json"),
        [
            lacks("cluster", JOIN),
            lacks("cluster", READ),
            lacks("ingress", JOIN)
        ]
    );
    // The module's assignment for the control plane is off, and the gateway's subnet comes through a local.
    let open = |action: &str| format!("ingress {action} unknown unresolved");
    assert_eq!(
        gaps("plan-aks-module.json"),
        [
            lacks("cluster", JOIN),
            lacks("cluster", READ),
            open(JOIN),
            open(READ)
        ]
    );
    // The cluster brings no subnet and has no add-on, so the platform's own grant is enough.
    assert_eq!(gaps("plan-aks-user-assigned.json"), [""; 0]);
}

#[test]
#[ignore = "reads ../shared"]
fn tkgs_stacks_pass_for_the_roles_that_they_create() {
    let folder = shared("reference/aws/upstream/tanzu-framework");
    let stacks: Vec<_> = files(&folder)
        .into_iter()
        .filter(|path| path.to_string_lossy().contains("cloudformation-"))
        .collect();
    assert!(stacks.len() >= 6);
    for path in stacks {
        let version = path.parent().unwrap().file_name().unwrap().display();
        let flags = if path.to_string_lossy().contains("tmc-disabled") {
            "--without mission-control"
        } else {
            ""
        };
        let line =
            format!("check tkg-aws@{version} --identity control-plane,controllers,nodes {flags}");
        against(&path, &line)
            .exits(0)
            .says("trusts ec2.amazonaws.com");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn capas_stacks_pass_but_for_the_fargate_role() {
    let folder = shared("reference/aws/upstream/cluster-api-provider-aws");
    let mut gaps = BTreeSet::new();
    for (path, selection) in crate::aws::capa_stacks(&folder) {
        gaps.extend(
            against(&path, &format!("check {selection}"))
                .gaps()
                .into_iter()
                .map(|gap| (selection.contains("fargate"), gap)),
        );
    }
    assert!(
        gaps.iter()
            .all(|(fargate, gap)| *fargate && gap.contains("iam:CreateServiceLinkedRole denied")),
        "{gaps:#?}"
    );
    assert!(!gaps.is_empty());
}

#[test]
#[ignore = "reads ../shared"]
fn karpenters_stack_passes_for_its_policies_and_its_node_role() {
    let path = shared("reference/aws/upstream/karpenter/v1.14/cloudformation.yaml");
    let place = "--var ClusterName=otter --region eu-west-1 --var account=111122223333";
    against(
        &path,
        &format!("check karpenter --principal *Policy --var cluster=otter {place}"),
    )
    .exits(0);
    against(
        &path,
        &format!("check karpenter --principal *Policy --var cluster=beaver {place}"),
    )
    .exits(1);
    against(
        &path,
        &format!("check eks --identity nodes --principal KarpenterNodeRole {place}"),
    )
    .exits(0);
}

#[test]
#[ignore = "reads ../shared"]
fn the_authenticators_vectors_hold() {
    let path = shared("reference/aws/facts/eks-aws-auth.json");
    let facts = document(&path);
    let maps = |caller: &serde_json::Value, entry: &serde_json::Value| {
        let flags = format!(
            "--identity principal --principal {}",
            caller.as_str().unwrap()
        );
        check(&[administrator(entry.as_str().unwrap())], &flags).code == 0
    };
    for case in items(&facts["matching_examples"]["cases"]) {
        assert_eq!(
            maps(&case["caller"], &case["rolearn"]).to_string(),
            case["matches"].to_string().replace('"', ""),
            "{case}"
        );
    }
    for case in items(&facts["canonicalisation_vectors"]["cases"]) {
        match case["canonical"].as_str() {
            // STS never issues a session's ARN with a path in it.
            Some(canonical) if canonical.contains("role/Org/") => {
                assert!(!maps(&case["input"], &case["canonical"]))
            }
            Some(_) => assert!(maps(&case["input"], &case["canonical"]), "{case}"),
            None => assert_eq!(
                check(&[administrator(case["input"].as_str().unwrap())], "").code,
                1
            ),
        }
    }
}
