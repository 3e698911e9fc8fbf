//! A closed pipe, a full disk and Ctrl-C leave no panic and no half-written file.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::account::Account;
use crate::support::fake_aws::Script;
use crate::support::{Run, Sandbox};

const CHECK: &str = "check tkg-aws --against account.json --principal deployer";

fn files(sandbox: &Sandbox) -> Vec<String> {
    let names = std::fs::read_dir(sandbox.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_a_full_stdout_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox
        .fixture("demo/account.json")
        .fixture("logs/tkg-create-secret.log");
    for (line, code) in [
        (CHECK, 1),
        ("policy tkg-aws", 0),
        ("catalog list", 0),
        ("completions bash", 0),
        ("diagnose tkg-create-secret.log", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_iamready"));
        Run::ended(
            command
                .args(line.split(' '))
                .stdout(writer.try_clone().unwrap())
                .stderr(writer)
                .output()
                .unwrap(),
        )
        .exits(code);
        if cfg!(target_os = "linux") {
            sandbox
                .paste(&format!("iamready {line} > /dev/full"))
                .refuses(&["cannot write"]);
        }
    }
}

#[test]
fn a_full_disk_leaves_the_earlier_file_whole() {
    let aws = Script::new(Account::demo()).start();
    let sandbox = aws.sandbox();
    sandbox
        .fixture("demo/account.json")
        .write("policy-1.json", "earlier");
    for line in [
        &format!("{CHECK} --output json=policy-1.json"),
        "snapshot tkg-aws --out policy-1.json",
        "policy tkg-aws --out .",
    ] {
        sandbox
            .paste(&format!("trap '' XFSZ; ulimit -f 1; iamready {line}"))
            .refuses(&["cannot write"]);
        assert_eq!(
            (
                files(&sandbox).len(),
                sandbox.read("policy-1.json").as_str()
            ),
            (2, "earlier")
        );
    }
}

#[test]
fn ctrl_c_in_one_account_leaves_no_file() {
    let aws = Script {
        delay: Duration::from_secs(10),
        ..Script::new(Account::demo())
    }
    .start();
    let sandbox = aws.sandbox();
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_iamready"));
    let mut child = command
        .args(["snapshot", "tkg-aws", "--out", "account.json"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while aws.calls().is_empty() {
        std::thread::sleep(Duration::from_millis(20));
    }
    // A test that is run in the background inherits an ignored SIGINT. By default both signals end a process alike.
    assert!(
        Command::new("/bin/sh")
            .args([
                "-c",
                &format!("kill -INT {0}; kill -TERM {0}; true", child.id())
            ])
            .status()
            .unwrap()
            .success()
    );
    assert!(child.wait().unwrap().signal().is_some());
    assert_eq!(files(&sandbox), [""; 0]);
}

#[test]
fn a_snapshot_is_for_its_owner_alone_also_in_a_folder() {
    let aws = Script::new(Account::demo()).start();
    let sandbox = aws.sandbox();
    sandbox
        .run("snapshot capa --identity nodes --principal deployer --out .")
        .exits(0);
    assert_eq!(
        sandbox
            .path("111122223333.json")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}
