//! What the real service has been seen to do, none of which may change a verdict.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::check;
use crate::aws::CREATE_SECRET;
use crate::support::account::{Account, TKG_ROLES, admin, deny, policy};
use crate::support::fake_aws::{Call, Fault, Script};

/// The simulator has to answer everything by itself.
fn simulator_only(fault: impl Fn(&Call) -> Option<Fault> + Send + Sync + 'static) -> Script {
    Script::new(Account::demo()).failing(move |call| {
        if call.action.starts_with("List") {
            Some(Fault::access_denied())
        } else {
            fault(call).filter(|_| call.is_simulation())
        }
    })
}

#[test]
fn short_pages_are_followed() {
    assert_eq!(
        check(
            Script {
                page_size: 7,
                ..simulator_only(|_| None)
            },
            "check tkg-aws"
        )
        .gaps(),
        [CREATE_SECRET]
    );
    let deny_on_the_last_page =
        Account::new().user("deployer", [admin(), admin(), policy([deny("s3:*", "*")])]);
    check(
        Script {
            page_size: 1,
            ..Script::new(deny_on_the_last_page).refusing(&["Simulate"])
        },
        "can s3:GetObject",
    )
    .exits(1);
}

#[test]
fn refused_batches_are_split() {
    let by_name = simulator_only(|call| {
        let (odd, rest): (Vec<_>, Vec<_>) = call
            .list("ActionNames")
            .into_iter()
            .partition(|action| action.contains("Delete"));
        (!odd.is_empty() && !rest.is_empty()).then(|| {
            Fault::invalid(format!(
                "Invalid Input Actions: [{}] and [{}] require different authorization information.",
                odd.join(","),
                rest.join(",")
            ))
        })
    });
    let by_size = simulator_only(|call| {
        (call.list("ActionNames").len() * call.list("ResourceArns").len() > 60)
            .then(|| Fault::invalid("Too many."))
    });
    for script in [by_name, by_size] {
        assert_eq!(check(script, "check tkg-aws").gaps(), [CREATE_SECRET]);
    }
}

#[test]
fn an_action_that_is_always_refused_is_unknown_alone() {
    let script = simulator_only(|call| {
        call.list("ActionNames")
            .contains(&"ec2:CreateVpc")
            .then(|| Fault::invalid("No."))
    });
    assert_eq!(
        check(script, "check tkg-aws --identity caller").gaps(),
        ["caller ec2:CreateVpc unknown unreadable", CREATE_SECRET]
    );
}

#[test]
fn a_pair_that_nobody_wanted_is_not_read() {
    let aws = simulator_only(|_| None).start();
    aws.sandbox()
        .run("can ec2:TerminateInstances ec2:DeleteVolume")
        .exits(0);
    let has_unfit_pair = |call: &Call| {
        call.list("ActionNames").contains(&"ec2:TerminateInstances")
            && call
                .list("ResourceArns")
                .iter()
                .any(|arn| arn.contains(":volume/"))
    };
    assert!(aws.simulations().iter().any(has_unfit_pair));
}

#[test]
fn throttling_and_server_errors_are_tried_again() {
    let count = AtomicUsize::new(0);
    let flaky = simulator_only(move |_| match count.fetch_add(1, Ordering::SeqCst) {
        0 | 2 => Some(Fault::throttling()),
        1 => Some(Fault(503, "ServiceUnavailable", String::new())),
        _ => None,
    });
    let line = "check tkg-aws --identity caller";
    assert_eq!(
        check(flaky, line).stdout,
        check(simulator_only(|_| None), line).stdout
    );
}

#[test]
fn a_simulator_that_stays_throttled_is_left_alone_and_the_policies_decide() {
    let aws = Script {
        readable_scps: Some([vec![admin()], vec![admin()]]),
        ..Script::new(Account::demo())
    }
    .failing(|call| call.is_simulation().then(Fault::throttling))
    .start();
    let run = aws
        .sandbox()
        .report("check tkg-aws --timeout 4s")
        .says("stayed throttled")
        .never_says("request-id");
    assert_eq!(run.gaps(), [CREATE_SECRET]);
    assert!(aws.simulations().len() < 25, "{}", aws.simulations().len());
}

#[test]
fn throttled_out_with_nothing_read_is_unknown() {
    let script = simulator_only(|call| {
        call.params
            .get("PolicySourceArn")
            .is_some_and(|arn| arn.contains("nodes"))
            .then(Fault::throttling)
    });
    let run = check(
        script,
        "check tkg-aws --identity nodes,controllers --timeout 6s",
    )
    .exits(3);
    assert!(
        run.gaps().iter().any(|gap| gap.starts_with("nodes "))
            && run
                .gaps()
                .iter()
                .all(|gap| gap.ends_with("unknown throttled")),
        "{:?}",
        run.gaps()
    );
}

#[test]
fn a_stalled_endpoint_ends_at_the_deadline() {
    check(
        Script {
            delay: Duration::from_secs(600),
            ..Script::new(Account::demo())
        },
        "check tkg-aws --timeout 1s",
    )
    .refuses(&["--timeout"]);
}

#[test]
fn a_missing_role_is_found_by_either_opinion() {
    let account = Account::new()
        .user("deployer", [admin()])
        .role(TKG_ROLES[0], [admin()])
        .role(TKG_ROLES[1], [admin()]);
    for refused in [&["Simulate"][..], &["Get", "List"]] {
        assert_eq!(
            check(
                Script::new(account.clone()).refusing(refused),
                "check tkg-aws"
            )
            .exits(1)
            .gaps(),
            ["nodes - denied identity-missing"]
        );
    }
    assert_eq!(
        check(Script::new(account), "check tkg-aws --with stack")
            .exits(0)
            .json()["identities"][3]["standing"],
        json!("will-be-created")
    );
}

#[test]
fn an_expired_token_is_never_a_verdict() {
    let expired = || {
        Fault(
            403,
            "ExpiredToken",
            "The security token included in the request is expired".to_owned(),
        )
    };
    check(
        Script::new(Account::demo()).failing(move |_| Some(expired())),
        "check tkg-aws",
    )
    .refuses(&["expired", "sign in again"]);
    let midway = Script::new(Account::demo()).failing(move |call| {
        (!["GetCallerIdentity", "GetRole", "GetUser"].contains(&call.action.as_str())).then(expired)
    });
    check(midway, "check tkg-aws").refuses(&["ExpiredToken"]);
}
