//! How the simulator's opinion and the policies' make one verdict.

use serde_json::json;

use super::{check, hidden_instance_deny};
use crate::aws::CREATE_SECRET;
use crate::aws::layers::{mfa_deny, region_lock, regional_ec2};
use crate::support::account::{Account, admin, allow, deny, policy};
use crate::support::fake_aws::{Decision, Pair, Script};

const READS: &[&str] = &["Get", "List", "Describe"];

#[test]
fn it_only_reads_and_packs_its_calls() {
    let aws = Script::new(Account::demo()).start();
    let run = aws.sandbox().report("check tkg-aws").exits(1);
    assert_eq!(
        (run.gaps(), run.stderr.as_str()),
        (vec![CREATE_SECRET.to_owned()], "")
    );
    assert_eq!(
        run.json()["identities"][0]["judged_by"],
        json!(["simulator", "local"])
    );
    assert!(
        aws.calls()
            .iter()
            .all(|call| call.is_simulation()
                || READS.iter().any(|read| call.action.starts_with(read)))
    );
    assert!(
        (4..=48).contains(&aws.simulations().len()),
        "{}",
        aws.simulations().len()
    );
    assert_eq!(
        aws.calls()
            .iter()
            .filter(|call| call.action == "GetPolicyVersion")
            .count(),
        3,
        "each policy is fetched once"
    );
    println!(
        "{} simulator calls of {}",
        aws.simulations().len(),
        aws.calls().len()
    );
}

#[test]
fn iamreadys_own_policy_covers_every_call_that_it_makes() {
    let account = Account::demo()
        .set(
            "platform",
            "GroupPolicyList",
            json!([{ "PolicyName": "p", "PolicyDocument": admin() }]),
        )
        .user("u", [admin()])
        .role("r", [admin()]);
    let aws = Script {
        readable_scps: Some([vec![admin()], vec![admin()]]),
        resources: [("jobs", serde_json::Value::Null)].into(),
        ..Script::new(account)
    }
    .start();
    for (action, resource) in [
        ("ecr:PutImage", "ecr:eu-west-1:111122223333:repository/app"),
        ("kms:Decrypt", "kms:eu-west-1:111122223333:key/1"),
        ("s3:ListBucket", "s3:::logs"),
        (
            "secretsmanager:GetSecretValue",
            "secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf",
        ),
        ("sqs:SendMessage", "sqs:eu-west-1:111122223333:jobs"),
    ] {
        aws.sandbox()
            .run(&format!(
                "can {action} --resource arn:aws:{resource} --principal r"
            ))
            .exits(0);
    }
    aws.sandbox()
        .run("check tkg-aws --principal nodes=u --principal controllers=r")
        .exits(0);
    aws.sandbox()
        .run("check external-dns --principal r --var oidc-issuer=example.com")
        .exits(0);
    let called: std::collections::BTreeSet<String> =
        aws.calls().into_iter().map(|call| call.action).collect();
    let document = aws
        .sandbox()
        .run("policy iamready-aws --with read-scps")
        .json();
    let granted = document["Statement"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|statement| statement["Action"].as_array().unwrap());
    assert_eq!(
        called,
        granted
            .map(|action| action
                .as_str()
                .unwrap()
                .split(':')
                .nth(1)
                .unwrap()
                .to_owned())
            .collect()
    );
}

#[test]
fn an_administrator_and_a_regional_grant_pass() {
    check(
        Script::new(Account::tkg(admin())),
        "check tkg-aws --with stack",
    )
    .exits(0);
    check(
        Script::new(Account::tkg(regional_ec2())).refusing(&["Simulate"]),
        "check tkg-aws",
    )
    .exits(0);
    let simulated = policy([allow("ec2:*", "arn:aws:ec2:eu-west-1:*:*")]);
    check(
        Script::new(Account::tkg(simulated)).refusing(READS),
        "can ec2:RunInstances ec2:TerminateInstances",
    )
    .exits(0);
}

