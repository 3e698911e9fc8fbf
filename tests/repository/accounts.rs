//! Every service account: its ARN is well formed, its role exists, and that role trusts it.

use serde_json::json;

use super::{ISSUER, all_but, check, repository, service_account, with_pod_role};
use crate::support::account::{Account, admin, arn, policy};
use crate::support::fake_aws::{Cluster, Script};

const BUCKET: &str = "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nmetadata: {name: ledger}\nspec: {name: ledger}\n";

fn shop() -> Account {
    with_pod_role(Account::new(), "web", "shop:web", admin())
}

#[test]
fn an_account_of_no_known_workload_is_checked_for_its_role_and_trust() {
    let gaps =
        |namespace, role: &str| check(&service_account(namespace, "web", role), &shop()).gaps();
    assert_eq!(gaps("shop", &arn("role/web")), [""; 0]);
    assert_eq!(gaps("other", &arn("role/web")), ["pod - denied trust"]);
    for wrong in [
        &arn("role/gone"),
        &arn("user/web"),
        "arn:aws:iam:111122223333:role/web",
        "arn:aws:iam::11112222333:role/web",
        "web",
    ] {
        assert_eq!(
            gaps("shop", wrong),
            ["pod - denied identity-missing"],
            "{wrong}"
        );
    }
}

#[test]
fn a_placeholder_for_the_account_leaves_the_roles_name_and_one_for_the_name_is_unknown() {
    let accounts = |role: &str| {
        service_account("shop", "web", &arn("role/web")) + &service_account("other", "web", role)
    };
    let gaps = |role| check(&accounts(role), &shop()).gaps();
    assert_eq!(
        gaps("arn:aws:iam::${ACCOUNT}:role/web"),
        ["pod - denied trust"]
    );
    assert_eq!(gaps("${ROLE_ARN}"), ["pod - unknown unbound"]);
    assert_eq!(
        gaps("arn:aws:iam::ACCOUNT_ID:role/web"),
        ["pod - unknown unbound"]
    );
}

#[test]
fn a_bare_principal_or_policy_is_not_meant_for_an_account_that_lies_beside_the_workload() {
    let account = service_account("dns", "external-dns", &arn("role/dns"));
    let sandbox = repository(&[("bucket.yaml", BUCKET), ("dns.yaml", &account)]);
    let roles = with_pod_role(
        Account::new().role("s3", [admin()]),
        "dns",
        "dns:external-dns",
        all_but("route53:ListHostedZones"),
    );
    sandbox.write("account.json", roles);
    let run = sandbox.report("check -f repo --against account.json --principal s3");
    assert_eq!(
        run.gaps(),
        ["controller route53:ListHostedZones denied explicit-deny"]
    );
    let run = sandbox.report("check -f repo --against admin.json");
    assert_eq!(run.exits(3).gaps(), ["controller - unknown unbound"]);
}

#[test]
fn a_role_that_the_repository_makes_need_not_exist_yet() {
    let role = "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\nmetadata: {name: new}\nspec: {name: new}\n";
    let sandbox = repository(&[
        ("role.yaml", role),
        (
            "pod.yaml",
            &service_account("shop", "new", &arn("role/new")),
        ),
    ]);
    sandbox.write("account.json", Account::new().role("iam", [admin()]));
    sandbox
        .run("check -f repo --against account.json --principal iam")
        .exits(0)
        .says("will be created");
}

#[test]
fn an_account_that_a_kustomization_patches_in_is_checked() {
    let kustomization = format!(
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches:\n  - target: {{kind: ServiceAccount, name: cart, namespace: shop}}\n    patch: |\n      apiVersion: v1\n      kind: ServiceAccount\n      metadata:\n        name: any\n        annotations:\n          eks.amazonaws.com/role-arn: {}\n",
        arn("role/web")
    );
    assert_eq!(
        check(&kustomization, &shop()).says("shop:cart").gaps(),
        ["pod - denied trust"]
    );
}

#[test]
fn an_association_among_the_manifests_needs_a_role_that_trusts_pod_identity() {
    let association = format!(
        "apiVersion: eks.services.k8s.aws/v1alpha1\nkind: PodIdentityAssociation\nmetadata: {{name: web}}\nspec: {{clusterName: otter, namespace: shop, serviceAccount: web, roleARN: '{}'}}\n",
        arn("role/web")
    );
    let sandbox = repository(&[("association.yaml", &association)]);
    sandbox.write("account.json", shop().role("eks", [admin()]));
    let run = sandbox.report("check -f repo --against account.json --principal eks");
    assert_eq!(
        run.says("pods.eks.amazonaws.com").gaps(),
        ["pod - denied trust"]
    );
}

#[test]
fn live_a_clusters_name_checks_each_of_its_associations() {
    let trust = json!({ "Effect": "Allow", "Principal": { "Service": "pods.eks.amazonaws.com" }, "Action": ["sts:AssumeRole", "sts:TagSession"] });
    let account = shop()
        .user("deployer", [admin()])
        .role("cart", [admin()])
        .set("cart", "AssumeRolePolicyDocument", policy([trust]));
    let association = |name: &str| {
        [
            "shop".to_owned(),
            name.to_owned(),
            arn(&format!("role/{name}")),
        ]
    };
    let cluster = Cluster {
        name: "otter",
        issuer: ISSUER,
        associations: ["cart", "web", "gone"].map(association).to_vec(),
        ..Cluster::default()
    };
    let aws = Script {
        cluster: Some(cluster),
        ..Script::new(account)
    }
    .start();
    let run = aws.sandbox().report("check --var cluster=otter").exits(1);
    let line =
        |finding: &serde_json::Value| format!("{} {}", finding["deployment"], finding["cause"]);
    let mut lines: Vec<_> = run.findings().iter().map(line).collect();
    lines.sort();
    assert_eq!(
        lines,
        [
            r#""shop/cart" null"#,
            r#""shop/gone" "identity-missing""#,
            r#""shop/web" "trust""#
        ]
    );
}

#[test]
fn acks_roles_and_policies_under_against_replace_what_the_role_had() {
    let manifests = r#"
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Policy
metadata: {name: buckets}
spec:
  name: buckets
  policyDocument: '{"Statement": [{"Effect": "Allow", "NotAction": "s3:TagResource", "Resource": "*"}]}'
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata: {name: s3}
spec: {name: s3, policyRefs: [{from: {name: buckets}}]}
---
apiVersion: v1
kind: Namespace
metadata: {name: ack}
"#;
    let sandbox = repository(&[("bucket.yaml", BUCKET)]);
    sandbox.write("iam.yaml", manifests);
    sandbox.write("account.json", Account::new().role("s3", [admin()]));
    for grants in ["iam.yaml", "iam.yaml --against account.json"] {
        let run = sandbox.report(&format!("check -f repo --against {grants} --principal s3"));
        assert_eq!(run.gaps(), ["controller s3:TagResource denied no-allow"]);
    }
}
