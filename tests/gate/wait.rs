//! `--wait`, against an endpoint that shows nothing but its simulator.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{CREATE_SECRET, TKG, project};
use crate::support::account::Account;
use crate::support::fake_aws::{Decision, FakeAws, Fault, Script};

/// The missing grant arrives with this round. Each round starts by asking who is signed in.
fn granting_in_round(round: usize) -> FakeAws {
    let rounds = Arc::new(AtomicUsize::new(0));
    let seen = rounds.clone();
    let script = Script::new(Account::demo()).failing(move |call| {
        rounds.fetch_add(
            usize::from(call.action == "GetCallerIdentity"),
            Ordering::SeqCst,
        );
        call.action.starts_with("List").then(Fault::access_denied)
    });
    let identity = Box::new(move |_: &crate::support::fake_aws::Pair<'_>| {
        (seen.load(Ordering::SeqCst) >= round).then_some(Decision::Allowed)
    });
    Script { identity, ..script }.start()
}

#[test]
fn it_passes_once_the_grant_arrives_and_asks_again_only_about_the_gap() {
    let aws = granting_in_round(3);
    let run = aws.sandbox().report("check tkg-aws --wait 5m").exits(0);
    let calls = aws.calls();
    let rounds: Vec<_> = calls
        .split(|call| call.action == "GetCallerIdentity")
        .skip(1)
        .collect();
    assert_eq!(
        (
            rounds.len(),
            run.stderr.matches("Waiting for 1 gap").count()
        ),
        (3, 2)
    );
    for call in rounds[1..].concat() {
        assert!(!call.params.contains_key("RoleName"), "{call:?}");
        assert!(
            !call.is_simulation() || call.list("ActionNames") == ["secretsmanager:CreateSecret"]
        );
    }
    let at_once = granting_in_round(1)
        .sandbox()
        .report("check tkg-aws")
        .json();
    assert_eq!(
        (&run.json()["summary"], &run.json()["fixes"]),
        (&at_once["summary"], &at_once["fixes"])
    );
}

#[test]
fn it_ends_with_the_whole_report_when_the_grant_never_comes() {
    let aws = granting_in_round(usize::MAX);
    let (waited, once) = (
        aws.sandbox().report("check tkg-aws --wait 4s").exits(1),
        aws.sandbox().report("check tkg-aws"),
    );
    assert_eq!(
        (waited.gaps(), &waited.json()["summary"]),
        (vec![CREATE_SECRET.to_owned()], &once.json()["summary"])
    );
    assert_eq!(waited.json()["fixes"], once.json()["fixes"]);
    assert!(
        waited.stderr.matches("Waiting").count() <= 3,
        "it did not back off"
    );
}

#[test]
fn files_are_not_waited_for() {
    project(TKG)
        .run("check --wait 1m")
        .refuses(&["--wait is for a live check"]);
}
