//! AWS accounts for tests, in the shape of `get-account-authorization-details`. One serves both as a file for
//! `--against` and as what the fake endpoint holds.

use std::fmt;

use serde_json::{Value, json};

pub const ACCOUNT: &str = "111122223333";
pub const TKG_ROLES: [&str; 3] = [
    "control-plane.tkg.cloud.vmware.com",
    "controllers.tkg.cloud.vmware.com",
    "nodes.tkg.cloud.vmware.com",
];

#[derive(Clone)]
pub struct Account(pub Value);

pub fn policy(statements: impl IntoIterator<Item = Value>) -> Value {
    json!({ "Version": "2012-10-17", "Statement": statements.into_iter().collect::<Vec<_>>() })
}

/// Actions and resources are split at spaces.
pub fn allow(actions: &str, resources: &str) -> Value {
    json!({ "Effect": "Allow", "Action": actions.split(' ').collect::<Vec<_>>(), "Resource": resources.split(' ').collect::<Vec<_>>() })
}

pub fn deny(actions: &str, resources: &str) -> Value {
    with(allow(actions, resources), "Effect", "Deny")
}

pub fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

pub fn admin() -> Value {
    policy([allow("*", "*")])
}

pub fn arn(resource: &str) -> String {
    format!("arn:aws:iam::{ACCOUNT}:{resource}")
}

/// The items of a list that may be left out, or be a single item.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(
        if value.is_null() {
            &[]
        } else {
            std::slice::from_ref(value)
        },
        Vec::as_slice,
    )
}

impl Account {
    pub fn new() -> Self {
        Self(
            json!({ "UserDetailList": [], "GroupDetailList": [], "RoleDetailList": [], "Policies": [] }),
        )
    }

    /// The demo's: `deployer` lacks only secretsmanager:CreateSecret.
    pub fn demo() -> Self {
        Self(serde_json::from_str(include_str!("../../fixtures/demo/account.json")).unwrap())
    }

    /// TKG's three roles, each an administrator, and the user `deployer` with this policy.
    pub fn tkg(deployer: Value) -> Self {
        TKG_ROLES
            .into_iter()
            .fold(Self::new().user("deployer", [deployer]), |account, role| {
                account.role(role, [admin()])
            })
    }

    /// The same account under another id.
    pub fn numbered(&self, id: &str) -> Self {
        Self(serde_json::from_str(&self.0.to_string().replace(ACCOUNT, id)).unwrap())
    }

    pub fn user(self, name: &str, inline: impl IntoIterator<Item = Value>) -> Self {
        self.add("User", name, inline)
    }

    /// The name may have a path before it.
    pub fn role(self, name: &str, inline: impl IntoIterator<Item = Value>) -> Self {
        self.add("Role", name, inline)
    }

    fn add(mut self, kind: &str, path: &str, inline: impl IntoIterator<Item = Value>) -> Self {
        let inline = inline
            .into_iter()
            .enumerate()
            .map(|(index, document)| json!({ "PolicyName": format!("inline{index}"), "PolicyDocument": document }));
        let entity = json!({
            format!("{kind}Name"): path.rsplit('/').next(),
            format!("{kind}Id"): "AIDAEXAMPLE",
            "Arn": arn(&format!("{}/{path}", kind.to_lowercase())),
            format!("{kind}PolicyList"): inline.collect::<Vec<_>>(),
            "AttachedManagedPolicies": [],
        });
        self.0[format!("{kind}DetailList")]
            .as_array_mut()
            .unwrap()
            .push(entity);
        self
    }

    /// Adds a customer managed policy.
    pub fn managed(mut self, name: &str, document: Value) -> Self {
        let versions = [
            json!({ "VersionId": "v2", "IsDefaultVersion": false, "Document": admin() }),
            json!({ "VersionId": "v1", "IsDefaultVersion": true, "Document": document }),
        ];
        self.0["Policies"].as_array_mut().unwrap().push(json!({ "PolicyName": name, "Arn": arn(&format!("policy/{name}")), "DefaultVersionId": "v1", "PolicyVersionList": versions }));
        self
    }

    /// Adds the document of an AWS managed policy, as an export does for those in use.
    pub fn aws_managed(mut self, arn: &str) -> Self {
        let document: Value =
            serde_json::from_str(&iamready::aws::table::managed_policy(arn).unwrap()).unwrap();
        let versions = [json!({ "IsDefaultVersion": true, "Document": document })];
        self.0["Policies"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "Arn": arn, "PolicyVersionList": versions }));
        self
    }

    /// Attaches a policy of this account by name, or any by ARN.
    pub fn attach(mut self, owner: &str, policy: &str) -> Self {
        let arn = if policy.starts_with("arn:") {
            policy.to_owned()
        } else {
            arn(&format!("policy/{policy}"))
        };
        self.entity_mut(owner)["AttachedManagedPolicies"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "PolicyArn": arn }));
        self
    }

    pub fn boundary(self, owner: &str, document: Value) -> Self {
        self.managed("boundary", document).set(
            owner,
            "PermissionsBoundary",
            json!({ "PermissionsBoundaryArn": arn("policy/boundary") }),
        )
    }

    pub fn set(mut self, owner: &str, key: &str, value: Value) -> Self {
        self.entity_mut(owner)[key] = value;
        self
    }

    /// `kind` is `User`, `Role` or `Group`.
    pub fn entity(&self, kind: &str, name: &str) -> Option<&Value> {
        items(&self.0[format!("{kind}DetailList")])
            .iter()
            .find(|entity| entity[format!("{kind}Name")] == name)
    }

    /// The default version of a managed policy.
    pub fn document(&self, arn: &Value) -> Option<&Value> {
        let policy = items(&self.0["Policies"])
            .iter()
            .find(|policy| policy["Arn"] == *arn)?;
        items(&policy["PolicyVersionList"])
            .iter()
            .find(|version| version["IsDefaultVersion"] == true)
            .map(|version| &version["Document"])
    }

    fn entity_mut(&mut self, name: &str) -> &mut Value {
        let mut entities = self
            .0
            .as_object_mut()
            .unwrap()
            .values_mut()
            .flat_map(|list| list.as_array_mut().unwrap());
        entities
            .find(|entity| {
                ["UserName", "RoleName", "GroupName"]
                    .iter()
                    .any(|key| entity[key] == name)
            })
            .unwrap()
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}
