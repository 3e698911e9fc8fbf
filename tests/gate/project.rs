//! `iamready.yaml`.

use super::{CREATE_SECRET, TKG, project};
use crate::support::account::{Account, admin, allow, policy};
use crate::support::fake_aws::Script;
use crate::support::{Sandbox, repository};

const TWO: &str = "checks:
  - { name: tkg, workloads: [tkg-aws], against: [account.json], principal: deployer }
  - { workloads: [velero], against: [account.json], principal: deployer, without: [encrypted-volumes] }
";

#[test]
fn check_and_policy_run_the_file_and_say_that_it_named_the_principal() {
    let sandbox = project(TKG);
    let run = sandbox
        .report("check")
        .exits(1)
        .says("named by iamready.yaml");
    assert_eq!(run.gaps(), [CREATE_SECRET]);
    assert_eq!(
        run.json()["fixes"][0]["command"],
        "iamready policy --identity caller --missing"
    );
    assert_eq!(
        sandbox.run("policy --missing").exits(0).json()["Statement"][0]["Action"][0],
        "secretsmanager:CreateSecret"
    );
    sandbox
        .write("admin.json", admin())
        .run("check tkg-aws --against admin.json")
        .exits(0);
}

#[test]
fn the_first_format_opens_with_both_clouds_and_paths_of_its_own_folder() {
    let file = repository("fixtures/formats/project-v1.yaml");
    let run = Sandbox::new()
        .report(&format!("check --config {}", file.display()))
        .exits(0);
    assert_eq!(
        (
            run.json()["summary"]["waived"].as_u64(),
            run.json()["warnings"].to_string().as_str()
        ),
        (Some(3), "[]")
    );
    run.says("\"check\": \"management\"")
        .says("Microsoft.Network/virtualNetworks/subnets/read");
}

#[test]
fn flags_beat_the_file_and_go_to_the_checks_that_they_fit() {
    let sandbox = project(TWO);
    sandbox
        .run("check --identity nodes")
        .exits(0)
        .never_says("velero");
    sandbox
        .run("check --with stack")
        .exits(1)
        .says("cloudformation:CreateStack")
        .says("in check 2");
    sandbox
        .run("check --only 2 --with encrypted-volumes")
        .exits(1)
        .says("kms:CreateGrant")
        .never_says("tkg-aws");
    sandbox
        .run("check --with stak")
        .refuses(&["did you mean `stack`"]);
    sandbox
        .run("check --only tgk")
        .refuses(&["unknown check", "tkg"]);
    sandbox.write(
        "other.json",
        Account::tkg(policy([allow("s3:*", "*")])).user("root", [admin()]),
    );
    sandbox
        .run("check --against other.json --principal root")
        .exits(0);
}

#[test]
fn a_bare_principal_of_the_file_does_not_follow_an_identity_flag() {
    project(TWO)
        .run("check --identity nodes")
        .says("role/nodes.tkg.cloud.vmware.com")
        .never_says("user/deployer");
}

#[test]
fn each_suggested_command_is_for_its_own_check() {
    let sandbox = project(TWO);
    let report = sandbox.report("check --with stack").json();
    let commands: Vec<_> = report["fixes"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|fix| fix["command"].as_str())
        .collect();
    sandbox
        .paste(commands[0])
        .exits(0)
        .says("cloudformation:CreateStack");
    sandbox
        .paste(commands[1])
        .exits(0)
        .says("s3:PutObject")
        .never_says("cloudformation:");
    sandbox.run("policy").exits(0).says("Checks not covered: 2");
}

#[test]
fn a_snapshot_refreshes_the_file_that_the_checks_run_against() {
    let aws = Script::new(Account::demo()).start();
    let sandbox = aws.sandbox();
    let checks = "[{ workloads: tkg-aws, against: now.json }, { workloads: cert-manager, principal: self, against: now.json }]";
    sandbox
        .write(
            "iamready.yaml",
            format!("schema: iamready.project/v1\nchecks: {checks}"),
        )
        .run("snapshot --out now.json")
        .exits(0);
    let calls = aws.calls().len();
    let run = sandbox
        .report("check")
        .exits(1)
        .says("route53:ChangeResourceRecordSets");
    assert!(run.gaps().contains(&CREATE_SECRET.to_owned()) && aws.calls().len() == calls);
    assert!(
        run.json()["identities"]
            .as_array()
            .unwrap()
            .iter()
            .all(|one| one["judged_by"][0] == "simulator")
    );
}

