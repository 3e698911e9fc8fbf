//! The clusters, nodes and pods that a plan wires up (`fixtures/terraform/platform`).

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{details, fixture};
use crate::support::{Run, Sandbox, repository};

const BOTH: &str = "-f plan.json -f tfplan";

fn with(name: &str, json: &Value) -> Sandbox {
    let saved = repository(&format!("fixtures/terraform/{name}.tfplan"));
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", json);
    sandbox.write_bytes("tfplan", &std::fs::read(saved).unwrap());
    sandbox
}

fn platform(variant: &str) -> Sandbox {
    let name = format!("platform-{variant}");
    with(&name, &fixture(&format!("{name}.json")))
}

/// The fields of each item of a report's list, as a line.
fn lines<'a>(items: impl IntoIterator<Item = &'a Value>, fields: &[&str]) -> Vec<String> {
    let line = |item: &Value| {
        let texts = fields.iter().map(|it| item[it].as_str().unwrap_or("-"));
        Vec::from_iter(texts).join(" ")
    };
    Vec::from_iter(BTreeSet::from_iter(items.into_iter().map(line)))
}

fn bound(run: &Run) -> Vec<String> {
    let fields = ["workload", "deployment", "identity", "principal"];
    lines(run.json()["identities"].as_array().unwrap(), &fields)
}

fn denied(run: &Run) -> Vec<String> {
    let findings = run.findings();
    let denied = findings.iter().filter(|it| it["verdict"] == "denied");
    lines(denied, &["workload", "identity", "cause"])
}

fn resources_of(run: &Run, action: &str) -> Vec<String> {
    let findings = run.findings();
    let own = findings.iter().filter(|it| it["action"] == action);
    lines(own, &["resource"])
}

#[test]
fn every_role_is_found_and_passes_with_no_flag() {
    let run = platform("plan")
        .report(&format!("check -v {BOTH}"))
        .exits(0);
    assert_eq!(
        bound(&run),
        [
            r#"aws-load-balancer-controller main/kube-system/aws-load-balancer-controller controller role/aws_iam_role.pod["balancers"]"#,
            r#"ebs-csi main/kube-system/ebs-csi-controller-sa controller role/aws_iam_role.pod["ebs"]"#,
            r#"eks auto auto-mode-nodes role/aws_iam_role.service["auto-nodes"]"#,
            r#"eks auto cluster role/aws_iam_role.service["auto-cluster"]"#,
            r#"eks main cluster role/aws_iam_role.service["cluster"]"#,
            r#"eks main fargate role/aws_iam_role.service["fargate"]"#,
            r#"eks main nodes role/aws_iam_role.service["self-managed"]"#,
            r#"eks main nodes-launched arn:aws:iam::123456789012:role/launched"#,
            r#"eks main nodes-managed role/aws_iam_role.service["managed"]"#,
            r#"external-dns auto/dns/external-dns controller role/aws_iam_role.service["auto-dns"]"#,
            r#"external-dns main/dns/external-dns controller role/aws_iam_role.pod["dns"]"#,
            r#"karpenter main/kube-system/karpenter controller role/module.karpenter.aws_iam_role.controller"#,
            r#"service-account main/kube-system/shop pod role/aws_iam_role.pod["shop"]"#,
        ]
    );
    assert_eq!(
        resources_of(&run, "sqs:ReceiveMessage"),
        ["arn:aws:sqs:eu-west-1:123456789012:interruptions"]
    );
    assert_eq!(
        resources_of(&run, "eks-auth:AssumeRoleForPodIdentity"),
        [
            "arn:aws:eks:eu-west-1:123456789012:cluster/main",
            "arn:aws:eks:us-east-2:123456789012:cluster/auto"
        ]
    );
}

#[test]
fn a_missing_grant_and_a_wrong_namespace_are_denied() {
    let run = platform("broken").report(&format!("check {BOTH}")).exits(1);
    assert_eq!(
        denied(&run),
        [
            "aws-load-balancer-controller controller trust",
            "ebs-csi controller trust",
            "eks fargate no-allow",
            "eks nodes no-allow",
            "karpenter controller no-allow",
            "service-account pod trust",
        ]
    );
    assert!(details(&run).contains("in the namespace storage, and the pod runs in kube-system"));
}

#[test]
fn without_the_saved_plan_only_what_is_certain_is_denied() {
    let run = platform("plan").report("check -f plan.json").exits(3);
    let gaps = run.gaps();
    assert!(
        gaps.iter().all(|gap| gap.ends_with("unknown unresolved")),
        "{gaps:?}"
    );
    run.says("is module.karpenter.aws_iam_role.node, which only the saved plan would show");
    let broken = platform("broken").report("check -f plan.json");
    assert_eq!(denied(&broken), ["ebs-csi controller trust"]);
}

#[test]
fn a_named_workload_is_checked_alone_and_flags_beat_the_plan() {
    let sandbox = platform("plan");
    let eks = sandbox.report(&format!("check eks {BOTH}")).exits(0);
    let identities = bound(&eks.never_says("eksctl").never_says("caller"));
    assert_eq!(identities.len(), 7);
    assert!(identities.iter().all(|line| line.starts_with("eks ")));
    for (flags, expected) in [
        (
            "karpenter --var queue=other",
            "karpenter controller no-allow",
        ),
        (
            "karpenter --principal role/launched",
            "karpenter controller trust",
        ),
        ("ebs-csi --var namespace=other", "ebs-csi controller trust"),
    ] {
        let found = denied(&sandbox.report(&format!("check {flags} {BOTH}")));
        assert!(
            found.iter().any(|line| line == expected),
            "{flags}: {found:?}"
        );
    }
}

#[test]
fn manifests_are_checked_with_the_role_in_the_plan() {
    let sandbox = platform("plan");
    let class = json!({
        "apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass",
        "metadata": { "name": "default" }, "spec": { "role": "another" },
    });
    sandbox.write("class.json", class);
    let run = sandbox.report(&format!("check karpenter {BOTH} -f class.json"));
    assert_eq!(bound(&run).len(), 1);
    assert_eq!(run.gaps(), ["controller iam:PassRole denied no-allow"]);
}

/// The plan of `fixtures/terraform/roles`, with a change to what its DNS role trusts.
fn dns_role(change: impl Fn(&str) -> String) -> Run {
    let mut plan = fixture("roles-state.json");
    fn edit(value: &mut Value, change: &impl Fn(&str) -> String) {
        if let Some(Value::String(trust)) = value.get_mut("assume_role_policy") {
            *trust = change(trust);
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| edit(it, change)),
            Value::Object(entries) => entries.values_mut().for_each(|it| edit(it, change)),
            _ => {}
        }
    }
    edit(&mut plan, &change);
    Sandbox::new()
        .write("state.json", plan)
        .report("check external-dns -f state.json")
}

#[test]
fn a_role_that_nothing_takes_is_found_by_the_account_that_it_trusts() {
    dns_role(str::to_owned)
        .exits(0)
        .says("trusts system:serviceaccount:kube-system:external-dns");
    let with_scheme = dns_role(|trust| trust.replace("\"oidc.eks", "\"https://oidc.eks"));
    assert_eq!(denied(&with_scheme), ["external-dns controller trust"]);
}
