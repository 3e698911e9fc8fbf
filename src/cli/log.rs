//! The debug log on stderr, which `IAMREADY_LOG=debug` switches on.

use std::{env, io};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::model::{Error, Result};

const VARIABLE: &str = "IAMREADY_LOG";

pub fn start() -> Result<()> {
    let level = env::var_os(VARIABLE).unwrap_or_default();
    if level.is_empty() {
        return Ok(());
    }
    if !level.eq_ignore_ascii_case("debug") {
        return Err(Error::new(format!("{VARIABLE} is `{}`", level.display()))
            .cure("set it to `debug`, or unset it"));
    }
    // The SDKs' own logs hold headers, bodies and key ids.
    let only_ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::DEBUG);
    let lines = fmt::layer()
        .with_writer(io::stderr)
        .with_timer(fmt::time::uptime())
        .with_target(false)
        .log_internal_errors(false);
    tracing_subscriber::registry()
        .with(lines)
        .with(only_ours)
        .try_init()
        .map_err(|error| Error::new(format!("cannot start the debug log: {error}")))
}
