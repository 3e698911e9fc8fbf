//! A snapshot replays to the verdicts that were live.

use super::hidden_instance_deny;
use crate::aws::CREATE_SECRET;
use crate::support::Sandbox;
use crate::support::account::{Account, admin, allow, policy};
use crate::support::fake_aws::Script;

#[test]
fn it_replays_whatever_could_be_read() {
    let demo = || Script::new(Account::demo());
    let scps = Some([vec![admin()], vec![policy([allow("ec2:* iam:*", "*")])]]);
    let scripts = [
        demo(),
        demo().refusing(&["Get", "List"]),
        hidden_instance_deny(demo()),
        Script {
            readable_scps: scps,
            ..demo()
        }
        .refusing(&["Simulate"]),
        Script::new(Account::new().user("deployer", [])),
    ];
    for script in scripts {
        let aws = script.start();
        let live = aws.sandbox().report("check tkg-aws").exits(1);
        let snapshot = aws
            .sandbox()
            .run("snapshot tkg-aws")
            .exits(0)
            .never_says("request-id");
        let replayed = Sandbox::new()
            .write("s.json", snapshot.stdout)
            .report("check tkg-aws --against s.json")
            .json();
        assert!(
            ["findings", "unseen", "assumptions"]
                .iter()
                .all(|field| replayed[field] == live.json()[field])
        );
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_file() {
    use std::os::unix::fs::PermissionsExt;
    let aws = Script::new(Account::demo()).start();
    let sandbox = aws.sandbox();
    sandbox.run("snapshot iamready-aws --out s.json").exits(0);
    assert_eq!(
        sandbox
            .path("s.json")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn the_first_format_still_opens() {
    let sandbox = Sandbox::new();
    sandbox
        .fixture("formats/snapshot-v1.json")
        .fixture("formats/workload-v1.yaml");
    let run = sandbox.report("check -f workload-v1.yaml --against snapshot-v1.json");
    assert_eq!(
        run.gaps(),
        [
            "caller ec2:RunInstances unknown scp",
            CREATE_SECRET,
            "worker - denied identity-missing"
        ]
    );
}

#[test]
fn layers_can_be_tried_out_on_it_and_the_organizations_refusals_stay() {
    let aws = hidden_instance_deny(Script::new(Account::demo())).start();
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "s.json",
            aws.sandbox()
                .run("snapshot tkg-aws --identity caller")
                .stdout,
        )
        .write("admin.json", admin());
    assert_eq!(
        sandbox
            .report("check tkg-aws --against s.json --against admin.json --identity caller")
            .gaps(),
        ["caller ec2:RunInstances unknown scp"]
    );
    sandbox
        .run("can ec2:RunInstances --against s.json --region us-east-2")
        .exits(3);
    for check in [
        "check tkg-aws --against s.json",
        "check tkg-aws --against s.json --against admin.json",
    ] {
        assert!(
            sandbox
                .report(check)
                .gaps()
                .contains(&"nodes - unknown unreadable".to_owned())
        );
    }
    sandbox
        .run("check tkg-aws --against s.json --principal other")
        .refuses(&["the snapshot holds no `other`"]);
}
