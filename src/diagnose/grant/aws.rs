//! Denials → an IAM policy, on the resources that the next attempt will ask for.

use super::{listing, need};
use crate::aws::arn::Place;
use crate::aws::fix::{Grant, PolicyDocument};
use crate::aws::keys::{Circumstances, MissingContext};
use crate::aws::question::{Question, Questions};
use crate::diagnose::names::{Blur, blurred};
use crate::diagnose::secrets::MASK;
use crate::diagnose::{Case, place};
use crate::model::{NeedContext, Pattern};

/// A call that starts with one of these makes a new name each time.
const MAKING: [&str; 4] = ["Create", "Run", "Allocate", "Register"];

pub fn policy(cases: &[&Case<'_>], notes: &mut Vec<String>) -> Option<String> {
    let (mut grants, mut unknown, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
    for case in cases {
        let denial = case.denial();
        let [partition, region, account] = [place::partition, place::region, place::account]
            .map(|field| field(denial).map(str::to_owned));
        let place = Place::new(partition, region, account);
        // Without a resource in the log, the catalog's are the best there are; without those, each type that it takes.
        let of_catalog = case
            .suspect
            .iter()
            .filter(|suspect| suspect.recognised)
            .flat_map(|suspect| &suspect.needs);
        let of_catalog: Vec<Pattern> = of_catalog.flat_map(|need| need.resources.clone()).collect();
        let mut questions = Questions::new(vec![need(case, of_catalog)], &place).asked;
        let Some(first) = questions.first() else {
            unknown.extend(denial.action.as_deref());
            continue;
        };
        match resources(case, &questions, &place) {
            named if named.is_empty() => {
                unnamed.extend(denial.action.as_deref().filter(|_| first.kind.is_some()))
            }
            named => questions = named.iter().map(|name| on(first, name)).collect(),
        }
        let circumstances =
            Circumstances::new(&NeedContext::new(), MissingContext::Unknown, &place);
        grants.extend(
            questions
                .iter()
                .map(|question| Grant::new(question, &circumstances.keys_for(question))),
        );
    }
    notes.extend(listing(
        "Left out, since this release's table of actions lacks them",
        unknown,
    ));
    notes.extend(listing(
        "The log names no resource, so narrow these if you can",
        unnamed,
    ));
    (!grants.is_empty()).then(|| PolicyDocument::new(grants).to_json())
}

/// What AWS says that it evaluated beats what the table says that the action takes.
fn on(question: &Question, resource: &str) -> Question {
    let mut question = question.clone();
    question.resource = resource.into();
    question
}

fn resources(case: &Case<'_>, questions: &[Question], place: &Place) -> Vec<String> {
    let (denial, names) = (case.denial(), &case.tallied.resources);
    let call = denial
        .action
        .as_deref()
        .and_then(|action| action.split(':').nth(1))
        .unwrap_or_default();
    let is_generated = names
        .iter()
        .any(|name| blurred(name, Blur::Generated) != *name);
    let will_change = case.tallied.more_resources
        || is_generated && (names.len() > 1 || MAKING.iter().any(|verb| call.starts_with(verb)));
    let is_recognised = case
        .suspect
        .as_ref()
        .is_some_and(|suspect| suspect.recognised);
    let is_settled = |pattern: &&Pattern| {
        pattern
            .unset
            .iter()
            .all(|name| name == "region" || name == "account")
    };
    let mut of_catalog = questions
        .iter()
        .map(|question| &question.resource)
        .filter(is_settled);
    if let Some(pattern) = of_catalog
        .find(|pattern| will_change && is_recognised && place::fits(&pattern.text, denial))
    {
        return vec![pattern.text.clone()];
    }
    let blur = if case.tallied.more_resources {
        Blur::Numbered
    } else {
        Blur::Generated
    };
    let names = names.iter().map(|name| {
        if will_change {
            blurred(name, blur)
        } else {
            name.clone()
        }
    });
    names
        .flat_map(|name| arns(name, questions, place))
        .collect()
}

/// IAM and Secrets Manager give a bare name, without the path or suffix that its ARN has.
fn arns(name: String, questions: &[Question], place: &Place) -> Vec<String> {
    if name == "*" || place::is_whole_arn(&name) {
        return vec![name];
    }
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/_+=.@-*".contains(c))
        && !name.contains(MASK);
    let Some(kind) = questions
        .first()
        .and_then(|question| question.kind)
        .filter(|_| is_plain)
    else {
        return Vec::new();
    };
    let [region, account] =
        [&place.region, &place.account].map(|field| field.as_deref().unwrap_or("*"));
    let partition = &place.partition;
    match questions.first().map(|question| question.action.service()) {
        Some("secretsmanager") => {
            vec![format!(
                "arn:{partition}:secretsmanager:{region}:{account}:secret:{name}-??????"
            )]
        }
        Some("iam") => ["", "*/"]
            .map(|path| format!("arn:{partition}:iam::{account}:{}/{path}{name}", kind.name))
            .into(),
        _ => Vec::new(),
    }
}
