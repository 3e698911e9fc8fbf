//! Bytes → documents, each with its origin. Every file that iamready reads comes through here.

mod certificates;
mod de;
mod depth;
mod edit;
mod fields;
mod gathering;
mod json;
mod kind;
mod lenient;
mod node;
mod parallel;
mod partial_json;
mod partial_text;
pub mod placeholder;
mod saved;
mod schema;
mod source;
mod unique;
mod walk;
mod yaml;
mod yaml_events;

pub use certificates::ca_bundle;
pub use de::Spanned;
pub use fields::{Fields, KeyMatch};
pub use json::count_values;
pub use kind::Kind;
pub use node::{Document, Node, Value};
pub use parallel::map_files;
pub use partial_json::{PartialJson, PartialObject};
pub use partial_text::{Hole, PartialText};
pub use saved::as_utf8;
pub use schema::json_schema;
pub use source::Source;
pub use walk::{Exclusion, FolderEntry, entries_below, files_below, files_ending, link_leaving};
pub use yaml::unrendered_template;
