//! Whole runs over several deployments of one workload.

use serde_json::{Value, json};

use crate::support::account::{Account, admin, allow, deny, policy, with};
use crate::support::fake_aws::Script;
use crate::support::{Run, Sandbox};

const CHECK: &str = "check -f clusters --against account.json --principal deployer";

fn cluster(name: &str, region: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}, region: {region}}}\n"
    )
}

/// `deployer` may do everything but create a cluster outside Ireland.
fn account() -> Account {
    let elsewhere = json!({ "StringNotEquals": { "aws:RequestedRegion": "eu-west-1" } });
    Account::new().user(
        "deployer",
        [
            admin(),
            policy([with(deny("eks:CreateCluster", "*"), "Condition", elsewhere)]),
        ],
    )
}

/// `heron` is ready, and `wren` is not.
fn two_clusters() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("account.json", account())
        .write("clusters/heron.yaml", cluster("heron", "eu-west-1"))
        .write("clusters/wren.yaml", cluster("wren", "us-east-2"));
    sandbox
}

/// The deployments whose gaps nothing excuses.
fn failing(run: &Run) -> Vec<String> {
    let fails = |finding: &Value| {
        finding["verdict"] != "allowed"
            && finding["waiver"].is_null()
            && finding["baseline"].is_null()
    };
    let name = |finding: Value| {
        finding
            .get("deployment_source")
            .unwrap_or(&finding["deployment"])
            .as_str()
            .unwrap()
            .to_owned()
    };
    run.findings().into_iter().filter(fails).map(name).collect()
}

#[test]
fn every_cluster_of_a_folder_is_checked_and_every_format_names_it() {
    let sandbox = two_clusters();
    assert_eq!(failing(&sandbox.report(CHECK).exits(1)), ["wren"]);
    for format in ["text", "sarif", "junit", "github", "markdown", "html"] {
        sandbox
            .run(&format!("{CHECK} --format {format}"))
            .exits(1)
            .says("caller of wren");
    }
}

#[test]
fn the_flag_narrows_a_run_and_an_unknown_id_is_refused_with_the_ids() {
    let sandbox = two_clusters();
    sandbox
        .run(&format!("{CHECK} --deployment heron"))
        .exits(0)
        .never_says("wren");
    sandbox
        .run(&format!("{CHECK} --deployment wren"))
        .exits(1)
        .never_says("heron");
    sandbox
        .run(&format!("{CHECK} --deployment crow"))
        .refuses(&["unknown deployment `crow`", "heron, wren"]);
}

#[test]
fn two_with_one_id_are_told_apart_by_file() {
    let sandbox = two_clusters();
    sandbox.write("clusters/heron.yaml", cluster("wren", "eu-west-1"));
    assert_eq!(failing(&sandbox.report(CHECK)), ["clusters/wren.yaml"]);
    sandbox
        .run(&format!("{CHECK} --deployment wren"))
        .exits(1)
        .says("wren (clusters/heron.yaml)");
    sandbox
        .run(&format!("{CHECK} --deployment clusters/heron.yaml"))
        .exits(0);
}

#[test]
fn policy_says_which_it_covers_and_the_suggested_command_prints_that_clusters() {
    let sandbox = two_clusters();
    sandbox
        .run("policy -f clusters")
        .exits(0)
        .says("This covers caller of heron")
        .says("Deployments not covered: wren");
    sandbox.write(
        "account.json",
        Account::new().user("deployer", [policy([allow("s3:*", "*")])]),
    );
    let fixes = sandbox.report(CHECK).json()["fixes"].clone();
    let pasted = sandbox
        .paste(fixes[1]["command"].as_str().unwrap())
        .exits(0);
    pasted.says("us-east-2").never_says("eu-west-1");
}

#[test]
fn a_waiver_and_a_project_match_on_the_deployment() {
    let sandbox = two_clusters();
    sandbox.write("clusters/crow.yaml", cluster("crow", "us-east-1"));
    let project = |keys: &str| {
        let check =
            format!("{{ files: [clusters], against: [account.json], principal: deployer{keys} }}");
        sandbox.write("iamready.yaml", format!("schema: iamready.project/v1\nchecks: [{check}]\nwaivers: [{{ deployment: wr*, reason: Moving }}]\n"))
    };
    assert_eq!(failing(&project("").report("check").exits(1)), ["crow"]);
    project(", deployments: [wren, heron]")
        .run("check")
        .exits(0);
}

