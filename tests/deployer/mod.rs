//! May the deployer apply this plan, or make this stack?

mod changes;
mod live;
mod providers;
mod recorded;
mod stacks;

use serde_json::{Value, json};

use crate::support::account::{Account, allow, deny, policy};
use crate::support::{Run, Sandbox};

const CHECK: &str = "check -f plan.json --against account.json --principal deployer";

/// One entry of `resource_changes`. A key of `after` that is `"?"` is known only after apply.
fn change(address: &str, actions: &str, before: Value, mut after: Value) -> Value {
    let mut unknown = json!({});
    for (key, value) in after.as_object_mut().into_iter().flatten() {
        if *value == "?" {
            (unknown[key], *value) = (json!(true), Value::Null);
        }
    }
    let actions = Vec::from_iter(actions.split(' '));
    json!({ "address": address, "change": { "actions": actions, "before": before, "after": after, "after_unknown": unknown } })
}

fn create(address: &str, after: Value) -> Value {
    change(address, "create", Value::Null, after)
}

fn plan(changes: impl IntoIterator<Item = Value>) -> Value {
    json!({
        "format_version": "1.2",
        "planned_values": {},
        "resource_changes": Vec::from_iter(changes),
        "configuration": {
            "provider_config": { "aws": { "name": "aws", "expressions": { "region": { "constant_value": "eu-west-1" } } } },
            "root_module": { "resources": [] },
        },
    })
}

/// Gives a resource its block in the configuration.
fn configure(plan: &mut Value, address: &str, provider: &str, expressions: Value) {
    let (kind, name) = address.split_once('.').unwrap();
    let blocks = &mut plan["configuration"]["root_module"]["resources"];
    blocks.as_array_mut().unwrap().push(json!({
        "address": address, "mode": "managed", "type": kind, "name": name,
        "provider_config_key": provider, "expressions": expressions,
    }));
}

fn queue(name: &str) -> Value {
    create(
        "aws_sqs_queue.jobs",
        json!({ "name": name, "arn": "?", "tags_all": "?" }),
    )
}

fn all_but(actions: &str) -> Value {
    policy([allow("*", "*"), deny(actions, "*")])
}

/// With the plan, and an account whose user `deployer` has this policy.
fn sandbox(plan: &Value, grants: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan);
    sandbox.write("account.json", Account::new().user("deployer", [grants]));
    sandbox
}

/// What is asked, each once, as `ACTION RESOURCE`.
fn asked(run: &Run) -> Vec<String> {
    let line = |it: &Value| {
        Some(format!(
            "{} {}",
            it["action"].as_str()?,
            it["resource"].as_str()?
        ))
    };
    run.findings().iter().filter_map(line).collect()
}

fn asks(asked: &[String], start: &str) -> bool {
    asked.iter().any(|line| line.starts_with(start))
}
