//! Bytes → documents, each with its origin. Every file that iamready reads comes through here.

mod certificates;
mod de;
pub mod hole;
mod json;
mod kind;
mod node;
mod saved;
mod schema;
mod source;
mod unique;
mod yaml;

pub use certificates::ca_bundle;
pub use de::Spanned;
pub use kind::Kind;
pub use node::{Document, Node, Value};
pub use saved::as_utf8;
pub use schema::json_schema;
pub use source::{Source, files_below};
pub use yaml::unrendered_template;

/// Deeper than any real policy, template or manifest, and shallow enough to recurse over.
const MAX_DEPTH: usize = 100;
