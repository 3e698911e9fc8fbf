//! Which accounts or subscriptions a check covers, and the way into each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::list;
use crate::aws::live::{EntryRole, Hub};
use crate::azure::Id;
use crate::azure::live::SignedIn;
use crate::engine::{Evidence, Focus};
use crate::input::Source;
use crate::model::{Cloud, Error, Result};
use crate::run::check::{Check, Entrance};
use crate::run::evidence;
use crate::run::inspection::Inspection;

/// One account among many.
pub enum Member {
    Account(String, Arc<Hub>),
    Subscription(Id, Arc<SignedIn>),
    File(PathBuf),
}

#[derive(Default)]
pub struct Members {
    pub all: Vec<Member>,
    /// Those that are suspended, closed or disabled.
    pub skipped: BTreeSet<String>,
}

impl Members {
    pub fn of(check: &Check) -> Result<Self> {
        let members = match &check.spec.accounts.assume_role {
            _ if !check.is_live() => Self {
                all: check
                    .inputs
                    .folders
                    .files
                    .iter()
                    .cloned()
                    .map(Member::File)
                    .collect(),
                skipped: BTreeSet::new(),
            },
            Some(role) if check.involves(Cloud::Aws) => Self::of_organization(check, role)?,
            _ => Self::of_tenant(check)?,
        };
        if members.all.is_empty() {
            return Err(
                Error::new("nothing to check: no account that was asked for is active")
                    .cure("name others"),
            );
        }
        Ok(members)
    }

    fn of_organization(check: &Check, role: &str) -> Result<Self> {
        let spec = &check.spec.accounts;
        let entry = EntryRole {
            role: role.to_owned(),
            external_id: spec.external_id.clone(),
        };
        let hub = Arc::new(check.aws_login().open_hub(
            &check.roster,
            &list::accounts(&spec.accounts)?,
            entry,
        )?);
        Ok(Self {
            all: hub
                .chosen
                .iter()
                .map(|id| Member::Account(id.clone(), hub.clone()))
                .collect(),
            skipped: hub.skipped.clone(),
        })
    }

    fn of_tenant(check: &Check) -> Result<Self> {
        let choices = list::subscriptions(&check.spec.accounts.subscriptions)?;
        let wants_all = choices.contains(&None);
        let named = choices.into_iter().flatten().collect();
        let (signed_in, states) = check.azure_login().list_subscriptions(
            &check.spec.azure,
            &check.roster,
            named,
            wants_all,
        )?;
        let mut members = Self::default();
        for (id, is_enabled) in states {
            if is_enabled {
                members
                    .all
                    .push(Member::Subscription(id, signed_in.clone()));
            } else {
                members.skipped.insert(id.to_string());
            }
        }
        Ok(members)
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

    /// Its id, and the check there. `None` for a file of the other cloud, or of other deployments.
    pub fn enter(
        &self,
        check: &Check,
        focus: Option<Focus>,
    ) -> Result<Option<(String, Inspection)>> {
        let (id, entrance) = match self {
            Self::Account(id, hub) => (
                None,
                Entrance::Role {
                    account: id.clone(),
                    hub: hub.clone(),
                },
            ),
            Self::Subscription(id, signed_in) => {
                (None, Entrance::Subscription(id.clone(), signed_in.clone()))
            }
            Self::File(path) => {
                let evidence = read_account(path, check)?;
                let is_asked_about =
                    |cloud: &Cloud| check.involves(*cloud) && evidence.speaks_of(*cloud);
                let Some(cloud) = [Cloud::Aws, Cloud::Azure].into_iter().find(is_asked_about)
                else {
                    return Ok(None);
                };
                (evidence.account(cloud), Entrance::Files(Arc::new(evidence)))
            }
        };
        let inspection = check.inspection_of(entrance, focus)?;
        Ok(inspection.map(|inspection| (id.unwrap_or_else(|| self.name()), inspection)))
    }
}

/// One account's file, with the files that apply to each.
fn read_account(path: &Path, check: &Check) -> Result<Evidence> {
    let mut files = vec![Source::read(path)?];
    let (common, saved) = evidence::grants(&check.inputs.folders.common)?;
    files.extend(common);
    let evidence = evidence::read(
        &check.spec,
        files,
        Default::default(),
        &saved,
        &mut Vec::new(),
    )?;
    if !evidence.holds_an_account() {
        return Err(Error::new("it is neither a snapshot nor an account export")
            .cure("move it out of the folder"));
    }
    Ok(evidence)
}
