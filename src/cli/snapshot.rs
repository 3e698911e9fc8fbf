//! `iamready snapshot`.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::exit::Exit;
use super::flags::{self, AccessFlags, NeedFlags};
use super::output;
use super::output::{Readers, Writable};
use super::prepared::Prepared;
use super::project::Agenda;
use crate::model::{Cause, Error, Result, text};
use crate::report::{ReportView, pretty_json};
use crate::run::{self, Check, Snapshot};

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
    let mut spec = flags::spec(args.needs, args.access)?;
    spec.is_live = true;
    if !spec.against.is_empty() {
        return Err(Error::new("a snapshot is taken live").cure("leave --against out"));
    }
    let mut agenda = Agenda::new(spec)?;
    // A check that runs against a snapshot is just the one to take it for.
    for check in &mut agenda.checks {
        (
            check.against,
            check.boundary,
            check.scps,
            check.azure.member_of,
        ) = Default::default();
    }
    let progress = output::progress();
    let prepared = Prepared::open(&agenda.checks, &agenda.flags, &progress)?;
    prepared.warn();
    if prepared.checks.iter().any(Check::spans_accounts) {
        let no_folder =
            || Error::new("each account has a snapshot of its own").cure("pass --out DIR");
        return of_each_account(
            &prepared,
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
    let inspections: Vec<_> = prepared
        .checks
        .iter()
        .map(|check| check.inspection(None))
        .collect();
    let taken = prepared.attempt(|| run::take_snapshot(&inspections));
    progress.finish_and_clear();
    let (snapshot, report) = taken?;
    let report = prepared.view(report);
    for hole in holes(&report) {
        output::warning(&hole);
    }
    for warning in &report.warnings {
        output::warning(warning);
    }
    match (file, folder.first()) {
        (Some(file), _) => file.write(&pretty_json(&snapshot))?.commit()?,
        (_, Some(folder)) => save(
            &snapshot,
            &path(
                folder,
                report.accounts.keys().next().map_or("snapshot", |id| id),
            ),
        )?,
        (None, None) => output::print(&pretty_json(&snapshot))?,
    }
    Ok(Exit::Ready)
}

fn of_each_account(
    prepared: &Prepared,
    folder: &Path,
    resume: bool,
    progress: &ProgressBar,
) -> Result<Exit> {
    output::create_folder(folder)?;
    let taken = run::accounts::snapshots(
        &prepared.checks,
        |id| !(resume && path(folder, id).exists()),
        |id, snapshot, report| {
            for hole in holes(&prepared.view(report)) {
                progress.suspend(|| output::warning(&format!("{id}: {hole}")));
            }
            save(snapshot, &path(folder, id))
        },
    );
    progress.finish_and_clear();
    let taken = taken?;
    let is_whole = output::review(&taken, &prepared.redactor);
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
fn holes(report: &ReportView) -> impl Iterator<Item = String> {
    report.identities.iter().filter_map(|checked| {
        let finding = checked.gaps().find(|finding| {
            matches!(
                finding.cause,
                Some(Cause::Unbound | Cause::Unreadable | Cause::Throttled)
            )
        })?;
        let deployment = checked
            .subject
            .one_of_several
            .as_ref()
            .map(|name| format!(" of {name}"))
            .unwrap_or_default();
        Some(format!(
            "the snapshot lacks access of {}{deployment}. {}",
            checked.subject.identity, finding.detail.text
        ))
    })
}
