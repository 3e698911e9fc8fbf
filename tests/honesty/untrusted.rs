//! A project file from a pull request.

use std::os::unix::fs::symlink;

use super::{BUCKET, administrator};
use crate::azure::support as azure;
use crate::support::Sandbox;

const SECRET: &str = "hunter2-not-to-be-shown";

fn project(check: &str, rest: &str) -> String {
    format!("schema: iamready.project/v1\nchecks: [{{ {check} }}]\n{rest}")
}

/// Each key that names a file, with `PATH` for it.
const READERS: [(&str, &str); 8] = [
    ("files: [PATH], against: [account.json]", ""),
    ("workloads: [velero], against: [PATH]", ""),
    (
        "workloads: [velero], against: [account.json], boundary: PATH",
        "",
    ),
    (
        "workloads: [velero], against: [account.json], scps: [PATH]",
        "",
    ),
    (
        "workloads: [velero], against: [account.json], catalogs: [PATH]",
        "",
    ),
    (
        "workloads: [velero], accounts: ['@PATH'], assume_role: audit",
        "",
    ),
    (
        "workloads: [capz], subscriptions: ['@PATH'], azure_endpoint: 'http://127.0.0.1:9'",
        "",
    ),
    (
        "workloads: [velero], against: [account.json]",
        "baseline: PATH",
    ),
];

#[test]
fn no_error_repeats_a_line_of_a_file_that_is_not_ours() {
    let texts = [
        SECRET.to_owned(),
        format!("[default]\nkey = {SECRET}\n"),
        format!("token: {SECRET}\n"),
        format!("{{\"schema\": [\"{SECRET}\"]}}"),
        format!("\"{SECRET}\""),
        format!("{SECRET}: x\n"),
    ];
    let sandbox = administrator([]);
    for text in texts {
        for (check, rest) in READERS {
            sandbox.write("private.yaml", &text).write(
                "iamready.yaml",
                project(check, rest).replace("PATH", "private.yaml"),
            );
            sandbox
                .run("check --principal self")
                .exits(2)
                .never_says(SECRET);
        }
    }
}

#[test]
fn untrusted_it_reads_nothing_outside_the_working_directory() {
    let (sandbox, outside) = (administrator([]), Sandbox::new());
    outside.write("m.yaml", BUCKET);
    symlink(outside.path("m.yaml"), sandbox.path("link.yaml")).unwrap();
    let whole = outside.path("m.yaml").display().to_string();
    for path in ["link.yaml", "a/../../m.yaml", &whole] {
        for (check, rest) in READERS {
            let check = check.split(", azure_endpoint").next().unwrap();
            sandbox.write("iamready.yaml", project(check, rest).replace("PATH", path));
            sandbox
                .run("check --untrusted")
                .refuses(&["may not leave the working directory"]);
        }
    }
    let check = |files: &str| {
        sandbox.run(&format!(
            "check --untrusted -f {files} --against account.json --principal r"
        ))
    };
    sandbox.write("repo/m.yaml", BUCKET);
    check("repo").exits(0);
    check(&whole).exits(0);
    symlink(outside.path(""), sandbox.path("repo/out")).unwrap();
    check("repo").refuses(&["repo/out"]);
}

#[test]
fn its_endpoint_is_named_and_untrusted_it_is_refused() {
    let arm = azure::FakeArm::serve(&azure::Tenant::new().assign(
        azure::DEPLOYER,
        azure::OWNER,
        azure::SUBSCRIPTION,
    ));
    arm.sandbox.write(
        "iamready.yaml",
        project(
            &format!("workloads: [tkg-azure], azure_endpoint: '{}'", arm.uri()),
            "",
        ),
    );
    arm.sandbox
        .run("check --untrusted")
        .refuses(&["iamready.yaml:2", "azure_endpoint"]);
    assert!(arm.calls("").is_empty());
    arm.sandbox
        .run("check")
        .exits(0)
        .says(&format!("{} is Azure Resource Manager", arm.uri()));
}

#[test]
fn no_text_is_a_command_to_azure_pipelines() {
    let sandbox = administrator([crate::support::account::deny("s3:*", "*")]);
    sandbox.write("m/##vso[task.complete].yaml", BUCKET);
    for format in [
        "text", "github", "markdown", "junit", "sarif", "json", "html",
    ] {
        sandbox
            .run(&format!(
                "check -f m --against account.json --principal r --format {format}"
            ))
            .exits(1)
            .never_says("##vso[");
    }
    sandbox
        .run("check -f ##vso[x]")
        .exits(2)
        .never_says("##vso[");
}
