//! Who is checked.

use serde_json::json;

use super::check;
use crate::support::account::{Account, admin, arn, policy, with};
use crate::support::fake_aws::{FakeAws, Script};
use crate::support::{Run, Sandbox};

const CAN: &str = "can s3:GetObject";

fn principal(run: Run) -> String {
    run.json()["identities"][0]["principal"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_session_is_checked_as_its_role() {
    let path = "aws-reserved/sso.amazonaws.com/eu-west-1/AWSReservedSSO_Admin_0123abcd";
    let only_itself = with(
        crate::support::account::allow("*", "*"),
        "Condition",
        json!({ "ArnLike": { "aws:PrincipalArn": "arn:aws:iam::*:role/aws-reserved/*" } }),
    );
    let script = || {
        Script::new(Account::new().role(path, [policy([only_itself.clone()])])).signed_in_as(
            "arn:aws:sts::111122223333:assumed-role/AWSReservedSSO_Admin_0123abcd/ada@example.com",
        )
    };
    assert_eq!(
        principal(check(script(), CAN).exits(0)),
        arn(&format!("role/{path}"))
    );
    assert_eq!(
        principal(check(script().refusing(&["Get", "List"]), CAN).exits(0)),
        arn("role/AWSReservedSSO_Admin_0123abcd")
    );
}

#[test]
fn a_bare_name_is_found_even_by_the_simulator_alone() {
    let script = || Script::new(Account::tkg(admin()).role("both", []).user("both", []));
    for refused in [&[][..], &["Get", "List"]] {
        assert_eq!(
            principal(
                check(
                    script().refusing(refused),
                    &format!("{CAN} --principal deployer")
                )
                .exits(0)
            ),
            arn("user/deployer")
        );
        assert_eq!(
            check(
                script().refusing(refused),
                &format!("{CAN} --principal nobody")
            )
            .gaps(),
            ["caller - denied identity-missing"]
        );
        check(
            script().refusing(refused),
            &format!("{CAN} --principal both"),
        )
        .refuses(&["role/both"]);
    }
    check(
        script(),
        &format!("{CAN} --principal arn:aws:iam::444455556666:user/deployer"),
    )
    .refuses(&["not in the account"]);
}

#[test]
fn root_passes_with_a_warning() {
    let aws = Script::new(Account::new())
        .signed_in_as(&arn("root"))
        .start();
    let run = aws
        .sandbox()
        .run(CAN)
        .exits(0)
        .says("service control policies");
    assert!(
        run.stderr.starts_with("warning: ")
            && run.stderr.contains("root")
            && aws.simulations().is_empty()
    );
}

#[test]
fn a_federated_user_is_told_whom_to_name() {
    let script = || {
        Script::new(Account::tkg(admin()))
            .signed_in_as("arn:aws:sts::111122223333:federated-user/ada")
    };
    check(script(), CAN).refuses(&["federated user", "--principal"]);
    assert_eq!(
        check(script(), "check tkg-aws").exits(3).gaps(),
        ["caller - unknown unsupported"]
    );
}

#[test]
fn each_partition_gets_its_own_arns() {
    for (partition, region) in [
        ("aws-us-gov", "us-gov-east-1"),
        ("aws-cn", "cn-northwest-1"),
        ("aws-iso-e", "eu-isoe-west-1"),
        ("aws-iso-f", "us-isof-south-1"),
    ] {
        let account = Account(
            serde_json::from_str(
                &Account::demo()
                    .to_string()
                    .replace("arn:aws:", &format!("arn:{partition}:")),
            )
            .unwrap(),
        );
        let aws = Script::new(account)
            .signed_in_as(&format!("arn:{partition}:iam::111122223333:user/deployer"))
            .start();
        let run = aws
            .sandbox()
            .report(&format!("check tkg-aws --region {region}"))
            .never_says("arn:aws:");
        assert_eq!(
            run.says(&format!("arn:{partition}:secretsmanager:{region}:"))
                .gaps(),
            [crate::aws::CREATE_SECRET]
        );
        assert!(
            aws.calls()
                .iter()
                .all(|call| call.signing_region[..3] == region[..3])
        );
        aws.sandbox()
            .run("check tkg-aws")
            .refuses(&[partition, "--region"]);
    }
}

/// The default profile signs in as `deployer`, the profile `prod` as `ops`, and the key AKIACONFIG as `installer`.
fn three_ways() -> (FakeAws, Sandbox) {
    let account = Account::tkg(admin())
        .user("ops", [admin()])
        .user("installer", [admin()]);
    let callers = [
        ("AKIADUMMY", arn("user/deployer")),
        ("AKIAPROD", arn("user/ops")),
        ("AKIACONFIG", arn("user/installer")),
    ]
    .into();
    let aws = Script {
        callers,
        ..Script::new(account)
    }
    .start();
    let sandbox = aws
        .sandbox()
        .without_env("AWS_ACCESS_KEY_ID")
        .without_env("AWS_SECRET_ACCESS_KEY")
        .without_env("AWS_REGION");
    let config = "INFRASTRUCTURE_PROVIDER: aws\nAWS_REGION: eu-north-1\nAWS_PROFILE: prod\n";
    sandbox
        .write(
            ".aws/credentials",
            "[default]\naws_access_key_id = AKIADUMMY\naws_secret_access_key = dummy\n[prod]\naws_access_key_id = AKIAPROD\naws_secret_access_key = dummy\n",
        )
        .write("profile.yaml", config);
    // Base64 of AKIACONFIG.
    sandbox.write(
        "keys.yaml",
        format!("{config}AWS_ACCESS_KEY_ID: <encoded:QUtJQUNPTkZJRw==>\nAWS_SECRET_ACCESS_KEY: hunter2\n"),
    );
    (aws, sandbox)
}

#[test]
fn the_caller_is_whoever_the_installer_would_sign_in_as() {
    let (_aws, sandbox) = three_ways();
    let caller = |flags: &str| {
        principal(
            sandbox
                .report(&format!("check --identity caller {flags}"))
                .exits(0),
        )
    };
    assert_eq!(caller("tkg-aws"), arn("user/deployer"));
    assert_eq!(caller("tkg-aws --profile prod"), arn("user/ops"));
    assert_eq!(caller("-f profile.yaml"), arn("user/ops"));
    assert_eq!(caller("-f profile.yaml --profile prod"), arn("user/ops"));
    assert_eq!(caller("-f keys.yaml"), arn("user/installer"));
    sandbox
        .run("check -f keys.yaml --profile prod")
        .refuses(&["keys.yaml", "--principal"]);
    assert_eq!(
        caller("-f keys.yaml --profile prod --principal installer"),
        arn("user/installer")
    );
}

#[test]
fn a_configs_keys_are_neither_printed_nor_stored() {
    let (_aws, sandbox) = three_ways();
    for line in [
        "check -f keys.yaml -v",
        "check -f keys.yaml --format json",
        "snapshot -f keys.yaml",
        "policy -f keys.yaml",
    ] {
        sandbox
            .run(line)
            .exits(0)
            .says("eu-north-1")
            .never_says("hunter2")
            .never_says("AKIACONFIG")
            .never_says("QUtJQUNPTkZJRw");
    }
}

#[test]
fn tkg_takes_the_environment_over_the_file_over_its_own_config_and_keys_before_a_profile() {
    let (_aws, sandbox) = three_ways();
    sandbox
        .write("bare.yaml", "INFRASTRUCTURE_PROVIDER: aws\n")
        .write(
            ".config/tanzu/tkg/config.yaml",
            "AWS_PROFILE: prod\nAWS_REGION: ap-south-1\n",
        );
    let check = |sandbox: &Sandbox, file: &str| {
        sandbox
            .report(&format!("check --identity caller -f {file}"))
            .exits(0)
    };
    let of_own_config = check(&sandbox, "bare.yaml")
        .says(":ap-south-1:")
        .says("AWS_PROFILE, AWS_REGION from /");
    assert_eq!(principal(of_own_config), arn("user/ops"));
    assert_eq!(
        principal(check(&sandbox, "keys.yaml").never_says("ap-south-1")),
        arn("user/installer")
    );

    let sandbox = sandbox
        .env("AWS_ACCESS_KEY_ID", "AKIADUMMY")
        .env("AWS_SECRET_ACCESS_KEY", "dummy")
        .env("AWS_REGION", "us-west-2");
    for file in ["keys.yaml", "profile.yaml"] {
        let run = check(&sandbox, file)
            .says(":us-west-2:")
            .says("signed in as the environment says")
            .never_says("eu-north-1");
        assert_eq!(principal(run), arn("user/deployer"));
    }
    sandbox.write("admin.json", admin());
    check(&sandbox, "keys.yaml --against admin.json")
        .says(":eu-north-1:")
        .says(
            "would take AWS_ACCESS_KEY_ID, AWS_REGION, AWS_SECRET_ACCESS_KEY from this environment",
        )
        .never_says("hunter2");
}

#[test]
fn the_clis_older_variable_names_a_profile_too() {
    let (_aws, sandbox) = three_ways();
    let sandbox = sandbox.env("AWS_DEFAULT_PROFILE", "prod");
    assert_eq!(principal(sandbox.report(CAN)), arn("user/ops"));
    assert_eq!(
        principal(sandbox.env("AWS_PROFILE", "default").report(CAN)),
        arn("user/deployer")
    );
}

#[test]
fn a_profile_that_wants_a_code_is_told_how_to_give_it() {
    let aws = Script::new(Account::tkg(admin()))
        .refusing(&["AssumeRole"])
        .start();
    let sandbox = aws.sandbox();
    sandbox
        .write(
            ".aws/credentials",
            "[default]\naws_access_key_id = AKIADUMMY\naws_secret_access_key = dummy\n",
        )
        .write(
            ".aws/config",
            format!(
                "[profile admin]\nsource_profile = default\nrole_arn = {}\nmfa_serial = {}\n",
                arn("role/admin"),
                arn("mfa/ada")
            ),
        );
    sandbox.run(&format!("{CAN} --profile admin")).refuses(&[
        "mfa_serial",
        "aws configure export-credentials --profile admin",
    ]);
}

#[test]
fn a_profile_of_aws_login_signs_in_from_its_cache() {
    use sha2::{Digest, Sha256};
    let (_aws, sandbox) = three_ways();
    let session = arn("user/ops");
    let name: String = Sha256::digest(&session)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let token = json!({ "accessKeyId": "AKIAPROD", "secretAccessKey": "dummy", "sessionToken": "dummy", "accountId": "111122223333", "expiresAt": "2099-01-01T00:00:00Z" });
    let cached = json!({ "accessToken": token, "tokenType": "aws_sigv4", "refreshToken": "dummy", "clientId": "dummy", "dpopKey": "dummy" });
    sandbox
        .write(
            ".aws/config",
            format!("[profile console]\nlogin_session = {session}\nregion = eu-west-1\n"),
        )
        .write(&format!(".aws/login/cache/{name}.json"), cached);
    assert_eq!(
        principal(sandbox.report(&format!("{CAN} --profile console"))),
        session
    );
}