#[test]
fn either_opinion_is_enough_and_the_report_says_which_spoke() {
    for (refused, spoke, unseen) in [
        (&["Simulate"][..], "local", "\"service control policies\""),
        (
            READS,
            "simulator",
            "\"conditions on keys that were not sent\"",
        ),
    ] {
        let aws = Script::new(Account::demo()).refusing(refused).start();
        let run = aws.sandbox().report("check tkg-aws").exits(1).says(unseen);
        assert_eq!(
            (run.gaps(), &run.json()["identities"][0]["judged_by"]),
            (vec![CREATE_SECRET.to_owned()], &json!([spoke]))
        );
        assert!(
            spoke == "simulator" || aws.simulations().len() == 4,
            "a refusal is not repeated"
        );
        aws.sandbox()
            .run("policy tkg-aws --missing")
            .exits(0)
            .says("secretsmanager:CreateSecret")
            .never_says("ec2:");
    }
}

#[test]
fn with_neither_it_cannot_run() {
    let neither =
        || Script::new(Account::demo()).refusing(&["Get", "List", "Describe", "Simulate"]);
    for line in [
        "check tkg-aws --allow-unknown=unreadable",
        "check iamready-aws",
        "check tkg-aws --principal deployer --identity caller",
    ] {
        check(neither(), line).refuses(&[
            "iam:SimulatePrincipalPolicy",
            "iamready policy iamready-aws",
        ]);
    }
}

#[test]
fn one_unreadable_identity_is_unknown_beside_the_others() {
    let script = Script::new(Account::tkg(admin())).failing(|call| {
        call.params
            .values()
            .any(|value| value.contains("nodes.tkg"))
            .then(crate::support::fake_aws::Fault::access_denied)
            .filter(|_| !call.is_simulation() || call.params["PolicySourceArn"].contains("nodes"))
    });
    let run = check(script, "check tkg-aws")
        .exits(3)
        .says("iamready policy iamready-aws")
        .never_says("request-id");
    assert!(
        run.gaps()
            .iter()
            .all(|gap| gap.starts_with("nodes ") && gap.ends_with("unknown unreadable"))
    );
}

#[test]
fn an_scp_that_only_the_simulator_sees_is_probably_blocking() {
    let script = || hidden_instance_deny(Script::new(Account::tkg(admin())));
    for script in [
        script(),
        script().refusing(READS),
        Script {
            old_layout: true,
            ..script()
        },
    ] {
        let run = check(script, "check tkg-aws --identity caller")
            .exits(3)
            .says("Probably blocked")
            .says("aws:RequestedRegion")
            .says("--context");
        let gaps: Vec<_> = run
            .findings()
            .into_iter()
            .filter(|finding| finding["verdict"] != "allowed")
            .collect();
        assert_eq!(
            gaps.iter()
                .map(|gap| [&gap["resource"], &gap["cause"]])
                .collect::<Vec<_>>(),
            [["arn:aws:ec2:eu-west-1:111122223333:instance/*", "scp"]]
        );
    }
    assert_eq!(
        check(
            script(),
            "check tkg-aws --identity caller --missing-context absent"
        )
        .gaps(),
        ["caller ec2:RunInstances denied scp"]
    );
}

#[test]
fn a_local_denial_stands_and_names_the_scp_too() {
    let aws = hidden_instance_deny(Script::new(Account::tkg(policy([allow("s3:*", "*")])))).start();
    let findings = aws
        .sandbox()
        .report("can ec2:RunInstances")
        .exits(1)
        .findings();
    assert!(
        findings
            .iter()
            .all(|finding| finding["cause"] == "no-allow")
    );
    let named = findings.iter().filter(|finding| {
        finding["detail"]
            .as_str()
            .unwrap()
            .contains("service control policy")
    });
    assert_eq!(
        named
            .map(|finding| &finding["resource"])
            .collect::<Vec<_>>(),
        ["arn:aws:ec2:eu-west-1:111122223333:instance/*"]
    );
}

