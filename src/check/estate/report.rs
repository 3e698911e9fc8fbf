//! The reports of many accounts → one.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{ByAccount, each};
use crate::check::{Job, check_one, is_interrupted};
use crate::model::{
    Cause, Checked, Cloud, Error, Fix, Judgement, Report, Result, Standing, Survey,
};

pub fn check(job: &Job) -> Result<Report> {
    let ByAccount { results, skipped } = each(job, |own| {
        let mut report = check_one(own)?;
        if !job.lists_allowed {
            report.only_count_allowed();
        }
        Ok(report)
    })?;
    let mut whole = Report {
        survey: Some(Survey {
            skipped,
            is_partial: is_interrupted(),
        }),
        ..Report::default()
    };
    // `Report::suggest` would search all earlier fixes for each new one.
    let mut fixes = IndexMap::<_, Fix>::new();
    for (id, result) in results {
        let mut report = result.unwrap_or_else(|error| unchecked(job, &error));
        seat_in(&id, &mut report);
        for Fix {
            about,
            command,
            grant,
            seats,
        } in std::mem::take(&mut report.fixes)
        {
            let key = (
                about.clone(),
                command.clone(),
                grant.as_ref().map(ToString::to_string),
            );
            fixes
                .entry(key)
                .or_insert(Fix {
                    about,
                    command,
                    grant,
                    seats: Vec::new(),
                })
                .seats
                .extend(seats);
        }
        whole.absorb(report);
    }
    Ok(Report {
        fixes: fixes.into_values().collect(),
        ..whole
    })
}

/// Every identity of an account that could not be entered or read is unknown.
fn unchecked(job: &Job, error: &Error) -> Report {
    let cure = error
        .cure
        .as_ref()
        .map(|cure| format!("; {cure}"))
        .unwrap_or_default();
    let judgement = Judgement::unknown(Cause::Unreadable, format!("Not checked: {error}{cure}"));
    let mut report = Report::default();
    for target in [Cloud::Aws, Cloud::Azure]
        .into_iter()
        .flat_map(|cloud| job.targets(cloud))
    {
        let checked = Checked {
            standing: Standing::Unreadable,
            ..target.unbound(None)
        };
        report.findings.push(checked.finding(judgement.clone()));
        report.identities.push(checked);
    }
    report
}

/// What tells one account's identities from another's must not hang on what each could find out.
fn seat_in(account: &str, report: &mut Report) {
    let seats = report
        .identities
        .iter_mut()
        .map(|checked| &mut checked.seat);
    let seats = seats.chain(report.findings.iter_mut().map(|finding| &mut finding.seat));
    let seats = seats.chain(report.fixes.iter_mut().flat_map(|fix| &mut fix.seats));
    for seat in seats.filter(|seat| seat.account.as_deref() != Some(account)) {
        Arc::make_mut(seat).account = Some(account.to_owned());
    }
}
