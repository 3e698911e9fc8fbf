//! EKS, with one cluster.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Call, Fault, Script};

#[derive(Default)]
pub struct Cluster {
    pub name: &'static str,
    pub issuer: &'static str,
    pub authentication_mode: &'static str,
    /// Namespace, service account and role.
    pub associations: Vec<[String; 3]>,
    /// What describing each association gives besides its role.
    pub association_fields: serde_json::Value,
    pub access_entries: Vec<String>,
}

/// The operation and parameters that a path stands for.
pub fn call(path: &str) -> (String, BTreeMap<String, String>) {
    let parts: Vec<&str> = path.split('/').skip(2).collect();
    let (action, id) = match parts[1..] {
        [] => ("DescribeCluster", ""),
        ["access-entries"] => ("ListAccessEntries", ""),
        ["pod-identity-associations"] => ("ListPodIdentityAssociations", ""),
        ["pod-identity-associations", id] => ("DescribePodIdentityAssociation", id),
        _ => panic!("unexpected path {path}"),
    };
    (
        action.to_owned(),
        [("Cluster", parts[0]), ("Id", id)]
            .map(|(key, value)| (key.to_owned(), value.to_owned()))
            .into(),
    )
}

pub fn answer(script: &Script, call: &Call) -> Result<String, Fault> {
    let cluster = script
        .cluster
        .as_ref()
        .filter(|cluster| cluster.name == call.params["Cluster"]);
    let cluster = cluster.ok_or_else(|| {
        Fault(
            404,
            "ResourceNotFoundException",
            "No cluster found.".to_owned(),
        )
    })?;
    let body = match call.action.as_str() {
        "DescribeCluster" => json!({ "cluster": {
            "identity": { "oidc": { "issuer": format!("https://{}", cluster.issuer) } },
            "accessConfig": { "authenticationMode": cluster.authentication_mode },
        } }),
        "ListAccessEntries" => json!({ "accessEntries": cluster.access_entries }),
        "ListPodIdentityAssociations" => {
            let summaries = cluster.associations.iter().enumerate().map(|(id, [namespace, name, _])| {
                json!({ "associationId": id.to_string(), "namespace": namespace, "serviceAccount": name })
            });
            json!({ "associations": summaries.collect::<Vec<_>>() })
        }
        _ => {
            let role = &*cluster.associations[call.params["Id"].parse::<usize>().unwrap()][2];
            json!({ "association": crate::support::account::with(cluster.association_fields.clone(), "roleArn", role) })
        }
    };
    Ok(body.to_string())
}
