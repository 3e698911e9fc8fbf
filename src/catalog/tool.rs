//! The tools that apply a plan or a template. Each is a workload, whose needs come from the resources in it.

use crate::aws::table::{self, CallTable};

/// The identity that runs the tool.
pub const DEPLOYER: &str = "deployer";
/// The feature that adds later updates, and destroying it all.
pub const LIFECYCLE: &str = "lifecycle";
/// On Azure, the feature with which the tool registers the resource providers that it uses.
pub const REGISTER_PROVIDERS: &str = "register-providers";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    CloudFormation,
    /// Terraform on Azure.
    AzureRm,
    Arm,
}

impl Tool {
    const ALL: [Self; 4] = [
        Self::Terraform,
        Self::CloudFormation,
        Self::AzureRm,
        Self::Arm,
    ];

    /// `terraform` is that of both clouds.
    pub fn of_workload(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.file() == name)
    }

    /// By how a resource type is spelled.
    pub(super) fn of_type(kind: &str) -> Self {
        if kind.contains("::") {
            Self::CloudFormation
        } else if kind.contains('/') {
            Self::Arm
        } else if kind.trim_start_matches("data.").starts_with("az") {
            Self::AzureRm
        } else {
            Self::Terraform
        }
    }

    pub fn workload(self) -> &'static str {
        match self {
            Self::Terraform | Self::AzureRm => "terraform",
            Self::CloudFormation => "cloudformation",
            Self::Arm => "arm",
        }
    }

    /// The name of its workload's file.
    pub fn file(self) -> &'static str {
        match self {
            Self::AzureRm => "terraform-azure",
            other => other.workload(),
        }
    }

    /// Azure has none: there, a resource's operations follow from its type.
    pub fn table(self) -> Option<&'static CallTable> {
        match self {
            Self::Terraform => Some(&table::TERRAFORM),
            Self::CloudFormation => Some(&table::CLOUDFORMATION),
            Self::AzureRm | Self::Arm => None,
        }
    }

    /// The attribute that holds all of a resource's tags.
    pub fn tags(self) -> &'static str {
        match self {
            Self::Terraform => "tags_all",
            Self::CloudFormation => "Tags",
            Self::AzureRm | Self::Arm => "tags",
        }
    }

    /// A name such as `QueueName`, as its attributes are spelled.
    pub fn attribute(self, name: &str) -> String {
        let mut spelled = String::new();
        let mut follows_word = false;
        for letter in name.chars() {
            match self {
                Self::Terraform | Self::AzureRm if letter.is_ascii_uppercase() && follows_word => {
                    spelled.extend(['_', letter.to_ascii_lowercase()]);
                }
                Self::Terraform | Self::AzureRm | Self::Arm => {
                    spelled.push(letter.to_ascii_lowercase())
                }
                Self::CloudFormation => spelled.push(letter),
            }
            follows_word = letter.is_ascii_lowercase();
        }
        spelled
    }
}
