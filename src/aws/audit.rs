//! What a principal's policies allow beyond its needs. Pure.

use std::collections::{BTreeMap, BTreeSet};

use super::access::{Attached, Organization, Principal};
use super::arn::Place;
use super::escalation;
use super::judge::Judge;
use super::keys::{Circumstances, RequestKeys};
use super::policy::{Comparison, Effect, Evaluation, Layer, Layers, Quantifier, Statement};
use super::question::{Question, Questions};
use super::shape::{Sample, Shape};
use super::table::{self, Action};
use super::witness;
use crate::model::reason::Reading;
use crate::model::{
    Escalation, Excess, GlobSet, Judgement, Level, LooseGrant, Need, NotAudited, Pattern, Surplus,
    Verdict, WiderGrant,
};

/// A statement for every service that leaves more than this is told by its counts.
const MOST_LISTED: usize = 500;

/// One principal, and all that it is known to need.
pub struct Holdings<'a> {
    pub principal: &'a Principal,
    pub organization: &'a Organization,
    /// What holds for any of its requests.
    pub circumstances: &'a Circumstances,
    pub place: &'a Place,
    pub requests: Vec<(&'a Question, RequestKeys<'a>)>,
}

struct Auditor<'a> {
    held: &'a Holdings<'a>,
    layers: Layers<'a>,
    /// By action.
    needed: BTreeMap<&'a str, Needed<'a>>,
    /// The Denies, and the Allows of boundaries and SCPs.
    limits: Vec<&'a Statement>,
}

struct Needed<'a> {
    questions: Vec<&'a Question>,
    resources: GlobSet<'a>,
}

pub fn surplus(held: &Holdings<'_>) -> Surplus {
    let (auditor, mut surplus) = (Auditor::new(held), Surplus::default());
    for policy in distinct(&held.principal.policies) {
        let statements = policy.document.iter().flat_map(|it| &it.statements);
        for statement in statements.filter(|it| it.effect == Effect::Allow) {
            if is_hidden(statement) {
                surplus.leave_out(NotAudited::Hidden(policy.name.clone()));
            } else {
                let grant = auditor.loose_grant(&policy.name, statement);
                surplus.grants.push(grant);
            }
        }
        if let Some((name, why)) = policy.why_unread() {
            let unread = Judgement::unread(Reading::Named(name.to_owned()), why);
            surplus.leave_out(NotAudited::Unread(unread.reasons));
        }
    }
    if let Some((what, why)) = held.principal.unread() {
        surplus.leave_out(NotAudited::Unread(Judgement::unread(what, why).reasons));
    }
    surplus.grants.retain(|grant| !grant.is_empty());
    surplus.grants.sort_by_key(LooseGrant::rank);
    let patterns = held
        .requests
        .iter()
        .map(|(question, _)| &*question.resource);
    surplus.unset = (patterns.flat_map(Pattern::unset_names).cloned()).collect();
    surplus.removable = removable(held, &surplus.grants);
    surplus
}

impl<'a> Auditor<'a> {
    fn new(held: &'a Holdings<'a>) -> Self {
        let mut by_action = BTreeMap::<&str, Vec<&Question>>::new();
        for &(question, _) in &held.requests {
            let same = by_action.entry(&question.action.name).or_default();
            same.push(question);
        }
        let needed = by_action.into_iter().map(|(action, questions)| {
            let patterns = questions.iter().map(|&it| it.resource.text.as_str());
            let resources = GlobSet::new(BTreeSet::from_iter(patterns));
            let needed = Needed {
                questions,
                resources,
            };
            (action, needed)
        });
        let layers = held.principal.layers(held.organization);
        let mut limits = Vec::new();
        for (layer, policies) in &layers.0 {
            let statements = policies.iter().flat_map(|&(_, policy)| &policy.statements);
            limits.extend(
                statements.filter(|it| *layer != Layer::Identity || it.effect == Effect::Deny),
            );
        }
        Self {
            held,
            needed: needed.collect(),
            layers,
            limits,
        }
    }

