//! What every command that runs checks starts with: the checks, and how to show what comes of them.

use indicatif::ProgressBar;

use super::output;
use crate::model::{Report, Result};
use crate::report::ReportView;
use crate::report::wording::{self, Invocation, Redactor};
use crate::run::{Check, CheckSpec, LoadedChecks, idle_flags};

/// The checks of one command.
pub struct Prepared {
    pub checks: Vec<Check>,
    pub redactor: Redactor,
    invocation: Invocation,
}

impl Prepared {
    /// Reads the files of a project's checks, or with none those of the flags.
    pub fn open(
        in_project: &[CheckSpec],
        flags: &CheckSpec,
        progress: &ProgressBar,
    ) -> Result<Self> {
        let loaded = LoadedChecks::read(in_project, flags)?;
        let secure = loaded.secure_parameters();
        // Reports repeat the command.
        let without_secrets = |mut spec: CheckSpec| {
            spec.variables.retain(|name, _| !secure.contains(name));
            spec
        };
        let mut invocation = Invocation {
            flags: without_secrets(flags.clone()),
            checks: Vec::new(),
        };
        let redactor = Redactor::new(
            loaded.secrets(),
            invocation.typed_values().chain(loaded.names()),
        )?;
        let checks = loaded
            .settle(progress)
            .map_err(|error| redactor.show_error(error))?;
        invocation.checks = checks
            .iter()
            .map(|check| (check.spec.label(), without_secrets(check.spec.as_typed())))
            .collect();
        Ok(Self {
            checks,
            redactor,
            invocation,
        })
    }

    /// Does the work, and hides what is sensitive in its error.
    pub fn attempt<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        work().map_err(|error| self.redactor.show_error(error))
    }

    /// For a command that prints no report.
    pub fn warn(&self) {
        let idle = idle_flags(&self.invocation.flags, &self.checks);
        for warning in self.checks.iter().flat_map(Check::warnings).chain(&idle) {
            output::warning(&self.redactor.show(wording::warning(warning)));
        }
    }

    pub fn view(&self, report: Report) -> ReportView {
        ReportView::new(report, &self.invocation, &self.redactor)
    }
}
