//! OpenShift's CredentialsRequests → one workload for each cloud, with an identity for each request.

mod aws;
mod azure;
mod request;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use self::request::CredentialsRequest;
use super::resource::Resource;
use crate::catalog::{MainIdentity, Selection, Workload};
use crate::input::{Document, Node};
use crate::model::{Cloud, CloudClue, ConfigAssumption, Error, Origin, Result};

/// The requests of all files. Which cloud's to check is decided once every one has been seen.
#[derive(Default)]
pub struct Requests(BTreeMap<Cloud, IndexMap<String, CredentialsRequest>>);

pub fn is_request(resource: &Resource) -> bool {
    resource.api_group() == Some("cloudcredential.openshift.io")
        && resource.kind() == Some("CredentialsRequest")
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
        if let Some(earlier) = requests.get(name) {
            let error = Error::new(format!(
                "the CredentialsRequest `{name}` is also at {}",
                earlier.document.origin
            ));
            return Err(error.cure("pass one, or rename it"));
        }
        requests.insert(
            name.to_owned(),
            CredentialsRequest {
                name: name.to_owned(),
                document: document.clone(),
                provider: provider.clone(),
            },
        );
        Ok(true)
    }

    /// One selection for each cloud.
    pub fn selections(self) -> Result<Vec<Selection>> {
        let mut selections = Vec::new();
        for (cloud, requests) in self.0 {
            let requests: Vec<CredentialsRequest> = requests.into_values().collect();
            let Some(first) = requests.first() else {
                continue;
            };
            let name = format!("credentials-requests-{cloud}");
            let origin = Origin::file(first.document.origin.file.clone());
            let workload = Workload::new(&name, cloud, Vec::new(), origin);
            let mut selection = match cloud {
                Cloud::Aws => aws::selection(workload, &requests)?,
                Cloud::Azure => azure::selection(workload, &requests)?,
            };
            selection.main = MainIdentity::Each;
            selections.push(selection);
        }
        Ok(selections)
    }

    /// OpenShift keeps every cloud's request in one file, and a cluster runs on only one of them.
    ///
    /// Keeps the clouds that access was `given` to, else those of the workloads `beside` the requests.
    pub fn keep_clouds(
        &mut self,
        given: &BTreeSet<Cloud>,
        beside: &BTreeSet<Cloud>,
    ) -> Result<Vec<ConfigAssumption>> {
        if self.0.len() < 2 {
            return Ok(Vec::new());
        }
        let (checked, going_by) = if !given.is_empty() {
            (given, CloudClue::AccessGiven)
        } else if !beside.is_empty() {
            (beside, CloudClue::OtherWorkloads)
        } else {
            let error = Error::new(
                "the CredentialsRequests are for both AWS and Azure, and nothing says which to check",
            );
            return Err(error.cure(
                "add --against, or --region or --profile for AWS, or --subscription for Azure",
            ));
        };
        let mut assumptions = Vec::new();
        for (cloud, requests) in &self.0 {
            if !checked.contains(cloud) {
                assumptions.push(ConfigAssumption::OtherCloudLeftOut {
                    checked: checked.clone(),
                    going_by,
                    left_out: *cloud,
                    requests: requests.len(),
                });
            }
        }
        self.0.retain(|cloud, _| checked.contains(cloud));
        Ok(assumptions)
    }
}

/// Skipping it as another cloud's request would pass what was never checked.
fn misspelled(document: &Document, provider: &Node) -> Error {
    Error::new("the `kind` of this `providerSpec` is not known")
        .cure("write AWSProviderSpec or AzureProviderSpec")
        .at(&document.origin_of(provider))
}
