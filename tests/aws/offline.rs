//! Checks from files: who is bound, and what the files prove.

use serde_json::json;

use super::{CREATE_SECRET, DEMO, demo};
use crate::support::Sandbox;
use crate::support::account::{Account, TKG_ROLES, admin, allow, arn, policy, with};

fn against(account: &Account) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("account.json", account);
    sandbox
}

#[test]
fn the_demo_has_one_gap_and_its_printed_fix_closes_it() {
    let sandbox = demo();
    let report = sandbox.report(&format!("check {DEMO}")).exits(1);
    assert_eq!(report.gaps(), [CREATE_SECRET]);
    let fix = sandbox
        .paste(report.json()["fixes"][0]["command"].as_str().unwrap())
        .exits(0);
    assert_eq!(fix.json(), report.json()["fixes"][0]["grant"]);
    let fixed = Account::demo()
        .managed("fix", fix.json())
        .attach("deployer", "fix");
    sandbox
        .write("account.json", fixed)
        .run(&format!("check {DEMO}"))
        .exits(0);
}

#[test]
fn the_machines_own_secrets_statement_is_no_fix() {
    let pasted = policy([allow(
        "secretsmanager:DeleteSecret secretsmanager:GetSecretValue",
        "arn:*:secretsmanager:*:*:secret:aws.cluster.x-k8s.io/*",
    )]);
    assert_eq!(
        demo()
            .write("pasted.json", pasted)
            .report(&format!("check {DEMO} --against pasted.json"))
            .gaps(),
        [CREATE_SECRET]
    );
}

#[test]
fn an_export_does_not_say_who_the_caller_is() {
    let run = demo()
        .report("check tkg-aws --against account.json")
        .exits(3);
    assert_eq!(run.gaps(), ["caller - unknown unbound"]);
    demo()
        .run("check tkg-aws --against account.json --allow-unknown")
        .exits(3);
    demo()
        .run("check tkg-aws --against account.json --allow-unknown=unbound,scp")
        .exits(0)
        .says("--principal caller=WHO");
    demo()
        .run("check tkg-aws --against account.json --identity caller --allow-unknown=unbound")
        .refuses(&["could be bound", "--principal"]);
}

#[test]
fn a_missing_role_is_one_denial_unless_the_stack_will_create_it() {
    let sandbox = against(
        &Account::new()
            .user("deployer", [admin()])
            .role(TKG_ROLES[0], [admin()])
            .role(TKG_ROLES[1], [admin()]),
    );
    let check = "check tkg-aws --against account.json --principal deployer";
    let report = sandbox.report(check).exits(1);
    assert_eq!(report.gaps(), ["nodes - denied identity-missing"]);
    assert_eq!(
        report.json()["fixes"][0]["command"],
        "tanzu management-cluster permissions aws set"
    );
    report.says("--with stack");
    let fix = sandbox
        .run("policy tkg-aws --against account.json --identity nodes --missing")
        .exits(0)
        .says("does not exist");
    sandbox
        .write("fix.json", fix.stdout)
        .run("check tkg-aws --identity nodes --against fix.json --var account=111122223333")
        .exits(0);
    sandbox
        .run(&format!("{check} --with stack"))
        .exits(0)
        .says("+ nodes (will be created)")
        .never_says("✓ nodes");
    sandbox
        .run("check tkg-aws --against account.json --with stack --identity nodes")
        .refuses(&["nothing to check"]);
}

#[test]
fn what_an_export_leaves_out_is_unread_and_never_absent() {
    let mut no_roles = Account::tkg(admin());
    no_roles.0.as_object_mut().unwrap().remove("RoleDetailList");
    let check = "check tkg-aws --against account.json --principal user/deployer";
    assert!(
        against(&no_roles)
            .report(check)
            .exits(3)
            .gaps()
            .iter()
            .all(|gap| gap.ends_with("- unknown unreadable"))
    );
    for account in [
        Account::tkg(admin()).attach("deployer", "not-exported"),
        Account::tkg(admin()).set("deployer", "GroupList", json!(["not-exported"])),
    ] {
        against(&account)
            .run(check)
            .exits(3)
            .says("not-exported")
            .says("without --filter");
    }
}

#[test]
fn aws_managed_policies_are_built_in() {
    let account = Account::new()
        .role("r", [])
        .attach("r", "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess");
    against(&account)
        .run("can s3:GetObject --against account.json --principal r")
        .exits(0)
        .says("AmazonS3ReadOnlyAccess is as it was");
    against(&account)
        .run("can s3:PutObject --against account.json --principal r")
        .exits(1);
}

#[test]
fn a_principal_can_be_named_in_every_form() {
    let sandbox = against(
        &Account::new()
            .role("team/a=b", [admin()])
            .role("both", [admin()])
            .user("both", []),
    );
    let can = |who: &str| {
        sandbox.report(&format!(
            "can s3:GetObject --against account.json --principal {who}"
        ))
    };
    for who in [
        "role/a=b",
        "caller=A=B",
        "can/caller=a=b",
        &arn("role/team/a=b"),
        "arn:aws:sts::111122223333:assumed-role/a=b/me@example.com",
    ] {
        assert_eq!(
            can(who).exits(0).findings()[0]["principal"],
            arn("role/team/a=b")
        );
    }
    can("user/both").exits(1);
    can("both").refuses(&["role/both or user/both"]);
    can("arn:aws:iam::444455556666:role/both").refuses(&["not in the account being checked"]);
}

