//! Telling documents apart by their content, so that users never have to say what a file is.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::value::RawValue;

use super::{Document, Node, Source};

/// What a document is, as its fields tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Workload,
    NeedSet,
    Project,
    Snapshot,
    TkgConfig,
    InstallConfig,
    /// Anything with `apiVersion` and `kind`.
    KubernetesObject,
    IamPolicy,
    AwsExport,
    /// What `terraform show -json` prints, of a plan or of state.
    Terraform,
    CloudFormation,
    ArmTemplate,
    ArmParameters,
}

/// The keys under which the AWS CLI wraps a policy document.
const POLICY_KEYS: [&str; 4] = ["Statement", "PolicyVersion", "PolicyDocument", "Document"];
/// Those under which it prints a resource's policy, as text.
const RESOURCE_POLICY_KEYS: [&str; 4] = [
    "Policy",
    "policyText",
    "ResourcePolicy",
    "Attributes.Policy",
];
const TKG_KEYS: [&str; 4] = [
    "INFRASTRUCTURE_PROVIDER",
    "CLUSTER_PLAN",
    "AWS_REGION",
    "AZURE_SUBSCRIPTION_ID",
];
const EXPORT_KEYS: [&str; 3] = ["UserDetailList", "RoleDetailList", "GroupDetailList"];

impl Document {
    /// What it is, if it is anything that iamready reads.
    pub fn kind(&self) -> Option<Kind> {
        Kind::of(&self.root)
    }
}

impl Kind {
    pub fn of(root: &Node) -> Option<Self> {
        let has = |key: &str| root.entries().iter().any(|(name, _)| name == key);
        let schema = root
            .text_at("schema")
            .and_then(|schema| schema.split('/').next());
        let of_arm = root.text_at("$schema").unwrap_or_default().to_lowercase();
        Some(match schema {
            Some("iamready.workload") => Self::Workload,
            Some("iamready.needs") => Self::NeedSet,
            Some("iamready.project") => Self::Project,
            Some("iamready.snapshot") => Self::Snapshot,
            _ if of_arm.contains("deploymenttemplate.json") => Self::ArmTemplate,
            _ if of_arm.contains("deploymentparameters.json") => Self::ArmParameters,
            _ if has("apiVersion") && has("kind") => Self::KubernetesObject,
            _ if has("baseDomain") && (has("apiVersion") || has("platform")) => Self::InstallConfig,
            // `--output yaml-stream` prints a list of pages.
            _ if root.items().first().is_some_and(|page| {
                is_export(|key| page.get(key).is_some(), page.entries().len())
            }) =>
            {
                Self::AwsExport
            }
            _ if has("AWSTemplateFormatVersion")
                || root.get("Resources").is_some_and(|all| {
                    all.entries()
                        .iter()
                        .any(|(_, one)| one.get("Type").is_some())
                }) =>
            {
                Self::CloudFormation
            }
            _ if POLICY_KEYS.into_iter().any(has)
                || root.at("Policy.Content").is_some()
                || RESOURCE_POLICY_KEYS.into_iter().any(|key| {
                    root.text_at(key)
                        .is_some_and(|text| text.contains("\"Statement\""))
                })
                || root
                    .text_at("Version")
                    .is_some_and(|version| version == "2012-10-17") =>
            {
                Self::IamPolicy
            }
            _ if TKG_KEYS.into_iter().any(has) => Self::TkgConfig,
            // A workload file that lacks only its schema gets a better error from its own reader.
            _ if has("identities") && has("cloud") => Self::Workload,
            _ => return None,
        })
    }

    /// The kinds that can be too large to hold as a tree, found without building one.
    pub fn of_large_json(source: &Source) -> Option<Self> {
        let mut values = serde_json::Deserializer::from_str(&source.text)
            .into_iter::<BTreeMap<String, &RawValue>>();
        let entries = values.next()?.ok()?;
        if entries
            .get("schema")
            .is_some_and(|schema| schema.get().starts_with("\"iamready.snapshot/"))
        {
            Some(Self::Snapshot)
        } else if ["format_version", "terraform_version", "@level"]
            .iter()
            .any(|key| entries.contains_key(*key))
        {
            Some(Self::Terraform)
        } else {
            is_export(|key| entries.contains_key(key), entries.len()).then_some(Self::AwsExport)
        }
    }
}

/// A later page may hold nothing but policies, or nothing at all.
fn is_export(has: impl Fn(&str) -> bool, keys: usize) -> bool {
    let of_any_page = ["IsTruncated", "Policies", "Marker"]
        .into_iter()
        .filter(|key| has(key))
        .count();
    EXPORT_KEYS.into_iter().any(&has) || (has("IsTruncated") && of_any_page == keys)
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Workload => "a workload file",
            Self::NeedSet => "a shared set of needs",
            Self::Project => "a project file",
            Self::Snapshot => "a snapshot",
            Self::TkgConfig => "a TKG cluster config",
            Self::InstallConfig => "an OpenShift install-config",
            Self::KubernetesObject => "a Kubernetes object",
            Self::IamPolicy => "an IAM policy",
            Self::AwsExport => "an AWS account export",
            Self::Terraform => "a Terraform plan or state",
            Self::CloudFormation => "a CloudFormation template",
            Self::ArmTemplate => "an ARM template",
            Self::ArmParameters => "an ARM template's parameter file",
        })
    }
}
