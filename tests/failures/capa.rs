//! Cluster API Provider AWS, and TKG, which ships it.

use super::{all_but, check, fails_until};
use crate::support::Sandbox;
use crate::support::account::{Account, TKG_ROLES, admin, allow, deny};

/// <https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/2385>
#[test]
fn the_controllers_read_each_node_policy_before_attaching_it() {
    let read = |names: &[&str]| {
        let arns: Vec<_> = names
            .iter()
            .map(|name| format!("arn:aws:iam::aws:policy/{name}"))
            .collect();
        allow("iam:GetPolicy", &arns.join(" "))
    };
    let reported = [all_but("iam:GetPolicy"), read(&["AmazonEKSClusterPolicy"])];
    check("capa --with eks-iam", reported.clone()).exits(0);
    let fix = read(&[
        "AmazonEKSWorkerNodePolicy",
        "AmazonEKS_CNI_Policy",
        "AmazonEC2ContainerRegistryReadOnly",
    ]);
    let gap = "controllers iam:GetPolicy denied no-allow";
    fails_until(
        "capa --with eks-iam --with managed-machine-pools",
        &reported,
        &[gap],
        fix,
    );
}

/// <https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/4436>
#[test]
fn the_network_load_balancers_gaps_show_all_at_once() {
    let actions =
        "elasticloadbalancing:CreateListener elasticloadbalancing:ModifyTargetGroupAttributes";
    let gaps = [
        "controllers elasticloadbalancing:CreateListener denied no-allow",
        "controllers elasticloadbalancing:ModifyTargetGroupAttributes denied no-allow",
    ];
    fails_until("capa", &[all_but(actions)], &gaps, allow(actions, "*"));
}

/// <https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/1381>
#[test]
fn the_api_servers_load_balancer_has_its_tags_reconciled() {
    let actions = ["AddTags", "DescribeTags", "RemoveTags"]
        .map(|name| format!("elasticloadbalancing:{name}"));
    let all = actions.join(" ");
    for (selection, identity) in [
        ("capa@v0.6.6", "controllers"),
        ("capa", "controllers"),
        ("tkg-aws", "caller"),
    ] {
        let gaps = actions
            .each_ref()
            .map(|action| format!("{identity} {action} denied no-allow"));
        fails_until(
            selection,
            &[all_but(&all)],
            &gaps.each_ref().map(String::as_str),
            allow(&all, "*"),
        );
    }
}

/// <https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/1755>
#[test]
fn deleting_a_cluster_looks_for_elastic_ips_even_in_an_existing_vpc() {
    for (workload, identity) in [("capa@v0.6.6", "controllers"), ("tkg-aws", "caller")] {
        let selection = format!("{workload} --with existing-vpc --phase delete");
        let blocked = |actions| check(&selection, [allow("*", "*"), deny(actions, "*")]);
        assert_eq!(
            blocked("ec2:*Address*").exits(1).gaps(),
            [format!(
                "{identity} ec2:DescribeAddresses denied explicit-deny"
            )]
        );
        blocked("ec2:*Address").exits(0);
    }
}

/// <https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/1842>
#[test]
fn an_encrypted_image_needs_its_key() {
    let selection = "capa --with encrypted-volumes --var volume-key=finch";
    let key = |id: &str| allow("kms:*", &format!("arn:aws:kms:*:*:key/{id}"));
    let gaps = check(selection, [all_but("kms:*"), key("another")])
        .exits(1)
        .gaps();
    assert!(
        gaps.iter().all(|gap| gap.starts_with("controllers kms:")),
        "{gaps:?}"
    );
    check(selection, [all_but("kms:*"), key("finch")]).exits(0);
}

#[test]
fn every_workload_that_makes_volumes_needs_their_key_only_when_they_have_one() {
    for workload in ["capa", "tkg-aws", "karpenter", "ebs-csi", "velero"] {
        check(workload, [all_but("kms:*")]).exits(0);
        let gaps = check(
            &format!("{workload} --with encrypted-volumes"),
            [all_but("kms:*")],
        )
        .exits(1)
        .gaps()
        .join("\n");
        assert!(
            gaps.contains("kms:CreateGrant")
                && gaps.contains("kms:GenerateDataKeyWithoutPlaintext"),
            "{gaps}"
        );
    }
}

