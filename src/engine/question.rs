//! The question of `iamready can`, and the needs that it stands for.

use crate::aws::question::takes;
use crate::aws::table::{self, Action};
use crate::model::{Cloud, Error, Need, Pattern, Phase, Result, text};

const PURPOSE: &str = "Asked on the command line";

/// Whether someone may do each of these actions on each of these resources.
#[derive(Debug, Clone)]
pub struct CanQuestion {
    pub actions: Vec<String>,
    pub resources: Vec<String>,
}

impl CanQuestion {
    /// Azure's operations are paths; AWS's actions never hold a slash.
    pub(super) fn cloud(&self) -> Cloud {
        if self.actions.iter().any(|action| action.contains('/')) {
            Cloud::Azure
        } else {
            Cloud::Aws
        }
    }

    pub(super) fn needs(&self) -> Result<Vec<Need>> {
        match self.cloud() {
            Cloud::Aws => self.aws_needs(),
            Cloud::Azure => Ok(vec![need(self.actions.clone(), &self.resources)]),
        }
    }

    /// Each action is asked on the resources that it takes, and with none of those, on every type that it has.
    fn aws_needs(&self) -> Result<Vec<Need>> {
        let mut actions = Vec::new();
        for name in &self.actions {
            actions.extend(aws_actions(name)?);
        }
        for resource in &self.resources {
            if resource != "*" && !actions.iter().any(|action| can_name(action, resource)) {
                return Err(self.stray(resource, &actions));
            }
        }
        let of_action = |action: &Action| {
            need(
                vec![action.name.clone()],
                self.resources
                    .iter()
                    .filter(|resource| can_name(action, resource)),
            )
        };
        Ok(actions.into_iter().map(of_action).collect())
    }

    fn stray(&self, resource: &str, actions: &[&Action]) -> Error {
        let formats: Vec<_> = actions
            .iter()
            .flat_map(|action| &action.types)
            .flat_map(|kind| kind.formats.iter())
            .collect();
        let cure = if formats.is_empty() {
            "leave --resource out; none is taken".to_owned()
        } else {
            format!("write an ARN like {}", text::some_of(formats))
        };
        let actions = self.actions.join(" or ");
        Error::new(format!(
            "`{resource}` is not a resource that {actions} can act on"
        ))
        .cure(cure)
    }
}

/// A call may name a KMS key by an alias.
fn can_name(action: &Action, resource: &str) -> bool {
    let is_alias = resource.contains(":alias/") && !resource.contains(['*', '?']);
    takes(action, resource)
        || (is_alias
            && action.service() == "kms"
            && takes(action, &resource.replacen(":alias/", ":key/", 1)))
}

fn aws_actions(name: &str) -> Result<Vec<&'static Action>> {
    let found = if name.contains(':') || name == "*" {
        table::actions_matching(name)
    } else {
        Vec::new()
    };
    if !found.is_empty() {
        Ok(found)
    } else if name.contains(['*', '?']) {
        Err(Error::new(format!("no action matches `{name}`")).cure("write it like s3:Get*"))
    } else {
        Err(table::unknown_action(name))
    }
}

fn need<'a>(actions: Vec<String>, resources: impl IntoIterator<Item = &'a String>) -> Need {
    Need {
        reason: PURPOSE.into(),
        actions,
        resources: resources
            .into_iter()
            .map(|text| Pattern::from(text.as_str()))
            .collect(),
        phases: Phase::all(),
        verbatim: true,
        ..Need::default()
    }
}
