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
    /// A resource's Terraform address, or its logical id in a template.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<Arc<String>>,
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
            address: None,
        }
    }

    #[must_use]
    pub fn on_line(&self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self.clone()
        }
    }

    #[must_use]
    pub fn at_address(&self, address: &str) -> Self {
        Self {
            address: Some(Arc::new(address.to_owned())),
            ..self.clone()
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))?;
        let address = self.address.as_ref();
        address.map_or(Ok(()), |address| write!(f, " ({address})"))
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
