//! The AWS provider's resources in a Terraform plan or state.

mod cluster;
mod document;

pub use cluster::PlannedAccess;
use serde_json::Value;

use self::document::draft;
use super::declared::{Declared, Entity, Has, Link, Managed, Owner};
use crate::aws::arn::{Arn, Home, is_account_id};
use crate::aws::eks::Association;
use crate::aws::policy::{Draft, listed};
use crate::input::hole;
use crate::model::{Fact, Unread};
use crate::terraform::{Found, Later, Plan, Resource};

const OWNERS: [(Owner, &str); 3] = [
    (Owner::Role, "role"),
    (Owner::User, "user"),
    (Owner::Group, "group"),
];

/// One thing that an attribute may name: its name or ARN, and why it may not be the one. `None` may be anything.
type Candidate = (Option<String>, Option<Unread>);

impl Declared {
    pub fn add_plan(&mut self, plan: &Plan) {
        self.home = self.home.take().or_else(|| home(plan));
        for resource in &plan.resources {
            Reader {
                declared: self,
                plan,
                resource,
            }
            .read();
        }
    }
}

pub fn holds_aws(plan: &Plan) -> bool {
    plan.resources
        .iter()
        .any(|resource| resource.kind.starts_with("aws_"))
}

/// The account, where something in it exists already.
fn home(plan: &Plan) -> Option<Home> {
    let own = plan.resources.iter().filter(|resource| {
        resource.kind == "aws_caller_identity"
            || (!resource.is_data && resource.kind.starts_with("aws_iam_"))
    });
    let mut arns = own
        .filter_map(|resource| Arn::parse(resource.text("arn")?))
        .filter(|arn| is_account_id(arn.account));
    let first = arns.next()?;
    arns.all(|other| other.account == first.account)
        .then(|| Home {
            partition: first.partition.to_owned(),
            account: first.account.to_owned(),
        })
}

/// An attribute that is a resource's own, such as its name: its text, or a hole that stands for it alone.
fn own(resource: &Resource, attribute: &str) -> String {
    resource.text(attribute).map_or_else(
        || hole::unresolved(&resource.unresolved(attribute)),
        str::to_owned,
    )
}

/// A role as `--principal` would name it.
fn role_named(plan: &Plan, resource: &Resource, attribute: &str) -> String {
    match plan.follow(resource, attribute) {
        Found::Later(later)
            if later.only().is_some_and(|only| {
                matches!(only.resource.kind.as_str(), "aws_iam_role" | "aws_iam_user")
            }) =>
        {
            later
                .references
                .iter()
                .map(|only| only.resource.address.clone())
                .collect()
        }
        _ => own(resource, attribute),
    }
}

struct Reader<'a> {
    declared: &'a mut Declared,
    plan: &'a Plan,
    resource: &'a Resource,
}

