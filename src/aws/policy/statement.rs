//! A parsed policy, and whether one statement covers a request.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use super::condition::Condition;
use super::context::Keys;
use super::requester::Principals;
use super::text::PolicyText;
use crate::model::{Glob, Shortlist, Truth, Unread};

#[derive(Debug)]
pub struct Policy {
    pub statements: Vec<Statement>,
    /// The document itself, for snapshots.
    pub json: String,
    pub(super) by_resource: OnceLock<Option<Box<ByResource>>>,
}

/// Finds the statements of a long policy that could cover a resource.
#[derive(Debug)]
pub(super) struct ByResource {
    patterns: Shortlist,
    /// The position of each pattern's statement.
    statements: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
pub enum Effect {
    Allow,
    Deny,
}

#[derive(Debug)]
pub struct Statement {
    /// Its Sid, or `#N` for the Nth.
    pub label: String,
    pub line: usize,
    pub effect: Effect,
    /// Only in a resource's policy, a trust policy or an RCP.
    pub principals: Option<Principals>,
    pub actions: Actions,
    pub resources: Resources,
    pub conditions: Vec<Condition>,
    /// Part of it is not known yet, and stands here at its widest. So it may apply, and never certainly does.
    pub doubt: Option<Unread>,
    /// Not even its effect is known, so it stands here once as an Allow and once as a Deny.
    pub is_blank: bool,
    /// It is sensitive: nothing in it may be shown.
    pub is_concealed: bool,
    /// As it was written, in JSON. `None` if it is concealed, or stands for statements that are not known.
    pub quote: Option<Arc<str>>,
}

/// A statement's `Action` or `NotAction`.
#[derive(Debug)]
pub struct Actions {
    /// It is a `NotAction`.
    pub negated: bool,
    pub written: Vec<String>,
    exact: HashSet<String>,
    wildcards: Vec<Glob>,
}

/// A statement's `Resource` or `NotResource`.
#[derive(Debug)]
pub struct Resources {
    /// It is a `NotResource`.
    pub negated: bool,
    pub patterns: Vec<PolicyText>,
    /// The statement has neither, as in a trust policy. It then covers whatever holds the policy, unless that is a key.
    pub is_left_out: bool,
    shortlist: OnceLock<Option<Box<Shortlist>>>,
}

impl Policy {
    /// In their order: all that could cover the resource, and perhaps others. Without one, all.
    pub(super) fn statements_on(&self, resource: Option<&str>) -> impl Iterator<Item = &Statement> {
        let shortlisted = resource.and_then(|resource| {
            let index = self
                .by_resource
                .get_or_init(|| ByResource::new(&self.statements))
                .as_ref()?;
            let found = index
                .patterns
                .of(resource)
                .filter_map(|at| index.statements.get(at));
            Some(BTreeSet::from_iter(found.copied()))
        });
        let all = if shortlisted.is_some() {
            &[]
        } else {
            self.statements.as_slice()
        };
        let shortlisted = shortlisted.into_iter().flatten();
        shortlisted
            .filter_map(|at| self.statements.get(at))
            .chain(all)
    }
}

impl ByResource {
    fn new(statements: &[Statement]) -> Option<Box<Self>> {
        /// The patterns of fewer have a shortlist of their own, if they need one.
        const FEW: usize = 32;
        if statements.len() <= FEW {
            return None;
        }
        let (mut patterns, mut positions) = (Vec::new(), Vec::new());
        for (position, Statement { resources, .. }) in statements.iter().enumerate() {
            // An empty pattern is always tried.
            if resources.negated {
                patterns.push("");
            } else {
                patterns.extend(
                    resources
                        .patterns
                        .iter()
                        .map(|it| it.plain().unwrap_or_default()),
                );
            }
            positions.resize(patterns.len(), position);
        }
        Some(Box::new(Self {
            patterns: Shortlist::new(&patterns)?,
            statements: positions,
        }))
    }
}

impl Actions {
    pub(super) fn new(written: Vec<String>, negated: bool) -> Self {
        let (wildcards, exact): (Vec<_>, Vec<_>) = written
            .iter()
            .map(|action| action.to_lowercase())
            .partition(|action| action.contains(['*', '?']));
        Self {
            negated,
            written,
            exact: exact.into_iter().collect(),
            wildcards: wildcards.iter().map(|action| Glob::new(action)).collect(),
        }
    }

    pub fn cover(&self, lower_case_action: &str) -> bool {
        (self.exact.contains(lower_case_action)
            || self
                .wildcards
                .iter()
                .any(|glob| glob.matches(lower_case_action)))
            != self.negated
    }
}

impl Resources {
    pub(super) fn new(patterns: Vec<PolicyText>, negated: bool) -> Self {
        Self {
            negated,
            patterns,
            is_left_out: false,
            shortlist: OnceLock::new(),
        }
    }

    pub(super) fn left_out() -> Self {
        Self {
            is_left_out: true,
            ..Self::new(vec![PolicyText::new("*", false)], false)
        }
    }

    pub(super) fn cover(&self, resource: &str, keys: &dyn Keys) -> Truth {
        let like = |pattern: &PolicyText| pattern.like(resource, keys);
        let make = || {
            // One that holds a variable is always tried.
            let texts = self
                .patterns
                .iter()
                .map(|it| it.plain().unwrap_or_default());
            Shortlist::new(&Vec::from_iter(texts)).map(Box::new)
        };
        let listed = match self.shortlist.get_or_init(make) {
            Some(shortlist) => {
                let places = shortlist.of(resource);
                Truth::any(places.filter_map(|at| self.patterns.get(at)).map(like))
            }
            None => Truth::any(self.patterns.iter().map(like)),
        };
        if self.negated { !listed } else { listed }
    }
}

impl Statement {
    /// Whether it stands for statements that a plan does not show, and that are taken to allow at most.
    pub fn is_unseen_grant(&self) -> bool {
        matches!(self.doubt, Some(Unread::Unresolved(_)))
            && self.effect == Effect::Allow
            && self.actions.written == ["*"]
    }

    /// For a request whose action it is known to cover.
    pub(super) fn applies(&self, resource: &str, keys: &dyn Keys) -> Truth {
        Truth::all(
            std::iter::once(self.resources.cover(resource, keys))
                .chain(
                    self.conditions
                        .iter()
                        .map(|condition| condition.holds(keys)),
                )
                .chain(self.doubt.as_ref().map(|_| Truth::Unknown)),
        )
    }

    /// Adds the keys that keep [`Self::applies`] from an answer.
    pub(super) fn undecided_keys(
        &self,
        resource: &str,
        keys: &dyn Keys,
        undecided: &mut BTreeSet<String>,
    ) {
        if self.resources.cover(resource, keys) == Truth::Unknown {
            undecided.extend(
                self.resources
                    .patterns
                    .iter()
                    .flat_map(|pattern| pattern.unknown_variables(keys)),
            );
        }
        for condition in self
            .conditions
            .iter()
            .filter(|condition| condition.holds(keys) == Truth::Unknown)
        {
            undecided.extend(condition.undecided_keys(keys));
        }
    }

    /// Whether a lower-case key stands in it as a policy variable.
    pub(super) fn substitutes(&self, key: &str) -> bool {
        self.resources
            .patterns
            .iter()
            .chain(self.conditions.iter().flat_map(Condition::texts))
            .any(|text| text.mentions(key))
    }
}
