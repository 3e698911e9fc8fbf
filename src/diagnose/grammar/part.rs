//! What the reader of a form gives back.

use std::ops::Range;

use crate::diagnose::Denial;
use crate::model::Cloud;

/// How much of a message a form is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Completeness {
    /// An error code, with what the client or audit log adds to it.
    Code,
    /// A sentence that names no action.
    Vague,
    Full,
}

/// One form, read. A message may hold several.
pub struct MessagePart {
    pub cloud: Cloud,
    pub completeness: Completeness,
    /// None when the message is about something that no grant fixes, and is reported as that.
    pub denials: Vec<Denial>,
    pub span: Range<usize>,
    /// The audit record that it is a field of.
    pub record: Option<Range<usize>>,
    pub line: usize,
}

impl MessagePart {
    pub fn new(completeness: Completeness, denial: Denial, span: Range<usize>) -> Self {
        Self {
            cloud: denial.cloud,
            completeness,
            denials: vec![denial],
            span,
            record: None,
            line: 0,
        }
    }

    #[must_use]
    pub fn not_a_denial(self) -> Self {
        Self {
            denials: Vec::new(),
            ..self
        }
    }
}
