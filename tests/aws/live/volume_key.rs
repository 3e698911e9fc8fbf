//! The account's default key for EBS, which no config names.

use serde_json::{Value, json};

use crate::support::Run;
use crate::support::account::{Account, admin, allow, arn, deny, policy, with};
use crate::support::fake_aws::{Fault, Script};

const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/1";
const KEY_OF_AWS: &str = "arn:aws:kms:eu-west-1:111122223333:key/of-aws";
const UNSEEN: &str = "whether the account's default key for EBS";
const KARPENTER: &str = "karpenter --principal self";

fn admitting(who: &[&str]) -> Value {
    let arns = Vec::from_iter(who.iter().map(|it| arn(it)));
    policy([with(
        allow("kms:*", "*"),
        "Principal",
        json!({ "AWS": arns }),
    )])
}

/// An account with this default, whose user may do all but use KMS.
fn defaulting_to(key: &'static str, is_always_used: bool) -> Script {
    let without_kms = policy([allow("*", "*"), deny("kms:*", "*")]);
    Script {
        default_volume_key: (key, is_always_used),
        resources: [KEY, KEY_OF_AWS]
            .map(|it| (it, admitting(&["root"])))
            .into(),
        ..Script::new(Account::new().user("deployer", [without_kms]))
    }
}

fn check(script: Script, flags: &str) -> Run {
    script.start().sandbox().report(&format!("check {flags}"))
}

/// <https://github.com/aws/karpenter-provider-aws/issues/1407>
#[test]
fn whoever_launches_machines_needs_it() {
    let run = check(defaulting_to(KEY, true), KARPENTER).exits(1);
    assert_eq!(
        run.says("default key for EBS").never_says(UNSEEN).gaps(),
        [
            "controller kms:CreateGrant denied explicit-deny",
            "controller kms:Decrypt denied explicit-deny",
            "controller kms:GenerateDataKeyWithoutPlaintext denied explicit-deny",
        ]
    );
    let with_kms = Script {
        account: Account::new().user("deployer", [admin()]),
        ..defaulting_to(KEY, true)
    };
    check(with_kms, KARPENTER).exits(0);
}

#[test]
fn a_key_of_aws_needs_nothing_by_either_name() {
    for key in ["alias/aws/ebs", KEY_OF_AWS] {
        check(defaulting_to(key, true), KARPENTER)
            .exits(0)
            .never_says("default key for EBS");
    }
}

#[test]
fn a_lack_is_unknown_unless_the_key_is_sure_to_be_used() {
    check(defaulting_to(KEY, false), KARPENTER).exits(3);
    for refused in [&["GetEbsEncryption"], &["DescribeKey"]] {
        check(defaulting_to(KEY, true).refusing(refused), KARPENTER).exits(3);
    }
}

#[test]
fn a_refusal_leaves_it_unseen_and_a_fault_unknown() {
    let refused = defaulting_to(KEY, true).refusing(&["GetEbs"]);
    check(refused, KARPENTER).exits(0).says(UNSEEN);
    let throttled = defaulting_to(KEY, true)
        .failing(|call| call.action.starts_with("GetEbs").then(Fault::throttling));
    check(throttled, &format!("{KARPENTER} --timeout 20")).exits(3);
}

#[test]
fn it_has_to_admit_auto_scaling_for_a_node_group() {
    const SCALING: &str =
        "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling";
    for (admitted, code) in [(&["root"][..], 1), (&["root", SCALING], 0)] {
        let script = Script {
            account: Account::new().user("deployer", [admin()]),
            resources: [(KEY, admitting(admitted))].into(),
            ..defaulting_to(KEY, true)
        };
        check(script, "ack-autoscaling --principal self").exits(code);
    }
}

#[test]
fn ec2_is_asked_only_where_disks_are_made() {
    for (flags, calls) in [
        ("external-dns --principal self".to_owned(), 0),
        (format!("{KARPENTER} --region us-west-2"), 2),
    ] {
        let aws = defaulting_to("alias/aws/ebs", true).start();
        aws.sandbox().report(&format!("check {flags}"));
        let mut asked = aws.calls();
        asked.retain(|it| it.action.starts_with("GetEbs"));
        assert_eq!(asked.len(), calls, "{flags}");
        assert!(asked.iter().all(|it| it.signing_region == "us-west-2"));
    }
}

