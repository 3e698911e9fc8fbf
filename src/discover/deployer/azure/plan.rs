//! A Terraform plan's changes on Azure.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value as Json;

use super::azapi::{self, Request};
use super::body::{self, SUBNET_LINKS, add_assigned, at_id, changed};
use super::grants::Assigned;
use super::ids::{Ids, kind_of, real_id};
use super::links::SubnetLinks;
use crate::azure::Id;
use crate::azure::access::Access;
use crate::azure::applying::{Applying, OwnGrant, Timing};
use crate::azure::import::Subscriptions;
use crate::azure::policy::Sent;
use crate::azure::rbac::Assignment;
use crate::azure::template::ids::ROLE_ASSIGNMENT;
use crate::azure::template::values::{at, to_node};
use crate::catalog::{Catalog, REGISTER_PROVIDERS, ResourceType, Tool};
use crate::discover::deployer::change::{Action, Attributes, Changes};
use crate::discover::deployer::plan_values::PlanValues;
use crate::discover::deployment::Deployment;
use crate::input::Node;
use crate::model::reason::Unchecked;
use crate::model::{Certainty, Origin, Result};
use crate::terraform::{Argument, Found, Plan, ProviderBlock, ResourceInstance};

const ASSIGNMENT: &str = "azurerm_role_assignment";
/// The data sources that tell who is signed in.
const CLIENT_CONFIGS: [&str; 3] = [
    "azurerm_client_config",
    "azuread_client_config",
    "azapi_client_config",
];

struct Reader<'a> {
    plan: &'a Plan,
    ids: &'a Ids<'a>,
    values: PlanValues<'a>,
    changes: Changes<'a>,
    links: SubnetLinks,
    main: ProviderBlock<'a>,
    /// The plan's assignments as they count for other identities, by address.
    assignments: HashMap<&'a str, &'a Assignment>,
    /// The object ids that may be the deployer's.
    callers: BTreeSet<Id>,
    grants: Vec<OwnGrant>,
    sent: BTreeMap<Origin, Vec<Sent>>,
    with_lifecycle: bool,
}

fn is_on_azure(resource: &ResourceInstance) -> bool {
    ["azurerm_", "azuread_", "azapi_"]
        .iter()
        .any(|start| resource.kind.starts_with(start))
}

pub fn holds_azure(plan: &Plan) -> bool {
    let former = plan.former.iter().map(|former| &former.resource);
    plan.resources.iter().chain(former).any(is_on_azure)
}

/// `None` if nothing in it is on Azure. `named` are the principals that the flags say the deployer may be.
pub fn of_plan(
    plan: &Plan,
    catalog: &Catalog,
    access: &Access,
    (subscription, named): (Option<&Id>, &BTreeSet<Id>),
    with_lifecycle: bool,
) -> Result<Option<Deployment>> {
    let former = plan.former.iter().map(|former| &former.resource);
    let all = || {
        plan.resources
            .iter()
            .chain(former.clone())
            .filter(|it| is_on_azure(it))
    };
    let providers = all().map(|resource| plan.provider_block(resource));
    let Some(main) = providers.min_by_key(|it| (it.key != "azurerm", it.key != "azapi")) else {
        return Ok(None);
    };
    let before = access.planned.before.as_deref().unwrap_or(access);
    let signed_in = plan
        .of_kinds(&CLIENT_CONFIGS)
        .filter_map(|it| Id::guid(it.text("object_id")?));
    let usual = before.only_subscription().or(access.only_subscription());
    let ids = Ids::new(plan, catalog, Subscriptions::of(plan, subscription, usual));
    let rows = access
        .exported
        .assignments
        .iter()
        .flat_map(|all| all.iter());
    let mut reader = Reader {
        plan,
        ids: &ids,
        values: PlanValues::with_forecast(plan, &ids),
        changes: Changes::new(catalog, Tool::AzureRm),
        links: SubnetLinks::new(plan, before),
        main,
        assignments: rows
            .filter_map(|row| Some((row.name.as_deref()?, row)))
            .collect(),
        callers: signed_in.chain(named.iter().cloned()).collect(),
        grants: Vec::new(),
        sent: BTreeMap::new(),
        with_lifecycle,
    };
    for (resource, action) in reader.values.actions(is_on_azure) {
        reader.add(resource, &action)?;
    }

    let mut deployment = reader.changes.into_deployment(&plan.origin)?;
    let selection = &mut deployment.selection;
    selection.applying = Arc::new(Applying {
        grants: reader.grants,
        sent: reader.sent,
        ..Applying::default()
    });
    let skips =
        matches!(main.argument("skip_provider_registration"), Argument::Value(it) if *it == true);
    if skips || main.text("resource_provider_registrations") == Some("none") {
        selection
            .features
            .insert(REGISTER_PROVIDERS.to_owned(), false);
    }
    if !ids.subscriptions.main.is_zero() {
        selection.add_value("subscription", ids.subscriptions.main.as_str());
    }
    Ok(Some(deployment))
}

