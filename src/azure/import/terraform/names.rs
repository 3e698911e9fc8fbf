//! The ids that a plan's resources are going to have. What is not known yet gets a stand-in that equals only itself.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::subscription::{Subscriptions, is_azure};
use crate::azure::unresolved::UnresolvedNames;
use crate::azure::{Id, Scope};
use crate::terraform::{Found, Piece, Plan, Reference, ResourceInstance, Written};

/// Names may be taken from other names, also in a circle.
const MAX_DEPTH: usize = 24;
/// No id is longer, and texts that are built from each other could grow without end.
const MAX_TEXT: usize = 4096;
pub const AZAPI: &str = "azapi_resource";

/// The azurerm provider's name for a type, and Resource Manager's.
const TYPES: [(&str, &str); 20] = [
    (
        "application_gateway",
        "Microsoft.Network/applicationGateways",
    ),
    (
        "container_registry",
        "Microsoft.ContainerRegistry/registries",
    ),
    (
        "disk_encryption_set",
        "Microsoft.Compute/diskEncryptionSets",
    ),
    ("dns_zone", "Microsoft.Network/dnsZones"),
    ("key_vault", "Microsoft.KeyVault/vaults"),
    ("key_vault_key", "Microsoft.KeyVault/vaults/keys"),
    (
        "kubernetes_cluster",
        "Microsoft.ContainerService/managedClusters",
    ),
    (
        "kubernetes_cluster_node_pool",
        "Microsoft.ContainerService/managedClusters/agentPools",
    ),
    (
        "log_analytics_workspace",
        "Microsoft.OperationalInsights/workspaces",
    ),
    ("private_dns_zone", "Microsoft.Network/privateDnsZones"),
    (
        "private_dns_zone_virtual_network_link",
        "Microsoft.Network/privateDnsZones/virtualNetworkLinks",
    ),
    ("public_ip", "Microsoft.Network/publicIPAddresses"),
    ("public_ip_prefix", "Microsoft.Network/publicIPPrefixes"),
    ("resource_group", "Microsoft.Resources/resourceGroups"),
    ("role_assignment", "Microsoft.Authorization/roleAssignments"),
    ("route_table", "Microsoft.Network/routeTables"),
    ("storage_account", "Microsoft.Storage/storageAccounts"),
    ("subnet", "Microsoft.Network/virtualNetworks/subnets"),
    (
        "user_assigned_identity",
        "Microsoft.ManagedIdentity/userAssignedIdentities",
    ),
    ("virtual_network", "Microsoft.Network/virtualNetworks"),
];

/// Works out the ids in one plan. A `kind` is a type's name in the azurerm provider, without that prefix.
pub struct PlannedIds<'a> {
    pub plan: &'a Plan,
    pub subscriptions: Subscriptions,
    /// Grows as names turn out to be unresolved.
    pub unresolved: RefCell<UnresolvedNames>,
    /// The azuread provider's users, groups and service principals, by object id.
    pub(super) directory: HashMap<&'a str, &'a ResourceInstance>,
    /// By address and path.
    names: RefCell<HashMap<(String, String), String>>,
    ids: RefCell<HashMap<String, Option<Scope>>>,
    depth: Cell<usize>,
}

/// What an attribute may turn out to be.
pub struct Candidates<T> {
    pub known: Vec<T>,
    /// It may also be something else altogether.
    pub is_open: bool,
    pub is_certain: bool,
}

impl<T> Candidates<T> {
    pub fn certain(value: Option<T>) -> Self {
        Self {
            known: Vec::from_iter(value),
            is_open: false,
            is_certain: true,
        }
    }
}

impl<'a> PlannedIds<'a> {
    pub fn new(plan: &'a Plan, subscriptions: Subscriptions, unresolved: UnresolvedNames) -> Self {
        let mut directory = HashMap::new();
        for resource in &plan.resources {
            if let Some(id) = resource.text("object_id")
                && resource.kind.starts_with("azuread_")
            {
                directory.entry(id).or_insert(resource);
            }
        }
        Self {
            plan,
            subscriptions,
            unresolved: RefCell::new(unresolved),
            directory,
            names: RefCell::default(),
            ids: RefCell::default(),
            depth: Cell::default(),
        }
    }

    /// The resources and data sources of a kind, of either provider.
    pub fn all(&self, kind: &'static str) -> impl Iterator<Item = &'a ResourceInstance> + use<'a> {
        let both = self.plan.of_kinds(&[&format!("azurerm_{kind}"), AZAPI]);
        both.filter(move |resource| kind_of(resource) == Some(kind))
    }

    /// The same without data sources.
    pub fn managed(
        &self,
        kind: &'static str,
    ) -> impl Iterator<Item = &'a ResourceInstance> + use<'a> {
        self.all(kind).filter(|resource| !resource.is_data)
    }

