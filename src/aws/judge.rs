//! The local opinion on a question: the evaluator's decision on the witness, weighed against the rest of the pattern.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::access::{Attached, Organization, Principal};
use super::keys::RequestKeys;
use super::policy::{
    Block, Cited, Decision, Effect, KeyState, Keys, Layer, Layers, Obstacle, Rules,
};
use super::question::Question;
use super::shape::{Sample, Shape};
use crate::model::{Cause, ContextValue, Decider, Judgement, Truth, Verdict, text};

/// How many parts of a pattern are tried in search of one that gets another answer.
const MAX_PARTS: usize = 128;

pub struct Local {
    pub judgement: Judgement,
    pub sight: Sight,
    /// An Allow in the identity's own policies is missing, or is not certain to apply.
    pub lacks_allow: bool,
}

pub enum Sight {
    Enough,
    /// An unread policy could change the answer. `doubt` is what those that were read already leave open.
    Partial {
        doubt: Option<Judgement>,
    },
}

/// Stands in for policies that could not be read: whatever blocks a request even then is certain to.
static UNREAD_GRANTS: LazyLock<Attached> =
    LazyLock::new(|| Attached::allow_all("a policy that was not read"));

pub struct Judge<'a> {
    principal: &'a Principal,
    organization: &'a Organization,
    layers: Layers<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(principal: &'a Principal, organization: &'a Organization) -> Self {
        let mut layers = principal.layers(organization);
        for (_, policies) in layers
            .0
            .iter_mut()
            .filter(|(layer, _)| *layer == Layer::Identity && principal.unread_policy().is_some())
        {
            policies.extend(
                UNREAD_GRANTS
                    .document
                    .as_deref()
                    .ok()
                    .map(|all| (UNREAD_GRANTS.name.as_str(), all)),
            );
        }
        Self {
            principal,
            organization,
            layers,
        }
    }

    pub fn judge(&self, question: &Question, keys: &RequestKeys<'_>) -> Local {
        let case = Case {
            judge: self,
            question,
            keys,
            rules: self.layers.rules_for(&question.action.name),
        };
        let lacks_allow = [Sample::First, Sample::Second]
            .into_iter()
            .any(|sample| case.rules.granted(&question.shape.sample(sample), keys) != Truth::True);
        let decision = case.rules.decide(&question.witness, keys);
        let needs_permission = !matches!(decision, Decision::Allowed(None));
        let judgement = case.judgement(decision);
        match self.principal.unread() {
            Some((what, why)) if needs_permission && judgement.verdict() != Verdict::Denied => {
                let doubt = (judgement.verdict() == Verdict::Unknown).then_some(judgement);
                Local {
                    judgement: Judgement::unread(what, why),
                    sight: Sight::Partial { doubt },
                    lacks_allow,
                }
            }
            _ => Local {
                judgement,
                sight: Sight::Enough,
                lacks_allow,
            },
        }
    }
}

struct Case<'a> {
    judge: &'a Judge<'a>,
    question: &'a Question,
    keys: &'a RequestKeys<'a>,
    rules: Rules<'a>,
}

impl<'a> Case<'a> {
    fn judgement(&self, decision: Decision<'a>) -> Judgement {
        match decision {
            Decision::Allowed(None) => Judgement::allowed("It needs no permission"),
            Decision::Allowed(Some(by)) => self.allowed(by),
            Decision::Unknown { keys, undecided } => self.unknown(keys, &undecided),
            Decision::Denied(blocks) => {
                match self
                    .other_parts()
                    .find(|(_, decision)| !matches!(decision, Decision::Denied(_)))
                {
                    Some((_, Decision::Allowed(Some(by)))) => self.narrower(
                        &format!(
                            "{} grants it on only some of these resources",
                            capital(&cite(by))
                        ),
                        decider(by),
                    ),
                    Some((_, Decision::Unknown { keys, undecided }))
                        if doubted(&undecided).is_some() =>
                    {
                        self.unknown(keys, &undecided)
                    }
                    Some(_) => self.narrower(
                        "It is granted, at most, on some of these resources",
                        Decider::default(),
                    ),
                    None => self.denied(&blocks),
                }
            }
        }
    }

