//! AWS in plans and state that OpenTofu wrote (`make plans`).

use serde_json::{Value, json};

use super::{ISSUER, against, details, fixture};
use crate::support::account::{Account, admin, allow, deny, policy};
use crate::support::{Run, Sandbox};

const DNS_ROLE: &str = "module.irsa[\"external-dns\"].aws_iam_role.this";

fn plan(line: &str) -> Run {
    against(fixture("roles-plan.json"), line)
}

#[test]
fn a_role_that_does_not_exist_yet_is_followed_through_modules_and_for_each() {
    let pod = format!(
        "--var oidc-issuer=https://{ISSUER} --var namespace=kube-system --var service-account=external-dns"
    );
    for file in ["roles-plan.json", "roles-state.json"] {
        let check = |role: &str| {
            against(
                fixture(file),
                &format!("check external-dns {pod} --principal {role}"),
            )
        };
        check(DNS_ROLE)
            .exits(0)
            .says("trusts system:serviceaccount:kube-system:external-dns");
        assert_eq!(
            check(&DNS_ROLE.replace("external-dns", "cert-manager")).gaps(),
            ["controller - denied trust"]
        );
    }
    plan(&format!("check external-dns --principal {DNS_ROLE}"))
        .exits(0)
        .says("whoever runs `terraform apply`");
}

#[test]
fn a_grant_on_a_new_resource_covers_just_the_arn_that_it_will_have() {
    let asked = "can sns:ListTopics sqs:SendMessage sqs:PurgeQueue s3:ListAllMyBuckets --principal module.worker.aws_iam_role.this";
    let run = plan(asked);
    let expected = [
        "caller s3:ListAllMyBuckets denied no-allow",
        "caller sqs:PurgeQueue denied explicit-deny",
        "caller sqs:SendMessage unknown narrower-scope",
    ];
    assert_eq!(run.gaps(), expected);
    let applied = "can sqs:SendMessage --resource arn:aws:sqs:eu-west-1:123456789012:jobs --principal module.worker.aws_iam_role.this";
    plan(applied).exits(0);
    against(fixture("roles-state.json"), applied).exits(0);
}

#[test]
fn a_reference_that_could_be_either_of_two_is_unresolved() {
    let run = plan("can route53:GetChange --principal either").exits(3);
    assert!(details(&run).contains("aws_iam_role_policy_attachment.either.policy_arn"));
}

#[test]
fn count_boundaries_groups_and_instance_profiles_are_read() {
    let run = plan("can s3:ListAllMyBuckets iam:ListRoles --principal aws_iam_role.node[1]");
    assert_eq!(run.gaps(), ["caller iam:ListRoles denied boundary"]);
    plan("can route53:GetChange --principal aws_iam_user.deployer").exits(0);
    let nodes = |index| {
        plan(&format!(
            "check capa --identity nodes --principal aws_iam_role.node[{index}]"
        ))
    };
    nodes(0).exits(0);
    nodes(1).exits(1).says("No instance profile holds it");
}

#[test]
fn what_a_plan_deletes_grants_nothing() {
    let asked = "can route53:GetChange --principal deployer";
    against(fixture("roles-state.json"), asked).exits(0);
    against(fixture("roles-destroy-plan.json"), asked).exits(1);
    against(
        fixture("roles-destroy-plan.json"),
        "can route53:GetChange --principal either",
    )
    .exits(1)
    .says("identity-missing");
}

#[test]
fn the_plans_identity_keeps_what_the_export_gives_it_besides() {
    let sandbox = Sandbox::new();
    let export = Account::new()
        .user("deployer", [admin()])
        .user("other", [admin()])
        .to_string();
    sandbox
        .fixture("terraform/roles-plan.json")
        .write("account.json", export);
    let can = |who| {
        sandbox.run(&format!(
            "can iam:ListRoles --against account.json --against roles-plan.json --principal {who}"
        ))
    };
    can("deployer").exits(0);
    can("other").exits(0);
}

#[test]
fn sensitive_values_are_in_no_format() {
    let sandbox = Sandbox::new();
    sandbox
        .fixture("terraform/roles-plan.json")
        .fixture("terraform/roles-state.json");
    for file in ["roles-plan.json", "roles-state.json"] {
        for format in [
            "text", "json", "sarif", "junit", "github", "markdown", "html",
        ] {
            let line = format!(
                "can s3:GetObject --against {file} --principal deployer -v --format {format}"
            );
            sandbox.run(&line).exits(1).never_says("hunter2");
        }
    }
}

