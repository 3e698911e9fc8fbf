//! What each kind of change needs, and when the deployer is checked at all.

use serde_json::{Value, json};

use super::{CHECK, all_but, asked, asks, change, configure, create, plan, queue, sandbox};
use crate::support::account::{Account, admin, allow, arn, deny, policy, with};

fn role(more: Value) -> Value {
    let mut role =
        json!({ "name": "web", "path": "/apps/", "arn": arn("role/apps/web"), "tags_all": {} });
    role.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    role
}

fn needs_of(changes: impl IntoIterator<Item = Value>, flags: &str) -> Vec<String> {
    asked(
        &sandbox(&plan(changes), admin())
            .report(&format!("{CHECK} {flags}"))
            .exits(0),
    )
}

#[test]
fn each_kind_of_change_asks_for_its_own_calls_and_the_reads() {
    let (old, null) = (role(json!({})), Value::Null);
    let calls = [
        "CreateRole",
        "UpdateAssumeRolePolicy",
        "TagRole",
        "UntagRole",
        "DeleteRole",
        "GetRole",
    ];
    for (actions, before, after, flags, expected) in [
        (
            "create",
            null.clone(),
            role(json!({ "arn": "?" })),
            "",
            "CreateRole GetRole",
        ),
        ("no-op", old.clone(), old.clone(), "", "GetRole"),
        (
            "update",
            old.clone(),
            role(json!({ "assume_role_policy": "{}" })),
            "",
            "UpdateAssumeRolePolicy GetRole",
        ),
        (
            "update",
            old.clone(),
            role(json!({ "tags_all": { "a": "b" } })),
            "",
            "TagRole GetRole",
        ),
        (
            "update",
            role(json!({ "tags_all": { "a": "b" } })),
            old.clone(),
            "",
            "TagRole UntagRole GetRole",
        ),
        ("delete", old.clone(), null, "", "DeleteRole GetRole"),
        (
            "delete create",
            old.clone(),
            role(json!({ "arn": "?" })),
            "",
            "CreateRole DeleteRole GetRole",
        ),
        (
            "no-op",
            old.clone(),
            old.clone(),
            "--with lifecycle",
            "TagRole UntagRole DeleteRole GetRole",
        ),
    ] {
        let needs = needs_of([change("aws_iam_role.web", actions, before, after)], flags);
        let is_asked =
            |call: &&str| needs.contains(&format!("iam:{call} {}", arn("role/apps/web")));
        let found = Vec::from_iter(calls.into_iter().filter(is_asked));
        assert_eq!(found.join(" "), expected, "{actions} {needs:#?}");
    }
}

#[test]
fn a_finding_names_its_resource_and_a_policy_closes_it() {
    let sandbox = sandbox(&plan([queue("jobs")]), policy([allow("s3:*", "*")]));
    let run = sandbox.report(CHECK).exits(1);
    let findings = run.findings();
    let create = findings
        .iter()
        .find(|it| it["action"] == "sqs:CreateQueue")
        .unwrap();
    assert_eq!(create["origin"]["address"], "aws_sqs_queue.jobs");
    assert_eq!(
        create["resource"],
        "arn:aws:sqs:eu-west-1:111122223333:jobs"
    );
    run.says("AWS provider 6.").says("state backend");

    sandbox.write(
        "least.json",
        sandbox.run("policy -f plan.json").exits(0).stdout,
    );
    sandbox
        .run(&format!("{CHECK} --against least.json"))
        .exits(0);
    sandbox
        .run("check -f plan.json --against least.json")
        .exits(0);
    sandbox.write("plan.json", plan([queue("other")]));
    sandbox
        .run("check -f plan.json --against least.json")
        .exits(1);
}

#[test]
fn a_type_outside_the_overlay_is_asked_on_its_own_name() {
    let job = create(
        "aws_glue_job.etl",
        json!({ "name": "nightly", "role_arn": arn("role/glue") }),
    );
    let needs = needs_of([job], "");
    assert!(
        asks(
            &needs,
            "glue:CreateJob arn:aws:glue:eu-west-1:111122223333:job/nightly"
        ),
        "{needs:#?}"
    );
    assert!(asks(&needs, "iam:PassRole"));
}

#[test]
fn a_refused_call_that_is_only_possible_is_unknown_and_a_tolerated_one_is_no_gap() {
    let cluster = create(
        "aws_eks_cluster.main",
        json!({ "name": "otter", "role_arn": arn("role/eks") }),
    );
    let line = format!("{CHECK} --identity deployer");
    let linked = sandbox(&plan([cluster]), all_but("iam:CreateServiceLinkedRole"));
    let gaps = linked.report(&line).exits(3).gaps();
    assert_eq!(
        gaps,
        ["deployer iam:CreateServiceLinkedRole unknown may-be-needed"]
    );
    linked
        .run(&format!("{line} --allow-unknown=may-be-needed"))
        .exits(0);

    let vpc = plan([create(
        "aws_vpc.main",
        json!({ "cidr_block": "10.0.0.0/16" }),
    )]);
    let vpc = sandbox(&vpc, all_but("ec2:DescribeNetworkAcls"));
    vpc.run(CHECK).exits(0);
    vpc.run("policy -f plan.json")
        .says("ec2:DescribeNetworkAcls");
}

