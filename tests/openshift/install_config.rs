//! `-f install-config.yaml` for AWS.

use super::{actions, all_but, denied, edit, resources_of, sandbox};
use crate::support::Run;
use crate::support::account::{Account, admin, allow, policy};

const STOCK: &str = "install-config-aws.yaml";
const OWN: &str = "install-config-aws-own-network.yaml";
const REGION: &str = "    region: eu-west-1\n";

fn check_edited(from: &str, to: &str) -> Run {
    let sandbox = sandbox();
    edit(&sandbox, STOCK, from, to);
    sandbox
        .report("check -f edited.yaml --against admin.json")
        .exits(0)
}

fn with_platform(lines: &str) -> Run {
    check_edited(REGION, &format!("{REGION}    {lines}\n"))
}

fn with_top(lines: &str) -> Run {
    check_edited("publish: External", lines)
}

#[test]
fn a_stock_config_is_the_workload_at_its_defaults_with_the_clusters_names() {
    let sandbox = sandbox();
    let run = sandbox
        .report(&format!("check -f {STOCK} --against admin.json"))
        .exits(0);
    assert_eq!(
        actions(&run),
        actions(
            &sandbox
                .report("check openshift-aws --against admin.json")
                .exits(0)
        )
    );
    assert_eq!(
        resources_of(&run, "s3:PutObject"),
        ["arn:aws:s3:::openshift-bootstrap-data-otter-*/*"]
    );
    assert_eq!(
        resources_of(&run, "ec2:TerminateInstances"),
        ["arn:aws:ec2:eu-west-1:*:instance/*"]
    );
}

#[test]
fn each_setting_adds_its_group_and_drops_what_it_replaces() {
    let stock = actions(&with_platform(""));
    for (setting, added, dropped) in [
        ("subnets: [subnet-1]", "tag:UntagResources", "ec2:CreateVpc"),
        (
            "vpc: {subnets: [{id: subnet-1}]}",
            "tag:UntagResources",
            "ec2:DeleteVpc",
        ),
        ("hostedZone: Z1", "", "route53:CreateHostedZone"),
        (
            "hostedZoneRole: arn:aws:iam::444455556666:role/dns",
            "sts:AssumeRole",
            "",
        ),
        (
            "ipFamily: DualStackIPv4Primary",
            "ec2:CreateEgressOnlyInternetGateway",
            "",
        ),
        (
            "publicIpv4Pool: ipv4pool-ec2-1",
            "ec2:DescribePublicIpv4Pools",
            "",
        ),
        (
            "defaultMachinePlatform: {type: m6i.xlarge}",
            "ec2:DescribeInstanceTypes",
            "",
        ),
        (
            "defaultMachinePlatform: {iamRole: mine}",
            "iam:UntagRole",
            "iam:CreateRole",
        ),
        (
            "defaultMachinePlatform: {iamProfile: mine}",
            "iam:UntagInstanceProfile",
            "iam:CreateInstanceProfile",
        ),
        (
            "defaultMachinePlatform: {hostPlacement: {affinity: DedicatedHost}}",
            "ec2:DescribeHosts",
            "",
        ),
        // The installer matches keys in any case.
        (
            "defaultMachinePlatform: {rootVolume: {kmsKeyArn: k}}",
            "kms:CreateGrant",
            "",
        ),
    ] {
        let now = actions(&with_platform(setting));
        assert!(
            added.is_empty() || (now.contains(added) && !stock.contains(added)),
            "{setting} adds {added}"
        );
        assert!(
            dropped.is_empty() || (!now.contains(dropped) && stock.contains(dropped)),
            "{setting} drops {dropped}"
        );
    }
    assert_eq!(
        actions(&with_platform("subnets: []\n    hostedZone: \"\"")),
        stock
    );
}

#[test]
fn an_edge_pool_has_its_own_role_and_wavelength_needs_a_gateway() {
    let edge = |zone| {
        check_edited(
            "compute:\n",
            &format!("compute:\n  - {{name: edge, platform: {{aws: {{zones: [{zone}]}}}}}}\n"),
        )
    };
    let local = edge("us-east-1-nyc-1a");
    assert!(
        resources_of(&local, "iam:CreateRole")
            .contains(&"arn:aws:iam::*:role/otter-*-edge-role".to_owned())
    );
    assert!(!actions(&local).contains("ec2:CreateCarrierGateway"));
    assert!(actions(&edge("us-east-1-wl1-nyc-wlz-1")).contains("ec2:CreateCarrierGateway"));
}

#[test]
fn a_role_for_one_pool_leaves_the_others_to_the_installer() {
    let run = check_edited("platform: {}", "platform: {aws: {iamRole: mine}}");
    assert_eq!(
        resources_of(&run, "iam:PassRole"),
        [
            "arn:aws:iam::*:role/mine",
            "arn:aws:iam::*:role/otter-*-worker-role"
        ]
    );
    assert!(actions(&run).contains("iam:CreateRole"));
}

#[test]
fn the_mode_decides_what_the_installers_keys_need() {
    let telling = [
        "iam:SimulatePrincipalPolicy",
        "iam:CreateUser",
        "ec2:AttachVolume",
    ];
    for (line, expected) in [
        ("", [true, true, false]),
        ("credentialsMode: Mint", [false, true, false]),
        ("credentialsMode: Passthrough", [false, false, true]),
        ("credentialsMode: Manual", [false, false, false]),
    ] {
        let asked = actions(&with_top(line));
        assert_eq!(
            telling.map(|action| asked.contains(action)),
            expected,
            "{line}"
        );
    }
}

