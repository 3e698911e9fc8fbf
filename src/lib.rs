//! The library behind the `iamready` binary. It is not an API: the interface is the command line and its formats.
//!
//! Each module imports only those listed below it.
#![doc(hidden)]

pub mod cli;

pub mod report;

pub mod run;

pub mod engine;

pub mod diagnose;

pub mod discover;

pub mod catalog;

pub mod aws;
pub mod azure;

pub mod terraform;

pub mod input;

pub mod model;
