//! OpenShift's CredentialsRequests → one workload for each cloud, with an identity for each request.

mod aws;
mod azure;

use std::collections::{BTreeMap, BTreeSet};

use super::Selected;
use crate::catalog::{Identity, Selection, Template, Variable, Workload};
use crate::input::{Document, Node};
use crate::model::{Cloud, Error, Origin, Result, text};

/// The requests of all files. Which cloud's to check is decided once every one has been seen.
#[derive(Default)]
pub struct Requests(BTreeMap<Cloud, Vec<Request>>);

struct Request {
    name: String,
    document: Document,
    /// `spec.providerSpec`.
    provider: Node,
}

pub fn is_request(document: &Document) -> bool {
    let group = document
        .root
        .text_at("apiVersion")
        .and_then(|version| version.split('/').next());
    group == Some("cloudcredential.openshift.io")
        && document.root.text_at("kind") == Some("CredentialsRequest")
}

impl Selected {
    /// Adds the CredentialsRequests that were read. `access` holds the clouds whose access the run was given.
    pub fn add_requests(&mut self, access: &BTreeSet<Cloud>) -> Result<()> {
        std::mem::take(&mut self.requests).select(access, self)
    }
}

impl Requests {
    /// False for a request that is for another cloud, or is there only to be deleted.
    pub fn add(&mut self, document: &Document) -> Result<bool> {
        let root = &document.root;
        let provider = root.at("spec.providerSpec");
        let Some((provider, kind)) =
            provider.and_then(|provider| Some((provider, provider.text_at("kind")?)))
        else {
            let error = Error::new("the CredentialsRequest has no `spec.providerSpec.kind`");
            return Err(error.cure("add it: AWSProviderSpec or AzureProviderSpec"));
        };
        let cloud = match kind {
            "AWSProviderSpec" => Cloud::Aws,
            "AzureProviderSpec" => Cloud::Azure,
            _ if provider.get("statementEntries").is_some() => {
                return Err(misspelled(document, provider));
            }
            _ if kind.to_lowercase().starts_with("azure") => {
                return Err(misspelled(document, provider));
            }
            _ => return Ok(false),
        };
        if root
            .all_at("metadata.annotations.release.openshift.io/delete")
            .iter()
            .any(|mark| mark.text() == Some("true"))
        {
            return Ok(false);
        }
        let is_name = |name: &&str| {
            name.is_ascii() && !name.starts_with('-') && !name.contains(['/', '=', ',', '@', ' '])
        };
        let Some(name) = root.text_at("metadata.name").filter(is_name) else {
            return Err(
                Error::new("the CredentialsRequest has no valid `metadata.name`")
                    .cure("give it a DNS name"),
            );
        };
        let requests = self.0.entry(cloud).or_default();
        if let Some(earlier) = requests.iter().find(|request| request.name == name) {
            let error = Error::new(format!(
                "the CredentialsRequest `{name}` is also at {}",
                earlier.document.origin
            ));
            return Err(error.cure("pass one, or rename it"));
        }
        requests.push(Request {
            name: name.to_owned(),
            document: document.clone(),
            provider: provider.clone(),
        });
        Ok(true)
    }

    fn select(mut self, access: &BTreeSet<Cloud>, selected: &mut Selected) -> Result<()> {
        if self.0.len() > 1 {
            self.keep_one_cloud(access, selected)?;
        }
        for (cloud, requests) in &self.0 {
            let Some(first) = requests.first() else {
                continue;
            };
            let origin = Origin::file(first.document.origin.file.clone());
            let workload = Workload::new(
                &format!("credentials-requests-{cloud}"),
                *cloud,
                Vec::new(),
                origin,
            );
            let mut selection = Selection {
                has_no_main_identity: true,
                ..Selection::new(workload)
            };
            match cloud {
                Cloud::Aws => aws::select(requests, &mut selection)?,
                Cloud::Azure => azure::select(requests, &mut selection)?,
            }
            selected.add(selection)?;
        }
        Ok(())
    }

    /// OpenShift keeps every cloud's request in one file, and a cluster runs on only one of them.
    fn keep_one_cloud(&mut self, access: &BTreeSet<Cloud>, selected: &mut Selected) -> Result<()> {
        let beside: BTreeSet<Cloud> = selected
            .selections
            .iter()
            .map(|selection| selection.workload.cloud)
            .collect();
        let clues = [
            (access, "the access given"),
            (&beside, "the other workloads"),
        ];
        let Some((wanted, why)) = clues.into_iter().find(|(clouds, _)| !clouds.is_empty()) else {
            let error = Error::new(
                "the CredentialsRequests are for both AWS and Azure, and nothing says which to check",
            );
            return Err(error.cure(
                "add --against, or --region or --profile for AWS, or --subscription for Azure",
            ));
        };
        for (cloud, requests) in self.0.iter().filter(|(cloud, _)| !wanted.contains(cloud)) {
            let (left_out, used) = (
                text::count(requests.len(), "CredentialsRequest"),
                text::join(wanted, " and "),
            );
            selected.assumptions.insert(format!(
                "The cloud is {used}, going by {why}; left out {left_out} for {cloud}"
            ));
        }
        self.0.retain(|cloud, _| wanted.contains(cloud));
        Ok(())
    }
}

impl Request {
    /// With no needs yet.
    fn identity(&self) -> Identity {
        let about = match self.secret() {
            Some((namespace, name)) => format!("Whoever holds the secret {namespace}/{name}"),
            None => "Whoever holds this request's credentials".to_owned(),
        };
        Identity {
            name: self.name.clone(),
            about,
            ..Identity::default()
        }
    }

    /// The namespace and name of the secret that the credentials go into.
    fn secret(&self) -> Option<(&str, &str)> {
        let reference = self.document.root.at("spec.secretRef")?;
        reference
            .text_at("namespace")
            .zip(reference.text_at("name"))
    }

    fn asks_for_nothing(&self, key: &str) -> Error {
        Error::new(format!(
            "the CredentialsRequest `{}` asks for nothing",
            self.name
        ))
        .cure(format!("list what it needs under `{key}`"))
        .at(&self.document.origin_of(&self.provider))
    }
}

/// Skipping it as another cloud's request would pass what was never checked.
fn misspelled(document: &Document, provider: &Node) -> Error {
    Error::new("the `kind` of this `providerSpec` is not known")
        .cure("write AWSProviderSpec or AzureProviderSpec")
        .at(&document.origin_of(provider))
}

fn declare(workload: &mut Workload, name: &str, about: &str, default: Option<Template>) {
    let variable = Variable {
        about: about.to_owned(),
        default,
        origin: workload.origin.clone(),
        used: true,
    };
    workload.variables.insert(name.to_owned(), variable);
}
