//! EKS and its add-ons.

use serde_json::{Value, json};

use super::{all_but, check, fails_until, only_if};
use crate::support::account::{admin, allow, deny, policy, with};
use crate::support::{Run, Sandbox};

const CREATE_LINKED_ROLE: &str = "iam:CreateServiceLinkedRole";

fn linked_role(service: &str) -> Value {
    let path = format!("arn:aws:iam::*:role/aws-service-role/{service}.amazonaws.com/*");
    only_if(
        allow(CREATE_LINKED_ROLE, &path),
        "StringEquals",
        "iam:AWSServiceName",
        format!("{service}.amazonaws.com"),
    )
}

fn passing_to(services: Value) -> [Value; 2] {
    [
        all_but("iam:PassRole"),
        only_if(
            allow("iam:PassRole", "*"),
            "StringEquals",
            "iam:PassedToService",
            services,
        ),
    ]
}

/// An administrator under one SCP statement.
fn under_scp(selection: &str, statement: &Value) -> Run {
    let sandbox = Sandbox::new();
    sandbox
        .write("admin.json", admin())
        .write("scp.json", policy([statement.clone()]));
    sandbox.report(&format!(
        "check {selection} --against admin.json --scp scp.json"
    ))
}

/// <https://github.com/terraform-aws-modules/terraform-aws-eks/pull/3422>
#[test]
fn karpenter_in_china_passes_its_role_to_ec2_under_both_names() {
    let selection = "karpenter --region cn-northwest-1";
    let run = check(selection, passing_to(json!("ec2.amazonaws.com.cn"))).exits(1);
    assert_eq!(run.gaps(), ["controller iam:PassRole denied condition"]);
    check(selection, passing_to(json!("ec2.amazonaws.com"))).exits(1);
    check(
        selection,
        passing_to(json!(["ec2.amazonaws.com", "ec2.amazonaws.com.cn"])),
    )
    .exits(0);
}

#[test]
fn every_launch_in_china_names_ec2_with_its_own_suffix() {
    let global_names = || passing_to(json!(["ec2.amazonaws.com", "eks.amazonaws.com"]));
    for selection in [
        "karpenter",
        "eks --with self-managed-nodes",
        "capa",
        "tkg-aws",
    ] {
        check(&format!("{selection} --region eu-west-1"), global_names()).exits(0);
        check(&format!("{selection} --region cn-north-1"), global_names())
            .exits(1)
            .says("ec2.amazonaws.com.cn");
    }
}

/// <https://github.com/XenitAB/terraform-modules/pull/396>
#[test]
fn the_first_managed_node_group_makes_a_service_linked_role() {
    let reported = [all_but(CREATE_LINKED_ROLE), linked_role("eks")];
    let gap = "caller iam:CreateServiceLinkedRole denied no-allow";
    fails_until(
        "eks --without eksctl",
        &reported,
        &[gap],
        linked_role("eks-nodegroup"),
    )
    .says("AWSServiceRoleForAmazonEKSNodegroup");
}

#[test]
fn every_first_use_of_a_service_needs_its_linked_role_and_no_other() {
    let first_uses = [
        (
            "eks --with fargate --with self-managed-nodes --with spot",
            "eks eks-nodegroup eks-fargate autoscaling spot",
        ),
        (
            "eks --identity cluster --with load-balancers",
            "elasticloadbalancing",
        ),
        (
            "aws-load-balancer-controller --with global-accelerator",
            "elasticloadbalancing globalaccelerator",
        ),
        ("karpenter --with first-spot-instance", "spot"),
        ("tkg-aws", "elasticloadbalancing"),
        (
            "capa --with fargate --with managed-machine-pools --with machine-pools --with spot",
            "elasticloadbalancing eks eks-nodegroup eks-fargate autoscaling spot",
        ),
    ];
    for (selection, services) in first_uses {
        let without = |left_out: &str| {
            let granted = services
                .split(' ')
                .filter(|service| *service != left_out)
                .map(linked_role);
            check(selection, granted.chain([all_but(CREATE_LINKED_ROLE)]))
        };
        without("").exits(0);
        services
            .split(' ')
            .for_each(|service| drop(without(service).exits(1)));
    }
}

