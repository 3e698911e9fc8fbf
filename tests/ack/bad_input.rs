//! Manifests that cannot be checked say where and why, and give no secret away.

use serde_json::json;

use super::{annotated, bucket, check, object, sandbox};
use crate::support::Run;
use crate::support::account::admin;

const HEAD: &str = "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\n";

/// Checks a sound manifest, and a file with this text that is named too.
fn beside_a_bucket(text: &str, flags: &str) -> Run {
    let sandbox = sandbox(&[], &admin());
    sandbox
        .write("m/a.json", bucket("a"))
        .write("m/b.yaml", text);
    sandbox.run(&format!(
        "check -f m -f m/b.yaml --against grants.json {flags}"
    ))
}

#[test]
fn a_broken_document_among_many_names_its_file_and_line() {
    for (broken, line, cause) in [
        (
            format!("{HEAD}spec:\n  name: b\n versioning: on\n"),
            9,
            "not valid YAML",
        ),
        (
            format!("{HEAD}spec:\n- name: b\n"),
            7,
            "`spec` is not a map",
        ),
        (
            format!("{HEAD}metadata:\n  annotations: [retain]\n"),
            8,
            "`metadata.annotations` is not a map",
        ),
        (
            "apiVersion: s3.services.k8s.aws/v1alpha1\nspec: {}\n".to_owned(),
            5,
            "no `kind`",
        ),
        (
            "apiVersion: v1\nkind: List\nitems: none\n".to_owned(),
            7,
            "`items` is not a list",
        ),
        (
            "apiVersion: v1\nkind: List\nitems:\n- kind: Bucket\n".to_owned(),
            8,
            "lacks `apiVersion`",
        ),
    ] {
        let text = format!("{HEAD}spec: {{name: sound}}\n---\n{broken}");
        beside_a_bucket(&text, "").refuses(&[&format!("b.yaml:{line}:"), cause]);
    }
}

#[test]
fn annotations_that_the_controller_would_refuse_are_errors() {
    let refused = |object, phrase| check(&[object], &admin(), "").refuses(&["m.yaml:2:", phrase]);
    refused(annotated(bucket("b"), "region", "Ireland"), "region");
    refused(
        annotated(bucket("b"), "adoption-policy", "adopt-or-creat"),
        "did you mean `adopt-or-create`?",
    );
    let adopted = annotated(bucket("b"), "adoption-policy", "adopt");
    refused(
        annotated(adopted, "adoption-fields", "name: b"),
        "not a JSON object",
    );
}

#[test]
fn a_folder_with_nothing_to_check_is_an_error() {
    let sandbox = sandbox(&[], &admin());
    sandbox
        .write("none/README.md", "")
        .write("other/a.yaml", "apiVersion: apps/v1\nkind: Deployment\n");
    sandbox
        .run("check -f none --against grants.json")
        .refuses(&["nothing to check"]);
    sandbox
        .run("check -f other --against grants.json")
        .refuses(&["nothing to check"]);
}

#[test]
fn an_unrendered_template_says_to_pipe_helm_in() {
    for rest in [
        "  name: {{ .Values.name }}\n",
        "  name: \"{{ .Release.Name }}-data\"\n",
        "{{- if .Values.web }}\n",
    ] {
        beside_a_bucket(&format!("{HEAD}spec:\n{rest}"), "")
            .refuses(&["b.yaml:4:", "helm template"]);
    }
    check(
        &[object(
            "eks/AccessEntry",
            json!({ "username": "admin:{{SessionName}}" }),
        )],
        &admin(),
        "",
    )
    .exits(0);
}

#[test]
fn a_secrets_data_is_never_printed() {
    let secret = "apiVersion: v1\nkind: Secret\nstringData:\n  password: hunter2";
    for flags in ["-v", "--format json"] {
        beside_a_bucket(secret, flags)
            .exits(0)
            .never_says("hunter2");
    }
    for damage in [
        ": x",
        "\n  password: hunter2",
        "\n password: \"hunter2",
        "\n  other: *hunter2",
        "\n  other: !hunter2! x",
    ] {
        beside_a_bucket(&format!("{secret}{damage}\n"), "")
            .refuses(&["b.yaml:"])
            .never_says("hunter2");
    }
}
