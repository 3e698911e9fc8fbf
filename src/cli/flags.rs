//! The flags that several commands share, and how they become a [`CheckSpec`].

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::aws::arn::check_region;
use crate::engine::AzureSpec;
use crate::model::{Error, MissingContext, Phase, Result};
use crate::run::{AccountsSpec, CheckSpec};

const LONGEST_DURATION: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(clap::Args, Default)]
#[command(next_help_heading = "What is needed")]
pub struct NeedFlags {
    /// A catalog entry, as NAME or NAME@VERSION
    #[arg(value_name = "WORKLOAD")]
    workloads: Vec<String>,
    /// A file, folder or - that says what is needed: a workload file, a cluster config, manifests, an IAM policy, a Terraform plan or a CloudFormation template
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Leave out what matches in the folders of -f; written as a line of .gitignore
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Switch on an optional part of a workload; `catalog show` lists them
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    with: Vec<String>,
    /// Switch one off
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    without: Vec<String>,
    /// Set a variable; repeat it for several values
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    /// Only this deployment: its cluster's or object's name, or its file
    #[arg(long = "deployment", value_name = "ID")]
    deployments: Vec<String>,
    /// Only this one of the users and roles that a workload acts as
    #[arg(
        long = "identity",
        value_name = "[WORKLOAD/]NAME",
        value_delimiter = ','
    )]
    identities: Vec<String>,
    /// Only the needs of this phase
    #[arg(long = "phase", value_name = "PHASE", value_delimiter = ',')]
    phases: Vec<Phase>,
    /// A folder of more workload files; the same name replaces a built-in one
    #[arg(long = "catalog", value_name = "DIR")]
    catalogs: Vec<PathBuf>,
    /// The project file, which runs when no workload or -f is given [default: iamready.yaml]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["workloads", "files"])]
    config: Option<PathBuf>,
    /// Only this check of the project file, by its name or number
    #[arg(long, value_name = "CHECK", conflicts_with_all = ["workloads", "files"])]
    only: Vec<String>,
    /// The files may be a stranger's, as in a pull request: refuse a project file's azure_endpoint, and its paths and any links that leave the working directory
    #[arg(long, overrides_with = "untrusted")]
    untrusted: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is granted")]
pub struct AccessFlags {
    /// Check offline, against a snapshot, an account export, policy files, a Terraform plan, a CloudFormation template or az's JSON; or a folder with a file for each account
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// With a plan or template: lay it over what the cloud holds now, and check that the credentials in use may apply it
    #[arg(long, conflicts_with = "against")]
    live: bool,
    /// Offline: use this permissions boundary
    #[arg(long, value_name = "FILE")]
    boundary: Option<PathBuf>,
    /// Offline: add a service control policy; together the files form one level
    #[arg(long = "scp", value_name = "FILE")]
    scps: Vec<PathBuf>,
    /// The policy of a key, bucket, queue or other resource; a bucket's covers its objects
    #[arg(long = "resource-policy", value_name = "ARN=FILE", value_parser = resource_policy)]
    resource_policies: Vec<(String, PathBuf)>,
    /// Add a resource control policy
    #[arg(long = "rcp", value_name = "FILE")]
    rcps: Vec<PathBuf>,
    /// Limit the session of --identity, else of a workload's first, with this policy; several add up
    #[arg(long = "session-policy", value_name = "FILE")]
    session_policies: Vec<PathBuf>,
    /// Who to check: an ARN, a name, an Azure object id, a Terraform address, or self. Without IDENTITY=, it is for --identity, else for each workload's first
    #[arg(long = "principal", value_name = "[[WORKLOAD/]IDENTITY=]WHO")]
    principals: Vec<String>,
    /// A condition key's value; repeat the key for a list
    #[arg(long, value_name = "[IDENTITY/]KEY=VALUE")]
    context: Vec<String>,
    /// What condition keys that nobody gave count as [default: unknown]
    #[arg(long, value_name = "STATE")]
    missing_context: Option<MissingContext>,
    /// The AWS profile to sign in with
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The AWS region of the deployment
    #[arg(long)]
    region: Option<String>,
    /// Live: give up on an account's calls after this long [default: 60s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    timeout: Option<Duration>,
    /// Live: how many reads, and how many simulations, to run at once [default: 16]
    #[arg(long, value_name = "N", value_parser = concurrency)]
    concurrency: Option<usize>,
    #[command(flatten)]
    azure: AzureSpec,
    #[command(flatten)]
    accounts: AccountsSpec,
}

