//! An ARM template's clusters, subnets, roles and role assignments, as they will be once it is deployed.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value as Json, json};

use super::aks::note_registries;
use super::{Importer, aks, rows};
use crate::azure::access::{Access, Timing};
use crate::azure::cluster::{Cluster, ClusterComponent};
use crate::azure::rbac::{Assignment, Condition, Holder, PrincipalKind, SecurityPrincipal};
use crate::azure::template::values::{at, entry, items_at, label_of, text_at, to_node};
use crate::azure::template::{DEPLOYER_ID, Expansion, Property, Resource, ids};
use crate::azure::vault_access::VaultMode;
use crate::azure::{Id, Scope, open};
use crate::input::{Document, KeyMatch};
use crate::model::reason::Unchecked;
use crate::model::{Fact, Origin, Result, Truth, Unread, text};

const CLUSTER: &str = "Microsoft.ContainerService/managedClusters";
const POOL: &str = "Microsoft.ContainerService/managedClusters/agentPools";
const NETWORK: &str = "Microsoft.Network/virtualNetworks";
const SUBNET: &str = "Microsoft.Network/virtualNetworks/subnets";
const GATEWAY: &str = "Microsoft.Network/applicationGateways";
const IDENTITY: &str = "Microsoft.ManagedIdentity/userAssignedIdentities";
const LINK: &str = "Microsoft.Network/privateDnsZones/virtualNetworkLinks";
const VAULT: &str = "Microsoft.KeyVault/vaults";
const DEFINITION: &str = "Microsoft.Authorization/roleDefinitions";

/// What has to be known of a cluster to tell which identities it has, and what they need.
const DECISIVE: [&str; 7] = [
    "identity.type",
    "identity.userAssignedIdentities",
    "properties.agentPoolProfiles",
    "properties.addonProfiles",
    "properties.identityProfile",
    "properties.networkProfile.networkPlugin",
    "properties.apiServerAccessProfile",
];

struct Reader<'a> {
    template: &'a Expansion,
    access: &'a mut Access,
    /// The object ids of the identities that exist already, by what stands for them.
    existing: HashMap<String, Id>,
    unchecked: Vec<(Unchecked, Origin)>,
}

impl Importer {
    /// After the other files, as a plan is. Gives what is too open to be checked.
    pub fn add_template(&mut self, template: &Expansion) -> Result<Vec<(Unchecked, Origin)>> {
        let mut reader = Reader {
            template,
            access: &mut self.access,
            existing: HashMap::new(),
            unchecked: Vec::new(),
        };
        let made = |kind| template.resources.iter().filter(move |it| it.makes(kind));
        for resource in made(NETWORK).chain(made(SUBNET)) {
            reader.add_subnets(resource)?;
        }
        made(DEFINITION).for_each(|resource| reader.add_role(resource));
        for vault in
            made(VAULT).filter(|it| *at(&it.body, "properties.enableRbacAuthorization") == true)
        {
            let id = reader.scope(&vault.id);
            (reader.access.answers.vaults).insert(id, Fact::Present(VaultMode::Roles));
        }
        let placed =
            |kind| (template.resources.iter().enumerate()).filter(move |(_, it)| it.makes(kind));
        let mut clusters = Vec::new();
        for (place, resource) in placed(CLUSTER) {
            clusters.extend(reader.cluster(resource)?.map(|it| (place, resource, it)));
        }
        let rows = placed(ids::ROLE_ASSIGNMENT).map(|(place, it)| (place, reader.assignment(it)));
        let placed_rows = Vec::from_iter(rows);
        let rows = Vec::from_iter(placed_rows.iter().map(|(_, row)| row.clone()));
        for (place, resource, mut cluster) in clusters {
            note_registries(&mut cluster, &rows);
            reader.note_link(resource, &mut cluster);
            let (timing, id) = (
                reader.timing((place, &cluster), &placed_rows),
                cluster.id.clone(),
            );
            reader.access.planned.timing.insert(id.clone(), timing);
            reader.access.planned.clusters.insert(id.clone());
            (reader.access.answers.clusters).insert(id, Fact::Present(cluster));
        }
        let Access {
            exported, planned, ..
        } = &mut *reader.access;
        planned.has_the_only_assignments |= exported.assignments.is_none() && !self.saw_empty_list;
        exported.subscriptions.insert(template.subscription.clone());
        (exported.subscriptions).extend(rows.iter().filter_map(|it| it.scope.subscription()));
        exported.assignments.get_or_insert_default().extend(rows);
        reader.access.name_brought_identities();
        Ok(reader.unchecked)
    }
}

