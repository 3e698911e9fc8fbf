//! How the process ends.

/// The exit codes are part of the interface.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Ready = 0,
    Denied = 1,
    CouldNotRun = 2,
    Unknown = 3,
}
