//! What was gathered → the report: findings, what was not seen, and what to do next.

use super::assess::Assessment;
use super::bind::{Binding, Subject};
use super::inquiry::{Inquiry, place};
use super::{Gathered, trust};
use crate::aws::access::Principal;
use crate::aws::account::{Account, Member};
use crate::aws::arn::EntityKind;
use crate::aws::fix::PolicyDocument;
use crate::aws::table;
use crate::aws::trust::ASSUME_ROLE;
use crate::model::{
    Cause, Checked, Error, Fact, Finding, Fix, Judgement, Report, Result, Standing, Unread, Verdict,
};

/// No API that iamready calls shows these.
const NEVER_SEEN: [&str; 4] = [
    "resource control policies",
    "resource-based policies",
    "session policies",
    "VPC endpoint policies",
];

pub fn report(gathered: &Gathered<'_>) -> Result<Report> {
    let mut report = Report::default();
    report.unseen.extend(NEVER_SEEN.map(str::to_owned));
    report
        .assumptions
        .extend(gathered.assumptions.iter().cloned());
    let mut last_steps = Vec::new();
    for subject in &gathered.subjects {
        let (checked, found) = of_subject(subject, &gathered.account)?;
        let last_step = subject
            .target
            .selection
            .workload
            .after_fix
            .clone()
            .filter(|_| found.summary().denied > 0);
        last_steps.extend(last_step.map(|step| Fix {
            seats: vec![checked.seat.clone()],
            ..step
        }));
        report.unseen.extend(subject.target.selection.unseen());
        report.add(checked, found);
    }
    last_steps.into_iter().for_each(|step| report.suggest(step));
    Ok(report)
}

fn of_subject(subject: &Subject<'_>, account: &Account) -> Result<(Checked, Report)> {
    let target = &subject.target;
    let (mut report, mut checked) = (
        Report::default(),
        target.unbound(place(target, subject.who(), account)?.account),
    );
    let member = subject.who().and_then(|who| account.member(who));
    match &subject.binding {
        Binding::To { how, .. } => {
            (checked.principal, checked.binding) = (
                member.map(|member| member.who().to_string()),
                Some(how.clone()),
            )
        }
        Binding::Holder => checked.binding = Some("the policy files".to_owned()),
        Binding::Signer | Binding::Unbound(_) => {}
    }
    let name = target.name();
    let (standing, whole) = match (
        member.map(|member| (member, &member.principal)),
        &subject.binding,
    ) {
        // Its name is made up when it is created, so there is nothing to bind yet.
        (None, Binding::Unbound(_)) if target.selection.creates(target.identity) => {
            (Standing::WillBeCreated, None)
        }
        (None, Binding::Unbound(cure)) => (
            Standing::Unbound,
            Some(Judgement::unknown(Cause::Unbound, cure)),
        ),
        (None, _) => (
            Standing::Unbound,
            Some(Judgement::unknown(
                Cause::Unbound,
                format!(
                    "The files do not say who would be signed in; name them with --principal {name}=WHO"
                ),
            )),
        ),
        (Some((_, Fact::Absent)), _) if target.selection.creates(target.identity) => {
            (Standing::WillBeCreated, None)
        }
        (Some((member, Fact::Absent)), _) => {
            report.suggest(Fix::new(
                format!("Create {} with this policy", member.who()),
                target.command("policy", &["--missing"]),
            ));
            (
                Standing::Missing,
                Some(Judgement::denied(
                    Cause::IdentityMissing,
                    format!(
                        "It does not exist; create it, or name another with --principal {name}=WHO"
                    ),
                )),
            )
        }
        (Some((member, Fact::Unread(why))), _) => {
            suggest_own_policy(why, &mut report);
            (
                Standing::Unreadable,
                Some(Judgement::unread(&member.who().to_string(), why)),
            )
        }
        (Some((member, Fact::Present(principal))), _) => (
            judged(
                subject,
                member,
                principal,
                account,
                &mut checked,
                &mut report,
            )?,
            None,
        ),
    };
    checked.standing = standing;
    report
        .findings
        .extend(whole.map(|judgement| checked.finding(judgement)));
    for object in target.selection.unsupported(target.identity) {
        let Error {
            cause,
            cure,
            origin,
        } = object.unsupported();
        let judgement = Judgement::unknown(
            Cause::Unsupported,
            format!("{cause}; {}", cure.unwrap_or_default()),
        );
        report.findings.push(Finding {
            origin,
            resource: Some(object.kind.clone()),
            ..checked.finding(judgement)
        });
    }
    Ok((checked, report))
}

