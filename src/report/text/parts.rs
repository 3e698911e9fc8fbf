//! What the reports on one account and on many have in common.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;

use super::page::{BOLD, DIM, PLAIN, Page, mark};
use crate::model::{Evaluator, Verdict, text};
use crate::report::phrases::{self, Headline, Labels};
use crate::report::view::{ExcuseView, ReportView};
use crate::report::wording::Shown;

/// How many resources, purposes and files a gap lists, unless verbose.
pub const MOST_LINES: usize = 4;

pub fn title(page: &mut Page, report: &ReportView) {
    let Headline {
        verdict,
        outcome,
        counts,
    } = phrases::headline(report);
    page.line(&[
        mark(verdict),
        (BOLD, &format!(" {outcome}")),
        (PLAIN, &format!(": {counts}")),
    ]);
    for caveat in &report.caveats {
        page.line(&[(PLAIN, "  "), (PLAIN, caveat)]);
    }
}

/// A gap's sign, and the excuse to show beside it. One that is merely accepted stays a question.
pub fn sign(
    verdict: Verdict,
    excuse: Option<&ExcuseView>,
) -> ((Style, &'static str), Option<&ExcuseView>) {
    let excuse = excuse.filter(|excuse| !matches!(excuse, ExcuseView::Accepted { .. }));
    (
        if excuse.is_some() {
            (DIM, "~")
        } else {
            mark(verdict)
        },
        excuse,
    )
}

pub fn footer(page: &mut Page, report: &ReportView, most_assumptions: usize, verbose: bool) {
    let mut notes: BTreeMap<&Shown, BTreeSet<&Shown>> = BTreeMap::new();
    for finding in report.findings() {
        if let Some(note) = &finding.note {
            notes.entry(note).or_default().extend(&finding.action);
        }
    }
    page.list(
        "Note:     ",
        notes
            .into_iter()
            .map(|(note, actions)| format!("{}: {note}", text::some_of(actions))),
        2 * MOST_LINES,
    );
    let judges: BTreeSet<Evaluator> = report
        .identities
        .iter()
        .flat_map(|checked| checked.judged_by.iter().copied())
        .collect();
    if judges.contains(&Evaluator::Simulator) {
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
    page.list("Not seen: ", report.unseen_lines(), 2);
    ignored(page, report, verbose);
}

/// Counted by kind; verbose, each with its place.
fn ignored(page: &mut Page, report: &ReportView, verbose: bool) {
    let by_kind = report.ignored();
    let lines = if verbose {
        by_kind
            .iter()
            .flat_map(|(kind, places)| places.iter().map(move |place| format!("{place} ({kind})")))
            .collect()
    } else {
        Vec::from_iter(phrases::ignored(report).map(|counts| counts + "; -v lists them"))
    };
    page.list("Ignored:  ", lines, usize::MAX);
}

/// Each step with the lines to paste. A command stays on one line.
pub fn steps<'a>(
    page: &mut Page,
    steps: impl IntoIterator<Item = (&'a str, Vec<String>)>,
    most: usize,
) {
    const INDENT: &str = "          ";
    let mut steps = steps.into_iter();
    for (index, (about, lines)) in steps.by_ref().take(most).enumerate() {
        page.hanging(
            (DIM, if index == 0 { "Fix:      " } else { INDENT }),
            PLAIN,
            about,
        );
        let style = if lines.len() == 1 { BOLD } else { PLAIN };
        for line in &lines {
            page.line(&[(PLAIN, "            "), (style, line)]);
        }
    }
    if let more @ 1.. = steps.count() {
        page.list(INDENT, [format!("and {more} more")], 1);
    }
}
