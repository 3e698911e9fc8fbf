//! Resource policies, RCPs and session policies: from flags, from plans and templates, and live.

use serde_json::{Value, json};

use crate::support::account::{Account, admin, allow, arn, deny, policy, with};
use crate::support::fake_aws::Script;
use crate::support::{Run, Sandbox};

const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/1";
const THEIR_KEY: &str = "arn:aws:kms:eu-west-1:444455556666:key/1";
const SESSION: &str = "arn:aws:sts::111122223333:assumed-role/wren/ci";
const SCALING: &str =
    "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling";

fn to(who: &str, statement: Value) -> Value {
    let kind = if who.ends_with(".com") {
        "Service"
    } else {
        "AWS"
    };
    with(statement, "Principal", json!({ kind: who }))
}

fn for_account() -> Value {
    to(&arn("root"), allow("kms:*", "*"))
}

fn files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("admin.json", admin())
        .write("little.json", policy([allow("ec2:DescribeVpcs", "*")]));
    sandbox
}

/// The verdicts and causes of its gaps.
fn outcome(run: &Run) -> String {
    let gaps = run.gaps();
    let ends = gaps.iter().map(|gap| gap.splitn(3, ' ').nth(2).unwrap());
    Vec::from_iter(ends).join(", ")
}

#[test]
fn what_a_key_policy_grants_turns_on_whom_it_names() {
    let (role, sandbox) = (arn("role/wren"), files());
    for (key, named, flags, expected) in [
        (KEY, "111122223333", "--against admin.json", ""),
        (
            KEY,
            "111122223333",
            "--against little.json",
            "denied no-allow",
        ),
        (
            KEY,
            &arn("role/otter"),
            "--against admin.json",
            "denied resource-policy",
        ),
        (KEY, &role, "--against little.json", ""),
        (
            KEY,
            &role,
            "--against little.json --boundary little.json",
            "denied boundary",
        ),
        (
            KEY,
            &role,
            "--against little.json --session-policy little.json",
            "denied session-policy",
        ),
        (
            KEY,
            SESSION,
            "--against little.json --boundary little.json --session-policy little.json",
            "",
        ),
        (THEIR_KEY, &role, "--against little.json", "denied no-allow"),
        (THEIR_KEY, "111122223333", "--against admin.json", ""),
        (
            THEIR_KEY,
            "444455556666",
            "--against admin.json",
            "denied resource-policy",
        ),
    ] {
        sandbox.write("key.json", policy([to(named, allow("kms:*", "*"))]));
        let run = sandbox.report(&format!("can kms:Decrypt --resource {key} --principal {SESSION} --resource-policy {key}=key.json {flags}"));
        assert_eq!(outcome(&run), expected, "{key} {named} {flags}");
    }
}

#[test]
fn an_unread_policy_is_the_default_at_home_and_unknown_elsewhere() {
    let can = |rest: &str| {
        files().report(&format!(
            "can {rest} --against admin.json --principal {SESSION}"
        ))
    };
    can(&format!("kms:Decrypt --resource {KEY}"))
        .exits(0)
        .says(&format!("the policy of {KEY}"));
    for foreign in [
        &format!("kms:Decrypt --resource {THEIR_KEY}"),
        "kms:Decrypt --resource arn:aws:kms:eu-west-1:444455556666:alias/disks",
        "sts:AssumeRole --resource arn:aws:iam::444455556666:role/audit",
        "s3:GetObject --resource arn:aws:s3:::logs/a --context aws:ResourceAccount=444455556666",
    ] {
        assert_eq!(outcome(&can(foreign).exits(3)), "unknown resource-policy");
    }
}

#[test]
fn the_fix_is_a_statement_for_the_key_and_no_grant() {
    let sandbox = files();
    let stale = to("AROAEXAMPLEEXAMPLE123", allow("kms:*", "*"));
    sandbox
        .write("key.json", policy([stale.clone()]))
        .write("needs.json", policy([allow("kms:Decrypt", KEY)]));
    let flags = format!(
        "-f needs.json --against little.json --principal {} --resource-policy {KEY}=key.json",
        arn("role/wren")
    );
    let run = sandbox
        .report(&format!("check {flags}"))
        .exits(1)
        .says("AROAEXAMPLEEXAMPLE123, the unique id")
        .says("account 111122223333 owns");
    assert_eq!(sandbox.run(&format!("policy {flags} --missing")).stdout, "");
    let about = run.json()["fixes"][0]["about"].as_str().unwrap().to_owned();
    let statement: Value = serde_json::from_str(&about[about.find('{').unwrap()..]).unwrap();
    sandbox.write("key.json", policy([stale, statement]));
    sandbox.run(&format!("check {flags}")).exits(0);
}

