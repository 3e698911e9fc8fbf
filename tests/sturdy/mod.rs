//! Hard to break: files as people save them, limits, faults, and hostile surroundings.

mod debug_log;
mod faults;
mod fuzzed;
mod limits;
mod network;
mod output;
mod saved;
