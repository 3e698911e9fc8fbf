//! Decisions → the report.

use super::advice;
use super::assess::{Ruling, assess};
use super::bind::{Binding, Subject};
use crate::azure::access::Access;
use crate::azure::roles;
use crate::model::{Cause, Checked, Fact, Judgement, Report, Standing, Unread, Verdict};

pub fn report(subjects: &[Subject<'_>], access: &Access) -> Report {
    let mut report = Report::default();
    for subject in subjects {
        let rulings = assess(subject, access);
        let checked = checked(subject, &rulings, access);
        let whole = match &subject.binding {
            Binding::Unbound { why, .. } => Some(Judgement::unknown(
                Cause::Unbound,
                unbound_detail(subject, why),
            )),
            Binding::ClusterUnread(why) => Some(Judgement::unread("the cluster", why)),
            Binding::To { .. } | Binding::Future { .. } => None,
        };
        let mut found = Report {
            fixes: advice::fixes(subject, &rulings, access),
            ..Report::default()
        };
        found
            .findings
            .extend(whole.map(|judgement| checked.finding(judgement)));
        found.findings.extend(rulings.iter().map(
            |Ruling {
                 question, decision, ..
             }| {
                checked.finding(decision.judgement.clone()).on(
                    &question.need,
                    question.operation.name(),
                    &question.place.to_string(),
                )
            },
        ));
        report.add(checked, found);
        report.unseen.extend(unseen(subject, &rulings, access));
        report
            .assumptions
            .extend(assumptions(subject, &rulings, access));
    }
    report
}

fn unbound_detail(subject: &Subject<'_>, why: &str) -> String {
    match &subject.binding {
        Binding::Unbound {
            command: Some(command),
            ..
        } => {
            format!(
                "{why}. Pass --principal {}=\"$({command})\"",
                subject.target.name()
            )
        }
        _ => why.to_owned(),
    }
}

fn checked(subject: &Subject<'_>, rulings: &[Ruling<'_>], access: &Access) -> Checked {
    let mut asked = rulings
        .iter()
        .filter(|ruling| {
            ruling.question.place.scope().is_some() && !subject.assumes(ruling.question)
        })
        .peekable();
    let nothing_read = asked.peek().is_some()
        && asked.all(|ruling| ruling.unread.is_some() && ruling.decision.grant != Verdict::Allowed);
    let (standing, binding) = match &subject.binding {
        Binding::To { why, .. } => (
            if nothing_read {
                Standing::Unreadable
            } else {
                Standing::Checked
            },
            Some(why),
        ),
        Binding::Future { why, .. } => (Standing::WillBeCreated, Some(why)),
        Binding::Unbound { .. } => (Standing::Unbound, None),
        Binding::ClusterUnread(_) => (Standing::Unreadable, None),
    };
    let providers_read = || {
        access
            .answers
            .providers
            .values()
            .flat_map(|providers| providers.values())
            .any(|state| state.present().is_some())
    };
    let judge = match standing {
        Standing::Checked => Some("local"),
        Standing::WillBeCreated if subject.site.cluster.is_some() || providers_read() => {
            Some("discovery")
        }
        _ => None,
    };
    Checked {
        principal: subject
            .id()
            .filter(|id| **id != Access::anyone())
            .map(ToString::to_string),
        binding: binding.cloned(),
        standing,
        judged_by: judge.into_iter().collect(),
        ..subject.target.unbound(
            subject
                .site
                .subscription
                .as_ref()
                .filter(|id| !id.is_zero())
                .map(ToString::to_string),
        )
    }
}

fn unseen(subject: &Subject<'_>, rulings: &[Ruling<'_>], access: &Access) -> Vec<String> {
    let is_uncovered = |ruling: &Ruling<'_>| {
        let operation = &ruling.question.operation;
        operation.needs_registration()
            && access.provider(operation, subject.subscription(ruling.question).as_ref())
                == Fact::Unread(Unread::NotCovered)
    };
    let layers = rulings
        .iter()
        .flat_map(|ruling| ruling.unseen.iter().copied());
    let layers = layers.chain(
        rulings
            .iter()
            .any(is_uncovered)
            .then_some("provider registration"),
    );
    let layers = layers.chain(
        access
            .answers
            .group_locks_only
            .then_some("locks on the subscription"),
    );
    layers
        .chain(["Azure Policy", "roles delegated through Azure Lighthouse"])
        .map(str::to_owned)
        .chain(subject.site.selection.unseen())
        .collect()
}

fn assumptions(subject: &Subject<'_>, rulings: &[Ruling<'_>], access: &Access) -> Vec<String> {
    let mut assumptions = subject.site.assumptions.clone();
    if rulings
        .iter()
        .any(|ruling| subject.assumes(ruling.question))
    {
        assumptions.push(format!(
            "The platform gives {} its own grants when it creates it",
            subject.target.name()
        ));
    }
    if access.exported.bare {
        assumptions
            .push("The roles in the files are assigned at every scope that needs them and that they allow".to_owned());
    } else if !access.planned.scope_references.is_empty() {
        assumptions.push("The files hold every role assignment of these identities".to_owned());
        let is_unnamed = subject
            .site
            .subscription
            .as_ref()
            .is_some_and(crate::azure::Id::is_zero);
        assumptions.extend(
            is_unnamed.then(|| {
                "The plan does not name its subscription, so zeros stand for it".to_owned()
            }),
        );
    } else if access.exported.assignments.is_some() {
        assumptions.push(
            "The files list every role assignment, as `az role assignment list --all` does"
                .to_owned(),
        );
    }
    let deciding = |name: &String| {
        rulings
            .iter()
            .any(|ruling| ruling.decision.judgement.decider.policy.as_ref() == Some(name))
    };
    let copied = roles::all().iter().filter(|built_in| {
        access
            .answers
            .roles
            .get(&built_in.id)
            .and_then(Fact::present)
            .is_none()
    });
    if !access.exported.bare && copied.map(|built_in| &built_in.role.name).any(deciding) {
        assumptions.push("Built-in roles are as this release of iamready knows them".to_owned());
    }
    let scopes = rulings
        .iter()
        .filter_map(|ruling| ruling.question.place.scope());
    let missing = scopes.filter(|scope| {
        access
            .answers
            .scopes
            .get(scope)
            .is_some_and(|at| !at.exists)
    });
    assumptions.extend(
        missing.map(|scope| {
            format!("{scope} does not exist yet, so what it will inherit was checked")
        }),
    );
    assumptions
}
