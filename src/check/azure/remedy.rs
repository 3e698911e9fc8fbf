//! The custom role or the commands that `iamready policy` prints, and what goes with them on stderr.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::assess::{Ruling, assess};
use super::bind::{self, Subject};
use super::site::{self, Site};
use super::{advice, findings, gather};
use crate::azure::access::Access;
use crate::azure::fix::{self, Assignee, CustomRole, SUBSCRIPTION_PLACEHOLDER};
use crate::azure::question::{Place, Question};
use crate::check::job::nothing_to_check;
use crate::check::{Grant, GrantFormat, Job, Remedy, require_something_checked};
use crate::model::{Cause, Error, Result, Verdict, text};

/// What to grant to one identity.
type Share<'a> = (&'a Subject<'a>, Vec<&'a Question>);

pub fn least_privilege(job: &Job, format: GrantFormat) -> Result<Remedy> {
    let access = gather::without_network(job)?;
    let sites = site::all(job, &access)?;
    let (subjects, mut notes) = covered(job, &sites, &access)?;
    let shares = subjects.iter().map(|subject| {
        let own: Vec<_> = subject
            .questions
            .iter()
            .filter(|question| !subject.assumes(question))
            .collect();
        if own.is_empty() {
            return (subject, subject.questions.iter().collect());
        }
        notes.extend(
            (own.len() < subject.questions.len())
                .then(|| "Left out: what the platform grants by itself.".to_owned()),
        );
        (subject, own)
    });
    let grant = render(
        &shares.collect::<Vec<Share<'_>>>(),
        format,
        "",
        &access,
        &mut notes,
    )?;
    Ok(Remedy {
        grant: Some(grant),
        notes,
    })
}

pub fn missing(job: &Job, format: GrantFormat) -> Result<Remedy> {
    let access = gather::access(job)?;
    let sites = site::all(job, &access)?;
    let (subjects, mut notes) = covered(job, &sites, &access)?;
    require_something_checked(&findings::report(&subjects, &access))?;
    if format != GrantFormat::Az
        && subjects
            .iter()
            .map(Subject::id)
            .collect::<BTreeSet<_>>()
            .len()
            > 1
    {
        let names = text::some_of(subjects.iter().map(|subject| subject.target.name()));
        return Err(Error::new(format!("{names} are not all one principal"))
            .cure("choose one with --identity"));
    }
    let (mut shares, mut commands) = (Vec::<Share<'_>>::new(), IndexSet::new());
    for subject in &subjects {
        let rulings = assess(subject, &access);
        shares.push((
            subject,
            advice::gaps(subject, &rulings)
                .iter()
                .map(|gap| gap.question)
                .collect(),
        ));
        commands.extend(
            advice::registrations(subject, &rulings)
                .into_iter()
                .filter_map(|fix| fix.command),
        );
        notes.extend(rulings.is_empty().then(|| {
            format!(
                "{} could not be bound, so its gaps are not here.",
                subject.target.name()
            )
        }));
        notes.extend(beyond_grants(&rulings));
    }
    shares.retain(|(_, gaps)| !gaps.is_empty());
    let mut grant = None;
    if shares.is_empty() {
        notes.push("No role is known to be missing.".to_owned());
    } else {
        grant = Some(render(&shares, format, " (missing)", &access, &mut notes)?);
        let steps: IndexSet<_> = shares
            .iter()
            .filter_map(|(subject, _)| subject.site.selection.workload.after_fix.as_ref())
            .map(|step| text::join([&step.about].into_iter().chain(&step.command), ": "))
            .collect();
        notes.extend(steps);
    }
    // Providers are registered first.
    if format == GrantFormat::Az {
        if let Some(Grant::Commands(assignments)) = grant {
            commands.extend(assignments);
        }
        grant = (!commands.is_empty()).then(|| Grant::Commands(commands.into_iter().collect()));
    }
    Ok(Remedy { grant, notes })
}

/// The identities asked for, with any other that is the same principal.
fn covered<'a>(
    job: &'a Job,
    sites: &'a [Site],
    access: &Access,
) -> Result<(Vec<Subject<'a>>, Vec<String>)> {
    bind::require_named_identities(job, sites)?;
    let all = bind::all(job, sites, access)?;
    let merges = !access.exported.bare && job.spec.identities.is_empty();
    let leads: BTreeSet<_> = all
        .iter()
        .filter(|subject| merges && subject.target.is_lead)
        .filter_map(Subject::id)
        .cloned()
        .collect();
    let (covered, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|subject| {
        subject.target.is_lead || subject.id().is_some_and(|id| leads.contains(id))
    });
    if covered.is_empty() {
        return Err(nothing_to_check());
    }
    let names = |subjects: &[Subject<'_>], between| {
        text::join(
            subjects.iter().map(|subject| subject.target.name()),
            between,
        )
    };
    let others = if others.is_empty() {
        String::new()
    } else {
        format!(
            " Not covered: {}; choose with --identity.",
            names(&others, ", ")
        )
    };
    let note = format!("This covers {}.{others}", names(&covered, " and "));
    Ok((covered, vec![note]))
}

