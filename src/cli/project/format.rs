//! `iamready.yaml` as it is written. The doc comments become the JSON Schema's descriptions.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::Spanned;
use crate::model::{Cause, Phase};
use crate::run::WrittenWaiver;

type Text = Option<Spanned<String>>;

pub fn json_schema() -> schemars::Schema {
    crate::input::json_schema::<File>()
}

/// The checks that `iamready check` runs when it is given no workload, and the gaps that the team accepts.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "iamready project")]
pub struct File {
    #[serde(rename = "schema")]
    _schema: Schema,
    pub checks: Vec<Spanned<WrittenCheck>>,
    #[serde(default)]
    pub waivers: Vec<Spanned<WrittenWaiver>>,
    /// An earlier JSON report, as for --baseline.
    pub baseline: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
enum Schema {
    #[serde(rename = "iamready.project/v1")]
    V1,
}

/// Each key says what the flag of the same name does. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Check")]
pub struct WrittenCheck {
    /// For --only and the report. Default: its number.
    pub name: Option<String>,
    /// Catalog entries, as NAME or NAME@VERSION.
    #[serde(default)]
    pub workloads: Vec<String>,
    /// Files and folders that say what is needed.
    #[serde(default)]
    pub files: Vec<String>,
    /// Globs of what to leave out of those folders.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// Folders of more workload files.
    #[serde(default, alias = "catalog")]
    pub catalogs: Vec<String>,
    #[serde(default)]
    pub with: Vec<String>,
    #[serde(default)]
    pub without: Vec<String>,
    #[serde(default, alias = "variables")]
    pub vars: IndexMap<String, Spanned<Vec<String>>>,
    /// Only these, by their clusters' or objects' names.
    #[serde(default, alias = "deployment")]
    pub deployments: Vec<String>,
    #[serde(default, alias = "identity")]
    pub identities: Vec<String>,
    #[serde(default, alias = "phase")]
    pub phases: Vec<Phase>,

    /// Files that say what is granted. Without any, the check is live.
    #[serde(default)]
    pub against: Vec<String>,
    /// Read the cloud even though `files` hold a plan or template.
    #[serde(default)]
    pub live: bool,
    pub boundary: Option<String>,
    #[serde(default, alias = "scp")]
    pub scps: Vec<String>,
    /// The file of each resource's policy, by its ARN.
    #[serde(
        default,
        alias = "resource-policy",
        alias = "resource_policy",
        alias = "resource-policies"
    )]
    pub resource_policies: IndexMap<String, String>,
    #[serde(default, alias = "rcp")]
    pub rcps: Vec<String>,
    #[serde(
        default,
        alias = "session-policy",
        alias = "session_policy",
        alias = "session-policies"
    )]
    pub session_policies: Vec<String>,
    /// Who the main identity is.
    pub principal: Option<String>,
    /// Who each identity is, by [WORKLOAD/]IDENTITY.
    #[serde(default)]
    pub principals: IndexMap<String, String>,
    /// Condition keys' values, by [IDENTITY/]KEY.
    #[serde(default)]
    pub context: IndexMap<String, Spanned<Vec<String>>>,
    /// unknown or absent.
    #[serde(alias = "missing-context")]
    pub missing_context: Text,
    /// Causes of `unknown` that do not fail this check.
    #[serde(default, alias = "allow-unknown")]
    pub allow_unknown: Vec<Cause>,
    pub profile: Option<String>,
    pub region: Text,
    /// Such as 90s or 5m.
    pub timeout: Text,
    pub concurrency: Option<Spanned<u32>>,
    pub subscription: Text,
    /// Azure groups that the main identity is in, or IDENTITY=GROUP.
    #[serde(default, alias = "member-of")]
    pub member_of: Vec<String>,
    #[serde(alias = "azure-cloud")]
    pub azure_cloud: Text,
    #[serde(alias = "azure-endpoint")]
    pub azure_endpoint: Option<String>,
    #[serde(alias = "azure-auth")]
    pub azure_auth: Text,
    /// AWS accounts to check live: ids, @FILE, all, or units' ids.
    #[serde(default)]
    pub accounts: Vec<String>,
    #[serde(alias = "assume-role")]
    pub assume_role: Option<String>,
    #[serde(alias = "external-id")]
    pub external_id: Option<String>,
    /// Azure subscriptions to check live: ids, @FILE or all.
    #[serde(default)]
    pub subscriptions: Vec<String>,
}
