//! Accounts by identity, and what each cell opens.
//!
//! Cells that differ only in their account's id share one panel, which keeps the page small.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};

use crate::model::{Checked, Excuse, Finding, Fix, Report, Seat, Standing, Summary, Verdict, text};
use crate::report::causes::{general, particular};
use crate::report::gaps::{self, Gap};
use crate::report::words::{self, Labels};
use crate::report::{ANY_ACCOUNT, pretty_json};

/// What all panels together may hold, in bytes. Past it, long lists are cut and grants are left to their commands.
const BUDGET: usize = 1_500_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    Denied,
    Unknown,
    Excused,
    Future,
    Ready,
}

pub struct Matrix {
    pub columns: IndexSet<String>,
    pub rows: Vec<Row>,
    pub panels: Vec<Panel>,
}

pub struct Row {
    pub account: String,
    pub state: State,
    /// One for each column.
    pub cells: Vec<Option<Cell>>,
}

#[derive(Clone)]
pub struct Cell {
    pub state: State,
    pub label: String,
    pub panel: usize,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Panel {
    pub identity: String,
    pub account: String,
    /// Who was checked, and why.
    pub facts: Vec<(&'static str, String)>,
    pub gaps: Vec<GapView>,
    /// What to do, with the texts to copy.
    pub fixes: Vec<(String, Vec<String>)>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct GapView {
    pub state: State,
    pub title: String,
    pub facts: Vec<(&'static str, String)>,
}

impl State {
    pub fn of(verdict: Verdict, excuse: Option<&Excuse>) -> Self {
        match (verdict, excuse) {
            (_, Some(_)) => Self::Excused,
            (Verdict::Denied, None) => Self::Denied,
            (Verdict::Unknown, None) => Self::Unknown,
            (Verdict::Allowed, None) => Self::Ready,
        }
    }

    /// Its class, its sign and its name.
    pub fn look(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Denied => ("denied", "✗", "Not ready"),
            Self::Unknown => ("unknown", "?", "Unknown"),
            Self::Excused => ("excused", "~", "Excused"),
            Self::Future => ("excused", "+", "Will be created"),
            Self::Ready => ("ready", "✓", "Ready"),
        }
    }
}

impl Matrix {
    pub fn new(report: &Report) -> Self {
        let mut longer = [usize::MAX, 16]
            .into_iter()
            .map(|most| Self::listing(report, most));
        let fitting =
            longer.find(|matrix| matrix.panels.iter().map(Panel::size).sum::<usize>() <= BUDGET);
        fitting.unwrap_or_else(|| Self::listing(report, 4))
    }

    fn listing(report: &Report, most: usize) -> Self {
        let labels = Labels::new(report);
        let columns: IndexSet<String> = report
            .identities
            .iter()
            .map(|checked| labels.in_any_account(&checked.seat))
            .collect();
        let mut fixes = HashMap::<&Seat, Vec<&Fix>>::new();
        report.fixes.iter().for_each(|fix| {
            fix.seats
                .iter()
                .for_each(|seat| fixes.entry(seat).or_default().push(fix))
        });
        let (mut rows, mut panels) = (
            BTreeMap::<&str, Vec<Option<Cell>>>::new(),
            IndexMap::<Panel, BTreeSet<&str>>::new(),
        );
        for (checked, findings) in report.by_identity() {
            let (identity, account) = (
                labels.in_any_account(&checked.seat),
                checked.seat.account.as_deref().unwrap_or("unnamed"),
            );
            let column = columns.get_index_of(&identity).unwrap_or_default();
            let listed = Summary::of(findings.iter().copied());
            let summary = Summary {
                allowed: listed.allowed + checked.counted,
                ..listed
            };
            let own_fixes = fixes.remove(&*checked.seat).unwrap_or_default();
            let entry = panels.entry(Panel::new(
                identity, checked, summary, &findings, &own_fixes, most,
            ));
            let cell = Cell::new(checked, summary, entry.index());
            entry.or_default().insert(account);
            rows.entry(account)
                .or_insert_with(|| vec![None; columns.len()])
                .splice(column..=column, [Some(cell)]);
        }
        let row = |(account, cells): (&str, Vec<Option<Cell>>)| {
            let failing = cells
                .iter()
                .flatten()
                .map(|cell| cell.state)
                .filter(|state| *state <= State::Unknown);
            Row {
                account: account.to_owned(),
                state: failing.min().unwrap_or(State::Ready),
                cells,
            }
        };
        let mut rows: Vec<Row> = rows.into_iter().map(row).collect();
        rows.sort_by_key(|row| row.state);
        Self {
            columns,
            rows,
            panels: panels
                .into_iter()
                .map(|(panel, accounts)| panel.shown_for(&accounts))
                .collect(),
        }
    }
}

impl Cell {
    fn new(checked: &Checked, summary: Summary, panel: usize) -> Self {
        let (state, label) = match summary {
            Summary { denied: 1.., .. } if checked.standing == Standing::Missing => {
                (State::Denied, "missing".to_owned())
            }
            Summary {
                denied: count @ 1..,
                ..
            } => (State::Denied, format!("{count} denied")),
            Summary { unknown: 1.., .. } if checked.standing != Standing::Checked => {
                (State::Unknown, "not checked".to_owned())
            }
            Summary {
                unknown: count @ 1..,
                ..
            } => (State::Unknown, format!("{count} unknown")),
            Summary {
                waived, baseline, ..
            } if waived + baseline > 0 => {
                (State::Excused, format!("{} excused", waived + baseline))
            }
            _ if checked.standing == Standing::WillBeCreated => {
                (State::Future, "will be created".to_owned())
            }
            Summary { allowed, .. } => (State::Ready, format!("{allowed} allowed")),
        };
        Self {
            state,
            label,
            panel,
        }
    }
}

impl Panel {
    fn new(
        identity: String,
        checked: &Checked,
        summary: Summary,
        findings: &[&Finding],
        fixes: &[&Fix],
        most: usize,
    ) -> Self {
        let notes: BTreeSet<&String> = findings
            .iter()
            .filter_map(|finding| finding.judgement.note.as_ref())
            .collect();
        let gaps = gaps::group(findings.iter().copied().filter(|finding| finding.is_gap()));
        let facts = [
            ("Principal", checked.principal.clone().unwrap_or_default()),
            ("Bound as", checked.binding.clone().unwrap_or_default()),
            ("Trust", checked.trust.clone().unwrap_or_default()),
            ("Result", words::counts(summary)),
            ("Note", lines(notes, most)),
            (
                "Shown",
                if gaps.len() > most {
                    format!("{most} of {} causes", gaps.len())
                } else {
                    String::new()
                },
            ),
        ];
        let fix = |fix: &&Fix| {
            let grant = fix
                .grant
                .as_ref()
                .filter(|_| most == usize::MAX)
                .map(pretty_json);
            (
                fix.about.clone(),
                grant.into_iter().chain(fix.command.clone()).collect(),
            )
        };

        let mut panel = Self {
            identity,
            account: checked.seat.account.clone().unwrap_or_default(),
            facts: stated(facts),
            gaps: gaps
                .iter()
                .take(most)
                .map(|gap| GapView::new(gap, most))
                .collect(),
            fixes: fixes.iter().map(fix).collect(),
        };
        // iamready's own commands repeat the run's flags, ids and all.
        panel
            .texts()
            .filter(|text| !text.starts_with("iamready "))
            .for_each(|text| *text = general(text, &checked.seat));
        panel
    }

    fn shown_for(mut self, accounts: &BTreeSet<&str>) -> Self {
        self.texts()
            .filter(|text| text.contains(ANY_ACCOUNT))
            .for_each(|text| *text = particular(text, accounts));
        self
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let of_gaps = self.gaps.iter_mut().flat_map(|gap| {
            gap.facts
                .iter_mut()
                .map(|(_, text)| text)
                .chain([&mut gap.title])
        });
        let of_fixes = self
            .fixes
            .iter_mut()
            .flat_map(|(about, texts)| texts.iter_mut().chain([about]));
        self.facts
            .iter_mut()
            .map(|(_, text)| text)
            .chain(of_gaps)
            .chain(of_fixes)
            .chain([&mut self.account])
    }

    /// Roughly, with its markup.
    fn size(&self) -> usize {
        let facts = self
            .facts
            .iter()
            .chain(self.gaps.iter().flat_map(|gap| &gap.facts))
            .map(|(_, text)| text);
        let texts = facts
            .chain(self.gaps.iter().map(|gap| &gap.title))
            .chain(self.fixes.iter().flat_map(|(_, texts)| texts));
        texts.map(|text| text.len() + 40).sum()
    }
}

impl GapView {
    fn new(gap: &Gap<'_>, most: usize) -> Self {
        let (judgement, actions) = (gap.judgement, gap.actions());
        let cause = judgement
            .cause()
            .map(|cause| cause.to_string())
            .unwrap_or_default();
        let decider = text::join(
            judgement
                .decider
                .policy
                .iter()
                .chain(&judgement.decider.statement),
            ", statement ",
        );
        let facts = [
            ("Why", judgement.detail.clone()),
            ("Decided by", decider),
            ("On", lines(gap.resources(), most / 4)),
            (
                "Needed to",
                lines(
                    gap.purposes().into_iter().filter(|_| !actions.is_empty()),
                    most / 4,
                ),
            ),
            ("In", lines(gap.origins(), most / 4)),
            (
                "But",
                gap.excuse.map(ToString::to_string).unwrap_or_default(),
            ),
        ];
        let title = if actions.is_empty() {
            cause
        } else {
            lines(actions, most).replace('\n', ", ")
        };
        Self {
            state: State::of(judgement.verdict(), gap.excuse),
            title,
            facts: stated(facts),
        }
    }
}

fn stated<const N: usize>(facts: [(&'static str, String); N]) -> Vec<(&'static str, String)> {
    facts
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .collect()
}

fn lines<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let listed = text::join(items.by_ref().take(most), "\n");
    match items.count() {
        0 => listed,
        more => format!("{listed}\nand {more} more"),
    }
}
