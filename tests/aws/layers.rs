//! Witnesses, conditions, boundaries and SCPs: each rule cures a false alarm or a false "ready".

use serde_json::{Value, json};

use crate::support::account::{Account, admin, allow, deny, policy, with};
use crate::support::{Run, Sandbox};

pub fn region_lock() -> Value {
    json!({ "Sid": "RegionLock", "Effect": "Deny", "NotAction": ["iam:*", "sts:*"], "Resource": "*", "Condition": { "StringNotEquals": { "aws:RequestedRegion": "eu-west-1" } } })
}

pub fn mfa_deny() -> Value {
    with(
        deny("ec2:*", "*"),
        "Condition",
        json!({ "BoolIfExists": { "aws:MultiFactorAuthPresent": "false" } }),
    )
}

/// Everything but EC2, and EC2 only on the ARNs of one region; its `Describe` calls take no resource.
pub fn regional_ec2() -> Value {
    policy([
        json!({ "Effect": "Allow", "NotAction": "ec2:*", "Resource": "*" }),
        allow("ec2:Describe*", "*"),
        allow("ec2:*", "arn:aws:ec2:eu-west-1:*:*"),
    ])
}

fn run(statements: impl IntoIterator<Item = Value>, line: &str) -> Run {
    Sandbox::new()
        .write("p.json", policy(statements))
        .report(&format!("{line} --against p.json"))
}

fn causes(run: &Run) -> Vec<String> {
    let causes: std::collections::BTreeSet<_> = run
        .gaps()
        .iter()
        .map(|gap| gap.splitn(3, ' ').last().unwrap().to_owned())
        .collect();
    causes.into_iter().collect()
}

#[test]
fn a_grant_on_one_regions_arns_passes_there() {
    let sandbox = Sandbox::new();
    sandbox.write("p.json", regional_ec2());
    sandbox
        .run("check tkg-aws --against p.json --region eu-west-1")
        .exits(0);
    assert_eq!(
        causes(
            &sandbox
                .report("check tkg-aws --against p.json --region us-east-1")
                .exits(1)
        ),
        ["denied no-allow"]
    );
    assert_eq!(
        causes(
            &sandbox
                .report("check tkg-aws --against p.json")
                .exits(3)
                .says("--region")
        ),
        ["unknown narrower-scope"]
    );
}

#[test]
fn a_deny_on_one_type_is_seen() {
    let run = run(
        [
            allow("*", "*"),
            with(
                deny("ec2:RunInstances", "arn:aws:ec2:*:*:instance/*"),
                "Sid",
                "NoMachines",
            ),
        ],
        "check tkg-aws",
    )
    .exits(1);
    assert_eq!(run.gaps(), ["caller ec2:RunInstances denied explicit-deny"]);
    let finding = run
        .findings()
        .into_iter()
        .find(|finding| finding["verdict"] == "denied")
        .unwrap();
    assert_eq!(
        [
            &finding["resource"],
            &finding["policy"],
            &finding["statement"]
        ],
        ["arn:aws:ec2:*:*:instance/*", "p.json", "NoMachines"]
    );
}

#[test]
fn a_deny_on_an_optional_type_is_seen() {
    for (action, kind) in [
        ("ec2:RunInstances", "volume"),
        ("ec2:CreateSecurityGroup", "vpc"),
        ("ec2:CreateTags", "subnet"),
    ] {
        let run = run(
            [
                allow("*", "*"),
                deny(action, &format!("arn:aws:ec2:*:*:{kind}/*")),
            ],
            "check tkg-aws",
        );
        assert_eq!(
            run.gaps(),
            [format!("caller {action} denied explicit-deny")]
        );
    }
    run(
        [
            allow("*", "*"),
            deny("ec2:CreateTags", "arn:aws:ec2:*:*:vpc/*"),
        ],
        "can ec2:CreateTags",
    )
    .exits(1);
}

