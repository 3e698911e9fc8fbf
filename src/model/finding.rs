//! The answer for one action, resource and context.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::reason::{PartialDeny, PolicyReason, RbacReason, Reading, Reason, Unchecked};
use super::{Cause, Certainty, Need, NeedContext, Origin, Phases, Unread};

/// Ordered from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Denied,
    Unknown,
    Allowed,
}

/// The policy and statement (on Azure, the role and assignment) that decided.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decider {
    pub policy: Option<String>,
    pub statement: Option<String>,
    /// The statement itself as JSON, where it is known and may be shown.
    pub quote: Option<Arc<str>>,
}

/// A verdict with its reasons. The constructors keep `cause` empty exactly when it is allowed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    verdict: Verdict,
    cause: Option<Cause>,
    /// The main one first.
    pub reasons: Vec<Reason>,
    pub decider: Decider,
    /// The condition keys that an unknown verdict turns on.
    pub missing_keys: BTreeSet<String>,
    /// A caveat that does not change the verdict.
    pub partial_deny: Option<PartialDeny>,
}

impl Judgement {
    fn new(verdict: Verdict, cause: Option<Cause>, reason: Reason) -> Self {
        Self {
            verdict,
            cause,
            reasons: vec![reason],
            decider: Decider::default(),
            missing_keys: BTreeSet::new(),
            partial_deny: None,
        }
    }

    pub fn allowed(reason: Reason) -> Self {
        Self::new(Verdict::Allowed, None, reason)
    }

    pub fn denied(cause: Cause, reason: Reason) -> Self {
        Self::new(Verdict::Denied, Some(cause), reason)
    }

    pub fn unknown(cause: Cause, reason: Reason) -> Self {
        Self::new(Verdict::Unknown, Some(cause), reason)
    }

    /// Unknown, because something could not be read.
    pub fn unread(what: Reading, why: &Unread) -> Self {
        Self::unknown(
            why.cause(),
            Reason::Unread {
                what,
                why: why.clone(),
            },
        )
    }

    /// With further reasons after its own.
    #[must_use]
    pub fn and(mut self, reasons: impl IntoIterator<Item = Reason>) -> Self {
        self.reasons.extend(reasons);
        self
    }

    /// The same reasons for an unknown verdict with another cause.
    #[must_use]
    pub fn unknown_for(self, cause: Cause) -> Self {
        Self {
            verdict: Verdict::Unknown,
            cause: Some(cause),
            ..self
        }
    }

    /// What it comes to for a need that is only so certain. `None` for a gap that does no harm.
    pub fn of_need(self, certainty: Certainty) -> Option<Self> {
        match (certainty, self.verdict) {
            (Certainty::Tolerated, Verdict::Denied | Verdict::Unknown) => None,
            (Certainty::Possible, Verdict::Denied) => Some(
                self.unknown_for(Cause::MayBeNeeded)
                    .and([Reason::MayBeNeeded]),
            ),
            _ => Some(self),
        }
    }

    #[must_use]
    pub fn decided_by(mut self, decider: Decider) -> Self {
        self.decider = decider;
        self
    }

    /// With a statement to show, though it is not given as the one that decided.
    #[must_use]
    pub fn quoting(mut self, quote: Option<Arc<str>>) -> Self {
        self.decider.quote = quote;
        self
    }

    /// With the condition keys that would settle it.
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

    /// Whether it is allowed only by a grant that is yet to be made.
    pub fn is_assumed(&self) -> bool {
        self.verdict == Verdict::Allowed
            && matches!(
                self.reasons.first(),
                Some(Reason::WillBeGranted | Reason::Rbac(RbacReason::GrantedByPlatform))
            )
    }

    /// Whether it is allowed, and there is no more to say.
    pub fn is_plainly_allowed(&self) -> bool {
        self.verdict == Verdict::Allowed && !self.is_assumed() && self.partial_deny.is_none()
    }

    /// False for the calls that no policy can refuse.
    pub fn needs_permission(&self) -> bool {
        self.reasons != [Reason::Policy(PolicyReason::NeedsNoPermission)]
    }

    /// Whether the cloud refused iamready's own credentials a read.
    pub fn was_refused_a_read(&self) -> bool {
        self.reasons.iter().any(|reason| {
            matches!(
                reason,
                Reason::Unread {
                    why: Unread::Refused(_),
                    ..
                }
            )
        })
    }
}

