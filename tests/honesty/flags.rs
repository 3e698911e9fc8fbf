//! Flags take effect or are reported, roles that are yet to be made are judged, and the headline says what it covers.

use super::{administrator, deny_if, scp};
use crate::support::Sandbox;
use crate::support::account::{Account, admin, allow, deny, policy};

const FIRST_INSTALL: &str =
    "check tkg-aws --with stack --against account.json --principal r --region eu-west-1";

fn headline(sandbox: &Sandbox, line: &str) -> String {
    sandbox.run(line).stdout.lines().next().unwrap().to_owned()
}

#[test]
fn a_role_that_will_be_created_is_held_by_the_scps_and_the_boundary() {
    let sandbox = administrator([]);
    sandbox
        .write(
            "only-r.json",
            scp(deny_if(
                "ArnNotLike",
                "aws:PrincipalArn",
                "arn:aws:iam::*:role/r",
            )),
        )
        .write(
            "only-tkg.json",
            scp(deny_if(
                "ArnNotLike",
                "aws:PrincipalArn",
                [
                    "arn:aws:iam::*:role/r",
                    "arn:aws:iam::*:role/*.tkg.cloud.vmware.com",
                ]
                .to_vec(),
            )),
        )
        .write(
            "no-ecr.json",
            policy([allow("*", "*"), deny("ecr:BatchGetImage", "*")]),
        );
    assert!(headline(&sandbox, FIRST_INSTALL).ends_with(" assumed"));
    sandbox
        .run(&format!("{FIRST_INSTALL} --scp only-tkg.json"))
        .exits(0);
    let gaps = sandbox
        .report(&format!("{FIRST_INSTALL} --scp only-r.json"))
        .exits(1)
        .gaps();
    assert!(
        gaps.iter()
            .all(|gap| gap.ends_with("denied scp") && !gap.starts_with("caller"))
    );
    assert!(
        sandbox
            .report(&format!("{FIRST_INSTALL} --boundary no-ecr.json"))
            .gaps()
            .contains(&"nodes ecr:BatchGetImage denied boundary".to_owned())
    );
    // eksctl makes the name up, so only an SCP that does not turn on it is certain.
    sandbox.write("no-ecr-scp.json", scp(deny("ecr:BatchGetImage", "*")));
    assert_eq!(
        sandbox
            .report("check eks --against account.json --principal r --scp no-ecr-scp.json")
            .gaps(),
        ["nodes ecr:BatchGetImage denied scp"]
    );
}

#[test]
fn a_principal_that_the_user_names_is_created_only_under_the_deployments_own_name() {
    let sandbox = administrator([]);
    sandbox
        .run(&format!(
            "{FIRST_INSTALL} --principal nodes=nodes.tkg.cloud.vmware.com"
        ))
        .exits(0);
    sandbox
        .run(&format!("{FIRST_INSTALL} --principal nodes=nodes.tkg"))
        .refuses(&["holds no `nodes.tkg`"]);
    let aws =
        crate::support::fake_aws::Script::new(Account::new().user("deployer", [admin()])).start();
    assert_eq!(
        aws.sandbox()
            .report("check eks --principal nodes=typo")
            .gaps(),
        ["nodes - denied identity-missing"]
    );
}

#[test]
fn a_flag_that_changes_nothing_or_looks_wrong_gets_a_warning() {
    let sandbox = administrator([]);
    for (flags, warning) in [
        ("--profile prod", "--profile has no effect"),
        ("--azure-cloud china", "no workload here is on azure"),
        (
            "--region eu-west-9",
            "eu-west-9 is not a region that this release knows",
        ),
    ] {
        sandbox
            .run(&format!(
                "check velero --against account.json --principal r {flags}"
            ))
            .exits(0)
            .says(warning);
        sandbox
            .run(&format!("policy velero --against account.json {flags}"))
            .exits(0)
            .says(warning);
    }
    assert_eq!(
        sandbox
            .run("check velero --against account.json --principal r --region eu-west-1")
            .stderr,
        ""
    );
}

#[test]
fn a_variable_switches_its_feature_on_unless_that_is_switched_off() {
    let sandbox = administrator([deny("kms:*", "*")]);
    sandbox
        .run("check capa --against account.json --principal r --var cluster=otter")
        .never_says("eventbridge");
    let check = "check ebs-csi --against account.json --principal r --var volume-key=k";
    sandbox
        .run(check)
        .exits(1)
        .says("The feature encrypted-volumes is on");
    sandbox
        .run(&format!("{check} --without encrypted-volumes"))
        .exits(0)
        .says("`volume-key` has no effect");
}

#[test]
fn values_are_validated() {
    let sandbox = administrator([]);
    sandbox
        .run("policy velero --var bucket=Prod/logs")
        .refuses(&["Prod/logs"]);
    sandbox
        .run("policy velero --var partition=aws-gov")
        .refuses(&["aws-gov"]);
    sandbox.write("stack.yaml", "Parameters: {Env: {Type: String, AllowedValues: [dev, prod]}}\nResources: {R: {Type: 'AWS::IAM::Role', Properties: {RoleName: r}}}\n");
    sandbox
        .run("can sns:ListTopics --against stack.yaml --principal r --var Env=test")
        .refuses(&["`test`", "dev, prod"]);
}

#[test]
fn the_headline_names_what_was_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("account.json", Account::tkg(admin()));
    let check = "check tkg-aws --against account.json";
    assert!(
        headline(
            &sandbox,
            &format!("{check} --phase delete --identity nodes,controllers")
        )
        .starts_with(
            "✓ tkg-aws is ready (only identity controllers, identity nodes, phase delete): "
        )
    );
    sandbox.write("baseline.json", sandbox.report(check).exits(3).stdout);
    assert!(
        headline(&sandbox, &format!("{check} --baseline baseline.json"))
            .starts_with("✓ tkg-aws has no new gaps (caller not checked): ")
    );
}

#[test]
fn a_failing_run_does_not_overwrite_its_own_baseline() {
    let sandbox = administrator([deny("sns:*", "*")]);
    let can = |actions| {
        sandbox.run(&format!("can {actions} --against account.json --principal r --baseline b.json --output json=./b.json"))
    };
    let first = sandbox
        .report("can sqs:ListQueues --against account.json --principal r")
        .stdout;
    sandbox.write("b.json", &first);
    for _ in 0..2 {
        can("sns:ListTopics")
            .exits(1)
            .says("b.json was not written");
        assert_eq!(sandbox.read("b.json"), first);
    }
    can("iam:ListRoles").exits(0);
    assert!(sandbox.read("b.json").contains("iam:ListRoles"));
}

#[test]
fn asking_for_accounts_makes_a_projects_check_live() {
    let aws = crate::support::fake_aws::Script::new(Account::new().user("deployer", [])).start();
    let sandbox = aws.sandbox();
    sandbox.write("admin.json", admin()).write("iamready.yaml", "schema: iamready.project/v1\nchecks: [{ workloads: [iamready-aws], against: [admin.json] }]\n");
    sandbox.run("check").exits(0);
    sandbox
        .run("check --accounts 111122223333 --assume-role audit")
        .exits(1);
}