#[test]
fn tags_and_the_boundary_decide_conditions() {
    let boundary = arn("policy/limit");
    let untagged = json!({ "Null": { "aws:RequestTag/team": "true" } });
    let unbounded = json!({ "StringNotEquals": { "iam:PermissionsBoundary": boundary } });
    let scp =
        policy([untagged, unbounded].map(|it| with(deny("iam:CreateRole", "*"), "Condition", it)));
    for (tags, own, boundary, code) in [
        (json!({ "team": "otter" }), Value::Null, json!(boundary), 0),
        (json!({ "owner": "otter" }), Value::Null, json!(boundary), 1),
        (json!("?"), Value::Null, json!(boundary), 1),
        (json!("?"), json!({ "team": "otter" }), json!(boundary), 0),
        (json!({ "team": "otter" }), Value::Null, Value::Null, 1),
        (
            json!({ "team": "otter" }),
            Value::Null,
            json!(arn("policy/other")),
            1,
        ),
    ] {
        let values =
            json!({ "arn": "?", "tags_all": tags, "tags": own, "permissions_boundary": boundary });
        let sandbox = sandbox(&plan([create("aws_iam_role.web", role(values))]), admin());
        sandbox.write("scp.json", &scp);
        sandbox
            .report(&format!("{CHECK} --scp scp.json"))
            .exits(code);
    }
}

#[test]
fn a_role_is_passed_by_the_name_that_its_reference_will_have() {
    let mut plan = plan([
        create(
            "aws_iam_role.run",
            json!({ "name": "?", "name_prefix": "run-", "path": "/", "arn": "?" }),
        ),
        create(
            "aws_lambda_function.f",
            json!({ "function_name": "f", "role": "?" }),
        ),
    ]);
    let reference =
        json!({ "role": { "references": ["aws_iam_role.run.arn", "aws_iam_role.run"] } });
    configure(&mut plan, "aws_lambda_function.f", "aws", reference);
    for (passable, code) in [("role/run-*", 0), ("role/ci-*", 1)] {
        let only = with(deny("iam:PassRole", "*"), "NotResource", arn(passable));
        let mut only = only.as_object().unwrap().clone();
        only.remove("Resource");
        sandbox(&plan, policy([allow("*", "*"), only.into()]))
            .report(CHECK)
            .exits(code);
    }
}

#[test]
fn what_cannot_be_told_is_never_ready() {
    let mut targeted = plan([queue("jobs")]);
    targeted["complete"] = json!(false);
    for plan in [
        plan([queue("jobs"), create("aws_not_yet_invented.x", json!({}))]),
        plan([create("awscc_iam_role.x", json!({}))]),
        plan([create("aws_cloudformation_stack.x", json!({ "name": "x" }))]),
        targeted,
    ] {
        sandbox(&plan, admin())
            .report(CHECK)
            .exits(3)
            .says("unsupported");
    }
    let elsewhere = plan([
        queue("jobs"),
        create("random_pet.x", json!({})),
        create("helm_release.x", json!({})),
    ]);
    sandbox(&elsewhere, admin()).run(CHECK).exits(0);
}

#[test]
fn a_newer_major_version_of_the_provider_gets_a_warning() {
    for (constraint, warns) in [(">= 5.0, < 99.0", false), (">= 4.0, ~> 99.1", true)] {
        let mut plan = plan([queue("jobs")]);
        plan["configuration"]["provider_config"]["aws"]["version_constraint"] = json!(constraint);
        let run = sandbox(&plan, admin()).run(CHECK).exits(0);
        assert_eq!(run.stderr.contains("version 99 or later"), warns);
    }
}

#[test]
fn the_deployer_is_checked_only_when_asked_for_and_the_report_says_when_not() {
    let sandbox = sandbox(&plan([queue("jobs")]), all_but("sqs:CreateQueue"));
    sandbox
        .run("check -f plan.json")
        .refuses(&["whoever applies", "--live"]);
    sandbox.run("check terraform").refuses(&["-f"]);
    for (flags, code) in [
        ("--principal deployer=deployer", 1),
        ("terraform --principal deployer", 1),
        ("iamready-aws --principal deployer", 1),
        ("external-dns --principal deployer", 0),
    ] {
        let run = sandbox.run(&format!(
            "check -f plan.json --against account.json {flags}"
        ));
        let run = run.exits(code);
        let second_line = run.stdout.lines().nth(1).unwrap();
        assert_eq!(second_line.contains("was not checked"), code == 0);
    }
}

