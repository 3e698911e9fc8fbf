//! What one resource type of a plan or template needs: the generated table's calls, with the catalog's `types` over them.

mod arns;
mod calls;
mod operations;
mod wanted;

use std::collections::BTreeSet;

use self::calls::Calls;
pub use self::wanted::Wanted;
use super::resolve::{self, Overlay};
use super::{Catalog, KindRules, RequestRule, Rule, Template, Tool};
use crate::aws::table::{self, Call, Operation};
use crate::azure::rbac::{self, Plane};
use crate::azure::template::ids::DEPLOYMENT;
use crate::model::{Phase, Result};

/// The key under `types` of what holds for every ARM type.
const ANY_ARM_TYPE: &str = "*/*";

/// The rules for a type, and what they read of a resource.
pub struct ResourceType {
    pub rules: KindRules,
    pub wanted: Wanted,
    /// The attribute that holds its name.
    pub name_from: String,
    /// On Azure, how its id is made, and what that reads.
    pub id: Option<(Template, Wanted)>,
    /// On Azure, the type of the resource that it is, if it is one of its own.
    pub arm_type: Option<String>,
}

impl ResourceType {
    /// For one Azure operation on `self.id`, such as a template's `listKeys`. `None` if it is not well formed.
    pub fn of_call(operation: &str) -> Result<Option<Self>> {
        if rbac::Operation::parse(operation, Plane::Control).is_err() {
            return Ok(None);
        }
        let reason = format!("Call {operation}");
        let rule = operations::rule(reason, operation.to_owned(), None, Phase::all())?;
        Ok(Some(Self {
            rules: KindRules {
                fields_unseen: false,
                requests: Vec::new(),
                rules: vec![Rule {
                    inferred: true,
                    ..rule
                }],
            },
            wanted: Wanted::default(),
            name_from: String::new(),
            id: None,
            arm_type: None,
        }))
    }
}

impl Catalog {
    /// `None` if neither the table nor the catalog has it. A data source is `data.TYPE`.
    pub fn resource_type(&self, kind: &str) -> Result<Option<ResourceType>> {
        let tool = Tool::of_type(kind);
        let calls = tool.table().and_then(|table| table.calls(kind));
        let files = self.files_with_type(kind)?;
        if calls.is_none() && files.is_empty() && !operations::is_arm_type(kind) {
            return Ok(None);
        }
        let mut overlay = Overlay::default();
        for loaded in files {
            overlay.add(resolve::overlay(&|set| self.set(set), &loaded, kind)?);
        }
        // A deployment's body is its template's, and links to nothing itself.
        if operations::is_arm_type(kind) && !kind.eq_ignore_ascii_case(DEPLOYMENT) {
            for loaded in self.files_with_type(ANY_ARM_TYPE)? {
                let mut general = resolve::overlay(&|set| self.set(set), &loaded, ANY_ARM_TYPE)?;
                let is_named =
                    |action: &String| overlay.rules.iter().any(|it| it.actions.contains(action));
                general
                    .rules
                    .retain(|rule| !rule.actions.iter().any(is_named));
                overlay.add(general);
            }
        }
        let calls = calls.unwrap_or_default();
        // The handlers' table does not say which calls carry tags, and AWS's says which can.
        let can_carry = |call: &Call| {
            tool == Tool::CloudFormation
                && call.phase == Operation::Create
                && table::action(&call.action).is_some_and(|it| it.takes_tags())
        };
        let of_table = calls.iter().filter(|call| call.tags || can_carry(call));
        let mut tagged: BTreeSet<String> = of_table.map(|call| call.action.clone()).collect();
        let of_overlay = overlay.rules.iter().filter(|rule| rule.is_tagged);
        tagged.extend(of_overlay.flat_map(|rule| rule.actions.clone()));

        let is_on_azure = tool.table().is_none();
        let mut rules = if is_on_azure {
            operations::rules(kind, &overlay)?
        } else {
            Calls::new(tool, kind, &overlay).rules(&calls)?
        };
        rules.append(&mut overlay.rules);
        let id = overlay.resources.first().filter(|_| is_on_azure);
        for rule in rules
            .iter_mut()
            .filter(|it| is_on_azure && it.resources.is_empty())
        {
            rule.resources.push(
                id.cloned()
                    .map_or_else(|| Template::parse(operations::OWN_ID), Ok)?,
            );
        }
        // Whatever else happens to a resource, it is read.
        for rule in rules
            .iter_mut()
            .filter(|it| it.phases.contains(&Phase::Run))
        {
            rule.phases = Phase::all();
        }
        let rules = KindRules {
            fields_unseen: false,
            requests: RequestRule::with_tags(overlay.requests, tagged, "self.tags"),
            rules,
        };
        let name_from = overlay.name_from.unwrap_or(tool.attribute("Name"));
        let mut wanted = Wanted::of(&rules);
        wanted.values.extend([
            format!("{name_from}_prefix"),
            name_from.clone(),
            tool.attribute("Path"),
        ]);
        Ok(Some(ResourceType {
            rules,
            wanted,
            name_from,
            id: id.map(|id| (id.clone(), Wanted::of_template(id))),
            arm_type: (overlay.arm_type).or(operations::is_arm_type(kind).then(|| kind.to_owned())),
        }))
    }
}
