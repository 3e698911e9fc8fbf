//! Account exports that other projects recorded.

use serde_json::Value;

use crate::support::Sandbox;
use crate::support::account::items;
use crate::support::shared::shared;

#[test]
#[ignore = "reads ../shared"]
fn every_principal_of_a_recorded_export_gets_an_answer() {
    let folder = shared("reference/aws-api/recorded");
    let merged = folder.join("cloudsplaining/example.json");
    Sandbox::new()
        .run(&format!(
            "can ec2:RunInstances --against {}",
            merged.display()
        ))
        .refuses(&["several accounts"]);
    for file in [
        "cloudmapper/iam-get-account-authorization-details.json",
        "cloudsplaining/example-authz-details.json",
    ] {
        let (path, sandbox) = (folder.join(file), Sandbox::new());
        let export: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let principals = [
            items(&export["UserDetailList"]),
            items(&export["RoleDetailList"]),
        ]
        .concat();
        assert!(!principals.is_empty());
        for principal in principals {
            let name = principal.get("UserName").map_or_else(
                || format!("role/{}", principal["RoleName"].as_str().unwrap()),
                |name| format!("user/{}", name.as_str().unwrap()),
            );
            let run = sandbox.run_args(
                &[
                    "can",
                    "ec2:RunInstances",
                    "--against",
                    path.to_str().unwrap(),
                    "--principal",
                    &name,
                ],
                "",
            );
            // Some of the samples were cut down by hand, and name policies or groups that they do not hold.
            assert!(
                run.code != 2 || run.stderr.contains("the export holds no"),
                "{file} {name}: {}",
                run.stderr
            );
            run.never_says("cannot read");
        }
    }
}
