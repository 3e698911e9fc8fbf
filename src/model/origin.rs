//! Where in the user's files something stands.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Origin {
    pub file: Arc<str>,
    /// Counted from 1; `None` for the file as a whole.
    pub line: Option<usize>,
}

impl Origin {
    pub const STDIN: &'static str = "<stdin>";

    /// The file's path without a leading `./`, unless it is standard input.
    pub fn path(&self) -> Option<&str> {
        Some(self.file.trim_start_matches("./")).filter(|path| *path != Self::STDIN)
    }

    pub fn file(file: impl Into<Arc<str>>) -> Self {
        Self {
            file: file.into(),
            line: None,
        }
    }

    #[must_use]
    pub fn on_line(&self, line: usize) -> Self {
        Self {
            file: self.file.clone(),
            line: Some(line),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// Whether two paths are one file, as far as their spelling tells. One may be whole, and the other start at some folder.
pub fn is_same_file(one: &str, other: &str) -> bool {
    let (one, other) = (Path::new(one), Path::new(other));
    let (one, other) = (
        one.strip_prefix(".").unwrap_or(one),
        other.strip_prefix(".").unwrap_or(other),
    );
    match (one.is_absolute(), other.is_absolute()) {
        (true, false) => one.ends_with(other),
        (false, true) => other.ends_with(one),
        _ => one == other,
    }
}

/// An absolute path with each `..` taken as written, whatever links there are.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