    fn loose_grant(&self, policy: &str, statement: &Statement) -> LooseGrant {
        let mut grant = LooseGrant::new(policy.to_owned(), statement.label.clone());
        let (patterns, mut escalations) = (patterns_of(statement), Vec::new());
        for action in actions_of(statement) {
            let needed = self.needed.get(action.name.as_str());
            let is_loose = |pattern: &&String| match needed {
                Some(needed) => self.goes_beyond(action, pattern, needed),
                None => self.reaches(action, pattern),
            };
            let loose = BTreeSet::from_iter(patterns.iter().filter(is_loose).cloned());
            if loose.is_empty() {
                continue;
            }
            let narrows = |key: &str| narrows(statement, key);
            let ways =
                (loose.iter()).find_map(|it| escalation::through(&action.name, it, &narrows));
            escalations.extend(ways.map(|kind| Escalation::new(kind, &action.name)));
            match needed {
                Some(needed) => grant.wider.push(WiderGrant {
                    action: action.name.clone(),
                    level: action.level,
                    granted: loose,
                    needed: (needed.questions.iter().map(|it| it.resource.text.clone())).collect(),
                }),
                None => grant.excess.push(Excess {
                    action: action.name.clone(),
                    level: action.level,
                    count: None,
                    needed: BTreeSet::new(),
                }),
            }
        }
        grant.excess.extend(unknown_actions(statement));
        grant.excess.sort_by_key(|it| it.level);
        grant.wider.sort_by_key(|it| it.level);
        if grant.excess.len() > MOST_LISTED && is_for_every_service(statement) {
            grant.excess = counted(&grant.excess);
        }
        grant.escalations = Escalation::merged(escalations);
        grant
    }

    /// Whether some request for the action on the pattern gets past every Deny, boundary and SCP.
    fn reaches(&self, action: &Action, pattern: &str) -> bool {
        let anywhere = Place {
            region: None,
            ..self.held.place.clone()
        };
        let sample = if pattern == "*" {
            pattern.to_owned()
        } else {
            let mut types = action.types.iter();
            match types.find_map(|kind| witness::fit(pattern, kind, &anywhere)) {
                Some(fit) => fit.shape.sample(Sample::First),
                None => return false,
            }
        };
        // Where no limit names resources, one resource speaks for all.
        let lower = action.name.to_lowercase();
        let mut limits = self.limits.iter().filter(|it| it.actions.cover(&lower));
        if limits.all(|it| !it.resources.negated && patterns_of(it) == ["*"]) {
            return self.gets_past(action, &sample);
        }
        let judge = Judge::new(self.held.principal, self.held.organization);
        let questions = Questions::new(vec![Need::asked(&action.name, pattern)], &anywhere);
        questions.asked.iter().any(|question| {
            let keys = self.held.circumstances.keys_for(question);
            judge.judge(question, &keys).judgement.verdict() != Verdict::Denied
        })
    }

    fn gets_past(&self, action: &Action, resource: &str) -> bool {
        if self.limits.is_empty() {
            return true;
        }
        let rules = self.layers.rules_for(&action.name);
        let decision = rules.decide(resource, self.held.circumstances);
        // What needs no permission is no grant's doing.
        !matches!(decision, Evaluation::Denied(_) | Evaluation::Allowed(None))
    }

    /// Whether the pattern lets a needed action at resources that no need names. Regions and accounts do not count.
    fn goes_beyond(&self, action: &Action, pattern: &str, needed: &Needed<'_>) -> bool {
        if needed.resources.covers(pattern) {
            return false;
        }
        action.types.iter().any(|kind| {
            // Further types go with the needed ones, or are other ways to them. Only tagging reaches all of a service.
            let mut asked = needed.questions.iter().filter_map(|it| it.kind);
            let counts = action.is_tagging || asked.any(|it| it.name == kind.name);
            counts
                && witness::fit(pattern, kind, self.held.place).is_some_and(|fit| {
                    !needed.resources.covers(&fit.pattern)
                        && self.gets_past(action, &fit.shape.sample(Sample::First))
                })
        })
    }
}

