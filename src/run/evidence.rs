//! Reading the files of `--against`, `--boundary` and `--scp`.

use std::path::PathBuf;

use super::snapshot::Snapshot;
use super::spec::CheckSpec;
use crate::aws::import::cloudformation::StackTemplate;
use crate::azure::import::{Importer, is_azure};
use crate::engine::Evidence;
use crate::input::{Document, Kind, Source};
use crate::model::{Error, Origin, Result};
use crate::terraform::Plan;

/// Sorts these files by kind, beside the spec's boundary and SCPs.
pub fn read(spec: &CheckSpec, files: Vec<Source>) -> Result<Evidence> {
    let mut evidence = Evidence {
        scps: policy_documents(&spec.scps)?,
        ..Evidence::default()
    };
    let mut boundaries = policy_documents(spec.boundary.as_slice())?.into_iter();
    evidence.boundary = boundaries.next();
    if let Some(second) = boundaries.next() {
        return Err(Error::new("a principal has only one permissions boundary")
            .cure("pass one policy")
            .at(&second.origin));
    }
    let mut azure = Importer::default();
    for source in files {
        add(source, &mut evidence, &mut azure)?;
    }
    for plan in &evidence.plans {
        azure.add_plan(plan, spec.azure.subscription.as_ref())?;
    }
    evidence.azure = azure.finish()?;
    Ok(evidence)
}

fn add(source: Source, evidence: &mut Evidence, azure: &mut Importer) -> Result<()> {
    match Kind::of_large_json(&source) {
        Some(Kind::Snapshot) => {
            for snapshot in Snapshot::read(&source)? {
                if let Some(stored) = snapshot.aws {
                    evidence
                        .aws_snapshots
                        .push((source.origin.clone(), stored.into_account()));
                }
                if let Some(answers) = snapshot.azure {
                    azure.add_snapshot(answers);
                }
            }
        }
        // The same plan may come by both -f and --against.
        Some(Kind::Terraform)
            if evidence
                .plans
                .iter()
                .any(|plan| plan.origin == source.origin) => {}
        Some(Kind::Terraform) => evidence.plans.push(Plan::read(&source)?),
        Some(_) => evidence.exports.push(source),
        None => {
            let mut pages = String::new();
            for document in documents(&source)? {
                if document.kind() == Some(Kind::AwsExport) {
                    pages.extend(
                        document
                            .root
                            .items()
                            .iter()
                            .map(|page| page.to_json().to_string()),
                    );
                } else {
                    add_document(document, evidence, azure)?;
                }
            }
            if !pages.is_empty() {
                evidence
                    .exports
                    .push(Source::new(&source.origin.file, pages));
            }
        }
    }
    Ok(())
}

fn add_document(document: Document, evidence: &mut Evidence, azure: &mut Importer) -> Result<()> {
    let refuse = |cause: String, cure: &str| Err(Error::new(cause).cure(cure).at(&document.origin));
    match document.kind() {
        Some(Kind::IamPolicy) => evidence.policies.push(document),
        Some(Kind::CloudFormation) => evidence.templates.push(StackTemplate::new(&document)),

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
