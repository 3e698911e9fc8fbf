//! Failure 5, and who gets into an EKS cluster.

use serde_json::{Value, json};

use super::{against, details, fixture};
use crate::support::account::{Account, arn};
use crate::support::fake_aws::{Cluster, Script};
use crate::support::{Run, Sandbox};

const SESSION: &str = "arn:aws:sts::111122223333:assumed-role/Admin/alice";
const NODE_NAME: &str = "system:node:{{EC2PrivateDNSName}}";

fn entry(arn: &str, username: &str, groups: &str) -> Value {
    json!({ "rolearn": arn, "username": username, "groups": groups.split(' ').collect::<Vec<_>>() })
}

pub fn administrator(arn: &str) -> Value {
    entry(arn, "admin", "system:masters")
}

fn config_map(roles: &[Value]) -> String {
    let lines: String = roles.iter().map(|role| format!("    - {role}\n")).collect();
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{ name: aws-auth, namespace: kube-system }}\ndata:\n  mapRoles: |\n{lines}"
    )
}

pub fn check(roles: &[Value], flags: &str) -> Run {
    let sandbox = Sandbox::new().without_env("AWS_ACCESS_KEY_ID");
    sandbox
        .write("aws-auth.yaml", config_map(roles))
        .report(&format!("check -f aws-auth.yaml {flags}"))
}

#[test]
fn a_plan_that_races_eks_for_the_config_map_is_a_conflict() {
    let run = against(fixture("aws-auth-clash.json"), "check").exits(1);
    assert_eq!(
        run.gaps(),
        ["mappings - denied conflict", "mappings - denied mapping"]
    );
    let run = run
        .says("write arn:aws:iam::123456789012:role/Admin")
        .says("not a missing permission");
    run.says("aws_eks_access_entry")
        .says("kubernetes_config_map_v1_data")
        .says("depends_on");
    against(fixture("aws-auth-ordered.json"), "check").exits(0);
}

/// The path is kubernetes-sigs/aws-iam-authenticator#268.
#[test]
fn an_arn_that_can_never_match_is_named_with_its_line_and_the_right_one() {
    for wrong in [SESSION, &arn("role/teams/ci/Admin")] {
        let run = check(
            &[administrator(&arn("role/Other")), administrator(wrong)],
            "",
        )
        .exits(1);
        assert!(
            details(&run).ends_with(&format!("write {}\n", arn("role/Admin"))),
            "{}",
            details(&run)
        );
        let finding = run
            .findings()
            .into_iter()
            .find(|finding| finding["verdict"] == "denied")
            .unwrap();
        assert_eq!(
            finding["origin"],
            json!({ "file": "aws-auth.yaml", "line": 7 })
        );
    }
    check(
        &[administrator(&arn("role/Admin"))],
        &format!("--principal {}", arn("role/teams/ci/Admin")),
    )
    .exits(0);
}

#[test]
fn duplicates_and_entries_for_nodes_are_checked() {
    let role = arn("role/Admin");
    check(
        &[
            administrator(&role),
            entry(&role.to_lowercase(), "admin", "viewers"),
        ],
        "",
    )
    .exits(1)
    .says("replaces this one");
    check(&[entry(&role, NODE_NAME, "system:masters")], "")
        .exits(1)
        .says("{{SessionName}}");
    check(&[entry(&role, NODE_NAME, "system:bootstrappers")], "")
        .exits(1)
        .says("without system:nodes");
    let nodes = [entry(&role, NODE_NAME, "system:bootstrappers system:nodes")];
    check(&nodes, "").exits(0);
    check(&nodes, &format!("--principal {SESSION}")).exits(1);
}

#[test]
fn the_authentication_mode_decides_which_mapping_counts() {
    let ci = "--principal arn:aws:iam::123456789012:role/pipelines/ci --identity principal";
    let admin = "--principal arn:aws:iam::123456789012:role/Admin --identity principal";
    for (who, mode, code) in [
        (ci, "API", 0),
        (ci, "API_AND_CONFIG_MAP", 0),
        (ci, "CONFIG_MAP", 1),
        (admin, "API", 1),
        (admin, "CONFIG_MAP", 0),
    ] {
        against(
            fixture("aws-auth-ordered.json"),
            &format!("check {who} --var authentication-mode={mode}"),
        )
        .exits(code);
    }
}

#[test]
fn live_the_cluster_gives_its_mode_and_access_entries() {
    let script = || {
        let access_entries = vec![arn("user/deployer")];
        let cluster = Cluster {
            name: "otter",
            authentication_mode: "API_AND_CONFIG_MAP",
            access_entries,
            ..Cluster::default()
        };
        Script {
            cluster: Some(cluster),
            ..Script::new(Account::new())
        }
    };
    let check = |script: Script, flags: &str| {
        let aws = script.start();
        aws.sandbox()
            .write("map.yaml", config_map(&[administrator(&arn("role/Admin"))]))
            .run(&format!("check -f map.yaml {flags}"))
    };
    check(script(), "--principal self --var cluster=otter").exits(0);
    check(script(), "--principal role/stranger --var cluster=otter")
        .exits(1)
        .says("Neither aws-auth nor an access entry");
    check(
        script().refusing(&["ListAccess"]),
        "--principal self --var cluster=otter",
    )
    .exits(3)
    .says("eks:ListAccessEntries");
    check(script(), "--principal self --var cluster=beaver").refuses(&["no EKS cluster `beaver`"]);
}
