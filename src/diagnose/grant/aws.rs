//! Denials → an IAM policy, on the resources that the next attempt will ask for and on no others.

use indexmap::IndexSet;

use super::caveat::GrantCaveat;
use super::need::need;
use crate::aws::arn::{Arn, Place};
use crate::aws::fix::{ActionGrant, PolicyDocument};
use crate::aws::keys::Circumstances;
use crate::aws::question::{Question, Questions};
use crate::diagnose::Denial;
use crate::diagnose::attribution::AttributedDenial;
use crate::diagnose::location;
use crate::diagnose::names::{Blur, blurred};
use crate::diagnose::secrets::MASK;
use crate::model::{Cloud, MissingContext, NeedContext, Pattern};

/// A call that starts with one of these may be on a name that is new each time.
const MAKING: [&str; 5] = ["Create", "Run", "Allocate", "Register", "Tag"];

/// What can be granted for one denial.
enum Grantable {
    Questions(Vec<Question>),
    UnknownAction,
    /// It would have to be on every resource.
    NoResource,
}

/// Whether the denial is left out of the policy because the log does not name its resource.
pub fn lacks_resource(attributed: &AttributedDenial<'_>) -> bool {
    let denial = attributed.denial();
    denial.cloud == Cloud::Aws
        && matches!(
            grantable(attributed, &place_of(denial)),
            Grantable::NoResource
        )
}

pub fn policy(
    denials: &[&AttributedDenial<'_>],
    caveats: &mut Vec<GrantCaveat>,
) -> Option<PolicyDocument> {
    let (mut grants, mut unknown, mut unnamed) = (Vec::new(), IndexSet::new(), IndexSet::new());
    for attributed in denials {
        let denial = attributed.denial();
        let place = place_of(denial);
        let questions = match grantable(attributed, &place) {
            Grantable::Questions(questions) => questions,
            Grantable::UnknownAction => {
                unknown.extend(denial.action.clone());
                continue;
            }
            Grantable::NoResource => {
                unnamed.extend(denial.action.clone());
                continue;
            }
        };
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

fn place_of(denial: &Denial) -> Place {
    let [partition, region, account] = [location::partition, location::region, location::account]
        .map(|field| field(denial).map(str::to_owned));
    Place::new(partition, region, account)
}

fn grantable(attributed: &AttributedDenial<'_>, place: &Place) -> Grantable {
    let needs = attributed.recognised().into_iter().flat_map(|it| &it.needs);
    let of_catalog: Vec<Pattern> = needs.flat_map(|need| need.resources.clone()).collect();
    let questions = Questions::new(vec![need(attributed, of_catalog)], place).asked;
    let Some(first) = questions.first() else {
        return Grantable::UnknownAction;
    };
    let named = resources(attributed, &questions, place);
    if !named.is_empty() {
        return Grantable::Questions(named.iter().map(|name| on(first, name)).collect());
    }
    // A listing that needs no resource is refused on `*`.
    let is_listing = [":Describe", ":List"]
        .iter()
        .any(|verb| first.action.name.contains(verb))
        && !first.action.types.iter().any(|kind| kind.required);
    if first.action.types.is_empty() || is_listing && attributed.denial().resource.is_none() {
        Grantable::Questions(vec![on(first, "*")])
    } else {
        Grantable::NoResource
    }
}

/// What AWS says that it evaluated beats what the table says that the action takes.
fn on(question: &Question, resource: &str) -> Question {
    let mut question = question.clone();
    question.resource = Pattern::from(resource).into();
    question
}

fn resources(
    attributed: &AttributedDenial<'_>,
    questions: &[Question],
    place: &Place,
) -> Vec<String> {
    let (denial, names) = (attributed.denial(), &attributed.tallied.resources);
    let kind = questions.first().and_then(|question| question.kind);
    let is_new = |name: &str| {
        makes(
            denial,
            type_in(name).or(kind.map(|kind| kind.name.as_str())),
        )
    };
    let has_more = attributed.tallied.more_resources;
    let mut resources = Vec::new();
    for name in names {
        let pattern = blurred(
            name,
            if has_more {
                Blur::Numbered
            } else {
                Blur::Generated
            },
        );
        // A key or a subnet keeps its id, however random that looks.
        let stands_for_others = is_new(name) || has_more && has_own_prefix(&pattern);
        if pattern == *name || !stands_for_others {
            resources.extend(arns(name.clone(), questions, place));
        } else if let Some(of_catalog) = catalog_pattern(attributed, questions, &pattern) {
            resources.push(of_catalog.to_owned());
        } else {
            resources.extend(arns(pattern, questions, place));
        }
    }
    resources
}

/// Whether the refused call creates a resource of this type, and does not only use one: `CreateGrant` makes no key.
fn makes(denial: &Denial, kind: Option<&str>) -> bool {
    let call = denial
        .action
        .as_deref()
        .and_then(|action| action.split(':').nth(1));
    let made = MAKING.iter().find_map(|verb| call?.strip_prefix(verb));
    made.zip(kind).is_some_and(|(made, kind)| {
        let made = made.trim_end_matches('s').to_lowercase();
        made.ends_with(&kind.replace('-', "").trim_end_matches('s').to_lowercase())
    })
}

/// `volume`, in `arn:aws:ec2:…:volume/vol-1`.
fn type_in(arn: &str) -> Option<&str> {
    let arn = Arn::parse(arn).filter(|arn| arn.service != "s3")?;
    Some(arn.resource.split_once(['/', ':'])?.0)
}

/// Whether a pattern starts with something that a person chose, unlike `key/*` and `volume/vol-*`.
fn has_own_prefix(pattern: &str) -> bool {
    let arn = Arn::parse(pattern);
    let name = arn.as_ref().map_or(pattern, |arn| arn.resource);
    let name = name.get(type_in(pattern).map_or(0, |kind| kind.len() + 1)..);
    arn.is_none_or(|arn| arn.service != "ec2") && name.is_some_and(|name| !name.starts_with('*'))
}

/// How the workload names such resources, if that keeps all that the log's names have in common.
fn catalog_pattern<'a>(
    attributed: &AttributedDenial<'_>,
    questions: &'a [Question],
    blurred: &str,
) -> Option<&'a str> {
    attributed.recognised()?;
    let stem = blurred.rsplit(':').next()?.split('*').next()?;
    let is_as_narrow = |pattern: &&Pattern| {
        pattern
            .unset
            .iter()
            .all(|name| name == "region" || name == "account")
            && location::fits(&pattern.text, attributed.denial())
            && pattern.text.contains(stem)
    };
    let mut patterns = questions.iter().map(|question| &*question.resource);
    Some(&patterns.find(is_as_narrow)?.text)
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
