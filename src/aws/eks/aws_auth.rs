//! The aws-auth ConfigMap, by the rules of aws-iam-authenticator.
//!
//! It turns the caller's session into `role/NAME` and compares that, whole and without case, to each ARN as written.

use crate::aws::arn::{Arn, EntityKind, Who};
use crate::input::{Node, Source, hole};
use crate::model::{Cause, Error, Judgement, Origin, Result, Unread, text};

const NODE_GROUPS: [&str; 2] = ["system:bootstrappers", "system:nodes"];
const NODE_NAME: &str = "{{EC2PrivateDNSName}}";
pub const LISTS: [&str; 3] = ["mapRoles", "mapUsers", "mapAccounts"];

#[derive(Clone, Default)]
pub struct AwsAuth {
    pub mappings: Vec<Mapping>,
    pub accounts: Vec<String>,
    /// The lists that are known only after apply.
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
}

impl AwsAuth {
    /// Adds one of [`LISTS`]. `origin` is where its key stands.
    pub fn add(&mut self, list: &str, text: &str, origin: &Origin) -> Result<()> {
        if let Some(why) = hole::first(text) {
            self.open.push(why);
            return Ok(());
        }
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
        for entry in documents.iter().flat_map(|document| document.root.items()) {
            let origin = place(Some(entry.line));
            match list {
                "mapAccounts" => self.accounts.extend(entry.text().map(str::to_owned)),
                _ if !entry.is_map() => {
                    return Err(Error::new(format!("an entry of {list} is not a map"))
                        .cure("write `- rolearn: ARN` or `- userarn: ARN`")
                        .at(&origin));
                }
                _ => self.mappings.push(Mapping::new(
                    entry,
                    if list == "mapRoles" {
                        "rolearn"
                    } else {
                        "userarn"
                    },
                    origin,
                )),
            }
        }
        Ok(())
    }

    /// `node_roles` are those that are known to be nodes'.
    pub fn judge(&self, index: usize, mapping: &Mapping, node_roles: &[Who]) -> Judgement {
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
        let replaced = || {
            replaced_by.map(|later| {
                format!(
                    "The entry for the same ARN at {} replaces this one, groups and all; merge the two",
                    later.origin
                )
            })
        };
        let flaw = mapping
            .why_it_never_matches()
            .or_else(replaced)
            .or_else(|| mapping.flaw_as_node(node_roles));
        flaw.map_or_else(
            || Judgement::allowed("It can match"),
            |flaw| Judgement::denied(Cause::Mapping, flaw),
        )
    }

    /// The entry that the authenticator would use: the last in mapRoles, else the last in mapUsers.
    pub fn mapping_of(&self, who: &Who) -> Option<&Mapping> {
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
        }
    }

    /// Whether its ARN names this principal, though perhaps in a form that never matches.
    pub fn is_meant_for(&self, who: &Who) -> bool {
        Who::parse(&self.arn).is_ok_and(|own| {
            let paths_agree = own.kind != Some(EntityKind::User)
                || who
                    .arn
                    .as_ref()
                    .is_none_or(|arn| arn.eq_ignore_ascii_case(&self.arn));
            own.could_be(who) && paths_agree
        })
    }

    pub fn why_it_never_matches(&self) -> Option<String> {
        let lower = self.arn.to_lowercase();
        let Some(arn) = Arn::parse(&lower).filter(|_| self.arn.trim() == self.arn) else {
            return Some(if self.arn.is_empty() {
                format!("The entry has no `{}`, so it is dropped", self.key)
            } else {
                "This is not an ARN".to_owned()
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
            _ if self.arn.contains(['*', '?']) => {
                Some("aws-auth has no wildcards; list each role".to_owned())
            }
            (Some("assumed-role"), [_, name, ..]) => Some(format!(
                "A session's ARN never matches; write {}",
                right(name)
            )),
            (Some("role"), [_, _, .., name]) => Some(format!(
                "A role's ARN with a path never matches; write {}",
                right(name)
            )),
            (Some("role"), [_, name]) if arn.service != "iam" || !arn.region.is_empty() => {
                Some(format!("This is not a role's ARN; write {}", right(name)))
            }
            (Some("role" | "user" | "root" | "federated-user"), _)
                if crate::aws::arn::is_account_id(arn.account) =>
            {
                None
            }
            _ => Some(
                "Only the ARN of a role or a user, with its account's twelve digits, can match"
                    .to_owned(),
            ),
        }
    }

    pub fn takes_only_instances(&self) -> bool {
        self.groups
            .iter()
            .chain([&self.username])
            .any(|text| text.contains(NODE_NAME))
    }

    fn flaw_as_node(&self, node_roles: &[Who]) -> Option<String> {
        let lacking: Vec<&str> = NODE_GROUPS
            .into_iter()
            .filter(|group| !self.groups.iter().any(|own| own == group))
            .collect();
        let is_nodes_role = node_roles.iter().any(|who| self.is_meant_for(who));
        let is_for_people = Who::parse(&self.arn)
            .is_ok_and(|who| who.kind != Some(EntityKind::Role) || who.permission_set().is_some())
            || (!is_nodes_role && lacking.len() == NODE_GROUPS.len() && !self.groups.is_empty());
        if self.takes_only_instances() && is_for_people {
            Some(format!(
                "{NODE_NAME} fails for every session that is not an EC2 instance's; for people, write {{{{SessionName}}}}"
            ))
        } else {
            let is_for_nodes = is_nodes_role || self.username.starts_with("system:node:");
            (is_for_nodes && !lacking.is_empty()).then(|| {
                format!(
                    "Nodes cannot join without {}; add it under `groups`",
                    text::join(lacking, " and ")
                )
            })
        }
    }
}
