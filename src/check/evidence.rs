//! The files of `--against`, `--boundary` and `--scp`, sorted by kind.

use std::path::PathBuf;

use super::{CheckSpec, Snapshot};
use crate::aws::account::Account;
use crate::aws::import::Export;
use crate::aws::import::cloudformation::Template;
use crate::aws::import::terraform::holds_aws;
use crate::azure::access::Access;
use crate::azure::import::{Importer, is_azure};
use crate::input::{Document, Kind, Source};
use crate::model::{Cloud, Error, Origin, Result};
use crate::terraform::Plan;

#[derive(Default)]
pub struct Evidence {
    /// As JSON text, because they can be large.
    pub exports: Vec<Source>,
    pub aws_snapshots: Vec<(Origin, Account)>,
    pub policies: Vec<Document>,
    pub boundary: Option<Document>,
    pub scps: Vec<Document>,
    pub azure: Access,
    pub plans: Vec<Plan>,
    pub templates: Vec<Template>,
}

impl Evidence {
    pub fn read(spec: &CheckSpec, files: Vec<Source>) -> Result<Self> {
        let mut evidence = Self {
            scps: policy_documents(&spec.scps)?,
            ..Self::default()
        };
        let mut boundaries = policy_documents(spec.boundary.as_slice())?.into_iter();
        evidence.boundary = boundaries.next();
        if let Some(second) = boundaries.next() {
            return Err(Error::new("a principal has only one permissions boundary")
                .cure("pass one policy")
                .at(&second.origin));
        }
        let mut azure = Importer::default();
        files
            .into_iter()
            .try_for_each(|source| evidence.add(source, &mut azure))?;
        evidence
            .plans
            .iter()
            .try_for_each(|plan| azure.add_plan(plan, spec.azure.subscription.as_ref()))?;
        evidence.azure = azure.finish()?;
        Ok(evidence)
    }

    pub fn holds_an_account(&self) -> bool {
        !self.exports.is_empty()
            || !self.aws_snapshots.is_empty()
            || self.azure.answers.subscription.is_some()
    }

    pub fn account(&self, cloud: Cloud) -> Option<String> {
        match (cloud, self.aws_snapshots.first()) {
            (Cloud::Aws, Some((_, snapshot))) => snapshot.home.clone().map(|home| home.account),
            (Cloud::Aws, None) => Export::parse(&self.exports)
                .ok()?
                .home
                .map(|home| home.account),
            (Cloud::Azure, _) => self.azure.only_subscription().map(ToString::to_string),
        }
    }

    pub fn speaks_of(&self, cloud: Cloud) -> bool {
        match cloud {
            Cloud::Aws => self.names_aws_principals() || !self.policies.is_empty(),
            Cloud::Azure => {
                self.azure.exported.assignments.is_some() || !self.azure.answers.scopes.is_empty()
            }
        }
    }

    fn names_aws_principals(&self) -> bool {
        !self.exports.is_empty() || !self.aws_snapshots.is_empty() || self.declares_aws()
    }

    pub fn declares_aws(&self) -> bool {
        !self.templates.is_empty() || self.plans.iter().any(holds_aws)
    }

    /// Whether it holds grants that belong to no one.
    pub fn has_bare_grants(&self, cloud: Cloud) -> bool {
        match cloud {
            Cloud::Aws => !self.policies.is_empty() && !self.names_aws_principals(),
            Cloud::Azure => self.azure.exported.bare,
        }
    }

    fn add(&mut self, source: Source, azure: &mut Importer) -> Result<()> {
        match Kind::of_large_json(&source) {
            Some(Kind::Snapshot) => {
                for snapshot in Snapshot::read(&source)? {
                    self.aws_snapshots.extend(
                        snapshot
                            .aws
                            .map(|stored| (source.origin.clone(), stored.into_account())),
                    );
                    snapshot
                        .azure
                        .into_iter()
                        .for_each(|answers| azure.add_snapshot(answers));
                }
            }
            // The same plan may come by both -f and --against.
            Some(Kind::Terraform) if self.plans.iter().any(|plan| plan.origin == source.origin) => {
            }
            Some(Kind::Terraform) => self.plans.push(Plan::read(&source)?),
            Some(_) => self.exports.push(source),
            None => {
                let (pages, others): (Vec<_>, Vec<_>) = documents(&source)?
                    .into_iter()
                    .partition(|document| document.kind() == Some(Kind::AwsExport));
                let pages = pages
                    .iter()
                    .flat_map(|document| document.root.items())
                    .map(|page| page.to_json().to_string());
                self.exports.extend(
                    Some(pages.collect::<String>())
                        .filter(|json| !json.is_empty())
                        .map(|json| Source::new(&source.origin.file, json)),
                );
                others
                    .into_iter()
                    .try_for_each(|document| self.add_document(document, azure))?;
            }
        }
        Ok(())
    }

    fn add_document(&mut self, document: Document, azure: &mut Importer) -> Result<()> {
        let refuse =
            |cause: String, cure: &str| Err(Error::new(cause).cure(cure).at(&document.origin));
        match document.kind() {
            Some(Kind::IamPolicy) => self.policies.push(document),
            Some(Kind::CloudFormation) => self.templates.push(Template::new(&document)),

            Some(Kind::Snapshot) => {
                return refuse(
                    "the snapshot is not as iamready wrote it".to_owned(),
                    "take it again with `iamready snapshot`",
                );
            }
            Some(kind) => {
                return refuse(
                    format!("this is {kind}, which says what is needed"),
                    "pass it with -f",
                );
            }
            None if is_azure(&document) => azure.add(&document)?,
            None => {
                return refuse(
                    "cannot tell what kind of file this is".to_owned(),
                    "pass a snapshot, an IAM policy, a CloudFormation template, or the output of `terraform show -json`, `aws iam get-account-authorization-details` or `az role assignment list`",
                );
            }
        }
        Ok(())
    }
}

/// Every file that the paths name or hold.
pub(super) fn sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        let found = Source::read_all(path)?;
        if found.is_empty() {
            return Err(Error::new("the folder holds no YAML or JSON file")
                .cure("check the path")
                .at(&Origin::file(path.to_string_lossy())));
        }
        sources.extend(found);
    }
    Ok(sources)
}

fn documents(source: &Source) -> Result<Vec<Document>> {
    let documents = source.documents()?;
    if documents.is_empty() {
        Err(Error::new("the file is empty")
            .cure("check the command that wrote it")
            .at(&source.origin))
    } else {
        Ok(documents)
    }
}

fn policy_documents(paths: &[PathBuf]) -> Result<Vec<Document>> {
    Ok(sources(paths)?
        .iter()
        .map(documents)
        .collect::<Result<Vec<_>>>()?
        .concat())
}
