//! A later round of `--wait`: asking again only about what still fails, and putting the answers in its place.

use std::collections::HashMap;
use std::mem::take;

use super::accounts::{self, Allowed};
use super::check::Check;
use crate::engine::Focus;
use crate::model::{Assumption, CheckedIdentity, Finding, Report, Result, SubjectId, Verdict};

/// Brings a check's report up to date. It is left as it was if the round cannot run.
pub fn check_again(check: &Check, report: &mut Report) -> Result<()> {
    if report.worst() != Verdict::Allowed {
        let focus = Focus::on_failures(report);
        merge(
            report,
            accounts::report(check, Some(&focus), Allowed::Listed)?,
            &focus,
        );
    }
    Ok(())
}

fn merge(report: &mut Report, mut later: Report, focus: &Focus) {
    let mut earlier: HashMap<SubjectId, &mut CheckedIdentity> = report
        .identities
        .iter_mut()
        .map(|checked| (checked.id.clone(), checked))
        .collect();
    for mut again in take(&mut later.identities) {
        match earlier.remove(&again.id) {
            Some(checked) => {
                // What failed stays failed unless it was asked again.
                let was_asked = focus.replaces(&again.id);
                let mut findings = take(&mut checked.findings);
                findings.retain(|finding| !was_asked(finding));
                findings.append(&mut again.findings);
                findings.sort_by_cached_key(Finding::topic);
                *checked = CheckedIdentity { findings, ..again };
            }
            // A cluster that has come up names more identities.
            None if !again.findings.is_empty() => later.identities.push(again),
            None => {}
        }
    }
    report.advice.clear();
    report.absorb(later);
    report.assumptions.insert(Assumption::AllowedStaysAllowed);
}
