//! The policy that `iamready policy` prints, and what goes with it on stderr.

use std::collections::BTreeSet;

use super::assess::Assessment;
use super::bind::{Binding, Cover, Subject, bind};
use super::findings::{beyond_grants, report};
use super::gather;
use super::inquiry::Inquiry;
use crate::aws::access::{Attached, Principal};
use crate::aws::account::{Account, Member};
use crate::aws::arn::{EntityKind, Who};
use crate::aws::fix::{Grant, PolicyDocument};
use crate::aws::simulation::Answer;
use crate::aws::table;
use crate::catalog::Object;
use crate::check::job::nothing_to_check;
use crate::check::{self, Job, Remedy, require_something_checked};
use crate::model::{Error, Fact, Result, Verdict, text};

pub fn least_privilege(job: &Job) -> Result<Remedy> {
    let account = Account::at(None);
    let subjects = bind(
        job,
        Cover::OnePolicy,
        &account,
        &super::offline::declarations(job, &account)?,
        "",
    )?;
    if let Some(error) = unsupported(&subjects).next() {
        return Err(error);
    }
    let inquiries = inquiries(&subjects, &account)?;
    let grants: Vec<Grant> = inquiries.iter().flat_map(all_grants).collect();
    if grants.is_empty() {
        return Err(nothing_to_check());
    }
    let mut notes = coverage(job, &subjects);
    notes.extend(left_open(&inquiries, &PolicyDocument::new(grants.clone())));
    let holder = subjects
        .iter()
        .find(|subject| subject.is_named_by_flag())
        .and_then(Subject::who);
    Ok(Remedy {
        grant: Some(labelled(PolicyDocument::new(grants), &subjects, "", holder)),
        notes,
    })
}

