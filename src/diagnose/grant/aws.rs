//! Denials → an IAM policy, on the resources that the next attempt will ask for.

use indexmap::IndexSet;

use super::caveat::GrantCaveat;
use super::need::need;
use crate::aws::arn::Place;
use crate::aws::fix::{ActionGrant, PolicyDocument};
use crate::aws::keys::{Circumstances, MissingContext};
use crate::aws::question::{Question, Questions};
use crate::diagnose::attribution::AttributedDenial;
use crate::diagnose::location;
use crate::diagnose::names::{Blur, blurred};
use crate::diagnose::secrets::MASK;
use crate::model::{NeedContext, Pattern};

/// A call that starts with one of these makes a new name each time.
const MAKING: [&str; 4] = ["Create", "Run", "Allocate", "Register"];

pub fn policy(
    denials: &[&AttributedDenial<'_>],
    caveats: &mut Vec<GrantCaveat>,
) -> Option<PolicyDocument> {
    let (mut grants, mut unknown, mut unnamed) = (Vec::new(), IndexSet::new(), IndexSet::new());
    for attributed in denials {
        let denial = attributed.denial();
        let [partition, region, account] =
            [location::partition, location::region, location::account]
                .map(|field| field(denial).map(str::to_owned));
        let place = Place::new(partition, region, account);
        // Without a resource in the log, the catalog's are the best there are; without those, each type that it takes.
        let of_catalog = attributed
            .recognised()
            .into_iter()
            .flat_map(|attribution| &attribution.needs);
        let of_catalog: Vec<Pattern> = of_catalog.flat_map(|need| need.resources.clone()).collect();
        let mut questions = Questions::new(vec![need(attributed, of_catalog)], &place).asked;
        let Some(first) = questions.first() else {
            unknown.extend(denial.action.clone());
            continue;
        };
        let named = resources(attributed, &questions, &place);
        if !named.is_empty() {
            questions = named.iter().map(|name| on(first, name)).collect();
        } else if first.kind.is_some() {
            unnamed.extend(denial.action.clone());
        }
        let circumstances =
            Circumstances::new(&NeedContext::new(), MissingContext::Unknown, &place);
        grants.extend(
            questions
                .iter()
                .map(|question| ActionGrant::new(question, &circumstances.keys_for(question))),
        );
    }
    if !unknown.is_empty() {
        caveats.push(GrantCaveat::UnknownActions(unknown));
    }
    if !unnamed.is_empty() {
        caveats.push(GrantCaveat::NoResource(unnamed));
    }
    if grants.is_empty() {
        return None;
    }
    Some(PolicyDocument::new(grants))
}

/// What AWS says that it evaluated beats what the table says that the action takes.
fn on(question: &Question, resource: &str) -> Question {
    let mut question = question.clone();
    question.resource = resource.into();
    question
}

fn resources(
    attributed: &AttributedDenial<'_>,
    questions: &[Question],
    place: &Place,
) -> Vec<String> {
    let (denial, names) = (attributed.denial(), &attributed.tallied.resources);
    let call = denial
        .action
        .as_deref()
        .and_then(|action| action.split(':').nth(1))
        .unwrap_or_default();
    let is_generated = names
        .iter()
        .any(|name| blurred(name, Blur::Generated) != *name);
    let will_change = attributed.tallied.more_resources
        || is_generated && (names.len() > 1 || MAKING.iter().any(|verb| call.starts_with(verb)));
    let is_recognised = attributed.recognised().is_some();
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
        .find(|pattern| will_change && is_recognised && location::fits(&pattern.text, denial))
    {
        return vec![pattern.text.clone()];
    }
    let blur = if attributed.tallied.more_resources {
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
    if name == "*" || location::is_whole_arn(&name) {
        return vec![name];
    }
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/_+=.@-*".contains(c))
        && !name.contains(MASK);
    if !is_plain {
        return Vec::new();
    }
    let Some(kind) = questions.first().and_then(|question| question.kind) else {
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