#[test]
fn policy_files_belong_to_the_main_identity_or_those_named() {
    let sandbox = Sandbox::new();
    sandbox.write("admin.json", admin());
    let checked = |flags: &str| {
        sandbox
            .report(&format!("check tkg-aws --against admin.json {flags}"))
            .exits(0)
            .json()["identities"]
            .as_array()
            .unwrap()
            .iter()
            .map(|checked| checked["identity"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(checked(""), ["caller"]);
    assert_eq!(
        checked("--identity nodes --identity controllers"),
        ["controllers", "nodes"]
    );
    sandbox
        .run("check tkg-aws --against admin.json")
        .says("control-plane, controllers, nodes went unchecked")
        .says("permissions boundaries");
}

#[test]
fn a_policy_file_beside_an_export_neither_hides_nor_helps_the_other_identities() {
    let sandbox = against(&Account::tkg(admin()).set(TKG_ROLES[2], "RolePolicyList", json!([])));
    sandbox.write("admin.json", admin());
    let check = "check tkg-aws --against account.json --against admin.json --principal deployer";
    let findings = sandbox.report(check).exits(1).findings();
    assert!(
        findings
            .iter()
            .all(|finding| (finding["verdict"] == "denied") == (finding["identity"] == "nodes"))
    );
    sandbox
        .run(&format!("{check} --principal nodes=nobody"))
        .refuses(&["holds no `nobody`"]);
    sandbox
        .run("check tkg-aws --against account.json --against admin.json --identity nodes")
        .exits(0);
}

#[test]
fn a_suggested_command_keeps_each_principal_with_its_identity() {
    let sandbox = against(&Account::tkg(admin()).set(TKG_ROLES[2], "RolePolicyList", json!([])));
    let report = sandbox
        .report("check tkg-aws --against account.json --principal deployer")
        .exits(1);
    sandbox
        .paste(report.json()["fixes"][0]["command"].as_str().unwrap())
        .exits(0)
        .says("ssmmessages:")
        .says(&format!("Attach it to {}", arn("role/nodes.tkg")));
}

#[test]
fn a_tkg_config_sets_features_and_region_and_flags_beat_it() {
    let sandbox = Sandbox::new();
    sandbox.write("c.yaml", "INFRASTRUCTURE_PROVIDER: aws\nAWS_REGION: cn-north-1\nAWS_VPC_ID: vpc-1\nDISABLE_TMC_CLOUD_PERMISSIONS: 'True'\n");
    sandbox
        .run("policy -f c.yaml")
        .exits(0)
        .says("arn:aws-cn:ec2:cn-north-1")
        .never_says("ec2:CreateVpc\"");
    sandbox
        .run("policy -f c.yaml --without existing-vpc --region us-gov-west-1")
        .says("arn:aws-us-gov:ec2:us-gov-west-1")
        .says("ec2:CreateVpc\"");
    sandbox
        .run("policy -f c.yaml --identity nodes")
        .never_says("servicequotas:");
    sandbox
        .run("policy -f c.yaml --identity nodes --with mission-control")
        .says("servicequotas:");
    sandbox.write("admin.json", admin());
    assert_eq!(
        sandbox
            .report("check tkg-aws@0.11.6 -f c.yaml --against admin.json")
            .json()["identities"][0]["version"],
        "v0.11.6"
    );
}

#[test]
fn a_phase_narrows_the_check() {
    demo().run(&format!("check {DEMO} --phase delete")).exits(0);
    demo().run(&format!("check {DEMO} --phase create")).exits(1);
}

#[test]
fn a_users_workload_replaces_a_built_in_one() {
    let workload = json!({ "schema": "iamready.workload/v1", "name": "capa", "cloud": "aws", "identities": { "app": { "needs": [{ "reason": "Read", "actions": ["s3:GetObject", "s3:GetObjcet"] }] } } });
    let sandbox = Sandbox::new();
    sandbox
        .write("mine/w.json", &workload)
        .write("admin.json", admin());
    for selector in ["capa --catalog mine", "-f mine/w.json"] {
        assert_eq!(
            sandbox
                .report(&format!("check {selector} --against admin.json"))
                .exits(3)
                .says("did you mean `s3:GetObject`")
                .gaps(),
            ["app s3:GetObjcet unknown unsupported"]
        );
    }
    sandbox
        .run("policy -f mine/w.json")
        .refuses(&["mine/w.json:1", "s3:GetObjcet"]);
}

#[test]
fn files_are_read_however_they_were_saved() {
    let document = policy([allow("s3:GetObject", "*")]);
    let encoded = percent_encoding::utf8_percent_encode(
        &document.to_string(),
        percent_encoding::NON_ALPHANUMERIC,
    )
    .to_string();
    let export = Account::new().role("r", [json!(encoded)]);
    let first_page = with(Account::new().user("u", []).0, "Marker", "more");
    let texts = [
        format!("\u{feff}{document:#}").replace('\n', "\r\n"),
        format!("WARNING: an old version\n{document}"),
        json!({ "PolicyVersion": { "Document": document } }).to_string(),
        json!({ "RoleName": "r", "PolicyDocument": encoded }).to_string(),
        "Version: 2012-10-17\nStatement: {Effect: Allow, Action: S3:getobject, Resource: '*'}"
            .to_owned(),
        format!("{first_page}\n{export}"),
        format!(
            "IsTruncated: false\nRoleDetailList:\n- {{RoleName: r, Arn: '{}', RolePolicyList: [{{PolicyName: p, PolicyDocument: {document}}}]}}",
            arn("role/r")
        ),
    ];
    let utf16 = format!("\u{feff}{export}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let run = Sandbox::new()
            .write_bytes("file", &bytes)
            .report("can s3:GetObject s3:PutObject --against file --principal role/r");
        assert_eq!(run.exits(1).gaps(), ["caller s3:PutObject denied no-allow"]);
    }
}
