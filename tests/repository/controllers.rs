//! The objects that configure a controller.

use serde_json::json;

use super::{all_but, asks, check, needs, repository, service_account, with_pod_role};
use crate::support::account::{Account, admin, allow, arn, policy};

fn store(aws: &str) -> String {
    format!(
        "---\napiVersion: external-secrets.io/v1\nkind: SecretStore\nmetadata: {{name: aws, namespace: shop}}\nspec: {{provider: {{aws: {{region: eu-west-1, {aws}}}}}}}\n"
    )
}

fn external_secret(store: &str, key: &str) -> String {
    format!(
        "---\napiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {{name: db, namespace: shop}}\nspec: {{secretStoreRef: {{name: {store}}}, data: [{{remoteRef: {{key: {key}}}}}]}}\n"
    )
}

#[test]
fn a_store_is_checked_as_its_own_account_for_the_secrets_that_use_it() {
    let grants = policy([allow(
        "secretsmanager:GetSecretValue",
        "arn:aws:secretsmanager:*:*:secret:shop/*",
    )]);
    let account = with_pod_role(Account::new(), "reader", "shop:reader", grants);
    let common = store("service: SecretsManager, auth: {jwt: {serviceAccountRef: {name: reader}}}")
        + &service_account("shop", "reader", &arn("role/reader"))
        + &external_secret("vault", "elsewhere");
    check(
        &(common.clone() + &external_secret("aws", "shop/db")),
        &account,
    )
    .exits(0);
    let run = check(&(common + &external_secret("aws", "bank/db")), &account);
    assert_eq!(
        run.gaps(),
        ["controller secretsmanager:GetSecretValue denied no-allow"]
    );
}

#[test]
fn a_parameters_name_loses_its_slash() {
    let needs = needs(&(store("service: ParameterStore") + &external_secret("aws", "/shop/db")));
    assert_eq!(
        needs,
        ["ssm:GetParameter arn:aws:ssm:eu-west-1:*:parameter/shop/db"]
    );
}

#[test]
fn a_store_with_keys_from_a_secret_is_not_taken_to_be_the_controller() {
    let account = with_pod_role(Account::new(), "operator", "ops:external-secrets", admin());
    let operator = service_account("ops", "external-secrets", &arn("role/operator"));
    check(&(store("service: SecretsManager") + &operator), &account).exits(0);
    let with_keys =
        store("service: SecretsManager, auth: {secretRef: {accessKeyIDSecretRef: {name: keys}}}");
    assert_eq!(
        check(&(with_keys + &operator), &account).gaps(),
        ["controller - unknown unbound"]
    );
}

#[test]
fn each_clusters_issuer_goes_with_the_controller_that_lies_nearest() {
    let issuer = |zone| {
        format!(
            "apiVersion: cert-manager.io/v1\nkind: ClusterIssuer\nmetadata: {{name: acme}}\nspec: {{acme: {{solvers: [{{dns01: {{route53: {{hostedZoneID: {zone}}}}}}}]}}}}\n"
        )
    };
    let controller =
        |role: &str| service_account("certs", "cert-manager", &arn(&format!("role/{role}")));
    let sandbox = repository(&[
        ("prod/issuers/acme.yaml", &issuer("ZPROD")),
        ("prod/certs/account.yaml", &controller("ZPROD")),
        ("test/issuers/acme.yaml", &issuer("ZTEST")),
        ("test/certs/account.yaml", &controller("ZTEST")),
    ]);
    let account = ["ZPROD", "ZTEST"]
        .into_iter()
        .fold(Account::new(), |account, zone| {
            let own = format!("arn:aws:route53:::hostedzone/{zone} arn:aws:route53:::change/*");
            with_pod_role(
                account,
                zone,
                "certs:cert-manager",
                policy([allow("route53:*", &own)]),
            )
        });
    sandbox.write("account.json", account);
    let run = sandbox
        .report("check -f repo --against account.json")
        .exits(0);
    assert_eq!(run.json()["identities"].as_array().unwrap().len(), 2);
}

#[test]
fn an_issuers_role_does_the_work_and_the_controller_assumes_it() {
    let issuer = format!(
        "apiVersion: cert-manager.io/v1\nkind: ClusterIssuer\nmetadata: {{name: acme}}\nspec: {{acme: {{solvers: [{{dns01: {{route53: {{role: '{}'}}}}}}]}}}}\n",
        arn("role/zones")
    );
    let trust = json!({ "Effect": "Allow", "Principal": { "AWS": arn("root") }, "Action": "sts:AssumeRole" });
    let account = with_pod_role(
        Account::new(),
        "certs",
        "certs:cert-manager",
        policy([allow("sts:AssumeRole", "*")]),
    )
    .role("zones", [all_but("route53:GetChange")])
    .set("zones", "AssumeRolePolicyDocument", policy([trust]));
    let run = check(
        &(issuer + &service_account("certs", "cert-manager", &arn("role/certs"))),
        &account,
    );
    assert_eq!(
        run.gaps(),
        ["issuer route53:GetChange denied explicit-deny"]
    );
}

#[test]
fn each_of_fluxs_controllers_has_its_own_role_and_its_own_objects() {
    let registry = "111122223333.dkr.ecr.eu-west-1.amazonaws.com";
    let text = format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {{name: app}}\nspec: {{provider: aws, url: 'oci://{registry}/app', ref: {{tag: v1}}}}\n---\napiVersion: image.toolkit.fluxcd.io/v1\nkind: ImageRepository\nmetadata: {{name: web}}\nspec: {{provider: aws, image: {registry}/web}}\n"
    ) + &service_account("flux", "source-controller", &arn("role/source"))
        + &service_account("flux", "image-reflector-controller", &arn("role/images"))
        + &service_account("flux", "kustomize-controller", &arn("role/gone"));
    let account = with_pod_role(
        Account::new(),
        "source",
        "flux:source-controller",
        all_but("ecr:ListImages"),
    );
    let account = with_pod_role(
        account,
        "images",
        "flux:image-reflector-controller",
        all_but("ecr:ListImages"),
    );
    assert_eq!(
        check(&text, &account).says("repository/web").gaps(),
        [
            "image-reflector-controller ecr:ListImages denied explicit-deny",
            "pod - denied identity-missing"
        ]
    );
}

#[test]
fn a_secret_provider_class_is_checked_as_the_pod_that_mounts_it() {
    let text = "
apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata: {name: db, namespace: shop}
spec:
  provider: aws
  parameters:
    objects: |
      - {objectName: /shop/db, objectType: ssmparameter}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec: {template: {spec: {serviceAccountName: web, volumes: [{csi: {volumeAttributes: {secretProviderClass: db}}}]}}}
"
    .to_owned()
        + &service_account("shop", "web", &arn("role/web"));
    let account = with_pod_role(
        Account::new(),
        "web",
        "shop:web",
        all_but("ssm:* secretsmanager:*"),
    );
    assert_eq!(
        check(&text, &account).says("parameter/shop/db").gaps(),
        ["pod ssm:GetParameters denied explicit-deny"]
    );
}

#[test]
fn a_backup_location_names_its_bucket_and_takes_no_snapshots() {
    let needs = needs(
        "apiVersion: velero.io/v1\nkind: BackupStorageLocation\nmetadata: {name: main}\nspec: {provider: aws, objectStorage: {bucket: backups, prefix: otter}}\n",
    );
    assert!(
        asks(&needs, "s3:PutObject arn:aws:s3:::backups/otter/*") && !asks(&needs, "ec2:"),
        "{needs:?}"
    );
}