#[test]
fn an_rcp_binds_its_services_and_spares_service_linked_roles() {
    let sandbox = files();
    sandbox.write("rcp.json", policy([to("*", deny("s3:* ec2:*", "*"))]));
    let can = |action: &str, who: &str| {
        outcome(&sandbox.report(&format!(
            "can {action} --against admin.json --rcp rcp.json --principal {}",
            arn(who)
        )))
    };
    assert_eq!(can("s3:DeleteBucket", "role/wren"), "denied rcp");
    assert_eq!(can("ec2:DescribeVpcs", "role/wren"), "");
    assert_eq!(can("s3:DeleteBucket", SCALING), "");
}

#[test]
fn nobody_can_change_an_aws_managed_policy() {
    let line = "can iam:CreatePolicyVersion --resource arn:aws:iam::aws:policy/ReadOnlyAccess --against admin.json";
    files().run(line).exits(1);
}

#[test]
fn a_bucket_policy_counts_among_the_grants_and_in_a_project_file() {
    let sandbox = files();
    sandbox
        .write(
            "bucket.json",
            policy([to("*", deny("s3:GetObject", "arn:aws:s3:::logs/*"))]),
        )
        .write(
            "needs.json",
            policy([allow("s3:GetObject", "arn:aws:s3:::logs/a")]),
        );
    let run = sandbox.report("check -f needs.json --against admin.json --against bucket.json");
    assert_eq!(outcome(&run), "denied resource-policy");
    let check = json!({ "files": ["needs.json"], "against": ["admin.json"], "resource_policies": { "arn:aws:s3:::logs": "bucket.json" } });
    sandbox.write(
        "iamready.yaml",
        json!({ "schema": "iamready.project/v1", "checks": [check] }),
    );
    assert_eq!(outcome(&sandbox.report("check")), "denied resource-policy");
    sandbox
        .run("can sqs:ListQueues --against admin.json --against bucket.json")
        .exits(0)
        .says("has no effect");
}

#[test]
fn what_aws_would_reject_is_refused() {
    let (sandbox, all) = (files(), allow("s3:*", "arn:aws:s3:::logs"));
    for (flag, statement, phrase) in [
        (
            "--resource-policy arn:aws:s3:::logs=",
            all.clone(),
            "no `Principal`",
        ),
        (
            "--resource-policy arn:aws:s3:::logs=",
            to(&arn("role/*"), all.clone()),
            "refuses the principal",
        ),
        (
            "--resource-policy arn:aws:s3:::logs=",
            to(&arn("group/all"), all.clone()),
            "refuses the principal",
        ),
        (
            "--resource-policy arn:aws:s3:::other=",
            to("*", all.clone()),
            "another bucket",
        ),
        (
            "--resource-policy arn:aws:s3:::logs/a=",
            to("*", all.clone()),
            "takes no policy",
        ),
        (
            "--resource-policy arn:aws:ec2:eu-west-1:111122223333:vpc/vpc-1=",
            to("*", all.clone()),
            "takes no resource policy",
        ),
        ("--rcp ", to("*", all.clone()), "has an Allow"),
        (
            "--session-policy ",
            to("*", all.clone()),
            "has a `Principal`",
        ),
    ] {
        sandbox.write("bad.json", policy([statement]));
        sandbox
            .run(&format!(
                "can s3:ListBucket --against admin.json {flag}bad.json"
            ))
            .refuses(&[phrase]);
    }
}

