//! Where live reads run, and what Ctrl-C does to them.

use std::sync::{LazyLock, Once};

use tokio::runtime::{Builder, Runtime};
use tokio::signal::ctrl_c;
use tokio::sync::SetOnce;

use crate::model::{Error, Result};

/// What a shell reports for a process that Ctrl-C ended.
const KILLED_BY_INTERRUPT: i32 = 130;

/// Each caller polls its own work, so the one worker only watches sockets and timers. It is never shut down: a name
/// lookup that outlived its deadline must not hold the process.
static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
});
static INTERRUPTED: SetOnce<()> = SetOnce::const_new();

fn runtime() -> Result<&'static Runtime> {
    RUNTIME.as_ref().map_err(|error| {
        Error::new(format!("cannot start: {error}")).cure("raise the limit on open files")
    })
}

pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    runtime()?.block_on(async {
        tokio::select! {
            biased;
            _ = INTERRUPTED.wait() => Err(interruption()),
            result = Box::pin(work) => result,
        }
    })
}

/// From now on the first Ctrl-C fails all work that is not done, so that the rest can be shown. A second one quits.
pub fn catch_interrupts() -> Result<()> {
    static STARTED: Once = Once::new();
    let runtime = runtime()?;
    STARTED.call_once(|| {
        runtime.spawn(async {
            while ctrl_c().await.is_ok() {
                if INTERRUPTED.set(()).is_err() {
                    std::process::exit(KILLED_BY_INTERRUPT);
                }
            }
        });
    });
    Ok(())
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.initialized()
}

pub fn interruption() -> Error {
    Error::new("the run was interrupted").cure("run it again")
}

/// False if Ctrl-C cut it short.
pub fn pause(length: std::time::Duration) -> bool {
    let sleep = async {
        tokio::time::sleep(length).await;
        Ok(())
    };
    block_on(sleep).is_ok()
}
