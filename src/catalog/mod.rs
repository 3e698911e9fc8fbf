//! Workload files + selections → needs.
//!
//! A file (`format`) is resolved at one version into a flat [`Workload`]; a [`Selection`] adds the user's features,
//! variables and manifests, and yields each identity's needs.

mod cloud_objects;
mod diff;
mod field_reader;
mod field_rules;
mod field_settings;
mod field_test;
mod field_value;
mod format;
mod guard;
mod lint;
mod mentions;
mod object;
mod release;
mod request_rule;
mod resolve;
mod resource_type;
mod runs_on;
mod selection;
mod service_accounts;
mod store;
mod template;
mod tool;
mod workload;

pub use cloud_objects::CloudObjects;
pub use diff::{ActionChange, Change, Diff, Explained, diff};
pub use field_reader::Unset;
pub use field_rules::{
    AKS_CLUSTER, CHART, FieldRules, INSTALL_CONFIG, TERRAFORM, TKG_CONFIG, Whole,
};
pub use field_settings::{AccountNames, FieldSettings};
pub use format::json_schema;
pub use guard::Guard;
pub use lint::{lint, lint_types};
pub use mentions::VariableUse;
pub use object::{Applied, Object};
pub use request_rule::RequestRule;
pub use resource_type::{ResourceType, Wanted};
pub use runs_on::{POD_IDENTITY, RunsOn, TRUST_VARIABLES};
pub use selection::{MainIdentity, NamedPrincipal, PodAccount, Selection, Variables};
pub use service_accounts::{
    AUDIENCE_ANNOTATION, CLIENT, CLIENT_ANNOTATION, ROLE_ANNOTATION, as_principal,
    identity_annotation,
};
pub use store::Catalog;
pub use template::Template;
pub use tool::{DEPLOYER, LIFECYCLE, REGISTER_PROVIDERS, Tool};
pub use workload::{
    ALL_FIELDS, AWS_VARIABLES, DefaultPrincipal, Feature, Identity, KindRules, OwnershipRule, Rule,
    ValueTemplate, Variable, Workload,
};