/// Each resource is new: its type, its attributes, and those that refer to another's `arn` or `id`.
fn plan(resources: &[(&str, Value, Value)]) -> Value {
    let (mut changes, mut blocks) = (Vec::new(), Vec::new());
    for (kind, after, references) in resources {
        let block = json!({ "address": format!("{kind}.it"), "mode": "managed", "type": kind, "name": "it" });
        let (mut unknown, mut expressions) = (json!({ "id": true, "arn": true }), json!({}));
        for (attribute, target) in references.as_object().unwrap() {
            unknown[attribute] = true.into();
            expressions[attribute] = json!({ "references": [target, target.as_str().unwrap().rsplit_once('.').unwrap().0] });
        }
        changes.push(with(block.clone(), "change", json!({ "actions": ["create"], "before": null, "after": after, "after_unknown": unknown })));
        blocks.push(with(block, "expressions", expressions));
    }
    let provider = json!({ "aws": { "name": "aws", "expressions": { "region": { "constant_value": "eu-west-1" } } } });
    json!({ "format_version": "1.2", "resource_changes": changes, "configuration": { "provider_config": provider, "root_module": { "resources": blocks } } })
}

fn deployed(file: Value) -> Run {
    let sandbox = Sandbox::new();
    sandbox
        .write("deployed.json", file)
        .write("account.json", Account::new().user("deployer", [admin()]));
    sandbox.report("check -f deployed.json --against account.json --principal deployer=deployer --region eu-west-1")
}

#[test]
fn a_planned_key_has_to_admit_cloudwatch_logs_and_its_deployer() {
    let logs = to(
        "logs.eu-west-1.amazonaws.com",
        allow("kms:Decrypt kms:Encrypt kms:GenerateDataKey*", "*"),
    );
    let with_key = |statements: Vec<Value>| {
        deployed(plan(&[
            (
                "aws_kms_key",
                json!({ "policy": policy(statements).to_string() }),
                json!({}),
            ),
            (
                "aws_cloudwatch_log_group",
                json!({ "name": "app" }),
                json!({ "kms_key_id": "aws_kms_key.it.arn" }),
            ),
        ]))
    };
    with_key(vec![for_account(), logs.clone()]).exits(0);
    with_key(vec![for_account()])
        .exits(1)
        .says("logs.eu-west-1.amazonaws.com makes this call");
    assert!(
        with_key(vec![logs])
            .exits(1)
            .gaps()
            .contains(&"deployer kms:PutKeyPolicy denied resource-policy".to_owned())
    );
}

#[test]
fn whoever_makes_disks_is_told_of_the_default_key_and_can_name_it() {
    const UNSEEN: &str = "default key for EBS";
    let sandbox = files();
    sandbox.write(
        "key.json",
        policy([to(&arn("role/otter"), allow("kms:*", "*"))]),
    );
    let check = |flags: &str| {
        sandbox.report(&format!(
            "check {flags} --against admin.json --region eu-west-1 --var account=111122223333"
        ))
    };
    for workload in [
        "tkg-aws",
        "capa",
        "openshift-aws",
        "karpenter",
        "ebs-csi",
        "velero",
    ] {
        check(workload).exits(0).says(UNSEEN);
        check(&format!(
            "{workload} --var volume-key={KEY} --resource-policy {KEY}=key.json"
        ))
        .says("kms:CreateGrant")
        .says("resource-policy");
    }
    for workload in ["eks", "ack-ec2", "ack-eks", "ack-autoscaling"] {
        check(workload).says(UNSEEN);
    }
    check("external-dns").never_says(UNSEEN);
    deployed(plan(&[("aws_ebs_volume", json!({ "size": 8 }), json!({}))])).says(UNSEEN);
    deployed(plan(&[(
        "aws_sqs_queue",
        json!({ "name": "jobs" }),
        json!({}),
    )]))
    .never_says(UNSEEN);
}

