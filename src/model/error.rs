//! Why a command could not run. Every error ends the process with exit code 2.

use std::fmt;

use super::{Origin, Reason, text};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause, with where it is and what cures it when those are known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub origin: Option<Origin>,
    pub cause: String,
    /// What a check found that bears it out. `report::wording::error` puts these after the cause.
    pub reasons: Vec<Reason>,
    pub cure: Option<String>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            origin: None,
            cause: cause.into(),
            reasons: Vec::new(),
            cure: None,
        }
    }

    /// A name that is not among `known`; the cure is the nearest one, or the list.
    pub fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::new(format!("unknown {what} `{name}`")).cure(text::suggestion(name, known))
    }

    #[must_use]
    pub fn cure(mut self, cure: impl Into<String>) -> Self {
        self.cure = Some(cure.into());
        self
    }

    /// Places the error, unless something nearer to the mistake already has.
    #[must_use]
    pub fn at(mut self, origin: &Origin) -> Self {
        self.origin.get_or_insert_with(|| origin.clone());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(origin) = &self.origin {
            write!(f, "{origin}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