fn render(
    shares: &[Share<'_>],
    format: GrantFormat,
    suffix: &str,
    access: &Access,
    notes: &mut Vec<String>,
) -> Result<Grant> {
    let questions: Vec<&Question> = shares
        .iter()
        .flat_map(|(_, questions)| questions)
        .copied()
        .collect();
    let unset = questions.iter().flat_map(|question| match &question.place {
        Place::Unset(pattern) => pattern.unset.iter().collect(),
        Place::At(_) => Vec::new(),
    });
    let unset: BTreeSet<&String> = unset.collect();
    notes.extend((!unset.is_empty()).then(|| {
        format!(
            "Not set: {}. Set with --var NAME=VALUE.",
            text::join(&unset, ", ")
        )
    }));
    if format == GrantFormat::Az {
        commands(shares, access, notes).map(Grant::Commands)
    } else {
        Ok(custom_role(shares, &questions, suffix, format, notes))
    }
}

fn custom_role(
    shares: &[Share<'_>],
    questions: &[&Question],
    suffix: &str,
    format: GrantFormat,
    notes: &mut Vec<String>,
) -> Grant {
    let label = |(subject, _): &Share<'_>| {
        format!(
            "{} {}",
            subject.target.selection.workload.name, subject.target.identity.name
        )
    };
    let name = text::join(shares.iter().map(label), ", ") + suffix;
    let subscription = shares
        .iter()
        .find_map(|(subject, _)| subject.site.subscription.as_ref());
    let role = CustomRole::new(name, questions, subscription);
    if format == GrantFormat::Json && role.assignable_scopes.contains(SUBSCRIPTION_PLACEHOLDER) {
        notes.push(
            "Replace SUBSCRIPTION_ID in AssignableScopes, or pass --subscription.".to_owned(),
        );
    }
    let scopes: BTreeSet<_> = questions
        .iter()
        .filter_map(|question| question.place.scope())
        .collect();
    let widest = scopes.iter().filter(|scope| {
        !scopes
            .iter()
            .any(|other| other != *scope && other.contains(scope))
    });
    let widest: Vec<_> = widest.map(|scope| (*scope).clone()).collect();
    if format == GrantFormat::Json {
        let place = if widest.is_empty() {
            String::new()
        } else {
            format!(", and assign it on {}", text::join(&widest, " and "))
        };
        notes.push(format!(
            "Create it with `az role definition create --role-definition @FILE`{place}."
        ));
    }
    // Assigned on only some of its scopes, it would look complete.
    let scopes = if questions
        .iter()
        .all(|question| question.place.scope().is_some())
    {
        widest
    } else {
        Vec::new()
    };
    let holder = shares
        .iter()
        .find_map(|(subject, _)| subject.id())
        .filter(|id| id.is_guid())
        .cloned();
    Grant::Role {
        role,
        scopes,
        holder,
    }
}

fn commands(shares: &[Share<'_>], access: &Access, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let mut commands = IndexSet::new();
    for (subject, questions) in shares {
        let (plan, assignee, name) = (
            fix::plan(questions),
            subject.assignee(access),
            subject.target.name(),
        );
        // Commands for only a part would look complete.
        if let Some(left) = plan.left.first() {
            let error = Error::new(format!(
                "no built-in role that iamready knows grants {}",
                left.operation.name()
            ));
            return Err(error.cure("leave --format az out, for a custom role"));
        }
        notes.extend(
            (assignee == Assignee::Unnamed)
                .then(|| format!("Replace OBJECT_ID, or pass --principal {name}=OBJECT_ID.")),
        );
        commands.extend(plan.grants.iter().map(|grant| grant.command(&assignee)));
    }
    Ok(commands.into_iter().collect())
}

/// What stays blocked or unknown once every missing role is assigned.
fn beyond_grants(rulings: &[Ruling<'_>]) -> Vec<String> {
    let mut by_reason = IndexMap::<(&str, &str), BTreeSet<&str>>::new();
    for Ruling {
        question, decision, ..
    } in rulings
    {
        let lead = match (decision.judgement.verdict(), decision.judgement.cause()) {
            (Verdict::Unknown, _) => "Still unknown:",
            (Verdict::Denied, Some(Cause::NoAllow | Cause::Condition)) | (Verdict::Allowed, _) => {
                continue;
            }
            (Verdict::Denied, _) => "No role can fix",
        };
        by_reason
            .entry((lead, &decision.judgement.detail))
            .or_default()
            .insert(question.operation.name());
    }
    by_reason
        .into_iter()
        .map(|((lead, detail), operations)| {
            format!("{lead} {}. {detail}.", text::some_of(operations))
        })
        .collect()
}