#[test]
fn witnesses_look_like_real_arns() {
    let real = "arn:aws:ec2:*::image/ami-* arn:aws:ec2:*:*:instance/i-*";
    run([allow("ec2:*", real)], "can ec2:TerminateInstances").exits(0);
    run(
        [allow("ec2:*", real)],
        "can ec2:RunInstances --resource arn:aws:ec2:*:*:image/*",
    )
    .exits(0);
    run(
        [allow("ec2:*", "arn:aws:ec2:*:111122223333:image/*")],
        "can ec2:RunInstances --resource arn:aws:ec2:*:*:image/*",
    )
    .exits(1);
}

#[test]
fn part_of_a_pattern_is_neither_a_grant_nor_a_denial_of_it() {
    let can = "can s3:GetObject --resource arn:aws:s3:::logs/*";
    assert_eq!(
        causes(&run([allow("s3:*", "arn:aws:s3:::logs/2026/*")], can)),
        ["unknown narrower-scope"]
    );
    assert_eq!(
        causes(&run([allow("s3:*", "arn:aws:s3:::other/*")], can)),
        ["denied no-allow"]
    );
    run(
        [
            allow("s3:*", "*"),
            deny("s3:*", "arn:aws:s3:::logs/secret/*"),
        ],
        can,
    )
    .exits(0)
    .says("denies it on arn:aws:s3:::logs/secret/*");
}

#[test]
fn a_corrected_pair_is_judged() {
    let can = "can elasticloadbalancing:AddTags --resource arn:aws:elasticloadbalancing:*:*:targetgroup/*/*";
    run(
        [allow(
            "elasticloadbalancing:*",
            "arn:aws:elasticloadbalancing:*:*:targetgroup/*",
        )],
        can,
    )
    .exits(0);
    run(
        [allow(
            "elasticloadbalancing:*",
            "arn:aws:elasticloadbalancing:*:*:loadbalancer/*",
        )],
        can,
    )
    .exits(1);
}

#[test]
fn a_region_lock_passes_inside_and_fails_outside() {
    let sandbox = Sandbox::new();
    sandbox
        .write("admin.json", admin())
        .write("scp.json", policy([region_lock()]));
    let check = |region: &str| {
        sandbox.report(&format!(
            "check tkg-aws --against admin.json --scp scp.json {region}"
        ))
    };
    check("--region eu-west-1").exits(0).says("FullAWSAccess");
    assert_eq!(
        causes(&check("--region us-east-2").exits(1).says("RegionLock")),
        ["denied scp"]
    );
    assert_eq!(
        causes(&check("").exits(3).says("--region")),
        ["unknown condition"]
    );
}

#[test]
fn a_global_service_has_a_fixed_region() {
    let lock = with(
        deny("*", "*"),
        "Condition",
        region_lock()["Condition"].clone(),
    );
    assert_eq!(
        run(
            [allow("*", "*"), lock],
            "can iam:CreateRole ec2:CreateVpc --region eu-west-1"
        )
        .gaps(),
        ["caller iam:CreateRole denied explicit-deny"]
    );
}

#[test]
fn a_deny_that_turns_on_mfa_is_unknown_until_settled() {
    let check = |flags: &str| {
        run(
            [allow("*", "*"), mfa_deny()],
            &format!("check tkg-aws {flags}"),
        )
    };
    assert_eq!(causes(&check("").exits(3)), ["unknown condition"]);
    check("--allow-unknown").exits(0);
    check("--context aws:MultiFactorAuthPresent=true").exits(0);
    check("--context aws:MultiFactorAuthPresent=false --context caller/aws:multifactorauthpresent=true").exits(0);
    check("--context nodes/aws:MultiFactorAuthPresent=true").exits(3);
    check("--context aws:MultiFactorAuthPresent=false").exits(1);
    check("--missing-context absent").exits(1);
}

