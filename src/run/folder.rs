//! A folder of `--against` that holds one file for each account.

use std::path::{Path, PathBuf};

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
fn are_accounts(files: &[PathBuf]) -> bool {
    let (mut accounts, mut others) = (0, 0);
    for is_account in files.iter().filter_map(|path| is_account(path)) {
        *(if is_account {
            &mut accounts
        } else {
            &mut others
        }) += 1;
        if accounts > 1 {
            return true;
        }
    }
    accounts > others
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