#[test]
fn a_baseline_excuses_a_gap_only_in_its_own_deployment() {
    let sandbox = two_clusters();
    sandbox.write("baseline.json", sandbox.report(CHECK).stdout);
    let gated = format!("{CHECK} --baseline baseline.json");
    sandbox.run(&gated).exits(0);
    sandbox.write("clusters/crow.yaml", cluster("crow", "us-east-2"));
    assert_eq!(failing(&sandbox.report(&gated).exits(1)), ["crow"]);
}

#[test]
fn a_baseline_that_names_no_deployment_still_matches() {
    let sandbox = two_clusters();
    let alone = CHECK.replace("clusters", "clusters/wren.yaml");
    let mut old = sandbox.report(&alone).json();
    for finding in old["findings"].as_array_mut().unwrap() {
        finding
            .as_object_mut()
            .unwrap()
            .remove("deployment")
            .unwrap();
    }
    old["identities"] = json!([]);
    sandbox.write("baseline.json", old);
    for line in [&*alone, CHECK] {
        sandbox
            .run(&format!("{line} --baseline baseline.json"))
            .exits(0);
    }
}

#[test]
fn live_each_cluster_is_asked_about_in_its_own_region() {
    let aws = Script::new(account()).start();
    let sandbox = aws.sandbox();
    sandbox
        .write("clusters/heron.yaml", cluster("heron", "eu-west-1"))
        .write("clusters/wren.yaml", cluster("wren", "us-east-2"));
    sandbox
        .run("snapshot -f clusters --principal deployer --out saved.json")
        .exits(0);
    for access in ["", "--against saved.json"] {
        let run = sandbox.report(&format!("check -f clusters --principal deployer {access}"));
        assert_eq!(failing(&run), ["wren"]);
    }
}

#[test]
fn a_baseline_does_not_excuse_a_new_namesake_and_outlives_a_respelt_path_or_a_moved_line() {
    let sandbox = two_clusters();
    sandbox
        .write("baseline.json", sandbox.report(CHECK).stdout)
        .write("clusters/copy.yaml", cluster("wren", "us-east-2"));
    let gated = format!("{CHECK} --baseline baseline.json");
    let run = sandbox.report(&gated).exits(1);
    assert!(run.json().get("fixed").is_none());
    assert_eq!(failing(&run), ["clusters/copy.yaml"]);

    sandbox
        .write("baseline.json", sandbox.report(CHECK).stdout)
        .write(
            "clusters/copy.yaml",
            format!("# Moved\n{}", cluster("wren", "us-east-2")),
        );
    for folder in [
        "./clusters",
        sandbox.path("clusters").to_str().unwrap(),
        "clusters/copy.yaml",
    ] {
        sandbox
            .run(&gated.replace("-f clusters", &format!("-f {folder}")))
            .exits(0);
    }
}

#[test]
fn a_file_names_its_deployment_in_a_flag_and_from_a_project_file_anywhere() {
    let sandbox = two_clusters();
    sandbox
        .run(&format!("{CHECK} --deployment ./clusters/heron.yaml"))
        .exits(0);
    sandbox.write("iamready.yaml", "schema: iamready.project/v1\nchecks: [{ files: [clusters], against: [account.json], principal: deployer }]\nwaivers: [{ deployment: clusters/wren.yaml, reason: Moving }]\n");
    for config in [
        "./iamready.yaml",
        sandbox.path("iamready.yaml").to_str().unwrap(),
    ] {
        sandbox.run(&format!("check --config {config}")).exits(0);
    }
}

#[test]
fn a_field_rule_that_could_never_hold_is_an_error_with_its_line() {
    let rules = [
        "A/B: { features: { f: [{ if_field: ['spec.disks[0].size'] }] } }",
        "A/B: { features: { f: [{ if_field: [spec.a!=b] }] } }",
        "A/B: { switches: { f: spec.a=true } }",
        "A/B: { variables: { region: { from: .spec.region } } }",
        "NodeClass: { switches: { f: spec.a } }",
    ];
    for rule in rules {
        let workload = format!(
            "schema: iamready.workload/v1\nname: w\ncloud: aws\nfeatures: {{ f: {{}} }}\ndocuments:\n  {rule}\nidentities: {{ a: {{ needs: [{{ reason: r, when: [f], actions: [sns:ListTopics] }}] }} }}\n"
        );
        Sandbox::new()
            .write("w.yaml", workload)
            .run("policy -f w.yaml")
            .refuses(&["w.yaml:6", " is not "]);
    }
}