    /// A name, followed to the resource that it is the name of.
    pub fn name(&self, resource: &ResourceInstance, path: &str) -> String {
        let key = (resource.address.clone(), path.to_owned());
        if let Some(name) = self.names.borrow().get(&key) {
            return name.clone();
        }
        let name = self.deeper(|| self.followed_name(resource, path));
        let name =
            name.unwrap_or_else(|| self.unresolved.borrow_mut().label(&label(resource, path)));
        self.names.borrow_mut().insert(key, name.clone());
        name
    }

    fn followed_name(&self, resource: &ResourceInstance, path: &str) -> Option<String> {
        let later = match self.plan.follow(resource, path) {
            Found::Known(value) => return Some(value.as_str().unwrap_or_default().to_owned()),
            Found::Later(later) => Some(later),
            Found::Absent | Found::Computed => None,
        };
        if let Some(text) = self.text(resource, path) {
            return Some(text);
        }
        let only = later.as_ref().and_then(|later| later.only());
        match only.filter(|only| is_azure(only.resource)) {
            Some(only) if only.attribute.is_empty() => Some(self.name(only.resource, "name")),
            Some(only) => Some(self.name(only.resource, &only.path())),
            // A resource's own name is like no other, however it is made.
            None if (path == "name" || path == node_group_path(resource)) && !resource.is_data => {
                Some(self.unique_name(resource, path))
            }
            None => None,
        }
    }

    /// For something new that is made along with a resource.
    pub fn unique_name(&self, resource: &ResourceInstance, path: &str) -> String {
        let mut unresolved = self.unresolved.borrow_mut();
        unresolved.unique_label(&label(resource, path))
    }

    /// The text at a path, where the plan knows it or the source builds it from ids and names.
    pub fn text(&self, resource: &ResourceInstance, path: &str) -> Option<String> {
        let pieces = self.plan.text_at(resource, path)?;
        let is_known = matches!(pieces.as_slice(), [Piece::Known(_)]);
        let spell = |piece| match piece {
            Piece::Known(text) => Some(text),
            Piece::Reference(reference) => self.spelled(&reference),
            Piece::Shortened(reference, removal) => removal.apply(&self.spelled(&reference)?),
            Piece::Opaque => None,
        };
        let text: String = pieces.into_iter().map(spell).collect::<Option<_>>()?;
        // A label with other text around it would pass for a real name.
        let is_sound = |part: &str| !part.contains('(') || self.unresolved.borrow().is_label(part);
        (is_known || (text.len() <= MAX_TEXT && text.split('/').all(is_sound))).then_some(text)
    }

    fn spelled(&self, reference: &Reference<'_>) -> Option<String> {
        let resource = Some(reference.resource).filter(|resource| is_azure(resource))?;
        match reference.attribute.as_str() {
            "name" | "resource_group_name" | "virtual_network_name" => {
                Some(self.name(resource, &reference.attribute))
            }
            "node_resource_group" | "output.properties.nodeResourceGroup" => {
                Some(self.node_group(resource))
            }
            "" => None,
            _ => Some(self.scope_of(reference)?.to_string()),
        }
    }

    /// The name of the resource group that AKS makes for a cluster.
    pub fn node_group(&self, cluster: &ResourceInstance) -> String {
        self.name(cluster, node_group_path(cluster))
    }

    /// The resource id that it has, or is going to have.
    pub fn id(&self, resource: &ResourceInstance) -> Option<Scope> {
        if let Some(id) = resource.text("id").filter(|id| id.starts_with('/')) {
            return Some(Scope::new(id));
        }
        if let Some(id) = self.ids.borrow().get(&resource.address) {
            return id.clone();
        }
        let id = self.deeper(|| match resource.kind.as_str() {
            AZAPI => self.azapi_id(resource),
            kind => self.azurerm_id(resource, kind.strip_prefix("azurerm_")?),
        });
        (self.ids.borrow_mut()).insert(resource.address.clone(), id.clone());
        id
    }

    fn azurerm_id(&self, resource: &ResourceInstance, kind: &str) -> Option<Scope> {
        let name = |path| self.name(resource, path);
        let in_group = |names: &[String]| {
            let group = self.group(resource, &name("resource_group_name"));
            within(&group, &type_of(kind), names)
        };
        Some(match kind {
            "subscription" => self.subscription(resource),
            "resource_group" => self.group(resource, &name("name")),
            "subnet" => in_group(&[name("virtual_network_name"), name("name")]),
            "private_dns_zone_virtual_network_link" => {
                in_group(&[name("private_dns_zone_name"), name("name")])
            }
            "key_vault_key" => {
                let vault = self.used(resource, "key_vault_id", "key_vault")?;
                vault.join("keys").join(&name("name"))
            }
            _ if resource.value("resource_group_name").is_null()
                && !resource.is_unknown("resource_group_name") =>
            {
                return None;
            }
            _ => in_group(&[name("name")]),
        })
    }

