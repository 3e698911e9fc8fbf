//! Past a limit it refuses, with the cause, under a cap on memory.

use serde_json::json;

use crate::support::account::{Account, admin, allow, policy};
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
    let statement = "- {Effect: Allow, Action: ['s3:ListBucket'], Resource: 'arn:aws:s3:::";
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

#[test]
fn findings_that_are_too_many() {
    let resources = Vec::from_iter((0..1_000).map(|number| format!("arn:aws:s3:::b{number}")));
    let needs = json!([{ "reason": "r", "actions": ["s3:ListBucket"], "resources": resources }]);
    let identity = |number| {
        (
            format!("app{number}"),
            json!({ "principal": "user/app", "needs": [{ "use": "all" }] }),
        )
    };
    let identities = serde_json::Map::from_iter((0..301).map(identity));
    let workload = json!({ "schema": "iamready.workload/v1", "name": "w", "cloud": "aws", "sets": { "all": needs }, "identities": identities });
    let sandbox = Sandbox::new();
    sandbox
        .write("w.json", workload)
        .write("account.json", Account::new().user("app", [admin()]));
    capped(
        &sandbox,
        "check -f w.json --against account.json --format json",
    )
    .refuses(&["over 300000 findings"]);
}

#[test]
fn a_long_list_of_unseen_policies_is_counted_and_hides_nothing_else() {
    let buckets = Vec::from_iter((10..40).map(|number| format!("arn:aws:s3:::b{number}")));
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "needs.json",
            policy([allow("s3:ListBucket", &buckets.join(" "))]),
        )
        .write("admin.json", admin());
    let line = "check -f needs.json --against admin.json";
    sandbox
        .run(line)
        .says(":::b21")
        .never_says(":::b22")
        .says("json lists (18)")
        .says("trust policies");
    sandbox.report(line).says("the policy of arn:aws:s3:::b39");
}

#[test]
fn long_lists_of_statements_and_waivers_say_what_short_ones_do() {
    let arn = |name: &str| format!("arn:aws:s3:::{name}");
    let mut statements =
        Vec::from_iter((0..50).map(|number| allow("s3:ListBucket", &arn(&format!("b{number}")))));
    statements.extend([
        allow("s3:ListBucket", &arn("logs-*")),
        allow("s3:ListBucket", &arn("${aws:username}")),
        json!({ "Effect": "Deny", "Action": "s3:*", "NotResource": [arn("b?"), arn("logs-*"), arn("app"), arn("w*")] }),
    ]);
    let asked = ["app", "b1", "b10", "logs-1", "w1", "w77", "wide-1"].map(arn);
    let waiver = |glob: String| json!({ "reason": "r", "action": "s3:List*", "resource": glob });
    let mut waivers = Vec::from_iter((0..50).map(|number| waiver(arn(&format!("w{number}")))));
    waivers.push(waiver(arn("WIDE-*")));
    let check = json!({ "files": ["needs.json"], "against": ["account.json"], "principals": { "app": "app" } });
    let needs = json!([{ "reason": "r", "actions": ["s3:ListBucket"], "resources": asked }]);
    let sandbox = Sandbox::new();
    sandbox
        .write("needs.json", json!({ "schema": "iamready.workload/v1", "name": "w", "cloud": "aws", "identities": { "app": { "needs": needs } } }))
        .write("account.json", Account::new().user("app", [policy(statements)]))
        .write("iamready.yaml", format!("{:#}", json!({ "schema": "iamready.project/v1", "checks": [check], "waivers": waivers })));
    let report = sandbox.report("check").exits(1).json();
    assert_eq!(
        report["summary"],
        json!({ "allowed": 3, "denied": 2, "unknown": 0, "waived": 2 })
    );
    assert_eq!(report["warnings"].as_array().unwrap().len(), 49);
}
