//! Public reports of OpenShift installs that failed on AWS: each set-up fails for its reason, and the fix passes.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{all_but, denied, sandbox};
use crate::support::account::{Account, admin, allow, arn, deny, policy};
use crate::support::fake_aws::{Decision, Fault, Pair, Script};

/// With `lacking` withheld, exactly those actions are denied, and `policy --missing` closes the gap.
#[track_caller]
fn fails_until_fixed(flags: &str, lacking: &str) {
    let sandbox = sandbox();
    sandbox.write("held.json", all_but(lacking));
    let inputs = format!("openshift-aws {flags} --against held.json");
    assert_eq!(
        denied(&sandbox.report(&format!("check {inputs}")).exits(1)).join(" "),
        lacking
    );
    sandbox.passes_with_missing_policy(&inputs);
}

fn passes_without(flags: &str, lacking: &str) {
    let sandbox = sandbox();
    sandbox.write("held.json", all_but(lacking));
    sandbox
        .report(&format!("check openshift-aws {flags} --against held.json"))
        .exits(0);
}

fn account_of(deployer: serde_json::Value) -> Script {
    Script::new(Account::new().user("deployer", [deployer])).signed_in_as(&arn("user/deployer"))
}

/// https://github.com/openshift/openshift-docs/issues/15376
#[test]
fn the_documented_list_could_not_mint() {
    let minting = "iam:CreateAccessKey iam:CreateUser iam:DeleteAccessKey iam:DeleteUser iam:DeleteUserPolicy \
                   iam:GetUserPolicy iam:ListAccessKeys iam:PutUserPolicy iam:TagUser";
    fails_until_fixed("", minting);
    // The report's S3 gap is the registry's, which has the installer's keys in passthrough mode alone.
    fails_until_fixed("--with passthrough", "s3:PutLifecycleConfiguration");
}

/// https://github.com/openshift/installer/issues/111
#[test]
fn the_first_load_balancer_of_an_account_needs_a_service_linked_role() {
    fails_until_fixed("", "iam:CreateServiceLinkedRole");
    passes_without(
        "--without first-load-balancer",
        "iam:CreateServiceLinkedRole",
    );
}

/// https://github.com/openshift/machine-api-operator/pull/1370, and https://github.com/openshift/installer/pull/9921
#[test]
fn encrypted_machines_need_re_encryption() {
    let re_encrypt = "kms:ReEncryptFrom kms:ReEncryptTo";
    fails_until_fixed(
        "--with manual --with encrypted-volumes --identity machine-api",
        re_encrypt,
    );
    fails_until_fixed("--with passthrough --with encrypted-volumes", re_encrypt);
    fails_until_fixed("--with custom-image --with encrypted-volumes", re_encrypt);
    passes_without("--with passthrough", re_encrypt);
}

/// https://mtulio.dev/playbooks/openshift/ocp-aws-cco-sts-runinstance-error-kcs, which no preflight can see.
#[test]
fn the_report_owns_up_to_vpc_endpoint_policies() {
    sandbox()
        .run("check openshift-aws --against admin.json")
        .exits(0)
        .says("VPC endpoint policies");
}

/// https://github.com/openshift/installer/issues/4048
#[test]
fn a_refusal_by_the_organization_alone_is_not_a_certain_denial() {
    let action = "ec2:DescribeVpcClassicLinkDnsSupport";
    let organization =
        Box::new(move |pair: &Pair<'_>| (pair.action == action).then_some(Decision::ImplicitDeny));
    let aws = Script {
        organization,
        ..account_of(admin())
    }
    .start();
    let run = aws
        .sandbox()
        .report("check openshift-aws --region eu-west-1")
        .exits(3);
    assert_eq!(run.gaps(), [format!("installer {action} unknown scp")]);
}

/// https://github.com/openshift/installer/issues/1418. The credential operator met a throttled IAM too, and the
/// request id in each error defeated its backoff.
#[test]
fn a_throttled_check_of_mint_mode_gives_the_same_report() {
    let check = "check openshift-aws --with mint --region eu-west-1";
    let no_keys = || policy([allow("*", "*"), deny("iam:CreateAccessKey", "*")]);
    let calm = account_of(no_keys()).start();
    let expected = calm.sandbox().report(check).exits(1);
    assert_eq!(
        expected.gaps(),
        ["installer iam:CreateAccessKey denied explicit-deny"]
    );

    let simulations = AtomicUsize::new(0);
    let busy = account_of(no_keys())
        .failing(move |call| {
            (call.is_simulation() && simulations.fetch_add(1, Ordering::SeqCst) < 2)
                .then(Fault::throttling)
        })
        .start();
    assert_eq!(
        busy.sandbox().report(check).exits(1).stdout,
        expected.stdout
    );
    assert_eq!(busy.simulations().len(), calm.simulations().len() + 2);
}
