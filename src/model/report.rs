//! Everything that a check found. Renderers need nothing else.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::Serialize;

use super::{Excuse, Finding, Judgement, NeedContext, Origin, Phases, Seat, Topic, Verdict};

#[derive(Debug, Clone, Default)]
pub struct Report {
    /// In catalog order.
    pub identities: Vec<Checked>,
    pub findings: Vec<Finding>,
    /// Layers that could block the deployment and were not looked at.
    pub unseen: BTreeSet<String>,
    pub assumptions: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
    /// In the order in which to do them.
    pub fixes: Vec<Fix>,
    /// The baseline's gaps that are gone.
    pub fixed: Vec<Fixed>,
    /// The command that runs this check again.
    pub command: Option<String>,
    /// `None` unless the run was over many accounts.
    pub survey: Option<Survey>,
}

#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// The accounts that are suspended, closed or disabled.
    pub skipped: BTreeSet<String>,
    /// Ctrl-C ended the run.
    pub is_partial: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fixed {
    #[serde(flatten)]
    pub seat: Seat,
    #[serde(flatten)]
    pub topic: Topic,
}

/// Who was checked as an identity, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Checked {
    #[serde(flatten)]
    pub seat: Arc<Seat>,
    pub version: Option<String>,
    pub about: String,
    pub principal: Option<String>,
    /// How the principal was chosen, as in "named by --principal".
    pub binding: Option<String>,
    pub standing: Standing,
    /// Which evaluators spoke.
    pub judged_by: Vec<&'static str>,
    /// Whom its role was found to trust.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trust: Option<String>,
    /// The user's file that brings it into the check.
    #[serde(skip)]
    pub origin: Option<Origin>,
    /// How many allowed findings it has besides those that are listed.
    #[serde(skip)]
    pub counted: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Checked,
    Unbound,
    Unreadable,
    Missing,
    WillBeCreated,
}

/// One thing to do next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub about: String,
    /// Quoted for a POSIX shell.
    pub command: Option<String>,
    /// The policy or role definition that closes the gaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grant: Option<serde_json::Value>,
    /// The identities that it helps.
    #[serde(rename = "for", skip_serializing_if = "Vec::is_empty")]
    pub seats: Vec<Arc<Seat>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub allowed: usize,
    pub denied: usize,
    pub unknown: usize,
    pub waived: usize,
    /// Gaps that the baseline has too.
    #[serde(skip_serializing_if = "is_zero")]
    pub baseline: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ready,
    Denied,
    Unknown,
}

impl Fix {
    pub fn new(about: impl Into<String>, command: Option<String>) -> Self {
        Self {
            about: about.into(),
            command,
            grant: None,
            seats: Vec::new(),
        }
    }
}

impl Checked {
    /// A finding about this identity as a whole; [`Finding::on`] narrows it to an action.
    pub fn finding(&self, judgement: Judgement) -> Finding {
        Finding {
            seat: self.seat.clone(),
            principal: self.principal.clone(),
            action: None,
            resource: None,
            judgement,
            reason: self.about.clone(),
            context: NeedContext::new(),
            phases: Phases::new(),
            source: None,
            inferred: false,
            origin: None,
            other_origins: BTreeSet::new(),
            excuse: None,
        }
    }
}

impl Summary {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut summary = Self::default();
        for finding in findings {
            match (finding.verdict(), &finding.excuse) {
                (_, Some(Excuse::Waiver { .. })) => summary.waived += 1,
                (_, Some(Excuse::Baseline { .. })) => summary.baseline += 1,
                (Verdict::Allowed, _) => summary.allowed += 1,
                (Verdict::Denied, _) => summary.denied += 1,
                (Verdict::Unknown, _) => summary.unknown += 1,
            }
        }
        summary
    }

    pub fn outcome(&self) -> Outcome {
        match (self.denied, self.unknown) {
            (0, 0) => Outcome::Ready,
            (0, _) => Outcome::Unknown,
            _ => Outcome::Denied,
        }
    }
}

