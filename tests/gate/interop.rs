//! What iamready writes, judged by the programs that read it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{HOSTILE, mixed};
use crate::azure::support::{CONNECTOR, SUBSCRIPTION};
use crate::support::account::items;
use crate::support::shared::{document, files};
use crate::support::{Sandbox, repository, yaml_examples};

const VALIDATE: &str = "import json, sys, jsonschema; jsonschema.validate(*(json.load(open(p)) for p in sys.argv[1:]), format_checker=jsonschema.FormatChecker())";

fn validate(sandbox: &Sandbox, file: &str, schema: &Path) -> i32 {
    sandbox
        .tool("python", &["-c", VALIDATE, file, schema.to_str().unwrap()])
        .code
}

#[test]
#[ignore = "needs jsonschema"]
fn sarif_fits_its_schema_and_junit_is_xml() {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--locked", "--format-version=1"])
        .current_dir(repository(""))
        .output();
    let metadata: Value = serde_json::from_slice(&metadata.unwrap().stdout).unwrap();
    let package = items(&metadata["packages"])
        .iter()
        .find(|package| package["name"] == "serde-sarif")
        .unwrap();
    let schema =
        Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src/schema.json");
    let sandbox = mixed(HOSTILE);
    sandbox
        .run("check --output json=old.json --output sarif=first --output junit=junit")
        .exits(1);
    sandbox
        .run("check --baseline old.json --output sarif=second")
        .exits(0);
    assert_eq!(
        ["first", "second", "old.json"].map(|file| validate(&sandbox, file, &schema)),
        [0, 0, 1]
    );
    sandbox
        .tool(
            "python",
            &[
                "-c",
                "import xml.etree.ElementTree as t; print(t.parse('junit').getroot().attrib)",
            ],
        )
        .says("'failures': '2'");
}

#[test]
#[ignore = "needs jsonschema"]
fn our_own_files_fit_our_schemas() {
    let sandbox = Sandbox::new();
    let script = "import json, sys, yaml, jsonschema
check = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
for path in sys.argv[2:]: check.validate(json.loads(json.dumps(yaml.safe_load(open(path)), default=str)))";
    for (schema, paths) in [
        ("workload", files(&repository("policies"))),
        (
            "project",
            vec![repository("fixtures/formats/project-v1.yaml")],
        ),
    ] {
        let schema = repository(&format!("docs/schemas/{schema}.json"));
        let paths = [schema]
            .into_iter()
            .chain(paths)
            .map(|path| path.display().to_string())
            .collect::<Vec<_>>();
        sandbox
            .tool(
                "python",
                &[
                    vec!["-c", script],
                    paths.iter().map(String::as_str).collect(),
                ]
                .concat(),
            )
            .exits(0);
    }
}

#[test]
#[ignore = "needs cfn-lint"]
fn cloudformation_passes_cfn_lint() {
    let sandbox = mixed("its work");
    let lines = [
        "--missing",
        "tkg-aws --with stack --principal role/deployer",
        "karpenter --var cluster=otter",
    ];
    for (line, name) in lines.iter().zip(["a.json", "b.json", "c.json"]) {
        sandbox.write(
            name,
            sandbox
                .run(&format!("policy {line} --format cloudformation"))
                .exits(0)
                .stdout,
        );
    }
    sandbox
        .tool("cfn-lint", &["a.json", "b.json", "c.json"])
        .exits(0);
}

#[test]
#[ignore = "needs tofu"]
fn terraform_is_laid_out_as_tofu_would_and_reads_back_as_the_same_policy() {
    let sandbox = mixed(HOSTILE);
    let group = format!("{SUBSCRIPTION}/resourceGroups/it's$x");
    let connector = format!("aks-aci-connector --var subnet={group} --principal {CONNECTOR}");
    for (index, line) in [
        "--missing",
        "tkg-aws --with stack",
        "karpenter",
        "capz",
        &connector,
    ]
    .iter()
    .enumerate()
    {
        sandbox.write(
            &format!("out/{index}.tf"),
            sandbox
                .run(&format!("policy {line} --format terraform"))
                .exits(0)
                .stdout,
        );
    }
    sandbox
        .tool("tofu", &["fmt", "-check", "-diff", "out"])
        .exits(0);

    let name = "--var=volume-key=a${b}$${c}%{d}%%{e}\\\"é😀";
    let policy = |format| {
        sandbox
            .run_args(&["policy", "velero", name, "--format", format], "")
            .exits(0)
    };
    let hcl = policy("terraform").stdout;
    let encoded = hcl
        .split_once("policy = ")
        .unwrap()
        .1
        .strip_suffix("}\n")
        .unwrap();
    sandbox.write(
        "main.tf",
        format!("output \"policy\" {{\n  value = {encoded}}}\n"),
    );
    sandbox.tool("tofu", &["apply", "-auto-approve"]).exits(0);
    assert_eq!(
        sandbox.tool("tofu", &["output", "-raw", "policy"]).json(),
        policy("json").json()
    );
}

#[test]
#[ignore = "needs actionlint"]
fn the_action_the_recipes_and_our_workflows_pass_actionlint() {
    let sandbox = Sandbox::new();
    // actionlint finds a local action by the repository's root.
    sandbox.write(".git/HEAD", "").write(
        "action.yml",
        fs::read_to_string(repository("action.yml")).unwrap(),
    );
    let recipes: Vec<String> = ["docs/pipelines.md", "docs/accounts.md"]
        .into_iter()
        .flat_map(yaml_examples)
        .map(|recipe| recipe.replace("OWNER/iamready@v0.1.0", "./"))
        .filter(|recipe| recipe.contains("runs-on"))
        .collect();
    assert_eq!(recipes.len(), 3);
    // The action's own steps are linted as a workflow's.
    let action = document(&repository("action.yml"));
    let inputs: Value = action["inputs"]
        .as_object()
        .unwrap()
        .keys()
        .map(|name| (name.clone(), serde_json::json!({ "type": "string" })))
        .collect();
    let steps = serde_json::json!({ "on": { "workflow_call": { "inputs": inputs } }, "jobs": { "job": { "runs-on": "ubuntu-latest", "steps": action["runs"]["steps"] } } });
    let own = files(&repository(".github/workflows"))
        .into_iter()
        .map(|path| fs::read_to_string(path).unwrap());
    for (index, workflow) in recipes
        .into_iter()
        .chain(own)
        .chain([steps.to_string()])
        .enumerate()
    {
        sandbox.write(&format!(".github/workflows/{index}.yml"), workflow);
    }
    sandbox.tool("actionlint", &[]).exits(0);
    sandbox.write(
        ".github/workflows/1.yml",
        sandbox
            .read(".github/workflows/1.yml")
            .replace("sarif: ", "serif: "),
    );
    sandbox.tool("actionlint", &[]).exits(1).says("serif");
}
