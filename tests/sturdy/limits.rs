//! Past a limit it refuses, with the cause, under a cap on memory.

use serde_json::json;

use crate::support::{Run, Sandbox};

fn capped(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.paste(&format!("ulimit -v 600000; iamready {line}"))
}

#[test]
fn a_file_that_is_too_large() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.json"))
        .unwrap()
        .set_len(1 << 32)
        .unwrap();
    capped(&sandbox, "check capa --against huge.json").refuses(&["huge.json", "over 256 MiB"]);
    capped(&sandbox, "check capa --against - < /dev/zero").refuses(&["pass a smaller file"]);
    capped(
        sandbox.write("list.yaml", "- a\n".repeat(17 << 20)),
        "check -f list.yaml",
    )
    .refuses(&["over 64 MiB"]);
}

#[test]
fn values_that_are_too_many() {
    let list = format!("[{}0]", "0,".repeat(3_000_000));
    for (text, cause) in [
        (list.clone(), "over 2000000 values"),
        ("--- a\n".repeat(100_001), "over 100000 documents"),
        (
            format!("{{\"format_version\": \"1.2\", \"configuration\": {list}}}"),
            "over 2000000 values",
        ),
    ] {
        capped(Sandbox::new().write("many", text), "check -f many").refuses(&[cause]);
    }
}

#[test]
fn a_list_in_brackets_that_is_too_long() {
    let text = format!("kind: Table\nrows:\n- [{}a]\n", "a,".repeat(3_000_000));
    capped(
        Sandbox::new().write("long.yaml", text),
        "check -f long.yaml",
    )
    .refuses(&["long.yaml:3", "over 500000 commas"]);
}

#[test]
fn many_short_lists_in_brackets_are_not_one_long_one() {
    let statement = "- {Effect: Allow, Resource: '*', Action: ['ec2:DescribeVpcs'], Sid: '";
    let statements = format!("{statement}{}'}}\n", ",".repeat(1_000)).repeat(600);
    Sandbox::new()
        .write(
            "policy.yaml",
            format!("Statement:\n{statements}- {{Effect: Deny, Resource: '*', Action: '*'}}\n"),
        )
        .run("can ec2:DescribeVpcs --against policy.yaml")
        .exits(1);
}

#[test]
fn nesting_that_is_too_deep() {
    let (open, close) = ("[".repeat(100_000), "]".repeat(100_000));
    for (text, cause) in [
        (format!("{{\"Statement\": {open}{close}}}"), "nested"),
        (format!("Statement:\n{}a", "- ".repeat(100_000)), "nested"),
        (
            format!("{{\"format_version\": \"1.2\", \"values\": {open}{close}}}"),
            "recursion limit",
        ),
    ] {
        capped(
            Sandbox::new().write("deep", text),
            "check capa --against deep",
        )
        .refuses(&[cause]);
    }
}

#[test]
fn aliases_that_expand_too_far() {
    let level = |depth: usize| {
        format!(
            "a{depth}: &a{depth} [{}]\n",
            format!("*a{}, ", depth - 1).repeat(9)
        )
    };
    let laughs = format!("a0: &a0 [ha]\n{}", (1..30).map(level).collect::<String>());
    capped(
        Sandbox::new().write("laughs.yaml", laughs),
        "check -f laughs.yaml",
    )
    .refuses(&["aliases expand too far"]);
}

#[test]
fn needs_that_are_too_many() {
    let resources: Vec<String> = (0..2_000)
        .map(|number| format!("arn:aws:s3:::b{number}"))
        .collect();
    let needs =
        json!([{ "reason": "r", "actions": vec!["s3:ListBucket"; 2_000], "resources": resources }]);
    let workload = json!({ "schema": "iamready.workload/v1", "name": "w", "cloud": "aws", "identities": { "app": { "needs": needs } } });
    capped(Sandbox::new().write("w.json", workload), "policy -f w.json")
        .refuses(&["over 300000 pairs"]);
}

#[test]
fn brackets_in_a_string_are_not_nesting() {
    let resource = format!("arn:aws:s3:::\\\"{}", "[".repeat(200));
    let policy =
        json!({ "Statement": { "Effect": "Allow", "Action": "*", "Resource": [resource, "*"] } });
    Sandbox::new()
        .write("policy.json", policy)
        .run("can ec2:DescribeVpcs --against policy.json")
        .exits(0);
}
