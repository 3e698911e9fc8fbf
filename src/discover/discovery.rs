//! Hands each document to its reader, and gathers the deployments. Every document ends in exactly one state.

use std::collections::BTreeSet;

use super::arm::{self, ArmTemplate};
use super::chosen::ChosenWorkloads;
use super::claims::Claims;
use super::credentials_request::{self, Requests};
use super::deployment::Deployment;
use super::described::Describer;
use super::inventory::Inventory;
use super::layout::Layout;
use super::resource::Resource;
use super::surroundings::Surroundings;
use super::together::Together;
use super::{ack, aws_auth, eksctl, install_config, planned, policy, tkg, unmapped};
use crate::aws::eks::aws_auth::AwsAuth;
use crate::catalog::{Catalog, CloudObjects};
use crate::input::{Document, Kind};
use crate::model::{
    Bystander, Cloud, ConfigAssumption, Error, InputRecord, InputState, Origin, Result, Warning,
};
use crate::terraform::Plan;

/// What the names and files of one check add up to.
pub struct Discovery {
    /// By workload, in the order in which those were asked for.
    pub deployments: Vec<Deployment>,
    /// The aws-auth ConfigMaps, one for each cluster.
    pub aws_auth: Vec<(Origin, AwsAuth)>,
    /// Those that belong to no one deployment.
    pub assumptions: BTreeSet<ConfigAssumption>,
    pub warnings: Vec<Warning>,
    /// CloudFormation's. Each is recorded as checked.
    pub templates: Vec<Resource>,
    /// One for each document, and for each file that has none.
    pub records: Vec<InputRecord>,
}

/// A [`Discovery`] that still waits to hear which clouds the run was given access to.
#[derive(Default)]
pub struct Discovered {
    chosen: ChosenWorkloads,
    requests: Requests,
    aws_auth: Vec<(Origin, AwsAuth)>,
    assumptions: BTreeSet<ConfigAssumption>,
    warnings: Vec<Warning>,
    templates: Vec<Resource>,
    /// ARM templates and their parameter files.
    of_arm: Vec<Resource>,
    layout: Layout,
    records: Vec<InputRecord>,
}

/// What reads the documents.
struct Readers<'a> {
    describer: Describer<'a>,
    claims: Claims,
    objects: ack::ObjectReader<'a>,
    cloud_objects: &'a CloudObjects,
    surroundings: &'a Surroundings,
    /// The folders that hold something that is deployed, and so are no list of policies.
    mixed_folders: BTreeSet<usize>,
}

/// Finds the deployments of the workloads that are `named`, and of those that the files call for.
///
/// The workload files among the documents are added to the catalog.
pub fn discover(
    named: &[String],
    inventory: &Inventory,
    catalog: &mut Catalog,
    cloud_objects: &CloudObjects,
    surroundings: &Surroundings,
) -> Result<Discovered> {
    let mut found = Discovered {
        records: inventory.records(),
        layout: Layout::new(inventory.resources(), &inventory.checkouts),
        ..Discovered::default()
    };
    if !inventory.unread.is_empty() {
        let names = inventory.unread.clone();
        found
            .assumptions
            .insert(ConfigAssumption::UnreadResources(names));
    }
    let (definitions, others): (Vec<_>, Vec<_>) = inventory
        .resources()
        .iter()
        .partition(|resource| resource.is_definition());
    let added: Vec<Result<String>> = definitions
        .iter()
        .map(|resource| catalog.add(&resource.document))
        .collect();
    let catalog = &*catalog;
    for (resource, added) in definitions.iter().zip(&added) {
        if let (Err(error), None) = (added, resource.found_in) {
            return Err(error.clone());
        }
    }
    for reference in named {
        let nearest = catalog.nearest_listed(reference);
        found
            .chosen
            .add_named(nearest.as_ref().unwrap_or(reference), catalog)?;
        found
            .warnings
            .extend(nearest.map(|checked| Warning::ReleaseNotListed {
                asked: reference.clone(),
                checked,
            }));
    }
    for (resource, added) in definitions.into_iter().zip(added) {
        let state = added.and_then(|name| found.define(resource, name, catalog));
        found.record(resource, state)?;
    }

    let is_deployed = |resource: &&Resource| {
        matches!(
            resource.format,
            Some(
                Kind::KubernetesObject
                    | Kind::TkgConfig
                    | Kind::InstallConfig
                    | Kind::Workload
                    | Kind::CloudFormation
                    | Kind::ArmTemplate
            )
        )
    };
    let mut readers = Readers {
        describer: Describer::new(catalog),
        claims: Claims::default(),
        objects: ack::ObjectReader::new(inventory, catalog),
        cloud_objects,
        surroundings,
        mixed_folders: inventory
            .resources()
            .iter()
            .filter(is_deployed)
            .filter_map(|resource| resource.found_in)
            .chain(inventory.folders_let_go())
            .collect(),
    };
    let together = Together::read(
        inventory,
        !named.is_empty(),
        cloud_objects,
        &mut readers.describer,
        &mut readers.claims,
    );
    for resource in others {
        let state = found.read(resource, &mut readers);
        found.record(resource, state)?;
    }
    together.deploy(&mut found.chosen, catalog)?;
    Ok(found)
}

impl Discovered {
    /// Adds the clusters and pods of the plans that are deployed. Where the user `named_workloads`, only those.
    pub fn add_plans(
        &mut self,
        plans: &[Plan],
        named_workloads: bool,
        catalog: &Catalog,
    ) -> Result<()> {
        planned::read(plans, named_workloads, &mut self.chosen, catalog)
    }

