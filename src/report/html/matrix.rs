//! Accounts by identity, and what each cell opens.
//!
//! Cells that differ only in their account's id share one panel, which keeps the page small.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use crate::model::{Standing, Summary, Verdict, text};
use crate::report::causes::{ANY_ACCOUNT, general, particular};
use crate::report::gaps::{self, Gap};
use crate::report::phrases::{self, Labels};
use crate::report::pretty_json;
use crate::report::view::{ExcuseView, Fix, IdentityView, ReportView};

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
    pub gaps: Vec<GapCard>,
    /// What to do, with the texts to copy.
    pub fixes: Vec<(String, Vec<String>)>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct GapCard {
    pub state: State,
    pub title: String,
    pub facts: Vec<(&'static str, String)>,
}

impl State {
    pub fn of(verdict: Verdict, excuse: Option<&ExcuseView>) -> Self {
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
    pub fn new(report: &ReportView) -> Self {
        let mut longer = [usize::MAX, 16]
            .into_iter()
            .map(|most| Self::listing(report, most));
        let fitting =
            longer.find(|matrix| matrix.panels.iter().map(Panel::size).sum::<usize>() <= BUDGET);
        fitting.unwrap_or_else(|| Self::listing(report, 4))
    }

    fn listing(report: &ReportView, most: usize) -> Self {
        let labels = Labels::new(report);
        let columns: IndexSet<String> = report
            .identities
            .iter()
            .map(|checked| labels.in_any_account(&checked.subject))
            .collect();
        let (mut rows, mut panels) = (
            BTreeMap::<&str, Vec<Option<Cell>>>::new(),
            IndexMap::<Panel, BTreeSet<&str>>::new(),
        );
        for checked in &report.identities {
            let (identity, account) = (
                labels.in_any_account(&checked.subject),
                checked.subject.account.as_deref().unwrap_or("unnamed"),
            );
            let column = columns.get_index_of(&identity).unwrap_or_default();
            let fixes = checked
                .fixes
                .iter()
                .filter_map(|place| report.fixes.get(*place));
            let entry = panels.entry(Panel::new(identity, checked, fixes, most));
            let cell = Cell::new(checked, entry.index());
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
    fn new(checked: &IdentityView, panel: usize) -> Self {
        let (state, label) = match checked.summary {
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
    fn new<'a>(
        identity: String,
        checked: &IdentityView,
        fixes: impl Iterator<Item = &'a Fix>,
        most: usize,
    ) -> Self {
        let notes: BTreeSet<_> = checked
            .findings
            .iter()
            .filter_map(|finding| finding.note.as_ref())
            .collect();
        let gaps = gaps::group(checked.gaps());
        let or_empty = |text: Option<&str>| text.unwrap_or_default().to_owned();
        let facts = [
            ("Principal", or_empty(checked.principal.as_deref())),
            ("Bound as", or_empty(checked.binding.as_deref())),
            ("Trust", or_empty(checked.trust.as_deref())),
            ("Result", phrases::counts(checked.summary)),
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
        let mut panel = Self {
            identity,
            account: or_empty(checked.subject.account.as_deref()),
            facts: stated(facts),
            gaps: gaps
                .iter()
                .take(most)
                .map(|gap| GapCard::new(gap, most))
                .collect(),
            fixes: Vec::new(),
        };
        let in_general = |text: &str| general(text, &checked.subject);
        for text in panel.texts() {
            *text = in_general(text);
        }
        for fix in fixes {
            let mut texts = Vec::new();
            if let Some(grant) = &fix.grant
                && most == usize::MAX
            {
                texts.push(in_general(&pretty_json(grant)));
            }
            if let Some(command) = &fix.command {
                texts.push(if fix.is_rerun {
                    command.to_string()
                } else {
                    in_general(command)
                });
            }
            panel.fixes.push((in_general(&fix.about), texts));
        }
        panel
    }

    fn shown_for(mut self, accounts: &BTreeSet<&str>) -> Self {
        for text in self.texts().filter(|text| text.contains(ANY_ACCOUNT)) {
            *text = particular(text, accounts);
        }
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

impl GapCard {
    fn new(gap: &Gap<'_>, most: usize) -> Self {
        let (first, actions) = (gap.first, gap.actions());
        let cause = first
            .cause
            .map(|cause| cause.to_string())
            .unwrap_or_default();
        let decider = text::join(first.policy.iter().chain(&first.statement), ", statement ");
        let facts = [
            ("Why", first.detail.text.to_string()),
            ("Decided by", decider),
            ("On", lines(gap.resources(), most / 4)),
            (
                "Needed to",
                if actions.is_empty() {
                    String::new()
                } else {
                    lines(gap.purposes(), most / 4)
                },
            ),
            ("In", lines(gap.origins(), most / 4)),
            (
                "But",
                gap.excuse().map(ToString::to_string).unwrap_or_default(),
            ),
        ];
        let title = if actions.is_empty() {
            cause
        } else {
            lines(actions, most).replace('\n', ", ")
        };
        Self {
            state: State::of(first.verdict, gap.excuse()),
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
