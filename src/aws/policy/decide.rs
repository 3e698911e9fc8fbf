//! The decision over all layers: any Deny wins, then every layer must allow.
//!
//! Invariant: `Allowed` and `Denied` hold whatever values the unknown keys have.

use std::collections::BTreeSet;

use super::condition::Condition;
use super::context::{KeyState, Keys};
use super::reserved::Reserved;
use super::statement::{Effect, Policy, Statement};
use crate::model::Truth;

/// How many assumed values one decision may try before it settles for "unknown".
const MAX_CASES: usize = 256;

/// A kind of policy that must allow a request by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// Counted from the root.
    Scp(usize),
    Identity,
    Boundary,
}

/// The named policies of each layer that applies. Each must allow, so one with no policies allows nothing.
#[derive(Default)]
pub struct Layers<'a>(pub Vec<(Layer, Vec<(&'a str, &'a Policy)>)>);

/// A statement, and the name of its policy.
#[derive(Debug, Clone, Copy)]
pub struct Cited<'a> {
    pub policy: &'a str,
    pub statement: &'a Statement,
}

/// The statements of each layer that cover one action.
pub struct Rules<'a> {
    layers: Vec<(Layer, Vec<Cited<'a>>)>,
    reserved: Option<Reserved>,
}

/// What the policies say of one request.
#[derive(Debug)]
pub enum Evaluation<'a> {
    Allowed(Option<Cited<'a>>),
    /// Every layer that certainly blocks. None does when each value of a key fails in a different place.
    Denied(Vec<Block<'a>>),
    Unknown {
        keys: BTreeSet<String>,
        undecided: Vec<Cited<'a>>,
    },
}

/// A layer that stops a request, and how.
#[derive(Debug)]
pub struct Block<'a> {
    pub layer: Layer,
    pub obstacle: Obstacle<'a>,
}

/// Why a layer does not allow a request.
#[derive(Debug)]
pub enum Obstacle<'a> {
    Deny(Cited<'a>),
    /// An Allow covers the action and resource, but this condition fails.
    Condition(Cited<'a>, &'a Condition),
    NoAllow,
    /// AWS keeps the name for itself.
    Reserved,
}

impl<'a> Layers<'a> {
    /// Picks the statements that cover an action, once for all its resources.
    pub fn rules_for(&self, action: &str) -> Rules<'a> {
        let action = action.to_lowercase();
        let covering = |&(policy, document): &(&'a str, &'a Policy)| {
            document
                .statements
                .iter()
                .filter(|statement| statement.actions.cover(&action))
                .map(move |statement| Cited { policy, statement })
        };
        // AWS answers this call whatever any policy says.
        let layers = if action == "sts:getcalleridentity" {
            &[]
        } else {
            self.0.as_slice()
        };
        let layers = layers
            .iter()
            .map(|(layer, policies)| (*layer, policies.iter().flat_map(covering).collect()));
        Rules {
            layers: layers.collect(),
            reserved: Reserved::from_action(&action),
        }
    }
}

