//! The answer for one identity, action, resource and context.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cause, Need, NeedContext, Origin, Phases, Unread};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Denied,
    Unknown,
    Allowed,
}

/// The policy and statement (on Azure, the role and assignment) that decided.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Decider {
    pub policy: Option<String>,
    pub statement: Option<String>,
}

/// A verdict with its grounds. The constructors keep `cause` empty exactly when it is allowed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Judgement {
    verdict: Verdict,
    cause: Option<Cause>,
    /// Says nothing of the action, so that one statement that blocks forty reads the same for all.
    pub detail: String,
    #[serde(flatten)]
    pub decider: Decider,
    /// The condition keys that an unknown verdict turns on.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub missing_keys: BTreeSet<String>,
    /// A caveat that does not change the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Judgement {
    fn new(verdict: Verdict, cause: Option<Cause>, detail: String) -> Self {
        Self {
            verdict,
            cause,
            detail,
            decider: Decider::default(),
            missing_keys: BTreeSet::new(),
            note: None,
        }
    }

    pub fn allowed(detail: impl Into<String>) -> Self {
        Self::new(Verdict::Allowed, None, detail.into())
    }

    pub fn denied(cause: Cause, detail: impl Into<String>) -> Self {
        Self::new(Verdict::Denied, Some(cause), detail.into())
    }

    pub fn unknown(cause: Cause, detail: impl Into<String>) -> Self {
        Self::new(Verdict::Unknown, Some(cause), detail.into())
    }

    pub fn unread(what: &str, why: &Unread) -> Self {
        Self::unknown(why.cause(), format!("Could not read {what}: {why}"))
    }

    #[must_use]
    pub fn decided_by(mut self, decider: Decider) -> Self {
        self.decider = decider;
        self
    }

    #[must_use]
    pub fn turning_on(mut self, keys: BTreeSet<String>) -> Self {
        self.missing_keys = keys;
        self
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn cause(&self) -> Option<Cause> {
        self.cause
    }
}

/// An identity's place in a run. No two of a report's identities have the same one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seat {
    pub workload: String,
    pub identity: String,
    /// The AWS account or Azure subscription, where it is known.
    pub account: Option<String>,
    /// Its check's name, where a project file has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
}

/// Why a gap does not fail the run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Excuse {
    Waiver {
        reason: String,
        expires: Option<String>,
        origin: Origin,
    },
    Baseline {
        file: String,
    },
    /// It is unknown for a cause that the user accepts.
    Accepted {
        by: &'static str,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub seat: Arc<Seat>,
    pub principal: Option<String>,
    /// `None` for a finding about the whole identity.
    pub action: Option<String>,
    pub resource: Option<String>,
    #[serde(flatten)]
    pub judgement: Judgement,
    pub reason: String,
    pub context: NeedContext,
    pub phases: Phases,
    pub source: Option<String>,
    pub inferred: bool,
    pub origin: Option<Origin>,
    /// Further manifests or statements that need the same.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub other_origins: BTreeSet<Origin>,
    #[serde(flatten)]
    pub excuse: Option<Excuse>,
}

impl Finding {
    /// Fills in the action and what the need says of it.
    #[must_use]
    pub fn on(self, need: &Need, action: &str, resource: &str) -> Self {
        Self {
            action: Some(action.to_owned()),
            resource: Some(resource.to_owned()),
            reason: need.reason.clone(),
            context: need.context.clone(),
            phases: need.phases.clone(),
            source: need.source.clone(),
            inferred: need.inferred,
            origin: need.origin.clone(),
            ..self
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    pub fn is_gap(&self) -> bool {
        self.verdict() != Verdict::Allowed
    }

    /// Whether it keeps the run from passing.
    pub fn fails(&self) -> bool {
        self.is_gap() && self.excuse.is_none()
    }

    /// What tells it from its identity's other findings, in this run and the next.
    pub fn topic(&self) -> Topic {
        Topic::new(
            self.action.clone(),
            self.resource.clone(),
            self.context.clone(),
            self.judgement.cause,
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Topic {
    pub action: Option<String>,
    pub resource: Option<String>,
    pub context: NeedContext,
    /// Only for a finding about a whole identity, which has no action to go by.
    pub cause: Option<Cause>,
}

impl Topic {
    pub fn new(
        action: Option<String>,
        resource: Option<String>,
        context: NeedContext,
        cause: Option<Cause>,
    ) -> Self {
        Self {
            cause: cause.filter(|_| action.is_none()),
            action,
            resource,
            context,
        }
    }
}

impl std::fmt::Display for Excuse {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Waiver {
                reason,
                expires: Some(date),
                ..
            } => write!(f, "Waived until {date}: {reason}"),
            Self::Waiver { reason, .. } => write!(f, "Waived: {reason}"),
            Self::Baseline { file } => write!(f, "Already in {file}"),
            Self::Accepted { by } => write!(f, "Accepted by {by}"),
        }
    }
}
