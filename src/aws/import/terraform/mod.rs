//! The AWS provider's resources in a Terraform plan or state.

mod attributes;
mod cluster;
mod document;
mod forecast;
mod guards;
mod removals;
mod separate;
mod sites;

pub use cluster::PlannedAccess;
pub use document::trust_draft;
pub use forecast::{
    CLUSTER, OIDC_PROVIDER, arn_of, forecast, forecast_entry, forecast_reference, issuer_of,
};
use serde_json::Value;

use self::attributes::{NOUNS, arn_in_own_account, hole, own};
use self::document::draft;
use self::forecast::role_or_arn;
use self::separate::SeparatePolicies;
use self::sites::Sites;
use super::declared::{Declared, DeclaredAssociation, DeclaredEntity};
use super::declared_policies::DeclaredPolicy;
use super::links::{IdentityKind, Link, Linked, Site};
use super::listed::listed;
use crate::aws::policy::Draft;
use crate::input::PartialText;
use crate::model::{Fact, Unread};
use crate::terraform::{Found, Later, Piece, Plan, ResourceInstance, Written};

/// One thing that an attribute may name.
enum Candidate {
    /// Its name or ARN, and why it may not be the one.
    One(PartialText, Option<Unread>),
    /// Something that the plan does not show.
    Anything,
    /// A list that is unknown as a whole hides its known items too.
    HiddenItems,
}

/// An attribute that names resources of one type, and the attribute of theirs that it names them by.
#[derive(Clone, Copy)]
struct Sought<'a> {
    attribute: &'a str,
    kind: &'a str,
    by: &'a str,
}

impl Declared {
    /// Takes in the resources as they will be after apply.
    pub fn add_plan(&mut self, plan: &Plan) {
        let sites = Sites::new(plan);
        self.home = self.home.take().or_else(|| sites.only_home());
        removals::add(plan, &sites, &mut self.removals);
        guards::add(plan, &mut self.guards);
        let separate = SeparatePolicies::new(plan);
        for resource in &plan.resources {
            PlannedResource {
                declared: self,
                plan,
                separate: &separate,
                site: sites.of(resource),
                resource,
            }
            .read();
        }
    }
}

/// Whether any of its resources is the AWS provider's.
pub fn holds_aws(plan: &Plan) -> bool {
    let kinds = plan.resources.iter().map(|resource| &resource.kind);
    kinds
        .chain(plan.former.iter().map(|former| &former.resource.kind))
        .any(|kind| kind.starts_with("aws_"))
}

/// One resource of a plan, on its way into `declared`.
struct PlannedResource<'a> {
    declared: &'a mut Declared,
    plan: &'a Plan,
    separate: &'a SeparatePolicies<'a>,
    site: Site,
    resource: &'a ResourceInstance,
}

