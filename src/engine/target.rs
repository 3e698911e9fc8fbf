//! One thing to check: a deployment of a workload, a question, or who gets into a cluster.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::cluster_access::ClusterAccess;
use super::question::CanQuestion;
use crate::azure::Scope;
use crate::catalog::{AWS_VARIABLES, Identity, Selection, TRUST_VARIABLES, Variables};
use crate::discover::{Deployment, Installer};
use crate::model::{Cloud, ConfigAssumption, DeploymentId, DeploymentName, Need, Origin, Result};

/// What a run checks, with the features and variables that apply to it.
#[derive(Clone)]
pub struct Target {
    pub(super) kind: TargetKind,
    /// Its cluster's or object's name, where the files give one.
    pub(super) id: Option<DeploymentId>,
    /// What tells it from the run's others. [`super::named`] fills it in.
    pub(super) name: Option<DeploymentName>,
    pub(super) origin: Option<Origin>,
    pub(super) installer: Option<Installer>,
    pub(super) aks_cluster: Option<Scope>,
    pub(super) assumptions: BTreeSet<ConfigAssumption>,
}

#[derive(Clone)]
pub(super) enum TargetKind {
    Deployment(Arc<Selection>),
    Question {
        cloud: Cloud,
        needs: Arc<[Need]>,
        variables: Variables,
    },
    ClusterAccess {
        access: Arc<ClusterAccess>,
        variables: Variables,
    },
}

/// An identity as its target lists it.
pub(super) struct Listed<'a> {
    pub name: &'a str,
    pub about: &'a str,
    /// False where a feature leaves it out.
    pub takes_part: bool,
}

impl Target {
    fn new(kind: TargetKind) -> Self {
        Self {
            kind,
            id: None,
            name: None,
            origin: None,
            installer: None,
            aks_cluster: None,
            assumptions: BTreeSet::new(),
        }
    }

    pub fn of_deployment(deployment: Deployment) -> Self {
        Self {
            id: deployment.id,
            origin: deployment.origin,
            installer: deployment.installer,
            assumptions: deployment.assumptions,
            ..Self::new(TargetKind::Deployment(Arc::new(deployment.selection)))
        }
    }

    pub fn of_question(question: &CanQuestion) -> Result<Self> {
        Ok(Self::new(TargetKind::Question {
            cloud: question.cloud(),
            needs: question.needs()?.into(),
            variables: Variables::new(),
        }))
    }

    pub fn of_cluster_access(access: ClusterAccess) -> Self {
        Self {
            origin: Some(access.origin.clone()),
            ..Self::new(TargetKind::ClusterAccess {
                access: Arc::new(access),
                variables: Variables::new(),
            })
        }
    }

    /// What flags and reports give as its workload.
    pub fn workload_name(&self) -> &str {
        match &self.kind {
            TargetKind::Deployment(selection) => &selection.workload.name,
            TargetKind::Question { .. } => "can",
            TargetKind::ClusterAccess { .. } => ClusterAccess::NAME,
        }
    }

    pub fn cloud(&self) -> Cloud {
        match &self.kind {
            TargetKind::Deployment(selection) => selection.workload.cloud,
            TargetKind::Question { cloud, .. } => *cloud,
            TargetKind::ClusterAccess { .. } => Cloud::Aws,
        }
    }

    /// Whether a person who writes `text` means this deployment.
    pub fn answers_to(&self, text: &str) -> bool {
        self.name.as_ref().is_some_and(|name| name.answers_to(text))
    }

    pub fn is_question(&self) -> bool {
        matches!(self.kind, TargetKind::Question { .. })
    }

    /// Whether it is a service account of no known workload.
    pub fn is_service_account(&self) -> bool {
        let mut identities = self
            .selection()
            .into_iter()
            .flat_map(|it| &it.workload.identities);
        identities.any(Identity::is_only_assumed)
    }

    /// Whether it is the applying of a plan or a template.
    pub fn is_of_a_tool(&self) -> bool {
        self.selection()
            .is_some_and(|it| it.workload.tool().is_some())
    }

