//! An SCP that only the simulator sees never turns into "ready" because the simulator gave no answer.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use super::deny_if;
use crate::support::Sandbox;
use crate::support::account::{ACCOUNT, Account, admin, allow, policy};
use crate::support::fake_aws::{Decision, Fault, Script};

/// The deployer is an administrator who may not read the SCPs, which keep it in Ireland.
fn held_in_ireland() -> Script {
    Script {
        organization: Box::new(|pair| {
            (pair.context["aws:requestedregion"] != ["eu-west-1"]).then_some(Decision::ExplicitDeny)
        }),
        ..Script::new(Account::new().user("deployer", [admin()]))
    }
}

#[test]
fn only_a_lasting_refusal_leaves_the_scps_to_not_seen() {
    let faults: [(fn() -> Fault, i32); 4] = [
        (Fault::throttling, 3),
        (|| Fault::invalid("No."), 3),
        (|| Fault(400, "NotImplemented", String::new()), 3),
        (Fault::access_denied, 0),
    ];
    for (fault, code) in faults {
        let aws = held_in_ireland()
            .failing(move |call| call.is_simulation().then(fault))
            .start();
        aws.sandbox()
            .run("can ec2:CreateVpc --region us-east-2 --timeout 2s")
            .exits(code)
            .says("service control polic");
    }
}

#[test]
fn a_round_of_waiting_that_is_throttled_does_not_end_the_wait_in_ready() {
    let calls = AtomicUsize::new(0);
    let aws = held_in_ireland()
        .failing(move |call| {
            (call.is_simulation() && calls.fetch_add(1, Ordering::SeqCst) > 0)
                .then(Fault::throttling)
        })
        .start();
    aws.sandbox().run("can ec2:DescribeVpcs --region us-east-2 --wait 2s --timeout 1s --missing-context absent").exits(3).says("throttled");
}

#[test]
fn a_snapshot_does_not_answer_for_another_region() {
    let aws = held_in_ireland().start();
    let sandbox = aws.sandbox();
    sandbox
        .run("snapshot velero --principal self --out s.json")
        .exits(0);
    sandbox.write("more.json", admin());
    for more in ["", "--against more.json"] {
        let check = format!("check velero --principal self --against s.json {more}");
        sandbox.run(&check).exits(0);
        sandbox
            .run(&format!("{check} --region us-east-2"))
            .exits(3)
            .says("was not asked this");
    }
}

#[test]
fn the_simulator_is_sent_the_keys_that_are_known() {
    let aws = Script {
        identity: Box::new(|pair| {
            let is_sent = pair.context["aws:resourceaccount"] == [ACCOUNT]
                && pair.context["aws:viaawsservice"] == ["false"]
                && pair.context["aws:currenttime"][0] > "2025";
            (!is_sent).then_some(Decision::ImplicitDeny)
        }),
        ..held_in_ireland()
    }
    .refusing(&["Get", "List"])
    .start();
    aws.sandbox()
        .run("can ec2:DeleteVolume")
        .exits(0)
        .says("simulator alone");
}

/// As the first release wrote it: asked without the keys that were not known then.
fn with_fewer_keys(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            if let Some(Value::Object(context)) = entries.get_mut("context") {
                context.retain(|key, _| {
                    ![
                        "aws:ViaAWSService",
                        "aws:ResourceAccount",
                        "aws:ResourceOrgID",
                    ]
                    .contains(&key.as_str())
                });
            }
            entries.values_mut().for_each(with_fewer_keys);
        }
        Value::Array(items) => items.iter_mut().for_each(with_fewer_keys),
        _ => {}
    }
}

#[test]
fn the_answers_of_an_older_snapshot_still_count() {
    let own_only = policy([
        allow("*", "*"),
        deny_if("StringNotEquals", "aws:ResourceAccount", ACCOUNT),
    ]);
    let scripts = [
        (held_in_ireland().refusing(&["Get", "List"]), "eu-west-1", 0),
        (held_in_ireland(), "us-east-2", 3),
        // Without the key, the simulator denied what the policies allow.
        (
            Script {
                identity: Box::new(|_| Some(Decision::ImplicitDeny)),
                missing_keys: vec!["aws:ResourceAccount"],
                ..Script::new(Account::new().user("deployer", [own_only]))
            },
            "eu-west-1",
            0,
        ),
    ];
    for (script, region, code) in scripts {
        let flags = format!("cluster-autoscaler --principal self --region {region}");
        let mut snapshot = script
            .start()
            .sandbox()
            .run(&format!("snapshot {flags}"))
            .json();
        with_fewer_keys(&mut snapshot);
        Sandbox::new()
            .write("s.json", snapshot)
            .run(&format!("check {flags} --against s.json"))
            .exits(code)
            .never_says("was not asked this");
    }
}
