//! The one limiter that all calls to an account share: how many at once, how fast, how often again, and until when.
//!
//! It starts open. A throttled call sets a rate, which each later one cuts and each answer raises. The simulator has a
//! lane of its own, so that its low limit does not slow the reads that run beside it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::failure::Failure;
use super::log;

/// In calls a second.
const FIRST_RATE: f64 = 5.0;
const LOWEST_RATE: f64 = 0.5;
const HIGHEST_RATE: f64 = 1000.0;
const CUT: f64 = 0.8;
const RAISE: f64 = 1.04;
/// After this many cuts with no answer between them, about ten seconds, the lane is throttled out.
const MOST_CUTS: u32 = 14;
const TRIES_AFTER_A_FAULT: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(5);

/// Calls that are paced together, apart from the others.
#[derive(Clone, Copy)]
pub enum Lane {
    Reads,
    Simulator,
    /// A network may reach IAM and not EC2, so a call here may take only part of the time that is left.
    Ec2,
}

/// Paces the calls to one account.
pub struct Limiter {
    lanes: [Pace; 3],
    pub deadline: Instant,
}

struct Pace {
    in_flight: Semaphore,
    /// When the last call left. Callers queue on it, so each sees the rate as it is when its turn comes.
    turnstile: tokio::sync::Mutex<Instant>,
    state: Mutex<PaceState>,
}

#[derive(Default)]
struct PaceState {
    /// `None` while open.
    rate: Option<f64>,
    last_cut: Option<Instant>,
    cuts_in_a_row: u32,
}

impl Limiter {
    pub fn new(concurrency: usize, deadline: Instant) -> Self {
        let pace = || Pace {
            in_flight: Semaphore::new(concurrency),
            turnstile: Instant::now().into(),
            state: Mutex::default(),
        };
        Self {
            lanes: [pace(), pace(), pace()],
            deadline,
        }
    }

    /// Makes a call, and again after throttling or a fault.
    pub async fn run<T>(
        &self,
        lane: Lane,
        call: impl AsyncFn() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let pace = &self.lanes[lane as usize];
        let now = Instant::now();
        let deadline = match lane {
            Lane::Reads | Lane::Simulator => self.deadline,
            Lane::Ec2 => now + self.deadline.saturating_duration_since(now) / 4,
        };
        timeout_at(deadline, pace.persist(call))
            .await
            .unwrap_or_else(|_| {
                tracing::debug!("aws: a call ran out of time");
                let slowed = pace.state().rate.is_some();
                Err(if slowed {
                    Failure::Throttled
                } else {
                    Failure::Transient("no answer came before --timeout")
                })
            })
    }
}

impl Pace {
    async fn persist<T>(&self, call: impl AsyncFn() -> Result<T, Failure>) -> Result<T, Failure> {
        let (mut attempts, mut faults, mut backoff) = (0, 0, FIRST_BACKOFF);
        loop {
            let permit = self.in_flight.acquire().await;
            let left_at = self.turn().await?;
            attempts += 1;
            let result = log::attempt(attempts, call()).await;
            match &result {
                Err(Failure::Throttled) => self.state().cut(left_at),
                Err(Failure::Transient(_)) if faults < TRIES_AFTER_A_FAULT => faults += 1,
                _ => {
                    self.state().raise();
                    return result;
                }
            }
            drop(permit);
            sleep(backoff.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
            backoff = LONGEST_BACKOFF.min(backoff * 2);
        }
    }

    async fn turn(&self) -> Result<Instant, Failure> {
        let mut last = self.turnstile.lock().await;
        let gap = self.state().gap()?;
        if let Some(gap) = gap {
            sleep_until(*last + gap).await;
        }
        *last = Instant::now();
        Ok(*last)
    }

    fn state(&self) -> MutexGuard<'_, PaceState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PaceState {
    fn gap(&self) -> Result<Option<Duration>, Failure> {
        if self.cuts_in_a_row >= MOST_CUTS {
            Err(Failure::Throttled)
        } else {
            Ok(self.rate.map(|rate| Duration::from_secs_f64(rate.recip())))
        }
    }

    /// A call that left before the last cut says nothing about the rate since.
    fn cut(&mut self, left_at: Instant) {
        if self.last_cut.is_none_or(|cut| left_at > cut) {
            self.rate = Some(
                self.rate
                    .map_or(FIRST_RATE, |rate| LOWEST_RATE.max(rate * CUT)),
            );
            self.last_cut = Some(Instant::now());
            self.cuts_in_a_row += 1;
        }
    }

    fn raise(&mut self) {
        self.rate = self.rate.map(|rate| HIGHEST_RATE.min(rate * RAISE));
        self.cuts_in_a_row = 0;
    }
}
