//! "Ready" means ready: every input, flag and layer has its effect, or is reported.

mod conformance;
mod flags;
mod future;
mod github;
mod inputs;
mod keys;
mod live;
mod over_export;
mod untrusted;

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::account::{Account, admin, deny, policy, with};

const BUCKET: &str = "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nspec: {name: logs}\n";

/// The role `r` is an administrator but for these statements, in `account.json`.
fn administrator(statements: impl IntoIterator<Item = Value>) -> Sandbox {
    let mut all = admin();
    all["Statement"].as_array_mut().unwrap().extend(statements);
    let sandbox = Sandbox::new();
    sandbox.write("account.json", Account::new().role("r", [all]));
    sandbox
}

/// Denies everything where a key passes a test.
fn deny_if(operator: &str, key: &str, value: impl Into<Value>) -> Value {
    with(
        deny("*", "*"),
        "Condition",
        json!({ operator: { key: value.into() } }),
    )
}

fn scp(statement: Value) -> Value {
    policy([statement])
}