#[test]
fn a_region_lock_passes_in_its_region_whoever_sees_it() {
    let locked = |readable: bool| Script {
        organization: Box::new(|pair: &Pair<'_>| {
            (!pair.action.starts_with("iam:")
                && pair.context.get("aws:requestedregion") != Some(&vec!["eu-west-1"]))
            .then_some(Decision::ExplicitDeny)
        }),
        readable_scps: readable.then(|| [vec![admin()], vec![admin(), policy([region_lock()])]]),
        ..Script::new(Account::tkg(admin()))
    };
    check(locked(true), "check tkg-aws")
        .exits(0)
        .never_says("\"service control policies\"");
    check(locked(false), "check tkg-aws").exits(0);
    assert!(
        check(locked(true), "check tkg-aws --region us-east-2")
            .exits(1)
            .says("RegionLock")
            .gaps()
            .iter()
            .all(|gap| gap.ends_with("denied scp"))
    );
    let aws = locked(false).start();
    assert!(
        aws.sandbox()
            .report("check tkg-aws --region us-east-2")
            .exits(3)
            .gaps()
            .iter()
            .all(|gap| gap.ends_with("unknown scp"))
    );
    assert!(aws.simulations().len() <= 48, "{}", aws.simulations().len());
}

#[test]
fn every_level_of_readable_scps_must_allow() {
    let script = Script {
        readable_scps: Some([vec![policy([allow("s3:*", "*")])], vec![admin()]]),
        ..Script::new(Account::tkg(admin()))
    };
    assert_eq!(
        check(
            script.refusing(&["Simulate"]),
            "can s3:GetObject sqs:SendMessage"
        )
        .says("r-root")
        .gaps(),
        ["caller sqs:SendMessage denied scp"]
    );
}

#[test]
fn an_mfa_deny_is_unknown_for_a_session_and_certain_for_long_term_keys() {
    let script = || Script {
        identity: Box::new(|pair: &Pair<'_>| {
            (pair.context.get("aws:multifactorauthpresent") != Some(&vec!["true"]))
                .then_some(Decision::ExplicitDeny)
        }),
        ..Script::new(Account::tkg(policy([allow("*", "*"), mfa_deny()])))
    };
    let session = script().start();
    let sandbox = session.sandbox().env("AWS_SESSION_TOKEN", "dummy-token");
    assert_eq!(
        sandbox.report("can ec2:CreateVpc").gaps(),
        ["caller ec2:CreateVpc unknown condition"]
    );
    sandbox
        .run("can ec2:CreateVpc --context aws:MultiFactorAuthPresent=true")
        .exits(0);
    assert_eq!(
        check(script(), "can ec2:CreateVpc").gaps(),
        ["caller ec2:CreateVpc denied explicit-deny"]
    );
}

#[test]
fn a_simulated_denial_that_lists_missing_keys_is_unknown_only_when_alone() {
    let script = || Script {
        missing_keys: vec!["aws:SourceVpc"],
        ..Script::new(Account::tkg(policy([allow("sqs:*", "*")])))
    };
    assert_eq!(
        check(script().refusing(READS), "can s3:GetObject")
            .says("aws:SourceVpc")
            .gaps(),
        ["caller s3:GetObject unknown condition"]
    );
    assert_eq!(
        check(script(), "can s3:GetObject").gaps(),
        ["caller s3:GetObject denied no-allow"]
    );
}

#[test]
fn opposite_opinions_are_a_disagreement() {
    for (document, decision) in [
        (admin(), Decision::ImplicitDeny),
        (policy([deny("*", "*")]), Decision::Allowed),
    ] {
        let script = Script {
            identity: Box::new(move |_| Some(decision)),
            ..Script::new(Account::tkg(document))
        };
        assert_eq!(
            check(script, "can s3:GetObject").exits(3).gaps(),
            ["caller s3:GetObject unknown disagreement"]
        );
    }
}

#[test]
fn a_boundary_is_named_by_either_opinion_and_never_taken_for_absent() {
    let script =
        || Script::new(Account::tkg(admin()).boundary("deployer", policy([allow("s3:*", "*")])));
    for refused in [&[][..], &["Simulate"], READS] {
        assert_eq!(
            check(
                script().refusing(refused),
                "can s3:GetObject sqs:SendMessage"
            )
            .gaps(),
            ["caller sqs:SendMessage denied boundary"]
        );
    }
    check(
        script().refusing(&["GetUser", "Simulate"]),
        "can sqs:SendMessage",
    )
    .refuses(&["iam:GetUser"]);
}
