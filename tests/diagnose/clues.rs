//! What the text beside a denial adds: the deployer, the action behind a bare denial, and how sure the workload is.

use serde_json::{Map, Value, json};

use super::forms::filled;
use super::{diagnose, fixture, refusal, rows};
use crate::support::Sandbox;
use crate::support::account::Account;

const BARE: &str = "AccessDenied: Access Denied\n\tstatus code: 403, request id: a1";
const EC2: &str = "UnauthorizedOperation: You are not authorized to perform this operation.";

fn read(log: &str, fields: &str) -> Vec<String> {
    rows(
        &diagnose(log, "--format json").exits(1).json()["denials"],
        fields,
    )
}

fn terraform(error: &str, kind: &str) -> String {
    format!(
        "╷\n│ Error: {error}\n│ \n│   with module.a.{kind}.this,\n│   on main.tf line 3, in resource \"{kind}\" \"this\":\n╵\n"
    )
}

#[test]
fn an_error_of_a_tool_is_its_deployers_whatever_the_resource_is_called() {
    let aws = refusal("ci/s", "iam:CreateRole", "on resource: role velero");
    let azure =
        filled("$CLIENT does not have authorization to perform action '$READ' over scope '$NET'");
    for (log, workload, file) in [
        (terraform(&aws, "aws_iam_role"), "terraform", "plan.json"),
        (
            format!("Error: creating IAM Role (velero): {aws}"),
            "terraform",
            "plan.json",
        ),
        (
            format!("* provider.azurerm: Unable to go on: {azure}"),
            "terraform",
            "plan.json",
        ),
        (
            format!("* aws_iam_role.velero: {aws}"),
            "terraform",
            "plan.json",
        ),
        (
            terraform(&azure, "azurerm_kubernetes_cluster"),
            "terraform",
            "plan.json",
        ),
        (
            format!("CREATE_FAILED AWS::IAM::Role Velero {aws}"),
            "cloudformation",
            "template.yaml",
        ),
        (
            format!("Resource handler returned message: \"{aws}\""),
            "cloudformation",
            "template.yaml",
        ),
        (
            format!("InvalidTemplateDeployment: {azure}"),
            "arm",
            "template.json",
        ),
    ] {
        assert_eq!(
            read(&log, "workload identity"),
            [format!("{workload} deployer")],
            "{log}"
        );
        diagnose(&log, "")
            .says(&format!("iamready check -f {file} --principal deployer="))
            .never_says("check velero");
    }
}

#[test]
fn the_deployers_check_runs_as_printed() {
    let sandbox = Sandbox::new();
    let log = refusal("ci/s", "sqs:CreateQueue", "");
    sandbox
        .write("log", format!("CREATE_FAILED AWS::SQS::Queue Jobs {log}"))
        .write(
            "template.yaml",
            "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n",
        )
        .write("account.json", Account::new().role("ci", []));
    let run = sandbox.run("diagnose log --against account.json --check --format json");
    let fixes = rows(
        &run.exits(1).says("did not check the deployer").json()["fixes"],
        "command",
    );
    let check = sandbox.paste(&format!("{} --format json", fixes.last().unwrap()));
    let gap = "deployer sqs:CreateQueue denied no-allow".to_owned();
    assert!(check.exits(1).gaps().contains(&gap));
}

#[test]
fn a_tool_may_pass_on_the_denial_of_someone_else() {
    let aws = refusal("aws-load-balancer-controller/s", "ec2:DescribeSubnets", "");
    let aks = filled(
        "It must be given certain permissions to resource $NET. Check access result not allowed for action $JOIN.",
    );
    let role = refusal("ci/s", "iam:CreateRole", "");
    for (log, expected) in [
        (
            terraform(&aws, "kubernetes_ingress_v1"),
            "aws-load-balancer-controller controller",
        ),
        (
            format!("{aws}{}", terraform("timeout", "aws_vpc")),
            "aws-load-balancer-controller controller",
        ),
        (terraform(&aks, "azurerm_kubernetes_cluster"), "aks cluster"),
        (
            format!(
                "stack \"eksctl-a-cluster\"\nAWS::IAM::Role/ServiceRole: CREATE_FAILED – {role}"
            ),
            "eks caller",
        ),
        (
            terraform(&role, "aws_iam_role").replace("main.tf", "/tmp/openshift-install-1/main.tf"),
            "openshift-aws installer",
        ),
    ] {
        assert_eq!(read(&log, "workload identity"), [expected], "{log}");
    }
}

