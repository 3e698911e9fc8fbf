//! Against moto, an emulator that this project did not write. It has no simulator, so the policies decide.

use serde_json::json;

use super::CREATE_SECRET;
use crate::support::account::{Account, admin, allow, deny, items, policy, with};
use crate::support::fake_aws::Script;
use crate::support::moto::Moto;

#[test]
#[ignore = "needs moto"]
fn check_fix_and_check_again() {
    let (moto, demo) = (Moto::start(), Account::demo().0);
    // moto cannot name the default key for EBS.
    let ec2 = Script::new(Account::new()).start();
    let sandbox = || moto.sandbox().env("AWS_ENDPOINT_URL_EC2", &ec2.url());
    let admin = sandbox();
    let aws = |line: &str| moto.aws(&admin, line);
    let create_policy = |name: &str, document: String| {
        admin.write("document.json", document);
        aws(&format!(
            "iam create-policy --policy-name {name} --policy-document file://document.json"
        ));
        format!("--policy-arn arn:aws:iam::123456789012:policy/{name}")
    };
    for policy in items(&demo["Policies"]) {
        create_policy(
            policy["PolicyName"].as_str().unwrap(),
            policy["PolicyVersionList"][0]["Document"]
                .to_string()
                .replace("111122223333", "123456789012"),
        );
    }
    admin.write(
        "trust.json",
        &demo["RoleDetailList"][0]["AssumeRolePolicyDocument"],
    );
    for (kind, extra) in [
        ("Role", "--assume-role-policy-document file://trust.json"),
        ("Group", ""),
        ("User", ""),
    ] {
        for entity in items(&demo[format!("{kind}DetailList")]) {
            let (noun, name) = (
                kind.to_lowercase(),
                entity[format!("{kind}Name")].as_str().unwrap(),
            );
            aws(&format!("iam create-{noun} --{noun}-name {name} {extra}"));
            for policy in items(&entity["AttachedManagedPolicies"]) {
                aws(&format!(
                    "iam attach-{noun}-policy --{noun}-name {name} --policy-arn arn:aws:iam::123456789012:policy/{}",
                    policy["PolicyName"].as_str().unwrap()
                ));
            }
            for profile in items(&entity["InstanceProfileList"])
                .iter()
                .map(|profile| profile["InstanceProfileName"].as_str().unwrap())
            {
                aws(&format!(
                    "iam create-instance-profile --instance-profile-name {profile}"
                ));
                aws(&format!(
                    "iam add-role-to-instance-profile --instance-profile-name {profile} --role-name {name}"
                ));
            }
        }
    }
    aws("iam add-user-to-group --user-name deployer --group-name platform");
    let key = &aws("iam create-access-key --user-name deployer")["AccessKey"];
    let config = json!({ "INFRASTRUCTURE_PROVIDER": "aws", "AWS_REGION": "eu-west-1", "AWS_ACCESS_KEY_ID": key["AccessKeyId"], "AWS_SECRET_ACCESS_KEY": key["SecretAccessKey"] });
    // TKG would take keys in the environment over those of its config.
    let installer = sandbox()
        .without_env("AWS_ACCESS_KEY_ID")
        .without_env("AWS_SECRET_ACCESS_KEY");
    installer.write("mgmt.yaml", config);

    let live = installer.report("check -f mgmt.yaml").exits(1);
    assert_eq!(live.gaps(), [CREATE_SECRET]);
    installer
        .run("snapshot -f mgmt.yaml --out snapshot.json")
        .exits(0);
    installer.write("export.json", aws("iam get-account-authorization-details"));
    assert!(
        installer
            .report("check -f mgmt.yaml --against snapshot.json")
            .findings()
            == live.findings()
    );
    assert!(
        installer
            .report("check -f mgmt.yaml --against export.json --principal deployer")
            .findings()
            == live.findings()
    );

    let fix = installer
        .paste(live.json()["fixes"][0]["command"].as_str().unwrap())
        .exits(0);
    aws(&format!(
        "iam attach-user-policy --user-name deployer {}",
        create_policy("fix", fix.stdout)
    ));
    installer.run("check -f mgmt.yaml").exits(0);

    // A role that starts with nothing needs several policies, and moto has to accept each.
    aws("iam create-role --role-name fresh --assume-role-policy-document file://trust.json");
    let fresh = "tkg-aws --with stack --identity caller --principal fresh";
    admin
        .run(&format!("policy {fresh} --missing --out parts"))
        .exits(0);
    for (index, part) in crate::support::shared::files(&admin.path("parts"))
        .iter()
        .enumerate()
    {
        aws(&format!(
            "iam attach-role-policy --role-name fresh {}",
            create_policy(
                &format!("part{index}"),
                std::fs::read_to_string(part).unwrap()
            )
        ));
    }
    admin.run(&format!("check {fresh}")).exits(0);
}

#[test]
#[ignore = "needs moto"]
fn a_key_policy_and_a_bucket_policy_are_read() {
    let moto = Moto::start();
    let sandbox = moto.sandbox();
    let aws = |line: &str| moto.aws(&sandbox, &format!("{line} --region us-east-1"));
    let to_account = |statement| with(statement, "Principal", json!({ "AWS": "123456789012" }));
    sandbox
        .write("admin.json", admin())
        .write(
            "key.json",
            policy([to_account(allow(
                "kms:Describe* kms:Encrypt kms:Get* kms:List*",
                "*",
            ))]),
        )
        .write(
            "bucket.json",
            policy([to_account(deny("s3:PutObject", "arn:aws:s3:::logs/*"))]),
        );
    aws("iam create-user --user-name wren");
    aws(
        "iam put-user-policy --user-name wren --policy-name all --policy-document file://admin.json",
    );
    aws("s3api create-bucket --bucket logs");
    aws("s3api put-bucket-policy --bucket logs --policy file://bucket.json");
    let key = aws("kms create-key --policy file://key.json");
    let gaps = |actions: &str, resource: &str| {
        let line =
            format!("can {actions} --resource {resource} --principal user/wren --region us-east-1");
        sandbox.report(&line).exits(1).gaps()
    };
    assert_eq!(
        gaps(
            "kms:Decrypt kms:Encrypt",
            key["KeyMetadata"]["Arn"].as_str().unwrap()
        ),
        ["caller kms:Decrypt denied resource-policy"]
    );
    assert_eq!(
        gaps("s3:GetObject s3:PutObject", "arn:aws:s3:::logs/a"),
        ["caller s3:PutObject denied resource-policy"]
    );
}
