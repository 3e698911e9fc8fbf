//! The live path, through the real SDK, against the scripted endpoint.

mod opinions;
mod quirks;
mod real_account;
mod sign_in;
mod snapshot;
mod volume_key;

use crate::support::Run;
use crate::support::fake_aws::{Decision, Script};

fn check(script: Script, line: &str) -> Run {
    script.start().sandbox().report(line)
}

/// An SCP that the caller cannot read, and that denies running instances.
fn hidden_instance_deny(script: Script) -> Script {
    let organization = Box::new(|pair: &crate::support::fake_aws::Pair<'_>| {
        (pair.action == "ec2:RunInstances" && pair.resource.contains(":instance/"))
            .then_some(Decision::ExplicitDeny)
    });
    Script {
        organization,
        ..script
    }
}
