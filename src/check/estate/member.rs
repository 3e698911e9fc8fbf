//! Which accounts or subscriptions a job covers, and the job for each.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::list;
use crate::aws::live::Hub;
use crate::azure::Id;
use crate::azure::live::SignedIn;
use crate::check::evidence::{Evidence, sources};
use crate::check::{Job, aws, azure, block_on};
use crate::input::Source;
use crate::model::{Cloud, Error, Result};

#[derive(Clone)]
pub enum Member {
    Account(String, Arc<Hub>),
    Subscription(Id, Arc<SignedIn>),
    File(PathBuf),
}

pub struct Members {
    pub all: Vec<Member>,
    /// Those that are suspended, closed or disabled.
    pub skipped: BTreeSet<String>,
}

impl Members {
    pub fn of(job: &Job) -> Result<Self> {
        let spec = &job.spec.estate;
        let (all, skipped) = if !job.is_live() {
            (
                job.folders
                    .files
                    .iter()
                    .cloned()
                    .map(Member::File)
                    .collect(),
                BTreeSet::new(),
            )
        } else if let Some(role) = spec
            .assume_role
            .as_ref()
            .filter(|_| job.involves(Cloud::Aws))
        {
            let choices = list::accounts(&spec.accounts)?;
            let hub = Arc::new(block_on(aws::open_hub(job, &choices, role))?);
            (
                hub.chosen
                    .iter()
                    .map(|id| Member::Account(id.clone(), hub.clone()))
                    .collect(),
                hub.skipped.clone(),
            )
        } else {
            let choices = list::subscriptions(&spec.subscriptions)?;
            let (signed_in, states) = block_on(azure::list_subscriptions(job, &choices))?;
            let (enabled, disabled): (Vec<_>, Vec<_>) =
                states.into_iter().partition(|(_, is_enabled)| *is_enabled);
            let enabled = enabled
                .into_iter()
                .map(|(id, _)| Member::Subscription(id, signed_in.clone()));
            (
                enabled.collect::<Vec<_>>(),
                disabled.into_iter().map(|(id, _)| id.to_string()).collect(),
            )
        };
        if all.is_empty() {
            return Err(
                Error::new("nothing to check: no account that was asked for is active")
                    .cure("name others"),
            );
        }
        Ok(Self { all, skipped })
    }
}

impl Member {
    /// Its id; for a file, until that has been read, its path.
    pub fn name(&self) -> String {
        match self {
            Self::Account(id, _) => id.clone(),
            Self::Subscription(id, _) => id.to_string(),
            Self::File(path) => path.display().to_string(),
        }
    }

    /// `None` for a snapshot of the other cloud, which one folder may hold too.
    pub fn job(&self, whole: &Job) -> Result<Option<Job>> {
        let evidence = match self {
            Self::Account(..) | Self::Subscription(..) => None,
            Self::File(path) => {
                let mut own = vec![Source::read(path)?];
                own.extend(sources(&whole.folders.common)?);
                let evidence = Evidence::read(&whole.spec, own)?;
                if !evidence.holds_an_account() {
                    return Err(Error::new("it is neither a snapshot nor an account export")
                        .cure("move it out of the folder"));
                }
                if ![Cloud::Aws, Cloud::Azure]
                    .into_iter()
                    .any(|cloud| whole.involves(cloud) && evidence.speaks_of(cloud))
                {
                    return Ok(None);
                }
                Some(evidence)
            }
        };
        Ok(Some(whole.narrowed(self.clone(), evidence)))
    }
}
