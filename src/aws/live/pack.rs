//! Packing queries into as few simulator calls as possible. A call has one context, and every one of its actions meets
//! every one of its resources.

use std::collections::{BTreeMap, BTreeSet};

use crate::aws::simulation::Query;
use crate::model::NeedContext;

/// No limit is published. Other tools have been seen to send this many.
const MOST_ACTIONS: usize = 100;
const MOST_ARNS: usize = 20;

/// How many resources one simulator call may name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Full,
    /// So that what is said of a whole action is said of one ARN.
    OneResource,
}

/// The queries that one call answers. Never empty, and all in one context.
#[derive(Clone)]
pub struct Batch<'a>(pub Vec<&'a Query>);

/// Groups queries into batches that the simulator takes in one call each.
pub fn pack<'a>(queries: impl IntoIterator<Item = &'a Query>, packing: Packing) -> Vec<Batch<'a>> {
    // The simulator refuses `*` beside an ARN.
    let mut groups: BTreeMap<(&NeedContext, bool), Vec<&Query>> = BTreeMap::new();
    for query in queries {
        groups
            .entry((&query.context, query.resource == "*"))
            .or_default()
            .push(query);
    }
    let most_arns = if packing == Packing::Full {
        MOST_ARNS
    } else {
        1
    };
    let mut batches = Vec::new();
    for mut group in groups.into_values() {
        group.sort();
        let (mut actions, mut resources, mut batch) =
            (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for query in group {
            let is_full = |names: &BTreeSet<&String>, name, most| {
                names.len() == most && !names.contains(name)
            };
            if is_full(&actions, &query.action, MOST_ACTIONS)
                || is_full(&resources, &query.resource, most_arns)
            {
                batches.push(Batch(std::mem::take(&mut batch)));
                actions.clear();
                resources.clear();
            }
            actions.insert(&query.action);
            resources.insert(&query.resource);
            batch.push(query);
        }
        batches.push(Batch(batch));
    }
    batches
}

impl<'a> Batch<'a> {
    pub fn actions(&self) -> BTreeSet<&'a str> {
        self.0.iter().map(|query| query.action.as_str()).collect()
    }

    pub fn resources(&self) -> BTreeSet<&'a str> {
        self.0.iter().map(|query| query.resource.as_str()).collect()
    }

    /// Two smaller batches for one that the simulator refused, unless it is a single query. Its message often says
    /// which actions do not go together: "[a,b] and [c] require different authorization information".
    pub fn split(&self, message: &str) -> Option<[Self; 2]> {
        let first_half = |names: BTreeSet<&'a str>| -> BTreeSet<&str> {
            names.iter().take(names.len() / 2).copied().collect()
        };
        let listed = message
            .split_once('[')
            .and_then(|(_, rest)| rest.split_once(']'));
        let named: BTreeSet<&str> = listed
            .iter()
            .flat_map(|(list, _)| list.split(','))
            .map(str::trim)
            .collect();
        let (actions, resources) = (first_half(self.actions()), first_half(self.resources()));
        self.part(|query| named.contains(query.action.as_str()))
            .or_else(|| self.part(|query| actions.contains(query.action.as_str())))
            .or_else(|| self.part(|query| resources.contains(query.resource.as_str())))
    }

    fn part(&self, goes_first: impl Fn(&Query) -> bool) -> Option<[Self; 2]> {
        let (first, second): (Vec<_>, Vec<_>) = self.0.iter().partition(|query| goes_first(query));
        (!first.is_empty() && !second.is_empty()).then_some([Self(first), Self(second)])
    }
}
