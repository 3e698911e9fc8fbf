//! A plan or template over an export removes and narrows as well as adds.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::account::{Account, allow, arn, policy, with};

/// `r` and `u` may list topics by an inline policy and queues by `queues`; `u` may list roles through its group.
fn account() -> Account {
    let topics = || [policy([allow("sns:ListTopics", "*")])];
    let mut account = Account::new()
        .role("r", topics())
        .user("u", topics())
        .managed("queues", policy([allow("sqs:ListQueues", "*")]))
        .managed("roles", policy([allow("iam:ListRoles", "*")]));
    account.0["GroupDetailList"] =
        json!([{ "GroupName": "g", "Arn": arn("group/g"), "AttachedManagedPolicies": [] }]);
    account
        .attach("r", "queues")
        .attach("u", "queues")
        .attach("g", "roles")
        .set("u", "GroupList", json!(["g"]))
}

fn change(kind: &str, name: &str, actions: &str, before: Value, after: Value) -> Value {
    let change = json!({ "actions": actions.split(' ').collect::<Vec<_>>(), "before": before, "after": after, "after_unknown": {} });
    json!({ "address": format!("aws_iam_{kind}.{name}"), "type": format!("aws_iam_{kind}"), "change": change })
}

fn delete(kind: &str, before: Value) -> Value {
    change(kind, "x", "delete", before, Value::Null)
}

fn create(kind: &str, after: Value) -> Value {
    change(kind, "x", "create", Value::Null, after)
}

fn plan(changes: &[Value]) -> Value {
    json!({ "format_version": "1.2", "planned_values": {}, "resource_changes": changes })
}

/// The services of the three actions that the principal is left with.
fn left_to(who: &str, file: Value) -> String {
    let line = format!(
        "can sns:ListTopics sqs:ListQueues iam:ListRoles --principal {who} --against account.json --against over.json"
    );
    let findings = Sandbox::new()
        .write("account.json", account())
        .write("over.json", file)
        .report(&line)
        .findings();
    let allowed = findings
        .iter()
        .filter(|finding| finding["verdict"] == "allowed");
    Vec::from_iter(allowed.map(|finding| &finding["action"].as_str().unwrap()[..3])).join(" ")
}

#[test]
fn each_kind_of_change_takes_what_it_owns_and_nothing_else() {
    let (queues, little) = (
        arn("policy/queues"),
        policy([allow("iam:ListRoles", "*")]).to_string(),
    );
    let role = json!({ "name": "r", "arn": arn("role/r") });
    let inline = json!({ "role": "r", "name": "inline0" });
    let cases = [
        (
            "r",
            delete(
                "role_policy_attachment",
                json!({ "role": "r", "policy_arn": queues }),
            ),
            "sns",
        ),
        (
            "r",
            delete(
                "policy_attachment",
                json!({ "roles": ["r"], "policy_arn": queues }),
            ),
            "sns",
        ),
        ("r", delete("role_policy", inline.clone()), "sqs"),
        (
            "r",
            change(
                "role_policy",
                "x",
                "update",
                inline.clone(),
                with(inline, "policy", &*little),
            ),
            "iam sqs",
        ),
        (
            "r",
            change(
                "policy",
                "x",
                "update",
                json!({ "arn": queues }),
                json!({ "arn": queues, "name": "queues", "policy": little }),
            ),
            "iam sns",
        ),
        (
            "r",
            create(
                "role_policies_exclusive",
                json!({ "role_name": "r", "policy_names": [] }),
            ),
            "sqs",
        ),
        (
            "r",
            create(
                "role_policies_exclusive",
                json!({ "role_name": "r", "policy_names": ["inline0"] }),
            ),
            "sns sqs",
        ),
        (
            "r",
            create(
                "role_policy_attachments_exclusive",
                json!({ "role_name": "r", "policy_arns": [arn("policy/roles")] }),
            ),
            "iam sns",
        ),
        (
            "r",
            change("role", "x", "update", role.clone(), role.clone()),
            "sns sqs",
        ),
        (
            "r",
            change(
                "role",
                "x",
                "delete create",
                role.clone(),
                json!({ "name": "r" }),
            ),
            "",
        ),
        ("r", delete("role", role), ""),
        (
            "r",
            delete(
                "role",
                json!({ "name": "r", "arn": "arn:aws:iam::444455556666:role/r" }),
            ),
            "sns sqs",
        ),
        (
            "u",
            delete(
                "role_policy_attachment",
                json!({ "role": "u", "policy_arn": queues }),
            ),
            "iam sns sqs",
        ),
        (
            "u",
            delete(
                "user_group_membership",
                json!({ "user": "u", "groups": ["g"] }),
            ),
            "sns sqs",
        ),
        (
            "u",
            delete(
                "group_policy_attachment",
                json!({ "group": "g", "policy_arn": arn("policy/roles") }),
            ),
            "sns sqs",
        ),
        (
            "u",
            create(
                "user_policy_attachments_exclusive",
                json!({ "user_name": "u", "policy_arns": [] }),
            ),
            "iam sns",
        ),
        (
            "u",
            create(
                "group_policy",
                json!({ "group": "g", "name": "no", "policy": policy([crate::support::account::deny("sns:*", "*")]).to_string() }),
            ),
            "iam sqs",
        ),
    ];
    for (who, change, expected) in cases {
        assert_eq!(
            left_to(who, plan(std::slice::from_ref(&change))),
            expected,
            "{change}"
        );
    }
}