impl<'a> Reader<'a> {
    fn add(&mut self, resource: &'a ResourceInstance, action: &Action) -> Result<()> {
        let origin = self.plan.origin.at_address(&resource.address);
        let provider = self.plan.provider_block(resource);
        let client = provider.text("client_id");
        if provider.key.contains('.') && client.is_some() && client != self.main.text("client_id") {
            let why = Unchecked::OtherCredentials(provider.key.to_owned());
            self.changes.unchecked.push((why, origin));
            return Ok(());
        }
        if let Some((kind, request)) =
            azapi::request(resource, action).filter(|_| resource.kind.starts_with("azapi_"))
        {
            return self.add_azapi(resource, kind, request, origin);
        }
        let kind = kind_of(resource);
        let Some(rules) = self.changes.rules(&kind, &origin)? else {
            return Ok(());
        };
        let mut attributes = self.values.attributes(resource, &rules.wanted);
        (attributes.own).extend(real_id(resource).map(|id| ("id", Node::of_text(0, id))));
        if kind == ASSIGNMENT {
            self.read_assignment(resource, action, &origin, &mut attributes);
        }
        if rules.wanted.own.contains(SUBNET_LINKS) {
            let subnet = self.text(resource, "subnet_id");
            let links = self
                .links
                .of(&subnet.unwrap_or_else(|| self.ids.id(&self.values, resource)));
            attributes.own.insert(SUBNET_LINKS, to_node(&links.into()));
        }
        self.push(resource, (&kind, &rules), attributes, action, origin);
        Ok(())
    }

    fn push(
        &mut self,
        resource: &'a ResourceInstance,
        (kind, rules): (&str, &ResourceType),
        mut attributes: Attributes,
        action: &Action,
        origin: Origin,
    ) {
        // An azapi update keeps the location and tags that the resource has, which the plan does not show.
        if let Some(arm_type) = &rules.arm_type
            && matches!(action, Action::Create | Action::Update(_))
            && resource.kind != "azapi_update_resource"
        {
            let sent = self.sent(resource, arm_type);
            self.sent.entry(origin.clone()).or_default().push(sent);
        }
        let subscription = Node::of_text(0, &self.ids.subscription_of(resource));
        attributes.own.insert("subscription", subscription);
        let changed = changed(kind, origin, attributes, Certainty::Certain);
        self.changes.add(&changed, rules, action);
        let is_its_own = !resource.is_data && resource.kind != "azapi_update_resource";
        if self.with_lifecycle && is_its_own && !matches!(action, Action::Delete) {
            let set = self.values.set(resource, &rules.wanted);
            self.changes.add_later(&changed, rules, set);
        }
    }

    fn sent(&self, resource: &'a ResourceInstance, arm_type: &str) -> Sent {
        let is_azapi = resource.kind.starts_with("azapi_");
        let body = is_azapi.then(|| azapi::body(&self.values, resource));
        let value = |path: &str| {
            let own = self.values.value(resource, path).map(|it| it.to_json());
            own.unwrap_or_else(|| body.as_ref().map_or(Json::Null, |it| at(it, path).clone()))
        };
        // Every azapi resource has the attribute.
        let takes_tags =
            !value("tags").is_null() || (!is_azapi && resource.keys("").contains("tags"));
        Sent::stated(arm_type, &value("name"), takes_tags, value)
    }

