//! Finding the repository that a run is in.

use std::env;
use std::path::PathBuf;

use crate::report::Repository;

/// The nearest folder with a `.git`, else GitHub's workspace, else the working directory. `project` is the project file.
pub fn find(project: Option<&str>) -> Repository {
    let working_directory = env::current_dir().unwrap_or_default();
    let workspace = env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    let mut above = working_directory.ancestors();
    let root =
        above.find(|folder| folder.join(".git").exists() || Some(*folder) == workspace.as_deref());
    let root = root.unwrap_or(&working_directory).to_owned();
    // It reads OWNER/NAME/.github/workflows/FILE@REF.
    let workflow = env::var("GITHUB_WORKFLOW_REF").ok().and_then(|reference| {
        Some(
            reference
                .split('@')
                .next()?
                .splitn(3, '/')
                .nth(2)?
                .to_owned(),
        )
    });
    let project = project.and_then(|path| {
        Some(
            working_directory
                .join(path)
                .canonicalize()
                .ok()?
                .strip_prefix(&root)
                .ok()?
                .to_str()?
                .to_owned(),
        )
    });
    Repository {
        anchor: project
            .or(workflow)
            .unwrap_or_else(|| "README.md".to_owned()),
        root,
        working_directory,
    }
}