#[test]
fn tag_keys_are_always_a_list_and_only_where_the_type_has_them() {
    let only_team = || {
        [with(
            allow("ec2:*", "*"),
            "Condition",
            json!({ "ForAllValues:StringEquals": { "aws:TagKeys": ["team"] } }),
        )]
    };
    run(only_team(), "can ec2:CreateVpc --context aws:TagKeys=team").exits(0);
    assert_eq!(
        causes(&run(
            only_team(),
            "can ec2:CreateVpc --context aws:TagKeys=team --context aws:TagKeys=cost"
        )),
        ["denied condition"]
    );
    let tagged = [with(
        allow("ec2:*", "*"),
        "Condition",
        json!({ "StringEquals": { "aws:RequestTag/team": "" } }),
    )];
    let findings = run(
        tagged,
        "can ec2:RunInstances --context aws:RequestTag/team=",
    )
    .findings();
    let verdict = |kind: &str| {
        findings
            .iter()
            .find(|finding| finding["resource"].as_str().unwrap().ends_with(kind))
            .unwrap()["verdict"]
            .clone()
    };
    assert_eq!(
        [verdict(":instance/*"), verdict(":subnet/*")],
        ["allowed", "denied"]
    );
}

#[test]
fn the_principals_own_name_and_tags_are_known() {
    let own = with(
        allow("s3:*", "arn:aws:s3:::home/${aws:username}/*"),
        "Condition",
        json!({ "StringEquals": { "aws:PrincipalTag/team": "blue" }, "Bool": { "aws:SecureTransport": true } }),
    );
    let account = Account::new()
        .user("ada", [policy([own.clone()])])
        .set("ada", "Tags", json!([{ "Key": "Team", "Value": "blue" }]))
        .user("bob", [policy([own])]);
    let can = |who: &str, folder: &str| {
        Sandbox::new()
            .write("a.json", &account)
            .run(&format!(
                "can s3:GetObject --resource arn:aws:s3:::home/{folder}/x --against a.json --principal {who}"
            ))
            .code
    };
    assert_eq!(
        [can("ada", "ada"), can("ada", "bob"), can("bob", "bob")],
        [0, 1, 1]
    );
}

#[test]
fn the_first_blocking_layer_is_the_cause_and_the_detail_names_all() {
    let sandbox = Sandbox::new();
    sandbox
        .write("none.json", policy([allow("sqs:*", "*")]))
        .write("deny.json", policy([deny("s3:*", "*")]));
    let cause = |flags: &str| {
        causes(&sandbox.report(&format!("can s3:GetObject --against none.json {flags}")))
    };
    assert_eq!(cause(""), ["denied no-allow"]);
    assert_eq!(cause("--boundary none.json"), ["denied boundary"]);
    assert_eq!(
        cause("--boundary none.json --against deny.json"),
        ["denied explicit-deny"]
    );
    assert_eq!(
        cause("--boundary none.json --against deny.json --scp none.json"),
        ["denied scp"]
    );
    sandbox
        .report("can s3:GetObject --against deny.json --boundary none.json --scp deny.json")
        .says("service control policy deny.json denies it")
        .says("boundary none.json")
        .says("no policy allows it");
}

#[test]
fn an_operator_that_aws_accepted_and_we_do_not_know_is_unknown() {
    let account = Account::new().role(
        "r",
        [policy([
            allow("*", "*"),
            with(
                deny("s3:*", "*"),
                "Condition",
                json!({ "StringRhymesWith": { "aws:username": "x" } }),
            ),
        ])],
    );
    let run = Sandbox::new()
        .write("a.json", account)
        .report("can s3:GetObject sqs:SendMessage --against a.json --principal r");
    assert_eq!(run.gaps(), ["caller s3:GetObject unknown unsupported"]);
}

#[test]
fn not_even_an_administrator_may_change_what_aws_keeps_for_itself() {
    let sandbox = crate::support::Sandbox::new();
    sandbox.write("admin.json", crate::support::account::admin());
    let can = |action: &str, resource: &str| {
        sandbox.run(&format!(
            "can {action} --resource {resource} --against admin.json"
        ))
    };
    let role =
        "arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_1";
    can("iam:AttachRolePolicy", role)
        .exits(1)
        .says("AWS keeps this name");
    can("iam:GetRole", role).exits(0);
    can(
        "kms:CreateAlias",
        "arn:aws:kms:eu-west-1:111122223333:alias/aws/s3",
    )
    .exits(1);
}
