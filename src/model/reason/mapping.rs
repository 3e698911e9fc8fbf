//! Reasons why a principal does or does not get into an EKS cluster.

use crate::model::{Origin, Unread};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MappingReason {
    HasAccessEntry,
    MappedAt(Origin),
    /// Its whole account is in mapAccounts.
    AccountMapped,
    NotMapped,
    /// A mapping that is not known yet could be its own.
    MayBeMapped(Unread),
    /// Its entry works only for an EC2 instance's session.
    EntryForInstances(Origin),
    /// This entry was meant for it; the entry's flaw follows.
    EntryMisses(Origin),
    /// It is only in aws-auth, and the cluster's mode is API.
    OnlyInConfigMap,
    /// It has only an access entry, and the cluster's mode is CONFIG_MAP.
    OnlyAccessEntry,
    /// Of an entry: nothing is wrong with it.
    CanMatch,
    /// Of an entry: the cluster's mode is API.
    ConfigMapIgnored,
    Flaw(MappingFlaw),
    /// The entries are not known yet.
    EntriesNotKnown(Unread),
    /// EKS makes the ConfigMap for these resources, and the plan makes it too.
    CreatedTwice {
        by_eks_for: Vec<String>,
    },
}

/// What is wrong with one entry of aws-auth.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MappingFlaw {
    /// It lacks this key.
    NoArn(&'static str),
    /// This key has a map or a single value.
    NotAList(&'static str),
    NotAnArn,
    Wildcard,
    SessionArn {
        right: String,
    },
    RoleWithPath {
        right: String,
    },
    NotARoleArn {
        right: String,
    },
    NotAPrincipal,
    /// A later entry has the same ARN.
    ReplacedBy(Origin),
    /// It is for people, and uses the name that only instances have.
    InstanceNameForPeople,
    LacksNodeGroups(Vec<&'static str>),
}
