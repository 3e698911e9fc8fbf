//! `--live` lays a plan over the account, through the SDK.

use serde_json::json;

use super::{all_but, create, plan, queue};
use crate::support::account::{Account, admin, arn};
use crate::support::fake_aws::Script;
use crate::support::{Sandbox, repository};

#[test]
fn the_credentials_in_use_are_the_deployer_and_a_snapshot_replays_it() {
    let aws = Script::new(Account::new().user("deployer", [all_but("sqs:CreateQueue")])).start();
    let sandbox = aws.sandbox();
    sandbox.write("plan.json", plan([queue("jobs")]));
    let live = sandbox.report("check -f plan.json --live").exits(1);
    assert_eq!(
        live.gaps(),
        ["deployer sqs:CreateQueue denied explicit-deny"]
    );
    assert_eq!(
        live.json()["identities"][0]["judged_by"],
        json!(["simulator", "local"])
    );

    let offline = Sandbox::new();
    offline.write("plan.json", plan([queue("jobs")]));
    offline.write(
        "s.json",
        sandbox.run("snapshot -f plan.json").exits(0).stdout,
    );
    let replayed = offline.report("check -f plan.json --against s.json --identity deployer");
    assert_eq!(replayed.json()["findings"], live.json()["findings"]);
    offline
        .run("check -f plan.json --live --against s.json")
        .exits(2);
}

#[test]
fn a_planned_attachment_counts_for_a_role_that_exists_and_the_snapshot_keeps_the_role_as_it_is() {
    let account = Account::new().user("deployer", [admin()]).role("dns", []);
    let aws = Script::new(account.managed("records", admin())).start();
    let attachment = json!({ "role": "dns", "policy_arn": arn("policy/records") });
    let sandbox = aws.sandbox();
    sandbox.write(
        "plan.json",
        plan([create("aws_iam_role_policy_attachment.dns", attachment)]),
    );
    let check = "external-dns --principal controller=dns";
    sandbox.run(&format!("check {check}")).exits(1);
    sandbox
        .report(&format!("check {check} -f plan.json --live"))
        .exits(0);
    sandbox
        .run(&format!("snapshot {check} -f plan.json --out s.json"))
        .exits(0);
    sandbox
        .run(&format!("check {check} --against s.json"))
        .exits(1);
    sandbox
        .run(&format!("check {check} --against s.json -f plan.json"))
        .exits(0);
}

#[test]
fn a_cluster_and_roles_that_do_not_exist_yet_are_no_gap() {
    let aws = Script::new(Account::new().user("deployer", [admin()])).start();
    let sandbox = aws.sandbox();
    // The fixture was planned in the emulator's account.
    let plan =
        std::fs::read_to_string(repository("fixtures/terraform/platform-plan.json")).unwrap();
    sandbox.write("plan.json", plan.replace("123456789012", "111122223333"));
    let offline = sandbox.report("check -f plan.json").gaps();
    assert_eq!(sandbox.report("check -f plan.json --live").gaps(), offline);
}

#[test]
fn a_snapshot_keeps_no_sensitive_value() {
    let aws = Script::new(Account::new().user("deployer", [admin()])).start();
    let mut secret = create(
        "aws_sqs_queue.q",
        json!({ "name": "Hunter2", "tags_all": { "key": "Hunter2" } }),
    );
    secret["change"]["after_sensitive"] = json!({ "name": true });
    let sandbox = aws.sandbox();
    sandbox.write("plan.json", plan([secret, queue("jobs")]));
    let snapshot = sandbox.run("snapshot -f plan.json").exits(0);
    snapshot.says(":jobs").never_says("Hunter2");
}
