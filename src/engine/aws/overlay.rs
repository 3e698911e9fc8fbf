//! Laying policy files, a boundary and SCPs over an account that was read from files.

use std::collections::BTreeSet;

use super::access::{AwsAccess, AwsBound};
use crate::aws::access::{Attached, inline_name};
use crate::aws::arn::PrincipalName;
use crate::aws::import::{allows_everything, attach_policy_file, policy_owner, scp_level};
use crate::aws::policy::Dialect;
use crate::engine::evidence::Evidence;
use crate::engine::provider::Binding;
use crate::input::Document;
use crate::model::{Assumption, Error, Fact, IdleFlag, Result, Warning, text};

/// A policy file, and whose inline policy it says it is.
struct PolicyFile<'a> {
    document: &'a Document,
    policy: Attached,
    owner: Option<(PrincipalName, &'a str)>,
    is_used: bool,
}

/// A policy file goes to its owner, or else to the leads; the boundary and the SCPs to everyone.
pub fn overlay(evidence: &Evidence, bound: &[AwsBound], access: &mut AwsAccess) -> Result<()> {
    let attach = |document| attach_policy_file(document, Dialect::Identity);
    let mut files = Vec::new();
    for document in &evidence.policies {
        files.push(PolicyFile {
            document,
            policy: attach(document)?,
            owner: policy_owner(document),
            is_used: false,
        });
    }
    access.boundary = evidence.boundary.as_ref().map(attach).transpose()?;
    propose_scps(evidence, access)?;

    let has_unnamed_holder = bound
        .iter()
        .any(|bound| matches!(bound.binding, Binding::Holder(_)));
    let owners: BTreeSet<&PrincipalName> = access.policy_owners.iter().collect();
    if has_unnamed_holder && owners.len() > 1 {
        return Err(Error::new(format!(
            "the policy files belong to {}",
            text::some_of(owners)
        ))
        .cure("say whose to check with --principal"));
    }
    let leads = bound.iter().filter(|bound| bound.subject.is_lead);
    let leads: BTreeSet<PrincipalName> = leads
        .filter_map(|lead| Some(access.record(lead)?.who().clone()))
        .collect();
    let named = access
        .account
        .records
        .iter_mut()
        .map(|record| (record, true));
    for (record, is_named) in named.chain(
        access
            .holder
            .iter_mut()
            .filter(|_| has_unnamed_holder)
            .map(|record| (record, false)),
    ) {
        record.is_changed |=
            access.boundary.is_some() || access.account.organization.proposed.is_some();
        let Fact::Present(principal) = &mut record.principal else {
            continue;
        };
        for file in &mut files {
            match &file.owner {
                Some((owner, name)) if owner.could_be(&principal.who) => {
                    let earlier = inline_name(
                        name,
                        &owner.kind.map(|kind| kind.to_string()).unwrap_or_default(),
                        &principal.who.name,
                    );
                    principal.policies.retain(|policy| policy.name != earlier);
                }
                Some(_) if is_named => continue,
                None if !leads.contains(&principal.who) => continue,
                Some(_) | None => {}
            }
            principal.policies.push(file.policy.clone());
            (file.is_used, record.is_changed) = (true, true);
        }
        if let Some(boundary) = &access.boundary
            && let Fact::Present(old) =
                std::mem::replace(&mut principal.boundary, Fact::Present(boundary.clone()))
        {
            access.assumptions.push(Assumption::BoundaryReplaced {
                boundary: old.name,
                principal: principal.who.to_string(),
            });
        }
    }
    for file in files.iter().filter(|file| !file.is_used) {
        let idle = |(owner, _): &(PrincipalName, _)| IdleFlag::PolicyOf {
            file: file.document.origin.clone(),
            holder: owner.to_string(),
        };
        access
            .warnings
            .extend(file.owner.as_ref().map(idle).map(Warning::NoEffect));
    }
    Ok(())
}

/// An SCP among the grants can only limit them. One that allows everything would undo the others of its level.
fn propose_scps(evidence: &Evidence, access: &mut AwsAccess) -> Result<()> {
    let mut scps = evidence.scps.clone();
    for saved in &evidence.saved_scps {
        if !allows_everything(saved)? {
            access
                .assumptions
                .push(Assumption::ScpApplies(saved.origin.clone()));
            scps.push(saved.clone());
        }
    }
    if !scps.is_empty() {
        let (level, only_denies) = scp_level(&scps)?;
        if only_denies {
            access.assumptions.push(Assumption::FullAwsAccess);
        }
        access.account.organization.proposed = Some(level);
    }
    Ok(())
}