impl PlannedResource<'_> {
    fn read(mut self) {
        let (plan, resource) = (self.plan, self.resource);
        let kind = resource.kind.strip_prefix("aws_").unwrap_or_default();
        let inline =
            || Linked::InlinePolicy(resource.address.clone(), draft(plan, resource, "policy"));
        match kind {
            "iam_policy" => self.managed(),
            _ if resource.is_data => {}
            "iam_openid_connect_provider" => self.declared.made.has_oidc_provider = true,
            "eks_cluster" => self
                .declared
                .made
                .clusters
                .extend(resource.text("name").map(str::to_owned)),
            "iam_policy_attachment" => {
                for (identity, noun) in NOUNS {
                    self.link(identity, &format!("{noun}s"), self.policies("policy_arn"));
                }
            }
            "iam_instance_profile" => self.link(
                IdentityKind::Role,
                "role",
                vec![(Linked::InstanceProfile, None)],
            ),
            "iam_user_group_membership" => {
                self.link(IdentityKind::User, "user", self.groups("groups"))
            }
            "iam_group_membership" => self.link(IdentityKind::User, "users", self.groups("group")),
            "eks_pod_identity_association" => {
                let [namespace, service_account] =
                    ["namespace", "service_account"].map(|key| own(resource, key));
                self.declared
                    .unsettled_associations
                    .push(DeclaredAssociation {
                        cluster: (forecast(plan, resource, "cluster_name").known().ok())
                            .map(str::to_owned),
                        namespace,
                        service_account,
                        role: role_or_arn(plan, resource, "role_arn"),
                        target_role: (resource.text("target_role_arn").is_some()
                            || plan.sets(resource, "target_role_arn")
                                && resource.is_unknown("target_role_arn"))
                        .then(|| role_or_arn(plan, resource, "target_role_arn")),
                        // One that is not known yet cannot be parsed, and so leaves every action unknown.
                        policy: resource
                            .text("policy")
                            .or(
                                (plan.sets(resource, "policy") && resource.is_unknown("policy"))
                                    .then_some(""),
                            )
                            .map(str::to_owned),
                        disables_session_tags: *resource.value("disable_session_tags") == true,
                    });
            }
            _ => {
                for (identity, noun) in NOUNS {
                    match kind
                        .strip_prefix("iam_")
                        .and_then(|kind| kind.strip_prefix(noun))
                    {
                        Some("") if identity != IdentityKind::Group => self.entity(identity),
                        Some("_policy") if self.is_excluded(noun, "policies", "name") => {}
                        Some("_policy_attachment")
                            if self.is_excluded(noun, "policy_attachments", "policy_arn") => {}
                        Some("_policy") => self.link(identity, noun, vec![(inline(), None)]),
                        Some("_policy_attachment") => {
                            self.link(identity, noun, self.policies("policy_arn"))
                        }
                        Some("_policy_attachments_exclusive") => self.link(
                            identity,
                            &format!("{noun}_name"),
                            self.policies("policy_arns"),
                        ),
                        _ => {}
                    }
                }
            }
        }
    }

    fn is_excluded(&self, noun: &str, what: &str, attribute: &str) -> bool {
        self.separate.excludes(
            &format!("aws_iam_{noun}_{what}_exclusive"),
            self.resource.value(noun),
            self.resource.value(attribute),
            false,
        )
    }

    fn managed(&mut self) {
        let resource = self.resource;
        let draft = draft(self.plan, resource, "policy");
        let mut arns = vec![own(resource, "arn")];
        // Others may name a new policy by the ARN that it is going to have.
        if let Some(name) = resource.text("name")
            && resource.is_unknown("arn")
        {
            let path = resource.text("path").unwrap_or("/");
            arns.push(arn_in_own_account(&format!("policy{path}{name}")));
        }
        for arn in arns {
            self.declared.policies.add(DeclaredPolicy {
                address: resource.address.clone(),
                arn,
                draft: draft.clone(),
                home: self.site.home.clone(),
            });
        }
    }

    fn entity(&mut self, kind: IdentityKind) {
        let (plan, resource) = (self.plan, self.resource);
        let name = own(resource, "name");
        for (to, doubt) in self.own_policies() {
            let name = Some(name.clone());
            self.declared.links.add(Link {
                kind,
                name,
                to,
                doubt,
                site: self.site.clone(),
            });
        }
        let boundary = match self
            .candidates("permissions_boundary", "aws_iam_policy", "arn")
            .as_slice()
        {
            [] => None,
            [Candidate::One(arn, None)] => Some(arn.clone()),
            _ => Some(own(resource, "permissions_boundary")),
        };
        let tags = ["tags", "tags_all"]
            .into_iter()
            .filter_map(|key| resource.value(key).as_object())
            .flatten();
        let tags: Option<_> = tags
            .map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())))
            .collect();
        self.declared.add_entity(DeclaredEntity {
            kind,
            site: self.site.clone(),
            is_of_template: false,
            address: resource.address.clone(),
            name,
            path: if resource.is_unknown("path") {
                own(resource, "path")
            } else {
                resource.text("path").unwrap_or("/").into()
            },
            boundary,
            tags: match tags {
                Some(tags) if !resource.is_unknown("tags") => Fact::Present(tags),
                _ => Fact::NOT_COVERED,
            },
            trust: match plan.follow(resource, "assume_role_policy") {
                Found::Absent => Fact::NOT_COVERED,
                _ => Fact::Present(trust_draft(plan, resource)),
            },
        });
    }

    /// What the role's own lists give it, apart from what other resources do.
    fn own_policies(&self) -> Vec<(Linked, Option<Unread>)> {
        let (plan, resource) = (self.plan, self.resource);
        let role = resource.value("name");
        let mut held = Vec::new();
        if plan.sets(resource, "managed_policy_arns") {
            held = self.policies("managed_policy_arns");
        } else {
            for arn in listed(resource.value("managed_policy_arns")) {
                if let Some(text) = arn.as_str()
                    && !self.separate.attaches(role, arn)
                    && !self.separate.excludes(
                        "aws_iam_role_policy_attachments_exclusive",
                        role,
                        arn,
                        true,
                    )
                {
                    held.push((Linked::ManagedPolicy(text.into()), None));
                }
            }
        }
        for (index, policy) in listed(resource.value("inline_policy")).iter().enumerate() {
            let path = format!("inline_policy.{index}.policy");
            if !self.separate.has_inline(role, &policy["name"])
                && !self.separate.excludes(
                    "aws_iam_role_policies_exclusive",
                    role,
                    &policy["name"],
                    false,
                )
                && !matches!(plan.follow(resource, &path), Found::Absent)
            {
                held.push((
                    Linked::InlinePolicy(
                        format!("{}.inline_policy[{index}]", resource.address),
                        draft(plan, resource, &path),
                    ),
                    None,
                ));
            }
        }
        if plan.sets(resource, "inline_policy") && resource.is_unknown("inline_policy") {
            held.push((
                Linked::InlinePolicy(
                    resource.address.clone(),
                    Draft::new(own(resource, "inline_policy")),
                ),
                None,
            ));
        }
        held
    }

    fn policies(&self, attribute: &str) -> Vec<(Linked, Option<Unread>)> {
        let unknown = || hole(self.resource, attribute);
        let linked = |candidate| match candidate {
            Candidate::One(arn, doubt) => (Linked::ManagedPolicy(arn), doubt),
            Candidate::Anything | Candidate::HiddenItems => {
                let address = self.resource.address.clone();
                (
                    Linked::InlinePolicy(address, Draft::may_allow(unknown())),
                    None,
                )
            }
        };
        let candidates = self.candidates(attribute, "aws_iam_policy", "arn");
        candidates.into_iter().map(linked).collect()
    }

    fn groups(&self, attribute: &str) -> Vec<(Linked, Option<Unread>)> {
        let linked = |candidate| match candidate {
            Candidate::One(name, doubt) => (Linked::Group(name), doubt),
            // A group that is not known may hold any policy.
            Candidate::Anything | Candidate::HiddenItems => (
                Linked::ManagedPolicy(hole(self.resource, attribute).into()),
                Some(self.doubt(attribute)),
            ),
        };
        let candidates = self.candidates(attribute, "aws_iam_group", "name");
        candidates.into_iter().map(linked).collect()
    }

    /// Gives `held` to whomever the attribute names.
    fn link(&mut self, kind: IdentityKind, attribute: &str, held: Vec<(Linked, Option<Unread>)>) {
        let resource_type = match kind {
            IdentityKind::Role => "aws_iam_role",
            IdentityKind::User => "aws_iam_user",
            IdentityKind::Group => "aws_iam_group",
        };
        for candidate in self.candidates(attribute, resource_type, "name") {
            let (name, doubt) = match candidate {
                Candidate::One(name, doubt) => (Some(name), doubt),
                Candidate::Anything | Candidate::HiddenItems => (None, Some(self.doubt(attribute))),
            };
            for (to, own_doubt) in &held {
                self.declared.links.add(Link {
                    kind,
                    name: name.clone(),
                    to: to.clone(),
                    doubt: own_doubt.clone().or(doubt.clone()),
                    site: self.site.clone(),
                });
            }
        }
    }

    fn doubt(&self, attribute: &str) -> Unread {
        Unread::Unresolved(self.resource.unresolved(attribute))
    }

    /// What an attribute, or each item of it, names among the resources of one type. `by` is what they are named by.
    fn candidates(&self, attribute: &str, kind: &str, by: &str) -> Vec<Candidate> {
        let resource = self.resource;
        let items = listed(resource.value(attribute));
        let mut found: Vec<Candidate> = items
            .iter()
            .filter_map(Value::as_str)
            .filter(|text| !text.is_empty())
            .map(|text| Candidate::One(text.into(), None))
            .collect();
        let item = |index| format!("{attribute}.{index}");
        let length = match self.plan.written_at(resource, attribute) {
            Some(Written::List(length)) => length,
            _ => items.len(),
        };
        let open: Vec<String> = (0..length)
            .map(item)
            .filter(|path| resource.is_unknown(path))
            .collect();
        let sought = Sought {
            attribute,
            kind,
            by,
        };
        match open.first() {
            None if length > 0 || !resource.is_unknown(attribute) => {}
            None => found.extend(self.written_candidates(sought, attribute)),
            // Without the source, all the items share one list of references.
            Some(first) if self.plan.written_at(resource, first).is_none() => {
                found.extend(self.referred_candidates(sought, first, open.len()));
            }
            Some(_) => {
                for path in &open {
                    found.extend(self.written_candidates(sought, path));
                }
            }
        }
        found
    }

    /// What one value that is not known yet names, by its source if that tells.
    fn written_candidates(&self, sought: Sought<'_>, path: &str) -> Vec<Candidate> {
        match self.plan.written_at(self.resource, path) {
            Some(Written::Nothing | Written::List(0)) => return Vec::new(),
            Some(Written::Text(pieces)) if !matches!(*pieces, [Piece::Reference(_)]) => {
                let text = forecast(self.plan, self.resource, path);
                if text.first_foreign_hole().is_none() {
                    return Vec::from_iter((text != *"").then_some(Candidate::One(text, None)));
                }
            }
            _ => {}
        }
        self.referred_candidates(sought, path, 1)
    }

    /// What the references at a path name, where they stand for `count` values.
    fn referred_candidates(&self, sought: Sought<'_>, path: &str, count: usize) -> Vec<Candidate> {
        let Sought {
            attribute,
            kind,
            by,
        } = sought;
        let mut found = Vec::new();
        let later = match self.plan.follow(self.resource, path) {
            Found::Absent | Found::Known(_) => return found,
            Found::Computed => Later {
                is_opaque: true,
                ..Later::default()
            },
            Found::Later(later) => later,
        };
        let fitting: Vec<&ResourceInstance> = later
            .references
            .iter()
            .map(|reference| reference.resource)
            .filter(|other| other.kind == kind)
            .collect();
        let all_fit =
            !later.is_opaque && !later.is_altered && fitting.len() == later.references.len();
        let is_whole_list = attribute.ends_with('s') && path == attribute;
        let is_certain = all_fit
            && if is_whole_list {
                !later.is_mixed
            } else {
                fitting.len() == count
            };
        for other in fitting {
            let doubt = (!is_certain).then(|| self.doubt(attribute));
            found.push(Candidate::One(own(other, by), doubt));
        }
        if !all_fit {
            found.push(Candidate::Anything);
        } else if is_whole_list && by == "arn" {
            found.push(Candidate::HiddenItems);
        }
        found
    }
}
