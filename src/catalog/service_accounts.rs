//! The workload of the service accounts that belong to no other.

use super::{Identity, RunsOn, Workload};
use crate::model::{Cloud, Origin};

/// The annotation that gives a ServiceAccount its role.
pub const ROLE_ANNOTATION: &str = "eks.amazonaws.com/role-arn";
pub const AUDIENCE_ANNOTATION: &str = "eks.amazonaws.com/audience";

const NAME: &str = "service-account";

impl Workload {
    /// It has no needs, since nothing says what such a pod does.
    pub fn of_service_accounts() -> Self {
        let pod = Identity {
            name: "pod".to_owned(),
            about: "A service account's role, which has to exist and to trust it".to_owned(),
            runs_on: Some(RunsOn::EksPod),
            ..Identity::default()
        };
        Self {
            built_in: true,
            unseen: vec!["what the pods of other service accounts do with their roles".to_owned()],
            ..Self::new(NAME, Cloud::Aws, vec![pod], Origin::file(NAME))
        }
    }
}
