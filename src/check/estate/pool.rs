//! Working on many accounts at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::check::Job;
use crate::check::runtime::{catch_interrupts, interruption, is_interrupted};
use crate::model::Result;

/// Each has connections of its own, and a process may hold only so many.
const LIVE_AT_ONCE: usize = 16;
/// As much as the main thread has, so that input is no deeper for one than for the other.
const STACK_BYTES: usize = 8 << 20;

/// The result for each item, in their order. After Ctrl-C, those that were not reached fail.
pub fn each<In: Sync, Out: Send>(
    job: &Job,
    items: &[In],
    work: impl Fn(&In) -> Result<Out> + Sync,
) -> Result<Vec<Result<Out>>> {
    catch_interrupts()?;
    job.progress.inc_length(items.len() as u64);
    job.progress.set_message("accounts");
    let next = AtomicUsize::new(0);
    let worker = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let done = taken
            .map_while(|index| Some((index, items.get(index)?)))
            .map(|(index, item)| {
                let result = if is_interrupted() {
                    Err(interruption())
                } else {
                    work(item)
                };
                job.progress.inc(1);
                (index, result)
            });
        done.collect::<Vec<_>>()
    };
    let at_once = if job.is_live() {
        LIVE_AT_ONCE
    } else {
        thread::available_parallelism().map_or(1, usize::from)
    };
    let mut results = thread::scope(|scope| {
        // Where no thread can be started, this one does it all.
        let start = |_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .ok()
        };
        let others: Vec<_> = (1..at_once.min(items.len())).filter_map(start).collect();
        let mut results = worker();
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
