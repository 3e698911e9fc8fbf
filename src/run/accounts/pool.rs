//! Working on many accounts at once.

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::engine::{catch_interrupts, interruption, is_interrupted};
use crate::model::{Error, Result};
use crate::run::check::Check;

/// Each has connections of its own, and a process may hold only so many.
const LIVE_AT_ONCE: usize = 16;
/// As much as the main thread has, so that input is no deeper for one than for the other.
const STACK_BYTES: usize = 8 << 20;

/// The result for each item, in their order. After Ctrl-C, those that were not reached fail.
pub fn map<In: Sync, Out: Send>(
    check: &Check,
    items: &[In],
    work: impl Fn(&In) -> Result<Out> + Sync,
) -> Result<Vec<Result<Out>>> {
    catch_interrupts()?;
    let progress = &check.progress;
    progress.inc_length(items.len() as u64);
    progress.set_message("accounts");
    let mut pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    if check.is_live() {
        pool = pool.num_threads(items.len().clamp(1, LIVE_AT_ONCE));
    }
    let pool = pool.build().map_err(|error| {
        Error::new(format!("cannot start: {error}")).cure("raise the limit on threads")
    })?;
    let work_on = |item| {
        let result = if is_interrupted() {
            Err(interruption())
        } else {
            work(item)
        };
        progress.inc(1);
        result
    };
    // Each thread takes the next item, so that an interrupted run has done the first ones.
    let mut results: Vec<_> = pool.install(|| {
        items
            .iter()
            .enumerate()
            .par_bridge()
            .map(|(index, item)| (index, work_on(item)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
