//! A folder of `--against` that holds one file for each account.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::aws::import::Export;
use crate::input::{Kind, Source, files_below};
use crate::model::Result;

#[derive(Default)]
pub struct Folders {
    /// Every file of such folders, whatever it turns out to hold.
    pub files: Vec<PathBuf>,
    /// The other paths of `--against`, which apply to each account.
    pub common: Vec<PathBuf>,
}

impl Folders {
    pub fn find(against: &[PathBuf]) -> Result<Self> {
        let mut found = Self::default();
        for path in against {
            let files = if path.is_dir() {
                files_below(path)?
            } else {
                Vec::new()
            };
            if are_accounts(&files) {
                found.files.extend(files)
            } else {
                found.common.push(path.clone())
            }
        }
        Ok(found)
    }
}

/// One account's file beside files of other kinds, such as its policies, is still a check of one account.
/// So are the pages of one export.
fn are_accounts(files: &[PathBuf]) -> bool {
    let (mut accounts, mut others) = (Vec::new(), 0);
    for path in files {
        match is_account(path) {
            Some(true) => {
                accounts.push(path);
                // Reading a thousand exports here would read each twice.
                if accounts.len() == 2 && !are_pages(&accounts) {
                    return true;
                }
            }
            Some(false) => others += 1,
            None => {}
        }
    }
    match accounts.as_slice() {
        [] => false,
        [_] => others == 0,
        several => !are_pages(several),
    }
}

/// Whether these are exports that name at most one account between them, and do not repeat one another.
fn are_pages(files: &[&PathBuf]) -> bool {
    let (mut homes, mut names) = (BTreeSet::new(), BTreeSet::new());
    files.iter().all(|path| {
        let Some(source) = Source::read(path)
            .ok()
            .filter(|source| Kind::of_large_json(source) == Some(Kind::AwsExport))
        else {
            return false;
        };
        let sources = [source];
        Export::parse(&sources).is_ok_and(|export| {
            homes.extend(export.home.clone());
            homes.len() <= 1
                && export
                    .names()
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .all(|name| names.insert(name.to_owned()))
        })
    })
}

/// `None` for a file that is broken, or that holds no data at all.
fn is_account(path: &Path) -> Option<bool> {
    let source = Source::read(path).ok()?;
    let kind = match Kind::of_large_json(&source) {
        Some(kind) => Some(kind),
        None => source
            .documents()
            .ok()?
            .first()
            .filter(|document| document.root.text().is_none())?
            .kind(),
    };
    Some(matches!(kind, Some(Kind::Snapshot | Kind::AwsExport)))
}
