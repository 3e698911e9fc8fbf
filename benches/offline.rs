//! Whole runs against files, and how they grow.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::account::{Account, admin, allow, arn, policy};
use crate::{IAMREADY, account_id, measure};

const TKG: &str = "check tkg-aws --principal deployer --region eu-west-1 --against";

pub fn run() {
    let sandbox = Sandbox::new();
    let one = measure(
        sandbox.write("account.json", Account::demo()),
        IAMREADY,
        &format!("{TKG} account.json"),
        1,
        21,
    );
    println!(
        "tkg-aws offline: {:.0} ms, {:.0} MB",
        one.seconds * 1e3,
        one.megabytes
    );

    let export = large_export().to_string();
    let large = measure(
        sandbox.write("large.json", &export),
        IAMREADY,
        &format!("{TKG} large.json"),
        1,
        5,
    );
    println!(
        "an export of {} MB: {:.2} s, {:.0} MB",
        export.len() / 1_000_000,
        large.seconds,
        large.megabytes
    );

    tenfold(
        "exports",
        100,
        1,
        &format!("{TKG} accounts"),
        |sandbox, count| {
            for id in (0..count).map(account_id) {
                sandbox.write(
                    &format!("accounts/{id}.json"),
                    Account::demo().numbered(&id),
                );
            }
        },
    );
    tenfold(
        "statements",
        1_000,
        1,
        "check tkg-aws --against policy.json",
        |sandbox, count| {
            sandbox.write(
                "policy.json",
                policy((0..count).map(|number| {
                    allow("ec2:*", &format!("arn:aws:ec2:*:*:instance/i-{number:x}"))
                })),
            );
        },
    );
    tenfold(
        "manifests",
        1_000,
        0,
        "check -f buckets.yaml --against policy.json",
        |sandbox, count| {
            let bucket = |number| {
                format!(
                    "---\napiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nmetadata: {{name: b{number}}}\nspec: {{name: b{number}}}\n"
                )
            };
            sandbox
                .write("buckets.yaml", (0..count).map(bucket).collect::<String>())
                .write("policy.json", admin());
        },
    );
    tenfold(
        "identities",
        1_000,
        0,
        "check -f accounts.yaml --against account.json",
        |sandbox, count| {
            let account = |number| {
                format!(
                    "---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {{name: external-dns, namespace: n{number}, annotations: \
                 {{eks.amazonaws.com/role-arn: '{}'}}}}\n",
                    arn(&format!("role/r{number}"))
                )
            };
            let roles = (0..count).fold(Account::new(), |account, number| {
                account.role(&format!("r{number}"), [admin()])
            });
            sandbox
                .write("accounts.yaml", (0..count).map(account).collect::<String>())
                .write("account.json", roles);
        },
    );
    tenfold(
        "role assignments",
        4_000,
        1,
        &format!(
            "check tkg-azure --principal {} --against rows.json",
            guid(0)
        ),
        |sandbox, count| {
            sandbox.write("rows.json", (0..count).map(assignment).collect::<Value>());
        },
    );
}

fn tenfold(what: &str, count: usize, code: i32, line: &str, prepare: impl Fn(&Sandbox, usize)) {
    let [few, many] = [count, count * 10].map(|count| {
        let sandbox = Sandbox::new();
        prepare(&sandbox, count);
        measure(&sandbox, IAMREADY, line, code, 3)
    });
    println!(
        "{count} {what}: {:.2} s; {}: {:.2} s, {:.0} MB; {:.1} times as long",
        few.seconds,
        count * 10,
        many.seconds,
        many.megabytes,
        many.seconds / few.seconds
    );
}

fn large_export() -> Account {
    let own = |role| {
        policy((0..8).map(|number| {
            allow(
                "s3:GetObject s3:PutObject",
                &format!("arn:aws:s3:::bucket-{role}-{number}/*"),
            )
        }))
    };
    (0..19_500).fold(Account::demo(), |account, number| {
        account.role(&format!("role-{number}"), [own(number)])
    })
}

fn guid(number: usize) -> String {
    format!("{number:08x}-0000-4000-8000-000000000001")
}

/// Reader on a resource group of its own, for one of ten principals.
fn assignment(number: usize) -> Value {
    let (kind, subscription) = (
        "Microsoft.Authorization/roleAssignments",
        format!("/subscriptions/{}", guid(99)),
    );
    let scope = format!("{subscription}/resourceGroups/group-{number}");
    json!({
        "id": format!("{scope}/providers/{kind}/{}", guid(number)), "name": guid(number), "type": kind, "scope": scope,
        "principalId": guid(number % 10), "principalType": "ServicePrincipal",
        "roleDefinitionId": format!("{subscription}/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"),
    })
}
