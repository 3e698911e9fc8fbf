//! `-f` on an eksctl ClusterConfig.

use super::resources;
use crate::support::account::{Account, admin, allow, arn, deny, policy};
use crate::support::{Run, Sandbox};

const HEAD: &str = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n";
const OTTER: &str = "metadata: {name: otter, region: eu-west-1}\n";
const CHECK: &str = "check -f cluster.yaml --against admin.json --var account=111122223333";

fn sandbox(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("cluster.yaml", format!("{HEAD}{body}\n"))
        .write("admin.json", admin());
    sandbox
}

fn check(sections: &str) -> Run {
    sandbox(&format!("{OTTER}{sections}"))
        .report(CHECK)
        .exits(0)
}

fn asks(sections: &str, action: &str) -> bool {
    !resources(&check(sections), action).is_empty()
}

#[test]
fn each_setting_brings_its_own_calls() {
    let settings = [
        ("managedNodeGroups: [{name: a}]", "eks:CreateNodegroup"),
        (
            "managedNodeGroups: [{name: a, ssh: {publicKeyPath: k.pub}}]",
            "ec2:ImportKeyPair",
        ),
        (
            "managedNodeGroups: [{name: a, amiFamily: Ubuntu2404}]",
            "ssm:GetParameter",
        ),
        (
            "managedNodeGroups: [{name: a, propagateASGTags: true}]",
            "autoscaling:CreateOrUpdateTags",
        ),
        (
            "managedNodeGroups: [{name: a, iam: {withAddonPolicies: {externalDNS: true}}}]",
            "iam:PutRolePolicy",
        ),
        ("nodeGroups: [{name: a}]", "iam:CreateInstanceProfile"),
        ("nodeGroups: [{name: a}]", "eks:CreateAccessEntry"),
        ("fargateProfiles: [{name: a}]", "eks:CreateFargateProfile"),
        ("iam: {withOIDC: true}", "iam:TagOpenIDConnectProvider"),
        (
            "iam: {podIdentityAssociations: [{namespace: a}]}",
            "eks:CreatePodIdentityAssociation",
        ),
        (
            "identityProviders: [{name: a}]",
            "eks:AssociateIdentityProviderConfig",
        ),
        ("privateCluster: {enabled: true}", "ec2:CreateVpcEndpoint"),
        (
            "kubernetesNetworkConfig: {ipFamily: IPv6}",
            "ec2:CreateEgressOnlyInternetGateway",
        ),
        (
            "cloudWatch: {clusterLogging: {logRetentionInDays: 7}}",
            "logs:PutRetentionPolicy",
        ),
    ];
    let plain = check("");
    for (sections, action) in settings {
        assert!(
            resources(&plain, action).is_empty(),
            "a bare cluster asks for {action}"
        );
        assert!(
            asks(sections, action),
            "`{sections}` does not ask for {action}"
        );
    }
}

#[test]
fn what_the_file_turns_off_is_not_asked_for() {
    let settings = [
        ("", "vpc: {id: vpc-1}", "ec2:CreateVpc"),
        ("", "vpc: {nat: {gateway: Disable}}", "ec2:CreateNatGateway"),
        (
            "",
            "privateCluster: {enabled: true}",
            "ec2:CreateInternetGateway",
        ),
        (
            "",
            "addonsConfig: {disableDefaultAddons: true}",
            "eks:CreateAddon",
        ),
        (
            "nodeGroups: [{name: a}]\n",
            "accessConfig: {authenticationMode: CONFIG_MAP}",
            "eks:CreateAccessEntry",
        ),
        (
            "managedNodeGroups:\n- name: a\n",
            "  launchTemplate: {id: lt-1}",
            "ec2:CreateLaunchTemplate",
        ),
        (
            "nodeGroups:\n- ssh:\n    publicKeyPath: k.pub\n",
            "    allow: false",
            "ec2:ImportKeyPair",
        ),
    ];
    for (base, setting, action) in settings {
        assert!(
            asks(base, action),
            "{action} is not asked for to begin with"
        );
        assert!(
            !asks(&format!("{base}{setting}"), action),
            "`{setting}` still asks for {action}"
        );
    }
}