/// Why a gap does not fail the run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    Accepted,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// `None` for a finding about the whole identity.
    pub action: Option<String>,
    pub resource: Option<String>,
    /// What a plan calls the resource.
    pub resource_address: Option<String>,
    pub judgement: Judgement,
    /// What the action is needed for; `None` where the identity's own description says it.
    pub purpose: Option<Arc<str>>,
    pub context: NeedContext,
    pub phases: Phases,
    /// Where the catalog has the need from.
    pub source: Option<Arc<str>>,
    pub inferred: bool,
    pub origin: Option<Origin>,
    /// Further manifests or statements that need the same.
    pub other_origins: BTreeSet<Origin>,
    pub excuse: Option<Excuse>,
}

impl Finding {
    /// One about an identity as a whole.
    pub fn of_identity(judgement: Judgement) -> Self {
        Self {
            action: None,
            resource: None,
            resource_address: None,
            judgement,
            purpose: None,
            context: NeedContext::new(),
            phases: Phases::new(),
            source: None,
            inferred: false,
            origin: None,
            other_origins: BTreeSet::new(),
            excuse: None,
        }
    }

    /// One about an input that was not checked.
    pub fn of_unchecked(why: &Unchecked, origin: &Origin) -> Self {
        let (cause, what) = match why {
            Unchecked::Kind(what)
            | Unchecked::Nested(what)
            | Unchecked::ServiceAccount(what)
            | Unchecked::Hidden(what)
            | Unchecked::ResourceType(what)
            | Unchecked::Outside(what)
            | Unchecked::Transformation(what)
            | Unchecked::AmbiguousPath(what)
            | Unchecked::LinkedTemplate(what)
            | Unchecked::OtherCredentials(what)
            | Unchecked::Section(what) => (Cause::Unsupported, what.as_str()),
            Unchecked::TerraformSource(_)
            | Unchecked::Overlay
            | Unchecked::NestedStack
            | Unchecked::IncompletePlan
            | Unchecked::Stack
            | Unchecked::ArmTemplate
            | Unchecked::Bicep
            | Unchecked::Template => (Cause::Unsupported, &*origin.file),
            Unchecked::Unresolved(what, _) => (Cause::Unresolved, what.as_str()),
            Unchecked::Unreadable { .. } => (Cause::Unreadable, &*origin.file),
        };
        Self {
            resource: Some(what.to_owned()),
            origin: Some(origin.clone()),
            ..Self::of_identity(Judgement::unknown(cause, Reason::Unchecked(why.clone())))
        }
    }

    /// One about an action of a need.
    pub fn of_action(judgement: Judgement, need: &Need, action: &str, resource: &str) -> Self {
        Self {
            action: Some(action.to_owned()),
            resource: Some(resource.to_owned()),
            purpose: Some(need.reason.clone()),
            context: need.context.clone(),
            phases: need.phases.clone(),
            source: need.source.clone(),
            inferred: need.inferred,
            origin: need.origin.clone(),
            ..Self::of_identity(judgement)
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// Whether it is denied or unknown, excused or not.
    pub fn is_gap(&self) -> bool {
        self.verdict() != Verdict::Allowed
    }

    /// Whether it is allowed only by a grant that is yet to be made.
    pub fn is_assumed(&self) -> bool {
        self.judgement.is_assumed()
    }

    /// Whether it keeps the run from passing.
    pub fn fails(&self) -> bool {
        self.is_gap() && self.excuse.is_none()
    }

    pub fn topic(&self) -> Topic {
        let is_of_input = matches!(self.judgement.reasons.first(), Some(Reason::Unchecked(_)));
        let origin = self.origin.as_ref().filter(|_| is_of_input);
        Topic::new(
            self.action.clone(),
            self.resource.clone(),
            self.context.clone(),
            self.judgement.cause,
        )
        .in_file(origin.map(|origin| &*origin.file))
    }
}

/// What tells a finding from its identity's others, in this run and the next.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Topic {
    pub action: Option<String>,
    pub resource: Option<String>,
    pub context: NeedContext,
    /// Only for a finding about a whole identity, which has no action to go by.
    pub cause: Option<Cause>,
    /// Only for an input that was not checked: one of the same kind in another file is another gap.
    pub file: Option<String>,
}

impl Topic {
    #[must_use]
    pub fn in_file(self, file: Option<&str>) -> Self {
        Self {
            file: file.map(|file| file.trim_start_matches("./").to_owned()),
            ..self
        }
    }

    pub fn new(
        action: Option<String>,
        resource: Option<String>,
        context: NeedContext,
        cause: Option<Cause>,
    ) -> Self {
        Self {
            cause: if action.is_none() { cause } else { None },
            action,
            resource,
            context,
            file: None,
        }
    }
}
