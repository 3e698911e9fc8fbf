//! The question of `iamready can`, as a workload with one need.

use crate::aws::question::takes;
use crate::aws::table::{self, Action};
use crate::catalog::{Identity, Rule, Selection, Template, Workload};
use crate::model::{Cloud, Error, Origin, Result, text};

const REASON: &str = "Asked on the command line";

#[derive(Debug, Clone)]
pub struct Ask {
    pub actions: Vec<String>,
    pub resources: Vec<String>,
}

impl Ask {
    pub(super) fn selection(&self) -> Result<Selection> {
        // Azure's operations are paths; AWS's actions never hold a slash.
        let (cloud, rules) = if self.actions.iter().any(|action| action.contains('/')) {
            let scopes = self
                .resources
                .iter()
                .map(|scope| Template::literal(scope))
                .collect();
            (
                Cloud::Azure,
                vec![Rule::verbatim(
                    REASON.to_owned(),
                    self.actions.clone(),
                    scopes,
                )],
            )
        } else {
            (Cloud::Aws, self.aws_rules()?)
        };
        let identity = Identity {
            name: "caller".to_owned(),
            about: "Whoever is asked about".to_owned(),
            principal: Some(Template::literal("self")),
            rules,
            ..Identity::default()
        };
        Ok(Selection::new(Workload::new(
            "can",
            cloud,
            vec![identity],
            Origin::file("the command line"),
        )))
    }

    /// Each action is asked on the resources that it takes, and with none of those, on every type that it has.
    fn aws_rules(&self) -> Result<Vec<Rule>> {
        let mut actions: Vec<&Action> = Vec::new();
        for name in &self.actions {
            let found = if name.contains(':') || name == "*" {
                table::actions_matching(name)
            } else {
                Vec::new()
            };
            if found.is_empty() {
                return Err(if name.contains(['*', '?']) {
                    Error::new(format!("no action matches `{name}`")).cure("write it like s3:Get*")
                } else {
                    table::unknown_action(name)
                });
            }
            actions.extend(found);
        }
        let resources = || self.resources.iter().filter(|resource| *resource != "*");
        if let Some(stray) =
            resources().find(|resource| !actions.iter().any(|action| takes(action, resource)))
        {
            let formats: Vec<_> = actions
                .iter()
                .flat_map(|action| &action.types)
                .flat_map(|kind| &kind.formats)
                .collect();
            let cure = if formats.is_empty() {
                "leave --resource out; none is taken".to_owned()
            } else {
                format!("write an ARN like {}", text::some_of(formats))
            };
            return Err(Error::new(format!(
                "`{stray}` is not a resource that {} can act on",
                text::join(&self.actions, " or ")
            ))
            .cure(cure));
        }
        let rule = |action: &Action| {
            let taken = self
                .resources
                .iter()
                .filter(|resource| takes(action, resource));
            Rule::verbatim(
                REASON.to_owned(),
                vec![action.name.clone()],
                taken.map(|resource| Template::literal(resource)).collect(),
            )
        };
        Ok(actions.into_iter().map(rule).collect())
    }
}
