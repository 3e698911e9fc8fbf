//! AWS Controllers for Kubernetes: needs derived from manifests.

mod annotations;
mod bad_input;
mod conformance;
mod failures;
mod fields;
mod reading;
mod vendors;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::account::{ACCOUNT, admin};
use crate::support::{Run, Sandbox};

/// `kind` is `SERVICE/Kind`.
fn object(kind: &str, spec: Value) -> Value {
    let (service, kind) = kind.split_once('/').unwrap();
    let version = format!("{service}.services.k8s.aws/v1alpha1");
    json!({ "apiVersion": version, "kind": kind, "metadata": { "name": "it", "namespace": "apps" }, "spec": spec })
}

fn bucket(name: &str) -> Value {
    object("s3/Bucket", json!({ "name": name }))
}

fn annotated(mut object: Value, name: &str, value: &str) -> Value {
    object["metadata"]["annotations"][format!("services.k8s.aws/{name}")] = value.into();
    object
}

/// A folder with `m.yaml`, which holds one object on every second line, and `grants.json`.
fn sandbox(objects: &[Value], grants: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    let documents: Vec<String> = objects.iter().map(Value::to_string).collect();
    sandbox
        .write("m.yaml", format!("---\n{}\n", documents.join("\n---\n")))
        .write("grants.json", grants);
    sandbox
}

fn check(objects: &[Value], grants: &Value, flags: &str) -> Run {
    let place = format!("--region eu-west-1 --var account={ACCOUNT}");
    sandbox(objects, grants).report(&format!(
        "check -f m.yaml --against grants.json {place} {flags}"
    ))
}

/// What the objects need, each as "ACTION RESOURCE".
fn needs(objects: &[Value], flags: &str) -> BTreeSet<String> {
    let findings = check(objects, &admin(), flags).exits(0).findings();
    let line = |finding: &Value| {
        ["action", "resource"]
            .map(|field| finding[field].as_str().unwrap())
            .join(" ")
    };
    findings.iter().map(line).collect()
}

/// What `more` needs and `less` does not.
fn added(less: Value, more: Value) -> Vec<String> {
    needs(&[more], "")
        .difference(&needs(&[less], ""))
        .cloned()
        .collect()
}

fn workloads() -> Vec<String> {
    let list = Sandbox::new()
        .run("catalog list --format json")
        .exits(0)
        .json();
    let names = list["workloads"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["name"].as_str().unwrap().to_owned());
    names.filter(|name| name.starts_with("ack-")).collect()
}
