//! The `aws` section of a snapshot. It is a released format, so it has types of its own: add fields, never change them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::aws::access::{Attached, Caller, Organization, Principal, ScpLevel};
use crate::aws::account::{Account, DefaultVolumeKey, PrincipalRecord};
use crate::aws::arn::PrincipalName;
use crate::aws::eks::Cluster;
use crate::aws::holder::Holder;
use crate::aws::policy::{Dialect, Draft, Policy};
use crate::aws::resources::{Guard, ResourcePolicies};
use crate::aws::simulation::{Answer, Answers, Query};
use crate::model::{Fact, NeedContext, Unread};

/// Policies by their text. A snapshot repeats a managed one for each principal that has it.
type Parsed = HashMap<String, Result<Arc<Policy>, Unread>>;

/// An [`Account`] as a snapshot holds it.
#[derive(Serialize, Deserialize)]
pub struct StoredAccount {
    pub caller: PrincipalName,
    long_term_keys: bool,
    region: Option<String>,
    organization: Fact<String>,
    scps: Fact<Vec<StoredLevel>>,
    principals: Vec<StoredRecord>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    clusters: BTreeMap<String, Fact<Cluster>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    oidc_providers: BTreeMap<String, Fact<Vec<String>>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    boundaries: BTreeMap<String, StoredPolicy>,
    #[serde(default, skip_serializing_if = "is_not_covered")]
    rcps: Fact<Vec<StoredPolicy>>,
    /// By ARN.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    resource_policies: BTreeMap<String, StoredGuard>,
    /// By region.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    default_volume_keys: BTreeMap<String, Fact<DefaultVolumeKey>>,
}

#[derive(Serialize, Deserialize)]
struct StoredGuard {
    policy: Fact<StoredPolicy>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    grants: Vec<StoredPolicy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_aws_managed: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredLevel {
    target: String,
    policies: Vec<StoredPolicy>,
}

#[derive(Serialize, Deserialize)]
struct StoredRecord {
    name: PrincipalName,
    access: Fact<StoredPrincipal>,
    simulated: Vec<StoredAnswers>,
}

#[derive(Serialize, Deserialize)]
struct StoredPrincipal {
    /// A session's ARN stands for a role whose path is not known.
    arn: PrincipalName,
    arn_is_exact: bool,
    id: Option<String>,
    tags: Fact<BTreeMap<String, String>>,
    policies: Vec<StoredPolicy>,
    boundary: Fact<StoredPolicy>,
    #[serde(default)]
    trust: Fact<StoredTrust>,
    #[serde(default)]
    instance_profile: Fact<()>,
}

#[derive(Serialize, Deserialize)]
struct StoredPolicy {
    name: String,
    document: Fact<JsonText>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    built_in: bool,
}

/// A JSON value, held as text because its tree takes ten times the memory.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "serde_json::Value", into = "serde_json::Value")]
struct JsonText(String);

impl From<serde_json::Value> for JsonText {
    fn from(value: serde_json::Value) -> Self {
        Self(value.to_string())
    }
}

impl From<JsonText> for serde_json::Value {
    fn from(JsonText(text): JsonText) -> Self {
        serde_json::from_str(&text).unwrap_or_default()
    }
}

#[derive(Serialize, Deserialize)]
struct StoredTrust {
    /// An object, or its JSON as text.
    document: serde_json::Value,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_concealed: bool,
}

/// What the simulator said in one context, by resource and then action.
#[derive(Serialize, Deserialize)]
struct StoredAnswers {
    context: NeedContext,
    answers: BTreeMap<String, BTreeMap<String, Fact<Answer>>>,
}

impl StoredAccount {
    /// Only a live read knows its caller, and only that is stored.
    pub fn new(account: &Account) -> Option<Self> {
        let caller = account.caller.as_ref()?;
        let level = |level: &ScpLevel| StoredLevel {
            target: level.target.clone(),
            policies: level.policies.iter().map(StoredPolicy::new).collect(),
        };
        Some(Self {
            caller: caller.who.clone(),
            long_term_keys: caller.long_term_keys,
            region: account.region.clone(),
            organization: account.organization.id.clone(),
            scps: account
                .organization
                .scps
                .as_ref()
                .map(|levels| levels.iter().map(level).collect()),
            principals: account.records.iter().map(StoredRecord::new).collect(),
            rcps: account
                .organization
                .rcps
                .as_ref()
                .map(|all| all.iter().map(StoredPolicy::new).collect()),
            resource_policies: account
                .resources
                .read
                .iter()
                .map(|(holder, guard)| (holder.arn.clone(), StoredGuard::new(guard)))
                .collect(),
            default_volume_keys: account.default_volume_keys.clone(),
            clusters: account.clusters.clone(),
            oidc_providers: account.providers.clone(),
            boundaries: account
                .boundaries
                .iter()
                .map(|(arn, policy)| (arn.clone(), StoredPolicy::new(policy)))
                .collect(),
        })
    }

