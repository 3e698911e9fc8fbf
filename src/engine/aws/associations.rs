//! A subject for each Pod Identity association that no other subject stands for.

use std::collections::HashSet;
use std::sync::Arc;

use super::access::AwsBound;
use super::trust;
use crate::aws::account::Account;
use crate::catalog::PodAccount;
use crate::engine::roster::Roster;
use crate::engine::subject::Subject;
use crate::model::{DeploymentId, DeploymentName, Unread};

/// `of_all` stands for every association of its cluster. An error says why those are not known.
pub fn uncovered(
    of_all: &Subject,
    others: &[AwsBound],
    roster: &Roster,
    account: &Account,
) -> Result<Vec<Subject>, Unread> {
    let Some((selection, identity)) = of_all.in_workload() else {
        return Ok(Vec::new());
    };
    let cluster = trust::cluster_name(of_all).and_then(|name| account.clusters.get(name));
    let unread = cluster.and_then(|it| it.unread().or_else(|| it.present()?.associations.unread()));
    if let Some(why) = unread {
        return Err(why.clone());
    }
    let mut covered: HashSet<_> = others
        .iter()
        .filter_map(|bound| trust::association(&bound.subject, bound.principal(), account))
        .map(|association| (&association.namespace, &association.service_account))
        .collect();
    let mut subjects = Vec::new();
    for association in trust::associations(of_all, account) {
        let (namespace, name) = (&association.namespace, &association.service_account);
        if !covered.insert((namespace, name)) {
            continue;
        }
        let mut selection = selection.clone();
        let pod = PodAccount {
            name: Some(name.clone()),
            namespace: Some(namespace.clone()),
            audience: None,
            is_by_association: true,
            is_federated: false,
        };
        selection.pods.insert(identity.name.clone(), pod);
        let mut target = of_all.target.with_selection(selection);
        target.name = Some(DeploymentName {
            id: DeploymentId::namespaced(Some(namespace), name),
            source: None,
            file: None,
            is_one_of_several: true,
        });
        subjects.extend(roster.subjects_of(&Arc::new(target)));
    }
    Ok(subjects)
}
