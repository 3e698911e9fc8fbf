//! The output of `aws iam get-account-authorization-details`.
//!
//! Exports run to tens of megabytes, so documents stay as text until a principal that holds them is asked for.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::aws::access::{Attached, Principal, inline_name, policy_name, trust_policy};
use crate::aws::arn::{EntityKind, Home, PrincipalName};
use crate::input::Source;
use crate::model::{Error, Fact, Origin, Result, Unread, text};

const COMMAND: &str = "aws iam get-account-authorization-details";

/// One account's users, roles, groups and managed policies.
pub struct Export<'a> {
    pub home: Option<Home>,
    /// `None` when no page has the list, which does not prove it empty.
    users: Option<ByName<EntityDetail<'a>>>,
    roles: Option<ByName<EntityDetail<'a>>>,
    groups: ByName<EntityDetail<'a>>,
    /// By ARN.
    policies: ByName<ManagedPolicyDetail<'a>>,
}

/// One of an export's lists, in order and by name. IAM's names ignore case.
struct ByName<T> {
    items: Vec<T>,
    positions: HashMap<String, Vec<usize>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ExportPage<'a> {
    #[serde(borrow)]
    user_detail_list: Option<Vec<EntityDetail<'a>>>,
    role_detail_list: Option<Vec<EntityDetail<'a>>>,
    #[serde(default)]
    group_detail_list: Vec<EntityDetail<'a>>,
    #[serde(default)]
    policies: Vec<ManagedPolicyDetail<'a>>,
    #[serde(default)]
    is_truncated: Value,
    marker: Option<String>,
    next_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct EntityDetail<'a> {
    #[serde(borrow, alias = "UserName", alias = "RoleName", alias = "GroupName")]
    name: Cow<'a, str>,
    #[serde(borrow)]
    arn: Cow<'a, str>,
    user_id: Option<String>,
    #[serde(
        default,
        alias = "UserPolicyList",
        alias = "RolePolicyList",
        alias = "GroupPolicyList"
    )]
    inline: Vec<InlinePolicyDetail<'a>>,
    #[serde(default)]
    attached_managed_policies: Vec<Attachment<'a>>,
    #[serde(default)]
    group_list: Vec<String>,
    permissions_boundary: Option<Attachment<'a>>,
    #[serde(default)]
    tags: Vec<Tag>,
    #[serde(borrow)]
    assume_role_policy_document: Option<&'a RawValue>,
    instance_profile_list: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct InlinePolicyDetail<'a> {
    #[serde(borrow)]
    policy_name: Cow<'a, str>,
    #[serde(borrow)]
    policy_document: &'a RawValue,
}

#[derive(Deserialize)]
struct Attachment<'a> {
    #[serde(borrow, rename = "PolicyArn", alias = "PermissionsBoundaryArn")]
    arn: Cow<'a, str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Tag {
    key: String,
    value: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ManagedPolicyDetail<'a> {
    #[serde(borrow)]
    arn: Cow<'a, str>,
    default_version_id: Option<String>,
    #[serde(default)]
    policy_version_list: Vec<PolicyVersion<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct PolicyVersion<'a> {
    #[serde(borrow)]
    document: &'a RawValue,
    version_id: Option<String>,
    #[serde(default)]
    is_default_version: Value,
}

impl<T> ByName<T> {
    fn new() -> Self {
        Self {
            items: Vec::new(),
            positions: HashMap::new(),
        }
    }

