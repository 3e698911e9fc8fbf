//! Grants → few statements.
//!
//! A statement allows each of its actions on each of its resources. Two may become one if every new pair is granted
//! anyway, or cannot arise: `ec2:DeleteVpc` is never asked about a subnet.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::grant::{ActionGrant, Conditions, is_no_stricter};
use crate::aws::arn::Place;
use crate::aws::question::takes;
use crate::aws::table::Action;
use crate::aws::witness;
use crate::model::GlobSet;

const EC2_CREATE_ACTION: &str = "ec2:CreateAction";

/// What one statement will hold.
#[derive(Clone)]
pub struct Group<'a> {
    pub conditions: &'a Conditions,
    pub actions: BTreeSet<&'a str>,
    pub resources: BTreeSet<&'a str>,
    pub grants: Vec<&'a ActionGrant>,
}

/// Which statements may become one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// Those with the same resources.
    Alike,
    /// Also those of one service, which still reads well.
    WithinServices,
    /// Any, which is a little shorter.
    AcrossServices,
}

/// The grants that no other covers, by action.
pub struct Distinct(BTreeMap<&'static str, Vec<ActionGrant>>);

type Reaches<'a> = BTreeMap<&'static str, Reach<'a>>;

/// All that one action is granted.
struct Reach<'a> {
    action: &'static Action,
    grants: &'a [ActionGrant],
    // Most actions are never tried beside another's resources, so these two are made on first use.
    resources: OnceCell<GlobSet<'a>>,
    /// The table knows the type of each of its resources, and so is trusted to say which it does not take.
    is_typed: OnceCell<bool>,
}

impl Distinct {
    pub fn new(mut grants: Vec<ActionGrant>) -> Self {
        pool_creating_calls(&mut grants);
        let mut by_action = BTreeMap::<&'static str, Vec<ActionGrant>>::new();
        for grant in grants {
            let action: &'static Action = grant.action;
            by_action.entry(&action.name).or_default().push(grant);
        }
        by_action.values_mut().for_each(drop_covered);
        Self(by_action)
    }

    /// In an order that depends only on the content.
    pub fn groups(&self, merging: Merging) -> Vec<Group<'_>> {
        let groups = self.alike();
        if merging == Merging::Alike {
            return groups;
        }
        let reaches: Reaches<'_> = (self.0.iter())
            .filter_map(|(name, grants)| Some((*name, Reach::new(grants)?)))
            .collect();
        let by_service = packed(groups, &reaches, Action::service);
        match merging {
            Merging::AcrossServices => packed(by_service, &reaches, |_| "any service"),
            Merging::Alike | Merging::WithinServices => by_service,
        }
    }

    /// Actions with the same resources and conditions share a group.
    fn alike(&self) -> Vec<Group<'_>> {
        let mut groups = BTreeMap::<(BTreeSet<&str>, &Conditions), Vec<&ActionGrant>>::new();
        for grants in self.0.values() {
            let mut by_conditions = BTreeMap::<&Conditions, Vec<&ActionGrant>>::new();
            for grant in grants {
                let same = by_conditions.entry(&grant.conditions).or_default();
                same.push(grant);
            }
            for (conditions, grants) in by_conditions {
                let resources = grants.iter().map(|it| it.resource.as_str()).collect();
                let same = groups.entry((resources, conditions)).or_default();
                same.extend(grants);
            }
        }
        let groups = groups.into_iter();
        groups
            .map(|((resources, conditions), grants)| Group {
                conditions,
                actions: grants.iter().map(|it| it.action.name.as_str()).collect(),
                resources,
                grants,
            })
            .collect()
    }
}

/// Merges the groups that have the same conditions, and whose actions are of one family.
fn packed<'a>(
    mut groups: Vec<Group<'a>>,
    reaches: &Reaches<'_>,
    family_of: fn(&Action) -> &str,
) -> Vec<Group<'a>> {
    // The largest take in the others.
    groups.sort_by_key(|group| std::cmp::Reverse(group.actions.len()));
    let mut families = BTreeMap::<(&str, &Conditions), Vec<Group<'_>>>::new();
    for group in groups {
        let family = match group.grants.first().copied() {
            Some(first) if !group.resources.contains("*") => family_of(first.action),
            _ => "*",
        };
        let hosts = families.entry((family, group.conditions)).or_default();
        let rest = group.spread_over(hosts, reaches);
        hosts.extend(rest);
    }
    families.into_values().flatten().collect()
}

impl<'a> Group<'a> {
    /// Moves as much of it as it can into the hosts, and gives back what is left.
    fn spread_over(mut self, hosts: &mut [Self], reaches: &Reaches<'_>) -> Option<Self> {
        let mut open = Vec::from_iter(hosts.iter_mut().filter(|it| self.can_take(it, reaches)));
        if let Some(host) = open.iter_mut().find(|it| it.can_take(&self, reaches)) {
            host.absorb(self);
            return None;
        }
        // An action is shorter than an ARN, so it pays to repeat a few of them where their resources already stand.
        let length = |texts: &BTreeSet<&str>| texts.iter().map(|it| it.len()).sum::<usize>();
        for host in open {
            if host.can_take(&self, reaches) {
                host.absorb(self);
                return None;
            }
            let shared = &self.resources & &host.resources;
            if length(&shared) > length(&self.actions) {
                host.absorb(self.split_off(shared));
            }
        }
        Some(self)
    }

