//! The report for a terminal: the outcome, the gaps by identity and cause, and what to run next.

pub(super) mod accounts;
pub(super) mod page;

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;

use self::page::{BOLD, DIM, PLAIN, Page, mark};
use super::gaps::{self, Gap};
use super::words::{self, Headline, Labels};
use crate::model::{Checked, Excuse, Fix, Report, Standing, Verdict, text};

/// How many resources, purposes and files a gap lists, unless verbose.
const MOST_LINES: usize = 4;

pub fn render(report: &Report, verbose: bool) -> String {
    let mut page = Page::default();
    title(&mut page, report);
    let labels = Labels::new(report);
    let label = |checked: &Checked| labels.of(&checked.seat);
    let mut clear = Vec::new();
    for (checked, findings) in report.by_identity() {
        let gaps = gaps::group(
            findings
                .iter()
                .copied()
                .filter(|finding| verbose || finding.verdict() != Verdict::Allowed),
        );
        if gaps.is_empty() {
            clear.push((checked, findings.len()));
            continue;
        }
        page.gap();
        page.line(&[
            (BOLD, &label(checked)),
            (PLAIN, &principal(checked)),
            (DIM, &provenance(checked)),
        ]);
        gaps.iter().for_each(|gap| {
            entry(
                &mut page,
                gap,
                if verbose { usize::MAX } else { MOST_LINES },
            )
        });
    }
    page.gap();
    for (checked, allowed) in clear {
        let (sign, state) = if checked.standing == Standing::WillBeCreated {
            ((BOLD, "+"), "will be created".to_owned())
        } else {
            (mark(Verdict::Allowed), allowed.to_string())
        };
        page.line(&[
            sign,
            (
                PLAIN,
                &format!(" {} ({state}){}", label(checked), principal(checked)),
            ),
            (DIM, &provenance(checked)),
        ]);
    }
    page.gap();
    footer(&mut page, report, usize::MAX);
    steps(&mut page, &report.fixes, usize::MAX);
    page.finish()
}

fn title(page: &mut Page, report: &Report) {
    let Headline {
        verdict,
        outcome,
        counts,
    } = words::headline(report);
    page.line(&[
        mark(verdict),
        (BOLD, &format!(" {outcome}")),
        (PLAIN, &format!(": {counts}")),
    ]);
}

/// A gap's sign, and the excuse to show beside it. One that is merely accepted stays a question.
fn sign(verdict: Verdict, excuse: Option<&Excuse>) -> ((Style, &'static str), Option<&Excuse>) {
    let excuse = excuse.filter(|excuse| !matches!(excuse, Excuse::Accepted { .. }));
    (
        if excuse.is_some() {
            (DIM, "~")
        } else {
            mark(verdict)
        },
        excuse,
    )
}

fn principal(checked: &Checked) -> String {
    checked
        .principal
        .as_ref()
        .map(|principal| format!("  {principal}"))
        .unwrap_or_default()
}

/// Why this principal was checked.
fn provenance(checked: &Checked) -> String {
    let facts = text::join(checked.binding.iter().chain(&checked.trust), "; ");
    if facts.is_empty() {
        facts
    } else {
        format!("  ({facts})")
    }
}

fn entry(page: &mut Page, gap: &Gap<'_>, most: usize) {
    let ((style, sign), excuse) = sign(gap.judgement.verdict(), gap.excuse);
    let label = format!("  {sign} ");
    let actions = gap.actions();
    if actions.is_empty() {
        page.hanging((style, &label), PLAIN, &gap.judgement.detail);
        page.list("      on   ", gap.resources(), most);
    } else {
        page.hanging((style, &label), BOLD, &text::join(actions, ", "));
        page.list("      on   ", gap.resources(), most);
        page.list("      for  ", gap.purposes(), most);
        page.list("      why  ", [&gap.judgement.detail], 1);
    }
    page.list("      in   ", gap.origins(), most);
    page.list("      but  ", excuse.map(Excuse::to_string), 1);
}

fn footer(page: &mut Page, report: &Report, most_assumptions: usize) {
    let mut notes: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    for finding in &report.findings {
        finding
            .judgement
            .note
            .iter()
            .for_each(|note| notes.entry(note).or_default().extend(&finding.action));
    }
    page.list(
        "Note:     ",
        notes
            .into_iter()
            .map(|(note, actions)| format!("{}: {note}", text::some_of(actions))),
        2 * MOST_LINES,
    );
    let judges: BTreeSet<&str> = report
        .identities
        .iter()
        .flat_map(|checked| checked.judged_by.iter().copied())
        .collect();
    if judges.contains("simulator") {
        page.list(
            "Judged:   ",
            [if judges.len() > 1 {
                "by AWS's simulator, and from the policies"
            } else {
                "by AWS's simulator alone"
            }],
            1,
        );
    }
    let labels = Labels::new(report);
    page.list(
        "Fixed:    ",
        report.fixed.iter().map(|fixed| labels.fixed(fixed)),
        5 * MOST_LINES,
    );
    page.list("Assumed:  ", &report.assumptions, most_assumptions);
    page.list(
        "Not seen: ",
        Some(text::join(&report.unseen, "; ")).filter(|unseen| !unseen.is_empty()),
        1,
    );
}

fn steps(page: &mut Page, fixes: &[Fix], most: usize) {
    for (index, fix) in fixes.iter().take(most).enumerate() {
        step(
            page,
            if index == 0 {
                "Fix:      "
            } else {
                "          "
            },
            fix,
        );
    }
    page.list(
        "          ",
        (fixes.len() > most).then(|| format!("and {} more", fixes.len() - most)),
        1,
    );
}

/// A command stays on one line, so that it can be pasted.
pub(super) fn step(page: &mut Page, label: &str, fix: &Fix) {
    page.hanging((DIM, label), PLAIN, &fix.about);
    let grant = || fix.grant.as_ref().map(super::pretty_json);
    match &fix.command {
        Some(command) => page.line(&[(PLAIN, "            "), (BOLD, command)]),
        None => grant()
            .iter()
            .flat_map(|json| json.lines())
            .for_each(|line| page.line(&[(PLAIN, "            "), (PLAIN, line)])),
    }
}
