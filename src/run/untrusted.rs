//! `--untrusted`: the project file and the working directory may be a stranger's, as in a pull request.

use std::path::{Path, PathBuf};

use super::spec::CheckSpec;
use crate::input::link_leaving;
use crate::model::{Error, Origin, Result, without_dots};

/// For a path that the user typed. One that is plainly outside the working directory is the user's own.
pub fn confine(path: &Path) -> Result<()> {
    let here = working_directory()?;
    if lexically_within(path, &here) {
        refuse_links(path, &here)
    } else {
        Ok(())
    }
}

/// For a path that a project file gives.
pub fn confine_written(path: &Path) -> Result<()> {
    let here = working_directory()?;
    if lexically_within(path, &here) {
        refuse_links(path, &here)
    } else {
        Err(leaves("the path", path))
    }
}

/// Refuses what a check of a project file, or the one in the flags, must not do.
pub(super) fn verify(spec: &CheckSpec) -> Result<()> {
    if spec.project.is_some() && spec.azure.azure_endpoint.is_some() {
        return Err(
            Error::new("with --untrusted, a project file may not set `azure_endpoint`")
                .cure("pass --azure-endpoint instead"),
        );
    }
    let lists = spec
        .accounts
        .accounts
        .iter()
        .chain(&spec.accounts.subscriptions)
        .filter_map(|item| Some(Path::new(item.trim().strip_prefix('@')?)));
    let paths = [&spec.files, &spec.catalogs, &spec.against, &spec.scps]
        .into_iter()
        .flatten()
        .chain(&spec.boundary)
        .chain(spec.layer_files());
    paths
        .map(PathBuf::as_path)
        .chain(lists)
        .try_for_each(if spec.project.is_some() {
            confine_written
        } else {
            confine
        })
}

fn working_directory() -> Result<PathBuf> {
    Path::new(".").canonicalize().map_err(|error| {
        Error::new(format!("cannot find the working directory: {error}"))
            .cure("run it in one that exists")
    })
}

fn lexically_within(path: &Path, folder: &Path) -> bool {
    let whole = without_dots(&folder.join(path));
    whole.starts_with(folder)
}

fn refuse_links(path: &Path, here: &Path) -> Result<()> {
    link_leaving(path, here).map_or(Ok(()), |link| Err(leaves("the link", &link)))
}

fn leaves(what: &str, path: &Path) -> Error {
    Error::new(format!(
        "with --untrusted, {what} may not leave the working directory"
    ))
    .cure("move what it leads to inside, or name that with a flag")
    .at(&Origin::file(path.to_string_lossy()))
}