impl Report {
    pub fn summary(&self) -> Summary {
        let listed = Summary::of(&self.findings);
        Summary {
            allowed: listed.allowed
                + self
                    .identities
                    .iter()
                    .map(|checked| checked.counted)
                    .sum::<usize>(),
            ..listed
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self.summary().outcome() {
            Outcome::Ready if self.is_partial() => Outcome::Unknown,
            outcome => outcome,
        }
    }

    pub fn is_partial(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.is_partial)
    }

    /// Drops the allowed findings that have nothing to say, so that a thousand accounts fit in memory.
    pub fn only_count_allowed(&mut self) {
        let (plain, kept): (Vec<_>, Vec<_>) = std::mem::take(&mut self.findings)
            .into_iter()
            .partition(|finding| !finding.is_gap() && finding.judgement.note.is_none());
        for checked in &mut self.identities {
            checked.counted += plain
                .iter()
                .filter(|finding| finding.seat == checked.seat)
                .count();
        }
        self.findings = kept;
    }

    /// The worst verdict in each account that nothing excuses.
    pub fn by_account(&self) -> BTreeMap<&str, Verdict> {
        let named = self
            .identities
            .iter()
            .filter_map(|checked| checked.seat.account.as_deref());
        let mut accounts: BTreeMap<&str, Verdict> =
            named.map(|account| (account, Verdict::Allowed)).collect();
        for finding in self.findings.iter().filter(|finding| finding.fails()) {
            if let Some(worst) = finding
                .seat
                .account
                .as_deref()
                .and_then(|account| accounts.get_mut(account))
            {
                *worst = finding.verdict().min(*worst);
            }
        }
        accounts
    }

    pub fn absorb(&mut self, other: Self) {
        self.identities.extend(other.identities);
        self.findings.extend(other.findings);
        self.unseen.extend(other.unseen);
        self.assumptions.extend(other.assumptions);
        self.warnings.extend(other.warnings);
        if let Some(more) = other.survey {
            let survey = self.survey.get_or_insert_default();
            survey.skipped.extend(more.skipped);
            survey.is_partial |= more.is_partial;
        }
        if self.fixes.is_empty() {
            self.fixes = other.fixes;
        } else {
            other.fixes.into_iter().for_each(|fix| self.suggest(fix));
        }
    }

    /// The same fix for another identity stays one fix.
    pub fn suggest(&mut self, fix: Fix) {
        let is_same = |known: &&mut Fix| {
            (&known.command, &known.about, &known.grant) == (&fix.command, &fix.about, &fix.grant)
        };
        match self.fixes.iter_mut().find(is_same) {
            Some(known) => {
                known.seats.extend(fix.seats);
                known.seats.dedup();
            }
            None => self.fixes.push(fix),
        }
    }

    /// Adds one identity with all that was found of it.
    pub fn add(&mut self, checked: Checked, mut found: Self) {
        found
            .fixes
            .iter_mut()
            .for_each(|fix| fix.seats = vec![checked.seat.clone()]);
        self.identities.push(checked);
        self.absorb(found);
    }

    /// Each identity with its findings.
    pub fn by_identity(&self) -> Vec<(&Checked, Vec<&Finding>)> {
        let mut by_seat: HashMap<&Seat, Vec<&Finding>> = HashMap::new();
        self.findings
            .iter()
            .for_each(|finding| by_seat.entry(&finding.seat).or_default().push(finding));
        self.identities
            .iter()
            .map(|checked| (checked, by_seat.remove(&*checked.seat).unwrap_or_default()))
            .collect()
    }

    /// The worst verdict that nothing excuses. Nothing excuses a run that was cut short.
    pub fn worst(&self) -> Verdict {
        let best = if self.is_partial() {
            Verdict::Unknown
        } else {
            Verdict::Allowed
        };
        self.findings
            .iter()
            .filter(|finding| finding.fails())
            .map(Finding::verdict)
            .min()
            .unwrap_or(best)
    }
}