    /// Whether its actions may stand beside the other's resources too.
    fn can_take(&self, other: &Self, reaches: &Reaches<'_>) -> bool {
        let mut added = other.resources.difference(&self.resources);
        added.all(|resource| {
            let mut own = self.actions.iter().filter_map(|it| reaches.get(*it));
            own.all(|reach| reach.gains_nothing_by(resource, self.conditions))
        })
    }

    fn absorb(&mut self, other: Self) {
        self.actions.extend(other.actions);
        self.resources.extend(other.resources);
        self.grants.extend(other.grants);
    }

    /// Its actions on these of its resources.
    fn split_off(&mut self, resources: BTreeSet<&'a str>) -> Self {
        self.resources.retain(|it| !resources.contains(it));
        let is_moved = |grant: &&ActionGrant| resources.contains(grant.resource.as_str());
        let (grants, kept) = self.grants.iter().copied().partition(is_moved);
        self.grants = kept;
        Self {
            conditions: self.conditions,
            actions: self.actions.clone(),
            resources,
            grants,
        }
    }
}

impl<'a> Reach<'a> {
    fn new(grants: &'a [ActionGrant]) -> Option<Self> {
        Some(Self {
            action: grants.first()?.action,
            grants,
            resources: OnceCell::new(),
            is_typed: OnceCell::new(),
        })
    }

    fn is_typed(&self) -> bool {
        let is_typed = |it: &ActionGrant| it.kind.is_some() && takes(it.action, &it.resource);
        *self
            .is_typed
            .get_or_init(|| self.grants.iter().all(is_typed))
    }

    fn holds(&self, resource: &str, conditions: &Conditions) -> bool {
        let all = || GlobSet::new(self.grants.iter().map(|it| it.resource.as_str()));
        let covering = self.resources.get_or_init(all).covering(resource);
        let mut grants = covering.filter_map(|position| self.grants.get(position));
        grants.any(|grant| is_no_stricter(&grant.conditions, conditions))
    }

    /// Whether the action may stand beside this resource too.
    fn gains_nothing_by(&self, resource: &str, conditions: &Conditions) -> bool {
        if self.holds(resource, conditions) {
            return true;
        }
        let anywhere = Place::new(None, None, None);
        let types = self.action.types.iter();
        let mut fits = types.filter_map(|kind| witness::fit(resource, kind, &anywhere));
        // A fit names one partition, where the resource may stand for all.
        let is_one_partition = !resource.starts_with("arn:*");
        fits.all(|fit| is_one_partition && self.holds(&fit.pattern, conditions)) && self.is_typed()
    }
}

/// For the grants of one action.
fn drop_covered(grants: &mut Vec<ActionGrant>) {
    grants.sort_by(|a, b| (&a.resource, &a.conditions).cmp(&(&b.resource, &b.conditions)));
    grants.dedup_by(|a, b| a.resource == b.resource && a.conditions == b.conditions);
    let resources = GlobSet::new(grants.iter().map(|it| it.resource.as_str()));
    let mut dropped = BTreeSet::new();
    for (position, grant) in grants.iter().enumerate() {
        // Of two that cover each other, such as `*` and `**`, one stays.
        let is_covered = resources.covering(&grant.resource).any(|other| {
            other != position
                && !dropped.contains(&other)
                && (grants.get(other))
                    .is_some_and(|it| is_no_stricter(&it.conditions, &grant.conditions))
        });
        if is_covered {
            dropped.insert(position);
        }
    }
    let mut positions = 0..;
    grants.retain(|_| positions.next().is_some_and(|at| !dropped.contains(&at)));
}

/// EC2 tags dozens of types with one action. No call creates another's type, so one list of calls serves them all.
fn pool_creating_calls(grants: &mut [ActionGrant]) {
    let mut pools = BTreeMap::<Conditions, (BTreeSet<String>, Vec<&mut ActionGrant>)>::new();
    for grant in grants {
        let tests = grant.conditions.get_mut("StringEquals");
        if let Some(calls) = tests.and_then(|tests| tests.remove(EC2_CREATE_ACTION)) {
            let (all_calls, members) = pools.entry(grant.conditions.clone()).or_default();
            all_calls.extend(calls);
            members.push(grant);
        }
    }
    for (calls, members) in pools.into_values() {
        for grant in members {
            let tests = (grant.conditions.entry("StringEquals".to_owned())).or_default();
            tests.insert(
                EC2_CREATE_ACTION.to_owned(),
                calls.iter().cloned().collect(),
            );
        }
    }
}