impl Reader<'_> {
    /// An id as a well-formed scope, whose open names may be any others.
    fn scope(&mut self, id: &str) -> Scope {
        let own = Scope::of_subscription(&self.template.subscription);
        let (first, rest) = id.split_once('/').unwrap_or((id, ""));
        let scope = match ids::subscription_of(id).filter(|it| open::is_open(it)) {
            _ if open::is_open(first) => {
                let names = [first; 5].join("/");
                own.join(&format!("resourceGroups/{first}/providers/{names}/{rest}"))
            }
            Some(other) => {
                let below = id.splitn(6, '/').nth(5).unwrap_or_default();
                let group = ids::group_of(id).unwrap_or_default();
                own.join(&format!("resourceGroups/{other}{group}/{below}"))
            }
            None => Scope::new(id),
        };
        for segment in scope.path().split('/').filter(|it| open::is_open(it)) {
            self.access.planned.unresolved_names.adopt(segment);
        }
        scope
    }

    /// With each id in it made a [`Self::scope`].
    fn with_scopes(&mut self, key: &str, value: &Json) -> Json {
        let lower = key.to_lowercase();
        let holds_id = [
            "subnetid",
            "resourceid",
            "gatewayid",
            "setid",
            "dnszone",
            "resourceids",
        ];
        let holds_id = lower == "id" || holds_id.iter().any(|end| lower.ends_with(end));
        match value {
            Json::String(id) if open::is_open(id) && (holds_id || id.starts_with('/')) => {
                self.scope(id).to_string().into()
            }
            Json::Array(items) => items.iter().map(|it| self.with_scopes(key, it)).collect(),
            Json::Object(all) => {
                let all = all.iter();
                (all.map(|(key, it)| (key.clone(), self.with_scopes(key, it)))).collect()
            }
            other => other.clone(),
        }
    }

    fn add_subnets(&mut self, resource: &Resource) -> Result<()> {
        let inline = items_at(&resource.body, "properties.subnets").iter();
        let inline = inline.filter_map(|it| {
            Some((
                format!("{}/subnets/{}", resource.id, text_at(it, "name")?),
                it,
            ))
        });
        let itself = resource
            .makes(SUBNET)
            .then(|| (resource.id.clone(), &*resource.body));
        for (id, body) in inline.chain(itself) {
            let described = json!({ "id": id, "properties": entry(body, "properties") });
            let document = document(resource, &self.with_scopes("", &described));
            let subnet = aks::subnet(document.fields(KeyMatch::Arm))?;
            self.access.answers.subnets.extend([subnet]);
        }
        Ok(())
    }

    fn add_role(&mut self, resource: &Resource) {
        let permissions = at(&resource.body, "properties.permissions").to_string();
        let document = document(resource, &resource.body);
        let role = match rows::role(document.fields(KeyMatch::Arm)) {
            _ if open::is_open(&permissions) => Err(Unread::Unresolved(waits_on(&permissions))),
            Ok((_, role)) => Ok(role),
            Err(error) => Err(Unread::Failed(error.cause)),
        };
        (self.access.answers.roles).insert(Id::ending(&resource.id), role.into());
    }

    /// What stands for the object id at a path of a resource.
    fn principal(&self, id: &str, path: &str) -> Id {
        let label = Property::label(id, path).to_lowercase();
        let stand_in = || {
            Id::new(
                label
                    .trim_start_matches("(unresolved:")
                    .trim_end_matches(')'),
            )
        };
        self.existing.get(&label).cloned().unwrap_or_else(stand_in)
    }

    /// The same for a part of a cluster, which has its real one if the cluster is among the files.
    fn part(&mut self, cluster: &Scope, part: &ClusterComponent, (id, path): (&str, &str)) -> Id {
        let now = self
            .access
            .answers
            .clusters
            .get(cluster)
            .and_then(Fact::present);
        if let Some(real) = now.and_then(|it| it.identity(part)) {
            let label = Property::label(id, path).to_lowercase();
            self.existing.insert(label, real.object_id.clone());
        }
        self.principal(id, path)
    }

    /// The principal of a user-assigned identity that a cluster is given.
    fn given(&mut self, identity: &str) -> Id {
        let principal = self.principal(identity, "properties.principalId");
        let mut all = self.template.resources.iter();
        if !all.any(|it| it.makes(IDENTITY) && it.id.eq_ignore_ascii_case(identity)) {
            let to_read = (!open::is_open(identity)).then(|| Scope::new(identity));
            self.access
                .planned
                .brought
                .insert(principal.clone(), to_read);
        }
        principal
    }

    /// `None` where too much of it is open.
    fn cluster(&mut self, resource: &Resource) -> Result<Option<Cluster>> {
        let (body, id) = (&*resource.body, resource.id.as_str());
        let add_ons = at(body, "properties.addonProfiles")
            .as_object()
            .into_iter()
            .flatten();
        let hidden = (DECISIVE.iter().map(|path| at(body, path)))
            .chain(items_at(body, "properties.agentPoolProfiles"))
            .chain(
                add_ons
                    .clone()
                    .flat_map(|(_, it)| [at(it, "enabled"), at(it, "config")]),
            );
        let open = String::from_iter(
            hidden
                .filter_map(label_of)
                .chain(resource.undecided_by.as_deref()),
        );
        if !open.is_empty() {
            let why = Unchecked::Unresolved(resource.kind.clone(), open::awaited(&open));
            self.unchecked.push((why, resource.origin.clone()));
            return Ok(None);
        }
        let scope = self.scope(id);
        let mut described = self.with_scopes(
            "",
            &json!({ "id": id, "properties": entry(body, "properties") }),
        );
        let kind = text_at(body, "identity.type").unwrap_or("none");
        if !kind.eq_ignore_ascii_case("none") {
            self.add_identities(resource, &scope, &mut described);
        }
        if text_at(body, "properties.nodeResourceGroup").is_none() {
            let name = Property::label(id, "properties.nodeResourceGroup");
            put(
                &mut described,
                &["properties", "nodeResourceGroup"],
                name.into(),
            );
        }
        let mut pools = items_at(&described, "properties.agentPoolProfiles").to_vec();
        for pool in self.template.resources.iter().filter(|it| it.makes(POOL)) {
            if Scope::new(id).contains(&Scope::new(&pool.id)) {
                pools.push(self.with_scopes("", entry(&pool.body, "properties")));
            }
        }
        put(
            &mut described,
            &["properties", "agentPoolProfiles"],
            pools.into(),
        );
        if let Some(subnet) = self.gateway_subnet(body) {
            let path = [
                "properties",
                "addonProfiles",
                "ingressApplicationGateway",
                "config",
                "subnetId",
            ];
            put(&mut described, &path, subnet.to_string().into());
        }
        let mut cluster = aks::cluster(document(resource, &described).fields(KeyMatch::Arm))?;
        let client = text_at(body, "properties.servicePrincipalProfile.clientId");
        if cluster.control_plane.is_none() && client.is_some_and(open::is_open) {
            cluster.service_principal = Some(Id::new("CLIENT_ID"));
        }
        Ok(Some(cluster))
    }

    fn add_identities(&mut self, resource: &Resource, scope: &Scope, described: &mut Json) {
        let (body, id) = (&*resource.body, resource.id.as_str());
        let listed = at(body, "identity.userAssignedIdentities").as_object();
        let control_plane = match listed.and_then(|all| all.keys().next()) {
            Some(own) => {
                let key = self.scope(own).to_string();
                json!({ "userAssignedIdentities": { key: { "principalId": self.given(own) } } })
            }
            None => {
                let own = (id, "identity.principalId");
                json!({ "principalId": self.part(scope, &ClusterComponent::ControlPlane, own) })
            }
        };
        put(described, &["identity"], control_plane);

        const KUBELET: &str = "properties.identityProfile.kubeletidentity.objectId";
        let kubelet = match text_at(
            body,
            "properties.identityProfile.kubeletidentity.resourceId",
        ) {
            Some(own) => {
                let stated = text_at(body, KUBELET).and_then(Id::guid);
                let principal = stated.unwrap_or_else(|| self.given(own));
                let label = Property::label(id, KUBELET).to_lowercase();
                self.existing.insert(label, principal.clone());
                principal
            }
            None => self.part(scope, &ClusterComponent::Kubelet, (id, KUBELET)),
        };
        put(
            described,
            &Vec::from_iter(KUBELET.split('.')),
            json!(kubelet),
        );

        let add_ons = at(body, "properties.addonProfiles")
            .as_object()
            .into_iter()
            .flatten();
        let add_ons = add_ons.map(|(name, _)| ("addonProfiles", name.as_str()));
        let routing = at(body, "properties.ingressProfile.webAppRouting").is_object();
        for (list, name) in add_ons.chain(routing.then_some(("ingressProfile", "webAppRouting"))) {
            let path = ["properties", list, name, "identity", "objectId"];
            let part = ClusterComponent::AddOn(name.to_owned());
            let principal = self.part(scope, &part, (id, &path.join(".")));
            put(described, &path, json!(principal));
        }
    }

    /// That of the ingress add-on's gateway, where the template has that too.
    fn gateway_subnet(&mut self, cluster: &Json) -> Option<Scope> {
        let config = at(
            cluster,
            "properties.addonProfiles.ingressApplicationGateway.config",
        );
        let gateway = text_at(config, "applicationGatewayId")?;
        let all = || {
            self.template
                .resources
                .iter()
                .filter(|it| it.makes(GATEWAY))
        };
        let may_be_it = |it: &&Resource| open::may_be_within(&it.id, &Scope::new(gateway));
        let own = all().find(|it| it.id.eq_ignore_ascii_case(gateway));
        let own = own.or_else(|| all().find(may_be_it))?;
        let subnet = text_at(
            &own.body,
            "properties.gatewayIPConfigurations.0.properties.subnet.id",
        )?;
        Some(self.scope(subnet))
    }

    fn assignment(&mut self, resource: &Resource) -> Assignment {
        let properties = at(&resource.body, "properties");
        let text = |key| text_at(properties, key);
        let principal = text("principalId").unwrap_or_default();
        let id = match self.template.properties.get(principal) {
            Some(property) if property.is_principal() => {
                Some(self.principal(&property.id, &property.path))
            }
            _ if principal == DEPLOYER_ID || !open::is_open(principal) => Some(Id::new(principal)),
            _ => None,
        };
        let condition = text("condition").filter(|it| !open::is_open(it));
        let open = [
            id.is_none().then_some(principal),
            text("condition").filter(|it| open::is_open(it)),
            resource.undecided_by.as_deref(),
        ];
        let open = String::from_iter(open.into_iter().flatten());
        let role = Id::ending(text("roleDefinitionId").unwrap_or_default());
        if open::is_open(role.as_str()) {
            let why = Unread::Unresolved(waits_on(role.as_str()));
            (self.access.answers.roles.entry(role.clone())).or_insert(Fact::Unread(why));
        }
        let kind = rows::principal_kind(text("principalType")).or(Some(PrincipalKind::Unstated));
        let holder = id.map(|id| SecurityPrincipal {
            id,
            kind,
            name: None,
        });
        Assignment {
            name: resource.origin.address.as_deref().cloned(),
            holder: holder.map_or(Holder::Unresolved, Holder::from),
            role,
            role_name: None,
            scope: self.scope(ids::owner_of(&resource.id)),
            condition: condition.map(Condition::new),
            unresolved: (!open.is_empty()).then(|| waits_on(&open)),
        }
    }

    /// Those of the template's assignments that may be the control plane's, and that a new cluster does not wait for.
    fn timing(
        &self,
        (place, cluster): (usize, &Cluster),
        rows: &[(usize, Assignment)],
    ) -> BTreeMap<String, Timing> {
        if self.access.answers.clusters.contains_key(&cluster.id) {
            return BTreeMap::new();
        }
        let own = cluster.control_plane.as_ref().map(|it| &it.object_id);
        let later = self.template.waiting_for(place);
        let of_one = |(assignment, row): &(usize, Assignment)| {
            let timing = if row.holder.id().is_some_and(|id| Some(id) != own) {
                None
            } else if later.contains(assignment) {
                Some(Timing::AfterCluster)
            } else {
                (!self.template.waiting_for(*assignment).contains(&place))
                    .then_some(Timing::Unordered)
            };
            row.name.clone().zip(timing)
        };
        rows.iter().filter_map(of_one).collect()
    }

    /// AKS links a private zone to the nodes' network, unless something else has.
    fn note_link(&mut self, resource: &Resource, cluster: &mut Cluster) {
        let zone = text_at(
            &resource.body,
            "properties.apiServerAccessProfile.privateDNSZone",
        );
        let network = cluster.variables.get("vnet").and_then(|ids| ids.first());
        let (Some(zone), Some(network)) = (zone, network.map(|id| Scope::new(id))) else {
            return;
        };
        let (zone, mut is_linked) = (self.scope(zone), Truth::False);
        let is_link = |it: &&Resource| it.kind.eq_ignore_ascii_case(LINK);
        for link in self.template.resources.iter().filter(is_link) {
            let own_zone = self.scope(&link.id).parent().unwrap_or_else(Scope::root);
            let own =
                self.scope(text_at(&link.body, "properties.virtualNetwork.id").unwrap_or("/"));
            let names = &self.access.planned.unresolved_names;
            if own_zone == zone && own == network {
                is_linked = Truth::True;
            } else if names.may_be_same(&own_zone, &zone) && names.may_be_same(&own, &network) {
                is_linked = is_linked.max(Truth::Unknown);
            }
        }
        let feature = match is_linked {
            Truth::True => "zone-linked",
            Truth::Unknown => "zone-may-be-linked",
            Truth::False => return,
        };
        cluster.features.insert(feature.to_owned());
    }
}

fn waits_on(open: &str) -> String {
    text::join(open::awaited(open), "; ")
}

fn document(resource: &Resource, described: &Json) -> Document {
    let mut root = to_node(described);
    root.move_to(resource.origin.line.unwrap_or_default());
    Document {
        origin: resource.origin.clone(),
        root,
    }
}

/// Under keys of any case, which are made if need be.
fn put(whole: &mut Json, path: &[&str], value: Json) {
    let Some((key, rest)) = path.split_first() else {
        *whole = value;
        return;
    };
    let mut all = whole
        .as_object_mut()
        .map(std::mem::take)
        .unwrap_or_default();
    let own = all
        .keys()
        .find(|own| own.eq_ignore_ascii_case(key))
        .cloned();
    put(
        all.entry(own.unwrap_or((*key).to_owned()))
            .or_insert(Json::Null),
        rest,
        value,
    );
    *whole = all.into();
}