impl Reader<'_> {
    fn read(mut self) {
        let (plan, resource) = (self.plan, self.resource);
        let kind = resource.kind.strip_prefix("aws_").unwrap_or_default();
        let inline = || Has::Inline(resource.address.clone(), draft(plan, resource, "policy"));
        match kind {
            "iam_policy" => self.managed(),
            _ if resource.is_data => {}
            "iam_policy_attachment" => OWNERS.into_iter().for_each(|(owner, noun)| {
                self.link(owner, &format!("{noun}s"), self.policies("policy_arn"))
            }),
            "iam_instance_profile" => {
                self.link(Owner::Role, "role", vec![(Has::InstanceProfile, None)])
            }
            "iam_user_group_membership" => self.link(Owner::User, "user", self.groups("groups")),
            "iam_group_membership" => self.link(Owner::User, "users", self.groups("group")),
            "eks_pod_identity_association" => {
                let [namespace, service_account] =
                    ["namespace", "service_account"].map(|key| own(resource, key));
                self.declared.associations.push(Association {
                    namespace,
                    service_account,
                    role: role_named(plan, resource, "role_arn"),
                });
            }
            _ => {
                for (owner, noun) in OWNERS {
                    match kind
                        .strip_prefix("iam_")
                        .and_then(|kind| kind.strip_prefix(noun))
                    {
                        Some("") if owner != Owner::Group => self.entity(owner),
                        Some("_policy") => self.link(owner, noun, vec![(inline(), None)]),
                        Some("_policy_attachment") => {
                            self.link(owner, noun, self.policies("policy_arn"))
                        }
                        Some("_policy_attachments_exclusive") => {
                            self.link(owner, &format!("{noun}_name"), self.policies("policy_arns"))
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    fn managed(&mut self) {
        let resource = self.resource;
        let draft = draft(self.plan, resource, "policy");
        // Others may name a new policy by the ARN that it is going to have.
        let foreseen = resource
            .text("name")
            .filter(|_| resource.is_unknown("arn"))
            .map(|name| {
                let anywhere = hole::own_place("the account is not known");
                format!(
                    "arn:{anywhere}:iam::{anywhere}:policy{}{name}",
                    resource.text("path").unwrap_or("/")
                )
            });
        for arn in [own(resource, "arn")].into_iter().chain(foreseen) {
            self.declared.policies.push(Managed {
                address: resource.address.clone(),
                arn,
                draft: draft.clone(),
            });
        }
    }

    fn entity(&mut self, owner: Owner) {
        let (plan, resource) = (self.plan, self.resource);
        let name = own(resource, "name");
        let link = |(has, doubt)| Link {
            owner,
            name: Some(name.clone()),
            has,
            doubt,
        };
        self.declared.links.extend(
            self.own_policies()
                .into_iter()
                .map(link)
                .collect::<Vec<_>>(),
        );
        let boundary = match self
            .candidates("permissions_boundary", "aws_iam_policy", "arn")
            .as_slice()
        {
            [] => None,
            [(Some(arn), None)] => Some(arn.clone()),
            _ => Some(own(resource, "permissions_boundary")),
        };
        let tags = ["tags", "tags_all"]
            .into_iter()
            .filter_map(|key| resource.value(key).as_object())
            .flatten();
        let tags: Option<_> = tags
            .map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())))
            .collect();
        self.declared.entities.push(Entity {
            owner,
            address: resource.address.clone(),
            name,
            path: if resource.is_unknown("path") {
                own(resource, "path")
            } else {
                resource.text("path").unwrap_or("/").to_owned()
            },
            boundary,
            tags: tags
                .filter(|_| !resource.is_unknown("tags"))
                .map_or(Fact::NOT_COVERED, Fact::Present),
            trust: match plan.follow(resource, "assume_role_policy") {
                Found::Absent => Fact::NOT_COVERED,
                _ => Fact::Present(draft(plan, resource, "assume_role_policy")),
            },
        });
    }

    /// Unless the code sets them, a role's own lists are read back from AWS, and still hold what the plan takes away.
    fn own_policies(&self) -> Vec<(Has, Option<Unread>)> {
        let (plan, resource) = (self.plan, self.resource);
        let role = resource.value("name");
        let was_separate = |kind: &str, key: &str, value: &Value| {
            let present = plan
                .resources
                .iter()
                .filter(|other| other.kind == kind)
                .any(|other| other.value("role") == role && other.value(key) == value);
            present
                || plan.former.iter().any(|(own, before)| {
                    own == kind
                        && before[key] == *value
                        && (before["role"] == *role || listed(&before["roles"]).contains(role))
                })
        };
        let mut held = Vec::new();
        if plan.sets(resource, "managed_policy_arns") {
            held = self.policies("managed_policy_arns");
        } else {
            let is_detached = |arn: &Value| {
                [
                    "aws_iam_role_policy_attachment",
                    "aws_iam_policy_attachment",
                ]
                .iter()
                .any(|kind| was_separate(kind, "policy_arn", arn))
            };
            let arns = listed(resource.value("managed_policy_arns"))
                .iter()
                .filter(|arn| !is_detached(arn));
            held.extend(
                arns.filter_map(Value::as_str)
                    .map(|arn| (Has::Policy(arn.to_owned()), None)),
            );
        }
        for (index, policy) in listed(resource.value("inline_policy")).iter().enumerate() {
            let path = format!("inline_policy.{index}.policy");
            if !was_separate("aws_iam_role_policy", "name", &policy["name"])
                && !matches!(plan.follow(resource, &path), Found::Absent)
            {
                held.push((
                    Has::Inline(
                        format!("{}.inline_policy[{index}]", resource.address),
                        draft(plan, resource, &path),
                    ),
                    None,
                ));
            }
        }
        if plan.sets(resource, "inline_policy") && resource.is_unknown("inline_policy") {
            held.push((
                Has::Inline(
                    resource.address.clone(),
                    Draft::new(own(resource, "inline_policy").into()),
                ),
                None,
            ));
        }
        held
    }

    fn policies(&self, attribute: &str) -> Vec<(Has, Option<Unread>)> {
        let unknown = || hole::unresolved(&self.resource.unresolved(attribute));
        let candidates = self
            .candidates(attribute, "aws_iam_policy", "arn")
            .into_iter();
        candidates
            .map(|candidate| match candidate {
                (Some(arn), doubt) => (Has::Policy(arn), doubt),
                // A list that is unknown as a whole hides its known items too.
                (None, None) => (
                    Has::Inline(self.resource.address.clone(), Draft::may_allow(&unknown())),
                    None,
                ),
                (None, Some(_)) => (Has::Policy(unknown()), None),
            })
            .collect()
    }

    fn groups(&self, attribute: &str) -> Vec<(Has, Option<Unread>)> {
        let unknown = || Has::Policy(hole::unresolved(&self.resource.unresolved(attribute)));
        self.candidates(attribute, "aws_iam_group", "name")
            .into_iter()
            .map(|(name, doubt)| (name.map_or_else(unknown, Has::Group), doubt))
            .collect()
    }

    fn link(&mut self, owner: Owner, attribute: &str, held: Vec<(Has, Option<Unread>)>) {
        let noun = OWNERS
            .iter()
            .find(|(own, _)| *own == owner)
            .map_or("", |(_, noun)| noun);
        for (name, doubt) in self.candidates(attribute, &format!("aws_iam_{noun}"), "name") {
            let doubt = doubt.or_else(|| {
                name.is_none()
                    .then(|| Unread::Unresolved(self.resource.unresolved(attribute)))
            });
            let links = held.iter().map(|(has, own)| Link {
                owner,
                name: name.clone(),
                has: has.clone(),
                doubt: own.clone().or(doubt.clone()),
            });
            self.declared.links.extend(links);
        }
    }

    /// What an attribute, or each item of it, names among the resources of one type. `by` is what they are named by.
    fn candidates(&self, attribute: &str, kind: &str, by: &str) -> Vec<Candidate> {
        let resource = self.resource;
        let items = listed(resource.value(attribute));
        let mut found: Vec<Candidate> = items
            .iter()
            .filter_map(Value::as_str)
            .filter(|text| !text.is_empty())
            .map(|text| (Some(text.to_owned()), None))
            .collect();
        let is_list = attribute.ends_with('s');
        let open: Vec<String> = (0..items.len())
            .map(|index| format!("{attribute}.{index}"))
            .filter(|path| resource.is_unknown(path))
            .collect();
        let later = match self
            .plan
            .follow(resource, open.first().map_or(attribute, String::as_str))
        {
            Found::Absent | Found::Known(_) => return found,
            Found::Computed => Later {
                is_opaque: true,
                ..Later::default()
            },
            Found::Later(later) => later,
        };
        let fitting: Vec<&Resource> = later
            .references
            .iter()
            .map(|reference| reference.resource)
            .filter(|other| other.kind == kind)
            .collect();
        let all_fit = !later.is_opaque && fitting.len() == later.references.len();
        let is_whole_list = is_list && open.is_empty();
        let is_certain = all_fit
            && if is_whole_list {
                !later.is_mixed
            } else {
                fitting.len() == open.len().max(1)
            };
        let doubt = || Some(Unread::Unresolved(resource.unresolved(attribute)));
        found.extend(
            fitting
                .iter()
                .map(|other| (Some(own(other, by)), doubt().filter(|_| !is_certain))),
        );
        found.extend((!all_fit).then(|| (None, doubt())));
        found.extend((all_fit && is_whole_list && by == "arn").then_some((None, None)));
        found
    }
}