fn labelled(
    document: PolicyDocument,
    subjects: &[Subject<'_>],
    suffix: &str,
    holder: Option<&Who>,
) -> check::Grant {
    let first = subjects.first().map(|first| {
        format!(
            "{}-{}",
            first.target.selection.workload.name, first.target.identity.name
        )
    });
    let takes_policies = |who: &&Who| {
        matches!(who.kind, Some(EntityKind::Role | EntityKind::User))
            && who.permission_set().is_none()
    };
    check::Grant::Policy {
        name: first.unwrap_or_default() + suffix,
        document,
        holder: holder.filter(takes_policies).cloned(),
    }
}

pub fn missing(job: &Job) -> Result<Remedy> {
    let gathered = gather(job, Cover::OnePolicy)?;
    let (subjects, account) = (&gathered.subjects, &gathered.account);
    let member = sole_member(subjects, account)?;
    let inquiries = inquiries(subjects, account)?;
    if !member.is_some_and(|member| matches!(member.principal, Fact::Absent)) {
        require_something_checked(&report(&gathered)?)?;
    }
    let member = member.ok_or_else(nothing_to_check)?;
    let mut principal = member
        .principal
        .present()
        .cloned()
        .unwrap_or_else(|| Principal::holding(member.who().clone(), Vec::new()));
    let assess = |principal: &Principal, answers| {
        let assess = |inquiry| {
            Assessment::new(
                inquiry,
                principal,
                answers,
                &account.organization,
                job.spec.missing_context(),
            )
        };
        inquiries.iter().map(assess).collect::<Vec<_>>()
    };
    let before = assess(&principal, &member.answers);
    let grants: Vec<Grant> = before
        .iter()
        .zip(&inquiries)
        .flat_map(|(assessment, inquiry)| assessment.missing_grants(inquiry))
        .collect();
    let document = (!grants.is_empty()).then(|| PolicyDocument::new(grants));

    let mut notes = coverage(job, subjects);
    notes.extend(unsupported(subjects).map(|error| format!("Not covered: {error}.")));
    let Some(fix) = &document else {
        notes.push("No Allow is missing.".to_owned());
        notes.extend(still_blocked(&inquiries, &before));
        return Ok(Remedy { grant: None, notes });
    };
    principal
        .policies
        .push(Attached::stored("this policy", &fix.to_json()));
    let mut refusals = member.answers.clone();
    refusals.retain(|_, answer| answer.as_ref().is_ok_and(Answer::organization_refuses));
    let after = assess(&principal, &refusals);
    if after
        .iter()
        .zip(&inquiries)
        .any(|(assessment, inquiry)| !assessment.missing_grants(inquiry).is_empty())
    {
        return Err(Error::new(
            "the generated policy does not close the gaps that it was made for",
        )
        .cure("this is a bug in iamready; please report it"));
    }
    notes.extend(left_open(&inquiries, fix));
    // With policies unread, only the simulator's first answer knows of a Deny or a boundary.
    notes.extend(still_blocked(
        &inquiries,
        if principal.unread().is_some() {
            &before
        } else {
            &after
        },
    ));
    notes.extend(
        subjects
            .iter()
            .any(|subject| matches!(subject.binding, Binding::To { .. }))
            .then(|| where_to_attach(member)),
    );
    notes.extend(
        subjects
            .iter()
            .filter_map(|subject| subject.target.selection.workload.after_fix.as_ref())
            .map(|step| {
                format!(
                    "Then: {}",
                    text::join(
                        [Some(&step.about), step.command.as_ref()]
                            .into_iter()
                            .flatten(),
                        ": "
                    )
                )
            })
            .collect::<BTreeSet<_>>(),
    );
    let holder = member.principal.present().map(|principal| &principal.who);
    Ok(Remedy {
        grant: document.map(|document| labelled(document, subjects, "-missing", holder)),
        notes,
    })
}

/// A policy that leaves an action out, or holds a mistyped one, would look complete.
fn inquiries(subjects: &[Subject<'_>], account: &Account) -> Result<Vec<Inquiry>> {
    let inquiries = subjects
        .iter()
        .map(|subject| Inquiry::new(subject, account))
        .collect::<Result<Vec<_>>>()?;
    match inquiries
        .iter()
        .find_map(|inquiry| inquiry.questions.unknown_actions.first_key_value())
    {
        Some((name, need)) => Err(Error {
            origin: need.origin.clone(),
            ..table::unknown_action(name)
        }),
        None => Ok(inquiries),
    }
}

/// The manifests whose needs no policy can hold.
fn unsupported<'a>(subjects: &'a [Subject<'_>]) -> impl Iterator<Item = Error> + 'a {
    let objects = subjects.iter().flat_map(|subject| {
        subject
            .target
            .selection
            .unsupported(subject.target.identity)
    });
    objects.map(Object::unsupported)
}

fn all_grants(inquiry: &Inquiry) -> impl Iterator<Item = Grant> {
    inquiry
        .each()
        .map(|(question, keys)| Grant::new(question, &keys))
}

/// The gaps of two principals do not make one policy.
fn sole_member<'a>(subjects: &[Subject<'_>], account: &'a Account) -> Result<Option<&'a Member>> {
    let members: Vec<Option<&Member>> = subjects
        .iter()
        .map(|subject| account.member(subject.who()?))
        .collect();
    let principals: BTreeSet<_> = members
        .iter()
        .map(|member| member.map(Member::who))
        .collect();
    if principals.len() > 1 {
        let names = text::some_of(subjects.iter().map(|subject| subject.target.name()));
        return Err(Error::new(format!("{names} are not all one principal"))
            .cure("choose one with --identity"));
    }
    Ok(members.first().copied().flatten())
}

pub(super) fn coverage(job: &Job, subjects: &[Subject<'_>]) -> Vec<String> {
    let covered: Vec<_> = subjects
        .iter()
        .map(|subject| subject.target.name())
        .collect();
    let others: Vec<_> = job
        .all_targets()
        .map(|target| target.name())
        .filter(|name| !covered.contains(name))
        .collect();
    let others = if others.is_empty() {
        String::new()
    } else {
        format!(
            " Not covered: {}; choose with --identity.",
            text::join(others, ", ")
        )
    };
    vec![format!(
        "This covers {}.{others}",
        text::join(covered, " and ")
    )]
}

/// The variables that stand as `*` in the document.
fn left_open(inquiries: &[Inquiry], document: &PolicyDocument) -> Option<String> {
    let resources: BTreeSet<&String> = document
        .statement
        .iter()
        .flat_map(|allow| &allow.resource)
        .collect();
    let questions = inquiries
        .iter()
        .flat_map(|inquiry| &inquiry.questions.asked)
        .filter(|question| resources.contains(&question.resource.text));
    let unset: BTreeSet<&String> = questions
        .flat_map(|question| &question.resource.unset)
        .collect();
    (!unset.is_empty()).then(|| {
        format!(
            "Left as *: {}. Narrow with --var NAME=VALUE, or in the manifest.",
            text::join(unset, ", ")
        )
    })
}

fn still_blocked(inquiries: &[Inquiry], assessments: &[Assessment]) -> Vec<String> {
    let mut by_reason = indexmap::IndexMap::<String, BTreeSet<&str>>::new();
    let rulings = inquiries
        .iter()
        .zip(assessments)
        .flat_map(|(inquiry, assessment)| inquiry.questions.asked.iter().zip(&assessment.rulings));
    for (question, ruling) in
        rulings.filter(|(_, ruling)| ruling.judgement.verdict() != Verdict::Allowed)
    {
        let judgement = &ruling.judgement;
        let lead = match beyond_grants(judgement) {
            Some(_) => "No grant can fix",
            None if ruling.lacks_allow => continue,
            None => "Still unknown:",
        };
        by_reason
            .entry(format!("{lead}\n{}", judgement.detail))
            .or_default()
            .insert(&question.action.name);
    }
    by_reason
        .into_iter()
        .map(|(reason, actions)| {
            format!(
                "{}.",
                reason.replacen('\n', &format!(" {}. ", text::some_of(actions)), 1)
            )
        })
        .collect()
}

fn where_to_attach(member: &Member) -> String {
    let who = member.who();
    match (who.permission_set(), &member.principal) {
        (Some(set), _) => {
            format!(
                "Add it to the permission set {set} in IAM Identity Center; its role cannot be changed in IAM."
            )
        }
        (None, Fact::Absent) => format!("{who} does not exist: create it, and attach this."),
        (None, _) => format!("Attach it to {who}."),
    }
}
