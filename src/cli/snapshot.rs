//! `iamready snapshot`.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::flags::{self, AccessFlags, NeedFlags};
use super::output::{Readers, Writable};
use super::project::Plan;
use super::{Exit, output};
use crate::check::{self, Job, Snapshot};
use crate::model::{Cause, Error, Report, Result, text};
use crate::report::pretty_json;

#[derive(clap::Args)]
pub struct Args {
    /// Write it to this file, or a file for each account to this folder, readable only by you [default: stdout]
    #[arg(short, long, value_name = "FILE|DIR")]
    out: Option<PathBuf>,
    /// Skip the accounts that the folder already has a file for
    #[arg(long, requires = "out")]
    resume: bool,
    #[command(flatten)]
    needs: NeedFlags,
    #[command(flatten)]
    access: AccessFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = flags::spec(args.needs, args.access)?;
    if !spec.against.is_empty() {
        return Err(Error::new("a snapshot is taken live").cure("leave --against out"));
    }
    let mut plan = Plan::new(spec)?;
    // A check that runs against a snapshot is just the one to take it for.
    for check in &mut plan.checks {
        (
            check.against,
            check.boundary,
            check.scps,
            check.azure.member_of,
        ) = Default::default();
    }
    let progress = output::progress();
    let jobs = plan.jobs(&progress)?;
    if jobs.iter().any(Job::spans_accounts) {
        let no_folder =
            || Error::new("each account has a snapshot of its own").cure("pass --out DIR");
        return of_each_account(
            &jobs,
            &args.out.ok_or_else(no_folder)?,
            args.resume,
            &progress,
        );
    }
    if args.resume {
        return Err(
            Error::new("--resume is for --accounts and --subscriptions").cure("leave it out")
        );
    }
    let (folder, file): (Vec<_>, Vec<_>) = args.out.iter().partition(|path| path.is_dir());
    let file = file
        .first()
        .map(|path| Writable::new(path, Readers::Owner))
        .transpose()?;
    let taken = check::snapshot(&jobs);
    progress.finish_and_clear();
    let (snapshot, report) = taken?;
    holes(&report)
        .chain(report.warnings.iter().cloned())
        .for_each(|warning| output::warning(&warning));
    match (file, folder.first()) {
        (Some(file), _) => file.write(&pretty_json(&snapshot))?.commit()?,
        (_, Some(folder)) => save(
            &snapshot,
            &path(
                folder,
                report.by_account().keys().next().unwrap_or(&"snapshot"),
            ),
        )?,
        (None, None) => output::print(&pretty_json(&snapshot))?,
    }
    Ok(Exit::Ready)
}

fn of_each_account(
    jobs: &[Job],
    folder: &Path,
    resume: bool,
    progress: &ProgressBar,
) -> Result<Exit> {
    output::create_folder(folder)?;
    let taken = check::estate::snapshots(
        jobs,
        |id| !(resume && path(folder, id).exists()),
        |id, snapshot, report| {
            holes(report)
                .for_each(|hole| progress.suspend(|| output::warning(&format!("{id}: {hole}"))));
            save(snapshot, &path(folder, id))
        },
    );
    progress.finish_and_clear();
    let taken = taken?;
    let is_whole = output::review(&taken);
    let written = taken.results.values().flatten().count();
    output::note(&format!(
        "Wrote {} to {}",
        text::count(written, "snapshot"),
        folder.display()
    ));
    if !is_whole {
        output::note(
            "A check of this folder would leave those accounts out; run this again with --resume",
        );
    }
    Ok(if is_whole { Exit::Ready } else { Exit::Unknown })
}

fn path(folder: &Path, account: &str) -> PathBuf {
    folder.join(format!("{account}.json"))
}

fn save(snapshot: &Snapshot, path: &Path) -> Result<()> {
    Writable::new(path, Readers::Owner)?
        .write(&pretty_json(snapshot))?
        .commit()
}

/// The access that could not be saved.
fn holes(report: &Report) -> impl Iterator<Item = String> {
    report
        .by_identity()
        .into_iter()
        .filter_map(|(checked, findings)| {
            let is_hole = |cause| {
                matches!(
                    cause,
                    Some(Cause::Unbound | Cause::Unreadable | Cause::Throttled)
                )
            };
            let finding = findings
                .iter()
                .find(|finding| is_hole(finding.judgement.cause()))?;
            Some(format!(
                "the snapshot lacks access of {}. {}",
                checked.seat.identity, finding.judgement.detail
            ))
        })
}
