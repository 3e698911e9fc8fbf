//! `iamready check`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::destinations::{Destinations, Output};
use super::flags::{self, AccessFlags, NeedFlags};
use super::project::Plan;
use super::{Exit, output};
use crate::check::{self, Baseline, CheckSpec, Gate, Job};
use crate::model::{Cause, Error, Report, Result, Verdict, text};
use crate::report::Format;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    needs: NeedFlags,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    report: ReportFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The report")]
pub struct ReportFlags {
    /// How to print the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also write the report to a file; repeat it for several
    #[arg(long = "output", value_name = "FORMAT=PATH")]
    outputs: Vec<Output>,
    /// List allowed actions too, and every resource
    #[arg(short, long)]
    verbose: bool,
    /// Exit 0 although verdicts are unknown for these causes; bare, for `condition` alone
    #[arg(long, value_name = "CAUSE", num_args = 0.., require_equals = true, value_delimiter = ',', default_missing_value = "condition")]
    allow_unknown: Vec<Cause>,
    /// Fail only on gaps that this earlier JSON report does not have
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    /// Live: check again until ready, for at most this long
    #[arg(long, value_name = "DURATION", value_parser = flags::duration)]
    wait: Option<Duration>,
}

pub fn run(args: Args) -> Result<Exit> {
    run_spec(flags::spec(args.needs, args.access)?, &args.report)
}

pub fn run_spec(spec: CheckSpec, flags: &ReportFlags) -> Result<Exit> {
    let mut plan = Plan::new(CheckSpec {
        allow_unknown: flags.allow_unknown.clone(),
        ..spec
    })?;
    let gate = Gate {
        waivers: std::mem::take(&mut plan.waivers),
        baseline: flags
            .baseline
            .as_deref()
            .or(plan.baseline.as_deref())
            .map(Baseline::read)
            .transpose()?,
        today: jiff::Timestamp::now()
            .to_zoned(jiff::tz::TimeZone::UTC)
            .date(),
    };
    let mut report = Report::default();
    let destinations = output::with_progress(|progress| {
        let mut jobs = plan.jobs(progress)?;
        let destinations = Destinations::open(flags.format, &flags.outputs, &jobs)?;
        let lists_allowed = destinations.list_allowed() || flags.wait.is_some();
        jobs.iter_mut()
            .for_each(|job| job.lists_allowed = lists_allowed);
        check_all(&mut jobs, &gate, flags.wait)?
            .into_iter()
            .for_each(|part| report.absorb(part));
        Ok(destinations)
    })?;
    report
        .survey
        .iter_mut()
        .for_each(|survey| survey.is_partial |= check::is_interrupted());
    gate.review(&mut report, &plan.flags.phases);
    report.command = Some(plan.flags.command(
        if plan.flags.ask.is_some() {
            "can"
        } else {
            "check"
        },
        &[],
    ));
    report
        .warnings
        .iter()
        .for_each(|warning| output::warning(warning));
    destinations.write(&report, flags.verbose)?;
    Ok(match report.worst() {
        Verdict::Allowed => Exit::Ready,
        Verdict::Denied => Exit::Denied,
        Verdict::Unknown => Exit::Unknown,
    })
}

/// One report for each job.
fn check_all(jobs: &mut [Job], gate: &Gate, wait: Option<Duration>) -> Result<Vec<Report>> {
    if wait.is_some() && !jobs.iter().any(Job::is_live) {
        return Err(
            Error::new("--wait is for a live check; files do not change")
                .cure("leave --wait or --against out"),
        );
    }
    let deadline = Instant::now() + wait.unwrap_or_default();
    let mut reports = Vec::new();
    for job in jobs.iter() {
        let mut report = match check::check(job) {
            Err(_) if check::is_interrupted() && !reports.is_empty() => return Ok(reports),
            checked => checked.map_err(|error| check::project::placed(error, &job.spec))?,
        };
        gate.excuse(&job.spec, &mut report);
        reports.push(report);
    }
    let mut pause = FIRST_PAUSE;
    loop {
        let live = jobs
            .iter_mut()
            .zip(&mut reports)
            .filter(|(job, _)| job.is_live());
        let failing: Vec<_> = live
            .filter(|(_, report)| report.worst() != Verdict::Allowed)
            .collect();
        let left = deadline.saturating_duration_since(Instant::now());
        if failing.is_empty() || left.is_zero() {
            return Ok(reports);
        }
        let gaps = failing
            .iter()
            .flat_map(|(_, report)| &report.findings)
            .filter(|finding| finding.fails())
            .count();
        output::note(&format!(
            "Waiting for {} to close",
            text::count(gaps, "gap")
        ));
        if !check::pause(pause.min(left)) {
            return Ok(reports);
        }
        pause = LONGEST_PAUSE.min(pause * 2);
        for (job, report) in failing {
            if let Err(error) = check::check_again(job, report) {
                output::warning(&format!("this round could not run: {error}"));
            }
            gate.excuse(&job.spec, report);
        }
    }
}
