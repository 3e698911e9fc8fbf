//! An organization behind the scripted endpoint.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::{id, lacking, ready, verdicts};
use crate::support::Run;
use crate::support::account::{ACCOUNT, deny, policy};
use crate::support::fake_aws::{Call, Decision, EXTERNAL_ID, Fault, Member, Script};

const CAN: &str = "can ec2:CreateVpc --principal user/deployer --assume-role audit";

/// 0 is ready, 1 is under an SCP two units up, 2 lacks the role, and 3 is suspended.
fn organization() -> Script {
    let member = |number| Member::new(&id(number), &ready());
    let mut guarded = Member {
        parent: "ou-team",
        ..member(1)
    };
    guarded.script.organization =
        Box::new(|pair| (pair.action == "ec2:CreateVpc").then_some(Decision::ExplicitDeny));
    let members = [
        member(0),
        guarded,
        Member {
            has_role: false,
            ..member(2)
        },
        Member {
            state: "SUSPENDED",
            ..member(3)
        },
    ];
    Script {
        members: (0..).map(id).zip(members).collect(),
        unit_scps: vec![policy([deny("ec2:CreateVpc", "*")])],
        ..Script::new(ready())
    }
}

#[test]
fn each_account_gets_its_own_verdict_and_each_scp_is_read_once() {
    let aws = organization().start();
    let run = aws
        .sandbox()
        .report(&format!("{CAN} --accounts all"))
        .exits(1);
    assert_eq!(
        run.json()["accounts"],
        json!({ id(0): "allowed", id(1): "denied", id(2): "unknown", ACCOUNT: "allowed" })
    );
    assert_eq!(run.json()["skipped_accounts"], json!([id(3)]));
    run.says("guardrail-0")
        .says(&format!("cannot assume arn:aws:iam::{}:role/audit", id(2)))
        .never_says("request-id");
    let count = |action: &str, value: &str| {
        aws.calls()
            .iter()
            .filter(|call| {
                call.action == action && call.params.values().any(|own| own.contains(value))
            })
            .count()
    };
    assert_eq!(
        [
            count("DescribePolicy", ""),
            count("ListPoliciesForTarget", "r-root")
        ],
        [2, 1]
    );
    assert_eq!(
        [count("ListParents", ACCOUNT), count("AssumeRole", &id(3))],
        [0, 0]
    );
    aws.sandbox()
        .run(&format!("{CAN} --accounts all"))
        .says("Skipped:  1 account");
}

#[test]
fn a_unit_covers_the_units_in_it() {
    let run = organization()
        .start()
        .sandbox()
        .report(&format!("{CAN} --accounts ou-prod,{}", id(0)));
    assert_eq!(verdicts(&run), ["allowed", "denied"]);
}

#[test]
fn ids_need_no_organization_but_all_does() {
    let aws = organization().refusing(&["ListAccounts"]).start();
    aws.sandbox()
        .run(&format!(
            "{CAN} --accounts {} --external-id {EXTERNAL_ID}",
            id(0)
        ))
        .exits(0);
    aws.sandbox()
        .run(&format!("{CAN} --accounts {} --external-id wrong", id(0)))
        .refuses(&["--external-id"]);
    aws.sandbox()
        .run(&format!("{CAN} --accounts all"))
        .refuses(&["organizations:ListAccounts", "iamready-aws"]);
    aws.sandbox()
        .run("can ec2:CreateVpc --accounts all")
        .refuses(&["--assume-role"]);
}

#[test]
fn iamreadys_own_policy_covers_an_organization() {
    let aws = organization().start();
    aws.sandbox()
        .run(&format!("{CAN} --accounts all,ou-prod"))
        .exits(1);
    let granted = aws
        .sandbox()
        .run("policy iamready-aws --with organization")
        .stdout;
    assert!(
        aws.calls()
            .iter()
            .all(|call| granted.contains(&format!(":{}\"", call.action)))
    );
}

#[test]
fn a_list_is_read_as_people_save_it() {
    let (aws, (one, two)) = (organization().start(), (id(0), id(1)));
    let dashed = format!("{}-{}-{}", &two[..4], &two[4..8], &two[8..]);
    let line = format!("{CAN} --accounts @list");
    for list in [
        format!("{one},{two},"),
        format!("\u{feff}Account ID\r\n\r\n{one}\r\n{dashed}\r\n{one}\r\n"),
        format!(
            "Name,Account ID,Email\nweb 1,\"{one}\",a@example.com\nweb 2,\"{two}\",b@example.com\n"
        ),
        format!("Name,Id\n\"web, #1\",{one} # first\n# old,7\n\"two\nlines\",{two}\n,\n"),
        format!("Our accounts;\r\n;\r\nName;Account\r\nweb, shop;{one}\r\n\"a;b\";{two}\r\n"),
        format!("Name\tId\nweb, shop\t{one}\ndb\t{two}\n"),
        format!("accounts:\n  - '{one}' # first\n  - {two}\n"),
        format!("[\n  \"{one}\",\n  \"{two}\"\n]\n"),
        format!("{one}\t{two}\n"),
    ] {
        assert_eq!(
            verdicts(&aws.sandbox().write("list", &list).report(&line)),
            ["allowed", "denied"],
            "{list}"
        );
    }
    aws.sandbox()
        .write("list", format!("id\n{one}\n\n7700001\n"))
        .run(&line)
        .refuses(&["list:4", "7700001", "leading zeros"]);
    aws.sandbox()
        .write(
            "list",
            format!("name,id\r\n\"a\r\nb\",{one}\r\n\r\nc,7700001\r\n"),
        )
        .run(&line)
        .refuses(&["list:5", "7700001"]);
    aws.sandbox()
        .write("list", format!("id,name\n{one},\"web\n{two},db\n"))
        .run(&line)
        .refuses(&["list:2", "never closed"]);
    aws.sandbox()
        .write("list", "7700001\n")
        .run(&line)
        .refuses(&["list:1"]);
    aws.sandbox()
        .write("list", "id\n")
        .run(&line)
        .refuses(&["empty"]);
}