    fn add_azapi(
        &mut self,
        resource: &'a ResourceInstance,
        kind: &str,
        request: Request,
        origin: Origin,
    ) -> Result<()> {
        let id = match resource.kind.as_str() {
            "azapi_resource_list" => self.text(resource, "parent_id"),
            _ => None,
        };
        let id = id.unwrap_or_else(|| self.ids.id(&self.values, resource));
        let action = match request {
            Request::Resource(action) => action,
            Request::Call(operation) => {
                let call = changed(&operation, origin, at_id(&id), Certainty::Certain);
                return self.changes.add_call(&call);
            }
            Request::Nothing => return Ok(()),
        };
        let Some(rules) = self.changes.rules(kind, &origin)? else {
            return Ok(());
        };
        let mut body = azapi::body(&self.values, resource);
        if resource.kind == "azapi_update_resource" && kind.to_lowercase().ends_with("/subnets") {
            self.keep_links(&id, &mut body);
        }
        if kind.eq_ignore_ascii_case(ROLE_ASSIGNMENT)
            && let Some(assigned) = Assigned::of_body(&id, &body)
        {
            self.add_grant(
                (resource, "body.properties.principalId"),
                assigned,
                &action,
                &origin,
            );
        }
        let attributes = body::attributes(kind, &id, &body, &rules.wanted);
        self.push(resource, (kind, &rules), attributes, &action, origin);
        Ok(())
    }

    /// An update lays its body over the subnet as it is, and sends the whole.
    fn keep_links(&self, subnet: &str, body: &mut Json) {
        let keys = [
            ("route_table", "routeTable"),
            ("network_security_group", "networkSecurityGroup"),
            ("nat_gateway", "natGateway"),
        ];
        let Some(properties) = body.get_mut("properties").and_then(Json::as_object_mut) else {
            return;
        };
        for link in self.links.of(subnet) {
            for (id, key) in keys
                .iter()
                .filter_map(|(kind, key)| Some((link.get(kind)?, key)))
            {
                properties
                    .entry(*key)
                    .or_insert(serde_json::json!({ "id": id }));
            }
        }
    }

    fn text(&self, resource: &'a ResourceInstance, path: &str) -> Option<String> {
        Some(self.values.value(resource, path)?.text()?.to_owned())
    }

    fn read_assignment(
        &mut self,
        resource: &'a ResourceInstance,
        action: &Action,
        origin: &Origin,
        attributes: &mut Attributes,
    ) {
        // A custom role's id has its scope after a bar.
        let stated = resource
            .text("role_definition_id")
            .and_then(|it| it.split('|').next());
        let followed = self.assignments.get(resource.address.as_str());
        let role = stated
            .map(Id::ending)
            .or(followed.map(|row| row.role.clone()));
        let [scope, principal, condition] =
            ["scope", "principal_id", "condition"].map(|path| self.text(resource, path));
        add_assigned(attributes, role.clone(), principal.as_deref());
        if let (Some(role), Some(scope), Some(principal)) = (role, &scope, &principal) {
            let assigned = Assigned {
                role,
                role_name: resource.text("role_definition_name"),
                scope,
                principal,
                condition: condition.as_deref(),
                undecided_by: None,
            };
            self.add_grant((resource, "principal_id"), assigned, action, origin);
        }
    }

    /// `path` is that of its principal.
    fn add_grant(
        &mut self,
        (resource, path): (&'a ResourceInstance, &str),
        assigned: Assigned<'_>,
        action: &Action,
        origin: &Origin,
    ) {
        let referred = match self.plan.follow(resource, path) {
            Found::Later(later) => later.only().map(|it| it.resource),
            _ => None,
        };
        let is_for_caller = referred.is_some_and(|it| CLIENT_CONFIGS.contains(&it.kind.as_str()));
        // What the plan makes is not whoever applies it.
        if referred.is_some_and(|it| !it.is_data) {
            return;
        }
        let timing = match action {
            Action::Delete | Action::Keep | Action::Update(_) => Timing::FromTheStart,
            Action::Create => {
                // Telling what waits for it takes a walk of the plan for each resource.
                let is_likely =
                    is_for_caller || self.callers.contains(&Id::new(assigned.principal));
                let others = self
                    .plan
                    .resources
                    .iter()
                    .filter(|it| is_likely && is_on_azure(it));
                let (mut before, mut after) = (BTreeSet::new(), BTreeSet::from([origin.clone()]));
                for other in others {
                    let own = || self.plan.origin.at_address(&other.address);
                    if self.plan.waits_for(resource, other) {
                        after.insert(own());
                    } else if self.plan.waits_for(other, resource) {
                        before.insert(own());
                    }
                }
                Timing::Made { before, after }
            }
        };
        let assignment = assigned.row(origin, is_for_caller);
        self.grants.push(OwnGrant { assignment, timing });
    }
}