#[test]
fn a_bare_denial_gets_the_action_that_its_clues_leave() {
    let ack = |step: &str, kind: &str| {
        json!({ "logger": "ackrt", "msg": format!("<< rm.{step}"), "kind": kind, "error": BARE })
            .to_string()
    };
    for (log, action) in [
        (format!("error getting object a/b.json: {BARE}"), "s3:GetObject"),
        (format!("failed to delete bucket otter: {BARE}, host id: a"), "s3:DeleteBucket"),
        (format!("failed to create machine: failed to run instance: {EC2}"), "ec2:RunInstances"),
        (format!("\"error\":\"describing instance types, {EC2}"), "ec2:DescribeInstanceTypes"),
        (format!("could not create volume in EC2: {EC2}"), "ec2:CreateVolume"),
        (terraform(&format!("reading S3 Bucket (a b) Policy: {BARE}"), "aws_s3_bucket"), "s3:GetBucketPolicy"),
        (terraform(&format!("creating EKS Node Group (a:b): {BARE}"), "aws_eks_node_group"), "eks:CreateNodegroup"),
        (
            terraform(&format!("creating S3 Bucket (a) Server-side Encryption: {BARE}"), "aws_s3_bucket_server_side_encryption_configuration"),
            "s3:PutEncryptionConfiguration",
        ),
        (
            "CREATE_FAILED AWS::S3::BucketPolicy Logs Access Denied (Service: S3, Status Code: 403)".to_owned(),
            "s3:PutBucketPolicy",
        ),
        ("API: s3:PutBucketTagging Access Denied".to_owned(), "s3:PutBucketTagging"),
        (
            "DELETE_FAILED Access denied for operation 'AWS::ECR::Repository'.".to_owned(),
            "ecr:DeleteRepository",
        ),
        (ack("sdkCreate", "Queue"), "sqs:CreateQueue"),
        (
            terraform("An error occurred (AccessDenied) when calling the TagResource operation", "aws_eks_cluster"),
            "eks:TagResource",
        ),
        (terraform(&format!("Error putting S3 tagging: {BARE}"), "aws_s3_bucket"), "s3:PutBucketTagging"),
        (terraform(&format!("Error putting S3 versioning: {BARE}"), "aws_s3_bucket_versioning"), "s3:PutBucketVersioning"),
        (format!("unable to look up the subnets: {EC2}"), "ec2:DescribeSubnets"),
        (
            "User with accountId: 111122223333 is not authorized to perform CreateLogGroup with Tags (Service: CloudWatchLogs, Status Code: 400)".to_owned(),
            "logs:TagResource",
        ),
        // Not the inner step, not a group, not of one service, and not this line's.
        (format!("failed to create vpc: failed to reconcile tags: {EC2}"), "null"),
        (format!("failed to create security group rule: {EC2}"), "null"),
        (format!("failed to create cluster: {BARE}"), "null"),
        (format!("Creating bucket otter\n{BARE}"), "null"),
    ] {
        assert_eq!(read(&log, "action"), [action], "{log}");
    }
}

#[test]
fn bare_denials_are_counted_by_what_they_mean() {
    let line = |words: &str| format!("error {words}: {BARE}\n{}\n", "- ".repeat(400));
    let log = [
        "putting object heron",
        "getting object a/b",
        "uploading object finch",
    ]
    .map(line);
    assert_eq!(
        read(&log.concat(), "action inferred count"),
        ["s3:PutObject true 2", "s3:GetObject true 1"]
    );
}

#[test]
fn an_events_source_or_an_objects_kind_names_the_workload() {
    let tag = refusal("r/s", "ec2:CreateTags", "");
    let person = tag.replace(
        "sts::111122223333:assumed-role/r/s",
        "iam::111122223333:user/sam",
    );
    for (log, workload) in [
        (
            format!("Warning  FailedTagVPC  4s  aws-controller  {tag}"),
            "capa",
        ),
        (
            format!("controller.provisioner launching, with fleet error(s), {EC2}"),
            "karpenter",
        ),
        (format!("controller=awscluster {person}"), "capa"),
        (
            json!({ "logger": "ackrt", "kind": "Queue", "error": BARE }).to_string(),
            "ack-sqs",
        ),
    ] {
        assert_eq!(
            read(&log, "workload confidence"),
            [format!("{workload} likely")],
            "{log}"
        );
    }
}

#[test]
fn the_log_chooses_among_the_features_and_identities_that_have_the_action() {
    let grant = refusal("capa/s", "kms:CreateGrant", "");
    diagnose(&format!("failed to create EKS cluster: {grant}"), "")
        .says("eks-encryption")
        .never_says("encrypted-volumes");
    let log = filled(
        "$CLIENT does not have authorization to perform action 'Microsoft.ManagedIdentity/userAssignedIdentities/assign/action' \
         over scope '/subscriptions/s/resourceGroups/MC_otter_otter_westeurope'",
    );
    // In the nodes' group it is pod identity that does this, and not whoever made the cluster.
    assert_eq!(read(&log, "workload identity"), ["aks kubelet"]);
}

