//! A resource of a plan as a document for field rules, with a placeholder for each part that is not known.

use std::cell::RefCell;
use std::collections::HashMap;

use serde_json::Value as Json;

use super::roles::{Roles, with_placeholders};
use crate::aws::import::terraform::{arn_of, forecast};
use crate::aws::policy::Effect;
use crate::azure::import::planned_client_id;
use crate::catalog::{NamedPrincipal, TERRAFORM};
use crate::discover::described::{Describer, Rules, View};
use crate::input::placeholder::UNKNOWN;
use crate::input::{Document, Node, Value};
use crate::model::{ConfigAssumption, Result};
use crate::terraform::{Piece, Plan, ResourceInstance, Written};

const HIDDEN: &str = "$(hidden)";

pub struct Views<'a> {
    pub plan: &'a Plan,
    pub roles: &'a Roles<'a>,
    /// What was assumed to come by a role, by its ARN.
    guesses: RefCell<HashMap<String, String>>,
}

impl<'a> Views<'a> {
    pub fn new(plan: &'a Plan, roles: &'a Roles<'a>) -> Self {
        Self {
            plan,
            roles,
            guesses: RefCell::default(),
        }
    }

    pub fn of(&self, resource: &ResourceInstance) -> View {
        self.view(self.attributes(resource))
    }

    pub fn view(&self, root: Node) -> View {
        let origin = self.plan.origin.clone();
        View::new(Document { origin, root })
    }

    /// With its `address`, its `resource_type`, and the `arn` and `region` that it will have.
    pub fn attributes(&self, resource: &ResourceInstance) -> Node {
        let mut root = self.entries(resource, "");
        let arn = with_placeholders(&arn_of(self.plan, resource));
        for (key, text) in [
            ("address", Some(resource.address.as_str())),
            ("resource_type", Some(&resource.kind)),
            ("arn", Some(&arn)),
            ("region", self.plan.region_of(resource)),
        ] {
            let node = text.map(|text| Node::of_text(0, text));
            root.set([key], node.unwrap_or(Node::new(0, Value::Null)));
        }
        root
    }

    /// The `actions`, `resources` and condition `keys` of each statement that allows a role something.
    pub fn grants(&self, role: &ResourceInstance) -> Node {
        let policies = self.roles.principal(role).map(|it| it.policies);
        let documents = policies.iter().flatten().flat_map(|it| &it.document);
        let allows = documents.flat_map(|it| &it.statements).filter(|it| {
            let is_plain = !it.actions.negated && !it.resources.negated;
            it.effect == Effect::Allow && is_plain && !it.is_concealed
        });
        list(allows.map(|statement| {
            let actions = statement.actions.written.iter().map(String::as_str);
            let resources = statement.resources.patterns.iter();
            let resources = resources.filter_map(|pattern| pattern.plain());
            let keys = statement
                .conditions
                .iter()
                .map(|it| it.spelled_key.as_str());
            let text = |text| Node::of_text(0, text);
            Node::of_entries(
                0,
                [
                    ("actions", list(actions.map(text))),
                    ("resources", list(resources.map(text))),
                    ("keys", list(keys.map(text))),
                ],
            )
        }))
    }

    /// The ARN in an attribute that takes a role.
    pub fn role_at(&self, resource: &ResourceInstance, path: &str) -> String {
        let meant = self.roles.at(resource, path);
        if let Some(role) = meant.guess {
            let address = &resource.address;
            let stated =
                format!("{address}.{path} is {role}, which only the saved plan would show");
            let mut guesses = self.guesses.borrow_mut();
            guesses.entry(meant.arn.clone()).or_insert(stated);
        }
        meant.arn
    }

    /// The principal with an ARN from one of these views, and what that rests on.
    pub fn principal(&self, arn: Option<&str>) -> (NamedPrincipal, Option<ConfigAssumption>) {
        let named = NamedPrincipal {
            who: arn.and_then(|arn| self.roles.who(arn)),
            by: self.plan.origin.clone(),
        };
        let guess = arn.and_then(|arn| self.guesses.borrow().get(arn).cloned());
        (named, guess.map(ConfigAssumption::Stated))
    }

    /// `None` for what is not set, also where the provider will fill it in.
    pub fn node(&self, resource: &ResourceInstance, path: &str) -> Option<Node> {
        let text = |text: &str| Some(Node::of_text(0, text));
        let items = |count| {
            let items = (0..count).map(|index| self.node(resource, &format!("{path}.{index}")));
            Some(list(items.flatten()))
        };
        if !resource.is_unknown(path) {
            return match resource.value(path) {
                Json::Null => None,
                // A block that is left out is an empty list.
                Json::Array(all) if all.is_empty() => None,
                Json::Array(all) => items(all.len()),
                Json::Object(_) => Some(self.entries(resource, path)),
                _ if resource.is_sensitive(path) => text(HIDDEN),
                Json::String(known) => text(known),
                other => Some(Node::new(0, Value::Bare(other.to_string()))),
            };
        }
        match self.plan.written_at(resource, path) {
            Some(Written::Nothing) => None,
            None if !path.contains('.') && !self.plan.sets(resource, path) => None,
            Some(Written::List(count)) => items(count),
            _ if resource.is_sensitive(path) => text(HIDDEN),
            Some(Written::Text(pieces)) if with_client_ids(&pieces).is_some() => {
                text(&with_client_ids(&pieces)?)
            }
            _ if path.ends_with("role_arn") || path == "principal_arn" => {
                text(&self.role_at(resource, path))
            }
            _ => text(&with_placeholders(&forecast(self.plan, resource, path))),
        }
    }

    fn entries(&self, resource: &ResourceInstance, path: &str) -> Node {
        let entry = |key| {
            let inner = format!("{path}.{key}");
            Some((key, self.node(resource, inner.trim_start_matches('.'))?))
        };
        Node::of_entries(0, resource.keys(path).into_iter().filter_map(entry))
    }
}

/// A text with a stand-in for each client id that only applying the plan will tell. `None` if it has no client id, and
/// is not known.
pub fn with_client_ids(pieces: &[Piece<'_>]) -> Option<String> {
    let (mut text, mut has_client, mut is_open) = (String::new(), false, false);
    for piece in pieces {
        let client = match piece {
            Piece::Known(known) => {
                text.push_str(known);
                continue;
            }
            Piece::Reference(reference) => planned_client_id(reference),
            Piece::Shortened(..) | Piece::Opaque => None,
        };
        (has_client, is_open) = (has_client || client.is_some(), is_open || client.is_none());
        text.push_str(client.as_ref().map_or(UNKNOWN, |it| it.as_str()));
    }
    (has_client || !is_open).then_some(text)
}

pub fn list(items: impl IntoIterator<Item = Node>) -> Node {
    Node::new(0, Value::List(items.into_iter().collect()))
}

/// Every workload's rules for a type of resource.
pub fn rules_for(kind: &str, describer: &mut Describer<'_>) -> Result<Vec<Rules>> {
    Ok(describer.rules(&format!("{TERRAFORM}{kind}"))?.to_vec())
}

pub fn selects(rules: &Rules, view: &View) -> Result<bool> {
    rules.fields.selects(view.document.fields(view.keys))
}
