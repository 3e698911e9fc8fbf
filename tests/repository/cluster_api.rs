//! Cluster API's objects, grouped into clusters.

use super::{asks, check, needs, repository};
use crate::support::account::{Account, admin, arn};

const INFRASTRUCTURE: &str = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2";
const STACK: &str = ".cluster-api-provider-aws.sigs.k8s.io";

pub fn object(kind: &str, name: &str, spec: &str) -> String {
    format!("---\n{INFRASTRUCTURE}\nkind: {kind}\nmetadata: {{name: '{name}'}}\nspec: {spec}\n")
}

/// A cluster of machines with this AWSCluster's and this machine's spec.
pub fn cluster(name: &str, spec: &str, machine: &str) -> String {
    format!(
        "---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {{name: '{name}'}}
spec: {{infrastructureRef: {{kind: AWSCluster, name: '{name}'}}}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {{name: '{name}-md'}}
spec: {{clusterName: '{name}', template: {{spec: {{infrastructureRef: {{kind: AWSMachineTemplate, name: '{name}-md'}}}}}}}}
"
    ) + &object("AWSCluster", name, spec)
        + &object("AWSMachineTemplate", &format!("{name}-md"), &format!("{{template: {{spec: {machine}}}}}"))
}

fn stack(prefix: &str, suffix: &str) -> Account {
    let roles = ["controllers", "control-plane", "nodes"].into_iter();
    roles.fold(Account::new(), |account, role| {
        account.role(&format!("{prefix}{role}{suffix}"), [admin()])
    })
}

#[test]
fn only_the_load_balancer_that_the_cluster_has_is_asked_for() {
    let kinds = |spec| {
        let needs = needs(&cluster("wren", spec, "{}"));
        [
            "elasticloadbalancing:ConfigureHealthCheck",
            "elasticloadbalancing:CreateTargetGroup",
        ]
        .map(|action| asks(&needs, action))
    };
    assert_eq!(kinds("{}"), [true, false]);
    assert_eq!(
        kinds("{controlPlaneLoadBalancer: {loadBalancerType: nlb}}"),
        [false, true]
    );
    assert_eq!(
        kinds("{controlPlaneLoadBalancer: {loadBalancerType: disabled}}"),
        [false, false]
    );
    assert_eq!(
        kinds("{controlPlaneLoadBalancer: {loadBalancerType: '${KIND:=nlb}'}}"),
        [false, true]
    );
    assert_eq!(
        kinds("{controlPlaneLoadBalancer: {loadBalancerType: '${KIND}'}}"),
        [true, true]
    );
}

#[test]
fn ignition_takes_a_bucket_in_place_of_secrets_unless_another_machine_has_none() {
    let stores = |text: &str| {
        let needs = needs(text);
        ["secretsmanager:CreateSecret", "s3:PutObject"].map(|action| asks(&needs, action))
    };
    let flatcar = cluster("${NAME}", "{}", "{ignition: {version: '3.4'}}");
    assert_eq!(stores(&cluster("wren", "{}", "{}")), [true, false]);
    assert_eq!(stores(&flatcar), [false, true]);
    let plain = format!(
        "---\n{INFRASTRUCTURE}\nkind: AWSMachine\nmetadata: {{name: m, labels: {{cluster.x-k8s.io/cluster-name: '${{NAME}}'}}}}\nspec: {{}}\n"
    );
    assert_eq!(stores(&(flatcar + &plain)), [true, true]);
}

#[test]
fn each_cluster_has_its_own_features_and_overlays_that_disagree_are_both_checked() {
    let sandbox = repository(&[
        ("base/wren.yaml", &cluster("wren", "{}", "{}")),
        (
            "base/heron.yaml",
            &cluster("heron", "{}", "{spotMarketOptions: {}}"),
        ),
        (
            "prod/wren.yaml",
            &object("AWSCluster", "wren", "{s3Bucket: {name: boot}}"),
        ),
    ]);
    let findings = sandbox
        .report("check -f repo --against admin.json")
        .exits(0)
        .findings();
    let asking = |text: &str| {
        let own = findings
            .iter()
            .filter(|finding| finding["resource"].as_str().unwrap().contains(text));
        own.map(|finding| finding["deployment"].as_str().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(asking("spot-instances-request"), ["heron"].into());
    assert_eq!(asking("s3:::boot"), ["wren"].into());
}

#[test]
fn a_pool_without_its_cluster_is_checked_alone_and_says_so() {
    let sandbox = repository(&[("pool.yaml", &object("AWSMachinePool", "pool", "{}"))]);
    let run = sandbox
        .report("check -f repo --against admin.json")
        .exits(0);
    run.says("checked alone")
        .says("autoscaling:CreateAutoScalingGroup");
}

#[test]
fn a_class_is_patched_with_its_clusters_variables() {
    let class = |patch: &str, variables: &str| {
        format!(
            "
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {{name: quick}}
spec:
  infrastructure: {{ref: {{kind: AWSClusterTemplate, name: quick}}}}
  patches:
    - enabledIf: '{{{{ if .bucket }}}}true{{{{ end }}}}'
      definitions:
        - selector: {{kind: AWSClusterTemplate, matchResources: {{infrastructureCluster: true}}}}
          jsonPatches: [{{op: add, path: /spec/template/spec/s3Bucket, valueFrom: {patch}}}]
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {{name: wren}}
spec: {{topology: {{class: quick, variables: [{variables}]}}}}
"
        ) + &object("AWSClusterTemplate", "quick", "{template: {spec: {}}}")
    };
    let (template, given) = (
        "{template: 'name: {{ .bucket }}'}",
        "{name: bucket, value: boot}",
    );
    assert!(asks(
        &needs(&class(template, given)),
        "s3:CreateBucket arn:aws:s3:::boot"
    ));
    assert!(!asks(&needs(&class(template, "")), "s3:"));
    let too_hard = class("{template: '{{ toYaml .other }}'}", given);
    check(&too_hard, &stack("", STACK))
        .exits(3)
        .says("spec.s3Bucket");
}

#[test]
fn a_cluster_whose_class_is_elsewhere_is_unchecked_unless_it_is_tkgs() {
    let of_class = |class| {
        format!(
            "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {{name: wren}}\nspec: {{topology: {{class: {class}, variables: [{{name: network, value: {{vpc: {{existingID: vpc-1}}}}}}]}}}}\n"
        )
    };
    assert_eq!(
        check(&of_class("other"), &Account::new()).gaps(),
        ["unchecked - unknown unsupported"]
    );
    let needs = needs(&of_class("tkg-aws-default-v1.0.0"));
    assert!(asks(&needs, "ec2:RunInstances") && !asks(&needs, "ec2:CreateVpc"));
}

#[test]
fn a_role_identity_does_the_work_and_the_controllers_only_assume_it() {
    let text = cluster(
        "wren",
        "{identityRef: {kind: AWSClusterRoleIdentity, name: tenant}}",
        "{}",
    ) + &object(
        "AWSClusterRoleIdentity",
        "tenant",
        &format!("{{roleARN: '{}'}}", arn("role/tenant")),
    );
    assert_eq!(
        needs(&text),
        [format!("sts:AssumeRole {}", arn("role/tenant"))]
    );
    let account = stack("", STACK).role("tenant", [super::all_but("ec2:CreateVpc")]);
    assert_eq!(
        check(&text, &account).gaps(),
        ["cluster-role ec2:CreateVpc denied explicit-deny"]
    );
}

#[test]
fn clusterawsadms_config_and_the_machines_profiles_name_the_roles() {
    let config = |spec| {
        format!(
            "apiVersion: bootstrap.aws.infrastructure.cluster.x-k8s.io/v1beta1\nkind: AWSIAMConfiguration\nspec: {spec}\n"
        )
    };
    check(
        &config("{namePrefix: team-, nameSuffix: .example}"),
        &stack("team-", ".example"),
    )
    .exits(0);
    check(&config("{nameSuffix: ''}"), &stack("", "")).exits(0);
    check(&config("{}"), &stack("", "")).exits(1);

    let own_profile = cluster("wren", "{}", "{iamInstanceProfile: workers}");
    assert_eq!(
        check(&own_profile, &stack("", STACK)).gaps(),
        ["nodes - unknown unbound"]
    );
    check(&own_profile, &stack("", STACK).role("workers", [admin()]))
        .exits(0)
        .says("role/workers");
}

#[test]
fn azures_kinds_set_the_subscription_the_group_and_the_features() {
    let spec = "{subscriptionID: 11111111-2222-4333-8444-555555555555, resourceGroup: wren, bastionSpec: {azureBastion: {}}}";
    let sandbox = repository(&[("wren.yaml", &object("AzureCluster", "wren", spec))]);
    sandbox.write("role.json", r#"{"Name": "capz", "Actions": ["*"], "NotActions": ["*/bastionHosts/write"], "AssignableScopes": ["/"]}"#);
    let run = sandbox
        .report("check -f repo --against role.json")
        .says("555555555555/resourceGroups/wren");
    assert_eq!(
        run.gaps(),
        ["controllers Microsoft.Network/bastionHosts/write denied no-allow"]
    );
}

#[test]
fn templates_that_share_their_names_each_keep_to_their_own_file() {
    let template = |region: &str| {
        format!(
            "{{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {{name: c}}, spec: {{infrastructureRef: {{kind: AWSCluster, name: c}}}}}}\n---\n\
             {{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSCluster, metadata: {{name: c}}, spec: {{region: {region}}}}}\n"
        )
    };
    let sandbox = repository(&[
        ("a.yaml", &template("eu-west-1")),
        ("b.yaml", &template("us-east-1")),
    ]);
    let report = sandbox
        .report("check -f repo --against admin.json")
        .exits(0)
        .json();
    assert_eq!(report["identities"].as_array().unwrap().len(), 2);
}
