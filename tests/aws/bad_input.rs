//! Exit 2, with the file, line, cause and cure.

use serde_json::json;

use super::{DEMO, demo};
use crate::support::Sandbox;
use crate::support::account::{Account, admin, allow, policy, with};

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let cases = [
        ("check tkg-asw", "did you mean `tkg-aws`"),
        ("check tkg-aws@v9", "v0.28.3"),
        ("check mgmt.yaml", "with -f"),
        ("check tkg-aws --with bastoin", "did you mean `bastion`"),
        ("check tkg-aws --var acount=1", "did you mean `account`"),
        ("check tkg-aws --identity node", "did you mean `nodes`"),
        (
            "check tkg-aws --principal calller=x",
            "did you mean `caller`",
        ),
        (
            "check tkg-aws --principal tkg/caller=x",
            "did you mean `tkg-aws`",
        ),
        (
            "check tkg-aws --context node/aws:SourceIp=1",
            "did you mean `nodes`",
        ),
        (
            "check tkg-aws --against account.json --principal deployr",
            "did you mean `deployer`",
        ),
        ("can s3:GetObjcet", "did you mean `s3:GetObject`"),
    ];
    cases
        .iter()
        .for_each(|(line, cure)| drop(demo().run(line).refuses(&[cure])));
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    let cases = [
        ("check tkg-aws --with stack --without stack", "both"),
        ("check tkg-aws --var account=", "no value"),
        ("check tkg-aws --var account=1234", "twelve digits"),
        ("check tkg-aws --region Ireland", "eu-west-1"),
        (
            "check tkg-aws --region eu-west-1 --var region=eu-west-2",
            "one of them",
        ),
        (
            "check tkg-aws --principal arn:aws:iam::111122223333:group/g",
            "does not name an AWS user or role",
        ),
        ("check tkg-aws --principal a --principal b", "same identity"),
        ("check tkg-aws --context mfa", "condition key"),
        ("check tkg-aws --scp account.json", "--against"),
        ("check tkg-aws --timeout soon", "90s"),
        ("check tkg-aws tkg-aws@v0.11.6", "twice"),
        ("check -f account.json", "--against"),
        ("check tkg-aws --against mgmt.yaml", "-f"),
        (
            "check tkg-aws --against nowhere.json",
            "nowhere.json: cannot read",
        ),
        ("check tkg-aws --against -", "empty"),
        (
            "can s3:GetObject --resource arn:aws:s3:::bucket",
            "${ObjectName}",
        ),
        ("snapshot tkg-aws --against account.json", "live"),
    ];
    cases
        .iter()
        .for_each(|(line, cause)| drop(demo().run(line).refuses(&[cause])));
}

#[test]
fn an_unknown_key_in_a_workload_names_its_line() {
    let workload = "schema: iamready.workload/v1\nname: w\ncloud: aws\nidentities:\n  app:\n    needs:\n      - reason: r\n        actoins: [s3:GetObject]\n";
    Sandbox::new()
        .write("w.yaml", workload)
        .run("check -f w.yaml")
        .refuses(&["w.yaml:8", "did you mean `actions`"]);
}

#[test]
fn a_policy_that_iam_would_reject_is_refused_with_its_line() {
    let good = || allow("s3:*", "*");
    let cases = [
        (with(good(), "Effect", "allow"), "Allow"),
        (with(good(), "Action", "GetObject"), "service:Action"),
        (with(good(), "Resource", "bucket"), "ARN"),
        (with(good(), "NotAction", "iam:*"), "both"),
        (with(good(), "Sid", "has space"), "letters and digits"),
        (with(good(), "Principal", "*"), "trust or resource policy"),
        (
            with(good(), "Conditions", json!({})),
            "did you mean `Condition`",
        ),
        (
            with(
                good(),
                "Condition",
                json!({ "stringequals": { "a:b": "c" } }),
            ),
            "did you mean `StringEquals`",
        ),
        (
            with(
                good(),
                "Condition",
                json!({ "IpAddress": { "aws:SourceIp": "home" } }),
            ),
            "CIDR",
        ),
        (
            json!({ "Effect": "Allow", "Action": "s3:*" }),
            "no `Resource`",
        ),
    ];
    for (statement, cure) in cases {
        let text = format!("{{\"Version\": \"2012-10-17\",\n\"Statement\": [\n{statement}]}}");
        Sandbox::new()
            .write("p.json", text)
            .run("check tkg-aws --against p.json")
            .refuses(&["p.json:3", cure]);
    }
}

#[test]
fn a_file_that_is_cut_short_or_ambiguous_is_never_misread() {
    let export = Account::tkg(admin());
    let cases = [
        (
            with(export.0.clone(), "Marker", "abc").to_string(),
            "cut short",
        ),
        (
            with(export.0.clone(), "NextToken", "abc").to_string(),
            "cut short",
        ),
        (export.to_string()[..400].to_owned(), "cut short"),
        (format!("{export}{export}"), "twice"),
        (
            format!(
                "{export}{}",
                export.to_string().replace("111122223333", "444455556666")
            ),
            "several accounts",
        ),
        (
            policy([allow("s3:*", "*")])
                .to_string()
                .replace("\"Effect\"", "\"Effect\":\"Deny\",\"Effect\""),
            "`Effect` stands twice",
        ),
        (
            json!({ "schema": "iamready.snapshot/v2" }).to_string(),
            "upgrade",
        ),
        ("[1, 2]".to_owned(), "cannot tell"),
    ];
    for (text, cause) in cases {
        demo()
            .write("account.json", text)
            .run(&format!("check {DEMO}"))
            .refuses(&[cause]);
    }
}

#[test]
fn a_configs_secrets_are_in_no_error() {
    for broken in [
        "AWS_SECRET_ACCESS_KEY: [hunter2]",
        "AWS_SECRET_ACCESS_KEY: \"hunter2",
        "AWS_SECRET_ACCESS_KEY: <encoded:hunter2>",
        "BASTION_HOST_ENABLED: hunter2",
        "AWS_SECRET_ACCESS_KEY: *hunter2",
        "AWS_SECRET_ACCESS_KEY=hunter2",
    ] {
        let run = Sandbox::new()
            .write(
                "c.yaml",
                format!("INFRASTRUCTURE_PROVIDER: aws\n{broken}\n"),
            )
            .run("check -f c.yaml");
        run.refuses(&["c.yaml:"]).never_says("hunter2");
    }
}

#[test]
fn no_credentials_says_how_to_go_on() {
    let sandbox = Sandbox::new()
        .without_env("AWS_ACCESS_KEY_ID")
        .without_env("AWS_SECRET_ACCESS_KEY");
    sandbox
        .run("check tkg-aws")
        .refuses(&["no AWS credentials", "--against"]);
    sandbox
        .run("check tkg-aws --profile nope")
        .refuses(&["profile `nope`"]);
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox
        .write("out/snapshot.json", "precious")
        .run("snapshot tkg-aws --out out/snapshot.json")
        .refuses(&["could not be reached"]);
    assert_eq!(crate::support::shared::files(&sandbox.path("out")).len(), 1);
    assert_eq!(sandbox.read("out/snapshot.json"), "precious");
    sandbox
        .run("policy tkg-aws --out out/snapshot.json")
        .refuses(&["cannot write"]);
    sandbox
        .run("snapshot tkg-aws --out no/such/folder.json")
        .refuses(&["cannot write"]);
}
