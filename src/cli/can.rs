//! `iamready can`.

use super::Exit;
use super::check::{ReportFlags, run_spec};
use super::flags::{self, AccessFlags, NeedFlags};
use crate::check::{Ask, CheckSpec};
use crate::model::Result;

#[derive(clap::Args)]
pub struct Args {
    /// An action, such as s3:PutObject, or an Azure operation. On AWS a wildcard stands for every action that it matches
    #[arg(value_name = "ACTION", required = true)]
    actions: Vec<String>,
    /// An ARN, ARN pattern or Azure scope [default: any resource that the action takes, or the subscription]
    #[arg(long = "resource", value_name = "RESOURCE")]
    resources: Vec<String>,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let ask = Some(Ask {
        actions: args.actions,
        resources: args.resources,
    });
    run_spec(
        CheckSpec {
            ask,
            ..flags::spec(NeedFlags::default(), args.access)?
        },
        &args.report,
    )
}
