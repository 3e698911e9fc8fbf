//! Outside programs: Chromium on the PATH, and those that `make tools` installs under `target/`.

use std::path::PathBuf;

use super::{Run, Sandbox, repository};

pub fn tool(name: &str) -> PathBuf {
    let installed =
        ["target/venv/bin", "target/tools/bin"].map(|folder| repository(folder).join(name));
    let on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .map(|folder| folder.join(name))
        .collect::<Vec<_>>();
    let found = installed
        .into_iter()
        .chain(on_path)
        .find(|path| path.exists());
    found.unwrap_or_else(|| {
        panic!("{name} is not installed; `make tools` installs all but Chromium")
    })
}

impl Sandbox {
    pub fn tool(&self, name: &str, args: &[&str]) -> Run {
        Run::of(self.program(tool(name)).args(args))
    }
}
