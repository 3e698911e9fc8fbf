//! A user's workload file that says which document selects it, and what its fields set.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::account::{allow, policy, with};

const CHECK: &str = "check -f cluster.yaml --catalog catalog --against policy.json";
const WORKLOAD: &str = "\
schema: iamready.workload/v1
name: shop
cloud: aws
variables: { queue: {} }
features: { purge: {}, tags: { default: true } }
documents:
  example.com/Shop:
    select: [{ if_field: [spec.cloud=aws] }]
    switches: { tags: spec.tagged }
    features:
      purge: [{ if_field: [spec.purge.*] }]
    variables:
      queue: { from: spec.queues.name, or: metadata.name }
    context:
      app/aws:SourceVpc: { from: spec.vpc }
identities:
  app:
    needs:
      - { reason: Send, actions: [sqs:SendMessage], resources: &queue ['arn:aws:sqs:*:*:${queue}'] }
      - { reason: Purge, when: [purge], actions: [sqs:PurgeQueue], resources: *queue }
      - { reason: Tag, when: [tags], actions: [sqs:TagQueue], resources: *queue }
";

fn shop(spec: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let in_vpc = json!({ "StringEqualsIfExists": { "aws:SourceVpc": "vpc-1" } });
    sandbox
        .write("catalog/shop.yaml", WORKLOAD)
        .write(
            "cluster.yaml",
            format!(
                "apiVersion: example.com/v1\nkind: Shop\nmetadata: {{name: till}}\nspec: {spec}\n"
            ),
        )
        .write(
            "policy.json",
            policy([with(allow("sqs:*", "*"), "Condition", in_vpc)]),
        );
    sandbox
}

/// `ACTION QUEUE` for each finding.
fn asked(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let line = |finding: serde_json::Value| {
        let queue = finding["resource"]
            .as_str()
            .unwrap()
            .rsplit(':')
            .next()
            .unwrap();
        format!("{} {queue}", finding["action"].as_str().unwrap())
    };
    sandbox
        .report(&format!("{CHECK} {flags}"))
        .findings()
        .into_iter()
        .map(line)
        .collect()
}

#[test]
fn fields_set_features_and_variables_and_flags_beat_them() {
    assert_eq!(
        asked(&shop("{cloud: AWS}"), ""),
        ["sqs:SendMessage till", "sqs:TagQueue till"]
    );
    let full =
        shop("{cloud: aws, tagged: no, purge: {every: day}, queues: [{name: a}, {name: b}]}");
    assert_eq!(
        asked(&full, ""),
        [
            "sqs:PurgeQueue a",
            "sqs:PurgeQueue b",
            "sqs:SendMessage a",
            "sqs:SendMessage b"
        ]
    );
    assert_eq!(
        asked(&full, "--without purge --var queue=c"),
        ["sqs:SendMessage c"]
    );
    assert_eq!(
        asked(
            &shop("{cloud: aws, tagged: false, queues: [{name: '${NAME}'}]}"),
            ""
        ),
        ["sqs:SendMessage *"]
    );
}

#[test]
fn fields_set_context_and_the_flag_beats_them() {
    shop("{cloud: aws}").run(CHECK).exits(3);
    shop("{cloud: aws, vpc: vpc-1}").run(CHECK).exits(0);
    let elsewhere = shop("{cloud: aws, vpc: vpc-2}");
    elsewhere.run(CHECK).exits(1);
    elsewhere
        .run(&format!("{CHECK} --context aws:sourcevpc=vpc-1"))
        .exits(0);
}

#[test]
fn a_document_that_is_not_selected_is_no_deployment() {
    shop("{cloud: gcp}")
        .run(CHECK)
        .refuses(&["nothing to check"]);
}

#[test]
fn a_field_of_the_wrong_shape_is_refused_at_its_line() {
    shop("{cloud: aws, tagged: maybe}")
        .run(CHECK)
        .refuses(&["cluster.yaml:4", "neither true nor false"]);
    shop("{cloud: aws, queues: jobs}").run(CHECK).refuses(&[
        "cluster.yaml:4",
        "spec.queues.name",
        "a map of keys",
    ]);
}

#[test]
fn lint_names_the_line_of_a_rule_for_an_unknown_name() {
    for (right, wrong, line, cause) in [
        ("{ tags: spec", "{ tag: spec", 9, "unknown feature `tag`"),
        (
            "      purge: [",
            "      prge: [",
            11,
            "unknown feature `prge`",
        ),
        (
            "      queue: {",
            "      queues: {",
            13,
            "unknown variable `queues`",
        ),
        ("app/aws:", "ap/aws:", 15, "unknown identity `ap`"),
        ("app/aws:SourceVpc", "SourceVpc", 15, "not a condition key"),
        (
            "example.com/Shop",
            "example.com/v1/Shop",
            7,
            "not a kind of document",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("shop.yaml", WORKLOAD.replace(right, wrong));
        sandbox
            .run("catalog lint shop.yaml")
            .exits(1)
            .says(&format!("shop.yaml:{line}: "))
            .says(cause);
    }
}

#[test]
fn a_file_that_replaces_a_built_in_workload_keeps_its_rules() {
    let own = "schema: iamready.workload/v1\nname: tkg-aws\ncloud: aws\nfeatures: { existing-vpc: {} }\nidentities:\n  caller:\n    needs:\n      \
        - { reason: Look, actions: [ec2:DescribeVpcs] }\n      - { reason: Make, unless: [existing-vpc], actions: [ec2:CreateVpc] }\n";
    let sandbox = Sandbox::new();
    sandbox
        .write("catalog/tkg-aws.yaml", own)
        .write(
            "cluster.yaml",
            "INFRASTRUCTURE_PROVIDER: aws\nAWS_REGION: eu-west-1\nAWS_VPC_ID: vpc-1\n",
        )
        .write("policy.json", policy([allow("ec2:Describe*", "*")]));
    sandbox.run(CHECK).exits(0).says("1 allowed");
}
