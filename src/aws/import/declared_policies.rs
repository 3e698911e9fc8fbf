//! The managed policies that plans and templates declare, by address and by ARN.

use std::collections::HashMap;

use super::removals::may_be_one;
use crate::aws::access::{Attached, policy_name};
use crate::aws::arn::Home;
use crate::aws::policy::Draft;
use crate::input::PartialText;
use crate::model::{Glob, Unread};

const WILDCARDS: [char; 2] = ['*', '?'];

pub struct DeclaredPolicy {
    /// Its Terraform address or logical id.
    pub address: String,
    pub arn: PartialText,
    pub draft: Draft,
    /// Its account, where that is known.
    pub home: Option<Home>,
}

/// Where several policies fit, the one that was declared first counts.
#[derive(Default)]
pub struct DeclaredPolicies {
    policies: Vec<DeclaredPolicy>,
    by_address: HashMap<String, Vec<usize>>,
    by_arn: HashMap<PartialText, usize>,
    /// By the lower-case name that each has in IAM.
    by_name: HashMap<String, Vec<usize>>,
    /// The ARNs that lack at most the deployment's own place, as patterns, by what their names begin with.
    patterns: HashMap<String, Vec<(usize, Glob)>>,
}

impl DeclaredPolicy {
    /// With `doubt`, it is not certain to be attached at all.
    pub fn attached(&self, doubt: Option<&Unread>) -> Attached {
        Attached::drafted(&self.address, &self.draft, doubt)
    }
}

impl DeclaredPolicies {
    pub fn add(&mut self, policy: DeclaredPolicy) {
        let position = self.policies.len();
        let at_address = self.by_address.entry(policy.address.clone()).or_default();
        at_address.push(position);
        self.by_arn.entry(policy.arn.clone()).or_insert(position);
        if policy.arn.first_foreign_hole().is_none() {
            let pattern = policy.arn.widened();
            if !pattern.contains(":aws:policy/") {
                self.by_name
                    .entry(policy_name(&pattern).to_ascii_lowercase())
                    .or_default()
                    .push(position);
            }
            let start = policy_name(&pattern).split(WILDCARDS).next();
            let alike = self.patterns.entry(start.unwrap_or_default().to_owned());
            alike.or_default().push((position, Glob::new(&pattern)));
        }
        self.policies.push(policy);
    }

    /// Those at an address, or at the addresses that a pattern matches.
    pub fn at(&self, pattern: &str) -> Vec<&DeclaredPolicy> {
        if pattern.contains(WILDCARDS) {
            let glob = Glob::new(pattern);
            let all = self.policies.iter();
            return all.filter(|policy| glob.matches(&policy.address)).collect();
        }
        let positions = self.by_address.get(pattern).into_iter().flatten();
        positions
            .filter_map(|position| self.policies.get(*position))
            .collect()
    }

    /// The one whose document replaces that of the account's policy with this name.
    pub fn replacing(&self, name: &str, home: Option<&Home>) -> Option<&DeclaredPolicy> {
        let positions = self.by_name.get(&name.to_ascii_lowercase())?;
        positions
            .iter()
            .filter_map(|position| self.policies.get(*position))
            .find(|policy| may_be_one(policy.home.as_ref(), home))
    }

    /// The one that has this ARN, or will have it.
    pub fn with_arn(&self, arn: &PartialText) -> Option<&DeclaredPolicy> {
        let same = self.by_arn.get(arn).copied();
        let first = same.into_iter().chain(self.first_to_match(arn)).min()?;
        self.policies.get(first)
    }

    /// An ARN may be written out for a policy whose account the file does not say.
    fn first_to_match(&self, arn: &PartialText) -> Option<usize> {
        let written = arn.widened();
        if arn.first_foreign_hole().is_some() || written.contains(":aws:policy/") {
            return None;
        }
        let name = policy_name(&written);
        (0..=name.len())
            .filter_map(|end| self.patterns.get(name.get(..end)?))
            .flatten()
            .filter(|(_, pattern)| pattern.matches(&written))
            .map(|(position, _)| *position)
            .min()
    }
}
