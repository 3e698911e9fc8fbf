//! Paths as GitHub wants them: from the root of the repository.

use std::path::PathBuf;

use super::view::OriginView;
use crate::model::without_dots;

/// Where the run stands in a repository.
#[derive(Clone)]
pub struct Repository {
    /// Both are absolute.
    pub root: PathBuf,
    pub working_directory: PathBuf,
    /// The file to point at, from the root, for a gap that no file of the repository causes.
    pub anchor: String,
}

impl Repository {
    /// The path and line of a place, unless it is outside the repository.
    pub(super) fn place(&self, origin: &OriginView) -> Option<(String, usize)> {
        let whole = without_dots(&self.working_directory.join(origin.path()?));
        let path = whole
            .strip_prefix(&self.root)
            .ok()?
            .to_string_lossy()
            .replace('\\', "/");
        Some((path, origin.line.unwrap_or(1)))
    }
}