#[test]
fn the_default_key_that_a_plan_sets_has_to_admit_auto_scaling() {
    let scaling = to(&arn(SCALING), allow("kms:*", "*"));
    let disk =
        |ebs: Value| Some(json!({ "name": "nodes", "block_device_mappings": [{ "ebs": [ebs] }] }));
    for (is_all_encrypted, template, is_admitted, is_denied) in [
        (true, None, false, true),
        (true, None, true, false),
        (false, None, false, false),
        (true, Some(json!({ "name": "nodes" })), false, true),
        (true, disk(json!({ "volume_size": 20 })), false, true),
        (false, disk(json!({ "encrypted": "true" })), false, true),
        (false, disk(json!({ "volume_size": 20 })), false, false),
        (
            true,
            disk(json!({ "encrypted": "true", "kms_key_id": KEY })),
            false,
            false,
        ),
    ] {
        let mut statements = vec![for_account()];
        statements.extend(is_admitted.then(|| scaling.clone()));
        let mut group = json!({ "cluster_name": "prod", "node_role_arn": arn("role/nodes") });
        let mut resources = vec![
            (
                "aws_kms_key",
                json!({ "policy": policy(statements).to_string() }),
                json!({}),
            ),
            (
                "aws_ebs_default_kms_key",
                json!({}),
                json!({ "key_arn": "aws_kms_key.it.arn" }),
            ),
            (
                "aws_ebs_encryption_by_default",
                json!({ "enabled": is_all_encrypted }),
                json!({}),
            ),
        ];
        if let Some(template) = &template {
            group["launch_template"] = json!([{ "name": "nodes" }]);
            resources.push(("aws_launch_template", template.clone(), json!({})));
        }
        resources.push(("aws_eks_node_group", group, json!({})));
        let sandbox = Sandbox::new();
        sandbox
            .write("plan.json", plan(&resources))
            .write("account.json", Account::new().role("nodes", [admin()]));
        let gaps = sandbox
            .report("check -f plan.json --against account.json")
            .gaps();
        assert_eq!(
            gaps.contains(&"nodes kms:CreateGrant denied resource-policy".into()),
            is_denied,
            "{is_all_encrypted} {template:?} {gaps:?}"
        );
    }
}

#[test]
fn a_planned_queue_has_to_admit_eventbridge() {
    let mut resources = vec![
        ("aws_sqs_queue", json!({ "name": "jobs" }), json!({})),
        (
            "aws_cloudwatch_event_target",
            json!({ "rule": "spot" }),
            json!({ "arn": "aws_sqs_queue.it.arn" }),
        ),
    ];
    assert_eq!(
        deployed(plan(&resources)).gaps(),
        ["deployer sqs:SendMessage denied resource-policy"]
    );
    let admitting = policy([to("events.amazonaws.com", allow("sqs:SendMessage", "*"))]);
    resources.push((
        "aws_sqs_queue_policy",
        json!({ "policy": admitting.to_string() }),
        json!({ "queue_url": "aws_sqs_queue.it.id" }),
    ));
    deployed(plan(&resources)).exits(0);
}

#[test]
fn a_key_of_a_template_has_to_admit_auto_scaling() {
    let with_key = |statements: Vec<Value>| {
        let disk = json!({ "DeviceName": "/dev/xvda", "Ebs": { "KmsKeyId": { "Fn::GetAtt": ["Key", "Arn"] } } });
        deployed(json!({ "Resources": {
            "Key": { "Type": "AWS::KMS::Key", "Properties": { "KeyPolicy": policy(statements) } },
            "Launch": { "Type": "AWS::EC2::LaunchTemplate", "Properties": { "LaunchTemplateData": { "BlockDeviceMappings": [disk] } } },
            "Group": { "Type": "AWS::AutoScaling::AutoScalingGroup", "Properties": { "LaunchTemplate": { "LaunchTemplateId": { "Ref": "Launch" } } } },
        } }))
    };
    with_key(vec![for_account()])
        .exits(1)
        .says("AWSServiceRoleForAutoScaling makes this call");
    with_key(vec![for_account(), to(&arn(SCALING), allow("kms:*", "*"))]).exits(0);
}

#[test]
fn live_an_alias_leads_to_its_key_and_a_snapshot_keeps_all() {
    const ALIAS: &str = "arn:aws:kms:eu-west-1:111122223333:alias/disks";
    let aws = Script {
        readable_scps: Some([vec![admin()], vec![admin()]]),
        resources: [
            (ALIAS, KEY.into()),
            (KEY, policy([to(&arn("user/deployer"), allow("kms:Encrypt", KEY))])),
            ("logs", Value::Null),
        ]
        .into(),
        grants: vec![json!({ "GrantId": "g", "GranteePrincipal": arn("user/deployer"), "Operations": ["Sign"] })],
        rcp: Some(policy([to("*", deny("s3:PutObject", "*"))])),
        ..Script::new(Account::new().user("deployer", [policy([allow("kms:Decrypt s3:*", "*")])]))
    }
    .start();
    let sandbox = aws.sandbox();
    sandbox.run("can s3:ListAllMyBuckets").exits(0);
    let is_new = |action: &str, filter: Option<&String>| {
        action.contains("Key")
            || action.contains("Bucket")
            || filter.is_some_and(|it| it.starts_with("RESOURCE"))
    };
    assert!(
        !aws.calls()
            .iter()
            .any(|call| is_new(&call.action, call.params.get("Filter")))
    );

    let run = sandbox.report(&format!("can kms:Decrypt kms:Encrypt --resource {ALIAS}"));
    assert_eq!(run.gaps(), ["caller kms:Decrypt denied resource-policy"]);

    sandbox.write(
        "needs.json",
        policy([
            allow("kms:Decrypt kms:Encrypt kms:Sign", KEY),
            allow("s3:GetObject s3:PutObject", "arn:aws:s3:::logs/*"),
        ]),
    );
    let live = sandbox.report("check -f needs.json");
    assert_eq!(outcome(&live), "denied resource-policy, denied rcp");
    sandbox
        .run("snapshot -f needs.json --out saved.json")
        .exits(0);
    assert_eq!(
        sandbox
            .report("check -f needs.json --against saved.json")
            .findings(),
        live.findings()
    );
}

