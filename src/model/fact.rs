//! What is known about access. "Could not read it" must never pass for "there is none".

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Cause;

/// Snapshots store this type, so its serialized form is a released format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact<T> {
    Present(T),
    /// Proven by a live answer or a complete export.
    Absent,
    Unread(Unread),
}

/// Why a fact is not known.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unread {
    /// The files given do not cover this layer. It is reported as not seen and changes no verdict.
    NotCovered,
    /// The cloud refused; holds the permission to ask for.
    Refused(String),
    /// Still throttled when time or tries ran out; holds the call.
    Throttled(String),
    /// It uses something that iamready does not know; holds a sentence that says what.
    Unsupported(String),
    /// It is known only once a plan is applied; holds a sentence that names the attribute.
    Unresolved(String),
    /// The call went wrong in a way that another try might not; holds a sentence that says how.
    Faulted(String),
    /// Anything else; holds a sentence without request ids or other changing text.
    Failed(String),
}

impl<T> Fact<T> {
    pub const NOT_COVERED: Self = Self::Unread(Unread::NotCovered);

    pub fn present(&self) -> Option<&T> {
        match self {
            Self::Present(value) => Some(value),
            Self::Absent | Self::Unread(_) => None,
        }
    }

    pub fn unread(&self) -> Option<&Unread> {
        match self {
            Self::Unread(why) => Some(why),
            Self::Present(_) | Self::Absent => None,
        }
    }

    pub fn as_ref(&self) -> Fact<&T> {
        match self {
            Self::Present(value) => Fact::Present(value),
            Self::Absent => Fact::Absent,
            Self::Unread(why) => Fact::Unread(why.clone()),
        }
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Fact<U>) -> Fact<U> {
        match self {
            Self::Present(value) => next(value),
            Self::Absent => Fact::Absent,
            Self::Unread(why) => Fact::Unread(why),
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Fact<U> {
        self.and_then(|value| Fact::Present(change(value)))
    }
}

impl Fact<()> {
    pub fn whether(is_there: bool) -> Self {
        if is_there {
            Self::Present(())
        } else {
            Self::Absent
        }
    }
}

/// For what an older snapshot does not hold.
impl<T> Default for Fact<T> {
    fn default() -> Self {
        Self::NOT_COVERED
    }
}

impl<T> From<Result<T, Unread>> for Fact<T> {
    fn from(read: Result<T, Unread>) -> Self {
        read.map_or_else(Self::Unread, Self::Present)
    }
}

impl Unread {
    /// Whether another run might read it. Such a layer may not be passed over as "not seen".
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Throttled(_) | Self::Faulted(_))
    }

    pub fn cause(&self) -> Cause {
        match self {
            Self::Throttled(_) => Cause::Throttled,
            Self::Unsupported(_) => Cause::Unsupported,
            Self::Unresolved(_) => Cause::Unresolved,
            Self::NotCovered | Self::Refused(_) | Self::Faulted(_) | Self::Failed(_) => {
                Cause::Unreadable
            }
        }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotCovered => f.write_str("the files given do not cover it"),
            Self::Refused(permission) => write!(f, "these credentials lack {permission}"),
            Self::Throttled(call) => write!(f, "{call} stayed throttled"),
            Self::Unsupported(why)
            | Self::Unresolved(why)
            | Self::Faulted(why)
            | Self::Failed(why) => f.write_str(why),
        }
    }
}
