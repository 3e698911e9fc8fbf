//! What the tenant holds, in the shapes of the REST API. It starts as `fixtures/azure/virtual-nodes` names things.

use serde_json::{Value, json};

use super::FakeArm;
use crate::support::{Run, Sandbox, repository};

macro_rules! in_subscription {
    ($($path:literal),*) => { concat!("/subscriptions/11111111-1111-1111-1111-111111111111", $($path),*) };
}
macro_rules! in_network {
    ($path:literal) => {
        in_subscription!(
            "/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/hub",
            $path
        )
    };
}

pub const SUBSCRIPTION_ID: &str = "11111111-1111-1111-1111-111111111111";
pub const SUBSCRIPTION: &str = in_subscription!();
pub const NETWORK_GROUP: &str = in_subscription!("/resourceGroups/network");
pub const NODE_GROUP: &str = in_subscription!("/resourceGroups/MC_apps_shop_westeurope");
pub const CLUSTER: &str = in_subscription!(
    "/resourceGroups/apps/providers/Microsoft.ContainerService/managedClusters/shop"
);
pub const REGISTRY: &str = in_subscription!(
    "/resourceGroups/apps/providers/Microsoft.ContainerRegistry/registries/images"
);
pub const VNET: &str = in_network!("");
pub const POD_SUBNET: &str = in_network!("/subnets/pods");
pub const NODE_SUBNET: &str = in_network!("/subnets/nodes");
pub const MANAGEMENT_GROUP: &str = "/providers/Microsoft.Management/managementGroups/platform";

pub const CONNECTOR: &str = "aaaaaaaa-0000-4000-8000-000000000000";
pub const KUBELET: &str = "bbbbbbbb-0000-4000-8000-000000000000";
pub const CONTROL_PLANE: &str = "cccccccc-0000-4000-8000-000000000000";
/// Who is signed in.
pub const DEPLOYER: &str = "dddddddd-0000-4000-8000-000000000000";
pub const DEPLOYER_CLIENT: &str = "dddddddd-0000-4000-8000-000000000001";
pub const STRANGER: &str = "eeeeeeee-0000-4000-8000-000000000000";
pub const GROUP: &str = "ffffffff-0000-4000-8000-000000000000";
pub const EVERYONE: &str = "00000000000000000000000000000000";

pub const OWNER: &str = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635";
pub const CONTRIBUTOR: &str = "b24988ac-6180-42a0-ab88-20f7382dd24c";
pub const READER: &str = "acdd72a7-3385-48ef-bd42-f606fba81ae7";
pub const NETWORK_CONTRIBUTOR: &str = "4d97b98b-1d4f-4787-a291-c67834d212e7";
pub const CUSTOM: &str = "99999999-0000-4000-8000-000000000000";

pub const READ_SUBNET: &str = "Microsoft.Network/virtualNetworks/subnets/read";
pub const WRITE_SUBNET: &str = "Microsoft.Network/virtualNetworks/subnets/write";
pub const JOIN_SUBNET: &str = "Microsoft.Network/virtualNetworks/subnets/join/action";
pub const ASSIGN_ROLE: &str = "Microsoft.Authorization/roleAssignments/write";

#[derive(Clone, Default)]
pub struct Tenant {
    pub assignments: Vec<Value>,
    pub eligible: Vec<Value>,
    pub roles: Vec<Value>,
    pub denies: Vec<Value>,
    pub locks: Vec<Value>,
    /// Azure Policy's assignments, definitions, initiatives and exemptions.
    pub policies: Vec<Value>,
    /// Clusters, subnets, identities, their credentials, and vaults.
    pub resources: Vec<Value>,
    pub unregistered: Vec<&'static str>,
    /// The principals in [`GROUP`].
    pub members: Vec<&'static str>,
    /// Scopes that do not exist.
    pub missing: Vec<&'static str>,
    /// The object id that a client secret signs in as, which may read nothing about access.
    pub blind_client: Option<&'static str>,
}

pub fn principal_type(id: &str) -> &'static str {
    match id {
        GROUP => "Group",
        DEPLOYER => "User",
        EVERYONE => "Everyone",
        _ => "ServicePrincipal",
    }
}

fn row(kind: &str, name: &str, scope: &str, properties: Value) -> Value {
    let kind = format!("Microsoft.Authorization/{kind}");
    json!({"id": format!("{scope}/providers/{kind}/{name}"), "name": name, "type": kind, "properties": properties})
}

pub fn assignment(principal: &str, role: &str, scope: &str) -> Value {
    let role_id =
        format!("{SUBSCRIPTION}/providers/Microsoft.Authorization/roleDefinitions/{role}");
    let properties = json!({"principalId": principal, "principalType": principal_type(principal), "roleDefinitionId": role_id, "scope": scope});
    row(
        "roleAssignments",
        &format!("{principal:.8}-{role:.8}-{}", scope.len()),
        scope,
        properties,
    )
}

/// Adds properties to a row.
pub fn with(mut row: Value, properties: Value) -> Value {
    row["properties"]
        .as_object_mut()
        .unwrap()
        .extend(properties.as_object().unwrap().clone());
    row
}

pub fn cluster() -> Value {
    serde_json::from_slice(
        &std::fs::read(repository("fixtures/azure/virtual-nodes/cluster.json")).unwrap(),
    )
    .unwrap()
}

impl Tenant {
    pub fn new() -> Self {
        let all_but_access = json!([{"actions": ["*"], "notActions": ["Microsoft.Authorization/*/Write", "Microsoft.Authorization/*/Delete"]}]);
        Self::default()
            .role(OWNER, "Owner", json!([{"actions": ["*"]}]))
            .role(CONTRIBUTOR, "Contributor", all_but_access)
            .role(READER, "Reader", json!([{"actions": ["*/read"]}]))
            .role(
                NETWORK_CONTRIBUTOR,
                "Network Contributor",
                json!([{"actions": ["Microsoft.Network/*"]}]),
            )
    }