    /// Takes in what another check read with the same credentials.
    pub fn absorb(&mut self, other: Self) {
        self.default_volume_keys.extend(other.default_volume_keys);
        self.clusters.extend(other.clusters);
        self.oidc_providers.extend(other.oidc_providers);
        self.boundaries.extend(other.boundaries);
        self.resource_policies.extend(other.resource_policies);
        if is_not_covered(&self.rcps) {
            self.rcps = other.rcps;
        }
        let mut positions = BTreeMap::new();
        for (position, record) in self.principals.iter().enumerate() {
            positions.entry(record.name.clone()).or_insert(position);
        }
        for record in other.principals {
            let position = positions.entry(record.name.clone());
            let position = *position.or_insert(self.principals.len());
            match self.principals.get_mut(position) {
                Some(known) => known.simulated.extend(record.simulated),
                None => self.principals.push(record),
            }
        }
    }

    pub fn into_account(self) -> Account {
        let level = |level: StoredLevel| ScpLevel {
            target: level.target,
            policies: level
                .policies
                .into_iter()
                .map(StoredPolicy::attach)
                .collect(),
        };
        let (mut resources, mut parsed) = (ResourcePolicies::default(), Parsed::new());
        for (arn, stored) in self.resource_policies {
            if let Some(holder) = Holder::of(&arn) {
                resources.read.insert(holder, stored.into_guard());
            }
        }
        Account {
            resources,
            home: self.caller.home.clone(),
            region: self.region,
            caller: Some(Caller {
                who: self.caller,
                long_term_keys: self.long_term_keys,
            }),
            organization: Organization {
                rcps: self.rcps.map(|all| {
                    all.into_iter()
                        .map(StoredPolicy::attach_to_resource)
                        .collect()
                }),
                ..Organization::new(
                    self.organization,
                    self.scps
                        .map(|levels| levels.into_iter().map(level).collect()),
                )
            },
            records: self
                .principals
                .into_iter()
                .map(|record| record.into_record(&mut parsed))
                .collect(),
            default_volume_keys: self.default_volume_keys,
            clusters: self.clusters,
            associations: Default::default(),
            providers: self.oidc_providers,
            boundaries: self
                .boundaries
                .into_iter()
                .map(|(arn, policy)| (arn, policy.attach()))
                .collect(),
        }
    }
}

impl StoredRecord {
    fn new(record: &PrincipalRecord) -> Self {
        let access = record.principal.as_ref().map(|principal| StoredPrincipal {
            arn: principal.who.clone(),
            arn_is_exact: principal.who.arn.is_some(),
            id: principal.id.clone(),
            tags: principal.tags.clone(),
            policies: principal.policies.iter().map(StoredPolicy::new).collect(),
            boundary: principal.boundary.as_ref().map(StoredPolicy::new),
            trust: StoredTrust::new(&principal.trust),
            instance_profile: principal.instance_profile.clone(),
        });
        let mut by_context: BTreeMap<&NeedContext, StoredAnswers> = BTreeMap::new();
        for (query, answer) in &record.answers {
            let new = || StoredAnswers {
                context: NeedContext::clone(&query.context),
                answers: BTreeMap::new(),
            };
            let by_action = by_context
                .entry(&query.context)
                .or_insert_with(new)
                .answers
                .entry(query.resource.clone());
            by_action
                .or_default()
                .insert(query.action.clone(), answer.clone().into());
        }
        Self {
            name: record.asked_as.clone(),
            access,
            simulated: by_context.into_values().collect(),
        }
    }

