//! `make test-live`: the local evaluator against AWS's simulator, over the whole catalog. It only reads.

use std::collections::BTreeSet;

use crate::support::account::{Account, admin, items};
use crate::support::fake_aws::{Decision, Script};
use crate::support::{Run, Sandbox};

struct Comparison {
    /// How many verdicts both evaluators had a word on.
    compared: usize,
    /// Markdown, with no account id, and no name of a principal or a policy.
    report: String,
    agree: bool,
}

/// `check` runs iamready with these arguments, signed in.
fn compare(principal: &str, check: impl Fn(&[&str]) -> Run) -> Comparison {
    let (mut compared, mut rows, mut skipped) = (0, BTreeSet::new(), Vec::new());
    let catalog = Sandbox::new().run("catalog list --format json").json();
    for workload in items(&catalog["workloads"])
        .iter()
        .filter(|workload| workload["cloud"] == "aws")
    {
        let name = workload["name"].as_str().unwrap();

        let identities = items(&workload["identities"])
            .iter()
            .map(|identity| identity["name"].as_str().unwrap());
        let bindings: Vec<String> = identities
            .map(|identity| format!("--principal={identity}={principal}"))
            .collect();
        let mut args = vec!["check", name, "--format=json", "--timeout=5m"];
        args.extend(bindings.iter().map(String::as_str));
        let run = check(&args);
        if run.code == 2
            || items(&run.json()["identities"])
                .iter()
                .any(|identity| items(&identity["judged_by"]).len() < 2)
        {
            skipped.push(name);
            continue;
        }
        for finding in run
            .findings()
            .iter()
            .filter(|finding| !finding["action"].is_null())
        {
            compared +=
                usize::from(finding["verdict"] != "unknown" || finding["cause"] == "disagreement");
            if finding["cause"] == "disagreement" {
                let text = |key: &str| finding[key].as_str().unwrap();
                let resource =
                    text("resource").replace(finding["account"].as_str().unwrap(), "ACCOUNT");
                let simulator = if text("detail").starts_with("The simulator allows") {
                    "allows"
                } else {
                    "denies"
                };
                rows.insert(format!(
                    "| {name} | `{}` | `{resource}` | {simulator} |\n",
                    text("action")
                ));
            }
        }
    }
    let mut report = format!(
        "## iamready {} against AWS's simulator\n\n{compared} verdicts compared, {} differ.\n",
        env!("CARGO_PKG_VERSION"),
        rows.len()
    );
    if !skipped.is_empty() {
        report += &format!(
            "\nOne evaluator could not answer, and `iamready check` says why, for: {}.\n",
            skipped.join(", ")
        );
    }
    if !rows.is_empty() {
        report += &format!(
            "\n| Workload | Action | Resource | The simulator |\n|---|---|---|---|\n{}",
            String::from_iter(rows.clone())
        );
    }
    Comparison {
        compared,
        report,
        agree: rows.is_empty(),
    }
}

#[test]
#[ignore = "calls AWS with your credentials"]
fn on_your_account() {
    // `--include-ignored` alone must never be enough to reach a cloud.
    let Ok(principal) = std::env::var("IAMREADY_LIVE_PRINCIPAL") else {
        return eprintln!("SKIPPED: run `make test-live`");
    };
    let comparison = compare(&principal, |args| {
        Run::of(assert_cmd::Command::new(env!("CARGO_BIN_EXE_iamready")).args(args))
    });
    println!("\n{}", comparison.report);
    assert!(
        comparison.compared > 0,
        "nothing could be compared; `iamready policy iamready-aws` prints what it takes"
    );
    assert!(comparison.agree, "please report the table above");
}

#[test]
fn on_loopback_it_finds_the_one_difference_and_names_no_account() {
    let identity = Box::new(|pair: &crate::support::fake_aws::Pair<'_>| {
        (pair.action == "sqs:CreateQueue").then_some(Decision::ImplicitDeny)
    });
    let aws = Script {
        identity,
        ..Script::new(Account::new().user("deployer", [admin()]))
    }
    .start();
    let Comparison {
        compared,
        report,
        agree,
    } = compare("self", |args| aws.sandbox().run_args(args, ""));
    println!("{report}");
    assert!(
        !agree && compared > 1_000 && !report.contains("could not answer"),
        "{report}"
    );
    assert!(
        report
            .lines()
            .filter(|line| line.contains(" `"))
            .all(|row| row.contains("sqs:CreateQueue")),
        "{report}"
    );
    assert!(
        report.contains(":ACCOUNT:")
            && !report.contains("111122223333")
            && !report.contains("deployer"),
        "{report}"
    );
}
