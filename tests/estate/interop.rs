//! An organization in moto.

use serde_json::{Value, json};

use crate::support::account::{admin, deny, policy};
use crate::support::moto::Moto;

#[test]
#[ignore = "needs moto"]
fn an_organization_with_an_scp_on_one_unit_and_an_account_that_lacks_the_role() {
    let moto = Moto::start();
    let sandbox = moto.sandbox();
    let trust = json!({ "Effect": "Allow", "Principal": { "Service": "ec2.amazonaws.com" }, "Action": "sts:AssumeRole" });
    sandbox
        .write("admin.json", admin())
        .write("trust.json", policy([trust]))
        .write("scp.json", policy([deny("ec2:CreateVpc", "*")]));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let organizations = |line: &str| moto.aws(&sandbox, &format!("organizations {line}"));
    let manager = text(
        &organizations("create-organization --feature-set ALL")["Organization"]["MasterAccountId"],
    );
    let root = text(&organizations("list-roots")["Roots"][0]["Id"]);
    let [guarded, open] = ["guarded", "open"].map(|name| {
        text(
            &organizations(&format!(
                "create-organizational-unit --parent-id {root} --name {name}"
            ))["OrganizationalUnit"]["Id"],
        )
    });
    let scp = organizations(
        "create-policy --name no-networks --description - --type SERVICE_CONTROL_POLICY --content file://scp.json",
    );
    organizations(&format!(
        "attach-policy --target-id {guarded} --policy-id {}",
        text(&scp["Policy"]["PolicySummary"]["Id"])
    ));
    let [blocked, ready, bare, closed] =
        [("a", &guarded), ("b", &open), ("c", &open), ("d", &open)].map(|(name, unit)| {
            let created = organizations(&format!("create-account --account-name {name} --email {name}@example.com"));
            let id = text(&created["CreateAccountStatus"]["AccountId"]);
            organizations(&format!(
                "move-account --account-id {id} --source-parent-id {root} --destination-parent-id {unit}"
            ));
            id
        });
    organizations(&format!("close-account --account-id {closed}"));
    for id in [&blocked, &ready, &manager] {
        let entered = moto.aws(
            &sandbox,
            &format!(
                "sts assume-role --role-arn arn:aws:iam::{id}:role/audit --role-session-name set-up"
            ),
        );
        let inside = moto.sandbox().env(
            "AWS_ACCESS_KEY_ID",
            &text(&entered["Credentials"]["AccessKeyId"]),
        );
        let [trust, admin] = ["trust.json", "admin.json"]
            .map(|name| format!("file://{}", sandbox.path(name).display()));
        moto.aws(
            &inside,
            &format!("iam create-role --role-name audit --assume-role-policy-document {trust}"),
        );
        moto.aws(
            &inside,
            &format!(
                "iam put-role-policy --role-name audit --policy-name all --policy-document {admin}"
            ),
        );
    }

    let run = sandbox
        .report("can ec2:CreateVpc --accounts all --assume-role audit")
        .exits(1);
    // moto lets anyone assume a role that does not exist, so its absence shows only once it is looked up.
    assert_eq!(
        run.gaps(),
        [
            "caller - denied identity-missing",
            "caller ec2:CreateVpc denied scp"
        ]
    );
    assert_eq!(
        run.json()["accounts"],
        json!({ &blocked: "denied", &ready: "allowed", &bare: "denied", &manager: "allowed" })
    );
    assert_eq!(run.json()["skipped_accounts"], json!([closed]));
    sandbox
        .run(&format!(
            "can ec2:CreateVpc --accounts {guarded} --assume-role audit"
        ))
        .exits(1)
        .says("in 1 account")
        .says("no-networks");
}
