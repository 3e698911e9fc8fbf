//! The state of every file and document.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;

use fastrand::Rng;
use serde_json::json;

use super::{BUCKET, administrator};
use crate::support::account::{Account, admin, allow, deny, policy};
use crate::support::{Run, Sandbox};

const CHECK: &str = "check -f repo --against account.json --principal r";
const CROSSPLANE: &str = "apiVersion: sqs.aws.upbound.io/v1beta1\nkind: Queue\nspec: {}\n";

/// Each with its state.
const DOCUMENTS: [(&str, &str); 9] = [
    (BUCKET, "checked"),
    (
        "apiVersion: sqs.services.k8s.aws/v1alpha1\nkind: Queue\nspec: {queueName: jobs}\n",
        "checked",
    ),
    (CROSSPLANE, "unchecked"),
    (
        "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2\nkind: ROSACluster\nspec: {}\n",
        "unchecked",
    ),
    (
        "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nsepc: {name: typo}\n",
        "unchecked",
    ),
    (
        "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: app, annotations: {azure.workload.identity/client-id: $X}}\n",
        "checked",
    ),
    (
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n",
        "ignored",
    ),
    ("replicas: 2\nAWS_REGION: eu-west-1\n", "ignored"),
    (
        "Statement: [{Effect: Allow, Action: 'kms:Decrypt', Resource: '*'}]\n",
        "ignored",
    ),
];

/// The states of each file's documents, in their order.
fn states(run: &Run) -> BTreeMap<String, Vec<String>> {
    let of_file = |input: &serde_json::Value| {
        let documents = input["documents"].as_array().unwrap().iter();
        (
            input["file"].as_str().unwrap().to_owned(),
            documents
                .map(|document| document["state"].as_str().unwrap().to_owned())
                .collect(),
        )
    };
    run.json()["inputs"]
        .as_array()
        .unwrap()
        .iter()
        .map(of_file)
        .collect()
}

#[test]
fn every_document_has_one_state_and_one_more_never_makes_a_gap_ready() {
    let mut seen = [0; 4];
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let sandbox = administrator(rng.bool().then(|| deny("sqs:CreateQueue", "*")));
        let mut files = BTreeMap::from([("repo/first.yaml".to_owned(), vec![DOCUMENTS[0]])]);
        let mut earlier = 0;
        for _ in 0..4 {
            let name = rng
                .choice([
                    "a.yaml",
                    "b.yml",
                    ".hidden/c.yaml",
                    "deep/er/d.yaml.tmpl",
                    "first.yaml",
                ])
                .unwrap();
            files
                .entry(format!("repo/{name}"))
                .or_default()
                .push(rng.choice(DOCUMENTS).unwrap());
            let mut expected =
                BTreeMap::from([("account.json".to_owned(), vec!["grants".to_owned()])]);
            for (name, documents) in &files {
                sandbox.write(
                    name,
                    Vec::from_iter(documents.iter().map(|(text, _)| *text)).join("---\n"),
                );
                expected.insert(
                    name.clone(),
                    documents
                        .iter()
                        .map(|(_, state)| state.to_string())
                        .collect(),
                );
            }
            let run = sandbox.report(CHECK);
            assert_eq!(states(&run), expected, "seed {seed}");
            let has_unchecked = expected
                .values()
                .flatten()
                .any(|state| state == "unchecked");
            assert!(
                run.code != 0 || (earlier == 0 && !has_unchecked),
                "seed {seed}"
            );
            assert!(run.code == 1 || earlier != 1, "seed {seed}");
            earlier = run.code;
            seen[run.code as usize] += 1;
        }
    }
    assert!(seen[0] > 0 && seen[1] > 0 && seen[3] > 0, "{seen:?}");
}

#[test]
fn bystanders_are_counted_and_change_nothing() {
    let sandbox = administrator([deny("kms:*", "*")]);
    sandbox
        .write("repo/bucket.yaml", BUCKET)
        .write("repo/tsconfig.json", "{ // a comment\n \"a\": [1,], }")
        .write(
            "repo/templates/service.yaml",
            "{{- if .Values.on }}\nkind: Service\n{{- end }}",
        )
        .write("repo/policy.json", policy([allow("kms:Decrypt", "*")]))
        .write("repo/empty.yaml", "")
        .write_bytes("repo/latin.yaml", b"name: caf\xe9\n");
    symlink("nowhere", sandbox.path("repo/dangling.yaml")).unwrap();
    symlink("..", sandbox.path("repo/templates/up")).unwrap();
    sandbox
        .program("/usr/bin/mkfifo")
        .arg("repo/pipe.yaml")
        .assert()
        .success();
    sandbox
        .run(CHECK)
        .exits(0)
        .says("Ignored:  4 other, 2 not a regular file, 1 IAM policy, 1 reached twice");
    sandbox
        .run(&format!("{CHECK} -v"))
        .says("repo/policy.json:1 (IAM policy)");
}