#[test]
fn a_project_file_keeps_leading_zeros() {
    let aws = organization().start();
    let check = format!(
        "{{ workloads: [external-dns], principal: deployer, assume_role: audit, accounts: [{}, '@more'] }}",
        id(0)
    );
    let sandbox = aws.sandbox();
    sandbox
        .write(
            "ci/iamready.yaml",
            format!("schema: iamready.project/v1\nchecks: [{check}]"),
        )
        .write("ci/more", id(2));
    assert_eq!(
        verdicts(&sandbox.report("check --config ci/iamready.yaml")),
        ["allowed", "unknown"]
    );
}

#[test]
fn snapshots_replay_and_resume_takes_only_what_is_missing() {
    let aws = organization().start();
    let (sandbox, selection) = (
        aws.sandbox(),
        "capa --identity controllers --principal user/deployer",
    );
    let take = format!("snapshot {selection} --accounts all --assume-role audit --out saved");
    sandbox
        .run(&take)
        .exits(3)
        .says(&format!("nothing was written for {}", id(2)))
        .says("Wrote 3 snapshots");
    assert_eq!(std::fs::read_dir(sandbox.path("saved")).unwrap().count(), 3);
    let replay = sandbox.report(&format!("check {selection} --against saved"));
    assert_eq!(verdicts(&replay), ["allowed", "denied", "allowed"]);
    std::fs::remove_file(sandbox.path(&format!("saved/{}.json", id(0)))).unwrap();
    let before = aws.calls().len();
    sandbox
        .run(&format!("{take} --resume"))
        .says("Wrote 1 snapshot ");
    assert!(
        aws.calls()[before..]
            .iter()
            .all(|call| call.entered() != Some(&id(1)))
    );
    assert_eq!(
        sandbox
            .report(&format!("check {selection} --against saved"))
            .stdout,
        replay.stdout
    );
}

#[test]
fn wait_asks_again_only_in_the_accounts_that_fail() {
    let refusals = AtomicUsize::new(0);
    let late = move |call: &Call| {
        let is_late = call
            .params
            .get("RoleArn")
            .is_some_and(|role| role.contains(&id(1)));
        (is_late && refusals.fetch_add(1, Ordering::Relaxed) == 0).then(Fault::access_denied)
    };
    let members = (0..2)
        .map(|number| (id(number), Member::new(&id(number), &ready())))
        .collect();
    let aws = Script {
        members,
        ..Script::new(lacking("ec2:*"))
    }
    .failing(late)
    .start();
    aws.sandbox()
        .run(&format!("{CAN} --accounts {},{} --wait 1m", id(0), id(1)))
        .exits(0)
        .says("in 2 accounts");
    assert_eq!(
        aws.calls()
            .iter()
            .filter(|call| call.action == "AssumeRole")
            .count(),
        3
    );
}

#[test]
fn ctrl_c_prints_what_is_known_as_partial() {
    // More accounts than run at once: when a late one is entered, an early one is done.
    let members = (0..40)
        .map(|number| (id(number), Member::new(&id(number), &ready())))
        .collect();
    let stalling = |call: &Call| {
        call.entered()
            .is_some_and(|own| own >= id(20).as_str())
            .then(Fault::throttling)
    };
    let aws = Script {
        members,
        ..Script::new(ready())
    }
    .failing(stalling)
    .start();
    let sandbox = aws.sandbox();
    let line = format!(
        "{CAN} --accounts all --allow-unknown=unreadable,throttled --output json=report.json"
    );
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_iamready"));
    let child = command
        .args(line.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !aws
        .calls()
        .iter()
        .any(|call| call.entered() == Some(&id(25)))
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(
        Command::new("/bin/sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    Run::ended(child.wait_with_output().unwrap())
        .exits(3)
        .says("partial")
        .says("accounts ready");
    let report: serde_json::Value = serde_json::from_str(&sandbox.read("report.json")).unwrap();
    assert_eq!(
        [
            &report["partial"],
            &report["outcome"],
            &report["accounts"][id(39)]
        ],
        [&json!(true), &json!("unknown"), &json!("unknown")]
    );
}
