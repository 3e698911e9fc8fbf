//! The gaps of many accounts, grouped by cause: the same gap in 37 accounts is one entry.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use super::phrases::Labels;
use super::view::{ExcuseView, FindingView, IdentityView, ReportView, SubjectView};
use crate::model::{Cause, Verdict};

/// Stands for the id in what reads the same in several accounts.
pub const ANY_ACCOUNT: &str = "‹account›";

/// One thing to do next, in one account or many.
pub struct SharedStep {
    pub about: String,
    pub command: Option<String>,
}

/// What one cause holds back in each of these accounts.
pub struct SharedGap<'a> {
    pub why: Explanation<'a>,
    pub accounts: BTreeSet<&'a str>,
    pub identities: IndexSet<String>,
    /// None where it is about whole identities.
    pub actions: BTreeSet<&'a str>,
    pub purposes: BTreeSet<&'a str>,
}

/// Why something is not allowed, as it reads in any account.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Explanation<'a> {
    pub excuse: Option<&'a ExcuseView>,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub detail: String,
}

/// The text as it would read in any account. A file's path is no id, and stays.
pub fn general(text: &str, subject: &SubjectView) -> String {
    match &subject.account {
        Some(id) if id.chars().all(|c| c.is_ascii_hexdigit() || c == '-') => {
            text.replace(&**id, ANY_ACCOUNT)
        }
        _ => text.to_owned(),
    }
}

/// Those that fail the run first; then denied first, then the widest spread.
pub fn group(report: &ReportView) -> Vec<SharedGap<'_>> {
    let labels = Labels::new(report);
    let mut by_action = IndexMap::<_, Vec<&FindingView>>::new();
    for finding in report.identities.iter().flat_map(IdentityView::gaps) {
        let why = Explanation {
            excuse: finding.excuse.as_ref(),
            verdict: finding.verdict,
            cause: finding.cause,
            detail: general(&finding.detail.text, &finding.subject),
        };
        by_action
            .entry((
                why,
                labels.in_any_account(&finding.subject),
                finding.action.as_deref(),
            ))
            .or_default()
            .push(finding);
    }
    let mut by_identity = IndexMap::<_, (BTreeSet<&str>, BTreeSet<&str>)>::new();
    for ((why, identity, action), findings) in by_action {
        let accounts: BTreeSet<&str> = findings
            .iter()
            .filter_map(|finding| finding.subject.account.as_deref())
            .collect();
        let (actions, purposes) = by_identity.entry((why, accounts, identity)).or_default();
        if let Some(action) = action {
            actions.insert(action);
            purposes.extend(findings.iter().map(|finding| &*finding.purpose));
        }
    }
    let mut merged = BTreeMap::new();
    for ((why, accounts, identity), (actions, purposes)) in by_identity {
        // One blocker is one cause, whoever runs into it. A missing grant is each identity's own.
        let own = why
            .cause
            .is_some_and(Cause::yields_to_a_grant)
            .then(|| actions.clone());
        let entry = merged
            .entry((why.clone(), accounts.clone(), own))
            .or_insert_with(|| {
                let why = Explanation {
                    detail: particular(&why.detail, &accounts),
                    ..why
                };
                SharedGap {
                    why,
                    accounts,
                    identities: IndexSet::new(),
                    actions: BTreeSet::new(),
                    purposes: BTreeSet::new(),
                }
            });
        entry.identities.insert(identity);
        entry.actions.extend(actions);
        entry.purposes.extend(purposes);
    }
    let mut entries: Vec<SharedGap<'_>> = merged.into_values().collect();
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
    match accounts.first() {
        Some(only) if accounts.len() == 1 => text.replace(ANY_ACCOUNT, only),
        _ => text.to_owned(),
    }
}

/// Each step once, without the grants, which differ by account.
pub fn steps(report: &ReportView) -> Vec<SharedStep> {
    let mut steps = IndexMap::<(String, Option<String>), BTreeSet<&str>>::new();
    for fix in &report.fixes {
        let in_one_account = fix.subjects.first().filter(|first| {
            fix.subjects
                .iter()
                .all(|subject| subject.account == first.account)
        });
        let in_general = |text: &str| {
            in_one_account.map_or_else(|| text.to_owned(), |subject| general(text, subject))
        };
        let command = fix.command.as_deref().map(|text| {
            if fix.is_rerun {
                text.to_owned()
            } else {
                in_general(text)
            }
        });
        let accounts = steps.entry((in_general(&fix.about), command)).or_default();
        accounts.extend(
            fix.subjects
                .iter()
                .filter_map(|subject| subject.account.as_deref()),
        );
    }
    let steps = steps
        .into_iter()
        .map(|((about, command), accounts)| SharedStep {
            about: particular(&about, &accounts),
            command: command.map(|command| particular(&command, &accounts)),
        });
    steps.collect()
}