#[test]
fn it_says_when_the_workload_is_unsure_and_checks_none() {
    let log = refusal(
        "ci/s",
        "iam:CreateRole",
        "on resource: arn:aws:iam::111122223333:role/karpenter",
    );
    assert_eq!(read(&log, "guessed confidence"), ["true unsure"]);
    diagnose(&log, "--check")
        .exits(1)
        .says("unsure: the log fits")
        .says("iamready check WORKLOAD --principal")
        .says("--check left out a denial");
    diagnose(BARE, "").says("unsure: nothing in the log");
}

#[test]
fn a_launch_template_and_a_federated_token_lead_to_their_own_commands() {
    diagnose("You are not authorized to use launch template: lt-0a1b", "")
        .exits(1)
        .says("iam:PassRole")
        .says("--dry-run --launch-template LaunchTemplateId=lt-0a1b ");
    let log = "AADSTS700211: No matching federated identity record found for presented assertion issuer 'https://oidc.example/a/'.";
    diagnose(log, "")
        .exits(1)
        .says("--issuer=https://oidc.example/a/ --subject=SUBJECT")
        .never_says("This is not a missing permission");
}

fn shuffled(value: &Value, rng: &mut fastrand::Rng) -> Value {
    match value {
        Value::Object(object) => {
            let mut members: Vec<_> = object.iter().collect();
            rng.shuffle(&mut members);
            let members = members.into_iter();
            Map::from_iter(members.map(|(key, value)| (key.clone(), shuffled(value, rng)))).into()
        }
        Value::Array(items) => items.iter().map(|item| shuffled(item, rng)).collect(),
        plain => plain.clone(),
    }
}

#[test]
fn the_order_of_a_records_keys_changes_nothing() {
    let mut trail: Value = serde_json::from_str(&fixture("cloudtrail.json")).unwrap();
    let session = "arn:aws:sts::111122223333:assumed-role/ci/s";
    let record = json!({
        "userIdentity": {
            "arn": session,
            "sessionContext": { "sessionIssuer": { "arn": "arn:aws:iam::111122223333:role/ci" } },
        },
        "eventSource": "s3.amazonaws.com",
        "eventName": "PutBucketPolicy",
        "userAgent": "APN/1.0 HashiCorp/1.0 Terraform/1.9.0 aws-sdk-go-v2/1.30.0",
        "errorCode": "AccessDenied",
        "errorMessage": "Access Denied",
        "requestParameters": { "eventName": "Other", "policy": "- ".repeat(600) },
        "resources": [{ "type": "AWS::S3::Bucket", "ARN": "arn:aws:s3:::otter" }],
    });
    trail["Records"].as_array_mut().unwrap().push(record);
    assert_eq!(
        read(&trail.to_string(), "principal action resource workload")
            .last()
            .unwrap(),
        &format!("{session} s3:PutBucketPolicy arn:aws:s3:::otter terraform")
    );
    let activity: Value = serde_json::from_str(&fixture("activity-log.json")).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    for (log, rounds) in [(trail, 10), (activity, 4)] {
        let expected = diagnose(&format!("{log:#}"), "--format json").stdout;
        for _ in 0..rounds {
            let log = format!("{:#}", shuffled(&log, &mut rng));
            assert_eq!(diagnose(&log, "--format json").stdout, expected, "{log}");
        }
    }
}

#[test]
fn the_end_of_a_word_names_no_workload() {
    let said = |role: &str, action: &str| diagnose(&super::refusal(role, action, ""), "");
    said("deployment-stack-EC2Role/1", "iam:UpdateAssumeRolePolicy").never_says("likely ack-");
    said("SetupStack-Handler/1", "s3:CreateBucket").never_says("likely ack-");
    said("MyAckEc2Role/1", "ec2:CreateVpc").says("likely ack-ec2");
}

#[test]
fn a_providers_own_log_is_terraforms() {
    let field = "tf_resource_type=aws_s3_bucket_policy";
    let summary = "diagnostic_summary=\"operation error S3: PutBucketPolicy, https response error StatusCode: 403, RequestID: a1, api error AccessDenied: Access Denied\"";
    for log in [format!("{field} {summary}"), format!("{summary} {field}")] {
        assert_eq!(
            read(&log, "action workload"),
            ["s3:PutBucketPolicy terraform"]
        );
    }
}

#[test]
fn tags_refused_with_a_creation_are_looked_up_under_that_call() {
    let refusal =
        "User with accountId: 111122223333 is not authorized to perform CreateLogGroup with Tags";
    for log in [
        format!("{refusal} (Service: CloudWatchLogs, Status Code: 400)"),
        format!(
            "operation error CloudWatch Logs: CreateLogGroup, https response error StatusCode: 400, \
             RequestID: 1, api error AccessDeniedException: {refusal}"
        ),
    ] {
        diagnose(&log, "")
            .says("logs:TagResource, inferred from the call CreateLogGroup")
            .says("AttributeValue=CreateLogGroup");
    }
    diagnose(refusal, "").says("The tags of the call CreateLogGroup");
    diagnose(
        "An error occurred (AccessDenied) when calling the TagResource operation",
        "",
    )
    .says("AttributeValue=TagResource");
}