#[test]
fn only_the_installers_own_test_makes_an_install_need_the_way_out() {
    let sandbox = sandbox();
    sandbox.write("p.json", all_but("ec2:DeleteVpc s3:DeleteBucket"));
    let create = |more| {
        denied(&sandbox.report(&format!(
            "check openshift-aws --phase create --against p.json {more}"
        )))
    };
    assert_eq!(create(""), ["ec2:DeleteVpc", "s3:DeleteBucket"]);
    assert_eq!(create("--with mint"), ["s3:DeleteBucket"]);
    edit(
        &sandbox,
        STOCK,
        REGION,
        "    region: us-iso-east-1\n    bestEffortDeleteIgnition: yes\n",
    );
    sandbox
        .report("check -f edited.yaml --against p.json")
        .exits(0);
}

#[test]
fn a_capability_that_is_off_needs_nothing() {
    let asked = actions(&with_top(
        "credentialsMode: Passthrough\ncapabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Storage]}",
    ));
    assert!(asked.contains("ec2:AttachVolume") && !asked.contains("s3:PutBucketPublicAccessBlock"));
}

#[test]
fn manual_mode_checks_the_users_roles_and_those_of_ccoctl() {
    let ccoctl = [
        "otter-openshift-machine-api-aws-cloud-credentials",
        "otter-openshift-ingress-operator-cloud-credentials",
        "otter-openshift-image-registry-installer-cloud-credentials",
        // Cut to IAM's 64 characters.
        "otter-openshift-cloud-network-config-controller-cloud-credential",
    ];
    let account = ccoctl.into_iter().fold(Account::new(), |account, role| {
        account.role(role, [admin()])
    });
    let account = account
        .user("deployer", [admin()])
        .role("otter-control-plane", [admin()])
        .role(
            "otter-nodes",
            [policy([allow("ec2:DescribeInstances", "*")])],
        );
    let sandbox = sandbox();
    sandbox.write("account.json", account);
    let check = format!("check -f {OWN} --against account.json --principal deployer");

    let run = sandbox
        .report(&format!("{check} --var ccoctl-name=otter"))
        .exits(1);
    assert_eq!(
        run.gaps(),
        [
            "ebs-csi - denied identity-missing",
            "workers ec2:DescribeRegions denied no-allow"
        ]
    );
    let key = "arn:aws:kms:eu-west-1:111122223333:key/0b5c7a52-1d6e-4f30-9a41-7c2e8d3f6b19";
    assert_eq!(resources_of(&run, "kms:ReEncryptTo"), [key]);
    assert_eq!(
        resources_of(&run, "route53:ChangeResourceRecordSets"),
        ["arn:aws:route53:::hostedzone/Z0OTTER"]
    );
    sandbox.run(&check).says("needs one value for ccoctl-name");
}

#[test]
fn a_placeholder_name_is_a_wildcard() {
    let run = check_edited("name: otter", "name: ${CLUSTER_NAME}");
    assert_eq!(
        resources_of(&run, "iam:CreateUser"),
        ["arn:aws:iam::*:user/*-*"]
    );
}

#[test]
fn the_generated_policy_passes_in_every_mode() {
    let sandbox = sandbox();
    for flags in [
        format!("-f {STOCK}"),
        format!("-f {OWN}"),
        format!("-f {STOCK} --with passthrough"),
    ] {
        sandbox.write(
            "least.json",
            sandbox.run(&format!("policy {flags}")).exits(0).stdout,
        );
        sandbox
            .report(&format!("check {flags} --against least.json"))
            .exits(0);
    }
}

#[test]
fn secrets_are_never_printed() {
    let sandbox = sandbox();
    sandbox.write("p.json", all_but("iam:*"));
    for command in [
        "check --against p.json -v",
        "check --against p.json --format json",
        "policy",
        "policy --missing --against p.json",
    ] {
        let run = sandbox
            .run(&format!("{command} -f {STOCK}"))
            .says("iam:CreateUser");
        run.never_says("MADE-UP");
    }
    // Slips that put a secret where a setting is read, or break the file at one.
    for (from, to) in [
        ("pullSecret:", "credentialsMode:"),
        ("sshKey:", "compute:"),
        ("publish: External\npullSecret:", "publish:"),
        ("}}}'", "}}}"),
        ("pullSecret: '", "pullSecret: "),
        ("sshKey: ", "sshKey: *"),
    ] {
        edit(&sandbox, STOCK, from, to);
        sandbox
            .run("check -f edited.yaml --against admin.json")
            .refuses(&["edited.yaml:"])
            .never_says("MADE-UP");
    }
}

#[test]
fn a_bad_config_names_its_line_and_cure() {
    let sandbox = sandbox();
    for (from, to, phrases) in [
        (
            "publish: External",
            "credentialsMode: Minted",
            ["edited.yaml:16", "Mint, Passthrough, Manual"],
        ),
        ("name: otter", "name: 水獺", ["edited.yaml:4", "DNS name"]),
        (
            "  aws:",
            "  gcp:",
            ["edited.yaml:13", "other platforms cannot be checked"],
        ),
        (
            "  aws:",
            "  azure: {region: x}\n  aws:",
            ["edited.yaml:13", "keep one"],
        ),
        (
            "platform: {}",
            "platform: aws",
            ["edited.yaml:7", "a map of keys"],
        ),
        (
            "region: eu-west-1",
            "region: [a, b]",
            ["edited.yaml:15", "a single value"],
        ),
    ] {
        edit(&sandbox, STOCK, from, to);
        sandbox
            .run("check -f edited.yaml --against admin.json")
            .refuses(&phrases);
    }

    sandbox
        .run(&format!("check openshift-aws --against {STOCK}"))
        .refuses(&["install-config", "-f"])
        .never_says("MADE-UP");
}