    fn azapi_id(&self, resource: &ResourceInstance) -> Option<Scope> {
        let certain = |path| {
            let found = self.scopes(resource, path);
            found.known.into_iter().next().filter(|_| found.is_certain)
        };
        if let Some(id) = certain("resource_id") {
            return Some(id);
        }
        let (arm_type, name) = (azapi_type(resource)?, self.name(resource, "name"));
        let parent = certain("parent_id");
        if kind_of(resource) == Some("resource_group") {
            let parent = parent.unwrap_or_else(|| self.subscription(resource));
            return Some(parent.join("resourceGroups").join(&name));
        }
        let (above, own) = arm_type.rsplit_once('/')?;
        Some(if above.contains('/') {
            let parent =
                parent.unwrap_or_else(|| self.stand_in_of_type(resource, "parent_id", above));
            parent.join(own).join(&name)
        } else {
            let group = parent.or_else(|| self.used(resource, "parent_id", "resource_group"));
            within(&group?, arm_type, &[name])
        })
    }

    fn subscription(&self, resource: &ResourceInstance) -> Scope {
        Scope::of_subscription(self.subscriptions.of_resource(self.plan, resource))
    }

    fn group(&self, resource: &ResourceInstance, name: &str) -> Scope {
        self.subscription(resource)
            .join("resourceGroups")
            .join(name)
    }

    fn scope_of(
        &self,
        Reference {
            resource,
            attribute,
        }: &Reference<'_>,
    ) -> Option<Scope> {
        match attribute.as_str() {
            "node_resource_group_id" => Some(self.group(resource, &self.node_group(resource))),
            "" | "id" | "versionless_id" | "resource_versionless_id" => self.id(resource),
            _ => None,
        }
    }

    /// A text built around an id may be any scope below it, so without the source only a lone reference is certain.
    pub fn scopes(&self, resource: &ResourceInstance, attribute: &str) -> Candidates<Scope> {
        if let Some(id) = self
            .text(resource, attribute)
            .filter(|id| id.starts_with('/'))
        {
            return Candidates::certain(Some(Scope::new(&id)));
        }
        let mut found = self.candidates(resource, attribute, Scope::new, |it| self.scope_of(it));
        found.is_certain &=
            !matches!(self.plan.follow(resource, attribute), Found::Later(later) if later.is_mixed);
        found
    }

    /// The id of something that a resource uses, of the given kind.
    pub fn used(&self, resource: &ResourceInstance, attribute: &str, kind: &str) -> Option<Scope> {
        if matches!(
            self.plan.written_at(resource, attribute),
            Some(Written::Nothing)
        ) {
            return None;
        }
        let found = self.scopes(resource, attribute);
        let is_of_kind = |scope: &&Scope| scope.is_a(plural(kind));
        if found.is_certain
            && (!resource.is_unknown(attribute) || found.known.iter().all(|it| is_of_kind(&it)))
        {
            return found.known.into_iter().next();
        }
        // One expression may set many fields. Its other references do not matter, unless an id can be built from them.
        let may_be_built = |scope: &Scope| {
            scope.depth() <= 4 || (kind == "subnet" && scope.is_a("virtualNetworks"))
        };
        let (own, others): (Vec<_>, Vec<_>) = found.known.iter().partition(is_of_kind);
        match own.as_slice() {
            [only] if !found.is_open && !others.into_iter().any(may_be_built) => {
                Some((*only).clone())
            }
            _ => Some(self.stand_in(resource, attribute, kind)),
        }
    }

    /// The same for an attribute that may also turn out to be unset, or of another kind.
    pub fn perhaps_used(
        &self,
        resource: &ResourceInstance,
        attribute: &str,
        kind: &str,
    ) -> Option<Scope> {
        let scope = self.used(resource, attribute, kind)?;
        self.unresolved.borrow_mut().doubt(&scope);
        Some(scope)
    }

    /// [`Self::perhaps_used`] for each id in a list.
    pub fn each_used(&self, resource: &ResourceInstance, list: &str, kinds: &[&str]) -> Vec<Scope> {
        let kind = kinds.first().copied().unwrap_or_default();
        let is_of_a_kind = |scope: &Scope| kinds.iter().any(|kind| scope.is_a(plural(kind)));
        let length = match self.plan.written_at(resource, list) {
            Some(Written::Nothing) => Some(0),
            Some(Written::List(length)) => Some(length),
            _ => (!resource.is_unknown(list)).then(|| resource.count(list)),
        };
        let paths = match length {
            Some(length) => Vec::from_iter((0..length).map(|place| format!("{list}.{place}"))),
            None => vec![list.to_owned()],
        };
        let mut all = Vec::new();
        for path in paths {
            // The JSON gives every item the references of the whole list.
            let found = self.scopes(resource, &path);
            let fits = length.is_none_or(|length| found.known.len() <= length);
            if !found.is_open && fits && found.known.iter().all(is_of_a_kind) {
                all.extend(found.known);
            } else {
                all.extend(self.perhaps_used(resource, &path, kind));
            }
        }
        all
    }

