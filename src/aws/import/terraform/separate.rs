//! The policies that roles have, or had, through resources of their own.

use std::collections::HashSet;

use serde_json::Value;

use crate::aws::import::listed::listed;
use crate::terraform::Plan;

/// A role's own lists are read back from AWS, so they repeat these, and still hold those that the plan takes away.
#[derive(Default)]
pub struct SeparatePolicies<'a> {
    /// A role's name, and a policy's ARN.
    attached: HashSet<(&'a Value, &'a Value)>,
    /// A role's name, and a policy's name.
    inline: HashSet<(&'a Value, &'a Value)>,
}

impl<'a> SeparatePolicies<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut separate = Self::default();
        for resource in &plan.resources {
            separate.add(&resource.kind, resource.value("role"), |key| {
                resource.value(key)
            });
        }
        for (kind, before) in &plan.former {
            for role in listed(&before["roles"]).iter().chain([&before["role"]]) {
                separate.add(kind, role, |key| &before[key]);
            }
        }
        separate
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
