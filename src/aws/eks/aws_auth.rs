//! The aws-auth ConfigMap, by the rules of aws-iam-authenticator.
//!
//! It turns the caller's session into `role/NAME` and compares that, whole and without case, to each ARN as written.

use crate::aws::arn::{Arn, EntityKind, PrincipalName};
use crate::input::{Node, Source, Value};
use crate::model::reason::{MappingFlaw, MappingReason};
use crate::model::{Cause, Error, Judgement, Origin, Reason, Result, Unread};

const NODE_GROUPS: [&str; 2] = ["system:bootstrappers", "system:nodes"];
const NODE_NAME: &str = "{{EC2PrivateDNSName}}";
pub const LISTS: [&str; 3] = ["mapRoles", "mapUsers", "mapAccounts"];

#[derive(Clone, Default)]
pub struct AwsAuth {
    pub mappings: Vec<Mapping>,
    pub accounts: Vec<String>,
    /// Why some entries are not known yet.
    pub open: Vec<Unread>,
}

#[derive(Clone)]
pub struct Mapping {
    pub origin: Origin,
    /// Empty where the entry has none.
    pub arn: String,
    key: &'static str,
    username: String,
    groups: Vec<String>,
    /// The key whose value is not the list that the authenticator wants.
    not_a_list: Option<&'static str>,
}

impl AwsAuth {
    /// Adds one of [`LISTS`]. `origin` is where its key stands.
    pub fn add(&mut self, list: &str, text: &str, origin: &Origin) -> Result<()> {
        // A block's lines follow its key's. A quoted string's lines cannot be told.
        let place = |line: Option<usize>| Origin {
            line: origin.line.map(|key| key + line.unwrap_or_default()),
            ..origin.clone()
        };
        let within = |error: Error| Error {
            origin: Some(place(error.origin.and_then(|own| own.line))),
            ..error
        };
        let documents = Source::new(list, text).documents().map_err(within)?;
        let key = if list == "mapRoles" {
            "rolearn"
        } else {
            "userarn"
        };
        if let Some(root) = documents
            .iter()
            .map(|document| &document.root)
            .find(|root| !is_list(root))
        {
            let not_a_list = LISTS.into_iter().find(|name| *name == list);
            self.mappings.push(Mapping {
                not_a_list,
                ..Mapping::new(root, key, place(Some(root.line)))
            });
            return Ok(());
        }
        for entry in documents.iter().flat_map(|document| document.root.items()) {
            let origin = place(Some(entry.line));
            match list {
                "mapAccounts" => self.accounts.extend(entry.text().map(str::to_owned)),
                _ if !entry.is_map() => {
                    return Err(Error::new(format!("an entry of {list} is not a map"))
                        .cure("write `- rolearn: ARN` or `- userarn: ARN`")
                        .at(&origin));
                }
                _ => self.mappings.push(Mapping::new(entry, key, origin)),
            }
        }
        Ok(())
    }

    /// `node_roles` are those that are known to be nodes'.
    pub fn judge(
        &self,
        index: usize,
        mapping: &Mapping,
        node_roles: &[PrincipalName],
    ) -> Judgement {
        let is_same = |other: &&Mapping| {
            other.key == mapping.key && other.arn.eq_ignore_ascii_case(&mapping.arn)
        };
        let replaced_by = self
            .mappings
            .iter()
            .skip(index + 1)
            .rfind(is_same)
            .filter(|later| {
                (&later.username, &later.groups) != (&mapping.username, &mapping.groups)
            });
        let replaced = || replaced_by.map(|later| MappingFlaw::ReplacedBy(later.origin.clone()));
        let flaw = mapping
            .why_it_never_matches()
            .or_else(replaced)
            .or_else(|| mapping.flaw_as_node(node_roles));
        match flaw {
            Some(flaw) => {
                Judgement::denied(Cause::Mapping, Reason::Mapping(MappingReason::Flaw(flaw)))
            }
            None => Judgement::allowed(Reason::Mapping(MappingReason::CanMatch)),
        }
    }

    /// The entry that the authenticator would use: the last in mapRoles, else the last in mapUsers.
    pub fn mapping_of(&self, who: &PrincipalName) -> Option<&Mapping> {
        let fits = |mapping: &&Mapping| {
            mapping.why_it_never_matches().is_none() && mapping.is_meant_for(who)
        };
        ["rolearn", "userarn"].into_iter().find_map(|key| {
            self.mappings
                .iter()
                .filter(|mapping| mapping.key == key)
                .rfind(fits)
        })
    }
}

