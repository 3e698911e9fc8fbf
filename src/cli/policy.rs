//! `iamready policy`.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::flags::{self, AccessFlags, NeedFlags};
use super::project::Plan;
use super::{Exit, output};
use crate::aws::fix::MAX_POLICY_SIZE;
use crate::check::{self, Grant, GrantFormat, Job, Remedy, Secrets};
use crate::model::{Error, Result, text};
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// Only what the principal lacks. This reads its access, live or from --against
    #[arg(long)]
    missing: bool,
    /// The role's trust policy instead, for the way that its workload runs
    #[arg(long, conflicts_with_all = ["missing", "format"])]
    trust: bool,
    /// How to write the grant
    #[arg(long, default_value = "json")]
    format: GrantFormat,
    /// Write policy-N.json files into a folder, each within IAM's size limit; for many accounts, a folder for each
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    needs: NeedFlags,
    #[command(flatten)]
    access: AccessFlags,
}

type Make = fn(&Job, GrantFormat) -> Result<Remedy>;

pub fn run(args: Args) -> Result<Exit> {
    let plan = Plan::new(flags::spec(args.needs, args.access)?)?;
    let make = match (args.trust, args.missing) {
        (true, _) => check::trust,
        (_, true) => check::missing,
        _ => check::least_privilege,
    };
    let progress = output::progress();
    let jobs = plan.jobs(&progress)?;
    if jobs.iter().any(Job::spans_accounts) && (args.missing || args.trust) {
        return for_each_account(&jobs, args.out.as_deref(), make, args.format);
    }
    let Remedy { grant, mut notes } =
        remedy(&jobs, make, args.format).inspect_err(|_| progress.finish_and_clear())?;
    progress.finish_and_clear();
    let secrets: Vec<Secrets> = jobs.iter().map(Secrets::of).collect();
    let shown = |mut text: String| {
        secrets.iter().for_each(|secrets| secrets.hide(&mut text));
        text
    };
    match (grant, &args.out) {
        (grant, Some(folder)) => {
            let parts = grant
                .map(|grant| report::grant::files(&grant, args.format))
                .transpose()?
                .unwrap_or_default();
            notes.extend(write_parts(
                &parts.into_iter().map(shown).collect::<Vec<_>>(),
                args.format,
                folder,
            )?);
        }
        (Some(grant), None) => {
            output::print(&shown(report::grant::render(&grant, args.format)?))?;
            notes.extend(too_large(&grant).filter(|_| args.format == GrantFormat::Json));
        }
        (None, None) => {}
    }
    notes
        .into_iter()
        .for_each(|note| output::note(&shown(note)));
    Ok(Exit::Ready)
}

/// Writes each account's grant into a folder of its own.
fn for_each_account(
    jobs: &[Job],
    out: Option<&Path>,
    make: Make,
    format: GrantFormat,
) -> Result<Exit> {
    let ([job], Some(folder)) = (jobs, out) else {
        return Err(
            Error::new("each account of each check has a policy of its own")
                .cure("pass --out DIR, and choose one check with --only"),
        );
    };
    let made = check::estate::each(job, |own| {
        let secrets = Secrets::of(own);
        let Remedy { grant, mut notes } =
            make(own, format).map_err(|error| secrets.hide_in_error(error))?;
        let mut parts = grant
            .map(|grant| report::grant::files(&grant, format))
            .transpose()?
            .unwrap_or_default();
        parts
            .iter_mut()
            .chain(&mut notes)
            .for_each(|text| secrets.hide(text));
        Ok((parts, notes))
    });
    job.progress.finish_and_clear();
    let made = made?;
    let mut notes = IndexMap::<String, Vec<&str>>::new();
    for (id, (parts, own)) in made
        .results
        .iter()
        .filter_map(|(id, result)| Some((id, result.as_ref().ok()?)))
    {
        let folder = folder.join(Path::new(id).file_name().unwrap_or_default());
        let written = if parts.is_empty() && !folder.exists() {
            Vec::new()
        } else {
            write_parts(parts, format, &folder)?
        };
        for note in own.iter().chain(&written) {
            notes
                .entry(note.replace(id, report::ANY_ACCOUNT))
                .or_default()
                .push(id);
        }
    }
    for (note, accounts) in notes {
        let place = if accounts.len() == made.results.len() {
            "Each account".to_owned()
        } else {
            text::some_of(accounts)
        };
        output::note(&format!("{place}: {note}"));
    }
    Ok(if output::review(&made) {
        Exit::Ready
    } else {
        Exit::Unknown
    })
}

/// One document covers one check: the first that the format is for, and that has something to grant.
fn remedy(jobs: &[Job], make: Make, format: GrantFormat) -> Result<Remedy> {
    let label = |job: &Job| job.spec.label().unwrap_or_default();
    let fitting: Vec<&Job> = jobs
        .iter()
        .filter(|job| format.suits(job) || !jobs.iter().any(|job| format.suits(job)))
        .collect();
    let mut all = Remedy {
        grant: None,
        notes: Vec::new(),
    };
    let mut covered = Vec::new();
    for job in fitting {
        let Remedy { grant, notes } = make(job, format).map_err(|error| {
            check::project::placed(Secrets::of(job).hide_in_error(error), &job.spec)
        })?;
        let lead = if jobs.len() > 1 {
            format!("Check {}: ", label(job))
        } else {
            String::new()
        };
        all.notes
            .extend(notes.into_iter().map(|note| format!("{lead}{note}")));
        covered.push(label(job));
        all.grant = grant;
        if all.grant.is_some() {
            break;
        }
    }
    let others: Vec<String> = jobs
        .iter()
        .map(label)
        .filter(|name| !covered.contains(name))
        .collect();
    all.notes.extend((!others.is_empty()).then(|| {
        format!(
            "Checks not covered: {}; choose with --only.",
            text::join(others, ", ")
        )
    }));
    Ok(all)
}

fn too_large(grant: &Grant) -> Option<String> {
    let Grant::Policy { document, .. } = grant else {
        return None;
    };
    let size = document.size();
    (size > MAX_POLICY_SIZE).then(|| {
        format!(
            "It has {size} characters, and IAM takes at most {MAX_POLICY_SIZE} in one policy: split it with --out DIR."
        )
    })
}

/// Gives back what to say about the files.
fn write_parts(parts: &[String], format: GrantFormat, folder: &Path) -> Result<Vec<String>> {
    let path = |index: usize| {
        folder.join(format!(
            "policy-{}.{}",
            index + 1,
            report::grant::file_ending(format)
        ))
    };
    output::create_folder(folder)?;
    let staged = parts.iter().enumerate().map(|(index, part)| {
        output::Writable::new(&path(index), output::Readers::Anyone)?.write(part)
    });
    staged
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .try_for_each(output::Staged::commit)?;
    let written = (0..parts.len()).map(|index| format!("Wrote {}", path(index).display()));
    let stale = (parts.len()..).map(path).take_while(|path| path.exists());
    Ok(written
        .chain(stale.map(|path| {
            format!(
                "{} is from an earlier run, and is not part of this policy.",
                path.display()
            )
        }))
        .collect())
}