#[test]
fn live_credentials_without_the_new_reads_work_as_before() {
    let aws = Script::new(Account::new().user("deployer", [admin()])).start();
    let can = |key: &str| {
        aws.sandbox()
            .report(&format!("can kms:Decrypt --resource {key}"))
    };
    can(KEY).exits(0).says(&format!("the policy of {KEY}"));
    assert_eq!(outcome(&can(THEIR_KEY)), "unknown resource-policy");
}

#[test]
fn another_account_gives_no_more_than_aws_lets_it() {
    let sandbox = files();
    sandbox.write(
        "key.json",
        policy([to("111122223333", allow("kms:*", "*"))]),
    );
    for (question, expected) in [
        (
            &*format!(
                "kms:PutKeyPolicy --resource {THEIR_KEY} --resource-policy {THEIR_KEY}=key.json"
            ),
            "denied resource-policy",
        ),
        (
            &format!("kms:PutKeyPolicy --resource {KEY} --resource-policy {KEY}=key.json"),
            "",
        ),
        (
            "iam:PassRole --resource arn:aws:iam::444455556666:role/x",
            "unknown resource-policy",
        ),
        (
            "eks:DescribeCluster --resource arn:aws:eks:eu-west-1:444455556666:cluster/x",
            "unknown resource-policy",
        ),
        (
            "iam:GetPolicy --resource arn:aws:iam::aws:policy/ReadOnlyAccess",
            "",
        ),
        (
            "s3:GetObject --resource arn:aws:s3:::logs/a --context s3:ResourceAccount=444455556666",
            "unknown resource-policy",
        ),
    ] {
        let run = sandbox.report(&format!(
            "can {question} --against admin.json --principal {SESSION}"
        ));
        assert_eq!(outcome(&run), expected, "{question}");
    }
}

#[test]
fn a_deny_holds_however_its_resource_or_principal_is_written() {
    let sandbox = files();
    let to_all = |action| to("*", deny(action, "*"));
    let secret = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db";
    let of_role = json!({"ArnEquals": {"aws:PrincipalArn": arn("role/wren")}});
    let queue = json!({"Resources": {
        "Jobs": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": "jobs"}},
        "Guard": {"Type": "AWS::SQS::QueuePolicy", "Properties": {
            "Queues": ["https://sqs.eu-west-1.amazonaws.com/111122223333/jobs"],
            "PolicyDocument": policy([to_all("sqs:*")]),
        }},
        "Role": {"Type": "AWS::IAM::Role", "Properties": {
            "RoleName": "wren",
            "Policies": [{"PolicyName": "all", "PolicyDocument": admin()}],
        }},
    }});
    sandbox
        .write("secret.json", policy([to_all("secretsmanager:*")]))
        .write(
            "key.json",
            policy([for_account(), with(to_all("kms:*"), "Condition", of_role)]),
        )
        .write("stack.json", queue);
    for (question, expected) in [
        (
            &*format!(
                "secretsmanager:GetSecretValue --resource {secret}-* --resource-policy {secret}-AbCdEf=secret.json --against admin.json"
            ),
            "denied resource-policy",
        ),
        (
            &format!(
                "kms:Decrypt --resource {KEY} --resource-policy {KEY}=key.json --missing-context absent --against admin.json"
            ),
            "unknown condition",
        ),
        (
            "sqs:SendMessage --resource arn:aws:sqs:eu-west-1:111122223333:jobs --against stack.json",
            "denied resource-policy",
        ),
    ] {
        let run = sandbox.report(&format!("can {question} --principal {SESSION}"));
        assert_eq!(outcome(&run), expected, "{question}");
    }
}