impl<'a> Rules<'a> {
    pub fn statements(&self) -> impl Iterator<Item = &Cited<'a>> {
        self.layers.iter().flat_map(|(_, cited)| cited)
    }

    pub fn decide(&self, resource: &str, keys: &dyn Keys) -> Evaluation<'a> {
        match self.settle(resource, keys, &mut { MAX_CASES }) {
            Truth::True | Truth::Unknown
                if self
                    .reserved
                    .is_some_and(|reserved| reserved.covers(resource)) =>
            {
                Evaluation::Denied(vec![Block {
                    layer: Layer::Identity,
                    obstacle: Obstacle::Reserved,
                }])
            }
            Truth::True => {
                let allows = self
                    .layer(Layer::Identity)
                    .filter(|cited| cited.statement.effect == Effect::Allow);
                Evaluation::Allowed(
                    allows
                        .min_by_key(|cited| !cited.statement.applies(resource, keys))
                        .copied(),
                )
            }
            Truth::False => Evaluation::Denied(
                self.layers
                    .iter()
                    .flat_map(|(layer, cited)| blocks(*layer, cited, resource, keys))
                    .collect(),
            ),
            Truth::Unknown => {
                let undecided = self.undecided(resource, keys);
                Evaluation::Unknown {
                    keys: keys_of(&undecided, resource, keys),
                    undecided,
                }
            }
        }
    }

    /// Whether the identity's own policies hold an Allow, whatever else blocks it.
    pub fn granted(&self, resource: &str, keys: &dyn Keys) -> Truth {
        let identity = self
            .layers
            .iter()
            .filter(|(layer, _)| *layer == Layer::Identity);
        Truth::all(identity.map(|(_, cited)| any_applies(cited, Effect::Allow, resource, keys)))
    }

    fn layer(&self, wanted: Layer) -> impl Iterator<Item = &Cited<'a>> {
        self.layers
            .iter()
            .filter(move |(layer, _)| *layer == wanted)
            .flat_map(|(_, cited)| cited)
    }

    /// Kleene logic misses that `k = a` or `k ≠ a` always holds. So where it has no answer, try each value that a
    /// key can have, as far as those can be listed.
    fn settle(&self, resource: &str, keys: &dyn Keys, cases_left: &mut usize) -> Truth {
        let layers = self.layers.iter().map(|(_, cited)| {
            any_applies(cited, Effect::Allow, resource, keys).min(!any_applies(
                cited,
                Effect::Deny,
                resource,
                keys,
            ))
        });
        let truth = Truth::all(layers);
        if truth != Truth::Unknown {
            return truth;
        }
        let open = keys_of(&self.undecided(resource, keys), resource, keys)
            .into_iter()
            .map(|key| key.to_lowercase());
        let Some((values, key)) = open
            .filter(|key| !keys.is_list(key))
            .find_map(|key| Some((self.values_of(&key)?, key)))
        else {
            return truth;
        };
        let absent = (keys.get(&key) == KeyState::Unknown).then_some(KeyState::Absent);
        let mut common = None;
        for state in absent
            .into_iter()
            .chain(values.iter().map(|value| KeyState::One(value)))
        {
            let Some(left) = cases_left.checked_sub(1) else {
                return Truth::Unknown;
            };
            *cases_left = left;
            let case = self.settle(
                resource,
                &Assuming {
                    key: &key,
                    state,
                    rest: keys,
                },
                cases_left,
            );
            if case == Truth::Unknown || *common.get_or_insert(case) != case {
                return Truth::Unknown;
            }
        }
        common.unwrap_or(Truth::Unknown)
    }

    /// One value for each way that the statements can treat a key, if there are only so many.
    fn values_of(&self, key: &str) -> Option<BTreeSet<String>> {
        let tests = || {
            self.statements()
                .flat_map(|cited| &cited.statement.conditions)
                .filter(|condition| condition.key == key)
        };
        if !tests().all(Condition::is_enumerable)
            || self
                .statements()
                .any(|cited| cited.statement.substitutes(key))
        {
            return None;
        }
        let mut values: BTreeSet<String> = tests()
            .flat_map(Condition::plain_values)
            .map(str::to_owned)
            .collect();
        // `Bool` reads "true" in any case, so the values that no statement lists are of two kinds.
        let unlisted_true = ["true", "TRUE", "tRUE"]
            .into_iter()
            .find(|spelling| !values.contains(*spelling))?;
        let unlisted_other = format!(
            "{}-",
            values
                .iter()
                .max_by_key(|value| value.len())
                .map_or("", String::as_str)
        );
        values.extend([unlisted_true.to_owned(), unlisted_other]);
        Some(values)
    }

    /// The statements that could still change the answer.
    fn undecided(&self, resource: &str, keys: &dyn Keys) -> Vec<Cited<'a>> {
        let of_layer = self.layers.iter().flat_map(|(_, cited)| {
            let allowed = any_applies(cited, Effect::Allow, resource, keys) == Truth::True;
            cited
                .iter()
                .filter(move |cited| !(allowed && cited.statement.effect == Effect::Allow))
        });
        of_layer
            .filter(|cited| cited.statement.applies(resource, keys) == Truth::Unknown)
            .copied()
            .collect()
    }
}

fn any_applies(cited: &[Cited<'_>], effect: Effect, resource: &str, keys: &dyn Keys) -> Truth {
    Truth::any(
        cited
            .iter()
            .filter(|cited| cited.statement.effect == effect)
            .map(|cited| cited.statement.applies(resource, keys)),
    )
}

fn keys_of(undecided: &[Cited<'_>], resource: &str, keys: &dyn Keys) -> BTreeSet<String> {
    let mut open = BTreeSet::new();
    for cited in undecided {
        cited.statement.undecided_keys(resource, keys, &mut open);
    }
    open
}

fn blocks<'a>(
    layer: Layer,
    cited: &[Cited<'a>],
    resource: &str,
    keys: &dyn Keys,
) -> impl Iterator<Item = Block<'a>> {
    let of = |effect| {
        cited
            .iter()
            .copied()
            .filter(move |cited| cited.statement.effect == effect)
    };
    let deny = of(Effect::Deny)
        .find(|cited| cited.statement.applies(resource, keys) == Truth::True)
        .map(Obstacle::Deny);
    let no_allow = (any_applies(cited, Effect::Allow, resource, keys) == Truth::False).then(|| {
        let mut near = of(Effect::Allow)
            .filter(|cited| cited.statement.resources.cover(resource, keys) != Truth::False);
        let failed = near.find_map(|cited| {
            Some(Obstacle::Condition(
                cited,
                cited
                    .statement
                    .conditions
                    .iter()
                    .find(|condition| condition.holds(keys) == Truth::False)?,
            ))
        });
        failed.unwrap_or(Obstacle::NoAllow)
    });
    deny.into_iter()
        .chain(no_allow)
        .map(move |obstacle| Block { layer, obstacle })
}

struct Assuming<'a> {
    key: &'a str,
    state: KeyState<'a>,
    rest: &'a dyn Keys,
}

impl Keys for Assuming<'_> {
    fn get(&self, key: &str) -> KeyState<'_> {
        if key == self.key {
            self.state
        } else {
            self.rest.get(key)
        }
    }

    fn is_list(&self, key: &str) -> bool {
        self.rest.is_list(key)
    }
}
