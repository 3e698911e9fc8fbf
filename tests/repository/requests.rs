//! What configs say that requests carry, under the SCPs that test it.

use serde_json::{Value, json};

use super::cluster_api::{cluster, object};
use super::repository;
use crate::support::account::{deny, policy, with};

const TKG: &str =
    "CLUSTER_NAME: wren\nCLUSTER_PLAN: dev\nINFRASTRUCTURE_PROVIDER: aws\nAWS_REGION: eu-west-1\n";
const EKSCTL: &str = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: otter, region: eu-west-1}\n";
const NODE_CLASS: &str =
    "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: main}\n";

/// The exit code for an administrator under one Deny.
fn under(scp: &Value, text: &str, flags: &str) -> i32 {
    let sandbox = repository(&[("config.yaml", text)]);
    sandbox.write("scp.json", scp);
    let line = format!("check -f repo/config.yaml --against admin.json --scp scp.json {flags}");
    sandbox.run(&line).code
}

fn denying(action: &str, resource: &str, condition: Value) -> Value {
    policy([with(deny(action, resource), "Condition", condition)])
}

fn launching(kind: &str, condition: Value) -> Value {
    denying(
        "ec2:RunInstances",
        &format!("arn:aws:ec2:*:*:{kind}/*"),
        condition,
    )
}

fn node_pool(requirements: &str) -> String {
    format!(
        "---\napiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: pool}}\nspec: {{template: {{spec: {{nodeClassRef: {{name: main}}, requirements: [{requirements}]}}}}}}\n"
    )
}

#[test]
fn every_kind_of_machine_has_to_be_of_an_allowed_type() {
    let scp = launching(
        "instance",
        json!({ "StringNotEquals": { "ec2:InstanceType": "t3.small" } }),
    );
    let types = |list| {
        node_pool(&format!(
            "{{key: node.kubernetes.io/instance-type, operator: In, values: [{list}]}}"
        ))
    };
    for (text, exit) in [
        (
            format!("{TKG}SIZE: t3.small\nBASTION_HOST_ENABLED: false"),
            0,
        ),
        (format!("{TKG}SIZE: t3.small"), 1),
        (
            format!("{TKG}CONTROL_PLANE_MACHINE_TYPE: t3.small\nBASTION_HOST_ENABLED: false"),
            1,
        ),
        (
            format!("{TKG}SIZE: ${{SIZE}}\nBASTION_HOST_ENABLED: false"),
            3,
        ),
        (cluster("wren", "{}", "{instanceType: t3.small}"), 0),
        (cluster("wren", "{}", "{instanceType: m5.large}"), 1),
        // Its machines are not among the files.
        (
            object(
                "AWSCluster",
                "wren",
                "{bastion: {enabled: true, instanceType: t3.small}}",
            ),
            3,
        ),
        (
            format!("{EKSCTL}managedNodeGroups: [{{name: a, instanceType: t3.small}}]"),
            0,
        ),
        (
            format!(
                "{EKSCTL}managedNodeGroups: [{{name: a, instanceType: t3.small}}, {{name: b}}]"
            ),
            1,
        ),
        (
            format!("{NODE_CLASS}spec: {{role: nodes}}\n{}", types("t3.small")),
            0,
        ),
        (
            format!(
                "{NODE_CLASS}spec: {{role: nodes}}\n{}",
                types("t3.small, m5.large")
            ),
            1,
        ),
        (
            format!(
                "{NODE_CLASS}spec: {{role: nodes}}\n{}{}",
                types("t3.small"),
                node_pool("")
            ),
            3,
        ),
    ] {
        assert_eq!(under(&scp, &text, ""), exit, "{text}");
    }
    assert_eq!(under(&scp, TKG, "--context ec2:InstanceType=t3.small"), 0);
}

