//! Generated docs stay current. `IAMREADY_BLESS=1 cargo test` writes them again.

use std::fs;

use serde_json::Value;

use crate::support::account::{admin, items};
use crate::support::{Sandbox, repository, yaml_examples};

const TABLE_HEAD: &str =
    "| Workload | Cloud | What it is | Identities | Versions |\n|---|---|---|---|---|\n";

fn read(path: &str) -> String {
    fs::read_to_string(repository(path))
        .unwrap_or_default()
        .replace("\r\n", "\n")
}

#[track_caller]
fn is_current(path: &str, expected: &str) {
    if std::env::var_os("IAMREADY_BLESS").is_some_and(|bless| bless == "1") {
        fs::write(repository(path), expected).unwrap();
    }
    assert!(
        read(path) == expected,
        "{path} is out of date; run `IAMREADY_BLESS=1 cargo test catalog::docs`"
    );
}

#[test]
fn the_schema_file_is_what_the_program_prints() {
    let run = Sandbox::new().run("catalog schema").exits(0);
    assert_eq!(
        run.json()["required"],
        serde_json::json!(["schema", "name", "cloud"])
    );
    is_current("docs/schemas/workload.json", &run.stdout);
    is_current(
        "docs/schemas/project.json",
        &Sandbox::new().run("catalog schema --project").stdout,
    );
}

/// The table ends the page.
#[test]
fn the_table_lists_every_workload() {
    let list = Sandbox::new()
        .run("catalog list --format json")
        .exits(0)
        .json();
    let text = |value: &Value| value.as_str().unwrap().replace('|', r"\|");
    let row = |workload: &Value| {
        let identities: Vec<_> = items(&workload["identities"])
            .iter()
            .map(|one| text(&one["name"]))
            .collect();
        let versions: Vec<_> = items(&workload["versions"]).iter().map(text).collect();
        let [name, cloud, about] = ["name", "cloud", "about"].map(|key| text(&workload[key]));
        format!(
            "| `{name}` | {cloud} | {about} | {} | {} |\n",
            identities.join(", "),
            versions.join(", ")
        )
    };
    let page = read("docs/catalog.md");
    let (prose, _) = page.split_once(TABLE_HEAD).unwrap();
    let rows: String = items(&list["workloads"]).iter().map(row).collect();
    is_current("docs/catalog.md", &format!("{prose}{TABLE_HEAD}{rows}"));
}

#[test]
fn the_example_workload_lints_and_runs() {
    let example = &yaml_examples("docs/workloads.md")[0];
    let sandbox = Sandbox::new();
    sandbox
        .write("my.yaml", example)
        .write("admin.json", admin());
    sandbox.run("catalog lint my.yaml").exits(0);
    sandbox
        .run("check -f my.yaml --against admin.json -v")
        .exits(0)
        .says("iam:PassRole");
}

#[test]
fn the_workload_page_names_every_key_of_the_format() {
    let page = read("docs/workloads.md");
    let schema = Sandbox::new().run("catalog schema").json();
    let types = schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema]);
    let keys = types
        .filter_map(|one| one["properties"].as_object())
        .flat_map(|keys| keys.keys());
    let is_named = |key: &str| {
        [format!("`{key}`"), format!("`{key}:"), format!("{key}}}")]
            .iter()
            .any(|one| page.contains(one))
    };
    assert_eq!(
        keys.filter(|key| !is_named(key)).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );
}
