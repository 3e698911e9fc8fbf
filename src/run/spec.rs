//! One check, as asked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::catalog::Variables;
use crate::engine::{AzureSpec, CanQuestion, ContextFlag, PrincipalFlag};
use crate::model::{Cause, Error, IdentityName, MissingContext, Origin, Phases};

/// What the flags, or one check of a project file, say.
#[derive(Debug, Clone, Default)]
pub struct CheckSpec {
    pub workloads: Vec<String>,
    pub files: Vec<PathBuf>,
    /// Globs of what to leave out of the folders among `files`.
    pub exclude: Vec<String>,
    /// The files may come from a stranger.
    pub is_untrusted: bool,
    /// The question of `iamready can`, in place of workloads and files.
    pub question: Option<CanQuestion>,
    pub catalogs: Vec<PathBuf>,
    pub features: BTreeMap<String, bool>,
    pub variables: Variables,
    /// By id or source. None means all.
    pub deployments: Vec<String>,
    /// None means all.
    pub identities: Vec<IdentityName>,
    /// None means all.
    pub phases: Phases,

    /// The cloud is read even where `files` hold a plan or template, which is laid over it.
    pub is_live: bool,
    /// It is run for a policy, which with no other workload is the deployer's.
    pub is_for_policy: bool,
    /// That policy is to hold for the cluster's own resources only.
    pub is_tagged: bool,
    /// None means live, unless `files` hold a plan or template.
    pub against: Vec<PathBuf>,
    pub boundary: Option<PathBuf>,
    pub scps: Vec<PathBuf>,
    /// Each with its resource's ARN.
    pub resource_policies: Vec<(String, PathBuf)>,
    pub rcps: Vec<PathBuf>,
    pub session_policies: Vec<PathBuf>,
    pub principals: Vec<PrincipalFlag>,
    pub context: Vec<ContextFlag>,
    pub missing_context: Option<MissingContext>,
    pub profile: Option<String>,
    pub region: Option<String>,
    pub timeout: Option<Duration>,
    pub concurrency: Option<usize>,
    pub azure: AzureSpec,
    pub accounts: AccountsSpec,

    /// When the run started.
    pub now: jiff::Timestamp,
    /// The causes of `unknown` that do not fail it.
    pub allow_unknown: Vec<Cause>,
    /// The project file, if it is not the usual one.
    pub config: Option<PathBuf>,
    /// The names of the project's checks to run. None means all.
    pub only: Vec<String>,
    pub project: Option<Box<InProject>>,
}

/// What is particular to a check that a project file describes.
#[derive(Debug, Clone)]
pub struct InProject {
    pub origin: Origin,
    /// `None` when it is the only one.
    pub name: Option<String>,
    /// These yield to flags, and a bare one stays with the file's own `identities`.
    pub principals: Vec<PrincipalFlag>,
    pub identities: Vec<IdentityName>,
    /// What the command line added.
    pub flags: CheckSpec,
}

impl CheckSpec {
    /// The files of the layers that any check can be given.
    pub fn layer_files(&self) -> impl Iterator<Item = &PathBuf> {
        let of_resources = self.resource_policies.iter().map(|(_, path)| path);
        of_resources.chain(&self.rcps).chain(&self.session_policies)
    }

    /// Its name among a project's several checks.
    pub fn label(&self) -> Option<String> {
        self.project.as_ref()?.name.clone()
    }

    /// What has to be typed to run this check alone.
    pub fn as_typed(&self) -> Self {
        match &self.project {
            Some(project) => Self {
                only: Vec::from_iter(project.name.clone()),
                ..project.flags.clone()
            },
            None => self.clone(),
        }
    }

    /// The error at this check's line of its project file, unless it has a place of its own.
    pub fn locate(&self, error: Error) -> Error {
        match &self.project {
            Some(project) => error.at(&project.origin),
            None => error,
        }
    }
}

// The flags that spread a check over many accounts or subscriptions. A doc comment would become help text.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct AccountsSpec {
    /// Live: check these AWS accounts, those in a file, all of the organization, or those below a unit
    #[arg(long, value_name = "ID|@FILE|all|ou-…", value_delimiter = ',')]
    pub accounts: Vec<String>,
    /// The role through which to enter each of --accounts
    #[arg(long, value_name = "NAME")]
    pub assume_role: Option<String>,
    /// The external id that this role asks for
    #[arg(long, value_name = "TEXT")]
    pub external_id: Option<String>,
    /// Live: check these Azure subscriptions, those in a file, or all that you can see
    #[arg(
        long,
        value_name = "ID|@FILE|all",
        value_delimiter = ',',
        conflicts_with = "subscription"
    )]
    pub subscriptions: Vec<String>,
}

impl AccountsSpec {
    pub fn is_given(&self) -> bool {
        !self.accounts.is_empty() || !self.subscriptions.is_empty()
    }

    /// What `self` leaves unsaid is taken from `other`.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        let or = |own: Vec<String>, other| if own.is_empty() { other } else { own };
        Self {
            accounts: or(self.accounts, other.accounts),
            assume_role: self.assume_role.or(other.assume_role),
            external_id: self.external_id.or(other.external_id),
            subscriptions: or(self.subscriptions, other.subscriptions),
        }
    }

    /// With each `@FILE` taken from that folder.
    #[must_use]
    pub fn relative_to(mut self, folder: &Path) -> Self {
        for item in self.accounts.iter_mut().chain(&mut self.subscriptions) {
            if let Some(path) = item.strip_prefix('@') {
                *item = format!("@{}", folder.join(path).display());
            }
        }
        self
    }
}
