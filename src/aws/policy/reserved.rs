//! Names that AWS keeps for itself. No policy lets anyone create or change them.

use crate::aws::arn::Arn;

const CHANGES_TO_ROLES: [&str; 16] = [
    "attachrolepolicy",
    "createrole",
    "createservicelinkedrole",
    "deleterole",
    "deleterolepermissionsboundary",
    "deleterolepolicy",
    "deleteservicelinkedrole",
    "detachrolepolicy",
    "passrole",
    "putrolepermissionsboundary",
    "putrolepolicy",
    "tagrole",
    "untagrole",
    "updateassumerolepolicy",
    "updaterole",
    "updateroledescription",
];

const CHANGES_TO_POLICIES: [&str; 7] = [
    "createpolicy",
    "createpolicyversion",
    "deletepolicy",
    "deletepolicyversion",
    "setdefaultpolicyversion",
    "tagpolicy",
    "untagpolicy",
];

/// The resources that a lower-case action can never be taken on.
#[derive(Clone, Copy)]
pub enum Reserved {
    Starting(&'static str),
    /// AWS managed policies.
    OwnedByAws,
}

impl Reserved {
    pub fn from_action(action: &str) -> Option<Self> {
        match action.split_once(':')? {
            ("iam", name) if CHANGES_TO_ROLES.contains(&name) => {
                Some(Self::Starting("role/aws-reserved/"))
            }
            ("iam", name) if CHANGES_TO_POLICIES.contains(&name) => Some(Self::OwnedByAws),
            ("kms", "createalias" | "updatealias" | "deletealias") => {
                Some(Self::Starting("alias/aws/"))
            }
            _ => None,
        }
    }

    pub fn covers(self, resource: &str) -> bool {
        Arn::parse(resource).is_some_and(|arn| match self {
            Self::Starting(start) => arn.resource.starts_with(start),
            Self::OwnedByAws => arn.account == "aws",
        })
    }
}
