//! The gaps of many accounts, grouped by cause: the same gap in 37 accounts is one entry.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use super::ANY_ACCOUNT;
use super::words::Labels;
use crate::model::{Cause, Excuse, Finding, Fix, Report, Seat, Verdict};

/// What one cause holds back in each of these accounts.
pub struct Entry<'a> {
    pub why: Why<'a>,
    pub accounts: BTreeSet<&'a str>,
    pub identities: IndexSet<String>,
    /// None where it is about whole identities.
    pub actions: BTreeSet<&'a str>,
    pub reasons: BTreeSet<&'a str>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Why<'a> {
    pub excuse: Option<&'a Excuse>,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub detail: String,
}

/// The text as it would read in any account. A file's path is no id, and stays.
pub fn general(text: &str, seat: &Seat) -> String {
    let is_id = |id: &&String| id.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    seat.account
        .as_ref()
        .filter(is_id)
        .map_or_else(|| text.to_owned(), |id| text.replace(id, ANY_ACCOUNT))
}

/// Those that fail the run first; then denied first, then the widest spread.
pub fn group(report: &Report) -> Vec<Entry<'_>> {
    let labels = Labels::new(report);
    let mut by_action = IndexMap::<_, Vec<&Finding>>::new();
    for finding in report.findings.iter().filter(|finding| finding.is_gap()) {
        let judgement = &finding.judgement;
        let detail = general(&judgement.detail, &finding.seat);
        let why = Why {
            excuse: finding.excuse.as_ref(),
            verdict: judgement.verdict(),
            cause: judgement.cause(),
            detail,
        };
        by_action
            .entry((
                why,
                labels.in_any_account(&finding.seat),
                finding.action.as_deref(),
            ))
            .or_default()
            .push(finding);
    }
    let mut by_identity = IndexMap::<_, (BTreeSet<&str>, BTreeSet<&str>)>::new();
    for ((why, identity, action), findings) in by_action {
        let accounts: BTreeSet<&str> = findings
            .iter()
            .filter_map(|finding| finding.seat.account.as_deref())
            .collect();
        let (actions, reasons) = by_identity.entry((why, accounts, identity)).or_default();
        actions.extend(action);
        reasons.extend(
            findings
                .iter()
                .filter(|_| action.is_some())
                .map(|finding| finding.reason.as_str()),
        );
    }
    let mut merged = BTreeMap::new();
    for ((why, accounts, identity), (actions, reasons)) in by_identity {
        // One blocker is one cause, whoever runs into it. A missing grant is each identity's own.
        let own = why
            .cause
            .is_some_and(Cause::yields_to_a_grant)
            .then(|| actions.clone());
        let entry = merged
            .entry((why.clone(), accounts.clone(), own))
            .or_insert_with(|| {
                let why = Why {
                    detail: particular(&why.detail, &accounts),
                    ..why
                };
                Entry {
                    why,
                    accounts,
                    identities: IndexSet::new(),
                    actions: BTreeSet::new(),
                    reasons: BTreeSet::new(),
                }
            });
        entry.identities.insert(identity);
        entry.actions.extend(actions);
        entry.reasons.extend(reasons);
    }
    let mut entries: Vec<Entry<'_>> = merged.into_values().collect();
    entries.sort_by_key(|entry| {
        (
            entry.why.excuse.is_some(),
            entry.why.verdict,
            Reverse(entry.accounts.len()),
        )
    });
    entries
}

/// With the id back in, where there is just one.
pub fn particular(text: &str, accounts: &BTreeSet<&str>) -> String {
    accounts
        .first()
        .filter(|_| accounts.len() == 1)
        .map_or_else(|| text.to_owned(), |only| text.replace(ANY_ACCOUNT, only))
}

/// Each step once, without the grants, which differ by account.
pub fn steps(report: &Report) -> Vec<Fix> {
    let mut steps = IndexMap::<(String, Option<String>), BTreeSet<&str>>::new();
    for fix in &report.fixes {
        let seat = fix
            .seats
            .first()
            .filter(|first| fix.seats.iter().all(|seat| seat.account == first.account));
        // iamready's own commands repeat the run's flags, ids and all.
        let in_general = |text: &String| match seat.filter(|_| !text.starts_with("iamready ")) {
            Some(seat) => general(text, seat),
            None => text.clone(),
        };
        let accounts = steps
            .entry((in_general(&fix.about), fix.command.as_ref().map(in_general)))
            .or_default();
        accounts.extend(fix.seats.iter().filter_map(|seat| seat.account.as_deref()));
    }
    let step = |((about, command), accounts): ((String, Option<String>), _)| {
        Fix::new(
            particular(&about, &accounts),
            command.map(|command| particular(&command, &accounts)),
        )
    };
    steps.into_iter().map(step).collect()
}