#[test]
fn tags_and_passed_roles_are_checked_on_their_own_resources() {
    let profile = "arn:aws:eks:eu-west-1:111122223333:fargateprofile/otter/*/*";
    let spot = arn("role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot");
    let settings = [
        (
            "fargateProfiles: [{name: a, tags: {team: b}}]",
            "eks:TagResource",
            profile.to_owned(),
        ),
        (
            "autoModeConfig: {enabled: true, nodeRoleARN: 'arn:aws:iam::111122223333:role/auto'}",
            "iam:PassRole",
            arn("role/auto"),
        ),
        (
            "iam: {serviceAccounts: [{roleName: reader}]}",
            "iam:CreateRole",
            arn("role/reader"),
        ),
        (
            "nodeGroups: [{instancesDistribution: {onDemandPercentageAboveBaseCapacity: 50}}]",
            "iam:CreateServiceLinkedRole",
            spot,
        ),
    ];
    let plain = check("fargateProfiles: [{name: a}]\nnodeGroups: [{name: a}]");
    for (sections, action, resource) in settings {
        assert!(!resources(&plain, action).contains(&resource));
        assert!(
            resources(&check(sections), action).contains(&resource),
            "no {action} on {resource}"
        );
    }
}

#[test]
fn roles_that_eksctl_makes_are_not_missing() {
    let sandbox = Sandbox::new();
    sandbox
        .fixture("eks/new-cluster.yaml")
        .write("account.json", Account::new().user("deployer", [admin()]));
    let line = "check -f new-cluster.yaml --against account.json --principal deployer";
    sandbox.run(line).exits(0).says("will be created");
    assert_eq!(
        resources(&sandbox.report(line), "iam:CreateRole"),
        [arn("role/eksctl-otter-*")].into()
    );
}

#[test]
fn existing_roles_are_passed_by_name_and_each_is_checked() {
    let account = |batch| {
        let roles = Account::new()
            .role("platform/heron-cluster", [admin()])
            .role("heron-web", [admin()]);
        roles
            .role("heron-batch", [batch])
            .user("deployer", [admin()])
    };
    let sandbox = Sandbox::new();
    sandbox
        .fixture("eks/existing-roles.yaml")
        .write("account.json", account(admin()));
    let line = "check -f existing-roles.yaml --against account.json --principal deployer";
    let run = sandbox.report(line).exits(0);
    let passed = [
        "role/platform/heron-cluster",
        "role/heron-web",
        "role/heron-batch",
    ];
    assert_eq!(resources(&run, "iam:PassRole"), passed.map(arn).into());
    assert_eq!(
        resources(&run, "kms:CreateGrant"),
        ["arn:aws:kms:eu-west-1:111122223333:key/heron-secrets".to_owned()].into()
    );
    for action in ["iam:CreateRole", "ec2:CreateVpc", "ec2:ImportKeyPair"] {
        assert!(resources(&run, action).is_empty(), "{action}");
    }

    sandbox.write(
        "account.json",
        account(policy([allow("*", "*"), deny("ecr:BatchGetImage", "*")])),
    );
    assert_eq!(
        sandbox.report(line).exits(1).gaps(),
        ["nodes-batch ecr:BatchGetImage denied explicit-deny"]
    );
}

#[test]
fn flags_beat_the_file() {
    let run = sandbox(OTTER)
        .report(&format!("{CHECK} --without new-vpc --var cluster=lynx"))
        .exits(0);
    assert!(resources(&run, "ec2:CreateVpc").is_empty());
    assert_eq!(
        resources(&run, "eks:DeleteCluster"),
        ["arn:aws:eks:eu-west-1:111122223333:cluster/lynx".to_owned()].into()
    );
}

#[test]
fn a_section_that_is_not_understood_is_unknown_at_its_line() {
    let run = sandbox(&format!(
        "{OTTER}sidecars: {{version: 1.0.0}}\nmanagedNodeGroup: [{{name: a}}]\nvpc: {{id: vpc-1}}"
    ))
    .report(CHECK)
    .exits(3);
    let gaps = run
        .findings()
        .into_iter()
        .filter(|finding| finding["verdict"] == "unknown");
    let places: Vec<String> = gaps
        .map(|gap| {
            format!(
                "{} {}",
                gap["resource"].as_str().unwrap(),
                gap["origin"]["file"].as_str().unwrap()
            )
        })
        .collect();
    assert_eq!(
        places,
        ["sidecars cluster.yaml", "managedNodeGroup cluster.yaml"]
    );
}

#[test]
fn bad_input_names_its_line() {
    let cases = [
        (
            "metadata:\n  name: otter\n  region: Ireland".to_owned(),
            ["cluster.yaml:5", "not an AWS region"],
        ),
        (
            "metadata:\n  region: eu-west-1".to_owned(),
            ["cluster.yaml:3", "name"],
        ),
        (
            format!("{OTTER}iam:\n  serviceRoleARN: my-role"),
            ["cluster.yaml:5", "not the ARN of an IAM role"],
        ),
        (
            format!("{OTTER}iam:\n  withOIDC: maybe"),
            ["cluster.yaml:5", "true or false"],
        ),
    ];
    for (body, phrases) in cases {
        sandbox(&body).run(CHECK).refuses(&phrases);
    }
}
