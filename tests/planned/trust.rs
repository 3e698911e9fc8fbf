//! Whether a role can be assumed the way that its workload runs, from an export and live.

use serde_json::{Value, json};

use super::{ISSUER, against, details};
use crate::support::account::{ACCOUNT, Account, admin, allow, arn, policy, with};
use crate::support::fake_aws::{Cluster, Script};
use crate::support::{Run, Sandbox};

const SUBJECT: &str = "system:serviceaccount:dns:external-dns";
const NAMES: &str = "--var namespace=dns --var service-account=external-dns";
const UNTRUSTED: [&str; 1] = ["controller - denied trust"];

fn trusting(principal: Value, actions: &str) -> Value {
    json!({ "Effect": "Allow", "Principal": principal, "Action": actions.split(' ').collect::<Vec<_>>() })
}

fn irsa(operator: &str, key: &str, value: &str) -> Value {
    let provider = json!({ "Federated": arn(&format!("oidc-provider/{ISSUER}")) });
    with(
        trusting(provider, "sts:AssumeRoleWithWebIdentity"),
        "Condition",
        json!({ operator: { key: value } }),
    )
}

fn for_subject(operator: &str, subject: &str) -> Value {
    irsa(operator, &format!("{ISSUER}:sub"), subject)
}

fn pod_identity(actions: &str) -> Value {
    trusting(json!({ "Service": "pods.eks.amazonaws.com" }), actions)
}

fn account(trust: Value) -> Account {
    Account::new()
        .role("dns", [admin()])
        .set("dns", "AssumeRolePolicyDocument", policy([trust]))
}

fn with_provider(account: Account) -> Script {
    Script {
        providers: [(ISSUER, "sts.amazonaws.com")].into(),
        ..Script::new(account)
    }
}

/// The offline check, which must find what the live one does.
fn both_ways(account: Account, line: &str) -> Run {
    let (offline, live) = (
        against(&account, line),
        with_provider(account).start().sandbox().report(line),
    );
    assert_eq!(
        (offline.code, details(&offline)),
        (live.code, details(&live)),
        "{line}"
    );
    offline
}

fn as_pod(trust: Value) -> Run {
    both_ways(
        account(trust),
        &format!(
            "check external-dns --principal role/dns --var oidc-issuer=https://{ISSUER} {NAMES}"
        ),
    )
}

#[test]
fn the_right_subject_passes_and_offline_the_provider_is_not_seen() {
    as_pod(for_subject("StringEquals", SUBJECT))
        .exits(0)
        .says("whether the OIDC provider exists");
    as_pod(for_subject("StringLike", "system:serviceaccount:dns:*")).exits(0);
}

/// The first two are crossplane/crossplane#5578 and kubernetes-sigs/cluster-api-provider-aws#3554.
#[test]
fn each_usual_slip_is_explained() {
    let provider = arn(&format!("oidc-provider/{ISSUER}"));
    let other_cluster = json!({ "Federated": arn("oidc-provider/example.com") });
    for (trust, explanation) in [
        (
            for_subject("StringEquals", "system:serviceaccount:dns:external-*"),
            "use StringLike",
        ),
        (
            for_subject(
                "StringEquals",
                "system:serviceaccount:kube-system:external-dns",
            ),
            "in the namespace kube-system",
        ),
        (
            irsa("StringEquals", &format!("{provider}:sub"), SUBJECT),
            "holds the provider's ARN",
        ),
        (
            irsa("StringEquals", &format!("https://{ISSUER}:sub"), SUBJECT),
            "starts with https://",
        ),
        (
            irsa("StringEquals", &format!("{ISSUER}:aud"), "openshift"),
            "takes the audience openshift",
        ),
        (
            with(
                for_subject("StringEquals", SUBJECT),
                "Principal",
                other_cluster,
            ),
            "the cluster's provider is",
        ),
        (
            with(
                for_subject("StringEquals", SUBJECT),
                "Action",
                "sts:AssumeRole",
            ),
            "does not allow it sts:AssumeRoleWith",
        ),
    ] {
        assert_eq!(as_pod(trust).says(explanation).gaps(), UNTRUSTED);
    }
}

#[test]
fn without_the_variables_trust_is_not_seen() {
    let run = both_ways(
        account(for_subject("StringEquals", "other")),
        "check external-dns --principal role/dns",
    )
    .exits(0);
    assert!(
        run.json()["unseen"]
            .to_string()
            .contains("trust policies (--var oidc-issuer")
    );
}

#[test]
fn live_the_provider_has_to_exist_and_take_the_audience() {
    let line =
        format!("check external-dns --principal role/dns --var oidc-issuer={ISSUER} {NAMES}");
    let script = || Script::new(account(for_subject("StringEquals", SUBJECT)));
    script()
        .start()
        .sandbox()
        .run(&line)
        .exits(1)
        .says("IAM has no OIDC provider");
    let other_audience = Script {
        providers: [(ISSUER, "openshift")].into(),
        ..script()
    };
    other_audience
        .start()
        .sandbox()
        .run(&line)
        .exits(1)
        .says("does not take the audience");
    script()
        .refusing(&["GetOpenID"])
        .start()
        .sandbox()
        .run(&line)
        .exits(0)
        .says("whether the OIDC provider exists");
}