#[test]
fn mistakes_stop_the_run_before_any_call_and_leave_files_alone() {
    let aws = Script::new(Account::demo()).start();
    let live = "checks:\n  - workloads: [tkg-aws]\n";
    let cases = [
        (
            format!("{live}    principle: x"),
            "",
            "iamready.yaml:4: unknown key `principle`",
            "did you mean `principal",
        ),
        (
            format!("{live}  - workloads: [tgk-aws]"),
            "",
            "iamready.yaml:4: unknown workload",
            "`tkg-aws`",
        ),
        (
            format!("{live}  - {{ workloads: capa, principals: {{ node: x }} }}"),
            "",
            "iamready.yaml:4",
            "`nodes`",
        ),
        (
            format!("{live}    region: europe"),
            "",
            "iamready.yaml:4",
            "eu-west-1",
        ),
        (
            format!("{live}    vars: {{ cluster: }}"),
            "",
            "iamready.yaml:4",
            "has no value",
        ),
        (
            format!("{live}    missing_context: absnet"),
            "",
            "iamready.yaml:4",
            "`absent`",
        ),
        ("checks: []".to_owned(), "", "no `checks`", "add one"),
        (
            format!("{live}waivers:\n  - {{ action: a:b, reason: r, expires: 01/02/2099 }}"),
            "",
            ":5:",
            "YYYY-MM-DD",
        ),
        (
            format!("{live}waivers:\n  - {{ action: a:b, reason: r, expires: 2099-02-30 }}"),
            "",
            ":5:",
            "not a date",
        ),
        (
            format!("{live}waivers:\n  - {{ action: a:b }}"),
            "",
            ":5:",
            "no `reason`",
        ),
        (
            format!("{live}waivers:\n  - {{ reason: r }}"),
            "",
            ":5:",
            "matches everything",
        ),
        (
            format!("{live}waivers:\n  - {{ reason: r, action: '*:*', identity: [a, '**'] }}"),
            "",
            ":5:",
            "matches everything",
        ),
        (
            format!("{live}waivers:\n  - {{ reason: r, identity: caller, action: }}"),
            "",
            ":5:",
            "has no value",
        ),
        (
            format!("{live}waivers:\n  - {{ reason: r, cause: no-alow }}"),
            "",
            ":5:",
            "`no-allow`",
        ),
        (
            live.to_owned(),
            "--baseline iamready.yaml",
            "not a report",
            "--format json",
        ),
        (
            live.to_owned(),
            "--output sarif=nowhere/out",
            "nowhere/out",
            "cannot write",
        ),
        (
            live.to_owned(),
            "--output sarif=./old.json",
            "another output",
            "name another",
        ),
        (
            live.to_owned(),
            "--output sarif=iamready.yaml",
            "overwrite an input",
            "name another",
        ),
        (live.to_owned(), "--output serif=x", "--output", "`sarif`"),
    ];
    for (body, flags, cause, cure) in cases {
        let sandbox = aws.sandbox();
        sandbox
            .write(
                "iamready.yaml",
                format!("schema: iamready.project/v1\n{body}"),
            )
            .write("old.json", "kept");
        sandbox
            .run(&format!("check --output json=old.json {flags}"))
            .refuses(&[cause, cure]);
        assert_eq!(
            (
                sandbox.read("old.json").as_str(),
                sandbox.path("").read_dir().unwrap().count()
            ),
            ("kept", 2)
        );
    }
    assert!(aws.calls().is_empty());
    Sandbox::new().run("check").refuses(&["no iamready.yaml"]);
    project(TKG)
        .run("check -f iamready.yaml")
        .refuses(&["--config"]);
}