#[test]
fn files_that_are_not_the_json_of_a_plan_say_how_to_make_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write("main.tf", "resource \"aws_iam_role\" \"r\" {}")
        .write_bytes("plan", b"PK\x03\x04\0\0tfplan\0");
    for line in [
        "check -f main.tf",
        "check capa --against main.tf",
        "check -f plan",
        "check capa --against plan",
    ] {
        sandbox.run(line).refuses(&["terraform show -json"]);
    }
    against(
        json!({ "version": 4, "terraform_version": "1.9.0" }),
        "check capa",
    )
    .refuses(&["own state file"]);
    against(json!({ "@level": "info" }), "check capa").refuses(&["not a plan"]);
    let mut newer = fixture("roles-plan.json");
    newer["format_version"] = "2.0".into();
    against(newer, "check capa").refuses(&["format_version", "2.0"]);
}

#[test]
fn a_cycle_of_references_ends_unresolved() {
    let mut looped = fixture("roles-plan.json");
    let call = &mut looped["configuration"]["root_module"]["module_calls"]["worker"];
    call["expressions"]["policy_arn"] =
        json!({ "references": ["module.worker.again", "module.worker"] });
    call["module"]["outputs"]["again"] =
        json!({ "expression": { "references": ["var.policy_arn"] } });
    let run = against(
        looped,
        "can sns:ListTopics --principal module.worker.aws_iam_role.this",
    );
    assert_eq!(run.gaps(), ["caller sns:ListTopics unknown unresolved"]);
}

#[test]
fn a_plan_with_nothing_in_it_is_not_ready() {
    let empty: Value = json!({ "format_version": "1.2", "planned_values": {} });
    Sandbox::new()
        .write("plan.json", empty)
        .run("check -f plan.json")
        .refuses(&["nothing to check"]);
}

#[test]
fn policies_whose_roles_are_not_shown_leave_their_actions_open_however_many_they_are() {
    for count in [3, 200] {
        let block = |kind: &str| json!({ "address": format!("{kind}.it"), "mode": "managed", "type": kind, "name": "it" });
        let created = |kind: &str, index: usize, after: Value, unknown: Value| {
            let mut entry = block(kind);
            entry["address"] = format!("{kind}.it[{index}]").into();
            entry["index"] = index.into();
            entry["change"] =
                json!({ "actions": ["create"], "after": after, "after_unknown": unknown });
            entry
        };
        let own = policy([allow("sqs:ListQueues sns:ListTopics", "*")]).to_string();
        let role = json!({ "name": "wren", "inline_policy": [{ "name": "own", "policy": own }] });
        let mut changes = vec![created("aws_iam_role", 0, role, json!({}))];
        for index in 0..count {
            let statement = match index {
                0 => allow("ec2:DescribeVpcs", "*"),
                last if last == count - 1 => deny("sns:ListTopics", "*"),
                _ => allow("s3:ListBucket", &format!("arn:aws:s3:::b{index}")),
            };
            let after =
                json!({ "name": format!("p{index}"), "policy": policy([statement]).to_string() });
            changes.push(created(
                "aws_iam_role_policy",
                index,
                after,
                json!({ "role": true }),
            ));
        }
        let mut loose = block("aws_iam_role_policy");
        loose["expressions"] = json!({ "role": { "references": ["local.roles"] } });
        let blocks = json!({ "root_module": { "resources": [block("aws_iam_role"), loose] } });
        let plan = json!({ "format_version": "1.2", "resource_changes": changes, "configuration": blocks });
        let run = against(
            plan,
            "can ec2:DescribeVpcs ec2:DescribeSubnets sns:ListTopics sqs:ListQueues --principal wren",
        );
        let expected = [
            "caller ec2:DescribeSubnets denied no-allow",
            "caller ec2:DescribeVpcs unknown unresolved",
            "caller sns:ListTopics unknown unresolved",
        ];
        assert_eq!(run.gaps(), expected, "{count}");
        assert_eq!(details(&run).contains("200 policies"), count == 200);
    }
}
