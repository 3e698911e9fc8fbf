//! The policies that roles have, or had, through resources of their own.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::aws::import::listed::listed;
use crate::terraform::{Former, Plan};

/// A role's own lists are read back from AWS, so they repeat these, and still hold those that the plan takes away.
#[derive(Default)]
pub struct SeparatePolicies<'a> {
    /// A role's name, and a policy's ARN.
    attached: HashSet<(&'a Value, &'a Value)>,
    /// A role's name, and a policy's name.
    inline: HashSet<(&'a Value, &'a Value)>,
    /// By its type and its identity's name, what an `*_exclusive` resource lists, if all of that is known.
    exclusive: HashMap<(&'a str, &'a Value), Option<&'a [Value]>>,
}

impl<'a> SeparatePolicies<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut separate = Self::default();
        for resource in &plan.resources {
            separate.add(&resource.kind, resource.value("role"), |key| {
                resource.value(key)
            });
            if resource.kind.starts_with("aws_iam_") && resource.kind.ends_with("_exclusive") {
                let key = if resource.kind.contains("attachments") {
                    "policy_arns"
                } else {
                    "policy_names"
                };
                let list = listed(resource.value(key));
                let known = (!resource.is_unknown(key) && list.iter().all(Value::is_string))
                    .then_some(list);
                for holder in ["role_name", "user_name", "group_name"]
                    .map(|key| resource.value(key))
                    .into_iter()
                    .filter(|name| name.is_string())
                {
                    separate.exclusive.insert((&resource.kind, holder), known);
                }
            }
        }
        for Former { resource, .. } in &plan.former {
            let (kind, before) = (&resource.kind, resource.values());
            for role in listed(&before["roles"]).iter().chain([&before["role"]]) {
                separate.add(kind, role, |key| &before[key]);
            }
        }
        separate
    }

    /// Whether an `*_exclusive` resource of this type takes a policy from an identity. One that the role only reads
    /// back from AWS goes unless it is listed; one that is declared might be among those that are not known yet.
    pub fn excludes(&self, kind: &str, holder: &Value, policy: &Value, is_read_back: bool) -> bool {
        match self.exclusive.get(&(kind, holder)) {
            Some(Some(listed)) => policy.is_string() && !listed.contains(policy),
            Some(None) => is_read_back,
            None => false,
        }
    }

    pub fn attaches(&self, role: &Value, arn: &Value) -> bool {
        self.attached.contains(&(role, arn))
    }

    pub fn has_inline(&self, role: &Value, name: &Value) -> bool {
        self.inline.contains(&(role, name))
    }

    fn add(&mut self, kind: &str, role: &'a Value, attribute: impl Fn(&str) -> &'a Value) {
        match kind {
            "aws_iam_role_policy_attachment" | "aws_iam_policy_attachment" => {
                self.attached.insert((role, attribute("policy_arn")));
            }
            "aws_iam_role_policy" => {
                self.inline.insert((role, attribute("name")));
            }
            _ => {}
        }
    }
}
