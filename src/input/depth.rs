//! How deep a document may be nested.

use crate::model::Error;

/// Deeper than any real policy, template or manifest, and shallow enough to recurse over.
pub const MAX_DEPTH: usize = 100;

pub fn too_deep() -> Error {
    Error::new(format!("values are nested more than {MAX_DEPTH} deep")).cure("flatten the document")
}
