//! The roles that eksctl will create, whose names it makes up.

use serde_json::json;

use super::{administrator, deny_if, scp};
use crate::support::account::{Account, admin, allow, arn, deny, policy};
use crate::support::fake_aws::Script;

const CHECK: &str = "check -f cluster.yaml --against account.json --principal r";

fn config(rest: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: otter, region: eu-west-1}}\n{rest}"
    )
}

#[test]
fn an_scp_that_tests_the_arn_is_unknown_only_if_it_turns_on_the_made_up_part() {
    let cases = [
        ("ArnLike", json!("arn:aws:iam::*:root"), 0),
        ("ArnLike", json!("arn:aws:iam::*:role/dev-*"), 0),
        (
            "ArnNotLike",
            json!(["arn:aws:iam::*:role/r", "arn:aws:iam::*:role/eksctl-*"]),
            0,
        ),
        ("ArnNotLike", json!("arn:aws:iam::*:role/r"), 1),
        ("StringLike", json!("*:role/eksctl-otter-*"), 1),
        (
            "ArnLike",
            json!("arn:aws:iam::*:role/*NodeInstanceRole*"),
            3,
        ),
        (
            "ArnNotLike",
            json!(["arn:aws:iam::*:role/r", "arn:aws:iam::*:role/*Role*"]),
            3,
        ),
    ];
    for (operator, arns, code) in cases {
        administrator([])
            .write("cluster.yaml", config("managedNodeGroups: [{name: main}]"))
            .write("scp.json", scp(deny_if(operator, "aws:PrincipalArn", arns)))
            .run(&format!("{CHECK} --scp scp.json"))
            .exits(code);
    }
}

#[test]
fn the_cnis_own_role_is_held_by_the_scps() {
    let run = administrator([])
        .write(
            "cluster.yaml",
            config("iam: {withOIDC: true}\nmanagedNodeGroups: [{name: main}]"),
        )
        .write("scp.json", scp(deny("ec2:AssignPrivateIpAddresses", "*")))
        .report(&format!("{CHECK} --scp scp.json"));
    assert_eq!(run.gaps(), ["cni ec2:AssignPrivateIpAddresses denied scp"]);
}

#[test]
fn each_node_groups_boundary_holds_from_an_export_live_and_from_a_snapshot() {
    let group = |name: &str| json!({ "name": name, "iam": { "instanceRolePermissionsBoundary": arn(&format!("policy/{name}")) } });
    let groups = |names: &[&str]| {
        config(&format!(
            "managedNodeGroups: {}",
            json!(Vec::from_iter(names.iter().map(|name| group(name))))
        ))
    };
    let account = || {
        Account::new()
            .user("deployer", [admin()])
            .role("r", [admin()])
            .managed("all", admin())
            .managed(
                "no-ecr",
                policy([allow("*", "*"), deny("ecr:BatchGetImage", "*")]),
            )
    };
    let aws = Script::new(account()).start();
    let sandbox = aws.sandbox();
    sandbox
        .write("account.json", account())
        .write("cluster.yaml", groups(&["all", "no-ecr"]));
    sandbox
        .run("snapshot -f cluster.yaml --out snapshot.json")
        .exits(0);
    for line in [
        CHECK,
        "check -f cluster.yaml",
        "check -f cluster.yaml --against snapshot.json",
    ] {
        assert_eq!(
            sandbox.report(line).gaps(),
            ["nodes ecr:BatchGetImage denied boundary"],
            "{line}"
        );
    }
    sandbox
        .write("cluster.yaml", groups(&["all"]))
        .run(CHECK)
        .exits(0);
    sandbox
        .write("cluster.yaml", groups(&["unheard-of"]))
        .run(CHECK)
        .exits(3)
        .says("unheard-of");
}
