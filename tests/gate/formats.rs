//! Each format of a report or a grant, and the Action.

use serde_json::Value;

use super::{HOSTILE, TKG, mixed, project};
use crate::azure::support::{CONNECTOR, POD_SUBNET};
use crate::support::shared::document;
use crate::support::{Run, Sandbox, repository};

const FORMATS: [&str; 6] = ["text", "json", "sarif", "junit", "github", "markdown"];

#[test]
fn each_format_is_the_same_on_every_run_and_in_a_file() {
    let outputs: String = FORMATS
        .iter()
        .map(|format| format!(" --output {format}=out.{format}"))
        .collect();
    let files = mixed("its work").env("CLICOLOR_FORCE", "1");
    files.run(&format!("check{outputs}")).exits(1);
    for format in FORMATS {
        let page = mixed("its work")
            .run(&format!("check --format {format}"))
            .exits(1)
            .says("sqs:TagQueue")
            .stdout;
        assert_eq!(page, files.read(&format!("out.{format}")));
        insta::assert_snapshot!(format, page.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    }
}

#[test]
fn each_grant_format() {
    let sandbox = mixed("its work");
    for format in ["terraform", "cloudformation"] {
        insta::assert_snapshot!(
            format,
            sandbox
                .run(&format!("policy --missing --format {format}"))
                .exits(0)
                .stdout
        );
    }
    let line = format!(
        "policy aks-aci-connector --var subnet={POD_SUBNET} --principal {CONNECTOR} --format"
    );
    insta::assert_snapshot!(
        "terraform-azure",
        sandbox.run(&format!("{line} terraform")).exits(0).stdout
    );
    sandbox
        .run(&format!("{line} cloudformation"))
        .refuses(&["is for AWS"]);
}

#[test]
fn a_gap_with_no_manifest_points_at_its_check_and_keeps_its_fingerprint_when_that_moves() {
    let result = |body: &str| {
        project(body).run("check --format sarif").json()["runs"][0]["results"][0].clone()
    };
    let (before, after) = (result(TKG), result(&format!("# moved\n{TKG}")));
    let place = |result: &Value| result["locations"][0]["physicalLocation"].to_string();
    assert_eq!(
        place(&before),
        r#"{"artifactLocation":{"uri":"iamready.yaml"},"region":{"startLine":3}}"#
    );
    assert!(
        place(&before) != place(&after)
            && before["partialFingerprints"] == after["partialFingerprints"]
    );
}

#[test]
fn github_gets_the_request_appended_to_the_steps_summary() {
    let sandbox = project(TKG).env("GITHUB_STEP_SUMMARY", "summary.md");
    let request = sandbox
        .write("summary.md", "earlier\n")
        .run("check --format markdown")
        .stdout;
    sandbox
        .run("check --format github")
        .exits(1)
        .says("::error file=iamready.yaml,line=3,");
    assert_eq!(sandbox.read("summary.md"), format!("earlier\n{request}"));
}

#[test]
fn the_requests_grant_closes_the_gap_and_its_last_command_verifies_that() {
    let sandbox = project(TKG);
    let request = sandbox.run("check --format markdown").exits(1).stdout;
    let block = |language: &str| {
        request
            .rsplit(&format!("```{language}\n"))
            .next()
            .unwrap()
            .split("\n```")
            .next()
            .unwrap()
            .to_owned()
    };
    sandbox
        .write("grant.json", block("json"))
        .paste(&block("sh"))
        .exits(1);
    sandbox
        .paste(&format!(
            "{} --against account.json --against grant.json",
            block("sh")
        ))
        .exits(0);
}

#[test]
fn users_text_stays_text_in_every_format() {
    let sandbox = mixed(HOSTILE);
    let page = |format: &str| {
        sandbox
            .run(&format!("check --format {format}"))
            .exits(1)
            .never_says("\u{1b}")
            .never_says("\u{9b}")
    };
    page("text").never_says("\n::error");
    page("junit").never_says("<b>").says("&lt;b&gt;");
    assert!(
        page("json")
            .findings()
            .iter()
            .all(|finding| finding["reason"] == format!("Do {HOSTILE}"))
    );
    let sarif = page("sarif").never_says("[a](b)$(touch pwned).").json();
    let uri =
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert_eq!(
        percent_encoding::percent_decode_str(uri).decode_utf8_lossy(),
        format!("{HOSTILE}.json")
    );

    let (plain, github) = (mixed("plain"), page("github").stdout);
    assert_eq!(
        github.lines().count(),
        plain.run("check --format github").stdout.lines().count()
    );
    for line in github.lines() {
        let properties = line.split("::").nth(1).unwrap().split_once(' ').unwrap().1;
        assert!(
            properties.split(',').all(|one| ["file=", "line=", "title="]
                .iter()
                .any(|key| one.starts_with(key))),
            "{line}"
        );
    }

    // Outside fenced blocks, the two pages have the same structure.
    let skeleton = |page: &str| {
        let prose: String = page.split("```").step_by(2).collect();
        let unescaped = ["\\\\", "\\|", "\\`", "\\["]
            .iter()
            .fold(prose, |prose, escape| prose.replace(escape, ""));
        unescaped
            .chars()
            .filter(|c| "|<[\n".contains(*c))
            .collect::<String>()
    };
    assert_eq!(
        skeleton(&page("markdown").stdout),
        skeleton(&plain.run("check --format markdown").stdout)
    );
}

#[test]
fn a_printed_command_carries_a_hostile_path_whole() {
    let sandbox = mixed(HOSTILE);
    let args = [
        "check",
        "-f",
        &format!("{HOSTILE}.json"),
        "--against",
        "access.json",
        "--principal",
        "app",
        "--format",
        "json",
    ];
    let command = sandbox.run_args(&args, "").json()["fixes"][0]["command"]
        .as_str()
        .unwrap()
        .to_owned();
    sandbox.paste(&command).exits(0).says("s3:GetObject");
    assert!(!sandbox.path("pwned").exists());
}

#[test]
fn the_action_takes_its_inputs_from_the_environment_alone() {
    let action = document(&repository("action.yml"));
    let steps = action["runs"]["steps"].as_array().unwrap();
    assert!(
        steps
            .iter()
            .all(|step| !step["run"].as_str().unwrap().contains("${{"))
    );
    let (sandbox, name) = (project(TKG), "a b;$(touch pwned)`touch pwned`.sarif");
    let mut bash = sandbox.program("/bin/bash");
    bash.env(
        "PATH",
        std::path::Path::new(env!("CARGO_BIN_EXE_iamready"))
            .parent()
            .unwrap(),
    )
    .env("GITHUB_OUTPUT", "outputs");
    bash.envs(
        steps[1]["env"]
            .as_object()
            .unwrap()
            .keys()
            .map(|name| (name, "")),
    );
    bash.env("INPUT_SARIF", name).env(
        "INPUT_ARGS",
        "--context\naws:PrincipalTag/team=$(touch pwned) x\n",
    );
    Run::of(bash.args([
        "-e",
        "-o",
        "pipefail",
        "-c",
        steps[1]["run"].as_str().unwrap(),
    ]))
    .exits(1)
    .says("::error ");
    assert_eq!(sandbox.read("outputs"), "exit-code=1\n");
    assert!(sandbox.read(name).contains("2.1.0") && !sandbox.path("pwned").exists());
}

#[test]
fn the_hook_in_the_recipes_runs() {
    let page = std::fs::read_to_string(repository("docs/pipelines.md")).unwrap();
    let sandbox = Sandbox::new();
    let job = document(
        &sandbox
            .write(
                "job.yaml",
                page.rsplit("```yaml\n").next().unwrap().replace("```", ""),
            )
            .path("job.yaml"),
    );
    let args: Vec<_> = job["spec"]["template"]["spec"]["containers"][0]["args"]
        .as_array()
        .unwrap()
        .iter()
        .map(|arg| arg.as_str().unwrap())
        .collect();
    let account = crate::support::account::Account::new()
        .role("KarpenterController", [crate::support::account::admin()]);
    let aws = crate::support::fake_aws::Script::new(account).start();
    aws.sandbox().run_args(&args, "").exits(0);
}
