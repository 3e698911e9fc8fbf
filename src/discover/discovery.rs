//! Hands each document to its reader, and gathers the deployments.

use std::collections::BTreeSet;

use super::chosen::ChosenWorkloads;
use super::credentials_request::{self, Requests};
use super::deployment::Deployment;
use super::described::Describer;
use super::inventory::Inventory;
use super::resource::Resource;
use super::service_account::{self, ServiceAccount};
use super::{ack, aws_auth, eksctl, install_config, policy, tkg};
use crate::aws::eks::aws_auth::AwsAuth;
use crate::catalog::Catalog;
use crate::input::{KeyMatch, Kind};
use crate::model::{Cloud, ConfigAssumption, Error, Origin, Result};

/// What the names and files of one check add up to.
pub struct Discovery {
    /// By workload, in the order in which those were asked for.
    pub deployments: Vec<Deployment>,
    /// The aws-auth ConfigMaps, one for each cluster.
    pub aws_auth: Vec<(Origin, AwsAuth)>,
    /// Those that belong to no one deployment.
    pub assumptions: BTreeSet<ConfigAssumption>,
}

/// A [`Discovery`] that still waits to hear which clouds the run was given access to.
#[derive(Default)]
pub struct Discovered {
    chosen: ChosenWorkloads,
    requests: Requests,
    aws_auth: Vec<(Origin, AwsAuth)>,
    assumptions: BTreeSet<ConfigAssumption>,
}

/// Finds the deployments of the workloads that are `named`, and of those that the files call for.
///
/// The catalog must hold the inventory's own workloads: see [`Inventory::define_workloads`].
pub fn discover(named: &[String], inventory: &Inventory, catalog: &Catalog) -> Result<Discovered> {
    let mut found = Discovered::default();
    for reference in named {
        found.chosen.add_named(reference, catalog)?;
    }
    for name in inventory.defined_workloads() {
        found.chosen.choose(name, catalog)?;
    }

    let mut objects = ack::ObjectReader::new(inventory, catalog);
    let mut describer = Describer::new(catalog);
    let mut accounts = Vec::new();
    let mut skipped = 0;
    for resource in inventory.resources() {
        if resource.is_definition() {
            continue;
        }
        let located = |error: Error| error.at(&resource.document.origin);
        let is_described = found.describe(resource, &mut describer).map_err(located)?;
        if let Some(account) = ServiceAccount::read(resource) {
            accounts.push(account);
            continue;
        }
        if objects.read(resource, &mut found.chosen, &mut found.assumptions)? {
            continue;
        }
        if !is_described && !found.read(resource).map_err(located)? {
            skipped += 1;
        }
    }
    skipped += service_account::bind_all(&accounts, &mut found.chosen, catalog)?;
    if skipped > 0 {
        let assumption = ConfigAssumption::SkippedDocuments(skipped);
        found.assumptions.insert(assumption);
    }
    Ok(found)
}

impl Discovered {
    /// Adds the CredentialsRequests, which ship for every cloud at once.
    pub fn settle(mut self, clouds_given: &BTreeSet<Cloud>) -> Result<Discovery> {
        let clouds_beside = self.chosen.workloads().map(|it| it.cloud).collect();
        let left_out = self.requests.keep_clouds(clouds_given, &clouds_beside)?;
        self.assumptions.extend(left_out);
        for selection in self.requests.selections()? {
            self.chosen.add_written(selection)?;
        }
        Ok(Discovery {
            deployments: self.chosen.into_deployments(),
            aws_auth: self.aws_auth,
            assumptions: self.assumptions,
        })
    }

    /// Whether the document describes a deployment.
    fn describe(&mut self, resource: &Resource, describer: &mut Describer<'_>) -> Result<bool> {
        let (document, chosen) = (&resource.document, &mut self.chosen);
        match (resource.format, resource.group_and_kind()) {
            (Some(Kind::TkgConfig), _) => tkg::read(document, chosen, describer).map(|()| true),
            (Some(Kind::InstallConfig), _) => {
                install_config::read(document, chosen, describer).map(|()| true)
            }
            (Some(Kind::KubernetesObject), Some(kind)) if kind == eksctl::KIND => {
                eksctl::read(document, chosen, describer)
            }
            (Some(Kind::KubernetesObject), Some(kind)) => describer.deploy(
                &kind,
                (document.fields(KeyMatch::Exact), &document.origin),
                chosen,
                |_| Ok(()),
            ),
            _ => Ok(false),
        }
    }

    /// False for a document that is skipped.
    fn read(&mut self, resource: &Resource) -> Result<bool> {
        let document = &resource.document;
        match resource.format {
            Some(Kind::IamPolicy) => self.chosen.add_written(policy::selection(document)?)?,

            Some(Kind::KubernetesObject) if credentials_request::is_request(resource) => {
                return self.requests.add(document);
            }
            Some(Kind::KubernetesObject) if aws_auth::is_aws_auth(resource) => {
                let config_map = aws_auth::read(document)?;
                self.aws_auth.push((document.origin.clone(), config_map));
            }
            Some(Kind::KubernetesObject) => return Ok(false),
            _ if resource.is_named => return Err(of_no_use(resource)),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Why a file that the user named says nothing about what is needed.
fn of_no_use(resource: &Resource) -> Error {
    match resource.format {
        Some(Kind::Project) => Error::new("this is a project file").cure("pass it with --config"),
        Some(kind) => Error::new(format!("this is {kind}, which says what is granted"))
            .cure("pass it with --against"),
        None if crate::azure::import::is_azure(&resource.document) => {
            Error::new("this is Azure's JSON, which says what is granted")
                .cure("pass it with --against")
        }
        None => Error::new("cannot tell what kind of file this is")
            .cure("pass a workload file, a cluster config, Kubernetes manifests or an IAM policy"),
    }
}
