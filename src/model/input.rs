//! What became of each file, document and section that a check was given. Nothing is dropped without a state.

use serde::Serialize;

use super::error::Error;
use super::origin::Origin;
use super::reason::Unchecked;

/// One input with its state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputRecord {
    pub origin: Origin,
    pub state: InputState,
}

/// Whoever reads an input has to say which of these it is.
#[must_use]
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InputState {
    /// It became needs, settings or a binding.
    Checked,
    /// It says what is granted.
    Grants,
    Ignored(Bystander),
    Unchecked(Unchecked),
}

/// A state without its reason, from the least to the most telling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StateName {
    Ignored,
    Grants,
    Checked,
    Unchecked,
}

/// Why an input has no bearing on a check.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bystander {
    /// A Kubernetes object of this kind, which makes no cloud call.
    Object(String),
    /// An IAM policy that lies among other things.
    Policy,
    /// An installer's config for a platform that is neither AWS nor Azure.
    OtherPlatform,
    /// It is of a kind that belongs to another flag.
    OtherUse,
    /// Terraform's source, beside a plan that speaks for it.
    PlannedSource,
    /// A patch, or the object that it changes. The two are checked as one.
    Kustomized,
    /// Any other file.
    Other,
    GitIgnored,
    Excluded,
    /// A pipe, a device or a link to nothing.
    NotAFile,
    /// The same as another, reached by a link or given twice.
    Repeated,
}

impl InputRecord {
    /// An input that could not be read, at the place of the error.
    pub fn unreadable(error: Error, origin: &Origin) -> Self {
        let state = InputState::Unchecked(Unchecked::Unreadable {
            cause: error.cause,
            cure: error.cure,
        });
        Self {
            origin: error.origin.unwrap_or_else(|| origin.clone()),
            state,
        }
    }

    pub fn unchecked(&self) -> Option<&Unchecked> {
        match &self.state {
            InputState::Unchecked(why) => Some(why),
            InputState::Checked | InputState::Grants | InputState::Ignored(_) => None,
        }
    }
}

impl InputState {
    pub fn name(&self) -> StateName {
        match self {
            Self::Checked => StateName::Checked,
            Self::Grants => StateName::Grants,
            Self::Ignored(_) => StateName::Ignored,
            Self::Unchecked(_) => StateName::Unchecked,
        }
    }
}