#[test]
fn ec2s_own_endpoint_setting_beats_the_general_one() {
    let general = defaulting_to("alias/aws/ebs", true).start();
    let own = defaulting_to(KEY, true).start();
    let sandbox = general.sandbox().env("AWS_ENDPOINT_URL_EC2", &own.url());
    sandbox.run(&format!("check {KARPENTER}")).exits(1);
}

#[test]
fn a_key_that_is_named_does_not_hide_the_default() {
    const NAMED: &str = "arn:aws:kms:eu-west-1:111122223333:key/2";
    let script = || Script {
        account: Account::new().user("deployer", [policy([allow("*", "*"), deny("kms:*", KEY)])]),
        ..defaulting_to(KEY, true)
    };
    check(script(), &format!("{KARPENTER} --var volume-key={NAMED}")).exits(3);
    let same = check(script(), &format!("{KARPENTER} --var volume-key={KEY}"));
    assert_eq!(same.exits(1).gaps().len(), 3);
}

#[test]
fn a_disabled_key_fails_even_an_administrator() {
    const OFF: &str = "arn:aws:kms:eu-west-1:111122223333:key/off";
    let script = Script {
        account: Account::new().user("deployer", [admin()]),
        resources: [(OFF, admitting(&["root"]))].into(),
        ..defaulting_to(OFF, true)
    };
    check(script, KARPENTER).exits(1).says("is disabled");
}

#[test]
fn a_role_that_the_installer_makes_gets_it_only_from_the_keys_policy() {
    let to_anyone = policy([with(allow("kms:*", "*"), "Principal", "*")]);
    for (of_key, code) in [(admitting(&["root"]), 3), (to_anyone, 0)] {
        let script = Script {
            account: Account::new().user("deployer", [admin()]),
            resources: [(KEY, of_key)].into(),
            ..defaulting_to(KEY, true)
        };
        check(script, "tkg-aws --with stack").exits(code);
    }
}

#[test]
fn a_plan_is_judged_by_the_disks_that_it_makes() {
    let volume = ("aws_ebs_volume", json!({ "size": 8 }));
    let own_key = json!({ "size": 8, "encrypted": true, "kms_key_id": KEY_OF_AWS });
    for (resources, code, is_unseen) in [
        (vec![volume.clone()], 1, false),
        (vec![("aws_ebs_volume", own_key)], 0, false),
        (vec![("aws_spot_instance_request", json!({}))], 3, false),
        (
            vec![
                volume,
                ("aws_ebs_default_kms_key", json!({ "key_arn": KEY_OF_AWS })),
            ],
            0,
            true,
        ),
    ] {
        let change = |(kind, after): &(&str, Value)| {
            json!({
                "address": format!("{kind}.a"), "mode": "managed", "type": kind, "name": "a",
                "provider_name": "registry.terraform.io/hashicorp/aws",
                "change": { "actions": ["create"], "before": null, "after": after, "after_unknown": {} },
            })
        };
        let changes = Vec::from_iter(resources.iter().map(change));
        let aws = Script {
            account: Account::new()
                .user("deployer", [policy([allow("*", "*"), deny("kms:*", KEY)])]),
            ..defaulting_to(KEY, true)
        };
        let aws = aws.start();
        let sandbox = aws.sandbox();
        let plan = json!({ "format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": changes });
        let run = sandbox
            .write("plan.json", plan)
            .report("check -f plan.json --live");
        assert_eq!(run.exits(code).stdout.contains(UNSEEN), is_unseen);
    }
}

#[test]
fn a_snapshot_keeps_it() {
    let aws = defaulting_to(KEY, true).start();
    let sandbox = aws.sandbox();
    sandbox
        .run(&format!("snapshot {KARPENTER} --out s.json"))
        .exits(0);
    let [live, stored] =
        ["", "--against s.json"].map(|it| sandbox.report(&format!("check {KARPENTER} {it}")));
    assert_eq!(stored.exits(1).gaps(), live.gaps());
}
