//! Needs → one question for each operation, scope and context.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::rbac::{Operation, Plane};
use super::{Id, Scope, planes};
use crate::model::{Error, Need, Origin, Pattern, Result};

/// One operation at one scope, asked for a need.
#[derive(Debug, Clone)]
pub struct Question {
    pub need: Need,
    pub operation: Operation,
    pub scope: NeededScope,
    /// The operation may be on the other plane.
    pub is_plane_unsure: bool,
    /// Its whole id, where a plan or template leaves some of that open. `scope` is then the part that is known.
    pub open: Option<String>,
    /// Where a role can be assigned, if its own scope is yet to be made.
    pub assign_at: Option<NeededScope>,
    /// Of all the needs that ask it.
    pub origins: BTreeSet<Origin>,
}

/// What a need's pattern comes to. See [`Question`] for the fields.
pub struct Placed {
    pub scope: NeededScope,
    pub open: Option<String>,
}

impl Question {
    /// Where a role for it would go.
    pub fn grant_scope(&self) -> &NeededScope {
        self.assign_at.as_ref().unwrap_or(&self.scope)
    }

    /// For an operation that was asked by its name alone. `listed` holds what providers said of their operations.
    pub fn settle_plane(&mut self, listed: &BTreeMap<String, Plane>) {
        let name = self.operation.name();
        let plane = listed
            .get(&name.to_ascii_lowercase())
            .copied()
            .or_else(|| planes::known_plane(name));
        (self.operation.plane, self.is_plane_unsure) =
            (plane.unwrap_or(Plane::Control), plane.is_none());
    }
}

/// Where an operation is needed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum NeededScope {
    At(Scope),
    /// A scope that waits on variables.
    Unset(Pattern),
}

impl NeededScope {
    pub fn new(pattern: &Pattern) -> Result<Self> {
        if !pattern.unset.is_empty() {
            return Ok(Self::Unset(pattern.clone()));
        }
        // A variable may hold a name or a whole id. An id needs nothing before it.
        let start = pattern
            .text
            .to_ascii_lowercase()
            .rfind("//subscriptions/")
            .map_or(0, |at| at + 1);
        Scope::parse(pattern.text.get(start..).unwrap_or_default()).map(Self::At)
    }

    /// A plan may name only a subnet, and the provider then reads the network around it.
    fn read_by(&self, operation: &Operation, need: &Need) -> Option<Self> {
        need.origin.as_ref()?.address.as_ref()?;
        let kind = operation.name().strip_suffix("/read")?.rsplit('/').next()?;
        let parent = self.known()?.parent()?;
        parent.is_a(kind).then_some(Self::At(parent))
    }

    pub fn known(&self) -> Option<&Scope> {
        match self {
            Self::At(scope) => Some(scope),
            Self::Unset(_) => None,
        }
    }
}

impl fmt::Display for NeededScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(scope) => scope.fmt(f),
            Self::Unset(pattern) => f.write_str(&pattern.text),
        }
    }
}

/// A need with no scope is on `subscription`. Needs that ask the same are merged.
pub fn questions(needs: &[Need], subscription: Option<&Id>) -> Result<Vec<Question>> {
    placed_questions(needs, subscription, |pattern| {
        NeededScope::new(pattern).map(|scope| Placed { scope, open: None })
    })
}

/// The same, where `place` reads the patterns.
pub fn placed_questions(
    needs: &[Need],
    subscription: Option<&Id>,
    place: impl Fn(&Pattern) -> Result<Placed>,
) -> Result<Vec<Question>> {
    let whole = [match subscription {
        Some(id) => Scope::of_subscription(id).path().into(),
        None => Pattern {
            text: "/subscriptions/*".to_owned(),
            unset: BTreeSet::from(["subscription".to_owned()]),
        },
    }];
    let mut asked: Vec<Question> = Vec::new();
    let mut index = BTreeMap::new();
    for need in needs {
        let placed = |error: Error| need.origin.iter().fold(error, Error::at);
        let patterns = if need.resources.is_empty() {
            &whole
        } else {
            need.resources.as_slice()
        };
        let operations = operations(need).map_err(placed)?;
        for pattern in patterns {
            let Placed { scope, open } = place(pattern).map_err(placed)?;
            for operation in &operations {
                let scope = scope.read_by(operation, need).unwrap_or(scope.clone());
                let key = (
                    operation.plane,
                    operation.name().to_ascii_lowercase(),
                    scope.clone(),
                    open.clone(),
                    &need.context,
                );
                let position = *index.entry(key).or_insert(asked.len());
                match asked.get_mut(position) {
                    Some(earlier) => {
                        if need.certainty < earlier.need.certainty {
                            let phases = std::mem::take(&mut earlier.need.phases);
                            let granted_by_platform = earlier.need.granted_by_platform;
                            earlier.need = Need {
                                phases,
                                granted_by_platform,
                                ..need.clone()
                            };
                        }
                        earlier.origins.extend(need.origin.clone());
                        earlier.need.phases.extend(&need.phases);
                        earlier.need.granted_by_platform &= need.granted_by_platform;
                        earlier.need.bites = earlier.need.bites.max(need.bites);
                    }
                    None => asked.push(Question {
                        need: need.clone(),
                        operation: operation.clone(),
                        scope: scope.clone(),
                        is_plane_unsure: false,
                        open: open.clone(),
                        assign_at: None,
                        origins: need.origin.iter().cloned().collect(),
                    }),
                }
            }
        }
    }
    Ok(asked)
}

fn operations(need: &Need) -> Result<Vec<Operation>> {
    // A bare question does not say which plane it means.
    let plane = |name: &str| {
        if need.verbatim {
            planes::plane_of(name)
        } else {
            Plane::Control
        }
    };
    let actions = need
        .actions
        .iter()
        .map(|name| Operation::parse(name, plane(name)));
    actions
        .chain(
            need.data_actions
                .iter()
                .map(|name| Operation::parse(name, Plane::Data)),
        )
        .collect()
}