#[test]
fn imds_and_encryption_follow_the_file_or_its_tools_default() {
    let imds = launching(
        "instance",
        json!({ "StringNotEquals": { "ec2:MetadataHttpTokens": "required" } }),
    );
    let encrypted = launching("volume", json!({ "Bool": { "ec2:Encrypted": "false" } }));
    for (text, exits) in [
        (TKG.to_owned(), [3, 3]),
        (cluster("wren", "{}", "{}"), [1, 3]),
        (
            cluster(
                "wren",
                "{}",
                "{instanceMetadataOptions: {httpTokens: required}, rootVolume: {encrypted: true}}",
            ),
            [0, 0],
        ),
        (
            cluster(
                "wren",
                "{}",
                "{rootVolume: {encrypted: true}, nonRootVolumes: [{size: 9}]}",
            ),
            [1, 3],
        ),
        (
            format!("{EKSCTL}nodeGroups: [{{name: a, volumeEncrypted: true}}]"),
            [0, 0],
        ),
        (
            format!(
                "{EKSCTL}nodeGroups: [{{name: a, disableIMDSv1: false, volumeEncrypted: false}}]"
            ),
            [1, 1],
        ),
        (format!("{NODE_CLASS}spec: {{role: nodes}}"), [0, 0]),
        (
            format!(
                "{NODE_CLASS}spec: {{metadataOptions: {{httpTokens: optional}}, blockDeviceMappings: [{{ebs: {{encrypted: false}}}}]}}"
            ),
            [1, 1],
        ),
    ] {
        assert_eq!(
            [&imds, &encrypted].map(|scp| under(scp, &text, "")),
            exits,
            "{text}"
        );
    }
}

#[test]
fn a_tag_that_no_file_gives_is_absent() {
    let condition = json!({ "Null": { "aws:RequestTag/team": "true" } });
    let (launch, queue) = (
        launching("instance", condition.clone()),
        denying("sqs:CreateQueue", "*", condition),
    );
    let manifest = |tags| {
        format!(
            "apiVersion: sqs.services.k8s.aws/v1alpha1\nkind: Queue\nmetadata: {{name: q}}\nspec: {{queueName: q, tags: {tags}}}\n"
        )
    };
    for (scp, text, exit) in [
        (&launch, TKG.to_owned(), 1),
        (
            &launch,
            cluster("wren", "{additionalTags: {team: birds}}", "{}"),
            0,
        ),
        (
            &launch,
            cluster("wren", "{additionalTags: {owner: birds}}", "{}"),
            1,
        ),
        (
            &launch,
            format!("{EKSCTL}managedNodeGroups: [{{name: a, tags: {{team: '${{TEAM}}'}}}}]"),
            0,
        ),
        (&queue, manifest("{team: birds}"), 0),
        (&queue, manifest("{owner: birds}"), 1),
        (&queue, manifest("{'${KEY}': birds}"), 3),
        (
            &queue,
            format!("{}---\n{}", manifest("{team: birds}"), manifest("{}")),
            1,
        ),
    ] {
        assert_eq!(under(scp, &text, ""), exit, "{text}");
    }
}

#[test]
fn each_new_role_needs_its_own_boundary() {
    let boundary = "arn:aws:iam::111122223333:policy/team";
    let scp = denying(
        "iam:CreateRole",
        "*",
        json!({ "StringNotEquals": { "iam:PermissionsBoundary": boundary } }),
    );
    let config = |group: &str| {
        format!(
            "{EKSCTL}iam: {{serviceRolePermissionsBoundary: '{boundary}'}}\nmanagedNodeGroups: [{{name: a, iam: {{{group}}}}}]"
        )
    };
    assert_eq!(
        under(
            &scp,
            &config(&format!("instanceRolePermissionsBoundary: '{boundary}'")),
            ""
        ),
        0
    );
    assert_eq!(under(&scp, &config(""), ""), 1);
    assert_eq!(under(&scp, TKG, "--with stack"), 1);
}

#[test]
fn what_a_request_carries_is_no_condition_of_a_policy() {
    let sandbox = repository(&[(
        "config.yaml",
        &cluster(
            "wren",
            "{additionalTags: {team: birds}}",
            "{instanceType: t3.small}",
        ),
    )]);
    sandbox
        .run("policy -f repo")
        .exits(0)
        .says("ec2:RunInstances")
        .never_says("t3.small")
        .never_says("birds");
}
