//! What Azure Policy says of a write.

use std::collections::BTreeSet;

use crate::model::Unread;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AzurePolicyReason {
    Refuses {
        assignment: String,
        title: Option<String>,
        scope: String,
        /// The definition's name in its initiative.
        member: Option<String>,
        /// It is the resource group that Azure makes for the resource that is refused.
        is_of_own_group: bool,
        /// Those that the rule goes by if it is met, and otherwise those that are not known.
        fields: BTreeSet<PolicyField>,
        is_rule_met: bool,
        /// The rule is met, and known to apply.
        is_certain: bool,
    },
    /// The platform makes such a resource only for some clusters.
    OnlyIfMade,
}

/// The fields that are evaluated.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PolicyField {
    Type,
    Name,
    Location,
    Tags,
    Tag(String),
}

/// What of Azure Policy was left out. A text is an assignment's name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum PolicyUnseen {
    Assignments(Unread),
    Exemptions,
    Definition(String, Unread),
    /// With the fields and functions that are not evaluated.
    Rule(String, BTreeSet<String>),
    /// It may bear on resources that exist, or that the platform makes.
    OnOthers(String),
}
