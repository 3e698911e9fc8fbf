//! What aws-auth and access entries say.

use crate::model::reason::{MappingFlaw, MappingReason};
use crate::model::text;

pub fn mapping(reason: &MappingReason) -> String {
    match reason {
        MappingReason::HasAccessEntry => "It has an access entry".into(),
        MappingReason::MappedAt(origin) => format!("Mapped at {origin}"),
        MappingReason::AccountMapped => "Its account is in mapAccounts, which gives it no groups".into(),
        MappingReason::NotMapped => "Neither aws-auth nor an access entry maps it".into(),
        MappingReason::MayBeMapped(why) => format!("It may be mapped: {why}"),
        MappingReason::EntryForInstances(origin) => format!("Its entry at {origin} uses {{{{EC2PrivateDNSName}}}}, which fails for this session"),
        MappingReason::EntryMisses(origin) => format!("Its entry at {origin} does not map it"),
        MappingReason::OnlyInConfigMap => "It is in aws-auth, which a cluster in the mode API ignores; give it an access entry".into(),
        MappingReason::OnlyAccessEntry => "It has an access entry, which a cluster in the mode CONFIG_MAP does not take; use API_AND_CONFIG_MAP".into(),
        MappingReason::CanMatch => "It can match".into(),
        MappingReason::ConfigMapIgnored => "A cluster in the mode API ignores aws-auth; give it an access entry".into(),
        MappingReason::Flaw(of_entry) => flaw(of_entry),
        MappingReason::EntriesNotKnown(why) => format!("The mappings cannot be checked: {why}"),
        MappingReason::CreatedTwice { by_eks_for } => format!(
            "EKS creates aws-auth for {}, so creating it can fail with `configmaps \"aws-auth\" already exists`. That is not a missing permission",
            text::some_of(by_eks_for)
        ),
    }
}

fn flaw(flaw: &MappingFlaw) -> String {
    match flaw {
        MappingFlaw::NoArn(key) => format!("The entry has no `{key}`, so it is dropped"),
        MappingFlaw::NotAList(key) => format!("`{key}` is not a list, so the authenticator cannot read it; start each item with `- `"),
        MappingFlaw::NotAnArn => "This is not an ARN".into(),
        MappingFlaw::Wildcard => "aws-auth has no wildcards; list each role".into(),
        MappingFlaw::SessionArn { right } => format!("A session's ARN never matches; write {right}"),
        MappingFlaw::RoleWithPath { right } => format!("A role's ARN with a path never matches; write {right}"),
        MappingFlaw::NotARoleArn { right } => format!("This is not a role's ARN; write {right}"),
        MappingFlaw::NotAPrincipal => "Only the ARN of a role or a user, with its account's twelve digits, can match".into(),
        MappingFlaw::ReplacedBy(later) => format!("The entry for the same ARN at {later} replaces this one, groups and all; merge the two"),
        MappingFlaw::InstanceNameForPeople => "{{EC2PrivateDNSName}} fails for every session that is not an EC2 instance's; for people, write {{SessionName}}".into(),
        MappingFlaw::LacksNodeGroups(groups) => format!("Nodes cannot join without {}; add it under `groups`", groups.join(" and ")),
    }
}