/// The policies that can all go: each serves no need that narrower ones do not meet.
fn removable(held: &Holdings<'_>, grants: &[LooseGrant]) -> Vec<(String, Option<String>)> {
    let looseness = |policy: &Attached| {
        let own = || grants.iter().filter(|grant| grant.policy == policy.name);
        let excess = own().flat_map(|grant| &grant.excess);
        let actions: usize = excess.map(|it| it.count.unwrap_or(1)).sum();
        (actions, own().map(|it| it.wider.len()).sum::<usize>())
    };
    let mut narrower = held.principal.clone();
    narrower.policies = distinct(&held.principal.policies).cloned().collect();
    narrower.policies.retain(|policy| policy.document.is_ok());
    narrower.policies.sort_by_cached_key(looseness);
    let mut removable = Vec::new();
    while let Some(policy) = narrower.policies.pop() {
        let statements = || policy.document.iter().flat_map(|it| &it.statements);
        // Taking a Deny away would allow more.
        if statements().any(|it| it.effect == Effect::Deny || is_hidden(it)) {
            continue;
        }
        let judge = Judge::new(&narrower, held.organization);
        let is_relied_on = held.requests.iter().any(|(question, keys)| {
            statements().any(|it| touches(it, question)) && judge.judge(question, keys).lacks_allow
        });
        if !is_relied_on {
            removable.push((policy.name.clone(), None));
        }
    }
    removable
}

/// A user may have a policy both by itself and through a group.
fn distinct(policies: &[Attached]) -> impl Iterator<Item = &Attached> {
    let mut seen = BTreeSet::new();
    policies.iter().filter(move |policy| {
        let json = policy.document.as_ref().map(|it| it.json.as_str());
        seen.insert((&policy.name, json.ok()))
    })
}

/// Whether a statement may allow some of what a question asks.
fn touches(statement: &Statement, question: &Question) -> bool {
    let overlaps = |pattern: &String| Shape::glob(pattern).overlap(&question.shape).is_some();
    statement
        .actions
        .cover(&question.action.name.to_lowercase())
        && patterns_of(statement).iter().any(overlaps)
}

fn is_hidden(statement: &Statement) -> bool {
    statement.doubt.is_some() || statement.is_concealed
}

fn is_for_every_service(statement: &Statement) -> bool {
    let actions = &statement.actions;
    actions.negated || actions.written.iter().any(|it| it.starts_with('*'))
}

/// In the order of their names.
fn actions_of(statement: &Statement) -> Vec<&'static Action> {
    let actions = &statement.actions;
    let mut all = Vec::new();
    if actions.negated {
        all = table::actions_matching("*");
        all.retain(|action| actions.cover(&action.name.to_lowercase()));
    } else {
        for written in &actions.written {
            match table::action(written) {
                Some(action) => all.push(action),
                None => all.extend(table::actions_matching(written)),
            }
        }
    }
    all.sort_by_key(|&action| &action.name);
    all.dedup_by(|one, other| one.name == other.name);
    all
}

/// What a statement names and the table lacks: a slip, a retired action, or one newer than this release.
fn unknown_actions(statement: &Statement) -> impl Iterator<Item = Excess> {
    let written = statement.actions.written.iter();
    written
        .filter(|it| !statement.actions.negated && table::action(it).is_none())
        .filter(|it| !it.starts_with('*') && table::actions_matching(it).is_empty())
        .map(|action| Excess {
            action: action.clone(),
            level: Level::Unknown,
            count: None,
            needed: BTreeSet::new(),
        })
}

/// A `NotResource` leaves nearly everything.
fn patterns_of(statement: &Statement) -> Vec<String> {
    if statement.resources.negated {
        return vec!["*".to_owned()];
    }
    let patterns = statement.resources.patterns.iter();
    patterns.map(|it| it.to_glob(|_| "*".to_owned())).collect()
}

/// Whether the statement holds a key that starts so to certain values.
fn narrows(statement: &Statement, key: &str) -> bool {
    statement.conditions.iter().any(|condition| {
        let insists = condition.operator.is_some_and(|it| {
            !it.negated
                && !it.if_exists
                && it.quantifier != Quantifier::ForAllValues
                && it.comparison != Comparison::Null
        });
        insists
            && condition.spelled_key.to_lowercase().starts_with(key)
            && condition.plain_values().all(|value| value != "*")
    })
}

/// One entry for each level, of a list that is sorted by level.
fn counted(excess: &[Excess]) -> Vec<Excess> {
    let levels = excess.chunk_by(|one, next| one.level == next.level);
    let count = |same: &[Excess]| {
        Some(Excess {
            action: "*".to_owned(),
            level: same.first()?.level,
            count: Some(same.len()),
            needed: BTreeSet::new(),
        })
    };
    levels.filter_map(count).collect()
}
