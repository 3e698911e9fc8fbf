//! What `iamready policy` prints, on either cloud.

use super::{Job, aws, azure};
use crate::aws::arn::Who;
use crate::aws::fix::PolicyDocument;
use crate::azure::fix::CustomRole;
use crate::azure::{Id, Scope};
use crate::model::{Cloud, Error, Result};

/// What to grant, and what to know before granting it.
pub struct Remedy {
    /// `None` when nothing is missing.
    pub grant: Option<Grant>,
    pub notes: Vec<String>,
}

pub enum Grant {
    Policy {
        /// Such as `tkg-aws-caller`.
        name: String,
        document: PolicyDocument,
        /// The user or role to attach it to, where that is known and IAM allows it.
        holder: Option<Who>,
    },
    Role {
        role: CustomRole,
        /// The widest scopes that need it.
        scopes: Vec<Scope>,
        holder: Option<Id>,
    },
    /// A role's trust policy.
    Trust(serde_json::Value),
    /// Each quoted for a POSIX shell.
    Commands(Vec<String>),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum GrantFormat {
    /// An IAM policy, or an Azure custom role
    #[default]
    Json,
    /// The az commands that assign the smallest built-in Azure roles that suffice
    Az,
    /// Terraform or OpenTofu resources
    Terraform,
    /// A CloudFormation template
    Cloudformation,
}

impl GrantFormat {
    pub fn suits(self, job: &Job) -> bool {
        match self {
            Self::Json | Self::Terraform => true,
            Self::Az => job.involves(Cloud::Azure),
            Self::Cloudformation => job.involves(Cloud::Aws),
        }
    }
}

/// The least grant for everything that is needed. It reads no access.
pub fn least_privilege(job: &Job, format: GrantFormat) -> Result<Remedy> {
    match cloud(job, format)? {
        Cloud::Aws => aws::least_privilege(job),
        Cloud::Azure => azure::least_privilege(job, format),
    }
}

/// The least grant for what is needed and not yet allowed.
pub fn missing(job: &Job, format: GrantFormat) -> Result<Remedy> {
    match cloud(job, format)? {
        Cloud::Aws => aws::missing(job),
        Cloud::Azure => azure::missing(job, format),
    }
}

/// The trust policy with which a role can be assumed the way that its workload runs.
pub fn trust(job: &Job, _: GrantFormat) -> Result<Remedy> {
    match cloud(job, GrantFormat::Json)? {
        Cloud::Aws => aws::trust_policy(job),
        Cloud::Azure => Err(Error::new("--trust is for AWS").cure("leave it out")),
    }
}

fn cloud(job: &Job, format: GrantFormat) -> Result<Cloud> {
    match (job.involves(Cloud::Aws), job.involves(Cloud::Azure), format) {
        (true, true, _) => Err(Error::new(
            "a policy is for one cloud, and these workloads are on both",
        )
        .cure("name those of one cloud, or choose with --identity")),
        (_, true, GrantFormat::Cloudformation) => {
            Err(Error::new("--format cloudformation is for AWS").cure("use json, az or terraform"))
        }
        (_, true, _) => Ok(Cloud::Azure),
        (_, false, GrantFormat::Az) => {
            Err(Error::new("--format az is for Azure").cure("leave it out"))
        }
        (_, false, _) => Ok(Cloud::Aws),
    }
}
