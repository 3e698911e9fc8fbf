//! The parts of a report in words.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::model::{
    Cause, Evaluator, Origin, Phases, Readiness, Standing, StateName, Summary, Verdict, text,
};
use crate::report::wording::{Shown, ShownJson};

/// A whole report.
pub struct ReportView {
    pub readiness: Readiness,
    pub summary: Summary,
    pub identities: Vec<IdentityView>,
    /// The worst verdict in each that nothing excuses.
    pub accounts: BTreeMap<Shown, Verdict>,
    pub unseen: BTreeSet<Shown>,
    /// Those of `unseen` that no run sees.
    pub(super) standing_unseen: BTreeSet<Shown>,
    /// The others, with a count in place of a long list of resources.
    pub(super) particular_unseen: BTreeSet<Shown>,
    /// What the run was limited to, such as "phase delete".
    pub narrowed: Vec<Shown>,
    pub inputs: Vec<InputView>,
    pub assumptions: BTreeSet<Shown>,
    pub warnings: BTreeSet<Shown>,
    /// Those of `warnings` that qualify the outcome itself.
    pub caveats: BTreeSet<Shown>,
    /// In the order in which to do them.
    pub fixes: Vec<Fix>,
    pub fixed: Vec<Fixed>,
    /// The command that runs this check again.
    pub command: Shown,
    /// `None` unless the run was over many accounts.
    pub survey: Option<SurveyView>,
}

/// What became of one file.
#[derive(Serialize)]
pub struct InputView {
    pub file: Shown,
    /// The most telling of its documents' states.
    pub state: StateName,
    pub documents: Vec<DocumentView>,
}

/// What became of one document, or of a file that has none.
#[derive(Serialize)]
pub struct DocumentView {
    pub line: Option<usize>,
    pub state: StateName,
    /// What it was ignored as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Shown>,
}

/// What a run over many accounts left out.
pub struct SurveyView {
    pub skipped: BTreeSet<Shown>,
    pub is_partial: bool,
}

/// One identity of one deployment in one account.
#[derive(Clone, Serialize)]
pub struct SubjectView {
    pub workload: Shown,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployment: Option<Shown>,
    /// Its file or address, where another deployment has the same id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployment_source: Option<Shown>,
    pub identity: Shown,
    pub account: Option<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Shown>,
    /// Its deployment's name for people, who need it only where there are several.
    #[serde(skip)]
    pub one_of_several: Option<Shown>,
}

/// Who was checked as an identity, why, and what was found.
#[derive(Serialize)]
pub struct IdentityView {
    #[serde(flatten)]
    pub subject: Arc<SubjectView>,
    /// The file that describes its deployment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployment_file: Option<Shown>,
    pub version: Option<Shown>,
    pub about: Shown,
    pub principal: Option<Shown>,
    /// How the principal was chosen.
    pub binding: Option<Shown>,
    pub standing: Standing,
    pub judged_by: Vec<Evaluator>,
    /// Whom its role was found to trust.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trust: Option<Shown>,
    #[serde(skip)]
    pub origin: Option<OriginView>,
    #[serde(skip)]
    pub summary: Summary,
    #[serde(skip)]
    pub findings: Vec<FindingView>,
    /// Its places among the report's fixes.
    #[serde(skip)]
    pub fixes: Vec<usize>,
}

/// The answer for one action, resource and context, or for a whole identity.
#[derive(Serialize)]
pub struct FindingView {
    #[serde(flatten)]
    pub subject: Arc<SubjectView>,
    pub principal: Option<Shown>,
    pub action: Option<Shown>,
    pub resource: Option<Shown>,
    /// What a plan calls the resource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_address: Option<Shown>,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub detail: Detail,
    pub policy: Option<Shown>,
    pub statement: Option<Shown>,
    /// For a gap, the statement that decided, as indented JSON.
    #[serde(skip)]
    pub quote: Option<Shown>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub missing_keys: BTreeSet<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Shown>,
    #[serde(rename = "reason")]
    pub purpose: Shown,
    pub context: BTreeMap<Shown, ShownJson>,
    pub phases: Phases,
    pub source: Option<Shown>,
    pub inferred: bool,
    pub origin: Option<OriginView>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub other_origins: BTreeSet<OriginView>,
    #[serde(flatten)]
    pub excuse: Option<ExcuseView>,
}

impl FindingView {
    /// Its resource, as people know it.
    pub fn resource_name(&self) -> Option<&str> {
        (self.resource_address.as_deref()).or(self.resource.as_deref())
    }
}

/// A finding's reasons in words. Two are equal only if their reasons are.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Detail {
    pub text: Shown,
    /// Numbers the report's distinct lists of reasons.
    #[serde(skip)]
    pub(super) reasons: usize,
}

/// A place in the user's files.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct OriginView {
    pub file: Shown,
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<Shown>,
}

/// Why a gap does not fail the run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ExcuseView {
    Waiver {
        reason: Shown,
        expires: Option<Shown>,
        origin: OriginView,
        #[serde(skip)]
        sentence: Shown,
    },
    Baseline {
        file: Shown,
        #[serde(skip)]
        sentence: Shown,
    },
    Accepted {
        by: &'static str,
        #[serde(skip)]
        sentence: Shown,
    },
}

