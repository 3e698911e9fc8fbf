//! A user's files → selections: which workloads, with which features, variables and objects.

mod ack;
mod aws_auth;
mod credentials_request;
mod eksctl;
mod install_config;
mod list;
pub mod policy;
mod selected;
mod service_account;
mod tkg;
mod tkg_azure;

pub use selected::{Installer, Selected};
pub use tkg_azure::AzureInstaller;

use crate::catalog::Catalog;
use crate::input::{Document, Kind, Source};
use crate::model::{Error, Result, text};

/// Selects the workloads that are named, and those that the files call for.
pub fn select(workloads: &[String], sources: &[Source], mut catalog: Catalog) -> Result<Selected> {
    let mut documents = Vec::new();
    for source in sources {
        let found = source.documents()?;
        if found.is_empty() && !source.from_folder {
            return Err(Error::new("the file is empty")
                .cure("check the command that wrote it")
                .at(&source.origin));
        }
        for document in found {
            documents.extend(
                list::items(document)?
                    .into_iter()
                    .map(|item| (item, source.from_folder)),
            );
        }
    }
    // Workload files come first, because the other documents and the names may refer to them.
    let (definitions, others): (Vec<_>, Vec<_>) = documents
        .into_iter()
        .partition(|(document, _)| matches!(document.kind(), Some(Kind::Workload | Kind::NeedSet)));
    let mut defined = Vec::new();
    for (document, _) in &definitions {
        let name = catalog.add(document)?;
        defined.extend((document.kind() == Some(Kind::Workload)).then_some(name));
    }
    let mut selected = Selected::new(catalog);
    workloads
        .iter()
        .try_for_each(|reference| selected.add_named(reference))?;
    defined
        .iter()
        .try_for_each(|name| selected.workload(name).map(drop))?;

    let mut objects = ack::Reader::new(others.iter().map(|(document, _)| document));
    let (mut skipped, mut accounts) = (0, Vec::new());
    for (document, from_folder) in &others {
        if let Some(account) = service_account::ServiceAccount::read(document, *from_folder) {
            accounts.push(account);
            continue;
        }
        if objects.read(document, &mut selected)? {
            continue;
        }
        let was_read = read(document, *from_folder, &mut selected)
            .map_err(|error| error.at(&document.origin))?;
        skipped += usize::from(!was_read);
    }
    if !accounts.is_empty() {
        skipped += service_account::bind_all(&accounts, &mut selected)?;
    }
    if skipped > 0 {
        selected.assumptions.insert(format!(
            "Skipped {} of kinds that need no cloud permission that iamready knows of",
            text::count(skipped, "document")
        ));
    }
    Ok(selected)
}

/// False for a document that is skipped.
fn read(document: &Document, from_folder: bool, selected: &mut Selected) -> Result<bool> {
    match document.kind() {
        Some(Kind::TkgConfig) => tkg::select(document, selected)?,
        Some(Kind::IamPolicy) => selected.add(policy::select(document)?)?,
        Some(Kind::KubernetesObject) if eksctl::is_cluster_config(&document.root) => {
            eksctl::select(document, selected)?
        }
        Some(Kind::InstallConfig) => install_config::select(document, selected)?,
        Some(Kind::KubernetesObject) if credentials_request::is_request(document) => {
            return selected.requests.add(document);
        }
        Some(Kind::KubernetesObject) if aws_auth::is_aws_auth(document) => {
            aws_auth::select(document, selected)?
        }
        Some(Kind::KubernetesObject) => return Ok(false),
        _ if from_folder => return Ok(false),
        Some(Kind::Project) => {
            return Err(Error::new("this is a project file").cure("pass it with --config"));
        }
        Some(kind) => {
            return Err(
                Error::new(format!("this is {kind}, which says what is granted"))
                    .cure("pass it with --against"),
            );
        }
        None if crate::azure::import::is_azure(document) => {
            return Err(
                Error::new("this is Azure's JSON, which says what is granted")
                    .cure("pass it with --against"),
            );
        }
        None => {
            return Err(Error::new("cannot tell what kind of file this is").cure(
                "pass a workload file, a cluster config, Kubernetes manifests or an IAM policy",
            ));
        }
    }
    Ok(true)
}
