//! What GitHub takes, and what it shows.

use super::{BUCKET, administrator};
use crate::support::account::deny;
use crate::support::{Run, Sandbox};

fn in_folder(sandbox: &Sandbox, folder: &str, line: &str) -> Run {
    sandbox.paste(&format!("cd {folder} && iamready {line}"))
}

fn places(run: &Run) -> Vec<String> {
    let results = run.json()["runs"][0]["results"].as_array().unwrap().clone();
    let mut uris: Vec<String> = results
        .iter()
        .map(|result| {
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
                .as_str()
                .unwrap()
                .to_owned()
        })
        .collect();
    uris.dedup();
    uris
}

#[test]
fn every_result_has_a_file_of_the_repository() {
    let sandbox = administrator([deny("s3:*", "*")]).env(
        "GITHUB_WORKFLOW_REF",
        "team/repo/.github/workflows/ci.yml@refs/heads/main",
    );
    sandbox
        .write("repo/.git/HEAD", "")
        .write("repo/apps/bucket.yaml", BUCKET)
        .write("repo/ci/README", "");
    let check = |what: &str| {
        in_folder(
            &sandbox,
            "repo/ci",
            &format!("check {what} --against ../../account.json --principal r"),
        )
        .exits(1)
    };
    assert_eq!(
        places(&check("-f ../apps --format sarif")),
        ["apps/bucket.yaml"]
    );
    assert_eq!(
        places(&check(&format!(
            "-f {} --format sarif",
            sandbox.path("repo/apps").display()
        ))),
        ["apps/bucket.yaml"]
    );
    assert_eq!(
        places(&check("velero --format sarif")),
        [".github/workflows/ci.yml"]
    );
    check("-f ../apps --format github").says("file=apps/bucket.yaml,");
}

#[test]
fn a_waived_gap_opens_no_alert() {
    let sandbox = administrator([deny("s3:*", "*")]);
    sandbox.write("iamready.yaml", "schema: iamready.project/v1\nchecks: [{ workloads: [velero], against: [account.json], principal: r }]\nwaivers: [{ action: 's3:*', reason: Granted by the bucket }]\n");
    assert!(
        places(
            &sandbox
                .run("check --format sarif")
                .exits(0)
                .says("Granted by the bucket")
        )
        .is_empty()
    );
}

#[test]
fn annotations_fit_and_the_summary_comes_first() {
    let sandbox = administrator([deny("s3:*", "*")]);
    for index in 0..30 {
        sandbox.write(
            &format!("m/{index}.yaml"),
            BUCKET.replace("logs", &format!("logs-{index}")),
        );
    }
    let run = sandbox
        .run("check -f m --against account.json --principal r --format github")
        .exits(1)
        .says("And 21 more")
        .says("%0AAnd more");
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines[0].starts_with("::notice title=iamready::ack-s3 is not ready"));
    assert_eq!(
        lines
            .iter()
            .filter(|line| line.starts_with("::error"))
            .count(),
        10
    );
    assert!(
        lines
            .iter()
            .all(|line| line.splitn(3, "::").last().unwrap().len() <= 4096)
    );
}
