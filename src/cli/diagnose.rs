//! `iamready diagnose`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::flags::{self, AccessFlags, NeedFlags};
use super::{Exit, output};
use crate::catalog::Catalog;
use crate::check::{self, CheckSpec, Job, PrincipalFlag};
use crate::diagnose::{self, Diagnosis, Grant, NextCheck, Scan, Scanner};
use crate::model::{Cloud, Error, Fix, Origin, Report, Result, text};
use crate::report;

/// A log can name any number of principals, and each check makes calls of its own.
const MOST_CHECKS: usize = 10;
/// A longer policy is left to `--format policy`.
const MOST_POLICY_LINES: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// Logs, events or command output, plain or gzipped [default: standard input]
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// What to print
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also run the check that finds the other gaps, live or with --against
    #[arg(long)]
    check: bool,
    /// A folder of more workload files; the same name replaces a built-in one
    #[arg(long = "catalog", value_name = "DIR")]
    catalogs: Vec<PathBuf>,
    #[command(flatten)]
    access: AccessFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// The IAM policy or Azure role for the denials that a grant can fix; --principal chooses whose
    Policy,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.check && args.format == Format::Policy {
        return Err(
            Error::new("--check prints a report, and --format policy only a policy")
                .cure("for a policy that closes every gap, use `iamready policy --missing`"),
        );
    }
    let given = CheckSpec {
        catalogs: args.catalogs,
        ..flags::spec(NeedFlags::default(), args.access)?
    };
    let catalog = Catalog::open(&given.catalogs)?;
    let mut diagnosis = diagnose::diagnose(scan(&args.logs)?, &catalog)?;
    if diagnosis.checks.len() > MOST_CHECKS {
        diagnosis.left_out.push(format!(
            "the checks of {} more principals",
            diagnosis.checks.len() - MOST_CHECKS
        ));
    }
    let specs: Vec<CheckSpec> = diagnosis
        .checks
        .iter()
        .take(MOST_CHECKS)
        .map(|next| spec(next, &given))
        .collect();
    let fixes = fixes(&diagnosis, &specs, &args.logs, &given);
    let mut exit = if diagnosis.denials.is_empty() {
        Exit::Ready
    } else {
        Exit::Denied
    };
    let mut reports = || {
        if args.check {
            run_checks(&specs, &mut exit)
        } else {
            Vec::new()
        }
    };
    match args.format {
        Format::Text => {
            output::print(&report::diagnosis::text(&diagnosis, &fixes))?;
            let render = |report: &Report| {
                format!("\n{}", report::render(report, report::Format::Text, false))
            };
            output::print(&reports().iter().map(render).collect::<String>())?;
        }
        Format::Json => output::print(&report::diagnosis::json(&diagnosis, &fixes, &reports()))?,
        Format::Policy => print_grant(&diagnosis, given.principals.first())?,
    }
    Ok(exit)
}

fn scan(logs: &[PathBuf]) -> Result<Scan> {
    if logs.is_empty() && io::stdin().is_terminal() {
        return Err(Error::new("no log to read")
            .cure("name a file, or pipe one in: kubectl logs -n NAMESPACE deployment/NAME | iamready diagnose"));
    }
    let mut scanner = Scanner::new()?;
    for log in logs
        .iter()
        .map(PathBuf::as_path)
        .chain(logs.is_empty().then_some(Path::new("-")))
    {
        if log == Path::new("-") {
            scanner.read(io::stdin().lock(), &Origin::file("<stdin>"))?;
        } else {
            let origin = Origin::file(log.to_string_lossy());
            let unreadable = |error| {
                Error::new(format!("cannot read it: {error}"))
                    .cure("check the path and its permissions")
            };
            scanner.read(
                File::open(log).map_err(|error| unreadable(error).at(&origin))?,
                &origin,
            )?;
        }
    }
    let scan = scanner.finish();
    if scan.was_empty {
        output::warning(
            "the log is empty; if the command before the pipe printed errors, add 2>&1 to it",
        );
    }
    Ok(scan)
}

/// The user's flags beat what the log says.
fn spec(next: &NextCheck, given: &CheckSpec) -> CheckSpec {
    let mut spec = given.clone();
    spec.workloads = vec![next.workload.clone()];
    spec.identities = vec![next.identity.as_str().into()];
    spec.features.clone_from(&next.features);
    spec.variables.clone_from(&next.variables);
    spec.region = spec.region.or(next.region.clone());
    if spec.principals.is_empty() {
        spec.principals
            .extend(next.principal.clone().map(|who| PrincipalFlag {
                identity: None,
                who,
            }));
    }
    spec
}