#[test]
fn a_broken_manifest_is_unknown_when_found_and_an_error_when_named() {
    let sandbox = administrator([]);
    sandbox
        .write("repo/bucket.yaml", BUCKET)
        .write("repo/broken.yaml", format!("{BUCKET} x: ["));
    assert_eq!(
        sandbox.report(CHECK).exits(3).gaps(),
        ["unchecked - unknown unreadable"]
    );
    sandbox
        .run(&format!("{CHECK} -f repo/broken.yaml"))
        .refuses(&["repo/broken.yaml:4"]);
}

#[test]
fn what_is_unchecked_can_be_ignored_excluded_or_waived_but_not_all_of_it() {
    let sandbox = administrator([]);
    sandbox
        .write("repo/bucket.yaml", BUCKET)
        .write("repo/old/queue.yaml", CROSSPLANE);
    sandbox.run(CHECK).exits(3).says("repo/old/queue.yaml:1");
    sandbox
        .run("policy -f repo")
        .exits(0)
        .says("repo/old/queue.yaml");
    sandbox
        .run(&format!("{CHECK} --exclude old --exclude none"))
        .exits(0)
        .says("1 by --exclude")
        .says("--exclude none has no effect");
    let project = |files| {
        format!(
            "schema: iamready.project/v1\nchecks: [{{ files: [{files}], against: [account.json], principal: r }}]\nwaivers: [{{ file: repo/old/*, reason: Not ours }}]\n"
        )
    };
    sandbox
        .write("iamready.yaml", project("repo"))
        .run("check")
        .exits(0)
        .says("1 waived");
    sandbox
        .write("iamready.yaml", project("repo/old"))
        .run("check")
        .refuses(&["nothing to check"]);
    sandbox
        .write("repo/.gitignore", "old/\n")
        .run(CHECK)
        .exits(0)
        .says("1 in .gitignore");
}

#[test]
fn a_found_plan_says_that_it_takes_the_run_offline() {
    let sandbox = Sandbox::new();
    sandbox.write_bytes(
        "repo/plan.json",
        &std::fs::read(crate::support::repository(
            "fixtures/terraform/roles-plan.json",
        ))
        .unwrap(),
    );
    sandbox
        .run("check external-dns -f repo --principal deployer")
        .says("repo/plan.json is a Terraform plan, so this check is against it and not live");
}

#[test]
fn a_policy_that_names_its_role_is_that_roles_and_a_saved_scp_only_limits() {
    let sandbox = Sandbox::new();
    let saved = |document: serde_json::Value| json!({ "Policy": { "PolicySummary": { "Type": "SERVICE_CONTROL_POLICY" }, "Content": document.to_string() } });
    sandbox
        .write("iam/admin.json", json!({ "RoleName": "admin", "PolicyName": "all", "PolicyDocument": admin() }))
        .write("iam/app.json", json!({ "RoleName": "app", "PolicyName": "inline0", "PolicyDocument": policy([allow("sns:*", "*")]) }))
        .write("iam/full.json", saved(admin()));
    let can = |rest: &str| sandbox.run(&format!("can sqs:ListQueues --against iam {rest}"));
    can("--principal admin").exits(0);
    can("--principal app")
        .exits(1)
        .says("it is a policy of role/admin");
    can("").refuses(&["role/admin, role/app"]);
    sandbox.write("account.json", Account::new().role("app", [admin()]));
    can("--principal app --against account.json").exits(1);
    sandbox.write("iam/no-queues.json", saved(policy([deny("sqs:*", "*")])));
    can("--principal admin")
        .exits(1)
        .says("service control policy in iam/no-queues.json");
}

#[test]
fn a_list_of_accounts_gives_the_accounts_column_or_asks() {
    let aws = crate::support::fake_aws::Script::new(Account::tkg(admin())).start();
    let check = |list: &str| {
        aws.sandbox()
            .write("list.csv", list)
            .run("can sns:ListTopics --accounts @list.csv --assume-role audit")
    };
    check("Payer account ID,Account ID\n444455556666,111122223333\n")
        .exits(0)
        .never_says("444455556666");
    check("Payer ID,Linked ID\n444455556666,111122223333\n").refuses(&["Payer ID and Linked ID"]);
}

