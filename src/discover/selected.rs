//! What the names and files of one check add up to.

use std::collections::BTreeSet;

use super::AzureInstaller;
use super::credentials_request::Requests;
use crate::aws::eks::aws_auth::AwsAuth;
use crate::aws::live::SignIn;
use crate::catalog::{Catalog, Selection};
use crate::model::{Error, Origin, Result};

pub struct Selected {
    pub catalog: Catalog,
    /// One for each workload name, in the order in which they were asked for.
    pub selections: Vec<Selection>,
    pub installer: Option<Installer>,
    pub azure_installer: Option<AzureInstaller>,
    pub aws_auth: Option<(Origin, AwsAuth)>,
    pub assumptions: BTreeSet<String>,
    /// They wait for [`Self::add_requests`].
    pub(super) requests: Requests,
    /// The workloads that a cluster config has set up. A second one would overwrite the first.
    configured: BTreeSet<String>,
}

/// Who an installer would sign in to AWS as, going by its config file.
#[derive(Clone)]
pub struct Installer {
    pub sign_in: SignIn,
    pub origin: Origin,
}

impl Selected {
    pub(super) fn new(catalog: Catalog) -> Self {
        Self {
            catalog,
            selections: Vec::new(),
            installer: None,
            azure_installer: None,
            aws_auth: None,
            assumptions: BTreeSet::new(),
            requests: Requests::default(),
            configured: BTreeSet::new(),
        }
    }

    /// Adds `NAME` or `NAME@VERSION`.
    pub(super) fn add_named(&mut self, reference: &str) -> Result<()> {
        let workload = self.catalog.workload(reference).map_err(|error| {
            let is_path = error.origin.is_none()
                && (reference.contains('/')
                    || [".yaml", ".yml", ".json"]
                        .iter()
                        .any(|ending| reference.ends_with(ending)));
            if is_path {
                error.cure("pass files and folders with -f")
            } else {
                error
            }
        })?;
        let is_repeat = self.selections.iter().any(|known| {
            (&known.workload.name, &known.workload.version) == (&workload.name, &workload.version)
        });
        if is_repeat {
            Ok(())
        } else {
            self.add(Selection::new(workload))
        }
    }

    pub fn add(&mut self, selection: Selection) -> Result<()> {
        let name = &selection.workload.name;
        if self
            .selections
            .iter()
            .any(|known| known.workload.name == *name)
        {
            return Err(Error::new(format!("`{name}` is asked for twice"))
                .cure("check each in a run of its own"));
        }
        self.selections.push(selection);
        Ok(())
    }

    /// The selection of a catalog workload, at the version that the command line named, else the newest.
    pub fn workload(&mut self, name: &str) -> Result<&mut Selection> {
        let index = self
            .selections
            .iter()
            .position(|known| known.workload.name == name)
            .unwrap_or(self.selections.len());
        if index == self.selections.len() {
            self.selections
                .push(Selection::new(self.catalog.workload(name)?));
        }
        Ok(&mut self.selections[index])
    }

    /// The same, for the one config file that describes it.
    pub(super) fn configure(&mut self, name: &str) -> Result<&mut Selection> {
        if !self.configured.insert(name.to_owned()) {
            return Err(
                Error::new(format!("this is a second cluster config for `{name}`"))
                    .cure("check each in a run of its own"),
            );
        }
        self.workload(name)
    }
}
