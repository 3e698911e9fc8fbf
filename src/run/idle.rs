//! The flags that change nothing in a run.

use super::check::Check;
use super::spec::CheckSpec;
use crate::model::{Cloud, IdleFlag, Report, Warning};

/// Those that none of these checks can use.
pub fn idle_flags(flags: &CheckSpec, checks: &[Check]) -> Vec<Warning> {
    let (azure, aws) = (&flags.azure, Some(Cloud::Aws));
    // Each with its cloud, and whether it is only for a live check.
    let all = [
        ("--profile", flags.profile.is_some(), aws, true),
        ("--region", flags.region.is_some(), aws, false),
        ("--boundary", flags.boundary.is_some(), aws, false),
        ("--scp", !flags.scps.is_empty(), aws, false),
        (
            "--resource-policy",
            !flags.resource_policies.is_empty(),
            aws,
            false,
        ),
        ("--rcp", !flags.rcps.is_empty(), aws, false),
        (
            "--session-policy",
            !flags.session_policies.is_empty(),
            aws,
            false,
        ),
        ("--accounts", !flags.accounts.accounts.is_empty(), aws, true),
        (
            "--assume-role",
            flags.accounts.assume_role.is_some(),
            aws,
            true,
        ),
        (
            "--external-id",
            flags.accounts.external_id.is_some(),
            aws,
            true,
        ),
        ("--timeout", flags.timeout.is_some(), None, true),
        ("--concurrency", flags.concurrency.is_some(), None, true),
        (
            "--subscription",
            azure.subscription.is_some(),
            Some(Cloud::Azure),
            false,
        ),
        (
            "--subscriptions",
            !flags.accounts.subscriptions.is_empty(),
            Some(Cloud::Azure),
            true,
        ),
        (
            "--member-of",
            !azure.member_of.is_empty(),
            Some(Cloud::Azure),
            false,
        ),
        (
            "--azure-cloud",
            azure.azure_cloud.is_some(),
            Some(Cloud::Azure),
            true,
        ),
        (
            "--azure-endpoint",
            azure.azure_endpoint.is_some(),
            Some(Cloud::Azure),
            true,
        ),
        (
            "--azure-auth",
            azure.azure_auth.is_some(),
            Some(Cloud::Azure),
            true,
        ),
    ];
    let mut idle = Vec::new();
    for (flag, _, cloud, is_live) in all.into_iter().filter(|(_, is_given, ..)| *is_given) {
        let is_on_cloud = |check: &&Check| {
            check
                .inputs
                .targets
                .iter()
                .any(|target| cloud.is_none_or(|cloud| target.cloud() == cloud))
        };
        let mut on_cloud = checks.iter().filter(is_on_cloud).peekable();
        if let (None, Some(cloud)) = (on_cloud.peek(), cloud) {
            idle.push(IdleFlag::OtherCloud(flag, cloud));
        } else if is_live && !on_cloud.any(Check::is_live) {
            idle.push(IdleFlag::Offline(flag));
        }
    }
    for glob in &flags.exclude {
        if !checks
            .iter()
            .any(|check| check.inputs.used_exclusions.contains(glob))
        {
            idle.push(IdleFlag::Exclude(glob.clone()));
        }
    }
    idle.into_iter().map(Warning::NoEffect).collect()
}

/// The identities whose principals the flags name, and that the report does not hold.
pub fn idle_principals(flags: &CheckSpec, report: &Report) -> Vec<Warning> {
    if !flags.identities.is_empty() || !flags.deployments.is_empty() {
        return Vec::new();
    }
    let named = flags
        .principals
        .iter()
        .filter_map(|flag| flag.identity.as_ref());
    let unchecked = named.filter(|name| {
        !report
            .identities
            .iter()
            .any(|checked| name.names(&checked.id.workload, &checked.id.identity))
    });
    unchecked
        .map(|name| Warning::NoEffect(IdleFlag::Principal(name.clone())))
        .collect()
}
