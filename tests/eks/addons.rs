//! The add-ons' needs carry what their controllers send, so that policies with conditions get a verdict.

use serde_json::{Value, json};

use super::resources;
use crate::failures::{all_but, check, only_if};
use crate::support::Sandbox;
use crate::support::account::{admin, allow, items};

const WORKLOADS: [&str; 13] = [
    "eks",
    "aws-load-balancer-controller",
    "cert-manager",
    "cluster-autoscaler",
    "ebs-csi",
    "efs-csi",
    "external-dns",
    "external-secrets",
    "flux",
    "karpenter",
    "secrets-store-csi",
    "velero",
    "vpc-cni",
];

#[test]
fn with_every_feature_an_administrator_and_the_generated_policy_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("admin.json", admin());
    for workload in WORKLOADS {
        let shown = sandbox
            .report(&format!("catalog show {workload}"))
            .exits(0)
            .json();
        let features = items(&shown["workloads"][0]["features"]).iter();
        let flags: Vec<_> = features
            .map(|feature| format!("--with {}", feature["name"].as_str().unwrap()))
            .collect();
        assert!(!flags.is_empty());
        let selection = format!("{workload} {}", flags.join(" "));
        sandbox.write(
            "least.json",
            sandbox.run(&format!("policy {selection}")).exits(0).stdout,
        );
        for grants in ["admin.json", "least.json"] {
            sandbox
                .report(&format!("check {selection} --against {grants}"))
                .exits(0);
        }
    }
}

#[test]
fn a_condition_passes_on_the_value_that_is_sent_and_fails_on_another() {
    let cases = [
        (
            "aws-load-balancer-controller --var cluster=otter",
            "elasticloadbalancing:CreateLoadBalancer",
            "aws:RequestTag/elbv2.k8s.aws/cluster",
            "otter",
        ),
        (
            "cluster-autoscaler --var cluster=otter",
            "autoscaling:SetDesiredCapacity",
            "aws:ResourceTag/k8s.io/cluster-autoscaler/otter",
            "owned",
        ),
        (
            "ebs-csi",
            "ec2:DeleteVolume",
            "ec2:ResourceTag/ebs.csi.aws.com/cluster",
            "true",
        ),
        (
            "efs-csi",
            "elasticfilesystem:CreateAccessPoint",
            "aws:RequestTag/efs.csi.aws.com/cluster",
            "true",
        ),
        (
            "karpenter --var cluster=otter",
            "ec2:TerminateInstances",
            "aws:ResourceTag/kubernetes.io/cluster/otter",
            "owned",
        ),
        (
            "velero --with encrypted-volumes --region eu-west-1",
            "kms:CreateGrant",
            "kms:ViaService",
            "ec2.eu-west-1.amazonaws.com",
        ),
    ];
    for (selection, action, key, sent) in cases {
        let grant = |value: &str| {
            [
                all_but(action),
                only_if(allow(action, "*"), "StringEquals", key, value),
            ]
        };
        check(selection, grant(sent)).exits(0);
        assert_eq!(
            check(selection, grant("other")).exits(1).gaps(),
            [format!("controller {action} denied condition")]
        );
    }
}

#[test]
fn dns_changes_carry_their_kind() {
    let change = "route53:ChangeResourceRecordSets";
    let limited = |key: &str, values: Value| {
        [
            all_but(change),
            only_if(
                allow(change, "*"),
                "ForAllValues:StringEquals",
                &format!("{change}{key}"),
                values,
            ),
        ]
    };
    check("cert-manager", limited("RecordTypes", json!(["TXT"]))).exits(0);
    check("cert-manager", limited("RecordTypes", json!(["A"]))).exits(1);
    let no_deletes = || limited("Actions", json!(["CREATE", "UPSERT"]));
    check("external-dns", no_deletes()).exits(1);
    check("external-dns --without delete-records", no_deletes()).exits(0);
}

#[test]
fn a_restore_needs_the_snapshot_as_well_as_the_volume() {
    let volumes_only = || {
        [
            all_but("ec2:CreateVolume"),
            allow("ec2:CreateVolume", "arn:aws:ec2:*:*:volume/*"),
        ]
    };
    for workload in ["ebs-csi", "velero"] {
        assert_eq!(
            check(workload, volumes_only()).exits(1).gaps(),
            ["controller ec2:CreateVolume denied no-allow"]
        );
        check(&format!("{workload} --without snapshots"), volumes_only()).exits(0);
    }
}

#[test]
fn velero_stays_inside_its_folder() {
    let run = check(
        "velero --var bucket=backups --var prefix=otter/",
        [allow("*", "*")],
    )
    .exits(0);
    assert_eq!(
        resources(&run, "s3:PutObject"),
        ["arn:aws:s3:::backups/otter/*".to_owned()].into()
    );
}