    fn allowed(&self, by: Cited<'_>) -> Judgement {
        let second = self
            .rules
            .decide(&self.question.shape.sample(Sample::Second), self.keys);
        if matches!(&second, Decision::Denied(blocks) if blocks.iter().any(|block| !matches!(block.obstacle, Obstacle::Deny(_))))
        {
            return self.narrower(
                &format!(
                    "{} grants it on only some of these resources",
                    capital(&cite(by))
                ),
                decider(by),
            );
        }
        let mut judgement =
            Judgement::allowed(format!("Allowed by {}", cite(by))).decided_by(decider(by));
        if self
            .rules
            .statements()
            .any(|cited| cited.statement.effect == Effect::Deny)
        {
            judgement.note = self.other_parts().find_map(|(part, decision)| {
                let Decision::Denied(blocks) = decision else {
                    return None;
                };
                blocks.iter().find_map(|block| match block.obstacle {
                    Obstacle::Deny(deny) if !deny.statement.is_concealed => Some(format!(
                        "{} denies it on {}",
                        capital(&cite(deny)),
                        part.to_glob()
                    )),
                    _ => None,
                })
            });
        }
        judgement
    }

    fn denied(&self, blocks: &[Block<'_>]) -> Judgement {
        let mut grounds: Vec<_> = blocks.iter().map(|block| self.ground(block)).collect();
        grounds.sort_by_key(|(cause, ..)| *cause);
        let detail = capital(&text::join(
            grounds.iter().map(|(_, detail, _)| detail),
            "; ",
        ));
        match grounds.into_iter().next() {
            Some((cause, _, by)) => Judgement::denied(cause, detail).decided_by(by),
            None => Judgement::denied(
                Cause::Condition,
                "Whatever the unknown keys hold, either its Allow fails or a Deny applies",
            ),
        }
    }

    fn ground(&self, block: &Block<'_>) -> (Cause, String, Decider) {
        let (cause, layer) = match (block.layer, &block.obstacle) {
            (Layer::Scp(_), _) => (Cause::Scp, "the service control policy "),
            (Layer::Boundary, _) => (Cause::Boundary, "the permissions boundary "),
            (Layer::Identity, Obstacle::Deny(_)) => (Cause::ExplicitDeny, ""),
            (Layer::Identity, Obstacle::Condition(..)) => (Cause::Condition, ""),
            (Layer::Identity, Obstacle::NoAllow | Obstacle::Reserved) => (Cause::NoAllow, ""),
        };
        let statement =
            |by: &Cited<'_>| format!("statement {} of {layer}{}", by.statement.label, by.policy);
        match (&block.obstacle, block.layer) {
            (Obstacle::Deny(by), _) => {
                (cause, format!("{} denies it", statement(by)), decider(*by))
            }
            (Obstacle::Condition(by, failed), _) => (
                cause,
                format!(
                    "{} would allow it, but its {} test of {} fails",
                    statement(by),
                    failed.operator_name,
                    failed.spelled_key
                ),
                decider(*by),
            ),
            (Obstacle::Reserved, _) => (
                cause,
                "AWS keeps this name for itself, so no policy can allow it".to_owned(),
                Decider::default(),
            ),
            (Obstacle::NoAllow, Layer::Identity) => {
                (cause, "no policy allows it".to_owned(), Decider::default())
            }
            (Obstacle::NoAllow, Layer::Boundary) => {
                let name = self
                    .judge
                    .principal
                    .boundary
                    .present()
                    .map(|boundary| boundary.name.clone());
                (
                    cause,
                    format!(
                        "{layer}{} does not allow it",
                        name.as_deref().unwrap_or_default()
                    ),
                    Decider {
                        policy: name,
                        statement: None,
                    },
                )
            }
            (Obstacle::NoAllow, Layer::Scp(depth)) => {
                let level = self.judge.organization.levels().nth(depth);
                (
                    cause,
                    format!(
                        "no service control policy of {} allows it",
                        level.map_or("", |level| &level.target)
                    ),
                    Decider::default(),
                )
            }
        }
    }

    fn unknown(&self, keys: BTreeSet<String>, undecided: &[Cited<'_>]) -> Judgement {
        if let Some(judgement) = doubted(undecided) {
            return judgement;
        }
        let unsupported = undecided.iter().find_map(|by| {
            Some((
                *by,
                by.statement
                    .conditions
                    .iter()
                    .find(|condition| condition.operator.is_none())?,
            ))
        });
        if let Some((by, condition)) = unsupported {
            let detail = format!(
                "{} has a {} condition that iamready cannot read",
                capital(&cite(by)),
                condition.operator_name
            );
            return Judgement::unknown(Cause::Unsupported, detail).decided_by(decider(by));
        }
        let settings = keys.iter().flat_map(|key| {
            match self
                .question
                .context
                .iter()
                .find(|(given, _)| given.eq_ignore_ascii_case(key))
            {
                Some((_, ContextValue::Unset { unset })) if !unset.is_empty() => {
                    unset.iter().map(|name| how_to_set(name)).collect()
                }
                _ if key.eq_ignore_ascii_case("aws:RequestedRegion") => vec![how_to_set("region")],
                _ => vec![format!("--context {key}=VALUE")],
            }
        });
        let by = undecided.first().copied();
        let tested = by
            .map(|by| format!(", tested by {}", cite(by)))
            .unwrap_or_default();
        let detail = format!(
            "It turns on {}{tested}; settle it with {}",
            text::join(&keys, " and "),
            text::join(settings.collect::<BTreeSet<_>>(), " and ")
        );
        Judgement::unknown(Cause::Condition, detail)
            .decided_by(by.map(decider).unwrap_or_default())
            .turning_on(keys)
    }

    fn narrower(&self, what: &str, by: Decider) -> Judgement {
        let unset = &self.question.resource.unset;
        let cure = if unset.is_empty() {
            "their names are made at run time, so the grant has to cover them all".to_owned()
        } else {
            format!(
                "settle it with {}",
                text::join(unset.iter().map(|name| how_to_set(name)), " and ")
            )
        };
        Judgement::unknown(Cause::NarrowerScope, format!("{what}; {cure}")).decided_by(by)
    }

    /// Decisions on other ARNs that fit the pattern: a second sample, and wherever it overlaps the statements' own.
    fn other_parts(&self) -> impl Iterator<Item = (Shape, Decision<'a>)> {
        let whole = &self.question.shape;
        let mut parts = if whole.is_concrete() {
            Vec::new()
        } else {
            vec![whole.clone()]
        };
        for pattern in self
            .rules
            .statements()
            .flat_map(|cited| &cited.statement.resources.patterns)
            .filter(|_| !whole.is_concrete())
        {
            let theirs = Shape::glob(&pattern.to_glob(|key| {
                if let KeyState::One(value) = self.keys.get(key) {
                    value.to_owned()
                } else {
                    "*".to_owned()
                }
            }));
            // Past the limit, each statement still gets its overlap with the whole.
            let crossed = if parts.len() < MAX_PARTS {
                parts.len()
            } else {
                1
            };
            let overlaps: BTreeSet<Shape> = parts
                .iter()
                .take(crossed)
                .filter_map(|part| part.overlap(&theirs))
                .collect();
            let known = parts.len().min(MAX_PARTS);
            let new: Vec<Shape> = overlaps
                .into_iter()
                .filter(|overlap| !parts.iter().take(known).any(|part| part == overlap))
                .collect();
            parts.extend(new);
        }
        parts.into_iter().map(|part| {
            let decision = self.rules.decide(&part.sample(Sample::Second), self.keys);
            (part, decision)
        })
    }
}

/// The verdict where a statement that is not fully known could decide.
pub(super) fn doubted(undecided: &[Cited<'_>]) -> Option<Judgement> {
    let (by, why) = undecided
        .iter()
        .find_map(|by| Some((*by, by.statement.doubt.as_ref()?)))?;
    Some(
        Judgement::unknown(why.cause(), format!("It turns on {}: {why}", by.policy))
            .decided_by(decider(by)),
    )
}

fn how_to_set(variable: &str) -> String {
    match variable {
        "region" => "--region".to_owned(),
        field if field.contains('.') => format!("a manifest that sets {field}"),
        name => format!("--var {name}=VALUE"),
    }
}

fn cite(by: Cited<'_>) -> String {
    format!("statement {} of {}", by.statement.label, by.policy)
}

pub(super) fn decider(by: Cited<'_>) -> Decider {
    Decider {
        policy: Some(by.policy.to_owned()),
        statement: Some(by.statement.label.clone()),
    }
}

fn capital(sentence: &str) -> String {
    let mut chars = sentence.chars();
    chars
        .next()
        .map(|first| first.to_ascii_uppercase())
        .into_iter()
        .chain(chars)
        .collect()
}
