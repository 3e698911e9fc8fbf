//! `iamready policy`.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indicatif::ProgressBar;

use super::exit::Exit;
use super::flags::{self, AccessFlags, NeedFlags};
use super::output;
use super::prepared::Prepared;
use super::project::Agenda;
use crate::engine::{Extent, Grant, GrantFormat, GrantNote, Remedy};
use crate::model::{Error, Result, text};
use crate::report;
use crate::report::wording::{self, Redactor, Shown};
use crate::run::{self, Check};

#[derive(clap::Args)]
pub struct Args {
    /// Only what the principal lacks. This reads its access, live or from --against
    #[arg(long)]
    missing: bool,
    /// Confine it to one cluster, by the tag that its resources bear. Needs the cluster's name
    #[arg(long)]
    tagged: bool,
    /// The role's trust policy instead, for the way that its workload runs
    #[arg(long, conflicts_with_all = ["missing", "format", "tagged"])]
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

pub fn run(args: Args) -> Result<Exit> {
    let mut spec = flags::spec(args.needs, args.access)?;
    spec.is_for_policy = !args.trust;
    spec.is_tagged = args.tagged;
    let agenda = Agenda::new(spec)?;
    let extent = match (args.trust, args.missing) {
        (true, _) => Extent::Trust,
        (false, true) => Extent::Missing,
        (false, false) => Extent::Everything,
    };
    let progress = output::progress();
    let prepared = Prepared::open(&agenda.checks, &agenda.flags, &progress)?;
    prepared.warn();
    if prepared.checks.iter().any(Check::spans_accounts) && extent != Extent::Everything {
        return for_each_account(
            &prepared,
            args.out.as_deref(),
            extent,
            args.format,
            &progress,
        );
    }
    let remedy = prepared.attempt(|| run::remedy(&prepared.checks, extent, args.format));
    progress.finish_and_clear();
    let redactor = &prepared.redactor;
    let Remedy { grant, mut notes } = without_secrets(remedy?, redactor);
    let mut written = Vec::new();
    if let Some(folder) = &args.out {
        let parts = prepared.attempt(|| parts(grant.as_ref(), args.format, redactor))?;
        written = write_parts(&parts, args.format, folder)?;
    } else if let Some(grant) = &grant {
        output::print(
            &redactor.show(prepared.attempt(|| report::grant::render(grant, args.format))?),
        )?;
        if let (Grant::Policy { document, .. }, GrantFormat::Json) = (grant, args.format)
            && !document.fits()
        {
            notes.push(GrantNote::TooLarge(document.size()));
        }
    }
    for note in notes.iter().map(wording::grant_note).chain(written) {
        output::note(&redactor.show(note));
    }
    // The process ends here, and has no need to free a plan piece by piece.
    std::mem::forget(prepared);
    Ok(Exit::Ready)
}

/// Writes each account's grant into a folder of its own.
fn for_each_account(
    prepared: &Prepared,
    out: Option<&Path>,
    extent: Extent,
    format: GrantFormat,
    progress: &ProgressBar,
) -> Result<Exit> {
    let ([check], Some(folder)) = (prepared.checks.as_slice(), out) else {
        return Err(
            Error::new("each account of each check has a policy of its own")
                .cure("pass --out DIR, and choose one check with --only"),
        );
    };
    let redactor = &prepared.redactor;
    let made = prepared.attempt(|| {
        run::accounts::each(check, None, |inspection| {
            let Remedy { grant, notes } =
                without_secrets(inspection.remedy(extent, format)?, redactor);
            Ok((parts(grant.as_ref(), format, redactor)?, notes))
        })
    });
    progress.finish_and_clear();
    let made = made?;
    let mut notes = IndexMap::<String, Vec<&str>>::new();
    for (id, result) in &made.results {
        let Ok((parts, own)) = result else {
            continue;
        };
        let folder = folder.join(Path::new(id).file_name().unwrap_or_default());
        let mut own: Vec<String> = own.iter().map(wording::grant_note).collect();
        if !parts.is_empty() || folder.exists() {
            own.extend(write_parts(parts, format, &folder)?);
        }
        for note in own {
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
        output::note(&redactor.show(format!("{place}: {note}")));
    }
    Ok(if output::review(&made, redactor) {
        Exit::Ready
    } else {
        Exit::Unknown
    })
}

fn without_secrets(mut remedy: Remedy, redactor: &Redactor) -> Remedy {
    if let Some(Grant::Policy { document, .. }) = &mut remedy.grant {
        document.widen(&|text| redactor.widen(text));
    }
    remedy
}

/// The content of each file that `--out` writes.
fn parts(grant: Option<&Grant>, format: GrantFormat, redactor: &Redactor) -> Result<Vec<Shown>> {
    let Some(grant) = grant else {
        return Ok(Vec::new());
    };
    Ok(report::grant::files(grant, format)?
        .into_iter()
        .map(|part| redactor.show(part))
        .collect())
}

/// Gives back what to say about the files.
fn write_parts(parts: &[Shown], format: GrantFormat, folder: &Path) -> Result<Vec<String>> {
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
