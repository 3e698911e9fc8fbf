//! The sentences for what reading a deployment's files assumed, or could not see.

use std::fmt;

use crate::model::{CloudClue, ConfigAssumption, ConfigUnseen, text};

impl fmt::Display for ConfigAssumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stated(sentence) => f.write_str(sentence),

            Self::TakenFrom { keys, file } => write!(
                f,
                "The installer takes {} from {}, and so did this check",
                text::join(keys, ", "),
                file.as_deref().unwrap_or("the environment")
            ),
            Self::PlaceholderDefaults => {
                f.write_str("Placeholders such as ${NAME:=default} keep their defaults")
            }
            Self::FeatureBothWays(feature) => write!(
                f,
                "A placeholder decides the feature {feature}, so it was checked both on and off"
            ),
            Self::WithoutItsCluster(origin) => write!(
                f,
                "The cluster of {origin} is not among the files, so it was checked alone, with the defaults for a cluster"
            ),
            Self::PlaceholderRegion => f.write_str(
                "Objects whose region annotation is a placeholder are in this run's region",
            ),
            Self::AdoptedAsWritten => f.write_str(
                "Adopted objects have no settings in AWS beyond those in their manifests",
            ),
            Self::ControllerAssumesRole(origin) => write!(
                f,
                "The principal checked is the role that the controller assumes because of {origin}"
            ),
            Self::UnreadResources(names) => write!(f, "What Kustomizations list and was not read needs nothing of a cloud: {}", text::some_of(names)),
            Self::OwnController => f.write_str("A manifest that is built with a controller, or lies in a cluster's folder, goes to no other cluster"),
            Self::ProviderVersion(version) => {
                write!(f, "Terraform makes the calls of AWS provider {version}")
            }
            Self::HandlersVersion(version) => write!(
                f,
                "CloudFormation's handlers need what cfn-lint {version} lists for them"
            ),
            Self::OtherCloudLeftOut {
                checked,
                going_by,
                left_out,
                requests,
            } => {
                let clue = match going_by {
                    CloudClue::AccessGiven => "the access given",
                    CloudClue::OtherWorkloads => "the other workloads",
                };
                write!(
                    f,
                    "The cloud is {}, going by {clue}; left out {} for {left_out}",
                    text::join(checked, " and "),
                    text::count(*requests, "CredentialsRequest")
                )
            }
        }
    }
}

impl fmt::Display for ConfigUnseen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stated(sentence) => f.write_str(sentence),
            Self::ManifestFields => {
                f.write_str("needs implied by manifests' fields (pass them with -f)")
            }
            Self::UnmappedFields(kind) => write!(f, "needs implied by other fields of {kind}"),
            Self::WildcardOperations(pattern) => {
                write!(f, "further operations that {pattern} covers")
            }
        }
    }
}