#[test]
fn what_is_not_a_list_in_aws_auth_maps_nobody() {
    let role = "arn:aws:iam::111122223333:role/ops";
    for (text, key) in [
        (format!("rolearn: {role}"), "mapRoles"),
        (
            format!("- {{rolearn: '{role}', groups: 'system:masters'}}"),
            "groups",
        ),
    ] {
        let map = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "aws-auth", "namespace": "kube-system" }, "data": { "mapRoles": text } });
        let run = Sandbox::new()
            .write("m.json", map)
            .report(&format!("check -f m.json --principal {role}"))
            .exits(1)
            .says(&format!("`{key}` is not a list"));
        assert!(
            run.findings()
                .iter()
                .all(|finding| finding["verdict"] == "denied")
        );
    }
}

#[test]
fn what_hides_in_text_or_in_another_language_is_unchecked_and_a_mere_mention_is_not() {
    let role = "eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/x";
    let files = [
        ("a.yaml", json!({ "apiVersion": "v1", "kind": "ConfigMap", "data": { "b": BUCKET } }).to_string(), 3),
        ("a.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec: {values: {annotations: {azure.workload.identity/client-id: $X}}}".into(), 3),
        ("a.yaml", format!("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches:\n- patch: |\n    annotations:\n      {role}\n"), 3),
        ("a.yaml", "apiVersion: example.org/v1\nkind: Database\nspec: {compositionRef: {name: rds}}".into(), 3),
        ("a.yaml", "{{- if .x }}\nkind: ClusterSecretStore\nspec:\n  provider:\n    aws: {}\n{{- end }}".into(), 3),
        ("a.jsonnet", "{apiVersion: 's3.services.k8s.aws/v1alpha1', kind: 'Bucket'}".into(), 3),
        ("terragrunt.hcl", "inputs = {}".into(), 3),
        ("a.yaml", "{{- if .x }}\nkind: ClusterRole\nrules:\n- apiGroups: [s3.services.k8s.aws]\n{{- end }}".into(), 0),
        ("values.yaml.gotmpl", "baseDomain: {{ .x }}\n{{ if .y }}\na: b\n{{ end }}".into(), 0),
        ("a.jsonnet", "{apiVersion: 'apps/v1', kind: 'Deployment'}".into(), 0),
    ];
    for (name, text, code) in files {
        let run = administrator([])
            .write("repo/bucket.yaml", BUCKET)
            .write(&format!("repo/{name}"), &text)
            .run(CHECK);
        assert_eq!(run.code, code, "{text}");
    }
}

#[test]
fn a_baseline_excuses_an_unchecked_kind_only_in_the_files_that_had_it() {
    let sandbox = administrator([]);
    sandbox
        .write("repo/bucket.yaml", BUCKET)
        .write("repo/a.yaml", CROSSPLANE);
    sandbox.write("base.json", sandbox.report(CHECK).exits(3).stdout);
    let gated = format!("{CHECK} --baseline base.json");
    sandbox.run(&gated).exits(0);
    sandbox
        .write("repo/b.yaml", CROSSPLANE)
        .run(&gated)
        .exits(3);
    let sarif = sandbox.run(&format!("{CHECK} --format sarif")).json();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert_ne!(
        results[0]["partialFingerprints"],
        results[1]["partialFingerprints"]
    );
}

#[test]
fn a_plan_speaks_only_for_the_source_whose_blocks_it_has() {
    let change = json!({ "actions": ["create"], "after": {}, "after_unknown": {} });
    let planned = |address: &str| json!({ "address": address, "type": address.split('.').next(), "change": change });
    let plan = json!({ "format_version": "1.2", "planned_values": {}, "resource_changes": [planned("aws_vpc.main"), planned("aws_organizations_policy.guard")] });
    let sandbox = administrator([]);
    sandbox
        .write("repo/bucket.yaml", BUCKET)
        .write("repo/a/plan.json", plan)
        .write("repo/a/main.tf", "resource \"aws_vpc\" \"main\" {}");
    sandbox
        .run(CHECK)
        .exits(0)
        .says("the plan's aws_organizations_policy resources");
    sandbox
        .write("repo/b/main.tf", "module \"eks\" {}")
        .run(CHECK)
        .exits(3)
        .says("repo/b/main.tf");
}

#[test]
fn a_placeholder_in_aws_auth_is_unknown() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: aws-auth}\ndata:\n  mapRoles: |\n    - rolearn: arn:aws:iam::${ACCOUNT}:role/r\n      username: r\n";
    administrator([])
        .write("repo/bucket.yaml", BUCKET)
        .write("repo/auth.yaml", map)
        .run(CHECK)
        .exits(3)
        .says("has a placeholder");
}
