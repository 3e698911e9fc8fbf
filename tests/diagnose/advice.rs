//! The five failures that the product starts from, the catalog's part, and `--check`.

use iamready::input::Source;
use serde_json::json;

use super::{diagnose, fixture, refusal, rows};
use crate::support::{Run, Sandbox, repository};

fn check_command(run: &Run) -> String {
    run.stdout
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with("iamready check"))
        .unwrap()
        .to_owned()
}

#[test]
fn tanzus_failed_machine_leads_to_the_callers_missing_action() {
    diagnose(&fixture("tkg-installer.log"), "")
        .exits(0)
        .says("may be hidden")
        .says("logs deployment/capa-controller-manager");
    let log = fixture("tkg-create-secret.log");
    assert_eq!(
        rows(
            &diagnose(&log, "--format json").json()["denials"],
            "action workload identity count line"
        ),
        ["secretsmanager:CreateSecret tkg-aws caller 3 2"]
    );
    let statement = &diagnose(&log, "--format policy").exits(1).json()["Statement"][0];
    assert_eq!(
        statement["Resource"],
        json!(["arn:aws:secretsmanager:*:111122223333:secret:aws.cluster.x-k8s.io/*"])
    );

    let command = check_command(&diagnose(&log, "").says("nodes policy"));
    let sandbox = Sandbox::new();
    sandbox.fixture("demo/account.json");
    let check = sandbox
        .paste(&format!("{command} --against account.json --format json"))
        .exits(1);
    assert_eq!(
        check.gaps(),
        ["caller secretsmanager:CreateSecret denied no-allow"]
    );
}

#[test]
fn the_crashing_connector_leads_to_an_assignment_for_its_own_identity() {
    diagnose(&fixture("aci-pods.txt"), "")
        .exits(0)
        .says("aci-connector-linux --previous");
    let subnet = "/subscriptions/6513270e-269e-4d37-b2a7-4de452e6b438/resourceGroups/otter-net-rg/providers/Microsoft.Network/virtualNetworks/otter-vnet/subnets/aci";
    let object = "0cb1e29c-658c-4a14-95e6-0af593bd04cf";
    let run = diagnose(&fixture("aci-connector.log"), "")
        .exits(1)
        .says("aciconnectorlinux-CLUSTER");
    let run = run.says(&format!(
        "--assignee-object-id {object} --role 'Network Contributor' --scope {subnet}\n"
    ));
    let command = check_command(&run.never_says("5a1c7e52"));
    for part in [
        "check aks-aci-connector ",
        &format!("--var subnet={subnet} "),
        &format!("--principal {object} "),
    ] {
        assert!(command.contains(part), "{command}");
    }
}

#[test]
fn a_recoverable_bucket_leads_to_the_grant_and_a_restart() {
    let found = diagnose(&fixture("ack-bucket.yaml"), "--format json")
        .exits(1)
        .json();
    assert_eq!(
        rows(&found["denials"], "action resource"),
        ["s3:TagResource arn:aws:s3:::otter-ledger"]
    );
    assert_eq!(
        rows(&found["other"], "id kind"),
        ["ack-recoverable symptom"]
    );
    diagnose(&fixture("ack-bucket.yaml"), "")
        .says("rollout restart")
        .says("backoff");
}

#[test]
fn a_throttled_operator_is_not_a_missing_permission() {
    let log = fixture("openshift-throttled.log");
    assert_eq!(
        rows(&diagnose(&log, "--format json").json()["other"], "id count"),
        ["throttling 3", "credentials-provision-failure 3"]
    );
    diagnose(&log, "")
        .exits(0)
        .says("no grant fixes it")
        .says("mint mode")
        .never_says("3f2504e0");
}

#[test]
fn an_existing_aws_auth_is_not_a_missing_permission() {
    diagnose(&fixture("terraform-aws-auth.log"), "")
        .exits(0)
        .says("not a missing permission")
        .says("assumed-role");
}

