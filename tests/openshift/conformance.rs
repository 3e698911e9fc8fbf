//! The catalog beside Red Hat's own lists for AWS.

use std::collections::BTreeSet;
use std::path::Path;

use iamready::input::Source;
use serde_json::{Value, json};

use super::{actions, denied, field_of, sandbox};
use crate::support::account::{allow, items, policy, with};
use crate::support::shared::{document, files, shared};

const FACTS: &str = "reference/aws/facts/openshift-installer-aws.json";
const REQUESTS: &str = "reference/aws/upstream/openshift";
const BASE: &str = "create-base delete-base delete-ignition-objects permission-default-zones";
const NETWORK: &str = "create-networking delete-networking";
const ZONE: &str = "create-hosted-zone delete-hosted-zone";
const ROLES: &str = "create-instance-role create-instance-profile";
const MINT: &str = "permission-mint-creds";

/// The actions of some of the installer's permission groups.
fn listed(facts: &Value, groups: &[&str]) -> Vec<String> {
    let of = |group| facts["groups"][group]["actions"].as_array().unwrap().iter();
    groups
        .iter()
        .flat_map(|names| names.split(' '))
        .flat_map(of)
        .map(|action| action.as_str().unwrap().to_owned())
        .collect()
}

/// What an AWS request asks for, as a policy.
fn requested(folder: &Path, name: &str) -> Value {
    let documents = files(folder)
        .into_iter()
        .flat_map(|file| Source::read(&file).unwrap().documents().unwrap());
    let request = documents
        .map(|document| document.root.to_json())
        .find(|request| request["metadata"]["name"] == name)
        .unwrap();
    policy(items(&request["spec"]["providerSpec"]["statementEntries"]).iter().map(|entry| {
        let statement = json!({ "Effect": entry["effect"], "Action": entry["action"], "Resource": entry["resource"] });
        entry
            .get("policyCondition")
            .into_iter()
            .cloned()
            .fold(statement, |statement, condition| with(statement, "Condition", condition))
    }))
}

/// Each set-up passes with the groups that the installer picks for it, and asks for every action in them.
#[test]
#[ignore = "reads ../shared"]
fn the_needs_are_the_installers_groups() {
    let facts = document(&shared(FACTS));
    let sandbox = sandbox();
    let stock = [BASE, NETWORK, ZONE, ROLES, MINT];
    let and = |more| [&stock[..], &[more]].concat();
    for (flags, groups) in [
        ("", stock.to_vec()),
        ("--with manual", vec![BASE, NETWORK, ZONE, ROLES]),
        (
            "--with existing-vpc",
            vec![BASE, "delete-shared-networking", ZONE, ROLES, MINT],
        ),
        (
            "--with existing-hosted-zone",
            vec![BASE, NETWORK, ROLES, MINT],
        ),
        (
            "--with existing-roles --without new-roles",
            vec![
                BASE,
                NETWORK,
                ZONE,
                MINT,
                "create-instance-profile delete-shared-instance-role",
            ],
        ),
        (
            "--with existing-profiles --without new-roles --without new-profiles",
            vec![BASE, NETWORK, ZONE, MINT, "delete-shared-instance-profile"],
        ),
        (
            "--with dual-stack",
            and("create-dualstack-networking delete-dualstack-networking"),
        ),
        ("--with encrypted-volumes", and("kms-encryption-keys")),
        ("--with public-ipv4-pool", and("public-ipv4-pool")),
        (
            "--with instance-types",
            and("permission-validate-instance-type"),
        ),
        ("--with hosted-zone-role", and("permission-assume-role")),
        (
            "--with wavelength",
            and("permission-create-carrier-gateway permission-edge-default-instance"),
        ),
        ("--with dedicated-hosts", and("permission-dedicated-hosts")),
        (
            "--with dynamic-hosts",
            and("permission-dynamic-host-allocation"),
        ),
    ] {
        let listed = listed(&facts, &groups);
        sandbox.write("p.json", policy([allow(&listed.join(" "), "*")]));
        let run = sandbox.report(&format!("check openshift-aws --against p.json {flags}"));
        // The one gap: https://github.com/openshift/installer/issues/111
        assert_eq!(
            run.gaps(),
            ["installer iam:CreateServiceLinkedRole denied no-allow"],
            "{flags}"
        );
        let asked: BTreeSet<String> = actions(&run)
            .iter()
            .map(|action| action.to_lowercase())
            .collect();
        let unasked: Vec<_> = listed
            .iter()
            .filter(|action| !asked.contains(&action.to_lowercase()))
            .collect();
        assert!(unasked.is_empty(), "{flags}: {unasked:?}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_passthrough_list_lacks_only_what_the_requests_ask_for() {
    let facts = document(&shared(FACTS));
    let requests = shared(REQUESTS);
    let sandbox = sandbox();
    let listed = listed(
        &facts,
        &[BASE, NETWORK, ZONE, ROLES, "permission-passthrough-creds"],
    );
    sandbox.write("p.json", policy([allow(&listed.join(" "), "*")]));
    let gaps = denied(&sandbox.report(
        "check openshift-aws --with passthrough --without first-load-balancer --against p.json",
    ));
    let expected = "ec2:AssignPrivateIpAddresses ec2:AttachVolume ec2:CreateSnapshot ec2:DescribeInstanceStatus \
                    ec2:DescribeInstanceTypes ec2:DescribeSnapshots ec2:DescribeVolumesModifications ec2:DetachVolume \
                    ec2:ModifyVolume ec2:UnassignPrivateIpAddresses route53:ListTagsForResources \
                    s3:GetBucketPublicAccessBlock s3:ListMultipartUploadParts s3:PutBucketPublicAccessBlock";
    assert_eq!(gaps.join(" "), expected);
    let asked_for = denied(&sandbox.run_args(
        &[
            "check",
            "-f",
            requests.to_str().unwrap(),
            "--against",
            "p.json",
            "--format",
            "json",
        ],
        "",
    ));
    assert!(
        gaps.iter().all(|gap| asked_for.contains(gap)),
        "{asked_for:?}"
    );
}

#[test]
#[ignore = "reads ../shared"]
fn each_operator_passes_with_its_own_request() {
    let folder = shared(REQUESTS);
    let sandbox = sandbox();
    let features = [
        "manual",
        "encrypted-volumes",
        "spot",
        "dynamic-hosts",
        "volume-extras",
        "dual-stack",
        "hosted-zone-role",
    ]
    .join(" --with ");
    for (identity, request) in [
        ("machine-api", "openshift-machine-api-aws"),
        ("ingress", "openshift-ingress"),
        ("image-registry", "openshift-image-registry"),
        ("ebs-csi", "aws-ebs-csi-driver-operator"),
        (
            "cloud-network",
            "openshift-cloud-network-config-controller-aws",
        ),
    ] {
        sandbox.write("p.json", requested(&folder, request));
        sandbox
            .report(&format!(
                "check openshift-aws --with {features} --identity {identity} --against p.json"
            ))
            .exits(0);
        sandbox
            .run_args(
                &[
                    "check",
                    "-f",
                    folder.to_str().unwrap(),
                    "--identity",
                    request,
                    "--against",
                    "p.json",
                ],
                "",
            )
            .exits(0);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn every_aws_request_passes_for_an_administrator() {
    let folder = shared(REQUESTS);
    let run = sandbox().run_args(
        &[
            "check",
            "-f",
            folder.to_str().unwrap(),
            "--against",
            "admin.json",
            "--format",
            "json",
        ],
        "",
    );
    assert_eq!(field_of(&run.exits(0), "identity", |_| true).len(), 6);
}