    /// The CloudFormation templates that the user named.
    pub fn named_templates(&self) -> impl Iterator<Item = &Document> {
        let named = self.templates.iter().filter(|it| it.found_in.is_none());
        named.map(|template| &template.document)
    }

    /// Each with its parameters. All are recorded as checked.
    pub fn take_arm_templates(&mut self) -> Result<Vec<ArmTemplate>> {
        arm::pair(&std::mem::take(&mut self.of_arm), &mut self.records)
    }

    /// Takes in what became of the files that hold no document.
    pub fn note_files(&mut self, records: &[InputRecord]) {
        let is_repeated = |it: &InputRecord| it.state == InputState::Ignored(Bystander::Repeated);
        self.layout.has_links = records.iter().any(is_repeated);
    }

    /// Adds the CredentialsRequests, which ship for every cloud at once.
    pub fn settle(mut self, clouds_given: &BTreeSet<Cloud>) -> Result<Discovery> {
        let clouds_beside = self.chosen.workloads().map(|it| it.cloud).collect();
        let left_out = self.requests.keep_clouds(clouds_given, &clouds_beside)?;
        self.assumptions.extend(left_out);
        for selection in self.requests.selections()? {
            self.chosen.add_written(selection)?;
        }
        Ok(Discovery {
            deployments: self.chosen.into_deployments(&self.layout),
            aws_auth: self.aws_auth,
            assumptions: self.assumptions,
            warnings: self.warnings,
            templates: self.templates,
            records: self.records,
        })
    }

    /// A mistake in a file that was only found makes it unchecked, and does not stop the run.
    fn record(&mut self, resource: &Resource, state: Result<InputState>) -> Result<()> {
        let origin = &resource.document.origin;
        self.records.push(match state {
            Ok(state) => InputRecord {
                origin: origin.clone(),
                state,
            },
            Err(error) if resource.found_in.is_some() => InputRecord::unreadable(error, origin),
            Err(error) => return Err(error.at(origin)),
        });
        Ok(())
    }

    fn define(
        &mut self,
        resource: &Resource,
        name: String,
        catalog: &Catalog,
    ) -> Result<InputState> {
        if resource.format == Some(Kind::Workload) {
            self.chosen.choose(&name, catalog)?;
        }
        if resource.found_in.is_some() && Catalog::is_built_in(&name) {
            self.warnings.push(Warning::ReplacesBuiltIn {
                name,
                file: resource.document.origin.clone(),
            });
        }
        Ok(InputState::Checked)
    }

    fn read(&mut self, resource: &Resource, readers: &mut Readers<'_>) -> Result<InputState> {
        let claimed = readers.claims.take(resource).transpose()?;
        let is_described = self.describe(resource, readers)?;
        if readers
            .objects
            .read(resource, &mut self.chosen, &mut self.assumptions)?
            || is_described
        {
            return Ok(InputState::Checked);
        }
        if let Some(state) = claimed {
            return Ok(state);
        }
        let document = &resource.document;
        match resource.format {
            Some(Kind::IamPolicy) if resource.found_in.is_none() => {
                self.chosen.add_written(policy::selection(document)?)?
            }
            Some(Kind::IamPolicy)
                if resource
                    .found_in
                    .is_some_and(|folder| !readers.mixed_folders.contains(&folder))
                    && policy::lists_needs(document) =>
            {
                self.chosen.add_written(policy::selection(document)?)?;
            }
            Some(Kind::KubernetesObject) if credentials_request::is_request(resource) => {
                if !self.requests.add(document)? {
                    return Ok(InputState::Ignored(Bystander::OtherPlatform));
                }
            }
            Some(Kind::KubernetesObject) if aws_auth::is_aws_auth(resource) => self
                .aws_auth
                .push((document.origin.clone(), aws_auth::read(document)?)),
            Some(Kind::CloudFormation) => {
                require_few_resources(document)?;
                self.templates.push(resource.clone());
            }
            Some(Kind::ArmTemplate | Kind::ArmParameters) => self.of_arm.push(resource.clone()),
            _ => return unmapped::state(resource, readers.cloud_objects),
        }
        Ok(InputState::Checked)
    }

    /// Whether the document is an installer's config that describes a deployment.
    fn describe(&mut self, resource: &Resource, readers: &mut Readers<'_>) -> Result<bool> {
        let Readers {
            describer,
            surroundings,
            ..
        } = readers;
        let (document, chosen) = (&resource.document, &mut self.chosen);
        match (resource.format, resource.group_and_kind()) {
            (Some(Kind::TkgConfig), _) => tkg::read(
                document,
                chosen,
                describer,
                surroundings,
                &mut self.warnings,
            ),
            (Some(Kind::InstallConfig), _) => {
                install_config::read(document, chosen, describer, surroundings)
            }
            (Some(Kind::KubernetesObject), Some(kind)) if kind == eksctl::KIND => {
                eksctl::read(document, chosen, describer)
            }
            _ => Ok(false),
        }
    }
}

/// CloudFormation itself takes 500.
fn require_few_resources(template: &Document) -> Result<()> {
    const MOST: usize = 10_000;
    let resources = template.root.get("Resources");
    if resources.is_some_and(|all| all.entries().len() > MOST) {
        return Err(Error::new(format!("it has over {MOST} resources")).cure("split the stack"));
    }
    Ok(())
}