/// One thing to do next.
#[derive(Serialize)]
pub struct Fix {
    pub about: Shown,
    /// `about` less any JSON that it ends in, which is among `policies`.
    #[serde(skip)]
    pub title: Shown,
    /// Quoted for a POSIX shell.
    pub command: Option<Shown>,
    /// The command repeats the run's flags, and so is the same in every account.
    #[serde(skip)]
    pub is_rerun: bool,
    /// The policy that closes the gaps, in one piece whatever its size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grant: Option<ShownJson>,
    /// The documents to put in place, each as IAM takes it.
    #[serde(skip)]
    pub policies: Vec<PolicyView>,
    /// What to know before putting them in place.
    #[serde(skip)]
    pub notes: Vec<Shown>,
    /// What its grant would let the holder do besides.
    #[serde(skip)]
    pub warnings: Vec<Shown>,
    /// The identities that it helps.
    #[serde(rename = "for", skip_serializing_if = "Vec::is_empty")]
    pub subjects: Vec<Arc<SubjectView>>,
    /// Their principals.
    #[serde(skip)]
    pub holders: BTreeSet<Shown>,
}

/// A policy, a part of one, or a statement to add to one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PolicyView {
    /// Such as "Policy 1 of 2".
    pub caption: Shown,
    /// Indented.
    pub json: Shown,
}

/// How an account, or an identity in one, stands. Ordered from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    Denied,
    Unknown,
    /// It has gaps, and a waiver or the baseline excuses them all.
    Excused,
    Ready,
}

impl State {
    /// Unknowns that the user accepts stay unknown, as in the report's outcome.
    pub fn of(summary: Summary) -> Self {
        match summary {
            Summary { denied: 1.., .. } => Self::Denied,
            Summary { unknown: 1.., .. } => Self::Unknown,
            Summary { waived: 1.., .. } | Summary { baseline: 1.., .. } => Self::Excused,
            Summary { .. } => Self::Ready,
        }
    }

    /// That of one finding.
    pub fn of_finding(verdict: Verdict, excuse: Option<&ExcuseView>) -> Self {
        match (verdict, excuse) {
            (_, Some(ExcuseView::Waiver { .. } | ExcuseView::Baseline { .. })) => Self::Excused,
            (Verdict::Denied, _) => Self::Denied,
            (Verdict::Unknown, _) => Self::Unknown,
            (Verdict::Allowed, _) => Self::Ready,
        }
    }
}

/// A gap of the baseline that is gone.
#[derive(Serialize)]
pub struct Fixed {
    #[serde(flatten)]
    pub subject: SubjectView,
    #[serde(flatten)]
    pub topic: TopicView,
}

/// What tells a finding from its identity's others.
#[derive(Serialize)]
pub struct TopicView {
    pub action: Option<Shown>,
    pub resource: Option<Shown>,
    pub context: BTreeMap<Shown, ShownJson>,
    pub cause: Option<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Shown>,
}

impl ReportView {
    pub fn findings(&self) -> impl Iterator<Item = &FindingView> {
        self.identities
            .iter()
            .flat_map(|identity| &identity.findings)
    }

    /// The accounts whose worst identity is in this state.
    pub fn accounts_in(&self, wanted: State) -> Vec<&str> {
        let mut accounts = BTreeMap::new();
        for checked in &self.identities {
            if let Some(id) = checked.subject.account.as_deref() {
                let worst = accounts.entry(id).or_insert(State::Ready);
                *worst = State::of(checked.summary).min(*worst);
            }
        }
        accounts.retain(|_, state| *state == wanted);
        accounts.into_keys().collect()
    }

    /// What was not seen: first what is particular to this run, then the standing list. Each is one line.
    pub fn unseen_lines(&self) -> Vec<String> {
        let lines = [
            text::join(&self.particular_unseen, "; "),
            text::join(&self.standing_unseen, "; "),
        ];
        lines.into_iter().filter(|line| !line.is_empty()).collect()
    }

    /// The places of what was ignored, by what it was ignored as.
    pub fn ignored(&self) -> BTreeMap<&Shown, Vec<OriginView>> {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for input in &self.inputs {
            for document in &input.documents {
                if let Some(kind) = &document.kind {
                    by_kind.entry(kind).or_default().push(OriginView {
                        file: input.file.clone(),
                        line: document.line,
                        address: None,
                    });
                }
            }
        }
        by_kind
    }

    /// Whether Ctrl-C left accounts unchecked.
    pub fn is_partial(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.is_partial)
    }
}

impl IdentityView {
    /// Its findings that are denied or unknown, excused or not.
    pub fn gaps(&self) -> impl Iterator<Item = &FindingView> {
        self.findings
            .iter()
            .filter(|finding| finding.verdict != Verdict::Allowed)
    }
}

impl FindingView {
    pub fn topic(&self) -> TopicView {
        let input = self
            .origin
            .as_ref()
            .filter(|_| *self.subject.workload == *crate::model::CheckedIdentity::INPUTS);
        TopicView {
            file: input.map(|origin| origin.file.clone()),
            action: self.action.clone(),
            resource: self.resource.clone(),
            context: self.context.clone(),
            cause: if self.action.is_none() {
                self.cause
            } else {
                None
            },
        }
    }
}

impl OriginView {
    /// The file's path without a leading `./`, unless it is standard input.
    pub fn path(&self) -> Option<&str> {
        Some(self.file.trim_start_matches("./")).filter(|path| *path != Origin::STDIN)
    }
}

impl fmt::Display for OriginView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Origin {
            file: (*self.file).into(),
            line: self.line,
            address: self.address.as_ref().map(|it| Arc::new(it.to_string())),
        }
        .fmt(f)
    }
}

impl fmt::Display for ExcuseView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Waiver { sentence, .. }
        | Self::Baseline { sentence, .. }
        | Self::Accepted { sentence, .. }) = self;
        sentence.fmt(f)
    }
}
