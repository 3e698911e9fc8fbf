//! Which folder a path of Flux's or Argo CD's means.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

use crate::discover::checkouts::Checkouts;
use crate::model::Origin;

/// Folders by each ending of their absolute paths, since a path may be of any repository.
pub struct Folders<'a> {
    checkouts: &'a Checkouts,
    by_ending: HashMap<PathBuf, Vec<&'a Path>>,
    /// Those that are the tops of the repositories which were given.
    tops: Vec<&'a Path>,
}

impl<'a> Folders<'a> {
    pub fn new(folders: impl IntoIterator<Item = &'a Path>, checkouts: &'a Checkouts) -> Self {
        let all_tops = BTreeSet::from_iter(checkouts.tops());
        let (mut by_ending, mut tops) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for folder in folders {
            let whole = checkouts.absolute(folder);
            for ending in endings(&whole) {
                by_ending.entry(ending).or_default().push(folder);
            }
            tops.extend(all_tops.contains(&whole).then_some(folder));
        }
        Self {
            checkouts,
            by_ending,
            tops,
        }
    }

    /// Those that a path in this file may mean. Where its own repository has that path, no other folder of it does.
    pub fn named(&self, path: &str, file: &Origin) -> Vec<&'a Path> {
        let path = from_the_top(path);
        if path.as_os_str().is_empty() {
            return self.tops.clone();
        }
        let mut all = self.by_ending.get(&path).cloned().unwrap_or_default();
        if let Some(top) = self.checkouts.top_with(Path::new(&*file.file), &path) {
            all.retain(|folder| {
                let whole = self.checkouts.absolute(folder);
                whole.strip_prefix(&top).ok().is_none_or(|it| it == path)
            });
        }
        all
    }

    /// The folder that has this path in a file's own repository.
    pub fn in_repository_of(&self, file: &Origin, path: &Path) -> Option<&'a Path> {
        let top = self.checkouts.top_of(Path::new(&*file.file))?;
        self.by_ending.get(&top.join(path))?.first().copied()
    }

    /// Whether what is above a folder's `path` is a repository's top, or holds the file, as a copy of a repository does.
    pub fn may_be_top_above(&self, folder: &Path, path: &Path, file: &Origin) -> bool {
        let (folder, file) = (self.checkouts.absolute(folder), Path::new(&*file.file));
        let above = folder.ancestors().nth(path.components().count());
        above.is_some_and(|above| {
            self.checkouts.absolute(file).starts_with(above)
                || self
                    .checkouts
                    .top_of(&folder)
                    .is_none_or(|top| top.starts_with(above))
                || self.checkouts.is_given(above)
        })
    }
}

/// The path itself, and what is left of it without its first folder, its first two, and so on.
pub fn endings(path: &Path) -> impl Iterator<Item = PathBuf> {
    (0..path.components().count()).map(|skipped| path.components().skip(skipped).collect())
}

pub fn from_the_top(path: &str) -> PathBuf {
    plain_path(Path::new(path.trim_start_matches('/')))
}

pub fn path_of(origin: &Origin) -> PathBuf {
    plain_path(Path::new(&*origin.file))
}

/// One spelling for each file.
pub fn plain_path(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}