/// <https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1578>
#[test]
fn security_groups_from_v1_lack_the_tag_that_the_v2_policy_tests() {
    let tagging =
        |operator, key, value| only_if(allow("ec2:CreateTags", "*"), operator, key, value);
    let reported = [
        all_but("ec2:CreateTags"),
        tagging("StringEquals", "ec2:CreateAction", "CreateSecurityGroup"),
        tagging("Null", "aws:ResourceTag/elbv2.k8s.aws/cluster", "false"),
    ];
    check("aws-load-balancer-controller", reported.clone()).exits(0);
    let fix = tagging("Null", "aws:ResourceTag/ingress.k8s.aws/cluster", "false");
    let gap = "controller ec2:CreateTags denied condition";
    fails_until(
        "aws-load-balancer-controller --with upgrade-from-v1",
        &reported,
        &[gap],
        fix,
    );
}

/// <https://github.com/aws/karpenter-provider-aws/issues/3176>
///
/// Only the EC2NodeClass says whether the tag is sent, so the check fails as `unknown` until it is told.
#[test]
fn an_scp_demands_a_tag_on_each_launch() {
    let launches = deny(
        "ec2:RunInstances",
        "arn:aws:ec2:*:*:instance/* arn:aws:ec2:*:*:volume/*",
    );
    let scp = only_if(launches, "Null", "aws:RequestTag/owner", "true");
    for workload in ["karpenter", "eks", "capa", "tkg-aws"] {
        under_scp(workload, &scp)
            .exits(3)
            .says("aws:RequestTag/owner");
        under_scp(
            &format!("{workload} --context aws:RequestTag/owner=otter"),
            &scp,
        )
        .exits(0);
    }
    let untagged = under_scp("karpenter --missing-context absent", &scp).exits(1);
    assert_eq!(untagged.gaps(), ["controller ec2:RunInstances denied scp"]);
}

/// <https://github.com/aws/karpenter-provider-aws/issues/9018>
///
/// The report's SCP tests the key on the launch template, for which RunInstances never has it.
#[test]
fn an_imdsv2_rule_on_launch_templates_stops_karpenters_trial_launch() {
    let rule = |resource| {
        only_if(
            deny("ec2:RunInstances", resource),
            "StringNotEquals",
            "ec2:MetadataHttpTokens",
            "required",
        )
    };
    let run = under_scp("karpenter", &rule("arn:aws:ec2:*:*:launch-template/*")).exits(1);
    assert_eq!(run.gaps(), ["controller ec2:RunInstances denied scp"]);
    let on_instances = rule("arn:aws:ec2:*:*:instance/*");
    under_scp("karpenter", &on_instances)
        .exits(3)
        .says("ec2:MetadataHttpTokens");
    under_scp(
        "karpenter --context ec2:MetadataHttpTokens=required",
        &on_instances,
    )
    .exits(0);
}

/// <https://github.com/eksctl-io/eksctl/issues/4251>
#[test]
fn eksctl_looks_for_an_oidc_provider_that_nobody_asked_for() {
    let no_oidc = deny("iam:*OpenIDConnectProvider", "*");
    let all_but_the_read = with(
        no_oidc.clone(),
        "Action",
        json!(["iam:CreateOpenID*", "iam:DeleteOpenID*"]),
    );
    let sandbox = Sandbox::new();
    sandbox.fixture("eks/new-cluster.yaml");
    for phase in ["create", "delete"] {
        let line = format!("check -f new-cluster.yaml --phase {phase} --against policy.json");
        let run = sandbox
            .write("policy.json", policy([allow("*", "*"), no_oidc.clone()]))
            .report(&line)
            .exits(3);
        // Newer releases carry on.
        assert_eq!(
            run.gaps(),
            ["caller iam:GetOpenIDConnectProvider unknown may-be-needed"]
        );
        sandbox
            .write(
                "policy.json",
                policy([allow("*", "*"), all_but_the_read.clone()]),
            )
            .report(&line)
            .exits(0);
    }
}
