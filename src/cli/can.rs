//! `iamready can`.

use super::check::{ReportFlags, run_spec};
use super::exit::Exit;
use super::flags::{self, AccessFlags, NeedFlags};
use crate::engine::CanQuestion;
use crate::model::Result;
use crate::run::CheckSpec;

#[derive(clap::Args)]
pub struct Args {
    /// An action, such as s3:PutObject, or an Azure operation. On AWS a wildcard stands for every action that it matches
    #[arg(value_name = "ACTION", required = true)]
    actions: Vec<String>,
    /// An ARN, ARN pattern or Azure scope [default: any resource that the action takes, or the subscription]
    #[arg(long = "resource", value_name = "RESOURCE")]
    resources: Vec<String>,
    /// Set a template's parameter, the account or partition, or what describes a pod for the trust check
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let question = Some(CanQuestion {
        actions: args.actions,
        resources: args.resources,
    });
    run_spec(
        CheckSpec {
            question,
            ..flags::spec(NeedFlags::of_variables(args.variables), args.access)?
        },
        &args.report,
    )
}
