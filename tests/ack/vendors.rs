//! No crying wolf: an administrator passes, and so does each controller's recommended policy but for known gaps.

use super::workloads;
use crate::support::Sandbox;
use crate::support::account::{Account, admin};

/// Actions that a controller calls and its recommended policy lacks.
pub struct Gap {
    /// `GROUP/Kind`.
    pub kind: &'static str,
    pub actions: &'static [&'static str],
    /// Where the controller makes the calls, under github.com/aws-controllers-k8s.
    pub evidence: &'static str,
}

pub const GAPS: [Gap; 5] = [
    Gap {
        kind: "iam.services.k8s.aws/Group",
        actions: &["iam:ListGroupPolicies"],
        evidence: "iam-controller/tree/1bb7fc9f/pkg/resource/group",
    },
    Gap {
        kind: "iam.services.k8s.aws/InstanceProfile",
        actions: &[
            "iam:CreateInstanceProfile",
            "iam:DeleteInstanceProfile",
            "iam:GetInstanceProfile",
            "iam:TagInstanceProfile",
            "iam:UntagInstanceProfile",
        ],
        evidence: "iam-controller/tree/1bb7fc9f/pkg/resource/instance_profile",
    },
    Gap {
        kind: "iam.services.k8s.aws/ServiceLinkedRole",
        actions: &["iam:CreateServiceLinkedRole", "iam:DeleteServiceLinkedRole"],
        evidence: "iam-controller/tree/1bb7fc9f/pkg/resource/service_linked_role",
    },
    Gap {
        kind: "kms.services.k8s.aws/Alias",
        actions: &["kms:UpdateAlias"],
        evidence: "kms-controller/tree/1dc0f39d/pkg/resource/alias",
    },
    Gap {
        kind: "kms.services.k8s.aws/Grant",
        actions: &["kms:CreateGrant", "kms:RevokeGrant"],
        evidence: "kms-controller/tree/1dc0f39d/pkg/resource/grant",
    },
];

/// Checks a workload at default features against an account's role `controller`.
pub fn has_only_its_known_gaps(workload: &str, account: &Account) {
    let sandbox = Sandbox::new();
    sandbox.write("account.json", account);
    let group = format!("{}.", workload.trim_start_matches("ack-"));
    let known = GAPS
        .iter()
        .filter(|gap| gap.kind.starts_with(&group))
        .flat_map(|gap| gap.actions);
    let mut expected: Vec<String> = known
        .map(|action| format!("controller {action} denied no-allow"))
        .collect();
    expected.sort();
    let run = sandbox.report(&format!(
        "check {workload} --against account.json --principal controller"
    ));
    assert_eq!(run.gaps(), expected, "{workload}");
}

#[test]
fn an_administrator_passes_every_field_of_every_controller() {
    let sandbox = Sandbox::new();
    sandbox.write("admin.json", admin());
    let workloads = workloads();
    assert!(workloads.len() >= 60);
    for features in [
        "",
        "--with all-fields --with first-use --with cross-account",
    ] {
        sandbox
            .report(&format!(
                "check {} --against admin.json {features}",
                workloads.join(" ")
            ))
            .exits(0);
    }
}

/// Recommended inline policies are the vendors' files, so the conformance tests check those.
#[test]
fn the_recommended_managed_policies_pass() {
    for (workload, policy) in [
        ("ack-dynamodb", "AmazonDynamoDBFullAccess"),
        ("ack-ec2", "AmazonEC2FullAccess"),
        ("ack-ecr", "AmazonEC2ContainerRegistryFullAccess"),
        ("ack-elasticache", "AmazonElastiCacheFullAccess"),
        ("ack-rds", "AmazonRDSFullAccess"),
        ("ack-route53", "AmazonRoute53FullAccess"),
        ("ack-s3", "AmazonS3FullAccess"),
        ("ack-secretsmanager", "SecretsManagerReadWrite"),
        ("ack-sns", "AmazonSNSFullAccess"),
        ("ack-sqs", "AmazonSQSFullAccess"),
    ] {
        let arn = format!("arn:aws:iam::aws:policy/{policy}");
        has_only_its_known_gaps(
            workload,
            &Account::new()
                .role("controller", [])
                .attach("controller", &arn),
        );
    }
}
