//! Why an input was not checked.

use std::collections::BTreeSet;

use super::rbac::Awaited;

/// Something that makes cloud resources or names a cloud identity, and that could not be checked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unchecked {
    /// No workload maps this `GROUP/Kind`.
    Kind(String),
    /// An object or a cloud identity stands inside another document. This is the `GROUP/Kind` of either.
    Nested(String),
    /// A ServiceAccount with this name has a cloud identity that is no IAM role.
    ServiceAccount(String),
    /// A section of a config that the catalog does not cover.
    Section(String),
    /// A field whose values come from elsewhere: a placeholder, another file or a Secret.
    Hidden(String),
    /// A Kustomization includes this path, which is not among the files.
    Outside(String),
    /// A Kustomization changes objects that concern a cloud with this, which is missing or is not followed.
    Transformation(String),
    /// Flux or Argo CD changes what is in the folder with this path, which may be one of several.
    AmbiguousPath(String),
    /// A Kustomization was not rendered, because it includes itself or they all come to too much.
    Overlay,
    /// With its blocks, as `TYPE.NAME` and `module.NAME`, where they can be told.
    TerraformSource(Vec<String>),
    /// Neither the generated table nor the catalog has this type of a plan or template.
    ResourceType(String),
    /// A stack within a plan or template, whose own resources are not read.
    NestedStack,
    /// Terraform left changes out of the plan.
    IncompletePlan,
    /// A CloudFormation template that was found in a folder, in a check without a deployer.
    Stack,
    /// An ARM template that was found in a folder, in a check without a deployer.
    ArmTemplate,
    Bicep,
    /// The deployment with this address takes its template from a URL or a template spec.
    LinkedTemplate(String),
    /// Too much is open of this resource of a template.
    Unresolved(String, BTreeSet<Awaited>),
    /// The Terraform provider with this key signs in as somebody else.
    OtherCredentials(String),
    /// Jsonnet or CUE that makes cloud objects.
    Template,
    Unreadable {
        cause: String,
        cure: Option<String>,
    },
}