#[test]
fn a_deny_that_a_template_shows_in_part_is_unknown() {
    let sandbox = files();
    let hidden = json!({"Fn::ImportValue": "elsewhere"});
    let outside = json!({"StringNotEquals": {"aws:PrincipalOrgID": hidden}});
    for (statement, expected) in [
        (
            with(to("*", deny("s3:*", "*")), "Condition", outside.clone()),
            "unknown unresolved",
        ),
        (
            with(to("*", deny("s3:DeleteObject", "*")), "Condition", outside),
            "",
        ),
        (
            with(allow("s3:*", "*"), "Principal", json!({"AWS": hidden})),
            "",
        ),
    ] {
        let stack = json!({"Resources": {
            "Guard": {"Type": "AWS::S3::BucketPolicy", "Properties": {"Bucket": "logs", "PolicyDocument": policy([statement])}},
            "Role": {"Type": "AWS::IAM::Role", "Properties": {"RoleName": "wren", "Policies": [{"PolicyName": "all", "PolicyDocument": admin()}]}},
        }});
        let question = "can s3:GetObject --resource arn:aws:s3:::logs/a --against stack.json";
        let run = (sandbox.write("stack.json", stack))
            .report(&format!("{question} --principal {SESSION}"));
        assert_eq!(outcome(&run), expected);
    }
}

#[test]
fn a_key_policys_statement_without_a_resource_has_no_effect() {
    let inert = json!({"Effect": "Allow", "Principal": {"AWS": arn("root")}, "Action": "kms:*"});
    let flags = format!("--resource {KEY} --resource-policy {KEY}=key.json --against admin.json");
    let run = (files().write("key.json", policy([inert])))
        .report(&format!("can kms:Decrypt {flags} --principal {SESSION}"));
    assert_eq!(outcome(&run), "denied resource-policy");
}

#[test]
fn what_the_cli_prints_is_held_to_the_resource_that_it_names() {
    let secret = "arn:aws:secretsmanager:eu-west-1:444455556666:secret:db-AbCdEf";
    let can = |printed: Value| {
        let flags = format!(
            "--resource {secret} --resource-policy {secret}=printed.json --against admin.json"
        );
        (files().write("printed.json", printed)).report(&format!(
            "can secretsmanager:GetSecretValue {flags} --principal {SESSION}"
        ))
    };
    assert_eq!(
        outcome(&can(json!({"ARN": secret, "Name": "db"}))),
        "denied resource-policy"
    );
    can(json!({"ARN": secret, "Name": "cache"})).refuses(&["the policy of `cache`"]);
}

#[test]
fn a_command_in_the_advice_keeps_every_layer() {
    let sandbox = files();
    sandbox.write("key.json", policy([for_account()]));
    let flags = format!("--resource-policy {KEY}=key.json --session-policy admin.json");
    let run = sandbox.run(&format!(
        "check ebs-csi --against little.json --var volume-key={KEY} {flags}"
    ));
    run.exits(1).says(&flags);
}

/// A stack whose machines, launched by this type, have disks with this key.
fn machines(kind: &str, key: Value) -> Value {
    let disks = json!([{"DeviceName": "/dev/xvda", "Ebs": {"Encrypted": true, "KmsKeyId": key}}]);
    json!({"Resources": {
        "Key": {"Type": "AWS::KMS::Key"},
        "Ports": {"Type": "AWS::EC2::SecurityGroup", "Properties": {"GroupDescription": "x"}},
        "Launch": {"Type": "AWS::EC2::LaunchTemplate", "Properties": {"LaunchTemplateData": {
            "SecurityGroupIds": [{"Ref": "Ports"}], "BlockDeviceMappings": disks,
        }}},
        "Machines": {"Type": kind, "Properties": {"LaunchTemplate": {"Id": {"Ref": "Launch"}}}},
    }})
}

fn deploy(sandbox: &Sandbox, flags: &str) -> Run {
    let line = format!(
        "check -f stack.json --region eu-west-1 --against admin.json --principal deployer={SESSION}"
    );
    sandbox.report(&format!("{line} {flags}"))
}

