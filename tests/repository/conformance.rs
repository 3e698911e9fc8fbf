//! The providers' own templates and eksctl's examples, read with no flag.

use std::collections::BTreeSet;

use crate::support::Sandbox;
use crate::support::account::admin;
use crate::support::shared::{files, shared};

#[test]
#[ignore = "reads ../shared"]
fn an_administrator_is_never_denied_and_nearly_always_ready() {
    let sandbox = Sandbox::new();
    sandbox.write("aws.json", admin());
    sandbox.write(
        "azure.json",
        r#"{"Name": "all", "Actions": ["*"], "AssignableScopes": ["/"]}"#,
    );
    for (folder, grants) in [
        ("capa-templates", "aws"),
        ("eksctl-examples", "aws"),
        ("capz-templates", "azure"),
    ] {
        let all = files(&shared(&format!("reference/real/{folder}")));
        let mut ready = 0;
        for file in &all {
            let run = sandbox.run(&format!(
                "check -f {} --against {grants}.json",
                file.display()
            ));
            assert!([0, 3].contains(&run.code), "{run:?}");
            ready += usize::from(run.code == 0);
        }
        println!("{folder}: {ready} of {} are ready", all.len());
        assert!(100 * ready >= 85 * all.len(), "{folder}: {ready}");
    }
}

/// The stack has no bucket, no `sts:AssumeRole`, no role for node groups, and the wrong path for Fargate's own role.
#[test]
#[ignore = "reads ../shared"]
fn capas_default_stack_fails_just_the_templates_that_need_more() {
    let stacks = files(&shared("reference/aws/upstream/cluster-api-provider-aws"));
    let is_default = |path: &&std::path::PathBuf| {
        path.to_str().unwrap().contains("2.11") && path.ends_with("default.yaml")
    };
    let stack = stacks.iter().find(is_default).unwrap().display();
    let (sandbox, mut failing) = (Sandbox::new(), BTreeSet::new());
    for file in files(&shared("reference/real/capa-templates")) {
        let run = sandbox.report(&format!("check -f {} --against {stack}", file.display()));
        let name = file
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .replace("cluster-template-", "");
        if let Some(gap) = run
            .gaps()
            .iter()
            .find(|gap| gap.starts_with("controllers") || gap.starts_with("node-groups"))
        {
            failing.insert(format!("{name}: {gap}"));
        } else {
            assert_eq!(
                run.code,
                if name.starts_with("rosa") { 3 } else { 0 },
                "{name}"
            );
        }
    }
    assert_eq!(
        Vec::from_iter(failing),
        [
            "eks-fargate: controllers iam:CreateServiceLinkedRole denied no-allow",
            "eks-managedmachinepool-gpu: node-groups - unknown unreadable",
            "eks-managedmachinepool-vpccni: node-groups - unknown unreadable",
            "eks-managedmachinepool: node-groups - unknown unreadable",
            "flatcar-machinepool: controllers s3:CreateBucket denied no-allow",
            "flatcar: controllers s3:CreateBucket denied no-allow",
            "multitenancy-clusterclass: controllers sts:AssumeRole denied no-allow",
        ]
    );
}
