//! `--format policy`.

use serde_json::{Value, json};

use super::forms::filled;
use super::{diagnose, refusal};
use crate::support::account::Account;
use crate::support::{Run, Sandbox};

/// Each action with each of its resources.
fn granted(run: &Run) -> Vec<String> {
    let texts = |list: &Value| {
        list.as_array()
            .unwrap()
            .iter()
            .map(|item| item.as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let mut pairs = Vec::new();
    for statement in run.json()["Statement"].as_array().unwrap() {
        for action in texts(&statement["Action"]) {
            pairs.extend(
                texts(&statement["Resource"])
                    .iter()
                    .map(|resource| format!("{action} {resource}")),
            );
        }
    }
    pairs.sort();
    pairs
}

#[test]
fn grants_what_a_grant_can_fix_on_what_the_next_attempt_will_use() {
    let key = "arn:aws:kms:eu-west-1:111122223333:key/6b0d549b-6f03-475a-9600-a35a099950d8";
    let log = [
        refusal("app/1", "kms:decrypt", &format!("on resource: {key}")),
        refusal(
            "app/2",
            "ec2:CreateVolume",
            "on resource: arn:aws:ec2:eu-west-1:111122223333:volume/vol-0a1b2c3d4e5f60718",
        ),
        refusal("app/2", "iam:GetRole", "on resource: role Heron"),
        refusal("app/2", "secretsmanager:GetSecretValue", "on resource: db"),
        refusal("app/2", "ec2:DescribeVpcs", ""),
        refusal(
            "app/2",
            "sqs:SendMessage",
            "on resource: arn:aws:sqs:eu-west-1:xxxx:jobs",
        ),
        refusal("app/2", "s3:FromTheFuture", ""),
        refusal(
            "app/2",
            "s3:DeleteBucket",
            "with an explicit deny in a service control policy",
        ),
    ];
    let run = diagnose(&log.concat(), "--format policy").exits(1);
    assert_eq!(
        granted(&run),
        [
            "ec2:CreateVolume arn:aws:ec2:eu-west-1:111122223333:volume/vol-*",
            "ec2:DescribeVpcs *",
            "iam:GetRole arn:aws:iam::111122223333:role/*/Heron",
            "iam:GetRole arn:aws:iam::111122223333:role/Heron",
            &format!("kms:Decrypt {key}"),
            "secretsmanager:GetSecretValue arn:aws:secretsmanager:*:111122223333:secret:db-??????",
            "sqs:SendMessage arn:aws:sqs:eu-west-1:111122223333:*",
        ]
    );
    let run = run
        .says("No grant can fix s3:DeleteBucket")
        .says("lacks them: s3:FromTheFuture")
        .says("if you can: sqs:SendMessage.");
    let sandbox = Sandbox::new();
    sandbox.write("account.json", Account::new().role("app", [run.json()]));
    sandbox
        .run(&format!(
            "can kms:Decrypt --resource {key} --against account.json --principal app"
        ))
        .exits(0);
}

#[test]
fn one_principal_never_gets_what_another_lacks() {
    let log = refusal("a/s", "ec2:DescribeVpcs", "") + &refusal("b/s", "ec2:DescribeTags", "");
    assert_eq!(
        granted(&diagnose(&log, "--format policy").says("assumed-role/b; choose with --principal")),
        ["ec2:DescribeVpcs *"]
    );
    for who in ["b", "arn:aws:iam::111122223333:role/b"] {
        assert_eq!(
            granted(&diagnose(
                &log,
                &format!("--format policy --principal {who}")
            )),
            ["ec2:DescribeTags *"]
        );
    }
    diagnose(
        &log,
        "--format policy --principal arn:aws:iam::444455556666:role/b",
    )
    .refuses(&["nothing to grant"]);
}

#[test]
fn prints_no_document_when_no_grant_helps() {
    let run = diagnose(
        &refusal("a/s", "ec2:RunInstances", "with an explicit deny"),
        "--format policy",
    )
    .exits(1);
    assert_eq!(run.says("no action that a grant can fix").stdout, "");
}

#[test]
fn an_azure_role_is_assigned_where_something_exists() {
    let subscription = "/subscriptions/6513270e-269e-4d37-b2a7-4de452e6b438";
    let denied = |action: &str, target: &str| {
        filled(&format!(
            "$CLIENT does not have authorization to perform action '{action}' over scope '{subscription}{target}'.\n"
        ))
    };
    let (list, assign) = (
        "Microsoft.ContainerInstance/containerGroups/read",
        "Microsoft.Authorization/roleAssignments/write",
    );
    let log = denied(
        list,
        "/resourceGroups/a/providers/Microsoft.ContainerInstance",
    ) + &denied(
        assign,
        "/resourceGroups/b/providers/Microsoft.Authorization/roleAssignments/ae97ba94",
    );
    let run = diagnose(&log, "--format policy").exits(1);
    let role = run
        .says(&format!(
            "Assign it at: {subscription}/resourceGroups/a, {subscription}/resourceGroups/b."
        ))
        .json();
    assert_eq!(
        (&role["Actions"], &role["AssignableScopes"]),
        (&json!([assign, list]), &json!([subscription]))
    );
}