#[test]
fn auto_scaling_needs_the_key_whatever_else_the_launch_template_refers_to() {
    let sandbox = files();
    sandbox.write("key.json", policy([for_account()]));
    for kind in ["AWS::AutoScaling::AutoScalingGroup", "AWS::EKS::Nodegroup"] {
        for key in [json!(KEY), json!({"Fn::GetAtt": ["Key", "Arn"]})] {
            sandbox.write("stack.json", machines(kind, key));
            let run = deploy(&sandbox, &format!("--resource-policy {KEY}=key.json")).exits(1);
            assert!(
                run.gaps()
                    .contains(&"deployer kms:CreateGrant denied resource-policy".into())
            );
        }
    }
}

#[test]
fn a_listed_grant_lets_auto_scaling_use_another_accounts_key() {
    let sandbox = files();
    let operations = [
        "Decrypt",
        "GenerateDataKeyWithoutPlaintext",
        "ReEncryptFrom",
        "ReEncryptTo",
        "CreateGrant",
    ];
    let grant = json!({"KeyId": THEIR_KEY, "GrantId": "1", "GranteePrincipal": arn(SCALING), "Operations": operations});
    let bound = with(
        grant.clone(),
        "Constraints",
        json!({"EncryptionContextSubset": {"aws:ebs:id": "vol-1"}}),
    );
    sandbox.write(
        "stack.json",
        machines("AWS::EKS::Nodegroup", json!(THEIR_KEY)),
    );
    sandbox.write(
        "key.json",
        policy([to("444455556666", allow("kms:*", "*"))]),
    );
    for (grant, code) in [(grant, 0), (bound, 3)] {
        sandbox.write("grants.json", json!({"Grants": [grant]}));
        let flags = format!("--against grants.json --resource-policy {THEIR_KEY}=key.json");
        deploy(&sandbox, &flags).exits(code);
    }
}

#[test]
fn a_deployers_calls_on_a_new_key_meet_its_new_policy() {
    for (actions, expected) in [
        (
            "kms:PutKeyPolicy",
            "denied resource-policy, denied resource-policy",
        ),
        ("kms:*", ""),
    ] {
        let key = json!({"KeyPolicy": policy([to(&arn("root"), allow(actions, "*"))]), "EnableKeyRotation": true});
        let stack = json!({"Resources": {
            "Key": {"Type": "AWS::KMS::Key", "Properties": key},
            "Name": {"Type": "AWS::KMS::Alias", "Properties": {"AliasName": "alias/x", "TargetKeyId": {"Ref": "Key"}}},
        }});
        assert_eq!(
            outcome(&deploy(files().write("stack.json", stack), "")),
            expected
        );
    }
}

#[test]
fn logs_under_its_global_name_may_be_let_in() {
    let key = policy([for_account(), to("logs.amazonaws.com", allow("kms:*", "*"))]);
    let stack = json!({"Resources": {
        "Key": {"Type": "AWS::KMS::Key", "Properties": {"KeyPolicy": key}},
        "Log": {"Type": "AWS::Logs::LogGroup", "Properties": {"KmsKeyId": {"Fn::GetAtt": ["Key", "Arn"]}}},
    }});
    deploy(files().write("stack.json", stack), "").exits(3);
}

#[test]
fn what_is_another_accounts_stays_so_however_it_is_named() {
    let sandbox = files();
    let secret = "arn:aws:secretsmanager:eu-west-1:444455556666:secret:db-AbCdEf";
    sandbox.write(
        "secret.json",
        policy([to("111122223333", allow("secretsmanager:*", "*"))]),
    );
    let check = |needs: &str| {
        sandbox.report(&format!(
            "check {needs} --against admin.json --principal {SESSION}"
        ))
    };
    let alias = "ebs-csi --var volume-key=arn:aws:kms:eu-west-1:444455556666:alias/disks";
    check(alias).exits(3);
    sandbox
        .run(&format!("policy {alias}"))
        .says("444455556666:key/*");
    sandbox
        .run("policy ebs-csi --var volume-key=alias/disks")
        .never_says("key/alias");
    let run = check(&format!(
        "external-secrets --var secret-arn={secret} --resource-policy {secret}=secret.json"
    ));
    run.exits(3).says("customer managed key");
    check("eks --var image-repository=444455556666.dkr.ecr.eu-west-1.amazonaws.com/app")
        .refuses(&["ARN"]);
}