    /// With the cluster, and what AKS itself grants.
    pub fn with_cluster(cluster: Value) -> Self {
        Self {
            resources: vec![cluster],
            ..Self::new()
        }
        .assign(CONNECTOR, CONTRIBUTOR, NODE_GROUP)
        .assign(CONTROL_PLANE, CONTRIBUTOR, NODE_GROUP)
    }

    pub fn role(mut self, id: &str, name: &str, permissions: Value) -> Self {
        let properties =
            json!({"roleName": name, "assignableScopes": ["/"], "permissions": permissions});
        self.roles
            .push(row("roleDefinitions", id, SUBSCRIPTION, properties));
        self
    }

    pub fn assign(self, principal: &str, role: &str, scope: &str) -> Self {
        self.add(assignment(principal, role, scope))
    }

    pub fn add(mut self, assignment: Value) -> Self {
        self.assignments.push(assignment);
        self
    }

    pub fn eligible_for(mut self, principal: &str, role: &str, scope: &str) -> Self {
        self.eligible.push(with(
            assignment(principal, role, scope),
            json!({"roleEligibilityScheduleId": "schedule"}),
        ));
        self
    }

    /// Denies all but reads. `properties` changes that.
    pub fn deny(mut self, principal: &str, scope: &str, properties: Value) -> Self {
        let deny = json!({
            "denyAssignmentName": "freeze", "scope": scope,
            "principals": [{"id": principal, "type": principal_type(principal)}],
            "permissions": [{"actions": ["*"], "notActions": ["*/read"]}],
        });
        self.denies.push(with(
            row("denyAssignments", "freeze", scope, deny),
            properties,
        ));
        self
    }

    pub fn lock(mut self, level: &str, scope: &str) -> Self {
        self.locks
            .push(row("locks", "keep", scope, json!({"level": level})));
        self
    }

    /// `kind` is such as `policyAssignments`.
    pub fn policy(mut self, kind: &str, name: &str, scope: &str, mut properties: Value) -> Self {
        if kind == "policyAssignments" {
            properties["scope"] = scope.into();
        }
        self.policies.push(row(kind, name, scope, properties));
        self
    }

    /// Assigns a definition of the same name, which denies where the condition holds.
    pub fn forbid(self, name: &str, condition: Value, assignment: Value) -> Self {
        let rule =
            json!({"mode": "All", "policyRule": {"if": condition, "then": {"effect": "Deny"}}});
        let id =
            format!("{SUBSCRIPTION}/providers/Microsoft.Authorization/policyDefinitions/{name}");
        let assignment = crate::support::account::with(assignment, "policyDefinitionId", id);
        self.policy("policyDefinitions", name, SUBSCRIPTION, rule)
            .policy("policyAssignments", name, SUBSCRIPTION, assignment)
    }

    /// A folder that holds the tenant in `azure/`, as `az` prints it.
    pub fn files(&self) -> Sandbox {
        let flatten = |row: &Value| {
            let mut flat = row.as_object().unwrap().clone();
            let nested = flat.remove("properties");
            flat.extend(
                nested
                    .iter()
                    .flat_map(|nested| nested.as_object().unwrap().clone()),
            );
            Value::Object(flat)
        };
        let provider = |name| json!({"id": format!("{SUBSCRIPTION}/providers/{name}"), "namespace": name, "registrationState": "NotRegistered"});
        let providers = self.unregistered.iter().map(provider).collect();
        let sandbox = Sandbox::new();
        let lists = [
            ("assignments", &self.assignments),
            ("eligible", &self.eligible),
            ("roles", &self.roles),
            ("denies", &self.denies),
            ("locks", &self.locks),
            ("policies", &self.policies),
            ("resources", &self.resources),
            ("providers", &providers),
        ];
        for (name, rows) in lists {
            sandbox.write(
                &format!("azure/{name}.json"),
                Value::from_iter(rows.iter().map(flatten)),
            );
        }
        sandbox
    }

    pub fn live(&self, line: &str) -> Run {
        FakeArm::serve(self).report(line)
    }

    pub fn offline(&self, line: &str) -> Run {
        self.files().report(&format!("{line} --against azure"))
    }

    /// Runs a check live and offline. Both must find these gaps, and give each phrase.
    #[track_caller]
    pub fn finds(&self, line: &str, gaps: &[&str], phrases: &[&str]) {
        let code = if gaps.is_empty() {
            0
        } else if gaps.iter().any(|gap| gap.contains(" denied ")) {
            1
        } else {
            3
        };
        for run in [self.live(line), self.offline(line)] {
            let run = phrases
                .iter()
                .fold(run.exits(code), |run, phrase| run.says(phrase));
            assert_eq!(run.gaps(), gaps);
        }
    }

    /// Asks live and offline whether the deployer may, and expects "allowed" or "VERDICT CAUSE".
    #[track_caller]
    pub fn answers(&self, operation: &str, scope: &str, expected: &str) {
        let gap = format!("caller {operation} {expected}");
        self.finds(
            &can(operation, scope),
            &Vec::from_iter((expected != "allowed").then_some(gap.as_str())),
            &[],
        );
    }
}

pub fn can(operation: &str, scope: &str) -> String {
    format!("can {operation} --resource {scope} --principal {DEPLOYER}")
}

pub fn check_connector() -> String {
    format!("check aks-aci-connector --var cluster={CLUSTER}")
}
