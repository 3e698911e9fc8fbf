//! Microsoft's own templates and plans.

use serde_json::{Value, json};

use super::*;
use crate::support::shared::{files, shared};

fn read(path: &std::path::Path) -> Value {
    let text = std::fs::read_to_string(path).unwrap();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap()
}

#[test]
#[ignore = "reads ../shared"]
fn the_quickstarts_give_a_role_that_is_enough_with_few_needs_unresolved() {
    let (mut needs, mut open) = (0, 0);
    for path in files(&shared("reference/real/arm-quickstarts")) {
        let template = read(&path);
        let mut flags =
            "--identity deployer --var resource-group=shop --var location=westeurope".to_owned();
        for (name, declared) in template["parameters"].as_object().unwrap() {
            let value = match declared["type"].as_str().unwrap().to_lowercase().as_str() {
                _ if declared.get("defaultValue").is_some() || name == "location" => continue,
                "array" => "[]",
                "int" => "1",
                _ if name.ends_with("ObjectId") => OWNER,
                _ => "given",
            };
            flags += &format!(" --var {name}={value}");
        }
        let findings = check(&template, &[holds(OWNER, SUBSCRIPTION)], &flags).findings();
        let is_open = |it: &&Value| {
            it["verdict"] != "allowed" || it["resource"].to_string().contains("(unresolved:")
        };
        let own = findings.iter().filter(is_open).count();
        println!("{}: {own} of {} unresolved", path.display(), findings.len());
        (needs, open) = (needs + findings.len(), open + own);

        let sandbox = Sandbox::new();
        sandbox.write("main.json", &template);
        let role = sandbox
            .run(&format!("policy -f main.json {flags}"))
            .exits(0);
        assert!(
            role.json()["Actions"]
                .as_array()
                .unwrap()
                .contains(&json!("Microsoft.Resources/deployments/write"))
        );
        sandbox.write("role.json", role.stdout);
        sandbox
            .run(&format!("check -f main.json --against role.json {flags}"))
            .exits(0);
    }
    assert!(needs > 60 && open * 20 < needs, "{open} of {needs}");
}

#[test]
#[ignore = "reads ../shared"]
fn an_owner_is_never_denied_a_real_plan() {
    for path in files(&shared("reference/real/azure-plans")) {
        let run = check(&read(&path), &[holds(OWNER, "/")], "--identity deployer");
        let gaps = run.gaps();
        // Owner has no data actions.
        let is_denied =
            |gap: &&String| gap.contains(" denied ") && !gap.contains("KeyVault/vaults/");
        assert!(
            run.findings().len() > 5 && !gaps.iter().any(|it| is_denied(&it)),
            "{}: {gaps:?}",
            path.display()
        );
    }
}
