//! What the commands print.

use serde_json::json;

use super::layers::mfa_deny;
use super::{DEMO, demo};
use crate::support::Sandbox;
use crate::support::account::{allow, deny, policy};

#[test]
fn the_text_report_leads_with_the_outcome_and_ends_with_the_fix() {
    let run = demo().run(&format!("check {DEMO}")).exits(1);
    assert!(
        run.stdout.starts_with("✗ tkg-aws is not ready: 1 denied, "),
        "{}",
        run.stdout
    );
    assert!(run.stdout.ends_with(&format!(
        "iamready policy {DEMO} --identity caller --missing\n"
    )));
    assert_eq!(run.stderr, "");
    run.says("user/deployer  (named by --principal)")
        .says("for  Store each machine's bootstrap data")
        .says("Not seen: ")
        .never_says("ec2:RunInstances");
    demo()
        .run(&format!("check {DEMO} -v"))
        .says("ec2:RunInstances")
        .says("statement Infrastructure of cluster-infrastructure");
}

#[test]
fn one_statement_and_one_unknown_key_are_one_entry_each() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.json",
        policy([
            allow("*", "*"),
            deny("elasticloadbalancing:*", "*"),
            mfa_deny(),
        ]),
    );
    let text = sandbox
        .run("check tkg-aws --against p.json")
        .exits(1)
        .stdout;
    assert_eq!(
        (
            text.matches("\n  ✗ ").count(),
            text.matches("\n  ? ").count()
        ),
        (1, 1),
        "{text}"
    );
}

#[test]
fn the_json_report_has_the_promised_fields() {
    let sandbox = Sandbox::new();
    sandbox.write("p.json", policy([allow("sqs:SendMessage", "*")]));
    let run = sandbox.report("can sqs:SendMessage s3:GetObject --resource arn:aws:s3:::logs/* --against p.json --principal arn:aws:iam::111122223333:role/app");
    insta::assert_snapshot!(run.exits(1).stdout);
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let coloured = |sandbox: Sandbox| {
        sandbox
            .run(&format!("check {DEMO}"))
            .stdout
            .contains('\u{1b}')
    };
    assert!(!coloured(demo()));
    assert!(coloured(demo().env("CLICOLOR_FORCE", "1")));
    assert!(!coloured(
        demo().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")
    ));
}

#[test]
fn users_text_cannot_drive_the_terminal_or_the_shell() {
    let (sandbox, name) = (
        Sandbox::new().env("CLICOLOR_FORCE", "1"),
        "it's $(touch x) \u{1b}]0;title\u{7}.json",
    );
    let needs = json!([{ "reason": "Evil \u{1b}[2J\n✓ ready", "actions": ["s3:GetObject"] }]);
    sandbox.write(name, json!({ "schema": "iamready.workload/v1", "name": "w", "cloud": "aws", "identities": { "app": { "needs": needs } } }));
    sandbox.write("p.json", policy([allow("sqs:*", "*")]));
    sandbox
        .run_args(&["check", "-f", name, "--against", "p.json"], "")
        .exits(1)
        .never_says("\u{1b}[2J")
        .never_says("\u{1b}]")
        .never_says("\n✓ ready");
    let report = sandbox
        .run_args(
            &[
                "check",
                "-f",
                name,
                "--against",
                "p.json",
                "--format",
                "json",
            ],
            "",
        )
        .json();
    sandbox
        .paste(report["fixes"][0]["command"].as_str().unwrap())
        .exits(0)
        .says("s3:GetObject");
    assert!(!sandbox.path("x").exists());
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_says_nothing() {
    let run = demo()
        .paste(&format!(
            "iamready check {DEMO} --format json | true; exit ${{PIPESTATUS[0]}}"
        ))
        .exits(1);
    assert_eq!(run.stderr, "");
}

#[test]
fn the_catalog_shows_every_action_of_every_feature() {
    let sandbox = Sandbox::new();
    sandbox
        .run("catalog list")
        .exits(0)
        .says("tkg-aws")
        .says("v0.11.6, v0.25.4, v0.28.3")
        .says("iamready-aws");
    sandbox
        .run("catalog show tkg-aws")
        .exits(0)
        .says("stack (off)")
        .says("cloudformation:CreateStack")
        .says("Create TKG's CloudFormation stack and wait for it  (with stack;");
    sandbox
        .run("catalog show capa@v0.6.6 --format json")
        .exits(0)
        .says("events:PutRule")
        .never_says("s3:CreateBucket");
}

#[test]
fn lint_names_each_mistake_with_its_line() {
    let sandbox = Sandbox::new();
    let workload = "schema: iamready.workload/v1\nname: w\ncloud: aws\nfeatures: {idle: {}}\nvariables: {spare: {}}\nidentities:\n  app:\n    needs:
      - {reason: a, actions: [s3:GetObjcet, 's3:*']}
      - {reason: b, actions: [s3:GetObject], resources: ['arn:aws:sqs:*:*:q', bucket]}
      - {reason: c, actions: [ec2:CreateTags]}\n";
    let run = sandbox
        .write("mine/w.yaml", workload)
        .run("catalog lint w --catalog mine")
        .exits(1);
    assert_eq!(run.stdout, sandbox.run("catalog lint mine/w.yaml").stdout);
    let said = [
        "4: the feature `idle`",
        "5: the variable `spare`",
        "9: `s3:GetObjcet`",
        "9: `s3:*` is a wildcard",
        "10: none of",
        "10: the resource `bucket`",
        "11: `ec2:CreateTags` has only optional",
    ];
    said.iter().fold(run, |run, mistake| {
        run.says(&format!("mine/w.yaml:{mistake}"))
    });
}

#[test]
fn completions_are_scripts_that_know_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("missing-context");
    }
    sandbox
        .paste("source <(iamready completions bash) && complete -p iamready")
        .exits(0);
}
