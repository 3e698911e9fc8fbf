//! The errors for an Azure object that is not whole.

use crate::input::Fields;
use crate::model::{Error, Result};

/// An object as `az`, PowerShell or REST print it.
pub trait ArmRow<'a> {
    /// The text at a path that every such object has.
    fn required(self, path: &str) -> Result<&'a str>;

    fn error(self, cause: impl Into<String>) -> Error;
}

impl<'a> ArmRow<'a> for Fields<'a> {
    fn required(self, path: &str) -> Result<&'a str> {
        self.text(path)
            .ok_or_else(|| self.error(format!("this entry has no `{path}`")))
    }

    fn error(self, cause: impl Into<String>) -> Error {
        Error::new(cause)
            .cure("save the whole JSON output again, without --query")
            .at(&self.origin())
    }
}
