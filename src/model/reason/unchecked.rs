//! Why an input was not checked.

/// Something that makes cloud resources or names a cloud identity, and that could not be checked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unchecked {
    /// No workload maps this `GROUP/Kind`.
    Kind(String),
    /// An object of this `GROUP/Kind` stands inside another document.
    Nested(String),
    /// A ServiceAccount with this name has a cloud identity, and belongs to no workload of the run.
    ServiceAccount(String),
    /// A section of a config that the catalog does not cover.
    Section(String),
    TerraformSource,
    /// A CloudFormation, ARM or Bicep template.
    Template,
    Unreadable {
        cause: String,
        cure: Option<String>,
    },
}