/// In the order in which to do them.
fn fixes(
    diagnosis: &Diagnosis,
    specs: &[CheckSpec],
    logs: &[PathBuf],
    given: &CheckSpec,
) -> Vec<Fix> {
    let grant = match &diagnosis.grants[..] {
        [] => None,
        // On Azure each denial already comes with the assignment of a built-in role.
        [only]
            if only.cloud == Cloud::Aws && only.document.lines().count() <= MOST_POLICY_LINES =>
        {
            let about = [
                "Grant what the log shows to be missing (--format policy prints just this)."
                    .to_owned(),
            ];
            let about = text::join(about.iter().chain(&only.notes), " ");
            Some(Fix {
                grant: serde_json::from_str(&only.document).ok(),
                ..Fix::new(about, None)
            })
        }
        _ => {
            let catalogs = given
                .catalogs
                .iter()
                .map(|folder| format!("--catalog={}", folder.display()));
            let start = ["iamready", "diagnose", "--format", "policy"]
                .map(str::to_owned)
                .into_iter()
                .chain(catalogs);
            let command =
                text::shell_command(start.chain(logs.iter().map(|log| log.display().to_string())));
            let from = if logs.is_empty() {
                "; pipe it in again"
            } else {
                ""
            };
            Some(Fix::new(
                format!("Print the policy or custom role for just what this log shows{from}"),
                Some(command),
            ))
        }
    };
    let checks = specs.iter().map(|spec| {
        Fix::new(
            format!(
                "Find the other gaps of {} in one go",
                text::join(&spec.workloads, ", ")
            ),
            Some(spec.command("check", &[])),
        )
    });
    grant
        .into_iter()
        .chain(checks)
        .chain(diagnosis.last_steps.iter().cloned())
        .collect()
}

/// One that cannot run does not keep the others from running.
fn run_checks(specs: &[CheckSpec], exit: &mut Exit) -> Vec<Report> {
    if specs.is_empty() {
        output::warning(
            "--check has nothing to run: no denial belongs to a workload of the catalog",
        );
    }
    let mut reports = Vec::new();
    for spec in specs {
        match output::with_progress(|progress| {
            check::check(&Job::new(spec.clone(), progress.clone())?)
        }) {
            Ok(report) => reports.push(report),
            Err(error) => {
                output::error(&error);
                *exit = Exit::CouldNotRun;
            }
        }
    }
    reports
        .iter()
        .flat_map(|report| &report.warnings)
        .for_each(|warning| output::warning(warning));
    reports
}

fn print_grant(diagnosis: &Diagnosis, wanted: Option<&PrincipalFlag>) -> Result<()> {
    let names = || {
        diagnosis
            .grants
            .iter()
            .filter_map(|grant| grant.principal.as_deref())
    };
    let chosen = match wanted {
        Some(flag) => {
            let chosen = diagnosis
                .grants
                .iter()
                .find(|grant| grant.is_for(&flag.who));
            let unknown = || {
                Error::new(format!("the log shows nothing to grant to `{}`", flag.who))
                    .cure(text::suggestion(&flag.who, names()))
            };
            Some(chosen.ok_or_else(unknown)?)
        }
        None => diagnosis.grants.first(),
    };
    let mut notes = Vec::new();
    match chosen {
        Some(grant) => {
            output::print(&grant.document)?;
            notes.push(format!("This is for {}.", grant.principal_or_words()));
            notes.extend(grant.notes.iter().cloned());
            let others = diagnosis
                .grants
                .iter()
                .filter(|other| !std::ptr::eq(*other, grant))
                .map(Grant::principal_or_words);
            let others = Some(text::some_of(others)).filter(|others| !others.is_empty());
            notes.extend(
                others.map(|others| format!("Not covered: {others}; choose with --principal.")),
            );
        }
        None => notes.push("The log shows no action that a grant can fix.".to_owned()),
    }
    for entry in diagnosis
        .denials
        .iter()
        .filter(|entry| !entry.denial.cause.yields_to_a_grant())
    {
        let note = format!(
            "No grant can fix {}. {}.",
            entry.denial.action.as_deref().unwrap_or("a request"),
            entry.detail
        );
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    notes.extend(
        diagnosis
            .left_out
            .iter()
            .map(|what| format!("Left out: {what}.")),
    );
    notes.iter().for_each(|note| output::note(note));
    Ok(())
}