fn judged(
    subject: &Subject<'_>,
    member: &Member,
    principal: &Principal,
    account: &Account,
    checked: &mut Checked,
    report: &mut Report,
) -> Result<Standing> {
    let target = &subject.target;
    let inquiry = Inquiry::new(subject, account)?;
    let mut assessment = Assessment::new(
        &inquiry,
        principal,
        &member.answers,
        &account.organization,
        target.job.spec.missing_context(),
    );
    for ((question, keys), ruling) in inquiry
        .each()
        .zip(&mut assessment.rulings)
        .filter(|((question, _), _)| question.action.name == ASSUME_ROLE)
    {
        if !trust::add_other_half(ruling, question, &keys, principal, account) {
            report.unseen.insert("trust policies".to_owned());
        }
    }
    for (question, ruling) in inquiry.questions.asked.iter().zip(&assessment.rulings) {
        let finding = checked.finding(ruling.judgement.clone()).on(
            &question.need,
            &question.action.name,
            &question.resource.text,
        );
        let (phases, other_origins) = (question.phases.clone(), question.other_origins.clone());
        report.findings.push(Finding {
            phases,
            other_origins,
            ..finding
        });
    }
    for (action, need) in &inquiry.questions.unknown_actions {
        let error = table::unknown_action(action);
        let judgement = Judgement::unknown(
            Cause::Unsupported,
            format!("{}; {}", error.cause, error.cure.unwrap_or_default()),
        );
        report
            .findings
            .push(checked.finding(judgement).on(need, action, "*"));
    }
    let spoke = [
        ("simulator", assessment.by_simulator),
        ("local", assessment.by_policies),
    ];
    checked.judged_by = spoke
        .into_iter()
        .filter(|(_, answered)| *answered > 0)
        .map(|(name, _)| name)
        .collect();
    caveats(member, principal, account, &assessment, report);

    let grants = assessment.missing_grants(&inquiry);
    if !grants.is_empty() {
        let fix = Fix::new(
            format!("Grant {} what it lacks", target.name()),
            target.command("policy", &["--missing"]),
        );
        report.suggest(Fix {
            grant: serde_json::to_value(PolicyDocument::new(grants)).ok(),
            ..fix
        });
    }
    trust::check(subject, principal, account, checked, report)?;
    let blockers: Vec<String> = report
        .findings
        .iter()
        .filter_map(|finding| beyond_grants(&finding.judgement))
        .collect();
    blockers
        .into_iter()
        .for_each(|about| report.suggest(Fix::new(about, None)));
    if let Some((_, why)) = principal.unread().filter(|_| {
        report
            .findings
            .iter()
            .any(|finding| finding.judgement.cause() == Some(Cause::Unreadable))
    }) {
        suggest_own_policy(why, report);
    }
    Ok(
        if checked.judged_by.is_empty() && !assessment.rulings.is_empty() {
            Standing::Unreadable
        } else {
            Standing::Checked
        },
    )
}

/// What has to change for a denial that no Allow lifts.
pub fn beyond_grants(judgement: &Judgement) -> Option<String> {
    let layer = match judgement.cause()? {
        Cause::Scp => "the service control policy",
        Cause::Boundary if judgement.verdict() == Verdict::Denied => "the permissions boundary",
        Cause::ExplicitDeny => "the Deny in",
        _ => return None,
    };
    let policy = judgement
        .decider
        .policy
        .as_deref()
        .unwrap_or(if layer.ends_with(" in") {
            "its policies"
        } else {
            "that blocks it"
        });
    Some(format!(
        "No grant can fix this: ask whoever owns {layer} {policy} to change it"
    ))
}

fn suggest_own_policy(why: &Unread, report: &mut Report) {
    if matches!(why, Unread::Refused(_)) {
        report.suggest(Fix::new(
            "Let these credentials read or simulate policies",
            Some("iamready policy iamready-aws".to_owned()),
        ));
    }
}

fn caveats(
    member: &Member,
    principal: &Principal,
    account: &Account,
    assessment: &Assessment,
    report: &mut Report,
) {
    let asked = assessment.rulings.len();
    let unseen = [
        (!account.organization.scps_known()).then_some(match account.organization.proposed {
            _ if assessment.by_simulator == asked => {
                "conditions of service control policies on keys that were not sent"
            }
            Some(_) => "service control policies other than those given",
            None => "service control policies",
        }),
        matches!(principal.boundary, Fact::Unread(Unread::NotCovered))
            .then_some("permissions boundaries"),
        (principal.unread().is_some() && assessment.by_simulator > 0)
            .then_some("conditions on keys that were not sent"),
    ];
    report
        .unseen
        .extend(unseen.into_iter().flatten().map(str::to_owned));
    let built_in = principal
        .policies
        .iter()
        .chain(principal.boundary.present())
        .filter(|policy| policy.built_in);
    report.assumptions.extend(built_in.map(|policy| {
        format!(
            "The AWS managed policy {} is as it was when this release was made",
            policy.name
        )
    }));
    if let Some(Err(why)) = member
        .answers
        .values()
        .find(|answer| answer.is_err())
        .filter(|_| assessment.by_policies > 0)
    {
        report.assumptions.insert(format!(
            "The policies alone decide where the simulator did not answer: {why}"
        ));
    }
    if let Some((_, why)) = principal.unread().filter(|_| assessment.by_simulator > 0) {
        report.assumptions.insert(format!(
            "The simulator alone decides where policies could not be read: {why}"
        ));
    }
    if principal.who.kind == Some(EntityKind::Root) {
        report.warnings.insert("this is the account's root user: it passes because IAM policies do not apply to it; deploy as a role instead".to_owned());
    }
}
