//! The snapshot file: live access, saved for `--against`.

use serde::{Deserialize, Serialize};

use crate::aws::import::StoredAccount;
use crate::azure::access::ArmAnswers;
use crate::input::Source;
use crate::model::{Error, Result};

const SCHEMA: &str = "iamready.snapshot/v1";

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    schema: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aws: Option<StoredAccount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azure: Option<ArmAnswers>,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self {
            schema: SCHEMA.to_owned(),
            aws: None,
            azure: None,
        }
    }
}

impl Snapshot {
    /// One file has one caller, because `self` has to mean somebody when it is replayed.
    pub(super) fn add_aws(&mut self, later: StoredAccount) -> Result<()> {
        match &mut self.aws {
            None => self.aws = Some(later),
            Some(earlier) if earlier.caller == later.caller => earlier.absorb(later),
            Some(earlier) => {
                let error = Error::new(format!(
                    "one check signs in as {}, and another as {}",
                    earlier.caller, later.caller
                ));
                return Err(error.cure("take a snapshot of each, with --only"));
            }
        }
        Ok(())
    }

    pub(super) fn read(source: &Source) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct Header {
            schema: String,
        }
        if let Some(Header { schema }) = source
            .json_values::<Header>()?
            .into_iter()
            .find(|header| header.schema != SCHEMA)
        {
            return Err(Error::new(format!(
                "this release reads {SCHEMA}, and the file is {schema}"
            ))
            .cure("upgrade iamready")
            .at(&source.origin));
        }
        source.require_unique_keys()?;
        source.json_values()
    }
}
