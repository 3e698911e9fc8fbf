//! The sentences that several formats share.

use indexmap::IndexSet;

use crate::model::{Finding, Fixed, Outcome, Report, Seat, Summary, Verdict, text};

pub struct Headline {
    pub verdict: Verdict,
    /// Such as "tkg-aws is not ready".
    pub outcome: String,
    /// Such as "1 denied, 404 allowed".
    pub counts: String,
}

pub fn headline(report: &Report) -> Headline {
    let (summary, workloads) = (report.summary(), workloads(report));
    let (is, has) = if workloads.len() > 1 {
        ("are", "have")
    } else {
        ("is", "has")
    };
    let (verdict, state, answer) = match report.outcome() {
        Outcome::Ready if summary.baseline > 0 => (
            Verdict::Allowed,
            format!("{has} no new gaps"),
            "No new gaps",
        ),
        Outcome::Ready => (Verdict::Allowed, format!("{is} ready"), "Yes"),
        Outcome::Denied => (Verdict::Denied, format!("{is} not ready"), "No"),
        Outcome::Unknown => (
            Verdict::Unknown,
            "may not be ready".to_owned(),
            "Cannot tell",
        ),
    };
    let outcome = if workloads.iter().eq(&["can"]) {
        answer.to_owned()
    } else {
        format!("{} {state}", text::some_of(workloads))
    };
    let outcome = outcome + &reach(report, verdict);
    Headline {
        verdict,
        outcome,
        counts: counts(summary),
    }
}

/// In how many accounts the outcome holds.
fn reach(report: &Report, verdict: Verdict) -> String {
    if report.survey.is_none() {
        return String::new();
    }
    let accounts = report.by_account();
    let with = |verdict| accounts.values().filter(|worst| **worst == verdict).count();
    let share = if with(verdict) == accounts.len() {
        String::new()
    } else {
        format!("{} of ", with(verdict))
    };
    let open = with(Verdict::Unknown);
    let besides = if verdict == Verdict::Denied && open > 0 {
        format!(", and unknown in {open}")
    } else {
        String::new()
    };
    let partial = if report.is_partial() {
        " (partial: the run was interrupted)"
    } else {
        ""
    };
    format!(
        " in {share}{}{besides}{partial}",
        text::count(accounts.len(), "account")
    )
}

pub fn counts(summary: Summary) -> String {
    let counts = [
        (summary.denied, "denied"),
        (summary.unknown, "unknown"),
        (summary.waived, "waived"),
        (summary.baseline, "in the baseline"),
        (summary.allowed, "allowed"),
    ];
    text::join(
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, word)| format!("{count} {word}")),
        ", ",
    )
}

fn workloads(report: &Report) -> IndexSet<&str> {
    report
        .identities
        .iter()
        .map(|checked| checked.seat.workload.as_str())
        .collect()
}

/// Names identities as briefly as tells them apart within one report.
pub struct Labels {
    with_workload: bool,
    with_account: bool,
}

impl Labels {
    pub fn new(report: &Report) -> Self {
        Self {
            with_workload: workloads(report).len() > 1,
            with_account: report.survey.is_some(),
        }
    }

    pub fn of(&self, seat: &Seat) -> String {
        let account = seat
            .account
            .as_ref()
            .filter(|_| self.with_account)
            .map(|id| format!(" in {id}"));
        self.in_any_account(seat) + &account.unwrap_or_default()
    }

    pub fn in_any_account(&self, seat: &Seat) -> String {
        let workload = if self.with_workload {
            format!("{}/", seat.workload)
        } else {
            String::new()
        };
        let check = seat
            .check
            .as_ref()
            .map(|name| format!(" in check {name}"))
            .unwrap_or_default();
        format!("{workload}{}{check}", seat.identity)
    }

    pub fn fixed(&self, Fixed { seat, topic }: &Fixed) -> String {
        let what = topic
            .action
            .clone()
            .or_else(|| topic.cause.map(|cause| cause.to_string()))
            .unwrap_or_default();
        let on = topic
            .resource
            .as_ref()
            .map(|resource| format!(" on {resource}"))
            .unwrap_or_default();
        format!("{}: {what}{on}", self.of(seat))
    }
}

/// What a finding is about: "ACTION on RESOURCE", or its cause where it is about the whole identity.
pub fn subject(finding: &Finding) -> String {
    let cause = || finding.judgement.cause().map(|cause| cause.to_string());
    let what = finding.action.clone().or_else(cause).unwrap_or_default();
    finding
        .resource
        .as_ref()
        .map_or_else(|| what.clone(), |resource| format!("{what} on {resource}"))
}

/// One gap in full, for formats that show each alone.
pub fn sentence(finding: &Finding) -> String {
    let Seat {
        workload, identity, ..
    } = &*finding.seat;
    let who = finding
        .principal
        .as_ref()
        .map(|principal| format!(" ({principal})"))
        .unwrap_or_default();
    let account = finding
        .seat
        .account
        .as_ref()
        .filter(|id| !who.contains(*id) && finding.action.is_none());
    let (who, detail) = (
        account.map(|id| format!("{who} in {id}")).unwrap_or(who),
        &finding.judgement.detail,
    );
    match (&finding.action, finding.verdict()) {
        (None, _) => format!("{workload}/{identity}{who}: {detail}."),
        (Some(_), verdict) => {
            let state = if verdict == Verdict::Denied {
                "is denied"
            } else {
                "may be denied"
            };
            format!(
                "{workload}/{identity}{who} {state} {}. Needed to: {}. {detail}.",
                subject(finding),
                finding.reason
            )
        }
    }
}