    fn extend(&mut self, items: Vec<T>, name: impl Fn(&T) -> &str) {
        for item in items {
            let positions = self.positions.entry(name(&item).to_ascii_lowercase());
            positions.or_default().push(self.items.len());
            self.items.push(item);
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &T> {
        let positions = self.positions.get(&name.to_ascii_lowercase());
        positions
            .into_iter()
            .flatten()
            .filter_map(|position| self.items.get(*position))
    }
}

impl<'a> Export<'a> {
    /// Reads the pages of one account from JSON files.
    pub fn parse(sources: &'a [Source]) -> Result<Self> {
        let mut export = Self {
            home: None,
            users: None,
            roles: None,
            groups: ByName::new(),
            policies: ByName::new(),
        };
        for source in sources {
            let pages: Vec<ExportPage<'a>> = source.json_values()?;
            if pages.last().is_some_and(|page| {
                is_true(&page.is_truncated) || page.marker.is_some() || page.next_token.is_some()
            }) {
                let error =
                    Error::new("the export is cut short: it ends with a marker for the next page");
                return Err(error
                    .cure(format!(
                        "run `{COMMAND}` without --max-items or --no-paginate"
                    ))
                    .at(&source.origin));
            }
            for page in pages {
                export.add(page, &source.origin)?;
            }
        }
        Ok(export)
    }

    fn add(&mut self, page: ExportPage<'a>, origin: &Origin) -> Result<()> {
        let entities = page
            .user_detail_list
            .iter()
            .chain(&page.role_detail_list)
            .flatten();
        let mut homes: BTreeSet<Home> = entities
            .filter_map(|entity| PrincipalName::parse(&entity.arn).ok()?.home)
            .collect();
        homes.extend(self.home.take());
        if homes.len() > 1 {
            let accounts = text::some_of(homes.iter().map(|home| &home.account));
            return Err(
                Error::new(format!("the export holds several accounts: {accounts}"))
                    .cure("check one account at a time")
                    .at(origin),
            );
        }
        self.home = homes.pop_first();
        for (all, more) in [
            (&mut self.users, page.user_detail_list),
            (&mut self.roles, page.role_detail_list),
        ] {
            if let Some(more) = more {
                all.get_or_insert_with(ByName::new)
                    .extend(more, |entity| &entity.name);
            }
        }
        self.groups
            .extend(page.group_detail_list, |group| &group.name);
        self.policies.extend(page.policies, |policy| &policy.arn);
        Ok(())
    }

    /// The names of its roles and users.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.roles
            .iter()
            .chain(&self.users)
            .flat_map(|list| &list.items)
            .map(|entity| &*entity.name)
    }

    /// Absent only where the export has the lists that it would be in.
    pub fn principal(&self, who: &PrincipalName) -> Result<Fact<Principal>> {
        let lists = [
            (EntityKind::Role, &self.roles),
            (EntityKind::User, &self.users),
        ];
        let lists = || {
            lists
                .into_iter()
                .filter(|(kind, _)| who.kind.is_none_or(|wanted| wanted == *kind))
        };
        let mut found = Vec::new();
        for (kind, list) in lists() {
            let named = list.iter().flat_map(|list| list.named(&who.name));
            found.extend(named.map(|entity| (kind, entity)));
        }
        match found.as_slice() {
            [] => Ok(lists()
                .find(|(_, list)| list.is_none())
                .map_or(Fact::Absent, |(kind, _)| {
                    Fact::Unread(left_out(&format!("list of {kind}s")))
                })),
            [(kind, entity)] => Ok(Fact::Present(self.read(*kind, entity))),
            [(first, _), .., (last, _)] if first != last => Err(who.names_both()),
            _ => Err(Error::new(format!("`{who}` stands twice in the export"))
                .cure("pass one export of the account")),
        }
    }

    fn read(&self, kind: EntityKind, entity: &EntityDetail<'_>) -> Principal {
        let mut policies = self.policies_of(&kind.to_string(), entity);
        let mut groups = Vec::new();
        for name in &entity.group_list {
            let given = match self.groups.named(name).next() {
                Some(group) => self.policies_of("group", group),
                None => vec![Attached::unread(
                    format!("the group {name}"),
                    left_out("such group"),
                )],
            };
            groups.push((
                name.to_string(),
                given.iter().map(|policy| policy.name.clone()).collect(),
            ));
            policies.extend(given);
        }
        // An export that was made anonymous may have no real account id.
        let by_name = |_| PrincipalName {
            kind: Some(kind),
            name: entity.name.to_string(),
            home: None,
            arn: None,
        };
        Principal {
            who: PrincipalName::parse(&entity.arn).unwrap_or_else(by_name),
            id: entity.user_id.clone(),
            tags: Fact::Present(
                entity
                    .tags
                    .iter()
                    .map(|tag| (tag.key.clone(), tag.value.clone().unwrap_or_default()))
                    .collect(),
            ),
            policies: Attached::in_order(policies),
            groups: Fact::Present(groups),
            boundary: entity
                .permissions_boundary
                .as_ref()
                .map_or(Fact::Absent, |boundary| {
                    Fact::Present(self.managed(&boundary.arn))
                }),
            trust: trust_policy(entity.assume_role_policy_document.map(as_text).as_deref()),
            instance_profile: entity
                .instance_profile_list
                .as_ref()
                .map_or(Fact::NOT_COVERED, |list| Fact::whether(!list.is_empty())),
        }
    }

    fn policies_of(&self, kind: &str, owner: &EntityDetail<'_>) -> Vec<Attached> {
        let inline = owner.inline.iter().map(|policy| {
            stored(
                inline_name(&policy.policy_name, kind, &owner.name),
                policy.policy_document,
            )
        });
        inline
            .chain(
                owner
                    .attached_managed_policies
                    .iter()
                    .map(|policy| self.managed(&policy.arn)),
            )
            .collect()
    }

    /// A managed policy's default version, else this release's copy.
    pub fn managed(&self, arn: &str) -> Attached {
        let version = self.policies.named(arn).next().and_then(|policy| {
            let versions = || policy.policy_version_list.iter();
            let by_id = || {
                versions().find(|version| {
                    version.version_id.is_some() && version.version_id == policy.default_version_id
                })
            };
            versions()
                .find(|version| is_true(&version.is_default_version))
                .or_else(by_id)
        });
        let name = policy_name(arn);
        let exported = version.map(|version| stored(name.to_owned(), version.document));
        exported
            .or_else(|| Attached::managed(arn))
            .unwrap_or_else(|| Attached::unread(name, left_out("document for it")))
    }
}

fn stored(name: String, document: &RawValue) -> Attached {
    Attached::stored(name, &as_text(document))
}

/// The CLI writes a document as an object, and the SDKs as a percent-encoded string.
fn as_text(document: &RawValue) -> Cow<'_, str> {
    serde_json::from_str::<String>(document.get()).map_or(document.get().into(), Cow::Owned)
}

fn left_out(what: &str) -> Unread {
    Unread::Failed(format!(
        "the export holds no {what}; run `{COMMAND}` without --filter or --query"
    ))
}

/// An export that was saved as YAML arrives with its booleans as text.
fn is_true(flag: &Value) -> bool {
    flag.as_bool().unwrap_or_else(|| {
        flag.as_str()
            .is_some_and(|text| text.eq_ignore_ascii_case("true"))
    })
}
