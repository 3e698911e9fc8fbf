//! Where the repositories lie that the files are of. Flux's and Argo CD's paths start at a repository's top.

use std::path::{Path, PathBuf};

use crate::model::without_dots;

#[derive(Clone, Default)]
pub struct Checkouts {
    working_folder: PathBuf,
    /// The folders of `-f`, as absolute paths.
    given: Vec<PathBuf>,
}

impl Checkouts {
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut checkouts = Self {
            working_folder: std::env::current_dir().unwrap_or_default(),
            given: Vec::new(),
        };
        let folders = paths.iter().filter(|path| path.is_dir());
        checkouts.given = folders.map(|path| checkouts.absolute(path)).collect();
        checkouts
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        without_dots(&self.working_folder.join(path))
    }

    /// The nearest folder above a path that has a `.git`, or else the outermost that was given.
    pub fn top_of(&self, path: &Path) -> Option<PathBuf> {
        let path = self.absolute(path);
        let of_git = path.ancestors().find(|it| it.join(".git").exists());
        let top = of_git.or_else(|| path.ancestors().filter(|it| self.is_given(it)).last());
        top.map(Path::to_owned)
    }

    pub fn is_given(&self, absolute: &Path) -> bool {
        self.given.iter().any(|it| it == absolute)
    }

    pub fn tops(&self) -> impl Iterator<Item = PathBuf> {
        self.given.iter().filter_map(|folder| self.top_of(folder))
    }

    /// The top of a file's repository, if that has this folder, be it among the files or not.
    pub fn top_with(&self, file: &Path, folder: &Path) -> Option<PathBuf> {
        self.top_of(file).filter(|top| top.join(folder).is_dir())
    }
}