#[test]
fn a_template_replaces_the_policies_that_it_names_and_leaves_the_others() {
    let role = |name| {
        let inline =
            json!({ "PolicyName": name, "PolicyDocument": policy([allow("iam:ListRoles", "*")]) });
        json!({ "Resources": { "R": { "Type": "AWS::IAM::Role", "Properties": { "RoleName": "r", "Policies": [inline] } } } })
    };
    assert_eq!(left_to("r", role("inline0")), "iam sqs");
    assert_eq!(left_to("r", role("another")), "iam sns sqs");
}

#[test]
fn two_roles_of_one_name_are_told_apart_by_account_or_else_by_provider() {
    let admin = "arn:aws:iam::aws:policy/AdministratorAccess";
    for arns in [
        [
            json!(arn("role/r")),
            json!("arn:aws:iam::444455556666:role/r"),
        ],
        [Value::Null, Value::Null],
    ] {
        let [dev, prod] = arns.map(|arn| json!({ "name": "r", "arn": arn }));
        let mut plan = plan(&[
            change("role", "dev", "create", Value::Null, dev),
            change("role", "prod", "create", Value::Null, prod),
            change(
                "role_policy_attachment",
                "dev",
                "create",
                Value::Null,
                json!({ "role": "r", "policy_arn": admin }),
            ),
        ]);
        let block = |kind: &str, name: &str| json!({ "address": format!("{kind}.{name}"), "mode": "managed", "type": kind, "name": name, "provider_config_key": format!("aws.{name}") });
        plan["configuration"] = json!({ "root_module": { "resources": [block("aws_iam_role", "dev"), block("aws_iam_role", "prod"), block("aws_iam_role_policy_attachment", "dev")] } });
        let can = |who| {
            Sandbox::new().write("plan.json", &plan).run(&format!(
                "can sns:ListTopics --against plan.json --principal {who}"
            ))
        };
        can("aws_iam_role.dev").exits(0);
        can("aws_iam_role.prod").exits(1);
        can("r").refuses(&["aws_iam_role.dev, aws_iam_role.prod"]);
    }
}

#[test]
fn a_role_loses_the_inline_policy_that_a_dynamic_block_drops() {
    let role =
        |blocks: Value| json!({ "name": "r", "arn": arn("role/r"), "inline_policy": blocks });
    let held = || {
        role(
            json!([{ "name": "inline0", "policy": policy([allow("sns:ListTopics", "*")]).to_string() }]),
        )
    };
    let after = |role: Value| left_to("r", plan(&[change("role", "r", "update", held(), role)]));
    assert_eq!(after(role(json!([]))), "sqs");
    assert_eq!(after(held()), "sns sqs");
}
