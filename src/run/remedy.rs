//! One grant for a run, which may have several checks.

use super::check::Check;
use crate::engine::{Extent, GrantFormat, GrantNote, Remedy};
use crate::model::Result;

/// One document covers one check: the first that the format is for, and that has something to grant.
pub fn remedy(checks: &[Check], extent: Extent, format: GrantFormat) -> Result<Remedy> {
    let label = |check: &Check| check.spec.label().unwrap_or_default();
    let suits = |check: &Check| format.cloud().is_none_or(|cloud| check.involves(cloud));
    let suits_none = !checks.iter().any(suits);
    let (mut all, mut others) = (Remedy::default(), Vec::new());
    for check in checks {
        if all.grant.is_some() || !(suits_none || suits(check)) {
            others.push(label(check));
            continue;
        }
        let Remedy { grant, notes } = check
            .inspection(None)
            .remedy(extent, format)
            .map_err(|error| check.spec.locate(error))?;
        all.grant = grant;
        for note in notes {
            all.notes.push(if checks.len() > 1 {
                GrantNote::OfCheck(label(check), Box::new(note))
            } else {
                note
            });
        }
    }
    if !others.is_empty() {
        all.notes.push(GrantNote::ChecksNotCovered(others));
    }
    Ok(all)
}
