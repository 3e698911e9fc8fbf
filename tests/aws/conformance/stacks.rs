//! Accounts set up from the vendors' own CloudFormation stacks.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::aws::CREATE_SECRET;
use crate::support::account::{Account, arn, items};
use crate::support::fake_aws::Script;
use crate::support::shared::{document, files, shared};
use crate::support::{Run, Sandbox};

const TKG_VERSIONS: [&str; 3] = ["v0.11.6", "v0.25.4", "v0.28.3"];

/// The stack's roles, and a user `deployer` that holds each of its managed policies, as TKG's guide says.
fn deploy(stack: &Value) -> Account {
    let resources = stack["Resources"].as_object().unwrap();
    let of_type = |kind: &'static str| {
        resources
            .values()
            .filter(move |resource| resource["Type"] == kind)
            .map(|resource| &resource["Properties"])
    };
    let mut account = Account::new().user("deployer", []);
    for role in of_type("AWS::IAM::Role") {
        let name = role["RoleName"].as_str().unwrap();
        account = account.role(
            name,
            items(&role["Policies"])
                .iter()
                .map(|policy| policy["PolicyDocument"].clone()),
        );
        account = items(&role["ManagedPolicyArns"])
            .iter()
            .filter_map(Value::as_str)
            .fold(account, |account, policy| {
                account.aws_managed(policy).attach(name, policy)
            });
    }
    for policy in of_type("AWS::IAM::ManagedPolicy") {
        let name = policy["ManagedPolicyName"].as_str().unwrap();
        account = account
            .managed(name, policy["PolicyDocument"].clone())
            .attach("deployer", name);
        let holders = items(&policy["Roles"]).iter().map(|role| {
            role.as_str().unwrap_or_else(|| {
                resources[role["Ref"].as_str().unwrap()]["Properties"]["RoleName"]
                    .as_str()
                    .unwrap()
            })
        });
        account = holders.fold(account, |account, role| account.attach(role, name));
    }
    account
}

/// The check's gaps, which must be the same live and offline.
fn both_ways(account: &Account, args: &str) -> Run {
    let aws = Script::new(account.clone()).start();
    let live = aws.sandbox().report(&format!("check {args}"));
    let offline = Sandbox::new()
        .write("account.json", account)
        .report(&format!("check {args} --against account.json"));
    assert_eq!(
        (live.code, live.gaps()),
        (offline.code, offline.gaps()),
        "{args}"
    );
    assert!(
        aws.simulations().len() <= 48 || !args.starts_with("tkg-aws"),
        "{} calls",
        aws.simulations().len()
    );
    offline
}

fn tkg_stack(folder: &Path, version: &str, variant: &str) -> Value {
    document(
        &folder
            .join(version)
            .join(format!("cloudformation-{variant}.yaml")),
    )
}

#[test]
#[ignore = "reads ../shared"]
fn tkg_passes_on_its_own_stack() {
    let folder = shared("reference/aws/upstream/tanzu-framework");
    for version in TKG_VERSIONS {
        let check = format!("tkg-aws@{version} --principal deployer");
        both_ways(&deploy(&tkg_stack(&folder, version, "default")), &check).exits(0);
        both_ways(
            &deploy(&tkg_stack(&folder, version, "default")),
            &format!("{check} --with unused-grants"),
        )
        .exits(0);
        let without_mission_control = deploy(&tkg_stack(&folder, version, "tmc-disabled"));
        both_ways(
            &without_mission_control,
            &format!("{check} --without mission-control"),
        )
        .exits(0);
        both_ways(&without_mission_control, &check).exits(1);
    }
}