impl NeedFlags {
    /// For a command that takes only `--var` of these.
    pub fn of_variables(variables: Vec<String>) -> Self {
        Self {
            variables,
            ..Self::default()
        }
    }
}

pub fn spec(needs: NeedFlags, access: AccessFlags) -> Result<CheckSpec> {
    access.region.as_deref().map(check_region).transpose()?;
    let mut spec = CheckSpec {
        now: jiff::Timestamp::now(),
        workloads: needs.workloads,
        files: needs.files,
        exclude: needs.exclude,
        catalogs: needs.catalogs,
        config: needs.config,
        only: needs.only,
        is_untrusted: needs.untrusted,
        deployments: needs.deployments,
        features: features(needs.with, needs.without)?,
        identities: needs
            .identities
            .iter()
            .map(|name| name.as_str().into())
            .collect(),
        phases: needs.phases.into_iter().collect(),
        is_live: access.live,
        against: access.against,
        boundary: access.boundary,
        scps: access.scps,
        resource_policies: access.resource_policies,
        rcps: access.rcps,
        session_policies: access.session_policies,
        principals: access
            .principals
            .iter()
            .map(|flag| flag.parse())
            .collect::<Result<_>>()?,
        context: access
            .context
            .iter()
            .map(|flag| flag.parse())
            .collect::<Result<_>>()?,
        missing_context: access.missing_context,
        profile: access.profile,
        region: access.region,
        timeout: access.timeout,
        concurrency: access.concurrency,
        azure: access.azure,
        accounts: access.accounts,
        ..CheckSpec::default()
    };
    for flag in &needs.variables {
        // An empty value is most often a shell variable that was never set.
        let assigned = flag.split_once('=').filter(|(_, value)| !value.is_empty());
        let (name, value) = assigned.ok_or_else(|| {
            Error::new(format!("`--var {flag}` gives no value")).cure("write NAME=VALUE")
        })?;
        spec.variables
            .entry(name.to_owned())
            .or_default()
            .push(value.to_owned());
    }
    Ok(spec)
}

pub fn features(with: Vec<String>, without: Vec<String>) -> Result<BTreeMap<String, bool>> {
    if let Some(both) = with.iter().find(|feature| without.contains(feature)) {
        return Err(
            Error::new(format!("`{both}` is given to both --with and --without")).cure("keep one"),
        );
    }
    Ok(with
        .into_iter()
        .map(|name| (name, true))
        .chain(without.into_iter().map(|name| (name, false)))
        .collect())
}

/// Such as `90s` or `5m`; a bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let with_unit = if text.parse::<f64>().is_ok() {
        format!("{text}s")
    } else {
        text.to_owned()
    };
    let parsed = with_unit
        .parse::<jiff::SignedDuration>()
        .ok()
        .and_then(|duration| Duration::try_from(duration).ok());
    parsed
        .filter(|duration| !duration.is_zero() && *duration <= LONGEST_DURATION)
        .ok_or_else(|| "write it like 90s or 5m, above zero and at most 24h".to_owned())
}

/// The name of a role or a secret may hold `=`, so the last one counts.
fn resource_policy(text: &str) -> Result<(String, PathBuf), String> {
    text.rsplit_once('=')
        .filter(|(arn, file)| arn.starts_with("arn:") && !file.is_empty())
        .map(|(arn, file)| (arn.to_owned(), file.into()))
        .ok_or_else(|| "write the resource's ARN, then = and the file".to_owned())
}

pub fn concurrency(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|count| (1..=1000).contains(count))
        .ok_or_else(|| "write a number from 1 to 1000".to_owned())
}
