//! The tools that apply a plan or a template. Each is a workload, whose needs come from the resources in it.

use crate::aws::table::{self, CallTable};

/// The identity that runs the tool.
pub const DEPLOYER: &str = "deployer";
/// The feature that adds later updates, and destroying it all.
pub const LIFECYCLE: &str = "lifecycle";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    CloudFormation,
}

impl Tool {
    const ALL: [Self; 2] = [Self::Terraform, Self::CloudFormation];

    pub fn of_workload(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.workload() == name)
    }

    /// By how a resource type is spelled.
    pub(super) fn of_type(kind: &str) -> Self {
        if kind.contains("::") {
            Self::CloudFormation
        } else {
            Self::Terraform
        }
    }

    pub fn workload(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::CloudFormation => "cloudformation",
        }
    }

    pub fn table(self) -> &'static CallTable {
        match self {
            Self::Terraform => &table::TERRAFORM,
            Self::CloudFormation => &table::CLOUDFORMATION,
        }
    }

    /// The attribute that holds all of a resource's tags.
    pub fn tags(self) -> &'static str {
        match self {
            Self::Terraform => "tags_all",
            Self::CloudFormation => "Tags",
        }
    }

    /// A name such as `QueueName`, as its attributes are spelled.
    pub fn attribute(self, name: &str) -> String {
        let mut spelled = String::new();
        let mut follows_word = false;
        for letter in name.chars() {
            match self {
                Self::Terraform if letter.is_ascii_uppercase() && follows_word => {
                    spelled.extend(['_', letter.to_ascii_lowercase()]);
                }
                Self::Terraform => spelled.push(letter.to_ascii_lowercase()),
                Self::CloudFormation => spelled.push(letter),
            }
            follows_word = letter.is_ascii_lowercase();
        }
        spelled
    }
}