#[test]
fn pod_identity_needs_tag_session_too() {
    let check = |trust| {
        both_ways(
            account(trust),
            "check external-dns --principal role/dns --with pod-identity",
        )
    };
    check(pod_identity("sts:AssumeRole sts:TagSession")).exits(0);
    check(pod_identity("sts:AssumeRole"))
        .exits(1)
        .says("sts:TagSession");
}

/// The last is aws-controllers-k8s/community#2678: an association beats the annotation.
#[test]
fn the_cluster_gives_its_issuer_and_its_associations() {
    let check = |trust, associations: &[[String; 3]], flags: &str| {
        let cluster = Cluster {
            name: "otter",
            issuer: ISSUER,
            associations: associations.to_vec(),
            ..Cluster::default()
        };
        let aws = Script {
            cluster: Some(cluster),
            ..with_provider(account(trust))
        }
        .start();
        aws.sandbox().report(&format!(
            "check external-dns --var cluster=otter {NAMES} {flags}"
        ))
    };
    let associated = [["dns".to_owned(), "external-dns".to_owned(), arn("role/dns")]];
    check(
        for_subject("StringEquals", SUBJECT),
        &[],
        "--principal role/dns",
    )
    .exits(0)
    .says(&format!("trusts {SUBJECT}"));
    check(pod_identity("sts:*"), &associated, "")
        .exits(0)
        .says("role/dns");
    let run = check(
        for_subject("StringEquals", SUBJECT),
        &associated,
        "--principal role/dns",
    );
    assert_eq!(run.says("pods.eks.amazonaws.com").gaps(), UNTRUSTED);
}

#[test]
fn a_service_account_binds_its_controller_and_names_the_pod() {
    let check = |namespace: &str| {
        let annotations = json!({ "eks.amazonaws.com/role-arn": arn("role/dns") });
        let metadata =
            json!({ "name": "external-dns", "namespace": namespace, "annotations": annotations });
        Sandbox::new()
            .write(
                "sa.json",
                json!({ "apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata }),
            )
            .write(
                "account.json",
                account(for_subject("StringEquals", SUBJECT)),
            )
            .report(&format!(
                "check -f sa.json --against account.json --var oidc-issuer={ISSUER}"
            ))
    };
    check("dns").exits(0).says(&format!("trusts {SUBJECT}"));
    assert_eq!(check("default").gaps(), UNTRUSTED);
}

#[test]
fn a_machines_role_needs_ec2_and_an_instance_profile() {
    let check = |service: &str, profiles: Value| {
        let trust = trusting(json!({ "Service": service }), "sts:AssumeRole");
        both_ways(
            account(trust).set("dns", "InstanceProfileList", profiles),
            "check capa --identity nodes --principal role/dns",
        )
    };
    let profile = json!([{ "Arn": arn("instance-profile/dns") }]);
    check("ec2.amazonaws.com", profile.clone()).exits(0);
    check("eks.amazonaws.com", profile)
        .exits(1)
        .says("does not allow ec2.amazonaws.com");
    check("ec2.amazonaws.com", json!([]))
        .exits(1)
        .says("No instance profile");
}

/// The simulator answers for the caller's half alone: aws/aws-cli#10314.
#[test]
fn a_role_that_another_assumes_needs_both_halves() {
    let (by_name, by_account, nobody) = (arn("role/hub"), ACCOUNT.to_owned(), arn("role/other"));
    for (trusted, own, code) in [
        (&by_account, "sts:AssumeRole", 0),
        (&by_account, "s3:GetObject", 1),
        (&by_name, "s3:GetObject", 0),
        (&nobody, "sts:AssumeRole", 1),
    ] {
        let account = account(trusting(json!({ "AWS": trusted }), "sts:AssumeRole"))
            .role("hub", [policy([allow(own, "*")])]);
        both_ways(
            account.clone(),
            "check external-dns --principal role/dns --var assumed-by=role/hub",
        )
        .exits(code);
        both_ways(
            account,
            &format!(
                "can sts:AssumeRole --resource {} --principal role/hub",
                arn("role/dns")
            ),
        )
        .exits(code);
    }
}

#[test]
fn the_printed_trust_policy_passes() {
    let pod = format!("--var oidc-issuer={ISSUER} {NAMES}");
    for way in [&pod, "--with pod-identity"] {
        let flags = format!("external-dns --principal {} {way}", arn("role/dns"));
        let printed = Sandbox::new()
            .run(&format!("policy {flags} --trust"))
            .exits(0)
            .json();
        both_ways(
            account(printed["Statement"][0].clone()),
            &format!("check {flags}"),
        )
        .exits(0)
        .says("trusts ");
    }
    Sandbox::new()
        .run("policy external-dns --trust")
        .refuses(&["--var oidc-issuer"]);
}