#[test]
fn every_phrase_of_the_data_files_finds_its_own_entry() {
    for file in ["symptoms.yaml", "no-grant.yaml"] {
        let rules = Source::read(&repository("data/diagnose").join(file))
            .unwrap()
            .documents()
            .unwrap()[0]
            .root
            .to_json();
        let (mut log, mut expected) = (String::new(), Vec::new());
        for rule in rules.as_array().unwrap() {
            let (phrases, near) = (
                rule["phrases"].as_array().unwrap(),
                rule["near"][0].as_str().unwrap_or_default(),
            );
            log.extend(phrases.iter().map(|phrase| {
                format!("{near} {} {}\n", phrase.as_str().unwrap(), "- ".repeat(50))
            }));
            expected.push(format!(
                "{} {}",
                rule["id"].as_str().unwrap(),
                phrases.len()
            ));
        }
        assert_eq!(
            rows(
                &diagnose(&log, "--format json").exits(0).json()["other"],
                "id count"
            ),
            expected
        );
    }
}

#[test]
fn block_public_access_is_not_a_denial_to_grant() {
    let reason = "on resource: \"arn:aws:s3:::site\" because public policies are blocked by the BlockPublicPolicy setting";
    let found = diagnose(
        &format!(
            "api error AccessDenied: {}",
            refusal("a/s", "s3:PutBucketPolicy", reason)
        ),
        "--format json",
    );
    assert_eq!(
        rows(&found.exits(0).json()["other"], "id action resource"),
        ["block-public-access s3:PutBucketPolicy arn:aws:s3:::site"]
    );
}

#[test]
fn a_default_principal_names_its_workload_and_identity() {
    let log = refusal(
        "nodes.tkg.cloud.vmware.com/i-0a1b",
        "ec2:DescribeInstances",
        "",
    ) + &"-\n".repeat(1000)
        + &refusal(
            "controllers.cluster-api-provider-aws.sigs.k8s.io/s",
            "ec2:DescribeInstances",
            "",
        );
    assert_eq!(
        rows(
            &diagnose(&log, "--format json").json()["denials"],
            "workload identity guessed"
        ),
        ["tkg-aws nodes false", "capa controllers false"]
    );
}

#[test]
fn the_printed_need_makes_the_action_known_and_checked() {
    let log = refusal(
        "otter-uploader/s",
        "glacier:UploadArchive",
        "on resource: arn:aws:glacier:eu-west-1:111122223333:vaults/v",
    );
    diagnose(&log, "").says("The catalog lacks this action");
    let found = diagnose(&log, "--format json").json();
    let need: String = found["denials"][0]["need"]
        .as_str()
        .unwrap()
        .lines()
        .map(|line| format!("      {line}\n"))
        .collect();
    let sandbox = Sandbox::new();
    let head = "schema: iamready.workload/v1\nname: uploader\ncloud: aws\nfeatures: { cold: }\nidentities:\n  app:\n    needs:\n";
    sandbox
        .write(
            "mine/uploader.yaml",
            format!("{head}{need}        when: [cold]\n"),
        )
        .write("log", &log);
    sandbox.write(
        "account.json",
        crate::support::account::Account::new().role("otter-uploader", []),
    );

    let run = sandbox
        .run("diagnose log --catalog mine --against account.json")
        .says("likely uploader")
        .never_says("lacks this action");
    let check = sandbox.paste(&format!("{} --format json", check_command(&run)));
    assert_eq!(check.gaps(), ["app glacier:UploadArchive denied no-allow"]);
}

#[test]
fn check_adds_its_report_or_says_why_it_cannot() {
    let sandbox = Sandbox::new();
    sandbox
        .fixture("demo/account.json")
        .fixture("logs/tkg-create-secret.log");
    let line = "diagnose tkg-create-secret.log --check --against";
    sandbox
        .run(&format!("{line} account.json"))
        .exits(1)
        .says("1 denial in the log")
        .says("tkg-aws is not ready");
    assert_eq!(
        rows(
            &sandbox.report(&format!("{line} account.json")).json()["checks"],
            "schema outcome"
        ),
        ["iamready.report/v1 denied"]
    );
    sandbox
        .run(&format!("{line} absent.json"))
        .exits(2)
        .says("1 denial in the log")
        .says("absent.json");
    sandbox
        .run(&format!("{line} account.json --format policy"))
        .refuses(&["policy --missing"]);
}
