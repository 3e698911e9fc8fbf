//! The ids that a plan's resources have or will have, and the values that refer to them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::azure::import::Subscriptions;
use crate::azure::template::ids;
use crate::azure::{Scope, open};
use crate::catalog::{Catalog, ResourceType};
use crate::discover::deployer::plan_values::{Forecast, PlanValues};
use crate::input::{Node, Value};
use crate::terraform::{Argument, Found, Later, Piece, Plan, Reference, ResourceInstance, Written};

/// Names may be taken from other names, also in a circle.
const MOST_HOPS: usize = 24;
/// The attributes that hold a resource's own id.
const OWN_IDS: [&str; 4] = [
    "id",
    "resource_manager_id",
    "resource_id",
    "resource_versionless_id",
];

pub struct Ids<'a> {
    plan: &'a Plan,
    catalog: &'a Catalog,
    pub subscriptions: Subscriptions,
    types: RefCell<HashMap<String, Option<Rc<ResourceType>>>>,
    /// By the resource's address and one of its paths.
    later: RefCell<HashMap<(&'a str, String), String>>,
    hops: Cell<usize>,
}

/// As the catalog has it.
pub fn kind_of(resource: &ResourceInstance) -> String {
    let mode = if resource.is_data { "data." } else { "" };
    format!("{mode}{}", resource.kind)
}

/// Its `id`, if that is where Resource Manager has it.
pub fn real_id(resource: &ResourceInstance) -> Option<&str> {
    let is_scope = |id: &&str| !id.contains('|') && Scope::parse(id).is_ok();
    resource.text("id").filter(is_scope)
}

pub fn label(resource: &ResourceInstance, path: &str) -> String {
    open::label(&format!("{}.{path}", resource.address))
}

impl<'a> Ids<'a> {
    pub fn new(plan: &'a Plan, catalog: &'a Catalog, subscriptions: Subscriptions) -> Self {
        Self {
            plan,
            catalog,
            subscriptions,
            types: RefCell::default(),
            later: RefCell::default(),
            hops: Cell::new(0),
        }
    }

    pub fn subscription_of(&self, resource: &ResourceInstance) -> String {
        let provider = self.plan.provider_block(resource);
        let own = self.subscriptions.of_resource(self.plan, resource);
        let is_hidden = matches!(provider.argument("subscription_id"), Argument::Unknown);
        if is_hidden && provider.key.contains('.') && *own == self.subscriptions.main {
            return open::label(&format!("the subscription of provider.{}", provider.key));
        }
        own.to_string()
    }

    pub fn id(&self, values: &PlanValues<'a>, resource: &'a ResourceInstance) -> String {
        let id = if resource.kind.starts_with("azapi_") {
            self.of_azapi(values, resource)
        } else {
            self.by_its_type(values, resource)
        };
        id.unwrap_or_else(|| label(resource, "id"))
    }

    fn by_its_type(
        &self,
        values: &PlanValues<'a>,
        resource: &'a ResourceInstance,
    ) -> Option<String> {
        let mut types = self.types.borrow_mut();
        // A mistake in the catalog is reported when the resource has its own turn.
        let read = |kind: &String| self.catalog.resource_type(kind).ok()?.map(Rc::new);
        let rules = types
            .entry(kind_of(resource))
            .or_insert_with_key(read)
            .clone();
        drop(types);
        let (template, wanted) = rules.as_ref()?.id.as_ref()?;
        let mut attributes = values.attributes(resource, wanted);
        (attributes.own).extend(real_id(resource).map(|id| ("id", Node::of_text(0, id))));
        let id = attributes.fill(template, &self.subscription_of(resource))?;
        Some(id.replace('*', &label(resource, "id")))
    }

    fn of_azapi(&self, values: &PlanValues<'a>, resource: &'a ResourceInstance) -> Option<String> {
        let text = |path| Some(values.value(resource, path)?.text()?.to_owned());
        let whole = format!("/subscriptions/{}", self.subscription_of(resource));
        let (kind, _) = resource.text("type")?.split_once('@')?;
        let is_group = kind.to_lowercase().ends_with("/resourcegroups");
        text("resource_id")
            .or(real_id(resource).map(str::to_owned))
            .or_else(|| {
                let parent = text("parent_id").or(is_group.then_some(whole));
                let parent = parent.unwrap_or_else(|| label(resource, "parent_id"));
                ids::below(
                    &parent,
                    kind,
                    &text("name").unwrap_or_else(|| label(resource, "name")),
                )
            })
    }

    fn referred(
        &self,
        values: &PlanValues<'a>,
        resource: &'a ResourceInstance,
        path: &str,
    ) -> String {
        let key = (resource.address.as_str(), path.to_owned());
        if let Some(known) = self.later.borrow().get(&key) {
            return known.clone();
        }
        let open = label(resource, path);
        if self.hops.get() >= MOST_HOPS || !resource.kind.starts_with("az") {
            return open;
        }
        self.later.borrow_mut().insert(key.clone(), open.clone());
        self.hops.set(self.hops.get() + 1);
        let own = |path| Some(values.value(resource, path)?.text()?.to_owned());
        let text = match path {
            "node_resource_group_id" => {
                let name = own("node_resource_group").unwrap_or(open);
                format!(
                    "/subscriptions/{}/resourceGroups/{name}",
                    self.subscription_of(resource)
                )
            }
            _ if OWN_IDS.contains(&path) => self.id(values, resource),
            _ => own(path).unwrap_or(open),
        };
        self.hops.set(self.hops.get() - 1);
        self.later.borrow_mut().insert(key, text.clone());
        text
    }

    /// Without its source, a plan shows only what a value refers to.
    fn by_references(
        &self,
        values: &PlanValues<'a>,
        later: &Later<'a>,
        path: &str,
        open: String,
    ) -> Node {
        let attribute = path.rsplit('.').find(|it| it.parse::<usize>().is_err());
        let attribute = attribute.unwrap_or(path);
        let wants_id = ["id", "ids", "scope", "scopes"]
            .iter()
            .any(|end| attribute.ends_with(end));
        let of_one = |reference: &Reference<'a>| {
            let path = match reference.path() {
                path if !path.is_empty() => path,
                _ if wants_id => "id".to_owned(),
                _ => "name".to_owned(),
            };
            Node::of_text(0, &self.referred(values, reference.resource, &path))
        };
        match later.only() {
            // A name mostly has text around its reference.
            Some(only) if path != "name" => of_one(only),
            None if path.ends_with("ids") && !later.references.is_empty() => {
                let more = later.is_opaque.then(|| Node::of_text(0, &open));
                Node::new(
                    0,
                    Value::List(later.references.iter().map(of_one).chain(more).collect()),
                )
            }
            _ => Node::of_text(0, &open),
        }
    }
}

impl<'a> Forecast<'a> for Ids<'a> {
    fn later(
        &self,
        values: &PlanValues<'a>,
        resource: &'a ResourceInstance,
        path: &str,
    ) -> Option<Node> {
        let open = label(resource, path);
        match (
            self.plan.written_at(resource, path),
            self.plan.follow(resource, path),
        ) {
            (Some(Written::Text(pieces)), _) => {
                let text = pieces.iter().map(|piece| match piece {
                    Piece::Known(text) => text.clone(),
                    Piece::Reference(it) => self.referred(values, it.resource, &it.path()),
                    Piece::Shortened(..) | Piece::Opaque => open.clone(),
                });
                Some(Node::of_text(0, &text.collect::<String>()))
            }
            (None, Found::Later(later)) => Some(self.by_references(values, &later, path, open)),
            _ => None,
        }
    }
}
