//! Workload files + selections → needs.
//!
//! A file (`format`) is resolved at one version into a flat [`Workload`]; a [`Selection`] adds the user's features,
//! variables and manifests, and yields each identity's needs.

mod cloud_objects;
mod diff;
mod field_rules;
mod field_test;
mod format;
mod guard;
mod lint;
mod mentions;
mod placeholder;
mod release;
mod resolve;
mod runs_on;
mod selection;
mod store;
mod template;
mod workload;

pub use cloud_objects::CloudObjects;
pub use diff::{ActionChange, Change, Diff, Explained, diff};
pub use field_rules::{AKS_CLUSTER, FieldRules, FieldSettings, INSTALL_CONFIG, TKG_CONFIG};
pub use format::json_schema;
pub use guard::Guard;
pub use lint::lint;
pub use mentions::VariableUse;
pub use placeholder::has_placeholder;
pub use runs_on::{POD_IDENTITY, RunsOn, TRUST_VARIABLES};
pub use selection::{NamedPrincipal, Object, Selection, Variables};
pub use store::Catalog;
pub use template::Template;
pub use workload::{
    ALL_FIELDS, AWS_VARIABLES, DefaultPrincipal, Feature, Identity, KindRules, Rule, ValueTemplate,
    Variable, Workload,
};