impl Mapping {
    /// The authenticator reads keys without regard to case.
    fn new(entry: &Node, key: &'static str, origin: Origin) -> Self {
        let field = |name: &str| {
            entry
                .entries()
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))
                .map(|(_, node)| node)
        };
        let text = |name: &str| {
            field(name)
                .and_then(Node::text)
                .unwrap_or_default()
                .to_owned()
        };
        let groups = field("groups")
            .into_iter()
            .flat_map(Node::items)
            .filter_map(Node::text)
            .map(str::to_owned);
        Self {
            origin,
            arn: text(key),
            key,
            username: text("username"),
            groups: groups.collect(),
            not_a_list: field("groups")
                .filter(|groups| !groups.is_null() && !is_list(groups))
                .map(|_| "groups"),
        }
    }

    /// Whether its ARN names this principal, though perhaps in a form that never matches.
    pub fn is_meant_for(&self, who: &PrincipalName) -> bool {
        PrincipalName::parse(&self.arn).is_ok_and(|own| {
            let paths_agree = own.kind != Some(EntityKind::User)
                || who
                    .arn
                    .as_ref()
                    .is_none_or(|arn| arn.eq_ignore_ascii_case(&self.arn));
            own.could_be(who) && paths_agree
        })
    }

    /// `None` for an ARN that the authenticator can match.
    pub fn why_it_never_matches(&self) -> Option<MappingFlaw> {
        if let Some(key) = self.not_a_list {
            return Some(MappingFlaw::NotAList(key));
        }
        let lower = self.arn.to_lowercase();
        let (Some(arn), true) = (Arn::parse(&lower), self.arn.trim() == self.arn) else {
            return Some(if self.arn.is_empty() {
                MappingFlaw::NoArn(self.key)
            } else {
                MappingFlaw::NotAnArn
            });
        };
        let right = |name: &str| format!("arn:{}:iam::{}:role/{name}", arn.partition, arn.account);
        let path: Vec<&str> = self
            .arn
            .splitn(6, ':')
            .last()
            .unwrap_or_default()
            .split('/')
            .collect();
        match (arn.resource.split('/').next(), path.as_slice()) {
            _ if self.arn.contains(['*', '?']) => Some(MappingFlaw::Wildcard),
            (Some("assumed-role"), [_, name, ..]) => {
                Some(MappingFlaw::SessionArn { right: right(name) })
            }
            (Some("role"), [_, _, .., name]) => {
                Some(MappingFlaw::RoleWithPath { right: right(name) })
            }
            (Some("role"), [_, name]) if arn.service != "iam" || !arn.region.is_empty() => {
                Some(MappingFlaw::NotARoleArn { right: right(name) })
            }
            (Some("role" | "user" | "root" | "federated-user"), _)
                if crate::aws::arn::is_account_id(arn.account) =>
            {
                None
            }
            _ => Some(MappingFlaw::NotAPrincipal),
        }
    }

    pub fn takes_only_instances(&self) -> bool {
        self.groups
            .iter()
            .chain([&self.username])
            .any(|text| text.contains(NODE_NAME))
    }

    fn flaw_as_node(&self, node_roles: &[PrincipalName]) -> Option<MappingFlaw> {
        let lacking: Vec<&str> = NODE_GROUPS
            .into_iter()
            .filter(|group| !self.groups.iter().any(|own| own == group))
            .collect();
        let is_nodes_role = node_roles.iter().any(|who| self.is_meant_for(who));
        let is_for_people = PrincipalName::parse(&self.arn)
            .is_ok_and(|who| who.kind != Some(EntityKind::Role) || who.permission_set().is_some())
            || (!is_nodes_role && lacking.len() == NODE_GROUPS.len() && !self.groups.is_empty());
        let is_for_nodes = is_nodes_role || self.username.starts_with("system:node:");
        if self.takes_only_instances() && is_for_people {
            Some(MappingFlaw::InstanceNameForPeople)
        } else if is_for_nodes && !lacking.is_empty() {
            Some(MappingFlaw::LacksNodeGroups(lacking))
        } else {
            None
        }
    }
}

fn is_list(node: &Node) -> bool {
    matches!(node.value, Value::List(_))
}
