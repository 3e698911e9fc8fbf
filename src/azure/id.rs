//! The ids of principals, roles and subscriptions.

use std::fmt;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::model::{Error, Result};

/// A GUID, in lower case with dashes however Azure spelled it. Any other text, such as a reference to a principal that
/// does not exist yet, is kept as it is and equals only itself.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Id(String);

impl Id {
    pub fn new(text: &str) -> Self {
        Self::guid(text).unwrap_or_else(|| Self(text.to_owned()))
    }

    /// `None` unless the text is a GUID.
    pub fn guid(text: &str) -> Option<Self> {
        let guid = Uuid::try_parse(text.trim()).ok()?;
        Some(Self(guid.to_string()))
    }

    /// The id that ends a path. What stands before a role's GUID depends on where it was listed.
    pub fn ending(path: &str) -> Self {
        Self::new(
            path.trim_end_matches('/')
                .rsplit('/')
                .next()
                .unwrap_or(path),
        )
    }

    /// A principal's object id, as a user gives it.
    pub fn object(text: &str) -> Result<Self> {
        Self::guid(text).ok_or_else(|| {
            Error::new(format!("`{text}` is not an Azure object id"))
                .cure("give the GUID that `az ad sp show --id CLIENT_ID --query id` or `az ad user show` prints")
        })
    }

    /// A subscription's id, as a user gives it.
    pub fn subscription(text: &str) -> Result<Self> {
        Self::guid(text).ok_or_else(|| {
            Error::new(format!("`{text}` is not a subscription id"))
                .cure("give the GUID that `az account show --query id` prints")
        })
    }

    pub fn is_guid(&self) -> bool {
        Self::guid(&self.0).is_some()
    }

    /// In a deny assignment, the zero GUID stands for all principals.
    pub fn is_zero(&self) -> bool {
        self.0 == "00000000-0000-0000-0000-000000000000"
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_guid_is_one_id() {
        let id = Id::new("ba9e4b44-656d-45ae-b07f-2b14277d6556");
        assert_eq!(Id::new("BA9E4B44656D45AEB07F2B14277D6556"), id);
        assert_eq!(
            Id::ending("/subscriptions/s/roleDefinitions/BA9E4B44-656d-45ae-b07f-2b14277d6556"),
            id
        );
        assert_eq!(Id::new("{ba9e4b44-656d-45ae-b07f-2b14277d6556}"), id);
        assert!(Id::new(&"0".repeat(32)).is_zero());
        for text in [
            "",
            "ba9e4b44-656d45ae-b07f-2b14277d-6556",
            "za9e4b44656d45aeb07f2b14277d6556",
        ] {
            assert!(Id::object(text).is_err(), "{text}");
        }
    }
}