/// The stack's managed policies without some actions, for the caller alone.
fn with_caller_lacking(stack: &Value, lacks: impl Fn(&str, &Value) -> bool) -> Account {
    let policies = stack["Resources"]
        .as_object()
        .unwrap()
        .values()
        .filter(|resource| resource["Type"] == "AWS::IAM::ManagedPolicy");
    let cut = policies.map(|policy| {
        let mut document = policy["Properties"]["PolicyDocument"].clone();
        let name = policy["Properties"]["ManagedPolicyName"]
            .as_str()
            .unwrap()
            .split('.')
            .next()
            .unwrap();
        let statements = document["Statement"].as_array_mut().unwrap();
        statements.iter_mut().for_each(|statement| {
            statement["Action"]
                .as_array_mut()
                .unwrap()
                .retain(|action| !lacks(name, action))
        });
        statements.retain(|statement| statement["Action"] != json!([]));
        document
    });
    deploy(stack).user("installer", cut)
}

#[test]
#[ignore = "reads ../shared"]
fn tkg_passes_with_the_policies_that_its_guide_prints() {
    let folder = shared("reference/aws");
    let facts = document(&folder.join("facts/tkg-aws.json"));
    let lag = &facts["caller_management_cluster_create"]["documented"]["in_v0.28.3_template_but_not_in_the_documented_policies"];
    let account = with_caller_lacking(
        &tkg_stack(
            &folder.join("upstream/tanzu-framework"),
            "v0.28.3",
            "default",
        ),
        |policy, action| items(&lag[policy]).contains(action),
    );
    both_ways(&account, "tkg-aws --principal installer").exits(0);
}

#[test]
#[ignore = "reads ../shared"]
fn create_secret_is_the_only_gap_even_after_the_fix_that_circulates() {
    let folder = shared("reference/aws/upstream/tanzu-framework");
    let stack = tkg_stack(&folder, "v0.28.3", "default");
    let account = with_caller_lacking(&stack, |_, action| action == "secretsmanager:CreateSecret");
    let check = format!("tkg-aws --principal {}", arn("user/installer"));
    let run = both_ways(&account, &check).exits(1);
    assert_eq!(
        (run.gaps(), &run.json()["summary"]["denied"]),
        (vec![CREATE_SECRET.to_owned()], &json!(1))
    );
    assert_eq!(
        both_ways(
            &account.attach("installer", "nodes.tkg.cloud.vmware.com"),
            &check
        )
        .gaps(),
        [CREATE_SECRET]
    );
}

#[test]
#[ignore = "reads ../shared"]
fn capa_passes_on_each_of_its_stacks() {
    let folder = shared("reference/aws/upstream/cluster-api-provider-aws");
    let mut failures = Vec::new();
    for (path, selection) in capa_stacks(&folder) {
        let run = both_ways(&deploy(&document(&path)), &selection);
        // The stack grants Fargate's service-linked role under a path that it does not have.
        let is_known = |gap: &String| {
            selection.contains("fargate") && gap.contains("iam:CreateServiceLinkedRole denied")
        };
        let gaps: Vec<_> = run
            .gaps()
            .into_iter()
            .filter(|gap| !is_known(gap))
            .collect();
        assert_eq!(
            run.code,
            i32::from(selection.contains("fargate")),
            "{}: {gaps:?}",
            path.display()
        );
        failures.extend(gaps);
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Each of CAPA's stacks, with the workload and features that it was generated for.
pub fn capa_stacks(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    files(folder)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "yaml"))
        .map(|path| {
            let version = path
                .parent()
                .unwrap()
                .file_name()
                .unwrap()
                .to_str()
                .unwrap();
            let flags = match path.file_stem().unwrap().to_str().unwrap() {
                "with_eks_enable" => "--with eks",
                "with_eks_disable" => "--without eks",
                "with_ssm_secret_backend" | "with_all_secret_backends" => "--with ssm-backend",
                "with_s3_bucket" => "--with s3-bucket",
                "with_allow_assume_role" => "--with assume-role",
                "with_eks_default_roles" => "--with managed-machine-pools,fargate",
                "customsuffix" => "--var suffix=.custom-suffix.com",
                "with_different_instance_profiles" => {
                    "--var control-plane-role=customrole --var nodes-role=customrole"
                }
                _ => "",
            };
            let selection = format!("capa@{version} {flags}");
            (path, selection)
        })
}