#[test]
fn what_a_plan_grants_its_own_deployer_comes_too_late() {
    let grant = json!({ "user": "deployer", "name": "more", "policy": admin().to_string() });
    let plan = plan([queue("jobs"), create("aws_iam_user_policy.more", grant)]);
    let sandbox = sandbox(&plan, policy([allow("iam:*", "*")]));
    sandbox.report(CHECK).exits(1).says("sqs:CreateQueue");
    // Applied earlier, it counts.
    sandbox.write("earlier.json", &plan);
    sandbox
        .run(&format!("{CHECK} --against earlier.json"))
        .exits(0);
}

#[test]
fn a_sensitive_name_is_checked_and_never_shown_and_its_policy_still_works() {
    let mut secret = queue("hunter2-jobs");
    secret["change"]["after_sensitive"] = json!({ "name": true });
    let sandbox = sandbox(
        &plan([secret]),
        policy([allow("sqs:*", "arn:aws:sqs:*:*:hunter2-*")]),
    );
    sandbox.report(CHECK).exits(0).never_says("hunter2");
    let least = sandbox
        .run("policy -f plan.json")
        .never_says("hunter2")
        .never_says("(sensitive)");
    sandbox.write(
        "account.json",
        Account::new().user("deployer", [least.json()]),
    );
    sandbox.run(CHECK).exits(0);
}

#[test]
fn a_user_can_add_a_type_and_add_to_one() {
    let plan = plan([
        queue("jobs"),
        create("aws_not_yet_invented.x", json!({ "name": "n" })),
    ]);
    let sandbox = sandbox(&plan, all_but("s3:GetObject kms:Decrypt"));
    sandbox.write(
        "more/types.yaml",
        "schema: iamready.needs/v1\nname: more\ncloud: aws\ntypes:\n  aws_not_yet_invented:\n    resources: ['arn:aws:s3:::${self.name}/*']\n    needs: [{reason: Read, actions: [s3:GetObject]}]\n  aws_sqs_queue:\n    needs: [{reason: Ours, actions: [kms:Decrypt], resources: ['*'], possible: true}]\n",
    );
    sandbox.run("catalog lint more").exits(0);
    assert_eq!(
        sandbox.report(&format!("{CHECK} --catalog more")).gaps(),
        [
            "deployer kms:Decrypt unknown may-be-needed",
            "deployer s3:GetObject denied explicit-deny"
        ]
    );
}

#[test]
fn a_type_outside_the_overlay_passes_the_role_that_it_names() {
    let cache = create(
        "aws_dax_cluster.c",
        json!({ "cluster_name": "c", "iam_role_arn": arn("role/svc/dax") }),
    );
    for (denied, code) in [("role/svc/*", 1), ("role/other", 0)] {
        let grants = policy([allow("*", "*"), deny("iam:PassRole", &arn(denied))]);
        sandbox(&plan([cache.clone()]), grants)
            .report(CHECK)
            .exits(code);
    }
}

#[test]
fn a_deny_on_a_name_that_cannot_be_told_is_not_passed() {
    let table = create("aws_glue_catalog_table.t", json!({ "name": "t" }));
    let grants = policy([
        allow("*", "*"),
        deny("glue:CreateTable", "arn:aws:glue:*:*:table/prod/*"),
    ]);
    let gaps = sandbox(&plan([table]), grants).report(CHECK).gaps();
    assert_eq!(gaps, ["deployer glue:CreateTable unknown unresolved"]);
}

#[test]
fn the_only_write_that_could_make_a_change_is_certain() {
    let [before, after] = [1, 2].map(|it| json!({ "name": "v", "access_policy": it.to_string() }));
    let vault = change("aws_glacier_vault.v", "update", before, after);
    let topic = [1, 2].map(|it| json!({ "name": "s", "retention_period": it, "shard_count": 1 }));
    let stream = change(
        "aws_kinesis_stream.s",
        "update",
        topic[0].clone(),
        topic[1].clone(),
    );
    // Either of two calls may make each of these.
    sandbox(
        &plan([vault, stream]),
        all_but("glacier:Set* kinesis:Increase*"),
    )
    .run(CHECK)
    .exits(3);
    let [before, after] = ["a", "b"].map(|it| role(json!({ "assume_role_policy": it })));
    let role = change("aws_iam_role.web", "update", before, after);
    sandbox(&plan([role]), all_but("iam:UpdateAssumeRolePolicy"))
        .run(CHECK)
        .exits(1);
}
