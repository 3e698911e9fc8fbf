//! Several deployments of one workload.

use iamready::aws::live::SignIn;
use iamready::discover::{Deployment, Discovery, Installer};
use iamready::model::reason::Unchecked;

use super::discovery;

/// `WORKLOAD ID ORIGIN` for each deployment, with `-` for what it lacks.
fn listed(found: &Discovery) -> Vec<String> {
    let line = |deployment: &Deployment| {
        let id = deployment.id.as_ref().map(ToString::to_string);
        let origin = deployment.origin.as_ref().map(ToString::to_string);
        let [id, origin] = [id, origin].map(|part| part.unwrap_or("-".to_owned()));
        format!("{} {id} {origin}", deployment.selection.workload.name)
    };
    found.deployments.iter().map(line).collect()
}

fn eksctl(name: &str, region: &str, rest: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}, region: {region}}}\n{rest}"
    )
}

fn account(namespace: &str, name: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ServiceAccount\nmetadata: {{name: {name}, namespace: {namespace}, annotations: \
         {{eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/{namespace}'}}}}\n"
    )
}

#[test]
fn each_cluster_config_keeps_its_own_settings() {
    let own_nodes = "sidecars: {flux: {}}\nmanagedNodeGroups:\n\
        - {name: a, iam: {instanceRoleARN: 'arn:aws:iam::111122223333:role/a'}}\n\
        - {name: b, iam: {instanceRoleARN: 'arn:aws:iam::111122223333:role/b'}}\n";
    let files = [
        ("heron.yaml", &*eksctl("heron", "us-east-1", own_nodes)),
        ("wren.yaml", &*eksctl("wren", "eu-west-1", "")),
    ];
    let found = discovery(&["eks"], &files).unwrap();
    assert_eq!(
        listed(&found),
        ["eks heron heron.yaml:1", "eks wren wren.yaml:1"]
    );
    let [heron, wren] = [0, 1].map(|place| &found.deployments[place].selection);
    assert_eq!(heron.variables["region"], ["us-east-1"]);
    assert_eq!(wren.variables["region"], ["eu-west-1"]);
    assert_eq!(
        Vec::from_iter(heron.unchecked.iter().map(|(why, _)| why)),
        [&Unchecked::Section("sidecars".to_owned())]
    );
    assert!(wren.unchecked.is_empty() && wren.principals.is_empty());
    assert_eq!(
        heron.workload.identities.len(),
        wren.workload.identities.len() + 1
    );
}

#[test]
fn two_with_one_id_are_both_kept_and_a_file_given_twice_counts_once() {
    let config = eksctl("wren", "eu-west-1", "");
    let files = ["a.yaml", "b.yaml", "./a.yaml"].map(|name| (name, &*config));
    let found = discovery(&[], &files).unwrap();
    assert_eq!(listed(&found), ["eks wren a.yaml:1", "eks wren b.yaml:1"]);
}

#[test]
fn each_installer_signs_in_by_its_own_file() {
    let files = [
        (
            "a.yaml",
            "AWS_REGION: eu-west-1\nCLUSTER_NAME: a\nAWS_PROFILE: blue\n",
        ),
        ("b.yaml", "AWS_REGION: eu-west-1\n"),
    ];
    let found = discovery(&[], &files).unwrap();
    assert_eq!(listed(&found), ["tkg-aws a a.yaml:1", "tkg-aws - b.yaml:1"]);
    let blue = SignIn::Profile("blue".to_owned());
    assert!(
        matches!(&found.deployments[0].installer, Some(Installer::Aws(aws)) if aws.sign_in == blue)
    );
    assert!(found.deployments[1].installer.is_none());
}

#[test]
fn each_service_account_is_a_deployment_with_its_own_role() {
    let accounts = ["public", "private"].map(|namespace| account(namespace, "external-dns"));
    let found = discovery(&[], &[("sa.yaml", &accounts.join("---\n"))]).unwrap();
    assert_eq!(
        listed(&found),
        [
            "external-dns public/external-dns sa.yaml:1",
            "external-dns private/external-dns sa.yaml:5"
        ]
    );
    for (deployment, namespace) in found.deployments.iter().zip(["public", "private"]) {
        let role = deployment.selection.principals.values().next().unwrap();
        assert_eq!(
            role.who,
            Some(format!("arn:aws:iam::111122223333:role/{namespace}"))
        );
        let pod = &deployment.selection.pods["controller"];
        assert_eq!(pod.namespace.as_deref(), Some(namespace));
        assert!(deployment.id.as_ref().unwrap().is_named("external-dns"));
    }
    assert!(found.assumptions.is_empty());
}

#[test]
fn every_copy_of_a_controller_gets_its_objects_and_a_webhook_is_no_copy() {
    let bucket = "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nspec: {name: logs}\n";
    let documents = [
        account("a", "ack-s3-controller"),
        account("a", "ack-s3-webhook"),
        account("b", "ack-s3-controller"),
        bucket.to_owned(),
    ];
    let found = discovery(&[], &[("m.yaml", &documents.join("---\n"))]).unwrap();
    let objects = found
        .deployments
        .iter()
        .map(|it| it.selection.objects.len());
    assert_eq!(Vec::from_iter(objects), [1, 1, 0]);
    let webhook = &found.deployments[2].selection;
    assert_eq!(webhook.workload.name, "service-account");
}

#[test]
fn every_aws_auth_config_map_is_kept() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: aws-auth}\n";
    let found = discovery(&[], &[("a.yaml", map), ("b.yaml", map)]).unwrap();
    let origins = found.aws_auth.iter().map(|(origin, _)| origin.to_string());
    assert_eq!(Vec::from_iter(origins), ["a.yaml:1", "b.yaml:1"]);
}