/// <https://github.com/kubernetes-sigs/cluster-api/issues/1640>
#[test]
fn machines_with_the_controllers_role_cannot_make_volumes() {
    let sandbox = Sandbox::new();
    let least = |identity: &str| {
        sandbox
            .run(&format!("policy capa@v0.6.6 --identity {identity}"))
            .exits(0)
            .json()
    };
    let roles = ["controllers", "control-plane"];
    sandbox.write(
        "account.json",
        roles.into_iter().fold(Account::new(), |account, name| {
            account.role(name, [least(name)])
        }),
    );
    let machines_as = |role: &str| {
        sandbox.report(&format!(
            "check capa@v0.6.6 --identity control-plane --principal {role} --against account.json"
        ))
    };
    let gaps = machines_as("controllers").exits(1).gaps();
    assert!(
        gaps.contains(&"control-plane ec2:CreateVolume denied no-allow".to_owned()),
        "{gaps:?}"
    );
    machines_as("control-plane").exits(0);
}

/// <https://github.com/vmware-tanzu/tanzu-framework/issues/1542>
#[test]
fn tkgs_stack_was_never_created() {
    let sandbox = Sandbox::new();
    let line = "check tkg-aws --principal deployer --against account.json";
    let run = sandbox
        .write("account.json", Account::new().user("deployer", [admin()]))
        .report(line)
        .exits(1);
    let missing = ["control-plane", "controllers", "nodes"]
        .map(|name| format!("{name} - denied identity-missing"));
    assert_eq!(run.says(TKG_ROLES[0]).gaps(), missing);
    sandbox.report(&format!("{line} --with stack")).exits(0);
    sandbox
        .write("account.json", Account::tkg(admin()))
        .report(line)
        .exits(0);
}

#[test]
fn an_option_needs_its_action_on_its_own_resource() {
    let cases = [
        (
            "capa",
            "iam:GetRole",
            "role/nodes.cluster-api-provider-aws.sigs.k8s.io",
            "capa@v2.0.2",
        ),
        (
            "capa --with existing-vpc",
            "ec2:CreateTags",
            "natgateway/*",
            "capa@v2.0.2 --with existing-vpc",
        ),
        (
            "capa --var addon-role=ebs",
            "iam:PassRole",
            "role/ebs",
            "capa",
        ),
        (
            "capa --var hook-role=drain",
            "iam:PassRole",
            "role/drain",
            "capa --with machine-pools",
        ),
        (
            "capa --var extra-policy=ssm",
            "iam:GetPolicy",
            "policy/ssm",
            "capa --with eks-iam",
        ),
        (
            "capa --with eks-iam,later-changes",
            "iam:UntagRole",
            "role/*",
            "capa --with eks-iam",
        ),
        (
            "capa --with placement-groups",
            "ec2:RunInstances",
            "placement-group/*",
            "capa",
        ),
        (
            "capa --with capacity-reservations",
            "ec2:RunInstances",
            "capacity-reservation/*",
            "capa",
        ),
        (
            "capa --with ipv6-pool",
            "ec2:CreateVpc",
            "ipv6pool-ec2/*",
            "capa --with ipv6",
        ),
        (
            "capa --with application-load-balancer",
            "elasticloadbalancing:DeleteListener",
            "listener/app/*",
            "capa",
        ),
        (
            "capa --with gateway-load-balancer",
            "elasticloadbalancing:DeleteListener",
            "listener/gwy/*",
            "capa",
        ),
    ];
    for (needing, action, resource, content) in cases {
        let but_that = || {
            [
                allow("*", "*"),
                deny(action, &format!("arn:aws:*:*:*:{resource}")),
            ]
        };
        check(needing, but_that()).exits(1).says(action);
        check(content, but_that()).exits(0);
    }
}

#[test]
fn a_release_that_is_not_listed_is_checked_as_the_nearest_that_is() {
    let lacking = || [all_but("elasticloadbalancing:CreateListener")];
    check("capa@v2.1.2", lacking())
        .exits(0)
        .says("does not list capa@v2.1.2, so capa@v2.0.2");
    check("capa@v2.10.0", lacking())
        .exits(1)
        .says("capa@v2.11.1 stands for it");
}

#[test]
fn clusterawsadms_config_among_the_grants_gets_the_command_that_prints_them() {
    Sandbox::new()
        .write("bootstrap.yaml", "apiVersion: bootstrap.aws.infrastructure.cluster.x-k8s.io/v1beta1\nkind: AWSIAMConfiguration\n")
        .run("check capa --against bootstrap.yaml")
        .refuses(&["bootstrap.yaml", "print-cloudformation-template --config"]);
}
