//! What AWS publishes about itself, built into the binary and read lazily. `data/README.md` credits it.

mod actions;
mod archive;
mod calls;
mod keys;

pub use actions::{Action, ResourceType, action, actions_matching, unknown_action};
pub use calls::{CLOUDFORMATION, Call, CallTable, Operation, TERRAFORM};
pub use keys::{KeyType, is_single_valued, key_type};

use self::archive::Archive;
use super::arn::Arn;

static MANAGED_POLICIES: Archive =
    Archive::new(include_bytes!("../../../data/aws-managed-policies.zip"));

/// The JSON of an AWS managed policy, as of this release.
pub fn managed_policy(arn: &str) -> Option<String> {
    let arn = Arn::parse(arn).filter(|arn| arn.account == "aws")?;
    let json = MANAGED_POLICIES.member(arn.resource.rsplit('/').next()?)?;
    Some(json.replace("\"arn:aws:", &format!("\"arn:{}:", arn.partition)))
}