    pub fn is_cluster_access(&self) -> bool {
        matches!(self.kind, TargetKind::ClusterAccess { .. })
    }

    /// Every identity that a flag may name.
    pub fn identity_names(&self) -> impl Iterator<Item = &str> {
        self.identities().into_iter().map(|identity| identity.name)
    }

    /// Every feature that a flag may name.
    pub fn feature_names(&self) -> impl Iterator<Item = &str> {
        self.selection()
            .into_iter()
            .flat_map(|selection| selection.workload.feature_names())
    }

    /// Every variable that a flag may name.
    pub fn variable_names(&self) -> Vec<&str> {
        match &self.kind {
            TargetKind::Deployment(selection) => selection.workload.variable_names().collect(),
            TargetKind::Question {
                cloud: Cloud::Aws, ..
            } => [&AWS_VARIABLES[..], &TRUST_VARIABLES].concat(),
            TargetKind::Question {
                cloud: Cloud::Azure,
                ..
            } => Vec::new(),
            TargetKind::ClusterAccess { .. } => [
                &[
                    ClusterAccess::MODE_VARIABLE,
                    ClusterAccess::CLUSTER_VARIABLE,
                ][..],
                &AWS_VARIABLES,
            ]
            .concat(),
        }
    }

    /// Lays the user's own settings over those that the files gave.
    pub fn set(&mut self, features: &BTreeMap<String, bool>, given: Variables) {
        match &mut self.kind {
            TargetKind::Deployment(selection) => {
                let selection = Arc::make_mut(selection);
                selection.features.extend(features.clone());
                selection.variables.extend(given);
            }
            TargetKind::Question { variables, .. }
            | TargetKind::ClusterAccess { variables, .. } => variables.extend(given),
        }
    }

    /// The document that describes it.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Its workload's settings; `None` unless it is a deployment.
    pub fn selection_mut(&mut self) -> Option<&mut Selection> {
        match &mut self.kind {
            TargetKind::Deployment(selection) => Some(Arc::make_mut(selection)),
            TargetKind::Question { .. } | TargetKind::ClusterAccess { .. } => None,
        }
    }

    pub(super) fn selection(&self) -> Option<&Selection> {
        match &self.kind {
            TargetKind::Deployment(selection) => Some(selection),
            TargetKind::Question { .. } | TargetKind::ClusterAccess { .. } => None,
        }
    }

    /// The same deployment, with what was discovered about it.
    pub(super) fn with_selection(&self, selection: Selection) -> Self {
        Self {
            kind: TargetKind::Deployment(Arc::new(selection)),
            ..self.clone()
        }
    }

    /// The values that flags and files give a variable.
    pub(super) fn values(&self, name: &str) -> Option<&[String]> {
        let variables = match &self.kind {
            TargetKind::Deployment(selection) => &selection.variables,
            TargetKind::Question { variables, .. }
            | TargetKind::ClusterAccess { variables, .. } => variables,
        };
        variables.get(name).map(Vec::as_slice)
    }

    /// The first of [`Self::values`].
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.values(name)?.first().map(String::as_str)
    }

    /// In their workload's order.
    pub(super) fn identities(&self) -> Vec<Listed<'_>> {
        let always = |name, about| Listed {
            name,
            about,
            takes_part: true,
        };
        match &self.kind {
            TargetKind::Deployment(selection) => {
                let taking_part: HashSet<&str> = selection
                    .identities()
                    .map(|identity| identity.name.as_str())
                    .collect();
                let listed = selection.workload.identities.iter().map(|identity| Listed {
                    name: &identity.name,
                    about: &identity.about,
                    takes_part: taking_part.contains(identity.name.as_str()),
                });
                listed.collect()
            }
            TargetKind::Question { .. } => vec![always("caller", "Whoever is asked about")],
            TargetKind::ClusterAccess { .. } => vec![
                always(ClusterAccess::PRINCIPAL, "Reach the cluster's API"),
                always(ClusterAccess::MAPPINGS, "Let a principal into the cluster"),
            ],
        }
    }
}
