//! `-f` on CredentialsRequests for AWS.

use serde_json::json;

use super::{edit, field_of, resources_of, sandbox};
use crate::support::account::{Account, admin, allow, policy, with};

const FILE: &str = "credentials-requests.yaml";

#[test]
fn a_bare_policy_is_checked_against_each_request() {
    let sandbox = sandbox();
    sandbox.write("p.json", policy([allow("s3:GetObject kms:*", "*")]));
    let run = sandbox
        .report(&format!("check -f {FILE} --against p.json"))
        .exits(1);
    assert_eq!(
        run.gaps(),
        [
            "backups-aws s3:PutObject denied no-allow",
            "inventory-aws ec2:DescribeInstances denied no-allow"
        ]
    );
    assert_eq!(
        resources_of(&run, "s3:PutObject"),
        ["arn:aws:s3:::otter-backups/*"]
    );

    sandbox
        .run(&format!("check -f {FILE} --against p.json"))
        .says("credentials-requests.yaml:11");
    let one = sandbox
        .report(&format!(
            "check -f {FILE} --against p.json --identity inventory-aws"
        ))
        .exits(1);
    assert_eq!(
        one.gaps(),
        ["inventory-aws ec2:DescribeInstances denied no-allow"]
    );
}

#[test]
fn a_requests_condition_is_what_its_calls_carry() {
    let sandbox = sandbox();
    for (value, code) in [("true", 0), ("false", 1)] {
        let keys = with(
            allow("kms:*", "*"),
            "Condition",
            json!({ "Bool": { "kms:GrantIsForAWSResource": value } }),
        );
        sandbox.write("p.json", policy([allow("s3:* ec2:*", "*"), keys]));
        sandbox
            .report(&format!("check -f {FILE} --against p.json"))
            .exits(code)
            .says("kms:ReEncryptFrom");
    }
}

#[test]
fn each_request_is_bound_to_its_own_principal() {
    let sandbox = sandbox();
    let account = Account::new()
        .role("inventory", [])
        .role("otter-backups-cloud-credentials", [admin()]);
    sandbox.write("account.json", account.user("otter-backups-x7k2p", []));
    let check = |file, more| {
        sandbox
            .report(&format!("check -f {file} --against account.json {more}"))
            .exits(1)
    };
    let inventory = "inventory-aws ec2:DescribeInstances denied no-allow";

    assert_eq!(
        check(FILE, "").gaps(),
        ["backups-aws - unknown unbound", inventory]
    );
    assert_eq!(check(FILE, "--var ccoctl-name=otter").gaps(), [inventory]);
    // As `oc get` shows a request on a cluster in mint mode.
    edit(
        &sandbox,
        FILE,
        "---\n",
        "status: {providerStatus: {user: otter-backups-x7k2p}}\n---\n",
    );
    let minted = field_of(&check("edited.yaml", ""), "principal", |finding| {
        finding["identity"] == "backups-aws"
    });
    assert_eq!(
        Vec::from_iter(minted),
        ["arn:aws:iam::111122223333:user/otter-backups-x7k2p"]
    );
}

#[test]
fn several_clouds_need_something_to_choose_by_and_the_choice_is_told() {
    let sandbox = sandbox();
    let told =
        "The cloud is aws, going by the access given; left out 1 CredentialsRequest for azure";
    sandbox
        .run(&format!("check -f {FILE} --against admin.json"))
        .exits(0)
        .says(told)
        .says("1 for another platform");
    sandbox
        .run(&format!("policy -f {FILE} --region eu-west-1"))
        .exits(0)
        .says("s3:PutObject");
    sandbox
        .run(&format!("policy -f {FILE} -f install-config-aws.yaml"))
        .exits(0)
        .says("otter-backups");
    sandbox
        .run(&format!("policy -f {FILE}"))
        .refuses(&["both AWS and Azure", "--subscription"]);
}

#[test]
fn a_request_marked_for_deletion_is_left_out() {
    let sandbox = sandbox();
    edit(
        &sandbox,
        FILE,
        "  name: inventory-aws\n",
        "  name: inventory-aws\n  annotations: {release.openshift.io/delete: \"true\"}\n",
    );
    sandbox
        .report("check -f edited.yaml --against admin.json")
        .exits(0)
        .says("backups-aws")
        .never_says("inventory-aws");
}

#[test]
fn a_mistyped_action_does_not_pass_for_an_administrator() {
    let sandbox = sandbox();
    edit(&sandbox, FILE, "s3:PutObject", "s3:PutObjects");
    let run = sandbox
        .report("check -f edited.yaml --against admin.json")
        .exits(3);
    assert_eq!(
        run.gaps(),
        ["backups-aws s3:PutObjects unknown unsupported"]
    );
}

#[test]
fn a_broken_request_among_many_names_its_line() {
    let sandbox = sandbox();
    for (from, to, phrases) in [
        (
            "action: [ec2",
            "actions: [ec2",
            ["edited.yaml:32", "did you mean `action`"],
        ),
        (
            "        resource: arn:aws:s3:::otter-backups/*\n",
            "",
            ["edited.yaml:11", "no `resource`"],
        ),
        (
            "effect: Allow",
            "effect: Permit",
            ["edited.yaml:11", "Allow"],
        ),
        (
            "statementEntries:",
            "statements:",
            ["edited.yaml:8", "asks for nothing"],
        ),
        (
            "kind: AWSProviderSpec",
            "kind: AwsProviderSpec",
            ["edited.yaml:8", "AWSProviderSpec"],
        ),
        (
            "    kind: AWSProviderSpec\n",
            "",
            ["edited.yaml:2", "providerSpec.kind"],
        ),
        (
            "name: inventory-aws",
            "name: backups-aws",
            ["edited.yaml:21", "also at edited.yaml:2"],
        ),
        (
            "name: inventory-aws",
            "name: a=b",
            ["edited.yaml:21", "metadata.name"],
        ),
    ] {
        edit(&sandbox, FILE, from, to);
        sandbox
            .run("check -f edited.yaml --against admin.json")
            .refuses(&phrases);
    }
}

#[test]
fn requests_for_other_clouds_alone_are_nothing_to_check() {
    let sandbox = sandbox();
    sandbox.write(
        "gcp.yaml",
        sandbox.read(FILE).rsplit("---\n").next().unwrap(),
    );
    sandbox
        .run("check -f gcp.yaml --against admin.json")
        .refuses(&["nothing to check"]);
}