    fn into_record(self, parsed: &mut Parsed) -> PrincipalRecord {
        let principal = self.access.map(|stored| Principal {
            who: PrincipalName {
                arn: if stored.arn_is_exact {
                    stored.arn.arn
                } else {
                    None
                },
                ..stored.arn
            },
            id: stored.id,
            groups: Fact::NOT_COVERED,
            tags: stored.tags,
            policies: stored
                .policies
                .into_iter()
                .map(|policy| policy.attach_once(parsed))
                .collect(),
            boundary: stored.boundary.map(|policy| policy.attach_once(parsed)),
            trust: stored.trust.map(StoredTrust::into_draft),
            instance_profile: stored.instance_profile,
        });
        let mut answers = Answers::new();
        for StoredAnswers {
            context,
            answers: by_resource,
        } in self.simulated
        {
            let context = Arc::new(context);
            for (resource, by_action) in by_resource {
                let query = |action| Query {
                    context: context.clone(),
                    resource: resource.clone(),
                    action,
                };
                answers.extend(
                    by_action
                        .into_iter()
                        .map(|(action, answer)| (query(action), stored_value(answer))),
                );
            }
        }
        PrincipalRecord {
            asked_as: self.name,
            principal,
            answers,
            is_changed: false,
        }
    }
}

impl StoredPolicy {
    fn new(policy: &Attached) -> Self {
        let document = policy
            .document
            .clone()
            .map(|document| JsonText(document.json.clone()));
        Self {
            name: policy.name.clone(),
            document: document.into(),
            built_in: policy.built_in,
        }
    }

    fn attach(self) -> Attached {
        self.attach_as(Dialect::Stored)
    }

    fn attach_once(self, parsed: &mut Parsed) -> Attached {
        let Fact::Present(JsonText(json)) = &self.document else {
            return self.attach();
        };
        let parse = |json: &String| Attached::stored(&self.name, json).document;
        Attached {
            document: parsed.entry(json.clone()).or_insert_with_key(parse).clone(),
            name: self.name,
            built_in: self.built_in,
        }
    }

    fn attach_to_resource(self) -> Attached {
        self.attach_as(Dialect::StoredResource)
    }

    fn attach_as(self, dialect: Dialect) -> Attached {
        match stored_value(self.document) {
            Ok(JsonText(json)) => Attached {
                built_in: self.built_in,
                ..Attached::stored_as(self.name, &json, dialect)
            },
            Err(why) => Attached::unread(self.name, why),
        }
    }
}

impl StoredGuard {
    fn new(guard: &Guard) -> Self {
        Self {
            policy: guard.policy.as_ref().map(StoredPolicy::new),
            grants: guard.grants.iter().map(StoredPolicy::new).collect(),
            target: guard.target.clone(),
            is_aws_managed: guard.is_aws_managed,
        }
    }

    fn into_guard(self) -> Guard {
        Guard {
            policy: self.policy.map(StoredPolicy::attach_to_resource),
            grants: self
                .grants
                .into_iter()
                .map(StoredPolicy::attach_to_resource)
                .collect(),
            target: self.target,
            is_aws_managed: self.is_aws_managed,
        }
    }
}

fn is_not_covered<T>(fact: &Fact<T>) -> bool {
    fact.unread() == Some(&Unread::NotCovered)
}

impl StoredTrust {
    /// The format has no holes, and a `*` in place of one would trust too much.
    fn new(trust: &Fact<Draft>) -> Fact<Self> {
        if let Some(hole) = trust
            .present()
            .and_then(|draft| draft.document.first_hole())
        {
            return Fact::Unread(hole.why());
        }
        trust.as_ref().map(|draft| Self {
            document: draft.document.widened(),
            is_concealed: draft.is_concealed,
        })
    }

    fn into_draft(self) -> Draft {
        Draft {
            document: self.document.into(),
            is_concealed: self.is_concealed,
        }
    }
}

/// For facts that are never absent.
fn stored_value<T>(fact: Fact<T>) -> Result<T, Unread> {
    match fact {
        Fact::Present(value) => Ok(value),
        Fact::Unread(why) => Err(why),
        Fact::Absent => Err(Unread::Failed("the snapshot lacks it".to_owned())),
    }
}