    /// An id of which nothing is known but its kind.
    pub fn stand_in(&self, resource: &ResourceInstance, attribute: &str, kind: &str) -> Scope {
        self.stand_in_of_type(resource, attribute, &type_of(kind))
    }

    fn stand_in_of_type(
        &self,
        resource: &ResourceInstance,
        attribute: &str,
        arm_type: &str,
    ) -> Scope {
        let mut unresolved = self.unresolved.borrow_mut();
        let open = unresolved.label(&label(resource, attribute));
        let mut scope = self.group(resource, &open);
        if arm_type != type_of("resource_group") {
            scope = within(&scope, arm_type, &[open]);
        }
        unresolved.note_whole(&scope);
        scope
    }

    pub(super) fn candidates<T>(
        &self,
        resource: &ResourceInstance,
        attribute: &str,
        known: impl Fn(&str) -> T,
        later: impl Fn(&Reference<'_>) -> Option<T>,
    ) -> Candidates<T> {
        match self.plan.follow(resource, attribute) {
            Found::Absent => Candidates::certain(None),
            Found::Known(value) => Candidates::certain(value.as_str().map(known)),
            Found::Computed => Candidates {
                known: Vec::new(),
                is_open: true,
                is_certain: false,
            },
            Found::Later(found) => {
                let known: Vec<T> = found.references.iter().filter_map(later).collect();
                let is_open = found.is_opaque || known.len() < found.references.len();
                Candidates {
                    is_certain: !is_open && known.len() == 1,
                    known,
                    is_open,
                }
            }
        }
    }

    fn deeper<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = Some(self.depth.get()).filter(|depth| *depth < MAX_DEPTH)?;
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }
}

/// What the azurerm provider calls a resource's type, also where azapi declares it.
pub fn kind_of(resource: &ResourceInstance) -> Option<&str> {
    let Some(arm_type) = azapi_type(resource).filter(|_| resource.kind == AZAPI) else {
        return resource.kind.strip_prefix("azurerm_");
    };
    let known = TYPES
        .iter()
        .find(|(_, own)| own.eq_ignore_ascii_case(arm_type));
    known.map(|(kind, _)| *kind)
}

/// Without its API version.
pub fn azapi_type(resource: &ResourceInstance) -> Option<&str> {
    resource.text("type")?.split('@').next()
}

/// The path of a field in the one provider or in the other.
pub fn path_in<'p>(resource: &ResourceInstance, azurerm: &'p str, azapi: &'p str) -> &'p str {
    if resource.kind == AZAPI {
        azapi
    } else {
        azurerm
    }
}

/// An id that is an attribute of a resource: its value, else the reference to it.
pub fn own_id(resource: &ResourceInstance, attribute: &str) -> Id {
    let path = Reference {
        resource,
        attribute: attribute.to_owned(),
    }
    .path();
    Id::new(&resource.text(&path).map_or_else(
        || format!("{}.{attribute}", resource.address),
        str::to_owned,
    ))
}

fn node_group_path(cluster: &ResourceInstance) -> &'static str {
    path_in(
        cluster,
        "node_resource_group",
        "body.properties.nodeResourceGroup",
    )
}

fn type_of(kind: &str) -> String {
    let known = TYPES.iter().find(|(own, _)| *own == kind);
    known.map_or_else(
        || format!("Terraform.azurerm/{kind}"),
        |(_, own)| (*own).to_owned(),
    )
}

/// `names` has one for each level of the type, or one for all.
fn within(group: &Scope, arm_type: &str, names: &[String]) -> Scope {
    let (namespace, levels) = arm_type.split_once('/').unwrap_or_default();
    let pairs = levels.split('/').zip(names.iter().cycle());
    pairs.fold(
        group.join("providers").join(namespace),
        |scope, (level, name)| scope.join(level).join(name),
    )
}

fn plural(kind: &str) -> &str {
    let known = TYPES.iter().find(|(own, _)| *own == kind);
    known
        .and_then(|(_, own)| own.rsplit('/').next())
        .unwrap_or(kind)
}

/// An attribute's address, in characters that a scope's segment may hold.
fn label(resource: &ResourceInstance, path: &str) -> String {
    format!("{}.{path}", resource.address)
        .replace('"', "")
        .replace(
            |c: char| !c.is_ascii_alphanumeric() && !"._-[]".contains(c),
            "_",
        )
}
