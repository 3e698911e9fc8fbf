//! The decision over all layers: any Deny wins, the SCPs must allow, and so must the requester's own policies, the
//! resource's, or both.
//!
//! Invariant: `Allowed` and `Denied` hold whatever values the unknown keys have.

use std::collections::BTreeSet;

use super::condition::Condition;
use super::context::{KeyState, Keys};
use super::requester::{Naming, Requester};
use super::reserved::Reserved;
use super::statement::{Effect, Policy, Statement};
use crate::model::Truth;

/// How many assumed values one decision may try before it settles for "unknown".
const MAX_CASES: usize = 256;

/// A kind of policy that has a say in a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// Counted from the root.
    Scp(usize),
    Identity,
    Boundary,
    Session,
    /// The resource control policies of all levels. They only deny.
    Rcp,
    Resource,
    /// A KMS key's grants. They only allow.
    Grant,
}

/// Who asks, and how they stand to the resource.
#[derive(Debug, Clone, Copy)]
pub struct Parties<'a> {
    pub requester: &'a Requester,
    /// The resource is another account's, so both sides must allow.
    pub is_foreign: bool,
    /// It is a key or a role, which admits nobody whom its own policy does not.
    pub must_admit: bool,
    /// The ARN by which its own policy knows it, where the request has another.
    pub known_as: Option<&'a str>,
}

/// The named policies of each layer that applies. One with no policies allows nothing.
#[derive(Default)]
pub struct Layers<'a>(pub Vec<(Layer, Vec<(&'a str, &'a Policy)>)>);

/// A statement, and the name of its policy.
#[derive(Debug, Clone, Copy)]
pub struct Cited<'a> {
    pub policy: &'a str,
    pub statement: &'a Statement,
    pub naming: Naming,
    known_as: Option<&'a str>,
}

impl Cited<'_> {
    /// Whether it covers the request, whoever makes it.
    fn covers(&self, resource: &str, keys: &dyn Keys) -> Truth {
        self.statement
            .applies(self.known_as.unwrap_or(resource), keys)
    }

    fn applies(&self, resource: &str, keys: &dyn Keys) -> Truth {
        self.naming.by_account.min(self.covers(resource, keys))
    }
}

/// The statements of each layer that cover one action.
pub struct Rules<'a> {
    layers: Vec<(Layer, Vec<Cited<'a>>)>,
    reserved: Option<Reserved>,
    is_foreign: bool,
    must_admit: bool,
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
    /// Picks the statements that cover an action, once for all its resources. For layers that name no principals.
    pub fn rules_for(&self, action: &str) -> Rules<'a> {
        self.rules(action, None, None)
    }

    /// The same for any layers, less the statements that are about others.
    pub fn rules_between(&self, action: &str, parties: Parties<'a>) -> Rules<'a> {
        self.rules(action, Some(parties), None)
    }

    /// Either of those. With `only`, the rules hold for that one resource, and a long policy is not gone through.
    pub fn rules(
        &self,
        action: &str,
        parties: Option<Parties<'a>>,
        only: Option<&str>,
    ) -> Rules<'a> {
        let action = action.to_lowercase();
        // AWS answers this call whatever any policy says.
        let applying = if action == "sts:getcalleridentity" {
            &[]
        } else {
            self.0.as_slice()
        };
        let mut layers = Vec::new();
        for (layer, policies) in applying {
            let mut cited = Vec::new();
            let known_as = parties
                .and_then(|it| it.known_as)
                .filter(|_| *layer == Layer::Resource);
            // KMS accepts a statement with no `Resource`, and applies it to no key.
            let is_of_a_key = *layer == Layer::Resource && action.starts_with("kms:");
            for &(policy, document) in policies {
                for statement in document
                    .statements_on(only.map(|resource| known_as.unwrap_or(resource)))
                    .filter(|it| it.actions.cover(&action))
                    .filter(|it| !(is_of_a_key && it.resources.is_left_out))
                {
                    let naming = match (&statement.principals, parties) {
                        (Some(named), Some(parties)) => {
                            named.naming(parties.requester, statement.effect == Effect::Deny)
                        }
                        _ => Naming::FULL,
                    };
                    if naming.by_account != Truth::False {
                        cited.push(Cited {
                            policy,
                            statement,
                            naming,
                            known_as,
                        });
                    }
                }
            }
            layers.push((*layer, cited));
        }
        Rules {
            layers,
            reserved: Reserved::from_action(&action),
            is_foreign: parties.is_some_and(|it| it.is_foreign),
            must_admit: parties.is_some_and(|it| it.must_admit),
        }
    }
}

