//! A short, whole phrase for a statement.

use std::collections::BTreeSet;

use super::merge::Group;
use crate::aws::ownership::{CREATE_ACTION, REQUEST_TAG, RESOURCE_TAG};
use crate::aws::table::Action;
use crate::model::Level;

const LONGEST_SID: usize = 36;

/// The services and resource types whose own names read badly.
const SPELLINGS: [(&str, &str); 10] = [
    ("autoscalinggroup", "auto scaling group"),
    ("dynamodb", "dynamo db"),
    ("hostedzone", "hosted zone"),
    ("loadbalancer", "load balancer"),
    ("natgateway", "nat gateway"),
    ("targetgroup", "target group"),
    ("autoscaling", "auto scaling"),
    ("cloudformation", "cloud formation"),
    ("elasticloadbalancing", "load balancing"),
    ("secretsmanager", "secrets manager"),
];

/// Its reason, where it has just one and that is short; else what it does, and to what.
pub fn sid(group: &Group<'_>) -> String {
    let reasons = group.grants.iter().map(|it| &*it.need.reason);
    let first_clause = only(reasons).and_then(|it| it.split([',', ';', ':', '(']).next());
    // A policy's statement has only its label for a reason.
    let has_words = !group.grants.iter().any(|it| it.need.is_from_a_policy());
    let is_phrase = |it: &&str| has_words && it.is_ascii() && it.trim().contains(' ');
    let of_reason = first_clause.filter(is_phrase).map(pascal_case);
    of_reason
        .filter(|sid| (1..=LONGEST_SID).contains(&sid.len()))
        .unwrap_or_else(|| pascal_case(&described(group)))
}

fn described(group: &Group<'_>) -> String {
    let actions = || group.grants.iter().map(|it| it.action);
    let tests = |part: &str| {
        let mut keys = group.conditions.values().flat_map(|tests| tests.keys());
        keys.any(|key| key.contains(part))
    };
    let which = if tests(RESOURCE_TAG) {
        "owned"
    } else if tests(CREATE_ACTION) {
        "new"
    } else if tests(REQUEST_TAG) {
        "tagged"
    } else {
        ""
    };
    match only(actions().map(Action::call)) {
        Some(call) if which.is_empty() && call.len() <= LONGEST_SID => return call.to_owned(),
        _ if !group.resources.contains("*") => {}
        _ if actions().all(|it| it.level == Level::Read) => return "list and describe".to_owned(),
        _ => return "calls that name no resource".to_owned(),
    }
    let kinds = group.grants.iter().filter_map(|it| it.kind);
    let kind = only(kinds.map(|kind| kind.name.as_str())).filter(|it| !it.contains('/'));
    let what = match (kind, only(actions().map(Action::service))) {
        (Some(kind), _) if kind.len() < LONGEST_SID / 2 => plural(spelled(kind)),
        (_, Some(service)) => format!("{} resources", spelled(service)),
        (_, None) => "resources".to_owned(),
    };
    let verb = only(actions().map(verb)).unwrap_or("manage");
    format!("{verb} {which} {what}")
}

fn spelled(name: &str) -> &str {
    let known = SPELLINGS.iter().find(|(own, _)| *own == name);
    known.map_or(name, |(_, words)| words)
}

fn verb(action: &Action) -> &'static str {
    let starts = |verbs: &[&str]| verbs.iter().any(|verb| action.call().starts_with(verb));
    if action.level == Level::Read {
        "read"
    } else if action.is_tagging {
        "tag"
    } else if starts(&["Allocate", "Create", "Run"]) {
        "create"
    } else if starts(&["Delete", "Terminate"]) {
        "delete"
    } else if starts(&["Pass"]) {
        "pass"
    } else {
        "manage"
    }
}

fn only<'a>(items: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut distinct = BTreeSet::from_iter(items);
    distinct.pop_first().filter(|_| distinct.is_empty())
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'x']) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

fn pascal_case(phrase: &str) -> String {
    let mut sid = String::new();
    for word in (phrase.replace('\'', "")).split(|c: char| !c.is_ascii_alphanumeric()) {
        let mut letters = word.chars();
        sid.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        sid.extend(letters);
    }
    sid
}