impl<'a> Rules<'a> {
    pub fn statements(&self) -> impl Iterator<Item = &Cited<'a>> {
        self.layers.iter().flat_map(|(_, cited)| cited)
    }

    pub fn decide(&self, resource: &str, keys: &dyn Keys) -> Evaluation<'a> {
        match self.settle(resource, keys, &mut { MAX_CASES }) {
            _ if self
                .reserved
                .is_some_and(|reserved| reserved.covers(resource)) =>
            {
                let mut blocks = self.blocks(resource, keys);
                blocks.push(Block {
                    layer: Layer::Identity,
                    obstacle: Obstacle::Reserved,
                });
                Evaluation::Denied(blocks)
            }
            Truth::True => {
                let is_own = self.granted(resource, keys) == Truth::True;
                let granting = [Layer::Identity, Layer::Resource, Layer::Grant]
                    .into_iter()
                    .skip(usize::from(!is_own));
                let allows = granting
                    .flat_map(|layer| self.layer(layer))
                    .filter(|cited| cited.statement.effect == Effect::Allow);
                Evaluation::Allowed(
                    allows
                        .min_by_key(|cited| (!cited.applies(resource, keys), !cited.naming.by_role))
                        .copied(),
                )
            }
            Truth::False => Evaluation::Denied(self.blocks(resource, keys)),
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
        self.allows(|layer| layer == Layer::Identity, resource, keys)
    }

    /// Whether the resource lets the requester in with no Allow of the requester's own, if nothing denies it.
    pub fn granted_by_resource(&self, resource: &str, keys: &dyn Keys) -> Truth {
        self.by_resource_alone(self.limits(resource, keys), resource, keys)
    }

    fn by_resource_alone(&self, limits: Truth, resource: &str, keys: &dyn Keys) -> Truth {
        let alone = |layer| {
            let admitted = self.admits(layer, resource, keys);
            admitted.directly.max(admitted.by_role.min(limits))
        };
        let by_policy = if self.is_foreign {
            Truth::False
        } else {
            alone(Layer::Resource)
        };
        by_policy.max(alone(Layer::Grant))
    }

    /// Whether the resource leaves the decision to the requester's own policies. One that was not read does.
    fn defers(&self, resource: &str, keys: &dyn Keys) -> Truth {
        let has_a_say = (self.is_foreign || self.must_admit)
            && self
                .layers
                .iter()
                .any(|(layer, _)| *layer == Layer::Resource);
        if !has_a_say {
            return Truth::True;
        }
        Truth::any(
            [Layer::Resource, Layer::Grant]
                .map(|layer| self.admits(layer, resource, keys).by_account),
        )
    }

    /// Whether enough of the layers that can grant do.
    fn permitted(&self, resource: &str, keys: &dyn Keys) -> Truth {
        let limits = self.limits(resource, keys);
        Truth::all([
            self.granted(resource, keys),
            limits,
            self.defers(resource, keys),
        ])
        .max(self.by_resource_alone(limits, resource, keys))
    }

    fn limits(&self, resource: &str, keys: &dyn Keys) -> Truth {
        self.allows(
            |layer| matches!(layer, Layer::Boundary | Layer::Session),
            resource,
            keys,
        )
    }

    /// Whether each of these layers that is there holds an Allow.
    fn allows(&self, is_wanted: fn(Layer) -> bool, resource: &str, keys: &dyn Keys) -> Truth {
        let wanted = self.layers.iter().filter(|(layer, _)| is_wanted(*layer));
        Truth::all(wanted.map(|(_, cited)| any_applies(cited, Effect::Allow, resource, keys)))
    }

    /// How closely the Allows of a layer that cover the request name the requester.
    fn admits(&self, layer: Layer, resource: &str, keys: &dyn Keys) -> Naming {
        let (mut directly, mut by_role, mut by_account) =
            (Truth::False, Truth::False, Truth::False);
        for cited in self
            .layer(layer)
            .filter(|cited| cited.statement.effect == Effect::Allow)
        {
            let covers = cited.covers(resource, keys);
            directly = directly.max(covers.min(cited.naming.directly));
            by_role = by_role.max(covers.min(cited.naming.by_role));
            by_account = by_account.max(covers.min(cited.naming.by_account));
        }
        Naming {
            directly,
            by_role,
            by_account,
        }
    }

    /// Every Deny, and each missing Allow that another layer does not make up for.
    fn blocks(&self, resource: &str, keys: &dyn Keys) -> Vec<Block<'a>> {
        let is_refused = self.permitted(resource, keys) == Truth::False;
        let must_allow = |layer| match layer {
            Layer::Scp(_) => true,
            Layer::Identity => {
                is_refused && self.by_resource_alone(Truth::True, resource, keys) == Truth::False
            }
            Layer::Boundary | Layer::Session => is_refused,
            Layer::Resource => is_refused && self.defers(resource, keys) == Truth::False,
            Layer::Rcp | Layer::Grant => false,
        };
        let layers = self.layers.iter();
        layers
            .flat_map(|(layer, cited)| blocks(*layer, cited, must_allow(*layer), resource, keys))
            .collect()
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
        let denies = self
            .layers
            .iter()
            .map(|(_, cited)| any_applies(cited, Effect::Deny, resource, keys));
        let truth = Truth::all([
            !Truth::any(denies),
            self.allows(|layer| matches!(layer, Layer::Scp(_)), resource, keys),
            self.permitted(resource, keys),
        ]);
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
        let of_layer = self.layers.iter().flat_map(|(layer, cited)| {
            // An Allow for the account does not make one for the role idle.
            let allowed = match layer {
                Layer::Resource | Layer::Grant => {
                    let admitted = self.admits(*layer, resource, keys);
                    let is_enough = self
                        .granted(resource, keys)
                        .min(self.limits(resource, keys))
                        .min(self.defers(resource, keys));
                    admitted.directly.max(is_enough)
                }
                _ => any_applies(cited, Effect::Allow, resource, keys),
            } == Truth::True;
            cited
                .iter()
                .filter(move |cited| !(allowed && cited.statement.effect == Effect::Allow))
        });
        of_layer
            .filter(|cited| match cited.applies(resource, keys) {
                Truth::True => {
                    cited.statement.effect == Effect::Allow
                        && (cited.naming.by_role == Truth::Unknown
                            || cited.naming.directly == Truth::Unknown)
                }
                applies => applies == Truth::Unknown,
            })
            .copied()
            .collect()
    }
}

fn any_applies(cited: &[Cited<'_>], effect: Effect, resource: &str, keys: &dyn Keys) -> Truth {
    Truth::any(
        cited
            .iter()
            .filter(|cited| cited.statement.effect == effect)
            .map(|cited| cited.applies(resource, keys)),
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
    must_allow: bool,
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
        .find(|cited| cited.applies(resource, keys) == Truth::True)
        .map(Obstacle::Deny);
    let no_allow = (must_allow
        && any_applies(cited, Effect::Allow, resource, keys) == Truth::False)
        .then(|| {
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
